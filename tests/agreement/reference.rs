//! A naive interpreter that shares nothing with minipl. A goal calls its continuation once for each
//! solution, and returns when it has no more.

use crate::term::{Clause, Term, VARIABLES, app, atom};
use std::cmp::Ordering;

const MAX_STEPS: usize = 8000;

enum Stop {
    /// Drops the alternatives up to the barrier with this number.
    Cut(usize),
    Throw(Term),
    /// The query runs too long, or does something whose result the standard leaves open.
    Undecided,
}

type Outcome<T = ()> = Result<T, Stop>;
type Next<'a, 'p> = &'a mut dyn FnMut(&mut Interpreter<'p>) -> Outcome;

struct Interpreter<'p> {
    program: &'p [Clause],
    bindings: Vec<Option<Term>>,
    trail: Vec<usize>,
    steps: usize,
    barriers: usize,
    transcript: String,
}

/// What `query` writes, each answer's `shown`, and how it ends.
pub fn transcript(program: &[Clause], query: &Term, shown: &Term) -> Option<String> {
    let (bindings, trail, transcript) = (vec![None; VARIABLES], Vec::new(), String::new());
    let mut it = Interpreter { program, bindings, trail, steps: 0, barriers: 0, transcript };
    let outcome = it.call(query, &mut |it| {
        let answer = it.resolved(shown)?.numbered(0).0;
        it.transcript += &format!("{answer};");
        Ok(())
    });
    let end = match outcome {
        Ok(()) => "end".to_owned(),
        Err(Stop::Throw(ball)) if ball.parts().0 == "error" => "error".to_owned(),
        Err(Stop::Throw(ball)) => format!("{};", ball.numbered(0).0),
        Err(_) => return None,
    };
    Some(it.transcript + &end)
}

fn error() -> Stop {
    Stop::Throw(app("error", [atom("formal"), atom("context")]))
}

impl<'p> Interpreter<'p> {
    /// Solves `goal`, and leaves the bindings as they were.
    fn solve(&mut self, goal: &Term, cut: usize, next: Next<'_, 'p>) -> Outcome {
        self.undoing(|it| it.step().and_then(|()| it.dispatch(goal, cut, next)))
    }

    fn dispatch(&mut self, goal: &Term, cut: usize, next: Next<'_, 'p>) -> Outcome {
        match goal.parts() {
            ("!", []) => next(self).and(Err(Stop::Cut(cut))),
            (",", [left, right]) => self.solve(left, cut, &mut |it| it.solve(right, cut, next)),
            (";", [left, right]) => match left.parts() {
                (arrow @ ("->" | "*->"), [test, then]) => {
                    self.branch(arrow == "->", [test, then, right], cut, next)
                }
                _ => self.solve(left, cut, next).and_then(|()| self.solve(right, cut, next)),
            },
            (arrow @ ("->" | "*->"), [test, then]) => {
                self.branch(arrow == "->", [test, then, &atom("fail")], cut, next)
            }
            ("\\+", [goal]) => self.branch(true, [goal, &atom("fail"), &atom("true")], cut, next),
            ("once", [goal]) => self.branch(true, [goal, &atom("true"), &atom("fail")], cut, next),
            ("call", [goal]) => self.call(goal, next),
            ("throw", [ball]) => Err(Stop::Throw(self.copy(ball)?)),
            ("catch", [goal, catcher, recovery]) => self.catch([goal, catcher, recovery], next),
            ("findall", [template, goal, list]) => {
                let mut found = Vec::new();
                self.call(goal, &mut |it| it.copy(template).map(|copy| found.push(copy)))?;
                let found = found.into_iter().rfold(atom("[]"), |rest, one| app(".", [one, rest]));
                if self.unify(list, &found)? { next(self) } else { Ok(()) }
            }
            (name, _) if name.starts_with('p') => self.resolve(goal, next),
            _ if self.holds(goal)? => next(self),
            _ => Ok(()),
        }
    }

    fn resolve(&mut self, goal: &Term, next: Next<'_, 'p>) -> Outcome {
        let mut clauses = self.program.iter().filter(|one| one.head.parts().0 == goal.parts().0);
        self.barrier(|it, cut| {
            clauses.try_for_each(|clause| {
                let first = it.bindings.len();
                it.bindings.resize(first + VARIABLES, None);
                let renamed = |term: &Term| term.map_vars(&mut |var| Term::Var(first + var));
                it.undoing(|it| match it.unify(goal, &renamed(&clause.head))? {
                    true => it.solve(&renamed(&clause.body), cut, next),
                    false => Ok(()),
                })
            })
        })
    }

    fn call(&mut self, goal: &Term, next: Next<'_, 'p>) -> Outcome {
        self.barrier(|it, cut| it.solve(goal, cut, next))
    }

    fn branch(
        &mut self,
        commits: bool,
        goals: [&Term; 3],
        cut: usize,
        next: Next<'_, 'p>,
    ) -> Outcome {
        let ([test, then, otherwise], mut held) = (goals, false);
        self.barrier(|it, commit| {
            it.call(test, &mut |it| {
                held = true;
                it.solve(then, cut, next)?;
                if commits { Err(Stop::Cut(commit)) } else { Ok(()) }
            })
        })?;
        if held { Ok(()) } else { self.solve(otherwise, cut, next) }
    }

    fn catch(&mut self, [goal, catcher, recovery]: [&Term; 3], next: Next<'_, 'p>) -> Outcome {
        let mut has_exited = false;
        let outcome = self.call(goal, &mut |it| next(it).inspect_err(|_| has_exited = true));
        match outcome {
            Err(Stop::Throw(ball)) if !has_exited && self.unify(catcher, &ball)? => {
                self.call(recovery, next)
            }
            outcome => outcome,
        }
    }

    /// Runs a builtin that has at most one solution.
    fn holds(&mut self, goal: &Term) -> Outcome<bool> {
        let goal = self.resolved(goal)?;
        Ok(match goal.parts() {
            ("true", []) => true,
            ("fail", []) => false,
            ("write", [mark]) => {
                self.transcript += &mark.to_string();
                true
            }
            ("=", [left, right]) => self.unify(left, right)?,
            ("\\=", [left, right]) => !self.undoing(|it| it.unify(left, right))?,
            ("==", [left, right]) => left == right,
            ("\\==", [left, right]) => left != right,
            ("is", [result, expression]) => self.unify(result, &evaluate(expression)?)?,
            (test, [term]) => has_type(test, term),
            (relation, [left, right]) => {
                let order = match (evaluate(left)?, evaluate(right)?) {
                    (Term::Int(left), Term::Int(right)) => left.cmp(&right),
                    (left, right) => as_float(&left).total_cmp(&as_float(&right)),
                };
                match order {
                    Ordering::Less => ["<", "=<", "=\\="].contains(&relation),
                    Ordering::Equal => ["=<", "=:=", ">="].contains(&relation),
                    Ordering::Greater => [">", ">=", "=\\="].contains(&relation),
                }
            }
            _ => unreachable!("no program has {goal}"),
        })
    }

    fn unify(&mut self, left: &Term, right: &Term) -> Outcome<bool> {
        match (self.resolved(left)?, self.resolved(right)?) {
            (left, right) if left == right => Ok(true),
            (Term::Var(var), value) | (value, Term::Var(var)) => {
                if value.map_vars(&mut |other| Term::Var(other + usize::from(other == var)))
                    != value
                {
                    return Err(Stop::Undecided);
                }
                self.bindings[var] = Some(value);
                self.trail.push(var);
                Ok(true)
            }
            (Term::App(name, args), Term::App(other, others)) if name == other => {
                let mut pairs = args.iter().zip(&*others);
                let same_arity = args.len() == others.len();
                pairs.try_fold(same_arity, |all, (left, right)| Ok(all && self.unify(left, right)?))
            }
            _ => Ok(false),
        }
    }

    fn resolved(&mut self, term: &Term) -> Outcome<Term> {
        self.step()?;
        match term {
            Term::Var(var) => match self.bindings[*var].clone() {
                Some(value) => self.resolved(&value),
                None => Ok(term.clone()),
            },
            Term::App(name, args) => {
                let args = args.iter().map(|arg| self.resolved(arg));
                Ok(Term::App(name, args.collect::<Outcome<_>>()?))
            }
            _ => Ok(term.clone()),
        }
    }

    fn copy(&mut self, term: &Term) -> Outcome<Term> {
        let (copy, count) = self.resolved(term)?.numbered(self.bindings.len());
        self.bindings.resize(self.bindings.len() + count, None);
        Ok(copy)
    }

    fn barrier(&mut self, run: impl FnOnce(&mut Self, usize) -> Outcome) -> Outcome {
        self.barriers += 1;
        let barrier = self.barriers;
        match run(self, barrier) {
            Err(Stop::Cut(reached)) if reached == barrier => Ok(()),
            outcome => outcome,
        }
    }

    fn undoing<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.trail.len();
        let result = run(self);
        self.trail.drain(mark..).for_each(|var| self.bindings[var] = None);
        result
    }

    fn step(&mut self) -> Outcome {
        self.steps += 1;
        if self.steps > MAX_STEPS { Err(Stop::Undecided) } else { Ok(()) }
    }
}

fn has_type(test: &str, term: &Term) -> bool {
    let types: &[&str] = match term {
        Term::Var(_) => &["var"],
        Term::Int(_) => &["nonvar", "atomic", "number", "integer"],
        Term::Float(_) => &["nonvar", "atomic", "number", "float"],
        Term::App(_, args) if args.is_empty() => &["nonvar", "atomic", "atom", "callable"],
        Term::App(..) => &["nonvar", "compound", "callable"],
    };
    types.contains(&test)
}

fn as_float(number: &Term) -> f64 {
    match number {
        Term::Int(value) => *value as f64,
        Term::Float(value) => *value,
        _ => unreachable!("it was evaluated"),
    }
}

fn evaluate(expression: &Term) -> Outcome<Term> {
    let (operation, left, right) = match (expression, expression.parts()) {
        (Term::Int(_) | Term::Float(_), _) => return Ok(expression.clone()),
        (_, (".", _)) => return Err(Stop::Undecided),
        (_, (name @ ("+" | "-" | "*" | "//"), [left, right])) => (name, left, right),
        _ => return Err(error()),
    };
    let (Term::Int(left), Term::Int(right)) = (evaluate(left)?, evaluate(right)?) else {
        return Err(Stop::Undecided);
    };
    let value = match operation {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        _ => Some(left.checked_div(right).ok_or_else(error)?),
    };
    value.map(Term::Int).ok_or(Stop::Undecided)
}
