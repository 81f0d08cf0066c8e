//! What `transaction/1` and `snapshot/1` need. They concern the program's dynamic predicates only.

use crate::compile::PredId;
use crate::database::{Change, End, StoredClause};
use crate::error::Result;
use crate::machine::{Flow, Goal, Machine, Outcome};
use crate::term::{Atom, Cell, Set};
use std::sync::Arc;

builtins! {
    /// Calls `Goal` once, and undoes its changes unless it succeeds and `Keeps` is `true`.
    #[meta = "0 +"]
    fn "$transaction"(machine, goal: Goal, keeps: Cell) -> Flow {
        let journal = &mut machine.program.db.journal;
        journal.starts.push(journal.changes.len());
        Ok(machine.call_once(goal, finish, keeps))
    }

    /// `Updates` are `asserta(Reference)`, `assertz(Reference)` and `erase(Reference)` for what the
    /// innermost transaction has changed so far.
    fn transaction_updates(machine, updates: Cell) {
        let changes = net_changes(machine);
        let update = |(change, pred, clause): (Change, PredId, Arc<StoredClause>)| {
            let reference = super::clauses::reference_to(machine, pred, Cell::int(clause.ordinal));
            let name = match change {
                Change::Added(End::Front) => "asserta",
                Change::Added(End::Back) => "assertz",
                Change::Erased => "erase",
            };
            machine.term(name, &[reference])
        };
        let found: Vec<_> = changes.into_iter().map(update).collect();
        let found = machine.heap.list(found);
        Ok(machine.unify(updates, found))
    }
}

/// What the innermost transaction has changed, without the clauses that it both added and erased.
fn net_changes(machine: &Machine) -> Vec<(Change, PredId, Arc<StoredClause>)> {
    let db = &machine.program.db;
    let changes = db.journal.starts.last().map_or(&[][..], |&start| &db.journal.changes[start..]);
    let mut added = Set::default();
    let counts = |(change, pred, clause): &&(Change, PredId, Arc<StoredClause>)| match change {
        _ if !(db[*pred].is_dynamic() && db.is_the_programs(*pred)) => false,
        Change::Erased => added.insert((*pred, clause.ordinal)),
        Change::Added(_) => {
            added.insert((*pred, clause.ordinal));
            db[*pred].clauses.with_ordinal(clause.ordinal).is_some()
        }
    };
    changes.iter().filter(counts).cloned().collect()
}

fn finish(machine: &mut Machine, keeps: Cell, outcome: Outcome) -> Result<Flow> {
    if !(matches!(outcome, Outcome::Succeeded) && keeps == Atom::TRUE.into()) {
        for (change, pred, clause) in net_changes(machine).into_iter().rev() {
            match (change, machine.program.db[pred].clauses.with_ordinal(clause.ordinal).cloned()) {
                (Change::Added(_), Some(present)) => machine.erase(pred, &present),
                (Change::Erased, None) => machine.restore_clause(pred, &clause),
                _ => {}
            }
        }
        let journal = &mut machine.program.db.journal;
        journal.changes.truncate(journal.starts.last().copied().unwrap_or(0));
    }
    machine.program.db.journal.close();
    Ok(outcome.into())
}
