//! Conflicts and relaxations at large. `scripts/why.plq` and `scripts/rules_in_conflict.plq` have the
//! wording.

mod support;

use support::run;

const RANDOM_RULES: &str = include_str!("fixtures/random_rules.pl");
const ROSTERS: &str = include_str!("fixtures/rosters.pl");

/// `WHY_MODELS` asks for a longer run.
#[test]
fn random_models_have_the_conflicts_and_relaxations_that_brute_force_finds() {
    let count = std::env::var("WHY_MODELS").map_or(150, |count| count.parse().unwrap());
    let goal = format!("forall(between(1, {count}, Seed), (check(Seed, Kind), writeln(Kind)))");
    let ran = run(RANDOM_RULES, &goal);
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    let times = |kind| ran.stdout.lines().filter(|&line| line == kind).count();
    assert!(times("blamed") > count / 3 && times("solvable") > count / 10 && times("hopeless") > 0);
}

/// The solver's work counts as inferences, so a search for each link would overrun the limit.
#[test]
fn a_long_chain_takes_work_in_proportion() {
    let inferences = |links: u32| -> u64 {
        let goal = format!(
            "statistics(inferences, Before), why((X #> 0, ladder({links}, X, Y), Y #=< {links})), \
             statistics(inferences, After), Used is After - Before, print(Used)"
        );
        let ran = run(ROSTERS, &goal);
        let (story, used) = ran.stdout.rsplit_once('\n').unwrap();
        assert!(story.contains("cannot all hold") && !story.contains("least"), "{story}");
        assert!(story.lines().count() < 20, "{story}");
        used.parse().unwrap()
    };
    assert!(inferences(3000) < 15 * inferences(300));
}

#[test]
fn a_clique_is_found_whole() {
    let ran =
        run(ROSTERS, "once(conflict(exams(11, _), Names)), length(Names, Count), print(Count)");
    assert_eq!(ran.stdout, "55");
}

/// The goal fails at once. Whether `shares` can hold by itself is too hard to tell.
const HARD: &str = "
    model(Bits) :-
        length(Bits, 80),
        Bits ins 0..1,
        numlist(1, 9, Rows),
        named(shares, (Last #= 0, maplist(halved(Bits), Rows))),
        named(idle, _ #> 0),
        named(odd, Last #= 1),
        label(Bits).
    halved(Bits, Row) :-
        findall(W, (nth1(I, Bits, _), W is (Row * 7919 + I * 31) ^ 3 mod 1009 mod 100), Weights),
        sum_list(Weights, Sum),
        scalar_product(Weights, Bits, #=, Sum // 2).
";

#[test]
fn a_time_limit_leaves_the_smallest_conflict_so_far() {
    let ran = run(HARD, "call_with_time_limit(3, why(model(_))), writeln(after)");
    for words in ["shares", "odd", "may not be least", "after"] {
        assert!(ran.stdout.contains(words), "{}", ran.shown());
    }
}

const MONTH: &str = "
    model(Fewest, Rows) :-
        length(Rows, 12),
        foldl(contract(Fewest), Rows, 1, _),
        transpose(Rows, Days),
        foldl(cover, Days, 1, _),
        append(Rows, Duties),
        label(Duties).
    contract(Fewest, Row, Nurse, Next) :-
        length(Row, 20),
        Row ins 0..1,
        named(fewest(Nurse), sum(Row, #>=, Fewest)),
        named(most(Nurse), sum(Row, #=<, 16)),
        Next is Nurse + 1.
    cover(Duties, Day, Next) :-
        named(room(Day), sum(Duties, #=<, 7)),
        Next is Day + 1.
";

#[test]
fn totals_tell_how_many_rules_to_give_up() {
    let story = run(MONTH, "why(model(14, _))").stdout;
    let wanted = [
        "at least 168",
        "fewest(1), … fewest(12)",
        "at most 140",
        "room(1), … room(20)",
        "fewest(11), fewest(12)",
        "room(15), … room(20)",
    ];
    assert!(
        wanted.iter().all(|words| story.contains(words)) && !story.contains("most("),
        "{story}"
    );
    let first = run(MONTH, "once(relaxation(model(14, _), Names)), print(Names)").stdout;
    assert_eq!(first, "[fewest(11),fewest(12)]");
}
