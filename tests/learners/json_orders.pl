% Reads orders from JSON, adds them up, and writes reports in each layout.

:- use_module(library(http/json)).

orders("{\"id\": 1, \"lines\": [{\"n\": 2, \"price\": 1.5}, {\"n\": 1, \"price\": 1e1}], \"note\": null}
        {\"id\": 2, \"lines\": [], \"note\": \"a \\\"rush\\\" </b>\\n\"}
        {\"id\": 123456789012345678901234567890, \"lines\": [{\"n\": -3, \"price\": 2}], \"note\": true}").

all(Stream, Orders) :-
    json_read_dict(Stream, Order, [end_of_file(done), default_tag(order)]),
    (   Order == done
    ->  Orders = []
    ;   Orders = [Order|Rest],
        all(Stream, Rest)
    ).

add(Line, Sum0, Sum) :- Sum is Sum0 + Line.n * Line.price.

summary(Order, json([id=Order.id, total=Total, note=Order.note, lines=Counts])) :-
    foldl(add, Order.lines, 0, Total),
    findall(json([n=N]), ( member(Line, Order.lines), get_dict(n, Line, N) ), Counts).

main :-
    orders(Text),
    open_string(Text, Stream),
    all(Stream, Orders),
    maplist(summary, Orders, Summaries),
    forall(member(Width, [0, 72]),
           ( json_write_dict(current_output, Summaries, [width(Width)]), nl )),
    forall(between(6, 60, Width),
           ( atom_json_term(Atom, json([ab=[1, [x, 22], json([])], c=json([d= @(null), e=[]])]),
                            [width(Width)]),
             atom_length(Atom, Length), format("~d ", [Length]) )), nl,
    json_write(current_output, json([a=json([b=[1, 2, 3]])]), [width(8), step(4), tab(8)]), nl,
    atom_json_term('{"a": ["x", null, {"1": -0.5}]}', Classic, []), print(Classic), nl,
    atom_json_dict('{"type": "dog", "name": "x"}', Dog, [tag(type), value_string_as(atom)]),
    is_dict(Dog, Tag), print(Tag-Dog.name), nl.
