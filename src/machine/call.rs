//! Calling terms: `call/N`, and control constructs.
//!
//! A control construct is compiled once for each skeleton: its shape, and the names of its goals.
//! The goals' arguments become the arguments of a hidden predicate.

use super::steps::copy_few;
use super::{Goal, Machine};
use crate::compile::{self, Address, MAX_ARITY, ModuleId, PredId};
use crate::database::{Definition, End, Procedure};
use crate::error::{Error, Result};
use crate::term::{Atom, Cell, Functor, Tag, Visited};

/// Larger constructs, and new ones once there are this many skeletons, are interpreted.
const MAX_SKELETON: usize = 200;
const MAX_SKELETONS: usize = 4096;

impl Machine {
    /// `call/N`, with the goal and `arity - 1` more arguments in the registers.
    #[inline(never)]
    pub(super) fn call_goal(&mut self, module: ModuleId, arity: usize, at: Address) -> Address {
        self.call_site = self.program_site;
        self.cut_level = self.choices.len();
        match self.spread_goal(module, arity - 1) {
            Ok((module, functor)) => match self.known_predicate(module, functor) {
                Some(pred) => self.program.db.entry(pred),
                None => self.call_unentered(module, functor, at),
            },
            Err(error) => self.raise(error, at, Some(Functor::new(Atom::CALL, arity))),
        }
    }

    /// Puts the arguments of the goal in the first register before the `extra` that follow it.
    #[inline(always)]
    fn spread_goal(&mut self, module: ModuleId, extra: usize) -> Result<(ModuleId, Functor)> {
        let Goal { module, term } = self.strip_module(module, self.registers[0])?;
        let functor = self.heap.functor(term).ok_or_else(|| Error::expected("callable", term))?;
        let own = functor.arity();
        if own + extra > MAX_ARITY {
            return Err(Error::representation("max_procedure_arity"));
        }
        // `X = call(X)` would go round with no safe point.
        if functor.name() == Atom::CALL {
            self.count_nested_call()?;
        }
        let registers = self.registers.as_mut_ptr();
        // SAFETY: there are more registers than the greatest arity. Each is read before it is written.
        unsafe {
            match own {
                0 => copy_few(registers.add(1), registers, extra),
                1 => {}
                _ => (0..extra)
                    .rev()
                    .for_each(|at| copy_few(registers.add(1 + at), registers.add(own + at), 1)),
            }
        }
        self.load_arguments(term);
        Ok((module, Functor::new(functor.name(), own + extra)))
    }

    /// A watcher sees only the calls of predicates that have an entry.
    #[cold]
    fn call_unentered(&mut self, module: ModuleId, functor: Functor, at: Address) -> Address {
        if self.watcher().is_none() {
            return self.call_unknown(module, functor, at);
        }
        let pred = self.predicate(module, functor);
        self.program.db.entry(pred)
    }

    #[cold]
    fn count_nested_call(&mut self) -> Result<()> {
        self.count_inferences(1);
        if self.fuel < 0 { self.check_interrupts() } else { Ok(()) }
    }

    /// Qualifies the arguments in the mask `meta`: with `module`, unless they name another.
    #[inline(never)]
    pub(super) fn qualify_arguments(&mut self, module: ModuleId, mut meta: u32) {
        while meta != 0 {
            let position = meta.trailing_zeros() as usize;
            meta &= meta - 1;
            let term = self.registers[position];
            let inner = self.heap.args_of(term, Atom::COLON).map(|[_, inner]| inner);
            // Of several qualifiers only the innermost counts.
            if inner.is_none_or(|inner| self.heap.functor(inner) == Some(Functor::QUALIFIED))
                && let Ok(goal) = self.strip_module(module, term)
                && (inner.is_none() || self.heap.functor(goal.term) != Some(Functor::QUALIFIED))
            {
                self.registers[position] = self.qualified(goal);
            }
        }
    }

    /// Calls the control construct `functor`, whose two arguments are in the registers.
    #[inline(never)]
    pub(super) fn call_control(
        &mut self,
        module: ModuleId,
        functor: Functor,
        at: Address,
    ) -> Address {
        let body = self.heap.compound(functor.name(), &self.registers[..2]);
        let pred = self.skeleton_of(module, body).or_else(|| {
            self.check_body(body).ok()?;
            let level = Cell::size(self.choices.len());
            self.registers[..3].copy_from_slice(&[
                body,
                self.program.db[module].name.into(),
                level,
            ]);
            Some(self.predicate(ModuleId::SYSTEM, Functor::new(Atom::INTERPRET, 3)))
        });
        match pred {
            Some(pred) => self.program.db.entry(pred),
            None => {
                self.raise(Error::type_("callable", body), at, Some(Functor::new(Atom::CALL, 1)))
            }
        }
    }

    /// The hidden predicate for `body`, with its arguments put in the registers.
    fn skeleton_of(&mut self, module: ModuleId, body: Cell) -> Option<PredId> {
        let (mut shape, mut arity) = (vec![Cell::size(module.0.into())], 0);
        let mut parts = vec![body];
        while let Some(part) = parts.pop() {
            let part = self.heap.deref(part);
            let (functor, args) = match self.heap.functor(part) {
                Some(functor) => (functor, self.heap.args(part)),
                None if part.is_var() => (Functor::new(Atom::CALL, 1), &[part][..]),
                None => return None,
            };
            shape.push(functor.cell());
            if shape.len() > MAX_SKELETON || arity + args.len() > MAX_SKELETON {
                return None;
            }
            if compile::is_control(functor) {
                parts.extend([args[1], args[0]]);
            } else {
                self.registers[arity..][..args.len()].copy_from_slice(args);
                arity += args.len();
            }
        }
        match self.program.skeletons.get(&*shape) {
            Some(&pred) => Some(pred),
            None if self.program.skeletons.len() < MAX_SKELETONS => {
                Some(self.define_skeleton(module, shape))
            }
            None => None,
        }
    }

    fn define_skeleton(&mut self, module: ModuleId, shape: Vec<Cell>) -> PredId {
        let (mut built, mut args) = (Vec::new(), Vec::new());
        for functor in shape[1..].iter().rev().map(|&cell| Functor::from_cell(cell)) {
            self.program.atoms.pin(functor.name());
            let goal = if compile::is_control(functor) {
                let operands = built.split_off(built.len() - 2);
                self.heap.compound(functor.name(), &[operands[1], operands[0]])
            } else {
                let goal = self.heap.most_general(functor);
                args.extend(self.heap.args(goal).iter().rev());
                goal
            };
            built.push(goal);
        }
        args.reverse();
        let head = self.heap.callable(Atom::CALL, &args);
        let clause = self.heap.compound(Atom::NECK, &[head, built[0]]);
        let (pred, clause) = (
            self.program.db.anonymous(module, Functor::new(Atom::CALL, args.len())),
            self.record(clause),
        );
        self.program.db.define(pred, Definition::Clauses(Procedure::default()));
        self.program.db.add_clause(pred, clause, None, End::Back);
        self.program.skeletons.insert(shape.into(), pred);
        pred
    }

    /// Makes sure that every goal in `body` is callable or a variable, and tells whether any is a
    /// variable.
    pub fn check_body(&self, body: Cell) -> Result<bool> {
        let (mut parts, mut visited, mut has_variable) = (vec![body], Visited::default(), false);
        while let Some(part) = parts.pop() {
            let part = self.heap.deref(part);
            match (self.heap.functor(part), part.tag()) {
                (Some(functor), _) if compile::is_control(functor) => {
                    if !visited.again(part) {
                        parts.extend(self.heap.args(part));
                    }
                }
                (Some(Functor::QUALIFIED), _)
                    if self.heap.deref(self.heap.args(part)[0]).as_atom().is_some() =>
                {
                    if !visited.again(part) {
                        parts.push(self.heap.args(part)[1]);
                    }
                }
                (Some(_), _) => {}
                (None, Tag::Ref | Tag::Attributed) => has_variable = true,
                (None, _) => return Err(Error::type_("callable", part)),
            }
        }
        Ok(has_variable)
    }
}
