//! What each incremental table rests on: other such tables, and searches of dynamic clauses.
//!
//! A change to a clause makes the tables that searched for it stale, and all that rest on those
//! suspect. Nothing is run until a table is called. A suspect one then has the tables that it used
//! brought up to date, in order, and is evaluated again only if one of those has other answers.

use super::TableId;
use crate::compile::PredId;
use crate::database::Arguments;
use crate::term::{AtomMarks, Map, OrderedMap, Record, Set};

/// A goal's place in the graph, which outlives each table of its answers.
pub type NodeId = usize;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Fresh,
    /// The uses before `next` are unchanged, and that one may have been tried.
    Suspect {
        next: usize,
        is_tried: bool,
    },
    Stale,
}

struct Node {
    /// What `'$tabled'/1` takes to evaluate it.
    call: Record,
    state: State,
    is_running: bool,
    uses: OrderedMap<NodeId, ()>,
    users: Set<NodeId>,
    /// While it is evaluated again, its old table.
    former: Option<TableId>,
}

/// What to do about a table before it is used.
pub enum Verdict<'a> {
    Use,
    Evaluate,
    /// Ask again after this call.
    FirstRefresh(&'a Record),
}

/// The position and the root of a search's first bound argument.
type Key = Option<(usize, u64)>;

#[derive(Default)]
pub struct Dependencies {
    /// By their goals.
    nodes: OrderedMap<Record, Node>,
    /// Each search is a term with the arguments of the call.
    searches: Map<PredId, Map<Key, Map<Record, Set<NodeId>>>>,
    pub bytes: usize,
}

const EDGE_BYTES: usize = 48;

fn arguments(search: &Record) -> Arguments<'_> {
    Arguments { cells: search.cells(), args: search.cells().get(2..).unwrap_or_default() }
}

impl Dependencies {
    /// Notes that `goal` is evaluated from now on, in the place of any `former` table.
    pub fn begin(&mut self, goal: &Record, call: Record, former: Option<TableId>) -> NodeId {
        let id = self.nodes.get_index_of(goal).unwrap_or_else(|| {
            self.bytes += goal.memory_bytes() + call.memory_bytes() + size_of::<Node>();
            let (uses, users) = Default::default();
            let node = Node { call, state: State::Stale, is_running: true, uses, users, former };
            self.nodes.insert_full(goal.clone(), node).0
        });
        let node = &mut self.nodes[id];
        (node.state, node.is_running, node.former) = (State::Fresh, true, former);
        for used in std::mem::take(&mut node.uses).into_keys() {
            self.nodes[used].users.remove(&id);
            self.bytes -= EDGE_BYTES;
        }
        id
    }

    /// Ends an evaluation, and gives the table that it replaces.
    pub fn end(&mut self, id: NodeId) -> Option<TableId> {
        self.nodes[id].is_running = false;
        self.nodes[id].former.take()
    }

    /// Its answers are not the ones that its suspect users had.
    pub fn note_changed(&mut self, id: NodeId) {
        for user in self.nodes[id].users.iter().copied().collect::<Vec<_>>() {
            if self.nodes[user].state != State::Fresh {
                self.nodes[user].state = State::Stale;
            }
        }
    }

    pub fn note_use(&mut self, user: NodeId, used: NodeId) {
        if user != used && self.nodes[user].uses.insert(used, ()).is_none() {
            self.nodes[used].users.insert(user);
            self.bytes += EDGE_BYTES;
            if !self.is_fresh(used) {
                self.invalidate(user);
            }
        }
    }

    /// `search` has just as many arguments as `pred`.
    pub fn note_search(&mut self, user: NodeId, pred: PredId, arity: usize, search: Record) {
        let call = arguments(&search);
        let key = (0..arity).find_map(|position| Some((position, call.root(call.args[position])?)));
        let bytes = search.memory_bytes() + EDGE_BYTES;
        let alike = self.searches.entry(pred).or_default().entry(key).or_default();
        self.bytes += if alike.entry(search).or_default().insert(user) { bytes } else { 0 };
    }

    /// A clause of `pred` with this `head` has come or gone.
    pub fn note_clause(&mut self, pred: PredId, head: Arguments) {
        let Some(searches) = self.searches.get_mut(&pred) else { return };
        let roots =
            head.args.iter().enumerate().map(|(at, &arg)| Some(Some((at, head.root(arg)?))));
        let keys: Option<Vec<Key>> = roots.chain([Some(None)]).collect();
        let mut affected = Vec::new();
        for key in keys.unwrap_or_else(|| searches.keys().copied().collect()) {
            let Some(alike) = searches.get_mut(&key) else { continue };
            for (search, users) in alike.extract_if(|search, _| head.may_unify(arguments(search))) {
                self.bytes -= users.len() * (search.memory_bytes() + EDGE_BYTES);
                affected.extend(users);
            }
            if alike.is_empty() {
                searches.remove(&key);
            }
        }
        affected.into_iter().for_each(|id| self.invalidate(id));
    }

    pub fn invalidate(&mut self, id: NodeId) {
        const UNCHECKED: State = State::Suspect { next: 0, is_tried: false };
        let mut marks = vec![(id, State::Stale)];
        while let Some((id, state)) = marks.pop() {
            let node = &mut self.nodes[id];
            if node.state == State::Fresh {
                marks.extend(node.users.iter().map(|&user| (user, UNCHECKED)));
            }
            let is_unchecked = node.state == State::Fresh || node.state == UNCHECKED;
            node.state = if is_unchecked { state } else { State::Stale };
        }
    }

    pub fn verdict(&mut self, id: NodeId) -> Verdict<'_> {
        while let State::Suspect { next, is_tried } = self.nodes[id].state
            && !self.nodes[id].is_running
        {
            self.nodes[id].state = match self.nodes[id].uses.get_index(next) {
                None => State::Fresh,
                Some((&used, ())) if self.nodes[used].is_running => State::Stale,
                Some((&used, ())) if self.is_fresh(used) => {
                    State::Suspect { next: next + 1, is_tried: false }
                }
                Some(_) if is_tried => State::Stale,
                Some((&used, ())) => {
                    self.nodes[id].state = State::Suspect { next, is_tried: true };
                    return Verdict::FirstRefresh(&self.nodes[used].call);
                }
            };
        }
        if self.is_fresh(id) || self.nodes[id].is_running {
            Verdict::Use
        } else {
            Verdict::Evaluate
        }
    }

    pub fn is_fresh(&self, id: NodeId) -> bool {
        self.nodes[id].state == State::Fresh
    }

    /// The goals of the tables that `id` has used.
    pub fn tables_used(&self, id: NodeId) -> impl Iterator<Item = &Record> {
        self.nodes[id].uses.keys().filter_map(|&used| Some(self.nodes.get_index(used)?.0))
    }

    pub fn searches_made(&self, id: NodeId) -> impl Iterator<Item = (PredId, &Record)> {
        self.searches.iter().flat_map(move |(&pred, keyed)| {
            let own = keyed.values().flatten().filter(move |(_, users)| users.contains(&id));
            own.map(move |(search, _)| (pred, search))
        })
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        let searches = self.searches.values().flat_map(Map::values).flat_map(Map::keys);
        let records = self.nodes.iter().flat_map(|(goal, node)| [goal, &node.call]);
        records.chain(searches).for_each(|record| marks.mark(record.cells()));
    }
}
