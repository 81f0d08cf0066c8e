//! The `minipl` command.

use crate::compile::ModuleId;
use crate::diagnostics::{self, Messages, Problem};
use crate::error::Abort;
use crate::machine::{Goal, Hooks, Machine, Raised, Thrown};
use crate::syntax::{ReadOptions, Reader};
use std::process::ExitCode;

/// Runs the command line that the process was given.
pub fn main() -> ExitCode {
    let hooks = Hooks { autoload: crate::load::library::autoload, warn_unknown: |_, _| () };
    let tables = crate::builtins::TABLES.iter().copied().chain([crate::load::BUILTINS]);
    let mut machine = Machine::new(hooks, tables.flatten());
    machine.set_collector_stress(std::env::var_os("MINIPL_GC_STRESS").is_some());
    let mut words = std::env::args().skip(1);
    let mut status = 0;
    while let Some(word) = words.next() {
        let term = match &*word {
            "run" => continue,
            "--iso" => {
                machine.set_iso(true);
                machine.flags.double_quotes = crate::syntax::TextAs::Codes;
                continue;
            }
            "-g" => {
                let options = ReadOptions { stop_optional: true, ..machine.read_options() };
                let Machine { heap, atoms, operators, .. } = &mut machine;
                match Reader::default().read(
                    heap,
                    atoms,
                    operators,
                    options,
                    &words.next().unwrap_or_default(),
                    0,
                ) {
                    Ok(Some(read)) => read.term,
                    other => {
                        eprintln!("{other:?}");
                        return 2.into();
                    }
                }
            }
            file => {
                let file = machine.atom(file);
                machine.term("consult", &[file])
            }
        };
        match machine.solve_once(Goal { module: ModuleId::USER, term }) {
            Ok(succeeded) => status = u8::from(!succeeded),
            Err(Raised { thrown: Thrown::Abort(Abort::Halt(status)), .. }) => {
                return (status as u8).into();
            }
            Err(raised) => {
                diagnostics::report(&mut machine, Problem::Uncaught { raised, place: None })
            }
        }
    }
    (if machine.state::<Messages>().errors > 0 { 2 } else { status }).into()
}
