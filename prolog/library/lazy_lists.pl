% Lists whose elements are made when unification reaches them, and are kept on backtracking.

:- module(lazy_lists,
          [ engine_next_reified/2, lazy_engine_next/4, lazy_findall/3, lazy_findall/4,
            lazy_get_codes/4, lazy_list/2, lazy_list/3, lazy_list_iterator/4, lazy_list_length/2,
            lazy_list_materialize/1, lazy_message_queue/4, lazy_read_lines/4, lazy_read_terms/4
          ]).

:- meta_predicate
    lazy_findall(?, 0, -),
    lazy_findall(+, ?, 0, -),
    lazy_list(2, -),
    lazy_list(3, +, -),
    lazy_list_iterator(:, ?, 0, 0).

%!  lazy_list(:Next, -List) is det.
%   call(Next, Slice, Tail) gives each next part of List, and binds Tail to [] for the last.
lazy_list(Next, List) :-
    put_attr(List, lazy_lists, lazy(slices(Next), unread)).

%!  lazy_list(:Next, +State, -List) is det.
%   call(Next, State0, State1, Element) gives each element of List, and fails after the last.
lazy_list(Next, State, List) :-
    put_attr(List, lazy_lists, lazy(steps(Next, State), unread)).

attr_unify_hook(Lazy, Value) :-
    (   Lazy = lazy(Source, unread)
    ->  slice(Source, Slice),
        nb_setarg(2, Lazy, Slice)
    ;   true
    ),
    arg(2, Lazy, Value).

attribute_goals(List) -->
    { get_attr(List, lazy_lists, lazy(Source, _)) },
    (   { Source = steps(Next, State) }
    ->  [lazy_list(Next, State, List)]
    ;   { Source = slices(Next) },
        [lazy_list(Next, List)]
    ).

slice(slices(Next), Slice) :-
    once(call(Next, Slice, Tail)),
    (   Tail == []
    ->  true
    ;   lazy_list(Next, Tail)
    ).
slice(steps(Next, State0), Slice) :-
    (   call(Next, State0, State, Element)
    ->  Slice = [Element|Tail],
        lazy_list(Next, State, Tail)
    ;   Slice = []
    ).

%!  lazy_list_materialize(?List) is det.
%   Makes all that is left of List.
lazy_list_materialize(List) :-
    lazy_list_length(List, _).

%!  lazy_list_length(+List, -Length) is det.
%   Like length/2, and makes all of List.
lazy_list_length(List, Length) :-
    length_from(List, 0, Length).

length_from(List, Before, Length) :-
    '$skip_list'(Known, List, End),
    Count is Before + Known,
    (   End == []
    ->  Length = Count
    ;   \+ attvar(End)
    ->  type_error(list, List)
    ;   End = []
    ->  Length = Count
    ;   End = [_|_],
        length_from(End, Count, Length)
    ).

%!  lazy_findall(?Template, :Goal, -List) is det.
%   Like findall/3, but an engine finds each solution only when List is asked for it.
lazy_findall(Template, Goal, List) :-
    lazy_findall(1, Template, Goal, List).

%!  lazy_findall(+Count, ?Template, :Goal, -List) is det.
%   Likewise, Count solutions at a time.
lazy_findall(Count, Template, Goal, List) :-
    must_be(positive_integer, Count),
    engine_create(Template, Goal, Engine),
    lazy_list(lazy_lists:lazy_engine_next(Engine, Count), List).

%!  lazy_engine_next(+Engine, +Count, -Slice, -Tail) is det.
%   For lazy_list/2: the next Count answers of Engine, which is destroyed after the last.
lazy_engine_next(Engine, Count, Slice, Tail) :-
    take(Count, engine_next(Engine), Slice, Tail),
    (   Tail == []
    ->  engine_destroy(Engine)
    ;   true
    ).

% take(+Count, :Next, -Slice, -Tail): Tail is [] if call(Next, Element) has failed.
take(Count, Next, Slice, Tail) :-
    (   Count =< 0
    ->  Slice = Tail
    ;   call(Next, Element)
    ->  Slice = [Element|Rest],
        Left is Count - 1,
        take(Left, Next, Rest, Tail)
    ;   Slice = [],
        Tail = []
    ).

%!  lazy_get_codes(+Stream, +Count, -Slice, -Tail) is det.
%   For lazy_list/2: the next Count codes of Stream.
lazy_get_codes(Stream, Count, Slice, Tail) :-
    take(Count, next_code(Stream), Slice, Tail).

next_code(Stream, Code) :-
    get_code(Stream, Code),
    Code \== -1.

%!  lazy_read_terms(+Stream, +Options, -Slice, -Tail) is det.
%   For lazy_list/2: the next terms of Stream. Options are chunk(Count) and those of read_term/3.
lazy_read_terms(Stream, Options, Slice, Tail) :-
    select_option(chunk(Count), Options, Others, 10),
    take(Count, next_term(Stream, Others), Slice, Tail).

next_term(Stream, Options, Term) :-
    copy_term(Options, Fresh),
    read_term(Stream, Term, Fresh),
    Term \== end_of_file.

%!  lazy_read_lines(+Stream, +Options, -Slice, -Tail) is det.
%   For lazy_list/2: the next lines of Stream. Options are chunk(Count), and as(Type) with `string`,
%   `atom`, `codes` or `chars`.
lazy_read_lines(Stream, Options, Slice, Tail) :-
    option(chunk(Count), Options, 10),
    option(as(Type), Options, string),
    must_be(oneof([atom, string, codes, chars]), Type),
    take(Count, next_line(Stream, Type), Slice, Tail).

next_line(Stream, Type, Line) :-
    read_line_to_string(Stream, String),
    String \== end_of_file,
    line_as(Type, String, Line).

line_as(string, String, String).
line_as(atom, String, Atom) :-
    atom_string(Atom, String).
line_as(codes, String, Codes) :-
    string_codes(String, Codes).
line_as(chars, String, Chars) :-
    string_chars(String, Chars).

%!  lazy_message_queue(+Queue, +Options, -Slice, -Tail) is det.
%   For lazy_list/2: the next messages of Queue. Options are chunk(Count) and those of
%   thread_get_message/3.
lazy_message_queue(Queue, Options, Slice, Tail) :-
    select_option(chunk(Count), Options, Others, 1),
    take(Count, next_message(Queue, Others), Slice, Tail).

next_message(Queue, Options, Message) :-
    thread_get_message(Queue, Message, Options).

%!  lazy_list_iterator(:Iterator, ?Element, :Get, :AtEnd) is det.
%   A directive that defines Iterator, with the arguments Count, Slice and Tail added, for
%   lazy_list/2. Get binds each Element, and the list ends where it fails or AtEnd holds.
lazy_list_iterator(Module:Iterator, Element, Get, AtEnd) :-
    extend_goal(Iterator, [Count, Slice, Tail], Head),
    extend_goal(Iterator, [Left, Rest, Tail], Again),
    retractall(Module:Head),
    assertz(Module:( Head :- (   Count =< 0
                             ->  Slice = Tail
                             ;   Get,
                                 \+ AtEnd
                             ->  Slice = [Element|Rest],
                                 Left is Count - 1,
                                 Again
                             ;   Slice = [],
                                 Tail = []
                             )
                   )).

%!  engine_next_reified(+Engine, -Outcome) is det.
%   Like engine_next/2. Outcome is the(Answer), `no` or throw(Ball).
engine_next_reified(Engine, Outcome) :-
    (   is_engine(Engine)
    ->  true
    ;   engine_next(Engine, _)
    ),
    (   catch(( engine_next(Engine, Answer), Found = the(Answer) ), Ball, Found = throw(Ball))
    ->  Outcome = Found
    ;   Outcome = no
    ).
