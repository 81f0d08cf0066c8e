//! Sharing time between ways to do one job. One that has lately achieved something gets more.

/// How far luck can raise and lower a share.
const BEST_LUCK: f64 = 6.0;
const WORST_LUCK: f64 = 0.25;

#[derive(Clone, Copy)]
struct Account {
    /// Its time so far, each turn divided by the share that it then had.
    debt: f64,
    luck: f64,
}

pub struct Rota<T, const N: usize> {
    members: [T; N],
    accounts: [Account; N],
    /// The one whose turn it is, and its share.
    current: (usize, f64),
}

impl<T: Copy, const N: usize> Rota<T, N> {
    pub fn new(members: [T; N]) -> Self {
        Rota { members, accounts: [Account { debt: 0.0, luck: 1.0 }; N], current: (0, 1.0) }
    }

    pub fn current(&self) -> T {
        self.members[self.current.0]
    }

    /// Gives the turn to the one that is most behind with its share, which may be none.
    pub fn advance(&mut self, shares: [f64; N]) {
        let shares = shares.into_iter().enumerate();
        let debt = |it: &(usize, f64)| self.accounts[it.0].debt;
        let next = shares.filter(|it| it.1 > 0.0).min_by(|a, b| debt(a).total_cmp(&debt(b)));
        self.current = next.unwrap_or(self.current);
        // Those that sit out do not save up.
        let least = debt(&self.current);
        self.accounts.iter_mut().for_each(|it| it.debt = it.debt.max(least));
    }

    /// Ends a turn. Its member's luck is multiplied by `fortune`.
    pub fn charge(&mut self, ticks: u64, fortune: f64) {
        let account = &mut self.accounts[self.current.0];
        account.luck = (account.luck * fortune).clamp(WORST_LUCK, BEST_LUCK);
        account.debt += ticks as f64 / (self.current.1 * account.luck);
    }
}
