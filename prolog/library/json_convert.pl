% Terms as JSON objects in the classic form, and back. Import it with
% use_module(library(http/json_convert)).

:- module(json_convert,
          [ op(1150, fx, json_object), (json_object)/1, json_to_prolog/2, prolog_to_json/2
          ]).

:- meta_predicate
    json_object(:),
    json_to_prolog(+, :),
    prolog_to_json(:, -).

:- dynamic
    declared/4.                         % Name, Module, Fields, the pairs that every such object has

%!  json_object(:Declarations) is det.
%   `:- json_object point(x:integer, y:integer=0) + [type=point]` pairs terms point(X, Y) with objects.
%   A field's type and default, and the fixed pairs, are optional. A type is one of must_be/2, `any`,
%   list(Type), `A|B`, or the Name/Arity of another such term.
json_object(Module:Declarations) :-
    comma_list(Declarations, List),
    maplist(declare(Module), List).

declare(Module, Declaration) :-
    must_be(callable, Declaration),
    (   Declaration = Term + Fixed
    ->  must_be(list, Fixed)
    ;   Term-Fixed = Declaration-[]
    ),
    Term =.. [Name|Written],
    maplist(field, Written, Fields),
    retractall(declared(Name, Module, Fields, Fixed)),
    assertz(declared(Name, Module, Fields, Fixed)).

field(Written, field(Key, Type, Defaults)) :-
    must_be(ground, Written),
    ( Written = (Typed = Default) -> Defaults = [Default] ; Typed-Defaults = Written-[] ),
    ( Typed = Key:Type -> true ; Key-Type = Typed-any ),
    must_be(atom, Key).

visible(Module, Name, Fields, Fixed) :-
    default_module(Module, Owner),
    declared(Name, Owner, Fields, Fixed).

%!  prolog_to_json(:Term, -Json) is det.
%   Json is Term with each declared term as an object. Any other compound term is an error.
prolog_to_json(Module:Term, Json) :-
    must_be(nonvar, Term),
    (   to_json(Module, any, Term, Found)
    ->  Json = Found
    ;   type_error(json_term, Term)
    ).

to_json(Module, Type, Term, Json) :-
    (   Type = '|'(Either, Or)
    ->  once(( member(One, [Either, Or]), to_json(Module, One, Term, Json) ))
    ;   constant(Type, Term, Json)
    ->  true
    ;   item_type(Type, Term, Inner)
    ->  maplist(to_json(Module, Inner), Term, Json)
    ;   compound(Term),
        compound_name_arguments(Term, Name, Values),
        is_object_type(Type, Name, Values),
        visible(Module, Name, Fields, Fixed),
        foldl(to_pair(Module), Fields, Values, Pairs, Fixed)
    ->  Json = json(Pairs)
    ;   Term = json(Pairs)
    ->  Type == any,
        maplist(in_pair(to_json(Module, any)), Pairs, Converted),
        Json = json(Converted)
    ;   ( atomic(Term) ; Term = @(_) ; is_dict(Term) )
    ->  has_type(Type, Term),
        Json = Term
    ).

to_pair(Module, field(Key, Type, Defaults), Value, Pairs, Tail) :-
    (   Defaults == [null],
        Value == null
    ->  Pairs = Tail
    ;   must_be(nonvar, Value),
        to_json(Module, Type, Value, Json),
        Pairs = [Key = Json|Tail]
    ).

constant(boolean, Term, @(Truth)) :-
    member(Truth-Words, [true-[true, on, yes, 1, @(true)], false-[false, fail, off, no, 0, @(false)]]),
    memberchk(Term, Words).
constant(null, null, @(null)).

item_type(Type, List, Inner) :-
    is_list(List),
    (   Type = list(Inner)
    ->  true
    ;   memberchk(Type, [any, list]),
        Inner = any
    ).

is_object_type(Type, Name, Values) :-
    (   Type = Name/Arity
    ->  length(Values, Arity)
    ;   memberchk(Type, [any, Name])
    ).

% The name of an object is no type that must_be/2 knows.
has_type(Type, Value) :-
    catch(is_of_type(Type, Value), error(existence_error(type, _), _), fail).

in_pair(Convert, Pair, Key = New) :-
    pair_parts(Pair, Key-Value),
    call(Convert, Value, New).

pair_parts(Pair, Key-Value) :-
    once(( Pair = (Key = Value) ; Pair = Key-Value ; Pair =.. [Key, Value] )).

%!  json_to_prolog(+Json, :Term) is det.
%   Term is Json with each object that fits a declaration as its term.
json_to_prolog(Json, Module:Term) :-
    must_be(nonvar, Json),
    to_prolog(Module, any, Json, Found),
    Term = Found.

to_prolog(Module, Type, Json, Term) :-
    (   Type = '|'(Either, Or)
    ->  once(( member(One, [Either, Or]), to_prolog(Module, One, Json, Term) ))
    ;   constant(Type, Term, Json)
    ->  true
    ;   item_type(Type, Json, Inner)
    ->  maplist(to_prolog(Module, Inner), Json, Term)
    ;   Json = json(Written)
    ->  maplist(pair_parts, Written, Pairs),
        (   from_pairs(Module, Type, Pairs, Found)
        ->  Term = Found
        ;   Type == any,
            Term = Json
        )
    ;   Type == string,
        atom(Json)
    ->  atom_string(Json, Term)
    ;   has_type(Type, Json),
        Term = Json
    ).

from_pairs(Module, Type, Pairs, Term) :-
    visible(Module, Name, Fields, Fixed),
    same_length(Fields, Values),
    is_object_type(Type, Name, Values),
    maplist(pair_parts, Fixed, Required),
    foldl(selectchk, Required, Pairs, Others),
    foldl(from_pair(Module), Fields, Values, Others, []),
    Term =.. [Name|Values].

from_pair(Module, field(Key, Type, Defaults), Value, Pairs, Rest) :-
    (   selectchk(Key-Json, Pairs, Rest)
    ->  to_prolog(Module, Type, Json, Value)
    ;   Defaults-Rest = [Value]-Pairs
    ).
