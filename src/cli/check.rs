//! `minipl check`: what loading some programs would report, with none of their effects.

use super::arguments::{Check, Options};
use super::session::{Ended, Session, Status};
use super::testing::unreadable;
use super::{fix, json};
use crate::analysis::{Analysis, folder};
use crate::diagnostics::{Report, Severity};
use crate::host::System;
use crate::load::full_path;
use crate::machine::Machine;
use crate::report::Code;
use crate::term::Set;
use std::path::{Path, PathBuf};

/// What is kept of an analysis, as a folder may have many.
struct Program {
    files: Vec<String>,
    /// The file of a folder that it starts at. There is none for the files that were named.
    root: Option<PathBuf>,
    loaded: Set<PathBuf>,
    reports: Vec<Shown>,
    can_be_fixed: bool,
    is_stopped: bool,
}

struct Shown {
    identity: (Option<PathBuf>, [usize; 2], String),
    severity: Severity,
    text: String,
}

pub fn run(session: &mut Session, options: &Options, check: &Check) -> Result<Status, Ended> {
    session.limit_whole_process();
    let (named, found) = files_of(session, &check.paths)?;
    let mut programs = survey(session, options, check, &named, &found);
    if check.fix
        && programs.iter().any(|it| it.can_be_fixed)
        && !programs.iter().any(|it| it.is_stopped)
    {
        for program in programs.iter().filter(|program| program.can_be_fixed) {
            fix::apply(session, options, &program.files)?;
        }
        programs = survey(session, options, check, &named, &found);
    }
    // Programs may share a file.
    let (mut seen, mut status) = (Set::default(), Status::Success);
    let reports = programs.iter().flat_map(|program| &program.reports);
    for Shown { severity, text, .. } in reports.filter(|it| seen.insert(&it.identity)) {
        if check.json {
            session.say_line(text)?;
        } else {
            _ = session.machine.streams.user_error().write(&format!("{text}\n"));
        }
        session.machine.program.messages.errors += usize::from(*severity == Severity::Error);
        if check.deny_warnings {
            status = Status::Failure;
        }
    }
    Ok(status)
}

/// The files that are named, and those in the folders that are.
fn files_of(session: &mut Session, paths: &[String]) -> Result<(Vec<String>, Vec<PathBuf>), Ended> {
    // A file's name may omit `.pl`.
    let is_folder =
        |path: &String| Path::new(path).is_dir() && !Path::new(&format!("{path}.pl")).is_file();
    let (folders, named): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_folder);
    let mut found = Vec::new();
    for path in folders.iter().map(Path::new) {
        let known = found.len();
        for file in folder::files_under(path, usize::MAX) {
            match file {
                Ok(file) if folder::is_source(&file) => {
                    found.push(file.strip_prefix(".").map_or(file.clone(), Path::to_owned))
                }
                Ok(_) => {}
                Err(error) => session.report(unreadable(path, &error)),
            }
        }
        if found.len() == known {
            let title = format!("there is no Prolog file in `{}`", path.display());
            let help = "the name of one ends in .pl, .plt, .pro or .prolog";
            return Err(session.give_up(Report::error(Code::MissingFile, title).help(help)));
        }
    }
    Ok((named, found))
}

/// The program that the `named` files make, and one for each of those `found` that no other loads.
fn survey(
    session: &Session,
    options: &Options,
    check: &Check,
    named: &[String],
    found: &[PathBuf],
) -> Vec<Program> {
    let of_named = (!named.is_empty()).then(|| (named.to_vec(), None));
    let of_found = found
        .iter()
        .map(|file| (folder::program_at(file), Some(full_path(&System::default(), file))));
    let mut programs = Vec::<Program>::new();
    for (files, root) in of_named.into_iter().chain(of_found) {
        if root.as_ref().is_some_and(|root| programs.iter().any(|it| it.loaded.contains(root))) {
            continue;
        }
        let analysis = Analysis::of(machine(session, options), &files);
        let shown = |report| Shown {
            identity: analysis.identity(report),
            severity: report.severity,
            text: match check.json {
                true => json::report(analysis.database(), report),
                false => report.render(analysis.database(), session.machine.program.messages.color),
            },
        };
        let (loaded, is_stopped) =
            (analysis.paths().cloned().collect::<Set<_>>(), analysis.stop.is_some());
        programs.retain(|earlier| earlier.root.as_ref().is_none_or(|root| !loaded.contains(root)));
        let (reports, can_be_fixed) =
            (analysis.reports.iter().map(shown).collect(), !analysis.safe_edits().is_empty());
        programs.push(Program { files, root, loaded, reports, can_be_fixed, is_stopped });
        if is_stopped {
            break;
        }
    }
    programs
}

/// A new one, under the command's time limit.
pub fn machine(session: &Session, options: &Options) -> Machine {
    let mut machine = session.another_machine(options);
    machine.set_time_limit(session.machine.time_left());
    machine
}
