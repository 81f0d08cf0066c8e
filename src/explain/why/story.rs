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
    let [times, effort, is_whole] =
        [times, effort, is_whole.into()].map(|it| Cell::size(it as usize));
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

pub fn tell(machine: &mut Machine, case: &Case, state: Cell) -> Result<Flow> {
    let &[dead_end, times, effort, is_whole] = machine.heap.args(state) else {
        unreachable!("made by state")
    };
    let Term::String(dead_end) = machine.heap.view(dead_end) else { unreachable!("made by state") };
    let (dead_end, extra) =
        (dead_end.to_owned(), effort.int_value() as u64 * PATIENCE_AN_INFERENCE);
    let [for_conflict, for_relaxation] = PATIENCE.map(|it| Some(it + extra));
    let mut page = Page::default();
    if !case.named.is_empty() {
        let found = case.ask(machine, for_conflict, |inquest| {
            inquest.conflict(&case.unnamed, &case.named, &mut Findings::default())
        });
        let (Some(conflict), is_stopped) = settle_for(found)? else {
            return write(machine, &dead_end);
        };
        if !conflict.rules.is_empty() {
            let mut list = |page: &mut Page, set: &[RuleId]| rules::list(machine, page, case, set);
            let subjects = ["this rule cannot hold", "these rules cannot all hold"];
            describe(&mut page, &conflict, subjects, is_stopped, &mut list);
            repeats(&mut page, times.int_value() as u64);
            let is_false =
                conflict.rules.iter().any(|&it| case.named(it).is_some_and(|it| it.is_false));
            let cause = dead_end
                .strip_prefix("The goal fails. ")
                .filter(|_| is_false && times == Cell::int(1));
            let text = page.text() + &cause.map_or(String::new(), |cause| format!("\n{cause}"));
            let written = write(machine, &text)?;
            let is_whole = is_whole == Cell::int(1) && case.is_exact;
            return if is_stopped {
                Ok(written)
            } else {
                advise(machine, case, conflict, for_relaxation, is_whole)
            };
        }
    }
    let mut unnamed = Unnamed::new(machine, case);
    let found =
        case.ask(machine, for_conflict, |it| it.conflict_by_tiers(&unnamed.kept, &unnamed.tiers));
    let (conflict, is_stopped) = settle_for(found)?;
    let Some(conflict) = conflict.filter(|it| !it.rules.is_empty()) else {
        return write(machine, &dead_end);
    };
    let is_brief = conflict.totals.is_some();
    let mut list = |page: &mut Page, set: &[RuleId]| unnamed.list(machine, page, set, is_brief);
    describe(
        &mut page,
        &conflict,
        ["this cannot hold", "these cannot all hold"],
        is_stopped,
        &mut list,
    );
    if !case.named.is_empty() {
        page.sentence("No named rule is to blame, so giving one up would not help.");
    }
    repeats(&mut page, times.int_value() as u64);
    write(machine, &page.text())
}

fn signed(number: i64) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, with_commas(number.unsigned_abs()))
}

/// `subjects` has the words for one member and for several.
fn describe(
    page: &mut Page,
    conflict: &Conflict,
    subjects: [&str; 2],
    is_stopped: bool,
    list: &mut dyn FnMut(&mut Page, &[RuleId]),
) {
    if let Some(Totals { summed, stated, is_floor, opposed, implied, .. }) = &conflict.totals {
        let sides = [("need", "at least"), ("allow", "at most")];
        let [(own_verb, own), (verb, other)] =
            [sides[usize::from(!is_floor)], sides[usize::from(*is_floor)]];
        let [stated, implied] = [*stated, *implied].map(signed);
        page.sentence(format!(
            "The goal fails because the totals do not fit. Together, these {own_verb} {own} {stated}:"
        ));
        list(page, summed);
        page.sentence(match opposed.len() {
            0 => format!("But the rest of the model {verb}s {other} {implied}."),
            1 => format!("But this {verb}s {other} {implied}:"),
            _ => format!("But these {verb} {other} {implied}:"),
        });
        return list(page, opposed);
    }
    page.sentence(format!(
        "The goal fails because {}:",
        subjects[usize::from(conflict.rules.len() > 1)]
    ));
    list(page, &conflict.rules);
    if is_stopped {
        page.sentence(
            "The search was stopped, so this set may not be least: some may play no part.",
        );
    } else if !conflict.is_least {
        page.sentence(
            "Finding out took too long, so this set may not be least: some may play no part.",
        );
    }
}

fn advise(
    machine: &mut Machine,
    case: &Case,
    conflict: Conflict,
    patience: Option<u64>,
    is_whole: bool,
) -> Result<Flow> {
    let mut findings = Findings::from(conflict);
    let asked = case
        .ask(machine, patience, |it| it.relax(&case.unnamed, &case.named, &mut findings, CHOICES));
    if let Err(Stopped { error, can_go_on: false, .. }) = asked {
        return Err(error);
    }
    let mut page = Page::default();
    findings.relaxations.sort_by_key(Vec::len);
    for (at, relaxation) in findings.relaxations.iter().enumerate() {
        page.sentence(if at == 0 { "There is a solution if you give up:" } else { "Or instead:" });
        rules::list(machine, &mut page, case, relaxation);
    }
    if findings.relaxations.is_empty() {
        page.sentence("The search for what to give up was stopped before it found anything.");
    } else if !is_whole {
        page.sentence(format!("But {PARTLY_READ}."));
    }
    write(machine, &format!("\n{}", page.text()))
}
