//! Constraints as arithmetic. Programs write `M #= N - 1` where `N` is nearly always known, so such a
//! goal gets a guard: with integers for its variables it runs in line, as `is/2` or a comparison.

use super::Linker;
use crate::term::{Atom, Cell, Term};

/// A longer expression is mostly a real constraint, which a guard would only slow down.
const MAX_PARTS: usize = 12;

/// The arithmetic comparison that a constraint with this name is on integers.
pub fn comparison(name: &str) -> Option<Atom> {
    Some(match name {
        "#=" => Atom::SAME_VALUE,
        "#\\=" => Atom::OTHER_VALUE,
        "#<" => Atom::LESS,
        "#=<" => Atom::AT_MOST,
        "#>" => Atom::GREATER,
        "#>=" => Atom::AT_LEAST,
        _ => return None,
    })
}

/// The variables of a short expression that means the same to `is/2` and to the solver, whatever
/// integers they are.
pub fn inputs(linker: &mut impl Linker, expression: Cell) -> Option<Vec<Cell>> {
    let mut atom = |name| linker.atoms().intern(name);
    let binary = ["+", "-", "*", "min", "max"].map(&mut atom);
    let (unary, dividing) =
        (["-", "abs"].map(&mut atom), ["//", "div", "mod", "rem"].map(&mut atom));
    let (heap, mut parts) = (linker.heap(), 0);
    let is_unfit = heap.contains(expression, |part| {
        parts += 1;
        let is_total = match heap.view(part) {
            Term::Compound(name, &[_, divisor]) if dividing.contains(&name) => {
                heap.deref(divisor).as_int().is_some_and(|divisor| divisor != 0)
            }
            Term::Compound(name, [_, _]) => binary.contains(&name),
            Term::Compound(name, [_]) => unary.contains(&name),
            Term::Var => true,
            _ => part.is_int(),
        };
        !is_total || parts > MAX_PARTS
    });
    (!is_unfit).then(|| heap.variables(expression))
}
