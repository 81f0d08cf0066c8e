//! What `why/1` says of constraints that fail: what conflicts, and what to give up.

use super::case::{Case, Stopped};
use super::dead_end::repeats;
use super::page::Page;
use super::unnamed::Unnamed;
use super::{rules, write};
use crate::error::Result;
use crate::explain::with_commas;
use crate::fd::blame::{Conflict, Findings, RuleId, SECOND, Totals};
use crate::machine::{Flow, Machine};
use crate::sort::LeanSort;
use crate::term::{Cell, Term};

/// The work that a least conflict is worth, and a relaxation: so much, and more for each inference
/// that the goal took.
const PATIENCE: [u64; 2] = [20 * SECOND, 8 * SECOND];
const PATIENCE_AN_INFERENCE: u64 = 40;
const CHOICES: usize = 3;

pub const PARTLY_READ: &str =
    "only a part of the model could be read, so the rest may call for giving up more";

/// `dead_end` is written if the constraints turn out not to conflict.
pub fn state(
    machine: &mut Machine,
    dead_end: &str,
    times: u64,
    effort: u64,
    is_whole: bool,
) -> Cell {
    let [times, effort, is_whole] = [times, effort, is_whole.into()].map(|it| Cell::int(it as i64));
    let dead_end = machine.heap.string(dead_end);
    machine.term("why", &[dead_end, times, effort, is_whole])
}

/// The conflict, and whether the search for it was stopped.
fn settle_for(
    found: std::result::Result<Option<Conflict>, Stopped>,
) -> Result<(Option<Conflict>, bool)> {
    match found {
        Ok(conflict) => Ok((conflict, false)),
        Err(Stopped { suspects: rules, can_go_on: true, .. }) if !rules.is_empty() => {
            Ok((Some(Conflict { rules, is_least: false, totals: None }), true))
        }
        Err(stopped) => Err(stopped.error),
    }
}

/// What [`state`] has kept of the goal's failure.
struct Failure {
    dead_end: String,
    times: u64,
    /// For a conflict, and for relaxations.
    patience: [Option<u64>; 2],
    is_whole: bool,
}

pub fn tell(machine: &mut Machine, case: &Case, state: Cell) -> Result<Flow> {
    let &[dead_end, times, effort, is_whole] = machine.heap.args(state) else {
        unreachable!("made by state")
    };
    let Term::String(dead_end) = machine.heap.view(dead_end) else { unreachable!("made by state") };
    let failure = Failure {
        dead_end: dead_end.to_owned(),
        times: times.int_value() as u64,
        patience: PATIENCE.map(|it| Some(it + effort.int_value() as u64 * PATIENCE_AN_INFERENCE)),
        is_whole: is_whole == Cell::int(1) && case.is_exact,
    };
    if case.named.is_empty() {
        tell_unnamed(machine, case, &failure)
    } else {
        tell_named(machine, case, &failure)
    }
}

fn tell_named(machine: &mut Machine, case: &Case, failure: &Failure) -> Result<Flow> {
    let found = case.ask(machine, failure.patience[0], |inquest| {
        inquest.conflict(&case.unnamed, &case.named, &mut Findings::default())
    });
    let (conflict, is_stopped) = match settle_for(found)? {
        (None, _) => return write(machine, &failure.dead_end),
        (Some(it), _) if it.rules.is_empty() => return tell_unnamed(machine, case, failure),
        (Some(conflict), is_stopped) => (conflict, is_stopped),
    };
    let mut list = |page: &mut Page, set: &[RuleId]| rules::list(machine, page, case, set);
    let subjects = ["this rule cannot hold", "these rules cannot all hold"];
    let mut page = describe(&conflict, subjects, is_stopped, &mut list);
    repeats(&mut page, failure.times);
    let mut text = page.text();
    if conflict.rules.iter().any(|&it| case.named(it).is_some_and(|it| it.is_false))
        && failure.times == 1
    {
        text = text + "\n" + &failure.dead_end;
    }
    let written = write(machine, &text)?;
    if is_stopped { Ok(written) } else { advise(machine, case, conflict, failure) }
}

fn tell_unnamed(machine: &mut Machine, case: &Case, failure: &Failure) -> Result<Flow> {
    let mut unnamed = Unnamed::new(machine, case);
    let found = case.ask(machine, failure.patience[0], |inquest| {
        inquest.conflict_by_tiers(&unnamed.kept, &unnamed.tiers)
    });
    let (conflict, is_stopped) = settle_for(found)?;
    let Some(conflict) = conflict.filter(|it| !it.rules.is_empty()) else {
        return write(machine, &failure.dead_end);
    };
    let is_brief = conflict.totals.is_some();
    let mut list = |page: &mut Page, set: &[RuleId]| unnamed.list(machine, page, set, is_brief);
    let subjects = ["this cannot hold", "these cannot all hold"];
    let mut page = describe(&conflict, subjects, is_stopped, &mut list);
    if !case.named.is_empty() {
        page.sentence("No named rule is to blame, so giving one up would not help.");
    }
    repeats(&mut page, failure.times);
    write(machine, &page.text())
}

fn signed(number: i64) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, with_commas(number.unsigned_abs()))
}

/// `subjects` has the words for one member and for several.
fn describe(
    conflict: &Conflict,
    subjects: [&str; 2],
    is_stopped: bool,
    list: &mut dyn FnMut(&mut Page, &[RuleId]),
) -> Page {
    let mut page = Page::default();
    if let Some(Totals { summed, stated, is_floor, opposed, implied, .. }) = &conflict.totals {
        let sides = [("need", "at least"), ("allow", "at most")];
        let [(own_verb, own), (verb, other)] =
            [sides[usize::from(!is_floor)], sides[usize::from(*is_floor)]];
        let [stated, implied] = [*stated, *implied].map(signed);
        page.sentence(format!(
            "The goal fails because the totals do not fit. Together, these {own_verb} {own} {stated}:"
        ));
        list(&mut page, summed);
        page.sentence(match opposed.len() {
            0 => format!("But the rest of the model {verb}s {other} {implied}."),
            1 => format!("But this {verb}s {other} {implied}:"),
            _ => format!("But these {verb} {other} {implied}:"),
        });
        list(&mut page, opposed);
        return page;
    }
    page.sentence(format!(
        "The goal fails because {}:",
        subjects[usize::from(conflict.rules.len() > 1)]
    ));
    list(&mut page, &conflict.rules);
    if is_stopped {
        page.sentence(
            "The search was stopped, so this set may not be least: some may play no part.",
        );
    } else if !conflict.is_least {
        page.sentence(
            "Finding out took too long, so this set may not be least: some may play no part.",
        );
    }
    page
}

fn advise(
    machine: &mut Machine,
    case: &Case,
    conflict: Conflict,
    failure: &Failure,
) -> Result<Flow> {
    let mut findings = Findings::from(conflict);
    let asked = case.ask(machine, failure.patience[1], |it| {
        it.relax(&case.unnamed, &case.named, &mut findings, CHOICES)
    });
    if let Err(Stopped { error, can_go_on: false, .. }) = asked {
        return Err(error);
    }
    let mut page = Page::default();
    findings.relaxations.lean_sort_by_key(Vec::len);
    for (at, relaxation) in findings.relaxations.iter().enumerate() {
        page.sentence(if at == 0 { "There is a solution if you give up:" } else { "Or instead:" });
        rules::list(machine, &mut page, case, relaxation);
    }
    if findings.relaxations.is_empty() {
        page.sentence("The search for what to give up was stopped before it found anything.");
    } else if !failure.is_whole {
        page.sentence(format!("But {PARTLY_READ}."));
    }
    write(machine, &format!("\n{}", page.text()))
}
