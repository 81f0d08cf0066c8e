key(W, K) :- string_lower(W, L), string_chars(L, Cs), msort(Cs, K).
anagram(W, C) :- key(W, K), key(C, K), string_upper(W, U), \+ string_upper(C, U).
anagrams(W, Cs, As) :- include(anagram(W), Cs, As).
:- begin_tests(anagram).
test(found, As == ["Silent"]) :- anagrams("listen", ["Silent", "LISTEN", "list"], As).
test(mistaken, As == ["list"]) :- anagrams("listen", ["list"], As).
:- end_tests(anagram).
main :- ( run_tests(anagram:found) -> writeln(passed) ; writeln(failed) ), ( run_tests -> writeln(passed) ; writeln(failed) ).
