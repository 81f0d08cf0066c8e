//! The loop that runs instructions.
//!
//! Only the common case of each instruction is here. Anything else is a method that gives the
//! address to go on at.

use super::dispatch::dispatch_loop;
use super::steps::{both_ints, each_argument, fetch, on_small, tagged, unreachable_in_code};
use super::{Machine, Outcome, Purpose};
use crate::arithmetic::{Binary, Unary};
use crate::compile::{Address, Instr};
use crate::term::{Cell, Tag, words_clash};
use std::ops::ControlFlow::{self, Break, Continue};

impl Machine {
    /// Runs from `start` until an answer is found (true) or the query is over (false).
    pub(super) fn run(&mut self, mut start: Address) -> bool {
        loop {
            match self.run_out_of_fuel(start) {
                Continue(address) => start = self.safe_point(address),
                Break(succeeded) => return succeeded,
            }
        }
    }

    /// It returns at each safe point, as a browser's optimised code only takes over at a call.
    #[inline(never)]
    fn run_out_of_fuel(&mut self, start: Address) -> ControlFlow<bool, Address> {
        let (mut here, mut at) = (start, self.locations());

        dispatch_loop!(again, again_rarely, {
            /// Goes on at an address that a method gave, which may have changed the frame.
            macro_rules! divert {
                ($address:expr) => {{
                    here = $address;
                    at = self.locations();
                    again_rarely!()
                }};
            }
            /// The same, where that is the common case.
            macro_rules! resume {
                ($address:expr) => {{
                    here = $address;
                    at = self.locations();
                    again!()
                }};
            }
            macro_rules! jump {
                ($address:expr) => {{
                    here = $address;
                    again!()
                }};
            }
            /// Goes on to the next instruction, as an arm that simply ends does more slowly.
            macro_rules! step {
                ($($work:expr)?) => {{
                    $($work;)?
                    jump!(here.next())
                }};
            }
            macro_rules! deref {
                ($loc:expr) => {
                    self.heap.deref(at.get($loc))
                };
            }
            macro_rules! register {
                ($loc:expr) => {
                    self.heap.deref(at.registers_only().get($loc))
                };
            }
            /// Runs the pending wake-ups before an instruction that could tell if they had not.
            macro_rules! wake_first {
                () => {
                    if self.has_pending() {
                        divert!(self.wake(here))
                    }
                };
            }
            macro_rules! count_inference {
                () => {
                    self.fuel -= 1;
                    if self.fuel < 0 {
                        return Continue(here);
                    }
                };
            }
            /// A call: the moves that are fused with it, then what it does about returning.
            macro_rules! call {
                ($pred:expr, $dst:expr, $src:expr, $returning:expr) => {{
                    count_inference!();
                    at.copy($dst, $src);
                    $returning;
                    self.call_site = here;
                    self.cut_level = self.choices.len();
                    jump!(self.entry($pred))
                }};
            }
            macro_rules! test {
                ($holds:expr, $otherwise:expr) => {
                    if $holds { step!() } else { jump!(here.jump($otherwise)) }
                };
            }
            macro_rules! or_divert {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(address) => divert!(address),
                    }
                };
            }
            macro_rules! binary {
                ($function:expr, $dst:expr, $left:expr, $right:expr) => {{
                    let (left, right) = self.operands($left, $right);
                    let value = match on_small($function, left, right) {
                        Some(value) => value,
                        None => or_divert!(self.apply2($function, left, right, here)),
                    };
                    step!(at.set($dst, value))
                }};
            }
            macro_rules! compare {
                ($orders:expr, $left:expr, $right:expr, $otherwise:expr) => {{
                    let (left, right) = self.operands($left, $right);
                    let holds = match both_ints(left, right) {
                        true => $orders.holds_of(tagged(left), tagged(right)),
                        false => or_divert!(self.compare_values($orders, left, right, here)),
                    };
                    test!(holds, $otherwise)
                }};
            }
            macro_rules! guard {
                ($left:expr, $right:expr, $targets:expr) => {{
                    let (left, right) = ($left, $right);
                    if both_ints(left, right) {
                        if tagged(left) < tagged(right) {
                            jump!(here.jump($targets[0]))
                        }
                        if tagged(left) > tagged(right) {
                            jump!(here.jump($targets[2]))
                        }
                        jump!(here.jump($targets[1]))
                    }
                }};
            }
            macro_rules! cut {
                ($level:expr) => {{
                    wake_first!();
                    let level = $level;
                    if level < self.guarded_below {
                        divert!(self.cut_through_guards(level, here.next()))
                    }
                    step!(self.drop_choices(level))
                }};
            }

            'fail: {
                macro_rules! require {
                    ($holds:expr) => {
                        if !$holds {
                            break 'fail;
                        }
                    };
                }
                macro_rules! get_list {
                    ($at:expr, $src:expr, $args:expr, $fresh:expr) => {{
                        let term = self.heap.deref($at.get($src));
                        if term.tag() == Tag::List {
                            require!(self.read_two($at, term.index(), $args, $fresh));
                        } else {
                            require!(term.is_var());
                            let list = self.put_list($at, $args, $fresh);
                            self.bind(term, list);
                        }
                        step!()
                    }};
                }
                match *fetch(&here) {
                    Instr::Enter { code } => {
                        if !self.has_pending() {
                            resume!(self.run_native(code))
                        }
                    }
                    Instr::Retry { saved, code } => {
                        self.push_choice(here, saved.into());
                        resume!(self.run_native(code))
                    }
                    Instr::Probe { arrival, hits } => step!(self.probe(here, arrival, hits)),

                    Instr::Move { dst, src } => step!(at.set(dst, at.get(src))),
                    Instr::Move2 { dst, src } => step!(at.copy(dst, src)),
                    Instr::Move3 { dst, src } => step!(at.copy(dst, src)),
                    Instr::PutVar { dst, copy } => {
                        let var = self.heap.new_var();
                        at.set(dst, var);
                        step!(at.set(copy, var))
                    }
                    Instr::PutConst { dst, value } => step!(at.set(dst, value)),
                    Instr::PutFloat { dst, bits } => {
                        at.set(dst, self.heap.float(f64::from_bits(bits)))
                    }
                    Instr::PutRecord { dst, address } => at.set(dst, self.put_record(address)),
                    Instr::PutList { dst, fresh, args } => {
                        step!(at.set(dst, self.put_list(at, args, fresh)))
                    }
                    Instr::PutPair { dst, fresh, args, functor } => {
                        step!(at.set(dst, self.put_pair(at, functor, args, fresh)))
                    }
                    Instr::PutStruct { dst, functor } => {
                        let term = self.new_struct(functor);
                        at.set(dst, term);
                        step!(self.fill_struct(at, &mut here, term, functor))
                    }

                    Instr::Unify { left, right } => {
                        step!(require!(self.unify_freely(at.get(left), at.get(right))))
                    }
                    Instr::GetConst { src, value } => {
                        step!(require!(self.unify_const(at.get(src), value)))
                    }
                    Instr::GetListNewNew { src, args } => {
                        get_list!(at.registers_only(), src, args, 0b11)
                    }
                    Instr::GetListOldNew { src, args } => {
                        get_list!(at.registers_only(), src, args, 0b10)
                    }
                    Instr::GetList { src, fresh, args } => get_list!(at, src, args, fresh),
                    Instr::GetPair { src, fresh, args, functor } => {
                        let term = deref!(src);
                        if term.tag() == Tag::Struct {
                            require!(self.heap.struct_functor(term) == functor);
                            require!(self.read_two(at, term.index() + 1, args, fresh));
                        } else {
                            require!(term.is_var());
                            let pair = self.put_pair(at, functor, args, fresh);
                            self.bind(term, pair);
                        }
                        step!()
                    }
                    Instr::GetStruct { src, functor } => {
                        let term = deref!(src);
                        if term.tag() == Tag::Struct {
                            require!(self.heap.struct_functor(term) == functor);
                            require!(each_argument(
                                &mut here,
                                functor.arity(),
                                |position, loc, fresh| {
                                    self.read_argument(at, term.index() + 1 + position, loc, fresh)
                                }
                            ));
                        } else {
                            require!(term.is_var());
                            let structure = self.new_struct(functor);
                            self.fill_struct(at, &mut here, structure, functor);
                            self.bind(term, structure);
                        }
                        step!()
                    }

                    Instr::Add { dst, left, right } => {
                        binary!(Binary::Add, dst, at.get(left), at.get(right))
                    }
                    Instr::AddInt { dst, left, right } => {
                        binary!(Binary::Add, dst, at.get(left), Cell::int(right.into()))
                    }
                    Instr::Subtract { dst, left, right } => {
                        binary!(Binary::Subtract, dst, at.get(left), at.get(right))
                    }
                    Instr::Multiply { dst, left, right } => {
                        binary!(Binary::Multiply, dst, at.get(left), at.get(right))
                    }
                    Instr::Apply2 { function, dst, left, right } => {
                        binary!(function, dst, at.get(left), at.get(right))
                    }
                    Instr::Apply2Int { function, dst, left, right } => {
                        binary!(function, dst, at.get(left), Cell::int(right.into()))
                    }
                    Instr::Apply1 { function, dst, src } => {
                        let operand = deref!(src);
                        let quick = operand.as_int().and_then(|value| match function {
                            Unary::Plus => Some(operand),
                            Unary::Negate => Cell::try_int(-value),
                            Unary::Abs => Cell::try_int(value.abs()),
                            _ => None,
                        });
                        let value = match quick {
                            Some(value) => value,
                            None => {
                                or_divert!(self.apply1(function, operand, here))
                            }
                        };
                        at.set(dst, value);
                    }

                    Instr::Compare { orders, left, right, otherwise } => {
                        compare!(orders, at.get(left), at.get(right), otherwise)
                    }
                    Instr::CompareInt { orders, left, right, otherwise } => {
                        compare!(orders, at.get(left), Cell::int(right.into()), otherwise)
                    }
                    Instr::Order { orders, left, right, otherwise } => {
                        wake_first!();
                        test!(self.in_order(orders, deref!(left), deref!(right)), otherwise)
                    }
                    Instr::Test { test, src, otherwise } => {
                        wake_first!();
                        test!(test.holds(&self.heap, deref!(src)), otherwise)
                    }
                    Instr::MayUnify { left, right, otherwise } => {
                        test!(!words_clash(deref!(left), deref!(right)), otherwise)
                    }
                    Instr::Inspect { what, dst, left, right, otherwise } => {
                        wake_first!();
                        match self.inspect(what, deref!(left), deref!(right)) {
                            Some(value) => step!(at.set(dst, value)),
                            None => jump!(here.jump(otherwise)),
                        }
                    }

                    Instr::Switch { src, var, list, cases } => {
                        let term = register!(src);
                        at.registers_only().set(src, term);
                        if term.tag() == Tag::List {
                            jump!(here.jump(list))
                        }
                        jump!(self.switch_on_other(here, term, var, cases))
                    }
                    Instr::SwitchAndGetList { src, var, list, cases } => {
                        let term = register!(src);
                        if term.tag() != Tag::List {
                            at.registers_only().set(src, term);
                            jump!(self.switch_on_other(here, term, var, cases))
                        }
                        here = here.jump(list);
                        let Instr::GetListNewNew { args, .. } = *fetch(&here) else {
                            unreachable_in_code()
                        };
                        let parts = [0, 1].map(|offset| self.heap.at(term, Tag::List, offset));
                        at.registers_only().set(args[0], parts[0]);
                        step!(at.registers_only().set(args[1], parts[1]))
                    }
                    Instr::Guard { left, right, targets } => {
                        guard!(register!(left), register!(right), targets)
                    }
                    Instr::GuardInt { left, right, targets } => {
                        guard!(register!(left), Cell::int(right.into()), targets)
                    }
                    Instr::Match { left, right, targets } => {
                        let (left, right) = (register!(left), register!(right));
                        if left == right {
                            jump!(here.jump(targets[0]))
                        }
                        test!(!self.heap.clash(left, right), targets[1])
                    }
                    Instr::Load { dst, src, offset } => {
                        let part = self.heap.get(register!(src).index() + usize::from(offset));
                        step!(at.registers_only().set(dst, part))
                    }
                    Instr::Args { .. } | Instr::Case { .. } => unreachable_in_code(),

                    Instr::Try { first, second, saved } => {
                        wake_first!();
                        self.push_choice(here.jump(second), saved.into());
                        jump!(here.jump(first))
                    }
                    Instr::GetLevel { dst } => at.set(dst, Cell::size(self.cut_level)),
                    Instr::Mark { dst } => {
                        wake_first!();
                        step!(at.set(dst, Cell::size(self.choices.len())))
                    }
                    Instr::Cut => cut!(self.cut_level),
                    Instr::CutTo { level } => cut!(deref!(level).int_value() as usize),
                    Instr::SoftCut { level } => {
                        wake_first!();
                        self.soft_cut(at.get(level).int_value() as usize);
                    }
                    Instr::Fail => {
                        wake_first!();
                        break 'fail;
                    }
                    Instr::Backtrack | Instr::CatchPoint => break 'fail,
                    Instr::Jump { target } => jump!(here.jump(target)),

                    Instr::Allocate { size } => step!(at = self.enter_frame(size)),
                    Instr::AllocateAndGetLevel { size, dst } => {
                        at = self.enter_frame(size);
                        step!(at.set(dst, Cell::size(self.cut_level)))
                    }
                    Instr::AllocateAndMove { size, dst, src } => {
                        at = self.enter_frame(size);
                        step!(at.copy([dst], [src]))
                    }
                    Instr::AllocateAndMove2 { size, dst, src } => {
                        at = self.enter_frame(size);
                        step!(at.copy(dst, src))
                    }
                    Instr::Call { pred, .. } => {
                        call!(pred, [], [], self.continuation = here.next())
                    }
                    Instr::MoveAndCall { dst, src, pred, .. } => {
                        call!(pred, [dst], [src], self.continuation = here.next())
                    }
                    Instr::Move2AndCall { dst, src, pred, .. } => {
                        call!(pred, dst, src, self.continuation = here.next())
                    }
                    Instr::Execute { pred, .. } => call!(pred, [], [], {}),
                    Instr::MoveAndExecute { dst, src, pred, .. } => call!(pred, [dst], [src], {}),
                    Instr::LeaveExecute { pred, .. } => {
                        call!(pred, [], [], at = self.leave_frame())
                    }
                    Instr::Move2AndLeaveExecute { dst, src, pred, .. } => {
                        call!(pred, dst, src, at = self.leave_frame())
                    }
                    Instr::Proceed => jump!(self.continuation),
                    Instr::LeaveProceed => {
                        self.pop_frame();
                        resume!(self.continuation)
                    }
                    Instr::Builtin { builtin, module, count, ref args } => {
                        wake_first!();
                        let args = args.map(|loc| at.get(loc));
                        require!(or_divert!(self.run_in_line(
                            builtin,
                            module,
                            &args[..count.into()],
                            here
                        )));
                    }

                    Instr::Link { pred } => divert!(self.link(pred)),
                    Instr::Forward { target, module, meta, from_program } => {
                        self.leave_program(from_program);
                        if meta != 0 {
                            self.qualify_arguments(module, meta);
                        }
                        jump!(self.entry(target))
                    }
                    Instr::Qualify { module, meta } => self.qualify_arguments(module, meta),
                    Instr::Native { builtin, module, from_program } => {
                        self.leave_program(from_program);
                        self.context = module;
                        resume!(self.run_builtin(builtin, here))
                    }
                    Instr::CallGoal { module, arity, from_program } => {
                        self.leave_program(from_program);
                        resume!(self.call_goal(module, arity.into(), here))
                    }
                    Instr::Control { module, functor } => {
                        divert!(self.call_control(module, functor, here))
                    }
                    Instr::Clauses { pred } => {
                        resume!(self.start_search(pred, Cell::NIL, Purpose::Call))
                    }

                    Instr::RetryClauses { pred, saved } => {
                        count_inference!();
                        divert!(self.resume_search(pred, saved.into()))
                    }
                    Instr::RetryNative { saved } => {
                        count_inference!();
                        divert!(self.retry_native(saved.into(), here))
                    }
                    Instr::ResumeNative => {
                        wake_first!();
                        divert!(self.resume_native(here))
                    }
                    Instr::ResumeWoken => divert!(self.resume_woken()),
                    Instr::OncePoint => {
                        let flow = self.end_once(Outcome::Failed);
                        divert!(self.follow(flow, here, None))
                    }
                    Instr::CleanupPoint => divert!(self.clean_up_and_fail()),
                    Instr::Stop { succeeded } => {
                        wake_first!();
                        return Break(succeeded);
                    }
                }
                jump!(here.next())
            }
            resume!(self.backtrack())
        })
    }
}
