//! From a term to a [`Clause`].
//!
//! A clause that is too large or too deep for that keeps its body as a term, which
//! `'$interpret'/3` runs. So this pass and the later ones recurse only to a bounded depth.

use super::clause::{Clause, Expr, Goal, Pattern, Var};
use super::{Callee, Linker, MAX_ARITY, ModuleId, Orders, PredId, Site, TypeTest, moded};
use crate::arithmetic::Function;
use crate::term::{Atom, Cell, Functor, Map, Set, Tag};

/// How many terms and goals a compiled clause may have.
pub const MAX_WEIGHT: usize = 3000;
const MAX_DEPTH: usize = 150;
/// A ground term with more parts than this is copied from a record, not built piece by piece.
const SMALL_TERM: usize = 12;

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

/// Which arguments of a goal with this functor are compiled as goals of the same body.
pub fn goal_arguments(functor: Functor) -> std::ops::Range<usize> {
    match (functor.name(), functor.arity()) {
        (Atom::FINDALL, 3 | 4) | (Atom::COLON, 2) => 1..2,
        (Atom::NOT_PROVABLE | Atom::NOT | Atom::ONCE | Atom::IGNORE, 1) => 0..1,
        (Atom::FORALL, 2) => 0..2,
        _ if is_control(functor) => 0..2,
        _ => 0..0,
    }
}

fn type_test(name: Atom) -> Option<TypeTest> {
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

fn value_comparison(name: Atom) -> Option<Orders> {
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

fn term_comparison(name: Atom) -> Option<Orders> {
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

pub fn lower(linker: &mut impl Linker, module: ModuleId, term: Cell, number: usize) -> Clause {
    let (head, body) = match linker.heap().args_of(term, Atom::NECK) {
        Some([head, body]) => (head, body),
        None => (term, Atom::TRUE.into()),
    };
    let vars = linker.heap().variables(term);
    let mut lowering = Lowering {
        weight: vars.len(),
        var_count: vars.len(),
        vars: vars.into_iter().zip(0..MAX_WEIGHT as Var).collect(),
        linker,
        clause: number as u16,
        met: Set::default(),
        occurrences: Map::default(),
        depth: 0,
    };
    lowering.clause(module, head, body).unwrap_or_else(|_| lowering.interpreted(module, head, body))
}

/// Only the first solution of a plain condition counts, so there `Test ; Other` is the
/// same as an if-then-else, which needs no choice point.
fn first_solution(condition: Vec<Goal>) -> Vec<Goal> {
    match <[Goal; 1]>::try_from(condition) {
        Ok([Goal::Or(left, right)]) if left.iter().all(Goal::is_test) => {
            let otherwise = first_solution(right);
            vec![Goal::If { condition: left, then: vec![], otherwise, soft: false }]
        }
        Ok(only) => only.into(),
        Err(several) => several,
    }
}

/// Why a term cannot be compiled.
enum Refusal {
    TooLarge,
    NotCallable,
    /// It calls `trace/0`, and the tracer cannot see goals that run in line.
    Traced,
}

type Lowered<T> = Result<T, Refusal>;

/// Where a goal stands.
#[derive(Clone, Copy)]
struct Scope {
    module: ModuleId,
    /// The variable that holds the level of a local cut.
    cut: Option<Var>,
}

struct Lowering<'a, L> {
    linker: &'a mut L,
    clause: u16,
    vars: Map<Cell, Var>,
    /// The variables in the head and in the goals lowered so far.
    met: Set<Var>,
    var_count: usize,
    occurrences: Map<Functor, u16>,
    weight: usize,
    depth: usize,
}

impl<L: Linker> Lowering<'_, L> {
    fn clause(&mut self, module: ModuleId, head: Cell, body: Cell) -> Lowered<Clause> {
        let head = self.arguments(head)?;
        let body = self.body(body, Scope { module, cut: None })?;
        Ok(Clause { head, body, var_count: self.var_count })
    }

    /// `Head' :- '$'(Head', Body') = Copy, '$interpret'(Body', Module, Level)`.
    fn interpreted(&mut self, module: ModuleId, head: Cell, body: Cell) -> Clause {
        let heap = self.linker.heap();
        let mut parts = heap.args(head).to_vec();
        let arity = parts.len() as Var;
        parts.push(body);
        let whole = heap.compound(Atom::INTERPRET, &parts);
        let shape = Functor::new(Atom::INTERPRET, parts.len());
        let unify = Goal::Unify(
            Pattern::Compound(shape, (0..=arity).map(Pattern::Var).collect()),
            Pattern::Stored(self.linker.record(whole)),
        );
        let (body, level) = (arity, arity + 1);
        let name = Pattern::Const(self.linker.module_name(module).into());
        let args = vec![Pattern::Var(body), name, Pattern::Var(level)];
        let run = self.call(ModuleId::SYSTEM, Functor::new(Atom::INTERPRET, 3), args);
        Clause {
            head: (0..arity).map(Pattern::Var).collect(),
            body: vec![Goal::GetLevel(level), unify, run],
            var_count: usize::from(level) + 1,
        }
    }

    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.weight += 1;
        if self.weight > MAX_WEIGHT || self.depth > MAX_DEPTH {
            return Err(Refusal::TooLarge);
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    fn new_var(&mut self) -> Var {
        self.weight += 1;
        self.var_count += 1;
        (self.var_count - 1) as Var
    }

    fn arguments(&mut self, term: Cell) -> Lowered<Vec<Pattern>> {
        let args = self.linker.heap().args(term).to_vec();
        args.into_iter().map(|arg| self.pattern(arg)).collect()
    }

    fn pattern(&mut self, term: Cell) -> Lowered<Pattern> {
        self.nested(|this| {
            let heap = this.linker.heap();
            let term = heap.deref(term);
            let mut parts = 0;
            let is_large = heap.contains(term, |_| {
                parts += 1;
                parts > SMALL_TERM
            });
            Ok(match (term.tag(), heap.functor(term)) {
                (Tag::Ref | Tag::Attributed, _) => {
                    this.met.insert(this.vars[&term]);
                    Pattern::Var(this.vars[&term])
                }
                (Tag::Atom | Tag::Int, _) => Pattern::Const(term),
                (_, Some(functor)) if !(is_large && heap.is_ground(term)) => {
                    Pattern::Compound(functor, this.arguments(term)?)
                }
                _ => Pattern::Stored(this.linker.record(term)),
            })
        })
    }

    fn expr(&mut self, term: Cell) -> Lowered<Expr> {
        let functor = self.linker.heap().functor(term);
        let operand = |this: &mut Self, position: usize| {
            let operand = this.linker.heap().args(term)[position];
            this.nested(|this| this.expr(operand)).map(Box::new)
        };
        Ok(match functor.and_then(|functor| self.linker.function(functor)) {
            Some(Function::Unary(function)) => Expr::Unary(function, operand(self, 0)?),
            Some(Function::Binary(function)) => {
                Expr::Binary(function, operand(self, 0)?, operand(self, 1)?)
            }
            _ => Expr::Term(self.pattern(term)?),
        })
    }

    fn body(&mut self, term: Cell, scope: Scope) -> Lowered<Vec<Goal>> {
        let (mut goals, mut rest) = (Vec::new(), vec![term]);
        while let Some(term) = rest.pop() {
            match self.linker.heap().args_of(term, Atom::COMMA) {
                Some(_) if rest.len() > MAX_WEIGHT => return Err(Refusal::TooLarge),
                Some([first, second]) => rest.extend([second, first]),
                None => goals.extend(self.nested(|this| this.goal(term, scope))?),
            }
        }
        Ok(goals)
    }

    /// A body whose cuts reach no further than itself.
    fn local(&mut self, term: Cell, module: ModuleId) -> Lowered<Vec<Goal>> {
        let has_cut = self.linker.heap().contains(term, |cell| cell == Atom::CUT.into());
        let cut = has_cut.then(|| self.new_var());
        let goals = self.body(term, Scope { module, cut })?;
        Ok(cut.map(Goal::Mark).into_iter().chain(goals).collect())
    }

    /// What `call(term)` does.
    fn called(&mut self, term: Cell, module: ModuleId) -> Lowered<Vec<Goal>> {
        match self.local(term, module) {
            Err(Refusal::NotCallable) => Ok(vec![self.meta_call(term, module)?]),
            lowered => lowered,
        }
    }

    fn meta_call(&mut self, term: Cell, module: ModuleId) -> Lowered<Goal> {
        let args = vec![self.pattern(term)?];
        Ok(self.call(module, Functor::new(Atom::CALL, 1), args))
    }

    fn site(&mut self, goal: Functor) -> Site {
        let seen = self.occurrences.entry(goal).or_default();
        *seen += 1;
        Site { clause: self.clause, goal, occurrence: *seen - 1, operands: [None; 2] }
    }

    fn call(&mut self, module: ModuleId, functor: Functor, args: Vec<Pattern>) -> Goal {
        let site = self.site(functor);
        match self.linker.callee(module, functor) {
            Callee::Builtin(builtin) => Goal::Builtin(builtin, module, args, site),
            Callee::System(pred) | Callee::Program(pred) => Goal::Call(pred, args, site),
        }
    }

    fn goal(&mut self, term: Cell, scope: Scope) -> Lowered<Vec<Goal>> {
        let Scope { module, .. } = scope;
        let heap = self.linker.heap();
        if heap.deref(term).is_var() {
            return Ok(vec![self.meta_call(term, module)?]);
        }
        let functor = heap.functor(term).ok_or(Refusal::NotCallable)?;
        let args = heap.args(term).to_vec();
        if let (Atom::COLON, &[name, goal]) = (functor.name(), &*args) {
            let name = heap.deref(name).as_atom();
            return match name.and_then(|name| self.linker.module(name)) {
                Some(module) => self.body(goal, Scope { module, ..scope }),
                None => Ok(vec![self.meta_call(term, module)?]),
            };
        }
        if is_control(functor) {
            return Ok(vec![self.branches(term, scope)?]);
        }
        if functor == Functor::new(Atom::TRACE, 0) {
            return Err(Refusal::Traced);
        }
        if functor.arity() > MAX_ARITY {
            return Ok(vec![self.meta_call(term, module)?]);
        }
        if is_inline(functor) && !matches!(self.linker.callee(module, functor), Callee::Program(_))
        {
            return self.inline(functor, &args, scope);
        }
        // Variables are met in order, so one that has not been met yet is certainly unbound.
        let heap = self.linker.heap();
        let is_new = |arg: &Cell| {
            self.vars.get(&heap.deref(*arg)).is_some_and(|var| !self.met.contains(var))
        };
        let new_side = args.iter().position(is_new);
        let patterns = self.arguments(term)?;
        Ok(vec![match (self.call(module, functor, patterns), &args[..]) {
            (builtin @ Goal::Builtin(.., site), &[left, right]) => {
                self.moded(builtin, site, [left, right], new_side)?
            }
            (Goal::Call(pred, args, site), [_, _, _]) if site.goal.name() == Atom::ARG => {
                self.arg(pred, args, site)
            }
            (call, _) => call,
        }])
    }

    /// `arg/3` needs to be a call only to enumerate positions. With one given, it runs in line.
    fn arg(&mut self, pred: PredId, args: Vec<Pattern>, site: Site) -> Goal {
        let known = Functor::new(self.linker.atoms().intern_pinned("$arg"), 3);
        let is_flat = args.iter().all(|arg| matches!(arg, Pattern::Var(_) | Pattern::Const(_)));
        let (Callee::Builtin(builtin), true) =
            (self.linker.callee(ModuleId::SYSTEM, known), is_flat)
        else {
            return Goal::Call(pred, args, site);
        };
        let inline = Goal::Builtin(builtin, ModuleId::SYSTEM, args.clone(), site);
        if args[0].as_var().is_none() {
            return inline;
        }
        self.weight += 2 * args.len();
        let condition = vec![Goal::Test(TypeTest::Nonvar, args[0].clone())];
        Goal::If {
            condition,
            then: vec![inline],
            otherwise: vec![Goal::Call(pred, args, site)],
            soft: false,
        }
    }

    /// Puts arithmetic in front of a builtin that is a constraint, for when its variables are known.
    fn moded(
        &mut self,
        builtin: Goal,
        site: Site,
        [left, right]: [Cell; 2],
        new_side: Option<usize>,
    ) -> Lowered<Goal> {
        let name = moded::comparison(self.linker.atoms().text(site.goal.name()));
        let inputs = name
            .and_then(|_| moded::inputs(self.linker, left).zip(moded::inputs(self.linker, right)));
        let heap = self.linker.heap();
        let Some((orders, (left_inputs, right_inputs))) =
            name.and_then(value_comparison).zip(inputs)
        else {
            return Ok(builtin);
        };
        let output = [(left, right, &right_inputs), (right, left, &left_inputs)]
            .into_iter()
            .skip(new_side.unwrap_or(0))
            .find(|(side, ..)| orders == Orders::EQUAL && heap.deref(*side).is_var());
        let guarded = |condition, then, otherwise| Goal::If {
            condition,
            then: vec![then],
            otherwise: vec![otherwise],
            soft: false,
        };
        let are_integers = |this: &Self, vars: &[Cell]| -> Vec<Goal> {
            vars.iter()
                .map(|var| Goal::Test(TypeTest::Integer, Pattern::Var(this.vars[var])))
                .collect()
        };
        Ok(match output {
            Some((result, value, inputs)) => {
                let mut condition = are_integers(self, inputs);
                if new_side.is_none() {
                    condition.push(Goal::Test(TypeTest::Var, self.pattern(result)?));
                }
                guarded(
                    condition,
                    Goal::Is(self.pattern(result)?, self.expr(value)?, site),
                    builtin,
                )
            }
            None => {
                let condition = are_integers(self, &[left_inputs, right_inputs].concat());
                guarded(
                    condition,
                    Goal::Compare(orders, self.expr(left)?, self.expr(right)?, site),
                    builtin,
                )
            }
        })
    }

    /// A disjunction, or an if-then with or without an else.
    fn branches(&mut self, term: Cell, scope: Scope) -> Lowered<Goal> {
        let heap = self.linker.heap();
        let [first, second] = (heap.args_of(term, Atom::SEMICOLON))
            .or(heap.args_of(term, Atom::BAR))
            .unwrap_or([term, Atom::FAIL.into()]);
        let soft = heap.args_of(first, Atom::SOFT_ARROW);
        Ok(match soft.or(heap.args_of(first, Atom::ARROW)) {
            Some([condition, then]) => Goal::If {
                condition: match self.local(condition, scope.module)? {
                    goals if soft.is_some() => goals,
                    goals => first_solution(goals),
                },
                then: self.body(then, scope)?,
                otherwise: self.body(second, scope)?,
                soft: soft.is_some(),
            },
            None => Goal::Or(self.body(first, scope)?, self.body(second, scope)?),
        })
    }

    fn inline(&mut self, functor: Functor, args: &[Cell], scope: Scope) -> Lowered<Vec<Goal>> {
        let Scope { module, cut } = scope;
        let choose =
            |condition, then, otherwise| Goal::If { condition, then, otherwise, soft: false };
        let negate = |goals| choose(goals, vec![Goal::Fail], vec![]);
        let name = functor.name();
        Ok(vec![match (name, args) {
            (Atom::TRUE, []) => return Ok(vec![]),
            (Atom::CUT, []) => cut.map_or(Goal::Cut, |level| Goal::CutTo(Pattern::Var(level))),
            (_, []) => Goal::Fail,
            (Atom::CUT_TO, &[level]) => Goal::CutTo(self.pattern(level)?),
            (Atom::MARK, &[level]) => {
                let mark = self.new_var();
                return Ok(vec![
                    Goal::Mark(mark),
                    Goal::Unify(self.pattern(level)?, Pattern::Var(mark)),
                ]);
            }
            (Atom::NOT_PROVABLE | Atom::NOT, &[goal]) => negate(self.called(goal, module)?),
            (Atom::ONCE, &[goal]) => choose(self.called(goal, module)?, vec![], vec![Goal::Fail]),
            (Atom::IGNORE, &[goal]) => choose(self.called(goal, module)?, vec![], vec![]),
            (Atom::FORALL, &[each, holds]) => {
                let mut counterexample = self.called(each, module)?;
                counterexample.push(negate(self.called(holds, module)?));
                negate(counterexample)
            }
            (Atom::FINDALL, _) => return self.findall(functor, args, module),
            (Atom::EQUAL, &[left, right]) => Goal::Unify(self.pattern(left)?, self.pattern(right)?),
            (Atom::NOT_UNIFIABLE, &[left, right]) => {
                negate(vec![Goal::Unify(self.pattern(left)?, self.pattern(right)?)])
            }
            (Atom::IS, &[result, value]) => {
                Goal::Is(self.pattern(result)?, self.expr(value)?, self.site(functor))
            }
            (_, &[term]) => {
                Goal::Test(type_test(name).ok_or(Refusal::NotCallable)?, self.pattern(term)?)
            }
            (_, &[left, right]) => match (value_comparison(name), term_comparison(name)) {
                (Some(orders), _) => {
                    Goal::Compare(orders, self.expr(left)?, self.expr(right)?, self.site(functor))
                }
                (_, orders) => {
                    let orders = orders.ok_or(Refusal::NotCallable)?;
                    Goal::Order(orders, self.pattern(left)?, self.pattern(right)?)
                }
            },
            _ => return Err(Refusal::NotCallable),
        }])
    }

    /// `'$open_bag', ( Goal, '$add_to_bag'(Template), fail ; '$close_bag'(List, Tail) )`.
    fn findall(&mut self, findall: Functor, args: &[Cell], module: ModuleId) -> Lowered<Vec<Goal>> {
        let site = self.site(findall);
        let step = |this: &mut Self, name: &str, args: &[Cell]| {
            let functor = Functor::new(this.linker.atoms().intern_pinned(name), args.len());
            let args = args.iter().map(|&arg| this.pattern(arg)).collect::<Lowered<_>>()?;
            Ok(match this.linker.callee(ModuleId::SYSTEM, functor) {
                Callee::Builtin(builtin) => Goal::Builtin(builtin, module, args, site),
                Callee::System(pred) | Callee::Program(pred) => Goal::Call(pred, args, site),
            })
        };
        let open = step(self, "$open_bag", &[])?;
        let mut collect = self.called(args[1], module)?;
        collect.extend([step(self, "$add_to_bag", &args[..1])?, Goal::Fail]);
        let close = step(self, "$close_bag", &[args[2], *args.get(3).unwrap_or(&Cell::NIL)])?;
        Ok(vec![open, Goal::Or(collect, vec![close])])
    }
}
