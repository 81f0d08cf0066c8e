% Turns each rule of library(chr) into clauses as it is read.
%
% The places where a constraint occurs are numbered, and each is a clause that ends by calling the
% next. It has a loop for each partner, over the entries that an index gives for the arguments that
% are known by then. A constraint is added to the store only when something could see it there, so
% one that a rule removes at once costs no more than a call.

:- module(chr_compiler, []).

:- dynamic
    class/3,                            % Module, Name/Arity, Class
    index/3,                            % Class, Positions, Number
    occurrences/2.                      % Class, Count

has_constraints(Module) :-
    \+ \+ class(Module, _, _).

% Class/2 wakes an entry, and Class/1 says which occurrences there are.
declaration(Module, Spec) -->
    { (   Spec = Name/Arity
      ->  true
      ;   functor(Spec, Name, Arity)
      ),
      functor(Constraint, Name, Arity),
      format(atom(Class), "$chr ~q", [Module:Name/Arity]),
      retractall(class(_, _, Class)),
      retractall(index(Class, _, _)),
      retractall(occurrences(Class, _)),
      assertz(class(Module, Name/Arity, Class)),
      assertz(occurrences(Class, 0)),
      next(active(Class, 0, Constraint, _), Start),
      next(active(Class, 0, Constraint, Entry), Restart),
      Wake =.. [Class, Constraint, Entry],
      Exists =.. [Class, 0],
      occurrence_head(active(Class, 0, Constraint, _), First),
      functor(First, Occurrence, Width)
    },
    [ (:- discontiguous((Class/1, Occurrence/Width))),
      (Constraint :- Start), (Wake :- Restart), Exists, First
    ].

% The constraint that is trying its rules is active(Class, Occurrence, Constraint, Entry). Entry is
% unbound until it is in the store.
occurrence_head(active(Class, Number, Constraint, Entry), Head) :-
    atom_concat(Class, ' occurrence', Name),
    Constraint =.. [_|Arguments],
    Head =.. [Name, Number, Entry|Arguments].

next(active(Class, Number, Constraint, Entry), (Exists -> Try ; Store)) :-
    Next is Number + 1,
    Exists =.. [Class, Next],
    occurrence_head(active(Class, Next, Constraint, Entry), Try),
    store(active(Class, Next, Constraint, Entry), Store).

store(active(Class, _, Constraint, Entry),
      (var(Entry) -> chr_store:add(Class, Constraint, Entry) ; true)).

% Rules

rule_clauses(Module, rule(Kept, Removed, Guard, Body, Pragmas), Clauses) :-
    maplist(check_pragma, Pragmas),
    maplist(head(Module, Pragmas, removed), Removed, RemovedHeads),
    maplist(head(Module, Pragmas, kept), Kept, KeptHeads),
    append(RemovedHeads, KeptHeads, Heads),
    (   Removed == [],
        \+ memberchk(no_history, Pragmas)
    ->  flag('$chr_rules', Rule, Rule + 1),
        maplist(arg(4), Heads, [First|Others]),
        maplist(arg(1), Others, Numbers),
        History = once(First, [Rule|Numbers])
    ;   History = none
    ),
    findall(Clause,
            ( select(Head, Heads, Partners),
              arg(5, Head, active),
              phrase(occurrence(Head, Partners, action(Heads, History, Guard, Body)), Own),
              member(Clause, Own)
            ),
            Clauses).

check_pragma(Pragma) :-
    (   nonvar(Pragma),
        memberchk(Pragma, [passive(_), mpassive(_), no_history])
    ->  true
    ;   print_message(warning, format("the pragma ~q is not followed", [Pragma]))
    ).

% A head is head(Fate, Class, Pattern, link(Number, Entry), Role).
head(Module, Pragmas, Fate, Written, head(Fate, Class, Pattern, link(_, _), Role)) :-
    must_be(callable, Written),
    (   Written = #(Pattern, Id)
    ->  must_be(callable, Pattern)
    ;   Pattern = Written
    ),
    (   is_passive(Id, Pragmas)
    ->  Role = passive
    ;   Role = active
    ),
    functor(Pattern, Name, Arity),
    (   class(Module, Name/Arity, Class)
    ->  true
    ;   existence_error(chr_constraint, Name/Arity)
    ).

is_passive(Id, _) :-
    Id == passive.
is_passive(Id, Pragmas) :-
    member(Pragma, Pragmas),
    (   Pragma = passive(Other)
    ;   Pragma = mpassive(Ids),
        member(Other, Ids)
    ),
    Other == Id.

% Occurrences

occurrence(Head, Partners, Action) -->
    { Head = head(_, Class, Pattern, link(_, Entry), _),
      once(retract(occurrences(Class, Earlier))),
      Number is Earlier + 1,
      assertz(occurrences(Class, Number)),
      phrase(match_arguments(Pattern, Constraint, [], Known), Tests),
      Active = active(Class, Number, Constraint, Entry),
      occurrence_head(Active, Clause),
      Exists =.. [Class, Number],
      next(Active, Next),
      (   Partners = [_, _|_]
      ->  foldl(could_match(Known), Partners, Prospects, [])
      ;   Prospects = []
      ),
      append(Tests, Prospects, Entrance),
      conjunction(Entrance, Condition),
      Walk = walk(Active, Head, Action)
    },
    [Exists, (Clause :- Goal)],
    (   { Partners == [], is_unseen(Action) }
    ->  { attempt(Walk, Entrance, [], Next, Goal) }
    ;   { (   is_unseen(Action)
          ->  Goal = (Condition -> Search ; Next)
          ;   store(Active, Store),
              Goal = (Condition -> Store, Search ; Next)
          )
        },
        partners(Partners, Walk, Known, [], Next, Search)
    ).

% Whether a rule can be tried with the active constraint outside the store.
is_unseen(action(Heads, none, Guard, _)) :-
    is_test(Guard, Heads).

% With this, no loop is begun while a later partner is plainly missing.
could_match(Known, Partner) -->
    { lookup(Partner, Known, Entries, Lookup) },
    [Lookup, Entries \== []].

% Goal tries each way to match the Partners, and then runs Done. Loops has a pair of a head and the
% goal that goes on to its next entry, for each loop that is under way, from the innermost out.
partners([], Walk, _, Loops, Done, Goal) -->
    { attempt(Walk, [], Loops, Done, Goal) }.
partners([Partner|Partners], Walk, Known, Loops, Done, (Lookup, Begin)) -->
    { Walk = walk(active(Class, Occurrence, _, _), Own, Action),
      lookup(Partner, Known, Entries, Lookup),
      length(Loops, Depth),
      format(atom(Name), "~w occurrence ~d.~d", [Class, Occurrence, Depth]),
      pairs_keys(Loops, Outer),
      maplist(arg(4), Outer, Links),
      maplist(link_entry, Links, Earlier),
      term_variables(Known-Earlier-Done, Context),
      Begin =.. [Name, Entries|Context],
      End =.. [Name, []|Context],
      Step =.. [Name, [Entry|Rest]|Context],
      Again =.. [Name, Rest|Context],
      Partner = head(_, _, Pattern, link(_, Entry), _),
      phrase(match_arguments(Pattern, Constraint, Known, Wider), Matches),
      foldl(distinct(Partner), [Own|Outer], Differences, []),
      append([[var(State)], Matches, Differences], Tests),
      Inner = [Partner-Again|Loops]
    },
    [(End :- Done), (Step :- Entry = entry(_, State, Constraint, _, _), Try)],
    (   { Partners == [], Action = action(Heads, _, Guard, _), is_test(Guard, Heads) }
    ->  { attempt(Walk, Tests, Inner, Again, Try) }
    ;   { conjunction(Tests, Condition), Try = (Condition -> Deeper ; Again) },
        partners(Partners, Walk, Wider, Inner, Again, Deeper)
    ).

link_entry(link(_, Entry), Entry).

distinct(head(_, Class, _, link(_, Entry), _), head(_, Other, _, link(_, Earlier), _)) -->
    (   { Class == Other }
    ->  [Entry \== Earlier]
    ;   []
    ).

% Goal fires the rule if Tests and the guard hold, and otherwise runs Otherwise.
attempt(walk(Active, Own, Action), Tests, Loops, Otherwise, (Condition -> Fire ; Otherwise)) :-
    Action = action(Heads, History, Guard, Body),
    (   History = once(link(_, First), Firing)
    ->  Heads = [_|Others],
        maplist(numbered, Others, Numbering),
        append(Numbering, [chr_store:is_first_time(First, Firing)], Novelty),
        Noting = [chr_store:note_firing(First, Firing)]
    ;   Novelty-Noting = []-[]
    ),
    (   is_test(Guard, Heads)
    ->  append([Tests, [Guard], Novelty], Conditions)
    ;   Trial = [chr_store:begin_guard(Mark), Guard, chr_store:end_guard(Mark)],
        append([Tests, Novelty, Trial], Conditions)
    ),
    conjunction(Conditions, Condition),
    foldl(removal, Heads, Removals, []),
    (   arg(1, Own, removed)
    ->  append(Removals, [Body], Goals)
    ;   store(Active, Store),
        (   Loops = [_|Outer]
        ->  foldl(resumption, Outer, Otherwise, Resume)
        ;   Resume = Otherwise
        ),
        while_alive(Own, Resume, true, After),
        append([Removals, [Store], Noting, [Body, After]], Goals)
    ),
    conjunction(Goals, Fire).

numbered(head(_, _, _, link(Number, Entry), _), arg(1, Entry, Number)).

removal(head(Fate, _, _, link(_, Entry), _)) -->
    (   { Fate == removed }
    ->  [chr_store:remove(Entry)]
    ;   []
    ).

% After a firing it goes on in the outermost loop whose entry has gone, or else in the innermost.
resumption(Head-Again, Inner, Goal) :-
    (   arg(1, Head, removed)
    ->  Goal = Again
    ;   while_alive(Head, Inner, Again, Goal)
    ).

while_alive(head(_, _, _, link(_, Entry), _), Then, Else,
            (arg(2, Entry, State), (var(State) -> Then ; Else))).

% Matching

% The tests that make Term an instance of Pattern without binding it. Known are the variables of the
% rule that have values.
match_arguments(Pattern, Term, Known, Wider) -->
    { Pattern =.. [Name|Patterns],
      same_length(Patterns, Arguments),
      Term =.. [Name|Arguments]
    },
    match_all(Patterns, Arguments, Known, Wider).

match_all([], [], Known, Known) -->
    [].
match_all([Pattern|Patterns], [Term|Terms], Known, Widest) -->
    match(Pattern, Term, Known, Wider),
    match_all(Patterns, Terms, Wider, Widest).

match(Pattern, Term, Known, Wider) -->
    (   { is_known(Known, Pattern) }
    ->  [Term == Pattern],
        { Wider = Known }
    ;   { var(Pattern) }
    ->  { Pattern = Term, Wider = [Term|Known] }
    ;   [nonvar(Term), Term = Shape],
        match_arguments(Pattern, Shape, Known, Wider)
    ).

is_known(Known, Term) :-
    term_variables(Known, Before),
    term_variables(Known-Term, After),
    same_length(Before, After).

% Goal gives Entries, among which are all that can match.
lookup(head(_, Class, Pattern, _, _), Known, Entries, chr_store:Goal) :-
    findall(Position,
            ( compound(Pattern), arg(Position, Pattern, Argument), is_known(Known, Argument) ),
            Positions),
    chr_store:arguments(Positions, Pattern, Arguments),
    (   Positions == []
    ->  Goal = all(Class, Entries)
    ;   ( Arguments = [Key] -> true ; Key = Arguments ),
        index_number(Class, Positions, Number),
        Goal = with_key(Class, Number, Key, Entries)
    ).

index_number(Class, Positions, Number) :-
    (   index(Class, Positions, Number)
    ->  true
    ;   aggregate_all(count, index(Class, _, _), Count),
        Number is Count + 1,
        assertz(index(Class, Positions, Number))
    ).

% Whether Guard can neither bind a variable of the Heads nor look into the store.
is_test(Guard, Heads) :-
    \+ \+ ( numbervars(Heads, 0, _), only_tests(Guard) ).

only_tests(Guard) :-
    nonvar(Guard),
    (   ( Guard = (A, B) ; Guard = (A ; B) ; Guard = (A -> B) )
    ->  only_tests(A),
        only_tests(B)
    ;   Guard = (\+ A)
    ->  only_tests(A)
    ;   Guard = (Result is _)
    ->  var(Result)
    ;   functor(Guard, Name, Arity),
        memberchk(Name/Arity,
                  [ true/0, fail/0, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, (==)/2,
                    (\==)/2, (@<)/2, (@>)/2, (@=<)/2, (@>=)/2, var/1, nonvar/1, ground/1, atom/1,
                    atomic/1, number/1, integer/1, float/1, compound/1, is_list/1, string/1
                  ])
    ).

conjunction(Goals, Conjunction) :-
    exclude(==(true), Goals, Needed),
    (   Needed == []
    ->  Conjunction = true
    ;   comma_list(Conjunction, Needed)
    ).
