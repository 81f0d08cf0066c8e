% Tables that keep one value of an argument, and not every answer.

:- module(table_modes, ['$tabled_with_modes'/6]).

% '$tabled_with_modes'(+Predicate, +Variant, :Worker, +Modes, ?Found, ?Results)
%
% Worker binds Found, one value for each of Modes. Results are what is left of them in the end.

'$tabled_with_modes'(Predicate, Variant, Worker, Modes, Found, Results) :-
    '$table_template'(Variant, Template),
    same_shape(Found, Values),
    Improve = table_modes:improve(Worker, Template, Modes, Found, Values),
    '$tabled'(table(Predicate, Variant, Values, Improve)),
    Results = Values.

same_shape([], []).
same_shape([_|Items], [_|Others]) :-
    same_shape(Items, Others).

improve(Module:Worker, Template, Modes, Found, Values) :-
    call(Module:Worker),
    (   '$table_values'(Template, Old)
    ->  join_each(Modes, Module, Old, Found, Values),
        Values \=@= Old
    ;   Values = Found
    ).

join_each([], _, [], [], []).
join_each([Mode|Modes], Module, [Old|Olds], [New|News], [Kept|Kepts]) :-
    once(join(Mode, Module, Old, New, Kept)),
    join_each(Modes, Module, Olds, News, Kepts).

join(first, _, Old, _, Old).
join(-, _, Old, _, Old).
join(last, _, _, New, New).
join(min, _, Old, New, Kept) :-
    (   New @< Old
    ->  Kept = New
    ;   Kept = Old
    ).
join(max, _, Old, New, Kept) :-
    (   New @> Old
    ->  Kept = New
    ;   Kept = Old
    ).
join(sum, _, Old, New, Kept) :-
    Kept is Old + New.
join(lattice(Predicate), Module, Old, New, Kept) :-
    closure(Module:Predicate, Join),
    call(Join, Old, New, Kept).
join(po(Predicate), Module, Old, New, Kept) :-
    closure(Module:Predicate, Dominates),
    (   call(Dominates, Old, New)
    ->  Kept = Old
    ;   Kept = New
    ).

closure(Predicate, Module:Name) :-
    strip_module(Predicate, Module, Plain),
    (   Plain = Name/_
    ->  true
    ;   functor(Plain, Name, _)
    ).
