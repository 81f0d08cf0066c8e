//! Operator tables, and the operators in force at one place and moment.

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

/// Orders the changes to operators, so that a clause can be read again as it was at first.
pub type Moment = u32;

#[derive(Clone, Copy)]
struct Change {
    since: Moment,
    fixity: Fixity,
    /// None for a removal, which also hides the operator of an outer table.
    operator: Option<Operator>,
}

/// The declarations of one module, oldest first.
#[derive(Default)]
pub struct OperatorTable(OrderedMap<Atom, Vec<Change>>);

impl OperatorTable {
    /// The operators that every module starts with.
    pub fn standard(atoms: &mut Atoms) -> OperatorTable {
        let mut table = OperatorTable(OrderedMap::with_capacity_and_hasher(96, Default::default()));
        for (origin, rows) in [
            (Origin::Declared, STANDARD),
            (Origin::Extension, EXTENSIONS),
            (Origin::Constraint, CONSTRAINTS),
        ] {
            for &(priority, specifier, names) in rows {
                let operator = Some(Operator { priority, specifier, origin });
                for name in names.split(' ') {
                    let changes = table.0.entry(atoms.intern_pinned(name)).or_default();
                    changes.push(Change { since: 0, fixity: specifier.fixity(), operator });
                }
            }
        }
        table
    }

    /// The name must be pinned.
    pub fn declare(
        &mut self,
        Declaration { priority, specifier, name }: Declaration,
        since: Moment,
    ) {
        let operator = Operator { priority, specifier, origin: Origin::Declared };
        let new = Change {
            since,
            fixity: specifier.fixity(),
            operator: (priority > 0).then_some(operator),
        };
        let changes = self.0.entry(name).or_default();
        match changes.iter_mut().rfind(|old| old.fixity == new.fixity) {
            Some(old) if old.operator == new.operator => {}
            Some(old) if old.since == since => *old = new,
            _ => changes.push(new),
        }
    }

    #[inline]
    fn change(&self, name: Atom, fixity: Fixity, moment: Moment) -> Option<&Change> {
        self.0.get(&name)?.iter().rfind(|change| change.fixity == fixity && change.since <= moment)
    }
}

/// What `op/3` says of one name. The priority 0 removes the operator.
#[derive(Clone, Copy, PartialEq)]
pub struct Declaration {
    pub priority: u16,
    pub specifier: Specifier,
    pub name: Atom,
}

/// The operators in force, at most one of each fixity for a name.
#[derive(Clone, Copy)]
pub struct Operators<'a> {
    /// Innermost first.
    tables: [Option<&'a OperatorTable>; 4],
    moment: Moment,
    /// Whether the writer uses the constraint operators, and `current_op/3` lists them.
    shows_constraints: bool,
}

impl<'a> Operators<'a> {
    pub fn new(
        tables: [Option<&'a OperatorTable>; 4],
        moment: Moment,
        shows_constraints: bool,
    ) -> Self {
        Operators {
            tables: tables.map(|table| table.filter(|it| !it.0.is_empty())),
            moment,
            shows_constraints,
        }
    }

    /// Those of one table, as it is now.
    pub fn of(table: &'a OperatorTable, shows_constraints: bool) -> Self {
        Operators::new([Some(table), None, None, None], Moment::MAX, shows_constraints)
    }

    /// The operator as programs see it.
    #[inline]
    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.readable(name, fixity).filter(|operator| self.is_shown(*operator))
    }

    pub fn is_operator(&self, name: Atom) -> bool {
        self.of_name(name).any(|operator| self.is_shown(operator))
    }

    /// Every operator that programs see, or those with this `name`.
    pub fn list(&self, name: Option<Atom>) -> Vec<(Atom, Operator)> {
        let names: indexmap::IndexSet<Atom> = match name {
            Some(name) => [name].into(),
            None => {
                self.tables.iter().rev().flatten().flat_map(|it| it.0.keys().copied()).collect()
            }
        };
        let all = names.into_iter().flat_map(|name| self.of_name(name).map(move |op| (name, op)));
        all.filter(|(_, operator)| self.is_shown(*operator)).collect()
    }

    /// The operator as the reader sees it.
    #[inline]
    pub fn readable(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        let mut tables = self.tables.iter().flatten();
        tables.find_map(|table| table.change(name, fixity, self.moment))?.operator
    }

    pub(super) fn of_name(&self, name: Atom) -> impl Iterator<Item = Operator> + '_ {
        let fixities = [Fixity::Prefix, Fixity::Infix, Fixity::Postfix];
        fixities.into_iter().filter_map(move |fixity| self.readable(name, fixity))
    }

    fn is_shown(&self, operator: Operator) -> bool {
        self.shows_constraints || operator.origin != Origin::Constraint
    }
}
