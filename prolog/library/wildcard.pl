% Patterns for the names of files. `?` is any character, `*` any run of them, `[a-cx]` one of those,
% and `{one,two}` either pattern. `\` makes the next character plain.

:- module(wildcard, [expand_file_name/2, wildcard_match/2, wildcard_match/3]).

%!  wildcard_match(+Pattern, +Text) is semidet.
%!  wildcard_match(+Pattern, +Text, +Options) is semidet.
%   Text matches Pattern. The option case_sensitive(false) ignores letter case.
wildcard_match(Pattern, Text) :-
    wildcard_match(Pattern, Text, []).

wildcard_match(Pattern, Text, Options) :-
    (   option(case_sensitive(false), Options)
    ->  maplist(string_lower, [Pattern, Text], [Wanted, Given])
    ;   Wanted-Given = Pattern-Text
    ),
    parsed(Wanted, Items),
    matches(Items, Given).

parsed(Pattern, Items) :-
    atom_chars(Pattern, Chars),
    (   phrase(items(outside, Items), Chars)
    ->  true
    ;   throw(error(domain_error(pattern, Pattern), context(_, 'a `[` or a `{` is never closed')))
    ).

items(Where, Items) -->
    (   item(Where, Item)
    ->  { Items = [Item|Later] },
        items(Where, Later)
    ;   { Items = [] }
    ).

item(Where, Item) -->
    [Char],
    (   { Char == (*) }
    ->  { Item = run }
    ;   { Char == (?) }
    ->  { Item = any }
    ;   { Char == '[' }
    ->  ranges(Ranges),
        { Item = among(Ranges) }
    ;   { Char == '{' }
    ->  branches(Branches),
        { Item = either(Branches) }
    ;   { Char == (\) },
        [Plain]
    ->  { Item = char(Plain) }
    ;   { Where == outside ; \+ memberchk(Char, [',', '}']) }
    ->  { Item = char(Char) }
    ).

ranges(Ranges) -->
    (   [']']
    ->  { Ranges = [] }
    ;   ( [\] -> [Low] ; [Low] ),
        ( [-, High], { High \== ']' } -> [] ; { High = Low } ),
        { Ranges = [Low-High|Later] },
        ranges(Later)
    ).

branches([Items|Branches]) -->
    items(inside, Items),
    (   [',']
    ->  branches(Branches)
    ;   ['}'],
        { Branches = [] }
    ).

% All the ways to match advance together, as what is left of the pattern for each. So no pattern
% takes exponential time.
matches(Items, Text) :-
    atom_chars(Text, Chars),
    opened([Items], Start),
    foldl(step, Chars, Start, End),
    memberchk([], End).

step(Char, Ways, Next) :-
    convlist(passed(Char), Ways, [Way|Others]),
    opened([Way|Others], Next).

passed(Char, [Item|Items], Rest) :-
    (   Item == run
    ->  Rest = [Item|Items]
    ;   takes(Item, Char),
        Rest = Items
    ).

takes(any, _).
takes(char(Char), Char).
takes(among(Ranges), Char) :-
    member(Low-High, Ranges),
    Low @=< Char,
    Char @=< High.

opened(Ways, Opened) :-
    open_ways(Ways, [], Opened).

open_ways([], Seen, Seen).
open_ways([Way|Ways], Seen, Opened) :-
    (   memberchk(Way, Seen)
    ->  open_ways(Ways, Seen, Opened)
    ;   findall(Next, skipped(Way, Next), Pending, Ways),
        open_ways(Pending, [Way|Seen], Opened)
    ).

skipped([run|Items], Items).
skipped([either(Branches)|Items], Way) :-
    member(Branch, Branches),
    append(Branch, Items, Way).

%!  expand_file_name(+Pattern, -Files) is det.
%   Files are those that match Pattern, in order, once `~` and `$Name` are replaced. A name that
%   starts with a dot needs one in Pattern. If that has no wildcard, it is the one result.
expand_file_name(Pattern, Files) :-
    atom_codes(Pattern, Written),
    phrase(( home(Codes, Rest), variables(Rest) ), Written),
    atom_codes(Whole, Codes),
    (   has_wildcard(Whole)
    ->  atomic_list_concat(Parts, /, Whole),
        findall(File, found(Parts, '', File), Found),
        sort(Found, Files)
    ;   Files = [Whole]
    ).

has_wildcard(Text) :-
    member(Char, [*, ?, '[', '{']),
    sub_atom(Text, _, _, _, Char),
    !.

home(Codes, Rest) -->
    (   "~",
        \+ ( [Next], { Next \== 0'/ } )
    ->  { variable('HOME', Codes, Rest) }
    ;   { Codes = Rest }
    ).

variables(Codes) -->
    (   "$",
        ( "{" -> variable_name(Name), "}" ; variable_name(Name) )
    ->  { variable(Name, Codes, Rest) },
        variables(Rest)
    ;   [Code]
    ->  { Codes = [Code|Rest] },
        variables(Rest)
    ;   { Codes = [] }
    ).

variable_name(Name) -->
    csym(First),
    name_codes(Codes),
    { atom_codes(Name, [First|Codes]) }.

name_codes(Codes) -->
    (   csym(Code)
    ->  { Codes = [Code|Rest] },
        name_codes(Rest)
    ;   { Codes = [] }
    ).

variable(Name, Codes, Tail) :-
    (   getenv(Name, Value)
    ->  format(codes(Codes, Tail), "~a", [Value])
    ;   existence_error(variable, Name)
    ).

% Prefix is empty, or ends in a slash.
found([Part|Parts], Prefix, File) :-
    (   has_wildcard(Part)
    ->  parsed(Part, Items),
        atom_concat(Prefix, '.', Folder),
        exists_directory(Folder),
        access_file(Folder, read),
        directory_files(Folder, Names),
        member(Name, Names),
        ( sub_atom(Name, 0, _, _, '.') -> sub_atom(Part, 0, _, _, '.') ; true ),
        matches(Items, Name)
    ;   Name = Part
    ),
    atom_concat(Prefix, Name, Path),
    (   Parts == []
    ->  access_file(Path, exist),
        File = Path
    ;   atom_concat(Path, /, Inner),
        found(Parts, Inner, File)
    ).
