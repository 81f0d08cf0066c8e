//! Terms as Rust values, which belong to no machine.

use super::transfer::ToHeap;
use super::{Error, FromTerm};
use crate::machine::Limits;
use crate::syntax::{OperatorTable, Operators, WriteOptions, Writer};
use crate::term::{Atoms, Heap, Number, Ratio, Set};
use dashu_int::IBig;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// A term with sharing can spell a text of any length.
const MAX_DISPLAYED_BYTES: usize = 16 << 20;
const DICT: &str = "$dict";

/// A Prolog term: immutable, cheap to clone, and tied to no machine.
///
/// `From` makes one of a Rust value, and [`get`](Term::get) makes a Rust value of one, as the
/// [table](crate#queries) shows.
///
/// A term may be of any depth, and its parts may be shared. `==` is Prolog's `==/2`, with variables
/// told apart by name. `Display` and `Debug` write it as `print/1` would, with the standard
/// operators, and end in `...` after 16 MiB.
///
/// ```
/// use minipl::{Term, View};
///
/// let person = Term::compound("person", ["Ann".into(), 42.into(), vec![Some(1.5), None].into()]);
/// assert_eq!(person.to_string(), "person('Ann', 42, [1.5, _])");
/// let View::Compound("person", [_, age, _]) = person.view() else { panic!() };
/// assert_eq!(age.get::<u8>()?, 42);
/// # Ok::<(), minipl::Error>(())
/// ```
#[derive(Clone)]
pub struct Term(pub(super) Value);

#[derive(Clone)]
pub(super) enum Value {
    Integer(i64),
    Float(f64),
    Big(Arc<IBig>),
    Ratio(Arc<Ratio>),
    Atom(Arc<str>),
    String(Arc<str>),
    Var(Arc<str>),
    Node(Arc<Node>),
}

/// A compound term, or with no name a proper list.
pub(super) struct Node {
    pub name: Option<Arc<str>>,
    pub parts: Vec<Term>,
    /// Each occurrence of such a node stands for variables of its own, so none can be shared.
    pub has_anonymous: bool,
}

/// The outermost layer of a [`Term`], to `match` on.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum View<'term> {
    /// An unbound variable, and its name.
    Var(&'term str),
    /// An integer that fits an `i64`.
    Integer(i64),
    /// Any other integer, in decimal.
    BigInteger(String),
    /// A float.
    Float(f64),
    /// An atom other than `[]`.
    Atom(&'term str),
    /// A string.
    String(&'term str),
    /// A proper list, which may be empty.
    List(&'term [Term]),
    /// A name and its arguments. A list that does not end in `[]` is a chain of `"."`.
    Compound(&'term str, &'term [Term]),
    /// A fraction in lowest terms: its numerator, and its denominator, which is above 1.
    Rational(Term, Term),
    /// A dict: its tag, and each key with its value, in the standard order of the keys.
    Dict(&'term Term, &'term [[Term; 2]]),
}

impl Term {
    /// An atom. `[]` is the empty list.
    pub fn atom(name: &str) -> Term {
        if name == "[]" { Term::node(None, Vec::new()) } else { Term(Value::Atom(name.into())) }
    }

    /// A string, which is not the atom of the same text.
    pub fn string(text: &str) -> Term {
        Term(Value::String(text.into()))
    }

    /// A variable. Among the values given to one query, those of the same name are one variable,
    /// except that each `_` is its own. They have nothing to do with the names in the query's text.
    pub fn var(name: &str) -> Term {
        Term(Value::Var(name.into()))
    }

    /// An integer of any size, from its decimal digits and perhaps a sign.
    pub fn integer(digits: &str) -> Result<Term, Error> {
        match digits.parse::<IBig>() {
            Ok(value) => Ok(Term::number(value.into())),
            Err(_) => Err(Error::mismatch("integer", "an integer", &Term::string(digits))),
        }
    }

    /// The fraction of two integers, in lowest terms: an integer if it is whole.
    pub fn rational(
        numerator: impl Into<Term>,
        denominator: impl Into<Term>,
    ) -> Result<Term, Error> {
        let integer = |term: &Term| match &term.0 {
            Value::Integer(value) => Ok(IBig::from(*value)),
            Value::Big(value) => Ok((**value).clone()),
            _ => Err(Error::mismatch("integer", "an integer", term)),
        };
        let denominator = denominator.into();
        match Ratio::new(integer(&numerator.into())?, integer(&denominator)?) {
            Some(value) => Ok(Term::number(value.into())),
            None => Err(Error::mismatch("nonzero", "a denominator other than 0", &denominator)),
        }
    }

    /// A dict whose keys are atoms. Of several values for one key, the last counts.
    pub fn dict<'key>(tag: Term, pairs: impl IntoIterator<Item = (&'key str, Term)>) -> Term {
        let sorted: BTreeMap<_, _> = pairs.into_iter().collect();
        let parts = sorted.into_iter().flat_map(|(key, value)| [Term::atom(key), value]);
        Term::node(Some(DICT.into()), std::iter::once(tag).chain(parts).collect())
    }

    /// A proper list.
    pub fn list(items: impl IntoIterator<Item = impl Into<Term>>) -> Term {
        Term::node(None, items.into_iter().map(Into::into).collect())
    }

    /// `name(arguments...)`.
    pub fn compound(name: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
        let arguments: Vec<_> = arguments.into_iter().collect();
        if let (".", [head, Term(Value::Node(tail))]) = (name, &arguments[..])
            && tail.name.is_none()
        {
            return Term::list(std::iter::once(head).chain(&tail.parts));
        }
        Term::node(Some(name.into()), arguments)
    }

    /// What kind of term this is, and its parts.
    pub fn view(&self) -> View<'_> {
        match &self.0 {
            Value::Integer(value) => View::Integer(*value),
            Value::Float(value) => View::Float(*value),
            Value::Big(value) => View::BigInteger(value.to_string()),
            Value::Ratio(value) => {
                let (top, bottom) = (**value).clone().into_parts();
                View::Rational(Term::number(top.into()), Term::number(bottom.into()))
            }
            Value::Atom(name) => View::Atom(name),
            Value::String(text) => View::String(text),
            Value::Var(name) => View::Var(name),
            Value::Node(node) => match &node.name {
                Some(name) if &**name == DICT && node.parts.len() % 2 == 1 => {
                    View::Dict(&node.parts[0], node.parts[1..].as_chunks().0)
                }
                Some(name) => View::Compound(name, &node.parts),
                None => View::List(&node.parts),
            },
        }
    }

    /// The term as a Rust value. It is an error if it is of another type, or if it shares so many
    /// parts that the value would take over 2 GiB.
    pub fn get<T: FromTerm>(&self) -> Result<T, Error> {
        super::convert::within(self, Limits::DEFAULT_MEMORY)
    }

    pub(super) fn number(number: Number) -> Term {
        Term(match number {
            Number::Int(value) => Value::Integer(value),
            Number::Big(value) => Value::Big(value.into()),
            Number::Float(value) => Value::Float(value),
            Number::Ratio(value) => Value::Ratio(value.into()),
        })
    }

    pub(super) fn node(name: Option<Arc<str>>, parts: Vec<Term>) -> Term {
        let has_anonymous = parts.iter().any(Term::has_anonymous);
        Term(Value::Node(Node { name, parts, has_anonymous }.into()))
    }

    pub(super) fn has_anonymous(&self) -> bool {
        match &self.0 {
            Value::Var(name) => &**name == "_",
            Value::Node(node) => node.has_anonymous,
            _ => false,
        }
    }

    /// What tells this term's contents from all others', if a walk may meet them again.
    pub(super) fn shared_address(&self) -> Option<usize> {
        fn of<T: ?Sized>(contents: &Arc<T>) -> Option<usize> {
            (Arc::strong_count(contents) > 1).then(|| Arc::as_ptr(contents).addr())
        }
        match &self.0 {
            Value::Integer(_) | Value::Float(_) => None,
            Value::Big(value) => of(value),
            Value::Ratio(value) => of(value),
            Value::Atom(text) | Value::String(text) | Value::Var(text) => of(text),
            Value::Node(node) => of(node),
        }
    }

    /// The text, cut short after about `max_bytes`.
    pub(super) fn text(&self, priority: u16, max_bytes: usize) -> String {
        let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
        let table = OperatorTable::standard(&mut atoms);
        let operators = Operators::of(&table, true);
        let mut transfer = ToHeap::for_display();
        let Ok(term) = transfer.build(&mut heap, &mut atoms, self) else { return "...".into() };
        let names = transfer.variable_names();
        let variable_names = Some(&names);
        let options = WriteOptions { priority, max_bytes, variable_names, ..WriteOptions::SPACED };
        Writer { heap: &heap, atoms: &atoms, operators, options, numbered: None }.text(term)
    }

    /// The text for a place where operators above `priority` need brackets.
    pub(super) fn displayed(&self, priority: u16) -> String {
        self.text(priority, MAX_DISPLAYED_BYTES)
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.displayed(WriteOptions::PLAIN.priority))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        let (mut pairs, mut compared) = (vec![(self, other)], Set::default());
        while let Some((left, right)) = pairs.pop() {
            // One side alone may be shared, where its parent's partner is.
            let is_shared = left.shared_address().or(right.shared_address()).is_some();
            let identity = |term: &Term| term.shared_address().unwrap_or((&raw const *term).addr());
            if is_shared && !compared.insert((identity(left), identity(right))) {
                continue;
            }
            let is_alike = match (&left.0, &right.0) {
                (Value::Integer(left), Value::Integer(right)) => left == right,
                (Value::Float(left), Value::Float(right)) => {
                    left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan()
                }
                (Value::Big(left), Value::Big(right)) => left == right,
                (Value::Ratio(left), Value::Ratio(right)) => left == right,
                (Value::Atom(left), Value::Atom(right))
                | (Value::String(left), Value::String(right))
                | (Value::Var(left), Value::Var(right)) => left == right,
                (Value::Node(left), Value::Node(right)) => {
                    pairs.extend(left.parts.iter().zip(&right.parts));
                    left.name == right.name && left.parts.len() == right.parts.len()
                }
                _ => false,
            };
            if !is_alike {
                return false;
            }
        }
        true
    }
}

impl Eq for Term {}

/// Takes the parts apart in a loop, as the depth may be any.
impl Drop for Node {
    fn drop(&mut self) {
        while let Some(Term(part)) = self.parts.pop() {
            if let Value::Node(node) = part
                && let Some(mut last_owned) = Arc::into_inner(node)
            {
                self.parts.append(&mut last_owned.parts);
            }
        }
    }
}
