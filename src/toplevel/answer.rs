//! An answer as text that reads back as Prolog.

use crate::embedded::LIBRARIES;
use crate::machine::Machine;
use crate::syntax::{WriteOptions, numbered_variable_name};
use crate::term::{Atom, Cell, Map, OrderedMap, Visited};

/// The priority of the right side of `=`.
const VALUE_PRIORITY: u16 = 699;

pub struct Answer {
    /// The query's named variables, in order, with their dereferenced values.
    pub bindings: Vec<(String, Cell)>,
    /// The constraints that are left on them.
    pub residual: Vec<Cell>,
    /// Whether a choice point is left.
    pub may_have_more: bool,
}

#[derive(Clone, Copy)]
pub struct Layout {
    /// A list of lists that is wider than this gets a line for each row.
    pub width: usize,
    /// A value is cut short after this many bytes.
    pub most: usize,
}

impl Layout {
    pub const WHOLE: Layout = Layout { width: 80, most: WriteOptions::PLAIN.max_bytes };
}

impl Answer {
    pub(super) fn new(
        machine: &Machine,
        bindings: Vec<(String, Cell)>,
        goals: Cell,
        may_have_more: bool,
    ) -> Answer {
        // The libraries' predicates need no qualifier to be read back.
        let plain = |goal: Cell| match machine.heap.args_of(goal, Atom::COLON) {
            Some([module, inner]) => {
                let name = machine.heap.deref(module).as_atom();
                let is_library = name.is_some_and(|name| {
                    LIBRARIES
                        .iter()
                        .any(|library| library.name() == machine.program.atoms.text(name))
                });
                if is_library { inner } else { goal }
            }
            None => goal,
        };
        Answer {
            bindings,
            residual: machine.heap.list_items(goals).0.into_iter().map(plain).collect(),
            may_have_more,
        }
    }

    /// The bindings that are shown: all but those of variables named `_X`.
    pub fn shown(&self) -> impl Iterator<Item = &(String, Cell)> {
        self.bindings.iter().filter(|(name, _)| !name.starts_with('_'))
    }

    /// A name for each variable: the query's own, or else `_` if it is alone and `_A` if not.
    pub fn variable_names(&self, machine: &Machine) -> Map<Cell, String> {
        let mut names = Map::default();
        for (name, value) in self.shown().chain(&self.bindings).filter(|(_, value)| value.is_var())
        {
            names.entry(*value).or_insert_with(|| name.clone());
        }
        let mut counts = OrderedMap::<Cell, usize>::default();
        for term in self.shown().map(|(_, value)| *value).chain(self.residual.iter().copied()) {
            // The walk may enter a much shared subterm only once, and then counts fall short.
            let (mut visited, mut is_shared) = (Visited::default(), false);
            machine.heap.contains(term, |part| {
                is_shared |= part.is_compound() && visited.again(part);
                if part.is_var() {
                    *counts.entry(part).or_default() += 1;
                }
                false
            });
            if is_shared {
                counts.values_mut().for_each(|count| *count += 1);
            }
        }
        let is_free = |name: &String| self.bindings.iter().all(|(taken, _)| taken != name);
        let mut fresh =
            (0..).map(|number| format!("_{}", numbered_variable_name(number))).filter(is_free);
        for (var, count) in counts {
            let name = || if count > 1 { fresh.next() } else { None }.unwrap_or("_".into());
            names.entry(var).or_insert_with(name);
        }
        names
    }

    /// Names the subterms that contain themselves, and gives those that need a binding of their
    /// own.
    fn name_cycles(&self, machine: &Machine, names: &mut Map<Cell, String>) -> Vec<(String, Cell)> {
        let mut extra = Vec::new();
        for entry in self.shown().flat_map(|(_, value)| machine.heap.cycle_entries(*value)) {
            names.entry(entry).or_insert_with(|| {
                match self.shown().find(|(_, value)| *value == entry) {
                    Some((name, _)) => name.clone(),
                    None => {
                        extra.push((format!("_S{}", extra.len() + 1), entry));
                        format!("_S{}", extra.len())
                    }
                }
            });
        }
        extra
    }

    /// The answer without its final stop, and whether it is whole.
    pub fn text(&self, machine: &Machine, layout: Layout) -> (String, bool) {
        let (mut names, mut is_whole) = (self.variable_names(machine), true);
        let cycles = self.name_cycles(machine, &mut names);
        let most = layout.most.min(machine.writer(WriteOptions::SPACED).options.max_bytes);
        let mut write = |term: Cell, priority: u16| {
            let options = WriteOptions {
                priority,
                max_bytes: most,
                variable_names: Some(&names),
                codes_as_text: machine.program.flags.portray_text,
                ..WriteOptions::SPACED
            };
            let mut text = String::new();
            if !machine.writer(options).append(&mut text, term) {
                text.push_str(" ...");
                is_whole = false;
            }
            text
        };
        let (mut lines, mut aliases) = (Vec::new(), Map::default());
        for (name, value) in self.shown().chain(&cycles) {
            if value.is_var() {
                lines.extend(
                    aliases.insert(value, name).map(|earlier| format!("{earlier} = {name}")),
                );
                continue;
            }
            let line = format!("{name} = {}", write(*value, VALUE_PRIORITY));
            let is_too_wide = line.chars().count() >= layout.width && line.len() < most;
            lines.push(match rows_of(machine, *value).filter(|_| is_too_wide) {
                Some(rows) => {
                    let rows: Vec<_> = rows.into_iter().map(|row| write(row, 999)).collect();
                    format!(
                        "{name} = [{}]",
                        rows.join(&format!(",\n{:indent$}", "", indent = name.chars().count() + 4))
                    )
                }
                None => line,
            });
        }
        lines.extend(self.residual.iter().map(|&goal| write(goal, 999)));
        let mut text = if lines.is_empty() { "true".into() } else { lines.join(",\n") };
        // A stop straight after a symbol would read as part of it.
        if text.ends_with(crate::syntax::chars::is_symbol) {
            text.push(' ');
        }
        (text, is_whole)
    }
}

/// The rows of a list of lists.
fn rows_of(machine: &Machine, term: Cell) -> Option<Vec<Cell>> {
    let (rows, end) = machine.heap.list_items(term);
    let is_row = |&row: &Cell| machine.heap.skip_list(row).1 == Cell::NIL;
    (end == Cell::NIL && rows.len() > 1 && rows.iter().all(is_row) && !machine.heap.is_cyclic(term))
        .then_some(rows)
}
