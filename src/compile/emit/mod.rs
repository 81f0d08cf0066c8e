//! From a [`Clause`] to instructions on as many registers as they like.
//!
//! The first registers are the arguments of calls. Above them, each variable has one register
//! and each intermediate value another; `allocate` maps those to real ones.

mod arithmetic;
mod branches;
mod terms;

use super::clause::{Clause, Goal, Pattern, Var};
use super::code::{Label, Line, Listing};
use super::{Instr, Loc, PredId, Site};
use crate::term::Cell;
use fixedbitset::FixedBitSet;

/// A clause's code before its registers are allocated.
pub struct Emitted {
    pub listing: Listing,
    /// The registers below this one pass arguments, and stay as they are.
    pub first_virtual: usize,
    pub registers: usize,
}

pub fn emit(clause: Clause) -> Emitted {
    let first_virtual = clause.head.len().max(widest_call(&clause.body));
    let mut listing = Listing::default();
    let mut emitter = Emitter {
        fail: listing.new_label(),
        code: Emitted { listing, first_virtual, registers: first_virtual + clause.var_count + 1 },
        seen: FixedBitSet::with_capacity(clause.var_count),
        arrives_in: vec![None; clause.var_count],
        level: Loc::register(first_virtual + clause.var_count),
        at_neck: true,
    };
    emitter.push(Instr::GetLevel { dst: emitter.level });
    emitter.head(clause.head);
    emitter.body(clause.body, true);
    emitter.code.listing.place(emitter.fail);
    emitter.push(Instr::Fail);
    emitter.code
}

fn widest_call(goals: &[Goal]) -> usize {
    let width = |goal: &Goal| match goal {
        Goal::Call(_, args, _) => args.len(),
        Goal::Or(left, right) => widest_call(left).max(widest_call(right)),
        Goal::If { condition, then, otherwise, .. } => {
            widest_call(condition).max(widest_call(then)).max(widest_call(otherwise))
        }
        _ => 0,
    };
    goals.iter().map(width).max().unwrap_or(0)
}

struct Emitter {
    code: Emitted,
    /// The variables that have a value on the path being emitted.
    seen: FixedBitSet,
    /// The argument register that brought each variable, if one did.
    arrives_in: Vec<Option<usize>>,
    /// Holds the level that the clause's cuts go back to.
    level: Loc,
    /// Whether the machine's own register still holds that level.
    at_neck: bool,
    fail: Label,
}

impl Emitter {
    fn push(&mut self, instr: Instr) {
        self.code.listing.push(instr);
    }

    fn push_at(&mut self, instr: Instr, site: Site) {
        self.code.listing.lines.push(Line::Instr(instr, Some(site)));
    }

    fn temporary(&mut self) -> Loc {
        self.code.registers += 1;
        Loc::register(self.code.registers - 1)
    }

    fn home(&self, var: Var) -> Loc {
        Loc::register(self.code.first_virtual + usize::from(var))
    }

    /// The home of a variable that is about to get its first value.
    fn introduce(&mut self, var: Var) -> Loc {
        self.seen.insert(var.into());
        self.home(var)
    }

    /// The variable that `pattern` is, if it has no value yet.
    fn as_new(&self, pattern: &Pattern) -> Option<Var> {
        pattern.as_var().filter(|&var| !self.seen.contains(var.into()))
    }

    /// Emits `goals`; in `tail` position, also the return from the clause.
    fn body(&mut self, goals: Vec<Goal>, tail: bool) {
        let mut goals = goals.into_iter().peekable();
        while let Some(goal) = goals.next() {
            let is_last = tail && goals.peek().is_none();
            let returns = matches!(goal, Goal::Call(..) | Goal::Or(..) | Goal::If { .. });
            self.goal(goal, is_last, self.fail);
            if is_last && returns {
                return;
            }
        }
        if tail {
            self.push(Instr::Proceed);
        }
    }

    /// A test that does not hold goes to `otherwise`.
    fn goal(&mut self, goal: Goal, tail: bool, otherwise: Label) {
        match goal {
            Goal::Call(pred, args, site) => self.call(pred, args, site, tail),
            Goal::Builtin(builtin, module, args, site) => {
                let operands: Vec<_> = args.into_iter().map(|arg| (self.put(arg), false)).collect();
                let (count, args) = (operands.len() as u8, terms::pack(&operands).1);
                self.push_at(Instr::Builtin { builtin, module, count, args }, site);
            }
            Goal::Unify(left, right) => self.unify(left, right),
            Goal::Is(result, value, site) => self.is(result, value, site),
            Goal::Compare(orders, left, right, site) => {
                self.compare(orders, [left, right], site, otherwise)
            }
            Goal::Order(orders, left, right) => {
                let (left, right) = (self.put(left), self.put(right));
                self.push(Instr::Order { orders, left, right, otherwise });
            }
            Goal::Test(test, term) => {
                let src = self.put(term);
                self.push(Instr::Test { test, src, otherwise });
            }
            Goal::Inspect(what, var, left, right) => {
                let (left, right, dst) = (self.put(left), self.put(right), self.introduce(var));
                self.push(Instr::Inspect { what, dst, left, right, otherwise });
            }
            Goal::Cut if self.at_neck => self.push(Instr::Cut),
            Goal::Cut => self.push(Instr::CutTo { level: self.level }),
            Goal::GetLevel(var) => self.get(Pattern::Var(var), self.level),
            Goal::Mark(var) => {
                let dst = self.introduce(var);
                self.push(Instr::Mark { dst });
            }
            Goal::CutTo(level) => {
                let level = self.put(level);
                self.push(Instr::CutTo { level });
            }
            Goal::Fail => self.push(Instr::Jump { target: otherwise }),
            Goal::Or(left, right) => {
                let second = self.code.listing.new_label();
                self.try_else(second);
                self.branches(self.state(), left, second, right, tail, self.fail);
            }
            Goal::If { condition, then, otherwise: other, soft } => {
                let second = self.code.listing.new_label();
                let before = self.condition(condition, second, soft);
                self.branches(before, then, second, other, tail, otherwise);
            }
        }
    }

    fn call(&mut self, pred: PredId, args: Vec<Pattern>, site: Site, tail: bool) {
        let arity = args.len() as u16;
        let (mut moves, mut constants) = (Vec::new(), Vec::<(usize, Cell)>::new());
        for (position, arg) in args.into_iter().enumerate() {
            let arrived = arg.as_var().and_then(|var| self.arrives_in[usize::from(var)]);
            match arg {
                Pattern::Const(value) => constants.push((position, value)),
                _ => moves.push((position, self.put(arg), arrived)),
            }
        }
        while !moves.is_empty() {
            // A register is best written once the value that arrived in it has moved on.
            let is_awaited = |register| {
                moves.iter().any(|&(to, _, from)| from == Some(register) && to != register)
            };
            let next = moves.iter().position(|&(to, ..)| !is_awaited(to)).unwrap_or(0);
            let (position, src, _) = moves.remove(next);
            self.push(Instr::Move { dst: Loc::register(position), src });
        }
        for (position, value) in constants {
            self.push(Instr::PutConst { dst: Loc::register(position), value });
        }
        let call = if tail { Instr::Execute { pred, arity } } else { Instr::Call { pred, arity } };
        self.push_at(call, site);
        self.at_neck = false;
    }
}
