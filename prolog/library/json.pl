% JSON, also known as library(http/json). An object is a dict, or in the classic form
% `json([Key=Value, ...])`, and an array is a list. Comments and a last comma are read too.

:- module(json,
          [ atom_json_dict/3, atom_json_term/3, is_json_term/1, is_json_term/2, json_read/2,
            json_read/3, json_read_dict/2, json_read_dict/3, json_write/2, json_write/3,
            json_write_dict/2, json_write_dict/3
          ]).

:- multifile json_write_hook/4.
:- dynamic json_write_hook/4.

%!  json_read_dict(+Stream, -Term) is det.
%!  json_read_dict(+Stream, -Term, +Options) is det.
%   Reads one value, with dicts, strings, and the atoms `null`, `true` and `false`. The options are
%   null(Term), true(Term), false(Term), value_string_as(Type), tag(Key), default_tag(Tag), and
%   end_of_file(Term) for a stream that has no more values.
json_read_dict(Stream, Term) :-
    json_read_dict(Stream, Term, []).
json_read_dict(Stream, Term, Options) :-
    read_value(dict, Stream, Term, Options).

%!  json_read(+Stream, -Term) is det.
%!  json_read(+Stream, -Term, +Options) is det.
%   Reads one value in the classic form, with atoms for text, and `@(null)`, `@(true)` and `@(false)`.
%   The options are null(Term), true(Term), false(Term), string(Type) and end_of_file(Term).
json_read(Stream, Term) :-
    json_read(Stream, Term, []).
json_read(Stream, Term, Options) :-
    read_value(classic, Stream, Term, Options).

read_value(Form, Stream, Term, Options) :-
    style(Form, Options, Style),
    (   option(end_of_file(End), Options),
        End \== error
    ->  (   '$json_read'(Stream, Style, optional, Value)
        ->  Term = Value
        ;   Term = End
        )
    ;   '$json_read'(Stream, Style, one, Term)
    ).

style(classic, Options, style(terms, Null, True, False, Strings)) :-
    constants(Options, constants(@(null), @(true), @(false)), constants(Null, True, False)),
    option(string(Strings), Options, atom).
style(dict, Options, style(dicts(Key, Default), Null, True, False, Strings)) :-
    constants(Options, constants(null, true, false), constants(Null, True, False)),
    option(string(Usual), Options, string),
    option(value_string_as(Strings), Options, Usual),
    option(default_tag(Default), Options, _),
    (   option(tag(Name), Options),
        Name \== ''
    ->  Key = Name
    ;   true
    ).

constants(Options, constants(Null0, True0, False0), constants(Null, True, False)) :-
    option(null(Null), Options, Null0),
    option(true(True), Options, True0),
    option(false(False), Options, False0).

%!  atom_json_dict(?Text, ?Term, +Options) is det.
%   Text is the JSON of Term, as for json_read_dict/3 and json_write_dict/3. The option as(Type)
%   makes it an `atom`, a `string` or `codes`.
atom_json_dict(Text, Term, Options) :-
    text_value(dict, Text, Term, Options).

%!  atom_json_term(?Text, ?Term, +Options) is det.
%   Like atom_json_dict/3, for the classic form.
atom_json_term(Text, Term, Options) :-
    text_value(classic, Text, Term, Options).

text_value(Form, Text, Term, Options) :-
    (   var(Text)
    ->  option(as(Type), Options, atom),
        must_be(oneof([atom, string, codes, chars]), Type),
        Sink =.. [Type, Text],
        with_output_to(Sink, ( current_output(Stream), write_whole(Form, Stream, Term, Options) ))
    ;   style(Form, Options, Style),
        setup_call_cleanup(open_string(Text, Stream),
                           '$json_read'(Stream, Style, all, Term),
                           close(Stream))
    ).

%!  json_write_dict(+Stream, +Term) is det.
%!  json_write_dict(+Stream, +Term, +Options) is det.
%   Writes Term as JSON. What does not fit in width(72) gets a line for each part, indented by
%   step(2) with tab(8); width(0) writes one line. The other options are indent(Column), null(Term),
%   true(Term), false(Term), tag(Key), and serialize_unknown(true) to write any term as a string.
json_write_dict(Stream, Term) :-
    json_write_dict(Stream, Term, []).
json_write_dict(Stream, Term, Options) :-
    write_whole(dict, Stream, Term, Options).

%!  json_write(+Stream, +Term) is det.
%!  json_write(+Stream, +Term, +Options) is det.
%   Like json_write_dict/3, but the constants are `@(null)`, `@(true)` and `@(false)`.
json_write(Stream, Term) :-
    json_write(Stream, Term, []).
json_write(Stream, Term, Options) :-
    write_whole(classic, Stream, Term, Options).

write_whole(Form, Stream, Term, Options) :-
    must_be(acyclic, Term),
    style(Form, Options, Style),
    maplist(count_option(Options), [indent-0, width-72, step-2, tab-8], [Indent, Width, Step, Tab]),
    write_value(Term, Stream, Indent, Width, how(Style, Step, Tab, Options)).

count_option(Options, Name-Default, Count) :-
    Option =.. [Name, Count],
    option(Option, Options, Default),
    must_be(nonneg, Count).

% kind(+Term, +Style, -Kind)

kind(Term, style(Objects, Null, True, False, _), Kind) :-
    (   var(Term)
    ->  instantiation_error(Term)
    ;   Term == Null
    ->  Kind = word(null)
    ;   Term == True
    ->  Kind = word(true)
    ;   Term == False
    ->  Kind = word(false)
    ;   ( integer(Term) ; float(Term), abs(Term) < inf )
    ->  Kind = word(Term)
    ;   rational(Term)
    ->  Float is float(Term),
        Kind = word(Float)
    ;   is_list(Term)
    ->  Kind = array(Term)
    ;   ( string(Term) ; atom(Term) )
    ->  Kind = text(Term)
    ;   is_dict(Term)
    ->  dict_pairs(Term, Tag, Pairs),
        (   Objects = dicts(Key, _),
            atom(Key),
            atom(Tag)
        ->  Kind = object([Key-Tag|Pairs])
        ;   Kind = object(Pairs)
        )
    ;   Term = json(Written),
        is_list(Written),
        maplist(pair, Written, Pairs)
    ->  Kind = object(Pairs)
    ;   Kind = unknown(Term)
    ).

pair(Written, Key-Value) :-
    compound(Written),
    ( Written = (Key = Value) ; Written = Key-Value ; Written =.. [Key, Value] ),
    !,
    atomic(Key).

write_value(Term, Stream, Indent, Width, How) :-
    How = how(Style, _, _, Options),
    kind(Term, Style, Kind),
    (   json_write_hook(Term, Stream, Indent, Options)
    ->  true
    ;   write_kind(Kind, Stream, Indent, Width, How)
    ).

write_kind(word(Word), Stream, _, _, _) :-
    write(Stream, Word).
write_kind(text(Text), Stream, _, _, _) :-
    '$json_write_string'(Stream, Text).
write_kind(unknown(Term), Stream, _, _, how(_, _, _, Options)) :-
    (   option(serialize_unknown(true), Options)
    ->  format(string(Text), '~w', [Term]),
        '$json_write_string'(Stream, Text)
    ;   type_error(json_term, Term)
    ).
write_kind(array(Items), Stream, Indent, Width, How) :-
    write_group(array(Items), '[', ' ', ']', Stream, Indent, Width, How).
write_kind(object(Pairs), Stream, Indent, Width, How) :-
    write_group(object(Pairs), '{', '', '}', Stream, Indent, Width, How).

write_group(Group, Opening, Gap, Closing, Stream, Indent, Width, How) :-
    How = how(Style, Step, Tab, _),
    Group =.. [Sort, Parts],
    line_position(Stream, Column),
    (   Column > Indent
    ->  put_char(Stream, ' ')
    ;   true
    ),
    put_char(Stream, Opening),
    (   Parts == []
    ->  true
    ;   (   Width =:= 0
        ;   Room is Width - Indent,
            room_after(Group, Style, Room, _)
        )
    ->  write_parts(Parts, Sort, Stream, Indent, 0, How),
        write(Stream, Gap)
    ;   Inner is Indent + Step,
        new_line(Stream, Inner, Tab),
        write_parts(Parts, Sort, Stream, Inner, Width, How),
        new_line(Stream, Indent, Tab)
    ),
    put_char(Stream, Closing).

write_parts([Part|Parts], Sort, Stream, Indent, Width, How) :-
    (   Sort == object
    ->  Part = Key-Value,
        '$json_write_string'(Stream, Key),
        put_char(Stream, :)
    ;   Value = Part
    ),
    write_value(Value, Stream, Indent, Width, How),
    (   Parts == []
    ->  true
    ;   (   Width =:= 0
        ->  write(Stream, ', ')
        ;   put_char(Stream, ','),
            arg(3, How, Tab),
            new_line(Stream, Indent, Tab)
        ),
        write_parts(Parts, Sort, Stream, Indent, Width, How)
    ).

new_line(Stream, Indent, Tab) :-
    (   Tab > 1
    ->  divmod(Indent, Tab, Tabs, Spaces)
    ;   Tabs-Spaces = 0-Indent
    ),
    format(Stream, '~n~*c~*c', [Tabs, 0'\t, Spaces, 32]).

% room_after(+Kind, +Style, +Room, -Left)
%
% A rough measure, which fails as soon as the line is full.

room_after(word(Word), _, Room, Left) :-
    atom_length(Word, Length),
    take(Length, Room, Left).
room_after(text(Text), _, Room, Left) :-
    atom_length(Text, Length),
    take(Length + 2, Room, Left).
room_after(unknown(Term), Style, Room, Left) :-
    format(string(Text), '~w', [Term]),
    room_after(text(Text), Style, Room, Left).
room_after(array(Items), Style, Room, Left) :-
    take(2, Room, Inside),
    room_after_parts(Items, array, Style, Inside, Left).
room_after(object(Pairs), Style, Room, Left) :-
    take(2, Room, Inside),
    room_after_parts(Pairs, object, Style, Inside, Left).

room_after_parts([], _, _, Room, Room).
room_after_parts([Part|Parts], Sort, Style, Room0, Left) :-
    (   Sort == object
    ->  Part = Key-Value,
        atom_length(Key, Length),
        take(Length + 4, Room0, Room1)
    ;   Part-Room0 = Value-Room1
    ),
    kind(Value, Style, Kind),
    room_after(Kind, Style, Room1, Room2),
    (   Parts == []
    ->  Left = Room2
    ;   take(2, Room2, Room3),
        room_after_parts(Parts, Sort, Style, Room3, Left)
    ).

take(Length, Room, Left) :-
    Left is Room - Length,
    Left >= 0.

%!  is_json_term(@Term) is semidet.
%!  is_json_term(@Term, +Options) is semidet.
%   json_write/3 can write Term with these Options.
is_json_term(Term) :-
    is_json_term(Term, []).
is_json_term(Term, Options) :-
    acyclic_term(Term),
    style(classic, Options, Style),
    is_value(Style, Term).

is_value(Style, Term) :-
    nonvar(Term),
    kind(Term, Style, Kind),
    (   Kind = array(Items)
    ->  maplist(is_value(Style), Items)
    ;   Kind = object(Pairs)
    ->  pairs_values(Pairs, Values),
        maplist(is_value(Style), Values)
    ;   Kind \= unknown(_)
    ).
