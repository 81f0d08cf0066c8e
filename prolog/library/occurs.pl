% Finding and counting subterms.

:- module(occurs,
          [ contains_term/2, contains_var/2, free_of_term/2, free_of_var/2, occurrences_of_term/3,
            occurrences_of_var/3, sub_term/2, sub_term_shared_variables/3, sub_var/2
          ]).

%!  sub_term(?Part, +Term) is nondet.
%   Part is Term or lies inside it. Parents come before their arguments.
sub_term(Term, Term).
sub_term(Part, Term) :-
    compound(Term),
    arg(_, Term, Argument),
    sub_term(Part, Argument).

%!  sub_var(@Part, @Term) is semidet.
%   A subterm of Term is identical to Part.
sub_var(Part, Term) :-
    once(identical_part(Part, Term)).

identical_part(Part, Term) :-
    sub_term(Found, Term),
    Found == Part.

%!  contains_term(?Part, +Term) is semidet.
%   A subterm of Term unifies with Part.
contains_term(Part, Term) :-
    once(sub_term(Part, Term)).

%!  contains_var(@Part, @Term) is semidet.
%   Another name for sub_var/2.
contains_var(Part, Term) :-
    sub_var(Part, Term).

%!  free_of_term(@Part, @Term) is semidet.
%   No subterm of Term unifies with Part.
free_of_term(Part, Term) :-
    \+ sub_term(Part, Term).

%!  free_of_var(@Part, @Term) is semidet.
%   No subterm of Term is identical to Part.
free_of_var(Part, Term) :-
    \+ identical_part(Part, Term).

%!  occurrences_of_term(@Part, @Term, -Count) is det.
%   Count subterms of Term unify with Part.
occurrences_of_term(Part, Term, Count) :-
    aggregate_all(count, sub_term(Part, Term), Count).

%!  occurrences_of_var(@Part, @Term, -Count) is det.
%   Count subterms of Term are identical to Part.
occurrences_of_var(Part, Term, Count) :-
    aggregate_all(count, identical_part(Part, Term), Count).

%!  sub_term_shared_variables(+Part, +Term, -Variables) is det.
%   Variables are those of Part, a subterm of Term, that occur outside it too.
sub_term_shared_variables(Part, Term, Variables) :-
    term_variables(Part, Inside),
    include(occurs_outside(Part, Term), Inside, Shared),
    sort(Shared, Variables).

occurs_outside(Part, Term, Variable) :-
    occurrences_of_var(Variable, Part, Inside),
    occurrences_of_var(Variable, Term, Everywhere),
    Everywhere > Inside.
