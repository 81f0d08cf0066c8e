//! All that a body may come to call, with the goals that no meta-specification can mark.

use crate::builtins::{format, text::any_text};
use crate::compile::ModuleId;
use crate::machine::{Call, Machine, Part, Usage};
use crate::term::{Atom, Cell, Set};

/// Like [`Machine::walk_body`], and also into asserted rules, `apply/2` and the `~@` of a format.
pub fn walk(machine: &Machine, module: ModuleId, body: Cell, usage: Usage) -> Vec<Part> {
    let (mut parts, mut entered) = (Vec::new(), Set::default());
    let mut rest = machine.walk_body(module, body, usage);
    rest.reverse();
    while let Some(part) = rest.pop() {
        parts.push(part);
        let module = machine.program.db.find_module(part.call.module).unwrap_or(module);
        for (slot, usage) in unmarked(machine, module, part.call).into_iter().rev() {
            if entered.insert(slot) {
                let inner = machine.walk_body(module, machine.heap.get(slot), usage);
                let placed =
                    |part: Part| Part { slot: part.slot.or(Some(slot)), is_inline: false, ..part };
                rest.extend(inner.into_iter().rev().map(placed));
            }
        }
    }
    parts
}

/// The name and the arguments of a whole goal, unless it calls a predicate of the program's own.
pub fn provided(machine: &Machine, module: ModuleId, call: Call) -> Option<(&str, &[Cell])> {
    let (db, functor) = (&machine.program.db, machine.heap.functor(call.term)?);
    let mut preds = db.visible_from(module).into_iter().filter_map(|it| db.find(it?, functor));
    let is_own = preds.any(|pred| {
        let target = &db[db.follow_imports(pred)];
        target.procedure().is_some() && !db[target.module].is_library
    });
    machine.parts(call.term).filter(|_| call.usage == Usage::GOAL && !is_own)
}

/// The heap indexes of such goals within `call`.
fn unmarked(machine: &Machine, module: ModuleId, call: Call) -> Vec<(usize, Usage)> {
    let heap = &machine.heap;
    match provided(machine, module, call) {
        Some(("assert" | "asserta" | "assertz", &[clause, ..])) => {
            let clause = heap.deref(clause);
            let head = heap.args_of(clause, Atom::NECK).map(|[head, _]| head);
            head.map(|_| (heap.arg_range(clause).start + 1, Usage::GOAL)).into_iter().collect()
        }
        Some(("apply", &[_, added])) => match heap.skip_list(added) {
            (count, Cell::NIL) => vec![(heap.arg_range(call.term).start, Usage::Closure(count))],
            _ => Vec::new(),
        },
        Some(("format", &[template, arguments] | &[_, template, arguments])) => {
            let text = any_text(machine, heap.deref(template)).unwrap_or_default();
            let (mut list, mut found) = (heap.deref(arguments), Vec::new());
            for taker in format::takers(&text).unwrap_or_default() {
                let Some((_, tail)) = heap.uncons(list) else { break };
                found.extend((taker == '@').then(|| (heap.arg_range(list).start, Usage::GOAL)));
                list = heap.deref(tail);
            }
            found
        }
        _ => Vec::new(),
    }
}

/// The dereferenced head of a rule or a fact.
pub fn head_of(machine: &Machine, clause: Cell) -> Cell {
    let clause = machine.heap.deref(clause);
    machine.heap.args_of(clause, Atom::NECK).map_or(clause, |[head, _]| machine.heap.deref(head))
}

/// For each of the `parts` of a walk, whether it runs under `catch/3`, where an error may be meant.
pub fn are_caught(machine: &Machine, parts: &[Part]) -> Vec<bool> {
    let mut slots = Set::default();
    let is_caught = |part: &Part| {
        let arguments = machine.heap.arg_range(part.call.term);
        let is_caught = part.slot.is_some_and(|slot| slots.contains(&slot));
        if is_caught {
            slots.extend(arguments);
        } else if let Some(("catch" | "catch_with_backtrace", [_, _, _])) =
            machine.parts(part.call.term)
        {
            slots.insert(arguments.start);
        }
        is_caught
    };
    parts.iter().map(is_caught).collect()
}
