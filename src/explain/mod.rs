//! Showing what a program does: the tracer, why a goal fails, and the shape of a search.
