//! What a learner is told about a mistake.

mod support;

const MISTAKES: &[(&str, &str, &str)] = &[
    (
        "syntax_error_and_the_rest_loads",
        "a(1).\nb(X) :- X <= 3.\nc(3).\n",
        "a(A), c(C), print(A-C), nl",
    ),
    ("misspelt_predicate", "parent(ann, bob).\nchild(X, Y) :-\n    parnet(Y, X).\n", "child(_, _)"),
    ("wrong_arity", "parent(ann, bob).\nmother(X) :- parent(X), true.\n", "mother(_)"),
    ("bundled_predicate", "", "solve([], _)"),
    ("missing_file", ":- consult(nowhere).\n", "true"),
    ("missing_library", ":- use_module(library(sgml)).\n", "true"),
    (
        "unbound_in_arithmetic",
        "area(W, H, A) :-\n    A is W * H.\nroom(A) :- area(3, _, A), A > 0.\n",
        "room(_)",
    ),
    ("atom_in_arithmetic", "twice(N, M) :- M is N * 2.\n", "twice(three, _)"),
    (
        "predicate_as_function",
        "double(X, Y) :- Y is 2 * X.\nquad(X, Y) :- Y is 2 * double(X).\n",
        "quad(1, _)",
    ),
    ("error_inside_the_library", "total(T) :- sum_list([1, two], T).\n", "total(_)"),
    ("error_in_a_grammar_rule", "count(N) --> [_], { N is _ + 1 }.\n", "phrase(count(_), [a])"),
    ("changing_a_static_predicate", "score(0).\nwin :- assertz(score(1)).\n", "win"),
    ("defining_a_builtin", "atom_length(_, 0).\n", "true"),
    ("comma_for_full_stop", "a(1),\na(2).\n", "true"),
    ("singleton", "sum(Xs, Total) :- sum_list(Xs, Totl).\n", "true"),
    ("clauses_apart", "a(1).\nb(1).\na(2).\n", "true"),
    (
        "undefined_but_not_reached",
        "go :- assertz(seen(1)), seen(_).\nlater :- \\+ lenght([], 0).\n",
        "go",
    ),
    ("failing_directive", ":- 1 > 2.\n", "true"),
    ("in_for_a_list", "go(X, Y) :- [X, Y] in 1..3.\n", "go(_, _)"),
    ("label_without_domain", "go(X) :- X #> 0, label([X]).\n", "go(_)"),
];

#[test]
fn each_mistake_is_explained() {
    for (name, program, goal) in MISTAKES {
        insta::assert_snapshot!(*name, support::run(program, goal).shown(), program);
    }
}

#[test]
fn a_runaway_names_the_loop_and_leaves_the_prompt_usable() {
    let program = "edge(a, b).\npath(X, Z) :- path(X, Y), edge(Y, Z).\npath(X, Y) :- edge(X, Y).\n";
    let input = "path(a, X).\nedge(a, X).\n";
    let ran =
        support::run_with(&[("case.pl", program)], &["--memory-limit", "16M", "case.pl"], input);
    insta::assert_snapshot!(ran.shown());
}

/// Each file in `tests/mistakes` holds cases that start with `== a title`. A line that starts with
/// `> ` is typed at the prompt, once the other lines are loaded as `case.pl`.
#[test]
fn the_mistakes_that_learners_make() {
    insta::glob!("mistakes/*.txt", |path| {
        let text = format!("\n{}", std::fs::read_to_string(path).unwrap());
        insta::assert_snapshot!(text.split("\n== ").skip(1).map(session).collect::<String>());
    });
}

fn session(case: &str) -> String {
    let (title, lines) = case.split_once('\n').unwrap();
    let (typed, program): (Vec<_>, Vec<_>) =
        lines.split_inclusive('\n').partition(|line| line.starts_with("> "));
    let input: String = typed.iter().map(|line| &line[2..]).collect();
    let arguments = ["--memory-limit", "8M", "case.pl"];
    let ran = support::run_with(&[("case.pl", &program.concat())], &arguments, &input);
    assert!(!ran.stderr.is_empty(), "nothing is said about {title}");
    let answers = ran.stdout.lines().filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]);
    format!("== {title}\n{}{}{}\n", typed.concat(), ran.stderr, answers.collect::<String>())
}

#[test]
fn text_that_a_terminal_would_obey_stays_text() {
    let program = "a('\x1b[2J\u{9b}31m\x07\u{202e}' b).\n\x1b]0;title\x07.\n\
                   :- throw('\\e[31m').\n:- consult('\\e[31m\\x9b\\').\n:- '\\e[1m\\r'.\n\
                   :- print_message(error, format(\"\\e[5m\", [])).\n:- help('\\e[5m').\n";
    let ran = support::run_with(&[("\x1b[4m.pl", program)], &["run", "\x1b[4m.pl"], "");
    assert_eq!(
        ran.stderr.lines().filter(|line| line.starts_with("error")).count(),
        6,
        "{}",
        ran.stderr
    );
    let is_obeyed = |next: char| next.is_control() && next != '\n' || next == '\u{202e}';
    assert!(!ran.shown().contains(is_obeyed), "{:?}", ran.shown());
}

#[test]
fn a_pipe_gets_colour_only_when_it_asks() {
    let has_colour = |choice| {
        let ran = support::run_with(&[], &["--color", choice, "query", "-q", "nothing"], "");
        ran.stderr.contains("\x1b[")
    };
    assert_eq!(["auto", "never", "always"].map(has_colour), [false, false, true]);
}

#[test]
fn a_correct_program_gets_no_warning() {
    for program in [
        "keep(Fact) :- assertz(Fact).\ngo :- keep(seen(1)), seen(_).\n",
        "go :- maplist(assertz, [seen(1)]), seen(_).\n",
        "go :- ( current_predicate(hook/0) -> hook ; true ).\n",
        "go.\nlater :- consult(facts), fact(_).\n",
        "a-b.\nb-c.\ngo :- a-X, X-c.\n",
    ] {
        let ran = support::run(program, "go");
        assert_eq!((ran.status, &*ran.stderr), (0, ""), "{program}");
    }
}

#[test]
fn what_is_not_honoured_is_said_once() {
    let program = ":- set_prolog_flag(float_rounding, to_zero).\n:- table p/1 as subgoal_abstract(3).\np(1).\n\
        :- expects_dialect(sicstus).\n:- set_prolog_flag(stack_limit, 8 * 10^12).\n\
        :- set_prolog_flag(answer_write_options, [max_depth(0)]).\n\
        go :- forall(between(1, 3, _), write_term(a, [portray_goal(print), colour(red)])).\n";
    let ran = support::run(program, "go");
    let said = ran.stderr.lines().filter_map(|line| line.strip_suffix(" has no effect in minipl"));
    assert_eq!(
        (ran.status, said.collect::<Vec<_>>().concat().replace("warning: ", "; ")),
        (0, "; the flag `float_rounding`; `as subgoal_abstract`; `expects_dialect/1`; a `stack_limit` above the memory \
            limit; the option `portray_goal/1`".into())
    );
}
