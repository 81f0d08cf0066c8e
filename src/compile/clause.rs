//! A clause as the compiler sees it.

use super::{BuiltinId, ModuleId, Orders, PredId};
use crate::arithmetic::{Binary, Unary};
use crate::term::{BoxKind, Cell, Functor, Heap, Record, Tag};

/// A variable, numbered by its first appearance in the clause.
pub type Var = u16;

pub struct Clause {
    pub head: Vec<Pattern>,
    pub body: Vec<Goal>,
    pub var_count: usize,
}

#[derive(Clone, PartialEq)]
pub enum Pattern {
    Var(Var),
    /// An atom or a small integer.
    Const(Cell),
    Compound(Functor, Vec<Pattern>),
    /// A term that is copied whole: a box, or a large one that shares no variable with the rest.
    Stored(Record),
}

impl Pattern {
    pub fn mentions(&self, var: Var) -> bool {
        match self {
            Pattern::Var(other) => *other == var,
            Pattern::Compound(_, args) => args.iter().any(|arg| arg.mentions(var)),
            Pattern::Const(_) | Pattern::Stored(_) => false,
        }
    }

    pub fn as_var(&self) -> Option<Var> {
        if let Pattern::Var(var) = self { Some(*var) } else { None }
    }
}

pub enum Expr {
    /// A number, or a term that is evaluated when the clause runs.
    Term(Pattern),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
}

impl Expr {
    pub fn as_var(&self) -> Option<Var> {
        if let Expr::Term(term) = self { term.as_var() } else { None }
    }

    pub fn mentions(&self, var: Var) -> bool {
        match self {
            Expr::Term(term) => term.mentions(var),
            Expr::Unary(_, operand) => operand.mentions(var),
            Expr::Binary(_, left, right) => left.mentions(var) || right.mentions(var),
        }
    }

    /// The value, if this is an integer that fits in an instruction.
    pub fn as_immediate(&self) -> Option<i32> {
        let Expr::Term(Pattern::Const(value)) = self else { return None };
        value.as_int()?.try_into().ok()
    }
}

pub enum Goal {
    Call(PredId, Vec<Pattern>, Site),
    Builtin(BuiltinId, ModuleId, Vec<Pattern>, Site),
    Unify(Pattern, Pattern),
    Is(Pattern, Expr, Site),
    Compare(Orders, Expr, Expr, Site),
    Order(Orders, Pattern, Pattern),
    Test(TypeTest, Pattern),
    /// Gives a new variable a value, if there is one. It stands only first in a condition.
    Inspect(Inspection, Var, Pattern, Pattern),
    /// Cuts the clause.
    Cut,
    /// Gives a new variable the level that the clause's cuts go back to.
    GetLevel(Var),
    /// Gives a new variable the present level, for a `CutTo`.
    Mark(Var),
    CutTo(Pattern),
    Fail,
    Or(Vec<Goal>, Vec<Goal>),
    If {
        condition: Vec<Goal>,
        then: Vec<Goal>,
        otherwise: Vec<Goal>,
        soft: bool,
    },
}

impl Goal {
    pub fn if_then_else(condition: Vec<Goal>, then: Vec<Goal>, otherwise: Vec<Goal>) -> Goal {
        Goal::If { condition, then, otherwise, soft: false }
    }

    /// Whether the goal binds nothing and leaves no choice point.
    pub fn is_test(&self) -> bool {
        match self {
            Goal::Compare(..) | Goal::Order(..) | Goal::Test(..) | Goal::Fail => true,
            Goal::If { condition, then, otherwise, .. } => {
                [condition, then, otherwise].into_iter().flatten().all(Goal::is_test)
            }
            _ => false,
        }
    }

    /// Whether a test or an `is/2` has `var` in it. Any other goal is taken to.
    pub fn mentions(&self, var: Var) -> bool {
        match self {
            Goal::Is(result, value, _) => result.mentions(var) || value.mentions(var),
            Goal::Compare(_, left, right, _) => left.mentions(var) || right.mentions(var),
            Goal::Order(_, left, right) => left.mentions(var) || right.mentions(var),
            Goal::Test(_, term) => term.mentions(var),
            _ => true,
        }
    }
}

/// Which goal of which clause an instruction comes from, for error messages.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Site {
    pub clause: u16,
    pub goal: Functor,
    /// How many goals with the same functor come before it in the clause.
    pub occurrence: u16,
    /// For arithmetic: the variables that the instruction's operands are.
    pub operands: [Option<Var>; 2],
}

/// The common uses of `arg/3`, `functor/3` and `compare/3`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Inspection {
    /// Of the second term, at the position that the first gives.
    Argument,
    Name,
    Arity,
    Order,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TypeTest {
    Var,
    /// A variable that wakes nothing when it is bound.
    Free,
    Nonvar,
    Atom,
    Number,
    Atomic,
    Compound,
    Callable,
    Integer,
    Float,
}

impl TypeTest {
    /// Whether a dereferenced term passes.
    #[inline(always)]
    pub fn holds(self, heap: &Heap, term: Cell) -> bool {
        match (term.tag(), self) {
            (Tag::Boxed, TypeTest::Number) => heap.box_kind(term) != Some(BoxKind::String),
            (Tag::Boxed, TypeTest::Float) => heap.box_kind(term) == Some(BoxKind::Float),
            (Tag::Boxed, TypeTest::Integer) => {
                matches!(
                    heap.box_kind(term),
                    Some(BoxKind::PositiveInteger | BoxKind::NegativeInteger)
                )
            }
            (tag, _) => self.holds_for(tag),
        }
    }

    /// Whether terms with this tag pass. For the number tests, a box must be looked into.
    #[inline(always)]
    pub fn holds_for(self, tag: Tag) -> bool {
        const fn bit(tag: Tag) -> u8 {
            1 << tag as u8
        }
        const VAR: u8 = bit(Tag::Ref) | bit(Tag::Attributed);
        const COMPOUND: u8 = bit(Tag::Struct) | bit(Tag::List);
        let tags = match self {
            TypeTest::Var => VAR,
            TypeTest::Free => bit(Tag::Ref),
            TypeTest::Nonvar => !VAR,
            TypeTest::Atom => bit(Tag::Atom),
            TypeTest::Number | TypeTest::Integer => bit(Tag::Int),
            TypeTest::Atomic => !(VAR | COMPOUND),
            TypeTest::Compound => COMPOUND,
            TypeTest::Callable => COMPOUND | bit(Tag::Atom),
            TypeTest::Float => 0,
        };
        tags & bit(tag) != 0
    }
}
