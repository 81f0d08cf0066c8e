//! Random files, each solved and compared with brute force. `MINIPL_ROUNDS` sets how many there are
//! for each form of each constraint.

mod meanings;

use std::collections::BTreeSet;

use fastrand::Rng;

use self::meanings::{CONDITIONS, Meaning, OTHERS};
use super::{Event, Options, Verdict, solve};

const INTEGERS: usize = 5;
const BOOLEANS: usize = 3;
/// No file has more assignments.
const MOST_ASSIGNMENTS: usize = 10_000;

#[derive(Clone, Copy)]
enum Term {
    Int(i64),
    Bool(bool),
    Var(usize),
}

/// A meaning, and the ending of its name.
type Form = (Meaning, &'static str);

struct Constraint {
    form: Form,
    arguments: Vec<Vec<Term>>,
    text: String,
}

fn forms() -> Vec<Form> {
    let conditions = CONDITIONS.iter().flat_map(|&it| ["", "_reif", "_imp"].map(|tie| (it, tie)));
    conditions.chain(OTHERS.iter().map(|&it| (it, ""))).collect()
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

/// Lower-case letters are an integer, a Boolean, a constant and a set. `I`, `B`, `C` and `T` are
/// arrays of integers, Booleans, constants and truths. `P` has each variable once, `R` is a table's
/// rows, `A` three symbols and `D` the transitions of three states. A digit is itself.
fn argument(letter: char, length: usize, random: &mut Rng) -> Vec<Term> {
    let length = match letter {
        'A' => return [0, 1, 3].map(Term::Int).into(),
        'P' => {
            return (random.usize(..2)..).take(length).map(|x| Term::Var(x % INTEGERS)).collect();
        }
        'D' => 9,
        'R' => length * random.usize(..12),
        's' => random.usize(..5),
        'A'..='Z' => length,
        _ => 1,
    };
    let constants = random.u8(..5);
    let term = |_| match letter.to_ascii_lowercase() {
        'i' if random.u8(..8) >= constants => Term::Var(random.usize(..INTEGERS)),
        'b' if random.u8(..16) >= constants => Term::Var(INTEGERS + random.usize(..BOOLEANS)),
        'b' | 't' => Term::Bool(random.bool()),
        'i' | 'd' | 'r' => Term::Int(random.i64(0..4)),
        'c' | 's' if random.bool() => Term::Int(random.i64(-1..2)),
        'c' | 's' => Term::Int(random.i64(-3..6)),
        digit => Term::Int(digit.to_digit(10).unwrap().into()),
    };
    (0..length).map(term).collect()
}

impl Constraint {
    fn new(form @ ((name, letters, _), tie): Form, random: &mut Rng) -> Constraint {
        let letters = letters.to_owned() + if tie.is_empty() { "" } else { "b" };
        let length = random.usize(usize::from(letters.contains('R'))..=INTEGERS);
        let arguments: Vec<_> = letters.chars().map(|it| argument(it, length, random)).collect();
        let written = letters.chars().zip(&arguments).map(|(letter, terms)| {
            let items = joined(terms.iter().map(|term| match term {
                Term::Int(value) => value.to_string(),
                Term::Bool(truth) => truth.to_string(),
                Term::Var(x) => format!("x{x}"),
            }));
            match letter {
                's' => format!("{{{items}}}"),
                'A'..='Z' => format!("[{items}]"),
                _ => items,
            }
        });
        let strength = if random.bool() { " :: domain" } else { "" };
        let text = format!("constraint {name}{tie}({}){strength};\n", joined(written));
        Constraint { form, arguments, text }
    }

    fn holds(&self, values: &[i64]) -> bool {
        let value = |term: &Term| match *term {
            Term::Int(value) => value,
            Term::Bool(truth) => truth.into(),
            Term::Var(x) => values[x],
        };
        let arguments: Vec<Vec<i64>> =
            self.arguments.iter().map(|it| it.iter().map(value).collect()).collect();
        let (holds, last) = (self.form.0.2(&arguments), &arguments[arguments.len() - 1]);
        match self.form.1 {
            "_reif" => holds == (*last == [1]),
            "_imp" => holds || *last == [0],
            _ => holds,
        }
    }
}

/// Some are wide enough for the encodings that do not go value by value.
fn domains(random: &mut Rng) -> Vec<Vec<i64>> {
    let (mut room, style) = (MOST_ASSIGNMENTS >> BOOLEANS, random.u8(..4));
    let mut domain = |_| {
        let values: BTreeSet<i64> = match (style, random.u8(..4)) {
            (0, _) => (0..8).map(|_| random.i64(1..=5)).collect(),
            (1, 0 | 1) => (random.i64(-20..3)..).take(random.usize(17..45)).collect(),
            (_, 0) => [0, 1].into(),
            (_, 1) => (0..4).map(|_| random.i64(-30..30) / random.i64(1..9)).collect(),
            _ => (random.i64(-2..2)..).take(random.usize(1..6)).collect(),
        };
        let values: Vec<i64> = values.into_iter().take(room).collect();
        room /= values.len();
        values
    };
    let mut domains: Vec<Vec<i64>> = (0..INTEGERS).map(&mut domain).collect();
    random.shuffle(&mut domains);
    domains.extend(vec![vec![0, 1]; BOOLEANS]);
    domains
}

fn solutions(domains: &[Vec<i64>], constraints: &[Constraint]) -> Vec<Vec<i64>> {
    let assignment = |mut number: usize| {
        let digit = |domain: &Vec<i64>| {
            let value = domain[number % domain.len()];
            number /= domain.len();
            value
        };
        domains.iter().map(digit).collect::<Vec<i64>>()
    };
    let all = (0..domains.iter().map(Vec::len).product()).map(assignment);
    all.filter(|values| constraints.iter().all(|it| it.holds(values))).collect()
}

/// Some leave their bounds to be inferred.
fn declarations(domains: &[Vec<i64>], shown: &[usize], random: &mut Rng) -> String {
    let (mut text, mut limits) = (String::new(), String::new());
    for (x, domain) in domains.iter().enumerate() {
        let (min, max) = (domain[0], domain[domain.len() - 1]);
        let kind = if x >= INTEGERS {
            "bool".into()
        } else if max - min >= domain.len() as i64 {
            format!("{{{}}}", joined(domain))
        } else if random.u8(..4) == 0 {
            limits += &format!("constraint int_le({min},x{x});\nconstraint int_le(x{x},{max});\n");
            "int".into()
        } else {
            format!("{min}..{max}")
        };
        let annotation = if shown.contains(&x) { " :: output_var" } else { "" };
        text += &format!("var {kind}: x{x}{annotation};\n");
    }
    text + &limits
}

/// The values that each solution shows, and its objective.
fn solved(text: &str, random: &mut Rng) -> Vec<(Vec<i64>, Option<i64>)> {
    let (is_free, seed) = (random.bool(), random.u64(..3));
    let options = Options { is_free, wants_more: true, threads: 1, seed, room: 1 << 30 };
    let value = |line: &str| match line.split([' ', ';']).nth(2).unwrap() {
        truth @ ("true" | "false") => (truth == "true").into(),
        number => number.parse::<i64>().unwrap(),
    };
    let mut found = Vec::new();
    let verdict = solve(text, &options, &mut |event| {
        match event {
            Event::Solution(lines, objective) => {
                found.push((lines.lines().map(value).collect(), objective))
            }
            Event::Warning(warning) => panic!("{warning:?} in\n{text}"),
            _ => {}
        }
        true
    });
    assert!(matches!(verdict, Ok(Verdict::Complete)), "{verdict:?} in\n{text}");
    found
}

/// Returns whether the file has a solution.
fn compare(form: Form, forms: &[Form], random: &mut Rng) -> bool {
    let mut constraints = vec![Constraint::new(form, random)];
    while random.bool() {
        let among = if random.bool() { forms.len() } else { 3 * CONDITIONS.len() };
        constraints.push(Constraint::new(forms[random.usize(..among)], random));
    }
    random.shuffle(&mut constraints);
    let mut domains = domains(random);
    let is_used = |x: usize| constraints.iter().any(|it| it.text.contains(&format!("x{x}")));
    let shown: Vec<usize> =
        (0..domains.len()).filter(|&x| is_used(x) && random.u8(..4) > 0).collect();
    let (goal, cost) = (["minimize", "maximize"].get(random.usize(..6)), random.usize(..INTEGERS));
    let search = match random.u8(..3) {
        0 => ":: int_search([x2,x0,x1,x5], first_fail, indomain_max, complete) ",
        _ => "",
    };
    let mut text = declarations(&domains, &shown, random);
    text.extend(constraints.iter().map(|it| &it.text[..]));
    text +=
        &format!("solve {search}{};", goal.map_or("satisfy".into(), |it| format!("{it} x{cost}")));
    let view = |values: &Vec<i64>| {
        (shown.iter().map(|&x| values[x]).collect(), goal.map(|_| values[cost]))
    };
    (0..domains.len()).filter(|&x| !is_used(x) && x != cost).for_each(|x| domains[x].truncate(1));
    let expected: BTreeSet<_> = solutions(&domains, &constraints).iter().map(view).collect();
    let mut found = solved(&text, random);
    if let Some(&goal) = goal {
        let costs = expected.iter().map(|it| it.1);
        let best = if goal == "minimize" { costs.min() } else { costs.max() };
        assert_eq!(found.last().map(|it| it.1), best, "in\n{text}");
        assert!(found.iter().all(|it| expected.contains(it)), "in\n{text}");
    } else {
        found.sort();
        assert!(found.iter().eq(&expected), "{found:?}, not {expected:?}, in\n{text}");
    }
    !expected.is_empty()
}

#[test]
fn each_constraint_agrees_with_brute_force() {
    let rounds = std::env::var("MINIPL_ROUNDS").map_or(30, |rounds| rounds.parse().unwrap());
    let (forms, mut random) = (forms(), Rng::with_seed(rounds));
    for &form in &forms {
        let solvable = (0..rounds).filter(|_| compare(form, &forms, &mut random)).count();
        assert!(solvable > 0, "no file with {}{} has a solution", form.0.0, form.1);
    }
}
