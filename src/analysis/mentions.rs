//! The predicates that one clause or directive names: in its head, in its goals and their
//! closures, and in what it declares, exports, imports or asserts.

use super::index::{Occurrence, Role, Symbol};
use crate::compile::{self, MAX_ARITY, ModuleId};
use crate::database::SourceId;
use crate::diagnostics::{self, calls};
use crate::machine::{Call, Machine, Usage};
use crate::sort::LeanSort;
use crate::syntax::{ReadTerm, Span};
use crate::term::{Atom, Cell, Functor};
use std::path::Path;

/// A dereferenced part of the clause.
#[derive(Clone, Copy)]
struct Node {
    module: ModuleId,
    term: Cell,
    span: Span,
}

struct Search<'a> {
    machine: &'a mut Machine,
    text: &'a str,
    read: &'a ReadTerm,
    found: Vec<Occurrence>,
}

/// In the order of the text.
pub fn of(machine: &mut Machine, module: ModuleId, text: &str, read: &ReadTerm) -> Vec<Occurrence> {
    let whole = Node { module, term: machine.heap.deref(read.term), span: read.term_span };
    let mut search = Search { machine, text, read, found: Vec::new() };
    search.clause(whole);
    search.found.lean_sort_by_key(|occurrence| occurrence.name.start);
    search.found.dedup_by_key(|occurrence| occurrence.name.start);
    search.found
}

/// The file of the program that a directive may mean by `name`.
pub fn source_named(machine: &Machine, name: &str) -> Option<SourceId> {
    let stem = Path::new(name).file_stem()?;
    let is_it = |path: &Path| path.file_stem() == Some(stem);
    let found = machine.program.db.sources().rfind(|it| it.1.path.as_deref().is_some_and(is_it));
    found.map(|(source, _)| source)
}

impl Search<'_> {
    fn argument(&self, node: Node, position: usize) -> Node {
        let heap = &self.machine.heap;
        // The tail of a list has no span.
        let span = self.read.subterm_spans.of_argument(heap, node.term, position);
        Node {
            term: heap.deref(heap.args(node.term)[position]),
            span: span.unwrap_or_default(),
            ..node
        }
    }

    /// Its name and arity, or an empty name.
    fn shape(&self, node: Node) -> (&str, usize) {
        self.machine.parts(node.term).map_or(("", 0), |(name, arguments)| (name, arguments.len()))
    }

    fn module(&mut self, name: Atom) -> ModuleId {
        let program = &mut self.machine.program;
        program.db.module(&mut program.atoms, name).unwrap_or(ModuleId::USER)
    }

    fn unqualified(&mut self, mut node: Node) -> Node {
        while self.shape(node) == (":", 2) {
            let module = self.argument(node, 0).term.as_atom().map(|name| self.module(name));
            node = Node { module: module.unwrap_or(node.module), ..self.argument(node, 1) };
        }
        node
    }

    /// Notes that `node` names the predicate with `arity`.
    fn add(&mut self, node: Node, arity: usize, in_grammar: bool, role: Role) -> Option<()> {
        let shown = self.machine.heap.functor(node.term).filter(|_| arity <= MAX_ARITY)?;
        let functor = Some(Functor::new(shown.name(), arity));
        let functor = functor.filter(|&it| !compile::is_control(it) && it != Functor::QUALIFIED)?;
        let name = self.read.subterm_spans.name_at(node.span)?;
        let is_operator = shown.arity() > 0 && !self.text[name.end..].starts_with('(');
        let is_infix = shown.arity() > 0 && self.argument(node, 0).span.start < name.start;
        let symbol = Symbol::of(self.machine, node.module, functor);
        self.found.push(Occurrence {
            symbol,
            role,
            name,
            written: shown.name(),
            in_grammar,
            is_operator: is_operator || is_infix,
        });
        Some(())
    }

    fn head(&mut self, head: Node, in_grammar: bool, role: Role) {
        let head = self.unqualified(head);
        self.add(head, self.shape(head).1 + 2 * usize::from(in_grammar), in_grammar, role);
    }

    fn clause(&mut self, clause: Node) {
        let clause = self.unqualified(clause);
        let usage = match self.shape(clause) {
            (":-" | "?-", 1) => return self.directive(self.argument(clause, 0)),
            (":-" | "=>", 2) => Usage::GOAL,
            ("-->", 2) => Usage::Grammar,
            _ => return self.head(clause, false, Role::Head),
        };
        let mut head = self.argument(clause, 0);
        if self.shape(head) == (",", 2) {
            // A guard, or what a grammar rule pushes back.
            self.body(self.argument(head, 1), usage);
            head = self.argument(head, 0);
        }
        self.head(head, usage == Usage::Grammar, Role::Head);
        if self.shape(head) == ("test", 2) {
            self.test_options(self.argument(head, 1));
        }
        self.body(self.argument(clause, 1), usage);
    }

    fn directive(&mut self, goal: Node) {
        match self.shape(goal) {
            ("module", 2 | 3) => {
                let Some(name) = self.argument(goal, 0).term.as_atom() else { return };
                let module = self.module(name);
                self.indicators(Node { module, ..self.argument(goal, 1) }, Role::Mention);
            }
            ("begin_tests", 2) => self.test_options(self.argument(goal, 1)),
            ("if" | "elif", 1) => self.body(self.argument(goal, 0), Usage::GOAL),
            _ => self.body(goal, Usage::GOAL),
        }
    }

    fn body(&mut self, body: Node, usage: Usage) {
        for part in calls::walk(self.machine, body.module, body.term, usage) {
            let Some(functor) = self.machine.called_functor(part.call) else { continue };
            let span =
                part.slot.map_or(Some(body.span), |slot| self.read.subterm_spans.of_slot(slot));
            let (module, term) = (self.module(part.call.module), part.call.term);
            let goal = Node { module, term, span: span.unwrap_or_default() };
            self.add(goal, functor.arity(), part.call.usage == Usage::Grammar, Role::Call);
            self.arguments(goal, part.call);
        }
    }

    /// What a goal names without calling it.
    fn arguments(&mut self, goal: Node, call: Call) {
        let Some((name, [_, rest @ ..])) = calls::provided(self.machine, goal.module, call) else {
            return;
        };
        let first = self.argument(goal, 0);
        match (name, rest.len()) {
            (
                "dynamic" | "discontiguous" | "multifile" | "table" | "thread_local"
                | "chr_constraint",
                _,
            ) => self.indicators(first, Role::Declaration),
            (
                "meta_predicate" | "mode" | "det" | "public" | "volatile" | "module_transparent"
                | "export" | "import" | "abolish" | "listing" | "spy" | "nospy"
                | "compile_predicates" | "current_predicate",
                0,
            ) => self.indicators(first, Role::Mention),
            (
                "assert" | "asserta" | "assertz" | "retract" | "retractall" | "clause"
                | "predicate_property",
                _,
            ) => {
                let clause = self.unqualified(first);
                let is_rule = self.shape(clause) == (":-", 2);
                self.head(
                    if is_rule { self.argument(clause, 0) } else { clause },
                    false,
                    Role::Mention,
                );
            }
            ("current_predicate", 1) => self.head(self.argument(goal, 1), false, Role::Mention),
            ("use_module" | "reexport" | "autoload", 1) => {
                self.imports(first, self.argument(goal, 1))
            }
            _ => {}
        }
    }

    /// What `node` joins with commas or holds in lists.
    fn items(&mut self, node: Node) -> Vec<Node> {
        let (mut items, mut rest) = (Vec::new(), vec![node]);
        while let Some(node) = rest.pop() {
            let node = self.unqualified(node);
            match self.shape(node) {
                ("," | ".", 2) => rest.extend([1, 0].map(|position| self.argument(node, position))),
                ("[]", 0) => {}
                _ => items.push(node),
            }
        }
        items
    }

    fn indicators(&mut self, node: Node, role: Role) {
        let mut rest = self.items(node);
        while let Some(item) = rest.pop() {
            match self.shape(item) {
                ("as", 2) => rest.extend(self.items(self.argument(item, 0))),
                ("/" | "//", 2) => _ = self.indicator(item, self.argument(item, 0), role),
                ("op", 3) => {}
                (_, 0) => self.bare_name(item, role),
                (_, arity) => {
                    self.head(item, false, role);
                    // The modes of a table.
                    for mode in
                        (0..arity).map(|position| self.argument(item, position)).collect::<Vec<_>>()
                    {
                        let Some(added) =
                            ["po", "lattice"].iter().position(|&it| self.shape(mode) == (it, 1))
                        else {
                            continue;
                        };
                        let name = self.argument(mode, 0);
                        let name = if self.shape(name) == ("/", 2) {
                            self.argument(name, 0)
                        } else {
                            name
                        };
                        self.add(name, 2 + added, false, Role::Call);
                    }
                }
            }
        }
    }

    /// Notes that `name` stands for a predicate with the arity in `indicator`.
    fn indicator(&mut self, indicator: Node, name: Node, role: Role) -> Option<()> {
        let (operator @ ("/" | "//"), 2) = self.shape(indicator) else { return None };
        let in_grammar = operator == "//";
        let arity = usize::try_from(self.argument(indicator, 1).term.as_int()?).ok()?;
        let name = self.unqualified(name);
        name.term.as_atom()?;
        self.add(name, arity + 2 * usize::from(in_grammar), in_grammar, role)
    }

    /// As in `listing(name)`. It counts if the program has just one such predicate.
    fn bare_name(&mut self, name: Node, role: Role) {
        let db = &self.machine.program.db;
        let named = diagnostics::own_predicates(self.machine).map(|pred| db[pred].functor);
        let named: Vec<_> = named.filter(|it| name.term == it.name().into()).collect();
        if let [only] = named[..] {
            self.add(name, only.arity(), false, role);
        }
    }

    fn imports(&mut self, mut file: Node, mut list: Node) {
        while let (_, arity @ 1..) = self.shape(file) {
            file = self.argument(file, arity - 1);
        }
        let source = source_named(self.machine, self.shape(file).0);
        let exporter = source.and_then(|source| self.machine.program.db.source(source).module);
        if self.shape(list) == ("except", 1) {
            list = self.argument(list, 0);
        }
        for mut item in self.items(list) {
            if self.shape(item) == ("as", 2) {
                let alias = self.argument(item, 1);
                item = self.argument(item, 0);
                self.indicator(item, alias, Role::Mention);
            }
            self.indicators(
                Node { module: exporter.unwrap_or(item.module), ..item },
                Role::Mention,
            );
        }
    }

    fn test_options(&mut self, options: Node) {
        for option in self.items(options) {
            if let ("setup" | "cleanup" | "condition" | "forall", 1) = self.shape(option) {
                self.body(self.argument(option, 0), Usage::GOAL);
            }
        }
    }
}
