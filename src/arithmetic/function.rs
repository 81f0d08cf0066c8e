//! The evaluable functions: their names, and what each does with each kind of number.

use super::{Arithmetic, float, integer, rational};
use crate::error::Result;
use crate::term::Number;
use std::cmp::Ordering;
use std::f64::consts;

macro_rules! functions {
    ($kind:ident { $($variant:ident $($name:literal)|+,)* }) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $kind { $($variant,)* }

        impl $kind {
            const NAMED: &[(&str, Function)] =
                &[$($(($name, Function::$kind($kind::$variant)),)+)*];

            pub fn name(self) -> &'static str {
                match self { $($kind::$variant => [$($name),+][0],)* }
            }
        }
    };
}

functions!(Nullary {
    Pi "pi", E "e", Infinity "inf" | "infinite", NotANumber "nan", Epsilon "epsilon",
    MaxInteger "max_integer", MinInteger "min_integer", MaxTagged "max_tagged_integer",
    MinTagged "min_tagged_integer", RandomFloat "random_float" | "random", CpuTime "cputime",
    RealTime "realtime",
});

functions!(Unary {
    Negate "-", Plus "+" | "eval", Abs "abs", Sign "sign", Complement "\\", Successor "succ",
    Msb "msb", Lsb "lsb", Popcount "popcount", Random "random", Numerator "numerator",
    Denominator "denominator", Float "float", Round "round" | "integer",
    Truncate "truncate" | "trunc", Floor "floor", Ceiling "ceiling" | "ceil",
    IntegerPart "float_integer_part", FractionalPart "float_fractional_part",
    Sqrt "sqrt", Exp "exp", Log "log", Log2 "log2", Log10 "log10", Sin "sin", Cos "cos", Tan "tan",
    Cot "cot", Asin "asin", Acos "acos", Atan "atan", Acot "acot", Sinh "sinh", Cosh "cosh",
    Tanh "tanh", Asinh "asinh", Acosh "acosh", Atanh "atanh", Lgamma "lgamma", Erf "erf",
    Erfc "erfc", Rational "rational", Rationalize "rationalize",
});

functions!(Binary {
    Add "+" | "plus", Subtract "-", Multiply "*", Divide "/", Quotient "//", Div "div", Mod "mod",
    Rem "rem", Min "min", Max "max", Power "**", IntegerPower "^", ShiftLeft "<<", ShiftRight ">>",
    And "/\\", Or "\\/", Xor "xor", Gcd "gcd", Lcm "lcm", GetBit "getbit", Atan2 "atan2" | "atan",
    LogBase "log", CopySign "copysign", NextToward "nexttoward", RationalDivide "rdiv",
});

/// An evaluable function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Function {
    Nullary(Nullary),
    Unary(Unary),
    Binary(Binary),
    PowerModulo,
}

impl Function {
    pub(super) fn all() -> impl Iterator<Item = (&'static str, Function)> {
        let ternary = &[("powm", Function::PowerModulo)];
        [Nullary::NAMED, Unary::NAMED, Binary::NAMED, ternary].into_iter().flatten().copied()
    }

    pub fn arity(self) -> usize {
        match self {
            Function::Nullary(_) => 0,
            Function::Unary(_) => 1,
            Function::Binary(_) => 2,
            Function::PowerModulo => 3,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Function::Nullary(function) => function.name(),
            Function::Unary(function) => function.name(),
            Function::Binary(function) => function.name(),
            Function::PowerModulo => "powm",
        }
    }
}

impl Binary {
    /// The result for two floats, where it is finite and cheap to find.
    #[inline(always)]
    pub fn on_floats(self, left: f64, right: f64) -> Option<f64> {
        let result = match self {
            Binary::Add => left + right,
            Binary::Subtract => left - right,
            Binary::Multiply => left * right,
            Binary::Divide => left / right,
            _ => return None,
        };
        result.is_finite().then_some(result)
    }

    /// The result for two machine integers, where it is one and cheap to find.
    #[inline(always)]
    pub fn on_small(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Binary::Add => left.checked_add(right),
            Binary::Subtract => left.checked_sub(right),
            Binary::Multiply => left.checked_mul(right),
            Binary::Quotient => left.checked_div(right),
            Binary::Rem => left.checked_rem(right),
            Binary::Mod => left
                .checked_rem(right)
                .map(|rest| if rest != 0 && rest ^ right < 0 { rest + right } else { rest }),
            Binary::Div if right > 0 => Some(left.div_euclid(right)),
            Binary::Min => Some(left.min(right)),
            Binary::Max => Some(left.max(right)),
            Binary::And => Some(left & right),
            Binary::Or => Some(left | right),
            Binary::Xor => Some(left ^ right),
            Binary::ShiftRight if right >= 0 => Some(left >> right.min(63)),
            Binary::ShiftLeft if (0..63).contains(&right) => left.checked_mul(1 << right),
            _ => None,
        }
    }
}

impl Unary {
    /// The result for a float, where it is a float that no flag has a say in.
    #[inline]
    pub fn on_float(self, operand: f64) -> Option<f64> {
        float::unchecked_unary(self, operand).filter(|result| result.is_finite())
    }
}

impl Arithmetic {
    /// Applies `function` to as many operands as it takes.
    pub fn apply(&mut self, function: Function, operands: &[Number]) -> Result<Number> {
        let result = match function {
            Function::Nullary(function) => Ok(self.nullary(function)),
            Function::Unary(function) => self.unary(function, &operands[0]),
            Function::Binary(function) => self.binary(function, &operands[0], &operands[1]),
            Function::PowerModulo => {
                integer::power_modulo(self, &operands[0], &operands[1], &operands[2])
            }
        };
        result.or_else(|error| {
            self.lenience.forgive(
                function,
                operands,
                error.in_function(function.name(), function.arity()),
            )
        })
    }

    fn nullary(&mut self, function: Nullary) -> Number {
        match function {
            Nullary::Pi => Number::Float(consts::PI),
            Nullary::E => Number::Float(consts::E),
            Nullary::Infinity => Number::Float(f64::INFINITY),
            Nullary::NotANumber => Number::Float(f64::NAN),
            Nullary::Epsilon => Number::Float(f64::EPSILON),
            Nullary::MaxInteger => Number::Int(i64::MAX),
            Nullary::MinInteger => Number::Int(i64::MIN),
            Nullary::MaxTagged => Number::Int(crate::term::Cell::MAX_INT),
            Nullary::MinTagged => Number::Int(crate::term::Cell::MIN_INT),
            Nullary::RandomFloat => Number::Float(self.random.f64().max(f64::MIN_POSITIVE)),
            Nullary::CpuTime => Number::Float(self.patience.host.processor_time().as_secs_f64()),
            Nullary::RealTime => Number::Int(self.patience.host.date().as_secs() as i64),
        }
    }

    fn unary(&mut self, function: Unary, operand: &Number) -> Result<Number> {
        use Unary::*;
        match (function, operand) {
            (Plus, _) => Ok(operand.clone()),
            (Random, _) => integer::random_below(&mut self.random, operand),
            (Rational | Rationalize, &Number::Float(value)) => {
                rational::from_float(function, value)
            }
            (Rational | Rationalize, _) => Ok(operand.clone()),
            (Complement | Successor | Msb | Lsb | Popcount, _) => integer::unary(function, operand),
            (Numerator | Denominator, _)
            | (
                Negate | Abs | Sign | Round | Truncate | Floor | Ceiling | IntegerPart
                | FractionalPart,
                Number::Ratio(_),
            ) => rational::unary(function, operand),
            (
                Negate | Abs | Sign | Round | Truncate | Floor | Ceiling | IntegerPart
                | FractionalPart,
                Number::Int(_) | Number::Big(_),
            ) => integer::unary(function, operand),
            _ => float::unary(function, float::from(operand)?),
        }
    }

    /// Like [`Binary::on_small`], with the cases that take longer or depend on a flag.
    #[inline]
    pub fn on_machine_integers(&self, function: Binary, left: i64, right: i64) -> Option<i64> {
        match function {
            Binary::Power | Binary::Divide if self.iso => None,
            Binary::Power | Binary::IntegerPower => left.checked_pow(right.try_into().ok()?),
            Binary::Divide => (left.checked_rem(right)? == 0).then(|| left / right),
            Binary::Gcd => {
                let (mut a, mut b) = (left.checked_abs()?, right.checked_abs()?);
                while b != 0 {
                    (a, b) = (b, a % b);
                }
                Some(a)
            }
            _ => function.on_small(left, right),
        }
    }

    fn binary(&mut self, function: Binary, left: &Number, right: &Number) -> Result<Number> {
        use Binary::*;
        if let (&Number::Int(left), &Number::Int(right)) = (left, right)
            && let Some(result) = self.on_machine_integers(function, left, right)
        {
            return Ok(Number::Int(result));
        }
        let has_float = matches!(left, Number::Float(_)) || matches!(right, Number::Float(_));
        if let (Divide, &Number::Int(left), &Number::Int(right @ 1..)) = (function, left, right)
            && !self.rationals.preferred
        {
            return Ok(Number::Float(left as f64 / right as f64));
        }
        let has_fraction = matches!(left, Number::Ratio(_)) || matches!(right, Number::Ratio(_));
        let is_rational = match function {
            RationalDivide => true,
            Add | Subtract | Multiply => has_fraction && !has_float,
            Divide => (has_fraction || self.rationals.preferred) && !has_float && !self.iso,
            Power | IntegerPower => has_fraction || self.rationals.preferred && !self.iso,
            CopySign => matches!(left, Number::Ratio(_)),
            _ => false,
        };
        if is_rational {
            return self.on_rationals(function, left, right);
        }
        let on_floats = match function {
            Min => return Ok(extreme(Ordering::Less, left, right).clone()),
            Max => return Ok(extreme(Ordering::Greater, left, right).clone()),
            Atan2 | LogBase | CopySign | NextToward => true,
            Add | Subtract | Multiply | IntegerPower => has_float,
            Divide | Power => has_float || self.iso,
            _ => false,
        };
        if on_floats {
            return float::binary(function, float::from(left)?, float::from(right)?);
        }
        integer::binary(self, function, left, right)
    }
}

/// The operand that lies in direction `side`; of two that are equal, a float.
fn extreme<'a>(side: Ordering, left: &'a Number, right: &'a Number) -> &'a Number {
    match left.compare(right) {
        Some(Ordering::Equal) if matches!(right, Number::Float(_)) => right,
        Some(order) if order == side.reverse() => right,
        _ => left,
    }
}
