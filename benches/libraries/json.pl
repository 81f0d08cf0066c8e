% sizes: 10000 40000
% Writing records as JSON, and reading them back.
:- use_module(library(http/json)).

record(N, _{id:N, name:Name, tags:["a", "b\n"], score:Score, place:_{x:N, open:true}}) :-
    format(string(Name), "item ~d", [N]),
    Score is N / 8.0.

bench(Size) :-
    findall(Record, ( between(1, Size, N), record(N, Record) ), Records),
    atom_json_dict(Text, Records, [as(string), width(0)]),
    atom_json_dict(Text, Read, []),
    aggregate_all(sum(X), ( member(Dict, Read), get_dict(place, Dict, Place), get_dict(x, Place, X) ), Sum),
    writeln(Sum).
