% Order cars on a line, so that no station meets more cars with its option than it can fit.

%!  model(-Line, -Cost) is semidet.
model(Line, 0) :-
    Stations = [1/2, 2/3, 1/3, 2/5, 1/5],
    matrix(42, 5, Orders, Wanted, _),
    maplist(ordered, Stations, Wanted),
    msort(Orders, Sorted),
    clumped(Sorted, Classes),
    findall([Class|Options], nth1(Class, Classes, Options-_), Catalogue),
    findall(Class-Count, nth1(Class, Classes, _-Count), Demand),
    matrix(42, 6, Cars, [Line|Fitted], _),
    tuples_in(Cars, Catalogue),
    global_cardinality(Line, Demand),
    maplist(keeps_up, Stations, Fitted).

% The orders take up most of the station's time.
ordered(Most/Window, Flags) :-
    length(Flags, Cars),
    Busy is Cars * Most * 90 // (Window * 100),
    findall(Flag, (between(1, Cars, Car), (Car =< Busy -> Flag = 1 ; Flag = 0)), Unshuffled),
    shuffle(Unshuffled, Flags).

keeps_up(Most/Window, Flags) :-
    length(Stretch, Window),
    (   append(Stretch, _, Flags)
    ->  sum(Stretch, #=<, Most),
        Flags = [_|Later],
        keeps_up(Most/Window, Later)
    ;   true
    ).
