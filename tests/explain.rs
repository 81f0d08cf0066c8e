//! The tracer in a pipe, and search trees. `terminal.rs` has the keys and progress, and
//! `scripts/why.plq` and `why.rs` have `why/1`.
#![cfg(unix)]

mod support;

use support::{ROOT, Ran, finish, minipl, run_with};

const FAMILY: &str = include_str!("fixtures/family.pl");
const TRAP: &str = include_str!("fixtures/trap.pl");
const RULER: &str = include_str!("fixtures/ruler.pl");

/// The ports that piped `queries` pass, without the numbers of variables.
fn traced(queries: &str) -> String {
    let ran = run_with(&[("family.pl", FAMILY)], &["family.pl"], queries);
    let mut pieces = ran.stderr.split('_');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |all, piece| all + "_" + piece.trim_start_matches(|c: char| c.is_numeric()))
}

#[test]
fn a_piped_trace_shows_each_port_and_waits_for_no_key() {
    insta::assert_snapshot!(traced(
        "trace, grandparent(tom, W), W == pat.
         member(X, [1, 2]), ( X = 3 ; X > 1 ), !.
         childless(ann), !.
         path(bob, ann), notrace(len([], _)).
         bad([]).
         notrace.
         len([], _).
        "
    ));
}

#[test]
fn a_spy_point_starts_the_tracer_until_it_is_removed() {
    insta::assert_snapshot!(traced(
        "spy(len/2), visible([-all, +call]).
         parent(tom, bob), len([a], _).
         nodebug, len([b], _).
         debug, len([], c).
         nospy(len), len([d], _).
         spy(lne).
         leash(+sometimes).
        "
    ));
}

#[test]
fn trace_in_a_clause_shows_the_goals_after_it() {
    let ran = support::run("main :- X = 1, trace, Y is X + 1, notrace, print(Y).", "main");
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "2"));
    assert!(ran.stderr.ends_with("   Exit: (1) 2 is 1+1\n"), "{}", ran.stderr);
}

#[test]
fn a_time_limit_gives_the_best_solution_and_a_pipe_gets_no_progress() {
    let limited = |query| {
        run_with(&[("r.pl", RULER)], &["query", "r.pl", "--time-limit", "3", "-q", query], "")
    };
    let ran = limited("ruler(Marks)");
    assert!(ran.stdout.starts_with("Marks = [0, 1, 3, "), "{}", ran.shown());
    let warning = "warning: the time limit was reached: this solution is not proved optimal (its ";
    assert!(ran.stderr.starts_with(warning), "{}", ran.stderr);
    assert!(ran.stderr.contains(", and the optimum is at least "), "{}", ran.stderr);
    assert_eq!((ran.status, ran.stderr.lines().count()), (0, 1));
    // It cannot go on taking the limit for its own.
    let ran = limited("repeat, ruler(_), fail");
    assert_eq!((ran.status, ran.stderr.matches("not proved").count()), (2, 1), "{}", ran.stderr);
}

#[test]
fn a_time_limit_says_that_there_was_no_solution_and_suggests_free_once() {
    // The number is prime, and only trying each divisor shows it.
    let model = "X in 2..1000000000000, Y in 0..1, (2^89 - 1) mod X #= 0";
    for (options, suggests) in [("[ff]", true), ("[min(X)]", true), ("[free]", false)] {
        let query = format!("{model}, labeling({options}, [X,Y])");
        let ran = run_with(&[], &["query", "--time-limit", "2", "-q", &query], "");
        assert!(ran.stderr.contains("the search had found no solution"), "{}", ran.shown());
        assert_eq!((ran.status, ran.stderr.contains("the option `free`")), (2, suggests));
    }
}

#[test]
fn a_time_limit_after_the_proof_gives_the_optimal_solution() {
    // A is labeled first and gives X away. Once Cost is 0, X is labeled first, a value at a time.
    let model = "_P = 999999999989, X in 2.._P, (_P * (2^89 - 1)) mod X #= 0, Cost in 0..1, \
        A #>= 0, A #=< 5 + Cost * 10^13, A #= 0 #==> X #= _P";
    for (objectives, verdict) in [
        ("min(Cost)", "is optimal, but may not be the first in order"),
        ("min(Cost), min(X)", "is not proved optimal (its value is 999999999989, and the"),
    ] {
        let query = format!("{model}, labeling([max, {objectives}], [A,X,Cost])");
        let ran = run_with(&[], &["query", "--time-limit", "2", "-q", &query], "");
        assert_eq!((ran.status, &*ran.stdout), (0, "X = 999999999989,\nCost = 0,\nA = 0.\n"));
        assert!(ran.stderr.contains(verdict), "{}", ran.stderr);
    }
}

fn tree(program: &str, arguments: &[&str]) -> (Ran, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("case.pl"), program).unwrap();
    let ran =
        finish(minipl(&folder).args(["query", "case.pl", "--tree", "t.svg"]).args(arguments), "");
    (ran, std::fs::read_to_string(folder.path().join("t.svg")).unwrap())
}

#[test]
fn a_tree_counts_each_kind_of_choice() {
    for (query, counts) in [
        ("grandparent(tom, W)", "4 branches, 1 failure, 2 solutions"),
        ("member(X, [1,2,3]), member(Y, [1,2]), X < Y", "9 branches, 5 failures, 1 solution"),
        ("( X = 1 ; X = 2 ; X = 3 ), X > 1", "3 branches, 1 failure, 2 solutions"),
        ("[X,Y] ins 1..3, X #< Y, label([X,Y])", "4 branches, 0 failures, 3 solutions"),
        ("X in 1..4, indomain(X)", "4 branches, 0 failures, 4 solutions"),
        ("X in 1..4, labeling([bisect], [X])", "6 branches, 0 failures, 4 solutions"),
        (
            "findall(X, parent(_, X), _), \\+ member(a, [b, c])",
            "0 branches, 0 failures, 1 solution",
        ),
        ("between(1, 5000, X), X =:= 0", "5,000 branches, 5,000 failures, 0 solutions"),
    ] {
        let (ran, picture) = tree(FAMILY, &["-q", query]);
        assert_eq!(ran.stderr, format!("% {counts}\n"), "{query}");
        assert!(picture.contains(counts) && picture.len() < 20_000, "{query}");
    }
}

#[test]
fn a_tree_changes_no_answer() {
    for options in
        ["[]", "[ff, down]", "[enum, max]", "[bisect, down]", "[indomain_random]", "[max(X-Z)]"]
    {
        let query =
            format!("[X,Y,Z] ins 1..4, X #\\= Y, X + Z #> Y * 2, labeling({options}, [X,Y,Z])");
        assert_eq!(
            tree("", &["-q", &query]).0.stdout,
            run_with(&[], &["query", "-q", &query], "").stdout
        );
    }
}

#[test]
fn a_tree_marks_a_skipped_subtree() {
    let (ran, picture) = tree(TRAP, &["-q", "trap(Room, _Vars), label(_Vars)", "--limit", "1"]);
    assert!(ran.stdout.starts_with("Room = 1"), "{}", ran.shown());
    assert!(ran.stderr.contains(" skipped (stopped early)"), "{}", ran.stderr);
    assert!(picture.contains(" failures, 1 subtree skipped</text>"));
}

#[test]
fn a_search_that_is_cut_short_is_drawn_as_far_as_it_got() {
    let (ran, _) = tree("", &["-q", "between(1, inf, X), X > 2", "--limit", "1"]);
    assert_eq!(ran.stderr, "% 3 branches, 2 failures, 1 solution (stopped early)\n");
    let endless = "deep :- member(_, [a, b]), deep.";
    let (ran, picture) = tree(endless, &["-q", "deep", "--memory-limit", "8M"]);
    assert_eq!(ran.status, 2);
    assert!(picture.contains("(stopped early)") && picture.len() < 20_000);
}

#[test]
fn text_in_a_tree_stays_text() {
    let (_, picture) = tree("", &["-q", "member(X, ['<b>&', 'a\\x1\\']) % <script>\x01"]);
    assert!(picture.contains("'&lt;b&gt;&amp;'") && picture.contains("&lt;script&gt;"));
    assert!(!picture.contains("<b>") && !picture.contains("<script") && !picture.contains('\x01'));
}

#[test]
fn a_bad_name_for_the_picture_is_refused_before_the_search() {
    for (name, cause) in
        [("case.pl", "must end in .svg"), ("none/t.svg", "could not write none/t.svg")]
    {
        let ran = run_with(&[], &["query", "-q", "write(ran)", "--tree", name], "");
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

/// Each command on the page writes one of its pictures.
#[test]
fn the_pictures_in_the_manual_are_up_to_date() {
    let (docs, folder) = (std::path::Path::new(ROOT).join("docs"), tempfile::tempdir().unwrap());
    let page = std::fs::read_to_string(docs.join("search.md")).unwrap();
    let commands: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("$ minipl ")).collect();
    assert!(!commands.is_empty());
    for command in commands {
        let line = format!("{} {command}", env!("CARGO_BIN_EXE_minipl"));
        finish(std::process::Command::new("sh").args(["-c", &line]).current_dir(&folder), "");
        let name = command.split(' ').find(|word| word.ends_with(".svg")).unwrap();
        let [drawn, shown] = [folder.path().to_owned(), docs.join("pictures")]
            .map(|it| std::fs::read(it.join(name)).unwrap());
        assert!(drawn == shown, "run this in docs/pictures: minipl {command}");
    }
}
