//! Each variable can be given a value, with no value given more often than its capacity. If not,
//! some variables are confined to values with too little room, and that is the explanation.
//!
//! A matching stays valid on backtracking, so only what has been lost is looked for again.

use super::Options;
use super::prelude::*;

#[derive(Clone)]
pub struct Matching {
    options: Options,
    capacities: Vec<View>,
    chosen: Vec<Option<(usize, Lit)>>,
    holders: Vec<Vec<usize>>,
    /// For each value that a search has reached: the variable that would move to it.
    comer: Vec<Option<(usize, Lit)>>,
}

impl Matching {
    pub fn new(options: Options, capacities: Vec<View>) -> Matching {
        let (holders, comer) = (vec![Vec::new(); capacities.len()], vec![None; capacities.len()]);
        Matching { chosen: vec![None; options.len()], holders, comer, options, capacities }
    }

    /// Finds `first` a value, breadth first, moving others on as needed.
    fn place(&mut self, first: usize, trail: &mut Trail) -> Step {
        self.comer.fill(None);
        let (mut confined, mut next) = (vec![first], 0);
        while let Some(&variable) = confined.get(next) {
            next += 1;
            trail.ticks += 2 * self.options[variable].len() as u64;
            for &(value, lit) in &self.options[variable] {
                if trail.is_false(lit) || self.comer[value].is_some() {
                    continue;
                }
                self.comer[value] = Some((variable, lit));
                if (self.holders[value].len() as i64) < trail.max(self.capacities[value]) {
                    self.shift(value);
                    return Ok(());
                }
                confined.extend(&self.holders[value]);
            }
        }
        let options = confined.iter().flat_map(|&variable| &self.options[variable]);
        let lost = options.filter(|&&(value, _)| self.comer[value].is_none()).map(|&(_, lit)| !lit);
        let full = self.capacities.iter().zip(&self.comer).filter(|(_, comer)| comer.is_some());
        let causes: Vec<Lit> = lost.chain(full.map(|(&room, _)| trail.upper(room))).collect();
        trail.infer(Lit::FALSE, causes)
    }

    fn shift(&mut self, mut value: usize) {
        while let Some((variable, lit)) = self.comer[value] {
            self.holders[value].push(variable);
            let Some((old, _)) = self.chosen[variable].replace((value, lit)) else { return };
            self.holders[old].retain(|&holder| holder != variable);
            value = old;
        }
    }
}

impl Propagator for Matching {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        trail.ticks += 2 * self.chosen.len() as u64;
        for (variable, chosen) in self.chosen.iter_mut().enumerate() {
            if let Some((value, _)) = chosen.take_if(|&mut (value, lit)| {
                trail.is_false(lit)
                    || self.holders[value].len() as i64 > trail.max(self.capacities[value])
            }) {
                self.holders[value].retain(|&holder| holder != variable);
            }
        }
        for variable in 0..self.chosen.len() {
            if self.chosen[variable].is_none() {
                self.place(variable, trail)?;
            }
        }
        Ok(())
    }
}
