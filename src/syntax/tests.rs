//! The reader and the writer, each as the other's witness.

use super::*;
use crate::term::{Atom, Atoms, Cell, Heap, Map};
use std::fmt::Write;

struct Bench {
    heap: Heap,
    atoms: Atoms,
    operators: OperatorTable,
    shows_constraints: bool,
    options: ReadOptions,
}

impl Bench {
    fn new(iso: bool) -> Bench {
        let mut atoms = Atoms::default();
        let operators = OperatorTable::standard(&mut atoms);
        let options = ReadOptions { iso, stop_optional: true, ..Default::default() };
        Bench { heap: Heap::default(), atoms, operators, options, shows_constraints: false }
    }

    fn read(&mut self, text: &str, offset: usize) -> Result<Option<ReadTerm>, Box<SyntaxError>> {
        let Bench { heap, atoms, operators, options, .. } = self;
        Reader::default().read(heap, atoms, Operators::of(operators, true), *options, text, offset)
    }

    fn write(&self, term: Cell, options: WriteOptions) -> String {
        let options = WriteOptions { iso: self.options.iso, ..options };
        Writer {
            heap: &self.heap,
            atoms: &self.atoms,
            operators: Operators::of(&self.operators, self.shows_constraints),
            options,
            numbered: None,
        }
        .text(term)
    }

    /// The text as `writeq/1` gives it back, and without operators.
    fn echo(&mut self, text: &str) -> [String; 2] {
        let read = self.read(text, 0).unwrap_or_else(|error| panic!("{text}: {error}")).unwrap();
        let name = |variable: &Variable| (variable.cell, self.atoms.text(variable.name).into());
        let names: Map<Cell, String> = read.variables.iter().map(name).collect();
        let options = WriteOptions { variable_names: Some(&names), ..WriteOptions::WRITEQ };
        [false, true]
            .map(|ignore_ops| self.write(read.term, WriteOptions { ignore_ops, ..options }))
    }
}

const TERMS: &str = r#"- 1 ¦ -(-(1)) ¦ -(-1) ¦ -(-a) ¦ -(-) ¦ 1-(-1) ¦ (a:-b,c;d->e) ¦ a*(b+c) ¦ -(a+b)
-(2)^2 ¦ (-2)^2 ¦ -(2^2) ¦ +1 ¦ \+ (a,b) ¦ \+ [a] ¦ -{a} ¦ f(:-) ¦ f(a:-b) ¦ [(a,b)|-] ¦ - = -
'{}'(a,b) ¦ [](a) ¦ {}(a) ¦ (a,b) mod (c,d) ¦ a mod (b+c) ¦ dynamic mod/2 ¦ dynamic = a ¦ a= \+
f(dynamic a,b) ¦ (a|b) ¦ f(',','|',;) ¦ 2** -1 ¦ 2^3^4 ¦ 1-2-3 ¦ 1-(2-3) ¦ is is is ¦ f() ¦ '.' ¦ '/*'
[1e10,1.0e15,1e-5,0.0001,-0.0,1.0Inf] ¦ [0'a,0''',0' ,0'\n,0x1F,16'ff,1_000_000,0b11]
-123456789012345678901234567890 ¦ 'a\x41\b\e\s\u00e9' ¦ "it's\n""so""" ¦ `ab` ¦ f(A,B,A) ¦ '$VAR'(27)
[é,'É',日本,→] ¦ X in 1..3 ¦ dynamic in/2 ¦ \+ in ¦ [in-out,ins] ¦ a/* note */+b % more"#;

#[test]
fn what_is_written_reads_back_the_same() {
    let (mut bench, mut table) = (Bench::new(false), String::new());
    for text in TERMS.split(['¦', '\n']).map(str::trim) {
        let echo = bench.echo(text);
        assert_eq!(bench.echo(&echo[0]), echo);
        assert_eq!(bench.echo(&echo[1]), echo);
        writeln!(table, "{text}  ¦  {}  ¦  {}", echo[0], echo[1]).unwrap();
    }
    insta::assert_snapshot!(table);
}

#[test]
fn constraint_operators_are_written_once_shown() {
    let mut bench = Bench::new(false);
    bench.shows_constraints = true;
    assert_eq!(bench.echo(r"X in 1..3\/5, #\ X#=Y+1")[0], r"X in 1..3\/5,#\X#=Y+1");
}

#[test]
fn the_strict_reader_takes_only_the_standard() {
    let mut bench = Bench::new(true);
    for text in ["f(a:-b)", "- = -", r"a = \+b", "1e10", "1_000", r"'\e'", "f()", "'a\nb'", "0''"] {
        assert!(bench.read(text, 0).is_err(), "{text}");
    }
    assert_eq!(
        bench.echo("[- 1, -(1), -(1^2), -, table-in]")[0],
        "[-1,- (1),- (1^2),-,(table)-in]"
    );
}

const MISTAKES: &str = r"p(X) :- X <= 3. ¦ p(X) :- X != 3. ¦ p(X) :- X => 3. ¦ p :- a && b. ¦ p :- a || b.
p(X) :- big (X). ¦ p(a)⏎p(b). ¦ p :-⏎  a⏎  b. ¦ p :- a,⏎q :- b. ¦ p(‘a’). ¦ p(N) :- N – 1.
p([X|_, X). ¦ p(a)). ¦ p(a. ¦ p('hi), nl.⏎q('a').⏎r. ¦ /* notes ¦ p(,). ¦ p(4 5). ¦ P(a). ¦ p :- a, .
// a note⏎p. ¦ p(a).q(b). ¦ p(X) :- 1 < X < 3. ¦ p :- not q. ¦ p('C:\data'). ¦ p(2x). ¦ p([a|b,c]).
p(X) :- X is 1 + . ¦ p(X) :- X=-1. ¦ p(1e999). ¦ p(a)";

#[test]
fn mistakes_get_a_place_a_cause_and_a_fix() {
    let (mut bench, mut table) = (Bench::new(false), String::new());
    bench.options.stop_optional = false;
    for shown in MISTAKES.split(['¦', '\n']).map(str::trim) {
        let text = shown.replace('⏎', "\n");
        let error = bench.read(&text, 0).expect_err(shown);
        let (place, rest) = (&text[error.span.range()], &text[error.resume..]);
        let (name, fix) = (error.name, error.fix.as_deref().unwrap_or("-"));
        let state = if error.incomplete { "incomplete" } else { "complete" };
        writeln!(table, "{shown}\n  {name} at {place:?}, {state}, then {rest:?}").unwrap();
        writeln!(table, "  {error}: {fix}").unwrap();
    }
    insta::assert_snapshot!(table);
}

#[test]
fn variables_and_spans_are_reported() {
    let (mut bench, text) = (Bench::new(false), "a. p(X, [Y, _Z]) :- q(X), go.\n");
    bench.options.subterm_spans = true;
    let read = bench.read(text, 2).unwrap().unwrap();
    let singletons: Vec<_> = read.singletons(&bench.atoms).map(|v| &text[v.span.range()]).collect();
    assert_eq!(singletons, ["Y"]);
    let body = bench.heap.args(read.term)[1];
    assert_eq!(
        &text[read.subterm_spans.of_argument(&bench.heap, read.term, 1).unwrap().range()],
        "q(X), go"
    );
    assert_eq!(&text[read.subterm_spans.of_argument(&bench.heap, body, 1).unwrap().range()], "go");
    assert!(bench.read(text, read.span.end).unwrap().is_none());
}

#[test]
fn depth_costs_no_native_stack() {
    for (open, close) in [("f(", ",x)"), ("[", "]"), ("a^", ""), ("", "+b"), ("{", "}")] {
        let text = open.repeat(100_000) + "a" + &close.repeat(100_000);
        assert!(Bench::new(false).echo(&text)[0] == text, "{open}a{close}");
    }
}

#[test]
fn cycles_and_limits_end_the_writing() {
    let mut bench = Bench::new(false);
    let tail = bench.heap.new_var();
    let list = bench.heap.cons(Cell::int(1), tail);
    bench.heap.set(tail.index(), list);
    assert_eq!(bench.write(list, WriteOptions::WRITE), "@(S_1,[S_1=[1|S_1]])");
    assert_eq!(
        bench.write(list, WriteOptions { max_depth: 3, ..WriteOptions::WRITE }),
        "[1,1|...]"
    );
    let shared = (0..80).fold(Cell::NIL, |term, _| bench.heap.compound(Atom::PLUS, &[term, term]));
    assert_eq!(
        bench.write(shared, WriteOptions { max_bytes: 4, ..WriteOptions::WRITE }),
        "[]+[]..."
    );
}

/// A term made of whatever is hardest to write: operators as names and operands, and signs.
fn random_term(bench: &mut Bench, random: &mut fastrand::Rng, depth: usize) -> Cell {
    const NAMES: &str =
        r"- + \+ \ * ^ = , | ; :- : mod dynamic $ . [] {} ! a A é ' in #\ .. /* ++ not §";
    let name = random.choice(NAMES.split(' ').collect::<Vec<_>>()).unwrap();
    match random.usize(..if depth == 0 { 4 } else { 12 }) {
        0 => Cell::int(random.i64(-1..2)),
        1 if random.bool() => bench.heap.string(name),
        1 => bench.heap.float(f64::from_bits(random.u64(..) & !(1 << 52))),
        2 | 3 => bench.atoms.intern(name).into(),
        _ => {
            let arity = random.usize(1..3);
            let args: Vec<_> = (0..arity).map(|_| random_term(bench, random, depth - 1)).collect();
            bench.heap.compound(bench.atoms.intern(name), &args)
        }
    }
}

#[test]
fn any_term_reads_back_from_its_quoted_text() {
    let mut random = fastrand::Rng::with_seed(1);
    for (iso, constraints) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut bench = Bench::new(iso);
        for (priority, specifier, name) in [(150, Specifier::Yf, "++"), (900, Specifier::Fy, "not")]
        {
            let name = bench.atoms.intern(name);
            bench.operators.declare(Declaration { priority, specifier, name }, 0);
        }
        if constraints {
            bench.shows_constraints = true;
        }
        for _ in 0..20_000 {
            let term = random_term(&mut bench, &mut random, 3);
            let text = bench.write(term, WriteOptions::WRITEQ);
            let read = bench.read(&text, 0).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert!(bench.heap.identical(read.unwrap().term, term), "{text}");
        }
    }
}
