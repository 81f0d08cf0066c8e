//! Random programs, of the shapes that indexing and register allocation treat specially.

use crate::term::{Clause, Term, VARIABLES, app, atom};

const NAMES: [&str; 4] = ["p0", "p1", "p2", "p3"];
const RELATIONS: [&str; 6] = ["<", "=<", ">", ">=", "=:=", "=\\="];
const TYPES: [&str; 9] =
    ["var", "nonvar", "atom", "integer", "float", "number", "atomic", "compound", "callable"];
/// Variables from this one up are each used once, in a pattern that catches errors.
const FIRST_VOID: usize = 8;

pub struct Generator {
    random: fastrand::Rng,
    arities: [usize; NAMES.len()],
    /// Of ten constants, how many are small integers, which get past arithmetic guards.
    numeric: usize,
    /// The predicates below this one may be called freely.
    level: usize,
    variables: usize,
    next_void: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        let mut random = fastrand::Rng::with_seed(seed);
        let (arities, numeric) = (NAMES.map(|_| random.usize(1..=4)), random.usize(3..=10));
        Generator { random, arities, numeric, level: 0, variables: 1, next_void: FIRST_VOID }
    }

    pub fn predicates(&self) -> Vec<String> {
        NAMES.iter().zip(self.arities).map(|(name, arity)| format!("{name}/{arity}")).collect()
    }

    pub fn program(&mut self) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for level in 0..NAMES.len() {
            let most = self.pick(&[2, 3, 5, 14]);
            for _ in 0..self.random.usize(1..=most) {
                self.start(level);
                clauses.push(self.clause());
            }
        }
        clauses
    }

    /// A goal, and a term that holds its variables.
    pub fn query(&mut self) -> (Term, Term) {
        self.start(NAMES.len());
        let goal = match self.random.usize(..NAMES.len() + 1) {
            callee if callee < NAMES.len() => self.call(callee, 40),
            _ => self.goal(3),
        };
        (goal, app("v", (0..self.variables).map(Term::Var).collect::<Vec<_>>()))
    }

    fn start(&mut self, level: usize) {
        (self.level, self.next_void) = (level, FIRST_VOID);
        self.variables = self.random.usize(2..=FIRST_VOID);
    }

    fn clause(&mut self) -> Clause {
        let (name, arity) = (NAMES[self.level], self.arities[self.level]);
        let argument = |position| if self.chance(55) { Term::Var(position) } else { self.data(2) };
        let head = app(name, (0..arity).map(argument).collect::<Vec<_>>());
        // Leading guards and a cut after them are what the index looks at.
        let mut goals = Vec::new();
        let variables = std::mem::replace(&mut self.variables, arity);
        while self.chance(40) {
            goals.push(self.guard());
        }
        self.variables = variables;
        if self.chance(25) {
            goals.push(atom("!"));
        }
        while goals.len() < 5 && self.chance(55) {
            goals.push(self.goal(3));
        }
        let body = goals.into_iter().rev().reduce(|rest, goal| app(",", [goal, rest]));
        Clause { head, body: body.unwrap_or(atom("true")) }
    }

    fn goal(&mut self, depth: usize) -> Term {
        if depth == 0 || self.chance(45) {
            return self.simple_goal();
        }
        let [first, second] = [(); 2].map(|()| self.goal(depth - 1));
        match self.random.usize(..16) {
            0..4 => app(",", [first, second]),
            4..7 => app(";", [first, second]),
            7..9 => app(";", [app("->", [self.guard(), first]), second]),
            9..11 => {
                app(";", [app(self.pick(&["->", "*->"]), [self.goal(depth - 1), first]), second])
            }
            11 => app(self.pick(&["->", "*->"]), [first, second]),
            12 => app(self.pick(&["\\+", "\\+", "once", "call"]), [first]),
            13 => app("findall", [self.data(1), first, self.variable()]),
            14 if self.next_void < VARIABLES => {
                self.next_void += 2;
                let voids = [1, 2].map(|back| Term::Var(self.next_void - back));
                app("catch", [first, app("error", voids), second])
            }
            _ => app("catch", [first, app("ball", [self.data(1)]), second]),
        }
    }

    fn simple_goal(&mut self) -> Term {
        match self.random.usize(..40) {
            0..14 if self.level > 0 => {
                let callee = self.random.usize(..self.level);
                self.call(callee, 70)
            }
            14 if self.level < NAMES.len() => self.call(self.level, 70),
            0..22 => app("=", [self.variable(), self.data(2)]),
            22 => app("=", [self.data(2), self.data(2)]),
            23..26 => self.guard(),
            26..28 => app("is", [self.operand(), self.expression(2)]),
            28..31 => atom("!"),
            31 => app("throw", [app("ball", [self.data(1)])]),
            32..34 => atom(self.pick(&["true", "fail"])),
            _ => app("write", [Term::Int(self.random.i128(0..10))]),
        }
    }

    fn guard(&mut self) -> Term {
        match self.random.usize(..10) {
            0..3 => app(self.pick(&RELATIONS), [self.operand(), self.operand()]),
            3 => app(self.pick(&RELATIONS), [self.expression(1), self.expression(1)]),
            4..7 => app(self.pick(&TYPES), [self.variable()]),
            _ => app(self.pick(&["=", "==", "\\==", "\\="]), [self.variable(), self.data(1)]),
        }
    }

    fn call(&mut self, callee: usize, percent_variables: usize) -> Term {
        let arity = self.arities[callee];
        let argument =
            |_| if self.chance(percent_variables) { self.variable() } else { self.data(2) };
        app(NAMES[callee], (0..arity).map(argument).collect::<Vec<_>>())
    }

    fn expression(&mut self, depth: usize) -> Term {
        if depth == 0 || self.chance(30) {
            return self.operand();
        }
        app(self.pick(&["+", "-", "*", "//"]), [(); 2].map(|()| self.expression(depth - 1)))
    }

    fn operand(&mut self) -> Term {
        if self.chance(50) { self.variable() } else { self.integer() }
    }

    fn data(&mut self, depth: usize) -> Term {
        if self.chance(25) {
            return self.variable();
        }
        if self.random.usize(..10) < self.numeric && self.chance(85) {
            return self.integer();
        }
        if depth == 0 || self.chance(35) {
            return self.pick(&[atom("a"), atom("b"), atom("[]"), atom("f"), Term::Float(1.0)]);
        }
        let (name, arity) = self.pick(&[("f", 1), ("f", 2), ("g", 3), (".", 2), (".", 2)]);
        app(name, (0..arity).map(|_| self.data(depth - 1)).collect::<Vec<_>>())
    }

    fn integer(&mut self) -> Term {
        // The large ones lie at the edges of a cell and of a machine word.
        let large = self.pick(&[(1 << 60) - 1, 1 << 60, -(1 << 60), 1 << 32, 1 << 64]);
        Term::Int(if self.chance(6) { large } else { self.random.i128(-1..3) })
    }

    fn variable(&mut self) -> Term {
        Term::Var(self.random.usize(..self.variables))
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.random.usize(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }
}
