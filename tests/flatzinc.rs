//! `minipl flatzinc`: its flags, what it prints, and how it ends.

mod support;

use support::{Ran, finish, minipl, run_with};

const PAIRS: &str = "var 1..3: x :: output_var;\nvar 1..3: y :: output_var;\n\
    constraint int_lt(x, y);\n";
const IN_ORDER: &str = "solve :: int_search([x, y], input_order, indomain_min, complete)";

fn solve(text: &str, flags: &[&str]) -> Ran {
    run_with(&[("model.fzn", text)], &[&["flatzinc", "model.fzn"], flags].concat(), "")
}

/// The output, with each solution on a line.
fn printed(text: &str, flags: &[&str]) -> String {
    let ran = solve(text, flags);
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    ran.stdout.replace(";\n", "; ").replace("----------", "--")
}

/// Clauses that seat `count` pigeons in one hole fewer, unless `cheat` is 1.
/// With no counting in sight, the proof that they cannot takes ages.
fn pigeons(count: usize) -> String {
    let mut text = "var 0..1: cheat :: output_var;\nvar bool: p;\n".to_string();
    let seats = |pigeon| (1..count).map(move |hole| format!("s{pigeon}_{hole}"));
    (0..count).flat_map(seats).for_each(|seat| text += &format!("var bool: {seat};\n"));
    text += "constraint bool2int(p, cheat);\n";
    for pigeon in 0..count {
        let own: Vec<String> = seats(pigeon).collect();
        text += &format!("constraint bool_clause([p, {}], []);\n", own.join(", "));
        for (a, b) in (0..pigeon).flat_map(|other| own.iter().zip(seats(other))) {
            text += &format!("constraint bool_clause([], [{a}, {b}]);\n");
        }
    }
    text
}

#[test]
fn flags_choose_which_solutions_are_printed() {
    let (all, best) =
        (format!("{PAIRS}{IN_ORDER} satisfy;"), format!("{PAIRS}{IN_ORDER} maximize x;"));
    let [first, second, third] = ["x = 1; y = 2; --\n", "x = 1; y = 3; --\n", "x = 2; y = 3; --\n"];
    assert_eq!(printed(&all, &[]), first);
    assert_eq!(printed(&all, &["-n", "2"]), [first, second].concat());
    assert_eq!(printed(&all, &["-a"]), [first, second, third, "==========\n"].concat());
    assert_eq!(printed(&best, &["-i"]), [first, third, "==========\n"].concat());
    for flags in [&[][..], &["-f"], &["-p", "2", "-r", "7"]] {
        assert_eq!(printed(&best, flags), [third, "==========\n"].concat());
    }
    assert!(printed(&best, &["-s"]).contains("%%%mzn-stat: objective=2\n"));
    let none = format!("{PAIRS}constraint int_lt(y, x);\nsolve satisfy;");
    assert_eq!(printed(&none, &[]), "=====UNSATISFIABLE=====\n");
}

#[test]
fn a_file_saved_another_way_is_the_same_model() {
    let text = format!("% A title\n\n{PAIRS}solve maximize x;\n");
    let expected = printed(&text, &[]);
    for other in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace(";\n", ";")] {
        assert_eq!(printed(&other, &[]), expected);
    }
}

#[test]
fn bad_input_is_named_with_its_line() {
    for (line, message) in [
        ("var 0.0..1.0: share;", "float"),
        ("constraint int_frobnicate(x, y);", "int_frobnicate"),
        ("constraint int_lt(x, z);", "`z`"),
        ("constraint int_lt(x);", "int_lt"),
        ("constraint int_lt(x y);", "`y`"),
    ] {
        let ran = solve(&format!("{PAIRS}{line}\nsolve satisfy;\n"), &[]);
        let is_named = ran.stderr.contains(message) && ran.stderr.contains("model.fzn:4:");
        assert!(ran.status == 2 && ran.stdout.is_empty() && is_named, "{}", ran.shown());
    }
    let missing = run_with(&[], &["flatzinc", "absent.fzn"], "");
    assert!(missing.status == 2 && missing.stderr.contains("absent.fzn"), "{}", missing.shown());
}

#[test]
fn the_time_limit_leaves_the_best_so_far() {
    let model = pigeons(24);
    let unknown =
        printed(&format!("{model}constraint int_eq(cheat, 0);\nsolve satisfy;"), &["-t", "1"]);
    assert_eq!(unknown, "=====UNKNOWN=====\n");
    let hinted =
        "solve :: int_search([cheat], input_order, indomain_max, complete) minimize cheat;";
    assert_eq!(printed(&format!("{model}{hinted}"), &["-t", "3000"]), "cheat = 1; --\n");
}

#[cfg(unix)]
#[test]
fn a_signal_to_end_is_no_error() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    let folder = tempfile::tempdir().unwrap();
    let goal = "solve :: int_search([cheat], input_order, indomain_max, complete) minimize cheat;";
    std::fs::write(folder.path().join("model.fzn"), pigeons(24) + goal).unwrap();
    let mut command = minipl(&folder);
    let mut child =
        command.args(["flatzinc", "-i", "model.fzn"]).stdout(Stdio::piped()).spawn().unwrap();
    let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut text).unwrap();
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    output.read_to_string(&mut text).unwrap();
    assert_eq!((child.wait().unwrap().code(), &*text), (Some(0), "cheat = 1;\n----------\n"));
}

#[test]
fn registering_writes_a_configuration_and_a_library() {
    let home = tempfile::tempdir().unwrap();
    let ran = finish(minipl(&home).args(["flatzinc", "--register", "a \"b\""]), "");
    assert_eq!(ran.status, 0, "{}", ran.shown());
    let folder = home.path().join("a \"b\"");
    let configuration = std::fs::read_to_string(folder.join("minipl.msc")).unwrap();
    assert!(configuration.contains("\"flatzinc\"") && configuration.contains("\"-p\""));
    assert!(folder.join("minipl-library/fzn_cumulative.mzn").exists());
}
