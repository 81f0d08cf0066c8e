% Names from older Prologs, which textbooks still use.

:- module(old_names,
          [ atom_char/2, atom_prefix/2, atomic_concat/3, 'C'/3, checklist/2, concat/3,
            concat_atom/2, concat_atom/3, display/1, display/2, displayq/1, displayq/2, flush/0,
            free_variables/2, genarg/3, hash_term/2, merge/3, merge_set/3, on_exception/3,
            otherwise/0, prolog_flag/2, proper_list/1, raise_exception/1, reconsult/1, sformat/2,
            sformat/3, simple/1, string_to_atom/2, string_to_list/2, sublist/3, substring/4,
            sumlist/2, write_ln/1
          ]).

:- meta_predicate
    checklist(1, +),
    on_exception(?, 0, 0),
    reconsult(:),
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
