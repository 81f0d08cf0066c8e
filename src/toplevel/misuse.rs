//! Calls every builtin with a seeded spread of unfit arguments, and finds no panic, crash or hang.
//!
//! The calls run in a child process, which gives them a working folder of their own and lets an
//! overflow of the stack be reported. `MINIPL_TEST_ROUNDS=N` makes N times as many.

use super::{Parsed, Question, new_machine};
use crate::diagnostics::{self, Problem};
use crate::machine::{Builtin, Machine};
use crate::stream::{Access, Input, Output};
use crate::term::Cell;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

/// Goals that each make an `X`. Read as a file's name, none leads out of the working folder.
#[rustfmt::skip]
const SAMPLES: &[&str] = &[
    "X = _", "X = Same", "X = [Same, Same]", "X = f(Same, _)", "X = [a|_]", "X = [_, _]",
    "X = a", "X = ''", "X = []", "X = 'é∀'", "X = true", "X = fail", "X = !", "X = user",
    "X = read", "X = write", "X = user_input", "X = user_output", "X = xfy", "X = '~*c~t~a~n|'",
    "X = \"\"", "X = \"f(X, 'é\"", "X = \"12\"", "X = `ab`", "X = [a, b]", "X = [a|b]",
    "X = 0", "X = 1", "X = 2", "X = -1", "X = 300", "X = 0xD800", "X = 4294967296",
    "X = 1152921504606846975", "X = -1152921504606846976", "X = 9223372036854775807",
    "X = -9223372036854775808", "X is 7 ** 80", "X is -(7 ** 80)",
    "X = 0.5", "X = -0.0", "X = 1.0e308", "X is inf", "X is nan",
    "X = [1, 2]", "X = [-1, 0x110000]", "X = [1152921504606846975, 1152921504606846975]",
    "X = [[1, 2], [_]]", "X = [[]]", "X = [a-1, _-_]", "X = [a = _]", "X = [f(_)]",
    "X = f(a)", "X = p/1", "X = p/4294967296", "X = p//255", "X = p(_)", "X = _:_", "X = m:p(1)",
    "X = (p(Y) :- Y, 1)", "X = (p --> [a|_], 1)", "X = (true ; true)", "X = _ + 1", "X = 1..3",
    "X = inf..sup", "X = '$VAR'(-1)", "X = '$stream'(99)", "X = '$clause'(99, 99)",
    "compound_name_arguments(X, f, [])", "functor(X, f, 2000)",
    "X = f(X)", "X = [a|X]", "X = [1|X]", "X = [X]", "X = X + 1", "X = (X, X)", "X = m:X",
    "X = X / X", "X = (X \\/ 1)", "X = (\\+ X)", "X = (#\\ X)", "X = (p :- X)", "X = _^X",
    "X = [Y], Y = Y - Y",
    "put_attr(X, m, X)", "X in 1..3", "X #> 0", "X = [Y, Z], Y in 0..2, Y #< Z, Z #< 4",
    "assertz(p(1), X)", "assertz(p(2), X), erase(X)",
    "open_string(\"a. b\", X)", "open(out, write, X)", "open(out, write, X), close(X)",
    "X = Deep", "X = Shared", "X = SharedGoals", "X = SharedList", "X = Long",
];

/// A builtin that recursed over a term this deep would overflow a stack this small.
const DEPTH: usize = 8_000;
const STACK_BYTES: usize = 512 << 10;
const CALLS_PER_ARGUMENT: usize = 40;
/// A call is told to stop after `DEADLINE`, and has hung if it has not after `PATIENCE`.
const DEADLINE: Duration = Duration::from_millis(20);
const PATIENCE: Duration = Duration::from_secs(60);
/// Tells the child which builtin to start with.
const FIRST_BUILTIN: &str = "MINIPL_TEST_FIRST_BUILTIN";

#[test]
fn no_builtin_panics_crashes_or_hangs() {
    if let Ok(first) = std::env::var(FIRST_BUILTIN) {
        return watch_calls(first.parse().unwrap());
    }
    let (mut first, mut findings) = (0, Vec::new());
    loop {
        let folder = tempfile::tempdir().unwrap();
        let child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
            .current_dir(&folder)
            .env("TMPDIR", folder.path())
            .env("RUST_BACKTRACE", "0")
            .env(FIRST_BUILTIN, first.to_string())
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&child.stderr);
        let (mut number, mut call) = (None, "");
        for line in log.lines().filter(|line| !line.is_empty()) {
            match line.strip_prefix("calling ").and_then(|rest| rest.split_once(' ')) {
                Some((builtin, goal)) => (number, call) = (builtin.parse::<usize>().ok(), goal),
                None => findings.push(format!("{call}\n    {line}")),
            }
        }
        let number = number.expect("the child makes calls");
        if child.status.success() {
            break;
        }
        findings.push(format!("{call}\n    {}", child.status));
        first = number + 1;
        if first == new_machine().builtins().count() {
            break;
        }
    }
    assert!(findings.is_empty(), "{}", findings.join("\n"));
}

/// Makes the calls on a small stack, and ends the process if one hangs.
fn watch_calls(first: usize) {
    let (progress, watched) = mpsc::channel();
    let caller = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        for (number, (builtin, _)) in new_machine().builtins().enumerate().skip(first) {
            misuse(number, builtin, &progress);
        }
    });
    loop {
        match watched.recv_timeout(PATIENCE) {
            Ok(()) => {}
            Err(RecvTimeoutError::Disconnected) => return caller.unwrap().join().unwrap(),
            Err(RecvTimeoutError::Timeout) => {
                eprintln!("has not stopped");
                std::process::exit(1);
            }
        }
    }
}

fn misuse(number: usize, builtin: &Builtin, progress: &Sender<()>) {
    let rounds = std::env::var("MINIPL_TEST_ROUNDS").map_or(1, |text| text.parse().unwrap());
    // A seed of its own keeps a builtin's calls the same when others are added.
    let seed = builtin.name.bytes().fold(0_u64, |seed, byte| seed.rotate_left(7) ^ u64::from(byte));
    let mut random = fastrand::Rng::with_seed(seed);
    let mut machine = confined_machine();
    for _ in 0..(rounds * CALLS_PER_ARGUMENT * builtin.arity.min(3)).max(1) {
        let text = call_text(builtin, &mut random);
        io::stderr().write_all(format!("calling {number} {text}\n").as_bytes()).unwrap();
        progress.send(()).unwrap();
        // An earlier call may have changed the syntax.
        let parsed = Question::parse(&mut machine, "call", &text).unwrap_or_else(|_| {
            machine = confined_machine();
            Question::parse(&mut machine, "call", &text).expect("the samples can be read")
        });
        if builtin.name == "shell" {
            // A sample may spell a command, which must not run.
            machine.streams.access = Access::Sandbox;
        }
        if catch_unwind(AssertUnwindSafe(|| call(&mut machine, parsed))).is_err() {
            return;
        }
    }
}

fn confined_machine() -> Machine {
    let mut machine = new_machine();
    machine.set_memory_limit(2 << 20);
    machine.streams.replace_user_input(Input::from_text("p(1). text".into()));
    machine.streams.replace_user_output(Output::to_nowhere());
    machine.streams.replace_user_error(Output::to_nowhere());
    machine
}

fn call_text(builtin: &Builtin, random: &mut fastrand::Rng) -> String {
    let names: Vec<_> = (0..builtin.arity).map(|position| format!("A{position}")).collect();
    let mut text = String::new();
    for name in &names {
        // Plain arguments come often, so that a call gets past its first check.
        let plain = ["X = _", "X = _", "X = a", "X = 1", "X = []"];
        let samples = if names.len() > 1 && random.u8(..3) == 0 { &plain } else { SAMPLES };
        let sample = samples[random.usize(..samples.len())];
        text += &format!("{}, ", sample.replace('X', name).replace('Y', &format!("Y{name}")));
    }
    let name = builtin.name.replace('\\', "\\\\");
    text + &format!("Goal =.. ['{name}'|[{}]], Goal", names.join(", "))
}

/// Takes the first few answers, and words the error if there is one.
fn call(machine: &mut Machine, mut parsed: Parsed) {
    for (name, variable) in std::mem::take(&mut parsed.variables) {
        if let Some(term) = large_term(machine, &name) {
            machine.unify(variable, term);
        }
    }
    machine.set_time_limit(Some(DEADLINE));
    let mut question = Question::open(machine, parsed);
    let answered = (0..3).try_for_each(|_| question.next(machine).map(drop));
    if let Err(raised) = answered.and(question.close(machine)) {
        diagnostics::report(machine, Problem::Uncaught { raised, place: None });
    }
}

fn large_term(machine: &mut Machine, name: &str) -> Option<Cell> {
    let one = Cell::int(1);
    Some(match name {
        "Deep" => (0..DEPTH).fold(one, |term, _| machine.term("+", &[term, one])),
        "Shared" => (0..60).fold(one, |term, _| machine.term("+", &[term, term])),
        "SharedGoals" => (0..60).fold(Cell::NIL, |term, _| machine.term(",", &[term, term])),
        "SharedList" => (0..60).fold(Cell::NIL, |term, _| machine.heap.cons(term, term)),
        "Long" => machine.heap.list(std::iter::repeat_n(one, DEPTH)),
        _ => return None,
    })
}
