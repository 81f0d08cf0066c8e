//! Presolve: from the store's constraints to the engine's, in the form that learns best. Every
//! solution survives, as far as the kept variables show it.

mod arithmetic;
mod automaton;
mod boxes;
mod different;
mod elements;
mod globals;
mod linear;
mod logic;
mod parity;
mod results;
mod schedule;
mod staircase;
mod tables;
mod tasks;
mod variables;

use crate::sort::LeanSort;
use foldhash::{HashMap, HashSet};

pub use linear::Inequality;

use super::GoOn;
use super::engine::{Engine, Lit, Role, Side, Standing, View};
use super::integers::Model;
use crate::fd::{Condition, Global, Outcome, Primitive, Snapshot, Stop, Var};

/// A variable with no wider range is not taken for a time.
pub const NARROW: i64 = 16;

/// Why a constraint was not encoded, or only in part.
enum Trouble {
    /// Its numbers are too large. Leaving it out keeps "no solution" true.
    Unheld,
    Stop(Stop),
}

impl From<Stop> for Trouble {
    fn from(stop: Stop) -> Trouble {
        Trouble::Stop(stop)
    }
}

type Held<T = ()> = Result<T, Trouble>;

pub struct Encoded {
    pub model: Model,
    /// The kept variables that it holds.
    pub views: HashMap<Var, View>,
    /// Whether no constraint was left out.
    pub is_exact: bool,
    /// The linear equations, each as its half with positive weights.
    pub equations: Vec<Inequality>,
}

struct Encoder<'a> {
    model: Model,
    go_on: GoOn<'a>,
    variables: variables::Variables,
    gates: logic::Gates<'a>,
    is_exact: bool,
    /// The literals that stand for inequalities, and the 0/1 variables that stand for literals.
    truths: HashMap<Inequality, Lit>,
    indicators: HashMap<Lit, View>,
    equations: Vec<Inequality>,
    /// What is gathered from all constraints, to be looked at as a whole.
    parities: Vec<parity::Parity>,
    disequalities: Vec<(View, View)>,
    distinct: Vec<Vec<View>>,
    disjunctions: schedule::Disjunctions,
    /// The wide variables that search must split, as no literals decide them.
    split: HashSet<usize>,
}

pub fn encode(snapshot: &Snapshot, kept: &[Var], room: usize, go_on: GoOn) -> Outcome<Encoded> {
    let mut encoder = Encoder {
        model: Model::new(room),
        variables: variables::Variables::new(snapshot, kept, go_on)?,
        gates: logic::Gates::new(&snapshot.constraints),
        go_on,
        is_exact: true,
        truths: HashMap::default(),
        indicators: HashMap::default(),
        equations: Vec::new(),
        parities: Vec::new(),
        disequalities: Vec::new(),
        distinct: Vec::new(),
        disjunctions: schedule::Disjunctions::default(),
        split: HashSet::default(),
    };
    encoder.add_all(&snapshot.constraints)?;
    let mut views = HashMap::default();
    for &x in kept {
        encoder.attempt(|encoder| encoder.view(x).map(|view| _ = views.insert(x, view)))?;
    }
    encoder.attempt(Encoder::add_cliques)?;
    encoder.attempt(Encoder::add_machines)?;
    encoder.attempt(Encoder::add_boxes)?;
    encoder.attempt(Encoder::eliminate_parities)?;
    encoder.attempt(Encoder::add_hall_intervals)?;
    encoder.finish()?;
    let Encoder { model, is_exact, equations, .. } = encoder;
    Ok(Encoded { model, views, is_exact, equations })
}

impl<'a> Encoder<'a> {
    fn add_all(&mut self, constraints: &'a [Primitive]) -> Outcome {
        // A flag that is defined before it is used needs no variable, and a constraint that has
        // a choice of encodings can see which variables have literals for their values.
        let rank = |encoder: &Encoder, constraint: &Primitive| match constraint {
            _ if encoder.is_part_of_gate(constraint) => 5,
            Primitive::Reified(Condition::Or(..) | Condition::Equivalent(..), _) => 2,
            Primitive::Reified(..) => 1,
            Primitive::AllDifferent(_) | Primitive::AllDistinct(_) | Primitive::Circuit(_) => 0,
            Primitive::Global(Global::Inverse(..) | Global::Subcircuit(_)) => 0,
            Primitive::Element { .. } | Primitive::Global(Global::Rectangles { .. }) => 4,
            _ => 3,
        };
        let mut order: Vec<usize> = (0..constraints.len()).collect();
        order.lean_sort_by_key(|&at| rank(self, &constraints[at]));
        for at in order {
            if self.gates.claim(at) {
                self.attempt(|encoder| encoder.add(&constraints[at]))?;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Held) -> Outcome {
        match work(self).and_then(|()| self.poll()) {
            Ok(()) => {}
            Err(Trouble::Unheld) => self.is_exact = false,
            Err(Trouble::Stop(stop)) => return Err(stop),
        }
        Ok(())
    }

    fn add(&mut self, constraint: &'a Primitive) -> Held {
        match constraint {
            Primitive::Holds(condition) => self.require(condition, true),
            Primitive::Reified(condition, truth) => self.reify(condition, *truth),
            Primitive::Distance { x, y, least } => {
                let least = variables::small(least)?;
                let tasks = [(self.view(*x)?, least), (self.view(*y)?, least)];
                self.separate(tasks[0], tasks[1]).map(|_| ())
            }
            &Primitive::Unary { operation, x, z } => self.add_unary(operation, x, z),
            &Primitive::Binary { operation, x, y, z } => self.add_binary(operation, x, y, z),
            Primitive::AllDifferent(vars) | Primitive::AllDistinct(vars) => {
                let views = self.views(vars)?;
                self.add_all_different(views)
            }
            Primitive::Element { index, items, value } => self.add_element(*index, items, *value),
            Primitive::Table(vars, rows) => self.add_tuple(vars, rows),
            Primitive::Cardinality { vars, counts } => self.add_cardinality(vars, counts),
            Primitive::Circuit(successors) => self.add_circuit(successors),
            Primitive::Lex(xs, ys) => self.add_lex(xs, ys),
            Primitive::Serialized(tasks) => self.add_serialized(tasks),
            Primitive::Cumulative { tasks, limit } => self.add_cumulative(tasks, *limit),
            Primitive::Global(global) => self.add_global(global),
        }
    }

    fn finish(&mut self) -> Outcome {
        for side in self.model.unlinked() {
            self.model.link(side);
            self.model.engine.poll(self.go_on)?;
        }
        self.model.finish();
        for side in (0..self.model.engine.trail.variables()).map(Side::of) {
            let (min, max) = self.model.bounds(side);
            let is_decided_by_others = max - min > NARROW
                && self.model.value_lits(side).next().is_none()
                && !self.split.contains(&side.variable());
            if is_decided_by_others && self.disjunctions.orders(side) {
                self.model.engine.brancher.set_standing(side, Standing::Following(side));
            }
        }
        Ok(())
    }

    fn engine(&mut self) -> &mut Engine {
        &mut self.model.engine
    }

    fn poll(&mut self) -> Held {
        self.model.engine.trail.ticks += 32;
        Ok(self.model.engine.poll(self.go_on)?)
    }

    fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.model.engine.add_clause(lits);
    }

    /// Adds one that is woken whenever one of `views` rises.
    fn propagator(
        &mut self,
        propagator: impl super::engine::Propagator + 'static,
        role: Role,
        views: impl IntoIterator<Item = impl Into<View>>,
    ) {
        let sides: Vec<Side> = views.into_iter().map(|view| view.into().side).collect();
        self.model.engine.add_propagator(propagator, role, &sides);
    }
}

/// Adds to `members` each of the `candidates` that is adjacent to all that it has by then.
fn grow_clique<T>(
    mut members: Vec<T>,
    candidates: impl IntoIterator<Item = T>,
    is_adjacent: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    for candidate in candidates {
        if members.iter().rev().all(|member| is_adjacent(member, &candidate)) {
            members.push(candidate);
        }
    }
    members
}
