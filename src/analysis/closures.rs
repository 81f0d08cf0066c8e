//! Finds the arguments that the program's predicates call, where no `meta_predicate` says so.
//!
//! An argument is a goal if a clause calls it, or passes it to an argument that is one. That is
//! certain only if no clause looks at it: an interpreter calls some of its terms, and not others.

use crate::compile::{MetaSpec, Mode, ModuleId, PredId};
use crate::diagnostics::{self, calls};
use crate::machine::{Call, Machine, Usage};
use crate::term::{Cell, Map, OrderedMap, Set};

/// A predicate, and a position from 0.
type Argument = (PredId, usize);

#[derive(Default)]
struct Flow {
    called: OrderedMap<Argument, Usage>,
    looked_at: Set<Argument>,
    /// The arguments whose values each is given.
    givers: Map<Argument, Vec<Argument>>,
}

/// Declares what is certain, and gives the declarations that have what is likely too.
pub fn infer(machine: &mut Machine) -> Vec<(PredId, MetaSpec)> {
    let mut flow = Flow::default();
    for pred in diagnostics::own_predicates(machine).collect::<Vec<_>>() {
        let predicate = &machine.program.db[pred];
        let (module, functor) = (&machine.program.db[predicate.module], predicate.functor);
        // An export calls what it is given in its own module, and not in the caller's.
        let is_open = predicate.procedure().is_some_and(|it| it.dynamic || it.multifile)
            || module.exports.contains(&functor) && predicate.module != ModuleId::USER;
        let has_rules = predicate.clauses.iter().any(|clause| !clause.is_fact);
        if is_open || !has_rules {
            flow.looked_at.extend((0..functor.arity()).map(|position| (pred, position)));
        }
        if has_rules && predicate.meta.is_none() {
            for clause in predicate.clauses.iter().cloned().collect::<Vec<_>>() {
                let top = machine.heap.top();
                let term = machine.heap.restore(&clause.term);
                flow.note(machine, pred, term);
                machine.release_heap(top);
            }
        }
    }
    flow.spread();
    for (pred, spec) in flow.specs(machine, true) {
        machine.program.db[pred].meta = Some(spec);
    }
    flow.specs(machine, false)
}

impl Flow {
    fn note(&mut self, machine: &mut Machine, pred: PredId, clause: Cell) {
        let ([head, body], module) =
            (machine.heap.head_and_body(clause), machine.program.db[pred].module);
        let arguments: Vec<_> =
            machine.heap.args(head).iter().map(|&it| machine.heap.deref(it)).collect();
        let argument =
            |term: Cell| Some((pred, arguments.iter().position(|&it| it == term && it.is_var())?));
        // The uses of each that are still to be accounted for. The first is the head's own.
        let mut uses = vec![-1; arguments.len()];
        let mut count = |machine: &Machine, term, change| {
            machine.heap.contains(term, |part| {
                argument(part).into_iter().for_each(|(_, position)| uses[position] += change);
                false
            });
        };
        count(machine, clause, 1);
        let parts = machine.walk_body(module, body, Usage::GOAL);
        for (part, is_caught) in parts.iter().zip(calls::are_caught(machine, &parts)) {
            let (call, change) = (part.call, if is_caught { 0 } else { -1 });
            if let Some(called) = argument(call.term) {
                let agrees = *self.called.entry(called).or_insert(call.usage) == call.usage;
                count(machine, call.term, if agrees { change } else { 0 });
            } else if let Some(("write" | "writeln" | "writeq" | "print" | "format", _)) =
                machine.parts(call.term)
            {
                count(machine, call.term, -1);
            } else if let Some(callee) = undeclared_callee(machine, module, call) {
                for (position, &given) in machine.heap.args(call.term).iter().enumerate() {
                    let Some(giver) = argument(machine.heap.deref(given)) else { continue };
                    self.givers.entry((callee, position)).or_default().push(giver);
                    count(machine, given, change);
                }
            }
        }
        let looked_at = uses.iter().enumerate().filter(|(_, left)| **left != 0);
        self.looked_at.extend(looked_at.map(|(position, _)| (pred, position)));
    }

    /// What holds of an argument holds of those that give it its value.
    fn spread(&mut self) {
        let mut next = 0;
        while let Some((argument, &usage)) = self.called.get_index(next) {
            for &giver in self.givers.get(argument).into_iter().flatten() {
                if *self.called.entry(giver).or_insert(usage) != usage {
                    self.looked_at.insert(giver);
                }
            }
            next += 1;
        }
        let mut rest: Vec<_> = self.looked_at.iter().copied().collect();
        while let Some(argument) = rest.pop() {
            let givers = self.givers.get(&argument).into_iter().flatten();
            rest.extend(givers.filter(|&&giver| self.looked_at.insert(giver)));
        }
    }

    fn specs(&self, machine: &Machine, only_certain: bool) -> Vec<(PredId, MetaSpec)> {
        let mut specs = OrderedMap::default();
        for (&(pred, position), usage) in &self.called {
            if !(only_certain && self.looked_at.contains(&(pred, position))) {
                let plain = || {
                    MetaSpec(vec![Mode::Data("?"); machine.program.db[pred].functor.arity()].into())
                };
                specs.entry(pred).or_insert_with(plain).0[position] = match *usage {
                    Usage::Closure(added) => Mode::Closure(added),
                    Usage::Grammar => Mode::Grammar,
                };
            }
        }
        specs.into_iter().collect()
    }
}

fn undeclared_callee(machine: &Machine, module: ModuleId, call: Call) -> Option<PredId> {
    let (db, functor) = (&machine.program.db, machine.called_functor(call)?);
    let pred = db.with_clauses(module, functor).filter(|_| call.module == db[module].name)?;
    db[pred].meta.is_none().then_some(pred)
}
