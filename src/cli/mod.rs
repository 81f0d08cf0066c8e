//! The `minipl` command.

mod arguments;
mod assist;
mod check;
mod editor;
mod json;
mod prompt;
mod session;
mod testing;
mod watchdog;

use crate::compile::ModuleId;
use crate::diagnostics::Report;
use crate::load::Loader;
use crate::machine::Goal;
use crate::toplevel::{Layout, Question};
use arguments::{Arguments, Command};
use session::{Ended, Session, Status};
use std::process::ExitCode;

/// Runs the command line that the process was given.
pub fn main() -> ExitCode {
    let Arguments { options, command, files } = Arguments::from_process();
    let mut session = Session::new(&options);
    let ended = match command.unwrap_or(Command::Consult { files }) {
        Command::Consult { files } => prompt::run(&mut session, &files),
        Command::Run { files, goal, arguments } => {
            run(&mut session, &files, goal.as_deref(), &arguments)
        }
        Command::Query { files, query: text, limit, json } => {
            query(&mut session, &files, &text, limit, json)
        }
        Command::Test { paths, update } => testing::run(&mut session, &options, &paths, update),
        Command::Check { files, json } => check::run(&mut session, &options, &files, json),
        Command::Completions { shell } => {
            session.say(&arguments::completions(shell)).map(|()| Status::Success)
        }
    };
    session.finish(ended)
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
    let term = match (goal, machine.state::<Loader>().main.take()) {
        (Some(text), _) => session.parse("goal", text)?.goal,
        (None, Some(main)) => machine.heap.restore(&main),
        (None, None) => return Ok(Status::Success),
    };
    let solved = session.machine.solve_once(Goal { module: ModuleId::USER, term });
    if session.or_end(solved)? {
        return Ok(Status::Success);
    }
    session.report(Report::warning(
        goal.map_or("the main goal failed".into(), |text| format!("the goal `{text}` failed")),
    ));
    Ok(Status::Failure)
}

fn query(
    session: &mut Session,
    files: &[String],
    text: &str,
    limit: Option<u64>,
    json: bool,
) -> Result<Status, Ended> {
    session.limit_whole_process();
    session.load(files)?;
    if json {
        // Standard output is for the answers alone.
        session.machine.streams.current_output = crate::stream::StreamId::USER_ERROR;
    }
    let parsed = session.parse("query", text)?;
    let (mut question, mut count) = (Question::open(&mut session.machine, parsed), 0);
    loop {
        let next = question.next(&mut session.machine);
        let Some(answer) = session.or_end(next)? else {
            if !json {
                session.say_line("false.")?;
            }
            break;
        };
        count += 1;
        let goes_on = answer.may_have_more && limit != Some(count);
        let line = match json {
            true => json::answer(&session.machine, &answer)
                .map_err(|report| session.give_up(*report))?,
            false => {
                answer.text(&session.machine, Layout::WHOLE).0 + if goes_on { " ;" } else { "." }
            }
        };
        session.say_line(&line)?;
        if !goes_on {
            break;
        }
    }
    let closed = question.close(&mut session.machine);
    session.or_end(closed)?;
    Ok(if count > 0 { Status::Success } else { Status::Failure })
}
