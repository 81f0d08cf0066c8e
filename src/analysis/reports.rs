//! The reports that only an analysis has the time for, and what tools do with reports.

use super::index::Role;
use super::{Analysis, Location};
use crate::diagnostics::{self, Place, Report, Severity, goals, unreachable};
use crate::report::Code;
use crate::sort::LeanSort;
use crate::syntax::{Edit, Span, chars};
use crate::term::{OrderedMap, Set};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// A report, with all of its spans in the file of its location.
pub struct Finding {
    pub location: Location,
    pub report: Report,
}

impl Analysis {
    pub(super) fn check_clauses(&mut self) {
        let (machine, mut found) = (&mut self.machine, Vec::new());
        for pred in diagnostics::own_predicates(machine).collect::<Vec<_>>() {
            let (predicate, top) = (&machine.program.db[pred], machine.heap.top());
            let (module, name) =
                (predicate.module, machine.program.atoms.text(predicate.functor.name()));
            // The options of a unit test may say that it is to go wrong.
            let has_options = name == "test" && predicate.functor.arity() == 2;
            let is_for_directives = diagnostics::is_internal(name);
            let rules = predicate.clauses.iter().filter(|clause| !clause.is_fact && !has_options);
            for rule in rules.cloned().collect::<Vec<_>>() {
                let Some(origin) = rule.origin else { continue };
                let term = machine.heap.restore(&rule.term);
                found.extend(goals::check(machine, module, machine.heap.args(term)[1], origin));
                machine.release_heap(top);
            }
            if !is_for_directives {
                found.extend(unreachable::check(machine, pred));
                machine.release_heap(top);
            }
        }
        found.lean_sort_by_key(|report| report.place.map(|it| (it.source.0, it.span.start)));
        self.reports.extend(found);
    }

    /// What is the same for two reports that say the same, whichever program they come from.
    pub fn identity(&self, report: &Report) -> (Option<PathBuf>, [usize; 2], String) {
        let path = report.place.and_then(|place| self.database().source(place.source).path.clone());
        let span = report.place.map_or(Span::default(), |place| place.span);
        (path, [span.start, span.end], report.title.clone())
    }

    /// A file may be loaded twice: once by name, and once by another file.
    pub(super) fn drop_repeats(&mut self) {
        let (mut reports, mut seen) = (std::mem::take(&mut self.reports), Set::default());
        reports.retain(|report| seen.insert(self.identity(report)));
        self.reports = reports;
    }

    /// For each file, its text and the safe edits that can be made to it at once, in order.
    pub fn safe_edits(&self) -> Vec<(&Path, &str, Vec<Edit>)> {
        let mut files = OrderedMap::<&Path, (&str, Vec<Edit>)>::default();
        for report in &self.reports {
            let edit =
                report.helps.iter().filter_map(|help| help.edit.as_ref()).find(|it| it.is_safe);
            let Some((place, edit)) = report.place.zip(edit) else { continue };
            let source = self.database().source(place.source);
            let Some(path) = source.path.as_deref().filter(|path| path.is_absolute()) else {
                continue;
            };
            files.entry(path).or_insert((&source.text, Vec::new())).1.push(edit.clone());
        }
        let apart = |(path, (text, mut edits)): (_, (_, Vec<Edit>))| {
            edits.lean_sort_by_key(|edit| edit.span.start);
            edits.dedup_by(|later, earlier| later.span.start <= earlier.span.end);
            (path, text, edits)
        };
        files.into_iter().map(apart).collect()
    }

    /// The reports, for showing in the text: an undefined predicate has one at each of its calls,
    /// and one that has no place stands at the start of the program.
    pub fn findings(&mut self) -> Vec<Finding> {
        let files: OrderedMap<_, _> =
            self.files().map(|(_, file)| (file.path.clone(), Rc::new(file))).collect();
        let mut findings = Vec::new();
        for report in self.reports.clone() {
            let file = report.place.and_then(|place| {
                let source = self.database().source(place.source);
                // A file that is loaded twice may have been saved in between.
                files.get(source.path.as_ref()?).filter(|file| {
                    Arc::ptr_eq(&file.text, &source.text) || file.text == source.text
                })
            });
            let finding = match (report.place, file) {
                (Some(Place { span, .. }), Some(file)) => {
                    Finding { location: Location { file: file.clone(), span }, report }
                }
                _ => {
                    let Some((_, file)) = files.first() else { continue };
                    let location = Location { file: file.clone(), span: Span::default() };
                    let report =
                        Report { place: None, also: Vec::new(), helps: Vec::new(), ..report };
                    Finding { location, report }
                }
            };
            let others = self.at_other_calls(&finding).unwrap_or_default();
            findings.push(finding);
            findings.extend(others);
        }
        findings
    }

    /// Whether `goal` is `name` or `name(...)`, and no other word of the program is that name.
    fn is_named_once(&self, goal: &str) -> bool {
        let name = goal.split_once('(').map_or(goal, |(name, _)| name);
        let texts = self.sources.values().map(|&source| &*self.database().source(source).text);
        let rests =
            texts.flat_map(|text| text.match_indices(name).map(|(at, _)| &text[at + name.len()..]));
        name.starts_with(chars::starts_name)
            && name.chars().all(chars::is_alphanumeric)
            && rests.filter(|rest| !rest.starts_with(chars::is_alphanumeric)).nth(1).is_none()
    }

    fn at_other_calls(&mut self, Finding { location, report }: &Finding) -> Option<Vec<Finding>> {
        if (report.code, report.severity) != (Code::UnknownPredicate, Severity::Warning) {
            return None;
        }
        // The index is costly, and a name that is being typed is seldom anywhere else.
        if self.is_named_once(location.text()) {
            return None;
        }
        let index = self.index();
        let page = index.page(&location.file.path)?;
        let first = page.occurrences
            [page.occurrences.partition_point(|it| it.name.start < location.span.start)..]
            .first()?;
        if first.name.end > location.span.end
            || first.symbol.module.is_some()
            || self.is_provided(first.symbol)
        {
            return None;
        }
        let calls = index
            .occurrences(first.symbol)
            .filter(|(_, it)| it.role == Role::Call && !std::ptr::eq(*it, first));
        let copies = calls.map(|(page, call)| {
            let mut report = report.clone();
            let edits = report.helps.iter_mut().filter_map(|help| help.edit.as_mut());
            edits.for_each(|edit| edit.span = call.name);
            report.notes.clear();
            Finding { location: page.location(call.name), report }
        });
        Some(copies.collect())
    }
}
