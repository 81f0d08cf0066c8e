//! State that later layers keep in a machine, such as the loader's and the tables.

use super::Machine;
use crate::term::{AtomMarks, Heap};
use std::any::Any;

/// State that a machine makes on first use. It must hold no heap cells from goal to goal.
pub trait Extension: Any + Send {
    /// Marks the atoms of the records that it holds.
    fn mark_atoms(&self, _marks: &mut AtomMarks) {}

    /// What it holds, for the memory limit.
    fn memory_bytes(&self) -> usize {
        0
    }

    /// Whether it holds code addresses, so that no code may be freed.
    fn holds_code(&self) -> bool {
        false
    }
}

impl Machine {
    pub fn state<T: Extension + Default>(&mut self) -> &mut T {
        self.state_and_heap().0
    }

    /// For copying a record of the state's to the heap.
    pub fn state_and_heap<T: Extension + Default>(&mut self) -> (&mut T, &mut Heap) {
        if self.existing_state::<T>().is_none() {
            self.extensions.push(Box::new(T::default()));
        }
        let found = self
            .extensions
            .iter_mut()
            .find_map(|state| (&mut **state as &mut dyn Any).downcast_mut());
        (found.expect("the state was just added"), &mut self.heap)
    }

    pub fn existing_state<T: Extension>(&self) -> Option<&T> {
        self.extensions.iter().find_map(|state| (&**state as &dyn Any).downcast_ref())
    }
}
