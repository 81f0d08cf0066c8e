//! How much of the world outside a machine its program may reach.

/// No predicate changes it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Access {
    #[default]
    Full,
    /// It may read plain files. A goal that would change something or wait is abandoned.
    Rehearsal,
    /// It has no files, folders, shell or environment. Asking for one is a permission error.
    Sandbox,
}
