withdraw(B, A, _) :- A > B, throw(insufficient(B, A)).
withdraw(B, A, C) :- C is B-A.
try(G) :- catch((G -> writeln(ok) ; writeln(no)), E, (( E = error(F, _) -> true ; F = E ), \+ \+ (numbervars(F, 0, _), print(F)), nl)).
main :- maplist(try, [withdraw(5,9,_), withdraw(5,a,_), withdraw(_,1,_), atom_length(1,_), atom_length(_,_), atom_number(x,_),
    number_codes(_,"3x"), nth0(a,[1],_), nth1(0,[1],_), length(a,_), sum_list([a],_), max_list([],_), assertion(1>2), format("~d",[a]),
    format("~w ~w",[]), arg(0,f(a),_), atom_chars(_,_), succ_or_zero(_), sub_atom(_,_,_,_,_), string_concat(_,_,_), msort(a,_), list_to_assoc([a-1,a-2],_), numlist(3,1,_), must_be(list(integer),[a]), atom_string(_,_), tab(-1), between(1,inf,1)]).
