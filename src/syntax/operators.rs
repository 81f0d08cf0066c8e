//! The operator table.

use crate::term::{Atom, Atoms, OrderedMap};

/// Where an operator stands among its operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// An operator's fixity and associativity.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Specifier {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}
use Specifier::*;

impl Specifier {
    pub fn from_name(name: &str) -> Option<Specifier> {
        [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf].into_iter().find(|specifier| specifier.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"][self as usize]
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fx | Fy => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Origin {
    /// From the standard, or from `op/3`.
    Declared,
    /// Beyond the standard, so even a strict reader takes its name as a plain atom too.
    Extension,
    /// Always readable, but otherwise out of sight until constraints are in use.
    Constraint,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operator {
    pub priority: u16,
    pub specifier: Specifier,
    pub(super) origin: Origin,
}

impl Operator {
    /// The highest priority that the left operand may have.
    pub fn left_priority(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Yfx | Yf))
    }

    /// The highest priority that the right operand may have.
    pub fn right_priority(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Xfy | Fy))
    }
}

const STANDARD: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, ":- -->"),
    (1200, Fx, ":- ?-"),
    (1100, Xfy, ";"),
    (1050, Xfy, "->"),
    (1000, Xfy, ","),
    (900, Fy, r"\+"),
    (700, Xfx, r"= \= == \== @< @> @=< @>= =.. is =:= =\= < > =< >="),
    (500, Yfx, r"+ - /\ \/"),
    (400, Yfx, "* / // rem mod div << >>"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, r"- + \"),
];

const EXTENSIONS: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, "=>"),
    (1150, Fx, "dynamic discontiguous initialization meta_predicate module_transparent"),
    (1150, Fx, "multifile public table thread_initialization thread_local volatile"),
    (1105, Xfy, "|"),
    (1050, Xfy, "*->"),
    (800, Xfx, ":="),
    (700, Xfx, r"=@= \=@= as >:< :<"),
    (600, Xfy, ":"),
    (400, Yfx, "xor rdiv"),
    (1, Fx, "$"),
];

const CONSTRAINTS: &[(u16, Specifier, &str)] = &[
    (760, Yfx, "#<==>"),
    (750, Xfy, "#==>"),
    (750, Yfx, "#<=="),
    (740, Yfx, r"#\/"),
    (730, Yfx, r"#\"),
    (720, Yfx, r"#/\"),
    (710, Fy, r"#\"),
    (700, Xfx, r"#> #< #>= #=< #= #\= in ins in_set"),
    (450, Xfx, ".."),
];

/// The operators in force, at most one of each fixity for a name.
#[derive(Clone)]
pub struct Operators {
    table: OrderedMap<Atom, [Option<Operator>; 3]>,
    constraints_shown: bool,
}

impl Operators {
    /// The table that every program starts with.
    pub fn new(atoms: &mut Atoms) -> Operators {
        let table = OrderedMap::with_capacity_and_hasher(96, Default::default());
        let mut operators = Operators { table, constraints_shown: false };
        for (origin, rows) in [
            (Origin::Declared, STANDARD),
            (Origin::Extension, EXTENSIONS),
            (Origin::Constraint, CONSTRAINTS),
        ] {
            for &(priority, specifier, names) in rows {
                for name in names.split(' ') {
                    let slots = operators.table.entry(atoms.intern_pinned(name)).or_default();
                    slots[specifier.fixity() as usize] =
                        Some(Operator { priority, specifier, origin });
                }
            }
        }
        operators
    }

    /// Makes the constraint operators ordinary, so the writer uses and `current_op/3` lists them.
    pub fn show_constraints(&mut self) {
        self.constraints_shown = true;
    }

    pub fn constraints_shown(&self) -> bool {
        self.constraints_shown
    }

    /// Declares an operator, or removes it if the priority is 0.
    pub fn define(&mut self, atoms: &mut Atoms, priority: u16, specifier: Specifier, name: Atom) {
        atoms.pin(name);
        let slots = self.table.entry(name).or_default();
        slots[specifier.fixity() as usize] =
            (priority > 0).then_some(Operator { priority, specifier, origin: Origin::Declared });
    }

    /// The operator as programs see it.
    #[inline]
    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.readable(name, fixity).filter(|operator| self.is_shown(*operator))
    }

    pub fn is_operator(&self, name: Atom) -> bool {
        self.of_name(name).any(|operator| self.is_shown(operator))
    }

    /// Every operator that programs see.
    pub fn iter(&self) -> impl Iterator<Item = (Atom, Operator)> + '_ {
        let all = self.table.keys().flat_map(|&name| self.of_name(name).map(move |op| (name, op)));
        all.filter(|(_, operator)| self.is_shown(*operator))
    }

    /// The operator as the reader sees it.
    #[inline]
    pub fn readable(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.table.get(&name)?[fixity as usize]
    }

    pub(super) fn of_name(&self, name: Atom) -> impl Iterator<Item = Operator> + '_ {
        self.table.get(&name).into_iter().flatten().flatten().copied()
    }

    fn is_shown(&self, operator: Operator) -> bool {
        self.constraints_shown || operator.origin != Origin::Constraint
    }
}
