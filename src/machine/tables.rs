//! The tables, and which of them can be completed together.
//!
//! Incomplete tables stand on a stack in order of their first call. One that calls an older
//! incomplete table joins its group, as do all in between. The oldest of a group is its leader,
//! and completes it when no consumer in it has an answer left to take.

use super::Stored;
use crate::term::{AtomMarks, Map, OrderedMap, Record};

/// Never given out twice, so a stale one finds nothing.
pub type TableId = i64;

/// A computation that waits for the answers of an incomplete table.
pub struct Consumer {
    /// `[Template|Continuation]`.
    pub suspension: Stored,
    /// How much of the table's news it has had.
    pub taken: usize,
}

#[derive(Default)]
pub struct Table {
    /// The bindings of the goal's variables, and for a table with modes, the value they have now.
    pub answers: OrderedMap<Stored, Option<Stored>>,
    pub evaluation: Option<Evaluation>,
    bytes: usize,
}

/// What a table needs until it is complete.
pub struct Evaluation {
    goal: Record,
    /// Its place on the stack.
    place: usize,
    /// How many `findall/3` were running when it began.
    pub open_bags: usize,
    /// The answers, by position, each time that one was added or changed.
    news: Vec<usize>,
    consumers: Vec<Consumer>,
    /// The first consumer that may have news to take, while the table is in `Tables::busy`.
    next_consumer: Option<usize>,
}

#[derive(Default)]
pub struct Tables {
    by_goal: Map<Record, TableId>,
    tables: Map<TableId, Table>,
    last_id: TableId,
    incomplete: Vec<TableId>,
    /// The places of the leaders.
    leaders: Vec<usize>,
    busy: Vec<TableId>,
    bytes: usize,
}

/// For an entry in a hash table, and the allocator's header.
const OVERHEAD: usize = 48;

impl Tables {
    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        let answers = self
            .tables
            .values()
            .flat_map(|table| &table.answers)
            .flat_map(|(key, value)| value.iter().chain([key]));
        let consumers = self
            .tables
            .values()
            .flat_map(|table| &table.evaluation)
            .flat_map(|evaluation| &evaluation.consumers);
        let stored = answers.chain(consumers.map(|consumer| &consumer.suspension));
        let records = self.by_goal.keys().chain(stored.map(|stored| &stored.record));
        records.for_each(|record| marks.mark(record.cells()));
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.bytes
    }

    /// Whether it holds code addresses, so that no code may be freed.
    pub(super) fn holds_code(&self) -> bool {
        !self.incomplete.is_empty()
    }

    pub fn get(&self, id: TableId) -> Option<&Table> {
        self.tables.get(&id)
    }

    pub fn find(&self, goal: &Record) -> Option<TableId> {
        self.by_goal.get(goal).copied()
    }

    fn evaluation(&mut self, id: TableId) -> Option<&mut Evaluation> {
        self.tables.get_mut(&id)?.evaluation.as_mut()
    }

    fn charge(&mut self, id: TableId, bytes: usize) {
        self.tables.entry(id).and_modify(|table| table.bytes += bytes + OVERHEAD);
        self.bytes += bytes + OVERHEAD;
    }

    pub fn begin(&mut self, goal: Record, open_bags: usize) -> TableId {
        self.last_id += 1;
        let (id, place, bytes) = (self.last_id, self.incomplete.len(), goal.memory_bytes());
        self.by_goal.insert(goal.clone(), id);
        let evaluation = Evaluation {
            goal,
            place,
            open_bags,
            news: Vec::new(),
            consumers: Vec::new(),
            next_consumer: None,
        };
        self.tables.insert(id, Table { evaluation: Some(evaluation), ..Table::default() });
        // The goal is held twice.
        self.charge(id, 2 * bytes + size_of::<Table>() + 4 * OVERHEAD);
        self.incomplete.push(id);
        self.leaders.push(place);
        id
    }

    pub fn add_answer(&mut self, id: TableId, key: Stored, value: Option<Stored>) {
        let Some(Table { answers, evaluation: Some(evaluation), .. }) = self.tables.get_mut(&id)
        else {
            return;
        };
        let bytes = key.memory_bytes() + value.as_ref().map_or(0, Stored::memory_bytes);
        let has_value = value.is_some();
        let (position, replaced) = answers.insert_full(key, value);
        if replaced.is_none() || has_value {
            evaluation.news.push(position);
            self.charge(id, if replaced.is_none() { bytes } else { 0 });
            self.mark_busy(id);
        }
    }

    /// Makes all that has begun since table `id` depend on it.
    pub fn add_consumer(&mut self, id: TableId, suspension: Stored) {
        self.bytes += suspension.memory_bytes() + OVERHEAD;
        let Some(evaluation) = self.evaluation(id) else { return };
        evaluation.consumers.push(Consumer { suspension, taken: 0 });
        let (place, newest) = (evaluation.place, evaluation.consumers.len() - 1);
        if evaluation.next_consumer.is_none() {
            evaluation.next_consumer = Some(newest);
            self.busy.push(id);
        }
        while self.leaders.pop_if(|leader| *leader > place).is_some() {}
    }

    fn mark_busy(&mut self, id: TableId) {
        let evaluation = self.evaluation(id).filter(|evaluation| !evaluation.consumers.is_empty());
        if evaluation.is_some_and(|evaluation| evaluation.next_consumer.replace(0).is_none()) {
            self.busy.push(id);
        }
    }

    /// The next step of the group that `leader` leads: a table, its consumer, and the position of
    /// the answer for it. With none left, the group is completed.
    pub fn next_step(&mut self, leader: TableId) -> Option<(TableId, usize, usize)> {
        let place = self.evaluation(leader)?.place;
        if self.leaders.last() != Some(&place) {
            return None;
        }
        while let Some(&id) = self.busy.last() {
            if let Some(evaluation) = self.evaluation(id) {
                if evaluation.place < place {
                    break;
                }
                let mut waiting = evaluation
                    .consumers
                    .iter_mut()
                    .enumerate()
                    .skip(evaluation.next_consumer.unwrap_or(0));
                let found = waiting.find(|(_, consumer)| consumer.taken < evaluation.news.len());
                evaluation.next_consumer = found.as_ref().map(|(number, _)| *number);
                if let Some((number, consumer)) = found {
                    consumer.taken += 1;
                    return Some((id, number, evaluation.news[consumer.taken - 1]));
                }
            }
            self.busy.pop();
        }
        self.end_from(place, |_, _, _| ());
        None
    }

    pub fn suspension(&self, id: TableId, consumer: usize) -> Option<&Stored> {
        Some(&self.get(id)?.evaluation.as_ref()?.consumers.get(consumer)?.suspension)
    }

    /// Ends the evaluation of the tables from `place` on, and shows each to `also`.
    fn end_from(&mut self, place: usize, also: fn(&mut Tables, TableId, &Record)) {
        while self.leaders.pop_if(|leader| *leader >= place).is_some() {}
        for id in self.incomplete.split_off(place) {
            let Some(evaluation) =
                self.tables.get_mut(&id).and_then(|table| table.evaluation.take())
            else {
                continue;
            };
            self.bytes -= evaluation
                .consumers
                .iter()
                .map(|consumer| consumer.suspension.memory_bytes() + OVERHEAD)
                .sum::<usize>();
            also(self, id, &evaluation.goal);
        }
    }

    /// Drops table `id` and all that began after it, which an exception has left unfinished.
    pub fn abandon(&mut self, id: TableId) {
        let Some(place) = self.evaluation(id).map(|evaluation| evaluation.place) else { return };
        self.end_from(place, |tables, id, goal| {
            tables.by_goal.remove(goal);
            tables.bytes -= tables.tables.remove(&id).map_or(0, |table| table.bytes);
        });
        if self.incomplete.is_empty() {
            self.tables.shrink_to_fit();
            self.by_goal.shrink_to_fit();
        }
    }

    /// Forgets the complete tables. Their answers stay if a call `may_be_reading` them.
    pub fn abolish(&mut self, may_be_reading: bool) {
        self.by_goal
            .retain(|_, id| self.tables.get(id).is_some_and(|table| table.evaluation.is_some()));
        if !may_be_reading {
            let dropped = self.tables.extract_if(|_, table| table.evaluation.is_none());
            self.bytes -= dropped.map(|(_, table)| table.bytes).sum::<usize>();
        }
    }
}
