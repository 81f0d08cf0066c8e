//! Terms: cells, atoms, the heap, numbers, standard order and off-heap copies.

mod atom;
mod cell;
mod dict;
mod equals;
#[allow(unsafe_code)]
mod heap;
mod list;
mod number;
mod order;
mod ratio;
mod record;
mod walk;

pub use atom::{Atom, AtomMarks, Atoms};
pub use cell::{BoxKind, Cell, Functor, Tag};
pub use dict::{Dict, Pair};
pub use heap::{Heap, Term};
pub use number::Number;
pub use order::StandardOrder;
pub use ratio::Ratio;
pub use record::{Layout, Record, Recorder};
pub use walk::{Visited, words_clash};

/// A hash map with a fast hasher, for tables whose order nobody sees.
pub type Map<K, V> = foldhash::HashMap<K, V>;
/// A hash set with a fast hasher, for tables whose order nobody sees.
pub type Set<K> = foldhash::HashSet<K>;
/// A map that remembers the order of insertion, for tables whose order users see.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
