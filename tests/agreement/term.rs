//! The terms of the random programs, and their text.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Term {
    Var(usize),
    Int(i128),
    Float(f64),
    /// An atom, if it has no arguments.
    App(&'static str, Rc<[Term]>),
}

pub struct Clause {
    pub head: Term,
    pub body: Term,
}

/// The most variables that a clause or a query has.
pub const VARIABLES: usize = 24;

pub fn app(name: &'static str, args: impl Into<Rc<[Term]>>) -> Term {
    Term::App(name, args.into())
}

pub fn atom(name: &'static str) -> Term {
    app(name, [])
}

impl Term {
    pub fn parts(&self) -> (&'static str, &[Term]) {
        match self {
            Term::App(name, args) => (name, args),
            _ => ("", &[]),
        }
    }

    pub fn map_vars(&self, replace: &mut dyn FnMut(usize) -> Term) -> Term {
        match self {
            Term::Var(var) => replace(*var),
            Term::App(name, args) => {
                Term::App(name, args.iter().map(|arg| arg.map_vars(replace)).collect())
            }
            _ => self.clone(),
        }
    }

    /// A variant whose variables count up from `first`, and how many it has.
    pub fn numbered(&self, first: usize) -> (Term, usize) {
        let mut seen = indexmap::IndexSet::new();
        (self.map_vars(&mut |var| Term::Var(first + seen.insert_full(var).0)), seen.len())
    }
}

/// For data, this is what `write/1` gives after `numbervars/3`.
impl Display for Term {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match (self, self.parts()) {
            (&Term::Var(var), _) => {
                let letter = char::from(b'A' + (var % 26) as u8);
                if var < 26 { write!(out, "{letter}") } else { write!(out, "{letter}{}", var / 26) }
            }
            (Term::Int(value), _) => write!(out, "{value}"),
            (Term::Float(value), _) => write!(out, "{value:?}"),
            (_, (name, [])) => write!(out, "{name}"),
            (_, (".", [head, tail])) => {
                write!(out, "[{head}")?;
                let mut rest = tail;
                while let (".", [head, tail]) = rest.parts() {
                    write!(out, ",{head}")?;
                    rest = tail;
                }
                if *rest == atom("[]") { write!(out, "]") } else { write!(out, "|{rest}]") }
            }
            (_, (name, [left, right])) if !name.starts_with(char::is_alphabetic) => {
                write!(out, "({left} {name} {right})")
            }
            (_, (name, args)) => {
                let args: Vec<_> = args.iter().map(Term::to_string).collect();
                write!(out, "{name}({})", args.join(","))
            }
        }
    }
}
