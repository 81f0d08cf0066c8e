//! Named rules as text: a line for each family, with runs of numbers shortened.

use super::case::{Case, Named};
use super::page::{Page, file_and_line};
use crate::diagnostics::locate;
use crate::explain::call::Call;
use crate::explain::site::frame_of;
use crate::fd::blame::RuleId;
use crate::machine::Machine;
use crate::sort::LeanSort;
use crate::syntax::WriteOptions;
use crate::term::{Cell, Map, OrderedMap};
use std::ops::ControlFlow;

/// Fewer names in a row are all written.
const SHORTEST_RUN: usize = 4;
const LONGEST_NAME: usize = 400;

pub fn list(machine: &mut Machine, page: &mut Page, case: &Case, rules: &[RuleId]) {
    let mut lines = OrderedMap::<(usize, String), Vec<&Named>>::default();
    for named in rules.iter().filter_map(|&rule| case.named(rule)) {
        for &call in &named.calls {
            let members = lines.entry((named.family, place_of_rule(machine, call))).or_default();
            members
                .extend(members.last().is_none_or(|&it| !std::ptr::eq(it, named)).then_some(named));
        }
    }
    for ((_, place), members) in lines {
        let mut terms: Vec<Cell> = members.iter().map(|named| named.term(machine)).collect();
        terms.lean_sort_by(|&a, &b| machine.order().compare(a, b));
        let text = |term| name_text(machine, case, term);
        let mut items = Vec::new();
        for run in runs(machine, &terms) {
            match run {
                [first, .., last] if run.len() >= SHORTEST_RUN => {
                    items.push(format!("{}, … {}", text(*first), text(*last)))
                }
                _ => items.extend(run.iter().copied().map(text)),
            }
        }
        let is_shared = |outer: &Cell| {
            members.iter().all(|it| it.outer().is_some_and(|it| machine.heap.identical(it, *outer)))
        };
        if let (Some(outer), Some(last)) = (members[0].outer().filter(is_shared), items.last_mut())
        {
            *last += &format!("  (in {})", text(outer));
        }
        page.list(place, &items);
    }
}

/// Where its `named/2` was written, even inside another goal. Else where the goal was that led to it.
fn place_of_rule(machine: &mut Machine, call: Call) -> String {
    let Some(frame) = frame_of(machine, call) else { return "query".into() };
    let Some(located) = locate::goal(machine, frame, None) else { return "asserted".into() };
    let (heap, goal) = (&machine.heap, call.term(&machine.heap));
    let clause = call.ancestry(heap).find_map(|it| it.caller(heap).clause);
    let inner = located.goal.zip(clause).and_then(|((outer, read), clause)| {
        let found = heap.walk_pair((read.term, clause.term(heap)), false, |written, value| {
            let is_it = heap.functor(written) == heap.functor(goal) && heap.identical(value, goal);
            let differ = written.is_compound() && heap.functor(written) != heap.functor(value);
            if is_it || differ { ControlFlow::Break(written) } else { ControlFlow::Continue(()) }
        });
        locate::span_within(machine, &read, outer.term, found.break_value()?)
    });
    file_and_line(machine, located.place.source, inner.unwrap_or(located.place.span).start)
}

fn name_text(machine: &Machine, case: &Case, name: Cell) -> String {
    let word = |variable: Cell| {
        let known = case.snapshot.query_variables.iter().find(|it| it.1 == variable);
        (variable, known.map_or("_".into(), |it| it.0.clone()))
    };
    let words: Map<Cell, String> = machine.heap.variables(name).into_iter().map(word).collect();
    let options = WriteOptions {
        variable_names: Some(&words),
        max_bytes: LONGEST_NAME,
        priority: 999,
        ..WriteOptions::WRITEQ
    };
    machine.writer(options).text(name)
}

/// Splits names into runs, in each of which one and the same number counts up by one.
fn runs<'a>(machine: &Machine, mut names: &'a [Cell]) -> Vec<&'a [Cell]> {
    let mut runs = Vec::new();
    while !names.is_empty() {
        let mut steps = names.windows(2).map(|pair| step(machine, pair[0], pair[1]));
        let first = steps.next().flatten();
        let length = first.map_or(1, |_| 2 + steps.take_while(|&it| it == first).count());
        runs.extend(names.split_off(..if length >= SHORTEST_RUN { length } else { 1 }));
    }
    runs
}

/// Which of their parts is one more in `next`, if they differ in nothing else.
fn step(machine: &Machine, name: Cell, next: Cell) -> Option<usize> {
    let (mut position, mut found) = (0, None);
    let walk = machine.heap.walk_pair((name, next), false, |a, b| {
        position += 1;
        let is_next = a.as_int().zip(b.as_int()).is_some_and(|(a, b)| a + 1 == b);
        let fits = if is_next {
            found.replace(position).is_none()
        } else {
            a == b || !a.is_var() && machine.heap.same_root(a, b)
        };
        if fits { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    found.filter(|_| walk.is_continue())
}
