:- module(stack, [main/0, op(200, xfy, ::)]).
:- meta_predicate each(1, +).
each(_, nil).
each(G, X::S) :- call(G, X), each(G, S).
show(X) :- print(X), nl.
where(M:_) :- writeln(M).
:- meta_predicate where(:).
main :- S = 1::"two"::'Three'::nil, show(S), each(show, S), where(x),
    catch(missing(1), error(E, _), show(E)), catch(must_be(positive_integer, 0), error(F, _), show(F)).
