//! `minipl check`: all that loading reports, with none of its effects.

mod support;

use support::{ROOT, Ran, finish, minipl, run_with};

fn check(program: &str) -> Ran {
    run_with(&[("case.pl", program)], &["check", "case.pl"], "")
}

/// The status, and `severity file:line` for each report.
fn places(files: &[(&str, &str)], names: &[&str]) -> (i32, Vec<String>) {
    let ran = run_with(files, &[&["check", "--json"], names].concat(), "");
    assert_eq!(ran.stderr, "");
    let place = |line| {
        let report: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{} {}:{}", report["severity"], report["file"], report["line"]).replace('"', "")
    };
    (ran.status, ran.stdout.lines().map(place).collect())
}

#[test]
fn every_kind_of_problem_is_found_in_one_go() {
    let program = "a(X).\nb :- (.\nc :- nowhere.\na(1).\n:- ensure_loaded(gone).\nwrite(1).\n\
        :- dynamc(d/1).\n:- initialization(mian).\n";
    let (status, found) = places(&[("p.pl", program)], &["absent.pl", "p.pl"]);
    let expected = [
        "error null:null",
        "warning p.pl:1",
        "error p.pl:2",
        "warning p.pl:4",
        "error p.pl:5",
        "error p.pl:6",
        "error p.pl:7",
        "warning p.pl:3",
        "warning p.pl:8",
    ];
    assert_eq!((status, found), (2, expected.map(String::from).to_vec()));
}

#[test]
fn warnings_leave_the_status_alone() {
    let ran = check("a(X).\n");
    assert_eq!((ran.status, &*ran.stdout), (0, ""));
    assert!(ran.stderr.contains("case.pl:1:3"), "{}", ran.stderr);
}

#[test]
fn json_gives_both_ends_in_characters() {
    let ran = run_with(&[("p.pl", "\n'é\"'(Lone).\n")], &["check", "p.pl", "--json"], "");
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((&report["line"], &report["column"]), (&2.into(), &6.into()));
    assert_eq!(report["end"], serde_json::json!({"line": 2, "column": 10}));
    assert!(report["message"].as_str().unwrap().contains("Lone") && report["helps"][0].is_string());
}

#[test]
fn nothing_has_an_effect_and_the_rest_is_still_checked() {
    let folder = tempfile::tempdir().unwrap();
    let program = ":- initialization(throw(ran)).\n:- initialization(throw(ran), main).\n\
        :- write(out), format(user_error, err, []), print_message(error, format(no, [])).\n\
        :- catch(open(made, write, S), _, true), nb_setval(log, S).\n:- nb_getval(log, _).\n\
        :- tell(made).\n:- make_directory(made).\n:- delete_file('p.pl').\n\
        :- read(X), X == never.\n:- [user].\n:- sleep(1000).\n:- halt(7).\n:- repeat, fail.\n\
        term_expansion(_, _) :- halt.\nlast(Lone).\n";
    std::fs::write(folder.path().join("p.pl"), program).unwrap();
    let ran = finish(minipl(&folder).args(["check", "p.pl", "--json"]), "typed.\n");
    assert_eq!(
        (ran.status, ran.stdout.lines().count(), &*ran.stderr),
        (0, 1, ""),
        "{}",
        ran.stdout
    );
    assert!(ran.stdout.contains("Lone"));
    let left: Vec<_> = folder.path().read_dir().unwrap().map(|e| e.unwrap().file_name()).collect();
    assert_eq!(left, ["p.pl"]);
}

#[test]
fn declarations_count_however_they_are_made() {
    let main = ":- use_module(ops).\n:- include(part).\n:- initialization(consult(late)).\n\
        :- writeln(hello), forall(member(Op, [likes]), op(700, xfx, Op)).\n:- dynamic d/1.\n\
        :- table t/1.\n:- if(fail).\n(((.\n:- else.\nt(1).\n:- endif.\n\
        term_expansion(twice(F), [F, F]).\ntwice(made).\n:- assertz(asserted).\n\
        go :- exported, a ===> b, a likes b, d(_), t(_), made, asserted, included, late.\n\
        _ ===> _.\n_ likes _.\n";
    let files = [
        ("main.pl", main),
        ("ops.pl", ":- module(ops, [exported/0, op(700, xfx, ===>)]).\n:- halt.\nexported.\n"),
        ("part.pl", "included.\n"),
        ("late.pl", "late.\n"),
    ];
    assert_eq!(places(&files, &["main.pl"]), (0, vec![]));
}

#[test]
fn a_file_that_is_loaded_twice_is_reported_once() {
    let files = [("a.pl", ":- ensure_loaded(b).\n"), ("b.pl", "b(X).\n")];
    assert_eq!(places(&files, &["a.pl", "b.pl"]), (0, vec!["warning b.pl:1".into()]));
}

#[test]
fn the_projects_own_programs_are_clean() {
    let folders = ["prolog", "tests/learners", "benches/plain", "benches/fd", "benches/libraries"];
    let ran = finish(minipl(ROOT).args(["check", "--deny-warnings"]).args(folders), "");
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
}

#[test]
fn a_warning_fails_it_only_on_request() {
    let status = |program| places(&[("p.pl", program)], &["p.pl", "--deny-warnings"]).0;
    assert_eq!(["a.", "a(X).", "a(X). b(."].map(status), [0, 1, 2]);
}

#[test]
fn each_file_of_a_folder_is_a_program_unless_another_loads_it() {
    let files = [
        ("src/a_part.pl", "x likes y :- shared.\npart(Lone).\n"),
        ("src/main.pl", ":- op(700, xfx, likes).\n:- include(a_part).\nshared.\nmain.\n"),
        ("src/main.plt", "t :- main.\n"),
        ("src/more/other.PL", ":- op(700, xfx, likes).\n:- ['../a_part'].\nshared.\nmain :- t.\n"),
        ("src/ping.pl", ":- ensure_loaded(pong).\nping :- pong.\n"),
        ("src/pong.pl", ":- ensure_loaded(ping).\npong :- ping, pang.\n"),
        ("src/.hidden/bad.pl", "(."),
        ("src/notes.txt", "(."),
        ("empty/notes.txt", ""),
    ];
    let expected = ["src/a_part.pl:2", "src/more/other.PL:4", "src/pong.pl:2"];
    assert_eq!(places(&files, &["src"]), (0, expected.map(|it| format!("warning {it}")).to_vec()));
    assert_eq!(places(&files, &["."]), places(&files, &["src"]));
    let ran = run_with(&files, &["check", "empty"], "");
    assert!(ran.status == 2 && ran.stderr.contains("no Prolog file in `empty`"), "{}", ran.stderr);
}

/// `code: text` for each report on a program of one line.
fn findings(program: &str) -> String {
    let ran = run_with(&[("p.pl", program)], &["check", "p.pl", "--json"], "");
    let finding = |line| {
        let report: serde_json::Value = serde_json::from_str(line).unwrap();
        let [start, end] =
            [&report, &report["end"]].map(|it| it["column"].as_u64().unwrap() as usize - 1);
        format!("{}: {}", report["code"].as_str().unwrap(), &program[start..end])
    };
    ran.stdout.lines().map(finding).collect::<Vec<_>>().join("; ")
}

#[test]
fn an_undefined_call_is_found_in_any_argument_that_is_a_goal() {
    let own = "each(_, []). each(G, [X|Xs]) :- call(G, X), each(G, Xs). all(G) :- print(G), each(G, [1]).";
    for goal in [
        "maplist(gone, [1])",
        "catch(gone, _, true)",
        "setof(X, Y^(gone, X = Y), _)",
        "foldl([_, _, _]>>gone, [], 0, _)",
        "phrase(([a], gone), _)",
        "assertz((b :- gone))",
        r#"format("~w~@", [a, gone])"#,
        "apply(gone, [1])",
        "all(gone)",
    ] {
        assert_eq!(findings(&format!("a :- {goal}. {own}")), "unknown-predicate: gone", "{goal}");
    }
}

#[test]
fn what_cannot_be_meant_is_found() {
    for (program, found) in [
        ("a(R) :- maplist(assertz, R), row(X), memebr(X, R).", "unknown-predicate: memebr(X, R)"),
        (r#"a :- format("~w ~w", [a])."#, r#"format: format("~w ~w", [a])"#),
        ("a :- format(user_error, '~n', [a]).", "format: format(user_error, '~n', [a])"),
        ("a :- forall(a, format('~z', _)).", "format: format('~z', _)"),
        ("a --> {format('~d', 1.5)}.", "format: format('~d', 1.5)"),
        (":- initialization(format('~a')).", "format: format('~a')"),
        ("a(X) :- X mod 2 = 0.", "never-true: X mod 2 = 0"),
        ("a(L) :- include([X]>>(0 == X rem 2), L, _).", "never-true: (0 == X rem 2)"),
        (r"a(X) :- X + 1 \= 3.", r"always-true: X + 1 \= 3"),
        ("a(X, Y) :- X + 1 is Y.", "never-true: X + 1 is Y"),
        ("a(N) :- N = N + 1.", "never-true: N = N + 1"),
        ("a(L) :- length(L) > 0.", "not-a-number: length(L) > 0"),
        ("a(_) :- nl, !. a(1). a(2).", "unreachable: a(1)"),
        ("a(X, X) :- !. a(1, 2). a(f(Y), f(Y)).", "unreachable: a(f(Y), f(Y))"),
        ("a --> [x], !. a --> [y]. a --> [x], a.", "unreachable: a"),
    ] {
        assert_eq!(findings(program), found, "{program}");
    }
}

#[test]
fn what_can_be_meant_is_let_be() {
    for program in [
        "a(R) :- maplist(assertz, R), rate(1), edge(1), cell(1, 2, 3). date(1). edges(1).",
        "a :- maplist(assertz, [memebr(1, 2)]), memebr(_, _).",
        "solve(G) :- rule(G). solve(G) :- G = write(_), G. rule(wet). a :- solve(wet).",
        "try(G) :- catch(G, _, true). a :- try(gone), try(_ is x), catch(format('~z'), _, true).",
        "a :- catch(gone, error(existence_error(_, _), _), true).",
        ":- module(m, [a/0]). a :- user:hook, freeze:attr_unify_hook(_, _).",
        r#"a(L) :- format("~w ~w", L), format("~w~w", [a|L]), format("~w", a), format("~*c~`-t~9|~s", [1, 65, "x"])."#,
        "a :- format('~z', []). format(_, _).",
        r"a(X, Y) :- X = Y + 1, X - Y == Y * 2, \+ 1 + 2 = 3, X > pi * [Y].",
        "goal_expansion(X mod Y = Z, X mod Y =:= Z). a(X) :- X mod 2 = 0.",
        "a(0) :- !. a(_). b(X) :- X > 0, !. b(_). c(X, X) :- !. c(_, _). d(_) :- (! ; true), fail.",
        ":- dynamic a/1. a(_) :- !. a(1). b(_) => true. b(1) => true.",
    ] {
        assert_eq!(findings(program), "", "{program}");
    }
}

/// The code of the first report on `program`, and the program with that report's first fix made.
fn mended(program: &str) -> (String, String) {
    let ran = support::run_with(&[("case.pl", program)], &["check", "case.pl", "--json"], "");
    let report: serde_json::Value =
        serde_json::from_str(ran.stdout.lines().next().expect(program)).unwrap();
    let offset = |at: &serde_json::Value| {
        let [line, column] =
            ["line", "column"].map(|key| at[key].as_u64().expect(program) as usize - 1);
        let start: usize = program.split_inclusive('\n').take(line).map(str::len).sum();
        start + program[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    let (edit, mut text) = (&report["fixes"][0]["edits"][0], program.to_owned());
    text.replace_range(offset(edit)..offset(&edit["end"]), edit["text"].as_str().unwrap());
    (report["code"].as_str().unwrap().into(), text)
}

#[test]
fn a_report_has_a_code_and_its_fix_as_an_edit() {
    for (program, code, fixed) in [
        ("é(X) :- X <= 3.", "syntax", "é(X) :- X =< 3."),
        ("a(1)\na(2).", "syntax", "a(1).\na(2)."),
        ("a (1).", "syntax", "a(1)."),
        ("// note\na.", "syntax", "% note\na."),
        ("a(X).", "singleton", "a(_X)."),
        ("a :- lenght([], 0).", "unknown-predicate", "a :- length([], 0)."),
        ("a(1).\nb.\na(2).", "discontiguous", ":- discontiguous a/1.\na(1).\nb.\na(2)."),
        ("a :- maplist(wirte, []).", "unknown-predicate", "a :- maplist(write, [])."),
        ("a(X) :- (X mod 2 = 0).", "never-true", "a(X) :- (X mod 2 =:= 0)."),
        ("dynamic(a/1).", "directive-as-fact", ":- dynamic(a/1)."),
    ] {
        assert_eq!(mended(program), (code.into(), fixed.into()));
    }
}

#[test]
fn a_constraint_spelled_as_in_another_language_is_mended() {
    for (spellings, meant) in [
        (r"#!= #!== #/= #<> #=\= #\== #≠ !#=", r"#\="),
        ("#== #=:= #=#", "#="),
        ("#<= #≤", "#=<"),
        ("#≥", "#>="),
        ("#&& #and", r"#/\"),
        ("#|| #or", r"#\/"),
        ("#->", "#==>"),
        ("#<=> #<->", "#<==>"),
    ] {
        for written in spellings.split(' ') {
            let (_, fixed) = mended(&format!("a(X) :- X {written} 10."));
            assert_eq!(fixed, format!("a(X) :- X {meant} 10."));
        }
    }
}
