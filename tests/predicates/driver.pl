% Shows what each query of a file, one a line, writes and gives. An answer lists the values of the
% variables whose names do not start with `_`, and ends in `;` if a choice point is left.

show_file(File) :-
    read_file_to_string(File, Text, []),
    split_string(Text, "\n", "\n", Lines),
    forall(member(Line, Lines), show_line(Line)).

show_line(Line) :-
    term_string(Goal, Line, [variable_names(Bindings)]),
    (   Goal == end_of_file
    ->  true
    ;   convlist(shown_value, Bindings, Values),
        format("~s~n    ", [Line]),
        catch(show_answers(Goal, Values), Ball, show_ball(Ball)),
        nl
    ).

shown_value(Name = Value, Value) :-
    \+ sub_atom(Name, 0, _, _, '_').

show_answers(Goal, Values) :-
    (   call_nth(call_cleanup(Goal, IsLast = true), Count),
        show(Values),
        (   IsLast == true
        ->  write('.')
        ;   write(' ; '),
            Count >= 7,
            write('...')
        )
    ->  true
    ;   write('false.')
    ).

show_ball(Ball) :-
    (   Ball = error(Formal, _)
    ->  show(error(Formal))
    ;   show(ball(Ball))
    ).

show(Term) :-
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _),
    writeq(Copy).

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
