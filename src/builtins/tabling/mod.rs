//! Tabling, by suspending and resuming.
//!
//! The first call of a goal runs its clauses to exhaustion and stores the answers. A call that
//! meets its own table unfinished stores the rest of its clause as a consumer, and fails. Each
//! consumer is then resumed once with each answer, until nothing new turns up.

mod declare;

use crate::compile::ModuleId;
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine, Outcome, TableId};
use crate::term::{Cell, Layout};

builtins! {
    /// Makes the `Predicates` remember their answers, so that left recursion and cycles end. Each
    /// is `Name/Arity`, `Name//Arity`, or a head in which `min`, `max`, `first`, `last`, `sum`,
    /// `lattice(Name/3)` or `po(Name/2)` marks an argument to keep one value of.
    fn table(machine, predicates: Goal) {
        abolish(machine);
        for item in super::declarations::items(machine, predicates)? {
            declare::table(machine, item)?;
        }
        Ok(true)
    }

    /// Forgets every table that is complete.
    fn abolish_all_tables(machine) {
        abolish(machine);
        Ok(true)
    }

    /// Answers `Call`, which is `table(Variant, Values, Id, Worker)`, from the table of `Variant`.
    /// `Worker` finds its answers, knowing the table as `Id`. `Values` is `[]` without modes.
    fn "$tabled"(machine, call: Cell) -> Flow {
        let parts = |machine: &Machine, call| {
            <[Cell; 4]>::try_from(machine.heap.args(call)).map_err(|_| Error::type_("table", call))
        };
        let [variant, values, ..] = parts(machine, call)?;
        let goal = machine.record_as(variant, Layout::Canonical);
        let template = template_of(machine, variant, values);
        if let Some(id) = machine.tables.find(&goal) {
            return consume(machine, id, template);
        }
        let open_bags = machine.open_bags();
        let id = Cell::int(machine.tables.begin(goal, open_bags));
        // The table is for every caller, so this one's constraints must not narrow it.
        let call =
            if machine.recorder.dropped_attributes() { machine.copy_plain(call) } else { call };
        let [variant, values, known_as, worker] = parts(machine, call)?;
        machine.unify(known_as, id);
        let (state, own) = (machine.heap.cons(id, template), template_of(machine, variant, values));
        let flow =
            machine.call_once(Goal { module: ModuleId::SYSTEM, term: worker }, evaluated, state);
        machine.push_retry(schedule, &[id]);
        let state = machine.heap.cons(id, own);
        machine.delimit(add_answer, state);
        Ok(flow)
    }

    /// `Values` are what table `Id` has so far for the `Variables` of its goal.
    fn "$table_values"(machine, id: i64, variables: Cell, values: Cell) {
        let key = machine.store(variables, Layout::Canonical)?;
        let found =
            machine.tables.get(id).and_then(|table| table.answers.get(&key)?.clone());
        Ok(found.is_some_and(|stored| {
            let packed = stored.restore(&mut machine.heap);
            let found = machine.unpack(packed);
            machine.unify(values, found)
        }))
    }
}

fn abolish(machine: &mut Machine) {
    let may_be_reading = machine.may_retry(each_answer);
    machine.tables.abolish(may_be_reading);
}

/// `[Variables|Values]`: all that an answer binds.
fn template_of(machine: &mut Machine, variant: Cell, values: Cell) -> Cell {
    let variables = machine.heap.list(machine.heap.variables(variant));
    machine.heap.cons(variables, values)
}

fn id_and_template(machine: &Machine, state: Cell) -> (TableId, Cell) {
    let (id, template) = machine.heap.uncons(state).expect("made by '$tabled'");
    (id.int_value(), template)
}

fn add_answer(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let (id, template) = id_and_template(machine, state[0]);
    let (variables, values) = machine.heap.uncons(template).expect("made by template_of");
    let key = machine.store(variables, Layout::Canonical)?;
    let values = (machine.heap.deref(values) != Cell::NIL)
        .then(|| machine.store(values, Layout::Any))
        .transpose()?;
    machine.tables.add_answer(id, key, values);
    Ok(Flow::Fail)
}

/// Gives consumers their answers, one each time that it is retried.
fn schedule(machine: &mut Machine, leader: &[Cell]) -> Result<Flow> {
    let Some((id, consumer, position)) = machine.tables.next_step(leader[0].int_value()) else {
        return Ok(Flow::Fail);
    };
    machine.push_retry(schedule, leader);
    let Machine { tables, heap, .. } = machine;
    let Some(copy) = tables.suspension(id, consumer).map(|stored| stored.restore(heap)) else {
        return Ok(Flow::Fail);
    };
    let suspension = machine.unpack(copy);
    let (template, continuation) = machine.heap.uncons(suspension).expect("made by consume");
    Ok(if take_answer(machine, id, position, template) {
        machine.resume(continuation)
    } else {
        Flow::Fail
    })
}

fn take_answer(machine: &mut Machine, id: TableId, position: usize, template: Cell) -> bool {
    let Machine { tables, heap, .. } = machine;
    let Some((key, values)) = tables.get(id).and_then(|table| table.answers.get_index(position))
    else {
        return false;
    };
    let (variables, values) =
        (key.restore(heap), values.as_ref().map(|values| values.restore(heap)));
    let (variables, values) =
        (machine.unpack(variables), values.map_or(Cell::NIL, |it| machine.unpack(it)));
    let answer = machine.heap.cons(variables, values);
    machine.unify(template, answer)
}

/// The table's own clauses are done. It is complete, unless it waits on an older one.
fn evaluated(machine: &mut Machine, state: Cell, outcome: Outcome) -> Result<Flow> {
    let (id, template) = id_and_template(machine, state);
    if let Outcome::Raised(raised) = outcome {
        machine.tables.abandon(id);
        return Ok(Flow::Rethrow(raised));
    }
    consume(machine, id, template)
}

fn consume(machine: &mut Machine, id: TableId, template: Cell) -> Result<Flow> {
    let evaluation = machine.tables.get(id).and_then(|table| table.evaluation.as_ref());
    let Some(open_bags) = evaluation.map(|evaluation| evaluation.open_bags) else {
        return each_answer(machine, &[Cell::int(id), Cell::int(0), template]);
    };
    let Some(continuation) = machine.capture().filter(|_| open_bags == machine.open_bags()) else {
        let cause = "a tabled goal asks for all the solutions of a goal that depends on it in turn";
        return Err(
            Error::permission("aggregate", "incomplete_table", Cell::int(id)).because(cause)
        );
    };
    let suspension = machine.heap.cons(template, continuation);
    let suspension = machine.store(suspension, Layout::Any)?;
    machine.tables.add_consumer(id, suspension);
    Ok(Flow::Fail)
}

#[inline(never)]
fn each_answer(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let (id, position) = (state[0].int_value(), state[1].int_value() as usize);
    if machine.tables.get(id).is_some_and(|table| position + 1 < table.answers.len()) {
        machine.push_retry(each_answer, &[state[0], Cell::size(position + 1), state[2]]);
    }
    Ok(take_answer(machine, id, position, state[2]).into())
}
