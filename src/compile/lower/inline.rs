//! The control constructs and the builtins that become instructions, and not calls.

use super::{Lowered, Lowering, Refusal, Scope};
use crate::compile::clause::{Goal, Pattern};
use crate::compile::goals::{term_comparison, type_test, value_comparison};
use crate::compile::{Callee, Linker, ModuleId};
use crate::term::{Atom, Cell, Functor};

impl<L: Linker> Lowering<'_, L> {
    /// A disjunction, or an if-then with or without an else.
    pub(super) fn branches(&mut self, term: Cell, scope: Scope) -> Lowered<Goal> {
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

    pub(super) fn inline(
        &mut self,
        functor: Functor,
        args: &[Cell],
        scope: Scope,
    ) -> Lowered<Vec<Goal>> {
        let Scope { module, cut } = scope;
        let negate = |goals| Goal::if_then_else(goals, vec![Goal::Fail], vec![]);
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
            (Atom::ONCE, &[goal]) => {
                Goal::if_then_else(self.called(goal, module)?, vec![], vec![Goal::Fail])
            }
            (Atom::IGNORE, &[goal]) => {
                Goal::if_then_else(self.called(goal, module)?, vec![], vec![])
            }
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

/// Only the first solution of a plain condition counts, so there `Test ; Other` is the
/// same as an if-then-else, which needs no choice point.
fn first_solution(condition: Vec<Goal>) -> Vec<Goal> {
    match <[Goal; 1]>::try_from(condition) {
        Ok([Goal::Or(left, right)]) if left.iter().all(Goal::is_test) => {
            vec![Goal::if_then_else(left, vec![], first_solution(right))]
        }
        Ok(only) => only.into(),
        Err(several) => several,
    }
}
