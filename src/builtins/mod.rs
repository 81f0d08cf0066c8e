//! The predicates that are written in Rust, one file a topic.

#[macro_use]
mod declare;

pub mod arguments;
mod attributes;
pub mod clauses;
pub mod clpfd;
mod comparison;
mod control;
pub mod declarations;
mod dicts;
mod digests;
mod engines;
mod flags;
pub mod format;
pub mod globals;
pub mod grammar;
pub mod host;
mod integers;
pub mod io;
mod json;
mod lists;
mod meta;
mod reflection;
mod regex;
mod rows;
mod statistics;
mod tabling;
mod terms;
pub mod text;
mod transactions;
mod variables;
mod zones;

use crate::machine::Builtin;

/// The error of a predicate whose crates were left out of this build.
#[cfg(not(all(feature = "digests", feature = "regex")))]
fn missing_feature(machine: &mut crate::machine::Machine, name: &str) -> crate::error::Error {
    crate::error::Error::existence("feature", machine.atom(name))
        .because(format!("minipl was built without the cargo feature `{name}`"))
}

pub const TABLES: &[&[Builtin]] = &[
    attributes::BUILTINS,
    clauses::BUILTINS,
    clpfd::arithmetic::BUILTINS,
    clpfd::domains::BUILTINS,
    clpfd::globals::BUILTINS,
    clpfd::labeling::BUILTINS,
    comparison::BUILTINS,
    control::BUILTINS,
    declarations::BUILTINS,
    dicts::BUILTINS,
    digests::BUILTINS,
    engines::BUILTINS,
    flags::BUILTINS,
    format::BUILTINS,
    globals::BUILTINS,
    grammar::BUILTINS,
    host::BUILTINS,
    integers::BUILTINS,
    io::capture::BUILTINS,
    io::characters::BUILTINS,
    io::children::BUILTINS,
    io::conversion::BUILTINS,
    io::files::BUILTINS,
    io::metadata::BUILTINS,
    io::operators::BUILTINS,
    io::process::BUILTINS,
    io::properties::BUILTINS,
    io::read::BUILTINS,
    io::streams::BUILTINS,
    io::waiting::BUILTINS,
    io::write::BUILTINS,
    json::BUILTINS,
    lists::BUILTINS,
    meta::BUILTINS,
    reflection::BUILTINS,
    regex::BUILTINS,
    rows::BUILTINS,
    statistics::BUILTINS,
    tabling::BUILTINS,
    tabling::declare::BUILTINS,
    tabling::inspect::BUILTINS,
    terms::BUILTINS,
    text::base64::BUILTINS,
    text::char_type::BUILTINS,
    text::convert::BUILTINS,
    text::join::BUILTINS,
    text::part::BUILTINS,
    transactions::BUILTINS,
    variables::BUILTINS,
    zones::BUILTINS,
];
