% Mapping over terms and comparing their shapes.

:- module(terms,
          [ blob/2, copy_term/4, copy_term_nat/4, foldsubterms/4, foldsubterms/5, functor/4,
            is_most_general_term/1, mapargs/3, mapsubterms/3, mapsubterms_var/3, same_functor/2,
            same_functor/3, same_functor/4, size_abstract_term/3, subsumes/2, subsumes_chk/2,
            term_factorized/3, term_hash/4, term_size/2, term_subsumer/3, variant/2
          ]).

:- meta_predicate
    foldsubterms(3, +, +, -),
    foldsubterms(4, +, ?, +, -),
    mapargs(2, ?, ?),
    mapsubterms_var(2, ?, ?),
    mapsubterms(2, ?, ?).

%!  mapargs(:Goal, ?Term1, ?Term2) is nondet.
%   The terms have the same name, and Goal holds for each pair of their arguments.
mapargs(Goal, Term1, Term2) :-
    same_functor(Term1, Term2),
    Term1 =.. [_|Arguments1],
    Term2 =.. [_|Arguments2],
    maplist(Goal, Arguments1, Arguments2).

%!  mapsubterms(:Goal, +Term0, -Term) is det.
%   Term is Term0 with each outermost subterm that Goal relates to another replaced by that one.
mapsubterms(Goal, Term0, Term) :-
    (   nonvar(Term0),
        call(Goal, Term0, Replacement)
    ->  Term = Replacement
    ;   compound(Term0)
    ->  mapargs(mapsubterms(Goal), Term0, Term)
    ;   Term = Term0
    ).

%!  foldsubterms(:Goal, +Term, +State0, -State) is det.
%   Threads a state through the outermost subterms of Term for which Goal succeeds.
foldsubterms(Goal, Term, State0, State) :-
    (   nonvar(Term),
        call(Goal, Term, State0, Next)
    ->  State = Next
    ;   compound(Term)
    ->  compound_name_arguments(Term, _, Arguments),
        foldl(foldsubterms(Goal), Arguments, State0, State)
    ;   State = State0
    ).

%!  same_functor(?Term1, ?Term2) is semidet.
%   The terms have the same name and arity. One of them must be given.
same_functor(Term1, Term2) :-
    same_functor(Term1, Term2, _, _).

%!  same_functor(?Term1, ?Term2, ?Arity) is semidet.
%   Like same_functor/2, and that arity is Arity.
same_functor(Term1, Term2, Arity) :-
    same_functor(Term1, Term2, _, Arity).

%!  same_functor(?Term1, ?Term2, ?Name, ?Arity) is semidet.
%   Both terms have Name and Arity.
same_functor(Term1, Term2, Name, Arity) :-
    (   nonvar(Term2)
    ->  functor(Term2, Name, Arity),
        functor(Term1, Name, Arity)
    ;   functor(Term1, Name, Arity),
        functor(Term2, Name, Arity)
    ).

%!  subsumes(?General, @Specific) is semidet.
%   Binds variables of General alone, so that it becomes Specific.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%!  subsumes_chk(@General, @Specific) is semidet.
%   Another name for subsumes_term/2.
subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%!  variant(@Term1, @Term2) is semidet.
%   Another name for =@=/2.
variant(Term1, Term2) :-
    Term1 =@= Term2.

%!  mapsubterms_var(:Goal, +Term0, -Term) is det.
%   Like mapsubterms/3, and Goal is tried on variables too.
mapsubterms_var(Goal, Term0, Term) :-
    (   call(Goal, Term0, Replacement)
    ->  Term = Replacement
    ;   compound(Term0)
    ->  mapargs(mapsubterms_var(Goal), Term0, Term)
    ;   Term = Term0
    ).

%!  foldsubterms(:Goal, +Term0, -Term, +State0, -State) is det.
%   Like mapsubterms/3, with a state threaded through the calls of Goal.
foldsubterms(Goal, Term0, Term, State0, State) :-
    (   nonvar(Term0),
        call(Goal, Term0, Replacement, State0, Next)
    ->  Term-State = Replacement-Next
    ;   compound(Term0)
    ->  compound_name_arguments(Term0, Name, Arguments0),
        foldl(foldsubterms(Goal), Arguments0, Arguments, State0, State),
        compound_name_arguments(Term, Name, Arguments)
    ;   Term-State = Term0-State0
    ).

%!  term_size(@Term, -Cells) is det.
%   Term, which must be acyclic, takes this many cells when nothing in it is shared: one for each
%   name and argument of a compound, and three for a float, a string or a large integer.
term_size(Term, Cells) :-
    must_be(acyclic, Term),
    aggregate_all(sum(Own), ( sub_term(Part, Term), own_cells(Part, Own) ), Cells).

own_cells(Term, Cells) :-
    (   compound(Term)
    ->  compound_name_arity(Term, _, Arity),
        Cells is Arity + 1
    ;   ( float(Term) ; string(Term) ; integer(Term), abs(Term) >> 56 > 0 )
    ->  Cells = 3
    ).

%!  term_factorized(+Term, -Skeleton, -Bindings) is det.
%   Skeleton is the acyclic Term with a variable for each compound that occurs more than once, and
%   Bindings lists Variable = Compound for these.
term_factorized(Term, Skeleton, Bindings) :-
    must_be(acyclic, Term),
    empty_assoc(None),
    count_compounds(Term, None, Counts),
    assoc_to_list(Counts, Counted),
    convlist(repeated, Counted, Pairs),
    list_to_assoc(Pairs, Variables),
    mapsubterms(variable_for(Variables), Term, Skeleton),
    maplist(factor_binding(Variables), Pairs, Bindings).

count_compounds(Term, Counts0, Counts) :-
    (   \+ compound(Term)
    ->  Counts = Counts0
    ;   get_assoc(Term, Counts0, _)
    ->  put_assoc(Term, Counts0, many, Counts)
    ;   put_assoc(Term, Counts0, one, Counts1),
        compound_name_arguments(Term, _, Arguments),
        foldl(count_compounds, Arguments, Counts1, Counts)
    ).

repeated(Term-many, Term-_).

variable_for(Variables, Term, Variable) :-
    get_assoc(Term, Variables, Variable).

factor_binding(Variables, Term-Variable, Variable = Value) :-
    mapargs(mapsubterms(variable_for(Variables)), Term, Value).

%!  term_subsumer(+Term1, +Term2, -General) is det.
%   General is the most specific term that subsumes both terms, which must be acyclic.
term_subsumer(Term1, Term2, General) :-
    must_be(acyclic, Term1-Term2),
    empty_assoc(None),
    generalise(Term1, Term2, General, None, _).

generalise(Term1, Term2, General, Seen0, Seen) :-
    (   Term1 == Term2
    ->  General-Seen = Term1-Seen0
    ;   compound(Term1),
        compound(Term2),
        compound_name_arguments(Term1, Name, Arguments1),
        compound_name_arguments(Term2, Name, Arguments2),
        same_length(Arguments1, Arguments2)
    ->  foldl(generalise, Arguments1, Arguments2, Arguments, Seen0, Seen),
        compound_name_arguments(General, Name, Arguments)
    ;   get_assoc(Term1-Term2, Seen0, Variable)
    ->  General-Seen = Variable-Seen0
    ;   put_assoc(Term1-Term2, Seen0, General, Seen)
    ).

%!  is_most_general_term(@Term) is semidet.
%   Term is an atom, or a list or other compound term whose items are distinct variables.
is_most_general_term(Term) :-
    callable(Term),
    (   is_list(Term)
    ->  Items = Term
    ;   Term =.. [_|Items]
    ),
    term_variables(Items, Variables),
    Variables == Items.

%!  term_hash(@Term, +Depth, +Range, -Hash) is det.
%   Hash is below Range, and depends only on the top Depth levels of Term. It stays unbound if
%   there is a variable in those.
term_hash(Term, Depth, Range, Hash) :-
    must_be(nonneg, Depth),
    must_be(positive_integer, Range),
    top_levels(Depth, Term, Top),
    term_hash(Top, Whole),
    (   var(Whole)
    ->  true
    ;   Hash is Whole mod Range
    ).

top_levels(Depth, Term, Top) :-
    (   Depth =:= 0
    ->  Top = []
    ;   compound(Term)
    ->  Below is Depth - 1,
        mapargs(top_levels(Below), Term, Top)
    ;   Top = Term
    ).

%!  blob(@Term, ?Type) is semidet.
%   Term is an atom, whose Type is `text`, or `reserved_symbol` for `[]`.
blob(Term, Type) :-
    atom(Term),
    (   Term == []
    ->  Type = reserved_symbol
    ;   Type = text
    ).

%!  functor(?Term, ?Name, ?Arity, ?Type) is semidet.
%   Like functor/3. Type is `atom`, `atomic` or `compound`, which tells `a` from `a()`.
functor(Term, Name, Arity, Type) :-
    (   ( compound(Term) ; var(Term), Type == compound )
    ->  compound_name_arity(Term, Name, Arity)
    ;   functor(Term, Name, Arity)
    ),
    once(( member(Type, [compound, atom, callable, atomic]), call(Type, Term) )).

%!  copy_term(+Variables, +Term, -NewVariables, -Copy) is det.
%!  copy_term_nat(+Variables, +Term, -NewVariables, -Copy) is det.
%   Copy is Term with only the variables in Variables renamed, as in NewVariables. The second leaves
%   out their attributes.
copy_term(Variables, Term, NewVariables, Copy) :-
    renamed(copy_term, Variables, Term, NewVariables, Copy).

copy_term_nat(Variables, Term, NewVariables, Copy) :-
    renamed(copy_term_nat, Variables, Term, NewVariables, Copy).

renamed(Copier, Variables, Term, NewVariables, Copy) :-
    term_variables(Variables, Renamed),
    term_variables(Renamed-Term, All),
    append(Renamed, Shared, All),
    copy_term_nat(t(Renamed, Shared, Variables, Term), t(Fresh, Shared, NewVariables0, Copy0)),
    call(Copier, Renamed, Fresh),
    NewVariables-Copy = NewVariables0-Copy0.

%!  size_abstract_term(+Size, +Term, -Abstract) is det.
%   Abstract is Term with a fresh variable for each compound term in an argument, past its first Size.
size_abstract_term(Size, Term, Abstract) :-
    must_be(nonneg, Size),
    (   compound(Term)
    ->  mapargs(abstract_argument(Size), Term, Abstract)
    ;   Abstract = Term
    ).

abstract_argument(Size, Term, Abstract) :-
    abstracted(Term, Abstract, Size, _).

abstracted(Term, Abstract, Size, Left) :-
    (   \+ compound(Term)
    ->  Abstract-Left = Term-Size
    ;   succ(Inner, Size)
    ->  compound_name_arguments(Term, Name, Arguments),
        foldl(abstracted, Arguments, Parts, Inner, Left),
        compound_name_arguments(Abstract, Name, Parts)
    ;   Left = 0
    ).
