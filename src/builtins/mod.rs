//! The predicates that are written in Rust, one file a topic.

#[macro_use]
mod declare;

pub mod arguments;
mod attributes;
pub mod clauses;
mod control;
pub mod declarations;
mod flags;
mod globals;
pub mod grammar;
mod integers;
mod lists;
mod reflection;
mod statistics;
mod terms;

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    attributes::BUILTINS,
    clauses::BUILTINS,
    control::BUILTINS,
    declarations::BUILTINS,
    flags::BUILTINS,
    globals::BUILTINS,
    grammar::BUILTINS,
    integers::BUILTINS,
    lists::BUILTINS,
    reflection::BUILTINS,
    statistics::BUILTINS,
    terms::BUILTINS,
];
