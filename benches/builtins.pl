% Times the most used builtins and library predicates on minipl and on `swipl -O`:
%
%     minipl run benches/builtins.pl -g compare
%
% Each case is `Setup, Goal`, where I counts the calls. It is repeated for a twentieth of a second.

term_expansion(Name: (Setup, Goal),
               [ case(Name),
                 (repeated(Name, Count) :- Setup, ( between(1, Count, I), Goal, fail ; true ))
               ]) :-
    prolog_load_context(variable_names, Names),
    ignore(memberchk('I'=I, Names)).

:- discontiguous case/1, repeated/2.
:- dynamic fact/2, scratch/1.
:- style_check(-singleton).
:- forall(between(1, 1000, N), (M is N * 7 mod 1000, assertz(fact(N, M)))).

ints(L) :- findall(X, (between(1, 50, N), X is N * 37 mod 101), L).
pairs(L) :- findall(K-N, (between(1, 50, N), K is N * 37 mod 101), L).
words(L) :- findall(A, (between(1, 10, N), atom_concat(word, N, A)), L).
tree(T) :- pairs(L), list_to_assoc(L, T).
term(f(X, g(Y, [1, 2, X]), "text", h(Y, 3.5))).
sets(A, B) :- ints(L), sort(L, A), numlist(20, 70, B).
null(S) :- open_null_stream(S).
double(X, Y) :- Y is 2 * X.
odd(X) :- X mod 2 =:= 1.
add(X, A, B) :- B is A + X.

integers: (true, _ is (I * 31 + 7) mod 13 + abs(I - 9) // 2).
floats: (F = 1.5, _ is sqrt(F * I + 2.0) / (F + 0.25) - F * F).
trigonometry: (true, _ is sin(I) * cos(I) + exp(1 / I)).
rounding: (F = 1.5, _ is truncate(F * I) + round(I / F)).
big_sum: (B is 7 ** 80, _ is B + I).
big_product: (B is 7 ** 80, _ is B * B * I).
big_remainder: ((B is 7 ** 160, D is 3 ** 90), _ is (B + I) mod D).
big_comparison: ((B is 7 ** 80, C is B + 1), B < C).
big_power: (true, _ is (I + 2) ** 100).
big_text: (B is 7 ** 500, atom_length(B, _)).
gcd: (true, _ is gcd(I, 360360)).
fractions: (true, _ is 1 rdiv I + 2 rdiv 3).
expression: (E = 3 * 4 + 2 ** 3, _ is E).
succ: (true, succ(I, _)).
plus: (true, plus(I, _, 9)).
between: (true, (between(1, 20, _), fail)).
functor: (term(T), functor(T, _, _)).
functor_built: (true, functor(_, f, 5)).
arg: (term(T), arg(3, T, _)).
setarg: (term(T), setarg(3, T, I)).
nb_setarg: (term(T), nb_setarg(3, T, I)).
univ: (term(T), T =.. _).
univ_built: (true, _ =.. [f, I, a, b]).
copy_term: (term(T), copy_term(T, _)).
term_variables: (term(T), term_variables(T, _)).
ground: (ints(L), ground(L)).
compare: ((term(T), term(U)), compare(_, T, U)).
identical: ((ints(L), ints(M)), L == M).
unify: ((ints(L), ints(M)), L = M).
variant: ((term(T), term(U)), T =@= U).
subsumes_term: ((term(T), term(U)), subsumes_term(T, U)).
occurs_check: ((term(T), term(U)), unify_with_occurs_check(T, U)).
numbervars: (term(T), numbervars(T, 0, _)).
term_hash: (ints(L), term_hash(L, _)).
is_list: (ints(L), is_list(L)).
call: (G = double(3), call(G, _)).
call_conjunction: (G = (odd(3), odd(5)), call(G)).
catch: (true, catch(odd(1), _, true)).
throw: (true, catch(throw(ball(I)), _, true)).
cleanup: (true, setup_call_cleanup(true, odd(1), true)).
findall: (ints(L), findall(X, member(X, L), _)).
forall: (ints(L), forall(member(X, L), X >= 0)).
bagof: (pairs(L), bagof(K, N^member(K-N, L), _)).
setof: (pairs(L), setof(K, N^member(K-N, L), _)).
aggregate_count: (ints(L), aggregate_all(count, member(_, L), _)).
aggregate_max: (ints(L), aggregate_all(max(X), member(X, L), _)).
assert_retract: (true, (assertz(scratch(I)), retract(scratch(I)))).
retractall: (true, (asserta(scratch(I)), retractall(scratch(_)))).
look_up: (true, (K is I mod 1000, fact(K, _))).
look_up_second: (true, (K is I mod 1000, fact(_, K))).
clause: (true, clause(add(_, _, _), _)).
global: (nb_setval(k, 0), (nb_getval(k, V), W is V + 1, nb_setval(k, W))).
backtrackable_global: (true, (b_setval(b, I), b_getval(b, _))).
flag: (true, flag(f, N, N + 1)).
record: (true, (recordz(k, I, R), erase(R))).
atom_length: (true, atom_length(hello, _)).
atom_concat: (true, atom_concat(hello, world, _)).
atom_concat_number: (true, (K is I mod 1000, atom_concat(node, K, _))).
atom_concat_new: (true, atom_concat(node, I, _)).
atom_codes: (true, atom_codes(hello_world, _)).
atom_from_codes: (true, atom_codes(_, `hello_world`)).
atom_chars: (true, atom_chars(hello_world, _)).
char_code: (true, char_code(_, 97)).
atom_number: (true, atom_number('12345', _)).
atom_string: (true, atom_string(hello, _)).
number_codes: (true, number_codes(I, _)).
number_from_codes: (true, number_codes(_, `12345`)).
float_from_codes: (true, number_codes(_, `123.45`)).
number_string: (true, number_string(_, "12345")).
sub_atom: (true, sub_atom(hello_world, 3, 4, _, _)).
sub_atom_search: (true, sub_atom(hello_world, _, _, _, world)).
atomic_list_concat: (words(L), atomic_list_concat(L, ' ', _)).
atomic_list_split: (true, atomic_list_concat(_, ',', 'one,two,three,four')).
upcase_atom: (true, upcase_atom(hello_world, _)).
char_type: (true, char_type(a, alpha)).
code_type: (true, code_type(0'7, digit(_))).
string_concat: (true, string_concat("hello", "world", _)).
string_length: (true, string_length("hello world", _)).
string_codes: (true, string_codes("hello world", _)).
string_chars: (true, string_chars("hello world", _)).
string_code: (true, string_code(4, "hello world", _)).
sub_string: (true, sub_string("hello world", 6, 5, _, _)).
split_string: (true, split_string("one, two, three, four", ",", " ", _)).
term_to_atom: (term(T), term_to_atom(T, _)).
term_from_atom: (true, term_to_atom(_, 'f(X, [1, 2], Y + 3)')).
format_atom: (true, format(atom(_), "~w and ~d", [hello, 42])).
format: (null(S), format(S, "~a ~d ~2f~n", [hello, I, 1.5])).
write: ((null(S), term(T)), write(S, T)).
writeq: ((null(S), words(L)), writeq(S, L)).
put_char: (null(S), put_char(S, a)).
with_output_to: (true, with_output_to(string(_), write(hello))).
length: (ints(L), length(L, _)).
length_built: (true, length(_, 20)).
member: (ints(L), member(0, L)).
memberchk: (ints(L), memberchk(0, L)).
memberchk_pair: (pairs(L), memberchk(0-_, L)).
append: (ints(L), append(L, [a], _)).
append_split: (ints(L), append(_, [_], L)).
append_lists: (ints(L), append([L, L, L], _)).
reverse: (ints(L), reverse(L, _)).
nth0: (ints(L), nth0(30, L, _)).
nth1_search: (ints(L), nth1(_, L, 0)).
last: (ints(L), last(L, _)).
select: (ints(L), select(0, L, _)).
delete: (ints(L), delete(L, 37, _)).
subtract: (ints(L), subtract(L, [1, 37, 74], _)).
permutation: (true, permutation([1, 2, 3, 4], _)).
flatten: (ints(L), flatten([L, [L]], _)).
sum_list: (ints(L), sum_list(L, _)).
max_list: (ints(L), max_list(L, _)).
max_member: (ints(L), max_member(_, L)).
numlist: (true, numlist(1, 50, _)).
list_to_set: (ints(L), list_to_set(L, _)).
msort: (ints(L), msort(L, _)).
sort: (words(L), sort(L, _)).
sort_on_key: (pairs(L), sort(1, @>=, L, _)).
keysort: (pairs(L), keysort(L, _)).
predsort: (ints(L), predsort(compare, L, _)).
pairs_keys_values: (pairs(L), pairs_keys_values(L, _, _)).
maplist: (ints(L), maplist(double, L, _)).
lambda: (ints(L), maplist([X, Y]>>(Y is X + 1), L, _)).
include: (ints(L), include(odd, L, _)).
foldl: (ints(L), foldl(add, L, 0, _)).
ord_union: (sets(A, B), ord_union(A, B, _)).
ord_memberchk: (sets(A, _), ord_memberchk(74, A)).
get_assoc: (tree(T), get_assoc(74, T, _)).
put_assoc: (tree(T), put_assoc(500, T, I, _)).
list_to_assoc: (pairs(L), list_to_assoc(L, _)).
phrase: (true, phrase([a, b], [a, b])).
random_between: (true, random_between(1, 100, _)).
dif: (true, (dif(X, Y), X = a, Y = b)).
freeze: (true, (freeze(X, true), X = a)).

% The least of three times for one call, in nanoseconds.
nanoseconds(Name, Nanoseconds) :-
    once(( between(6, 30, Power), Count is 1 << Power, seconds(Name, Count, First), First > 0.03 )),
    seconds(Name, Count, Second),
    seconds(Name, Count, Third),
    Nanoseconds is min(First, min(Second, Third)) * 1.0e9 / Count.

seconds(Name, Count, Seconds) :-
    statistics(cputime, Start),
    once(repeated(Name, Count)),
    statistics(cputime, End),
    Seconds is End - Start.

report :-
    forall(( case(Name), nanoseconds(Name, Time) ), format("~q.~n", [Name-Time])).

compare :-
    source_file(report, File),
    process_create(path(swipl), ['-O', '-q', '-g', report, '-t', halt, File], [stdout(pipe(In))]),
    read_string(In, _, Text),
    open_string(Text, Lines),
    findall(Ratio-Name-Own,
            ( case(Name), read(Lines, Name-Peer), nanoseconds(Name, Own), Ratio is Peer / Own ),
            Rows),
    msort(Rows, Sorted),
    forall(member(Ratio-Name-Own, Sorted),
           format("~w~t~24|~t~0f ns~36|~t~2fx swipl~52|~n", [Name, Own, Ratio])),
    aggregate_all(sum(log(Ratio)), member(Ratio-_-_, Rows), Sum),
    length(Rows, Count),
    Mean is exp(Sum / Count),
    format("geometric mean of ~d: ~2fx~n", [Count, Mean]).
