% Finding where a program spends its time.

:- module(prolog_profile, [profile/1, profile/2, profile_data/1, show_profile/1]).

:- meta_predicate
    profile(0),
    profile(0, +).

:- dynamic
    latest/1.

%!  profile(:Goal) is semidet.
%   Calls Goal once, and shows the time and the calls of each predicate. A predicate's time is what
%   its own clauses take, without what they call. Goal runs several times slower meanwhile.
profile(Goal) :-
    profile(Goal, []).

%!  profile(:Goal, +Options) is semidet.
%   Like profile/1, with the options of show_profile/1.
profile(Goal, Options) :-
    top(Options, _),
    (   '$begin_profile'
    ->  call_cleanup(once(Goal), end(Options))
    ;   once(Goal)
    ).

end(Options) :-
    '$end_profile'(Found),
    exclude(is_own, Found, Costs),
    findall(Predicate, member(cost(Predicate, _, _), Costs), All),
    sort(All, Predicates),
    maplist(total(Costs), Predicates, Totals),
    sort(3, @>=, Totals, Rows),
    retractall(latest(_)),
    assertz(latest(Rows)),
    show_profile(Options).

is_own(cost(Predicate, _, _)) :-
    (   Predicate = prolog_profile:_
    ;   memberchk(Predicate, [call_cleanup/2, '$end_profile'/1, (',')/2, (;)/2, (->)/2, call/_])
    ),
    !.

% A builtin has an entry in each module that calls it.
total(Costs, Predicate, cost(Predicate, Calls, Seconds)) :-
    aggregate_all(sum(Count)-sum(Time), member(cost(Predicate, Count, Time), Costs), Calls-Seconds).

%!  profile_data(-Costs) is semidet.
%   Costs has cost(Name/Arity, Calls, Seconds) for each predicate of the last profile, slowest first.
profile_data(Costs) :-
    latest(Costs).

%!  show_profile(+Options) is det.
%   Shows the last profile again. With top(Count) it shows so many predicates, and else 25.
show_profile(Options) :-
    top(Options, Count),
    (   latest(Rows)
    ->  true
    ;   Rows = []
    ),
    aggregate_all(sum(Time), member(cost(_, _, Time), Rows), Total),
    format("~ttime~7|~tseconds~17|~tcalls~32|  predicate~n"),
    forall(limit(Count, member(cost(Predicate, Calls, Seconds), Rows)),
           ( Share is 100 * Seconds / max(Total, 1.0e-9),
             format("~t~1f%~7|~t~3f~17|~t~D~32|  ~q~n", [Share, Seconds, Calls, Predicate])
           )).

top(Options, Count) :-
    option(top(Count), Options, 25),
    must_be(nonneg, Count),
    (   ( option(cumulative(true), Options) ; option(time(cpu), Options) )
    ->  print_message(warning, format("a profile has only each predicate's own time, by the clock", []))
    ;   true
    ).
