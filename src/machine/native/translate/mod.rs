//! From instructions to a function of Cranelift's.
//!
//! Jumps only go forward, so one pass in order of address has met every path to an instruction by
//! the time that it gets there. What is known on each, such as that a register holds an integer,
//! spares the tests and the loads that the emulator would repeat.

mod arithmetic;
mod conditions;
mod control;
mod floats;
mod paths;
mod terms;

mod words;

use super::backend::{Backend, native_signature};
use super::layout::Vectors;
use super::{Operands, assist};
use crate::arithmetic::Binary;
use crate::compile::{Access, Address, Arrival, Instr, Loc, Offset, PredId};
use crate::machine::{Machine, NativeCode};
use crate::term::{Cell, Functor};
use arithmetic::Operand;
use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::{Block, SigRef};
use cranelift_codegen::isa::CallConv;
use paths::{Kind, Path};
use std::collections::BTreeMap;

/// A bit for each register. Code that has more is left to the emulator.
type Registers = u128;

struct Translator<'a> {
    machine: &'a Machine,
    cursor: FuncCursor<'a>,
    vectors: Vectors,
    native_signature: SigRef,
    assist_signature: SigRef,

    start: Address,
    instrs: Vec<Instr>,
    /// The registers that are needed before each instruction.
    live_before: Vec<Registers>,
    /// The position of the instruction that is being translated, and of the one after it.
    here: usize,
    next: usize,
    /// The path that code is added to.
    path: Path,
    /// The paths that lead to later instructions.
    waiting: BTreeMap<usize, Vec<Path>>,
    /// How things stood before this instruction, and the block that leaves it to the emulator.
    before: Path,
    bail: Option<Block>,
    failure: Option<Block>,
    /// For the function that a predicate starts with: the block that its own calls go back to.
    recursion: Option<(PredId, Block)>,
    calls: Vec<Instr>,
}

/// Begins the function for the probe at `address`, and gives the calls in it. Gives nothing if the
/// code cannot be translated.
pub fn translate(machine: &Machine, backend: &mut Backend, address: Address) -> Option<Vec<Instr>> {
    let block = machine.program.db.blocks.containing(address)?;
    let (start, instrs) = (block.code.start(), block.code.instructions());
    let function = backend.begin(native_signature());
    let path = Path::first(function);
    let here = block.code.position(address);
    let mut translator = Translator {
        machine,
        vectors: Vectors::of(machine)?,
        native_signature: function.import_signature(native_signature()),
        assist_signature: function.import_signature(super::backend::signature(
            CallConv::SystemV,
            4,
            2,
        )),
        cursor: FuncCursor::new(function),
        start,
        live_before: liveness(&instrs)?,
        instrs,
        here,
        next: here + 1,
        before: path.clone(),
        path: path.clone(),
        waiting: BTreeMap::new(),
        bail: None,
        failure: None,
        recursion: None,
        calls: Vec::new(),
    };
    translator.resume(path);
    if let Instr::Probe { arrival: Arrival::Backtracking(saved), .. } = translator.instrs[here] {
        translator.retry(saved);
    } else {
        if machine.program.db.entry(block.pred) == address {
            translator.begin_recursion(block.pred);
        }
        translator.go_on();
    }
    while let Some((here, paths)) = translator.waiting.pop_first() {
        translator.arrive(here, paths);
    }
    Some(translator.calls)
}

fn liveness(instrs: &[Instr]) -> Option<Vec<Registers>> {
    let mut live_before = vec![0; instrs.len() + 1];
    for (position, mut instr) in instrs.iter().copied().enumerate().rev() {
        let mut live = if instr.falls_through() { live_before[position + 1] } else { 0 };
        instr.for_each_target(|&mut offset| live |= live_before[position + offset as usize]);
        let mut operands = Vec::new();
        instr.for_each_operand(|&mut loc, access| operands.push((loc, access)));
        for (loc, access) in operands.into_iter().rev().filter(|(loc, _)| !loc.is_slot()) {
            let bit = Registers::checked_shl(1, loc.0 as u32)?;
            live = if access == Access::Read { live | bit } else { live & !bit };
        }
        live_before[position] = live;
    }
    Some(live_before)
}

impl Translator<'_> {
    fn address(&self, position: usize) -> Address {
        self.start.jump(position as Offset)
    }

    fn is_stressed(&self) -> bool {
        self.machine.native.mode == NativeCode::Always
    }

    /// What the arithmetic here has met, other than small integers.
    fn operands_met(&self) -> Option<Operands> {
        match self.is_stressed() {
            true => [None, Some(Operands::Floats), Some(Operands::Others)][self.here % 3],
            false => self.machine.native.operands_at(self.address(self.here)),
        }
    }

    /// Ends the path with a jump to the instruction at `position`.
    fn go_to(&mut self, mut position: usize) {
        while let Instr::Jump { target } = self.instrs[position] {
            position += target as usize;
        }
        match self.instrs[position] {
            Instr::Fail => self.fail(),
            _ => self.waiting.entry(position).or_default().push(self.path.clone()),
        }
    }

    fn jump(&mut self, offset: Offset) {
        self.go_to(self.here + offset as usize);
    }

    fn go_on(&mut self) {
        self.go_to(self.next);
    }

    fn arrive(&mut self, here: usize, paths: Vec<Path>) {
        self.join(paths, self.live_before[here]);
        let is_args = |instr: &&Instr| matches!(instr, Instr::Args { .. });
        let next = here + 1 + self.instrs[here + 1..].iter().take_while(is_args).count();
        (self.here, self.next, self.before, self.bail) = (here, next, self.path.clone(), None);
        self.instruction(self.instrs[here]);
    }

    /// The arguments of the structure that this instruction builds or matches, each with whether
    /// it is new.
    fn arguments(&self) -> Vec<(Loc, bool)> {
        let chunk = |instr: &Instr| match *instr {
            Instr::Args { count, fresh, args } => unpack(&args[..count.into()], fresh),
            _ => Vec::new(),
        };
        self.instrs[self.here + 1..self.next].iter().flat_map(chunk).collect()
    }

    /// Each ends its path, if only by going on to the next.
    fn instruction(&mut self, instr: Instr) {
        use Instr::*;
        use Operand::{At, Int};
        match instr {
            Probe { hits: 0, .. } if !self.is_stressed() => return self.leave_for_unseen(),
            Probe { .. } | Enter { .. } => {}

            Move { dst, src } => self.copy(&[dst], &[src]),
            Move2 { dst, src } => self.copy(&dst, &src),
            Move3 { dst, src } => self.copy(&dst, &src),
            PutVar { dst, copy } => self.put_var(dst, copy),
            PutConst { dst, value } => self.write_const(dst, value),
            PutFloat { dst, bits } => self.put_float(dst, bits),
            PutRecord { dst, .. } => {
                let nothing = self.cell(Cell::NIL);
                let term = self.assist(assist::compute, self.here, [nothing; 2], self.live_after());
                self.write(dst, term, Kind::Bound);
            }
            PutList { dst, fresh, args } => self.put(dst, Functor::LIST, &unpack(&args, fresh)),
            PutPair { dst, fresh, args, functor } => self.put(dst, functor, &unpack(&args, fresh)),
            PutStruct { dst, functor } => self.put(dst, functor, &self.arguments()),

            Unify { left, right } => return self.unify_locations(left, right),
            GetConst { src, value } => return self.get_const(src, value),
            GetListNewNew { src, args } => {
                return self.get(src, Functor::LIST, &unpack(&args, 0b11));
            }
            GetListOldNew { src, args } => {
                return self.get(src, Functor::LIST, &unpack(&args, 0b10));
            }
            GetList { src, fresh, args } => {
                return self.get(src, Functor::LIST, &unpack(&args, fresh));
            }
            GetPair { src, fresh, args, functor } => {
                return self.get(src, functor, &unpack(&args, fresh));
            }
            GetStruct { src, functor } => return self.get(src, functor, &self.arguments()),

            Add { dst, left, right } => return self.binary(Binary::Add, dst, left, At(right)),
            Subtract { dst, left, right } => {
                return self.binary(Binary::Subtract, dst, left, At(right));
            }
            Multiply { dst, left, right } => {
                return self.binary(Binary::Multiply, dst, left, At(right));
            }
            AddInt { dst, left, right } => return self.binary(Binary::Add, dst, left, Int(right)),
            Apply2 { function, dst, left, right } => {
                return self.binary(function, dst, left, At(right));
            }
            Apply2Int { function, dst, left, right } => {
                return self.binary(function, dst, left, Int(right));
            }
            Apply1 { function, dst, src } => return self.unary(function, dst, src),

            Compare { orders, left, right, otherwise } => {
                return self.compare(orders, left, At(right), otherwise);
            }
            CompareInt { orders, left, right, otherwise } => {
                return self.compare(orders, left, Int(right), otherwise);
            }
            Order { orders, left, right, otherwise } => {
                return self.order(orders, [left, right], otherwise);
            }
            Test { test, src, otherwise } => return self.test(test, src, otherwise),
            MayUnify { left, right, otherwise } => return self.may_unify([left, right], otherwise),
            Inspect { what, dst, left, right, otherwise } => {
                return self.inspect(what, dst, [left, right], otherwise);
            }

            Switch { src, var, list, cases } => return self.switch(src, var, list, cases),
            Guard { left, right, targets } => return self.guard(left, At(right), targets),
            GuardInt { left, right, targets } => return self.guard(left, Int(right), targets),
            Match { left, right, targets } => return self.match_([left, right], targets),
            Load { dst, src, offset } => self.load_part(dst, src, offset),

            Try { first, second, saved } => return self.try_(first, second, saved),
            GetLevel { dst } => self.put_level(dst, super::layout::CUT_LEVEL),
            Mark { dst } => self.put_level(dst, self.vectors.choices.length),
            Cut => return self.cut(None),
            CutTo { level } => return self.cut(Some(level)),

            Allocate { size } => self.allocate(size),
            AllocateAndGetLevel { size, dst } => {
                self.allocate(size);
                self.put_level(dst, super::layout::CUT_LEVEL);
            }
            AllocateAndMove { size, dst, src } => {
                self.allocate(size);
                self.copy(&[dst], &[src]);
            }
            AllocateAndMove2 { size, dst, src } => {
                self.allocate(size);
                self.copy(&dst, &src);
            }
            Call { pred, arity } | Execute { pred, arity } | LeaveExecute { pred, arity } => {
                return self.call(pred, arity, &[], &[]);
            }
            MoveAndCall { dst, src, pred, arity } | MoveAndExecute { dst, src, pred, arity } => {
                return self.call(pred, arity, &[dst], &[src]);
            }
            Move2AndCall { dst, src, pred, arity }
            | Move2AndLeaveExecute { dst, src, pred, arity } => {
                return self.call(pred, arity, &dst, &src);
            }
            Proceed => return self.proceed(false),
            LeaveProceed => return self.proceed(true),
            Builtin { .. } => self.builtin(),
            _ => return self.bail(),
        }
        self.go_on();
    }
}

fn unpack(args: &[Loc], fresh: u8) -> Vec<(Loc, bool)> {
    args.iter().enumerate().map(|(position, &loc)| (loc, fresh >> position & 1 == 1)).collect()
}
