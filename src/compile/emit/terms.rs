//! Matching terms and building them.

use super::Emitter;
use crate::compile::clause::Pattern;
use crate::compile::{Instr, Loc};
use crate::term::{Cell, Functor};
use std::sync::Arc;

impl Emitter {
    pub(super) fn head(&mut self, args: Vec<Pattern>) {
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

    pub(super) fn unify(&mut self, left: Pattern, right: Pattern) {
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

    /// Unifies `pattern` with what `src` holds.
    pub(super) fn get(&mut self, pattern: Pattern, src: Loc) {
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
    pub(super) fn put(&mut self, pattern: Pattern) -> Loc {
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

    pub(super) fn put_into(&mut self, pattern: Pattern, dst: Loc) {
        match pattern {
            Pattern::Const(value) => self.push(Instr::PutConst { dst, value }),
            Pattern::Compound(functor, args) => self.put_compound(functor, args, dst),
            Pattern::Stored(record) if let &[_, Cell::FLOAT_HEADER, raw] = record.cells() => {
                self.push(Instr::PutFloat { dst, bits: raw.bits() })
            }
            Pattern::Stored(record) => {
                let record = Arc::new(record);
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
}

/// The first `N` operands as an instruction holds them: a mask of the new ones, and locations.
pub(super) fn pack<const N: usize>(operands: &[(Loc, bool)]) -> (u8, [Loc; N]) {
    let fresh = operands.iter().take(N).rev().fold(0, |mask, &(_, new)| mask << 1 | u8::from(new));
    (
        fresh,
        std::array::from_fn(|position| operands.get(position).map_or(Loc(0), |operand| operand.0)),
    )
}
