//! Keeping the solver's variables unbound while a model is posted, so that each constraint is logged
//! with its variables and not with what other rules have made of them. A variable gets its value just
//! before a goal that could tell the difference.

use super::role::{self, Role};
use super::{inquiry, log};
use crate::builtins::clpfd::catalogue;
use crate::error::Result;
use crate::explain::call::{Call, Field, Scope};
use crate::fd::Constraint;
use crate::machine::{Flow, Machine};
use crate::term::{Atom, Cell, Set};

pub(in crate::explain) fn holds_bindings(machine: &mut Machine) -> bool {
    let call = Scope::present(machine).call.filter(|&call| role::is_plain(&machine.heap, call));
    let can_wait = call.is_some_and(|call| match Role::of(&machine.heap, call) {
        Role::Own | Role::Loop | Role::Rule | Role::Mover => true,
        Role::Constraint => role::system_name(machine, call) != "zcompare",
        Role::Tester | Role::Labeling | Role::Other => false,
    });
    can_wait && inquiry(machine).is_some()
}

/// Releases what `call` may look at. Gives its outcome, if that is known without running it.
pub fn prepare(machine: &mut Machine, call: Call, role: Role) -> Result<Option<bool>> {
    let (heap, goal) = (&machine.heap, call.term(&machine.heap));
    if role == Role::Own
        || machine.solver.store.var_count() == 0 && role::rule(heap, call).is_none()
    {
        return Ok(None);
    }
    let args: Vec<Cell> = heap.args(goal).iter().map(|&arg| heap.deref(arg)).collect();
    let value = |&side: &Cell| machine.held_value(side).or_else(|| heap.as_solver_int(side));
    let is_the_solvers = |it: &Cell| !it.is_var() || machine.known_solver_var(*it).is_some();
    let is_in_rule = role::is_plain(heap, call) && role::rule(heap, call).is_some();
    let (mut released, mut adopted) = (Vec::new(), Vec::new());
    match (role, role::system_name(machine, call), &args[..]) {
        (Role::Constraint, "dif", [left, right]) => match value(left).zip(value(right)) {
            Some((left, right)) => return Ok(Some(left != right)),
            None if args.iter().all(is_the_solvers) => {}
            _ => released = args,
        },
        // A rule that gives a value to a variable with no domain yet is a rule all the same.
        (_, name @ ("=" | "#="), &[left, right]) if is_in_rule => {
            let is_stated = left.is_int() || right.is_int() || name == "#=";
            if is_stated && [left, right].iter().all(|side| side.is_var() || side.is_int()) {
                adopted = args;
            }
        }
        (Role::Mover, "=", _) | (Role::Tester, ..) => {}
        (Role::Mover, ..) => released = args,
        (Role::Loop, ">>" | "/", &[head, body, ..]) => {
            let shared: Set<Cell> = heap.variables(head).into_iter().collect();
            released = heap.variables(body).into_iter().filter(|it| !shared.contains(it)).collect();
        }
        (Role::Loop | Role::Rule, ..) => {}
        (Role::Constraint, name, _) if name != "zcompare" => {
            released = catalogue::parameters(machine, goal)
        }
        _ => released = heap.variables(goal),
    }
    released.into_iter().for_each(|variable| machine.release(machine.heap.deref(variable)));
    for variable in adopted.into_iter().filter(|side| side.is_var()) {
        machine.solver_var(variable)?;
    }
    Ok(None)
}

/// A rule that has posted nothing may have bound variables with no domains yet. That is held too.
pub fn adopt_bindings(machine: &mut Machine, rule: Call) -> Result<()> {
    let (heap, began) = (&machine.heap, rule.number(&machine.heap, Field::Began));
    let newest = log::entries(machine).next().and_then(|entry| entry.call);
    if !role::is_plain(heap, rule)
        || newest.is_some_and(|it| it.number(heap, Field::Began) >= began)
    {
        return Ok(());
    }
    let name = heap.args(rule.term(heap))[0];
    for variable in machine.bound_above(rule.number(heap, Field::Level)) {
        let (link, value) = (machine.heap.get(variable.index()), machine.heap.deref(variable));
        let is_alias = link.is_var() && link.index() < rule.0.index();
        if !value.is_int() || is_alias {
            continue;
        }
        machine.assign(variable.index(), variable);
        if machine.heap.contains(name, |part| part == variable) {
            machine.assign(variable.index(), link);
            continue;
        }
        let goal = machine.heap.compound(Atom::EQUAL, &[variable, value]);
        log::add(machine, goal, Some(rule));
        post_equal(machine, variable, value)?;
    }
    Ok(())
}

fn post_equal(machine: &mut Machine, left: Cell, right: Cell) -> Result<bool> {
    let constraint = Constraint::equal(machine.solver_var(left)?, machine.solver_var(right)?);
    machine.post_constraint(constraint)
}

/// Makes all that was held come true, once the goal has succeeded.
pub fn release_all(machine: &mut Machine, entries: &[log::Entry]) -> bool {
    machine.release_all();
    entries.iter().all(|entry| match machine.parts(entry.goal) {
        Some(("=" | "#=", &[left, right])) => {
            let are_variables = [left, right].iter().all(|&it| machine.heap.deref(it).is_var());
            !are_variables || machine.unify(left, right)
        }
        _ => true,
    })
}

/// Two variables become one at once only if no rule, and no `dif/2`, has a say in that.
fn bind(machine: &mut Machine, call: Call, variable: Cell, value: Cell) -> Result<bool> {
    if variable.is_var() && value.is_var() && variable != value {
        if machine.must_differ(variable, value) {
            return Ok(false);
        }
        if role::rule(&machine.heap, call).is_none() && machine.attributes(variable) == Cell::NIL {
            return machine.alias(variable, value);
        }
    }
    post_equal(machine, variable, value)
}

builtins! {
    /// Stands for a binding of one of the solver's variables, which the program has tried to make.
    fn "$bind"(machine, variable: Cell, value: Cell) -> Flow {
        fn refused(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
            super::refused(machine, Call(state[0]), state[1], state[2]).map(Flow::from)
        }
        let Some(call) = Scope::present(machine).call.filter(|_| holds_bindings(machine)) else {
            return Ok(machine.unify(variable, value).into());
        };
        if Role::of(&machine.heap, call) == Role::Constraint {
            return bind(machine, call, variable, value).map(Flow::from);
        }
        let (goal, level) = (machine.heap.compound(Atom::EQUAL, &[variable, value]), machine.choice_level());
        log::add(machine, goal, Some(call));
        machine.push_retry(refused, &[call.0, variable, value]);
        let (variable, value) = (machine.heap.deref(variable), machine.heap.deref(value));
        let is_allowed = bind(machine, call, variable, value)?;
        if is_allowed {
            machine.cut_softly_to(level);
        }
        Ok(is_allowed.into())
    }
}
