//! What stands in for native code in a build that has none.

use super::{Machine, NativeCode};
use crate::compile::{Address, Arrival, Code};
use crate::database::Blocks;

#[derive(Default)]
pub struct Native {}

impl Native {
    pub fn as_first_run(&self, code: Code) -> Code {
        code
    }

    pub fn note_operands(&mut self, _: Address, _: bool) {}

    pub fn forget_freed(&mut self, _: &Blocks) {}

    pub fn memory_bytes(&self) -> usize {
        0
    }
}

impl Machine {
    pub fn native_code(&self) -> NativeCode {
        NativeCode::Never
    }

    pub fn set_native_code(&mut self, _: NativeCode) {}

    pub(super) fn notice_hot_code(&mut self, _: Address) {}

    pub(super) fn probe(&mut self, _: Address, _: Arrival, _: u32) {}

    pub(super) fn run_native(&mut self, _: usize) -> Address {
        unreachable!("no native code is made")
    }
}
