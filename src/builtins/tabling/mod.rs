//! Tabling, by suspending and resuming.
//!
//! The first call of a goal runs its clauses to exhaustion and stores the answers. A call that
//! meets its own table unfinished stores the rest of its clause as a consumer, and fails. Each
//! consumer is then resumed once with each answer, until nothing new turns up.
//!
//! A negation that meets an unfinished table waits too. When nothing else is left to do, it goes on
//! under the condition that the table stays empty. Completion settles such conditions.

pub mod declare;
pub mod inspect;

use crate::compile::ModuleId;
use crate::error::{Error, Result};
use crate::machine::{
    Added, Consumer, Delay, Flow, Goal, Machine, Note, Outcome, TableId, Task, Verdict,
};
use crate::term::{Atom, Cell, Layout};

builtins! {
    /// Answers `Call`, which is `table(Predicate, Variant, Values, Worker)`, from the table of
    /// `Variant`. `Worker` finds its answers. `Values` is `[]` without modes.
    fn "$tabled"(machine, call: Cell) -> Flow {
        solve(machine, call, Want::Answers)
    }

    /// The tabled `Goal` has no solution. Where that depends on this very negation, it is true,
    /// false or undefined as the well-founded semantics says.
    #[meta = "0"]
    fn tnot(machine, goal: Goal) -> Flow {
        if let Some(call) = declare::table_call(machine, goal)? {
            return solve(machine, call, Want::Negation);
        }
        let goal = machine.qualified(goal);
        Ok(Flow::Call(machine.library_goal("findall", &[Cell::NIL, goal, Cell::NIL])))
    }

    /// `Template` is what the answers of `Variant` bind.
    fn "$table_template"(machine, variant: Cell, template: Cell) {
        machine.copy_bare(variant, Layout::Canonical);
        let found = template_of(machine);
        Ok(machine.unify(template, found))
    }

    /// `Values` are what the running table has so far for its `Template`.
    fn "$table_values"(machine, template: Cell, values: Cell) {
        let Some(id) = machine.running_table() else { return Ok(false) };
        let Some(position) = machine.find_answer(id, template)? else { return Ok(false) };
        let Machine { tables, heap, .. } = machine;
        let stored = tables.get(id).and_then(|table| table.answers.values.get(position));
        let Some(packed) = stored.map(|stored| stored.restore(heap)) else { return Ok(false) };
        let found = machine.unpack(packed);
        Ok(machine.unify(values, found))
    }

    /// The derivation rested on the list `Old`, and rests on `New` from now on.
    fn "$delays"(machine, old: Cell, new: Cell) {
        let matches = machine.unify(old, machine.note(Note::Delays));
        machine.set_note(Note::Delays, new);
        Ok(matches)
    }
}

/// What a caller wants of a table.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Answers,
    Negation,
    /// It only brings the table up to date, and fails.
    Nothing,
}

impl Want {
    fn of(cell: Cell) -> Want {
        [Want::Answers, Want::Negation, Want::Nothing][cell.int_value() as usize]
    }

    fn cell(self) -> Cell {
        Cell::size(self as usize)
    }
}

/// The arguments of a term that this module has made.
fn parts<const N: usize>(machine: &Machine, term: Cell) -> [Cell; N] {
    *machine.heap.args(term).first_chunk().expect("it has the arguments that it was given")
}

fn solve(machine: &mut Machine, mut call: Cell, mut want: Want) -> Result<Flow> {
    fn again(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
        solve(machine, state[0], Want::of(state[1]))
    }
    loop {
        let &[_, variant, values, _] = machine.heap.args(call) else {
            return Err(Error::type_("table", call));
        };
        machine.copy_bare(variant, Layout::Canonical);
        let Some(id) = machine.tables.find(machine.recorder.image()) else {
            return evaluate(machine, call, want, None);
        };
        match machine.tables.verdict(id) {
            Verdict::Use => {
                let template = template_of(machine);
                return consume(machine, id, template, values, want);
            }
            Verdict::Evaluate => return evaluate(machine, call, want, Some(id)),
            Verdict::FirstRefresh(used) => {
                let used = used.clone();
                machine.push_retry(again, &[call, want.cell()]);
                (call, want) = (machine.heap.restore(&used), Want::Nothing);
            }
        }
    }
}

/// `ret(Variables...)`, for the goal that was last copied: all that an answer binds.
fn template_of(machine: &mut Machine) -> Cell {
    let Machine { heap, recorder, .. } = machine;
    heap.callable(Atom::RET, recorder.variables())
}

/// Fills a new table for `call`, whose variant was last copied.
fn evaluate(
    machine: &mut Machine,
    call: Cell,
    want: Want,
    former: Option<TableId>,
) -> Result<Flow> {
    let [pred, _, values, _] = parts(machine, call);
    let pred = machine.heap.deref(pred).as_int().and_then(|it| machine.program.db.numbered(it));
    let pred = pred.ok_or_else(|| Error::type_("table", call))?;
    let procedure = machine.program.db[pred].procedure().unwrap_or_default();
    let (goal, template) = (machine.recorder.take_record(), template_of(machine));
    let (mut own_call, mut own_template) = (call, template);
    // The table is for every caller, so this one's constraints must not narrow it.
    if machine.recorder.dropped_attributes() {
        let both = machine.heap.cons(call, template);
        let copy = machine.copy_plain(both);
        [own_call, own_template] = parts(machine, copy);
    }
    let recipe = procedure.incremental.then(|| machine.record(own_call));
    let (open_bags, level) = (machine.open_bags(), machine.choice_level());
    let (id, evaluation) = machine.tables.begin(pred, goal, recipe, former);
    evaluation.open_bags = open_bags;
    evaluation.max_answers = procedure.tabling.and_then(|it| it.max_answers).map(|it| it as usize);
    // Above the two choice points that are made next.
    evaluation.level = level + 2;

    let [_, _, own_values, worker] = parts(machine, own_call);
    let state = machine.heap.compound(Atom::RET, &[Cell::int(id), template, values, want.cell()]);
    let flow = machine.call_once(Goal { module: ModuleId::SYSTEM, term: worker }, evaluated, state);
    machine.push_retry(schedule, &[Cell::int(id)]);
    machine.run_for_table(id, Cell::NIL);
    let state = machine.heap.cons(own_template, own_values);
    machine.delimit(add_answer, state);
    Ok(flow)
}

fn add_answer(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let (template, values) = machine.heap.uncons(state[0]).expect("made by evaluate");
    let Some(id) = machine.running_table() else { return Ok(Flow::Fail) };
    let is_full = match machine.add_answer(id, template, values)? {
        // A goal with no variables has one answer at most.
        Added::True => !template.is_compound() && machine.heap.deref(values) == Cell::NIL,
        Added::Undefined => false,
        Added::Refused => leave_rest_undefined(machine, id, template, values).map(|()| true)?,
    };
    if is_full && let Some(evaluation) = machine.tables.evaluation(id) {
        evaluation.is_full = true;
        let level = evaluation.level;
        machine.cut_softly_to(level);
    }
    Ok(Flow::Fail)
}

/// Ends a table that has its `max_answers` with one that says that any other may hold.
#[cold]
fn leave_rest_undefined(
    machine: &mut Machine,
    id: TableId,
    template: Cell,
    values: Cell,
) -> Result<()> {
    machine.tables.evaluation(id).into_iter().for_each(|it| it.max_answers = None);
    let general =
        machine.heap.functor(template).map_or(template, |it| machine.heap.most_general(it));
    let count = machine.heap.skip_list(values).0;
    let unknown: Vec<_> = (0..count).map(|_| machine.heap.new_var()).collect();
    let (values, cause) = (machine.heap.list(unknown), machine.atom("answer_count_restraint"));
    let delays = machine.heap.list([cause]);
    machine.set_note(Note::Delays, delays);
    machine.add_answer(id, general, values).map(|_| ())
}

/// Resumes one of the group's consumers each time that it is retried.
fn schedule(machine: &mut Machine, leader: &[Cell]) -> Result<Flow> {
    let Some(task) = machine.tables.next_task(leader[0].int_value()) else {
        return Ok(Flow::Fail);
    };
    machine.push_retry(schedule, leader);
    let consumer = match &task {
        &Task::Answer(id, number, _) => machine.tables.consumer(id, number),
        Task::Delay(_, consumer) => Some(consumer),
    };
    let Some(&Consumer { ref suspension, owner }) = consumer else { return Ok(Flow::Fail) };
    let (copy, level) = (suspension.restore(&mut machine.heap), machine.choice_level());
    match machine.tables.evaluation(owner) {
        Some(evaluation) if !evaluation.is_full => evaluation.level = level,
        _ => return Ok(Flow::Fail),
    }
    let suspension = machine.unpack(copy);
    let [template, values, delays, continuation] = parts(machine, suspension);
    machine.run_for_table(owner, delays);
    match task {
        Task::Answer(id, _, position) if !take(machine, id, position, template, values) => {
            return Ok(Flow::Fail);
        }
        Task::Answer(..) => {}
        Task::Delay(id, _) => machine.delay(Delay::Negation(id)),
    }
    machine.resume(continuation)
}

#[inline]
fn take(machine: &mut Machine, id: TableId, position: usize, template: Cell, values: Cell) -> bool {
    let is_undefined = machine.take_answer((id, position), template, values);
    if is_undefined == Some(true) {
        machine.delay(Delay::Answer(id, position));
    }
    is_undefined.is_some()
}

/// The table's own clauses are done. It is complete, unless it waits on an older one.
fn evaluated(machine: &mut Machine, state: Cell, outcome: Outcome) -> Result<Flow> {
    let [id, template, values, want] = parts(machine, state);
    if let Outcome::Raised(raised) = outcome {
        machine.tables.abandon(id.int_value());
        return Ok(Flow::Rethrow(raised));
    }
    let flow = consume(machine, id.int_value(), template, values, Want::of(want));
    free_retired_tables(machine);
    flow
}

fn consume(
    machine: &mut Machine,
    id: TableId,
    template: Cell,
    values: Cell,
    want: Want,
) -> Result<Flow> {
    if want == Want::Nothing {
        return Ok(Flow::Fail);
    }
    machine.note_table_use(id);
    let Some(table) = machine.tables.get(id) else { return Ok(Flow::Fail) };
    let (first, is_true) = (table.answers.next_from(0), table.answers.has_true_answer());
    match (&table.evaluation, want, first) {
        (_, Want::Negation, _) if is_true => Ok(Flow::Fail),
        (Some(evaluation), ..) => {
            let is_in_bag = evaluation.open_bags != machine.open_bags();
            let waiting = machine.running_table().filter(|_| !is_in_bag).zip(machine.capture());
            let (owner, continuation) = waiting.ok_or_else(|| {
                Error::permission("aggregate", "incomplete_table", Cell::int(id)).because(
                    "a tabled goal asks for all the solutions of a goal that depends on it in turn",
                )
            })?;
            let parts = [template, values, machine.note(Note::Delays), continuation];
            let suspension = machine.heap.compound(Atom::RET, &parts);
            let consumer = Consumer { suspension: machine.store(suspension, Layout::Any)?, owner };
            match want {
                Want::Negation => machine.tables.add_negation(id, consumer),
                _ => machine.tables.add_consumer(id, consumer),
            }
            Ok(Flow::Fail)
        }
        (None, Want::Negation, undefined) => {
            undefined.into_iter().for_each(|_| machine.delay(Delay::Negation(id)));
            Ok(Flow::Succeed)
        }
        (None, _, Some(first)) => {
            each_answer(machine, &[Cell::int(id), Cell::size(first), template, values])
        }
        (None, _, None) => Ok(Flow::Fail),
    }
}

#[inline(never)]
fn each_answer(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let &[id, position, template, values] = state else { unreachable!("left by consume") };
    let (table, position) = (id.int_value(), position.int_value() as usize);
    if let Some(next) = machine.tables.get(table).and_then(|it| it.answers.next_from(position + 1))
    {
        machine.push_retry(each_answer, &[id, Cell::size(next), template, values]);
    }
    Ok(take(machine, table, position, template, values).into())
}

fn free_retired_tables(machine: &mut Machine) {
    if machine.tables.needs_purge(machine.choice_level()) {
        let being_read = machine.waiting_retries(each_answer).map(Cell::int_value).collect();
        machine.tables.purge(&being_read);
    }
}
