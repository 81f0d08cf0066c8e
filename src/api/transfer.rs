//! Copying terms to a heap and back, with no recursion, and keeping what they share.

use super::term::{Node, Value};
use super::{Engine, Error, Term};
use crate::term::{self, Atom, Atoms, Cell, Functor, Heap, Map, Number, Tag};
use std::sync::Arc;

/// Copies terms that have their variables in common.
pub struct ToHeap {
    variables: Map<Arc<str>, Cell>,
    /// Whether each `_` is a variable of its own, as it need not be only to be written.
    separates_anonymous: bool,
    /// How many bytes one term may take.
    room: usize,
}

impl ToHeap {
    pub fn new(engine: &Engine) -> ToHeap {
        let room = engine.limits.memory();
        ToHeap { variables: Map::default(), separates_anonymous: true, room }
    }

    pub fn for_display() -> ToHeap {
        ToHeap { variables: Map::default(), separates_anonymous: false, room: usize::MAX }
    }

    pub fn variable_names(&self) -> Map<Cell, String> {
        self.variables.iter().map(|(name, &cell)| (cell, name.to_string())).collect()
    }

    pub fn copy(&mut self, engine: &mut Engine, term: &Term) -> Result<Cell, Error> {
        self.build(&mut engine.heap, &mut engine.program.atoms, term)
    }

    pub fn build(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        term: &Term,
    ) -> Result<Cell, Error> {
        let used = |heap: &Heap, atoms: &Atoms| size_of_val(heap.cells()) + atoms.memory_bytes();
        let most = used(heap, atoms).saturating_add(self.room);
        // A node is met twice: before its parts, and when their cells are the last in `built`.
        let (mut steps, mut built, mut copies) = (vec![(term, false)], Vec::new(), Map::default());
        while let Some((term, has_parts)) = steps.pop() {
            let may_share = !(self.separates_anonymous && term.has_anonymous());
            let address = term.shared_address().filter(|_| may_share);
            if let Some(&copy) = address.and_then(|address| copies.get(&address)) {
                built.push(copy);
                continue;
            }
            let cell = match &term.0 {
                Value::Integer(value) => heap.integer(*value),
                Value::Float(value) => heap.float(*value),
                Value::Big(value) => heap.number(&Number::Big((**value).clone())),
                Value::Ratio(value) => heap.number(&(**value).clone().into()),
                Value::Atom(name) => atoms.intern(name).into(),
                Value::String(text) => heap.string(text),
                Value::Var(_) if !may_share => heap.new_var(),
                Value::Var(name) => {
                    *self.variables.entry(name.clone()).or_insert_with(|| heap.new_var())
                }
                Value::Node(node) if has_parts => assemble(heap, atoms, node, &mut built)?,
                Value::Node(node) => {
                    steps.push((term, true));
                    steps.extend(node.parts.iter().rev().map(|part| (part, false)));
                    continue;
                }
            };
            if used(heap, atoms) > most {
                return Err(Error::too_large());
            }
            copies.extend(address.map(|address| (address, cell)));
            built.push(cell);
        }
        Ok(built[0])
    }
}

fn assemble(
    heap: &mut Heap,
    atoms: &mut Atoms,
    node: &Node,
    built: &mut Vec<Cell>,
) -> Result<Cell, Error> {
    let parts = built.drain(built.len() - node.parts.len()..);
    match &node.name {
        None => Ok(heap.list(parts)),
        Some(_) if parts.len() > Functor::MAX_ARITY => Err(Error::too_large()),
        Some(name) => Ok(heap.compound(atoms.intern(name), parts.as_slice())),
    }
}

/// Copies terms that have their variables in common, while the machine stands still.
pub struct FromHeap {
    /// A compound term has no copy here while its parts are being copied.
    copies: Map<Cell, Option<Term>>,
    names: Map<Atom, Arc<str>>,
    variables: Map<Arc<str>, Cell>,
    /// How many more bytes the copies may take.
    room: usize,
}

enum Step {
    Copy(Cell),
    /// The copies of this many parts of the term are the last that were built.
    Assemble(Cell, usize),
}

impl FromHeap {
    pub fn new(engine: &Engine) -> FromHeap {
        let (copies, names, variables) = Default::default();
        // A copy of a term that shares nothing is a few times its size on the heap.
        FromHeap { copies, names, variables, room: engine.limits.memory().saturating_mul(4) }
    }

    /// Gives a dereferenced variable its name, unless it has one.
    pub fn name_variable(&mut self, variable: Cell, name: &str) -> Term {
        let named = self.copies.entry(variable).or_default().get_or_insert_with(|| {
            let name: Arc<str> = name.into();
            self.variables.insert(name.clone(), variable);
            Term(Value::Var(name))
        });
        named.clone()
    }

    /// A way back, on which the variables that were copied become themselves again.
    pub fn reversed(self, engine: &Engine) -> ToHeap {
        ToHeap { variables: self.variables, ..ToHeap::new(engine) }
    }

    pub fn copy(&mut self, engine: &Engine, term: Cell) -> Result<Term, Error> {
        let copy = self.build(engine, term);
        if copy.is_err() {
            self.copies.retain(|_, copy| copy.is_some());
        }
        copy
    }

    fn build(&mut self, engine: &Engine, term: Cell) -> Result<Term, Error> {
        let (heap, mut steps, mut built) = (&engine.heap, vec![Step::Copy(term)], Vec::new());
        while let Some(step) = steps.pop() {
            let term = match step {
                Step::Copy(term) => heap.deref(term),
                Step::Assemble(term, count) => {
                    let copy = self.assemble(engine, term, built.split_off(built.len() - count));
                    self.copies.insert(term, Some(copy.clone()));
                    built.push(copy);
                    continue;
                }
            };
            if let Some(value) = term.as_int() {
                built.push(Term(Value::Integer(value)));
            } else if let Some(copy) = self.copies.get(&term) {
                built.push(copy.clone().ok_or_else(Error::cyclic)?);
            } else if term.is_compound() {
                let parts = parts_of(heap, term)?;
                let bytes = size_of::<Node>() + parts.len() * size_of::<Term>();
                self.room = self.room.checked_sub(bytes).ok_or_else(Error::too_large)?;
                self.copies.insert(term, None);
                steps.push(Step::Assemble(term, parts.len()));
                steps.extend(parts.into_iter().rev().map(Step::Copy));
            } else {
                let copy = self.leaf(engine, term);
                self.copies.insert(term, Some(copy.clone()));
                built.push(copy);
            }
        }
        Ok(built.swap_remove(0))
    }

    fn leaf(&mut self, engine: &Engine, term: Cell) -> Term {
        match engine.heap.view(term) {
            term::Term::Number(number) => Term::number(number),
            term::Term::Atom(name) => Term::atom(engine.program.atoms.text(name)),
            term::Term::String(text) => Term::string(text),
            _ => {
                let mut name = format!("_G{}", self.variables.len() + 1);
                while self.variables.contains_key(&*name) {
                    name.push('_');
                }
                self.name_variable(term, &name)
            }
        }
    }

    fn assemble(&mut self, engine: &Engine, term: Cell, mut parts: Vec<Term>) -> Term {
        let name = engine.heap.functor(term).map_or(Atom::DOT, Functor::name);
        let name = self.names.entry(name).or_insert_with(|| engine.program.atoms.text(name).into());
        let Some(end) = parts.pop_if(|_| term.tag() == Tag::List) else {
            return Term::node(Some(name.clone()), parts);
        };
        if matches!(&end.0, Value::Node(node) if node.name.is_none()) {
            return Term::node(None, parts);
        }
        let link = |tail, head| Term::node(Some(name.clone()), vec![head, tail]);
        parts.into_iter().rev().fold(end, link)
    }
}

/// A compound term's arguments, or a list's items and then what it ends in.
fn parts_of(heap: &Heap, term: Cell) -> Result<Vec<Cell>, Error> {
    if term.tag() != Tag::List {
        return Ok(heap.args(term).to_vec());
    }
    let (mut items, end) = heap.list_items(term);
    items.push(end);
    if end.tag() == Tag::List { Err(Error::cyclic()) } else { Ok(items) }
}
