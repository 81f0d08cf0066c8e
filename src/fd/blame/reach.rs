//! Bounds for the variables that have none once their domains are in doubt. The learner needs some,
//! so they are set well beyond all that the model's own numbers lead to.

use super::Inquest;
use super::model::{Model, Part};
use crate::fd::{
    Binary, Constraint, Int, IntSet, Outcome, Proposition, Relation, Store, Token, Var,
};

/// A model that reaches further is left unbounded, and so partly to [`super::direct`].
const FURTHEST: f64 = (1 << 30) as f64;

impl Inquest<'_> {
    /// Bounds those of `vars` that lack a bound.
    pub(super) fn bound(&mut self, store: &mut Store, vars: &[Var]) -> Outcome {
        let open: Vec<Var> = vars.iter().copied().filter(|&x| !store.is_finite(x)).collect();
        let reach = if open.is_empty() { f64::MAX } else { Reach::of(self.model, store) };
        if reach > FURTHEST {
            return Ok(());
        }
        let reach = Int::from(reach as i64);
        // In these orders, each bound passes along a chain once.
        for &x in &open {
            if !store.bounds(x).0.is_finite() {
                let above = IntSet::range(-reach.clone(), Int::Infinity);
                self.post(store, Constraint::In(vec![x], above))?;
            }
        }
        for &x in open.iter().rev() {
            if !store.bounds(x).1.is_finite() {
                let below = IntSet::range(Int::NegativeInfinity, reach.clone());
                self.post(store, Constraint::In(vec![x], below))?;
            }
        }
        Ok(())
    }
}

struct Reach<'a> {
    store: &'a Store,
    /// For each variable, the magnitude that its bounds or its definition give it.
    sizes: Vec<Option<f64>>,
    /// For each variable, how far it may have to keep from another.
    gaps: Vec<f64>,
    greatest: f64,
}

fn magnitude(value: &Int) -> f64 {
    match value {
        Int::Small(value) => (*value as f64).abs(),
        Int::Big(_) => 2.0 * FURTHEST,
        Int::NegativeInfinity | Int::Infinity => 0.0,
    }
}

fn extent(set: &IntSet) -> f64 {
    set.intervals().iter().flat_map(|it| [&it.0, &it.1]).map(magnitude).fold(0.0, f64::max)
}

impl Reach<'_> {
    fn of(model: &Model, store: &Store) -> f64 {
        let size = |x| Some(extent(&store.domain(x))).filter(|&it| it > 0.0 || store.is_finite(x));
        let sizes = (0..model.var_count()).map(Var::from_index).map(size).collect();
        let mut reach = Reach { store, sizes, gaps: vec![0.0; model.var_count()], greatest: 0.0 };
        let parts = model.rules.iter().flat_map(|rule| &rule.parts);
        let is_plain =
            |it: &&Part| it.vars.len() < 2 || matches!(it.constraint, Constraint::In(..));
        for part in parts.clone().filter(is_plain).chain(parts.filter(|it| !is_plain(it))) {
            reach.add(part);
        }
        2.0 * reach.greatest + reach.gaps.iter().sum::<f64>() + 8.0
    }

    fn add(&mut self, part: &Part) {
        let open: Vec<Var> =
            part.vars.iter().copied().filter(|&x| !self.store.is_finite(x)).collect();
        if open.is_empty() {
            return;
        }
        let (size, gap) = self.measure(part);
        self.greatest = self.greatest.max(size);
        let is_domain = matches!(part.constraint, Constraint::In(..));
        for x in &open {
            let own = &mut self.sizes[x.index()];
            *own = Some(own.map_or(size, |own| if is_domain { own.max(size) } else { own }));
            if open.len() > 1 {
                self.gaps[x.index()] = self.gaps[x.index()].max(gap);
            }
        }
    }

    fn size(&self, x: Var) -> f64 {
        self.sizes[x.index()].unwrap_or(0.0)
    }

    /// The greatest magnitude in a constraint, and how far apart it may push its variables.
    fn measure(&self, part: &Part) -> (f64, f64) {
        let most = |a: (f64, f64), b: (f64, f64)| (a.0.max(b.0), a.1.max(b.1));
        let mut widest: f64 = 0.0;
        part.constraint.clone().visit(&mut |x| widest = widest.max(self.size(*x)));
        let longest = |vars: &mut dyn Iterator<Item = Var>| {
            (widest, vars.map(|x| self.size(x)).fold(0.0, f64::max))
        };
        match &part.constraint {
            Constraint::In(_, set) => (extent(set), 0.0),
            Constraint::Compare(left, relation, right) => self.compare(left, *relation, right),
            Constraint::Holds(formula) => {
                let measure = |part: &Proposition| match part {
                    Proposition::In(_, set) => (extent(set), 0.0),
                    Proposition::Compare(left, it, right) => self.compare(left, *it, right),
                    _ => (1.0, 0.0),
                };
                formula.iter().map(measure).fold((0.0, 0.0), most)
            }
            Constraint::Table(_, rows) => {
                (rows.iter().flatten().map(magnitude).fold(widest, f64::max), 0.0)
            }
            Constraint::Cardinality { vars, counts, .. } => {
                (counts.iter().map(|it| magnitude(&it.0)).fold(vars.len() as f64, f64::max), 0.0)
            }
            Constraint::Element { items: vars, .. } | Constraint::Circuit(vars) => {
                (widest.max(vars.len() as f64), 0.0)
            }
            Constraint::Serialized(tasks) => longest(&mut tasks.iter().map(|task| task.1)),
            Constraint::Cumulative { tasks, .. } => {
                longest(&mut tasks.iter().map(|it| it.duration))
            }
            _ => (widest, 1.0),
        }
    }

    fn compare(&self, left: &[Token], relation: Relation, right: &[Token]) -> (f64, f64) {
        let both = |size: &dyn Fn(Var) -> f64| evaluate(left, size) + evaluate(right, size);
        let is_strict = matches!(relation, Relation::Less | Relation::Greater | Relation::NotEqual);
        let bounded = |x| if self.store.is_finite(x) { self.size(x) } else { 0.0 };
        (both(&|x| self.size(x)), both(&bounded) + f64::from(is_strict))
    }
}

/// The greatest magnitude of an expression.
fn evaluate(tokens: &[Token], size: &dyn Fn(Var) -> f64) -> f64 {
    let mut stack = Vec::new();
    for token in tokens {
        let mut pop = || stack.pop().unwrap_or(0.0_f64);
        let value = match token {
            Token::Int(value) => magnitude(value),
            Token::Var(x) => size(*x),
            Token::Unary(_) => pop(),
            Token::Binary(operation) => match (operation, pop(), pop()) {
                (Binary::Add | Binary::Subtract, y, x) => x + y,
                // A quotient's dividend is about the product of the other two.
                (Binary::Multiply | Binary::Quotient | Binary::Div, y, x) => {
                    x.max(1.0) * y.max(1.0)
                }
                (Binary::Power, y, x) => x.powf(y),
                (Binary::ShiftLeft | Binary::ShiftRight, y, x) => x.max(1.0) * y.exp2(),
                (_, y, x) => x.max(y),
            },
        };
        stack.push(value.min(2.0 * FURTHEST));
    }
    stack.pop().unwrap_or(0.0)
}
