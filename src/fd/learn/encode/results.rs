//! Bounds for the results of operations, where the store waits for the arguments to be fixed and
//! so leaves them unbounded.

use foldhash::HashMap;

use super::super::GoOn;
use super::variables::is_small;
use crate::fd::{
    Binary, Comparison, Condition, Int, IntSet, Outcome, Primitive, Snapshot, Stop, Unary, Var,
    require,
};

/// The narrower domains of those variables that would otherwise be too wide to hold.
pub fn bound_results(snapshot: &Snapshot, go_on: GoOn) -> Outcome<HashMap<Var, IntSet>> {
    let (mut found, mut users) = (HashMap::default(), HashMap::<Var, Vec<&Primitive>>::default());
    let is_wide = |x: &Var| !is_small(&snapshot.domains[x]);
    let mut pending = Vec::new();
    if snapshot.domains.keys().any(is_wide) {
        for constraint in &snapshot.constraints {
            let wide: Vec<Var> = constraint.vars().into_iter().filter(is_wide).collect();
            pending.extend((!wide.is_empty()).then_some(constraint));
            wide.into_iter().for_each(|x| users.entry(x).or_default().push(constraint));
        }
    }
    while let Some(constraint) = pending.pop() {
        if !go_on() {
            return Err(Stop::Interrupted);
        }
        let magnitude = |x: Var| {
            let domain =
                Some(found.get(&x).unwrap_or(&snapshot.domains[&x])).filter(|it| is_small(it))?;
            domain.max().clone().max(-domain.min().clone()).to_i64()
        };
        if let Some((z, most)) =
            result(constraint, magnitude).filter(|it| magnitude(it.0).is_none())
        {
            let domain =
                snapshot.domains[&z].intersection(&IntSet::range(-Int::from(most), most.into()));
            require(!domain.is_empty())?;
            if is_small(&domain) {
                found.insert(z, domain);
                pending.extend(&users[&z]);
            }
        }
    }
    Ok(found)
}

/// The variable that a constraint works out from the others, and its greatest magnitude.
fn result(constraint: &Primitive, magnitude: impl Fn(Var) -> Option<i64>) -> Option<(Var, i64)> {
    let solve = |terms: &[(i64, Var)], constant: i64| {
        let &(_, z) = terms.iter().find(|term| magnitude(term.1).is_none())?;
        let mut others = terms.iter().filter(|term| term.1 != z);
        let most = others.try_fold(constant.abs(), |sum, &(weight, x)| {
            sum.checked_add(weight.abs().checked_mul(magnitude(x)?)?)
        });
        Some((z, most?))
    };
    match *constraint {
        Primitive::Unary { operation: Unary::Abs, x, z } => Some((z, magnitude(x)?)),
        Primitive::Unary { x, z, .. } => Some((z, magnitude(x)?.min(i64::BITS.into()))),
        Primitive::Binary { operation, x, y, z } => {
            let (x, y) = (magnitude(x)?, magnitude(y)?);
            let most = match operation {
                Binary::Multiply => x.checked_mul(y)?,
                Binary::Power => x.max(1).checked_pow(y.try_into().ok()?)?,
                Binary::ShiftLeft | Binary::ShiftRight => {
                    x.checked_mul(2_i64.checked_pow(y.try_into().ok()?)?)?
                }
                _ => 2 * x.max(y),
            };
            Some((z, most))
        }
        Primitive::Holds(Condition::Offset { x, offset, y, .. }) => {
            solve(&[(1, x), (1, y)], offset)
        }
        Primitive::Holds(Condition::Linear {
            ref terms,
            comparison: Comparison::Equal,
            constant,
        }) => solve(terms, constant),
        Primitive::Element { ref items, value, .. } => {
            Some((value, items.iter().try_fold(0, |most, &x| Some(magnitude(x)?.max(most)))?))
        }
        _ => None,
    }
}
