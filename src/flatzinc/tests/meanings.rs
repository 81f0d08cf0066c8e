//! What each constraint means, as plainly as it can be said.

/// The arguments' values. A scalar is a list of one, and a set is the list of its members.
pub type Arguments<'a> = &'a [Vec<i64>];

/// A name, a letter for each argument, and when it holds. The letters are explained in `mod.rs`.
pub type Meaning = (&'static str, &'static str, fn(Arguments) -> bool);

fn dot(a: Arguments) -> i64 {
    a[0].iter().zip(&a[1]).map(|(weight, x)| weight * x).sum()
}

fn count(list: &[i64], value: i64) -> i64 {
    list.iter().filter(|&&x| x == value).count() as i64
}

fn at(list: &[i64], position: i64) -> Option<i64> {
    list.get(usize::try_from(position - 1).ok()?).copied()
}

fn pairs(n: usize, holds: impl Fn(usize, usize) -> bool) -> bool {
    (0..n).all(|i| (0..i).all(|j| holds(i, j)))
}

fn apart(starts: &[i64], sizes: &[i64], i: usize, j: usize) -> bool {
    starts[i] + sizes[i] <= starts[j] || starts[j] + sizes[j] <= starts[i]
}

fn natural(list: &[i64]) -> bool {
    list.iter().all(|&x| x >= 0)
}

fn subcircuit(next: &[i64]) -> bool {
    let nodes = || 1..=next.len() as i64;
    let moving = || nodes().filter(|&node| at(next, node) != Some(node));
    let walk = |from| std::iter::successors(Some(from), |&node| at(next, node)).take(next.len());
    nodes().all(|node| count(next, node) == 1)
        && moving().all(|from| moving().all(|to| walk(from).any(|node| node == to)))
}

fn undoes(f: &[i64], g: &[i64]) -> bool {
    f.iter().zip(1..).all(|(&x, position)| at(g, x) == Some(position))
}

fn power(a: Arguments) -> bool {
    let (x, y, z) = (a[0][0], a[1][0], a[2][0]);
    let magnitude = (0..y.abs()).fold(1_i64, |product, _| product.saturating_mul(x));
    if y >= 0 { z == magnitude } else { x != 0 && z == 1 / magnitude }
}

fn element(a: Arguments) -> bool {
    at(&a[1], a[0][0]) == Some(a[2][0])
}

/// These also have the forms `_reif` and `_imp`.
pub const CONDITIONS: &[Meaning] = &[
    ("int_eq", "ii", |a| a[0] == a[1]),
    ("int_ne", "ii", |a| a[0] != a[1]),
    ("int_le", "ii", |a| a[0] <= a[1]),
    ("int_lt", "ii", |a| a[0] < a[1]),
    ("int_lin_eq", "CIc", |a| dot(a) == a[2][0]),
    ("int_lin_ne", "CIc", |a| dot(a) != a[2][0]),
    ("int_lin_le", "CIc", |a| dot(a) <= a[2][0]),
    ("int_lin_lt", "CIc", |a| dot(a) < a[2][0]),
    ("bool_lin_eq", "CBi", |a| dot(a) == a[2][0]),
    ("bool_lin_ne", "CBc", |a| dot(a) != a[2][0]),
    ("bool_lin_le", "CBc", |a| dot(a) <= a[2][0]),
    ("bool_lin_lt", "CBc", |a| dot(a) < a[2][0]),
    ("int_plus", "iii", |a| a[0][0] + a[1][0] == a[2][0]),
    ("set_in", "is", |a| a[1].contains(&a[0][0])),
    ("bool2int", "bi", |a| a[0] == a[1]),
    ("bool_eq", "bb", |a| a[0] == a[1]),
    ("bool_ne", "bb", |a| a[0] != a[1]),
    ("bool_not", "bb", |a| a[0] != a[1]),
    ("bool_xor", "bb", |a| a[0] != a[1]),
    ("bool_le", "bb", |a| a[0] <= a[1]),
    ("bool_lt", "bb", |a| a[0] < a[1]),
    ("bool_or", "bb", |a| a[0][0] + a[1][0] > 0),
    ("bool_and", "bb", |a| a[0][0] + a[1][0] > 1),
    ("bool_clause", "BB", |a| a[0].contains(&1) || a[1].contains(&0)),
    ("array_bool_or", "B", |a| a[0].contains(&1)),
    ("array_bool_and", "B", |a| !a[0].contains(&0)),
    ("array_bool_xor", "B", |a| count(&a[0], 1) % 2 == 1),
];

pub const OTHERS: &[Meaning] = &[
    ("bool_or", "bbb", |a| a[0][0] | a[1][0] == a[2][0]),
    ("bool_and", "bbb", |a| a[0][0] & a[1][0] == a[2][0]),
    ("bool_xor", "bbb", |a| a[0][0] ^ a[1][0] == a[2][0]),
    ("array_bool_or", "Bb", |a| a[0].contains(&1) == (a[1] == [1])),
    ("array_bool_and", "Bb", |a| a[0].contains(&0) == (a[1] == [0])),
    ("int_abs", "ii", |a| a[0][0].abs() == a[1][0]),
    ("int_times", "iii", |a| a[0][0] * a[1][0] == a[2][0]),
    ("int_div", "iii", |a| a[1][0] != 0 && a[0][0] / a[1][0] == a[2][0]),
    ("int_mod", "iii", |a| a[1][0] != 0 && a[0][0] % a[1][0] == a[2][0]),
    ("int_pow", "iii", power),
    ("int_pow_fixed", "ici", power),
    ("int_max", "iii", |a| a[0][0].max(a[1][0]) == a[2][0]),
    ("int_min", "iii", |a| a[0][0].min(a[1][0]) == a[2][0]),
    ("array_int_maximum", "iI", |a| a[1].iter().max() == a[0].first()),
    ("array_int_minimum", "iI", |a| a[1].iter().min() == a[0].first()),
    ("array_int_element", "iCi", element),
    ("array_bool_element", "iTb", element),
    ("array_var_int_element", "iIi", element),
    ("array_var_bool_element", "iBb", element),
    ("fzn_all_different_int", "I", |a| pairs(a[0].len(), |i, j| a[0][i] != a[0][j])),
    ("minipl_table", "IR", |a| a[1].chunks(a[0].len()).any(|row| row == a[0])),
    ("minipl_regular", "I3AD1s", |a| {
        let step = |state: i64, &symbol: &i64| {
            let column = a[2].iter().position(|&known| known == symbol)? as i64;
            at(&a[3], (state - 1) * 3 + column + 1).filter(|&next| next != 0)
        };
        a[0].iter().try_fold(1, step).is_some_and(|state| a[5].contains(&state))
    }),
    ("minipl_circuit", "P", |a| subcircuit(&a[0]) && a[0].iter().zip(1..).all(|(&x, i)| x != i)),
    ("minipl_subcircuit", "P", |a| subcircuit(&a[0])),
    ("minipl_inverse", "PP", |a| undoes(&a[0], &a[1]) && undoes(&a[1], &a[0])),
    ("minipl_global_cardinality", "ICI", |a| {
        a[1].iter().zip(&a[2]).all(|(&value, &times)| count(&a[0], value) == times)
    }),
    ("fzn_global_cardinality_low_up", "PCTC", |a| {
        (0..a[1].len()).all(|i| (a[2][i]..=a[3][i]).contains(&count(&a[0], a[1][i])))
    }),
    ("minipl_lex_lesseq", "II", |a| a[0] <= a[1]),
    ("fzn_cumulative", "IIIi", |a| {
        let runs = |i: &usize, time| (a[0][*i]..a[0][*i] + a[1][*i]).contains(time);
        let load = |time| (0..a[0].len()).filter(|i| runs(i, time)).map(|i| a[2][i]).sum::<i64>();
        natural(&a[1]) && natural(&a[2]) && a[0].iter().all(|time| load(time) <= a[3][0])
    }),
    ("fzn_disjunctive", "II", |a| {
        let fit = |i: usize, j: usize| a[1][i] * a[1][j] == 0 || apart(&a[0], &a[1], i, j);
        natural(&a[1]) && pairs(a[0].len(), fit)
    }),
    ("fzn_disjunctive_strict", "II", |a| {
        natural(&a[1]) && pairs(a[0].len(), |i, j| apart(&a[0], &a[1], i, j))
    }),
    ("fzn_diffn", "IIII", |a| {
        pairs(a[0].len(), |i, j| apart(&a[0], &a[2], i, j) || apart(&a[1], &a[3], i, j))
    }),
    ("fzn_diffn_nonstrict", "IIII", |a| {
        pairs(a[0].len(), |i, j| {
            a[2][i] * a[2][j] * a[3][i] * a[3][j] == 0
                || apart(&a[0], &a[2], i, j)
                || apart(&a[1], &a[3], i, j)
        })
    }),
];
