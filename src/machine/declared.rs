//! What `det/1`, `$/0` and `module_transparent/1` make of a predicate's clauses as they are compiled.
//! The stored clauses stay as they were written, and other predicates run no test for any of it.

use super::link::MAX_COMPILED_CLAUSES;
use super::{Goal, Machine};
use crate::compile::{self, Mode, ModuleId, PredId};
use crate::database::{Block, Definition, Procedure, StoredClause};
use crate::term::{Atom, Cell, Functor, Map};

impl Machine {
    /// The predicate that runs the clauses of `original` for callers in `module`.
    pub(super) fn copy_for(&mut self, module: ModuleId, original: PredId) -> PredId {
        let db = &mut self.program.db;
        let mut known = db.copies.get(&original).into_iter().flatten().copied();
        let copy = known.find(|&copy| db[copy].module == module).unwrap_or_else(|| {
            let copy = db.anonymous(module, db[original].functor);
            db.copies.entry(original).or_default().push(copy);
            let procedure = Procedure { copy_of: Some(original), ..Procedure::default() };
            db.define(copy, Definition::Clauses(procedure));
            copy
        });
        db[copy].meta = db[original].meta.clone();
        copy
    }

    /// `goal`, as a call of that copy. It goes through a name that no program writes.
    fn call_of_copy(&mut self, module: ModuleId, original: PredId, goal: Cell) -> Cell {
        let (target, args) = (self.copy_for(module, original), self.heap.args(goal).to_vec());
        let name = self.program.atoms.intern(&format!("$copy {}", target.0));
        let alias = self.predicate(module, Functor::new(name, args.len()));
        if self.program.db[alias].definition == Definition::Unknown {
            self.program.db.define(alias, Definition::Imported { target });
        }
        self.heap.callable(name, &args)
    }

    /// Nothing, if the clauses are to be searched one by one.
    pub(super) fn compile_copy(&mut self, copy: PredId, original: PredId) -> Option<Block> {
        let db = &self.program.db;
        let clauses = &db[original].clauses;
        if !db[original].is_dynamic() && (1..=MAX_COMPILED_CLAUSES).contains(&clauses.count()) {
            return self.compile_clauses(copy, clauses.iter().cloned().collect());
        }
        if db[copy].module != db[original].module && clauses.iter().any(|clause| !clause.is_fact) {
            self.warn_not_honoured("`module_transparent/1` on a dynamic or very long predicate");
        }
        None
    }

    /// The one clause that is compiled for a `det/1` predicate.
    pub(super) fn checking_clause(&mut self, pred: PredId) -> Cell {
        let head = self.heap.most_general(self.program.db[pred].functor);
        let call = self.call_of_copy(self.program.db[pred].module, pred, head);
        let body = self.checked(pred, call, "property");
        self.heap.compound(Atom::NECK, &[head, body])
    }

    /// `goal` within a check. It stays in line, so that its errors keep their places.
    fn checked(&mut self, pred: PredId, goal: Cell, kind: &str) -> Cell {
        let module = self.program.db[pred].module;
        let mut culprit = self.heap.indicator(self.program.db[pred].functor);
        if module != ModuleId::USER {
            culprit = self.qualified(Goal { module, term: culprit });
        }
        let (kind, before, after) = (self.atom(kind), self.heap.new_var(), self.heap.new_var());
        let [first, last] = [before, after].map(|level| self.term("$mark", &[level]));
        let rest = self.heap.compound(Atom::COMMA, &[goal, last]);
        let branch = [
            self.heap.compound(Atom::COMMA, &[first, rest]),
            self.term("$det_exit", &[before, after, culprit, kind]),
        ];
        let branches = [
            self.heap.compound(Atom::SOFT_ARROW, &branch),
            self.term("$det_fail", &[culprit, kind]),
        ];
        self.heap.compound(Atom::SEMICOLON, &branches)
    }

    pub(super) fn term_to_compile(&mut self, pred: PredId, clause: &StoredClause) -> Cell {
        let (term, db) = (self.heap.restore(&clause.term), &self.program.db);
        let (module, original) = (db[pred].module, db[pred].procedure().and_then(|it| it.copy_of));
        let has_guard = !clause.is_fact && clause.term.cells().contains(&Atom::GUARD.into());
        if clause.is_fact || !has_guard && original.is_none() {
            return term;
        }
        let [head, mut body] = self.heap.args_of(term, Atom::NECK).expect("it is no fact");
        match original.map(|it| (it, self.program.db[it].module)) {
            Some((_, home)) if home != module => {
                body = self.seen_from(module, Goal { module: home, term: body })
            }
            // The check that is under way covers a last call, so a loop needs no more frames.
            Some((original, _)) => {
                body = self.rewritten(body, |machine, goal, is_last| {
                    (is_last
                        && machine.heap.functor(goal) == Some(machine.program.db[pred].functor))
                    .then(|| machine.call_of_copy(module, original, goal))
                })
            }
            None => {}
        }
        if has_guard {
            body = self.rewritten(body, |machine, goal, _| machine.guarded(pred, goal));
        }
        self.heap.compound(Atom::NECK, &[head, body])
    }

    /// `$` as a cut, and the goals that follow it as checked.
    fn guarded(&mut self, pred: PredId, goal: Cell) -> Option<Cell> {
        if goal == Atom::GUARD.into() {
            return Some(Atom::CUT.into());
        }
        let [first, rest] = self.heap.args_of(goal, Atom::COMMA)?;
        (self.heap.deref(first) == Atom::GUARD.into()).then(|| {
            let rest = self.rewritten(rest, |_, goal, _| {
                (goal == Atom::GUARD.into()).then(|| Atom::CUT.into())
            });
            let rest = self.checked(pred, rest, "guard");
            self.heap.compound(Atom::COMMA, &[Atom::CUT.into(), rest])
        })
    }

    /// A body for `context`, which calls the predicates that `body` names in its own module.
    pub fn seen_from(&mut self, context: ModuleId, body: Goal) -> Cell {
        self.rewritten(body.term, |machine, term, _| {
            let Goal { module, term: goal } = machine.strip_module(body.module, term).ok()?;
            let functor = machine.heap.functor(goal).filter(|&it| !is_construct(it))?;
            let pred = machine.predicate(module, functor);
            let target = machine.resolve(pred);
            let db = &machine.program.db;
            if db[target].procedure().is_some_and(|it| it.transparent) {
                return Some(machine.call_of_copy(context, target, goal));
            }
            if let Definition::Primitive(_) = db[target].definition {
                return Some(goal);
            }
            let (mut args, modes) = (machine.heap.args(goal).to_vec(), db[target].meta.clone());
            for (arg, mode) in args.iter_mut().zip(modes.iter().flat_map(|it| &it.0)) {
                if !matches!(mode, Mode::Data(_)) {
                    *arg = machine.qualified(Goal { module: context, term: *arg });
                }
            }
            let term =
                if modes.is_some() { machine.heap.callable(functor.name(), &args) } else { goal };
            Some(machine.qualified(Goal { module, term }))
        })
    }

    /// `body` with what `change` makes of its parts, outermost first. That is told which are last
    /// calls.
    fn rewritten(
        &mut self,
        body: Cell,
        mut change: impl FnMut(&mut Machine, Cell, bool) -> Option<Cell>,
    ) -> Cell {
        let root = self.heap.compound(Atom::CALL, &[body]);
        let mut places = vec![(self.heap.arg_range(root).start, true)];
        // A body whose parts are shared can spell a huge one.
        let mut done = Map::default();
        while let Some((place, is_last)) = places.pop() {
            let goal = self.heap.deref(self.heap.get(place));
            if let Some(&new) = done.get(&(goal, is_last)) {
                self.heap.set(place, new);
                continue;
            }
            let new = change(self, goal, is_last).unwrap_or_else(|| {
                let Some(functor) = self.heap.functor(goal).filter(|&it| is_construct(it)) else {
                    return goal;
                };
                let args = self.heap.args(goal).to_vec();
                let copy = self.heap.compound(functor.name(), &args);
                let is_choice = matches!(functor.name(), Atom::SEMICOLON | Atom::BAR);
                let ends = [is_last && is_choice, is_last];
                places.extend(self.heap.arg_range(copy).zip(ends));
                copy
            });
            done.insert((goal, is_last), new);
            self.heap.set(place, new);
        }
        self.heap.args(root)[0]
    }
}

fn is_construct(functor: Functor) -> bool {
    compile::is_control(functor) || functor == Functor::new(Atom::NOT_PROVABLE, 1)
}
