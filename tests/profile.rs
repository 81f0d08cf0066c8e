//! `profile/1` and its kin.

mod support;

const PROGRAM: &str = "
    slow(0) :- !.
    slow(N) :- leaf(N), M is N - 1, slow(M).
    leaf(_).
    quick.
    work :- quick, slow(50000).
    calls(Predicate, Calls) :- profile_data(Costs), memberchk(cost(Predicate, Calls, _), Costs).";

#[test]
fn it_counts_calls_and_puts_the_slowest_first() {
    let goal = "profile(work, [top(2)]), calls(slow/1, A), calls(leaf/1, B), calls(quick/0, C),
                print([A, B, C])";
    let ran = support::run(PROGRAM, goal);
    let lines: Vec<&str> = ran.stdout.lines().collect();
    assert_eq!(
        lines[0].split_whitespace().collect::<Vec<_>>(),
        ["time", "seconds", "calls", "predicate"]
    );
    assert!(
        ran.stdout.contains("50,001  slow/1\n") && !ran.stdout.contains("quick"),
        "{}",
        ran.stdout
    );
    assert_eq!(lines[3..], ["[50001,50000,1]"]);
}

#[test]
fn it_ends_when_its_goal_fails_or_throws() {
    let goal = "\\+ profile((quick, fail), [top(0)]), calls(quick/0, A),
                catch(profile((quick, quick, throw(ball)), [top(0)]), ball, true), quick,
                calls(quick/0, B), print(A-B)";
    assert_eq!(support::run(PROGRAM, goal).stdout.lines().last(), Some("1-2"));
}
