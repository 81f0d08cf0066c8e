//! The nodes of a search tree, and folding them until the tree fits on a page.

use crate::explain::counted;
use crate::sort::LeanSort;

/// How many rows the picture has at most, and how many columns.
const ROWS: usize = 48;
const COLUMNS: usize = 24;
/// How many branches of one node are drawn.
const FAN: usize = 12;
/// How many rows the way to the first solution may take before the others get any.
const FIRST_WAY: usize = 18;
/// A part with no solution is drawn whole, beside one that has, if it needs no more rows than this.
const SMALL: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    /// Those below the node.
    pub branches: u64,
    pub failures: u64,
    pub solutions: u64,
    /// The subtrees that were left out.
    pub skipped: u64,
}

impl Counts {
    fn add(&mut self, other: Counts) {
        self.branches += other.branches;
        self.failures += other.failures;
        self.solutions += other.solutions;
        self.skipped += other.skipped;
    }

    pub fn words(self) -> [String; 2] {
        [counted(self.failures, "failure"), counted(self.solutions, "solution")]
    }

    /// What follows the other counts, if anything was skipped.
    pub fn skipped_words(self) -> String {
        match self.skipped {
            0 => String::new(),
            count => format!(", {} skipped", counted(count, "subtree")),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum End {
    /// What it comes to if it has no branches.
    #[default]
    Failure,
    Solution,
    /// The search was stopped here.
    Open,
    /// It stands for branches that were left out, as they hold no solution.
    Skipped,
    /// Only its counts are kept.
    Folded,
}

#[derive(Clone, Default)]
pub struct Node {
    pub label: String,
    /// The label of the last, if it stands for several branches side by side.
    pub last_label: Option<String>,
    /// The whole goal.
    pub detail: String,
    /// Whether the label is worth showing even if there turns out to be no other branch.
    is_telling: bool,
    pub end: End,
    pub branches: Vec<Node>,
    pub counts: Counts,
}

impl Node {
    pub fn new(label: String, detail: String, is_telling: bool) -> Node {
        Node { label, detail, is_telling, ..Node::default() }
    }

    pub fn add_solution(&mut self) {
        self.end_with(End::Solution);
    }

    pub fn leave_open(&mut self) {
        if self.end != End::Solution {
            self.end_with(End::Open);
        }
    }

    pub fn skip_the_rest(&mut self) {
        self.end_with(End::Skipped);
    }

    fn end_with(&mut self, end: End) {
        if self.branches.is_empty() && self.end == End::Failure {
            self.end = end;
        } else {
            self.adopt(Node { end, is_telling: true, ..Node::default() }, 0);
        }
    }

    /// Takes a finished branch, which is at `depth`.
    pub fn adopt(&mut self, mut branch: Node, depth: usize) {
        if self.branches.is_empty() && self.end == End::Solution {
            // It was an answer before it was found to have more.
            self.end = End::Failure;
            self.adopt(Node { end: End::Solution, is_telling: true, ..Node::default() }, 0);
        }
        branch.settle();
        if depth >= 4 * COLUMNS {
            branch.fold();
        } else if branch.rows() > 4 * ROWS {
            branch.fit(ROWS, COLUMNS);
        }
        let branches = branch.counts.branches + u64::from(branch.end != End::Skipped);
        self.counts.add(Counts { branches, ..branch.counts });
        self.branches.push(branch);
        if self.branches.len() > 4 * FAN {
            self.narrow(2 * FAN);
        }
    }

    pub fn into_root(mut self) -> Node {
        self.settle();
        self.fit(ROWS, COLUMNS);
        self
    }

    /// Counts it if it is a leaf, and leaves out a choice that was none.
    fn settle(&mut self) {
        if self.branches.is_empty() {
            self.counts.failures = u64::from(self.end == End::Failure);
            self.counts.solutions = u64::from(self.end == End::Solution);
            self.counts.skipped = u64::from(self.end == End::Skipped);
        }
        if let [Node { is_telling: false, last_label: None, .. }] = self.branches[..] {
            let only = self.branches.remove(0);
            (self.end, self.branches, self.counts) = (only.end, only.branches, only.counts);
        }
    }

    fn rows(&self) -> usize {
        self.branches.iter().map(Node::rows).sum::<usize>().max(1)
    }

    fn fold(&mut self) {
        if !self.branches.is_empty() {
            (self.end, self.branches) = (End::Folded, Vec::new());
        }
    }

    /// Folds `next` into it.
    fn absorb(&mut self, next: &mut Node) {
        self.last_label = next.last_label.take().or(Some(std::mem::take(&mut next.label)));
        (self.end, self.branches) = (End::Folded, Vec::new());
        self.counts.add(next.counts);
    }

    /// Joins neighbouring branches until there are at most `most`: first those with no solution.
    fn narrow(&mut self, most: usize) {
        if self.branches.len() > most {
            self.branches.dedup_by(|next, kept| {
                let is_barren = kept.counts.solutions + next.counts.solutions == 0;
                is_barren.then(|| kept.absorb(next)).is_some()
            });
        }
        for mut extra in self.branches.split_off(most.min(self.branches.len())) {
            self.branches[most - 1].absorb(&mut extra);
        }
    }

    /// Folds it into `rows` and `columns`, and keeps the ways to solutions open longest.
    fn fit(&mut self, rows: usize, columns: usize) {
        if columns == 0 || (rows == 1 && self.rows() > 1) {
            return self.fold();
        }
        if self.rows() > rows {
            // Rows are kept back for the way further down.
            self.narrow(
                if self.counts.solutions > 0 { rows / 4 } else { rows }.clamp(3, FAN).min(rows),
            );
        }
        let mut spare = rows - self.branches.len();
        let mut sharers = self.branches.iter().filter(|branch| branch.counts.solutions > 0).count();
        let (has_solutions, mut first_way) = (sharers > 0, FIRST_WAY);
        let mut order: Vec<_> = self.branches.iter_mut().collect();
        order.lean_sort_by_key(|branch| branch.counts.solutions == 0);
        for branch in order {
            let share = match branch.counts.solutions {
                0 if has_solutions && branch.rows() > SMALL.min(spare + 1) => 0,
                0 => spare,
                _ => spare.div_ceil(sharers).max(spare.min(std::mem::take(&mut first_way))),
            };
            sharers = sharers.saturating_sub(1);
            branch.fit(1 + share, columns - 1);
            spare -= branch.rows() - 1;
        }
    }
}
