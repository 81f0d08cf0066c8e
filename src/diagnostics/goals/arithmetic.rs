//! Arithmetic where nothing computes it, and other terms where something does.

use super::Fault;
use crate::diagnostics::{Report, name_of};
use crate::machine::Machine;
use crate::report::Code;
use crate::term::{Cell, Functor, Term};

/// `X mod 2 = 0`, `X + 1 is 3` or `N = N + 1`.
pub fn uncomputed(machine: &Machine, name: &str, arguments: &[Cell]) -> Option<Fault> {
    let (heap, &[left, right]) = (&machine.heap, arguments) else { return None };
    let (code, verdict, operator) = match name {
        "=" | "==" | "is" => (Code::NeverTrue, "can never be true", "=:="),
        r"\=" | r"\==" => (Code::AlwaysTrue, "is always true", r"=\="),
        _ => return None,
    };
    let (left, right) = (heap.deref(left), heap.deref(right));
    // With no variable, as in `1 + 2 = 3`, it is there to show just this.
    let is_sum = |term: Cell| {
        heap.functor(term).is_some_and(|it| machine.arithmetic.function(it).is_some())
            && !heap.is_ground(term)
    };
    let is_number = |term| matches!(heap.view(term), Term::Number(_));
    let is_step = |variable: Cell, sum| {
        let is_operand = |&it: &Cell| heap.deref(it) == variable;
        let operands = heap.args(sum);
        variable.is_var()
            && is_sum(sum)
            && operands.iter().any(is_operand)
            && operands.iter().any(|&it| is_number(it))
    };
    let cause = match name {
        "is" if is_sum(left) => "`is` computes only its right side".into(),
        "is" => return None,
        _ if is_sum(left) && is_number(right) || is_number(left) && is_sum(right) => {
            format!("`{name}` compares terms and computes nothing")
        }
        "=" if is_step(left, right) => {
            let title = "this makes a cyclic term or fails, as a variable keeps its value";
            let help = "give the new value a new name, as in `Next is N + 1`";
            return Some(Report::warning(code, title).help(help).into());
        }
        _ => return None,
    };
    let report = Report::warning(code, format!("this {verdict}, as {cause}"));
    Some(Fault {
        report,
        instead: Some((format!("to compare values, write `{operator}`"), operator)),
    })
}

/// `length(List) > 0`, or `Area is pi * r ** 2`.
pub fn no_number(machine: &Machine, name: &str, arguments: &[Cell]) -> Option<Report> {
    let mut rest = match (name, arguments) {
        ("is", &[_, right]) => vec![right],
        ("<" | ">" | "=<" | ">=" | "=:=" | r"=\=", &[left, right]) => vec![right, left],
        _ => return None,
    };
    // An expansion may have made a term that is cyclic.
    for _ in 0..1000 {
        let term = machine.heap.deref(rest.pop()?);
        let Some(functor) = machine.heap.functor(term).filter(|&it| it != Functor::LIST) else {
            continue;
        };
        if machine.arithmetic.function(functor).is_none() {
            let title = format!("`{}` is not an arithmetic function", name_of(machine, functor));
            return Some(Report::warning(Code::NotANumber, title).help(match functor.arity() {
                0 => "a variable starts with a capital letter, and `@<` and `==` compare atoms",
                _ => "a predicate gives its result in an argument: call it first, as a goal",
            }));
        }
        rest.extend(machine.heap.args(term).iter().rev());
    }
    None
}
