//! A call to a predicate that nothing defines, and the likeliest reason for it.

use super::locate::{self, Written};
use super::{Place, Report, atom_text, lacking, listed, manual, name_of, suggest};
use crate::compile::{ModuleId, PredId};
use crate::database::SourceId;
use crate::embedded::{Embedded, Export, PROGRAMS};
use crate::machine::{Frame, Machine};
use crate::report::Code;
use crate::syntax::{Span, chars};
use crate::term::{Atom, Functor};

/// Names from other languages and other Prologs, with the way to say them here.
const FOREIGN_NAMES: &[(&str, &str)] = &[
    ("exit/0 quit/0 bye/0 exit/1", "`halt.` exits"),
    ("gtrace/0 guitracer/0 noguitracer/0 step/0 tdebug/0", "`trace, Goal` shows each step as text"),
    (
        "debugging/0",
        "`tracing` tells whether the tracer is on: `trace` starts it, `nodebug` stops it",
    ),
    ("trace/1 trace/2 gspy/1 breakpoint/1", "`spy(Name)` starts the tracer at a predicate"),
    ("untrace/0 stoptrace/0", "`notrace` stops the tracer"),
    ("explain/1", "`why(Goal)` says why a goal fails, and `help(Name)` describes a predicate"),
    ("load/1", "`consult(file)` loads a file"),
    ("println/1 puts/1 echo/1 writeline/1", "`writeln/1` writes a term and ends the line"),
    ("printf/1 printf/2 sprintf/3", "`format(\"~w~n\", [X])` writes formatted text"),
    ("input/1 readline/1 read_line/1", "`read_line_to_string(user_input, Line)` reads a line"),
    ("len/2 size/2", "`length/2` gives the length of a list"),
    ("sum/2", "`sum_list/2` adds up a list"),
    ("max/2 min/2", "`max_list/2` and `min_list/2` give the extremes of a list"),
    ("map/3", "`maplist/3` maps over a list"),
    ("filter/3", "`include/3` keeps the items for which a goal holds"),
    ("reduce/4 fold/4", "`foldl/4` folds a list"),
    ("nth/3", "`nth0/3` counts from 0, and `nth1/3` from 1"),
    ("range/3 for/3", "`between/3` counts, and `numlist/3` makes a list of integers"),
    ("return/1", "a predicate returns nothing: give it one more argument, for the result"),
    ("if/3 ifthenelse/3", "write `( If -> Then ; Else )`"),
    (r"\/2 \/3 \/4 ^/3 ^/4 ->/3 ->/4 =>/3 =>/4", "a lambda is written `[X, Y]>>Goal`"),
    (":=/2", "write `is` to compute a number, or `=` to unify"),
    ("fd_domain/3 domain/3", "write `Vars ins Low..High`"),
    ("fd_all_different/1", "write `all_different/1`"),
    ("fd_labeling/1 fd_labeling/2 labeling/1", "write `label(Vars)`, or `labeling(Options, Vars)`"),
];

/// What comes before the name of a predicate that a program changes.
const CHANGES: [&str; 4] = ["assert(", "asserta(", "assertz(", "retract("];

/// The call, and where it was written if that is known.
struct Call<'a> {
    machine: &'a mut Machine,
    functor: Functor,
    goal: Option<Written>,
    /// Whether the report's place is the call itself, and not a goal that makes it.
    is_placed: bool,
    known: Vec<Functor>,
    /// The name that it is a slip for, once the advice has said so.
    meant: Option<Atom>,
}

/// `functor` is the goal of `call`, or a closure that it is given.
pub fn at_load(machine: &mut Machine, call: Frame, functor: Functor, is_advised: bool) -> Report {
    let located = locate::goal(machine, call, None);
    let goal = located.as_ref().and_then(|found| Some(found.goal.as_ref()?.0));
    let module = machine.program.db[call.pred].module;
    let place = located.map(|found| {
        let closure = found
            .goal
            .and_then(|(goal, read)| locate::closure(machine, module, &read, goal, functor));
        (Place { span: closure.unwrap_or(found.place.span), ..found.place }, closure.is_some())
    });
    let mut call = Call::new(machine, functor, goal);
    call.is_placed |= place.is_some_and(|(_, is_closure)| is_closure);
    let report =
        Report::warning(Code::UnknownPredicate, format!("nothing defines `{}`", call.name()));
    let notes = call.added_arguments().into_iter().collect();
    let report = Report { place: place.map(|(place, _)| place), notes, ..report };
    if is_advised { call.advised(report) } else { report }
}

pub fn exported(machine: &mut Machine, source: SourceId, functor: Functor) -> Report {
    let name = name_of(machine, functor);
    let start = machine.program.db.source(source).text.find(&name);
    let place = start.map(|start| Place { source, span: Span::new(start, start + name.len()) });
    let report = Report::warning(
        Code::UndefinedExport,
        format!("the module exports `{name}`, but nothing defines it"),
    );
    Report { place, ..report }.helps(Call::new(machine, functor, None).advice())
}

/// `directive` is the one that made the call, if one did.
pub fn at_run(
    machine: &mut Machine,
    mut functor: Functor,
    goal: Option<Written>,
    directive: Option<Place>,
) -> Report {
    // The library's `main/0` stands in for a missing one, and calls `main/1`.
    let is_written = goal.is_some_and(|goal| goal.functor(machine) == functor);
    if name_of(machine, functor) == "main/1" && !is_written {
        functor = Functor::new(functor.name(), 0);
    }
    let mut call = Call::new(machine, functor, goal);
    let report =
        Report::error(Code::UnknownPredicate, format!("unknown predicate `{}`", call.name()));
    let is_later = |clause: &Place| {
        directive.is_some_and(|at| at.source == clause.source && at.span.start < clause.span.start)
    };
    if let Some(clause) = clause_in_text(call.machine, functor).filter(is_later) {
        let place = clause.file_and_line(&call.machine.program.db);
        return report
            .note(format!("it is defined at {place}, but a directive runs as soon as it is read"))
            .help("move the directive down, or write `:- initialization(Goal).`");
    }
    if let Some(clause) = refused_clause(call.machine, functor) {
        let place = clause.file_and_line(&call.machine.program.db);
        return report.help(format!("its clause at {place} was not loaded: mend the error there"));
    }
    let mut report = call.advised(report);
    report.notes.extend(call.added_arguments());
    report
}

/// A clause for `functor` that an error has kept out of the program.
pub fn refused_clause(machine: &mut Machine, functor: Functor) -> Option<Place> {
    let is_defined =
        suggest::own_predicates(machine).any(|pred| machine.program.db[pred].functor == functor);
    if machine.program.messages.errors == 0 || is_defined {
        return None;
    }
    clause_in_text(machine, functor)
}

/// A line of a file that starts as a clause for `functor` does.
fn clause_in_text(machine: &mut Machine, functor: Functor) -> Option<Place> {
    let name = atom_text(machine, functor.name());
    let sources = machine.program.db.sources().rev().filter(|(_, source)| source.path.is_some());
    let starts = sources.flat_map(|(id, source)| {
        let text = &*source.text;
        let is_whole = |&(at, name): &(usize, &str)| {
            (at == 0 || text[..at].ends_with('\n'))
                && !text[at + name.len()..].starts_with(chars::is_alphanumeric)
        };
        text.match_indices(&name)
            .filter(is_whole)
            .map(|(at, _)| (id, at))
            .take(8)
            .collect::<Vec<_>>()
    });
    let (source, start) = starts.collect::<Vec<_>>().into_iter().find(|&(source, start)| {
        let read = machine.reread(source, start);
        read.is_none_or(|read| locate::head_of(machine, &read).functor(machine) == functor)
    })?;
    Some(Place { source, span: Span::new(start, start + name.len()) })
}

impl<'a> Call<'a> {
    fn new(machine: &'a mut Machine, functor: Functor, goal: Option<Written>) -> Self {
        let is_placed = goal.is_some_and(|goal| goal.functor(machine) == functor);
        Call { machine, functor, goal, is_placed, known: Vec::new(), meant: None }
    }

    /// The functor as written, if the call is in a grammar rule.
    fn in_grammar(&self) -> Option<Functor> {
        let goal = self.goal.filter(|goal| goal.in_grammar)?;
        self.machine.heap.functor(goal.term).filter(|_| goal.functor(self.machine) == self.functor)
    }

    fn name(&self) -> String {
        match self.in_grammar() {
            Some(shown) => format!("{}//{}", atom_text(self.machine, shown.name()), shown.arity()),
            None => name_of(self.machine, self.functor),
        }
    }

    /// What a goal such as `maplist/3` did to the closure that it was given.
    fn added_arguments(&self) -> Option<String> {
        let (machine, goal) = (&*self.machine, self.goal?);
        let mut closures = machine.heap.args(goal.term).iter();
        let closure = closures.find_map(|&argument| {
            machine.heap.functor(argument).filter(|found| found.name() == self.functor.name())
        })?;
        let count = self.functor.arity().checked_sub(closure.arity()).filter(|&count| count > 0)?;
        let (caller, plural) =
            (name_of(machine, goal.functor(machine)), if count > 1 { "s" } else { "" });
        Some(format!("`{caller}` adds {count} argument{plural} to the goal that it is given"))
    }

    fn advised(&mut self, report: Report) -> Report {
        let Some(advice) = self.advice() else { return report };
        let machine = &*self.machine;
        let edit = self.meant.zip(report.place).and_then(|(meant, Place { source, span })| {
            let written = atom_text(machine, self.functor.name());
            let text = &machine.program.db.source(source).text[span.range()];
            let name = Span::new(span.start, span.start + written.len());
            (self.is_placed && text.starts_with(&written))
                .then(|| name.replaced_by(atom_text(machine, meant)))
        });
        report.fix(advice, edit)
    }

    fn advice(&mut self) -> Option<String> {
        self.known = suggest::known_predicates(self.machine);
        let db = &self.machine.program.db;
        let is_own = self.own_named().into_iter().any(|pred| db[pred].functor == self.functor);
        self.known.retain(|&other| is_own || other != self.functor);
        let reasons = [
            Self::private_to_a_module,
            Self::plain_goal_in_grammar,
            Self::own_with_other_arity,
            Self::asserted_later,
            Self::in_bundled_program,
            Self::foreign,
            Self::not_imported,
            Self::library_with_other_arity,
            Self::lacking,
            Self::misspelt,
            Self::expression,
            Self::word_in_grammar,
        ];
        reasons.iter().find_map(|reason| reason(self))
    }

    fn own_named(&self) -> Vec<PredId> {
        let is_named =
            |&pred: &PredId| self.machine.program.db[pred].functor.name() == self.functor.name();
        suggest::own_predicates(self.machine).filter(is_named).collect()
    }

    fn private_to_a_module(&mut self) -> Option<String> {
        let db = &self.machine.program.db;
        let pred = self.own_named().into_iter().find(|&pred| db[pred].functor == self.functor)?;
        let (module, name) = (&db[db[pred].module], name_of(self.machine, self.functor));
        let owner = atom_text(self.machine, module.name);
        Some(match module.exports.contains(&self.functor) {
            true => format!("the module `{owner}` exports it: import that with `use_module/1`"),
            false => format!("it is private to the module `{owner}`: add `{name}` to its exports"),
        })
    }

    fn plain_goal_in_grammar(&mut self) -> Option<String> {
        let shown = self.in_grammar().filter(|shown| self.known.contains(shown))?;
        let name = name_of(self.machine, shown);
        let is_rule = self.own_named().into_iter().any(|pred| self.is_grammar_rule(pred));
        (!is_rule)
            .then(|| format!("to call `{name}` from a grammar rule, put it in braces: `{{ ... }}`"))
    }

    fn is_grammar_rule(&mut self, pred: PredId) -> bool {
        let first =
            self.machine.program.db[pred].clauses.iter().next().and_then(|clause| clause.origin);
        let read = first.and_then(|at| self.machine.reread(at.source, at.offset as usize));
        read.is_some_and(|read| locate::head_of(self.machine, &read).in_grammar)
    }

    fn own_with_other_arity(&mut self) -> Option<String> {
        let own = self.own_named();
        let functors: Vec<_> =
            own.iter().map(|&pred| self.machine.program.db[pred].functor).collect();
        if !self.is_grammar_rule(*own.first()?) {
            let names = listed(functors.iter().map(|&other| name_of(self.machine, other)), "and");
            return Some(format!("the program has {names}: check the number of arguments"));
        }
        let (name, shown) = (atom_text(self.machine, self.functor.name()), functors[0].arity() - 2);
        if self.in_grammar().is_some() {
            return Some(format!(
                "the program has `{name}//{shown}`: check the number of arguments"
            ));
        }
        let brackets =
            if shown == 0 { String::new() } else { format!("({})", vec!["_"; shown].join(", ")) };
        Some(format!(
            "`{name}//{shown}` is a grammar rule: call it as `phrase({name}{brackets}, List)`"
        ))
    }

    fn asserted_later(&mut self) -> Option<String> {
        let name = atom_text(self.machine, self.functor.name());
        let changes = |text: &str| {
            text.match_indices(&name).any(|(at, _)| {
                let before = text[..at].trim_end();
                CHANGES.iter().any(|opening| before.ends_with(opening))
                    && text[at + name.len()..].starts_with(['(', ')'])
            })
        };
        let is_changed = self.machine.program.db.sources().any(|(_, source)| changes(&source.text));
        let name = name_of(self.machine, self.functor);
        let fix = format!("declare `:- dynamic {name}.`, and the call will just fail");
        is_changed.then(|| format!("nothing has been asserted yet: {fix}"))
    }

    fn in_bundled_program(&mut self) -> Option<String> {
        let name = self.machine.program.atoms.text(self.functor.name());
        let describes =
            |entry: manual::Entry| entry.name == name && entry.arity() == self.functor.arity();
        let path =
            PROGRAMS.iter().find(|program| manual::commented(program.text).any(describes))?.path;
        Some(format!("it is in a bundled program: load that with `consult('{path}').`"))
    }

    fn foreign(&mut self) -> Option<String> {
        suggest::look_up(FOREIGN_NAMES, &name_of(self.machine, self.functor)).map(String::from)
    }

    /// A slip for one of the program's own names is likelier.
    fn lacking(&mut self) -> Option<String> {
        let machine = &*self.machine;
        let text = |functor: Functor| machine.program.atoms.text(functor.name());
        let own =
            suggest::own_predicates(machine).map(|pred| text(machine.program.db[pred].functor));
        let reason = lacking::predicate(&name_of(machine, self.functor))?;
        suggest::nearest(text(self.functor), own).is_none().then(|| reason.into())
    }

    fn not_imported(&mut self) -> Option<String> {
        let name = self.machine.program.atoms.text(self.functor.name());
        let libraries = Export::each(name, self.functor.arity()).iter().map(Export::library);
        let directive = |library: &Embedded| format!(":- use_module(library({})).", library.name());
        let directives = listed(libraries.filter(|it| it.needs_import()).map(directive), "or");
        (!directives.is_empty()).then(|| format!("a library has it: import that with {directives}"))
    }

    fn library_with_other_arity(&mut self) -> Option<String> {
        let name = self.functor.name();
        let others: Vec<_> = self.known.iter().filter(|other| other.name() == name).collect();
        let usages = others.into_iter().filter_map(|&other| manual::usage(self.machine, other));
        let usages = listed(usages.collect::<indexmap::IndexSet<_>>(), "or");
        (!usages.is_empty()).then(|| format!("check the number of arguments: it is {usages}"))
    }

    fn misspelt(&mut self) -> Option<String> {
        let machine = &*self.machine;
        let text = |other: &Functor| machine.program.atoms.text(other.name());
        let name = Some(text(&self.functor)).filter(|name| !name.starts_with(chars::is_symbol))?;
        let same_arity = self.known.iter().filter(|other| other.arity() == self.functor.arity());
        let is_own = |other: &&Functor| machine.program.db.find(ModuleId::USER, **other).is_some();
        let meant = suggest::nearest(name, same_arity.map(text))
            .or_else(|| suggest::nearest(name, self.known.iter().filter(is_own).map(text)))?;
        let named = self.known.iter().filter(|other| text(other) == meant);
        let closest = named.min_by_key(|other| other.arity().abs_diff(self.functor.arity()))?;
        self.meant = Some(closest.name());
        Some(format!("did you mean `{}`?", name_of(machine, *closest)))
    }

    fn expression(&mut self) -> Option<String> {
        let is_function = self.machine.arithmetic.function(self.functor).is_some();
        (is_function && self.functor.arity() > 0 && self.in_grammar().is_none())
            .then(|| "this is arithmetic, which is no goal: write `Result is Expression`".into())
    }

    fn word_in_grammar(&mut self) -> Option<String> {
        let word: Atom = self.in_grammar().filter(|shown| shown.arity() == 0)?.name();
        Some(format!("to match the word itself, write `[{}]`", atom_text(self.machine, word)))
    }
}
