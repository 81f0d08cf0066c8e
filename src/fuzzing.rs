//! What the targets in `fuzz/` check. Each panics on a finding.

use crate::diagnostics::{self, Problem};
use crate::stream::{self, Output};
use crate::syntax::{Reader, WriteOptions};
use crate::toplevel::new_machine;
use std::time::Duration;

/// Every term that is read must read back from its `writeq` text, and every error must render.
pub fn reader(bytes: &[u8]) {
    let Ok(text) = std::str::from_utf8(bytes) else { return };
    let (mut machine, mut reader, mut offset) = (new_machine(), Reader::default(), 0);
    let source = machine.program.db.add_source("input".into(), text);
    let mut dialect = machine.dialect();
    dialect.options.stop_optional = true;
    loop {
        let next = match machine.read(&mut reader, dialect, text, offset) {
            Ok(None) => return,
            Ok(Some(read)) => {
                let written = machine
                    .writer(WriteOptions { quoted: true, ..WriteOptions::PLAIN })
                    .text(read.term);

                let again = machine.read(&mut reader, dialect, &format!(" {written} ."), 0);
                assert!(
                    matches!(&again, Ok(Some(again)) if machine.heap.are_variants(read.term, again.term)),
                    "{written}"
                );
                read.span.end
            }
            Err(error) => {
                let resume = error.resume;
                diagnostics::describe(&mut machine, Problem::Syntax { source, error: *error })
                    .render(&machine.program.db, false);
                resume
            }
        };
        assert!(next > offset, "the reader is stuck");
        offset = next;
    }
}

/// Any bytes decode, with one kind of line end.
pub fn decoder(bytes: &[u8]) {
    let text = stream::decode(bytes);
    assert!(!text.contains('\r') && text.chars().count() <= bytes.len());
}

/// Any format string gives text or an error. The first byte chooses the arguments.
pub fn format(bytes: &[u8]) {
    let Some((&choice, Ok(text))) =
        bytes.split_first().map(|(first, rest)| (first, std::str::from_utf8(rest)))
    else {
        return;
    };
    let mut machine = new_machine();
    machine.set_memory_limit(1 << 20);
    machine.set_time_limit(Some(Duration::from_secs(1)));
    machine.streams.replace_user_output(Output::to_nowhere());
    let heap = &mut machine.heap;
    let values = [
        heap.integer(42),
        heap.integer(-1234567),
        heap.float(2.5),
        heap.float(-1e300),
        heap.integer(i64::MIN),
        heap.string("é"),
        heap.new_var(),
        crate::term::Cell::NIL,
    ];
    let arguments = heap.list(
        values.into_iter().cycle().skip(usize::from(choice & 7)).take(usize::from(choice >> 3 & 7)),
    );
    let template = heap.string(text);
    let goal = machine.library_goal("format", &[template, arguments]);
    _ = machine.solve_once(goal);
}
