% Mapping over terms and comparing their shapes.

:- module(terms,
          [ foldsubterms/4, mapargs/3, mapsubterms/3, same_functor/2, same_functor/3,
            same_functor/4, subsumes/2, subsumes_chk/2, variant/2
          ]).

:- meta_predicate
    foldsubterms(3, +, +, -),
    mapargs(2, ?, ?),
    mapsubterms(2, ?, ?).

%!  mapargs(:Goal, ?Term1, ?Term2) is nondet.
%   The terms have the same name, and Goal holds for each pair of their arguments.
mapargs(Goal, Term1, Term2) :-
    same_functor(Term1, Term2),
    Term1 =.. [_|Arguments1],
    Term2 =.. [_|Arguments2],
    maplist(Goal, Arguments1, Arguments2).

%!  mapsubterms(:Goal, +Term0, -Term) is det.
%   Term is Term0 with each outermost subterm that Goal relates to another replaced by that one.
mapsubterms(Goal, Term0, Term) :-
    (   nonvar(Term0),
        call(Goal, Term0, Replacement)
    ->  Term = Replacement
    ;   compound(Term0)
    ->  mapargs(mapsubterms(Goal), Term0, Term)
    ;   Term = Term0
    ).

%!  foldsubterms(:Goal, +Term, +State0, -State) is det.
%   Threads a state through the outermost subterms of Term for which Goal succeeds.
foldsubterms(Goal, Term, State0, State) :-
    (   nonvar(Term),
        call(Goal, Term, State0, Next)
    ->  State = Next
    ;   compound(Term)
    ->  compound_name_arguments(Term, _, Arguments),
        foldl(foldsubterms(Goal), Arguments, State0, State)
    ;   State = State0
    ).

%!  same_functor(?Term1, ?Term2) is semidet.
%   The terms have the same name and arity. One of them must be given.
same_functor(Term1, Term2) :-
    same_functor(Term1, Term2, _, _).

%!  same_functor(?Term1, ?Term2, ?Arity) is semidet.
%   Like same_functor/2, and that arity is Arity.
same_functor(Term1, Term2, Arity) :-
    same_functor(Term1, Term2, _, Arity).

%!  same_functor(?Term1, ?Term2, ?Name, ?Arity) is semidet.
%   Both terms have Name and Arity.
same_functor(Term1, Term2, Name, Arity) :-
    (   nonvar(Term2)
    ->  functor(Term2, Name, Arity),
        functor(Term1, Name, Arity)
    ;   functor(Term1, Name, Arity),
        functor(Term2, Name, Arity)
    ).

%!  subsumes(?General, @Specific) is semidet.
%   Binds variables of General alone, so that it becomes Specific.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%!  subsumes_chk(@General, @Specific) is semidet.
%   Another name for subsumes_term/2.
subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%!  variant(@Term1, @Term2) is semidet.
%   Another name for =@=/2.
variant(Term1, Term2) :-
    Term1 =@= Term2.
