% The parts of URIs, and the escapes in them, as RFC 3986 has them. Results are atoms.

:- module(uri,
          [ iri_normalized/2, iri_normalized/3, uri_authority_components/2, uri_authority_data/3,
            uri_components/2, uri_data/3, uri_data/4, uri_encoded/3, uri_file_name/2, uri_iri/2,
            uri_is_global/1, uri_normalized/2, uri_normalized/3, uri_normalized_iri/2,
            uri_normalized_iri/3, uri_query_components/2, uri_resolve/3
          ]).

%!  uri_components(?URI, ?Components) is det.
%   Components is uri_components(Scheme, Authority, Path, Search, Fragment). A missing one is unbound.
uri_components(URI, uri_components(Scheme, Authority, Path, Search, Fragment)) :-
    (   var(URI)
    ->  joined([''-Scheme-(:), (//)-Authority-'', ''-Path-'', (?)-Search-'', (#)-Fragment-''], URI)
    ;   optional_end(URI, #, Located, Fragment),
        optional_end(Located, ?, Named, Search),
        (   first_split(Named, :, Name, Rest),
            Name \== '',
            \+ sub_atom(Name, _, _, _, /)
        ->  Scheme = Name
        ;   Rest = Named
        ),
        (   atom_concat(//, Remote, Rest)
        ->  optional_end(Remote, /, Authority, Below),
            ( var(Below) -> Path = '' ; atom_concat(/, Below, Path) )
        ;   Path = Rest
        )
    ).

joined(Parts, Whole) :-
    findall(Text, ( member(Before-Part-After, Parts), nonvar(Part), member(Text, [Before, Part, After]) ),
            Texts),
    atomic_list_concat(Texts, Whole).

first_split(Text, Mark, Front, Back) :-
    once(sub_atom(Text, Before, _, After, Mark)),
    sub_atom(Text, 0, Before, _, Front),
    sub_atom(Text, _, After, 0, Back).

optional_end(Text, Mark, Front, End) :-
    (   first_split(Text, Mark, Before, After)
    ->  Front-End = Before-After
    ;   atom_string(Front, Text)
    ).

%!  uri_data(?Field, +Components, ?Value) is nondet.
%!  uri_data(+Field, +Components, +Value, -Changed) is semidet.
%   Field, which is `scheme`, `authority`, `path`, `search` or `fragment`, has Value, or is given it.
uri_data(Field, uri_components(Scheme, Authority, Path, Search, Fragment), Value) :-
    field([scheme-Scheme, authority-Authority, path-Path, search-Search, fragment-Fragment], Field, Value).

uri_data(Field, Components, Value, Changed) :-
    once(nth1(Position, [scheme, authority, path, search, fragment], Field)),
    Components =.. [Name|Old],
    nth1(Position, Old, _, Others),
    nth1(Position, New, Value, Others),
    Changed =.. [Name|New].

field(Pairs, Field, Value) :-
    (   var(Field)
    ->  member(Field-Value, Pairs)
    ;   memberchk(Field-Value, Pairs)
    ).

%!  uri_authority_components(?Authority, ?Components) is det.
%!  uri_authority_data(?Field, ?Components, ?Value) is nondet.
%   Components is uri_authority(User, Password, Host, Port), whose fields have those names.
uri_authority_components(Authority, uri_authority(User, Password, Host, Port)) :-
    (   var(Authority)
    ->  ( var(User) -> true ; joined([''-User-'', (:)-Password-''], Login) ),
        joined([''-Login-(@), ''-Host-'', (:)-Port-''], Authority)
    ;   (   first_split(Authority, @, Login, Place)
        ->  optional_end(Login, :, User, Password)
        ;   Place = Authority
        ),
        (   first_split(Place, ']', Open, After),
            atom_concat('[', Address, Open)
        ->  Host = Address,
            optional_end(After, :, _, Digits)
        ;   optional_end(Place, :, Host, Digits)
        ),
        ( nonvar(Digits), atom_number(Digits, Number) -> Port = Number ; Port = Digits )
    ).

uri_authority_data(Field, uri_authority(User, Password, Host, Port), Value) :-
    field([user-User, password-Password, host-Host, port-Port], Field, Value).

%!  uri_encoded(+Part, ?Text, ?Encoded) is det.
%   Encoded is Text with the escapes that a `query_value`, `fragment`, `path` or `segment` needs.
uri_encoded(Part, Text, Encoded) :-
    must_be(oneof([query_value, fragment, path, segment]), Part),
    (   var(Text)
    ->  ( Part == query_value -> replaced(+, ' ', Encoded, Spaced) ; Spaced = Encoded ),
        unescaped(``, Spaced, Text)
    ;   memberchk(Part-Allowed, [ query_value-`!$'()*,/?@`, fragment-`!$&'()*+,;=:@/?`,
                                  path-`!$&'()*+,;=@/`, segment-`!$&'()*+,;=@` ]),
        escaped(Allowed, Text, Encoded)
    ).

replaced(Old, New, Text, Changed) :-
    atomic_list_concat(Parts, Old, Text),
    atomic_list_concat(Parts, New, Changed).

escaped(Allowed, Text, Encoded) :-
    atom_string(Text, String),
    string_bytes(String, Bytes, utf8),
    with_output_to(atom(Encoded), maplist(write_byte(Allowed), Bytes)).

write_byte(Allowed, Byte) :-
    (   Byte < 128,
        ( code_type(Byte, csym) ; memberchk(Byte, `-.~`) ; memberchk(Byte, Allowed) )
    ->  put_code(Byte)
    ;   High is Byte >> 4,
        Low is Byte /\ 15,
        format("%~16R~16R", [High, Low])
    ).

% The escapes of the bytes in Kept stay.
unescaped(Kept, Encoded, Text) :-
    string_bytes(Encoded, Written, utf8),
    phrase(bytes(Kept, Bytes), Written),
    (   phrase(utf8_codes(Codes), Bytes)
    ->  atom_codes(Text, Codes)
    ;   atom_codes(Text, Bytes)
    ).

bytes(Kept, Bytes) -->
    (   (   "%",
            xdigit(High),
            xdigit(Low),
            { Byte is 16 * High + Low, \+ memberchk(Byte, Kept) }
        ;   [Byte]
        )
    ->  { Bytes = [Byte|Later] },
        bytes(Kept, Later)
    ;   { Bytes = [] }
    ).

%!  uri_query_components(?Search, ?Pairs) is det.
%   Search spells the list of `Name = Value`. Given Pairs may also be `Name-Value` or Name(Value).
uri_query_components(Search, Pairs) :-
    (   var(Search)
    ->  must_be(list, Pairs),
        maplist(pair_text, Pairs, Texts),
        atomic_list_concat(Texts, &, Search)
    ;   atom_length(Search, 0)
    ->  Pairs = []
    ;   split_string(Search, "&;", "", Texts),
        maplist(text_pair, Texts, Pairs)
    ).

pair_text(Pair, Text) :-
    (   ( Pair = (Name = Value) ; Pair = Name-Value ; Pair =.. [Name, Value] )
    ->  maplist(uri_encoded(query_value), [Name, Value], Both),
        atomic_list_concat(Both, =, Text)
    ;   type_error(name_value, Pair)
    ).

text_pair(Text, Name = Value) :-
    (   first_split(Text, =, Left, Right)
    ->  maplist(uri_encoded(query_value), Both, [Left, Right]),
        Both = [Name, Value]
    ;   syntax_error(illegal_uri_query)
    ).

%!  uri_is_global(+URI) is semidet.
%   URI has a scheme. One letter is taken for a drive.
uri_is_global(URI) :-
    uri_components(URI, uri_components(Scheme, _, _, _, _)),
    nonvar(Scheme),
    \+ atom_length(Scheme, 1).

%!  uri_file_name(?URI, ?File) is semidet.
%   URI is the `file:` URI of File.
uri_file_name(URI, File) :-
    (   var(URI)
    ->  absolute_file_name(File, Full),
        uri_encoded(path, Full, Path),
        atom_concat('file://', Path, URI)
    ;   uri_components(URI, uri_components(Scheme, Host, Path, _, _)),
        Scheme == file,
        memberchk(Host, ['', localhost]),
        unescaped(``, Path, File)
    ).

%!  uri_iri(?URI, ?IRI) is det.
%   IRI is URI without the escapes that only ASCII needs.
uri_iri(URI, IRI) :-
    Marks = `:/?#[]@!$&'()*+,;=%`,
    (   var(URI)
    ->  escaped(Marks, IRI, URI)
    ;   numlist(0, 0'\s, Blank),
        append(Blank, Marks, Kept),
        unescaped(Kept, URI, IRI)
    ).

%!  uri_resolve(+Reference, +Base, -URI) is det.
%   URI is what Reference means in the document at Base.
uri_resolve(Reference, Base, URI) :-
    uri_components(Reference, uri_components(Scheme, Authority, Path, Search, Fragment)),
    uri_components(Base, uri_components(BaseScheme, BaseAuthority, BasePath, BaseSearch, _)),
    (   ( nonvar(Scheme) ; nonvar(Authority) )
    ->  Whole = Path
    ;   Authority = BaseAuthority,
        (   Path == ''
        ->  Whole = BasePath,
            ignore(Search = BaseSearch)
        ;   sub_atom(Path, 0, _, _, /)
        ->  Whole = Path
        ;   ( BasePath == '', nonvar(Authority) -> Segments = ['', ''] ; atomic_list_concat(Segments, /, BasePath) ),
            once(append(Folders, [_], Segments)),
            append(Folders, [Path], Merged),
            atomic_list_concat(Merged, /, Whole)
        )
    ),
    ignore(Scheme = BaseScheme),
    without_dots(Whole, Plain),
    uri_components(Found, uri_components(Scheme, Authority, Plain, Search, Fragment)),
    URI = Found.

without_dots(Path, Plain) :-
    atomic_list_concat(Segments, /, Path),
    ( last(Segments, Last), memberchk(Last, ['.', '..']) -> append(Segments, [''], All) ; All = Segments ),
    foldl(segment, All, [], Latest),
    reverse(Latest, Kept),
    atomic_list_concat(Kept, /, Plain).

segment(Segment, Before, After) :-
    (   Segment == '..',
        Before = [_|Above],
        Before \== ['']
    ->  After = Above
    ;   memberchk(Segment, ['.', '..'])
    ->  After = Before
    ;   After = [Segment|Before]
    ).

%!  iri_normalized(+IRI, -Normal) is det.
%!  uri_normalized_iri(+URI, -Normal) is det.
%!  uri_normalized(+URI, -Normal) is det.
%   Normal has its scheme and authority in lower case, and no `.` or `..` in its path. The second
%   also drops escapes as uri_iri/2 does, and the third only those that are not needed.
iri_normalized(IRI, Normal) :-
    uri_components(IRI, uri_components(Scheme, Authority, Path, Search, Fragment)),
    maplist(lowered, [Scheme, Authority], [NewScheme, NewAuthority]),
    without_dots(Path, Plain),
    uri_components(Found, uri_components(NewScheme, NewAuthority, Plain, Search, Fragment)),
    Normal = Found.

lowered(Part, Lower) :-
    (   var(Part)
    ->  true
    ;   downcase_atom(Part, Lower)
    ).

uri_normalized_iri(URI, Normal) :-
    uri_iri(URI, IRI),
    iri_normalized(IRI, Normal).

uri_normalized(URI, Normal) :-
    uri_normalized_iri(URI, IRI),
    uri_iri(Found, IRI),
    Normal = Found.

%!  iri_normalized(+Reference, +Base, -Normal) is det.
%!  uri_normalized_iri(+Reference, +Base, -Normal) is det.
%!  uri_normalized(+Reference, +Base, -Normal) is det.
%   The same, after uri_resolve/3.
iri_normalized(Reference, Base, Normal) :-
    uri_resolve(Reference, Base, IRI),
    iri_normalized(IRI, Normal).

uri_normalized_iri(Reference, Base, Normal) :-
    uri_resolve(Reference, Base, URI),
    uri_normalized_iri(URI, Normal).

uri_normalized(Reference, Base, Normal) :-
    uri_resolve(Reference, Base, URI),
    uri_normalized(URI, Normal).
