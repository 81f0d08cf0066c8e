//! Going through a text clause by clause.
//!
//! The loader never runs a goal itself. It hands each directive and expansion back to the machine
//! and is resumed with the outcome, so all its state is in a stack of jobs.

use super::consult;
use super::halting;
use super::modules;
use super::store::{self, Change};
use super::{messages, rehearsal};
use crate::builtins::grammar;
use crate::builtins::io::conversion::converted_source;
use crate::builtins::io::request::{bindings, quotations_goal};
use crate::builtins::io::search;
use crate::compile::{ModuleId, PredId};
use crate::database::{End, Origin, SourceId};
use crate::diagnostics::{Place, Problem};
use crate::error::{Error, Result};
use crate::machine::{
    Blocks, Conditional, Flow, Goal, Imports, Job, Machine, Outcome, Program, Raised, Thrown,
};
use crate::syntax::{ReadTerm, Span};
use crate::term::{Atom, Cell, Set, Term};
use std::collections::VecDeque;

pub(super) fn job(machine: &mut Machine) -> &mut Job {
    machine.program.loader.job().expect("the loader runs only while it has a job")
}

/// Loads a text that is no file into `module`.
pub fn load_text(machine: &mut Machine, source: SourceId, module: ModuleId) -> Result<Flow> {
    start(machine, source, module, Imports::default())
}

pub(super) fn start(
    machine: &mut Machine,
    source: SourceId,
    module: ModuleId,
    imports: Imports,
) -> Result<Flow> {
    let is_file = machine.program.db.source(source).path.is_some();
    let job = Job {
        source,
        cursors: vec![(source, 0)],
        place: Place { source, span: Span::default() },
        module,
        importer: module,
        imports,
        expanded: VecDeque::new(),
        expands: true,
        begins: is_file,
        ends: is_file,
        unheard: VecDeque::new(),
        initializations: VecDeque::new(),
        blocks: Blocks::default(),
        last_predicate: None,
        reported_apart: Set::default(),
        outer_syntax: machine.program.db[module].syntax,
    };
    machine.program.loader.jobs.push(job);
    rehearsal::begin_text(machine);
    free_spent_sources(machine);
    proceed(machine)
}

/// Frees the texts that no clause comes from any more, unless a report may yet show them.
fn free_spent_sources(machine: &mut Machine) {
    let Program { db, loader, messages, .. } = &mut machine.program;
    if db.has_sources_to_free() && loader.rehearsal.is_none() {
        let reported =
            messages.kept.iter().flatten().filter_map(|report| Some(report.place?.source));
        db.free_sources(&loader.open_sources().chain(reported).collect());
    }
}

/// Loads until there is a goal to run or the job is done.
pub(super) fn proceed(machine: &mut Machine) -> Result<Flow> {
    for count in 1_u64.. {
        if count.is_multiple_of(1024)
            && let Err(error) =
                machine.check_interrupts().and_then(|()| machine.ensure_room(1 << 17))
        {
            end_job(machine);
            return Err(error);
        }
        if let Some(goal) = messages::next_hook_call(machine) {
            return Ok(machine.call_once(goal, messages::heard, Cell::NIL));
        }
        let top = machine.heap.top();
        let step = match job(machine).expanded.pop_front() {
            Some(record) => {
                let term = machine.heap.restore(&record);
                handle(machine, term)
            }
            None if std::mem::take(&mut job(machine).begins) => {
                expand_mark(machine, "begin_of_file")
            }
            None if job(machine).cursors.is_empty() => match std::mem::take(&mut job(machine).ends)
            {
                true => expand_mark(machine, "end_of_file"),
                false => break,
            },
            None => read_next(machine),
        };
        match step {
            Ok(Some(flow)) => return Ok(flow),
            Ok(None) => {}
            Err(error) => report_error(machine, error),
        }
        machine.release_heap(top);
    }
    finish(machine)
}

fn read_next(machine: &mut Machine) -> Result<Option<Flow>> {
    let (source, offset) = *job(machine).cursors.last().expect("there is text left");
    let (mut reader, dialect) =
        (std::mem::take(&mut machine.program.loader.reader), machine.dialect());
    machine.program.db.note_dialect(source, offset, dialect);
    let text = machine.program.db.source(source).text.clone();
    let converted = converted_source(machine, &text, offset);
    let read = machine.read(&mut reader, dialect, converted.as_deref().unwrap_or(&text), offset);
    machine.program.loader.reader = reader;
    let job = job(machine);
    let is_skipping = job.blocks.is_skipping();
    job.cursors.pop();
    match read {
        Ok(Some(read)) if read.term != Atom::END_OF_FILE.into() => {
            job.cursors.push((source, read.span.end));
            job.place = Place { source, span: read.span };
            match Conditional::of(machine, read.term) {
                Some(directive) => conditional(machine, directive),
                None if is_skipping => Ok(None),
                None => expand(machine, read),
            }
        }
        Ok(_) => Ok(None),
        Err(error) => {
            job.cursors.push((source, error.resume));
            if !is_skipping {
                messages::report(machine, Problem::Syntax { source, error: *error });
            }
            Ok(None)
        }
    }
}

fn conditional(machine: &mut Machine, directive: Conditional) -> Result<Option<Flow>> {
    fn decided(machine: &mut Machine, condition: Cell, outcome: Outcome) -> Result<Flow> {
        match outcome {
            Outcome::Succeeded => job(machine).blocks.take_branch(),
            Outcome::Failed => {}
            Outcome::Raised(_) => return resume(machine, condition, outcome),
        }
        resume(machine, condition, Outcome::Succeeded)
    }
    let job = job(machine);
    let (module, condition) = (job.module, job.blocks.pass(directive, job.place)?);
    Ok(condition.map(|term| run(machine, Goal { module, term }, decided, term)))
}

fn expand(machine: &mut Machine, read: ReadTerm) -> Result<Option<Flow>> {
    let place = job(machine).place;
    // The text of a quasi-quotation may name any variable.
    let has_singletons =
        read.quotations.is_empty() && read.singletons(&machine.program.atoms).next().is_some();
    if has_singletons && !machine.program.loader.ignores_singletons {
        messages::report(machine, Problem::Singletons { place, clause: &read });
    }
    let parse = quotations_goal(machine, &read);
    if !(machine.program.db.has_expansions || read.has_fields || parse.is_some())
        || !job(machine).expands
    {
        return handle(machine, read.term);
    }
    let names = bindings(machine, read.variables.iter());
    Ok(Some(run_expansions(machine, read.term, names, parse)))
}

/// Shows the expansions the start or the end of a file.
fn expand_mark(machine: &mut Machine, name: &str) -> Result<Option<Flow>> {
    let job = job(machine);
    job.place.span = Span::new(job.place.span.end, job.place.span.end);
    let (is_wanted, mark) = (job.expands && machine.program.db.has_expansions, machine.atom(name));
    Ok(is_wanted.then(|| run_expansions(machine, mark, Cell::NIL, None)))
}

/// `parse` is the goal that fills in the quasi-quotations of `term`.
fn run_expansions(machine: &mut Machine, term: Cell, names: Cell, parse: Option<Cell>) -> Flow {
    fn expanded(machine: &mut Machine, terms: Cell, outcome: Outcome) -> Result<Flow> {
        if let Outcome::Succeeded = outcome {
            let terms = machine.heap.list_items(terms).0;
            job(machine).expanded = terms.into_iter().map(|term| machine.record(term)).collect();
        }
        let Some(outcome) = rehearsal::end(machine, outcome) else {
            // The term is read again, and taken as it stands.
            let job = job(machine);
            if job.cursors.pop().is_some() {
                job.cursors.push((job.place.source, job.place.span.start));
            }
            job.expands = false;
            return proceed(machine);
        };
        conclude(machine, outcome)
    }
    let module = job(machine).module;
    let (term, terms) = (machine.qualified(Goal { module, term }), machine.heap.new_var());
    let mut goal = machine.library_goal("$expand", &[term, names, terms]);
    if let Some(parse) = parse {
        goal.term = machine.heap.compound(Atom::COMMA, &[parse, goal.term]);
    }
    run(machine, goal, expanded, terms)
}

/// Deals with a term that is past the program's own expansions.
fn handle(machine: &mut Machine, term: Cell) -> Result<Option<Flow>> {
    let (module, place) = (job(machine).module, job(machine).place);
    let mut clause = machine.strip_module(module, term)?;
    match machine.heap.view(clause.term) {
        Term::Atom(name)
            if matches!(machine.program.atoms.text(name), "begin_of_file" | "end_of_file") =>
        {
            return Ok(None);
        }
        Term::Compound(Atom::NECK | Atom::QUERY, &[term]) => {
            return directive(machine, Goal { term, ..clause });
        }
        Term::Compound(Atom::GRAMMAR_ARROW, &[head, body]) => {
            clause.term = grammar::clause_to_load(machine, head, body)?
        }
        _ => {}
    }
    let origin = Origin { source: place.source, offset: place.span.start as u32 };
    let (pred, change) = store::add_clause(machine, clause, origin)?;
    if job(machine).last_predicate.replace(pred) != Some(pred) {
        note_new_run(machine, pred, change, place);
    }
    Ok(None)
}

/// A run of clauses for `pred` has begun.
fn note_new_run(machine: &mut Machine, pred: PredId, change: Change, place: Place) {
    let declared = machine.program.db[pred].procedure().unwrap_or_default();
    // What is typed at the prompt comes in any order.
    let may_be_apart = machine.program.db.source(place.source).path.is_none()
        || declared.discontiguous
        || declared.multifile
        || declared.dynamic
        || machine.program.loader.ignores_discontiguous;
    match change {
        Change::Continued if !may_be_apart && job(machine).reported_apart.insert(pred) => {
            messages::report(machine, Problem::ClausesApart { place, pred });
        }
        Change::Replaced(earlier) if machine.program.db.source(earlier).path.is_some() => {
            messages::report(machine, Problem::Redefined { place, pred, earlier });
        }
        _ => {}
    }
}

fn directive(machine: &mut Machine, goal: Goal) -> Result<Option<Flow>> {
    match machine.parts(goal.term) {
        Some(("module", &[name, exports] | &[name, exports, _])) => {
            let module = modules::declare(machine, name, exports)?;
            let job = job(machine);
            job.module = module;
            let source = job.source;
            machine.program.db.source_mut(source).module = Some(module);
        }
        Some(("include", &[spec])) => match search::goal_for_paths(machine, spec) {
            Some((search, paths)) => {
                let include = machine.term("$include", &[spec, paths]);
                let term = machine.heap.compound(Atom::COMMA, &[search, include]);
                return Ok(Some(run(
                    machine,
                    Goal { module: ModuleId::SYSTEM, term },
                    resume,
                    term,
                )));
            }
            None => consult::include(machine, spec, &[])?,
        },
        Some(("at_halt", &[term])) => halting::add(machine, Goal { term, ..goal }, End::Back)?,
        _ => return Ok(Some(run(machine, goal, resume, goal.term))),
    }
    Ok(None)
}

/// Hands back a goal. Its `sequel` must tell `rehearsal::end` how it went.
fn run(
    machine: &mut Machine,
    goal: Goal,
    sequel: fn(&mut Machine, Cell, Outcome) -> Result<Flow>,
    state: Cell,
) -> Flow {
    rehearsal::begin(machine, goal);
    machine.forget_program_site();
    machine.call_once(goal, sequel, state)
}

/// Goes on after a directive.
fn resume(machine: &mut Machine, term: Cell, outcome: Outcome) -> Result<Flow> {
    let Some(outcome) = rehearsal::end(machine, outcome) else {
        let module = job(machine).module;
        rehearsal::keep_unrun(machine, Goal { module, term });
        return proceed(machine);
    };
    conclude(machine, outcome)
}

fn conclude(machine: &mut Machine, outcome: Outcome) -> Result<Flow> {
    match outcome {
        Outcome::Succeeded => {}
        Outcome::Failed => {
            let place = job(machine).place;
            messages::report(machine, Problem::DirectiveFailed { place });
        }
        Outcome::Raised(abort @ Raised { thrown: Thrown::Abort(_), .. }) => {
            end_job(machine);
            return Ok(Flow::Rethrow(abort));
        }
        Outcome::Raised(raised) => report_uncaught(machine, raised),
    }
    proceed(machine)
}

fn report_error(machine: &mut Machine, error: Error) {
    let raised = machine.exception(error, None);
    report_uncaught(machine, raised);
}

fn report_uncaught(machine: &mut Machine, raised: Raised) {
    let place = Some(job(machine).place);
    messages::report(machine, Problem::Uncaught { raised, place });
}

/// The text is read: imports its module, and runs its initialization goals one by one.
fn finish(machine: &mut Machine) -> Result<Flow> {
    if let Some(place) = job(machine).blocks.close_all() {
        job(machine).place = place;
        report_error(machine, Error::syntax("no_endif").because("this has no `:- endif`"));
    }
    let Job { source, importer, ref imports, .. } = *job(machine);
    let imports = imports.clone();
    if std::mem::replace(&mut job(machine).module, importer) != importer
        && let Some(module) = machine.program.db.source(source).module
    {
        modules::import(machine, module, importer, &imports);
    }
    let Some((goal, place)) = job(machine).initializations.pop_front() else {
        end_job(machine);
        return Ok(Flow::Succeed);
    };
    job(machine).place = place;
    machine.program.release([&goal]);
    let term = machine.heap.restore(&goal);
    Ok(run(machine, Goal { module: ModuleId::USER, term }, resume, term))
}

pub(super) fn end_job(machine: &mut Machine) {
    let Some(job) = machine.program.loader.jobs.pop() else { return };
    machine.program.release(job.initializations.iter().map(|(goal, _)| goal));
    job.unheard.into_iter().for_each(|(_, report)| machine.deliver(report));
    // What the first file says of the flags also holds for the goals typed about it.
    if machine.program.loader.job().is_some() {
        machine.program.db[job.importer].syntax = job.outer_syntax;
    }
}

/// The folder that names in the text being read are relative to.
pub(super) fn current_folder(machine: &mut Machine) -> Option<std::path::PathBuf> {
    let loader = &mut machine.program.loader;
    let Some(source) = loader.job().map(|job| job.place.source) else {
        return loader.folder.clone();
    };
    Some(std::path::Path::new(&machine.program.db.source(source).name).parent()?.to_owned())
}
