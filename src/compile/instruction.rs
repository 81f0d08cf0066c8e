//! The instruction set.

use super::{Inspection, TypeTest};
use crate::arithmetic::{Binary, Unary};
use crate::term::{Cell, Functor};
use std::cmp::Ordering;

/// A predicate's place in the database.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct PredId(pub u32);

/// A module's place in the database.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ModuleId(pub u16);

impl ModuleId {
    pub const USER: ModuleId = ModuleId(0);
    pub const SYSTEM: ModuleId = ModuleId(1);
}

/// A builtin's place in the machine's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct BuiltinId(pub u16);

/// A register, counted up from 0, or a slot of the current frame, counted down from its end.
/// One operand type for both halves the instruction set, for a conditional move an access.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Loc(pub i16);

impl Loc {
    /// The cells at a frame's end that hold the frame before it and the return address.
    pub const FRAME_HEADER: usize = 2;

    pub const fn register(number: usize) -> Loc {
        Loc(number as i16)
    }

    pub const fn slot(number: usize) -> Loc {
        Loc(-1 - (Loc::FRAME_HEADER + number) as i16)
    }

    pub const fn is_slot(self) -> bool {
        self.0 < 0
    }
}

/// How many instructions forward to jump. While a clause is compiled, it is a label.
pub type Offset = i16;

/// A set of outcomes of a comparison.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Orders(u8);

impl Orders {
    pub const LESS: Orders = Orders(1);
    pub const EQUAL: Orders = Orders(2);
    pub const LESS_OR_EQUAL: Orders = Orders(3);
    pub const GREATER: Orders = Orders(4);
    pub const UNEQUAL: Orders = Orders(5);
    pub const GREATER_OR_EQUAL: Orders = Orders(6);

    #[inline(always)]
    pub fn contains(self, order: Ordering) -> bool {
        self.0 >> (order as i8 + 1) & 1 == 1
    }

    #[inline(always)]
    pub fn holds_of(self, left: i64, right: i64) -> bool {
        self.0 >> (u8::from(left >= right) + u8::from(left > right)) & 1 == 1
    }

    /// The same comparison with its operands swapped.
    pub fn mirrored(self) -> Orders {
        Orders(self.0 & 2 | (self.0 & 1) << 2 | self.0 >> 2)
    }
}

/// How the code after a `Probe` is reached.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arrival {
    /// By a call of the predicate, or by the return from one that it made.
    Call,
    Jump,
    /// Through a choice point that saves so many registers.
    Backtracking(u16),
}

/// One instruction. `Get` unifies a location with a pattern, and `Put` builds a term in one.
/// A test falls through if it holds, and else jumps to `otherwise`.
#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Instr {
    // Only in the copy of hot code. Native code knows the layout of those that have a number.
    /// Runs the native `code` for what follows, which gives the address to go on at.
    Enter { code: usize } = 0,
    /// The same for an alternative. Its `code` starts by restoring the choice point.
    Retry { saved: u16, code: usize } = 1,
    /// Counts its `hits`, until one of those two takes its place.
    Probe { arrival: Arrival, hits: u32 },

    // Moving and building.
    Move { dst: Loc, src: Loc },
    /// Moves made one after the other.
    Move2 { dst: [Loc; 2], src: [Loc; 2] },
    Move3 { dst: [Loc; 3], src: [Loc; 3] },
    /// A new variable, in both locations.
    PutVar { dst: Loc, copy: Loc },
    PutConst { dst: Loc, value: Cell },
    PutFloat { dst: Loc, bits: u64 },
    /// A copy of the term at `address`, which the code owns.
    PutRecord { dst: Loc, address: usize },
    /// Bit `n` of `fresh` says that argument `n` is a new variable, to be stored in its location.
    PutList { dst: Loc, fresh: u8, args: [Loc; 2] },
    PutPair { fresh: u8, dst: Loc, args: [Loc; 2], functor: Functor },
    /// Followed by `Args`.
    PutStruct { dst: Loc, functor: Functor },
    /// Some arguments for the `PutStruct` or `GetStruct` before it, which steps over it.
    Args { count: u8, fresh: u8, args: [Loc; Instr::ARGS] },

    // Unifying.
    Unify { left: Loc, right: Loc },
    GetConst { src: Loc, value: Cell },
    /// `GetList` on registers only, with the head and the tail new or old as the name says.
    GetListNewNew { src: Loc, args: [Loc; 2] },
    GetListOldNew { src: Loc, args: [Loc; 2] },
    GetList { src: Loc, fresh: u8, args: [Loc; 2] },
    GetPair { fresh: u8, src: Loc, args: [Loc; 2], functor: Functor },
    /// Followed by `Args`.
    GetStruct { src: Loc, functor: Functor },

    // Arithmetic. An operand may hold any expression.
    Add { dst: Loc, left: Loc, right: Loc },
    Subtract { dst: Loc, left: Loc, right: Loc },
    Multiply { dst: Loc, left: Loc, right: Loc },
    AddInt { dst: Loc, left: Loc, right: i32 },
    Apply2 { function: Binary, dst: Loc, left: Loc, right: Loc },
    Apply2Int { function: Binary, dst: Loc, left: Loc, right: i32 },
    Apply1 { function: Unary, dst: Loc, src: Loc },

    // Tests.
    Compare { orders: Orders, left: Loc, right: Loc, otherwise: Offset },
    CompareInt { orders: Orders, left: Loc, right: i32, otherwise: Offset },
    /// By the standard order of terms.
    Order { orders: Orders, left: Loc, right: Loc, otherwise: Offset },
    Test { test: TypeTest, src: Loc, otherwise: Offset },
    /// Holds unless the roots of the two terms show that they cannot unify.
    MayUnify { left: Loc, right: Loc, otherwise: Offset },
    /// Holds if there is such a value.
    Inspect { what: Inspection, dst: Loc, left: Loc, right: Loc, otherwise: Offset },

    // Choosing clauses. These work on registers only.
    /// Followed by `cases` of `Case`, sorted by key. Goes on after them if none matches.
    Switch { src: Loc, var: Offset, list: Offset, cases: u16 },
    /// A `Switch` that also does the `GetListNewNew` at `list`, and goes on after it.
    SwitchAndGetList { src: Loc, var: Offset, list: Offset, cases: u16 },
    Case { target: Offset, key: Cell },
    /// Jumps by how two small integers compare, and falls through for any other terms.
    Guard { left: Loc, right: Loc, targets: [Offset; 3] },
    GuardInt { left: Loc, right: i32, targets: [Offset; 3] },
    /// Jumps if two terms are one cell, or else if they plainly cannot unify.
    Match { left: Loc, right: Loc, targets: [Offset; 2] },
    /// An argument of the term in `src`, which a `Switch` has found to be compound.
    Load { dst: Loc, src: Loc, offset: u16 },

    // Choice points.
    /// Goes to `first`, with a choice point that restores `saved` registers and goes to `second`.
    Try { first: Offset, second: Offset, saved: u16 },
    /// The level that the clause's cuts go back to.
    GetLevel { dst: Loc },
    /// The present number of choice points.
    Mark { dst: Loc },
    /// Cuts the clause, before anything has been called or tried.
    Cut,
    CutTo { level: Loc },
    /// Removes the choice point at `level`, and keeps the newer ones.
    SoftCut { level: Loc },
    Fail,
    /// Fails without running the pending wake-ups.
    Backtrack,
    Jump { target: Offset },

    // Calls. `Execute` is a last call; `Leave` first gives up the frame.
    Allocate { size: u16 },
    Call { pred: PredId, arity: u16 },
    Execute { pred: PredId, arity: u16 },
    LeaveExecute { pred: PredId, arity: u16 },
    Proceed,
    LeaveProceed,
    Builtin { count: u8, builtin: BuiltinId, module: ModuleId, args: [Loc; Instr::BUILTIN_ARGS] },

    // Fused from the instructions in their names.
    AllocateAndGetLevel { size: u16, dst: Loc },
    AllocateAndMove { size: u16, dst: Loc, src: Loc },
    AllocateAndMove2 { size: u16, dst: [Loc; 2], src: [Loc; 2] },
    MoveAndCall { dst: Loc, src: Loc, pred: PredId, arity: u16 },
    Move2AndCall { dst: [Loc; 2], src: [Loc; 2], arity: u16, pred: PredId },
    MoveAndExecute { dst: Loc, src: Loc, pred: PredId, arity: u16 },
    Move2AndLeaveExecute { dst: [Loc; 2], src: [Loc; 2], arity: u16, pred: PredId },

    // The entries of predicates that have no compiled code.
    /// Finds the definition, compiles it if need be, and enters it.
    Link { pred: PredId },
    /// Goes on to another module's predicate, qualifying the arguments in the mask `meta`.
    Forward { from_program: bool, module: ModuleId, target: PredId, meta: u32 } = 100,
    /// Falls through, having qualified the arguments in the mask `meta`.
    Qualify { module: ModuleId, meta: u32 },
    Native { builtin: BuiltinId, module: ModuleId, from_program: bool },
    /// `call/N`.
    CallGoal { module: ModuleId, arity: u16, from_program: bool },
    /// A control construct that is called as a term.
    Control { module: ModuleId, functor: Functor },
    /// Searches the predicate's clauses one by one.
    Clauses { pred: PredId },

    // What the machine's own choice points and frames go on with.
    RetryClauses { pred: PredId, saved: u16 },
    /// Calls the Rust function in the last saved register with the others.
    RetryNative { saved: u16 },
    /// Calls the Rust function in the frame's first slot with the second.
    ResumeNative,
    /// Restores the registers that a wake-up saved, and goes back to where it struck.
    ResumeWoken,
    /// Fails on. A choice point that leads here is a `catch/3`.
    CatchPoint,
    /// Tells a Rust function that its goal has failed.
    OncePoint,
    /// Runs a cleanup goal, then fails.
    CleanupPoint,
    /// Leaves the emulator, with an answer or without.
    Stop { succeeded: bool },
}

impl Instr {
    pub const ARGS: usize = 6;
    pub const BUILTIN_ARGS: usize = 5;
}

const _: () = assert!(size_of::<Instr>() == 16);
