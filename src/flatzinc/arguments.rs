//! The arguments of a call, each read as the type that its place asks for.

use super::Fault;
use super::model::{Call, Model, Value};
use crate::fd::{IntSet, Literal, Var};

/// What a constraint keeps for each item of an array.
const BYTES_AN_ITEM: usize = 24;

pub struct Arguments<'c, 'a> {
    pub call: &'c Call<'a>,
    pub model: &'c mut Model<'a>,
}

pub type Read<T = ()> = Result<T, Fault>;

fn int(_: &mut Model, value: &Value) -> Option<i64> {
    match *value {
        Value::Int(value) => Some(value),
        Value::Bool(truth) => Some(truth.into()),
        _ => None,
    }
}

fn var(model: &mut Model, value: &Value) -> Option<Var> {
    match *value {
        Value::Var(x) | Value::Flag(x) => Some(x),
        _ => int(model, value).map(|value| model.constant(value)),
    }
}

fn literal(model: &mut Model, value: &Value) -> Option<Literal> {
    let is_boolean = matches!(value, Value::Flag(_) | Value::Bool(_));
    var(model, value).filter(|_| is_boolean).map(Literal::from)
}

impl<'a> Arguments<'_, 'a> {
    pub fn count(&self) -> usize {
        self.call.arguments.len()
    }

    /// A fault that goes on from the name of the call.
    pub fn fault(&self, what: &str) -> Fault {
        Fault::at(&self.call.span, format!("`{}` {what}", self.call.name))
    }

    pub fn one<T>(
        &mut self,
        at: usize,
        wanted: &str,
        convert: impl Fn(&mut Model, &Value<'a>) -> Option<T>,
    ) -> Read<T> {
        let converted = self.call.arguments.get(at).and_then(|value| convert(self.model, value));
        converted.ok_or_else(|| self.fault(&format!("needs {wanted} as argument {}", at + 1)))
    }

    pub fn many<T>(
        &mut self,
        at: usize,
        wanted: &str,
        convert: impl Fn(&mut Model, &Value<'a>) -> Option<T>,
    ) -> Read<Vec<T>> {
        self.one(at, wanted, |model, value| {
            let Value::Array(items) = value else { return None };
            model.bytes += BYTES_AN_ITEM * items.len();
            items.iter().map(|item| convert(model, item)).collect()
        })
    }

    pub fn fixed(&mut self, at: usize) -> Option<i64> {
        int(self.model, self.call.arguments.get(at)?)
    }

    pub fn int(&mut self, at: usize) -> Read<i64> {
        self.one(at, "a fixed integer", int)
    }

    pub fn ints(&mut self, at: usize) -> Read<Vec<i64>> {
        self.many(at, "an array of fixed integers", int)
    }

    pub fn var(&mut self, at: usize) -> Read<Var> {
        self.one(at, "an integer", var)
    }

    pub fn vars(&mut self, at: usize) -> Read<Vec<Var>> {
        self.many(at, "an array of integers", var)
    }

    pub fn literal(&mut self, at: usize) -> Read<Literal> {
        self.one(at, "a Boolean", literal)
    }

    pub fn literals(&mut self, at: usize) -> Read<Vec<Literal>> {
        self.many(at, "an array of Booleans", literal)
    }

    pub fn set(&mut self, at: usize) -> Read<IntSet> {
        let set = self.one(at, "a fixed set of integers", |_, value| value.as_set())?;
        self.model.bytes += set.memory_bytes();
        Ok(set)
    }

    pub fn ensure_alike(&self, lengths: &[usize]) -> Read {
        if lengths.iter().all(|&length| length == lengths[0]) {
            return Ok(());
        }
        Err(self.fault("needs arrays of the same length"))
    }
}
