//! Elements: the value equals the item whose position's literal is true, and lies within the
//! bounds of those that are left.

use super::super::engine::{Lit, Role, View};
use super::super::propagators::Hull;
use super::{Encoder, Held};
use crate::fd::Var;

impl Encoder<'_> {
    pub(super) fn add_element(&mut self, index: Var, items: &[Var], value: Var) -> Held {
        let (index, value) = (self.view(index)?, self.view(value)?);
        let has_values = self.model.value_lits(value.side).next().is_some();
        let (mut options, mut rows) = (Vec::new(), Vec::new());
        for position in self.model.values(index) {
            let item = self.view(items[position as usize - 1])?;
            options.push((self.model.equal(index, position), item));
            rows.extend(self.model.engine.trail.value(item).map(|item| vec![position, item]));
        }
        if rows.len() == options.len() {
            let parts = rows.iter().zip(&options).map(|(row, option)| (row[1], option.0));
            self.model.totals.push((value, parts.collect()));
        }
        if has_values && rows.len() == options.len() {
            return self.add_table(&[index, value], rows);
        }
        for &(is_chosen, item) in &options {
            let has_values = has_values || self.model.value_lits(item.side).next().is_some();
            if has_values && self.are_few(value, item) {
                self.equate_values(is_chosen, value, item);
            } else {
                self.equate(is_chosen, &[(1, value), (-1, item)], 0)?;
            }
            self.poll()?;
        }
        let mirrored = options.iter().map(|&(is_chosen, item)| (is_chosen, -item)).collect();
        for (value, options) in [(value, options), (-value, mirrored)] {
            let reads =
                options.iter().flat_map(|&(lit, item): &(Lit, View)| [(!lit).side(), item.side]);
            let reads: Vec<_> = reads.chain([value.side]).collect();
            self.propagator(Hull { value, options }, Role::Cheap, reads);
        }
        Ok(())
    }
}
