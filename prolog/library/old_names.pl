% Names from older Prologs, which textbooks still use.

:- module(old_names,
          [ atom_char/2, atom_prefix/2, atomic_concat/3, 'C'/3, checklist/2, concat/3,
            concat_atom/2, concat_atom/3, convert_time/2, convert_time/8, current_module/2,
            display/1, display/2, displayq/1, displayq/2, export_list/2, feature/2, flush/0,
            free_variables/2, genarg/3, hash/1, hash_term/2, index/1, merge/3, merge_set/3,
            on_exception/3, otherwise/0, prolog_flag/2, proper_list/1, raise_exception/1,
            read_clause/1, read_clause/2, read_pending_input/3, read_variables/2, read_variables/3,
            reconsult/1, set_feature/2, setup_and_call_cleanup/3, setup_and_call_cleanup/4,
            sformat/2, sformat/3, simple/1, string_to_atom/2, string_to_list/2, sublist/3,
            substring/4, sumlist/2, write_ln/1
          ]).

:- meta_predicate
    checklist(1, +),
    on_exception(?, 0, 0),
    reconsult(:),
    setup_and_call_cleanup(0, 0, 0),
    setup_and_call_cleanup(0, 0, ?, 0),
    sublist(1, +, -).

%!  sumlist(+Numbers, -Sum) is det.
%   The old name of sum_list/2.
sumlist(Numbers, Sum) :-
    sum_list(Numbers, Sum).

%!  checklist(:Goal, +List) is nondet.
%   The old name of maplist/2.
checklist(Goal, List) :-
    maplist(Goal, List).

%!  sublist(:Test, +List, -Passed) is det.
%   The old name of include/3.
sublist(Test, List, Passed) :-
    include(Test, List, Passed).

%!  proper_list(@Term) is semidet.
%   The old name of is_list/1.
proper_list(Term) :-
    is_list(Term).

%!  merge_set(+Xs, +Ys, -Union) is det.
%   The old name of ord_union/3.
merge_set(Xs, Ys, Union) :-
    ord_union(Xs, Ys, Union).

%!  merge(+Xs, +Ys, -Merged) is det.
%   Merged has all the elements of two sorted lists, in order.
merge(Xs, Ys, Merged) :-
    append(Xs, Ys, Both),
    msort(Both, Merged).

%!  string_to_list(?String, ?Codes) is det.
%   The old name of string_codes/2.
string_to_list(String, Codes) :-
    string_codes(String, Codes).

%!  string_to_atom(?String, ?Atom) is det.
%   The old name of atom_string/2, with the arguments swapped.
string_to_atom(String, Atom) :-
    atom_string(Atom, String).

%!  concat(?Front, ?Back, ?Atom) is nondet.
%   The old name of atom_concat/3.
concat(Front, Back, Atom) :-
    atom_concat(Front, Back, Atom).

%!  concat_atom(+Parts, -Atom) is det.
%   The old name of atomic_list_concat/2.
concat_atom(Parts, Atom) :-
    atomic_list_concat(Parts, Atom).

%!  concat_atom(?Parts, +Separator, ?Atom) is det.
%   The old name of atomic_list_concat/3.
concat_atom(Parts, Separator, Atom) :-
    atomic_list_concat(Parts, Separator, Atom).

%!  substring(+String, +Start, +Length, -Part) is semidet.
%   Part has Length characters of String from Start on, counting from 1.
substring(String, Start, Length, Part) :-
    Before is Start - 1,
    sub_string(String, Before, Length, _, Part).

%!  sformat(-String, +Format) is det.
%   String is what format/1 would write.
sformat(String, Format) :-
    format(string(String), Format, []).

%!  sformat(-String, +Format, +Arguments) is det.
%   String is what format/2 would write.
sformat(String, Format, Arguments) :-
    format(string(String), Format, Arguments).

%!  atom_char(?Char, ?Code) is det.
%   The old name of char_code/2.
atom_char(Char, Code) :-
    char_code(Char, Code).

%!  hash_term(@Term, -Hash) is det.
%   The old name of term_hash/2.
hash_term(Term, Hash) :-
    term_hash(Term, Hash).

%!  free_variables(@Term, -Variables) is det.
%   The old name of term_variables/2.
free_variables(Term, Variables) :-
    term_variables(Term, Variables).

%!  genarg(?Position, +Term, ?Argument) is nondet.
%   The old name of arg/3.
genarg(Position, Term, Argument) :-
    arg(Position, Term, Argument).

%!  simple(@Term) is semidet.
%   Term is not compound.
simple(Term) :-
    \+ compound(Term).

%!  otherwise is det.
%   Succeeds: a name for the last condition of an if-then-else.
otherwise.

%!  raise_exception(+Ball) is erroneous.
%   The old name of throw/1.
raise_exception(Ball) :-
    throw(Ball).

%!  on_exception(?Ball, :Goal, :Recovery) is nondet.
%   The old name of catch/3, with the ball first.
on_exception(Ball, Goal, Recovery) :-
    catch(Goal, Ball, Recovery).

%!  prolog_flag(?Flag, ?Value) is nondet.
%   The old name of current_prolog_flag/2.
prolog_flag(Flag, Value) :-
    current_prolog_flag(Flag, Value).

%!  reconsult(+File) is det.
%   The old name of consult/1.
reconsult(File) :-
    consult(File).

%!  flush is det.
%   The old name of flush_output/0.
flush :-
    flush_output.

%!  write_ln(@Term) is det.
%   The old name of writeln/1.
write_ln(Term) :-
    writeln(Term).

%!  display(@Term) is det.
%   Writes Term without operators.
display(Term) :-
    write_term(Term, [ignore_ops(true)]).

%!  display(+Stream, @Term) is det.
%   Like display/1, to Stream.
display(Stream, Term) :-
    write_term(Stream, Term, [ignore_ops(true)]).

%!  displayq(@Term) is det.
%   Writes Term with quotes and without operators.
displayq(Term) :-
    write_term(Term, [quoted(true), ignore_ops(true)]).

%!  displayq(+Stream, @Term) is det.
%   Like displayq/1, to Stream.
displayq(Stream, Term) :-
    write_term(Stream, Term, [quoted(true), ignore_ops(true)]).

%!  atom_prefix(+Atom, +Prefix) is semidet.
%   Atom starts with Prefix.
atom_prefix(Atom, Prefix) :-
    sub_atom(Atom, 0, _, _, Prefix).

%!  atomic_concat(+First, +Second, -Atom) is det.
%   Atom is the text of First followed by that of Second.
atomic_concat(First, Second, Atom) :-
    atomic_list_concat([First, Second], Atom).

%!  'C'(?List, ?Terminal, ?Rest) is semidet.
%   List is Terminal followed by Rest, as in old translations of grammar rules.
'C'([Terminal|Rest], Terminal, Rest).

%!  feature(?Name, ?Value) is nondet.
%!  set_feature(+Name, +Value) is det.
%   The old names of current_prolog_flag/2 and set_prolog_flag/2.
feature(Name, Value) :-
    current_prolog_flag(Name, Value).

set_feature(Name, Value) :-
    set_prolog_flag(Name, Value).

%!  setup_and_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%!  setup_and_call_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%   The old names of setup_call_cleanup/3 and setup_call_catcher_cleanup/4.
setup_and_call_cleanup(Setup, Goal, Cleanup) :-
    setup_call_cleanup(Setup, Goal, Cleanup).

setup_and_call_cleanup(Setup, Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup).

%!  current_module(?Module, ?File) is nondet.
%!  export_list(+Module, -Indicators) is det.
%   Module was loaded from File, and exports Indicators.
current_module(Module, File) :-
    module_property(Module, file(File)).

export_list(Module, Indicators) :-
    module_property(Module, exports(Indicators)).

%!  read_clause(-Term) is det.
%!  read_clause(+Stream, -Term) is det.
%   Like read_clause/3, with no options.
read_clause(Term) :-
    read_clause(current_input, Term, []).

read_clause(Stream, Term) :-
    read_clause(Stream, Term, []).

%!  read_variables(-Term, -Bindings) is det.
%!  read_variables(+Stream, -Term, -Bindings) is det.
%   Like read/1,2. Bindings has `Name = Variable` for the variables of Term.
read_variables(Term, Bindings) :-
    read_variables(current_input, Term, Bindings).

read_variables(Stream, Term, Bindings) :-
    read_term(Stream, Term, [variable_names(Bindings)]).

%!  read_pending_input(+Stream, -Codes, ?Tail) is det.
%   The old name of read_pending_codes/3.
read_pending_input(Stream, Codes, Tail) :-
    read_pending_codes(Stream, Codes, Tail).

%!  convert_time(+Time, -Text) is det.
%!  convert_time(+Time, -Year, -Month, -Day, -Hour, -Minute, -Second, -Millisecond) is det.
%   A time from get_time/1 as local time: in words, or in parts.
convert_time(Time, Text) :-
    format_time(string(Text), '%+', Time).

convert_time(Time, Year, Month, Day, Hour, Minute, Second, Millisecond) :-
    stamp_date_time(Time, date(Year, Month, Day, Hour, Minute, Seconds, _, _, _), local),
    Second is floor(Seconds),
    Millisecond is floor(1000 * (Seconds - Second)).

%!  index(+Head) is det.
%!  hash(+Head) is det.
%   Asks for an index on clauses, which is made in any case when a call could use it.
index(_).

hash(_).
