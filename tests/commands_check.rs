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
fn the_bundled_programs_are_clean() {
    for entry in std::fs::read_dir(format!("{ROOT}/prolog")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            let ran = finish(minipl(ROOT).arg("check").arg(&path), "");
            assert_eq!((ran.status, &*ran.stderr), (0, ""), "{path:?}");
        }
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
