//! What the solver knows, as goals: for answers, `copy_term/3` and copies that keep constraints.

use crate::error::Result;
use crate::fd::{Goal, Int, IntSet, Var};
use crate::machine::Machine;
use crate::term::{Atom, Cell, OrderedMap, Set};

/// The solver variables met so far, in order, each with the Prolog variable that names it.
type Names = OrderedMap<Var, Cell>;

impl Machine {
    /// The domains and constraints of `vars` and of all that they are linked to, as goals.
    pub(in crate::machine) fn solver_goals(&mut self, vars: &[Cell]) -> Result<Vec<Cell>> {
        let mut names: Names =
            vars.iter().filter_map(|&var| Some((self.known_solver_var(var)?, var))).collect();
        let (mut goals, mut described, mut next) = (Vec::new(), Set::default(), 0);
        while let Some((&x, _)) = names.get_index(next) {
            next += 1;
            let store = &self.solver.store;
            let constraints = store.constraints_of(x);
            let domain = store.domain(x);
            let is_worth_saying = constraints.is_empty() || !domain.complement().is_empty();
            let own: Vec<Goal> = (is_worth_saying.then(|| Goal::membership(x, domain)).into_iter())
                .chain(
                    constraints
                        .into_iter()
                        .filter(|&id| described.insert(id))
                        .map(|id| store.goal(id)),
                )
                .collect();
            goals.extend(own.iter().map(|goal| self.goal_term(goal, &mut names)));
        }
        Ok(goals)
    }

    /// Goals are only a few levels deep.
    fn goal_term(&mut self, goal: &Goal, names: &mut Names) -> Cell {
        let mut terms = |goals: &[Goal]| {
            goals.iter().map(|goal| self.goal_term(goal, names)).collect::<Vec<_>>()
        };
        match goal {
            Goal::Int(value) => self.solver_int_term(value),
            Goal::Set(set) => self.domain_term(set),
            Goal::Var(x) => match self.solver.store.value(*x) {
                Some(value) => self.solver_int_term(&value),
                None => *names.entry(*x).or_insert_with(|| {
                    self.solver.unbound_cell(&self.heap, *x).unwrap_or_else(|| self.heap.new_var())
                }),
            },
            Goal::List(items) => {
                let items = terms(items);
                self.heap.list(items)
            }
            Goal::Compare(relation, sides) => {
                let sides = terms(&sides[..]);
                self.term(relation.name(), &sides)
            }
            Goal::Apply(name, arguments) => {
                let arguments = terms(arguments);
                self.term(name, &arguments)
            }
            Goal::Sum(operands) => {
                let operands = terms(operands).into_iter();
                operands
                    .reduce(|sum, operand| self.heap.compound(Atom::PLUS, &[sum, operand]))
                    .unwrap_or(Cell::int(0))
            }
        }
    }

    /// A set as `in/2` takes it: `1..3\/5`, or `1..0` if it is empty.
    pub fn domain_term(&mut self, set: &IntSet) -> Cell {
        let mut union = None;
        for (min, max) in set.intervals() {
            let part =
                if min == max { self.solver_int_term(min) } else { self.interval_term(min, max) };
            union = Some(union.map_or(part, |union| self.term("\\/", &[union, part])));
        }
        union.unwrap_or_else(|| self.interval_term(&Int::ONE, &Int::ZERO))
    }

    pub fn interval_term(&mut self, min: &Int, max: &Int) -> Cell {
        let bounds = [self.solver_int_term(min), self.solver_int_term(max)];
        self.term("..", &bounds)
    }
}
