//! Random constraints over the first few variables of a store, each with its plain definition.

use std::sync::Arc;

use fastrand::Rng;

use crate::fd::*;

pub const VARS: usize = 4;

type Definition = Box<dyn Fn(&[Int]) -> bool>;

pub struct Model {
    pub constraint: Constraint,
    pub holds: Definition,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Linear,
    Operation,
    Exponential,
    Nested,
    Reified,
    Formula,
    AllDifferent,
    AllDistinct,
    Element,
    Table,
    Cardinality,
    Circuit,
    Lex,
    Serialized,
    Cumulative,
}

const TAME: [Binary; 12] = {
    use Binary::*;
    [Add, Subtract, Multiply, Quotient, Div, Mod, Rem, Min, Max, And, Or, Xor]
};

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn var(rng: &mut Rng) -> Var {
    Var::from_index(rng.usize(..VARS))
}

/// Mostly distinct variables, sometimes with a repeat.
fn vars(rng: &mut Rng, count: usize) -> Vec<Var> {
    let first = rng.usize(..VARS);
    (0..count)
        .map(|at| if rng.u8(..10) == 0 { var(rng) } else { Var::from_index((first + at) % VARS) })
        .collect()
}

fn values_of(vars: &[Var], values: &[Int]) -> Vec<Int> {
    vars.iter().map(|x| values[x.index()].clone()).collect()
}

fn leaf(rng: &mut Rng) -> Expression {
    vec![if rng.u8(..4) == 0 { Token::Int(rng.i64(-3..=4).into()) } else { Token::Var(var(rng)) }]
}

fn apply(left: Expression, operation: Binary, right: Expression) -> Expression {
    [left, right, vec![Token::Binary(operation)]].concat()
}

fn linear(rng: &mut Rng, centre: &Int) -> Expression {
    let constant = vec![Token::Int(centre.clone() * rng.i64(0..2) + rng.i64(-2..=2))];
    (0..rng.usize(..3)).fold(constant, |sum, _| {
        let factor = if rng.u8(..12) == 0 {
            centre.clone()
        } else {
            pick(rng, &[1, 1, 1, -1, 2, -3]).into()
        };
        apply(
            sum,
            Binary::Add,
            apply(vec![Token::Int(factor)], Binary::Multiply, vec![Token::Var(var(rng))]),
        )
    })
}

fn nested(rng: &mut Rng, depth: usize) -> Expression {
    use Unary::*;
    match rng.u8(..6) {
        _ if depth == 0 => leaf(rng),
        0 => {
            let operation = pick(
                rng,
                &[
                    Abs,
                    Abs,
                    Abs,
                    Negate,
                    Complement,
                    MostSignificantBit,
                    LeastSignificantBit,
                    Popcount,
                ],
            );
            [nested(rng, depth - 1), vec![Token::Unary(operation)]].concat()
        }
        _ => apply(nested(rng, depth - 1), pick(rng, &TAME), nested(rng, depth - 1)),
    }
}

fn relation(rng: &mut Rng) -> Relation {
    use Relation::*;
    pick(rng, &[Equal, Equal, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual])
}

fn comparison(kind: Kind, rng: &mut Rng, centre: &Int) -> Proposition {
    let (left, right) = match kind {
        Kind::Linear => (linear(rng, centre), linear(rng, centre)),
        Kind::Operation if rng.u8(..5) == 0 => {
            let difference = apply(leaf(rng), Binary::Subtract, leaf(rng));
            (
                [difference, vec![Token::Unary(Unary::Abs)]].concat(),
                vec![Token::Int(rng.i64(-1..4).into())],
            )
        }
        Kind::Operation => (nested(rng, 1), leaf(rng)),
        Kind::Exponential => {
            let operation =
                pick(rng, &[Binary::Power, Binary::Power, Binary::ShiftLeft, Binary::ShiftRight]);
            (apply(leaf(rng), operation, leaf(rng)), leaf(rng))
        }
        _ => (nested(rng, 2), nested(rng, 1)),
    };
    Proposition::Compare(left, relation(rng), right)
}

fn evaluate(tokens: &[Token], values: &[Int]) -> Option<Int> {
    let mut stack = Vec::new();
    for token in tokens {
        let value = match token {
            Token::Int(value) => value.clone(),
            Token::Var(x) => values[x.index()].clone(),
            Token::Unary(operation) => operation.apply(stack.pop()?).ok()?,
            Token::Binary(operation) => {
                let right = stack.pop()?;
                operation.apply(stack.pop()?, right).ok()?
            }
        };
        stack.push(value);
    }
    stack.pop()
}

/// Appends a proposition and its parts, and returns its position.
fn grow(formula: &mut Formula, rng: &mut Rng, depth: usize) -> usize {
    use Connective::*;
    let at = formula.len();
    formula.push(Proposition::Not(0));
    formula[at] = match (depth, rng.u8(..6)) {
        (0, 0) => Proposition::Boolean(var(rng)),
        (0, 1) => {
            Proposition::In(var(rng), IntSet::from_values((0..3).map(|_| rng.i64(-2..4).into())))
        }
        (0, _) => comparison(
            pick(rng, &[Kind::Linear, Kind::Linear, Kind::Operation, Kind::Exponential]),
            rng,
            &Int::ZERO,
        ),
        (_, 0) => Proposition::Not(grow(formula, rng, depth - 1)),
        _ => {
            let connective = pick(rng, &[And, Or, Xor, Implies, Equivalent]);
            let shallower = rng.usize(..depth);
            Proposition::Connect(
                grow(formula, rng, depth - 1),
                connective,
                grow(formula, rng, shallower),
            )
        }
    };
    at
}

fn is_true(formula: &[Proposition], at: usize, values: &[Int]) -> bool {
    match &formula[at] {
        Proposition::Boolean(x) => values[x.index()] == Int::ONE,
        Proposition::In(x, set) => set.contains(&values[x.index()]),
        Proposition::Compare(left, relation, right) => evaluate(left, values)
            .zip(evaluate(right, values))
            .is_some_and(|(left, right)| relation.holds(&left, &right)),
        Proposition::Not(part) => !is_true(formula, *part, values),
        Proposition::Connect(a, connective, b) => {
            let (a, b) = (is_true(formula, *a, values), is_true(formula, *b, values));
            match connective {
                Connective::And => a && b,
                Connective::Or => a || b,
                Connective::Xor => a != b,
                Connective::Implies => !a || b,
                Connective::Equivalent => a == b,
            }
        }
    }
}

fn model(constraint: Constraint, holds: impl Fn(&[Int]) -> bool + 'static) -> Model {
    Model { constraint, holds: Box::new(holds) }
}

fn formula_model(formula: Formula) -> Model {
    model(Constraint::Holds(formula.clone()), move |values| {
        let is_typed = |proposition: &Proposition| match proposition {
            Proposition::Boolean(x) => matches!(values[x.index()], Int::Small(0 | 1)),
            _ => true,
        };
        formula.iter().all(is_typed) && is_true(&formula, 0, values)
    })
}

fn all_pairs<T>(items: &[T], related: impl Fn(&T, &T) -> bool) -> bool {
    items.iter().enumerate().all(|(at, a)| items[..at].iter().all(|b| related(a, b)))
}

fn cumulative(rng: &mut Rng, store: &mut Store) -> Model {
    let capacity = rng.i64(1..=4);
    let mut operand = |rng: &mut Rng, least: i64| {
        let constant = Int::from(rng.i64(least..=3));
        if rng.u8(..8) == 0 {
            (var(rng), None)
        } else {
            (store.constant(constant.clone()), Some(constant))
        }
    };
    let parts: Vec<_> = vars(rng, VARS)
        .into_iter()
        .map(|start| (start, operand(rng, 1), operand(rng, 0)))
        .collect();
    let task =
        |&(start, (duration, _), (usage, _))| Task { start, duration, end: store.new_var(), usage };
    let tasks = parts.iter().map(task).collect();
    model(Constraint::Cumulative { tasks, limit: store.constant(capacity.into()) }, move |values| {
        let value = |(x, constant): &(Var, Option<Int>)| {
            constant.clone().unwrap_or_else(|| values[x.index()].clone())
        };
        let tasks: Vec<_> = parts
            .iter()
            .map(|part| (&values[part.0.index()], value(&part.1), value(&part.2)))
            .collect();
        tasks.iter().all(|(time, duration, usage)| {
            let running = tasks
                .iter()
                .filter(|(start, duration, _)| start <= time && **time < duration.clone() + *start);
            let total = running.fold(Int::ZERO, |total, (_, _, usage)| total + usage);
            *duration > Int::ZERO && *usage >= Int::ZERO && total <= capacity.into()
        })
    })
}

impl Kind {
    #[rustfmt::skip]
    pub const ALL: [Kind; 15] = {
        use Kind::*;
        [
            Linear, Operation, Exponential, Nested, Reified, Formula, AllDifferent, AllDistinct,
            Element, Table, Cardinality, Circuit, Lex, Serialized, Cumulative,
        ]
    };

    pub fn takes_large_values(self) -> bool {
        !matches!(self, Kind::Exponential | Kind::Formula | Kind::Circuit)
    }

    pub fn generate(self, rng: &mut Rng, store: &mut Store, centre: &Int) -> Model {
        let near = |rng: &mut Rng| centre.clone() + rng.i64(-2..=3);
        let length = rng.usize(1..=VARS);
        let list = vars(rng, length);
        match self {
            Kind::Linear | Kind::Operation | Kind::Exponential | Kind::Nested => {
                formula_model(vec![comparison(self, rng, centre)])
            }
            Kind::Reified => {
                let kinds = [Kind::Linear, Kind::Linear, Kind::Operation];
                let [a, b] = [(); 2].map(|()| comparison(pick(rng, &kinds), rng, centre));
                formula_model(vec![Proposition::Connect(1, Connective::Equivalent, 2), a, b])
            }
            Kind::Formula => {
                let (mut formula, depth) = (Vec::new(), rng.usize(1..=3));
                grow(&mut formula, rng, depth);
                formula_model(formula)
            }
            Kind::AllDifferent | Kind::AllDistinct => {
                let constraint = if self == Kind::AllDifferent {
                    Constraint::AllDifferent
                } else {
                    Constraint::AllDistinct
                };
                model(constraint(list.clone()), move |values| {
                    all_pairs(&values_of(&list, values), |a, b| a != b)
                })
            }
            Kind::Element => {
                let (index, value) = (var(rng), var(rng));
                model(Constraint::Element { index, items: list.clone(), value }, move |values| {
                    let chosen = |(x, at): (&Var, i64)| {
                        values[index.index()] == at.into()
                            && values[x.index()] == values[value.index()]
                    };
                    list.iter().zip(1..).any(chosen)
                })
            }
            Kind::Table => {
                let rows: Vec<Vec<Int>> = (0..rng.usize(..60))
                    .map(|_| list.iter().map(|_| near(rng)).collect())
                    .collect();
                let constraint =
                    Constraint::Table(list.clone(), Arc::new(Rows::new(length, &rows)));
                model(constraint, move |values| rows.contains(&values_of(&list, values)))
            }
            Kind::Cardinality => {
                let mut count =
                    |rng: &mut Rng| if rng.u8(..4) == 0 { var(rng) } else { store.new_var() };
                let counts: Vec<(Int, Var)> = (-1..=rng.i64(..).rem_euclid(4))
                    .map(|key| (centre.clone() + key, count(rng)))
                    .collect();
                let constraint = Constraint::Cardinality {
                    vars: list.clone(),
                    counts: counts.clone(),
                    by_matching: rng.bool(),
                };
                model(constraint, move |values| {
                    let items = values_of(&list, values);
                    let occurrences = |key: &Int| {
                        Int::from(items.iter().filter(|&item| item == key).count() as i64)
                    };
                    items.iter().all(|item| counts.iter().any(|(key, _)| key == item))
                        && counts.iter().all(|(key, count)| {
                            values.get(count.index()).is_none_or(|n| *n == occurrences(key))
                        })
                })
            }
            Kind::Circuit => model(Constraint::Circuit(list.clone()), move |values| {
                let next = |node: &i64| {
                    values[list.get(usize::try_from(node - 1).ok()?)?.index()].to_i64()
                };
                std::iter::successors(next(&1), next).take(length).position(|node| node == 1)
                    == Some(length - 1)
            }),
            Kind::Lex => {
                let other = vars(rng, length);
                let constraint = Constraint::LexChain(vec![list.clone(), other.clone()]);
                model(constraint, move |values| {
                    values_of(&list, values) <= values_of(&other, values)
                })
            }
            Kind::Serialized => {
                let tasks: Vec<(Var, i64)> =
                    vars(rng, VARS).into_iter().map(|start| (start, rng.i64(0..=3))).collect();
                let posted = tasks
                    .iter()
                    .map(|&(start, duration)| (start, store.constant(duration.into())))
                    .collect();
                model(Constraint::Serialized(posted), move |values| {
                    let before = |a: &(Var, i64), b: &(Var, i64)| {
                        values[a.0.index()].clone() + a.1 <= values[b.0.index()]
                    };
                    all_pairs(&tasks, |a, b| before(a, b) || before(b, a))
                })
            }
            Kind::Cumulative => cumulative(rng, store),
        }
    }
}
