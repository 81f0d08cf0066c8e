//! `format/2` and its relatives.

mod columns;
mod directives;
mod numbers;
mod template;

use super::io::capture::Destination;
use super::io::write::has_portray;
use super::text::any_text;
use crate::error::Result;
use crate::machine::{Flow, Goal, Machine};
use crate::term::{Atom, Cell};
use directives::Formatter;
use template::{Parameter, Piece, pieces};

builtins! {
    /// Like format/2, with no arguments.
    fn format(machine, format: Cell) -> Flow {
        write_formatted(machine, None, format, Cell::NIL)
    }

    /// Writes `Format` with each directive filled in from `Arguments`: `~w`, `~q`, `~p`, `~a`,
    /// `~s`, `~d`, `~2f`, `~c`, `~n` and more, and `~t`, `~|` and `~+` for columns.
    fn format(machine, format: Cell, arguments: Cell) -> Flow {
        write_formatted(machine, None, format, arguments)
    }

    /// Like format/2, to a stream or to `atom(A)`, `string(S)`, `codes(Cs)` or `chars(Cs)`.
    fn format(machine, destination: Cell, format: Cell, arguments: Cell) -> Flow {
        write_formatted(machine, Some(destination), format, arguments)
    }
}

fn write_formatted(
    machine: &mut Machine,
    name: Option<Cell>,
    format: Cell,
    arguments: Cell,
) -> Result<Flow> {
    let destination = Destination::of(machine, name)?;
    let format = any_text(machine, format)?.into_owned();
    let arguments = match machine.heap.list_items(arguments) {
        (items, Cell::NIL) => items,
        _ => vec![arguments],
    };
    if format.contains(['@', 'p'])
        && let Some(goal) = with_goals_run_first(machine, name, &format, &arguments)
    {
        return Ok(Flow::Call(goal));
    }
    let column = destination.column(machine);
    let mut formatter = Formatter::new(machine, column, &arguments);
    let outcome = formatter.run(&format);
    // What comes before a faulty directive is written all the same, which shows where it is.
    let text = formatter.into_text();
    let received = destination.receive(machine, &text);
    outcome.and(received).map(Flow::from)
}

/// `~@`, and `~p` when there is a `portray/1`, run Prolog. If the format has any, this is a goal
/// that captures what each writes, and then formats with `~s` in their place.
fn with_goals_run_first(
    machine: &mut Machine,
    name: Option<Cell>,
    format: &str,
    arguments: &[Cell],
) -> Option<Goal> {
    let (mut plain, mut next, mut calls) = (String::new(), 0, Vec::new());
    for (source, piece) in pieces(format) {
        let Piece::Directive(parameter, Some(letter)) = piece else {
            plain += source;
            continue;
        };
        next += usize::from(parameter == Some(Parameter::Argument));
        let runs_goal =
            next < arguments.len() && (letter == '@' || letter == 'p' && has_portray(machine));
        calls.extend(runs_goal.then_some((next, letter)));
        plain += &source[..source.len() - letter.len_utf8()];
        plain.push(if runs_goal { 's' } else { letter });
        next += directives::arguments_taken(letter);
    }
    if calls.is_empty() {
        return None;
    }
    let (mut arguments, mut goals) = (arguments.to_vec(), Vec::new());
    for (index, letter) in calls {
        let text = machine.heap.new_var();
        let argument = std::mem::replace(&mut arguments[index], text);
        let term = if letter == 'p' { machine.term("print", &[argument]) } else { argument };
        let goal = machine.qualified(Goal { module: machine.context, term });
        let args = [machine.term("string", &[text]), goal];
        goals.push(machine.term("with_output_to", &args));
    }
    let args: Vec<_> = name
        .into_iter()
        .chain([machine.heap.string(&plain), machine.heap.list(arguments)])
        .collect();
    let last = machine.library_goal("format", &args);
    let term = goals
        .into_iter()
        .rfold(last.term, |rest, goal| machine.heap.compound(Atom::COMMA, &[goal, rest]));
    Some(Goal { term, ..last })
}
