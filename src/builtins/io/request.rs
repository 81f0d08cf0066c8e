//! The options of `read_term/2`.

use super::options::{Setting, settings};
use super::port::stream_term;
use super::positions::Positions;
use super::properties::position_term;
use crate::database::Dialect;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::report::{Code, Report};
use crate::stream::{Position, StreamId};
use crate::syntax::{ReadTerm, SyntaxError, TextAs, Variable, comments};
use crate::term::{Atom, Cell};

#[derive(Clone, Copy, PartialEq)]
enum OnError {
    Raise,
    /// Reports it, and fails.
    Fail,
    Quiet,
    /// Reports it, and reads the next term.
    Skip,
}

/// What a list of read options asks for.
pub struct Request {
    pub dialect: Dialect,
    on_error: OnError,
    reports: Vec<Setting>,
}

/// The text that a read has passed over, and where that starts.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub text: &'a str,
    pub start: Position,
    pub stream: Option<StreamId>,
}

impl Scene<'_> {
    fn position(self, offset: usize) -> Position {
        self.start.after(self.text.get(..offset).unwrap_or(self.text))
    }
}

impl Request {
    pub fn of(machine: &mut Machine, list: Cell) -> Result<Request> {
        let settings = settings(machine, list, "read_option")?;
        let (mut dialect, mut on_error, mut reports) = (machine.dialect(), OnError::Raise, vec![]);
        // The other options change the module's flags, wherever they stand.
        if let Some(setting) = settings.iter().rfind(|setting| setting.name(machine) == "module") {
            let module = setting.module(machine)?;
            dialect = machine.program.db.dialect(module, machine.program.flags.iso);
        }
        for setting in settings {
            let form =
                || TextAs::from_name(setting.word(machine)?).ok_or_else(|| setting.rejected());
            let flags = &mut dialect.options.flags;
            match setting.name(machine) {
                "variables" | "variable_names" | "singletons" | "term_position" | "comments" => {
                    reports.push(setting)
                }
                "subterm_positions" => {
                    dialect.options.subterm_spans = true;
                    reports.push(setting);
                }
                "double_quotes" => flags.double_quotes = form()?,
                "back_quotes" => flags.back_quotes = form()?,
                "var_prefix" => flags.var_prefix = setting.boolean(machine)?,
                "character_escapes" => flags.character_escapes = setting.boolean(machine)?,
                "syntax_errors" => {
                    let choices = [
                        ("error", OnError::Raise),
                        ("fail", OnError::Fail),
                        ("quiet", OnError::Quiet),
                        ("dec10", OnError::Skip),
                    ];
                    on_error = setting.choice(machine, &choices)?;
                }
                // `'.'(H, T)` is a list in any case.
                "module" | "dotlists" => {}
                "cycles" if !setting.boolean(machine)? => {}
                _ => setting.unknown(machine, "cycles backquoted_string quasi_quotations")?,
            }
        }
        Ok(Request { dialect, on_error, reports })
    }

    pub fn skips_errors(&self) -> bool {
        self.on_error == OnError::Skip
    }

    pub fn answer(
        &self,
        machine: &mut Machine,
        wanted: Cell,
        read: std::result::Result<Option<ReadTerm>, Box<SyntaxError>>,
        scene: Scene,
    ) -> Result<bool> {
        let read = match read {
            Ok(read) => read,
            Err(error) => return self.refuse(machine, &error, scene),
        };
        let term = read.as_ref().map_or(Atom::END_OF_FILE.into(), |read| read.term);
        let variables = read.iter().flat_map(|read| &read.variables);
        let mut pairs = vec![(wanted, term)];
        if let Some(parse) = read.as_ref().and_then(|read| quotations_goal(machine, read)) {
            pairs.clear();
            let answer = machine.heap.compound(Atom::EQUAL, &[wanted, term]);
            let goal = machine.heap.compound(Atom::COMMA, &[parse, answer]);
            machine.schedule(goal);
        }
        for setting in &self.reports {
            let report = match setting.name(machine) {
                "variable_names" => bindings(machine, variables.clone()),
                "singletons" => {
                    bindings(machine, variables.clone().filter(|found| found.occurrences == 1))
                }
                "variables" => machine.heap.list(machine.heap.variables(term)),
                "comments" => self.comments(machine, scene),
                "subterm_positions" => Positions::new(scene).of_clause(machine, read.as_ref()),
                _ => position_term(
                    machine,
                    scene.position(read.as_ref().map_or(0, |it| it.span.start)),
                ),
            };
            pairs.push((setting.value, report));
        }
        Ok(pairs.into_iter().all(|(left, right)| machine.unify(left, right)))
    }

    /// A list of `Position-Text`.
    fn comments(&self, machine: &mut Machine, scene: Scene) -> Cell {
        let (heap, atoms) = (&mut machine.heap, &mut machine.program.atoms);
        let (mut position, mut passed, mut pairs) = (scene.start, 0, Vec::new());
        for span in comments(heap, atoms, self.dialect.options, scene.text) {
            (position, passed) = (position.after(&scene.text[passed..span.start]), span.start);
            let pair =
                [position_term(machine, position), machine.heap.string(&scene.text[span.range()])];
            pairs.push(machine.heap.compound(Atom::MINUS, &pair));
        }
        machine.heap.list(pairs)
    }

    fn refuse(&self, machine: &mut Machine, error: &SyntaxError, scene: Scene) -> Result<bool> {
        let place = scene.position(error.span.start);
        let fix = error.fix.as_ref().map_or(String::new(), |fix| format!("; {fix}"));
        let words = format!("line {}, column {}: {error}{fix}", place.line, place.column + 1);
        match self.on_error {
            OnError::Raise => {}
            OnError::Quiet => return Ok(false),
            OnError::Fail | OnError::Skip => {
                machine.print(Report::error(Code::Syntax, format!("syntax error at {words}")));
                return Ok(false);
            }
        }
        let raised = Error::syntax(error.name).because(words);
        let Some(stream) = scene.stream else { return Err(raised) };
        let [line, column, count] = [place.line, place.column, place.characters].map(Cell::size);
        let stream = stream_term(machine, stream);
        Err(raised.in_context(machine.term("stream", &[stream, line, column, count])))
    }
}

pub fn bindings<'v>(machine: &mut Machine, variables: impl Iterator<Item = &'v Variable>) -> Cell {
    let binding =
        |found: &Variable| machine.heap.compound(Atom::EQUAL, &[found.name.into(), found.cell]);
    let bindings: Vec<_> = variables.map(binding).collect();
    machine.heap.list(bindings)
}

/// The goal that parses the quasi-quotations of a term that was read, if it has any.
pub fn quotations_goal(machine: &mut Machine, read: &ReadTerm) -> Option<Cell> {
    (!read.quotations.is_empty()).then(|| {
        let found: Vec<_> =
            read.quotations.iter().map(|it| machine.term("quotation", it)).collect();
        let module = machine.program.db[machine.source_module()].name.into();
        let arguments =
            [machine.heap.list(found), module, bindings(machine, read.variables.iter())];
        machine.term("$parse_quotations", &arguments)
    })
}
