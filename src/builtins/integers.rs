//! Relations between integers.

use super::arguments::{Argument, Out};
use crate::arithmetic::{Binary, Function};
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine};
use crate::term::{Cell, Number, Ratio, Term};
use dashu_int::IBig;
use dashu_int::ops::BitTest;

builtins! {
    /// `Value` is each integer from `Low` to `High`, which may be `inf` or `infinite`.
    fn between(machine, low: Cell, high: Cell, value: Cell) -> Flow {
        if low.is_int() && high.is_int() && value.is_var() {
            // A short program, or a short range, is quicker without the library.
            if high.int_value() - low.int_value() > 4 && machine.inferences() + (high.int_value() - low.int_value()) as u64 > 200_000 {
                return Ok(Flow::Call(machine.library_goal("$count", &[low, high, value])));
            }
            return count_up(machine, &[low, high, value]);
        }
        let least = IBig::fetch(machine, low)?;
        let is_endless = matches!(machine.parts(high), Some(("inf" | "infinite", [])));
        let most = if is_endless { None } else { Some(IBig::fetch(machine, high)?) };
        match Out::<IBig>::fetch(machine, value)?.value {
            Some(value) => Ok((least <= value && most.is_none_or(|most| value <= most)).into()),
            None => count_up_slowly(machine, &[low, high, value]),
        }
    }

    /// `Next` is `Number + 1`, and neither is negative.
    fn succ(machine, number: Cell, next: Cell) {
        if let (Some(value @ 0..Cell::MAX_INT), true) = (number.as_int(), next.is_var()) {
            return Ok(machine.unify(next, Cell::int(value + 1)));
        }
        let mut natural = |term| match Out::<IBig>::fetch(machine, term)?.value {
            Some(value) if value < IBig::ZERO => Err(Error::domain("not_less_than_zero", term)),
            value => Ok(value),
        };
        match (natural(number)?, natural(next)?) {
            (Some(value), _) => Ok(unify_integer(machine, next, value + 1)),
            (_, Some(value)) => Ok(!value.is_zero() && unify_integer(machine, number, value - 1)),
            (None, None) => Err(Error::instantiation()),
        }
    }

    /// `Sum` is `Left + Right`. Any one of them may be unbound.
    fn plus(machine, left: Out<Number>, right: Out<Number>, sum: Out<Number>) {
        let (function, operands, result) = match (left.value, right.value, sum.value) {
            (Some(left), Some(right), _) => (Binary::Add, [left, right], sum.term),
            (Some(left), None, Some(sum)) => (Binary::Subtract, [sum, left], right.term),
            (None, Some(right), Some(sum)) => (Binary::Subtract, [sum, right], left.term),
            _ => return Err(Error::instantiation()),
        };
        unify_result(machine, result, function, &operands)
    }

    /// `Quotient` is `Dividend div Divisor`, and `Remainder` is `Dividend mod Divisor`.
    fn divmod(machine, dividend: IBig, divisor: IBig, quotient: Cell, remainder: Cell) {
        let operands = [dividend.into(), divisor.into()];
        Ok(unify_result(machine, quotient, Binary::Div, &operands)?
            && unify_result(machine, remainder, Binary::Mod, &operands)?)
    }

    /// `Term` is the rational `Numerator rdiv Denominator`, in lowest terms.
    fn rational(machine, term: Cell, numerator: Cell, denominator: Cell) {
        let Term::Number(number) = machine.heap.view(term) else { return Ok(false) };
        Ok(number.to_ratio().map(Ratio::into_parts).is_some_and(|(top, bottom)| {
            unify_integer(machine, numerator, top) && unify_integer(machine, denominator, bottom)
        }))
    }

    /// `Root^N + Remainder` is `Integer`, with `Root` as far from zero as can be.
    fn nth_integer_root_and_remainder(machine, n: i64, integer: IBig, root: Cell, remainder: Cell) {
        let degree = usize::try_from(n).ok().filter(|&degree| degree > 0);
        let degree = degree.ok_or_else(|| Error::type_("not_less_than_one", Cell::int(n)))?;
        if degree.is_multiple_of(2) && integer < IBig::ZERO {
            return Err(Error::evaluation("undefined"));
        }
        let is_tiny = degree > integer.bit_len() + 1;
        let found = if is_tiny { integer.signum() } else { integer.nth_root(degree) };
        let rest = integer - if is_tiny { found.clone() } else { found.pow(degree) };
        Ok(unify_integer(machine, root, found) && unify_integer(machine, remainder, rest))
    }

    /// Restarts the random numbers: `seed(Integer)`, or `seed(random)`.
    fn set_random(machine, option: Cell) {
        let Some(("seed", &[seed])) = machine.parts(option) else {
            return Err(Error::outside("random_option", option));
        };
        machine.arithmetic.random = match machine.parts(seed) {
            Some(("random", [])) => fastrand::Rng::with_seed(machine.host.seed()),
            _ => fastrand::Rng::with_seed(machine.evaluate(seed)?.to_f64().to_bits()),
        };
        Ok(true)
    }

    /// `Head` is a term that `is/2` can evaluate.
    fn current_arithmetic_function(machine, head: Goal) -> Flow {
        let functors: Vec<_> = machine.arithmetic.functors().collect();
        let heads =
            functors.into_iter().map(|functor| machine.heap.most_general(functor)).collect();
        Ok(machine.unify_each(head.term, heads))
    }
}

fn unify_integer(machine: &mut Machine, term: Cell, value: IBig) -> bool {
    let value = machine.heap.number(&value.into());
    machine.unify(term, value)
}

fn unify_result(
    machine: &mut Machine,
    term: Cell,
    function: Binary,
    operands: &[Number],
) -> Result<bool> {
    let value = machine.compute(Function::Binary(function), operands)?;
    let value = machine.heap.number(&value);
    Ok(machine.unify(term, value))
}

fn count_up(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let (next, high) = (state[0].int_value(), state[1].int_value());
    if next < high {
        machine.push_retry(count_up, &[Cell::int(next + 1), state[1], state[2]]);
    }
    Ok((next <= high && machine.unify_const(state[2], state[0])).into())
}

/// For bounds that are big or endless.
fn count_up_slowly(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    if state[1].as_atom().is_some() && state[0].as_int().is_some_and(|next| next < Cell::MAX_INT) {
        machine.push_retry(
            count_up_slowly,
            &[Cell::int(state[0].int_value() + 1), state[1], state[2]],
        );
        return Ok(machine.unify_const(state[2], state[0]).into());
    }
    // An atom comes after every number in the standard order, as `inf` should.
    let order = machine.order().compare(state[0], state[1]);
    if order.is_lt() {
        let following = (IBig::fetch(machine, state[0])? + IBig::ONE).into();
        let following = machine.heap.number(&following);
        machine.push_retry(count_up_slowly, &[following, state[1], state[2]]);
    }
    Ok((order.is_le() && machine.unify(state[2], state[0])).into())
}
