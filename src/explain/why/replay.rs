//! From logged goals to the solver's constraints: each is called once more, on the fresh variables
//! of a snapshot, while the solver only takes notes.

use super::log::Snapshot;
use crate::builtins::clpfd::catalogue;
use crate::compile::ModuleId;
use crate::error::Result;
use crate::explain::Observers;
use crate::fd::Constraint;
use crate::machine::{Flow, Goal, Machine, Outcome};
use crate::term::{Atom, Cell, Set};

/// What an entry of the log says. There is nothing if that cannot be made out.
pub type Reading = Option<Vec<Constraint>>;

pub fn begin(machine: &mut Machine, log: Cell, state: Cell) -> Result<Flow> {
    let snapshot = Snapshot::of(machine, log);
    restore_values(machine, &snapshot);
    let name = |machine: &Machine, goal| machine.parts(goal).map_or("", |it| it.0).to_owned();
    let mut integers = Set::default();
    for entry in &snapshot.entries {
        let name = name(machine, entry.goal);
        if name == "dif" {
            continue;
        }
        for variable in machine.heap.variables(entry.goal) {
            if !catalogue::is_derived(&name) {
                machine.solver_var(variable)?;
            }
            integers.insert(machine.heap.deref(variable));
        }
    }
    let mut goals = Vec::new();
    for entry in &snapshot.entries {
        let is_integer = |&side: &Cell| {
            let side = machine.heap.deref(side);
            integers.contains(&side) || machine.heap.as_solver_int(side).is_some()
        };
        goals.push(match machine.parts(entry.goal) {
            Some(("dif", &[left, right])) if [left, right].iter().all(is_integer) => {
                machine.term("#\\=", &[left, right])
            }
            Some(("dif", _)) => Atom::TRUE.into(),
            _ => entry.goal,
        });
    }
    let goals = machine.heap.list(goals);
    let context = machine.heap.cons(log, state);
    Observers::of(machine).readings.clear();
    next(machine, goals, context)
}

/// Gives their values back to the variables that stand where a constraint needs integers, and to the
/// givens that are in no constraint.
fn restore_values(machine: &mut Machine, snapshot: &Snapshot) {
    let goals = || snapshot.entries.iter().map(|entry| entry.goal);
    let used: Set<Cell> = goals().flat_map(|goal| machine.heap.variables(goal)).collect();
    let fixed: Set<Cell> = goals().flat_map(|goal| catalogue::parameters(machine, goal)).collect();
    let unused = snapshot.givens.iter().filter(|given| !used.contains(&given[0]));
    let all = snapshot.bindings.iter().chain(&snapshot.givens);
    for &[variable, value] in unused.chain(all.filter(|it| fixed.contains(&it[0]))) {
        machine.unify(variable, value);
    }
}

fn next(machine: &mut Machine, goals: Cell, context: Cell) -> Result<Flow> {
    let Some((term, rest)) = machine.heap.uncons(goals) else {
        machine.solver.captured = None;
        let (log, state) = machine.heap.uncons(context).expect("made by begin");
        let readings = std::mem::take(&mut Observers::of(machine).readings);
        return super::after_replay(machine, log, state, readings);
    };
    machine.solver.captured = Some(Vec::new());
    let state = machine.heap.cons(rest, context);
    Ok(machine.call_once(Goal { module: ModuleId::SYSTEM, term }, note, state))
}

fn note(machine: &mut Machine, state: Cell, outcome: Outcome) -> Result<Flow> {
    let captured = machine.solver.captured.take();
    let reading = match outcome {
        Outcome::Succeeded => captured,
        Outcome::Failed => Some(vec![Constraint::falsehood()]),
        Outcome::Raised(raised) => {
            let ball = raised.ball().map(|ball| ball.restore(&mut machine.heap).term);
            let formal = ball.and_then(|ball| machine.heap.args_of(ball, Atom::ERROR));
            let name = formal.and_then(|[formal, _]| machine.parts(formal));
            if name.is_none_or(|(name, _)| name == "resource_error") {
                Observers::of(machine).readings = Vec::new();
                return Ok(Flow::Rethrow(raised));
            }
            None
        }
    };
    Observers::of(machine).readings.push(reading);
    let (goals, context) = machine.heap.uncons(state).expect("left by next");
    next(machine, goals, context)
}
