//! Native code for what runs hot.
//!
//! The emulator stays in charge. Safe points sample what it runs, and code that they meet gives way
//! to a copy with probes. A probe that is hit often becomes the way into a native function for the
//! instructions from there to the next call. Such functions jump to each other for as long as the
//! instruction that they would go on at is a way in, and otherwise return its address. They also
//! return, with all in its place, the address of any instruction whose case is not the common one.
//! So collection, wake-ups, errors and limits happen in the emulator, which sees nothing new.

mod assist;
mod backend;
mod layout;
mod translate;

use super::steps::fetch;
use super::{Machine, NativeCode, frames};
use crate::compile::{Address, Arrival, Code, Instr};
use crate::database::Blocks;
use backend::{Backend, Executable};
use std::any::Any;

/// A program that makes fewer inferences is over before compiling could pay.
const FIRST_SAMPLE: u64 = 600_000;
const BETWEEN_SAMPLES: u64 = 4000;
/// The hits that make a probe hot.
const HOT: u32 = 1000;
/// The same before anything is compiled, since the first function costs most.
const FIRST_HOT: u32 = 20_000;
/// The inferences that must pass for each instruction of Cranelift's that is compiled. That keeps
/// compiling to a small share of the time, which the hottest code has won back before the next.
const INFERENCES_AN_INSTRUCTION: u64 = 100;

/// What the slow case of an arithmetic instruction was last given.
#[derive(Clone, Copy, PartialEq)]
enum Operands {
    Floats,
    Others,
}

pub struct Native {
    mode: NativeCode,
    /// Made when it is first needed.
    backend: Option<Box<Backend>>,
    /// Each function, by the instruction that leads into it.
    functions: Vec<(Address, Executable)>,
    bytes: usize,
    /// The counts of inferences from which to sample, and to compile, again.
    next_sample: u64,
    next_function: u64,
    /// By a hash of the address. It is empty until the first sample.
    operands: Vec<Option<(Address, Operands)>>,
    /// Where to go on after a helper has said to leave.
    diversion: Address,
    /// A host's panic, which cannot unwind through native code.
    panic: Option<Box<dyn Any + Send>>,
}

impl Default for Native {
    fn default() -> Native {
        Native {
            mode: NativeCode::default(),
            backend: None,
            functions: Vec::new(),
            bytes: 0,
            next_sample: FIRST_SAMPLE,
            next_function: FIRST_SAMPLE,
            operands: Vec::new(),
            diversion: frames::BACKTRACK.address(),
            panic: None,
        }
    }
}

fn operands_index(address: Address) -> usize {
    address.to_cell().bits() as usize / size_of::<Instr>() % OPERAND_NOTES
}

const OPERAND_NOTES: usize = 1 << 10;

impl Native {
    /// Code that was just compiled, as it is to run first.
    pub fn as_first_run(&self, code: Code) -> Code {
        (self.mode == NativeCode::Always).then(|| code.with_probes()).flatten().unwrap_or(code)
    }

    /// The arithmetic at `address` has met what are not small integers.
    #[inline(always)]
    pub fn note_operands(&mut self, address: Address, are_floats: bool) {
        if let Some(note) = self.operands.get_mut(operands_index(address)) {
            *note = Some((address, if are_floats { Operands::Floats } else { Operands::Others }));
        }
    }

    fn operands_at(&self, address: Address) -> Option<Operands> {
        let (noted, operands) = (*self.operands.get(operands_index(address))?)?;
        (noted == address).then_some(operands)
    }

    /// Frees the functions of the code that was just freed.
    pub fn forget_freed(&mut self, blocks: &Blocks) {
        self.functions.retain(|(address, _)| blocks.containing(*address).is_some());
        self.bytes = self.functions.iter().map(|(_, function)| function.memory_bytes()).sum();
    }

    pub fn memory_bytes(&self) -> usize {
        self.bytes
    }
}

impl Machine {
    pub fn native_code(&self) -> NativeCode {
        self.native.mode
    }

    /// A clause that is running goes on as it was compiled.
    pub fn set_native_code(&mut self, mode: NativeCode) {
        if std::mem::replace(&mut self.native.mode, mode) != mode {
            self.program.db.recompile(|_| true);
        }
    }

    /// A safe point has come at `address`.
    pub(super) fn notice_hot_code(&mut self, address: Address) {
        if self.inferences() < self.native.next_sample || self.native.mode != NativeCode::WhenHot {
            return;
        }
        self.native.next_sample = self.inferences() + BETWEEN_SAMPLES;
        self.native.operands.resize(OPERAND_NOTES, None);
        self.program.db.replace_code(address, Code::with_probes);
        self.probe_callee(*fetch(&address));
    }

    fn probe_callee(&mut self, instr: Instr) {
        let db = &mut self.program.db;
        if let Some(pred) = instr.callee() {
            db.replace_code(db.entry(db.follow_imports(pred)), Code::with_probes);
        }
    }

    /// Counts a hit of the probe at `address`.
    #[inline(always)]
    pub(super) fn probe(&mut self, address: Address, arrival: Arrival, hits: u32) {
        // SAFETY: a probe is in a `Code`, which is running.
        unsafe { address.overwrite(Instr::Probe { arrival, hits: hits.saturating_add(1) }) };
        if hits % HOT == HOT - 1 || self.native.mode == NativeCode::Always {
            self.compile_if_due(address, arrival, hits);
        }
    }

    #[inline(never)]
    fn compile_if_due(&mut self, address: Address, arrival: Arrival, hits: u32) {
        let is_due = match self.native.mode {
            NativeCode::Never => false,
            // What is reached by a jump is mostly part of a function that starts earlier.
            NativeCode::WhenHot if arrival == Arrival::Jump && hits < 4 * HOT => return,
            NativeCode::WhenHot if self.native.backend.is_none() && hits < FIRST_HOT => return,
            NativeCode::WhenHot => self.inferences() >= self.native.next_function,
            NativeCode::Always => true,
        };
        let mut instr = Instr::Probe { arrival, hits: 1 };
        if is_due {
            match self.compile_native(address, arrival) {
                Ok(Some(way_in)) => instr = way_in,
                Ok(None) => {}
                // Memory that can be run is refused.
                Err(_) => self.set_native_code(NativeCode::Never),
            }
        }
        // SAFETY: as in `probe`.
        unsafe { address.overwrite(instr) };
    }

    /// The instruction that leads into a new function for the probe at `address`.
    fn compile_native(
        &mut self,
        address: Address,
        arrival: Arrival,
    ) -> std::io::Result<Option<Instr>> {
        let mut backend = match self.native.backend.take() {
            Some(backend) => backend,
            None => Box::new(Backend::new()?),
        };
        let callees = translate::translate(self, &mut backend, address);
        let size = backend.instruction_count() as u64;
        let function = callees.is_some().then(|| backend.finish()).transpose();
        self.native.backend = Some(backend);
        let Some((function, callees)) = function?.zip(callees) else { return Ok(None) };
        callees.into_iter().for_each(|call| self.probe_callee(call));
        let code = function.start();
        self.native.next_function += size * INFERENCES_AN_INSTRUCTION;
        self.native.bytes += function.memory_bytes();
        self.native.functions.push((address, function));
        Ok(Some(match arrival {
            Arrival::Backtracking(saved) => Instr::Retry { saved, code },
            Arrival::Call | Arrival::Jump => Instr::Enter { code },
        }))
    }

    /// Runs native functions from `code` on, and gives the address for the emulator to go on at.
    #[inline(always)]
    pub(super) fn run_native(&mut self, code: usize) -> Address {
        let backend = self.native.backend.as_ref().expect("it made the code");
        // SAFETY: the code came from `compile_native`, and lives as long as the instruction that
        // holds it. It does to the machine what the emulator would.
        let address = unsafe { backend.gate()(self, code) };
        if let Some(panic) = self.native.panic.take_if(|_| cfg!(panic = "unwind")) {
            std::panic::resume_unwind(panic);
        }
        address
    }
}
