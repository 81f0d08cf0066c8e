//! The tables, and which of them can be completed together.
//!
//! Incomplete tables stand on a stack in order of their first call. One that calls an older
//! incomplete table joins its group, as do all in between. The oldest of a group is its leader,
//! and completes it when no consumer in it has an answer left to take, and no negation waits.

mod access;
mod answers;
mod dependencies;
mod well_founded;

pub use access::Added;
pub use answers::Delay;
pub use dependencies::Verdict;

use super::Stored;
use crate::compile::PredId;
use crate::sort::LeanSort;
use crate::term::{AtomMarks, Cell, Map, Record, Set};
use answers::{Answers, Condition, hash_of};
use dependencies::{Dependencies, NodeId};
use hashbrown::HashTable;

/// Never given out twice, so a stale one finds nothing.
pub type TableId = i64;

/// A computation that waits for an incomplete table.
pub struct Consumer {
    pub suspension: Stored,
    /// The table that it finds answers for.
    pub owner: TableId,
}

pub struct Table {
    pub pred: PredId,
    pub goal: Record,
    pub answers: Answers,
    pub evaluation: Option<Box<Evaluation>>,
    node: Option<NodeId>,
    bytes: usize,
}

/// What a table needs until it is complete.
#[derive(Default)]
pub struct Evaluation {
    /// How many `findall/3` were running when it began.
    pub open_bags: usize,
    pub max_answers: Option<usize>,
    /// The choice points from this level on look for more of its answers.
    pub level: usize,
    /// Whether it can take no more answers.
    pub is_full: bool,
    /// Its place on the stack.
    place: usize,
    /// How many negations were waiting when it began.
    older_negations: usize,
    /// The answers, by position, each time that one was added or changed.
    news: Vec<usize>,
    /// Each with how much of the news it has had.
    consumers: Vec<(Consumer, usize)>,
    /// The first consumer that may have news to take, while the table is in `Tables::busy`.
    next_consumer: Option<usize>,
}

/// What to run next for a group.
pub enum Task {
    /// A table, its consumer, and the position of the answer for that.
    Answer(TableId, usize, usize),
    /// Nothing else can decide whether the table has an answer, so go on as if it had none.
    Delay(TableId, Consumer),
}

#[derive(Default)]
pub struct Tables {
    /// Each with the hash of its goal.
    by_goal: HashTable<(u64, TableId)>,
    tables: Map<TableId, Table>,
    last_id: TableId,
    incomplete: Vec<TableId>,
    /// The places of the leaders.
    leaders: Vec<usize>,
    busy: Vec<TableId>,
    /// The calls of `tnot/1` that wait for a table.
    negations: Vec<(TableId, Consumer)>,
    /// The tables that no call will find any more, but that one may still be reading.
    retired: Vec<TableId>,
    retired_bytes: usize,
    dependencies: Dependencies,
    bytes: usize,
}

/// For an entry in a hash table, and the allocator's header.
const OVERHEAD: usize = 48;

impl Consumer {
    fn bytes(&self) -> usize {
        self.suspension.memory_bytes() + OVERHEAD
    }
}

impl Tables {
    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for table in self.tables.values() {
            marks.mark(table.goal.cells());
            table.answers.mark_atoms(marks);
        }
        let evaluations = self.tables.values().flat_map(|table| &table.evaluation);
        let consumers = evaluations.flat_map(|it| &it.consumers).map(|(consumer, _)| consumer);
        (consumers.chain(self.negations.iter().map(|(_, consumer)| consumer)))
            .for_each(|consumer| marks.mark(consumer.suspension.record.cells()));
        self.dependencies.mark_atoms(marks);
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.bytes + self.dependencies.bytes
    }

    #[inline]
    pub fn get(&self, id: TableId) -> Option<&Table> {
        self.tables.get(&id)
    }

    /// The table of the goal with this canonical image.
    pub fn find(&self, goal: &[Cell]) -> Option<TableId> {
        let hash = hash_of(goal);
        let is_it = |it: &(u64, TableId)| it.0 == hash && self.tables[&it.1].goal.cells() == goal;
        self.by_goal.find(hash, is_it).map(|&(_, id)| id)
    }

    /// The tables that calls would find, oldest first.
    pub fn current(&self) -> Vec<TableId> {
        let mut ids: Vec<_> = self.by_goal.iter().map(|&(_, id)| id).collect();
        ids.lean_sort();
        ids
    }

    #[inline]
    pub fn evaluation(&mut self, id: TableId) -> Option<&mut Evaluation> {
        self.tables.get_mut(&id)?.evaluation.as_deref_mut()
    }

    /// Starts a table for `goal`, in the place of any `former` one. An incremental table needs
    /// the `call` that would evaluate it again.
    pub fn begin(
        &mut self,
        pred: PredId,
        goal: Record,
        call: Option<Record>,
        former: Option<TableId>,
    ) -> (TableId, &mut Evaluation) {
        self.last_id += 1;
        let (id, place, hash) = (self.last_id, self.incomplete.len(), hash_of(goal.cells()));
        former.into_iter().for_each(|former| _ = self.unlist(former));
        self.by_goal.insert_unique(hash, (hash, id), |&(hash, _)| hash);
        let node = call.map(|call| self.dependencies.begin(&goal, call, former));
        self.retire_all(former.filter(|_| node.is_none()));
        let bytes = goal.memory_bytes() + 2 * size_of::<Table>() + 2 * OVERHEAD;
        self.bytes += bytes + size_of::<Evaluation>();
        self.incomplete.push(id);
        self.leaders.push(place);
        let table =
            Table { pred, goal, answers: Answers::default(), evaluation: None, node, bytes };
        let older_negations = self.negations.len();
        let evaluation = Box::new(Evaluation { place, older_negations, ..Evaluation::default() });
        (id, self.tables.entry(id).or_insert(table).evaluation.insert(evaluation))
    }

    /// Adds an answer, or new `values` or one more `condition` for one. If it is one more than the
    /// table may have, this gives false instead.
    #[inline]
    fn add_answer(
        &mut self,
        id: TableId,
        image: &[Cell],
        values: Option<Stored>,
        condition: Condition,
    ) -> bool {
        let Some(Table { answers, evaluation: Some(evaluation), bytes, .. }) =
            self.tables.get_mut(&id)
        else {
            return true;
        };
        let known = answers.find(image);
        if known.is_none() && evaluation.max_answers.is_some_and(|most| answers.count() >= most) {
            return false;
        }
        let position = known.unwrap_or(answers.count());
        let mut added = if condition.is_empty() { 0 } else { OVERHEAD + size_of_val(&*condition) };
        answers.support(position, known.is_none(), condition);
        let is_news = known.is_none() || values.is_some();
        if known.is_none() {
            added += size_of_val(image) + 24 + values.as_ref().map_or(0, Stored::memory_bytes);
            answers.push(image);
            answers.values.extend(values);
        } else if let Some((old, values)) = answers.values.get_mut(position).zip(values) {
            *old = values;
        }
        *bytes += added;
        self.bytes += added;
        if is_news {
            evaluation.news.push(position);
            if !evaluation.consumers.is_empty() && evaluation.next_consumer.replace(0).is_none() {
                self.busy.push(id);
            }
        }
        true
    }

    /// Has `consumer` resumed with each answer of table `id`.
    pub fn add_consumer(&mut self, id: TableId, consumer: Consumer) {
        self.join(id, &consumer);
        let Some(evaluation) = self.evaluation(id) else { return };
        evaluation.consumers.push((consumer, 0));
        if evaluation.next_consumer.is_none() {
            evaluation.next_consumer = Some(evaluation.consumers.len() - 1);
            self.busy.push(id);
        }
    }

    /// Has `consumer` resumed once, unless table `id` gets a true answer first.
    pub fn add_negation(&mut self, id: TableId, consumer: Consumer) {
        self.join(id, &consumer);
        self.negations.push((id, consumer));
    }

    /// Makes all that has begun since table `id` depend on it.
    fn join(&mut self, id: TableId, consumer: &Consumer) {
        let Some(place) = self.evaluation(id).map(|evaluation| evaluation.place) else { return };
        self.bytes += consumer.bytes();
        while self.leaders.pop_if(|leader| *leader > place).is_some() {}
    }

    /// The next task of the group that `leader` leads. With none left, the group is completed.
    pub fn next_task(&mut self, leader: TableId) -> Option<Task> {
        let &mut Evaluation { place, older_negations, .. } = self.evaluation(leader)?;
        if self.leaders.last() != Some(&place) {
            return None;
        }
        while let Some(&id) = self.busy.last() {
            if let Some(evaluation) = self.evaluation(id) {
                if evaluation.place < place {
                    break;
                }
                let (first, news) = (evaluation.next_consumer.unwrap_or(0), &evaluation.news);
                let mut waiting = evaluation.consumers.iter_mut().enumerate().skip(first);
                let found = waiting.find(|(_, (_, taken))| *taken < news.len());
                evaluation.next_consumer = found.as_ref().map(|(number, _)| *number);
                if let Some((number, (_, taken))) = found {
                    *taken += 1;
                    return Some(Task::Answer(id, number, news[*taken - 1]));
                }
            }
            self.busy.pop();
        }
        while self.negations.len() > older_negations {
            let (id, consumer) = self.negations.pop()?;
            self.bytes -= consumer.bytes();
            if self.get(id).is_some_and(|table| !table.answers.has_true_answer()) {
                return Some(Task::Delay(id, consumer));
            }
        }
        self.complete(place);
        None
    }

    pub fn consumer(&self, id: TableId, number: usize) -> Option<&Consumer> {
        Some(&self.get(id)?.evaluation.as_ref()?.consumers.get(number)?.0)
    }

    fn complete(&mut self, place: usize) {
        let group = &self.incomplete[place..];
        if group.iter().any(|id| !self.tables[id].answers.doubts.is_empty()) {
            well_founded::settle(&mut self.tables, group);
        }
        self.end_from(place, |tables, id, former| {
            let table = &tables.tables[&id];
            let former = former.and_then(|former| tables.tables.get(&former));
            if let Some(node) = table.node
                && !former.is_some_and(|former| table.answers.are_same_as(&former.answers))
            {
                tables.dependencies.note_changed(node);
            }
            tables.tables.entry(id).and_modify(|table| table.answers.seal());
        });
    }

    /// Ends the evaluation of the tables from `place` on. Shows each to `also`, with the table
    /// that it replaces.
    fn end_from(&mut self, place: usize, also: fn(&mut Tables, TableId, Option<TableId>)) {
        while self.leaders.pop_if(|leader| *leader >= place).is_some() {}
        while self.incomplete.len() > place
            && let Some(id) = self.incomplete.pop()
            && let Some(table) = self.tables.get_mut(&id)
            && let Some(evaluation) = table.evaluation.take()
        {
            let negations =
                self.negations.drain(evaluation.older_negations.min(self.negations.len())..);
            let consumers = evaluation.consumers.into_iter().map(|(consumer, _)| consumer);
            let waiting = consumers.chain(negations.map(|(_, consumer)| consumer));
            self.bytes -= size_of::<Evaluation>() + waiting.map(|it| it.bytes()).sum::<usize>();
            let former = table.node.and_then(|node| self.dependencies.end(node));
            also(self, id, former);
            self.retire_all(former);
        }
    }

    /// Drops table `id` and all that began after it, which an exception has left unfinished.
    pub fn abandon(&mut self, id: TableId) {
        let Some(place) = self.evaluation(id).map(|evaluation| evaluation.place) else { return };
        self.end_from(place, |tables, id, _| {
            tables.invalidate(id);
            tables.unlist(id);
            tables.bytes -= tables.tables.remove(&id).map_or(0, |table| table.bytes);
        });
        if self.incomplete.is_empty() {
            self.tables.shrink_to_fit();
            self.by_goal.shrink_to_fit(|&(hash, _)| hash);
        }
    }

    /// Forgets table `id`, if it is complete.
    pub fn abolish(&mut self, id: TableId) {
        if self.get(id).is_some_and(|table| table.evaluation.is_none()) && self.unlist(id) {
            self.invalidate(id);
            self.retire_all(Some(id));
            if self.by_goal.is_empty() {
                self.dependencies = Dependencies::default();
                self.tables.values_mut().for_each(|table| table.node = None);
            }
        }
    }

    fn unlist(&mut self, id: TableId) -> bool {
        let hash = self.get(id).map_or(0, |table| hash_of(table.goal.cells()));
        self.by_goal.find_entry(hash, |it| it.1 == id).map(|entry| entry.remove()).is_ok()
    }

    fn retire_all(&mut self, ids: Option<TableId>) {
        self.retired_bytes += ids.and_then(|id| self.get(id)).map_or(0, |table| table.bytes);
        self.retired.extend(ids);
    }

    /// Whether enough has been retired to pay for looking at so many choice points.
    pub fn needs_purge(&self, choices: usize) -> bool {
        self.retired_bytes > 8 * choices
    }

    /// Frees the retired tables but those that are `being_read`.
    pub fn purge(&mut self, being_read: &Set<TableId>) {
        for id in self.retired.extract_if(.., |id| !being_read.contains(id)) {
            self.bytes -= self.tables.remove(&id).map_or(0, |table| table.bytes);
        }
        self.retired_bytes = 0;
    }

    #[inline]
    fn node(&self, id: TableId) -> Option<NodeId> {
        self.get(id)?.node
    }

    /// Has the incremental table `id` evaluated again when it is next called.
    pub fn invalidate(&mut self, id: TableId) {
        self.node(id).into_iter().for_each(|node| self.dependencies.invalidate(node));
    }

    pub fn verdict(&mut self, id: TableId) -> Verdict<'_> {
        self.node(id).map_or(Verdict::Use, |node| self.dependencies.verdict(node))
    }

    /// For an incremental table, whether nothing that it rests on has changed.
    pub fn is_fresh(&self, id: TableId) -> Option<bool> {
        self.node(id).map(|node| self.dependencies.is_fresh(node))
    }
}
