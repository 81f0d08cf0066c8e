//! Rust values as terms, and terms as Rust values.

use super::term::Value;
use super::{Error, Term, View};
use dashu_int::IBig;

/// A Rust type that a [`Term`] can be turned into. The [table](crate#queries) lists those provided.
///
/// ```
/// use minipl::{Error, FromTerm, Term, View};
///
/// struct Point(i32, i32);
///
/// impl FromTerm for Point {
///     fn from_term(term: &Term) -> Result<Point, Error> {
///         match term.view() {
///             View::Compound("point", [x, y]) => Ok(Point(x.get()?, y.get()?)),
///             _ => Err(Error::type_error("point", term)),
///         }
///     }
/// }
/// ```
pub trait FromTerm: Sized {
    /// Converts `term`. To use this, call [`Term::get`], which guards the memory too.
    fn from_term(term: &Term) -> Result<Self, Error>;

    /// Takes from `room` what the value would allocate. `Room` has no public name, which keeps
    /// this method out of other crates.
    #[doc(hidden)]
    fn take_room(_term: &Term, _room: &mut Room) -> Option<()> {
        Some(())
    }
}

/// Bytes that are left. A small term that shares its parts can stand for a huge Rust value.
pub struct Room(usize);

impl Room {
    fn take(&mut self, bytes: usize) -> Option<()> {
        self.0 = self.0.checked_sub(bytes)?;
        Some(())
    }
}

/// `term` as a value of at most `bytes`.
pub(super) fn within<T: FromTerm>(term: &Term, bytes: usize) -> Result<T, Error> {
    T::take_room(term, &mut Room(bytes)).ok_or_else(Error::too_large)?;
    T::from_term(term)
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Term {
        term.clone()
    }
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Term, Error> {
        Ok(term.clone())
    }
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl From<$type> for Term {
            fn from(value: $type) -> Term {
                Term::number(IBig::from(value).into())
            }
        }

        impl FromTerm for $type {
            fn from_term(term: &Term) -> Result<$type, Error> {
                let fitting = match &term.0 {
                    Value::Integer(value) => $type::try_from(IBig::from(*value)),
                    Value::Big(value) => $type::try_from(&**value),
                    _ => return Err(Error::mismatch("integer", "an integer", term)),
                };
                let in_words = concat!("an integer that fits `", stringify!($type), "`");
                fitting.map_err(|_| Error::mismatch(stringify!($type), in_words, term))
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl From<f64> for Term {
    fn from(value: f64) -> Term {
        Term(Value::Float(value))
    }
}

/// An integer will do too, if the float is exactly it.
impl FromTerm for f64 {
    fn from_term(term: &Term) -> Result<f64, Error> {
        match term.0 {
            Value::Float(value) => Ok(value),
            Value::Integer(value) if value as f64 as i128 == value.into() => Ok(value as f64),
            _ => Err(Error::mismatch("float", "a float", term)),
        }
    }
}

impl From<bool> for Term {
    fn from(value: bool) -> Term {
        Term::atom(if value { "true" } else { "false" })
    }
}

impl FromTerm for bool {
    fn from_term(term: &Term) -> Result<bool, Error> {
        match term.view() {
            View::Atom(name @ ("true" | "false")) => Ok(name == "true"),
            _ => Err(Error::mismatch("bool", "`true` or `false`", term)),
        }
    }
}

impl From<&str> for Term {
    fn from(name: &str) -> Term {
        Term::atom(name)
    }
}

impl From<&String> for Term {
    fn from(name: &String) -> Term {
        Term::atom(name)
    }
}

impl From<String> for Term {
    fn from(name: String) -> Term {
        Term::atom(&name)
    }
}

fn text_of(term: &Term) -> Option<&str> {
    match &term.0 {
        Value::Atom(text) | Value::String(text) => Some(text),
        Value::Node(node) if node.name.is_none() && node.parts.is_empty() => Some("[]"),
        _ => None,
    }
}

impl FromTerm for String {
    fn from_term(term: &Term) -> Result<String, Error> {
        let mismatch = || Error::mismatch("text", "an atom or a string", term);
        text_of(term).map(String::from).ok_or_else(mismatch)
    }

    fn take_room(term: &Term, room: &mut Room) -> Option<()> {
        room.take(text_of(term).map_or(0, str::len))
    }
}

impl<T: Into<Term>> From<Option<T>> for Term {
    fn from(value: Option<T>) -> Term {
        value.map_or_else(|| Term::var("_"), Into::into)
    }
}

impl<T: FromTerm> FromTerm for Option<T> {
    fn from_term(term: &Term) -> Result<Option<T>, Error> {
        if let Value::Var(_) = term.0 { Ok(None) } else { T::from_term(term).map(Some) }
    }

    fn take_room(term: &Term, room: &mut Room) -> Option<()> {
        T::take_room(term, room)
    }
}

impl<A: Into<Term>, B: Into<Term>> From<(A, B)> for Term {
    fn from((key, value): (A, B)) -> Term {
        Term::compound("-", [key.into(), value.into()])
    }
}

impl<A: FromTerm, B: FromTerm> FromTerm for (A, B) {
    fn from_term(term: &Term) -> Result<(A, B), Error> {
        match term.view() {
            View::Compound("-", [key, value]) => Ok((A::from_term(key)?, B::from_term(value)?)),
            _ => Err(Error::mismatch("pair", "a `Key-Value` pair", term)),
        }
    }

    fn take_room(term: &Term, room: &mut Room) -> Option<()> {
        let View::Compound("-", [key, value]) = term.view() else { return Some(()) };
        A::take_room(key, room).and(B::take_room(value, room))
    }
}

impl<T: Into<Term>> From<Vec<T>> for Term {
    fn from(items: Vec<T>) -> Term {
        Term::list(items)
    }
}

impl<T: Into<Term>, const N: usize> From<[T; N]> for Term {
    fn from(items: [T; N]) -> Term {
        Term::list(items)
    }
}

impl<T: Clone + Into<Term>> From<&[T]> for Term {
    fn from(items: &[T]) -> Term {
        Term::list(items.iter().cloned())
    }
}

impl<T: Clone + Into<Term>> From<&Vec<T>> for Term {
    fn from(items: &Vec<T>) -> Term {
        items[..].into()
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Vec<T>, Error> {
        match term.view() {
            View::List(items) => items.iter().map(T::from_term).collect(),
            _ => Err(Error::mismatch("list", "a list", term)),
        }
    }

    fn take_room(term: &Term, room: &mut Room) -> Option<()> {
        let View::List(items) = term.view() else { return Some(()) };
        room.take(items.len().saturating_mul(size_of::<T>().max(size_of::<usize>())))?;
        items.iter().try_for_each(|item| T::take_room(item, room))
    }
}

impl<T: FromTerm, const N: usize> FromTerm for [T; N] {
    fn from_term(term: &Term) -> Result<[T; N], Error> {
        let mismatch = |_| Error::mismatch("list", &format!("a list of {N} items"), term);
        Vec::from_term(term)?.try_into().map_err(mismatch)
    }

    fn take_room(term: &Term, room: &mut Room) -> Option<()> {
        Vec::<T>::take_room(term, room)
    }
}
