//! What is known on one path through a function, and how paths part, meet and end.
//!
//! A register that is written is stored only when the path leaves the function, and only if it is
//! still needed. A slot is stored at once.

use super::words::{TAG_BITS, WORD, Word};
use super::{Registers, Translator};
use crate::compile::Loc;
use crate::machine::native::assist::{Assistant, LEAVE};
use crate::machine::native::layout::{DIVERSION, FRAME, HEAP_TOP};
use crate::term::{Cell, Functor};
use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::{Block, BlockArg, Function, InstBuilder, Value, types};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    At(Loc),
    /// The address of the heap's first cell, and the offset in bytes of its top.
    HeapBase,
    HeapTop,
    /// The address after the current frame.
    FrameEnd,
}

/// What is known of a term. All but `Any` are dereferenced.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Any,
    Bound,
    Int,
    Const(Cell),
    Compound(Functor),
    /// The value is the float itself, for which there is room on the heap.
    Unboxed,
}

impl Kind {
    pub fn is_int(self) -> bool {
        self == Kind::Int || matches!(self, Kind::Const(value) if value.is_int())
    }

    fn or(self, other: Kind) -> Kind {
        match (self, other) {
            _ if self == other => self,
            _ if self.is_int() && other.is_int() => Kind::Int,
            (Kind::Any, _) | (_, Kind::Any) => Kind::Any,
            _ => Kind::Bound,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Held {
    /// Nothing for a constant, or if it must be loaded.
    pub value: Option<Value>,
    pub kind: Kind,
    /// Whether its place in memory has an older value.
    pub is_dirty: bool,
}

const UNKNOWN: Held = Held { value: None, kind: Kind::Any, is_dirty: false };

#[derive(Clone)]
pub struct Path {
    block: Block,
    pub machine: Value,
    held: Vec<(Place, Held)>,
    /// How many cells the heap is known to have room for.
    pub room: usize,
    /// Whether the predicate's entry, and the level for its cuts, may have changed.
    pub has_run_builtin: bool,
    pub has_tried: bool,
    /// Such a path adapts to the others where they meet.
    is_cold: bool,
}

impl Path {
    pub fn first(function: &mut Function) -> Path {
        let block = function.dfg.make_block();
        function.layout.append_block(block);
        let machine = function.dfg.append_block_param(block, types::I64);
        let (has_run_builtin, has_tried, is_cold) = Default::default();
        Path { block, machine, held: Vec::new(), room: 0, has_run_builtin, has_tried, is_cold }
    }

    pub fn get(&self, place: Place) -> Held {
        self.held.iter().find(|(at, _)| *at == place).map_or(UNKNOWN, |(_, held)| *held)
    }

    pub fn set(&mut self, place: Place, held: Held) {
        match self.held.iter_mut().find(|(at, _)| *at == place) {
            Some((_, old)) => *old = held,
            None => self.held.push((place, held)),
        }
    }

    pub fn unboxed_count(&self) -> usize {
        self.held.iter().filter(|(_, held)| held.kind == Kind::Unboxed).count()
    }

    pub fn forget_frame(&mut self) {
        self.held.retain(|(place, _)| !is_slot(*place) && *place != Place::FrameEnd);
    }

    pub fn forget_all(&mut self) {
        self.held.clear();
    }

    fn keep_only(&mut self, live: Registers) {
        self.held.retain(|&(place, _)| match place {
            Place::At(loc) if !loc.is_slot() => live >> loc.0 & 1 == 1,
            _ => true,
        });
    }
}

fn is_slot(place: Place) -> bool {
    matches!(place, Place::At(loc) if loc.is_slot())
}

impl Translator<'_> {
    pub(super) fn live_after(&self) -> Registers {
        self.live_before[self.next]
    }

    pub(super) fn kind(&self, loc: Loc) -> Kind {
        self.path.get(Place::At(loc)).kind
    }

    /// The base and the offset of a location in memory.
    fn home(&mut self, loc: Loc) -> (Value, i64) {
        // The registers never move.
        let registers = self.machine.registers.as_ptr().expose_provenance() as i64;
        let base = if loc.is_slot() { self.fetch(Place::FrameEnd) } else { registers.value(self) };
        (base, i64::from(loc.0) * WORD)
    }

    pub(super) fn fetch(&mut self, place: Place) -> Value {
        let mut held = self.path.get(place);
        let value = match (held.kind, held.value, place) {
            (Kind::Const(value), ..) => return self.cell(value),
            (Kind::Unboxed, Some(float), _) => {
                held.kind = Kind::Bound;
                self.boxed(float)
            }
            (_, Some(value), _) => return value,
            (.., Place::At(loc)) => {
                let (base, offset) = self.home(loc);
                self.load(base, offset)
            }
            (.., Place::HeapBase) => self.field(self.vectors.heap.items),
            (.., Place::HeapTop) => {
                let index = self.field(HEAP_TOP);
                self.shift_left(index, TAG_BITS)
            }
            (.., Place::FrameEnd) => {
                let index = self.field(FRAME);
                self.item(self.vectors.stack.items, index)
            }
        };
        self.path.set(place, Held { value: Some(value), ..held });
        value
    }

    pub(super) fn read(&mut self, loc: Loc) -> Value {
        self.fetch(Place::At(loc))
    }

    pub(super) fn hold(&mut self, place: Place, value: Value, kind: Kind, is_dirty: bool) {
        let value = (!matches!(kind, Kind::Const(_))).then_some(value);
        self.path.set(place, Held { value, kind, is_dirty });
    }

    pub(super) fn write(&mut self, loc: Loc, value: Value, kind: Kind) {
        self.hold(Place::At(loc), value, kind, true);
        if loc.is_slot() {
            self.store_place(Place::At(loc));
        }
    }

    pub(super) fn write_const(&mut self, loc: Loc, value: Cell) {
        self.write(loc, self.path.machine, Kind::Const(value));
    }

    /// Notes that `loc` leads to `value`. A slot must keep what it has, for backtracking.
    pub(super) fn learn(&mut self, loc: Loc, value: Value, kind: Kind) {
        let old = self.path.get(Place::At(loc));
        let is_dirty = !loc.is_slot() && (old.is_dirty || old.kind == Kind::Any);
        self.hold(Place::At(loc), value, kind, is_dirty);
    }

    pub(super) fn copy(&mut self, dst: &[Loc], src: &[Loc]) {
        for (&dst, &src) in dst.iter().zip(src) {
            let value = self.read(src);
            self.write(dst, value, self.kind(src));
        }
    }

    pub(super) fn store_place(&mut self, place: Place) {
        if !self.path.get(place).is_dirty {
            return;
        }
        let value = self.fetch(place);
        if let Place::At(loc) = place {
            let (base, offset) = self.home(loc);
            self.store(base, offset, value);
        } else {
            let index = self.shift_right(value, TAG_BITS);
            self.set_field(HEAP_TOP, index);
        }
        self.path.set(place, Held { is_dirty: false, ..self.path.get(place) });
    }

    /// Puts the `live` registers and the heap's top in memory.
    pub(super) fn flush(&mut self, live: Registers) {
        self.flush_registers(live);
        // Last, since boxing a float moves it.
        self.store_place(Place::HeapTop);
    }

    pub(super) fn flush_registers(&mut self, live: Registers) {
        self.path.keep_only(live);
        let registers = self.machine.registers.as_ptr().expose_provenance() as i64;
        let mut base = None;
        for (place, held) in self.path.held.clone() {
            if let (Place::At(loc), true) = (place, held.is_dirty) {
                let value = self.fetch(place);
                let base = *base.get_or_insert_with(|| registers.value(self));
                self.store(base, i64::from(loc.0) * WORD, value);
                self.path.set(place, Held { is_dirty: false, ..self.path.get(place) });
            }
        }
    }

    pub(super) fn new_block(&mut self, is_cold: bool) -> Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        if is_cold {
            self.cursor.func.layout.set_cold(block);
        }
        block
    }

    pub(super) fn block_like_this(&mut self) -> Block {
        self.new_block(self.path.is_cold)
    }

    /// A rare path with this one's knowledge, from `block` on.
    pub(super) fn cold_path(&self, block: Block) -> Path {
        Path { block, is_cold: true, ..self.path.clone() }
    }

    pub(super) fn param(&mut self, block: Block) -> Value {
        self.cursor.func.dfg.append_block_param(block, types::I64)
    }

    /// Goes on with the same knowledge in `block`.
    pub(super) fn enter(&mut self, block: Block) {
        self.path.block = block;
        self.cursor.goto_bottom(block);
    }

    pub(super) fn resume(&mut self, path: Path) {
        self.cursor.goto_bottom(path.block);
        self.path = path;
    }

    pub(super) fn branch(&mut self, block: Block, values: &[Value]) {
        let args: Vec<BlockArg> = values.iter().map(|&value| value.into()).collect();
        self.cursor.ins().jump(block, &args);
    }

    /// Goes on where `condition` is zero, and gives the path on which it is not.
    pub(super) fn fork(&mut self, condition: Value) -> Path {
        self.fork_as(condition, self.path.is_cold)
    }

    pub(super) fn fork_rarely(&mut self, condition: Value) -> Path {
        self.fork_as(condition, true)
    }

    fn fork_as(&mut self, condition: Value, is_cold: bool) -> Path {
        let (own, block) = (self.block_like_this(), self.new_block(is_cold));
        self.cursor.ins().brif(condition, block, &[], own, &[]);
        self.enter(own);
        Path { block, is_cold, ..self.path.clone() }
    }

    /// Lets `end` finish another path.
    pub(super) fn on(&mut self, path: Path, end: impl FnOnce(&mut Self)) {
        let own = self.path.clone();
        self.resume(path);
        end(self);
        self.resume(own);
    }

    pub(super) fn when(&mut self, condition: Value, end: impl FnOnce(&mut Self)) {
        let path = self.fork(condition);
        self.on(path, end);
    }

    /// The block that has the emulator run this instruction from its start. So whatever native
    /// code has done of it by then must bear being done again.
    fn bail_block(&mut self) -> Block {
        if let Some(block) = self.bail {
            return block;
        }
        let block = self.new_block(true);
        self.on(Path { block, ..self.before.clone() }, |this| {
            this.flush(this.live_before[this.here]);
            this.leave(this.address(this.here));
        });
        *self.bail.insert(block)
    }

    pub(super) fn bail(&mut self) {
        let block = self.bail_block();
        self.branch(block, &[]);
    }

    pub(super) fn bail_if(&mut self, condition: Value) {
        let (bail, own) = (self.bail_block(), self.block_like_this());
        self.cursor.ins().brif(condition, bail, &[], own, &[]);
        self.enter(own);
    }

    /// Returns to the emulator, with nothing more put in memory.
    pub(super) fn leave(&mut self, address: impl Word) {
        let address = address.value(self);
        self.cursor.ins().return_(&[address]);
    }

    /// Calls `assistant` on the instruction at `position`, and gives its reply. Nothing is kept in
    /// the processor's registers across it, which every path would pay for.
    pub(super) fn assist(
        &mut self,
        assistant: Assistant,
        position: usize,
        [left, right]: [Value; 2],
        live: Registers,
    ) -> Value {
        self.flush(live);
        let code = (assistant as usize as i64).value(self);
        let args = [self.path.machine, self.address(position).value(self), left, right];
        let call = self.cursor.ins().call_indirect(self.assist_signature, code, &args);
        let &[reply, machine] = self.cursor.func.dfg.inst_results(call) else {
            unreachable!("its signature has two results")
        };
        (self.path.machine, self.path.room) = (machine, 0);
        self.path.held.retain(|(place, _)| matches!(place, Place::At(loc) if !loc.is_slot()));
        self.path.held.iter_mut().for_each(|(_, held)| held.value = None);
        let must_leave = self.equals(reply, LEAVE as i64);
        let leaving = self.fork_rarely(must_leave);
        self.on(leaving, |this| {
            let address = this.field(DIVERSION);
            this.leave(address);
        });
        reply
    }

    /// Makes one path of several, on which only the `live` registers count.
    pub(super) fn join(&mut self, mut paths: Vec<Path>, live: Registers) {
        paths.iter_mut().for_each(|path| path.keep_only(live));
        if let [only] = &paths[..] {
            return self.resume(only.clone());
        }
        let is_cold = paths.iter().all(|path| path.is_cold);
        let mut places = Vec::new();
        for &(place, _) in paths.iter().flat_map(|path| &path.held) {
            places.extend((!places.contains(&place)).then_some(place));
        }
        let is_at_hand = |held: Held| held.value.is_some() || matches!(held.kind, Kind::Const(_));
        let mut kinds = Vec::new();
        // The heap's top comes last, since boxing a float moves it.
        places.retain(|&place| place != Place::HeapTop);
        for place in places.into_iter().chain([Place::HeapTop]) {
            let kind = paths.iter().map(|path| path.get(place).kind).reduce(Kind::or);
            let kind = kind.expect("some path leads here");
            let may_load = |path: &Path| path.is_cold && !is_cold && !is_slot(place);
            let is_kept = paths.iter().all(|path| is_at_hand(path.get(place)) || may_load(path));
            let mut values = Vec::new();
            for path in &mut paths {
                self.resume(path.clone());
                match kind {
                    Kind::Const(_) => {}
                    Kind::Unboxed => values.extend(path.get(place).value),
                    _ if is_kept => values.push(self.fetch(place)),
                    _ => self.store_place(place),
                }
                *path = self.path.clone();
            }
            if is_kept || !is_slot(place) {
                kinds.push((place, kind, values));
            }
        }
        let mut joined = Path {
            block: self.new_block(is_cold),
            held: Vec::new(),
            room: paths.iter().map(|path| path.room).min().unwrap_or(0),
            has_run_builtin: paths.iter().any(|path| path.has_run_builtin),
            has_tried: paths.iter().any(|path| path.has_tried),
            is_cold,
            ..paths[0]
        };
        let mut args = vec![Vec::new(); paths.len()];
        let mut merge = |this: &mut Self, values: &[Value]| {
            let &first = values.first()?;
            if values.iter().all(|&value| value == first) {
                return Some(first);
            }
            args.iter_mut().zip(values).for_each(|(args, &value)| args.push(value));
            let dfg = &mut this.cursor.func.dfg;
            Some(dfg.append_block_param(joined.block, dfg.value_type(first)))
        };
        let machines: Vec<_> = paths.iter().map(|path| path.machine).collect();
        joined.machine = merge(self, &machines).unwrap_or(joined.machine);
        for (place, kind, values) in kinds {
            let is_dirty = paths.iter().any(|path| path.get(place).is_dirty);
            joined.held.push((place, Held { value: merge(self, &values), kind, is_dirty }));
        }
        for (path, args) in paths.into_iter().zip(args) {
            self.resume(path);
            self.branch(joined.block, &args);
        }
        self.resume(joined);
    }
}
