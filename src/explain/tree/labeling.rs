//! Labeling a step at a time, with the choices that the solver would make.

use super::node::Node;
use super::{grow, height, is_growing};
use crate::builtins::arguments::Argument;
use crate::builtins::clpfd::labeling::solver_vars;
use crate::error::Result;
use crate::explain::Observers;
use crate::explain::sketch::{Unnamed, query_names, sketch};
use crate::fd::{Branching, Order, Search, Strategy};
use crate::machine::{Flow, Machine, Note};
use crate::term::{Atom, Cell};

/// `arguments` are the list and the packed strategy.
pub fn label(machine: &mut Machine, arguments: &[Cell]) -> Result<Flow> {
    choose(machine, arguments[0], arguments[1], None)
}

/// `narrowed` is the position of the variable that has just lost a value.
fn choose(
    machine: &mut Machine,
    list: Cell,
    packed: Cell,
    narrowed: Option<usize>,
) -> Result<Flow> {
    let (vars, strategy) = (solver_vars(machine, list), Strategy::fetch(machine, packed)?);
    let mut search = Search::new(&vars, strategy);
    search.enumerating = narrowed.filter(|_| strategy.branching == Branching::Enumerate);
    let Some((position, value)) = search.next_choice(&machine.solver.store) else {
        return Ok(Flow::Succeed);
    };
    if narrowed == Some(position) && strategy.branching != Branching::Bisect {
        // Its next value is drawn beside the last.
        withdraw_newest(machine);
    }
    let (variable, value) =
        (machine.heap.list_items(list).0[position], machine.solver_int_term(&value));
    let name = query_names(machine).remove(&variable).unwrap_or(format!("x{}", position + 1));
    let fork = [list, packed, Cell::size(position), variable, value, machine.atom(&name)];
    let fork = machine.heap.compound(Atom::CALL, &fork);
    machine.push_retry(|machine, fork| take(machine, fork[0], false), &[fork]);
    take(machine, fork, true)
}

fn parts_of(machine: &Machine, fork: Cell) -> [Cell; 6] {
    machine.heap.args_of(fork, Atom::CALL).expect("made by choose")
}

fn take(machine: &mut Machine, fork: Cell, is_first: bool) -> Result<Flow> {
    let [_, packed, _, variable, value, _] = parts_of(machine, fork);
    let strategy = Strategy::fetch(machine, packed)?;
    let (constraint, sign) = match (strategy.branching, is_first) {
        (Branching::Bisect, _) if is_first == (strategy.order == Order::Down) => ("#>", ">"),
        (Branching::Bisect, _) => ("#=<", "≤"),
        (_, true) => ("#=", "="),
        (_, false) => ("#\\=", "≠"),
    };
    add_branch(machine, fork, sign, value);
    machine.then(if is_first { after_first } else { after_second }, fork);
    Ok(Flow::Call(machine.library_goal(constraint, &[variable, value])))
}

fn after_first(machine: &mut Machine, fork: &[Cell]) -> Result<Flow> {
    let [list, packed, ..] = parts_of(machine, fork[0]);
    choose(machine, list, packed, None)
}

fn after_second(machine: &mut Machine, fork: &[Cell]) -> Result<Flow> {
    let [list, packed, position, variable, ..] = parts_of(machine, fork[0]);
    if !machine.heap.deref(variable).is_var() {
        withdraw_newest(machine);
        add_branch(machine, fork[0], "=", variable);
    }
    choose(machine, list, packed, Some(position.int_value() as usize))
}

fn add_branch(machine: &mut Machine, fork: Cell, sign: &str, value: Cell) {
    if is_growing(machine) {
        let [list, .., name] = parts_of(machine, fork);
        let [value, list] = [value, list].map(|term| sketch(machine, term, Unnamed::Blank));
        let label = format!("{} {sign} {value}", machine.parts(name).map_or("", |(name, _)| name));
        let detail = format!("{label}, labeling {list}");
        grow(machine, Node::new(label, detail, true));
    }
}

/// Takes back the branch that `take` added, unless a woken goal has grown it.
fn withdraw_newest(machine: &mut Machine) {
    let height = height(machine);
    if is_growing(machine)
        && let Some(growing) = &mut machine.state::<Observers>().tree
        && growing.0.len() == height + 1
        && growing.0.pop_if(|newest| height > 0 && newest.branches.is_empty()).is_some()
    {
        machine.set_note(Note::Branch, Cell::size(height - 1));
    }
}
