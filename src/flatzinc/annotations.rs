//! The annotations that say how to search.

use std::rc::Rc;

use super::Fault;
use super::arguments::{Arguments, Read};
use super::model::{Call, Model, Value};
use crate::fd::learn::{Cut, Pick, Stage};

fn annotation<'a>(_: &mut Model, value: &Value<'a>) -> Option<Rc<Call<'a>>> {
    if let Value::Annotation(call) = value { Some(call.clone()) } else { None }
}

impl Arguments<'_, '_> {
    /// Adds the call to the plan of search. The reader has limited its depth.
    pub fn follow(&mut self) -> Read {
        match (self.call.name, self.count()) {
            ("seq_search" | "warm_start_array", 1) => {
                for call in self.many(0, "an array of annotations", annotation)? {
                    Arguments { call: &call, model: self.model }.follow()?;
                }
            }
            ("int_search" | "bool_search", 3 | 4) => {
                let stage = Stage { vars: self.vars(0)?, pick: self.pick()?, cut: self.cut()? };
                self.model.stages.push(stage);
                if let Some(Value::Annotation(exploration)) = self.call.arguments.get(3)
                    && exploration.name != "complete"
                {
                    self.replace(exploration, "complete");
                }
            }
            ("warm_start", 2) => {
                let (vars, values) = (self.vars(0)?, self.ints(1)?);
                self.model.suggestions.extend(vars.into_iter().zip(values));
            }
            ("restart_none", 0) => {}
            _ => self.warn(self.fault("is not followed")),
        }
        Ok(())
    }

    fn pick(&mut self) -> Read<Pick> {
        let choice = self.one(1, "a choice of variable", annotation)?;
        Ok(match choice.name {
            "input_order" => Pick::InOrder,
            "first_fail" => Pick::SmallestDomain,
            "anti_first_fail" => Pick::LargestDomain,
            "smallest" => Pick::LowestMin,
            "largest" => Pick::HighestMax,
            "max_regret" => Pick::MostRegret,
            "dom_w_deg" => Pick::MostActive,
            _ => {
                self.replace(&choice, "first_fail");
                Pick::SmallestDomain
            }
        })
    }

    fn cut(&mut self) -> Read<Cut> {
        let choice = self.one(2, "a choice of value", annotation)?;
        Ok(match choice.name {
            "indomain" | "indomain_min" => Cut::Least,
            "indomain_max" => Cut::Greatest,
            "indomain_median" => Cut::Middle,
            "indomain_random" => Cut::Random,
            "indomain_split" => Cut::LowerHalf,
            "indomain_reverse_split" => Cut::UpperHalf,
            "outdomain_min" => Cut::NotLeast,
            "outdomain_max" => Cut::NotGreatest,
            "indomain_middle" => {
                self.replace(&choice, "indomain_median");
                Cut::Middle
            }
            _ => {
                self.replace(&choice, "indomain_split");
                Cut::LowerHalf
            }
        })
    }

    fn replace(&mut self, call: &Call, by: &str) {
        self.warn(Fault::at(
            &call.span,
            format!("`{}` is not followed: `{by}` is used", call.name),
        ));
    }

    fn warn(&mut self, warning: Fault) {
        if self.model.unfollowed.iter().all(|earlier| earlier.message != warning.message) {
            self.model.unfollowed.push(warning);
        }
    }
}
