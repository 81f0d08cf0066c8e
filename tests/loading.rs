//! Modules, search paths, hooks, and what loading finds wrong.

mod support;

use support::{run, run_with};

/// What `goal` writes once the first of `files` is loaded, which must give no message.
fn written(files: &[(&str, &str)], goal: &str) -> String {
    let ran = run_with(files, &["run", files[0].0, "-g", goal], "");
    assert_eq!((ran.status, &*ran.stderr), (0, ""), "{}", ran.stdout);
    ran.stdout
}

#[test]
fn an_undefined_call_is_found_in_any_meta_argument() {
    let program = ":- meta_predicate own(1).\nown(G) :- call(G, 1).\n\
        go(L) :- catch(u1, _, u2), setup_call_cleanup(true, u3, true), limit(1, u4),\n\
        foldl(u5, L, 0, _), maplist([X]>>u6(X), L), own(u7), setof(A, B^u8(A, B), _),\n\
        phrase(([a], u9 ; {u10}), L), predsort(user:u11, L, _), with_output_to(atom(_), u12).\n";
    let ran = run_with(&[("case.pl", program)], &["check", "case.pl"], "");
    let names =
        ran.stderr.lines().filter_map(|line| line.strip_prefix("warning: nothing defines "));
    assert_eq!(
        names.collect::<String>().replace("``", " "),
        "`u1/0 u2/0 u3/0 u4/0 u5/3 u6/1 u7/1 u8/2 u9/2 u10/0 u11/3 u12/0`"
    );
}

#[test]
fn goals_are_expanded_in_closures() {
    let program = "goal_expansion(old(X), new(X)).\ngoal_expansion(plus(K, X), X is K + 1).\n\
        new(1).\ngo(K) :- maplist(old, [A]), maplist(user:plus(K), [B]), maplist([X]>>old(X), [C]),\n\
        phrase({old(D)}, []), print([A, B, C, D]).\n";
    assert_eq!(written(&[("case.pl", program)], "go(4)"), "[1,5,1,1]");
}

#[test]
fn a_module_owns_its_operators_and_flags() {
    let module = ":- module(m, [op(700, xfx, likes), op(200, xfy, of), text/1]).\n\
        :- op(700, xfx, hates).\n:- set_prolog_flag(back_quotes, string).\ntext([\"a\", `b`]).\n";
    let seen = "forall((member(O, [likes, of, hates]), current_op(_, _, O)), write(O))";
    for (imports, operators) in [
        ("[]", ""),
        ("[text/1]", "likesof"),
        ("[op(_, _, of)]", "of"),
        ("except([op(700, _, _)])", "of"),
    ] {
        let program = format!(":- use_module(m, {imports}).\n");
        assert_eq!(written(&[("case.pl", &program), ("m.pl", module)], seen), operators);
    }
    let program = ":- set_prolog_flag(double_quotes, chars).\n:- use_module(m).\n\
        :- begin_tests(u).\nunit(\"c\").\n:- end_tests(u).\n";
    let goal = "text(T), plunit_u:unit(U), print([T, U, \"d\", `e`])";
    assert_eq!(
        written(&[("case.pl", program), ("m.pl", module)], goal),
        "[[\"a\",\"b\"],\"c\",[d],[101]]"
    );
}

#[test]
fn an_error_is_placed_under_the_operators_that_its_clause_was_read_with() {
    let program = ":- module(m, [go/0]).\n:- op(700, xfx, likes).\ngo :-\n    X = (a likes b),\n\
        \x20   atom_length(X, _).\n:- op(0, xfx, likes).\n";
    let ran = run(program, "go");
    assert!(ran.stderr.contains("case.pl:5:"), "{}", ran.stderr);
}

#[test]
fn a_text_that_is_loaded_again_is_freed() {
    let text = format!("% {}\nfact.\n", "x".repeat(200_000));
    let goal = "forall(between(1, 100, _), consult(big)), fact";
    let ran = run_with(&[("big.pl", &text)], &["run", "--memory-limit", "8M", "-g", goal], "");
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
}

#[test]
fn a_clause_that_outlives_its_text_can_still_raise_an_error() {
    let text = format!(
        "% {}\ngo :- forall(between(1, 9, _), consult(case)), throw(late), true.\n",
        "x".repeat(200_000)
    );
    let ran = run(&text, "go");
    assert!(ran.status == 2 && ran.stderr.contains("late"), "{}", ran.stderr);
}

#[test]
fn asking_about_unknown_predicates_keeps_nothing() {
    let goal = "forall((between(1, 30000, I), atom_concat(p, I, G)), \
        \\+ (predicate_property(G, _) ; clause(G, _) ; retract(G) ; catch(G, _, fail)))";
    let ran = run_with(&[], &["run", "--memory-limit", "4M", "-g", goal], "");
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
}

#[test]
fn current_predicate_sees_a_builtin_only_when_it_is_named_whole() {
    let goal = "current_predicate(succ/2), current_predicate(setof/3), \\+ current_predicate(succ/_), \
        \\+ current_predicate(append/3)";
    assert_eq!(run("", goal).status, 0);
    assert_eq!(run_with(&[], &["run", "--iso", "-g", "current_predicate(succ/2)"], "").status, 1);
}

#[test]
fn an_alias_works_wherever_a_file_is_named() {
    let files = [
        (
            "case.pl",
            "file_search_path(top, 'a').\nfile_search_path(data, top(b)).\n\
            file_search_path(loop, loop(x)).\n:- assertz(library_directory('a/b')).\n\
            :- include(data(part)).\n:- ensure_loaded([top(b/more)]).\n:- use_module(library(lists)).\n\
            :- use_module(library(record)).\n:- load_files(data(absent), [if(exists)]).\n",
        ),
        ("a/b/part.pl", "part.\n"),
        ("a/b/more.pl", "file_search_path(second, a).\n"),
        ("a/b/record.pl", ":- module(record, [own/0]).\nown.\n"),
        ("a/b/t.csv", "1,2\n"),
    ];
    let goal = "part, own, csv_read_file(data('t.csv'), Rows), print(Rows), \
        exists_source(second(b/part)), \\+ exists_source(loop(part)), \
        absolute_file_name(data(part), F, [file_type(prolog), access(read)]), exists_file(F), \
        open(data(new), write, S), close(S), exists_file('a/b/new'), \
        catch(consult(data(none)), error(E, _), print(E))";
    assert_eq!(written(&files, goal), "[row(1,2)]existence_error(source_sink,data(none))");
}

#[test]
fn every_expansion_hook_takes_part() {
    let hooks = "system:term_expansion(b, c).\nterm_expansion(a, P, b, P).\n\
        system:goal_expansion(old, P, write(new), P).\n\
        term_expansion(begin_of_file, began).\nterm_expansion(end_of_file, [ended, end_of_file]) :- \
        prolog_load_context(file, F), file_base_name(F, 'm.pl').\n:- use_module(m).\n";
    let module = ":- module(m, []).\na.\ngo :- old.\n";
    assert_eq!(
        written(&[("case.pl", hooks), ("m.pl", module)], "m:c, m:go, began, m:ended"),
        "new"
    );
}

#[test]
fn the_message_hook_hears_the_loader() {
    let hook = "message_hook(M, K, _) :- M \\= redefine_procedure(_, _), functor(M, N, _), \
        format(\"~w:~w \", [K, N]).\n";
    let faulty = "a b.\n:- fail.\np(X).\nq.\np(1).\n:- initialization(atom_length(_, _)).\n";
    assert_eq!(
        written(&[("case.pl", hook), ("faulty.pl", faulty)], "consult(faulty)"),
        "error:error warning:goal_failed warning:singletons warning:discontiguous error:error "
    );
    let ran = run("message_hook(_, _, _) :- throw(worse).\na b.\n", "true");
    assert!(ran.stderr.contains("syntax error") && ran.stderr.contains("worse"), "{}", ran.stderr);
}
