//! A solution as FlatZinc writes it.

use std::fmt::{self, Write};

use super::Fault;
use super::model::{Call, Value};
use crate::fd::Var;

/// A variable or an array that solutions show.
pub struct Output<'a> {
    name: &'a str,
    index_sets: Vec<(i64, i64)>,
    items: Vec<Value<'a>>,
}

impl<'a> Output<'a> {
    /// What the annotation of a declaration asks to show.
    pub fn asked_by(
        annotation: &Call,
        name: &'a str,
        value: &Value<'a>,
    ) -> Result<Option<Self>, Fault> {
        let index_set = |set: &Value| match set {
            &Value::Range(first, last) => Some((first, last)),
            _ => set.as_set().filter(|set| set.is_empty()).map(|_| (1, 0)),
        };
        let size = |size: i64, &(first, last): &(i64, i64)| {
            size.saturating_mul(last.saturating_sub(first).saturating_add(1).max(0))
        };
        let output = match (annotation.name, &annotation.arguments[..], value) {
            ("output_array", [Value::Array(sets)], Value::Array(items)) if !sets.is_empty() => {
                let sets: Option<Vec<_>> = sets.iter().map(index_set).collect();
                let sets = sets.filter(|sets| sets.iter().fold(1, size) == items.len() as i64);
                sets.map(|index_sets| Output { name, index_sets, items: items.to_vec() })
            }
            ("output_array", ..) | ("output_var", _, Value::Array(_)) => None,
            ("output_var", ..) => {
                Some(Output { name, index_sets: Vec::new(), items: vec![value.clone()] })
            }
            _ => return Ok(None),
        };
        let output = output.filter(|it| !it.items.iter().any(|item| matches!(item, Value::Other)));
        let fault = || format!("`{}` does not fit the shape or type of `{name}`", annotation.name);
        output.map(Some).ok_or_else(|| Fault::at(&annotation.span, fault()))
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.items.iter().filter_map(|item| match *item {
            Value::Var(x) | Value::Flag(x) => Some(x),
            _ => None,
        })
    }

    /// Writes its line, given the `values` of all variables.
    pub fn write(&self, values: &[i64], text: &mut String) -> fmt::Result {
        write!(text, "{} = ", self.name)?;
        if !self.index_sets.is_empty() {
            write!(text, "array{}d(", self.index_sets.len())?;
            self.index_sets
                .iter()
                .try_for_each(|(first, last)| write!(text, "{first}..{last}, "))?;
            text.push('[');
        }
        for (at, item) in self.items.iter().enumerate() {
            text.push_str(if at == 0 { "" } else { ", " });
            match item {
                Value::Var(x) => write!(text, "{}", values[x.index()])?,
                Value::Flag(x) => write!(text, "{}", values[x.index()] == 1)?,
                Value::Int(value) => write!(text, "{value}")?,
                Value::Bool(truth) => write!(text, "{truth}")?,
                Value::Range(first, last) => write!(text, "{first}..{last}")?,
                Value::Set(set) => {
                    let ends =
                        set.intervals().iter().filter_map(|it| it.0.to_i64().zip(it.1.to_i64()));
                    let members = ends.flat_map(|(min, max)| min..=max).map(|it| it.to_string());
                    write!(text, "{{{}}}", members.collect::<Vec<_>>().join(","))?
                }
                Value::Array(_) | Value::Annotation(_) | Value::Other => {}
            }
        }
        text.write_str(if self.index_sets.is_empty() { ";\n" } else { "]);\n" })
    }
}
