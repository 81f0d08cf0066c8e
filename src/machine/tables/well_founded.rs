//! The well-founded model of the answers that a group of tables has found under conditions.
//!
//! Those answers and their conditions are a program without variables. Truth spreads through it by
//! counting the literals that each rule still waits for. When that ends, whatever could only be
//! derived from itself is false, and truth spreads again. What is left in the end is undefined.

use super::answers::Delay;
use super::{Table, TableId};
use crate::sort::LeanSort;
use crate::term::Map;

#[derive(Clone, Copy)]
struct Literal {
    /// Nothing for what is undefined for good.
    atom: Option<usize>,
    is_positive: bool,
}

struct Rule {
    head: usize,
    body: Vec<Literal>,
}

/// Makes true the conditional answers of `group` that are so, and false those that are so. The
/// others keep the conditions and the delays that are undefined.
pub fn settle(tables: &mut Map<TableId, Table>, group: &[TableId]) {
    // There is an atom for each conditional answer, and one that says that a table has an answer.
    let mut atoms = Map::<(TableId, Option<usize>), usize>::default();
    for &id in group {
        for place in tables[&id].answers.doubts.keys().copied().map(Some).chain([None]) {
            atoms.insert((id, place), atoms.len());
        }
    }
    let literal = |delay: &Delay| match *delay {
        Delay::Negation(id) => {
            Some(Literal { atom: atoms.get(&(id, None)).copied(), is_positive: false })
        }
        Delay::Answer(id, position) => {
            let atom = atoms.get(&(id, Some(position))).copied();
            let has_come_true = atom.is_none() && atoms.contains_key(&(id, None));
            (!has_come_true).then_some(Literal { atom, is_positive: true })
        }
        Delay::Undefined(_) => Some(Literal { atom: None, is_positive: true }),
    };
    let mut rules = Vec::new();
    for &id in group {
        let (answers, any) = (&tables[&id].answers, atoms[&(id, None)]);
        rules.extend(answers.has_true_answer().then(|| Rule { head: any, body: Vec::new() }));
        for (&position, conditions) in &answers.doubts {
            let head = atoms[&(id, Some(position))];
            let body = vec![Literal { atom: Some(head), is_positive: true }];
            rules.push(Rule { head: any, body });
            let bodies =
                conditions.iter().map(|delays| delays.iter().filter_map(literal).collect());
            rules.extend(bodies.map(|body| Rule { head, body }));
        }
    }
    let model = model_of(atoms.len(), &rules);
    let value = |delay: &Delay| match literal(delay) {
        Some(Literal { atom, is_positive }) => Some(model[atom?]? == is_positive),
        None => Some(true),
    };
    for id in group {
        let doubts = &mut tables.get_mut(id).expect("it is incomplete").answers.doubts;
        doubts.retain(|&position, conditions| {
            let truth = model[atoms[&(*id, Some(position))]];
            conditions.retain(|it| truth.is_none() && it.iter().all(|it| value(it) != Some(false)));
            conditions.iter_mut().for_each(|delays| delays.retain(|it| value(it).is_none()));
            conditions.lean_sort();
            conditions.dedup();
            truth != Some(true)
        });
    }
}

/// The truth of each of `count` atoms.
fn model_of(count: usize, rules: &[Rule]) -> Vec<Option<bool>> {
    let mut uses = vec![Vec::new(); count];
    let mut live_rules = vec![0; count];
    for (number, rule) in rules.iter().enumerate() {
        live_rules[rule.head] += 1;
        for &Literal { atom, is_positive } in &rule.body {
            atom.into_iter().for_each(|atom| uses[atom].push((number, is_positive)));
        }
    }
    // How many literals a rule waits for, unless one of them is false.
    let mut waiting: Vec<_> = rules.iter().map(|rule| Some(rule.body.len())).collect();
    let mut model = vec![None; count];
    let facts = rules.iter().filter(|rule| rule.body.is_empty());
    let mut news: Vec<_> = facts.map(|rule| (rule.head, true)).collect();
    loop {
        while let Some((atom, truth)) = news.pop() {
            if model[atom].replace(truth).is_some() {
                continue;
            }
            for &(number, is_positive) in &uses[atom] {
                let (Some(left), head) = (waiting[number], rules[number].head) else { continue };
                if is_positive == truth {
                    waiting[number] = Some(left - 1);
                    news.extend((left == 1).then_some((head, true)));
                } else {
                    waiting[number] = None;
                    live_rules[head] -= 1;
                    news.extend((live_rules[head] == 0).then_some((head, false)));
                }
            }
        }
        let is_open = |literal: &&Literal| {
            literal.is_positive && literal.atom.is_some_and(|atom| model[atom].is_none())
        };
        let mut open: Vec<_> = (rules.iter().zip(&waiting))
            .map(|(rule, left)| left.map(|_| rule.body.iter().filter(is_open).count()))
            .collect();
        let mut is_founded: Vec<_> = model.iter().map(Option::is_some).collect();
        let mut ready: Vec<_> = (0..rules.len()).filter(|&it| open[it] == Some(0)).collect();
        while let Some(number) = ready.pop() {
            if std::mem::replace(&mut is_founded[rules[number].head], true) {
                continue;
            }
            for &(user, _) in
                uses[rules[number].head].iter().filter(|(_, is_positive)| *is_positive)
            {
                open[user] = open[user].map(|left| left - 1);
                ready.extend((open[user] == Some(0)).then_some(user));
            }
        }
        news.extend((0..count).filter(|&atom| !is_founded[atom]).map(|atom| (atom, false)));
        if news.is_empty() {
            return model;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What can be derived if exactly the atoms outside `assumed` count as false.
    fn consequences(rules: &[Rule], assumed: &[bool], undefined: bool) -> Vec<bool> {
        let mut derived = vec![false; assumed.len()];
        for rule in rules.iter().cycle().take(rules.len() * assumed.len()) {
            derived[rule.head] |= rule.body.iter().all(|literal| match literal.atom {
                Some(atom) if literal.is_positive => derived[atom],
                Some(atom) => !assumed[atom],
                None => undefined,
            });
        }
        derived
    }

    #[test]
    fn the_model_is_that_of_the_alternating_fixpoint() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let count = random.usize(1..8);
            let mut rules = Vec::new();
            for _ in 0..random.usize(..12) {
                let body = (0..random.usize(..3)).map(|_| Literal {
                    atom: Some(random.usize(..count)).filter(|_| random.u8(..10) > 0),
                    is_positive: random.bool(),
                });
                rules.push(Rule { body: body.collect(), head: random.usize(..count) });
            }
            let (mut sure, mut possible) = (vec![false; count], Vec::new());
            for _ in 0..=count {
                possible = consequences(&rules, &sure, true);
                sure = consequences(&rules, &possible, false);
            }
            let expected =
                sure.iter().zip(possible).map(|(&sure, may)| (sure == may).then_some(may));
            assert_eq!(model_of(count, &rules), expected.collect::<Vec<_>>());
        }
    }
}
