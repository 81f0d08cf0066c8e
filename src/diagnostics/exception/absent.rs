//! A file, a library or a stream that is not there.

use super::Circumstances;
use crate::diagnostics::{Report, lacking, suggest};
use crate::embedded::{BUILT_IN_LIBRARIES, Embedded, LIBRARIES, PROGRAMS};
use crate::error::Cause;
use crate::report::Code;
use crate::sort::LeanSort;
use crate::stream::Access;
use crate::term::{Cell, Functor};
use std::path::Path;

/// How many of a folder's files are looked at for a name that is nearly right.
const FILES_COMPARED: usize = 2000;

impl Circumstances<'_> {
    pub(super) fn absent(&mut self, kind: Cell, culprit: Cell) -> Report {
        let shown = self.show(culprit);
        match (&*self.words(kind), self.machine.parts(culprit)) {
            ("source sink", Some(("library", &[name]))) => {
                let name = self.text(name);
                let meant = suggest::nearest(&name, libraries());
                Report::error(Code::MissingLibrary, format!("minipl has no `{shown}`")).help(
                    match (lacking::library(&name), meant) {
                        (Some(reason), _) => reason.into(),
                        (_, Some(meant)) => format!("did you mean `library({meant})`?"),
                        _ => "docs/predicates.md in the manual lists those that it has".into(),
                    },
                )
            }
            ("source sink", Some((_, [_])))
                if self
                    .written()
                    .is_some_and(|goal| goal.functor(self.machine) == Functor::LIST) =>
            {
                self.wrong_value(kind, culprit)
            }
            ("source sink", Some((alias, [_]))) => {
                Report::error(Code::MissingFile, format!("there is no file `{shown}`"))
                    .help(format!("`file_search_path({alias}, Folder)` says where to look for it"))
            }
            ("source sink" | "file", _) => self.no_file(&self.text(culprit)),
            ("stream", Some(("$stream", _))) => {
                Report::error(Code::MissingStream, "the stream has been closed")
            }
            ("stream", _) => self.no_stream(culprit),
            ("matching rule", _) => {
                Report::error(Code::Missing, format!("no `=>` rule matches `{shown}`"))
            }
            ("variable", _) => {
                Report::error(Code::Missing, format!("the global variable `{shown}` has no value"))
                    .help(format!("give it one first, with `nb_setval({shown}, Value)`"))
            }
            ("format character", _) => Report::error(
                Code::Format,
                format!("`~{}` is not a directive of `format`", self.text(culprit)),
            )
            .help("`~w` writes any term, `~n` ends the line, and `~~` is a tilde"),
            (kind, _) => Report::error(Code::Missing, format!("there is no {kind} `{shown}`")),
        }
    }

    pub(super) fn no_stream(&self, culprit: Cell) -> Report {
        let title =
            format!("{} takes a stream first, and got `{}`", self.subject(), self.show(culprit));
        Report::error(Code::MissingStream, title).help(match self.goal_name() {
            "write" | "writeln" | "print" | "format" => {
                "to write several things, put them in one list: `format(\"~w ~w~n\", [A, B])`"
            }
            _ => "a stream comes from `open(File, Mode, Stream)`",
        })
    }

    fn no_file(&mut self, name: &str) -> Report {
        self.message.take_if(|_| self.cause == Some(Cause::NoSuchFile));
        let report = Report::error(Code::MissingFile, format!("there is no file `{name}`"));
        let is_loading =
            matches!(self.goal_name(), "consult" | "use_module" | "ensure_loaded" | "." | "");
        let bare = name.trim_end_matches(".pl");
        if is_loading && libraries().any(|library| library == bare) {
            return report.help(format!("for the library, write `library({bare})`"));
        }
        if let Some(program) = PROGRAMS.iter().find(|program| is_loading && program.name() == bare)
        {
            return report.help(format!("the bundled program is `'{}'`", program.path));
        }
        let loading = self
            .directive
            .filter(|_| is_loading)
            .map(|at| &self.machine.program.db.source(at.source).name);
        let base = loading.and_then(|file| Path::new(file).parent()).unwrap_or(Path::new(""));
        let (written, path) = (Path::new(name), Path::new(".").join(base).join(name));
        let Some(folder) = path.parent().filter(|_| self.machine.streams.access != Access::Sandbox)
        else {
            return report;
        };
        let Ok(files) = self.machine.host.files().entries(folder, FILES_COMPARED) else {
            let folder = written.parent().unwrap_or(written).display();
            return report.note(format!("there is no folder `{folder}`"));
        };
        let wanted = written.file_name().unwrap_or_default().to_string_lossy();
        match nearest_file(&wanted, files.iter().filter_map(|file| file.to_str()).collect()) {
            Some(file) => {
                report.help(format!("did you mean `{}`?", written.with_file_name(file).display()))
            }
            None if !written.has_root() && base.as_os_str().is_empty() => {
                report.note("it was sought in the working folder")
            }
            None => report,
        }
    }
}

fn libraries() -> impl Iterator<Item = &'static str> {
    LIBRARIES.iter().map(Embedded::name).chain(BUILT_IN_LIBRARIES.iter().copied())
}

/// Extensions do not count: people leave them out, and editors add `.txt`.
fn nearest_file<'a>(wanted: &str, mut files: Vec<&'a str>) -> Option<&'a str> {
    fn stem(name: &str) -> &str {
        name.split('.').next().unwrap_or(name)
    }
    files.retain(|file| *file != wanted);
    files.lean_sort();
    let meant = suggest::nearest(stem(wanted), files.iter().map(|file| stem(file)))?;
    files.into_iter().find(|file| stem(file) == meant)
}
