//! What to call the variables of a conflict: by the program's own names for them, or for the lists
//! and grids that hold them. The names nearest to the query win.

use super::log::Snapshot;
use crate::explain::call::Clause;
use crate::explain::site::frame_of;
use crate::machine::Machine;
use crate::sort::LeanSort;
use crate::term::{Cell, Heap, Map, Set};
use std::ops::ControlFlow;

/// The lists of deeper clauses are only the tails of a model's, and too many to look through.
const DEEPEST_LISTS: usize = 8;

/// A variable of the program whose value is a list, or a list of lists.
struct Holder {
    name: String,
    is_nested: bool,
    /// The length of a row, if it is a grid.
    width: Option<usize>,
    items: Vec<Cell>,
    positions: Map<Cell, usize>,
}

impl Holder {
    fn of(heap: &Heap, name: String, value: Cell) -> Option<Holder> {
        let outer = heap.list_items(value).0;
        let width = heap.skip_list(*outer.first()?).0;
        let is_nested =
            width > 0 && outer.iter().all(|&row| heap.skip_list(row) == (width, Cell::NIL));
        let items: Vec<_> = match is_nested {
            true => outer.iter().flat_map(|&row| heap.list_items(row).0).collect(),
            false => outer,
        };
        // A flat list is taken for a square only at the sizes of a sudoku.
        let side = items.len().isqrt();
        let is_square = side >= 9 && side.isqrt().pow(4) == items.len();
        let width = if is_nested { Some(width) } else { is_square.then_some(side) };
        let positions = items.iter().copied().zip(0..items.len()).rev().collect();
        Some(Holder { name, is_nested, width, items, positions })
    }

    /// Both from 1.
    fn row_and_column(&self, item: Cell) -> Option<(usize, usize)> {
        let (position, width) = (self.positions.get(&item).filter(|_| item.is_var())?, self.width?);
        Some((position / width + 1, position % width + 1))
    }

    fn name_of(&self, item: Cell) -> Option<String> {
        Some(match self.row_and_column(item).filter(|_| self.is_nested) {
            Some((row, column)) => format!("{}[{row},{column}]", self.name),
            None => format!("{}[{}]", self.name, self.positions.get(&item)? + 1),
        })
    }

    /// Words for `items`, if they are all of it, or a rectangle of a grid.
    fn part(&self, items: &[Cell]) -> Option<String> {
        if items.len() == self.items.len() {
            return (!self.is_nested && items == self.items).then(|| self.name.clone());
        }
        let cells: Set<_> =
            items.iter().map(|&item| self.row_and_column(item)).collect::<Option<_>>()?;
        let extent = |of: fn(&(usize, usize)) -> usize| {
            Some((cells.iter().map(of).min()?, cells.iter().map(of).max()?))
        };
        let ((top, bottom), (left, right)) = (extent(|cell| cell.0)?, extent(|cell| cell.1)?);
        let (width, height) = (right - left + 1, bottom - top + 1);
        let words = match (height, width) {
            _ if width * height != items.len() || cells.len() != items.len() => return None,
            (1, _) if Some(width) == self.width => format!("row {top}"),
            (_, 1) if Some(self.items.len() / height) == self.width => format!("column {left}"),
            (1, _) | (_, 1) => return None,
            _ => format!("rows {top}-{bottom} and columns {left}-{right}"),
        };
        Some(format!("{words} of {}", self.name))
    }
}

enum Namer {
    Variable(String, Cell),
    Holder(Holder),
}

pub struct Names {
    /// The best first.
    namers: Vec<Namer>,
    /// The best namer for each variable.
    best: Map<Cell, usize>,
    given_out: Map<Cell, String>,
    /// How many variables have had each name.
    uses: Map<String, usize>,
}

impl Names {
    pub fn new(machine: &mut Machine, snapshot: &Snapshot) -> Names {
        let (mut clauses, mut seen, heap) = (Vec::new(), Set::default(), &machine.heap);
        for call in snapshot.entries.iter().filter_map(|entry| entry.call) {
            for call in call.ancestry(heap).take_while(|call| seen.insert(call.0)) {
                let (clause, depth) = (call.caller(heap).clause, call.depth(heap));
                clauses.extend(clause.map(|it| (depth, it)));
            }
        }
        clauses.lean_sort_by_key(|&(depth, _)| depth);
        let (mut namers, mut last) = namers_of(heap, snapshot.query_variables.clone());
        // The query's names would only get in the way of constraints that are all in clauses.
        if snapshot
            .entries
            .iter()
            .all(|entry| entry.call.is_some_and(|call| frame_of(machine, call).is_some()))
        {
            last.splice(..0, namers.drain(..));
        }
        for (depth, clause) in clauses.into_iter().filter(|&(_, clause)| seen.insert(clause.0)) {
            let mut named = variables_of(machine, clause);
            named.retain(|(_, value)| value.is_var() || depth <= DEEPEST_LISTS);
            let (variables, holders) = namers_of(&machine.heap, named);
            namers.extend(variables.into_iter().chain(holders));
        }
        namers.extend(last);
        let mut best = Map::default();
        for (position, namer) in namers.iter().enumerate().rev() {
            let named = match namer {
                Namer::Variable(_, variable) => std::slice::from_ref(variable),
                Namer::Holder(holder) => &holder.items,
            };
            best.extend(named.iter().map(|&item| (item, position)));
        }
        Names { namers, best, given_out: Map::default(), uses: Map::default() }
    }

    pub fn knows(&self, variable: Cell) -> bool {
        self.best.contains_key(&variable)
    }

    /// A name that no other variable gets.
    pub fn of(&mut self, variable: Cell) -> String {
        let name = self.given_out.entry(variable).or_insert_with(|| {
            let name = self.best.get(&variable).and_then(|&best| match &self.namers[best] {
                Namer::Variable(name, _) => Some(name.clone()),
                Namer::Holder(holder) => holder.name_of(variable),
            });
            let name = name.unwrap_or("_V".into());
            match self.uses.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
                1 => name,
                uses => format!("{name}_{uses}"),
            }
        });
        name.clone()
    }

    fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.namers
            .iter()
            .filter_map(|namer| if let Namer::Holder(it) = namer { Some(it) } else { None })
    }

    pub fn row_and_column(&self, variable: Cell) -> Option<(usize, usize)> {
        self.holders().find_map(|holder| holder.row_and_column(variable))
    }

    pub fn of_list(&self, items: &[Cell]) -> Option<String> {
        self.holders().find_map(|holder| holder.part(items))
    }
}

/// Those that are variables, and those that are lists.
fn namers_of(heap: &Heap, named: Vec<(String, Cell)>) -> (Vec<Namer>, Vec<Namer>) {
    let namer = |(name, value): (String, Cell)| match value.is_var() {
        true => Some(Namer::Variable(name, value)),
        false => Holder::of(heap, name, value).map(Namer::Holder),
    };
    let mut namers: Vec<Namer> = named.into_iter().filter_map(namer).collect();
    // A row and a column say more than a place in a long list.
    namers
        .lean_sort_by_key(|namer| !matches!(namer, Namer::Holder(Holder { is_nested: true, .. })));
    namers.into_iter().partition(|namer| matches!(namer, Namer::Variable(..)))
}

/// The values of a clause's named variables, found by reading it again.
fn variables_of(machine: &mut Machine, clause: Clause) -> Vec<(String, Cell)> {
    let origin = clause.origin(&machine.heap);
    let Some(read) = origin.and_then(|it| machine.reread(it.source, it.offset as usize)) else {
        return Vec::new();
    };
    let (heap, atoms) = (&mut machine.heap, &mut machine.program.atoms);
    let mut values = Map::default();
    // It stops where a translation has changed the clause.
    _ = heap.walk_pair((read.term, clause.term(heap)), false, |written, value| {
        values.entry(written).or_insert(value);
        let differ = written.is_compound() && heap.functor(written) != heap.functor(value);
        if differ { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let named = read
        .variables
        .iter()
        .map(|it| Some((atoms.text(it.name).to_owned(), *values.get(&it.cell)?)));
    named.flatten().collect()
}
