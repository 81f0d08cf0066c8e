//! Arithmetic that was passed on as a term, most often because `=` was written for `is`.

use super::Circumstances;
use crate::compile::PredId;
use crate::diagnostics::locate::{self, Located, Written};
use crate::diagnostics::{Place, suggest};
use crate::machine::{Frame, Machine};
use crate::syntax::ReadTerm;
use crate::term::{Cell, Functor, Term};

/// The operation of a term such as `N + 1`. A number must be in it, as `Key-Value` is no sum.
fn operation(machine: &Machine, term: Cell) -> Option<Functor> {
    let term = machine.heap.deref(term);
    let is_number = |&part: &Cell| matches!(machine.heap.view(part), Term::Number(_));
    let functor = machine.heap.functor(term)?;
    let is_function = machine.arithmetic.function(functor).is_some();
    (is_function && machine.heap.args(term).iter().any(is_number)).then_some(functor)
}

/// How to mend `goal`, if it is `Variable = Expression` with the `wanted` operation, or with any.
fn mended(machine: &Machine, text: &str, goal: Written, wanted: Option<Functor>) -> Option<String> {
    let ("=", &[result, expression]) = machine.parts(goal.term)? else { return None };
    let found = operation(machine, expression).filter(|_| machine.heap.deref(result).is_var())?;
    let (left, right) = text[goal.span.range()].split_once('=')?;
    wanted
        .is_none_or(|wanted| wanted == found)
        .then(|| format!("{} is {}", left.trim(), right.trim()))
        .filter(|fix| fix.len() < 60 && !fix.contains('\n'))
}

fn advice_in(
    machine: &Machine,
    place: Place,
    clause: &ReadTerm,
    wanted: Option<Functor>,
) -> Option<String> {
    let text = &machine.program.db.source(place.source).text;
    locate::goals_of(machine, clause).into_iter().find_map(|goal| {
        let fix = mended(machine, text, goal, wanted)?;
        let place = Place { span: goal.span, ..place }.file_and_line(&machine.program.db);
        Some(format!("the `=` at {place} computes nothing: to get a number, write `{fix}`"))
    })
}

/// Advice on the first goal of `pred` that has `=` where `is` would compute.
pub fn unified_in(machine: &mut Machine, pred: PredId, wanted: Option<Functor>) -> Option<String> {
    let rules = machine.program.db[pred].clauses.iter().filter(|clause| !clause.is_fact);
    rules.filter_map(|rule| rule.origin).collect::<Vec<_>>().into_iter().find_map(|origin| {
        let clause = machine.reread(origin.source, origin.offset as usize)?;
        advice_in(machine, Place { source: origin.source, span: clause.span }, &clause, wanted)
    })
}

/// Advice on a goal such as `count(N - 1)`, whose argument gets longer and not smaller.
pub fn passed_on(machine: &mut Machine, frame: Frame) -> Option<String> {
    let Located { place, goal, .. } = locate::goal(machine, frame, None)?;
    let (goal, clause) = goal?;
    let is_sum = |&arg: &Cell| operation(machine, arg).is_some();
    let position = machine.heap.args(goal.term).iter().position(is_sum)?;
    let span = clause.subterm_spans.of_argument(&machine.heap, goal.term, position)?;
    let sum = &machine.program.db.source(place.source).text[span.range()];
    Some(format!("an argument is not computed: write `Next is {sum}` first, and pass `Next`"))
}

impl Circumstances<'_> {
    /// Advice for a goal that needed a number, or a range of them, and got `culprit`.
    pub(super) fn uncomputed(&mut self, culprit: Cell) -> Option<String> {
        let machine = &mut *self.machine;
        let parts = match machine.parts(culprit)? {
            ("..", bounds) => bounds.to_vec(),
            _ => vec![culprit],
        };
        let wanted = parts.into_iter().find_map(|part| operation(machine, part))?;
        let here = self.located.and_then(|found| Some((found.place, found.goal.as_ref()?)));
        let has_it = |part| machine.heap.functor(part) == Some(wanted);
        if here.is_some_and(|(_, (goal, _))| machine.heap.contains(goal.term, has_it)) {
            return Some("an argument is not computed: get its value first, with `is`".into());
        }
        let nearby =
            here.and_then(|(place, (_, clause))| advice_in(machine, place, clause, Some(wanted)));
        let mut own = suggest::own_predicates(machine).collect::<Vec<_>>().into_iter();
        nearby
            .or_else(|| own.find_map(|pred| unified_in(machine, pred, Some(wanted))))
            .or(Some("only `is` computes: `=` and arguments pass arithmetic on as it is".into()))
    }
}
