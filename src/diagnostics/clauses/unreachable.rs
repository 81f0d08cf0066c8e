//! Clauses that no call gets to, as an earlier one matches all that they do and is sure to cut.

use crate::compile::{ModuleId, PredId};
use crate::database::Origin;
use crate::diagnostics::{Place, Report, calls, locate};
use crate::machine::{Call, Machine, Usage};
use crate::report::Code;
use crate::syntax::Span;
use crate::term::{Atom, Cell, Heap, Map};

/// How many earlier clauses with its first argument a clause is held against, so that a table of
/// any size takes linear time.
const MOST_COMPARED: usize = 16;
/// How much of a head or a body is looked at.
const MOST_STEPS: usize = 200;

/// A clause that is sure to cut.
struct Cutter {
    head: Cell,
    origin: Origin,
    hidden: Vec<Origin>,
}

/// A report for each clause of `pred` that hides later ones.
pub fn check(machine: &mut Machine, pred: PredId) -> Vec<Report> {
    let predicate = &machine.program.db[pred];
    // Their clauses may be data, or be joined by others.
    if predicate.procedure().is_none_or(|it| it.dynamic || it.multifile)
        || predicate.clauses.count() < 2
    {
        return Vec::new();
    }
    let (module, clauses) =
        (predicate.module, predicate.clauses.iter().cloned().collect::<Vec<_>>());
    let (mut cutters, mut by_key) = (Vec::<Cutter>::new(), Map::<_, Vec<usize>>::default());
    for clause in clauses {
        let Some(origin) = clause.origin.filter(|_| !(clause.is_fact && cutters.is_empty())) else {
            continue;
        };
        let term = machine.heap.restore(&clause.term);
        let [head, body] = machine.heap.head_and_body(term);
        let key = first_key(&machine.heap, head);
        let mut earlier = [None, key].into_iter().filter_map(|key| by_key.get(&key)).flatten();
        let hides = |it: &Cutter| it.origin != origin && subsumes(&machine.heap, it.head, head);
        if let Some(&at) = earlier.find(|&&at| hides(&cutters[at])) {
            cutters[at].hidden.push(origin);
        } else if is_sure_to_cut(machine, module, body) {
            let alike = by_key.entry(key).or_default();
            alike.extend((alike.len() < MOST_COMPARED).then_some(cutters.len()));
            cutters.push(Cutter { head, origin, hidden: Vec::new() });
        }
    }
    cutters.iter().filter_map(|cutter| report(machine, cutter)).collect()
}

fn report(machine: &mut Machine, cutter: &Cutter) -> Option<Report> {
    let place = |Origin { source, offset }| Place {
        source,
        span: Span::new(offset as usize, offset as usize),
    };
    let (&first, others) = cutter.hidden.split_first()?;
    let cut = place(cutter.origin).file_and_line(&machine.program.db);
    let title = match others.len() {
        0 => "this clause is never reached".into(),
        more => format!("this clause and {more} more are never reached"),
    };
    let report = Report::warning(Code::Unreachable, title)
        .at(locate::head(machine, place(first)))
        .note(format!("the clause at {cut} matches each call that this does, and then cuts"));
    Some(report.help("put the special case first, or a test before that cut"))
}

fn first_key(heap: &Heap, head: Cell) -> Option<Cell> {
    let first = heap.deref(*heap.args(head).first()?);
    heap.functor(first).map(|it| it.cell()).or(first.is_int().then_some(first))
}

/// Whether nothing that could fail comes before a cut.
fn is_sure_to_cut(machine: &Machine, module: ModuleId, body: Cell) -> bool {
    let mut rest = vec![body];
    for _ in 0..MOST_STEPS {
        let Some(goal) = rest.pop() else { break };
        let call = Call { module: Atom::USER, term: machine.heap.deref(goal), usage: Usage::GOAL };
        match calls::provided(machine, module, call) {
            Some((",", &[first, second])) => rest.extend([second, first]),
            Some(("!", [])) => return true,
            Some(
                ("true" | "nl", [])
                | ("write" | "writeln" | "writeq" | "format", [_])
                | ("format", [_, _]),
            ) => {}
            _ => break,
        }
    }
    false
}

fn subsumes(heap: &Heap, general: Cell, special: Cell) -> bool {
    let (mut rest, mut values) = (vec![(general, special)], Map::default());
    for _ in 0..MOST_STEPS {
        let Some((general, special)) = rest.pop() else { return true };
        let (general, special) = (heap.deref(general), heap.deref(special));
        let matches = match general.is_var() {
            true => heap.identical(*values.entry(general).or_insert(special), special),
            false => !special.is_var() && heap.same_root(general, special),
        };
        if !matches {
            break;
        }
        rest.extend(heap.args(general).iter().copied().zip(heap.args(special).iter().copied()));
    }
    false
}
