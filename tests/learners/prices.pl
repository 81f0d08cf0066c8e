main :- csv_read_file('prices.txt', [_|Rows], [separator(0',)]),
    format("~w~t~16|~t~w~8+~t~w~8+~n~`-t~32|~n", [item, price, total]),
    forall(member(row(N,P,C), Rows), (T is P*C, format("~w~t~16|~t~2f~8+~t~1f~8+~n", [N,P,T]))),
    format("~t~s~t~32|~n~`0t~16r~8| ~8|~e ~g ~2d~n~a~i~c~~~n", ["end", 255, 1234.5, 0.1, 314, x, y, 65]).
