//! Runs the `minipl` command as a user would.
#![allow(dead_code)]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// All that the user sees, for a snapshot.
    pub fn shown(&self) -> String {
        format!("{}--- standard error\n{}--- status {}", self.stdout, self.stderr, self.status)
    }
}

pub fn minipl(folder: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minipl"));
    command.current_dir(folder).env_remove("NO_COLOR").env("TZ", "UTC");
    command
}

pub fn finish(command: &mut Command, input: &str) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    Ran {
        status: output.status.code().expect("no signal ends it"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs `minipl` with `arguments` in a new folder that holds `files`.
pub fn run_with(files: &[(&str, &str)], arguments: &[&str], input: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    finish(minipl(&folder).args(arguments), input)
}

/// `minipl run case.pl -g GOAL`.
pub fn run(program: &str, goal: &str) -> Ran {
    run_with(&[("case.pl", program)], &["run", "case.pl", "-g", goal], "")
}

/// A script whose queries each take one line, without its answers.
pub fn queries_of(script: &str) -> String {
    let queries = script.lines().filter(|line| line.starts_with("?- "));
    queries.map(|line| format!("{line}\n\n")).collect()
}

/// The variables that make the collector run at every chance, and compile all code to native code.
pub const GC_STRESS: &str = "MINIPL_GC_STRESS";
pub const NATIVE_STRESS: &str = "MINIPL_NATIVE_STRESS";
