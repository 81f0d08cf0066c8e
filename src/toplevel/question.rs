//! A query that was given as text, and the search for its answers.

use super::Answer;
use crate::builtins::arguments::Natural;
use crate::builtins::io::request::quotations_goal;
use crate::compile::ModuleId;
use crate::database::SourceId;
use crate::diagnostics::{self, Problem, Report};
use crate::error::{Error, Result};
use crate::load;
use crate::machine::{Flow, Goal, Machine, Note, Query, Raised};
use crate::report::Code;
use crate::syntax::Reader;
use crate::term::{Atom, Cell};

builtins! {
    /// Calls `Goal`. `Answer` is `[Values|Residual]`: a copy of `Values` with no constraints, and
    /// the goals that would give it them.
    fn "$answer"(machine, goal: Goal, values: Cell, answer: Cell) -> Flow {
        let state = machine.heap.cons(values, answer);
        machine.then(copy_answer, state);
        Ok(Flow::Call(goal))
    }

    fn "$load_text"(machine, source: Natural) -> Flow {
        let missing = || Error::existence("source", Cell::size(source.0));
        let (source, _) = machine.program.db.sources().nth(source.0).ok_or_else(missing)?;
        load::load_text(machine, source, ModuleId::USER)
    }
}

fn copy_answer(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let (values, answer) = machine.heap.uncons(state[0]).expect("left by '$answer'");
    // The store of library(chr) is part of an answer, though no variable leads to it.
    let rules = machine.program.atoms.intern("chr");
    let may_have_store =
        machine.program.db.find_module(rules).is_some_and(|id| machine.program.db[id].is_library);
    let is_defined = machine.note(Note::Delays) == Cell::NIL;
    if is_defined
        && !may_have_store
        && !machine.heap.contains(values, |part| machine.is_constrained(part))
    {
        let plain = machine.heap.cons(values, Cell::NIL);
        return Ok(machine.unify(answer, plain).into());
    }
    let (copy, goals) = (machine.heap.new_var(), machine.heap.new_var());
    let both = machine.heap.cons(copy, goals);
    machine.unify(answer, both);
    Ok(Flow::Call(machine.library_goal("$answer_goals", &[values, copy, goals])))
}

/// Loads a file as `consult/1` does.
pub fn consult(machine: &mut Machine, file: &str) -> std::result::Result<(), Raised> {
    let file = machine.atom(file);
    let file = machine.qualified(Goal { module: ModuleId::USER, term: file });
    let goal = machine.library_goal("consult", &[file]);
    machine.solve_once(goal).map(|_| ())
}

/// Loads a source that is no file.
pub fn consult_text(machine: &mut Machine, source: SourceId) -> std::result::Result<(), Raised> {
    let goal = machine.library_goal("$load_text", &[Cell::int(source.0.into())]);
    machine.solve_once(goal).map(|_| ())
}

/// A goal that was read, and its named variables.
pub struct Parsed {
    pub goal: Cell,
    pub variables: Vec<(String, Cell)>,
}

/// A query under way. It must be closed.
pub struct Question {
    query: Query,
    names: Vec<String>,
}

impl Question {
    /// Reads a query, with or without `?-` and a full stop. `origin` names it in messages.
    pub fn parse(
        machine: &mut Machine,
        origin: &str,
        text: &str,
    ) -> std::result::Result<Parsed, Box<Report>> {
        let mut dialect = machine.dialect();
        dialect.options.stop_optional = true;
        let mut read = |offset| machine.read(&mut Reader::default(), dialect, text, offset);
        let both = read(0).and_then(|first| {
            Ok((first.as_ref().map(|first| read(first.span.end)).transpose()?, first))
        });
        let (second, first) = both.map_err(|error| {
            let source = machine.program.db.add_query(origin, text);
            diagnostics::describe(machine, Problem::Syntax { source, error: *error })
        })?;
        let first =
            first.ok_or_else(|| Report::error(Code::BadQuery, format!("the {origin} is empty")))?;
        if let Some(second) = second.flatten() {
            let place = diagnostics::Place {
                source: machine.program.db.add_query(origin, text),
                span: second.span,
            };
            return Err(Report::error(
                Code::BadQuery,
                format!("more follows the {origin}'s full stop"),
            )
            .at(place)
            .help("join goals with commas")
            .into());
        }
        let [mut goal] = machine.heap.args_of(first.term, Atom::QUERY).unwrap_or([first.term]);
        let parse = quotations_goal(machine, &first);
        if first.has_fields || parse.is_some() {
            let module = machine.program.db[machine.source_module()].name;
            goal = machine.term("$call_with_fields", &[module.into(), goal]);
        }
        if let Some(parse) = parse {
            goal = machine.heap.compound(Atom::COMMA, &[parse, goal]);
        }
        let variables = first
            .variables
            .iter()
            .map(|variable| (machine.program.atoms.text(variable.name).to_owned(), variable.cell));
        Ok(Parsed { goal, variables: variables.collect() })
    }

    pub fn open(machine: &mut Machine, Parsed { goal, variables }: Parsed) -> Question {
        crate::explain::begin_query(machine, &variables);
        let (names, cells): (Vec<_>, Vec<_>) = variables.into_iter().unzip();
        let (values, answer) = (machine.heap.list(cells), machine.heap.new_var());
        let goal = machine.qualified(Goal { module: machine.source_module(), term: goal });
        let goal = machine.library_goal("$answer", &[goal, values, answer]);
        Question { query: machine.open_query(goal, answer), names }
    }

    /// The next answer, which is good until the machine runs again.
    pub fn next(&mut self, machine: &mut Machine) -> std::result::Result<Option<Answer>, Raised> {
        if !machine.next_answer(&mut self.query)? {
            return Ok(None);
        }
        let (values, goals) =
            machine.heap.uncons(machine.kept_term(&self.query)).expect("made by '$answer'");
        let bindings = self.names.iter().cloned().zip(machine.heap.list_items(values).0).collect();
        Ok(Some(Answer::new(machine, bindings, goals, machine.may_have_more(&self.query))))
    }

    pub fn close(self, machine: &mut Machine) -> std::result::Result<(), Raised> {
        machine.close_query(self.query)
    }
}
