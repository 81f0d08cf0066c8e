//! Unification.

use super::Machine;
use crate::term::{Cell, Tag, Visited};

/// How many compound terms the quick, recursive unifier may enter before the careful one, which
/// copes with any depth and with cycles, takes over.
const QUICK_STEPS: u32 = 200;
/// After so many steps of one unification, the machine looks at its limits.
const LONG_UNIFICATION: usize = 1 << 14;

/// Of two variables, the one with more is bound: a plain one before an attributed one, and else the
/// younger.
#[inline(always)]
fn readiness(var: Cell) -> u64 {
    (var.bits() ^ Tag::Attributed as u64).rotate_right(1)
}

impl Machine {
    /// Unifies with no occurs check, whatever the flag says.
    #[inline(always)]
    pub(super) fn unify_freely(&mut self, left: Cell, right: Cell) -> bool {
        self.unify_dereferenced(self.heap.deref(left), self.heap.deref(right))
    }

    #[inline(always)]
    pub(super) fn unify_dereferenced(&mut self, left: Cell, right: Cell) -> bool {
        self.unify_roots(left, right)
            .unwrap_or_else(|| self.unify_pointers::<false>(left, right, &mut { QUICK_STEPS }))
    }

    /// Unifies a term with an atom or a small integer.
    #[inline(always)]
    pub fn unify_const(&mut self, term: Cell, value: Cell) -> bool {
        let term = self.heap.deref(term);
        if term.is_var() {
            self.bind(term, value);
            return true;
        }
        term == value
    }

    pub fn can_unify(&mut self, left: Cell, right: Cell) -> bool {
        self.speculate(|machine, _| machine.unify(left, right))
    }

    /// Unifies dereferenced terms, unless that takes a look at what they point to.
    #[inline(always)]
    fn unify_roots(&mut self, left: Cell, right: Cell) -> Option<bool> {
        if left == right {
            return Some(true);
        }
        let (var, value) = match (left.is_var(), right.is_var()) {
            (false, false) if left.tag() == right.tag() && left.is_pointer() => return None,
            (false, false) => return Some(false),
            (true, false) => (left, right),
            (true, true) if readiness(left) > readiness(right) => (left, right),
            (_, true) => (right, left),
        };
        self.bind(var, value);
        Some(true)
    }

    /// Unifies two different pointers with the same tag, with the occurs check if it `CHECKS`.
    #[inline(never)]
    fn unify_pointers<const CHECKS: bool>(
        &mut self,
        mut left: Cell,
        mut right: Cell,
        steps: &mut u32,
    ) -> bool {
        loop {
            let (mut at_left, mut at_right) = (left.index(), right.index());
            let last = match left.tag() {
                _ if *steps == 0 => return self.unify_carefully(left, right, CHECKS) == Ok(true),
                Tag::List => at_left + 1,
                Tag::Struct => {
                    let functor = self.heap.struct_functor(left);
                    if functor != self.heap.struct_functor(right) || functor.arity() == 0 {
                        return functor == self.heap.struct_functor(right);
                    }
                    (at_left, at_right) = (at_left + 1, at_right + 1);
                    left.index() + functor.arity()
                }
                _ => return self.heap.same_root(left, right),
            };
            *steps -= 1;
            loop {
                left = self.heap.deref(self.heap.get(at_left));
                right = self.heap.deref(self.heap.get(at_right));
                let unified = match (CHECKS && self.would_cycle(left, right))
                    .then_some(false)
                    .or_else(|| self.unify_roots(left, right))
                {
                    None if at_left == last => break,
                    None => self.unify_pointers::<CHECKS>(left, right, steps),
                    Some(unified) => unified,
                };
                if !unified || at_left == last {
                    return unified;
                }
                (at_left, at_right) = (at_left + 1, at_right + 1);
            }
        }
    }

    pub fn unify_with_occurs_check(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.heap.deref(left), self.heap.deref(right));
        !self.would_cycle(left, right)
            && self
                .unify_roots(left, right)
                .unwrap_or_else(|| self.unify_pointers::<true>(left, right, &mut { QUICK_STEPS }))
    }

    /// Whether one of two dereferenced terms is a variable that occurs in the other.
    #[inline(always)]
    fn would_cycle(&self, left: Cell, right: Cell) -> bool {
        let (var, term) = if left.is_var() { (left, right) } else { (right, left) };
        var.is_var() && term.is_compound() && self.heap.contains(term, |part| part == var)
    }

    /// The error is a variable and the term that it occurs in.
    pub(super) fn unify_carefully(
        &mut self,
        left: Cell,
        right: Cell,
        occurs_check: bool,
    ) -> Result<bool, [Cell; 2]> {
        let (mut pairs, mut visited, mut steps) =
            (vec![(left, right)], Visited::default(), 0_usize);
        while let Some((left, right)) = pairs.pop() {
            steps += 1;
            if steps == LONG_UNIFICATION {
                self.request_safe_point();
            }
            let (left, right) = (self.heap.deref(left), self.heap.deref(right));
            if occurs_check && self.would_cycle(left, right) {
                return Err(if left.is_var() { [left, right] } else { [right, left] });
            }
            match self.unify_roots(left, right) {
                Some(true) => {}
                None if self.heap.same_root(left, right) => {
                    if !visited.again((left, right)) {
                        let args = self.heap.args(left).iter().zip(self.heap.args(right));
                        pairs.extend(args.rev().map(|(&left, &right)| (left, right)));
                    }
                }
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Whether `general` can be made identical to `specific` by binding only its own variables.
    pub fn subsumes(&mut self, general: Cell, specific: Cell) -> bool {
        let vars = self.heap.variables(specific);
        self.speculate(|machine, _| {
            // Two that have become one are then found bound.
            let mark = |machine: &mut Machine, var| {
                let now = machine.heap.deref(var);
                now.is_var().then(|| machine.bind_quietly(now, Cell::NIL)).is_some()
            };
            machine.unify_freely(general, specific) && vars.iter().all(|&var| mark(machine, var))
        })
    }
}
