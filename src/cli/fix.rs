//! `minipl check --fix`. The edits are made in memory, and then each file is replaced once.

use super::arguments::Options;
use super::check;
use super::session::{ERROR, Ended, Session};
use crate::analysis::Analysis;
use crate::diagnostics::{Report, harmless};
use crate::report::Code;
use crate::stream;
use crate::term::OrderedMap;
use std::io;
use std::path::{Path, PathBuf};

/// A clause shows one mistake at a time, so it takes a pass for each.
const MOST_PASSES: usize = 100;

struct Mended {
    old: Vec<u8>,
    new: Vec<u8>,
    edits: usize,
}

/// Makes the safe edits to the program in `files`.
pub fn apply(session: &mut Session, options: &Options, files: &[String]) -> Result<(), Ended> {
    let mut mended = OrderedMap::<PathBuf, Mended>::default();
    for _ in 0..MOST_PASSES {
        let mut machine = check::machine(session, options);
        let overlays =
            mended.iter().map(|(path, it)| (path.clone(), stream::decode(&it.new).into()));
        machine.program.loader.overlays = overlays.collect();
        let (analysis, mut has_changed) = (Analysis::of(machine, files), false);
        if analysis.stop.is_some() {
            let cause = analysis.reports.iter().rfind(|report| report.place.is_none()).cloned();
            cause
                .into_iter()
                .for_each(|report| session.report(report.note("this program was not fixed")));
            return Err(Ended(ERROR));
        }
        for (path, text, edits) in analysis.safe_edits().into_iter().filter(|it| it.0.is_file()) {
            let file = mended.entry(path.into()).or_insert_with(|| {
                let old = std::fs::read(path).unwrap_or_default();
                Mended { new: old.clone(), old, edits: 0 }
            });
            // Otherwise it was saved again meanwhile, and the edits are for another text.
            if stream::decode(&file.new) == text {
                file.new = stream::splice(&file.new, &edits);
                file.edits += edits.len();
                has_changed = true;
            }
        }
        if !has_changed {
            break;
        }
    }
    let here = std::env::current_dir().unwrap_or_default();
    for (path, file) in mended.iter().filter(|(_, file)| file.edits > 0) {
        let name = path.strip_prefix(&here).unwrap_or(path).display();
        match save(path, file) {
            Ok(()) => {
                let line = format!(
                    "fixed {name}: {} edit{}\n",
                    file.edits,
                    if file.edits == 1 { "" } else { "s" }
                );
                _ = session.machine.streams.user_error().write(&harmless(&line));
            }
            Err(error) => session.report(Report::error(
                Code::InputOutput,
                format!("could not fix `{name}`: {error}"),
            )),
        }
    }
    Ok(())
}

fn save(path: &Path, file: &Mended) -> io::Result<()> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    if std::fs::read(path)? != file.old {
        return Err(io::Error::other("it has changed meanwhile"));
    }
    crate::host::replace_file(path, |new| std::fs::write(new, &file.new))
}
