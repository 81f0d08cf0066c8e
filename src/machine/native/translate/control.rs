//! Frames, calls, choice points and failure.

use super::Translator;
use super::paths::{Kind, Place};
use super::words::{TAG_BITS, WORD};
use crate::compile::{Instr, Loc, Offset, PredId};
use crate::database::Definition;
use crate::machine::choices::Choice;
use crate::machine::frames::BACKTRACK;
use crate::machine::native::assist::{self, NO};
use crate::machine::native::layout::{
    CALL_SITE, CODE, CONTINUATION, CUT_LEVEL, ENTER, FORWARD, FORWARD_META, FORWARD_TARGET, FRAME,
    FUEL, GUARDED_BELOW, HEAP_BOUNDARY, HEAP_FLOOR, PROGRAM_SITE, RETRY, STACK_BOUNDARY,
};
use crate::term::{Cell, Tag};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use std::mem::offset_of;

const CHOICE: i64 = size_of::<Choice>() as i64;
/// With more arguments, a loop would only move them about on the processor's stack.
const MOST_LOOP_ARGUMENTS: usize = 6;

macro_rules! choice {
    ($field:ident) => {
        offset_of!(Choice, $field) as i64
    };
}

impl Translator<'_> {
    /// Goes on in the native code of the instruction at `address` if that is of this `kind`. The
    /// path goes on if it is not.
    fn enter_if_native(&mut self, address: Value, kind: i64) {
        let found = self.load_byte(address);
        let is_other = self.differs(found, kind);
        // So that the usual way, into the next function, takes no branch.
        let other = self.fork_rarely(is_other);
        let (code, machine) = (self.load(address, CODE as i64), self.path.machine);
        self.cursor.ins().return_call_indirect(self.native_signature, code, &[machine]);
        self.resume(other);
    }

    /// Leaves for code that had never run, and that may get a function of its own.
    pub(super) fn leave_for_unseen(&mut self) {
        let block = self.new_block(true);
        self.branch(block, &[]);
        self.resume(self.cold_path(block));
        self.flush(self.live_before[self.here]);
        self.leave(self.address(self.here));
    }

    pub(super) fn allocate(&mut self, size: u16) {
        let (frame, boundary) = (self.field(FRAME), self.field(STACK_BOUNDARY));
        let start = self.greatest(frame, boundary);
        let (end, length) =
            (self.add(start, i64::from(size)), self.field(self.vectors.stack.length));
        let is_full = self.is(end, IntCC::UnsignedGreaterThan, length);
        self.bail_if(is_full);
        let (address, resume) =
            (self.item(self.vectors.stack.items, end), self.field(CONTINUATION));
        let resume = self.add(resume, Tag::Int as i64);
        self.store(address, -WORD, frame);
        self.store(address, -2 * WORD, resume);
        self.set_field(FRAME, end);
        self.path.forget_frame();
        self.hold(Place::FrameEnd, address, Kind::Any, false);
    }

    /// Gives the address to return to.
    fn pop_frame(&mut self) -> Value {
        let address = self.fetch(Place::FrameEnd);
        let (frame, resume) = (self.load(address, -WORD), self.load(address, -2 * WORD));
        let resume = self.add(resume, -(Tag::Int as i64));
        self.set_field(FRAME, frame);
        self.set_field(CONTINUATION, resume);
        resume
    }

    pub(super) fn proceed(&mut self, has_frame: bool) {
        self.flush(0);
        let resume = if has_frame { self.pop_frame() } else { self.field(CONTINUATION) };
        self.enter_if_native(resume, ENTER);
        self.leave(resume);
    }

    /// What a predicate's own calls hand back to its start.
    fn loop_places(&self, pred: PredId) -> Vec<Place> {
        let arity = self.machine.program.db[pred].functor.arity();
        let live =
            (0..arity.min(u128::BITS as usize)).filter(|it| self.live_before[0] >> it & 1 == 1);
        let builds = self.instrs.iter().any(|instr| {
            use Instr::*;
            matches!(instr, PutVar { .. } | PutList { .. } | PutPair { .. } | PutStruct { .. })
                || matches!(instr, GetListOldNew { .. } | GetList { .. })
        });
        let registers = live.take(MOST_LOOP_ARGUMENTS).map(|it| Place::At(Loc::register(it)));
        registers.chain(builds.then_some(Place::HeapTop)).collect()
    }

    /// Makes this the start of a loop, if `pred` calls itself before anything else.
    pub(super) fn begin_recursion(&mut self, pred: PredId) {
        let mut is_reached = vec![false; self.instrs.len() + 1];
        is_reached[0] = true;
        let mut recurses = false;
        for (position, mut instr) in self.instrs.iter().copied().enumerate() {
            let is_seen = self.is_stressed() || !matches!(instr, Instr::Probe { hits: 0, .. });
            if is_reached[position] && is_seen {
                recurses |= instr.callee() == Some(pred);
                is_reached[position + 1] |= instr.falls_through() && instr.callee().is_none();
                match instr {
                    Instr::Try { first, .. } => is_reached[position + first as usize] = true,
                    _ => instr.for_each_target(|&mut it| is_reached[position + it as usize] = true),
                }
            }
        }
        if recurses {
            let (head, places) = (self.new_block(false), self.loop_places(pred));
            let base = self.fetch(Place::HeapBase);
            let mut values = vec![self.path.machine, base];
            values.extend(places.iter().map(|&place| self.fetch(place)));
            self.branch(head, &values);
            self.enter(head);
            self.path.machine = self.param(head);
            for place in [Place::HeapBase].into_iter().chain(places) {
                let value = self.param(head);
                self.hold(place, value, Kind::Any, place != Place::HeapBase);
            }
            self.recursion = Some((pred, head));
        }
    }

    pub(super) fn call(&mut self, pred: PredId, arity: u16, dst: &[Loc], src: &[Loc]) {
        let instr = self.instrs[self.here];
        self.calls.push(instr);
        let fuel = self.field(FUEL);
        let fuel = self.add(fuel, -1);
        let is_empty = self.is(fuel, IntCC::SignedLessThan, 0);
        self.bail_if(is_empty);
        self.set_field(FUEL, fuel);
        self.copy(dst, src);
        match instr {
            Instr::LeaveExecute { .. } | Instr::Move2AndLeaveExecute { .. } => _ = self.pop_frame(),
            _ if instr.falls_through() => self.set_field(CONTINUATION, self.address(self.next)),
            _ => {}
        }
        let head = self.recursion.filter(|it| it.0 == pred && !self.path.has_run_builtin);
        if head.is_none() || self.path.has_tried {
            let level = self.field(self.vectors.choices.length);
            self.set_field(CUT_LEVEL, level);
        }
        let mut arguments = (0..arity).fold(0, |all, register| all | 1 << register);
        if let Some((_, head)) = head {
            let (places, mut values) = (self.loop_places(pred), Vec::new());
            for &place in &places {
                if let Place::At(loc) = place {
                    values.push(self.read(loc));
                    arguments &= !(1 << loc.0);
                }
            }
            self.flush_registers(arguments & self.live_before[0]);
            match places.last() {
                Some(Place::HeapTop) => values.push(self.fetch(Place::HeapTop)),
                _ => self.flush(0),
            }
            values.splice(0..0, [self.path.machine, self.fetch(Place::HeapBase)]);
            return self.branch(head, &values);
        }
        self.flush(arguments);
        let entries = self.field(self.vectors.entries.items);
        let entry = self.load(entries, i64::from(pred.0) * WORD);
        let callee = &self.machine.program.db[pred];
        if matches!(callee.definition, Definition::Imported { .. }) {
            let from_program = !self.machine.program.db[callee.module].is_library;
            self.follow_import(entries, entry, from_program);
        }
        self.go_to_entry(entry);
    }

    /// Does what the instruction at `entry` would, if it only forwards the call.
    fn follow_import(&mut self, entries: Value, entry: Value, from_program: bool) {
        let found = self.load_byte(entry);
        let forwards = self.equals(found, FORWARD);
        self.when(forwards, |this| {
            let mut half =
                |offset| this.cursor.ins().uload32(MemFlagsData::trusted(), entry, offset);
            let (target, meta) = (half(FORWARD_TARGET), half(FORWARD_META));
            this.when(meta, |this| this.go_to_entry(entry));
            if from_program {
                this.set_field(PROGRAM_SITE, this.address(this.here));
            }
            let offset = this.shift_left(target, TAG_BITS);
            let place = this.add(entries, offset);
            let entry = this.load(place, 0);
            this.go_to_entry(entry);
        });
    }

    fn go_to_entry(&mut self, entry: Value) {
        self.enter_if_native(entry, ENTER);
        // Only the entries that are not compiled look at it.
        self.set_field(CALL_SITE, self.address(self.here));
        self.leave(entry);
    }

    pub(super) fn builtin(&mut self) {
        let nothing = self.cell(Cell::NIL);
        let reply =
            self.assist(assist::builtin, self.here, [nothing; 2], self.live_before[self.here]);
        self.path.has_run_builtin = true;
        let has_failed = self.equals(reply, NO as i64);
        self.when(has_failed, Self::fail);
    }

    /// Gives `dst` the level in `field`.
    pub(super) fn put_level(&mut self, dst: Loc, field: usize) {
        let level = self.field(field);
        let level = self.tagged(level);
        self.write(dst, level, Kind::Int);
    }

    /// The address of the choice point at `level`.
    fn choice_at(&mut self, level: Value) -> Value {
        let (choices, offset) =
            (self.field(self.vectors.choices.items), self.multiply(level, CHOICE));
        self.add(choices, offset)
    }

    /// Removes the choice point at `level`, whose address is `choice`, and the newer ones.
    fn drop_choices(&mut self, level: Value, choice: Value) {
        let saved = self.load(choice, choice!(saved));
        self.set_field(self.vectors.saved.length, saved);
        self.set_field(self.vectors.choices.length, level);
        let (top, floor) = (self.load(choice, choice!(heap_top) - CHOICE), self.field(HEAP_FLOOR));
        let boundary = self.greatest(top, floor);
        self.set_field(HEAP_BOUNDARY, boundary);
        let boundary = self.load(choice, choice!(stack_top) - CHOICE);
        self.set_field(STACK_BOUNDARY, boundary);
    }

    pub(super) fn cut(&mut self, level: Option<Loc>) {
        let level = match level {
            Some(loc) => {
                let level = self.int_or_bail(loc);
                self.shift_right(level, TAG_BITS)
            }
            None => self.field(CUT_LEVEL),
        };
        let count = self.field(self.vectors.choices.length);
        let has_work = self.is(level, IntCC::UnsignedLessThan, count);
        self.when(has_work, |this| {
            let guarded = this.field(GUARDED_BELOW);
            let is_guarded = this.is(level, IntCC::UnsignedLessThan, guarded);
            this.bail_if(is_guarded);
            let choice = this.choice_at(level);
            this.drop_choices(level, choice);
            this.path.has_tried = true;
            this.go_on();
        });
        self.go_on();
    }

    pub(super) fn try_(&mut self, first: Offset, second: Offset, saved: u16) {
        let (choices, registers) = (self.vectors.choices, self.vectors.saved);
        let (level, capacity) = (self.field(choices.length), self.field(choices.capacity));
        let is_full = self.equals(level, capacity);
        self.bail_if(is_full);
        let start = self.field(registers.length);
        if saved > 0 {
            let (end, capacity) =
                (self.add(start, i64::from(saved)), self.field(registers.capacity));
            let is_full = self.is(end, IntCC::UnsignedGreaterThan, capacity);
            self.bail_if(is_full);
            self.set_field(registers.length, end);
            let address = self.item(registers.items, start);
            let live = self.live_before[self.here + second as usize];
            for register in 0..usize::from(saved) {
                let is_live = live.checked_shr(register as u32).is_some_and(|it| it & 1 == 1);
                let value =
                    if is_live { self.read(Loc::register(register)) } else { self.cell(Cell::NIL) };
                self.store(address, register as i64 * WORD, value);
            }
        }
        let (choice, higher) = (self.choice_at(level), self.add(level, 1));
        self.set_field(choices.length, higher);
        self.store(choice, choice!(saved), start);
        self.store(choice, choice!(alternative), self.address(self.here + second as usize));
        for (offset, field) in
            [(choice!(continuation), CONTINUATION), (choice!(trail_top), self.vectors.trail.length)]
        {
            let value = self.field(field);
            self.store(choice, offset, value);
        }
        // A failure stores nothing, and must not find the heap shorter than this choice point does.
        self.store_place(Place::HeapTop);
        let top = self.fetch(Place::HeapTop);
        let top = self.shift_right(top, TAG_BITS);
        self.store(choice, choice!(heap_top), top);
        self.set_field(HEAP_BOUNDARY, top);
        let (frame, boundary) = (self.field(FRAME), self.field(STACK_BOUNDARY));
        let boundary = self.greatest(frame, boundary);
        self.store(choice, choice!(frame), frame);
        self.store(choice, choice!(stack_top), boundary);
        self.set_field(STACK_BOUNDARY, boundary);
        self.path.has_tried = true;
        self.jump(first);
    }

    pub(super) fn fail(&mut self) {
        let machine = self.path.machine;
        if let Some(block) = self.failure {
            return self.branch(block, &[machine]);
        }
        let block = self.new_block(false);
        self.failure = Some(block);
        self.branch(block, &[machine]);
        self.on(self.path.clone(), |this| {
            this.enter(block);
            this.path.machine = this.param(block);
            let count = this.field(this.vectors.choices.length);
            let beyond = this.choice_at(count);
            let alternative = this.load(beyond, choice!(alternative) - CHOICE);
            this.enter_if_native(alternative, RETRY);
            this.leave(BACKTRACK.address());
        });
    }

    /// Returns to the state of the newest choice point, which is this alternative's own.
    pub(super) fn retry(&mut self, saved: u16) {
        let count = self.field(self.vectors.choices.length);
        let level = self.add(count, -1);
        let choice = self.choice_at(level);
        self.undo_trail(choice);
        self.path.forget_all();
        let (top, floor) = (self.load(choice, choice!(heap_top)), self.field(HEAP_FLOOR));
        let top = self.greatest(top, floor);
        let top = self.shift_left(top, TAG_BITS);
        self.hold(Place::HeapTop, top, Kind::Any, true);
        for (offset, field) in [(choice!(frame), FRAME), (choice!(continuation), CONTINUATION)] {
            let value = self.load(choice, offset);
            self.set_field(field, value);
        }
        self.set_field(CUT_LEVEL, level);
        let live = self.live_before[self.here];
        if live != 0 {
            let start = self.load(choice, choice!(saved));
            let address = self.item(self.vectors.saved.items, start);
            for register in (0..u128::BITS as usize).filter(|it| live >> it & 1 == 1) {
                let value = self.load(address, register as i64 * WORD);
                self.write(Loc::register(register), value, Kind::Any);
            }
        }
        let is_probe = |it: &Instr| matches!(it, Instr::Probe { .. } | Instr::Enter { .. });
        let next = self.next + usize::from(is_probe(&self.instrs[self.next]));
        match self.instrs[next] {
            // The choice point that this would make is the same but for its alternative.
            Instr::Try { first, second, saved: same } if same == saved => {
                self.store(choice, choice!(alternative), self.address(next + second as usize));
                self.go_to(next + first as usize);
            }
            _ => {
                self.drop_choices(level, choice);
                self.go_on();
            }
        }
    }

    fn undo_trail(&mut self, choice: Value) {
        let trail = self.vectors.trail;
        let (length, wanted) = (self.field(trail.length), self.load(choice, choice!(trail_top)));
        let head = self.new_block(false);
        self.branch(head, &[length]);
        self.enter(head);
        let length = self.param(head);
        let has_more = self.differs(length, wanted);
        self.when(has_more, |this| {
            let shorter = this.add(length, -1);
            let entry = this.item(trail.items, shorter);
            let var = this.load(entry, 0);
            let is_other = this.lacks_tag(var, Tag::Ref);
            let other = this.fork_rarely(is_other);
            this.on(other, |this| {
                this.set_field(trail.length, length);
                this.leave(BACKTRACK.address());
            });
            let base = this.fetch(Place::HeapBase);
            let address = this.add(base, var);
            this.store(address, 0, var);
            this.branch(head, &[shorter]);
        });
        self.set_field(trail.length, wanted);
    }
}
