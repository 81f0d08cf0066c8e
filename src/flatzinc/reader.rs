//! The items of a file, each added to the model as soon as it is read.

use std::rc::Rc;

use foldhash::HashMap;

use super::Fault;
use super::arguments::Arguments;
use super::globals::Shared;
use super::lexer::Lexer;
use super::lexer::Token::{self, Mark, Word};
use super::model::{Call, Model, Objective, Value, range};
use super::output::Output;
use crate::fd::{Condition, IntSet, Primitive};

/// Annotations may lie this deep in one another.
const DEEPEST: usize = 100;

struct Reader<'a> {
    lexer: Lexer<'a>,
    names: HashMap<&'a str, Value<'a>>,
    model: Model<'a>,
    shared: Shared<'a>,
    room: usize,
}

enum Type {
    Bool,
    Int(Option<IntSet>),
    Float,
    Set,
}

/// The model may take `room` bytes.
pub fn read(text: &str, room: usize) -> Result<Model<'_>, Fault> {
    let (names, model, shared) = Default::default();
    let mut reader = Reader { lexer: Lexer::new(text)?, names, model, shared, room };
    reader.model.bytes = text.len();
    while !reader.lexer.take(Word("solve"))? {
        reader.item()?;
        reader.lexer.expect(Mark(";"))?;
        reader.ensure_room(0)?;
    }
    reader.goal()?;
    reader.lexer.expect(Mark(";"))?;
    reader.lexer.expect(Token::End)?;
    Ok(reader.model)
}

impl<'a> Reader<'a> {
    fn ensure_room(&self, values: usize) -> Result<(), Fault> {
        let bytes = values.saturating_mul(2 * size_of::<Value>()).saturating_add(self.model.bytes);
        if bytes <= self.room { Ok(()) } else { Err(Fault::out_of_memory()) }
    }

    fn item(&mut self) -> Result<(), Fault> {
        match self.lexer.token {
            Word("predicate") => {
                while !matches!(self.lexer.token, Mark(";") | Token::End) {
                    self.lexer.advance()?;
                }
                Ok(())
            }
            Word("constraint") => {
                self.lexer.advance()?;
                let call = self.call(0)?;
                let is_on_values = |it: &Call| matches!(it.name, "domain" | "domain_propagation");
                let is_on_values = self.annotations()?.iter().any(is_on_values);
                self.model.span = call.span.clone();
                Arguments { call: &call, model: &mut self.model }
                    .post(is_on_values, &mut self.shared)
            }
            Word("var" | "array" | "bool" | "int" | "float" | "set") => self.declaration(),
            Token::End => Err(self.lexer.lacks("`solve`")),
            _ => Err(self.lexer.lacks("a FlatZinc declaration, `constraint` or `solve`")),
        }
    }

    fn goal(&mut self) -> Result<(), Fault> {
        for annotation in self.annotations()? {
            Arguments { call: &annotation, model: &mut self.model }.follow()?;
        }
        let span = self.lexer.span.clone();
        let name = match self.lexer.token {
            Word("satisfy") => return self.lexer.advance(),
            Word("minimize" | "maximize") => self.lexer.word()?,
            _ => return Err(self.lexer.lacks("`satisfy`, `minimize` or `maximize`")),
        };
        self.model.span = span.clone();
        let call = Call { name, span, arguments: vec![self.value(0)?] };
        let stated = Arguments { call: &call, model: &mut self.model }.var(0)?;
        let mut cost = stated;
        if name == "maximize" {
            cost = self.model.variable(self.model.domain(stated).negated());
            let negative = Condition::Offset { x: stated, mirrored: true, offset: 0, y: cost };
            self.model.post(Primitive::Holds(negative));
        }
        self.model.objective = Some(Objective { cost, stated });
        Ok(())
    }

    fn declaration(&mut self) -> Result<(), Fault> {
        let mut length = None;
        if self.lexer.take(Word("array"))? {
            self.lexer.expect(Mark("["))?;
            if !self.lexer.take(Token::Int(1))? {
                return Err(self.lexer.lacks("an index set that starts at 1"));
            }
            self.lexer.expect(Mark(".."))?;
            length = Some(usize::try_from(self.lexer.int()?).unwrap_or(0));
            self.lexer.expect(Mark("]"))?;
            self.lexer.expect(Word("of"))?;
        }
        let is_variable = self.lexer.take(Word("var"))?;
        let kind = self.kind()?;
        self.lexer.expect(Mark(":"))?;
        let span = self.lexer.span.clone();
        let (name, annotations) = (self.lexer.word()?, self.annotations()?);
        let fault = |what: &str| Fault::at(&span, format!("`{name}` {what}"));
        self.model.span = span.clone();
        let given = if self.lexer.take(Mark("="))? { Some(self.value(0)?) } else { None };
        let value = match (given, &kind, length) {
            (_, Type::Float, _) if is_variable => {
                return Err(fault("is a float variable, and minipl solves only over integers"));
            }
            (Some(value), ..) => value,
            (None, ..) if !is_variable => return Err(fault("has no value")),
            (None, Type::Set, _) => {
                let advice = "`minizinc --solver minipl` turns those into Booleans";
                return Err(fault(&format!("is a set variable: {advice}")));
            }
            (None, _, None) => self.fresh(&kind),
            (None, _, Some(length)) => {
                self.ensure_room(length.saturating_mul(16))?;
                Value::Array((0..length).map(|_| self.fresh(&kind)).collect())
            }
        };
        let items = match (&value, length) {
            (Value::Array(items), Some(length)) if items.len() == length => &items[..],
            (_, Some(length)) => return Err(fault(&format!("must be an array of {length} items"))),
            (_, None) => std::slice::from_ref(&value),
        };
        if !items.iter().all(|item| self.conform(item, &kind)) {
            return Err(fault("has a value of another type"));
        }
        self.model.bytes += (4 + items.len()) * size_of::<Value>();
        for annotation in &annotations {
            self.model.outputs.extend(Output::asked_by(annotation, name, &value)?);
        }
        self.names.insert(name, value).map_or(Ok(()), |_| Err(fault("is declared twice")))
    }

    fn kind(&mut self) -> Result<Type, Fault> {
        let is_set = self.lexer.take(Word("set"))?;
        if is_set {
            self.lexer.expect(Word("of"))?;
        }
        let kind = match self.lexer.token {
            Word("bool" | "int" | "float") => match self.lexer.word()? {
                "bool" => Type::Bool,
                "int" => Type::Int(None),
                _ => Type::Float,
            },
            Token::Int(_) | Token::Float | Mark("{") => {
                self.value(0)?.as_set().map_or(Type::Float, |domain| Type::Int(Some(domain)))
            }
            _ => return Err(self.lexer.lacks("a type")),
        };
        Ok(if is_set { Type::Set } else { kind })
    }

    fn fresh(&mut self, kind: &Type) -> Value<'a> {
        match kind {
            Type::Bool => Value::Flag(self.model.variable(range(0, 1))),
            _ => Value::Var(self.model.unbounded()),
        }
    }

    /// Keeps `value` within the domain of a type. Returns whether it is of that type at all.
    fn conform(&mut self, value: &Value, kind: &Type) -> bool {
        match (value, kind) {
            (&Value::Var(x), Type::Int(Some(domain))) => self.model.restrict(x, domain),
            (&Value::Int(value), Type::Int(Some(domain))) => {
                self.model.is_refuted |= !domain.contains(&value.into());
            }
            (Value::Var(_) | Value::Int(_), Type::Int(None))
            | (Value::Flag(_) | Value::Bool(_), Type::Bool)
            | (Value::Range(..) | Value::Set(_), Type::Set)
            | (Value::Int(_) | Value::Other, Type::Float)
            | (Value::Other, Type::Set) => {}
            _ => return false,
        }
        true
    }

    fn annotations(&mut self) -> Result<Vec<Call<'a>>, Fault> {
        let mut annotations = Vec::new();
        while self.lexer.take(Mark("::"))? {
            if !self.lexer.take(Token::Text)? {
                annotations.push(self.call(1)?);
            }
        }
        Ok(annotations)
    }

    /// `depth` is that of its arguments: 0 for a constraint's, and more within an annotation.
    fn call(&mut self, depth: usize) -> Result<Call<'a>, Fault> {
        let (span, name) = (self.lexer.span.clone(), self.lexer.word()?);
        let arguments =
            if self.lexer.take(Mark("("))? { self.list(")", depth)? } else { Vec::new() };
        Ok(Call { name, span, arguments })
    }

    fn list(&mut self, closer: &str, depth: usize) -> Result<Vec<Value<'a>>, Fault> {
        let mut items = Vec::new();
        while !self.lexer.take(Mark(closer))? {
            items.push(if closer == ")" { self.value(depth)? } else { self.scalar(depth)? });
            self.ensure_room(items.len())?;
            if !self.lexer.take(Mark(","))? && self.lexer.token != Mark(closer) {
                return Err(self.lexer.lacks(&format!("`,` or `{closer}`")));
            }
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        if self.lexer.take(Mark("["))? {
            return Ok(Value::Array(self.list("]", depth)?.into()));
        }
        self.scalar(depth)
    }

    /// Anything but an array that is written out.
    fn scalar(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let span = self.lexer.span.clone();
        match self.lexer.token {
            _ if depth > DEEPEST => Err(Fault::at(&span, "the annotations are nested too deeply")),
            Token::Int(first) => {
                self.lexer.advance()?;
                let is_range = self.lexer.take(Mark(".."))?;
                Ok(if is_range {
                    Value::Range(first, self.lexer.int()?)
                } else {
                    Value::Int(first)
                })
            }
            Token::Float | Token::Text => {
                self.lexer.advance()?;
                if self.lexer.take(Mark(".."))? {
                    self.lexer.advance()?;
                }
                Ok(Value::Other)
            }
            Mark("[") if depth > 0 => self.value(depth + 1),
            Mark("{") => self.set(),
            Word("true" | "false") => Ok(Value::Bool(self.lexer.word()? == "true")),
            Word(name) => match self.names.get(name).cloned() {
                Some(value) => self.lexer.advance().and_then(|()| self.subscripted(value)),
                None if depth > 0 => Ok(Value::Annotation(Rc::new(self.call(depth + 1)?))),
                None => Err(Fault::at(&span, format!("`{name}` is not declared"))),
            },
            _ => Err(self.lexer.lacks("a value")),
        }
    }

    fn set(&mut self) -> Result<Value<'a>, Fault> {
        let (mut members, mut has_floats) = (Vec::new(), false);
        self.lexer.advance()?;
        while !self.lexer.take(Mark("}"))? {
            if self.lexer.take(Token::Float)? {
                has_floats = true;
            } else {
                members.push(self.lexer.int()?.into());
            }
            self.ensure_room(members.len())?;
            if self.lexer.token != Mark("}") {
                self.lexer.expect(Mark(","))?;
            }
        }
        Ok(if has_floats { Value::Other } else { Value::Set(IntSet::from_values(members).into()) })
    }

    fn subscripted(&mut self, value: Value<'a>) -> Result<Value<'a>, Fault> {
        let (Value::Array(items), Mark("[")) = (&value, self.lexer.token) else { return Ok(value) };
        self.lexer.advance()?;
        let (span, index) = (self.lexer.span.clone(), self.lexer.int()?);
        self.lexer.expect(Mark("]"))?;
        let item = usize::try_from(index - 1).ok().and_then(|at| items.get(at)).cloned();
        item.ok_or_else(|| Fault::at(&span, format!("the index is not in 1..{}", items.len())))
    }
}
