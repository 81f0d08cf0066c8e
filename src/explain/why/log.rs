//! The constraints that a goal has posted, as it stated them.
//!
//! By the time that they conflict, some of their variables are bound. Those values are consequences,
//! and must be told apart from the integers that the program gave. A term reaches such a value
//! through the variable's cell, so the log keeps those cells, and a snapshot is taken with each of
//! them unbound. An integer in a list, such as a given of a sudoku, is moved into a cell of the same
//! kind. It then stays recognisable however often the list is rearranged.

use super::role;
use crate::explain::call::{Call, Field};
use crate::machine::{Machine, Note};
use crate::term::{Atom, Cell, Record, Set, Tag, Visited};

/// Looking for givens at each call would make a walk down a long list quadratic.
pub const FIRST_ALLOWANCE: usize = 1 << 18;
const ALLOWANCE_A_CALL: usize = 16;

#[derive(Clone, Copy)]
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

fn entry(machine: &Machine, entry: Cell) -> Entry {
    let [goal, call, _] = machine.heap.args_of(entry, Atom::CALL).expect("made by push");
    Entry { goal, call: (call != Cell::NIL).then_some(Call(call)) }
}

/// The newest first.
pub fn entries(machine: &Machine) -> impl Iterator<Item = Entry> {
    let first = machine.heap.uncons(machine.note(Note::Constraints));
    let lists = std::iter::successors(first, |list| machine.heap.uncons(list.1));
    lists.map(|list| entry(machine, list.0))
}

/// Gives each rule a copy of its name that holds its integers itself, and not by way of cells. A held
/// variable has its value there, unless it is one of the goal's own.
fn settle_names(machine: &mut Machine) {
    let (mut seen, mut rules) = (Set::default(), Vec::new());
    for call in entries(machine).filter_map(|entry| entry.call) {
        rules.extend(role::rules(&machine.heap, call).take_while(|rule| seen.insert(rule.0)));
    }
    let asked: Set<Cell> = machine.heap.variables(machine.note(Note::Asked)).into_iter().collect();
    for rule in rules {
        let name = machine.heap.args(rule.term(&machine.heap))[0];
        let variables = machine.heap.variables(name);
        let meaning = |variable: &Cell| {
            let value = machine.held_value(*variable).filter(|_| !asked.contains(variable));
            value.map_or(*variable, |value| machine.solver_int_term(&value))
        };
        let meanings: Vec<Cell> = variables.iter().map(meaning).collect();
        let [variables, meanings] = [variables, meanings].map(|cells| machine.heap.list(cells));
        let whole = machine.heap.cons(variables, name);
        let copy = machine.copy_plain(whole);
        let (copies, name) = machine.heap.uncons(copy).expect("just made");
        machine.unify(copies, meanings);
        machine.assign(rule.place(&machine.heap, Field::Name), name);
    }
}

/// The log, with a fresh variable for each of the solver's and for each given.
pub fn snapshot(machine: &mut Machine) -> Record {
    machine.speculate(|machine, _| {
        settle_names(machine);
        let (entries, mut seen) = (machine.note(Note::Constraints), Set::default());
        let lists = cells_of(machine, entries).into_iter().map(|it| machine.heap.args(it)[2]);
        let unknowns = lists.flat_map(|list| cells_of(machine, list)).collect();
        let givens = cells_of(machine, machine.note(Note::Givens)).into_iter().rev().collect();
        let [bindings, givens] = [unknowns, givens].map(|cells: Vec<Cell>| {
            let mut bindings = Vec::new();
            for cell in cells.into_iter().filter(|&cell| seen.insert(cell)) {
                let value = machine.heap.deref(cell);
                let is_integer = machine.heap.as_solver_int(value).is_some();
                if is_integer || value.is_var() {
                    let variable = machine.heap.new_var();
                    machine.assign(cell.index(), variable);
                    let binding = || machine.heap.compound(Atom::EQUAL, &[variable, value]);
                    bindings.extend(is_integer.then(binding));
                }
            }
            machine.heap.list(bindings)
        });
        let [names, asked] = [Note::VariableNames, Note::Asked].map(|note| machine.note(note));
        let whole = machine.heap.compound(Atom::CALL, &[entries, bindings, givens, names, asked]);
        machine.record(whole)
    })
}

/// What a snapshot holds.
pub struct Snapshot {
    /// In the order of posting.
    pub entries: Vec<Entry>,
    /// The solver's variables that had values, and the givens, each with its integer.
    pub bindings: Vec<[Cell; 2]>,
    pub givens: Vec<[Cell; 2]>,
    pub query_variables: Vec<(String, Cell)>,
    /// A list of the variables of the goal.
    pub asked: Cell,
}

impl Snapshot {
    pub fn of(machine: &Machine, term: Cell) -> Snapshot {
        let heap = &machine.heap;
        let [entries, bindings, givens, names, asked] =
            heap.args_of(term, Atom::CALL).expect("made by snapshot");
        let [bindings, givens] = [bindings, givens].map(|list| {
            let sides = |pair| Some(heap.args_of(pair, Atom::EQUAL)?.map(|side| heap.deref(side)));
            heap.list_items(list).0.into_iter().filter_map(sides).collect()
        });
        let entries = heap.list_items(entries).0.into_iter().rev();
        Snapshot {
            entries: entries.map(|term| entry(machine, term)).collect(),
            bindings,
            givens,
            query_variables: crate::explain::named_values(machine, names),
            asked,
        }
    }
}
