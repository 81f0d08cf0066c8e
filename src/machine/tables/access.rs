//! Between the tables and the heap: answers in and out, and what the running goal rests on.

use super::{Delay, TableId};
use crate::compile::PredId;
use crate::database::{Arguments, StoredClause};
use crate::error::Result;
use crate::machine::{Machine, Note, Packed};
use crate::term::{Atom, Cell, Layout, Tag};

/// What became of an answer.
#[derive(PartialEq)]
pub enum Added {
    True,
    Undefined,
    /// The table has as many as it may.
    Refused,
}

impl Machine {
    /// The table whose clauses are running.
    pub fn running_table(&self) -> Option<TableId> {
        self.note(Note::Table).as_int()
    }

    /// Says that what runs from now on finds answers for table `id`, given a list of `delays`.
    pub fn run_for_table(&mut self, id: TableId, delays: Cell) {
        self.set_note(Note::Table, Cell::int(id));
        if delays != self.note(Note::Delays) {
            self.set_note(Note::Delays, delays);
        }
    }

    /// Makes the running derivation conditional.
    pub fn delay(&mut self, delay: Delay) {
        let term = self.delay_as_term(delay);
        let delays = self.heap.cons(term, self.note(Note::Delays));
        self.set_note(Note::Delays, delays);
    }

    pub fn delay_as_term(&mut self, delay: Delay) -> Cell {
        match delay {
            Delay::Answer(id, position) => self.heap.cons(Cell::int(id), Cell::size(position)),
            Delay::Negation(id) => Cell::int(id),
            Delay::Undefined(name) => name.into(),
        }
    }

    fn delays(&self) -> Vec<Delay> {
        let int = |term| self.heap.deref(term).as_int();
        let delay = |term: Cell| match self.heap.uncons(term) {
            Some((id, position)) => Some(Delay::Answer(int(id)?, int(position)? as usize)),
            None => int(term).map(Delay::Negation).or(term.as_atom().map(Delay::Undefined)),
        };
        self.heap.list_items(self.note(Note::Delays)).0.into_iter().filter_map(delay).collect()
    }

    /// Adds `template`, which holds as far as the running derivation does. `values` is `[]` for a
    /// table without modes.
    #[inline]
    pub fn add_answer(&mut self, id: TableId, template: Cell, values: Cell) -> Result<Added> {
        let has_values = self.heap.deref(values) != Cell::NIL;
        let values = has_values.then(|| self.store(values, Layout::Any)).transpose()?;
        let delays = if self.note(Note::Delays) == Cell::NIL { Vec::new() } else { self.delays() };
        let added = if delays.is_empty() { Added::True } else { Added::Undefined };
        if !self.recorder.copy_if_flat(&self.heap, template) {
            self.copy_whole(template, Layout::Canonical)?;
        }
        let is_taken = self.tables.add_answer(id, self.recorder.image(), values, delays);
        Ok(if is_taken { added } else { Added::Refused })
    }

    /// The position of `template` among the answers of an incomplete table.
    pub fn find_answer(&mut self, id: TableId, template: Cell) -> Result<Option<usize>> {
        self.copy_whole(template, Layout::Canonical)?;
        Ok(self.tables.get(id).and_then(|table| table.answers.find(self.recorder.image())))
    }

    /// Unifies `template` and `values` with an answer. Gives whether that is undefined, if they do.
    #[inline]
    pub fn take_answer(
        &mut self,
        (id, position): (TableId, usize),
        template: Cell,
        values: Cell,
    ) -> Option<bool> {
        let answers = &self.tables.get(id).filter(|it| position < it.answers.count())?.answers;
        let is_undefined = answers.conditions(position).is_some();
        let found = answers.values.get(position).map(|values| values.restore(&mut self.heap));
        let image = answers.image(position);
        let is_constrained = image[0].tag() == Tag::List;
        let copy = self.heap.restore_image(image);
        let copy = self.unpack(Packed::of(&self.heap, copy, is_constrained));
        let found = found.map_or(values, |found| self.unpack(found));
        let (own, theirs) =
            (self.heap.arg_range(self.heap.deref(template)), self.heap.arg_range(copy));
        let matches = own.len() == theirs.len()
            && own.zip(theirs).all(|(own, it)| self.unify(self.heap.get(own), self.heap.get(it)))
            && (found == values || self.unify(values, found));
        matches.then_some(is_undefined)
    }

    /// Notes that the running table, if it is incremental, rests on table `id`.
    pub fn note_table_use(&mut self, id: TableId) {
        if let Some(used) = self.tables.node(id)
            && let Some(user) = self.running_table().and_then(|user| self.tables.node(user))
        {
            self.tables.dependencies.note_use(user, used);
        }
    }

    /// Likewise for the clauses of `pred` that match the registers.
    #[cold]
    pub(in crate::machine) fn note_search(&mut self, pred: PredId, arity: usize) {
        if let Some(user) = self.running_table().and_then(|user| self.tables.node(user)) {
            let search = self.heap.compound(Atom::CALL, &self.registers[..arity]);
            let search = self.record_as(search, Layout::Canonical);
            self.tables.dependencies.note_search(user, pred, arity, search);
        }
    }

    /// Tells the tables of every engine that a clause of an incremental predicate has changed.
    #[cold]
    pub(in crate::machine) fn note_changed_clause(&mut self, pred: PredId, clause: &StoredClause) {
        let args = &clause.arguments()[..self.program.db[pred].functor.arity()];
        for tables in self.engines.parked_tables().chain([&mut self.tables]) {
            tables.dependencies.note_clause(pred, Arguments { cells: clause.term.cells(), args });
        }
    }

    /// The goals of tables and of dynamic predicates that an incremental table has called.
    pub fn goals_used_by(&mut self, id: TableId) -> Vec<Cell> {
        let Some(node) = self.tables.node(id) else { return Vec::new() };
        let (dependencies, heap) = (&self.tables.dependencies, &mut self.heap);
        let mut goals: Vec<_> = dependencies.tables_used(node).map(|it| heap.restore(it)).collect();
        for (pred, search) in dependencies.searches_made(node) {
            let (pred, search) = (&self.program.db[pred], heap.restore(search));
            let args = heap.args(search).to_vec();
            let goal = heap.callable(pred.functor.name(), &args);
            goals.push(
                heap.compound(Atom::COLON, &[self.program.db[pred.module].name.into(), goal]),
            );
        }
        goals
    }
}
