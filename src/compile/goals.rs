//! Which goals the compiler knows by name.

use super::{Orders, TypeTest};
use crate::term::{Atom, Functor};

/// Whether goals with this functor take other goals as part of the same body.
pub fn is_control(functor: Functor) -> bool {
    matches!(
        (functor.name(), functor.arity()),
        (Atom::COMMA | Atom::SEMICOLON | Atom::BAR | Atom::ARROW | Atom::SOFT_ARROW, 2)
    )
}

/// Whether the compiler turns goals with this functor into instructions of their own, so that
/// `Head :- Head` defines the predicate.
pub fn is_inline(functor: Functor) -> bool {
    match (functor.name(), functor.arity()) {
        (Atom::TRUE | Atom::FAIL | Atom::FALSE | Atom::CUT, 0) => true,
        (Atom::NOT_PROVABLE | Atom::NOT | Atom::ONCE | Atom::IGNORE | Atom::CUT_TO, 1) => true,
        (Atom::EQUAL | Atom::NOT_UNIFIABLE | Atom::IS | Atom::FORALL, 2) => true,
        (Atom::FINDALL, 3 | 4) | (Atom::MARK, 1) => true,
        (name, 1) => type_test(name).is_some(),
        (name, 2) => value_comparison(name).or(term_comparison(name)).is_some(),
        _ => false,
    }
}

/// The modes of the goals that take other goals, and that the compiler translates itself.
pub fn compiled_modes(functor: Functor) -> &'static str {
    match (functor.name(), functor.arity()) {
        (Atom::FINDALL, 3) => "? 0 -",
        (Atom::FINDALL, 4) => "? 0 - ?",
        (Atom::COLON, 2) => "+ 0",
        (Atom::NOT_PROVABLE | Atom::NOT | Atom::ONCE | Atom::IGNORE, 1) => "0",
        (Atom::FORALL, 2) => "0 0",
        _ if is_control(functor) => "0 0",
        _ => "",
    }
}

/// Which arguments of a goal with this functor are compiled as goals of the same body.
pub fn goal_arguments(functor: Functor) -> std::ops::Range<usize> {
    let modes = compiled_modes(functor);
    modes.find('0').zip(modes.rfind('0')).map_or(0..0, |(first, last)| first / 2..last / 2 + 1)
}

pub(super) fn type_test(name: Atom) -> Option<TypeTest> {
    Some(match name {
        Atom::VAR => TypeTest::Var,
        Atom::NONVAR => TypeTest::Nonvar,
        Atom::ATOM => TypeTest::Atom,
        Atom::NUMBER => TypeTest::Number,
        Atom::ATOMIC => TypeTest::Atomic,
        Atom::COMPOUND => TypeTest::Compound,
        Atom::CALLABLE => TypeTest::Callable,
        Atom::INTEGER => TypeTest::Integer,
        Atom::FLOAT => TypeTest::Float,
        _ => return None,
    })
}

pub(super) fn value_comparison(name: Atom) -> Option<Orders> {
    Some(match name {
        Atom::LESS => Orders::LESS,
        Atom::AT_MOST => Orders::LESS_OR_EQUAL,
        Atom::SAME_VALUE => Orders::EQUAL,
        Atom::OTHER_VALUE => Orders::UNEQUAL,
        Atom::AT_LEAST => Orders::GREATER_OR_EQUAL,
        Atom::GREATER => Orders::GREATER,
        _ => return None,
    })
}

pub(super) fn term_comparison(name: Atom) -> Option<Orders> {
    Some(match name {
        Atom::BEFORE => Orders::LESS,
        Atom::NOT_AFTER => Orders::LESS_OR_EQUAL,
        Atom::IDENTICAL => Orders::EQUAL,
        Atom::NOT_IDENTICAL => Orders::UNEQUAL,
        Atom::NOT_BEFORE => Orders::GREATER_OR_EQUAL,
        Atom::AFTER => Orders::GREATER,
        _ => return None,
    })
}
