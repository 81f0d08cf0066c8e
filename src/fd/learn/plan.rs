//! An order of search that the author of a model has given.

use super::Views;
use super::engine::{Guide, Target};
use super::integers::Model;
use crate::fd::Var;

/// Variables with up to this many values get a literal for each, where a stage needs that.
const FEW_VALUES: i64 = 256;

#[derive(Clone, Default)]
pub enum Plan {
    #[default]
    None,
    /// It takes turns with the learner's own order.
    Hint(Vec<Stage>),
    Strict(Vec<Stage>),
}

/// Its variables are all fixed before those of the next.
#[derive(Clone)]
pub struct Stage {
    pub vars: Vec<Var>,
    pub pick: Pick,
    pub cut: Cut,
}

/// Which variable comes next. Ties go to the earliest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    InOrder,
    SmallestDomain,
    LargestDomain,
    LowestMin,
    HighestMax,
    /// The widest gap between its two least values.
    MostRegret,
    /// The most conflicts of late, for each value that it has left.
    MostActive,
}

/// Which of its values are tried first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Least,
    Greatest,
    Middle,
    Random,
    LowerHalf,
    UpperHalf,
    NotLeast,
    NotGreatest,
}

impl Plan {
    pub(super) fn stages(&self) -> &[Stage] {
        let (Plan::Hint(stages) | Plan::Strict(stages)) = self else { return &[] };
        stages
    }

    pub(super) fn install(&self, model: &mut Model, views: &Views, seed: u64) {
        let mut guide = Guide::new(matches!(self, Plan::Strict(_)), seed);
        for &Stage { ref vars, pick, cut } in self.stages() {
            let target = |&x| {
                let is_few = model.size(x) <= FEW_VALUES;
                if matches!(cut, Cut::LowerHalf | Cut::UpperHalf) {
                    model.link_bounds(x);
                }
                let is_valued = is_few && matches!(cut, Cut::Middle | Cut::Random);
                let is_valued = is_valued || model.has_all_values(x);
                let values = if is_valued { model.values(x) } else { Vec::new() };
                Target {
                    x,
                    values: values.into_iter().map(|it| (it, model.equal(x, it))).collect(),
                }
            };
            guide.add_stage(vars.iter().filter_map(|x| views.get(x)).map(target), pick, cut);
        }
        model.engine.guide = (!self.stages().is_empty()).then_some(guide);
    }
}
