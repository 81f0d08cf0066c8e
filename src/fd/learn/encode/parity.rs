//! Equations modulo 2, solved by Gaussian elimination. Clauses alone need exponential time for what
//! this finds at once.

use fixedbitset::FixedBitSet;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::super::engine::Lit;
use super::{Encoder, Held, Inequality};

/// Elimination is skipped if it might take more than this many operations on bits.
const MOST_WORK: u64 = 1 << 32;
/// With up to this many variables left free, all others are defined in terms of them.
const FEW_FREE: usize = 24;

/// An even number of these are true.
pub type Parity = Vec<Lit>;

impl Encoder<'_> {
    pub(super) fn note_parity(&mut self, equation: &Inequality) {
        let (mut lits, mut rest) = (Vec::new(), equation.limit);
        for &(_, side) in equation.terms.iter().filter(|term| term.0 % 2 == 1) {
            let (min, max) = self.model.bounds(side);
            if max - min > 1 {
                return;
            }
            rest -= min;
            lits.push(side.at_least(min + 1));
        }
        // Of a plain count, the sum itself says more.
        if lits.len() < equation.terms.len() {
            lits.push(Lit::constant(rest % 2 != 0));
            self.parities.push(lits);
        }
    }

    pub(super) fn note_exclusive_or(&mut self, lits: [Lit; 3]) {
        self.parities.push(lits.into());
    }

    pub(super) fn eliminate_parities(&mut self) -> Held {
        let (parities, trail) = (std::mem::take(&mut self.parities), &self.model.engine.trail);
        let plain = |lit: Lit| lit.negated_if(lit.side().is_negative());
        let open =
            parities.iter().flatten().filter(|&&it| !trail.is_true(it) && !trail.is_false(it));
        let columns: IndexSet<Lit, FixedState> = open.map(|&lit| plain(lit)).collect();
        // The last column is the constant.
        let odd = columns.len();
        if (parities.len() as u64).saturating_pow(2).saturating_mul(odd as u64) > MOST_WORK {
            return Ok(());
        }
        let row = |lits: &Parity| {
            let mut row = FixedBitSet::with_capacity(odd + 1);
            for &lit in lits {
                let column = columns.get_index_of(&plain(lit));
                column.inspect(|&column| row.toggle(column));
                if column.map_or(trail.is_true(lit), |_| lit != plain(lit)) {
                    row.toggle(odd);
                }
            }
            row
        };
        let (mut rows, mut rank): (Vec<FixedBitSet>, _) = (parities.iter().map(row).collect(), 0);
        for at in 0..rows.len() {
            let pivot_row = std::mem::take(&mut rows[at]);
            if let Some(pivot) = pivot_row.minimum().filter(|&pivot| pivot < odd) {
                rank += 1;
                rows.iter_mut()
                    .filter(|row| row.contains(pivot))
                    .for_each(|row| *row ^= &pivot_row);
            }
            rows[at] = pivot_row;
            self.engine().trail.ticks += (rows.len() * (1 + odd / 512)) as u64;
            self.poll()?;
        }
        for row in rows {
            let lits: Vec<Lit> =
                row.ones().filter_map(|at| columns.get_index(at).copied()).collect();
            if lits.len() <= 2 || odd - rank <= FEW_FREE {
                let sum = lits.into_iter().reduce(|sum, lit| self.exclusive_or(sum, lit));
                self.clause([sum.unwrap_or(Lit::FALSE).negated_if(!row.contains(odd))]);
                self.poll()?;
            }
        }
        Ok(())
    }
}
