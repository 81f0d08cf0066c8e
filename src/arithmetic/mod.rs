//! Evaluating arithmetic expressions.

mod float;
mod function;
mod integer;
mod patience;
mod rational;

pub use function::{Binary, Function, Unary};

use crate::error::{Error, Result};
use crate::host::Host;
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Map, Number, Tag, Term};
use std::sync::Arc;

/// The evaluable functions and the state that they depend on.
pub struct Arithmetic {
    functions: Map<Functor, Function>,
    pub random: fastrand::Rng,
    /// Whether `/` and `**` always give floats.
    pub iso: bool,
    pub lenience: float::Lenience,
    pub rationals: rational::Rationals,
    /// No integer may grow past this, so that a hopeless request is refused before it starts.
    pub max_bits: u64,
    pub patience: patience::Patience,
    /// Working space, kept to save allocating it for each expression.
    stacks: (Vec<Step>, Vec<Number>),
}

enum Step {
    Evaluate(Cell),
    Apply(Function, Cell),
}

/// How deep `small_value` looks.
const SHALLOW: u32 = 6;
/// An evaluation this long may be going over shared subterms, and starts to remember them.
const STEPS_BEFORE_MEMO: usize = 1 << 14;

impl Arithmetic {
    pub fn new(atoms: &mut Atoms, host: Arc<dyn Host>) -> Arithmetic {
        let named = |(name, function): (&str, Function)| {
            (Functor::new(atoms.intern_pinned(name), function.arity()), function)
        };
        Arithmetic {
            functions: Function::all().map(named).collect(),
            random: fastrand::Rng::with_seed(host.seed()),
            iso: false,
            lenience: Default::default(),
            rationals: Default::default(),
            max_bits: u64::MAX,
            patience: patience::Patience::new(host),
            stacks: Default::default(),
        }
    }

    pub fn function(&self, functor: Functor) -> Option<Function> {
        self.functions.get(&functor).copied()
    }

    pub fn functors(&self) -> impl Iterator<Item = Functor> {
        self.functions.keys().copied()
    }

    #[inline]
    pub fn evaluate(&mut self, heap: &Heap, atoms: &Atoms, expression: Cell) -> Result<Number> {
        let expression = heap.deref(expression);
        if let Some(value) = expression.as_int() {
            return Ok(Number::Int(value));
        }
        if let Some(value) = heap.as_float(expression) {
            return Ok(Number::Float(value));
        }
        if expression.tag() == Tag::Boxed
            && let Term::Number(value) = heap.view(expression)
        {
            return Ok(value);
        }
        if let Some(value) = self.small_value(heap, expression, SHALLOW) {
            return Ok(Number::Int(value));
        }
        let (mut steps, mut values) = std::mem::take(&mut self.stacks);
        let value = self.run(heap, atoms, expression, &mut steps, &mut values);
        if value.is_ok() && steps.capacity() < 1024 {
            self.stacks = (steps, values);
        }
        value
    }

    /// The value of a short expression that stays within machine integers.
    fn small_value(&self, heap: &Heap, term: Cell, depth: u32) -> Option<i64> {
        let term = heap.deref(term);
        let (Tag::Struct, &[left, right], 1..) = (term.tag(), heap.args(term), depth) else {
            return term.as_int();
        };
        let Function::Binary(function) = self.function(heap.struct_functor(term))? else {
            return None;
        };
        let left = self.small_value(heap, left, depth - 1)?;
        self.on_machine_integers(function, left, self.small_value(heap, right, depth - 1)?)
    }

    fn run(
        &mut self,
        heap: &Heap,
        atoms: &Atoms,
        expression: Cell,
        steps: &mut Vec<Step>,
        values: &mut Vec<Number>,
    ) -> Result<Number> {
        let (mut memo, mut applied) = (None::<Map<Cell, Number>>, 0);
        steps.push(Step::Evaluate(expression));
        while let Some(step) = steps.pop() {
            let value = match step {
                Step::Apply(function, term) => {
                    let first = values.len() - function.arity();
                    let value = self.apply(function, &values[first..])?;
                    values.truncate(first);
                    applied += 1;
                    if applied > STEPS_BEFORE_MEMO && term.is_compound() {
                        memo.get_or_insert_default().insert(term, value.clone());
                    }
                    value
                }
                Step::Evaluate(term) => match self.expand(heap, atoms, heap.deref(term))? {
                    Expansion::Value(value) => value,
                    Expansion::Call(function, term) => {
                        if let Some(value) = memo.as_ref().and_then(|memo| memo.get(&term)) {
                            values.push(value.clone());
                            continue;
                        }
                        // A finite term has a cell for each step that waits.
                        if steps.len() > heap.top() + 1 {
                            return Err(
                                Error::type_("expression", expression).because("cyclic term")
                            );
                        }
                        steps.push(Step::Apply(function, term));
                        let operands = &heap.args(term)[..function.arity()];
                        steps.extend(operands.iter().rev().map(|&term| Step::Evaluate(term)));
                        continue;
                    }
                },
            };
            values.push(value);
        }
        Ok(values.pop().expect("an expression leaves its value"))
    }

    fn expand(&self, heap: &Heap, atoms: &Atoms, term: Cell) -> Result<Expansion> {
        let character = |text: &str| {
            let mut characters = text.chars();
            match (characters.next(), characters.next()) {
                (Some(only), None) => Ok(Expansion::Value(Number::Int(only as i64))),
                _ => Err(Error::type_("[]", term).because("\"x\" must hold one character")),
            }
        };
        let functor = match heap.view(term) {
            Term::Number(value) => return Ok(Expansion::Value(value)),
            Term::Var => return Err(Error::instantiation()),
            Term::String(text) => return character(text),
            Term::Compound(Atom::DOT, &[head, tail]) => {
                return match heap.view(head) {
                    _ if heap.deref(tail) != Cell::NIL => character(""),
                    Term::Atom(name) => character(atoms.text(name)),
                    _ => Ok(Expansion::Call(Function::Unary(Unary::Plus), term)),
                };
            }
            Term::Atom(name) => Functor::new(name, 0),
            Term::Compound(name, args) => Functor::new(name, args.len()),
        };
        let function = self.function(functor).ok_or_else(|| Error::type_("evaluable", functor))?;
        Ok(Expansion::Call(function, term))
    }
}

enum Expansion {
    Value(Number),
    Call(Function, Cell),
}
