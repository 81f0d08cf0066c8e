% The jobs that scaling.py measures. Each takes a size, and fails if its result is wrong.

:- dynamic item/3.
:- table reaches/2.

consult_facts(Size) :-
    consult(facts),
    aggregate_all(count, fact(_, _, _), Size).

assert_and_look_up(Size) :-
    forall(item_of(Size, Id, Name, Key), assertz(item(Id, Name, Key))),
    forall(item_of(Size, Id, Name, Key),
           ( item(Id, _, _), item(_, Name, _), item(_, _, Key) )).

item_of(Size, Id, Name, Key) :-
    between(1, Size, Id),
    atom_concat(name, Id, Name),
    Key is -Id.

findall_and_sort(Size) :-
    findall(Key, ( between(1, Size, N), Key is N * 48271 mod 2147483647 ), Keys),
    sort(Keys, Sorted),
    length(Sorted, Size).

atom_and_codes(Size) :-
    length(Codes, Size),
    maplist(=(0'a), Codes),
    atom_codes(Atom, Codes),
    atom_codes(Atom, Again),
    Again == Codes.

constraint_chain(Size) :-
    links(Size, First, Last),
    First = 0,
    Last == Size.

links(0, Last, Last) :- !.
links(Count, This, Last) :-
    Next #= This + 1,
    Left is Count - 1,
    links(Left, Next, Last).

tabled_closure(Size) :-
    forall(between(1, Size, To), ( From is To - 1, assertz(edge(From, To)) )),
    aggregate_all(count, reaches(0, _), Size).

reaches(From, To) :- reaches(From, Via), edge(Via, To).
reaches(From, To) :- edge(From, To).

partly_bound_keys(Size) :-
    forall(between(1, Size, N), assertz(keyed(key(N, _), N))),
    forall(between(1, Size, N), keyed(key(N, _), _)).

lexicon(Size) :-
    consult(lexicon),
    forall(between(1, Size, N), ( atom_concat(word, N, Word), phrase(noun(_), [Word|_], _) )).

ninth_argument(Size) :-
    forall(between(1, Size, N), assertz(wide(a, a, a, a, a, a, a, a, N))),
    forall(between(1, Size, N), wide(_, _, _, _, _, _, _, _, N)).

many_indexes(Size) :-
    functor(Row, row, 16),
    forall(( between(1, Size, N), Row =.. [_|Fields], maplist(=(N), Fields) ), assertz(Row)),
    forall(( between(1, Size, N), arg(_, Row, N) ), Row).

sum_and_label(Size) :-
    length(Bits, Size),
    Bits ins 0..1,
    Half is Size // 2,
    sum(Bits, #=, Half),
    label(Bits).

first_fail(Size) :-
    length(Digits, Size),
    Digits ins 0..9,
    labeling([ff], Digits).

open_streams(Size) :-
    findall(Stream, ( between(1, Size, _), open_string("a", Stream) ), Streams),
    forall(member(Stream, Streams), ( get_char(Stream, a), close(Stream) )).
