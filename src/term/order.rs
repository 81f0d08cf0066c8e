//! The standard order of terms, identity and variance.

use super::{Atoms, Cell, Heap, Map, Number, Tag, Term};
use std::cmp::Ordering;
use std::ops::ControlFlow;

/// How many pairs of subterms are compared before the walk that copes with any term takes over.
const QUICK_STEPS: u32 = 64;

/// Variables by age, then numbers by value, atoms and strings alphabetically, and compound terms
/// by arity, name and arguments.
#[derive(Clone, Copy)]
pub struct StandardOrder<'a> {
    pub heap: &'a Heap,
    pub atoms: &'a Atoms,
    /// ISO puts every float before every integer.
    pub floats_first: bool,
}

impl StandardOrder<'_> {
    #[inline]
    pub fn compare(self, left: Cell, right: Cell) -> Ordering {
        let (left, right) = (self.heap.deref(left), self.heap.deref(right));
        if left.is_int() && right.is_int() {
            return left.int_value().cmp(&right.int_value());
        }
        if let Some((left, right)) = left.as_atom().zip(right.as_atom()) {
            return self.atoms.compare(left, right);
        }
        self.compare_quickly(left, right, &mut { QUICK_STEPS })
    }

    /// By recursion, until the steps run out.
    #[inline(never)]
    fn compare_quickly(self, left: Cell, right: Cell, steps: &mut u32) -> Ordering {
        let Some(fewer) = steps.checked_sub(1) else { return self.compare_deeply(left, right) };
        *steps = fewer;
        let mut order = self.compare_roots(left, right);
        for (left, right) in self.heap.arg_range(left).zip(self.heap.arg_range(right)) {
            if order.is_ne() {
                break;
            }
            let (left, right) =
                (self.heap.deref(self.heap.get(left)), self.heap.deref(self.heap.get(right)));
            if left.is_int() && right.is_int() {
                order = left.int_value().cmp(&right.int_value());
            } else if left != right {
                order = self.compare_quickly(left, right, steps);
            }
        }
        order
    }

    #[inline(never)]
    fn compare_deeply(self, left: Cell, right: Cell) -> Ordering {
        let differ = |left, right| match self.compare_roots(left, right) {
            Ordering::Equal => ControlFlow::Continue(()),
            unequal => ControlFlow::Break(unequal),
        };
        self.heap.walk_pair((left, right), true, differ).break_value().unwrap_or(Ordering::Equal)
    }

    #[inline(always)]
    fn compare_roots(self, left: Cell, right: Cell) -> Ordering {
        match (left.tag(), right.tag()) {
            (Tag::Int, Tag::Int) => left.int_value().cmp(&right.int_value()),
            (Tag::List, Tag::List) => Ordering::Equal,
            _ if let Some((left, right)) = left.as_atom().zip(right.as_atom()) => {
                self.atoms.compare(left, right)
            }
            (Tag::Struct, Tag::Struct)
                if self.heap.struct_functor(left) == self.heap.struct_functor(right) =>
            {
                Ordering::Equal
            }
            _ => self.compare_views(left, right),
        }
    }

    #[inline(never)]
    fn compare_views(self, left: Cell, right: Cell) -> Ordering {
        match (self.heap.view(left), self.heap.view(right)) {
            (Term::Var, Term::Var) => left.index().cmp(&right.index()),
            (Term::Number(left), Term::Number(right)) => self.compare_numbers(&left, &right),
            (Term::String(left), Term::String(right)) => left.cmp(right),
            (Term::Compound(left, left_args), Term::Compound(right, right_args)) => {
                left_args.len().cmp(&right_args.len()).then_with(|| self.atoms.compare(left, right))
            }
            (left, right) => rank(&left).cmp(&rank(&right)),
        }
    }

    fn compare_numbers(self, left: &Number, right: &Number) -> Ordering {
        let is_exact = |number: &Number| !matches!(number, Number::Float(_));
        let is_ordinary = |number: &Number| !number.to_f64().is_nan();
        let by_type = is_exact(left).cmp(&is_exact(right));
        if self.floats_first && by_type.is_ne() {
            return by_type;
        }
        let by_value =
            left.compare(right).unwrap_or_else(|| is_ordinary(left).cmp(&is_ordinary(right)));
        by_value.then(by_type).then_with(|| left.to_f64().total_cmp(&right.to_f64()))
    }
}

fn rank(term: &Term) -> u8 {
    match term {
        Term::Var => 0,
        Term::Number(_) => 1,
        Term::String(_) => 2,
        Term::Atom(_) => 3,
        Term::Compound(..) => 4,
    }
}

fn require(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

impl Heap {
    /// Whether two dereferenced terms are the same leaf, or compound with the same functor.
    #[inline]
    pub fn same_root(&self, left: Cell, right: Cell) -> bool {
        match (left.tag(), right.tag()) {
            (Tag::List, Tag::List) => true,
            (Tag::Struct, Tag::Struct) => self.struct_functor(left) == self.struct_functor(right),
            (Tag::Boxed, Tag::Boxed) => self.box_cells(left) == self.box_cells(right),
            _ => left == right,
        }
    }

    /// `==`.
    pub fn identical(&self, left: Cell, right: Cell) -> bool {
        let same = |left, right| require(self.same_root(left, right));
        self.walk_pair((left, right), true, same).is_continue()
    }

    /// `=@=`: whether the terms are the same but for a renaming of variables.
    pub fn are_variants(&self, left: Cell, right: Cell) -> bool {
        let (mut forward, mut backward) = (Map::default(), Map::default());
        let same = |left: Cell, right: Cell| {
            require(if left.is_var() && right.is_var() {
                *forward.entry(left).or_insert(right) == right
                    && *backward.entry(right).or_insert(left) == left
            } else {
                self.same_root(left, right)
            })
        };
        self.walk_pair((left, right), false, same).is_continue()
    }
}
