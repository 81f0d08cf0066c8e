//! The constraints that a goal has posted, kept so that they can be posted again.
//!
//! By the time that they conflict, the solver has bound many of their variables. Those values are
//! consequences, and must be told apart from the integers that the program gave. A term reaches
//! such a value through the variable's cell, so the log keeps those cells, and a snapshot is taken
//! with each of them unbound. An integer in a list, such as a given of a sudoku, is moved into a
//! cell of the same kind. It then stays recognisable however often the list is rearranged.

use super::is_system_goal;
use crate::builtins::clpfd::catalogue;
use crate::explain::call::Call;
use crate::machine::{Machine, Note};
use crate::term::{Atom, Cell, Record, Tag, Visited};

/// Looking for givens at each call would make a walk down a long list quadratic.
pub const FIRST_ALLOWANCE: usize = 1 << 18;
const ALLOWANCE_A_CALL: usize = 16;

pub fn is_constraint(machine: &Machine, call: Call) -> bool {
    is_system_goal(machine, call, catalogue::is_constraint)
}

pub fn is_the_solvers(machine: &Machine, call: Call) -> bool {
    is_constraint(machine, call) || is_system_goal(machine, call, catalogue::is_labeling)
}

pub struct Entry {
    pub goal: Cell,
    /// There is none for what was posted before the inquiry.
    pub call: Option<Call>,
}

pub fn add(machine: &mut Machine, goal: Cell, call: Option<Call>) {
    let variables = machine.heap.variables(goal);
    let cells = variables.into_iter().map(|variable| machine.make_attributed(variable)).collect();
    push(machine, Entry { goal, call }, cells);
}

/// Logs `Variable = Value`, which the program has just made so.
pub fn add_binding(machine: &mut Machine, variable: Cell, call: Call) {
    let value = machine.heap.deref(variable);
    let goal = machine.heap.compound(Atom::EQUAL, &[variable, value]);
    let cells = [variable, value].into_iter().filter(|cell| cell.is_var()).collect();
    push(machine, Entry { goal, call: Some(call) }, cells);
}

fn push(machine: &mut Machine, Entry { goal, call }: Entry, cells: Vec<Cell>) {
    let parts = [goal, call.map_or(Cell::NIL, |call| call.0), machine.heap.list(cells)];
    let entry = machine.heap.compound(Atom::CALL, &parts);
    prepend(machine, Note::Constraints, entry);
}

fn prepend(machine: &mut Machine, note: Note, item: Cell) {
    let list = machine.heap.cons(item, machine.note(note));
    machine.set_note(note, list);
}

/// Gives each integer in the lists among the arguments of `goal` a cell of its own. Returns the
/// allowance for the next call.
pub fn mark_givens(machine: &mut Machine, goal: Cell, mut allowance: usize) -> usize {
    let mut lists = machine.heap.args(goal).to_vec();
    while let Some(list) = lists.pop().filter(|_| allowance > 0) {
        let list = machine.heap.deref(list);
        if list.tag() != Tag::List {
            continue;
        }
        allowance -= 1;
        lists.extend(machine.heap.args(list).iter().rev());
        let (mut index, mut item) = (list.index(), machine.heap.get(list.index()));
        while item.tag() == Tag::Ref && item.index() != index {
            (index, item) = (item.index(), machine.heap.get(item.index()));
        }
        if item.is_int() {
            let given = machine.heap.new_attributed_var();
            machine.heap.set(given.index(), item);
            machine.assign(index, given);
            prepend(machine, Note::Givens, given);
        }
    }
    allowance + ALLOWANCE_A_CALL
}

/// Goes ahead of the unification of two terms, and binds each variable that meets an integer to the
/// cell that leads to it. Unification would copy the integer.
pub fn share_cells(machine: &mut Machine, left: Cell, right: Cell) {
    if super::inquiry(machine).is_none() {
        return;
    }
    let (mut pairs, mut visited) = (vec![[left, right]], Visited::default());
    while let Some(cells) = pairs.pop() {
        let [left, right] = cells.map(|cell| machine.heap.deref(cell));
        match (left.tag(), right.tag()) {
            (Tag::Ref, Tag::Int) => machine.bind(left, cells[1]),
            (Tag::Int, Tag::Ref) => machine.bind(right, cells[0]),
            (Tag::Ref, Tag::Ref) => _ = machine.unify(left, right),
            (Tag::List | Tag::Struct, _)
                if left != right
                    && machine.heap.functor(left) == machine.heap.functor(right)
                    && !visited.again((left, right)) =>
            {
                let args = machine.heap.args(left).iter().zip(machine.heap.args(right));
                pairs.extend(args.rev().map(|(&left, &right)| [left, right]));
            }
            _ => {}
        }
    }
}

/// The items of a list, not dereferenced.
fn cells_of(machine: &Machine, list: Cell) -> Vec<Cell> {
    let rest = |&list: &Cell| machine.heap.args(list).get(1).copied();
    let lists = std::iter::successors(Some(list), rest);
    lists.filter_map(|list| machine.heap.args(list).first().copied()).collect()
}

/// The log, with a fresh variable for each of the solver's and for each given.
pub fn snapshot(machine: &mut Machine) -> Record {
    machine.speculate(|machine, _| {
        let free = |machine: &mut Machine, cell: Cell| {
            let (value, variable) = (machine.heap.deref(cell), machine.heap.new_var());
            machine.assign(cell.index(), variable);
            machine.heap.compound(Atom::EQUAL, &[variable, value])
        };
        let entries = machine.note(Note::Constraints);
        for entry in cells_of(machine, entries) {
            for cell in cells_of(machine, machine.heap.args(entry)[2]) {
                free(machine, cell);
            }
        }
        let givens = cells_of(machine, machine.note(Note::Givens));
        let givens: Vec<_> = givens.into_iter().rev().map(|cell| free(machine, cell)).collect();
        let parts = [entries, machine.heap.list(givens), machine.note(Note::VariableNames)];
        let whole = machine.heap.compound(Atom::CALL, &parts);
        machine.record(whole)
    })
}

/// What a snapshot holds.
pub struct Snapshot {
    /// In the order of posting.
    pub entries: Vec<Entry>,
    /// Each is `Variable = Integer`.
    pub givens: Vec<Cell>,
    pub query_variables: Vec<(String, Cell)>,
}

impl Snapshot {
    pub fn of(machine: &Machine, term: Cell) -> Snapshot {
        let heap = &machine.heap;
        let [entries, givens, names] = heap.args_of(term, Atom::CALL).expect("made by snapshot");
        let entry = |entry: Cell| {
            let [goal, call, _] = heap.args_of(entry, Atom::CALL).expect("made by push");
            Entry { goal, call: (call != Cell::NIL).then_some(Call(call)) }
        };
        Snapshot {
            entries: heap.list_items(entries).0.into_iter().rev().map(entry).collect(),
            givens: heap.list_items(givens).0,
            query_variables: crate::explain::named_values(machine, names),
        }
    }
}
