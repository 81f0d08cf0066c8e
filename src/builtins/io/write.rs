//! Writing terms.

use super::options::{Setting, bound_items, settings};
use super::{Content, Port};
use crate::builtins::arguments::Natural;
use crate::compile::ModuleId;
use crate::error::{Error, Result};
use crate::machine::{Flow, Machine};
use crate::syntax::{CodesAsText, WriteOptions, Writer, chars, numbered_variable_name};
use crate::term::{Atom, Cell, Functor, Map};

builtins! {
    /// Writes `Term` with operators and without quotes.
    fn write(machine, term: Cell) {
        write_to(machine, None, term, WriteOptions::WRITE, "")
    }

    /// Like write/1, to `Stream`.
    fn write(machine, stream: Cell, term: Cell) {
        write_to(machine, Some(stream), term, WriteOptions::WRITE, "")
    }

    /// Like write/1, and ends the line.
    fn writeln(machine, term: Cell) {
        write_to(machine, None, term, WriteOptions::WRITE, "\n")
    }

    /// Like writeln/1, to `Stream`.
    fn writeln(machine, stream: Cell, term: Cell) {
        write_to(machine, Some(stream), term, WriteOptions::WRITE, "\n")
    }

    /// Writes `Term` with the quotes that it needs to be read back.
    fn writeq(machine, term: Cell) {
        write_to(machine, None, term, WriteOptions::WRITEQ, "")
    }

    /// Like writeq/1, to `Stream`.
    fn writeq(machine, stream: Cell, term: Cell) {
        write_to(machine, Some(stream), term, WriteOptions::WRITEQ, "")
    }

    /// Writes `Term` so that it reads back whatever the operators are.
    fn write_canonical(machine, term: Cell) {
        Style::canonical(machine, term).write(machine, None, term)
    }

    /// Like write_canonical/1, to `Stream`.
    fn write_canonical(machine, stream: Cell, term: Cell) {
        Style::canonical(machine, term).write(machine, Some(stream), term)
    }

    /// Like writeq/1, but the program's portray/1 may write any subterm its own way.
    fn print(machine, term: Cell) -> Flow {
        let options = print_options(machine);
        write_with(machine, None, term, options)
    }

    /// Like print/1, to `Stream`.
    fn print(machine, stream: Cell, term: Cell) -> Flow {
        let options = print_options(machine);
        write_with(machine, Some(stream), term, options)
    }

    /// Writes `Term` as `Options` say: `quoted`, `ignore_ops`, `numbervars`, `variable_names`,
    /// `max_depth`, `priority`, `spacing`, `portray`, `dotlists`, `brace_terms`, `fullstop`, `nl`,
    /// `module`.
    fn write_term(machine, term: Cell, options: Cell) -> Flow {
        write_with(machine, None, term, options)
    }

    /// `write_term/2` would write `Length` characters for `Term` with these `Options`. It fails
    /// past a `max_length`.
    fn write_length(machine, term: Cell, length: Cell, options: Cell) {
        let text = Style::of(machine, options, WriteOptions::PLAIN)?.text(machine, term)?;
        let count = text.chars().count();
        for setting in settings(machine, options, "write_option")? {
            if setting.name(machine) == "max_length" && count > setting.count()? {
                return Ok(false);
            }
        }
        Ok(machine.unify(length, Cell::size(count)))
    }

    /// Has answers and print/1 show lists of at least `Shortest` codes as text, cut to `Longest`.
    fn "$portray_text"(machine, is_on: Cell, shortest: Natural, longest: Natural) {
        let wanted = CodesAsText { shortest: shortest.0, longest: longest.0 };
        machine.program.flags.portray_text = (is_on == Atom::TRUE.into()).then_some(wanted);
        Ok(true)
    }

    /// Like write_term/2, to `Stream`.
    fn write_term(machine, stream: Cell, term: Cell, options: Cell) -> Flow {
        write_with(machine, Some(stream), term, options)
    }
}

/// Appends the text of `term`, unless it is too long to hold.
pub fn append_term(
    machine: &Machine,
    out: &mut String,
    term: Cell,
    options: WriteOptions,
) -> Result<()> {
    append_with(machine.writer(options), out, term)
}

fn append_with(writer: Writer, out: &mut String, term: Cell) -> Result<()> {
    let too_long = || Error::out_of_memory().because("the text of the term is too long");
    writer.append(out, term).then_some(()).ok_or_else(too_long)
}

fn write_to(
    machine: &mut Machine,
    stream: Option<Cell>,
    term: Cell,
    options: WriteOptions,
    end: &str,
) -> Result<bool> {
    let (port, mut text) = (Port::output(machine, stream, Content::Text)?, String::new());
    append_term(machine, &mut text, term, options)?;
    port.write(machine, &(text + end))
}

fn print_options(machine: &mut Machine) -> Cell {
    let options =
        ["portray", "numbervars", "quoted"].map(|name| machine.term(name, &[Atom::TRUE.into()]));
    machine.heap.list(options)
}

/// Whether the program defines `portray/1`.
pub fn has_portray(machine: &mut Machine) -> bool {
    let functor = Functor::new(machine.program.atoms.intern("portray"), 1);
    machine
        .program
        .db
        .find(ModuleId::USER, functor)
        .is_some_and(|pred| machine.program.db[pred].procedure().is_some())
}

fn write_with(
    machine: &mut Machine,
    stream: Option<Cell>,
    term: Cell,
    options: Cell,
) -> Result<Flow> {
    let style = Style::of(machine, options, WriteOptions::PLAIN)?;
    if style.portray && has_portray(machine) {
        let stream = Port::output(machine, stream, Content::Text)?.culprit(machine);
        return Ok(Flow::Call(machine.library_goal("$write_portrayed", &[stream, term, options])));
    }
    style.write(machine, stream, term).map(Flow::from)
}

const LACKING: &str = "attributes back_quotes character_escapes character_escapes_unicode float_format \
    integer_format max_text partial portray_clause portray_goal quote_non_ascii";

/// All that a list of write options can say.
pub struct Style {
    options: WriteOptions<'static>,
    names: Map<Cell, String>,
    /// Whose operators count, if not those in force.
    module: Option<ModuleId>,
    portray: bool,
    fullstop: bool,
    new_line: bool,
}

impl Style {
    fn new(options: WriteOptions<'static>) -> Style {
        Style {
            options,
            names: Map::default(),
            module: None,
            portray: false,
            fullstop: false,
            new_line: false,
        }
    }

    /// The style of `write_canonical/1`: letters for variables, and `_` for those that occur once.
    pub fn canonical(machine: &Machine, term: Cell) -> Style {
        let dotlists = machine.program.flags.iso;
        let mut style = Style::new(WriteOptions {
            quoted: true,
            ignore_ops: true,
            dotlists,
            ..WriteOptions::PLAIN
        });
        if !machine.program.flags.iso {
            let mut is_shared = Map::default();
            machine.heap.contains(term, |cell| {
                if cell.is_var() {
                    is_shared.entry(cell).and_modify(|shared| *shared = true).or_insert(false);
                }
                false
            });
            let mut letters = (0..).map(numbered_variable_name);
            for variable in machine.heap.variables(term) {
                let name = if is_shared[&variable] { letters.next() } else { None };
                style.names.insert(variable, name.unwrap_or("_".into()));
            }
        }
        style
    }

    /// What `list` makes of the options `base`. A later option overrides an earlier one.
    pub fn of(machine: &mut Machine, list: Cell, base: WriteOptions<'static>) -> Result<Style> {
        let (mut style, mut numbervars) = (Style::new(base), None);
        for setting in settings(machine, list, "write_option")? {
            let options = &mut style.options;
            match setting.name(machine) {
                "quoted" => options.quoted = setting.boolean(machine)?,
                "ignore_ops" => {
                    options.ignore_ops = setting.boolean(machine)?;
                    options.dotlists |= options.ignore_ops && machine.program.flags.iso;
                    options.brace_terms |= !machine.program.flags.iso;
                }
                "numbervars" => numbervars = Some(setting.boolean(machine)?),
                "dotlists" | "no_lists" => options.dotlists = setting.boolean(machine)?,
                "brace_terms" => options.brace_terms = setting.boolean(machine)?,
                "max_depth" => options.max_depth = setting.count()?,
                "priority" => options.priority = setting.count()?,
                "spacing" => {
                    let spacings = [("standard", false), ("next_argument", true)];
                    options.space_after_comma = setting.choice(machine, &spacings)?;
                }
                "portray" | "portrayed" => style.portray = setting.boolean(machine)?,
                "fullstop" => style.fullstop = setting.boolean(machine)?,
                "nl" => style.new_line = setting.boolean(machine)?,
                "variable_names" => style.name_variables(machine, setting)?,
                "cycles" => _ = setting.boolean(machine)?,
                "module" => style.module = Some(setting.module(machine)?),
                "attributes" if setting.word(machine)? == "ignore" => {}
                "character_escapes" | "quote_non_ascii" | "partial"
                    if setting.boolean(machine)?
                        == (setting.name(machine) == "character_escapes") => {}
                _ => setting.unknown(machine, LACKING)?,
            }
        }
        style.options.codes_as_text = machine.program.flags.portray_text.filter(|_| style.portray);
        style.options.numbervars = numbervars.unwrap_or(base.numbervars || style.portray);
        Ok(style)
    }

    fn name_variables(&mut self, machine: &Machine, setting: Setting) -> Result<()> {
        let heap = &machine.heap;
        for binding in bound_items(machine, setting.value)? {
            let parts = heap.args_of(binding, Atom::EQUAL).ok_or_else(|| setting.rejected())?;
            let [name, variable] = parts.map(|part| heap.deref(part));
            let unfit = || if name.is_var() { Error::instantiation() } else { setting.rejected() };
            let name = machine.program.atoms.text(name.as_atom().ok_or_else(unfit)?);
            self.names.entry(variable).or_insert_with(|| name.into());
        }
        Ok(())
    }

    pub fn text(&self, machine: &Machine, term: Cell) -> Result<String> {
        let mut text = String::new();
        let mut writer =
            machine.writer(WriteOptions { variable_names: Some(&self.names), ..self.options });
        if let Some(module) = self.module {
            writer.operators = machine.program.db.operators(module);
        }
        append_with(writer, &mut text, term)?;
        if self.fullstop {
            text += if text.ends_with(chars::is_symbol) { " ." } else { "." };
        }
        text.extend(if self.new_line { Some('\n') } else { self.fullstop.then_some(' ') });
        Ok(text)
    }

    fn write(&self, machine: &mut Machine, stream: Option<Cell>, term: Cell) -> Result<bool> {
        let port = Port::output(machine, stream, Content::Text)?;
        port.write(machine, &self.text(machine, term)?)
    }
}
