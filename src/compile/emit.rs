//! From a [`Clause`] to instructions on as many registers as they like.
//!
//! The first registers are the arguments of calls. Above them, each variable has one register
//! and each intermediate value another; `allocate` maps those to real ones.

use super::clause::{Clause, Expr, Goal, Pattern, Var};
use super::code::{Label, Line, Listing};
use super::{Instr, Loc, PredId, Site};
use crate::arithmetic::{Binary, Unary};
use crate::term::{Cell, Functor};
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

    fn head(&mut self, args: Vec<Pattern>) {
        // Plain variables first, so that each can stay in the register that it came in.
        let mut patterns = Vec::new();
        for (position, pattern) in args.into_iter().enumerate() {
            let src = Loc::register(position);
            match self.as_new(&pattern) {
                Some(var) => {
                    self.arrives_in[usize::from(var)] = Some(position);
                    self.get(pattern, src);
                }
                None => patterns.push((pattern, src)),
            }
        }
        for (pattern, src) in patterns {
            self.get(pattern, src);
        }
    }

    /// Unifies `pattern` with what `src` holds.
    fn get(&mut self, pattern: Pattern, src: Loc) {
        if let Some(var) = self.as_new(&pattern) {
            let dst = self.introduce(var);
            return self.push(Instr::Move { dst, src });
        }
        match pattern {
            Pattern::Const(value) => self.push(Instr::GetConst { src, value }),
            Pattern::Compound(functor, args) => self.get_compound(functor, args, src),
            Pattern::Var(_) | Pattern::Stored(_) => {
                let right = self.put(pattern);
                self.push(Instr::Unify { left: src, right });
            }
        }
    }

    fn get_compound(&mut self, functor: Functor, args: Vec<Pattern>, src: Loc) {
        let (mut operands, mut nested) = (Vec::<(Loc, bool)>::new(), Vec::new());
        for arg in args {
            // An instruction cannot both make a variable and use it.
            let made_here = |var| operands.contains(&(self.home(var), true));
            operands.push(match arg.as_var().filter(|&var| !made_here(var)) {
                Some(var) => (self.home(var), !self.seen.put(var.into())),
                None => {
                    let inner = self.temporary();
                    nested.push((arg, inner));
                    (inner, true)
                }
            });
        }
        match pack(&operands) {
            (fresh, args) if functor == Functor::LIST => {
                self.push(Instr::GetList { src, fresh, args })
            }
            (fresh, args) if functor.arity() == 2 => {
                self.push(Instr::GetPair { src, fresh, args, functor });
            }
            _ => self.push_with_args(Instr::GetStruct { src, functor }, &operands),
        }
        for (pattern, inner) in nested {
            self.get(pattern, inner);
        }
    }

    fn push_with_args(&mut self, instr: Instr, operands: &[(Loc, bool)]) {
        self.push(instr);
        for chunk in operands.chunks(Instr::ARGS) {
            let (fresh, args) = pack(chunk);
            self.push(Instr::Args { count: chunk.len() as u8, fresh, args });
        }
    }

    /// A location that holds `pattern`.
    fn put(&mut self, pattern: Pattern) -> Loc {
        if let Some(var) = self.as_new(&pattern) {
            let dst = self.introduce(var);
            self.push(Instr::PutVar { dst, copy: dst });
        }
        if let Pattern::Var(var) = pattern {
            return self.home(var);
        }
        let dst = self.temporary();
        self.put_into(pattern, dst);
        dst
    }

    fn put_into(&mut self, pattern: Pattern, dst: Loc) {
        match pattern {
            Pattern::Const(value) => self.push(Instr::PutConst { dst, value }),
            Pattern::Compound(functor, args) => self.put_compound(functor, args, dst),
            Pattern::Stored(record) => {
                let record = Box::new(record);
                let address = std::ptr::from_ref(&*record).expose_provenance();
                self.code.listing.records.push(record);
                self.push(Instr::PutRecord { dst, address });
            }
            Pattern::Var(_) => {
                let src = self.put(pattern);
                self.push(Instr::Move { dst, src });
            }
        }
    }

    fn put_compound(&mut self, functor: Functor, args: Vec<Pattern>, dst: Loc) {
        // A variable that appears only once here is made in place. Any other is made beforehand,
        // which also keeps the variables of a list in their order of age.
        let is_flat = args.iter().all(|arg| !matches!(arg, Pattern::Compound(..)));
        let once = |var| args.iter().filter(|arg| arg.as_var() == Some(var)).count() == 1;
        let in_place: Vec<_> =
            args.iter().map(|arg| self.as_new(arg).filter(|&var| is_flat && once(var))).collect();
        let operands: Vec<_> = (args.into_iter().zip(in_place))
            .map(|(arg, in_place)| match in_place {
                Some(var) => (self.introduce(var), true),
                None => (self.put(arg), false),
            })
            .collect();
        match pack(&operands) {
            (fresh, args) if functor == Functor::LIST => {
                self.push(Instr::PutList { dst, fresh, args })
            }
            (fresh, args) if functor.arity() == 2 => {
                self.push(Instr::PutPair { dst, fresh, args, functor });
            }
            _ => self.push_with_args(Instr::PutStruct { dst, functor }, &operands),
        }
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
                let (count, args) = (operands.len() as u8, pack(&operands).1);
                self.push_at(Instr::Builtin { builtin, module, count, args }, site);
            }
            Goal::Unify(left, right) => self.unify(left, right),
            Goal::Is(result, value, site) => {
                let value = match value {
                    Expr::Term(Pattern::Const(number)) if number.is_int() => value,
                    Expr::Term(_) => Expr::Unary(Unary::Plus, Box::new(value)),
                    _ => value,
                };
                match self.as_new(&result).filter(|&var| !value.mentions(var)) {
                    Some(var) => {
                        let dst = self.introduce(var);
                        self.evaluate_into(value, dst, site);
                    }
                    None => {
                        let value = self.evaluate(value, site);
                        self.get(result, value);
                    }
                }
            }
            Goal::Compare(orders, left, right, site) => {
                let (orders, left, right) = match left.as_immediate() {
                    Some(_) => (orders.mirrored(), right, left),
                    None => (orders, left, right),
                };
                let at = Site { operands: [left.as_var(), right.as_var()], ..site };
                let left = self.evaluate(left, site);
                let instr = match right.as_immediate() {
                    Some(right) => Instr::CompareInt { orders, left, right, otherwise },
                    None => Instr::Compare {
                        orders,
                        left,
                        right: self.evaluate(right, site),
                        otherwise,
                    },
                };
                self.push_at(instr, at);
            }
            Goal::Order(orders, left, right) => {
                let (left, right) = (self.put(left), self.put(right));
                self.push(Instr::Order { orders, left, right, otherwise });
            }
            Goal::Test(test, term) => {
                let src = self.put(term);
                self.push(Instr::Test { test, src, otherwise });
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

    fn unify(&mut self, left: Pattern, right: Pattern) {
        let defines =
            |var: &Pattern, value: &Pattern| self.as_new(var).filter(|&var| !value.mentions(var));
        let (new, value) = match (defines(&left, &right), defines(&right, &left)) {
            (Some(new), _) => (new, right),
            (_, Some(new)) => (new, left),
            (None, None) => {
                let (built, matched) =
                    if left.as_var().is_some() { (left, right) } else { (right, left) };
                let src = self.put(built);
                return self.get(matched, src);
            }
        };
        let dst = self.introduce(new);
        self.put_into(value, dst);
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

    /// A location that holds the value of `expr`, or for a mere term, the term.
    fn evaluate(&mut self, expr: Expr, site: Site) -> Loc {
        if let Expr::Term(term) = expr {
            return self.put(term);
        }
        let dst = self.temporary();
        self.evaluate_into(expr, dst, site);
        dst
    }

    fn evaluate_into(&mut self, expr: Expr, dst: Loc, site: Site) {
        let (function, left, right) = match expr {
            Expr::Term(term) => return self.put_into(term, dst),
            Expr::Unary(function, operand) => {
                let at = Site { operands: [operand.as_var(), None], ..site };
                let src = self.evaluate(*operand, site);
                return self.push_at(Instr::Apply1 { function, dst, src }, at);
            }
            Expr::Binary(function @ (Binary::Add | Binary::Multiply), left, right)
                if left.as_immediate().is_some() =>
            {
                (function, *right, *left)
            }
            Expr::Binary(function, left, right) => (function, *left, *right),
        };
        let at = Site { operands: [left.as_var(), right.as_var()], ..site };
        let left = self.evaluate(left, site);
        let instr = match (function, right.as_immediate()) {
            (Binary::Add, Some(right)) => Instr::AddInt { dst, left, right },
            (Binary::Subtract, Some(right @ 1..)) => Instr::AddInt { dst, left, right: -right },
            (_, Some(right)) => Instr::Apply2Int { function, dst, left, right },
            (_, None) => match (function, self.evaluate(right, site)) {
                (Binary::Add, right) => Instr::Add { dst, left, right },
                (Binary::Subtract, right) => Instr::Subtract { dst, left, right },
                (Binary::Multiply, right) => Instr::Multiply { dst, left, right },
                (_, right) => Instr::Apply2 { function, dst, left, right },
            },
        };
        self.push_at(instr, at);
    }

    fn try_else(&mut self, second: Label) {
        let first = self.code.listing.new_label();
        self.push(Instr::Try { first, second, saved: 0 });
        self.code.listing.place(first);
        self.at_neck = false;
    }

    fn state(&self) -> PathState {
        PathState { seen: self.seen.clone(), at_neck: self.at_neck }
    }

    /// Emits a condition that goes to `second` if it fails, and gives the state there.
    fn condition(&mut self, mut goals: Vec<Goal>, second: Label, soft: bool) -> PathState {
        let mut before = self.state();
        let guarded = goals.split_off(self.leading_tests(&goals));
        for test in goals {
            self.goal(test, false, second);
        }
        if guarded.is_empty() {
            return before;
        }
        if let Goal::Unify(left, right) = &guarded[0] {
            self.filter_unification(left, right, second);
        }
        let level = self.temporary();
        self.push(Instr::Mark { dst: level });
        self.try_else(second);
        before.at_neck = false;
        self.body(guarded, false);
        self.push(if soft { Instr::SoftCut { level } } else { Instr::CutTo { level } });
        before
    }

    /// Skips the choice point of a condition that starts with a hopeless unification.
    fn filter_unification(&mut self, left: &Pattern, right: &Pattern, otherwise: Label) {
        let is_at_hand = |pattern: &Pattern| match pattern {
            Pattern::Var(_) => self.as_new(pattern).is_none(),
            other => matches!(other, Pattern::Const(_)),
        };
        if is_at_hand(left) && is_at_hand(right) {
            let (left, right) = (self.put(left.clone()), self.put(right.clone()));
            self.push(Instr::MayUnify { left, right, otherwise });
        }
    }

    /// How many of `goals`, from the first, bind nothing and can fail by a mere jump.
    fn leading_tests(&self, goals: &[Goal]) -> usize {
        let is_test = |(position, goal): &(usize, &Goal)| match goal {
            Goal::Is(result, value, _) => self.as_new(result).is_some_and(|var| {
                !value.mentions(var) && !goals[..*position].iter().any(|goal| goal.mentions(var))
            }),
            _ => goal.is_test(),
        };
        goals.iter().enumerate().take_while(is_test).count()
    }

    /// Emits two branches, the second at the label `second` and in the state `before`.
    fn branches(
        &mut self,
        before: PathState,
        first: Vec<Goal>,
        second: Label,
        other: Vec<Goal>,
        tail: bool,
        otherwise: Label,
    ) {
        // Inside a test, a branch that fails must jump as well.
        let outer_fail = std::mem::replace(&mut self.fail, otherwise);
        self.body(first, tail);
        let (after_first, first_end) = (self.state(), self.code.listing.lines.len());
        self.code.listing.place(second);
        (self.seen, self.at_neck) = (before.seen, before.at_neck);
        self.body(other, tail);
        self.fail = outer_fail;
        if tail {
            return;
        }
        // Both paths must give every variable a value. Those that nobody reads are dropped later.
        let make = |var: usize| {
            let dst = self.home(var as Var);
            Line::Instr(Instr::PutVar { dst, copy: dst }, None)
        };
        let mut close_first: Vec<_> = self.seen.difference(&after_first.seen).map(make).collect();
        let close_other: Vec<_> = after_first.seen.difference(&self.seen).map(make).collect();
        let listing = &mut self.code.listing;
        let end = listing.new_label();
        close_first.push(Line::Instr(Instr::Jump { target: end }, None));
        listing.lines.extend(close_other);
        listing.lines.splice(first_end..first_end, close_first);
        listing.place(end);
        self.seen.union_with(&after_first.seen);
        self.at_neck &= after_first.at_neck;
    }
}

struct PathState {
    seen: FixedBitSet,
    at_neck: bool,
}

/// The first `N` operands as an instruction holds them: a mask of the new ones, and locations.
fn pack<const N: usize>(operands: &[(Loc, bool)]) -> (u8, [Loc; N]) {
    let fresh = operands.iter().take(N).rev().fold(0, |mask, &(_, new)| mask << 1 | u8::from(new));
    (
        fresh,
        std::array::from_fn(|position| operands.get(position).map_or(Loc(0), |operand| operand.0)),
    )
}
