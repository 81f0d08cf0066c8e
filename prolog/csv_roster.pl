% A roster from a spreadsheet, to a spreadsheet.
%
%     ?- make_roster('prolog/data/ward.csv', 'roster.csv').
%
% The input has a row for each nurse. The columns Name, Min and Max say who, and how few and how many
% shifts. Notes, Remarks and Comments are passed over. The other columns are the days, in order, and
% a cell there is empty, or `leave`, or a wish: `early`, `late`, `night` or `off`.

:- use_module(library(clpfd)).
:- use_module(library(csv)).

% shift(Name, Code): the codes rise through the day.
shift(off,   0).
shift(early, 1).
shift(late,  2).
shift(night, 3).

% needed(Shift, Nurses): on each day.
needed(early, 2).
needed(late,  1).
needed(night, 1).

most_days_running(5).
seconds(30).

%!  make_roster(+Input, +Output) is semidet.
%
%   Writes to the file Output the roster for the file Input that refuses the fewest wishes, or the
%   best that there was time for. If there is none, it says why and fails.

make_roster(Input, Output) :-
    catch(write_roster(Input, Output),
          complaint(Message),
          ( print_message(error, Message), fail )).

write_roster(Input, Output) :-
    (   absolute_file_name(Input, Path),
        absolute_file_name(Output, Path)
    ->  complain("the roster would overwrite ~w", [Input])
    ;   true
    ),
    read_staff(Input, Separator, Days, Staff),
    scope(Staff, Days, Scope),
    (   plan(Staff, Rows, Refused, Status)
    ->  true
    ;   complain("no roster keeps the rules for ~w", [Scope])
    ),
    verdict(Status, Verdict),
    Heading =.. [row, 'Name'|Days],
    maplist(written_row, Staff, Rows, Written),
    csv_write_file(Output, [Heading|Written], [separator(Separator)]),
    format("Planned ~w. Wishes refused: ~d, ~w.~n", [Scope, Refused, Verdict]).

scope(Staff, Days, Scope) :-
    length(Staff, Nurses),
    Days = [First|_],
    last(Days, Last),
    format(string(Scope), "~d staff from ~w to ~w", [Nurses, First, Last]).

verdict(optimal, "the fewest possible").
verdict(feasible(Bound), Verdict) :-
    format(string(Verdict), "and no roster refuses fewer than ~d", [Bound]).
verdict(unknown, _) :-
    seconds(Seconds),
    complain("no roster was found in ~w seconds", [Seconds]).

complain(Format, Arguments) :-
    throw(complaint(format(Format, Arguments))).

% The model

plan(Staff, Rows, Refused, Status) :-
    maplist(nurse_row, Staff, Rows, Refusals),
    transpose(Rows, Columns),
    findall(Code-Count, ( needed(Shift, Count), shift(Shift, Code) ), Cover),
    maplist(has_cover(Cover), Columns),
    sum(Refusals, #=, Refused),
    append(Rows, Codes),
    seconds(Seconds),
    current_prolog_flag(cpu_count, Cores),
    labeling([free, min(Refused), time_limit(Seconds), status(Status), threads(Cores)], Codes).

has_cover(Cover, Codes) :-
    shift(off, Off),
    global_cardinality(Codes, [Off-_|Cover]).

nurse_row(nurse(_, Min, Max, Requests), Codes, Refused) :-
    maplist(granted, Requests, Codes, Refusals),
    sum(Refusals, #=, Refused),
    maplist(works, Codes, Flags),
    Shifts in Min..Max,
    sum(Flags, #=, Shifts),
    rested(Codes),
    takes_breaks(Flags).

granted(any, _, 0).
granted(leave, Code, 0) :-
    shift(off, Code).
granted(wish(Wanted), Code, Refusal) :-
    Refusal #<==> Code #\= Wanted.

works(Code, Flag) :-
    Code in 0..3,
    Flag #<==> Code #> 0.

% No shift starts earlier than that of the day before.
rested(Codes) :-
    (   Codes = [Today, Tomorrow|Later]
    ->  Tomorrow #= 0 #\/ Tomorrow #>= Today,
        rested([Tomorrow|Later])
    ;   true
    ).

takes_breaks(Flags) :-
    most_days_running(Most),
    length(Running, Most),
    (   Flags = [First|Later],
        prefix(Running, Later)
    ->  sum([First|Running], #=<, Most),
        takes_breaks(Later)
    ;   true
    ).

% The files

written_row(nurse(Name, _, _, Requests), Codes, Row) :-
    maplist(written_cell, Requests, Codes, Cells),
    Row =.. [row, Name|Cells].

written_cell(Request, Code, Cell) :-
    (   Request == leave
    ->  Cell = leave
    ;   once(shift(Cell, Code))
    ).

% The header is the first row with Name, Min and Max in it, and it shows what the separator is.
read_staff(File, Separator, Days, Staff) :-
    (   member(Separator, `,;\t|`),
        has_header(File, Separator)
    ->  numbered_rows(File, Separator, [], Rows)
    ;   complain("~w has no header with the columns Name, Min and Max", [File])
    ),
    once(( append(_, [_-Header|Body], Rows), is_header(Header) )),
    include(is_day, Header, Days),
    exclude(is_blank, Body, Filled),
    (   ( Days == [] ; Filled == [] )
    ->  complain("~w needs a column for each day and a row for each nurse", [File])
    ;   maplist(read_nurse(File, Header), Filled, Staff)
    ).

% A wrong separator would make nonsense of the quotes, so they are left out of account.
has_header(File, Separator) :-
    numbered_rows(File, Separator, [ignore_quotes(true)], Rows),
    member(_-Cells, Rows),
    is_header(Cells).

numbered_rows(File, Separator, Extra, Rows) :-
    Options = [separator(Separator), convert(false), strip(true), match_arity(false), line(Number)],
    append(Extra, Options, All),
    findall(Number-Cells, ( csv_read_file_row(File, Row, All), Row =.. [_|Cells] ), Rows).

is_header(Cells) :-
    maplist(word, Cells, Words),
    subset([name, min, max], Words).

is_day(Heading) :-
    word(Heading, Word),
    \+ memberchk(Word, [name, min, max, notes, remarks, comments, '']).

is_blank(_-Cells) :-
    forall(member(Cell, Cells), word(Cell, '')).

word(Cell, Word) :-
    split_string(Cell, "", " \t\"\u00A0", [Bare]),
    downcase_atom(Bare, Word).

read_nurse(File, Header, Number-Cells, nurse(Name, Min, Max, Requests)) :-
    format(string(Place), "~w, row ~d", [File, Number]),
    headed(Header, Cells, Place, Fields),
    field(name, Fields, Place, Name),
    count(min, Fields, Place, Min),
    count(max, Fields, Place, Max),
    (   Min > Max
    ->  complain("~w: Min is more than Max", [Place])
    ;   word(Name, Word),
        memberchk(Word, [total, totals, sum])
    ->  complain("~w: `~w` is not a nurse: take the row out", [Place, Name])
    ;   true
    ),
    findall(Day-Cell, ( member(Day-Cell, Fields), is_day(Day) ), Entries),
    maplist(request(Place), Entries, Requests).

% Pairs each heading with its cell. A row may stop short, or run on with empty cells.
headed(Header, Cells, Place, Fields) :-
    (   Header == [],
        Cells == []
    ->  Fields = []
    ;   next(Header, Heading, Headings),
        next(Cells, Cell, Later),
        (   word(Heading, ''),
            \+ word(Cell, '')
        ->  complain("~w: `~w` is in a column that has no heading", [Place, Cell])
        ;   Fields = [Heading-Cell|Rest],
            headed(Headings, Later, Place, Rest)
        )
    ).

next([], '', []).
next([Item|Items], Item, Items).

field(Column, Fields, Place, Cell) :-
    findall(Found, ( member(Heading-Found, Fields), word(Heading, Column) ), Cells),
    (   Cells = [Cell],
        \+ word(Cell, '')
    ->  true
    ;   complain("~w: it needs one value under ~w", [Place, Column])
    ).

% A spreadsheet may save 4 as 4.0 or 4,00.
count(Column, Fields, Place, Count) :-
    field(Column, Fields, Place, Cell),
    word(Cell, Word),
    split_string(Word, ".,", "", [Whole|Decimals]),
    (   memberchk(Decimals, [[], ["0"], ["00"]]),
        number_string(Count, Whole),
        is_of_type(nonneg, Count)
    ->  true
    ;   complain("~w: `~w` under ~w is not a number of shifts", [Place, Cell, Column])
    ).

request(Place, Day-Cell, Request) :-
    word(Cell, Word),
    (   Word == ''
    ->  Request = any
    ;   Word == leave
    ->  Request = leave
    ;   shift(Word, Code)
    ->  Request = wish(Code)
    ;   complain("~w: `~w` under ~w is not early, late, night, off or leave", [Place, Cell, Day])
    ).
