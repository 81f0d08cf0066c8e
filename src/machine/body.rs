//! The one walk over a body: what a goal calls in its turn, by its meta-specification.
//!
//! It loads no library and makes no predicate, so asking changes nothing.

use super::Machine;
use crate::compile::{self, MAX_ARITY, MetaSpec, Mode, ModuleId};
use crate::embedded::Export;
use crate::term::{Atom, Cell, Functor, Term, Visited};

/// How a term is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// With this many more arguments.
    Closure(usize),
    Grammar,
}

impl Usage {
    pub const GOAL: Usage = Usage::Closure(0);
}

/// A dereferenced term that is called.
#[derive(Clone, Copy)]
pub struct Call {
    /// By name, as it may not exist yet.
    pub module: Atom,
    pub term: Cell,
    pub usage: Usage,
}

/// A call within a body.
#[derive(Clone, Copy)]
pub struct Part {
    pub call: Call,
    /// The heap index of the argument that it is, unless it is the whole body.
    pub slot: Option<usize>,
    /// Whether it is compiled with the body, and not handed to a predicate as a term.
    pub is_inline: bool,
}

impl Machine {
    /// The meta-specification of what `functor` would call in `module`.
    pub fn meta_spec(&self, module: ModuleId, functor: Functor) -> Option<MetaSpec> {
        let db = &self.program.db;
        let preds = db.visible_from(module).into_iter().filter_map(|it| db.find(it?, functor));
        let mut preds = preds.map(|pred| &db[db.follow_imports(pred)]);
        if let Some(own) = preds.find(|pred| pred.procedure().is_some() || pred.meta.is_some()) {
            return own.meta.clone();
        }
        if let (Atom::CALL, Some(added)) = (functor.name(), functor.arity().checked_sub(1)) {
            let others = std::iter::repeat_n(Mode::Data("?"), added);
            return Some(MetaSpec([Mode::Closure(added)].into_iter().chain(others).collect()));
        }
        let name = self.program.atoms.text(functor.name());
        MetaSpec::parse(
            match (compile::compiled_modes(functor), self.program.builtins_by_name.get(&functor)) {
                ("", Some(&builtin)) => self.builtin(builtin).0.meta,
                ("", None) => Export::find(name, functor.arity())?.meta(),
                (modes, _) => modes,
            },
        )
    }

    /// The predicate that `call` runs. There is none for what only qualifies a closure, or for
    /// what a grammar rule translates.
    pub fn called_functor(&self, call: Call) -> Option<Functor> {
        let written = self.heap.functor(call.term)?;
        let added = match call.usage {
            Usage::GOAL => 0,
            _ if written == Functor::QUALIFIED => return None,
            Usage::Closure(added) => added,
            Usage::Grammar if is_grammar_syntax(written) => return None,
            Usage::Grammar => 2,
        };
        let arity = Some(written.arity() + added).filter(|&arity| arity <= MAX_ARITY)?;
        Some(Functor::new(written.name(), arity))
    }

    /// The arguments of `call` that are called in their turn, from left to right.
    pub fn inner_calls(&self, call: Call) -> Vec<Part> {
        let Term::Compound(name, args) = self.heap.view(call.term) else { return Vec::new() };
        let (written, first) =
            (Functor::new(name, args.len()), self.heap.arg_range(call.term).start);
        let part = |position: usize, module, usage, is_inline| {
            let call = Call { module, term: self.heap.deref(args[position]), usage };
            Part { call, slot: Some(first + position), is_inline }
        };
        if written == Functor::QUALIFIED {
            let module = self.heap.deref(args[0]).as_atom();
            return module.map(|module| part(1, module, call.usage, true)).into_iter().collect();
        }
        let Some(functor) = self.called_functor(call) else {
            let usage = if name == Atom::CURLY { Usage::GOAL } else { Usage::Grammar };
            let has_parts = is_grammar_syntax(written) && written != Functor::LIST;
            let positions = (0..args.len()).filter(|_| has_parts);
            return positions.map(|position| part(position, call.module, usage, true)).collect();
        };
        if functor == written && compile::is_control(functor) {
            return [0, 1].map(|position| part(position, call.module, Usage::GOAL, true)).into();
        }
        let module = self.program.db.find_module(call.module).unwrap_or(ModuleId::USER);
        let Some(MetaSpec(modes)) = self.meta_spec(module, functor) else { return Vec::new() };
        let is_inline = !compile::compiled_modes(functor).is_empty();
        let called = modes.iter().take(args.len()).enumerate().filter_map(|(position, mode)| {
            let usage = match *mode {
                Mode::Closure(added) => Usage::Closure(added),
                Mode::Existential => Usage::GOAL,
                Mode::Grammar => Usage::Grammar,
                Mode::Qualified if position == 1 && self.program.atoms.text(name) == ">>" => {
                    Usage::Closure((functor.arity() - 2).checked_sub(self.parameters(args[0])?)?)
                }
                Mode::Qualified | Mode::Data(_) => return None,
            };
            Some(part(position, call.module, usage, is_inline))
        });
        called.collect()
    }

    /// How many arguments a lambda takes for itself. Its body gets the rest.
    fn parameters(&self, left: Cell) -> Option<usize> {
        let list = self.heap.args_of(left, Atom::SLASH).map_or(left, |[_, list]| list);
        let (count, end) = self.heap.skip_list(list);
        (end == Cell::NIL).then_some(count)
    }

    /// `body` and all that it calls, each before its own parts, from left to right.
    pub fn walk_body(&self, module: ModuleId, body: Cell, usage: Usage) -> Vec<Part> {
        let call =
            Call { module: self.program.db[module].name, term: self.heap.deref(body), usage };
        let (mut parts, mut visited) = (Vec::new(), Visited::default());
        let mut rest = vec![Part { call, slot: None, is_inline: true }];
        while let Some(outer) = rest.pop() {
            parts.push(outer);
            if outer.call.term.is_compound() && !visited.again(outer.call.term) {
                let inner = self.inner_calls(outer.call).into_iter().rev();
                rest.extend(
                    inner.map(|part| Part { is_inline: part.is_inline && outer.is_inline, ..part }),
                );
            }
        }
        parts
    }
}

fn is_grammar_syntax(functor: Functor) -> bool {
    compile::is_control(functor)
        || matches!(
            (functor.name(), functor.arity()),
            (Atom::NIL | Atom::CUT | Atom::CURLY, 0)
                | (Atom::CURLY | Atom::NOT_PROVABLE, 1)
                | (Atom::DOT, 2)
        )
}
