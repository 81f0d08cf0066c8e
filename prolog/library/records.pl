% Terms and counters that are stored under a key.

:- module(records,
          [ current_flag/1, current_key/1, flag/3, get_flag/2, instance/2, recorda/2, recorda/3,
            recorded/2, recorded/3, recordz/2, recordz/3, set_flag/2
          ]).

:- dynamic
    flag_value/2,
    record/3.

%!  recorda(+Key, +Term) is det.
%   Stores a copy of Term as the first under Key: an atom, an integer, or a compound term of which
%   only the name and arity count.
recorda(Key, Term) :-
    recorda(Key, Term, _).

%!  recorda(+Key, +Term, -Reference) is det.
%   Like recorda/2, and gives a Reference for erase/1 and instance/2.
recorda(Key, Term, Reference) :-
    general_key(Key, General),
    record_for(General, Term, Record),
    asserta(Record, Reference).

%!  recordz(+Key, +Term) is det.
%   Like recorda/2, as the last under Key.
recordz(Key, Term) :-
    recordz(Key, Term, _).

%!  recordz(+Key, +Term, -Reference) is det.
%   Like recorda/3, as the last under Key.
recordz(Key, Term, Reference) :-
    general_key(Key, General),
    record_for(General, Term, Record),
    assertz(Record, Reference).

% A clause holds no constraints, so a term that has some is packed, out of the index's sight.

record_for(Key, Term, Record) :-
    (   term_attvars(Term, [])
    ->  Record = record(Key, Term, [])
    ;   '$pack'(Term, Packed),
        Record = record(Key, _, Packed)
    ).

unpacked(Packed, Term) :-
    (   Packed == []
    ->  true
    ;   '$unpack'(Packed, Term)
    ).

%!  recorded(?Key, ?Term) is nondet.
%   Term is stored under Key.
recorded(Key, Term) :-
    recorded(Key, Term, _).

%!  recorded(?Key, ?Term, ?Reference) is nondet.
%   Term is stored under Key, with this Reference.
recorded(Key, Term, Reference) :-
    (   var(Key)
    ->  true
    ;   general_key(Key, _)
    ),
    clause(record(Key, Term, Packed), true, Reference),
    unpacked(Packed, Term).

%!  current_key(?Key) is nondet.
%   Some term is stored under Key.
current_key(Key) :-
    distinct(Key, record(Key, _, _)).

%!  instance(+Reference, -Term) is semidet.
%   Term is the record or the clause with this Reference.
instance(Reference, Term) :-
    must_be(nonvar, Reference),
    clause(Head, Body, Reference),
    (   Head = record(Key, Stored, Packed),
        \+ \+ ( clause(record(Key, _, _), true, Other), Other == Reference )
    ->  unpacked(Packed, Stored),
        Term = Stored
    ;   Term = (Head :- Body)
    ).

general_key(Key, General) :-
    (   ( atom(Key) ; integer(Key) )
    ->  General = Key
    ;   compound(Key)
    ->  compound_name_arity(Key, Name, Arity),
        compound_name_arity(General, Name, Arity)
    ;   must_be(nonvar, Key),
        type_error(key, Key)
    ).

%!  flag(+Key, -Old, +New) is semidet.
%   The flag Key was Old, and becomes New: an atom, or the value of an expression.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    (   atom(New)
    ->  Value = New
    ;   Value is New
    ),
    set_flag(Key, Value).

%!  get_flag(+Key, -Value) is det.
%   Value is that of the flag Key, which is 0 until it is set.
get_flag(Key, Value) :-
    general_key(Key, General),
    (   flag_value(General, Stored)
    ->  Value = Stored
    ;   Value = 0
    ).

%!  set_flag(+Key, +Value) is det.
%   Gives the flag Key a Value, an atom or a number, which survives backtracking.
set_flag(Key, Value) :-
    general_key(Key, General),
    (   ( atom(Value) ; number(Value) )
    ->  retractall(flag_value(General, _)),
        assertz(flag_value(General, Value))
    ;   must_be(nonvar, Value),
        type_error(flag_value, Value)
    ).

%!  current_flag(?Key) is nondet.
%   The flag Key has been set.
current_flag(Key) :-
    flag_value(Key, _).
