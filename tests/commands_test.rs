//! `minipl test`: what it finds, what it reports, and how it rewrites a script.

mod support;

use std::fs;
use std::path::PathBuf;
use support::{Ran, finish, minipl, run_with};

/// A script in a folder of its own.
struct Script(tempfile::TempDir);

impl Script {
    fn new(bytes: impl AsRef<[u8]>) -> Script {
        let script = Script(tempfile::tempdir().unwrap());
        fs::write(script.path(), bytes).unwrap();
        script
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("case.plq")
    }

    fn test(&self, flags: &[&str]) -> Ran {
        finish(minipl(&self.0).arg("test").args(flags).arg("."), "")
    }

    /// The file after `--update`, when it must pass.
    fn updated(&self) -> Vec<u8> {
        assert_eq!(self.test(&["--update"]).status, 0);
        let again = self.test(&[]);
        assert_eq!(again.status, 0, "{}", again.stderr);
        fs::read(self.path()).unwrap()
    }
}

fn units(body: &str) -> String {
    format!(":- begin_tests(u).\ntest(t) :- {body}.\n:- end_tests(u).\n")
}

#[test]
fn scripts_and_units_are_found_run_apart_and_counted() {
    let files = [
        ("t/a.plq", "?- assertz(left_over).\ntrue.\n"),
        ("t/deep/b.plq", "?- current_predicate(left_over/0).\nfalse.\n"),
        ("t/fact.pl", "fact.\n"),
        ("t/fact.plt", &units("fact, read(end_of_file)")),
        ("t/halts.pl", &units("halt")),
        ("t/wrong.pl", &units("1 = 2")),
    ];
    let ran = run_with(&files, &["test", "t", "t/a.plq"], "typed.\n");
    let verdicts = ran.stderr.lines().filter_map(|line| line.strip_prefix("ok")).map(str::trim);
    assert_eq!(verdicts.collect::<Vec<_>>(), ["t/a.plq", "t/deep/b.plq", "t/fact.plt"]);
    assert!(ran.status == 1 && ran.stderr.ends_with("3 passed, 2 failed\n"), "{}", ran.stderr);
}

#[test]
fn an_endless_test_fails() {
    let files = [("a.plq", "?- repeat, fail.\nfalse.\n"), ("b.plt", &units("repeat, fail"))];
    let ran = run_with(&files, &["test", "--time-limit", "0.2", "."], "");
    assert!(ran.stderr.contains("-false.\n+error: time_limit_exceeded\n"), "{}", ran.stderr);
    assert!(ran.status == 1 && ran.stderr.ends_with("0 passed, 2 failed\n"), "{}", ran.stderr);
}

#[test]
fn a_wrong_answer_gets_a_diff_and_only_it_is_mended() {
    let text = |sum| {
        format!(
            "% Sums.\n?- X is 1 +  % one\n   1.\nX = {sum}.\n  % Indented.\n\n\
            /* Not now:\n?- halt.\n*/\n?-true.\ntrue ;\nfalse.\n% The end.\n"
        )
    };
    let script = Script::new(text(3));
    let failed = script.test(&[]);
    assert!(
        failed.status == 1 && failed.stderr.contains("-X = 3.\n+X = 2.\n"),
        "{}",
        failed.stderr
    );
    assert_eq!(script.updated(), text(2).as_bytes());
}

#[test]
fn comments_among_the_answers_survive() {
    let script = Script::new("?- writeln('% out'), X = 1.\n% Why.\n% out\nX = 2. % How.\n");
    assert_eq!(script.updated(), b"?- writeln('% out'), X = 1.\n% out\nX = 1.\n% Why.\n% How.\n");
}

#[test]
fn what_is_written_cannot_spoil_the_script() {
    let query = "?- write('?- halt.\\n?-a\\rb\\r\\n').\n";
    assert_eq!(
        Script::new(query).updated(),
        format!("{query} ?- halt.\n ?-a\nb\ntrue.\n").as_bytes()
    );
}

#[test]
fn the_encoding_and_line_ends_are_kept() {
    let forms: [fn(String) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
    ];
    for form in forms {
        let script = Script::new(form("% é\n?- X = é.\n".into()));
        assert_eq!(script.updated(), form("% é\n?- X = é.\nX = é.\n".into()));
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let script = Script::new("?- true.\n");
    let target = script.0.path().join("target");
    fs::rename(script.path(), &target).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("target", script.path()).unwrap();
    assert_eq!(script.updated(), b"?- true.\ntrue.\n");
    assert!(script.path().is_symlink() && script.0.path().read_dir().unwrap().count() == 2);
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_malformed_script_or_flag_changes_nothing() {
    let cases = [
        ("?- true.\n\n?- X = 1\nX = 1\n", "--iso", "case.plq:3"),
        ("% A program.\nfact(1).\n?- true.\n", "--iso", "case.plq:2"),
        ("?- true.\n", "--time-limit=soon", "--time-limit"),
    ];
    for (text, flag, place) in cases {
        let script = Script::new(text);
        let ran = script.test(&["--update", flag]);
        assert!(ran.status == 2 && ran.stderr.contains(place), "{}", ran.stderr);
        assert_eq!(fs::read_to_string(script.path()).unwrap(), text);
    }
    assert_eq!(run_with(&[], &["test", "absent"], "").status, 2);
    assert_eq!(run_with(&[], &["test", "."], "").status, 2);
}

fn passes(name: &str, script: &str) -> bool {
    support::run_with(&[(name, script)], &["test", "."], "").status == 0
}

#[test]
fn only_the_names_of_variables_may_differ() {
    assert!(!passes("t.plq", "?- X = 'id _100'.\nX = 'id _999'.\n"));
    assert!(passes("t.plq", "?- X = 'id _100'.\nX = 'id _100'.\n"));
    assert!(passes("t.plq", "?- print(f(_A, _, _A, 'id _999')).\nf(_7,_G5,_7,'id _999')\ntrue.\n"));
    assert!(!passes("t.plq", "?- print(f(_A, _, _A)).\nf(_7,_7,_7)\ntrue.\n"));
    // As the first release wrote it.
    assert!(passes("t.plq", "?- X = 'id _100'.\nX = 'id _G1'.\n"));
}

#[test]
fn an_extension_may_be_in_capitals() {
    assert!(passes("T.PLQ", "?- true.\ntrue.\n"));
}

#[test]
fn an_update_is_stable_and_keeps_the_encoding() {
    let before = "?- write('/* é'), nl.\r\n\r\n/* note */\r\n?- true.\r\n";
    let after = "?- write('/* é'), nl.\r\n/* é\r\ntrue.\r\n\r\n/* note */\r\n?- true.\r\ntrue.\r\n";
    let forms: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for form in forms {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.plq");
        std::fs::write(&path, form(before)).unwrap();
        for _ in 0..2 {
            support::finish(support::minipl(&folder).args(["test", "--update", "t.plq"]), "");
            assert_eq!(std::fs::read(&path).unwrap(), form(after));
        }
    }
}

#[test]
fn tests_that_were_all_lost_to_an_error_do_not_pass() {
    let program = ":- begin_tests(u).\ntest(a) :- a b.\n:- end_tests(u).\n";
    assert!(!passes("t.pl", program));
    assert_eq!(support::run(program, "(run_tests -> write(yes) ; write(no))").stdout, "no");
}
