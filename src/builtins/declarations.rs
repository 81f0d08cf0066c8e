//! Declaring predicates, and which of them a program may not define.

use super::arguments::{Argument, Natural, callable, indicator};
use super::io::options::settings;
use crate::compile::{MAX_ARITY, MetaSpec, Mode, ModuleId, PredId};
use crate::database::{Definition, Procedure};
use crate::embedded::Export;
use crate::error::{Error, Result};
use crate::machine::{Goal, Machine};
use crate::term::{Atom, Cell, Functor};

builtins! {
    /// Lets the `Predicates`, each `Name/Arity`, be changed while the program runs. A call to one
    /// with no clauses fails.
    fn dynamic(machine, predicates: Goal) {
        declare_each(machine, predicates, |procedure| procedure.dynamic = true)
    }

    /// Like `dynamic/1`, with the options `multifile(true)`, `discontiguous(true)` and
    /// `incremental(true)`.
    fn dynamic(machine, predicates: Goal, options: Cell) {
        for setting in settings(machine, options, "dynamic_option")? {
            let is_on = setting.value != Atom::FALSE.into();
            match setting.name(machine) {
                "multifile" if is_on => _ = declare_each(machine, predicates, |it| it.multifile = true)?,
                "discontiguous" if is_on => {
                    declare_each(machine, predicates, |it| it.discontiguous = true)?;
                }
                "incremental" if is_on => _ = declare_each(machine, predicates, |it| it.incremental = true)?,
                _ => {}
            }
        }
        declare_each(machine, predicates, |procedure| procedure.dynamic = true)
    }

    /// Lets the clauses of the `Predicates` stand apart in their file.
    fn discontiguous(machine, predicates: Goal) {
        declare_each(machine, predicates, |procedure| procedure.discontiguous = true)
    }

    /// Lets the `Predicates` have clauses in several files.
    fn multifile(machine, predicates: Goal) {
        declare_each(machine, predicates, |procedure| procedure.multifile = true)
    }

    /// Checks that each call of the `Predicates` succeeds and leaves no choice point. The flag
    /// `determinism_error` says what happens otherwise: a `warning`, an `error`, or it is `silent`.
    fn det(machine, predicates: Goal) {
        declare_each(machine, predicates, |procedure| procedure.det = true)
    }

    /// Has the `Predicates` call goals, and change clauses, in their caller's module.
    fn module_transparent(machine, predicates: Goal) {
        declare_each(machine, predicates, |procedure| procedure.transparent = true)
    }

    /// The same as `dynamic/1`, as there is one thread.
    fn thread_local(machine, predicates: Goal) {
        declare_each(machine, predicates, |procedure| procedure.dynamic = true)
    }

    /// Says which arguments of the `Heads` are goals or clauses: those marked with an integer,
    /// `:`, `^` or `//`. They arrive qualified with the caller's module.
    fn meta_predicate(machine, heads: Goal) {
        for Goal { module, term } in items(machine, heads)? {
            let pred = machine.predicate(module, callable(machine, term)?);
            let mode = |&mode: &Cell| match machine.heap.deref(mode).as_int().map(usize::try_from) {
                Some(Ok(added)) => Mode::Closure(added.min(MAX_ARITY)),
                _ => Mode::from_word(machine.parts(mode).map_or("?", |(word, _)| word)),
            };
            let modes = machine.heap.args(term).iter().map(mode).collect();
            machine.program.db[pred].meta = Some(MetaSpec(modes));
            machine.program.db.unlink(pred);
        }
        Ok(true)
    }
}

/// The predicates of the standard, which a program may not define.
const RESERVED: &str = " ,/2 ;/2 |/2 ->/2 *->/2 :/2 :-/1 :-/2 ./2 \
    !/0 true/0 fail/0 false/0 call/1 call/2 call/3 \
    call/4 call/5 call/6 call/7 call/8 catch/3 throw/1 =/2 \\=/2 unify_with_occurs_check/2 \
    subsumes_term/2 var/1 atom/1 integer/1 float/1 atomic/1 compound/1 nonvar/1 number/1 \
    callable/1 ground/1 acyclic_term/1 @=</2 ==/2 \\==/2 @</2 @>/2 @>=/2 compare/3 sort/2 \
    keysort/2 functor/3 arg/3 =../2 copy_term/2 term_variables/2 is/2 =:=/2 =\\=/2 </2 =</2 >/2 \
    >=/2 clause/2 current_predicate/1 asserta/1 assertz/1 retract/1 abolish/1 retractall/1 \
    findall/3 bagof/3 setof/3 current_input/1 current_output/1 set_input/1 set_output/1 open/3 \
    open/4 close/1 close/2 flush_output/0 flush_output/1 stream_property/2 at_end_of_stream/0 \
    at_end_of_stream/1 set_stream_position/2 get_char/1 get_char/2 peek_char/1 peek_char/2 \
    put_char/1 put_char/2 nl/0 nl/1 get_code/1 get_code/2 peek_code/1 peek_code/2 put_code/1 \
    put_code/2 get_byte/1 get_byte/2 peek_byte/1 peek_byte/2 put_byte/1 put_byte/2 read_term/2 \
    read_term/3 read/1 read/2 write_term/2 write_term/3 write/1 write/2 writeq/1 writeq/2 \
    write_canonical/1 write_canonical/2 op/3 current_op/3 char_conversion/2 \
    current_char_conversion/2 \\+/1 once/1 repeat/0 atom_length/2 atom_concat/3 sub_atom/5 \
    atom_chars/2 atom_codes/2 char_code/2 number_chars/2 number_codes/2 set_prolog_flag/2 \
    current_prolog_flag/2 halt/0 halt/1 ";

pub fn is_reserved(machine: &Machine, functor: Functor) -> bool {
    let name = machine.program.atoms.text(functor.name());
    !name.contains(' ') && RESERVED.contains(&format!(" {name}/{} ", functor.arity()))
}

pub fn check_not_reserved(machine: &Machine, module: ModuleId, functor: Functor) -> Result<()> {
    let text = |atom| machine.program.atoms.text(atom);
    // So that a library's own source can be checked.
    let is_its_home = || {
        let export = Export::find(text(functor.name()), functor.arity());
        export.is_some_and(|it| it.library().name() == text(machine.program.db[module].name))
    };
    if !machine.program.db[module].is_library && is_reserved(machine, functor) && !is_its_home()
        || module == ModuleId::SYSTEM
            && !machine.program.db.is_hook(&machine.program.atoms, module, functor)
    {
        return Err(Error::permission("modify", "static_procedure", functor));
    }
    Ok(())
}

/// Makes `pred` a predicate with clauses of its own, and changes how it is declared.
pub fn declare(machine: &mut Machine, pred: PredId, change: impl Fn(&mut Procedure)) {
    let (db, atoms) = (&machine.program.db, &machine.program.atoms);
    let mut procedure = db[pred].procedure().unwrap_or_else(|| {
        let is_hook = db.is_hook(atoms, db[pred].module, db[pred].functor);
        Procedure { dynamic: is_hook, multifile: is_hook, ..Procedure::default() }
    });
    change(&mut procedure);
    machine.program.db.define(pred, Definition::Clauses(procedure));
    if let Procedure { tabled: Some(inner), dynamic, incremental, .. } = procedure {
        let own = Procedure { dynamic, incremental: dynamic && incremental, ..Default::default() };
        machine.program.db.define(inner, Definition::Clauses(own));
    }
}

/// What follows an `as` in a declaration, and changes what a predicate does.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub dynamic: bool,
    pub incremental: bool,
    pub max_answers: Option<u32>,
}

impl Traits {
    pub fn give_to(self, procedure: &mut Procedure) {
        procedure.dynamic |= self.dynamic;
        procedure.incremental |= self.incremental;
    }

    fn with(mut self, machine: &mut Machine, options: Cell) -> Result<Traits> {
        for Goal { term, .. } in items(machine, Goal { module: ModuleId::USER, term: options })? {
            match machine.parts(term) {
                Some(("dynamic", [])) => self.dynamic = true,
                // To evaluate a monotonic table again gives the same answers.
                Some(("incremental" | "monotonic", [])) => self.incremental = true,
                Some(("max_answers", &[count])) => {
                    let Natural(count) = Natural::fetch(machine, count)?;
                    self.max_answers = count.try_into().ok();
                }
                Some((name @ ("subgoal_abstract" | "answer_abstract"), [_])) => {
                    machine.warn_not_honoured(&format!("`as {name}`"));
                }
                // The rest change only speed, or concern threads.
                _ => {}
            }
        }
        Ok(self)
    }
}

/// The items of a declaration, which may be joined by commas or in lists.
pub fn items(machine: &mut Machine, declaration: Goal) -> Result<Vec<Goal>> {
    Ok(items_with_traits(machine, declaration, false)?.into_iter().map(|it| it.0).collect())
}

/// Like [`items`]. Each has the traits that it was declared `as`, if those `are_wanted`.
pub fn items_with_traits(
    machine: &mut Machine,
    declaration: Goal,
    are_wanted: bool,
) -> Result<Vec<(Goal, Traits)>> {
    if machine.heap.is_cyclic(declaration.term) {
        return Err(Error::type_("predicate_indicator", declaration.term));
    }
    let (mut items, mut rest) = (Vec::new(), vec![(declaration, Traits::default())]);
    let mut visited = crate::term::Visited::default();
    while let Some((Goal { module, term }, traits)) = rest.pop() {
        let item = machine.strip_module(module, term)?;
        // To declare a shared part again would change nothing.
        if visited.again((item.module.0, item.term)) {
            continue;
        }
        let within = |&term: &Cell| (Goal { module: item.module, term }, traits);
        match machine.parts(item.term) {
            Some(("," | ".", both @ [_, _])) => rest.extend(both.iter().rev().map(within)),
            Some(("as", &[inner, options])) => {
                let traits = if are_wanted { traits.with(machine, options)? } else { traits };
                rest.push((within(&inner).0, traits));
            }
            Some(("[]", [])) => {}
            _ => items.push((item, traits)),
        }
    }
    Ok(items)
}

fn declare_each(
    machine: &mut Machine,
    predicates: Goal,
    change: fn(&mut Procedure),
) -> Result<bool> {
    for (item, traits) in items_with_traits(machine, predicates, true)? {
        let (module, functor) = qualified_indicator(machine, item)?;
        check_not_reserved(machine, module, functor)?;
        let pred = machine.predicate(module, functor);
        declare(machine, pred, |procedure| {
            change(procedure);
            traits.give_to(procedure);
        });
    }
    Ok(true)
}

/// What `Name/Arity` or `Module:Name/Arity` names.
pub fn qualified_indicator(machine: &mut Machine, item: Goal) -> Result<(ModuleId, Functor)> {
    let heap = &machine.heap;
    let Some((functor, &[name, arity])) =
        heap.functor(item.term).map(|functor| (functor, heap.args(item.term)))
    else {
        return Err(Error::expected("predicate_indicator", item.term));
    };
    let Goal { module, term: name } = machine.strip_module(item.module, name)?;
    let plain = machine.heap.compound(functor.name(), &[name, arity]);
    Ok((module, indicator(machine, plain)?))
}
