//! Runs the program a goal at a time, and tells the observers of each call, exit, redo and failure.

use super::call::{Call, Clause, Field, Kind, Scope};
use super::tracer::{self, Decision, Port};
use super::{tree, why};
use crate::builtins::arguments::callable;
use crate::compile::{self, MAX_ARITY, ModuleId, PredId};
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine, Note, Purpose};
use crate::term::{Atom, Cell, Term};

/// The system's predicates that are no step of their own.
const UNSEEN: &[&str] =
    &["call", ":", "^", "true", "!", "trace", "notrace", "nodebug", "spy", "nospy"];
/// Those within which nothing is seen. A continuation could not hold the interpreter's frames.
const OPAQUE: &[&str] =
    &["notrace", ".", "consult", "ensure_loaded", "load_files", "use_module", "make", "reset"];

pub fn call(machine: &mut Machine, goal: Goal) -> Result<Flow> {
    let functor = callable(machine, goal.term)?;
    let caller = Scope::present(machine).call.map(|call| call.kind(&machine.heap));
    if machine.watcher().is_none() || caller == Some(Kind::Opaque) {
        return Ok(machine.call_unwatched(goal, functor));
    }
    if compile::is_control(functor) {
        machine.check_body(goal.term).map_err(|_| Error::type_("callable", goal.term))?;
        return Ok(start(machine, Body { goal, cut: machine.choice_level() }));
    }
    let own = machine.own_predicate(goal, functor);
    let name = machine.program.atoms.text(functor.name());
    // A table suspends the goals in it, which would leave the interpreter's cuts without a meaning.
    let is_tabled = |pred: PredId| {
        machine.program.db[pred].procedure().is_some_and(|its| its.tabling.is_some())
    };
    let (kind, term) = match own {
        Some((pred, _)) if is_tabled(pred) => (Kind::Opaque, goal.term),
        Some((pred, head)) => (Kind::Own(pred), head),
        None if OPAQUE.contains(&name) && (name, functor.arity()) != ("notrace", 0) => {
            (Kind::Opaque, goal.term)
        }
        None if UNSEEN.contains(&name) => return Ok(machine.call_unwatched(goal, functor)),
        None => (Kind::System, goal.term),
    };
    let call = Call::new(machine, Goal { term, ..goal }, kind);
    if let Some(instead) = why::called(machine, call)? {
        return Ok(instead);
    }
    tree::called(machine, call);
    let decision = tracer::pass(machine, Port::Call, call)?;
    machine.push_retry(failed, &[call.0]);
    if decision != Decision::Proceed {
        return Ok(Flow::Fail);
    }
    machine.then(exited, call.0);
    let Kind::Own(pred) = kind else {
        Scope { call: Some(call), ..Scope::default() }.enter(machine);
        if let Some([left, right]) = machine.heap.args_of(term, Atom::EQUAL) {
            why::share_cells(machine, left, right);
        }
        return Ok(machine.call_unwatched(goal, functor));
    };
    let clause = machine.heap.new_var();
    let state = machine.heap.cons(call.0, clause);
    machine.then(try_clause, state);
    Ok(machine.search_clauses(pred, term, clause, Purpose::Fetch))
}

fn try_clause(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let (call, clause) = machine.heap.uncons(state[0]).expect("left by call");
    let (call, clause) = (Call(call), Clause(machine.heap.deref(clause)));
    let (goal, [head, body]) = (call.term(&machine.heap), clause.head_and_body(&machine.heap));
    if call.number(&machine.heap, Field::Successes) > 0
        && machine.can_unify(head, goal)
        && tracer::pass(machine, Port::Redo, call)? != Decision::Proceed
    {
        return Ok(abandon(machine, call));
    }
    why::share_cells(machine, head, goal);
    if !machine.unify(head, goal) {
        return Ok(Flow::Fail);
    }
    Scope { call: Some(call), clause: Some(clause), steps: 0 }.enter(machine);
    if count_success(machine, call) {
        tree::take_clause(machine, call, clause);
    }
    let Kind::Own(pred) = call.kind(&machine.heap) else { unreachable!("it has clauses") };
    let goal = Goal { module: machine.program.db[pred].module, term: body };
    Ok(start(machine, Body { goal, cut: call.number(&machine.heap, Field::Level) + 1 }))
}

/// Tells whether the call has had, or may have, another.
fn count_success(machine: &mut Machine, call: Call) -> bool {
    let earlier = call.number(&machine.heap, Field::Successes);
    call.set(&mut machine.heap, Field::Successes, Cell::size(earlier + 1));
    earlier > 0 || has_alternatives(machine, call)
}

fn has_alternatives(machine: &Machine, call: Call) -> bool {
    machine.choice_level() > call.number(&machine.heap, Field::Level) + 1
}

fn exited(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let call = Call(state[0]);
    if tracer::pass(machine, Port::Exit, call)? != Decision::Proceed {
        return Ok(abandon(machine, call));
    }
    why::exited(machine, call)?;
    let is_the_systems = !matches!(call.kind(&machine.heap), Kind::Own(_));
    if is_the_systems && count_success(machine, call) {
        tree::take_solution(machine, call);
    }
    if !has_alternatives(machine, call) {
        machine.cut_softly_to(call.number(&machine.heap, Field::Level));
    } else if is_the_systems {
        machine.push_retry(redone, &[call.0]);
    }
    call.caller(&machine.heap).after(1).enter(machine);
    Ok(Flow::Succeed)
}

fn redone(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    Ok(match tracer::pass(machine, Port::Redo, Call(state[0]))? {
        Decision::Proceed => Flow::Fail,
        _ => abandon(machine, Call(state[0])),
    })
}

fn failed(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let failed = Call(state[0]);
    if tracer::pass(machine, Port::Fail, failed)? == Decision::Retry {
        return call(machine, failed.goal(&machine.heap));
    }
    why::failed(machine, failed).map(Flow::from)
}

/// Goes straight to the fail port of `call`.
fn abandon(machine: &mut Machine, call: Call) -> Flow {
    machine.then(|_, _| Ok(Flow::Fail), Cell::NIL);
    cut(machine, call.number(&machine.heap, Field::Level) + 1)
}

fn cut(machine: &mut Machine, level: usize) -> Flow {
    Flow::Call(machine.library_goal("$cut", &[Cell::size(level)]))
}

/// A part of a clause's body, and the level that its cuts go back to.
#[derive(Clone, Copy)]
struct Body {
    goal: Goal,
    cut: usize,
}

impl Body {
    fn to_term(self, machine: &mut Machine) -> Cell {
        let parts = [self.goal.term, Cell::int(self.goal.module.0.into()), Cell::size(self.cut)];
        machine.heap.compound(Atom::CALL, &parts)
    }

    fn from_term(machine: &Machine, term: Cell) -> Body {
        let [term, module, cut] = machine.heap.args_of(term, Atom::CALL).expect("made by to_term");
        let module = ModuleId(module.int_value() as u16);
        Body { goal: Goal { module, term }, cut: cut.int_value() as usize }
    }
}

/// Runs `body` by way of a call, which is a safe point and uses no native stack.
fn start(machine: &mut Machine, body: Body) -> Flow {
    go_on_with(machine, body);
    Flow::Call(Goal { module: ModuleId::SYSTEM, term: Atom::TRUE.into() })
}

fn go_on_with(machine: &mut Machine, body: Body) {
    let state = body.to_term(machine);
    machine.then(run, state);
}

fn run(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let body = Body::from_term(machine, state[0]);
    let goal = machine.strip_module(body.goal.module, body.goal.term)?;
    let part = |term| Body { goal: Goal { term, ..goal }, ..body };
    let (left, right) = match machine.heap.view(goal.term) {
        Term::Compound(Atom::COMMA, &[first, rest]) => {
            go_on_with(machine, part(rest));
            return Ok(start(machine, part(first)));
        }
        Term::Compound(Atom::SEMICOLON | Atom::BAR, &[left, right]) => (left, Some(part(right))),
        Term::Compound(Atom::ARROW | Atom::SOFT_ARROW, [_, _]) => (goal.term, None),
        _ if goal.term == Atom::CUT.into() => return Ok(cut(machine, body.cut)),
        _ if machine.heap.args(goal.term).len() > MAX_ARITY => return Ok(Flow::Call(goal)),
        _ => return call(machine, goal),
    };
    let (level, right) =
        (machine.choice_level(), right.map_or(Cell::NIL, |it| it.to_term(machine)));
    let Term::Compound(arrow @ (Atom::ARROW | Atom::SOFT_ARROW), &[condition, action]) =
        machine.heap.view(left)
    else {
        machine.push_retry(second_branch, &[right]);
        tree::take_disjunct(machine, left);
        return Ok(start(machine, part(left)));
    };
    machine.push_retry(otherwise, &[right, condition]);
    let state = [part(action).to_term(machine), Cell::size(level), machine.note(Note::Condition)];
    if right != Cell::NIL {
        machine.set_note(Note::Condition, Cell::size(level));
    }
    let state = machine.heap.compound(arrow, &state);
    machine.then(commit, state);
    Ok(start(machine, Body { cut: level + 1, ..part(condition) }))
}

fn second_branch(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    if let Scope { call: Some(call), clause: Some(_), .. } = Scope::present(machine)
        && tracer::pass(machine, Port::Redo, call)? != Decision::Proceed
    {
        return Ok(abandon(machine, call));
    }
    tree::take_disjunct(machine, Body::from_term(machine, state[0]).goal.term);
    run(machine, state)
}

fn otherwise(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    if state[0] == Cell::NIL {
        return Ok(Flow::Fail);
    }
    // To be here is to be further on than any goal of the condition.
    let rest = |&goals: &Cell| machine.heap.args_of(goals, Atom::COMMA).map(|[_, rest]| rest);
    let goals = std::iter::successors(Some(state[1]), rest).take(64).count();
    Scope::present(machine).after(goals).enter(machine);
    run(machine, state)
}

fn commit(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let Term::Compound(arrow, &[action, level, outer]) = machine.heap.view(state[0]) else {
        unreachable!("left by run")
    };
    let level = level.int_value() as usize;
    machine.set_note(Note::Condition, outer);
    if arrow == Atom::SOFT_ARROW {
        if why::reading_level(machine).is_none_or(|kept| level > kept) {
            machine.soft_cut(level);
        }
        return run(machine, &[action]);
    }
    machine.then(run, action);
    Ok(cut(machine, level))
}
