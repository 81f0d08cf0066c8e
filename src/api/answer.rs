//! One answer to a query, as Rust values.

use super::transfer::FromHeap;
use super::{Engine, Error, ErrorKind, FromTerm, Term, View, convert};
use crate::toplevel;
use std::fmt;

/// The values of a query's variables in one answer. It is a copy, and outlives the query.
///
/// `Display` gives it on one line, such as `X = 1, Y in 2..3`, without the variables named `_X`.
#[derive(Clone)]
pub struct Answer {
    /// A cyclic value is an error only for whoever asks for it.
    bindings: Vec<(String, Result<Term, Error>)>,
    residual: Result<Vec<Term>, Error>,
    memory_limit: usize,
}

impl Answer {
    pub(super) fn new(engine: &Engine, answer: toplevel::Answer) -> Answer {
        let mut copier = FromHeap::new(engine);
        for (name, value) in answer.shown().chain(&answer.bindings) {
            if value.is_var() {
                copier.name_variable(*value, name);
            }
        }
        let mut copy = |term| copier.copy(engine, term);
        Answer {
            bindings: answer
                .bindings
                .into_iter()
                .map(|(name, value)| (name, copy(value)))
                .collect(),
            residual: answer.residual.into_iter().map(copy).collect(),
            memory_limit: engine.limits.memory(),
        }
    }

    /// The value of the variable called `name`. Ask for a [`Term`] to take whatever it is.
    pub fn get<T: FromTerm>(&self, name: &str) -> Result<T, Error> {
        let found = self.bindings.iter().find(|(known, _)| known == name);
        let (_, value) = found.ok_or_else(|| no_variable(name))?;
        let converted = value.clone().and_then(|term| convert::within(&term, self.memory_limit));
        converted.map_err(|error| error.about(&format!("`{name}`")))
    }

    /// The names of the query's variables, in the order in which they first appear.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.bindings.iter().map(|(name, _)| &**name)
    }

    /// The constraints that are left on the variables, such as `X in 4..8`. The answer holds only
    /// if they do. It is an error if one of them is cyclic.
    pub fn residual_goals(&self) -> Result<&[Term], Error> {
        self.residual.as_deref().map_err(Error::clone)
    }
}

pub(super) fn no_variable(name: &str) -> Error {
    Error::new(ErrorKind::Usage, &format!("the query has no variable `{name}`"))
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let binding = |(name, value): &(String, Result<Term, Error>)| match value {
            _ if name.starts_with('_') => None,
            Ok(term) if term.view() == View::Var(name) => None,
            Ok(term) => Some(format!("{name} = {}", term.displayed(699))),
            Err(_) => Some(format!("{name} = ...")),
        };
        let mut parts: Vec<_> = self.bindings.iter().filter_map(binding).collect();
        match &self.residual {
            Ok(goals) => parts.extend(goals.iter().map(|goal| goal.displayed(999))),
            Err(_) => parts.push("...".into()),
        }
        formatter.pad(&if parts.is_empty() { "true".into() } else { parts.join(", ") })
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
