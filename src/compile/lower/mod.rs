//! From a term to a [`Clause`].
//!
//! A clause that is too large or too deep for that keeps its body as a term, which
//! `'$interpret'/3` runs. So this pass and the later ones recurse only to a bounded depth.

mod inline;
mod inspect;
mod moded;

use super::clause::{Clause, Expr, Goal, Pattern, Var};
use super::{Callee, Linker, MAX_ARITY, ModuleId, Site, is_control, is_inline};
use crate::arithmetic::Function;
use crate::term::{Atom, Cell, Functor, Map, Set, Tag};

/// How many terms and goals a compiled clause may have.
pub const MAX_WEIGHT: usize = 3000;
const MAX_DEPTH: usize = 150;
/// A ground term with more parts than this is copied from a record, not built piece by piece.
const SMALL_TERM: usize = 12;

pub fn lower(linker: &mut impl Linker, module: ModuleId, term: Cell, number: usize) -> Clause {
    let [head, body] = linker.heap().head_and_body(term);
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
            (general, &[first, second, third]) => {
                self.inspecting(general, [first, second, third], new_side)?
            }
            (call, _) => call,
        }])
    }
}
