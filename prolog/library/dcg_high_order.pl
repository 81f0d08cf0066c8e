% library(dcg/high_order): grammar rules that take other rules.

:- module(dcg_high_order,
          [ foreach/4, foreach/5, optional/4, sequence/4, sequence/5, sequence/7
          ]).

:- meta_predicate
    foreach(0, //, ?, ?),
    foreach(0, //, //, ?, ?),
    optional(//, //, ?, ?),
    sequence(3, ?, ?, ?),
    sequence(3, //, ?, ?, ?),
    sequence(//, 3, //, //, ?, ?, ?).

%!  sequence(:Element, ?Items)// is nondet.
%   An Element for each of Items, the most first.
sequence(Element, [Item|Items]) -->
    call(Element, Item),
    sequence(Element, Items).
sequence(_, []) -->
    [].

%!  sequence(:Element, :Separator, ?Items)// is nondet.
%   An Element for each of Items, with Separator between them. One must follow each Separator.
sequence(Element, Separator, Items) -->
    (   { Items = [Item|Later] },
        call(Element, Item)
    *-> more(Element, Separator, Later)
    ;   { Items = [] }
    ).

more(Element, Separator, Items) -->
    (   { Items = [Item|Later] },
        phrase(Separator)
    ->  call(Element, Item),
        more(Element, Separator, Later)
    ;   { Items = [] }
    ).

%!  sequence(:Start, :Element, :Separator, :End, ?Items)// is semidet.
%   Like sequence//3, between Start and End.
sequence(Start, Element, Separator, End, Items) -->
    phrase(Start),
    sequence(Element, Separator, Items),
    phrase(End),
    !.

%!  optional(:Wanted, :Default)// is nondet.
%   Wanted if it matches, and otherwise Default.
optional(Wanted, Default) -->
    (   phrase(Wanted)
    ->  []
    ;   phrase(Default)
    ).

%!  foreach(:Generator, :Element)// is nondet.
%   An Element for each answer of Generator.
foreach(Generator, Element) -->
    foreach(Generator, Element, []).

%!  foreach(:Generator, :Element, :Separator)// is nondet.
%   An Element for each answer of Generator, with Separator between them.
foreach(Generator, Element, Separator) -->
    { term_variables(Generator, Generated),
      free_variables(Element, Generated, [], Shared),
      findall(Shared-Element, Generator, Instances)
    },
    sequence(instance(Shared), Separator, Instances).

instance(Shared, Shared-Element) -->
    phrase(Element).
