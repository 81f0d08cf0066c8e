//! `why/1` and its kin: run a goal, keep the failure that got furthest, and explain that one.

mod ahead;
mod answers;
mod case;
mod dead_end;
mod failure;
pub mod hold;
mod log;
mod names;
mod page;
mod replay;
mod role;
mod rules;
mod story;
mod unnamed;

pub(super) use ahead::level as reading_level;
pub(super) use failure::{failed, variable_was_bound};
pub(super) use hold::holds_bindings;
pub(super) use log::share_cells;
pub(super) use replay::Reading;

use super::call::Call;
use super::{Observers, change};
use crate::builtins::io::{Content, Port};
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine, Note, Outcome};
use crate::term::{Atom, AtomMarks, Cell, Record};
use answers::Wanted;
use dead_end::DeadEnd;
use failure::{Rank, refused};
use role::Role;

/// A snapshot of the log.
struct Logged {
    log: Record,
    /// Whether it goes on to the model's labeling, or to the goal's end.
    is_whole: bool,
}

struct Furthest {
    rank: Rank,
    /// The count of inferences when it failed.
    time: u64,
    /// If it was the head of a clause that constraints refused, when its call began.
    head: Option<usize>,
    dead_end: DeadEnd,
    /// There is one if it was constraints that failed.
    model: Option<Logged>,
}

#[derive(Default)]
pub(super) struct Inquiry {
    /// What a program has asked for. `why/1` asks for nothing.
    wanted: Option<Wanted>,
    furthest: Option<Furthest>,
    /// What such a goal had posted when it succeeded.
    outcome: Option<Record>,
    inferences_before: u64,
    /// How many more list items [`log::mark_givens`] may look at.
    allowance: usize,
    cells_for_tests: usize,
    has_rules: bool,
    /// The count of inferences when the solver last said no to something about a variable.
    last_refusal: Option<u64>,
    ahead: ahead::Ahead,
}

impl Inquiry {
    fn records(&self) -> impl Iterator<Item = &Record> {
        let models = self.furthest.iter().flat_map(|furthest| &furthest.model);
        models.map(|model| &model.log).chain(&self.outcome)
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.records().for_each(|record| marks.mark(record.cells()));
    }

    pub fn memory_bytes(&self) -> usize {
        self.records().map(Record::memory_bytes).sum()
    }
}

fn inquiry(machine: &mut Machine) -> Option<&mut Inquiry> {
    Observers::of(machine).inquiries.last_mut()
}

/// Gives what is to happen in the place of the call, unless that is to run.
pub(super) fn called(machine: &mut Machine, call: Call) -> Result<Option<Flow>> {
    let Some(allowance) = inquiry(machine).map(|it| it.allowance) else { return Ok(None) };
    let (role, goal) = (role::assign(machine, call), call.term(&machine.heap));
    Rank::assign(machine, call);
    if ahead::passes_over(machine, call, role)? {
        return Ok(Some(Flow::Succeed));
    }
    let allowance = log::mark_givens(machine, goal, allowance);
    if let Some(inquiry) = inquiry(machine) {
        (inquiry.allowance, inquiry.has_rules) =
            (allowance, inquiry.has_rules || role == Role::Rule);
    }
    let outcome = hold::prepare(machine, call, role)?;
    if role == Role::Constraint {
        log::add(machine, goal, Some(call));
    }
    let Some(holds) = outcome else { return Ok(None) };
    Ok(Some((holds || failed(machine, call)?).into()))
}

pub(super) fn exited(machine: &mut Machine, call: Call) -> Result<()> {
    match Role::of(&machine.heap, call) {
        Role::Rule => hold::adopt_bindings(machine, call),
        _ => Ok(()),
    }
}

/// The notes that an inquiry starts afresh.
const OWN_NOTES: [Note; 5] =
    [Note::Scope, Note::Constraints, Note::Givens, Note::Asked, Note::Condition];

builtins! {
    /// Calls `Goal` once, and writes why it fails: the rules or constraints that conflict and what
    /// to give up, or else the goal that got furthest and what stopped it. It succeeds either way.
    #[meta = "0"]
    fn why(machine, goal: Goal) -> Flow {
        inquire(machine, goal, None, Cell::NIL)
    }

    /// Calls `Goal`. To `why/1`, `conflict/2` and `relaxation/2`, the constraints that it posts are
    /// the rule `Name`, which is any term.
    #[meta = "? 0"]
    fn named(_machine, name: Cell, goal: Goal) -> Flow {
        _ = name;
        Ok(Flow::Call(goal))
    }

    /// `Names` are rules of `Goal`, given by `named/2`, that cannot hold together. None can be left
    /// out, unless it is their totals that conflict. Other sets come on backtracking.
    #[meta = "0 ?"]
    fn conflict(machine, goal: Goal, names: Cell) -> Flow {
        inquire(machine, goal, Some(Wanted::Conflict), names)
    }

    /// `Names` are rules of `Goal`, given by `named/2`, without which its constraints have a
    /// solution. The smallest set that is found comes first, and others on backtracking.
    #[meta = "0 ?"]
    fn relaxation(machine, goal: Goal, names: Cell) -> Flow {
        inquire(machine, goal, Some(Wanted::Relaxation), names)
    }
}

fn inquire(machine: &mut Machine, goal: Goal, wanted: Option<Wanted>, names: Cell) -> Result<Flow> {
    let asked = machine.heap.list(machine.heap.variables(goal.term));
    let earlier = machine.constraints_of(goal.term)?.1;
    let outer = machine.heap.list(OWN_NOTES.map(|note| machine.note(note)));
    let state = machine.heap.compound(Atom::CALL, &[outer, asked, names]);
    OWN_NOTES.into_iter().for_each(|note| machine.set_note(note, Cell::NIL));
    machine.set_note(Note::Asked, asked);
    earlier.into_iter().for_each(|constraint| log::add(machine, constraint, None));
    let (inferences_before, allowance) = (machine.inferences(), log::FIRST_ALLOWANCE);
    let inquiry = Inquiry { wanted, inferences_before, allowance, ..Inquiry::default() };
    change(machine, |observers| observers.inquiries.push(inquiry));
    let flow = machine.call_once(goal, conclude, state);
    machine.then(succeeded, Cell::NIL);
    Ok(flow)
}

/// For a program, the goal's bindings are undone by an exception.
fn succeeded(machine: &mut Machine, _: &[Cell]) -> Result<Flow> {
    if ahead::level(machine).is_some() {
        return Err(ahead::stop(machine, true));
    }
    let entries: Vec<_> = log::entries(machine).collect();
    if inquiry(machine).is_some_and(|inquiry| inquiry.wanted.is_none()) {
        machine.push_retry(failure::failed_at_last, &[]);
        return Ok(hold::release_all(machine, &entries).into());
    }
    let is_fixed = |variable: Cell| machine.held_value(variable).is_some();
    if entries.iter().all(|entry| machine.heap.variables(entry.goal).into_iter().all(is_fixed)) {
        machine.set_note(Note::Constraints, Cell::NIL);
    }
    let log = log::snapshot(machine);
    inquiry(machine).into_iter().for_each(|inquiry| inquiry.outcome = Some(log.clone()));
    Err(Error::ball(machine.atom("$read")))
}

fn conclude(machine: &mut Machine, state: Cell, outcome: Outcome) -> Result<Flow> {
    let inquiry = change(machine, |observers| observers.inquiries.pop()).expect("begun by inquire");
    let [outer, asked, names] = machine.heap.args_of(state, Atom::CALL).expect("left by inquire");
    for (note, value) in OWN_NOTES.into_iter().zip(machine.heap.list_items(outer).0) {
        machine.set_note(note, value);
    }
    let (dead_end, model) = match (inquiry.outcome, outcome, inquiry.furthest) {
        (Some(log), ..) => (None, Some(Logged { log, is_whole: true })),
        (_, Outcome::Raised(raised), _) => return Ok(Flow::Rethrow(raised)),
        (_, Outcome::Succeeded, _) => return write(machine, "The goal succeeds.\n"),
        (_, Outcome::Failed, furthest) => {
            furthest.map_or((None, None), |it| (Some(it.dead_end), it.model))
        }
    };
    let state = match (inquiry.wanted, &model, dead_end) {
        (Some(_), None, _) => return Ok(Flow::Fail),
        (Some(wanted), Some(model), end) => {
            wanted.state(machine, asked, names, model.is_whole, end.is_some())
        }
        (None, _, None) => return write(machine, "The goal fails, in a library.\n"),
        (None, model, Some(dead_end)) => {
            let text = dead_end.text(machine);
            let Some(model) = model else { return write(machine, &text) };
            let effort = machine.inferences() - inquiry.inferences_before;
            story::state(machine, &text, dead_end.times, effort, model.is_whole)
        }
    };
    let log = machine.heap.restore(&model.expect("the others have returned").log);
    replay::begin(machine, log, state)
}

/// Goes on once the constraints in `log` have been read, with the state that was left for that.
fn after_replay(
    machine: &mut Machine,
    log: Cell,
    state: Cell,
    readings: Vec<Reading>,
) -> Result<Flow> {
    let case = case::Case::new(machine, log, readings);
    match machine.parts(state) {
        Some(("why", _)) => story::tell(machine, &case, state),
        _ => answers::give(machine, &case, log, state),
    }
}

fn write(machine: &mut Machine, text: &str) -> Result<Flow> {
    let port = Port::output(machine, None, Content::Text)?;
    port.writing(machine, |output| output.fresh_line())?;
    let is_written = port.write(machine, &crate::diagnostics::harmless(text))?;
    // More may follow, after a long search.
    port.writing(machine, |output| output.flush())?;
    Ok(is_written.into())
}
