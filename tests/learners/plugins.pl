% Plug-ins that are written, loaded and unloaded as the program runs, in the old style of modules.
:- use_module(library(modules)).

plugin(Lines, File) :-
    tmp_file_stream(File, Out, [extension(pl)]),
    forall(member(Line, Lines), writeln(Out, Line)),
    close(Out).

item(mine).

say(Goal) :- ( catch(Goal, error(Formal, _), ( print(Formal), nl, fail )) -> print(Goal) ; print(no) ), nl.

main :-
    plugin([ ":- module(tools, [all/2, twice/1, note/1, whose/1, mapped/2])."
           , ":- module_transparent all/2, twice/1, note/1, whose/1, again/1, mapped/2."
           , "all(Name, Items) :- G =.. [Name, X], findall(X, G, Found), tidy(Found, Items)."
           , "twice(G) :- call(G), again(G)."
           , "again(G) :- ( G -> true ; tidy([], _) )."
           , "note(X) :- assertz(noted(X))."
           , "whose(M) :- context_module(M)."
           , "mapped(G, L) :- maplist(G, L)."
           , "tidy(A, B) :- msort(A, B)."
           , "item(theirs)."
           , "secret(42)."
           ], File),
    use_module(File),
    maplist(say, [all(item, _), tools:all(item, _), twice(item(_)), whose(_), tools:whose(_), mapped(item, [_]),
                  @(tools:whose(_), elsewhere), note(1), noted(_)]),
    module_property(tools, file(Found)),
    ( same_file(Found, File) -> writeln(same) ; writeln(other) ),
    tools:export(secret/1),
    import(tools:secret/1),
    say(secret(_)),
    plugin(["colour(red).", "colour(green)."], Data),
    consult(Data),
    say(colour(_)),
    unload_file(Data),
    ( catch(colour(_), _, fail) -> writeln(still) ; writeln(gone) ),
    in_temporary_module(Module, assertz(item(passing)), findall(X, Module:item(X), Items)),
    print(Items), nl,
    maplist(delete_file, [File, Data]).
