% Formatted output in the Edinburgh manner. format/2 does more.

:- module(writef, [swritef/2, swritef/3, writef/1, writef/2]).

%!  writef(+Template) is det.
%   Like writef/2, with no arguments.
writef(Template) :-
    writef(Template, []).

%!  writef(+Template, +Arguments) is det.
%   Writes Template. `%w`, `%q`, `%d`, `%p` and `%t` write an argument, `%s` a text, `%n` a
%   character code and `%r` a term a number of times. `%8L`, `%8R` and `%8C` align one in 8 columns.
writef(Template, Arguments) :-
    string_codes(Template, Codes),
    emit(Codes, Arguments).

%!  swritef(-String, +Template) is det.
%   String is what writef/1 would write.
swritef(String, Template) :-
    swritef(String, Template, []).

%!  swritef(-String, +Template, +Arguments) is det.
%   String is what writef/2 would write.
swritef(String, Template, Arguments) :-
    with_output_to(string(String), writef(Template, Arguments)).

emit([], _).
emit([Code|Codes], Arguments0) :-
    (   special(Code, Goal, Arguments0, Arguments, Codes, Rest)
    ->  call(Goal),
        emit(Rest, Arguments)
    ;   put_code(Code),
        emit(Codes, Arguments0)
    ).

special(0'%, Goal, [Term|Arguments], Arguments) -->
    [Letter],
    { action(Letter, Term, Goal) }.
special(0'%, forall(between(1, Count, _), write(Term)), [Term, Count|Arguments], Arguments) -->
    `r`.
special(0'%, flush_output, Arguments, Arguments) -->
    `f`.
special(0'%, aligned(Side, Width, Term), [Term|Arguments], Arguments) -->
    integer(Width),
    [Letter],
    { code_type(Letter, to_upper(Side)),
      memberchk(Side, `lrc`)
    }.
special(0'\\, put_code(Code), Arguments, Arguments) -->
    (   [Letter],
        { escape(Letter, Code) }
    ;   integer(Code)
    ).

action(0'w, Term, write(Term)).
action(0'q, Term, writeq(Term)).
action(0'd, Term, displayq(Term)).
action(0't, Term, print(Term)).
action(0'p, Term, print(Term)).
action(0's, Text, format("~s", [Text])).
action(0'n, Code, put_code(Code)).

escape(0'n, 0'\n).
escape(0'l, 0'\n).
escape(0'r, 0'\r).
escape(0't, 0'\t).
escape(0'\\, 0'\\).
escape(0'%, 0'%).

aligned(Side, Width, Term) :-
    format(string(Text), "~w", [Term]),
    string_length(Text, Length),
    Room is max(0, Width - Length),
    memberchk(Side-Before, [0'l-0, 0'r-Room, 0'c-Room//2]),
    tab(Before),
    write(Text),
    tab(Room - Before).
