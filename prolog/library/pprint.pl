% Writing a large term over several lines.

:- module(pprint, [print_term/2]).

%!  print_term(@Term, +Options) is det.
%   Writes Term with quotes. A list or compound that is too wide gets a line for each of its parts.
%   Options are output(Stream), left_margin(Column), right_margin(Column) and write_options(List).
print_term(Term, Options) :-
    current_output(Current),
    option(output(Stream), Options, Current),
    option(left_margin(Left), Options, 0),
    option(right_margin(Right), Options, 72),
    option(write_options(Style), Options, [quoted(true), numbervars(true), portray(true)]),
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    with_output_to(string(Text), lay_out(page(Right, Style), 1200, Left, Copy)),
    write(Stream, Text).

lay_out(Page, Priority, Column, Term) :-
    Page = page(Right, Style),
    format(string(Text), "~W", [Term, [priority(Priority)|Style]]),
    string_length(Text, Width),
    (   Column + Width >= Right,
        compound(Term),
        acyclic_term(Term),
        spread(Term, Text, Page, Column)
    ->  true
    ;   write(Text)
    ).

% Text is Term on one line.
spread(Term, Text, Page, Column) :-
    compound_name_arguments(Term, Name, Arguments),
    format(string(Opening), "~q(", [Name]),
    (   is_list(Term)
    ->  parts("[ ", Term, Page, Column),
        format("~n~*c]", [Column, 0'\s])
    ;   string_concat(Opening, _, Text)
    ->  parts(Opening, Arguments, Page, Column),
        write(')')
    ;   Arguments = [Key, Value],
        atomic(Key),
        memberchk(Name, [-, =, :])
    ->  format(string(Label), "~q ~w ", [Key, Name]),
        current_op(Priority, Type, Name),
        atom_length(Type, 3),
        write(Label),
        string_length(Label, Width),
        Inner is Column + Width,
        Below is Priority - 1,
        lay_out(Page, Below, Inner, Value)
    ).

parts(Opening, [First|Others], Page, Column) :-
    write(Opening),
    string_length(Opening, Width),
    Inner is Column + Width,
    lay_out(Page, 999, Inner, First),
    forall(member(Part, Others),
           ( format(",~n~*c", [Inner, 0'\s]), lay_out(Page, 999, Inner, Part) )).
