//! The messages that programs print themselves.

use super::{Report, Severity, exception};
use crate::error::Error;
use crate::machine::Machine;
use crate::report::Code;
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell};

builtins! {
    fn "$print_exception"(machine, kind: Atom, ball: Cell) {
        let report = exception::describe_ball(machine, ball);
        print(machine, kind, report)
    }

    fn "$print_text"(machine, kind: Atom, text: Cell) {
        let report = Report::error(Code::Message, machine.writer(WriteOptions::WRITE).text(text).trim_end());
        print(machine, kind, report)
    }

    fn "$not_honoured"(machine, subject: Atom) {
        let subject = machine.program.atoms.text(subject).to_owned();
        machine.warn_not_honoured(&subject);
        Ok(true)
    }

    /// `Text` is the cause of the exception `Ball`, in words.
    fn "$exception_text"(machine, ball: Cell, text: Cell) {
        let title = exception::describe_ball(machine, ball).title;
        let title = machine.heap.string(&title);
        Ok(machine.unify(text, title))
    }
}

fn print(machine: &mut Machine, kind: Atom, report: Report) -> crate::error::Result<bool> {
    let severity = match machine.program.atoms.text(kind) {
        "error" => Severity::Error,
        "warning" => Severity::Warning,
        _ => return Err(Error::domain("message_kind", kind)),
    };
    machine.print(Report { severity, ..report });
    Ok(true)
}
