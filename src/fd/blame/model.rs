//! Constraints as they were stated, before any pruning, and the rules that they belong to.

use crate::sort::LeanSort;
use foldhash::HashMap;

use crate::fd::{Constraint, Int, IntSet, Relation, Store, Token, Var};

/// Rules are numbered from 0, in the order that they were added.
pub type RuleId = usize;

pub(super) struct Part {
    /// Never a `Fix` or an `Alias`.
    pub constraint: Constraint,
    /// Each once, and no constants.
    pub vars: Vec<Var>,
    /// Parts that were written in one place have the same.
    pub site: usize,
}

pub(super) struct Rule {
    /// Rules that say the same of different people or days have the same.
    pub family: usize,
    pub parts: Vec<Part>,
}

#[derive(Default)]
pub struct Model {
    pub(super) rules: Vec<Rule>,
    /// For each variable, its value if it is a constant.
    constants: Vec<Option<Int>>,
    /// The variables that stand for the program's data.
    givens: HashMap<Var, Int>,
    /// Its own variable for each of the store that the constraints were read in.
    renamed: HashMap<Var, Var>,
}

impl Model {
    pub fn add_rule(&mut self, family: usize) -> RuleId {
        self.rules.push(Rule { family, parts: Vec::new() });
        self.rules.len() - 1
    }

    /// Adds a constraint on the variables of `store`, where only constants have domains.
    pub fn add(&mut self, rule: RuleId, site: usize, constraint: Constraint, store: &Store) {
        let mut constraint = match constraint {
            Constraint::Fix(x, value) => Constraint::In(vec![x], IntSet::from_values([value])),
            Constraint::Alias { kept, dropped } => Constraint::equal(kept, dropped),
            other => other,
        };
        let mut vars = Vec::new();
        constraint.visit(&mut |x| {
            *x = *self.renamed.entry(*x).or_insert_with(|| {
                self.constants.push(store.value(*x));
                Var::from_index(self.constants.len() - 1)
            });
            vars.extend(self.constants[x.index()].is_none().then_some(*x));
        });
        vars.lean_sort();
        vars.dedup();
        self.rules[rule].parts.push(Part { constraint, vars, site });
    }

    /// Says that a rule only gives a variable the value that the program's data has for it.
    pub fn mark_as_given(&mut self, rule: RuleId) {
        for Part { constraint, vars, .. } in &self.rules[rule].parts {
            if let (Constraint::In(_, set), &[x]) = (constraint, &vars[..]) {
                self.givens.insert(x, set.min().clone());
            }
        }
    }

    pub(super) fn var_count(&self) -> usize {
        self.constants.len()
    }

    /// The value of a constant or a given.
    pub(super) fn datum(&self, x: Var) -> Option<Int> {
        self.constants[x.index()].as_ref().or(self.givens.get(&x)).cloned()
    }

    pub(super) fn constant(&self, x: Var) -> Option<Int> {
        self.constants[x.index()].clone()
    }

    pub(super) fn parts_of(&self, rules: &[RuleId]) -> impl Iterator<Item = &Part> + Clone {
        rules.iter().flat_map(|&rule| &self.rules[rule].parts)
    }

    /// In the order that they first occur in the model.
    pub(super) fn vars_of(&self, rules: &[RuleId]) -> Vec<Var> {
        let mut vars: Vec<Var> = self.parts_of(rules).flat_map(|it| &it.vars).copied().collect();
        vars.lean_sort();
        vars.dedup();
        vars
    }

    /// One that has its variables, and no constraints.
    pub(super) fn empty_store(&self) -> Store {
        let mut store = Store::default();
        for constant in &self.constants {
            match constant {
                Some(value) => store.constant(value.clone()),
                None => store.new_var(),
            };
        }
        store
    }
}

impl Constraint {
    /// Unlike an `Alias`, it leaves them two variables.
    pub fn equal(x: Var, y: Var) -> Constraint {
        Constraint::Compare(vec![Token::Var(x)], Relation::Equal, vec![Token::Var(y)])
    }

    /// One that cannot hold.
    pub fn falsehood() -> Constraint {
        Constraint::Compare(
            vec![Token::Int(Int::ZERO)],
            Relation::Equal,
            vec![Token::Int(Int::ONE)],
        )
    }
}
