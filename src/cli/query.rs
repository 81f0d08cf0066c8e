//! `minipl query`: every answer, and a picture of the search if one is asked for.

use super::arguments::Query;
use super::json;
use super::session::{Ended, Session, Status};
use crate::diagnostics::Report;
use crate::explain::tree;
use crate::report::Code;
use crate::stream::StreamId;
use crate::toplevel::{Layout, Question};
use std::path::Path;

/// Why there are no more answers.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// There was none at all.
    Nothing,
    Exhausted,
    Limit,
}

pub fn run(session: &mut Session, query: &Query) -> Result<Status, Ended> {
    session.limit_whole_process();
    if query.json {
        // Standard output is for the answers alone.
        session.machine.streams.current_output = StreamId::USER_ERROR;
        session.machine.streams.set_alias("user_output", StreamId::USER_ERROR);
    }
    session.load(&query.files)?;
    let parsed = session.parse("query", &query.query)?;
    if let Some(path) = &query.tree {
        check_picture_file(session, path)?;
        tree::begin(&mut session.machine);
    }
    let mut question = Question::open(&mut session.machine, parsed);
    let last = print_answers(session, &mut question, query);
    let is_whole = matches!(last, Ok(Last::Nothing | Last::Exhausted));
    if let (Some(path), Some(tree)) = (&query.tree, tree::finish(&mut session.machine, is_whole)) {
        let written = std::fs::write(path, tree.svg(&query.query, is_whole));
        written.map_err(|error| cannot_write(session, path, &error))?;
        _ = session.machine.streams.user_error().write(&format!("% {}\n", tree.summary(is_whole)));
    }
    let status = if last? == Last::Nothing { Status::Failure } else { Status::Success };
    let closed = question.close(&mut session.machine);
    session.or_end(closed).map(|()| status)
}

fn print_answers(
    session: &mut Session,
    question: &mut Question,
    query: &Query,
) -> Result<Last, Ended> {
    let mut count = 0;
    loop {
        let next = question.next(&mut session.machine);
        let Some(answer) = session.or_end(next)? else {
            if !query.json {
                session.say_line("false.")?;
            }
            return Ok(if count == 0 { Last::Nothing } else { Last::Exhausted });
        };
        count += 1;
        tree::add_solution(&mut session.machine);
        let goes_on = answer.may_have_more && query.limit != Some(count);
        let line = match query.json {
            true => json::answer(&session.machine, &answer)
                .map_err(|report| session.give_up(*report))?,
            false => {
                answer.text(&session.machine, Layout::WHOLE).0 + if goes_on { " ;" } else { "." }
            }
        };
        session.say_line(&line)?;
        if !goes_on {
            return Ok(if answer.may_have_more { Last::Limit } else { Last::Exhausted });
        }
    }
}

/// Finds out before a long search whether the file can be written, and leaves its text alone.
fn check_picture_file(session: &mut Session, path: &Path) -> Result<(), Ended> {
    let opened = std::fs::OpenOptions::new().create(true).append(true).open(path);
    opened.map(drop).map_err(|error| cannot_write(session, path, &error))
}

fn cannot_write(session: &mut Session, path: &Path, error: &std::io::Error) -> Ended {
    session.give_up(Report::error(
        Code::InputOutput,
        format!("could not write {}: {error}", path.display()),
    ))
}
