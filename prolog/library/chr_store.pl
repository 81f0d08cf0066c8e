% The store of library(chr), as compiled rules use it. Backtracking undoes every change to it.
%
% A constraint is an entry(Number, State, Constraint, History, Class). State is bound once it is
% removed, and History has the propagation rules that have fired with it as first head. Class names
% the global variable that holds the table for its predicate.
%
% Entries lie in their table, and in bags: one for each slot of a hash index, and one for each
% variable and class. A bag(Entries, Credit) has the newest first, as a table does. A removed entry
% stays until it comes to the front, or until enough others have gone to pay for a sweep.

:- module(chr_store, []).

% The root is root(Owner, Count, Tables, Guard). Owner is a variable that tells this store's
% attributes from copies of them. Guard is `none`, or trial(Bound) while a guard runs.
root(Root) :-
    '$global'('$chr_store', Current),
    (   Current \== []
    ->  Root = Current
    ;   Root = root(_, 0, [], none),
        b_setval('$chr_store', Root)
    ).

% A table is table(Name/Arity, Module, Root, all(Entries, Living, Removed), Indexes), with
% counts of its entries. An index is index(Positions, Slots), and grows with the living ones.
table_of(Class, Table) :-
    '$global'(Class, Known),
    (   Known \== []
    ->  Table = Known
    ;   new_table(Class, Table)
    ).

new_table(Class, Table) :-
    once(chr_compiler:class(Module, Key, Class)),
    findall(index(Positions, slots([], [], [], [], [], [], [], [])),
            chr_compiler:index(Class, Positions, _),
            Indexes),
    root(Root),
    Table = table(Key, Module, Root, all([], 0, 0), Indexes),
    b_setval(Class, Table),
    arg(3, Root, Others),
    sort(1, @=<, [Table|Others], Tables),
    setarg(3, Root, Tables).

% Looking

stored(Module, Constraint) :-
    root(root(_, _, Tables, _)),
    member(table(Name/Arity, Module, _, all(Entries, _, _), _), Tables),
    (   var(Constraint)
    ->  true
    ;   functor(Constraint, Name, Arity)
    ),
    member(entry(_, State, Stored, _, _), Entries),
    var(State),
    Constraint = Stored.

% In the same order, and sharing their variables.
constraints(Constraints) :-
    root(root(_, _, Tables, _)),
    foldl(table_constraints, Tables, Constraints, []).

table_constraints(table(_, _, _, all(Entries, _, _), _), Constraints, Tail) :-
    living(Entries, Living),
    maplist(arg(3), Living, Own),
    append(Own, Tail, Constraints).

% Entries has all the living entries of Class, and perhaps others.
all(Class, Entries) :-
    '$global'(Class, Table),
    (   Table \== []
    ->  Table = table(_, _, _, all(Entries, _, _), _)
    ;   Entries = []
    ).

% The same, for those that have Key at the positions of the index of that Number.
with_key(Class, Number, Key, Entries) :-
    '$global'(Class, Table),
    (   Table \== []
    ->  Table = table(_, _, _, _, Indexes),
        with_key(Indexes, Number, Key, Class, Table, Entries)
    ;   Entries = []
    ).

with_key([], _, _, _, table(_, _, _, all(Entries, _, _), _), Entries).
with_key([index(_, Slots)|Indexes], Number, Key, Class, Table, Entries) :-
    (   Number > 1
    ->  Earlier is Number - 1,
        with_key(Indexes, Earlier, Key, Class, Table, Entries)
    ;   '$hash_slot'(Key, Slots, Slot),
        (   Slot > 0
        ->  arg(Slot, Slots, Bag),
            entries(Bag, Entries)
        ;   term_variables(Key, [Variable|_]),
            arg(3, Table, Root),
            bags(Variable, Root, Bags),
            bag_of(Bags, Class, Bag),
            entries(Bag, Entries)
        )
    ).

entries([], []).
entries(bag(Entries, _), Entries).

bag_of([], _, []).
bag_of([Other-Found|Bags], Class, Bag) :-
    (   Other == Class
    ->  Bag = Found
    ;   bag_of(Bags, Class, Bag)
    ).

% Bags. An empty one may be [].

living([], []).
living([Entry|Entries], Living) :-
    Entry = entry(_, State, _, _, _),
    (   var(State)
    ->  Living = [Entry|Others]
    ;   Living = Others
    ),
    living(Entries, Others).

with_entry([], Entry, bag([Entry], 1)).
with_entry(bag(Entries, Credit), Entry, bag(All, More)) :-
    in_order(Entries, Entry, All),
    More is Credit + 1.

in_order([], Entry, [Entry]).
in_order([First|Others], Entry, All) :-
    First = entry(Newest, _, _, _, _),
    Entry = entry(Number, _, _, _, _),
    (   Number > Newest
    ->  All = [Entry, First|Others]
    ;   Number =:= Newest
    ->  All = [First|Others]
    ;   All = [First|Rest],
        in_order(Others, Entry, Rest)
    ).

% One of its entries has been removed.
tidied([], []).
tidied(bag(Entries, Credit), Bag) :-
    from_first_living(Entries, Rest),
    (   Rest == []
    ->  Bag = []
    ;   Credit < -2
    ->  living(Rest, Living),
        length(Living, Count),
        Bag = bag(Living, Count)
    ;   Less is Credit - 3,
        Bag = bag(Rest, Less)
    ).

from_first_living([], []).
from_first_living([Entry|Entries], Rest) :-
    Entry = entry(_, State, _, _, _),
    (   var(State)
    ->  Rest = [Entry|Entries]
    ;   from_first_living(Entries, Rest)
    ).

% Changing

add(Class, Constraint, Entry) :-
    table_of(Class, Table),
    Table = table(_, _, Root, all(Entries, Living, Removed), Indexes),
    Root = root(_, Count, _, _),
    Number is Count + 1,
    setarg(2, Root, Number),
    Entry = entry(Number, _, Constraint, t, Class),
    More is Living + 1,
    All = all([Entry|Entries], More, Removed),
    setarg(4, Table, All),
    term_variables(Constraint, Variables),
    watch_all(Variables, Root, Entry),
    index_in_all(Indexes, Entry, All).

% With no entry, the constraint was never added.
remove(Entry) :-
    (   var(Entry)
    ->  true
    ;   Entry = entry(_, removed, Constraint, _, Class),
        b_getval(Class, Table),
        Table = table(_, _, Root, all(Entries, Living, Removed), Indexes),
        Fewer is Living - 1,
        More is Removed + 1,
        swept(Entries, Fewer, More, All),
        setarg(4, Table, All),
        unindex(Indexes, Constraint),
        term_variables(Constraint, Variables),
        unwatch(Variables, Root, Class)
    ).

swept([], _, _, all([], 0, 0)).
swept([Entry|Entries], Living, Removed, All) :-
    Entry = entry(_, State, _, _, _),
    (   nonvar(State)
    ->  Fewer is Removed - 1,
        swept(Entries, Living, Fewer, All)
    ;   Removed > Living // 2 + 1
    ->  All = all([Entry|Others], Living, 0),
        living(Entries, Others)
    ;   All = all([Entry|Entries], Living, Removed)
    ).

% Slot is 0 if the key is not ground.
slot(Positions, Slots, Constraint, Slot) :-
    Positions = [Position|Others],
    (   Others == []
    ->  arg(Position, Constraint, Key),
        '$hash_slot'(Key, Slots, Slot)
    ;   arguments(Positions, Constraint, Key),
        '$hash_slot'(Key, Slots, Slot)
    ).

arguments([], _, []).
arguments([Position|Positions], Term, [Argument|Arguments]) :-
    arg(Position, Term, Argument),
    arguments(Positions, Term, Arguments).

index_in_all([], _, _).
index_in_all([Index|Indexes], Entry, All) :-
    Index = index(Positions, Slots),
    All = all(Entries, Living, _),
    functor(Slots, _, Size),
    (   2 * Living =< Size
    ->  index_in(Positions, Slots, Entry)
    ;   rebuild(Index, Entries, Living)
    ),
    index_in_all(Indexes, Entry, All).

index_in(Positions, Slots, Entry) :-
    Entry = entry(_, _, Constraint, _, _),
    slot(Positions, Slots, Constraint, Slot),
    (   Slot > 0
    ->  arg(Slot, Slots, Before),
        with_entry(Before, Entry, After),
        setarg(Slot, Slots, After)
    ;   true
    ).

rebuild(Index, Entries, Count) :-
    Size is 5 * Count + 8,
    empty_bags(Size, Bags),
    Slots =.. [slots|Bags],
    setarg(2, Index, Slots),
    arg(1, Index, Positions),
    living(Entries, Living),
    reverse(Living, OldestFirst),
    maplist(index_in(Positions, Slots), OldestFirst).

empty_bags(Count, Bags) :-
    (   Count =:= 0
    ->  Bags = []
    ;   Bags = [[]|Others],
        Fewer is Count - 1,
        empty_bags(Fewer, Others)
    ).

unindex([], _).
unindex([index(Positions, Slots)|Indexes], Constraint) :-
    slot(Positions, Slots, Constraint, Slot),
    (   Slot > 0
    ->  arg(Slot, Slots, Before),
        tidied(Before, After),
        setarg(Slot, Slots, After)
    ;   true
    ),
    unindex(Indexes, Constraint).

% Propagation rules

is_first_time(entry(_, _, _, History, _), Firing) :-
    \+ get_assoc(Firing, History, _).

note_firing(Entry, Firing) :-
    arg(4, Entry, Before),
    put_assoc(Firing, Before, fired, After),
    setarg(4, Entry, After).

% Guards. While one runs, a binding wakes nothing, and only shows that the guard does not hold yet.

begin_guard(Root-Outer) :-
    root(Root),
    arg(4, Root, Outer),
    setarg(4, Root, trial(_)).

end_guard(Root-Outer) :-
    arg(4, Root, trial(Bound)),
    var(Bound),
    setarg(4, Root, Outer).

% Variables. The attribute is watch(Owner, Bags), with a pair Class-Bag for each bag.

bags(Variable, root(Owner, _, _, _), Bags) :-
    (   get_attr(Variable, chr_store, watch(Its, Found)),
        Its == Owner
    ->  Bags = Found
    ;   Bags = []
    ).

set_bags(Variable, root(Owner, _, _, _), Bags) :-
    (   Bags == []
    ->  del_attr(Variable, chr_store)
    ;   put_attr(Variable, chr_store, watch(Owner, Bags))
    ).

watch_all([], _, _).
watch_all([Variable|Variables], Root, Entry) :-
    Entry = entry(_, _, _, _, Class),
    bags(Variable, Root, Bags),
    take_bag(Bags, Class, Before, Others),
    with_entry(Before, Entry, After),
    set_bags(Variable, Root, [Class-After|Others]),
    watch_all(Variables, Root, Entry).

unwatch([], _, _).
unwatch([Variable|Variables], Root, Class) :-
    bags(Variable, Root, Bags),
    take_bag(Bags, Class, Before, Others),
    tidied(Before, After),
    (   After == []
    ->  set_bags(Variable, Root, Others)
    ;   set_bags(Variable, Root, [Class-After|Others])
    ),
    unwatch(Variables, Root, Class).

take_bag([], _, [], []).
take_bag([Pair|Pairs], Class, Bag, Others) :-
    Pair = Other-Found,
    (   Other == Class
    ->  Bag = Found,
        Others = Pairs
    ;   Others = [Pair|Rest],
        take_bag(Pairs, Class, Bag, Rest)
    ).

attr_unify_hook(watch(Its, Bags), Value) :-
    root(Root),
    Root = root(Owner, _, _, Guard),
    (   Its \== Owner
    ->  true
    ;   Guard = trial(Bound)
    ->  Bound = true
    ;   term_variables(Value, Variables),
        maplist(hand_over(Variables, Root), Bags),
        (   var(Value)
        ->  bags(Value, Root, Woken)
        ;   Woken = Bags
        ),
        foldl(sleepers, Woken, Sleepers, []),
        keysort(Sleepers, InOrder),
        wake(InOrder)
    ).

% The entries of a variable that is bound go to those of its value, and into the indexes.
hand_over(Variables, Root, Class-bag(Entries, _)) :-
    living(Entries, Living),
    b_getval(Class, table(_, _, _, All, Indexes)),
    reverse(Living, OldestFirst),
    maplist(index_again(Indexes, All), OldestFirst),
    (   Living == []
    ->  true
    ;   maplist(inherit(Root, Class, Living), Variables)
    ).

index_again(Indexes, All, Entry) :-
    index_in_all(Indexes, Entry, All).

inherit(Root, Class, Entries, Variable) :-
    bags(Variable, Root, Bags),
    take_bag(Bags, Class, Before, Others),
    (   Before = bag(Own, _)
    ->  living(Own, Living),
        append(Entries, Living, Both),
        sort(1, @>, Both, All)
    ;   All = Entries
    ),
    length(All, Credit),
    set_bags(Variable, Root, [Class-bag(All, Credit)|Others]).

sleepers(Class-bag(Entries, _), Sleepers, Tail) :-
    b_getval(Class, table(Key, Module, _, _, _)),
    foldl(sleeper(Key, Module), Entries, Sleepers, Tail).

sleeper(Key, Module, Entry, [(Key-Number)-(Module:Entry)|Tail], Tail) :-
    arg(1, Entry, Number).

wake([]).
wake([_-(Module:Entry)|Sleepers]) :-
    Entry = entry(_, State, Constraint, _, Class),
    (   var(State)
    ->  call(Module:Class, Constraint, Entry)
    ;   true
    ),
    wake(Sleepers).

% The constraints belong to the store, and not to any one variable.
attribute_goals(_) -->
    [].
