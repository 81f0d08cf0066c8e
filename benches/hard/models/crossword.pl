% Fill a square so that every row and every column is a word of a made-up language.

%!  model(-Letters, -Cost) is semidet.
model(Letters, 0) :-
    length(Words, 310),
    maplist(word, Words),
    sort(Words, Dictionary),
    matrix(5, 5, Across, Down, Letters),
    Letters ins 1..16,
    tuples_in(Across, Dictionary),
    tuples_in(Down, Dictionary),
    Across = [[_, Second|_], [Below|_]|_],
    Second #< Below.

word(Word) :-
    length(Word, 5),
    maplist(letter, Word).

% Early letters are commoner, as some are in any language.
letter(Letter) :-
    draws(2, 1, 16, Rolls),
    min_list(Rolls, Letter).
