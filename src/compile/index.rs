//! Chooses among a predicate's clauses before any choice point is made.
//!
//! The index is a decision tree. Each node looks at one place in the call, an argument or a part
//! of one, or compares two places as the clauses' leading guards do. Each branch keeps only the
//! clauses that may still succeed, and drops those after a clause that is sure to cut. A leaf
//! tries what is left in order. The tree only filters: a clause's own code does all its tests.
//!
//! Below that tree, more nodes look only at the first clause that is left, to pass over it if its
//! head cannot match, or to commit to it if it must. So a look-up that ends in a cut makes no choice
//! point at all. They leave alone which choice points a program can see.

use super::clause::Clause;
use super::code::{Label, Listing};
use super::summary::{Answer, Facts, Guard, Operand, Other, Place, Question, Summary};
use super::{Instr, Loc, TypeTest};
use crate::sort::LeanSort;
use crate::term::{Functor, Map};
use std::cmp::Ordering;

const MAX_TESTS_IN_A_ROW: usize = 4;
/// Past this many nodes, the tree grows no deeper.
const MAX_NODES: usize = 250;
/// The same for the nodes that look at one clause.
const MAX_FIRST_CLAUSE_NODES: usize = 60;
const MAX_MATCH_DEPTH: usize = 4;

/// The index of `clauses`, and the label at which it expects each.
pub fn index(clauses: &[Clause]) -> (Listing, Vec<Label>) {
    let mut listing = Listing::default();
    let entries: Vec<_> = clauses.iter().map(|_| listing.new_label()).collect();
    if let [_] = clauses {
        return (listing, entries);
    }
    let mut tree = Tree {
        summaries: clauses.iter().map(Summary::of).collect(),
        arity: clauses.first().map_or(0, |clause| clause.head.len()),
        nodes: Default::default(),
        node_count: 0,
        first_clause_node_count: 0,
        chains: Map::default(),
        listing,
        entries,
    };
    let root = tree.branch(&(0..clauses.len()).collect::<Vec<_>>(), Facts::default());
    tree.finish(root)
}

/// A question whose code is still to be written.
struct Node {
    label: Label,
    question: Question,
    clauses: Vec<usize>,
    facts: Facts,
    /// Where to go once it is answered.
    branch: fn(&mut Tree, &[usize], Facts) -> Label,
}

struct Tree {
    summaries: Vec<Summary>,
    arity: usize,
    nodes: std::collections::VecDeque<Node>,
    node_count: usize,
    first_clause_node_count: usize,
    /// Where each sequence of clauses is tried.
    chains: Map<Vec<usize>, Label>,
    listing: Listing,
    entries: Vec<Label>,
}

impl Tree {
    /// Where to go once `facts` are known about a call that `clauses` might answer.
    fn branch(&mut self, clauses: &[usize], facts: Facts) -> Label {
        let mut kept = Vec::new();
        for &clause in clauses {
            let verdict = self.summaries[clause].verdict(&facts);
            kept.extend((verdict != Some(false)).then_some(clause));
            if verdict == Some(true) && self.summaries[clause].then_cuts {
                break;
            }
        }
        let may_ask =
            kept.len() > 1 && facts.0.len() < MAX_TESTS_IN_A_ROW && self.node_count < MAX_NODES;
        match may_ask.then(|| self.question(&kept, &facts)).flatten() {
            Some(question) => {
                self.node_count += 1;
                self.ask(question, kept, facts, Tree::branch)
            }
            None => self.first_clause(&kept, facts),
        }
    }

    /// Like [`Tree::branch`], but it drops clauses only from the front, or after a sure cut.
    fn first_clause(&mut self, mut clauses: &[usize], facts: Facts) -> Label {
        while let [first, rest @ ..] = clauses
            && !rest.is_empty()
        {
            let summary = &self.summaries[*first];
            match summary.verdict(&facts) {
                Some(false) => clauses = rest,
                Some(true) if summary.then_cuts => clauses = &clauses[..1],
                _ => {
                    let may_ask = self.first_clause_node_count < MAX_FIRST_CLAUSE_NODES;
                    let question = may_ask.then(|| question_for(summary, self.arity, &facts));
                    let Some(question) = question.flatten() else { break };
                    self.first_clause_node_count += 1;
                    return self.ask(question, clauses.to_vec(), facts, Tree::first_clause);
                }
            }
        }
        self.chain(clauses)
    }

    fn ask(
        &mut self,
        question: Question,
        clauses: Vec<usize>,
        facts: Facts,
        branch: fn(&mut Tree, &[usize], Facts) -> Label,
    ) -> Label {
        let label = self.listing.new_label();
        self.nodes.push_back(Node { label, question, clauses, facts, branch });
        label
    }

    fn chain(&mut self, clauses: &[usize]) -> Label {
        if let [only] = clauses {
            return self.entries[*only];
        }
        if !self.chains.contains_key(clauses) {
            let label = self.listing.new_label();
            self.chains.insert(clauses.to_vec(), label);
            if let [_, rest @ ..] = clauses {
                self.chain(rest);
            }
        }
        self.chains[clauses]
    }

    /// The most promising test: on the first argument, on a guard, then on the other arguments,
    /// which are the more likely to be results the later they come.
    fn question(&self, clauses: &[usize], facts: &Facts) -> Option<Question> {
        let summaries = || clauses.iter().map(|&clause| &self.summaries[clause]);
        let mut places: Vec<&Place> = summaries()
            .flat_map(|clause| {
                clause
                    .keys
                    .iter()
                    .map(|(place, _)| place)
                    .filter(|place| facts.reaches(place, clause))
            })
            .filter(|place| facts.at(place).is_none())
            .collect();
        places.lean_sort();
        places.dedup();
        let separates = |place: &&Place| {
            let keys: Vec<_> = summaries().map(|clause| clause.key(place)).collect();
            let skips_a_choice = keys[..keys.len() - 1].iter().any(Option::is_some);
            let leads_deeper = || summaries().any(|clause| clause.looks_inside(place));
            let differ = keys.iter().any(|key| *key != keys[0]);
            if differ { skips_a_choice || **place == [0] } else { leads_deeper() }
        };
        let switch = places.into_iter().find(separates);
        let guard = || {
            summaries().find_map(|clause| {
                let open =
                    clause.guards.iter().find(|guard| facts.settle(guard, true).is_none())?;
                let reached = |place| facts.reaches(place, clause);
                match open {
                    Guard::Compare(_, left, right) => {
                        let is_ready = reached(left)
                            && !matches!(right, Operand::Place(right) if !reached(right));
                        (is_ready && facts.order(left, right).is_none())
                            .then(|| Question::Compare(left.clone(), right.clone()))
                    }
                    Guard::Type(test, place) => reached(place).then(|| match facts.at(place) {
                        None => Question::Switch(place.clone()),
                        Some(_) => Question::Type(*test, place.clone()),
                    }),
                    Guard::Same(..) => None,
                }
            })
        };
        match switch {
            Some(place) if **place == [0] => Some(Question::Switch(place.clone())),
            _ => guard().or(switch.cloned().map(Question::Switch)),
        }
    }

    /// A register with the term at `place`. `spare` says which to use for a part of an argument.
    fn fetch(&mut self, place: &Place, facts: &Facts, spare: usize) -> Loc {
        let (mut src, dst) = (Loc::register(place[0]), Loc::register(self.arity + spare));
        for depth in 1..place.len() {
            let is_list = facts.at(&place[..depth]) == Some(Answer::Key(Functor::LIST.cell()));
            let offset = (place[depth] + usize::from(!is_list)) as u16;
            self.listing.push(Instr::Load { dst, src, offset });
            src = dst;
        }
        src
    }

    fn write_node(&mut self, Node { label, question, clauses, facts, branch }: Node) {
        self.listing.place(label);
        let after =
            |tree: &mut Tree, answer| branch(tree, &clauses, facts.with(question.clone(), answer));
        let otherwise = match &question {
            Question::Switch(place) => {
                let src = self.fetch(place, &facts, 0);
                let keys = clauses.iter().filter_map(|&clause| self.summaries[clause].key(place));
                let mut keys: Vec<_> = keys.filter(|key| *key != Functor::LIST.cell()).collect();
                keys.lean_sort();
                keys.dedup();
                let list = after(self, Answer::Key(Functor::LIST.cell()));
                let var = after(self, Answer::Unbound);
                self.listing.push(Instr::Switch { src, var, list, cases: keys.len() as u16 });
                for key in keys {
                    let target = after(self, Answer::Key(key));
                    self.listing.push(Instr::Case { key, target });
                }
                after(self, Answer::OtherKey)
            }
            Question::Type(test, place) => {
                let (src, otherwise) =
                    (self.fetch(place, &facts, 0), after(self, Answer::Holds(false)));
                self.listing.push(Instr::Test { test: *test, src, otherwise });
                after(self, Answer::Holds(true))
            }
            Question::Compare(left, right) => {
                let left = self.fetch(left, &facts, 0);
                let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
                let targets = orders.map(|order| after(self, Answer::Order(order)));
                let instr = match right {
                    &Operand::Int(right) => Instr::GuardInt { left, right, targets },
                    Operand::Place(right) => {
                        Instr::Guard { left, right: self.fetch(right, &facts, 1), targets }
                    }
                };
                self.listing.push(instr);
                after(self, Answer::Open)
            }
            Question::Match(left, other) => {
                let left = self.fetch(left, &facts, 0);
                let right = match *other {
                    Other::Place(ref place) => self.fetch(place, &facts, 1),
                    Other::Const(value) => {
                        let dst = Loc::register(self.arity + 1);
                        self.listing.push(Instr::PutConst { dst, value });
                        dst
                    }
                };
                let targets = [true, false].map(|holds| after(self, Answer::Holds(holds)));
                self.listing.push(Instr::Match { left, right, targets });
                after(self, Answer::Open)
            }
        };
        self.listing.push(Instr::Jump { target: otherwise });
    }

    fn finish(mut self, root: Label) -> (Listing, Vec<Label>) {
        if self.nodes.is_empty() {
            self.listing.push(Instr::Jump { target: root });
        }
        while let Some(node) = self.nodes.pop_front() {
            self.write_node(node);
        }
        // The longest first, so that every jump goes forward.
        let mut chains: Vec<_> = self.chains.clone().into_iter().collect();
        chains
            .lean_sort_by(|(one, _), (other, _)| other.len().cmp(&one.len()).then(one.cmp(other)));
        for (clauses, label) in chains {
            self.listing.place(label);
            let instr = match clauses[..] {
                [first, ref rest @ ..] => Instr::Try {
                    first: self.entries[first],
                    second: self.chain(rest),
                    saved: self.arity as u16,
                },
                [] => Instr::Fail,
            };
            self.listing.push(instr);
        }
        (self.listing, self.entries)
    }
}

/// What might show that `clause` fails, or that it gets to its cut.
fn question_for(clause: &Summary, arity: usize, facts: &Facts) -> Option<Question> {
    let is_decisive = |question: &Question| {
        facts.answer(question).is_none()
            && clause.verdict(&facts.with(question.clone(), Answer::Holds(true))) == Some(true)
    };
    let may_be_result = |&argument: &usize| {
        clause.then_cuts
            && facts.free_argument().is_none()
            && facts.at(&[argument]).is_none_or(|answer| answer == Answer::Unbound)
    };
    let mut results =
        (0..arity).rev().filter(may_be_result).map(|it| Question::Type(TypeTest::Free, vec![it]));
    if let Some(question) = results.find(is_decisive) {
        return Some(question);
    }
    let guard = clause.guards.iter().find(|guard| facts.settle(guard, false).is_none());
    let guard =
        if let Some(Guard::Same(_, place, other)) = guard { Some((place, other)) } else { None };
    let (place, other) = (guard.into_iter())
        .chain(clause.twins.iter().map(|(place, other)| (place, other)))
        .find(|(place, other)| {
            facts.answer(&Question::Match((*place).clone(), (*other).clone()))
                != Some(Answer::Holds(true))
        })?;
    let places = [place, if let Other::Place(other) = other { other } else { place }];
    let question = match places.iter().find_map(|place| facts.first_unknown(place, clause)) {
        Some(outer) => Question::Switch(outer.to_vec()),
        None => Question::Match(place.clone(), other.clone()),
    };
    let is_near = places.iter().all(|place| place.len() <= MAX_MATCH_DEPTH);
    (is_near && facts.answer(&question).is_none()).then_some(question)
}
