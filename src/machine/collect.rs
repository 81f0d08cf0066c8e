//! The garbage collector: when it runs, what its roots are, and what it frees beside the heap.

use super::compact::{Marks, Moves};
use super::frames::{LiveSlots, Position};
use super::{Machine, trail};
use crate::compile::Address;
use crate::term::{Cell, Set, Tag};
use fixedbitset::FixedBitSet;

/// The least growth, in cells, between collections.
const MIN_GROWTH: usize = 1 << 19;
/// The same for one engine among many.
pub const MIN_ENGINE_GROWTH: usize = 1 << 10;
const MIN_ATOM_GROWTH: usize = 4 << 20;
/// How often the trail's attributed variables are gone over, before the rest are all kept.
const MOST_PASSES: usize = 4;

/// When to collect.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// The size, in cells, of the heap, the trail and the solver's store that is worth it.
    pub next_at: usize,
    next_atoms_at: usize,
    /// Collects at every chance, to bring out the collector's own faults.
    pub stress: bool,
    /// Whether memory has run out, and is to be given back once that is caught.
    pub after_shortage: bool,
    runs: u64,
}

impl Default for Schedule {
    fn default() -> Schedule {
        Schedule {
            next_at: MIN_GROWTH,
            next_atoms_at: MIN_ATOM_GROWTH,
            stress: false,
            after_shortage: false,
            runs: 0,
        }
    }
}

impl Schedule {
    pub fn restarted(self, live: usize) -> Schedule {
        Schedule { next_at: live + MIN_GROWTH, after_shortage: false, ..self }
    }
}

/// The places outside the heap that hold live terms, and the code that is under way.
struct Roots {
    registers: Vec<usize>,
    saved: Vec<usize>,
    slots: FixedBitSet,
    /// The frames whose callers have been followed.
    followed: FixedBitSet,
    addresses: Set<Address>,
}

impl Machine {
    /// Turns on the mode in which the collector runs at every chance.
    pub fn set_collector_stress(&mut self, stress: bool) {
        self.collector.stress = stress;
        self.request_safe_point();
    }

    /// Has the next call collect.
    pub fn request_collection(&mut self) {
        self.collector.next_at = 0;
        self.request_safe_point();
    }

    pub fn collections(&self) -> u64 {
        self.collector.runs
    }

    fn collectable_cells(&self) -> usize {
        self.heap.top()
            + self.trail.len()
            + self.old_values.len()
            + self.solver.memory_bytes() / size_of::<Cell>()
    }

    /// What freeing atoms might give back.
    fn named_bytes(&self) -> usize {
        self.program.atoms.memory_bytes() + self.engines.bytes
    }

    pub(super) fn is_collection_due(&self) -> bool {
        // Under stress, a large heap would make each call take as long as a collection.
        let is_small = || self.collectable_cells() + self.control_cells() < 1 << 13;
        self.collectable_cells() > self.collector.next_at
            || self.named_bytes() > self.collector.next_atoms_at
            || self.program.db.blocks.needs_sweep()
            || (self.collector.stress && (is_small() || self.inferences().is_multiple_of(4099)))
    }

    /// Collects before the instruction at `address`. Atoms and code only when they have grown,
    /// or if it is to be `thorough`.
    pub(super) fn collect_garbage(&mut self, address: Address, thorough: bool) {
        let (roots, before) = (self.find_roots(address), self.heap.top());
        self.drop_needless_trail();
        let moves = Moves::new(self.mark_from(&roots));
        self.relocate_roots(&roots, &moves);
        let top = moves.slide(self.heap.cells_mut());
        self.heap.truncate(top);
        self.take_boundaries();
        self.collector.runs += 1;

        let thorough =
            thorough || (self.collector.stress && self.collector.runs.is_multiple_of(16));
        if thorough || self.program.db.blocks.needs_sweep() {
            self.collect_code(roots.addresses);
        }
        if thorough || self.named_bytes() > self.collector.next_atoms_at {
            self.collect_atoms();
        }
        // Growth in proportion to the work just done keeps the collector's share of time bounded.
        // A heap that had next to no garbage is left alone for longer.
        let growth = if top > before - before / 16 { 5 } else { 2 };
        let work = self.collectable_cells() + self.control_cells();
        let sharers = self.engines.parked_main().map_or(1, |_| self.engines.count());
        let least = MIN_ENGINE_GROWTH.max(MIN_GROWTH / sharers);
        self.collector.next_at = self.collectable_cells() + least.max(growth * work);
        self.heap.shrink_to(2 * self.collector.next_at);
    }

    fn find_roots(&mut self, address: Address) -> Roots {
        let stack_top = self.frame.max(self.stack_boundary) + 1;
        let mut roots = Roots {
            registers: self.liveness_at(address).registers.clone(),
            saved: Vec::new(),
            slots: FixedBitSet::with_capacity(stack_top),
            followed: FixedBitSet::with_capacity(stack_top),
            addresses: Set::default(),
        };
        self.follow_frames(self.position(address), &mut roots);
        for level in 0..self.choices.len() {
            let choice = self.choices[level];
            let live = self.liveness_at(choice.alternative);
            roots.saved.extend(live.registers.iter().map(|register| choice.saved + register));
            let (address, frame, continuation) =
                (choice.alternative, choice.frame, choice.continuation);
            self.follow_frames(Position { address, frame, continuation }, &mut roots);
        }
        roots
    }

    fn follow_frames(&mut self, mut position: Position, roots: &mut Roots) {
        loop {
            let (live, next) = self.step_out(position);
            roots.addresses.insert(position.address);
            let mut keep = |frame: usize| {
                live.for_each(|slot| roots.slots.insert(frame.wrapping_add_signed(slot.0.into())))
            };
            keep(position.frame);
            let Some(mut next) = next else { return };
            if next.frame != position.frame && roots.followed.put(position.frame) {
                return;
            }
            // A recursion leaves a run of frames that are all alike.
            while next.address == position.address && matches!(live, LiveSlots::Clause(_)) {
                keep(next.frame);
                if roots.followed.put(next.frame) {
                    return;
                }
                let (frame, address) = self.caller_of(next.frame);
                next = Position { address, frame, continuation: address };
            }
            position = next;
        }
    }

    /// Rewrites the trail with the entries that `rewrite` keeps. It is given each entry, the
    /// level of the choice point that would undo it, and any old value.
    fn filter_trail(&mut self, mut rewrite: impl FnMut(Cell, usize, &mut Cell) -> Option<Cell>) {
        let (mut kept, mut kept_values, mut values_read) = (0, 0, 0);
        let mut solver_levels = Vec::new();
        for level in 0..self.choices.len() {
            let start = std::mem::replace(&mut self.choices[level].trail_top, kept);
            let end = self.choices.get(level + 1).map_or(self.trail.len(), |next| next.trail_top);
            for place in start..end {
                let entry = self.trail[place];
                let is_assignment = entry.tag() == Tag::Struct;
                let mut old = if is_assignment { self.old_values[values_read] } else { Cell::NIL };
                values_read += usize::from(is_assignment);
                let rewritten = rewrite(entry, level, &mut old);
                if entry == trail::SOLVER_LEVEL {
                    solver_levels.push(rewritten.map(|_| kept));
                }
                let Some(entry) = rewritten else { continue };
                self.trail[kept] = entry;
                kept += 1;
                if is_assignment {
                    self.old_values[kept_values] = old;
                    kept_values += 1;
                }
            }
        }
        self.trail.truncate(kept);
        self.old_values.truncate(kept_values);
        self.solver.move_levels(&solver_levels);
    }

    /// Cuts leave entries for cells that backtracking will free anyway, and repeated ones.
    fn drop_needless_trail(&mut self) {
        let survivors: Vec<_> =
            self.choices.iter().map(|choice| choice.heap_top.max(self.heap_floor)).collect();
        let mut undone = Set::default();
        self.filter_trail(|entry, level, _| {
            let is_needed = entry == trail::SOLVER_LEVEL || entry.index() < survivors[level];
            (is_needed && (entry.is_var() || undone.insert((level, entry)))).then_some(entry)
        });
    }

    fn mark_from(&mut self, roots: &Roots) -> Marks {
        let cells = self.heap.cells();
        let mut marks = Marks { words: vec![0; cells.len() / 64 + 1], unvisited: Vec::new() };
        let terms = (roots.registers.iter().map(|&register| &self.registers[register]))
            .chain(roots.saved.iter().map(|&place| &self.saved[place]))
            .chain(roots.slots.ones().map(|slot| &self.stack[slot]))
            .chain(self.globals.values())
            .chain([&self.watch.notes])
            .chain(&self.old_values)
            .chain(&self.pending);
        terms.for_each(|&term| marks.mark(cells, term));
        self.solver.roots(cells).for_each(|term| marks.mark(cells, term));
        // Backtracking gives a bound variable its attributes back. The solver may lead to one
        // then, but any other counts only if something leads to it now. Else a lazy list would
        // keep all that it has ever been.
        let is_bound = |entry: &&Cell| entry.tag() == Tag::Attributed;
        self.pending.iter().filter(is_bound).for_each(|&it| marks.mark_with_attributes(cells, it));
        let mut bound: Vec<_> = self.trail.iter().filter(is_bound).copied().collect();
        for pass in 0.. {
            let before = bound.len();
            bound.retain(|&attributed| {
                let is_needed = marks.contains(attributed.index())
                    || self.solver_slot(attributed) != Cell::NIL
                    || pass == MOST_PASSES;
                is_needed.then(|| marks.mark_with_attributes(cells, attributed)).is_none()
            });
            if bound.len() == before {
                break;
            }
        }
        marks
    }

    fn relocate_roots(&mut self, roots: &Roots, moves: &Moves) {
        let relocate = |term: &mut Cell| *term = moves.cell(*term);
        let moved = |term: Cell| {
            (!term.is_pointer() || moves.marks.contains(term.index())).then(|| moves.cell(term))
        };
        roots.registers.iter().for_each(|&register| relocate(&mut self.registers[register]));
        roots.saved.iter().for_each(|&place| relocate(&mut self.saved[place]));
        roots.slots.ones().for_each(|slot| relocate(&mut self.stack[slot]));
        self.globals.values_mut().chain(&mut self.pending).for_each(relocate);
        relocate(&mut self.watch.notes);
        // A cell that nothing leads to need not be reset.
        self.filter_trail(|entry, _, old| {
            relocate(old);
            moved(entry)
        });
        self.solver.relocate(self.heap.cells_mut(), moved);
        self.choices.iter_mut().for_each(|choice| choice.heap_top = moves.index(choice.heap_top));
        self.heap_floor = moves.index(self.heap_floor);
    }

    fn collect_code(&mut self, mut in_use: Set<Address>) {
        in_use.extend(self.engines.parked().flat_map(|engine| engine.addresses()));
        in_use.extend(self.program.resume_points.keys());
        // SAFETY: these are the frames and choice points of every engine, and all that was captured.
        unsafe { self.program.db.sweep_blocks(&in_use.into_iter().collect::<Vec<_>>()) };
        self.program.liveness.clear();
        self.native.forget_freed(&self.program.db.blocks);
    }

    fn collect_atoms(&mut self) {
        let mut marks = self.program.atoms.marks();
        let stack = &self.stack[..self.frame.max(self.stack_boundary)];
        for cells in [
            self.heap.cells(),
            &self.registers,
            stack,
            &self.saved,
            &self.old_values,
            &self.pending,
        ] {
            marks.mark(cells);
        }
        let balls = self.unwinding.iter().filter_map(|raised| raised.ball());
        balls.for_each(|ball| marks.mark(ball.record.cells()));
        self.program.mark_atoms(&mut marks);
        self.tables.mark_atoms(&mut marks);
        self.bags.mark_atoms(&mut marks);
        self.watch.state.iter().for_each(|state| state.mark_atoms(&mut marks));
        self.engines.mark_atoms(&mut marks);
        self.engines.retain(|name| self.program.atoms.survives(name, &marks));
        self.program.atoms.sweep(&marks);
        self.collector.next_atoms_at =
            self.named_bytes() + MIN_ATOM_GROWTH.max(self.memory_in_use() / 2);
    }
}
