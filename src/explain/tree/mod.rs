//! The tree of a search. A branch is one way for a goal to go on that had several: a clause, a side
//! of a disjunction, a solution of one of the system's predicates, or a value in labeling.
//!
//! The search is depth first, so the branches that can still grow are a stack. Its height is a
//! note that backtracking restores, and whatever stands above that is finished, and is folded.

mod labeling;
mod node;
mod svg;

pub(super) use labeling::spectator;

use super::call::{Call, Clause, Field, Kind, Scope};
use super::sketch::{Unnamed, sketch};
use super::{Observers, change};
use crate::machine::{Machine, Note};
use crate::term::{Atom, Cell};
use node::{Counts, Node};

/// The system's predicates whose own searches are one step of the tree.
const SELF_CONTAINED: &[&str] = &[
    "\\+",
    "not",
    "findall",
    "findnsols",
    "forall",
    "bagof",
    "setof",
    "aggregate",
    "aggregate_all",
];

/// The branches from the root to the newest.
#[derive(Clone)]
pub(super) struct Growing(Vec<Node>);

impl Growing {
    pub fn memory_bytes(&self) -> usize {
        /// For a node's texts, and its finished branches.
        const HELD: usize = 400;
        self.0.len() * (size_of::<Node>() + HELD)
    }

    /// Adds a branch to the one at `height`, and gives its own height.
    fn grow(&mut self, height: usize, node: Node) -> usize {
        self.back_to(height);
        self.0.push(node);
        self.0.len() - 1
    }

    /// Finishes the branches above `height`, and gives the one there.
    fn back_to(&mut self, height: usize) -> &mut Node {
        while let Some(done) = (self.0.len() > height + 1).then(|| self.0.pop()).flatten() {
            let depth = self.0.len();
            self.0[depth - 1].adopt(done, depth);
        }
        self.0.last_mut().expect("the root stays")
    }
}

/// A finished tree.
pub struct Tree(Node);

impl Tree {
    /// `title` is the query, and `is_whole` whether the search came to its end.
    pub fn svg(&self, title: &str, is_whole: bool) -> String {
        svg::draw(&self.0, title, &self.summary(is_whole))
    }

    pub fn summary(&self, is_whole: bool) -> String {
        let Counts { branches, .. } = self.0.counts;
        let branches = format!(
            "{} {}",
            super::with_commas(branches),
            if branches == 1 { "branch" } else { "branches" }
        );
        let [failures, solutions] = self.0.counts.words();
        format!(
            "{branches}, {failures}, {solutions}{}{}",
            self.0.counts.skipped_words(),
            if is_whole { "" } else { " (stopped early)" }
        )
    }
}

/// Records the search of the next query.
pub fn begin(machine: &mut Machine) {
    change(machine, |observers| observers.tree = Some(Growing(vec![Node::default()])));
}

/// Marks the answer that has just been found.
pub fn add_solution(machine: &mut Machine) {
    let height = height(machine);
    if let Some(growing) = &mut Observers::of(machine).tree {
        growing.back_to(height).add_solution();
    }
}

/// Stops recording.
pub fn finish(machine: &mut Machine, is_whole: bool) -> Option<Tree> {
    let tree = so_far(machine, is_whole);
    change(machine, |observers| observers.tree = None);
    tree
}

/// Unless the search `is_whole`, its newest branch is not known to fail.
pub fn so_far(machine: &mut Machine, is_whole: bool) -> Option<Tree> {
    let mut growing = Observers::of(machine).tree.clone()?;
    if !is_whole {
        growing.back_to(growing.0.len()).leave_open();
    }
    Some(Tree(std::mem::take(growing.back_to(0)).into_root()))
}

fn height(machine: &Machine) -> usize {
    machine.note(Note::Branch).as_int().map_or(0, |height| height as usize)
}

/// Whether a choice that is made in `scope` is drawn.
fn is_drawn(machine: &mut Machine, scope: Scope) -> bool {
    let is_hidden = |call: Call| call.get(&machine.heap, Field::Branch) == Cell::NIL;
    !scope.call.is_some_and(is_hidden) && Observers::of(machine).tree.is_some()
}

fn is_growing(machine: &mut Machine) -> bool {
    is_drawn(machine, Scope::present(machine))
}

fn grow(machine: &mut Machine, node: Node) {
    let height = height(machine);
    let Some(growing) = &mut Observers::of(machine).tree else { return };
    let height = growing.grow(height, node);
    machine.set_note(Note::Branch, Cell::size(height));
}

pub(super) fn called(machine: &mut Machine, call: Call) {
    let goal = call.term(&machine.heap);
    let is_self_contained = call.kind(&machine.heap) == Kind::System
        && machine.parts(goal).is_some_and(|(name, _)| SELF_CONTAINED.contains(&name));
    let height = (!is_self_contained && is_growing(machine)).then(|| height(machine));
    call.set(&mut machine.heap, Field::Branch, height.map_or(Cell::NIL, Cell::size));
    let args = machine.heap.args(goal).iter().take(32).rev();
    let unbound =
        args.fold(0, |mask, &arg| mask << 1 | usize::from(machine.heap.deref(arg).is_var()));
    call.set(&mut machine.heap, Field::Unbound, Cell::size(unbound));
}

/// The text of the values that a call gave its unbound arguments: the atomic ones, or the rest.
fn chosen(machine: &mut Machine, call: Call, atomic: bool) -> Option<String> {
    let (heap, unbound) = (&machine.heap, call.number(&machine.heap, Field::Unbound));
    let args = heap.args(call.term(heap)).iter().take(32).enumerate();
    let bound = args.filter(|(position, _)| unbound >> position & 1 == 1);
    let is_atomic = |value: Cell| !value.is_compound() && value != Cell::NIL;
    let values = bound.map(|(_, &arg)| heap.deref(arg));
    let values: Vec<_> = values.filter(|&it| !it.is_var() && is_atomic(it) == atomic).collect();
    let texts = values.into_iter().map(|value| sketch(machine, value, Unnamed::Blank));
    texts.reduce(|all, text| all + ", " + &text)
}

pub(super) fn take_clause(machine: &mut Machine, call: Call, clause: Clause) {
    if !is_growing(machine) {
        return;
    }
    let (goal, origin) = (call.term(&machine.heap), clause.origin(&machine.heap));
    let is_fact = clause.head_and_body(&machine.heap)[1] == Atom::TRUE.into();
    let values = chosen(machine, call, true)
        .or_else(|| is_fact.then(|| chosen(machine, call, false)).flatten());
    let is_telling = values.is_some();
    let label = values.unwrap_or_else(|| {
        let name = machine.parts(goal).map_or("", |(name, _)| name);
        let line =
            origin.map(|it| machine.program.db.source(it.source).line_at(it.offset as usize));
        line.map_or(name.into(), |line| format!("{name}:{line}"))
    });
    let node = Node::new(label, sketch(machine, goal, Unnamed::Blank), is_telling);
    grow(machine, node);
}

pub(super) fn take_solution(machine: &mut Machine, call: Call) {
    // If the choice was made further in, that has its branch.
    let before = call.get(&machine.heap, Field::Branch);
    let is_new = before == Cell::NIL || before == Cell::size(height(machine));
    if is_new && is_drawn(machine, call.caller(&machine.heap)) {
        let detail = sketch(machine, call.term(&machine.heap), Unnamed::Blank);
        let values = chosen(machine, call, true);
        let is_telling = values.is_some();
        let label = values.or_else(|| chosen(machine, call, false));
        grow(machine, Node::new(label.unwrap_or_else(|| detail.clone()), detail, is_telling));
    }
}

/// `goals` are one side of a disjunction.
pub(super) fn take_disjunct(machine: &mut Machine, goals: Cell) {
    let is_plain_disjunction = machine
        .heap
        .args_of(goals, Atom::SEMICOLON)
        .is_some_and(|[left, _]| !matches!(machine.parts(left), Some(("->" | "*->", [_, _]))));
    if is_growing(machine) && !is_plain_disjunction {
        let first = machine.heap.args_of(goals, Atom::COMMA).map_or(goals, |[first, _]| first);
        let [label, detail] = [first, goals].map(|term| sketch(machine, term, Unnamed::Blank));
        grow(machine, Node::new(label, detail, true));
    }
}
