//! Grammar rules, and `phrase/2,3`.

use super::arguments::{Argument, callable};
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine};
use crate::syntax::TextAs;
use crate::term::{Atom, Cell, Tag, Term};

builtins! {
    /// The grammar body `Body` matches all of `List`.
    #[meta = "// ?"]
    fn phrase(machine, body: Goal, list: Cell) -> Flow {
        phrase(machine, body, list, Cell::NIL)
    }

    /// The grammar body `Body` matches the start of `List`, and leaves `Rest`.
    #[meta = "// ? ?"]
    fn phrase(machine, body: Goal, list: Cell, rest: Cell) -> Flow {
        phrase(machine, body, list, rest)
    }

    /// Like `phrase/3`, for states that need not be lists.
    #[meta = "// ? ?"]
    fn call_dcg(machine, body: Goal, before: Cell, after: Cell) -> Flow {
        call_body(machine, body, before, after)
    }

    /// `Clause` means what the grammar rule `Rule` does.
    fn dcg_translate_rule(machine, rule: Cell, clause: Cell) {
        let Some([head, body]) = machine.heap.args_of(rule, Atom::GRAMMAR_ARROW) else {
            return Ok(false);
        };
        let translated = translate_rule(machine, head, body)?;
        Ok(machine.unify(clause, translated))
    }

    /// Like `dcg_translate_rule/2`, as the loader does it.
    fn "$grammar_clause"(machine, rule: Cell, clause: Cell) {
        let Some([head, body]) = machine.heap.args_of(rule, Atom::GRAMMAR_ARROW) else {
            return Ok(false);
        };
        let translated = clause_to_load(machine, head, body)?;
        Ok(machine.unify(clause, translated))
    }
}

fn phrase(machine: &mut Machine, body: Goal, list: Cell, rest: Cell) -> Result<Flow> {
    let is_list_like = |term: Cell| term.is_var() || term == Cell::NIL || term.tag() == Tag::List;
    match [list, rest].into_iter().find(|&term| !is_list_like(term)) {
        Some(culprit) => Err(Error::type_("list", culprit)),
        None => call_body(machine, body, list, rest),
    }
}

fn call_body(machine: &mut Machine, body: Goal, before: Cell, after: Cell) -> Result<Flow> {
    if body.term.is_var() {
        return Err(Error::instantiation());
    }
    Ok(Flow::Call(Goal { term: translate_body(machine, body.term, before, after)?, ..body }))
}

/// Like [`translate_rule`], with the terminals that the body starts with in the head, where an
/// index can find them.
pub fn clause_to_load(machine: &mut Machine, head: Cell, body: Cell) -> Result<Cell> {
    let first = machine.heap.args_of(body, Atom::COMMA).map_or(body, |[first, _]| first);
    let starts_with_terminals =
        matches!(machine.heap.view(first), Term::String(_) | Term::Compound(Atom::DOT, [_, _]));
    let clause = translate_rule(machine, head, body)?;
    let heap = &mut machine.heap;
    let [head, body] = heap.head_and_body(clause);
    let [first, rest] = heap.args_of(body, Atom::COMMA).unwrap_or([body, Atom::TRUE.into()]);
    let Some([before, terminals]) =
        heap.args_of(first, Atom::EQUAL).filter(|_| starts_with_terminals)
    else {
        return Ok(clause);
    };
    // The translation has just made this variable, so there is nothing to trail.
    heap.set(before.index(), terminals);
    Ok(heap.compound(Atom::NECK, &[head, rest]))
}

/// The clause for `head --> body`.
fn translate_rule(machine: &mut Machine, head: Cell, body: Cell) -> Result<Cell> {
    let (before, after) = (machine.heap.new_var(), machine.heap.new_var());
    let (head, body) = match machine.heap.args_of(head, Atom::COMMA) {
        None => (head, translate_body(machine, body, before, after)?),
        Some([head, pushed_back]) => {
            let rest = machine.heap.new_var();
            let goals = [
                translate_body(machine, body, before, rest)?,
                match machine.heap.deref(pushed_back).is_var() {
                    true => machine.term("phrase", &[pushed_back, after, rest]),
                    false => terminals(machine, pushed_back, after, rest)?,
                },
            ];
            (head, machine.heap.compound(Atom::COMMA, &goals))
        }
    };
    let head = match machine.heap.args_of(head, Atom::COLON) {
        Some([module, plain]) => non_terminal(machine, plain, before, after)
            .map(|plain| machine.heap.compound(Atom::COLON, &[module, plain]))?,
        None => non_terminal(machine, head, before, after)?,
    };
    Ok(machine.heap.compound(Atom::NECK, &[head, body]))
}

fn non_terminal(machine: &mut Machine, term: Cell, before: Cell, after: Cell) -> Result<Cell> {
    let term = machine.heap.deref(term);
    let name = callable(machine, term)?.name();
    let args = [machine.heap.args(term), &[before, after]].concat();
    Ok(machine.heap.compound(name, &args))
}

/// `Before = [Terminals... | After]`.
fn terminals(machine: &mut Machine, list: Cell, before: Cell, after: Cell) -> Result<Cell> {
    let list = match machine.heap.view(list) {
        Term::String(text) => {
            let text = text.to_owned();
            TextAs::Codes.build(&mut machine.heap, &mut machine.program.atoms, &text)
        }
        _ => list,
    };
    let items = Vec::<Cell>::fetch(machine, list)?;
    let list = machine.heap.list_with_tail(items, after);
    Ok(machine.heap.compound(Atom::EQUAL, &[before, list]))
}

/// A part of a body that is still to be translated, and the variable that stands for its goal.
struct Part {
    goal: Cell,
    body: Cell,
    before: Cell,
    after: Cell,
}

fn translate_body(machine: &mut Machine, body: Cell, before: Cell, after: Cell) -> Result<Cell> {
    let (whole, start) = (machine.heap.new_var(), machine.heap.top());
    let mut parts = vec![Part { goal: whole, body, before, after }];
    while let Some(part) = parts.pop() {
        // A cyclic body would go on for ever.
        machine.ensure_cells((machine.heap.top() - start) * 4)?;
        let goal = translate_part(machine, &part, &mut parts)?;
        machine.heap.set(part.goal.index(), goal);
    }
    Ok(machine.heap.deref(whole))
}

fn translate_part(machine: &mut Machine, part: &Part, parts: &mut Vec<Part>) -> Result<Cell> {
    let (body, before, after) = (machine.heap.deref(part.body), part.before, part.after);
    let mut later = |machine: &mut Machine, body, before, after| {
        parts.push(Part { goal: machine.heap.new_var(), body, before, after });
        parts[parts.len() - 1].goal
    };
    let consuming_nothing = |machine: &mut Machine, goal| {
        let same = machine.heap.compound(Atom::EQUAL, &[after, before]);
        machine.heap.compound(Atom::COMMA, &[goal, same])
    };
    Ok(match machine.heap.view(body) {
        Term::Var => machine.term("phrase", &[body, before, after]),
        Term::String(_) | Term::Atom(Atom::NIL) | Term::Compound(Atom::DOT, [_, _]) => {
            terminals(machine, body, before, after)?
        }
        Term::Atom(Atom::CUT) => consuming_nothing(machine, body),
        Term::Atom(Atom::CURLY) => machine.heap.compound(Atom::EQUAL, &[before, after]),
        Term::Compound(Atom::CURLY, &[goal]) => consuming_nothing(machine, goal),
        Term::Compound(name @ (Atom::COMMA | Atom::ARROW | Atom::SOFT_ARROW), &[first, second]) => {
            let between = machine.heap.new_var();
            let goals =
                [later(machine, first, before, between), later(machine, second, between, after)];
            machine.heap.compound(name, &goals)
        }
        Term::Compound(Atom::SEMICOLON | Atom::BAR, &[first, second]) => {
            let goals =
                [later(machine, first, before, after), later(machine, second, before, after)];
            machine.heap.compound(Atom::SEMICOLON, &goals)
        }
        Term::Compound(Atom::NOT_PROVABLE, &[inner]) => {
            let unused = machine.heap.new_var();
            let inner = later(machine, inner, before, unused);
            let negation = machine.heap.compound(Atom::NOT_PROVABLE, &[inner]);
            consuming_nothing(machine, negation)
        }
        Term::Compound(Atom::COLON, &[module, inner]) if !machine.heap.deref(inner).is_var() => {
            let inner = later(machine, inner, before, after);
            machine.heap.compound(Atom::COLON, &[module, inner])
        }
        Term::Compound(Atom::COLON, [_, _]) => machine.term("phrase", &[body, before, after]),
        _ => non_terminal(machine, body, before, after)?,
    })
}
