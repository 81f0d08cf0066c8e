//! The branches of a labeling, as the solver reports them.

use super::node::Node;
use super::{Growing, height, is_growing};
use crate::explain::Observers;
use crate::explain::sketch::{ITEMS, Unnamed, query_names, sketch};
use crate::fd::{Event, Int, Restriction, Store};
use crate::machine::{Machine, Note, Spectator};
use crate::term::Cell;

struct Labeling {
    items: Vec<Cell>,
    /// The height of the present node in the tree.
    height: usize,
    /// The height at which each open choice was made.
    forks: Vec<usize>,
}

pub fn spectator(machine: &mut Machine, list: Cell) -> Option<Box<dyn Spectator>> {
    is_growing(machine).then(|| {
        let items = machine.heap.list_items(list).0;
        Box::new(Labeling { items, height: height(machine), forks: Vec::new() }) as _
    })
}

impl Spectator for Labeling {
    fn see(&mut self, machine: &mut Machine, store: &Store, event: Event) {
        match event {
            Event::First { depth, position, branch, goes_on } => {
                if goes_on {
                    // Its next value is drawn beside the last.
                    self.withdraw_newest(machine);
                }
                self.forks.truncate(depth);
                self.forks.push(self.height);
                self.add(machine, store, position, branch.restriction, branch.value);
            }
            Event::Second { depth, position, branch } => {
                self.height = self.forks.get(depth).copied().unwrap_or(self.height);
                self.forks.truncate(depth);
                self.add(machine, store, position, branch.restriction, branch.value);
            }
            Event::Skipped { depth } => {
                if let Some(growing) = growing(machine) {
                    growing.back_to(self.forks[depth]).skip_the_rest();
                }
            }
            Event::Settled { position } => {
                if let Some(value) = value_of(machine, store, self.items[position]) {
                    self.withdraw_newest(machine);
                    self.add(machine, store, position, Restriction::Equal, &value);
                }
            }
        }
    }

    fn hand_over(&mut self, machine: &mut Machine, depth: usize) {
        let height = self.forks.get(depth).copied().unwrap_or(self.height);
        machine.set_note(Note::Branch, Cell::size(height));
    }
}

impl Labeling {
    fn add(
        &mut self,
        machine: &mut Machine,
        store: &Store,
        position: usize,
        restriction: Restriction,
        value: &Int,
    ) {
        let sign = match restriction {
            Restriction::Equal => "=",
            Restriction::NotEqual => "≠",
            Restriction::AtMost => "≤",
            Restriction::Above => ">",
        };
        let name = query_names(machine).remove(&self.items[position]);
        let name = name.unwrap_or_else(|| format!("x{}", position + 1));
        let top = machine.heap.top();
        let shown = |&item: &Cell| match value_of(machine, store, item) {
            Some(value) => machine.solver_int_term(&value),
            None => item,
        };
        // One more than a sketch shows, so that it says when there are more.
        let items: Vec<_> = self.items.iter().take(ITEMS + 1).map(shown).collect();
        let terms = [machine.solver_int_term(value), machine.heap.list(items)];
        let [value, list] = terms.map(|term| sketch(machine, term, Unnamed::Blank));
        machine.release_heap(top);
        let label = format!("{name} {sign} {value}");
        let detail = format!("{label}, labeling {list}");
        if let Some(growing) = growing(machine) {
            self.height = growing.grow(self.height, Node::new(label, detail, true));
        }
    }

    /// Takes back the newest branch, unless a woken goal has grown it.
    fn withdraw_newest(&mut self, machine: &mut Machine) {
        if let Some(Growing(nodes)) = growing(machine)
            && nodes.len() == self.height + 1
            && nodes.pop_if(|newest| self.height > 0 && newest.branches.is_empty()).is_some()
        {
            self.height -= 1;
        }
    }
}

fn growing(machine: &mut Machine) -> Option<&mut Growing> {
    Observers::of(machine).tree.as_mut()
}

fn value_of(machine: &Machine, store: &Store, variable: Cell) -> Option<Int> {
    store.value(machine.known_solver_var(variable)?)
}
