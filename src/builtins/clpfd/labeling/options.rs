//! The options of `labeling/2`.

use crate::builtins::arguments::Argument;
use crate::error::{Error, Result};
use crate::fd::{Branching, Order, Selection, Strategy};
use crate::machine::Machine;
use crate::term::{Cell, Number};

const MOST_THREADS: i64 = 1024;

/// A [`Strategy`] as a small integer, to be kept in a choice point.
pub fn pack(Strategy { selection, order, branching, seed, extra_threads }: Strategy) -> Cell {
    let choices = (selection as i64) << 8 | (order as i64) << 4 | branching as i64;
    Cell::int(i64::from(extra_threads) << 44 | i64::from(seed) << 12 | choices)
}

impl Argument for Strategy {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Strategy> {
        let packed = i64::fetch(machine, term)?;
        let field = |shift: u32| (packed >> shift & 15) as usize;
        let strategy = || {
            Some(Strategy {
                selection: *Selection::ALL.get(field(8))?,
                order: *Order::ALL.get(field(4))?,
                branching: *Branching::ALL.get(field(0))?,
                seed: (packed >> 12) as u32,
                extra_threads: (packed >> 44) as u16,
            })
        };
        strategy().ok_or_else(|| Error::domain("labeling_strategy", term))
    }
}

#[derive(Default)]
pub struct Options {
    selection: Option<Selection>,
    order: Option<Order>,
    branching: Option<Branching>,
    seed: Option<u32>,
    threads: Option<u16>,
    pub objectives: Vec<Cell>,
    /// A number of seconds.
    pub time_limit: Option<Cell>,
    /// The whole option, `status(S)`.
    pub status: Option<Cell>,
}

/// Makes a choice that the list of options `all` may make only once.
fn choose<T: PartialEq + Copy>(slot: &mut Option<T>, value: T, all: Cell) -> Result<()> {
    match slot.replace(value) {
        None => Ok(()),
        Some(earlier) if earlier == value => {
            Err(Error::domain("nonrepeating_labeling_options", all))
        }
        Some(_) => Err(inconsistent(all)),
    }
}

fn seconds(machine: &mut Machine, term: Cell) -> Result<Cell> {
    let term = machine.heap.deref(term);
    match Number::fetch(machine, term)?.to_f64() >= 0.0 {
        true => Ok(term),
        false => Err(Error::domain("time_limit", term)),
    }
}

fn thread_count(machine: &mut Machine, term: Cell) -> Result<u16> {
    match i64::fetch(machine, term)? {
        count @ 1..=MOST_THREADS => Ok(count as u16),
        _ => Err(Error::domain("thread_count", term)
            .because(format!("a labeling takes from 1 to {MOST_THREADS} threads"))),
    }
}

fn inconsistent(all: Cell) -> Error {
    Error::domain("consistent_labeling_options", all)
}

impl Argument for Options {
    fn fetch(machine: &mut Machine, all: Cell) -> Result<Options> {
        let mut options = Options::default();
        let Options { selection, order, branching, seed, threads, objectives, time_limit, status } =
            &mut options;
        for option in Vec::<Cell>::fetch(machine, all)? {
            match machine.parts(option) {
                Some(("leftmost" | "first", [])) => choose(selection, Selection::Leftmost, all)?,
                Some(("ff" | "first_fail", [])) => {
                    choose(selection, Selection::SmallestDomain, all)?
                }
                Some(("ffc" | "most_constrained", [])) => {
                    choose(selection, Selection::MostConstrained, all)?
                }
                Some(("min" | "smallest", [])) => choose(selection, Selection::LowestMin, all)?,
                Some(("max" | "largest", [])) => choose(selection, Selection::HighestMax, all)?,
                Some(("free", [])) => choose(selection, Selection::Free, all)?,
                Some(("up" | "indomain_min", [])) => choose(order, Order::Up, all)?,
                Some(("down" | "indomain_max", [])) => choose(order, Order::Down, all)?,
                Some(("indomain_middle", [])) => choose(order, Order::Middle, all)?,
                Some(("indomain_random", [])) => choose(order, Order::Random, all)?,
                Some(("step", [])) => choose(branching, Branching::Step, all)?,
                Some(("enum", [])) => choose(branching, Branching::Enumerate, all)?,
                Some(("bisect" | "indomain_split", [])) => {
                    choose(branching, Branching::Bisect, all)?
                }
                Some(("upto_ground", [])) => {}
                Some(("min" | "max", [_])) => objectives.push(option),
                Some((name @ ("seed" | "random_value"), &[number])) => {
                    if name == "random_value" {
                        choose(order, Order::Random, all)?;
                    }
                    choose(seed, i64::fetch(machine, number)? as u32, all)?;
                }
                Some(("threads", &[count])) => choose(threads, thread_count(machine, count)?, all)?,
                Some(("time_limit", &[limit])) => {
                    choose(time_limit, seconds(machine, limit)?, all)?
                }
                Some(("status", &[outcome])) => {
                    // A status that did not match would fail, as if there were no solution.
                    let outcome = machine.heap.deref(outcome);
                    if !outcome.is_var() {
                        let why = "`status(S)` takes a variable: test it after the labeling";
                        return Err(Error::uninstantiation(outcome).because(why));
                    }
                    choose(status, option, all)?
                }
                _ => return Err(Error::outside("labeling_option", option)),
            }
        }
        if *selection == Some(Selection::Free) && (order.is_some() || branching.is_some()) {
            return Err(inconsistent(all));
        }
        Ok(options)
    }
}

impl Options {
    /// Cuts the threads down to what the host has `allowed`. If it must, it gives a warning.
    pub fn limit_threads(&mut self, allowed: usize) -> Option<String> {
        let wanted = self.threads.take_if(|wanted| usize::from(*wanted) > allowed)?;
        self.threads = Some(allowed as u16);
        Some(format!(
            "labeling runs with threads({allowed}), not {wanted}: the host allows no more"
        ))
    }

    pub fn strategy(&self) -> Strategy {
        Strategy {
            selection: self.selection.unwrap_or_default(),
            order: self.order.unwrap_or_default(),
            branching: self.branching.unwrap_or_default(),
            seed: self.seed.unwrap_or_default(),
            extra_threads: self.threads.map_or(0, |count| count - 1),
        }
    }
}
