//! The propagators, one a file. Each opens with what it enforces and how strongly.
//!
//! Most prune exactly as SWI-Prolog's do, even where more would be easy, because the order of
//! answers under `ff` depends on the sizes of domains.

mod abs;
mod all_different;
mod all_distinct;
mod cardinality;
mod circuit;
mod cumulative;
mod distance;
mod divide;
mod element;
mod equivalence;
mod extremum;
mod flow;
mod function;
mod graph;
mod less_equal;
mod lex;
mod linear;
mod literal;
mod long_sum;
mod membership;
mod not_equal;
mod offset;
mod or;
mod power;
mod reified;
mod remainder;
mod serialized;
mod table;
mod times;
mod watch;

pub use self::{
    abs::Abs, all_different::AllDifferent, all_distinct::AllDistinct, cardinality::Cardinality,
    circuit::Circuit, cumulative::Cumulative, distance::Distance, divide::Divide, element::Element,
    equivalence::Equivalence, extremum::Extremum, function::Application, function::UnaryFunction,
    less_equal::LessEqual, lex::LexLessEqual, linear::Comparison, linear::Linear, literal::Literal,
    membership::Equals, membership::Membership, not_equal::NotEqual, offset::Offset, or::Or,
    power::Power, reified::Reified, remainder::Remainder, serialized::Serialized, table::Rows,
    table::Table, times::Times, watch::Watch,
};

use super::agenda::{Agenda, Id};
use super::domains::{Domains, Events, Var};
use super::edges::Edge;
use super::number::Number;
use super::{Condition, Int, Outcome, Primitive, Stop, Store, require};

/// With all bounds within this, a product of two and a sum of many fit an `i64`.
pub const NARROW: i64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its own changes may give it more to do.
    Active,
    /// Only changes made by others can.
    AtFixpoint,
    /// It has stopped to let the limits be checked, and is to run again.
    Unfinished,
    /// It holds whatever happens, and retires.
    Entailed,
}

impl Status {
    #[inline(always)]
    fn unless_entailed(self, entailed: bool) -> Status {
        if entailed { Status::Entailed } else { self }
    }
}

/// Costly propagators run only when no cheap one is due.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Cheap,
    Costly,
}

/// What a propagator remembers between runs, restored on backtracking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Memo {
    /// How much of its work is done for good. It starts at 0.
    pub progress: u32,
    /// Which of the events it watches wake it just now.
    pub listens: Events,
}

/// Is shown each variable, with the events to wait for, and may rename it.
pub type Visitor<'a> = &'a mut dyn FnMut(&mut Var, Events);

pub trait Propagator: Clone + Send + 'static {
    const COST: Cost = Cost::Cheap;
    /// Whether answers leave it out.
    const IS_SILENT: bool = false;

    fn visit(&mut self, visitor: Visitor);

    /// Prunes. With all variables fixed it must find a conflict unless the constraint holds, even
    /// if one variable stands in several places.
    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status>;

    fn export(&self) -> Primitive;

    /// Whether `propagate::<i64>` is safe from overflow.
    fn is_narrow(&mut self, domains: &Domains) -> bool {
        let mut narrow = true;
        self.visit(&mut |x, _| narrow &= domains.get(*x).is_within(NARROW));
        narrow
    }

    /// For those that are not woken to notice it.
    fn is_entailed(&self, _: &Domains) -> bool {
        false
    }

    /// Hands the agenda the work that runs without a queue, and tells whether that includes all
    /// that it would do when a bound changes.
    fn inline(&mut self, _: Id, _: &mut Agenda, _: &Domains) -> bool {
        false
    }

    /// Posts it afresh after two of its variables may have become one.
    fn post_again(self, store: &mut Store) -> Outcome {
        store.install(self);
        Ok(())
    }
}

/// A propagator of any kind, as the store holds it.
pub trait Installed: Send {
    fn visit(&mut self, visitor: Visitor);
    fn run_narrow(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status>;
    fn run_wide(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status>;
    fn is_narrow(&mut self, domains: &Domains) -> bool;
    fn export(&self) -> Primitive;
    fn is_entailed(&self, domains: &Domains) -> bool;
    fn is_silent(&self) -> bool;
    fn inline(&mut self, id: Id, agenda: &mut Agenda, domains: &Domains) -> bool;
    fn duplicate(&self) -> Box<dyn Installed>;
    fn post_again(self: Box<Self>, store: &mut Store) -> Outcome;
}

impl<P: Propagator> Installed for P {
    fn visit(&mut self, visitor: Visitor) {
        Propagator::visit(self, visitor);
    }

    fn run_narrow(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        self.propagate::<i64>(domains, memo)
    }

    fn run_wide(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        self.propagate::<Int>(domains, memo)
    }

    fn is_narrow(&mut self, domains: &Domains) -> bool {
        Propagator::is_narrow(self, domains)
    }

    fn export(&self) -> Primitive {
        Propagator::export(self)
    }

    fn is_entailed(&self, domains: &Domains) -> bool {
        Propagator::is_entailed(self, domains)
    }

    fn inline(&mut self, id: Id, agenda: &mut Agenda, domains: &Domains) -> bool {
        Propagator::inline(self, id, agenda, domains)
    }

    fn is_silent(&self) -> bool {
        P::IS_SILENT
    }

    fn duplicate(&self) -> Box<dyn Installed> {
        Box::new(self.clone())
    }

    fn post_again(self: Box<Self>, store: &mut Store) -> Outcome {
        Propagator::post_again(*self, store)
    }
}

fn visit_all(vars: &mut [Var], events: Events, visitor: Visitor) {
    vars.iter_mut().for_each(|x| visitor(x, events));
}

fn all_fixed(domains: &Domains, vars: &[Var]) -> bool {
    vars.iter().all(|&x| domains.is_fixed(x))
}

/// What every propagator's file needs.
mod prelude {
    pub(super) use super::{
        Condition, Cost, Domains, Edge, Events, Int, Memo, Number, Outcome, Primitive, Propagator,
        Status, Stop, Store, Var, Visitor, all_fixed, require, visit_all,
    };
}
