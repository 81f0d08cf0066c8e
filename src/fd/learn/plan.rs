//! An order of search that the author of a model has given.

use foldhash::HashSet;

use super::Views;
use super::engine::{Authority, Guide, Standing, Target};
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

    pub(super) fn install(&self, model: &mut Model, kept: &[Var], views: &Views, seed: u64) {
        let (plan, authority) = match self {
            Plan::None => (&Plan::natural(model, kept, views), Authority::Guess),
            Plan::Hint(_) => (self, Authority::Hint),
            Plan::Strict(_) => (self, Authority::Strict),
        };
        let mut guide = Guide::new(authority, seed);
        for &Stage { ref vars, pick, cut } in plan.stages() {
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
        model.engine.guide = guide;
    }

    /// What people would try first: the earliest task, or else the smallest domain.
    fn natural(model: &Model, kept: &[Var], views: &Views) -> Plan {
        let starts = model.resources.iter().flatten().map(|task| task.start.side.variable());
        let starts: HashSet<usize> = starts.collect();
        let is_start = |x: &Var| {
            views.get(x).is_some_and(|x| {
                let is_ordered =
                    matches!(model.engine.brancher.standing(x.side), Standing::Following(_));
                is_ordered || starts.contains(&x.side.variable())
            })
        };
        let (starts, others) = kept.iter().copied().partition(is_start);
        let stage = |vars, pick| Stage { vars, pick, cut: Cut::Least };
        Plan::Hint(vec![stage(starts, Pick::LowestMin), stage(others, Pick::SmallestDomain)])
    }
}
