% Programs as terms, for meta-interpreters.

:- module(prolog_code,
          [ body_term_calls/2, comma_list/2, extend_goal/3, head_name_arity/3, is_control_goal/1,
            is_predicate_indicator/1, mkconj/3, mkdisj/3, most_general_goal/2, nth_clause/3,
            pi_head/2, predicate_label/2, predicate_sort_key/2, semicolon_list/2
          ]).

:- meta_predicate
    body_term_calls(:, -),
    nth_clause(:, ?, ?).

%!  comma_list(?Conjunction, ?Goals) is semidet.
%   Goals are the parts of Conjunction.
comma_list(Conjunction, Goals) :-
    joined(',', Conjunction, Goals).

%!  semicolon_list(?Disjunction, ?Goals) is semidet.
%   Goals are the branches of Disjunction.
semicolon_list(Disjunction, Goals) :-
    joined(;, Disjunction, Goals).

joined(Operator, Term, Goals) :-
    (   var(Term),
        is_list(Goals)
    ->  Goals = [First|Rest],
        join(Rest, First, Operator, Term)
    ;   phrase(parts(Operator, Term), Goals)
    ).

join([], Last, _, Last).
join([Next|Goals], Goal, Operator, Term) :-
    Term =.. [Operator, Goal, Rest],
    join(Goals, Next, Operator, Rest).

parts(Operator, Term) -->
    (   { compound(Term), Term =.. [Operator, Left, Right] }
    ->  parts(Operator, Left),
        parts(Operator, Right)
    ;   [Term]
    ).

%!  mkconj(+Left, +Right, -Conjunction) is det.
%   Conjunction is (Left, Right), without a side that is `true`.
mkconj(Left, Right, Conjunction) :-
    without_unit(true, (Left, Right), Conjunction).

%!  mkdisj(+Left, +Right, -Disjunction) is det.
%   Disjunction is (Left ; Right), without a side that is `false`.
mkdisj(Left, Right, Disjunction) :-
    without_unit(false, (Left ; Right), Disjunction).

without_unit(Unit, Both, Simple) :-
    Both =.. [_, Left, Right],
    (   Left == Unit
    ->  Simple = Right
    ;   Right == Unit
    ->  Simple = Left
    ;   Simple = Both
    ).

%!  pi_head(?Indicator, ?Head) is det.
%   Head is a goal of the predicate Name/Arity or Name//Arity.
pi_head(Indicator, Head) :-
    (   ( subsumes_term(_:_, Indicator) ; subsumes_term(_:_, Head) )
    ->  Indicator = Module:Plain,
        Head = Module:Goal,
        pi_head(Plain, Goal)
    ;   subsumes_term(_//_, Indicator)
    ->  Indicator = Name//Shown,
        Arity is Shown + 2,
        functor(Head, Name, Arity)
    ;   Indicator = Name/Arity,
        functor(Head, Name, Arity)
    ).

%!  nth_clause(:Head, ?Number, ?Reference) is nondet.
%   Reference is the clause with this Number, from 1, of Head's predicate.
nth_clause(Qualified, Number, Reference) :-
    strip_module(Qualified, Module, Head),
    (   var(Head)
    ->  clause(Module:Found, _, Reference),
        functor(Found, Name, Arity),
        functor(Head, Name, Arity)
    ;   functor(Head, Name, Arity)
    ),
    functor(Any, Name, Arity),
    findall(Each, clause(Module:Any, _, Each), References),
    nth1(Number, References, Reference).

%!  head_name_arity(?Head, ?Name, ?Arity) is det.
%   Like functor/3, and a module may stand before Head and Name.
head_name_arity(Head, Name, Arity) :-
    (   ( subsumes_term(_:_, Head) ; subsumes_term(_:_, Name) )
    ->  Head-Name = (Module:Goal)-(Module:Plain),
        head_name_arity(Goal, Plain, Arity)
    ;   functor(Head, Name, Arity)
    ).

%!  most_general_goal(+Goal, -General) is det.
%   General is Goal with a fresh variable for each argument.
most_general_goal(Goal, General) :-
    head_name_arity(Goal, Name, Arity),
    head_name_arity(General, Name, Arity).

%!  extend_goal(+Closure, +Arguments, -Goal) is det.
%   Goal is Closure with Arguments added, as call/N would run it.
extend_goal(Closure, Arguments, Goal) :-
    (   var(Closure)
    ->  Goal =.. [call, Closure|Arguments]
    ;   Closure = Module:Plain
    ->  Goal = Module:Extended,
        extend_goal(Plain, Arguments, Extended)
    ;   Closure =.. Parts,
        append(Parts, Arguments, Whole),
        Goal =.. Whole
    ).

%!  is_control_goal(@Goal) is semidet.
%   Goal is a conjunction, a disjunction, a condition or a negation.
is_control_goal(Goal) :-
    nonvar(Goal),
    (   Goal = (\+ _)
    ->  true
    ;   '$is_control'(Goal)
    ).

%!  is_predicate_indicator(@Term) is semidet.
%   Term is Name/Arity or Name//Arity, perhaps with a module.
is_predicate_indicator(Term) :-
    ground(Term),
    strip_module(Term, _, Plain),
    memberchk(Plain, [Name/Arity, Name//Arity]),
    atom(Name),
    is_of_type(nonneg, Arity).

%!  predicate_label(+Indicator, -Label) is det.
%!  predicate_sort_key(+Indicator, -Key) is det.
%   Label is Indicator as an atom, without `user` or `system`. Key is its name.
predicate_label(Indicator, Label) :-
    (   Indicator = Module:Plain,
        memberchk(Module, [user, system])
    ->  term_to_atom(Plain, Label)
    ;   term_to_atom(Indicator, Label)
    ).

predicate_sort_key(Indicator, Key) :-
    strip_module(Indicator, _, Plain),
    arg(1, Plain, Key).

%!  body_term_calls(:Body, -Goal) is multi.
%   Goal is Body, or a goal that it calls, through control constructs and meta-predicates.
body_term_calls(Module:Body, Goal) :-
    calls(Module, Module, Body, Goal).

calls(Outer, Module, Body, Goal) :-
    callable(Body),
    (   ( Module == Outer -> Goal = Body ; Goal = Module:Body )
    ;   '$goal_parts'(Module, Body, 0, _, Parts),
        member(part(Inner, Closure, Count, _), Parts),
        integer(Count),
        callable(Closure),
        length(Added, Count),
        extend_goal(Closure, Added, Called),
        calls(Outer, Inner, Called, Goal)
    ).
