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

    /// Writes `Format` with each directive filled in from `Arguments`. A number `N` may stand after
    /// the tilde: as digits, as `*` for the next argument, or as a back quote and a character.
    /// - `~w`, `~q`, `~p`, `~k`: a term, as by `write/1`, `writeq/1`, `print/1`, `write_canonical/1`
    /// - `~W`: a term, and its options for `write_term/2`
    /// - `~a`: an atom
    /// - `~s`: a string, or a list of codes or characters
    /// - `~c`: the character with this code, `N` times
    /// - `~d`: an integer, with a point before its last `N` digits
    /// - `~D`: the same, with commas between the thousands
    /// - `~I`: an integer, with `_` between groups of `N` digits
    /// - `~f`, `~e`, `~g`: a number with `N` decimals: plain, with an exponent, or as its size suits
    /// - `~r`, `~R`: an integer in base `N`, in lower or upper case
    /// - `~@`: what a goal writes
    /// - `~i`: nothing, and the argument is skipped
    /// - `~n`: `N` line ends
    /// - `~N`: a line end, unless the line is empty
    /// - `~~`: a tilde
    /// - `~t`: the place to pad a column, with spaces or the character `N`
    /// - `~|`: the end of a column, here or at position `N`
    /// - `~+`: the end of a column that is `N` wide, by default 8
    fn format(machine, format: Cell, arguments: Cell) -> Flow {
        write_formatted(machine, None, format, arguments)
    }

    /// Like format/2, to a stream or to `atom(A)`, `string(S)`, `codes(Cs)` or `chars(Cs)`.
    fn format(machine, destination: Cell, format: Cell, arguments: Cell) -> Flow {
        write_formatted(machine, Some(destination), format, arguments)
    }
}

/// For each argument that `format` takes, the letter of its directive or `*`; or else the first
/// piece that is no directive.
pub fn takers(format: &str) -> std::result::Result<Vec<char>, &str> {
    let mut takers = Vec::new();
    for (source, piece) in pieces(format) {
        let Piece::Directive(parameter, letter) = piece else { continue };
        let (letter, count) =
            letter.zip(letter.and_then(directives::arguments_taken)).ok_or(source)?;
        takers.extend((parameter == Some(Parameter::Argument)).then_some('*'));
        takers.extend(std::iter::repeat_n(letter, count));
    }
    Ok(takers)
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
        next += directives::arguments_taken(letter).unwrap_or(1);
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
