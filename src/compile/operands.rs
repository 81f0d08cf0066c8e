//! Which locations an instruction reads and writes, and where it may jump.

use super::{Instr, Loc, Offset, PredId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl Instr {
    /// Shows each location that the instruction names, in the order in which it uses them.
    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Loc, Access)) {
        use Access::{Read, Write};
        use Instr::*;
        let arguments = |args: &mut [Loc], fresh: u8, visit: &mut dyn FnMut(&mut Loc, Access)| {
            for access in [Read, Write] {
                for (position, arg) in args.iter_mut().enumerate() {
                    if (fresh >> position & 1 == 1) == (access == Write) {
                        visit(arg, access);
                    }
                }
            }
        };
        match self {
            Move { dst, src }
            | AllocateAndMove { dst, src, .. }
            | MoveAndCall { dst, src, .. }
            | MoveAndExecute { dst, src, .. }
            | Apply1 { dst, src, .. }
            | Load { dst, src, .. } => {
                visit(src, Read);
                visit(dst, Write);
            }
            Move2 { dst, src }
            | AllocateAndMove2 { dst, src, .. }
            | Move2AndCall { dst, src, .. }
            | Move2AndLeaveExecute { dst, src, .. } => moves(dst, src, &mut visit),
            Move3 { dst, src } => moves(dst, src, &mut visit),
            PutVar { dst, copy } => [dst, copy].into_iter().for_each(|loc| visit(loc, Write)),
            PutConst { dst, .. }
            | PutFloat { dst, .. }
            | PutRecord { dst, .. }
            | PutStruct { dst, .. } => visit(dst, Write),
            GetLevel { dst } | AllocateAndGetLevel { dst, .. } | Mark { dst } => visit(dst, Write),
            PutList { dst, fresh, args } | PutPair { dst, fresh, args, .. } => {
                arguments(args, *fresh, &mut visit);
                visit(dst, Write);
            }
            Args { count, fresh, args } => {
                arguments(&mut args[..*count as usize], *fresh, &mut visit)
            }
            Builtin { count, args, .. } => arguments(&mut args[..*count as usize], 0, &mut visit),
            GetList { src, fresh, args } | GetPair { src, fresh, args, .. } => {
                visit(src, Read);
                arguments(args, *fresh, &mut visit);
            }
            GetListNewNew { src, args } => {
                visit(src, Read);
                arguments(args, 0b11, &mut visit);
            }
            GetListOldNew { src, args } => {
                visit(src, Read);
                arguments(args, 0b10, &mut visit);
            }
            Add { dst, left, right }
            | Subtract { dst, left, right }
            | Multiply { dst, left, right }
            | Inspect { dst, left, right, .. }
            | Apply2 { dst, left, right, .. } => {
                visit(left, Read);
                visit(right, Read);
                visit(dst, Write);
            }
            AddInt { dst, left, .. } | Apply2Int { dst, left, .. } => {
                visit(left, Read);
                visit(dst, Write);
            }
            Unify { left, right }
            | MayUnify { left, right, .. }
            | Compare { left, right, .. }
            | Order { left, right, .. }
            | Match { left, right, .. }
            | Guard { left, right, .. } => {
                [left, right].into_iter().for_each(|loc| visit(loc, Read))
            }
            GetConst { src, .. }
            | GetStruct { src, .. }
            | Test { src, .. }
            | Switch { src, .. }
            | SwitchAndGetList { src, .. } => {
                visit(src, Read);
            }
            CompareInt { left, .. } | GuardInt { left, .. } => visit(left, Read),
            CutTo { level } | SoftCut { level } => visit(level, Read),
            ResumeNative => (0..2).for_each(|slot| visit(&mut Loc::slot(slot), Read)),
            _ => {}
        }
        for register in 0..self.argument_registers() {
            visit(&mut Loc::register(register), Read);
        }
    }

    /// How many registers, from the first, the instruction takes without naming them.
    fn argument_registers(&self) -> usize {
        use Instr::*;
        match *self {
            Call { arity, .. }
            | MoveAndCall { arity, .. }
            | Move2AndCall { arity, .. }
            | MoveAndExecute { arity, .. }
            | Move2AndLeaveExecute { arity, .. }
            | Execute { arity, .. }
            | LeaveExecute { arity, .. } => arity.into(),
            RetryClauses { saved, .. } | RetryNative { saved } => saved.into(),
            CatchPoint => 3,
            OncePoint => 2,
            CleanupPoint | Stop { succeeded: false } => 1,
            _ => 0,
        }
    }

    /// Shows each place that the instruction may jump to.
    pub fn for_each_target(&mut self, mut visit: impl FnMut(&mut Offset)) {
        use Instr::*;
        match self {
            Compare { otherwise, .. }
            | CompareInt { otherwise, .. }
            | Order { otherwise, .. }
            | MayUnify { otherwise, .. }
            | Inspect { otherwise, .. }
            | Test { otherwise, .. } => visit(otherwise),
            Jump { target } | Case { target, .. } => visit(target),
            Switch { var, list, .. } | SwitchAndGetList { var, list, .. } => {
                [var, list].into_iter().for_each(visit)
            }
            Try { first, second, .. } => [first, second].into_iter().for_each(visit),
            Guard { targets, .. } | GuardInt { targets, .. } => targets.iter_mut().for_each(visit),
            Match { targets, .. } => targets.iter_mut().for_each(visit),
            _ => {}
        }
    }

    /// The predicate that it calls.
    pub fn callee(&self) -> Option<PredId> {
        use Instr::*;
        match *self {
            Call { pred, .. }
            | MoveAndCall { pred, .. }
            | Move2AndCall { pred, .. }
            | Execute { pred, .. }
            | MoveAndExecute { pred, .. }
            | LeaveExecute { pred, .. }
            | Move2AndLeaveExecute { pred, .. } => Some(pred),
            _ => None,
        }
    }

    /// Whether the next instruction can run after this one without a jump to it.
    pub fn falls_through(&self) -> bool {
        use Instr::*;
        !matches!(
            self,
            Try { .. }
                | Jump { .. }
                | Fail
                | Backtrack
                | Stop { .. }
                | Execute { .. }
                | LeaveExecute { .. }
                | MoveAndExecute { .. }
                | Move2AndLeaveExecute { .. }
                | Proceed
                | LeaveProceed
                | RetryClauses { .. }
                | RetryNative { .. }
                | ResumeNative
                | ResumeWoken
                | CatchPoint
                | OncePoint
                | CleanupPoint
        )
    }
}

fn moves(dst: &mut [Loc], src: &mut [Loc], mut visit: impl FnMut(&mut Loc, Access)) {
    for (dst, src) in dst.iter_mut().zip(src) {
        visit(src, Access::Read);
        visit(dst, Access::Write);
    }
}
