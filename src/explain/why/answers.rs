//! The answers of `conflict/2` and `relaxation/2`. What earlier ones have shown is kept on the heap.

use super::case::Case;
use super::replay;
use crate::error::Result;
use crate::fd::blame::{Findings, Rules};
use crate::machine::{Flow, Machine};
use crate::report::{Code, Report};
use crate::term::{Atom, Cell};

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Conflict,
    Relaxation,
}

impl Wanted {
    /// `asked` lists the goal's variables. The last two tell of the model and of the goal.
    pub fn state(
        self,
        machine: &mut Machine,
        asked: Cell,
        names: Cell,
        is_whole: bool,
        has_failed: bool,
    ) -> Cell {
        let flags = [self == Wanted::Conflict, is_whole, has_failed];
        let flags = machine.heap.compound(Atom::CALL, &flags.map(|it| Cell::int(it.into())));
        machine.heap.compound(Atom::CALL, &[asked, names, flags, Cell::NIL, Cell::NIL])
    }
}

fn read_sets(machine: &Machine, lists: Cell) -> Vec<Rules> {
    let items = |list| machine.heap.list_items(list).0.into_iter();
    items(lists).map(|list| items(list).map(|it| it.int_value() as usize).collect()).collect()
}

fn write_sets(machine: &mut Machine, sets: &[Rules]) -> Cell {
    let list = |set: &Rules| machine.heap.list(set.iter().map(|&rule| Cell::size(rule)));
    let lists: Vec<Cell> = sets.iter().map(list).collect();
    machine.heap.list(lists)
}

pub fn give(machine: &mut Machine, case: &Case, log: Cell, state: Cell) -> Result<Flow> {
    let [asked, names, flags, conflicts, relaxations] =
        machine.heap.args_of(state, Atom::CALL).expect("made by Wanted::state");
    let [is_conflict, is_whole, has_failed] =
        machine.heap.args_of(flags, Atom::CALL).expect("made with it").map(|it| it == Cell::int(1));
    let mut findings = Findings {
        conflicts: read_sets(machine, conflicts),
        relaxations: read_sets(machine, relaxations),
        totals: None,
    };
    let (kept, doubted, known) = (&case.unnamed, &case.named, findings.relaxations.len());
    let found = case.ask(machine, None, |inquest| {
        if is_conflict {
            let found = inquest.conflict(kept, doubted, &mut findings)?.map(|it| it.rules);
            findings.conflicts.extend(found.clone());
            return Ok(found);
        }
        inquest.relax(kept, doubted, &mut findings, 1)?;
        Ok(findings.relaxations.get(known).cloned())
    });
    let Some(rules) = found.map_err(|stopped| stopped.error)? else { return Ok(Flow::Fail) };
    if !is_conflict && rules.is_empty() && has_failed {
        return Ok(Flow::Fail);
    }
    if !is_conflict && known == 0 && !(is_whole && case.is_exact) {
        machine.print(Report::warning(
            Code::CutShort,
            format!("relaxation/2: {}", super::story::PARTLY_READ),
        ));
    }
    if !rules.is_empty() {
        let sets = [&findings.conflicts, &findings.relaxations].map(|it| write_sets(machine, it));
        let state = machine.heap.compound(Atom::CALL, &[asked, names, flags, sets[0], sets[1]]);
        machine.push_retry(|machine, it| replay::begin(machine, it[0], it[1]), &[log, state]);
    }
    let list = list_of_names(machine, case, &rules, asked);
    Ok(machine.unify(names, list).into())
}

/// A variable of the goal that is in a name is the caller's own.
fn list_of_names(machine: &mut Machine, case: &Case, rules: &Rules, asked: Cell) -> Cell {
    let terms: Vec<Cell> =
        rules.iter().filter_map(|&it| Some(case.named(it)?.term(machine))).collect();
    let list = machine.heap.list(terms);
    let both = machine.heap.cons(case.snapshot.asked, list);
    let (top, copy) = (machine.heap.top(), machine.copy_plain(both));
    let (copies, list) = machine.heap.uncons(copy).expect("just made");
    for (copy, own) in
        machine.heap.list_items(copies).0.into_iter().zip(machine.heap.list_items(asked).0)
    {
        let copy = machine.heap.deref(copy);
        if copy.is_var() && copy.index() >= top {
            machine.bind(copy, own);
        }
    }
    list
}
