//! A format whose directives do not match its arguments.

use crate::builtins::{format, text::any_text};
use crate::diagnostics::{Report, show};
use crate::machine::Machine;
use crate::report::Code;
use crate::term::{Cell, Term};

pub fn mismatch(machine: &Machine, name: &str, arguments: &[Cell]) -> Option<Report> {
    let (template, given) = match (name, arguments) {
        ("format", &[template]) => (template, Cell::NIL),
        ("format", &[template, given])
        | ("format" | "debug" | "ansi_format", &[_, template, given]) => {
            (template, machine.heap.deref(given))
        }
        _ => return None,
    };
    let text = any_text(machine, machine.heap.deref(template)).ok()?;
    let warning = |title| Report::warning(Code::Format, title);
    let takers = match format::takers(&text) {
        Ok(takers) => takers,
        Err(piece) => {
            let help = "`help(format)` lists the directives, and `~~` writes a tilde";
            return Some(warning(format!("`{}` is not a directive", piece.trim_end())).help(help));
        }
    };
    let items = match machine.heap.list_items(given) {
        (items, Cell::NIL) => items,
        (_, end) if end.is_var() => return None,
        _ => vec![given],
    };
    if takers.len() != items.len() {
        let (wanted, plural) = (takers.len(), if takers.len() == 1 { "" } else { "s" });
        let title =
            format!("the format takes {wanted} argument{plural}, and is given {}", items.len());
        return Some(warning(title).help(match &*text {
            "user_error" | "user_output" => {
                "with a stream, write `format(Stream, Format, Arguments)`"
            }
            _ if wanted > items.len() => "give a list with an item for each directive",
            _ => "write a directive, such as `~w`, for each item of the list",
        }));
    }
    let (taker, item) =
        takers.into_iter().zip(items).find(|&(taker, item)| is_unfit(machine, taker, item))?;
    let title = format!("`~{taker}` cannot take `{}`", show(machine, item));
    Some(warning(title).help("`~w` writes any term"))
}

fn is_unfit(machine: &Machine, taker: char, item: Cell) -> bool {
    let is_no_number = machine.heap.functor(machine.heap.deref(item)).is_some_and(|functor| {
        machine.arithmetic.function(functor).is_none() && machine.heap.uncons(item).is_none()
    });
    match (taker, machine.heap.view(item)) {
        ('d' | 'D' | 'I' | 'r' | 'R', _) => is_no_number || machine.heap.as_float(item).is_some(),
        ('f' | 'e' | 'g', _) => is_no_number,
        ('a', Term::Compound(..))
        | ('c' | '*', Term::Atom(_) | Term::Compound(..) | Term::String(_)) => true,
        _ => false,
    }
}
