% Sums of words, in which each letter stands for a digit of its own.
%
%     ?- send_more(Sum).
%     ?- word_sum([[T,W,O], [T,W,O]], [F,O,U,R]).

:- use_module(library(clpfd)).

%!  send_more(-Sum) is nondet.
%
%   Sum is the one way to read SEND + MORE = MONEY.

send_more([S,E,N,D] + [M,O,R,E] = [M,O,N,E,Y]) :-
    word_sum([[S,E,N,D], [M,O,R,E]], [M,O,N,E,Y]).

%!  word_sum(?Words, ?Total) is nondet.
%
%   Words add up to Total. Each is a list of digits that does not start with 0, and different
%   variables are different digits.

word_sum(Words, Total) :-
    term_variables([Total|Words], Letters),
    Letters ins 0..9,
    all_different(Letters),
    foldl(add_word, Words, 0, Sum),
    word_value(Total, Value),
    Sum #= Value,
    label(Letters).

add_word(Word, Sum, Sum + Value) :-
    word_value(Word, Value).

% Value stays an expression, so that the solver sees the whole sum as one equation.
word_value([First|Digits], Value) :-
    First #\= 0,
    foldl(append_digit, Digits, First, Value).

append_digit(Digit, Value, 10*Value + Digit).
