//! Cranelift, and memory that can be run.

use crate::compile::Address;
use crate::machine::Machine;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, Signature, types};
use cranelift_codegen::isa::{self, CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, control::ControlPlane};
use memmap2::{Mmap, MmapMut};
use std::io::{Error, Result};

const PAGE: usize = 4096;

pub struct Executable {
    memory: Mmap,
    offset: usize,
}

impl Executable {
    fn compiled(context: &mut Context, isa: &OwnedTargetIsa, offset: usize) -> Result<Executable> {
        let compiled = context.compile(&**isa, &mut ControlPlane::default());
        debug_assert!(compiled.is_ok(), "{:?}", compiled.err());
        let code = compiled.map_err(|error| Error::other(error.inner))?.code_buffer();
        let mut memory = MmapMut::map_anon(offset + code.len())?;
        memory[offset..].copy_from_slice(code);
        Ok(Executable { memory: memory.make_exec()?, offset })
    }

    fn next_offset(&self) -> usize {
        self.memory.len().next_multiple_of(64) % PAGE
    }

    #[inline(always)]
    pub fn start(&self) -> usize {
        self.memory.as_ptr().expose_provenance() + self.offset
    }

    pub fn memory_bytes(&self) -> usize {
        self.memory.len().next_multiple_of(PAGE)
    }
}

pub struct Backend {
    isa: OwnedTargetIsa,
    context: Context,
    /// Calls a native function as Rust cannot, since its convention is Cranelift's own.
    gate: Executable,
    /// Where in its page the next function starts. If all started alike, they would compete for
    /// the same lines of the processor's cache.
    offset: usize,
}

/// With so many words in and out.
pub fn signature(convention: CallConv, params: usize, returns: usize) -> Signature {
    let words = |count| vec![AbiParam::new(types::I64); count];
    Signature { params: words(params), returns: words(returns), call_conv: convention }
}

/// A native function takes the machine, and gives an address.
pub fn native_signature() -> Signature {
    signature(CallConv::Tail, 1, 1)
}

impl Backend {
    pub fn new() -> Result<Backend> {
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [
            // The code is lean as it is written, so optimising would only take time.
            ("opt_level", "none"),
            ("enable_verifier", verifies),
            ("preserve_frame_pointers", "true"),
            ("unwind_info", "false"),
        ] {
            flags.set(name, value).map_err(Error::other)?;
        }
        let isa = isa::lookup_by_name("x86_64").map_err(Error::other)?;
        let isa = isa.finish(settings::Flags::new(flags)).map_err(Error::other)?;
        let mut context = Context::new();
        let function = &mut context.func;
        function.signature = signature(CallConv::SystemV, 2, 1);
        let (block, callee) =
            (function.dfg.make_block(), function.import_signature(native_signature()));
        let [machine, code] = [(); 2].map(|()| function.dfg.append_block_param(block, types::I64));
        function.layout.append_block(block);
        let mut cursor = FuncCursor::new(function).at_bottom(block);
        let call = cursor.ins().call_indirect(callee, code, &[machine]);
        let address = cursor.func.dfg.first_result(call);
        cursor.ins().return_(&[address]);
        let gate = Executable::compiled(&mut context, &isa, 0)?;
        Ok(Backend { isa, context, offset: gate.next_offset(), gate })
    }

    #[inline(always)]
    pub fn gate(&self) -> unsafe extern "sysv64" fn(*mut Machine, usize) -> Address {
        // SAFETY: `new` has compiled a function with this signature there.
        unsafe { std::mem::transmute(std::ptr::with_exposed_provenance::<u8>(self.gate.start())) }
    }

    /// An empty function to fill.
    pub fn begin(&mut self, signature: Signature) -> &mut Function {
        self.context.clear();
        self.context.func.signature = signature;
        &mut self.context.func
    }

    pub fn instruction_count(&self) -> usize {
        self.context.func.dfg.num_insts()
    }

    /// Compiles the function that was begun.
    pub fn finish(&mut self) -> Result<Executable> {
        let function = Executable::compiled(&mut self.context, &self.isa, self.offset)?;
        self.offset = function.next_offset();
        Ok(function)
    }
}
