% What the scripts beside this file share.

% Runs Goal with File naming a new file that holds Text.
with_file(Text, File, Goal) :-
    tmp_file(test, File),
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)),
    call_cleanup(once(Goal), delete_file(File)).

:- dynamic
    sample/2.

sample(Items, Total) :-
    (   Items == []
    ->  Total = 0
    ;   \+ ( member(Item, Items), var(Item) ),
        findall(Value, ( member(Value, Items), Value > 0 ), Values),
        sum_list(Values, Total)
    ).
sample('A b', _).
