//! The modes, answer order, determinism and errors of the text, I/O and library predicates.

use std::path::Path;
use std::process::{Command, Stdio};

fn check(topic: &str, flags: &[&str]) {
    let output = Command::new(env!("CARGO_BIN_EXE_minipl"))
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/predicates"))
        .arg("run")
        .args(flags)
        .args(["driver.pl", "-g", &format!("show_file('{topic}.txt')")])
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    insta::with_settings!({ snapshot_path => "predicates", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(topic, String::from_utf8(output.stdout).unwrap());
    });
}

#[test]
fn lists() {
    check("lists", &[]);
}

#[test]
fn types() {
    check("types", &[]);
}

#[test]
fn collections() {
    check("collections", &[]);
}

#[test]
fn answers() {
    check("answers", &[]);
}

#[test]
fn grammars() {
    check("grammars", &[]);
}

#[test]
fn text() {
    check("text", &[]);
}

#[test]
fn output() {
    check("output", &[]);
}

#[test]
fn streams() {
    check("streams", &[]);
}

#[test]
fn standard() {
    check("standard", &["--iso"]);
}

#[test]
fn constraints() {
    check("constraints", &[]);
}
