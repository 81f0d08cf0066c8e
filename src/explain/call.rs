//! What the interpreter knows of the calls under way. It is all on the heap, so that backtracking
//! and the collector look after it.

use crate::compile::{ModuleId, PredId};
use crate::database::{Origin, SourceId};
use crate::machine::{Goal, Machine, Note};
use crate::term::{Atom, Cell, Heap};

/// How a call is run.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// By interpreting the program's own clauses.
    Own(PredId),
    /// By the system, which may call the program back.
    System,
    /// With nothing in it seen.
    Opaque,
}

/// The arguments of a call's term.
#[derive(Clone, Copy)]
pub enum Field {
    Goal,
    Module,
    Kind,
    Caller,
    /// How many calls it is in, counting itself.
    Depth,
    /// The level of the choice point at which it fails.
    Level,
    /// How many of its clauses have matched, or how often the system's predicate has succeeded.
    Successes,
    /// For the tracer: its text as it was called.
    Text,
    /// For `why/1`: the two parts of its rank.
    Path,
    Distance,
    /// For `why/1`: its role, whether all its callers just pass goals on, the count of inferences
    /// when it began, and the innermost call of `named/2` that it is in or is, if any.
    Role,
    IsPlain,
    Began,
    Rule,
    /// For a call of `named/2` in a snapshot of the log: the rule's name.
    Name,
    /// For the tree: the height that it was called at, or `[]` if nothing in it is drawn.
    Branch,
    /// The arguments that were unbound, as a mask.
    Unbound,
}

#[derive(Clone, Copy)]
pub struct Call(pub Cell);

impl Call {
    /// A call of `goal` from the present scope.
    pub fn new(machine: &mut Machine, goal: Goal, kind: Kind) -> Call {
        let depth = 1 + Scope::present(machine).call.map_or(0, |call| call.depth(&machine.heap));
        let kind = match kind {
            Kind::Own(pred) => Cell::int(pred.0.into()),
            Kind::System => Atom::SYSTEM.into(),
            Kind::Opaque => Cell::NIL,
        };
        let mut fields = [Cell::int(0); Field::Unbound as usize + 1];
        fields[..=Field::Level as usize].copy_from_slice(&[
            goal.term,
            Cell::int(goal.module.0.into()),
            kind,
            machine.note(Note::Scope),
            Cell::size(depth),
            Cell::size(machine.choice_level()),
        ]);
        Call(machine.heap.compound(Atom::CALL, &fields))
    }

    pub fn get(self, heap: &Heap, field: Field) -> Cell {
        heap.args(self.0)[field as usize]
    }

    pub fn number(self, heap: &Heap, field: Field) -> usize {
        self.get(heap, field).int_value() as usize
    }

    /// Backtracking does not undo this, so a pointer may be set only at the call port.
    pub fn set(self, heap: &mut Heap, field: Field, value: Cell) {
        heap.set(self.place(heap, field), value);
    }

    /// The heap index of a field.
    pub fn place(self, heap: &Heap, field: Field) -> usize {
        heap.arg_range(self.0).start + field as usize
    }

    pub fn term(self, heap: &Heap) -> Cell {
        self.get(heap, Field::Goal)
    }

    pub fn goal(self, heap: &Heap) -> Goal {
        Goal { module: ModuleId(self.number(heap, Field::Module) as u16), term: self.term(heap) }
    }

    pub fn depth(self, heap: &Heap) -> usize {
        self.number(heap, Field::Depth)
    }

    pub fn kind(self, heap: &Heap) -> Kind {
        match self.get(heap, Field::Kind) {
            Cell::NIL => Kind::Opaque,
            kind => kind.as_int().map_or(Kind::System, |pred| Kind::Own(PredId(pred as u32))),
        }
    }

    pub fn caller(self, heap: &Heap) -> Scope {
        Scope::of(heap, self.get(heap, Field::Caller))
    }

    /// It, and then each call that it is in.
    pub fn ancestry(self, heap: &Heap) -> impl Iterator<Item = Call> {
        std::iter::successors(Some(self), |call| call.caller(heap).call)
    }
}

/// An instance of a clause, as a search for `Purpose::Fetch` gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Clause(pub Cell);

impl Clause {
    pub fn term(self, heap: &Heap) -> Cell {
        heap.args(self.0)[0]
    }

    pub fn head_and_body(self, heap: &Heap) -> [Cell; 2] {
        heap.head_and_body(self.term(heap))
    }

    pub fn origin(self, heap: &Heap) -> Option<Origin> {
        let [source, offset] = [1, 2].map(|position| heap.args(self.0)[position].as_int());
        Some(Origin { source: SourceId(source? as u32), offset: offset? as u32 })
    }
}

/// Where a goal stands: in which call, in which clause of it, and after how many other goals.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub call: Option<Call>,
    pub clause: Option<Clause>,
    pub steps: usize,
}

impl Scope {
    pub fn present(machine: &Machine) -> Scope {
        Scope::of(&machine.heap, machine.note(Note::Scope))
    }

    fn of(heap: &Heap, term: Cell) -> Scope {
        let &[call, clause, steps] = heap.args(term) else { return Scope::default() };
        let given = |cell: Cell| (cell != Cell::NIL).then_some(cell);
        Scope {
            call: given(call).map(Call),
            clause: given(clause).map(Clause),
            steps: steps.int_value() as usize,
        }
    }

    pub fn after(self, steps: usize) -> Scope {
        Scope { steps: self.steps + steps, ..self }
    }

    /// Makes it the present scope, until backtracking.
    pub fn enter(self, machine: &mut Machine) {
        let parts = [
            self.call.map_or(Cell::NIL, |call| call.0),
            self.clause.map_or(Cell::NIL, |clause| clause.0),
            Cell::size(self.steps),
        ];
        let term = machine.heap.compound(Atom::CALL, &parts);
        machine.set_note(Note::Scope, term);
    }
}
