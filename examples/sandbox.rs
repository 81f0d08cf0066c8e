//! Runs programs that are not trusted, side by side: `cargo run --example sandbox`.

use minipl::{Error, Machine};
use std::time::Duration;

const SUBMISSIONS: [&str; 4] = [
    "main :- numlist(1, 10, Ns), sum_list(Ns, Sum), write(Sum).",
    "main :- main.",
    "main :- open('notes.txt', write, _).",
    "main :- write(unfinished.",
];

/// What the program's `main/0` writes.
fn run(program: &str) -> Result<String, Error> {
    let mut machine = Machine::sandboxed();
    machine.set_memory_limit(32 << 20);
    machine.set_time_limit(Duration::from_secs(10));
    machine.set_inference_limit(1_000_000);
    machine.consult_text(program)?;
    machine.query("main").once()?;
    Ok(machine.take_output())
}

fn main() {
    let threads = SUBMISSIONS.map(|program| std::thread::spawn(move || run(program)));
    for thread in threads {
        match thread.join().expect("no program makes a machine panic") {
            Ok(output) => println!("wrote {output}"),
            Err(error) => println!("{:?}: {error}", error.kind()),
        }
    }
}
