//! The `minipl` command.

mod arguments;
mod assist;
mod check;
mod editor;
mod fix;
mod flatzinc;
mod json;
mod progress;
mod prompt;
mod query;
mod register;
mod session;
mod testing;
mod type_ahead;
mod watchdog;

use crate::compile::ModuleId;
use crate::diagnostics::Report;
use crate::machine::Goal;
use crate::report::Code;
use crate::toplevel::Parsed;
use arguments::{Arguments, Command};
use session::{Ended, Session, Status};
use std::process::ExitCode;

/// Runs the command line that the process was given.
pub fn main() -> ExitCode {
    let Arguments { options, command, files } = Arguments::from_process();
    #[cfg(feature = "lsp")]
    if let Some(Command::Lsp { .. }) = command {
        return crate::lsp::serve(Box::new(move || {
            let mut machine = session::machine_for(&options);
            machine.set_time_limit(options.time_limit);
            machine
        }));
    }
    let mut session = Session::new(&options);
    let is_run = matches!(command, Some(Command::Run { .. }));
    let ended = match command.unwrap_or(Command::Consult { files }) {
        Command::Consult { files } => prompt::run(&mut session, &files),
        Command::Run { files, goal, arguments } => {
            run(&mut session, &files, goal.as_deref(), &arguments)
        }
        Command::Query(query) => query::run(&mut session, &query),
        Command::Test { paths, update } => testing::run(&mut session, &options, &paths, update),
        Command::Check(arguments) => check::run(&mut session, &options, &arguments),
        Command::Lsp { .. } => Err(session.give_up(Report::error(
            Code::Missing,
            "this minipl was built without the cargo feature `lsp`",
        ))),
        Command::Flatzinc(arguments) => flatzinc::run(&mut session, &options, &arguments),
        Command::Completions { shell } => {
            session.say(&arguments::completions(shell)).map(|()| Status::Success)
        }
    };
    let dies = is_run && session.was_interrupted && ended.is_err();
    let status = session.finish(ended);
    if dies {
        // A shell stops its loop or its script only for a command that the signal has ended.
        _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
    status
}

fn run(
    session: &mut Session,
    files: &[String],
    goal: Option<&str>,
    arguments: &[String],
) -> Result<Status, Ended> {
    session.limit_whole_process();
    session.set_arguments(files.first().map_or("minipl", |file| file), arguments);
    session.load(files)?;
    let machine = &mut session.machine;
    let term = match (goal, machine.program.loader.main.take()) {
        (Some(text), _) => {
            let Parsed { goal, variables } = session.parse("goal", text)?;
            // To name its variables is to keep their values, which a long run may need to let go.
            let machine = &mut session.machine;
            let explains = |part| matches!(machine.parts(part), Some(("why", [_]) | ("trace", [])));
            let named = if machine.heap.contains(goal, explains) { &variables[..] } else { &[] };
            crate::explain::begin_query(machine, named);
            goal
        }
        (None, Some(main)) => machine.heap.restore(&main),
        (None, None) => return Ok(Status::Success),
    };
    let solved = session.machine.solve_once(Goal { module: ModuleId::USER, term });
    if session.or_end(solved)? {
        return Ok(Status::Success);
    }
    session.report(Report::warning(
        Code::GoalFailed,
        goal.map_or("the main goal failed".into(), |text| format!("the goal `{text}` failed")),
    ));
    Ok(Status::Failure)
}
