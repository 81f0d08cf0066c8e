% Text of another language within a term. `{|Syntax||Text|}` is replaced, as it is read, by the
% Result of call(Name, Content, Arguments, Bindings, Result). Name and Arguments are those of
% Syntax, and Bindings has `Name = Variable` for the variables of the clause.

:- module(quasi_quotations,
          [ phrase_from_quasi_quotation/2, quasi_quotation_syntax/1, quasi_quotation_syntax_error/1,
            with_quasi_quotation_input/3, '$parse_quotations'/3
          ]).

:- meta_predicate
    phrase_from_quasi_quotation(//, +),
    quasi_quotation_syntax(:),
    with_quasi_quotation_input(+, -, 0).

:- dynamic
    syntax/2.                           % Name, Module

%!  quasi_quotation_syntax(:Name) is det.
%   Declares that Name/4 parses quasi-quotations.
quasi_quotation_syntax(Module:Name) :-
    must_be(atom, Name),
    retractall(syntax(Name, Module)),
    assertz(syntax(Name, Module)).

'$parse_quotations'(Quotations, Module, Bindings) :-
    maplist(parse(Module, Bindings), Quotations).

parse(Reader, Bindings, quotation(Written, Text, Result)) :-
    strip_module(Reader:Written, Module, Syntax),
    must_be(callable, Syntax),
    Syntax =.. [Name|Arguments],
    functor(Head, Name, 4),
    (   predicate_property(Module:Head, imported_from(Home))
    ->  true
    ;   Home = Module
    ),
    (   \+ ( syntax(Name, Home) ; Name-Home == string-strings )
    ->  format(atom(Cause), "nothing has declared `:- quasi_quotation_syntax(~q).`", [Name]),
        throw(error(syntax_error(unknown_quasi_quotation_syntax(Name, Module)), context(_, Cause)))
    ;   call(Module:Name, '$quasi_quotation'(Text), Arguments, Bindings, Parsed)
    ->  Result = Parsed
    ;   format(atom(Cause), "`~q/4` fails on the text of the quasi-quotation", [Name]),
        throw(error(syntax_error(failed_to_parse_quasi_quotation), context(_, Cause)))
    ).

content_text(Content, Text) :-
    (   subsumes_term('$quasi_quotation'(_), Content)
    ->  arg(1, Content, Text)
    ;   type_error(quasi_quotation, Content)
    ).

%!  with_quasi_quotation_input(+Content, -Stream, :Goal) is semidet.
%   Calls Goal once, while Stream reads the text of a quasi-quotation.
with_quasi_quotation_input(Content, Stream, Goal) :-
    content_text(Content, Text),
    setup_call_cleanup(open_string(Text, Stream), once(Goal), close(Stream)).

%!  phrase_from_quasi_quotation(:Grammar, +Content) is det.
%   The codes of a quasi-quotation match Grammar. It is a syntax error if they do not.
phrase_from_quasi_quotation(Grammar, Content) :-
    content_text(Content, Text),
    string_codes(Text, Codes),
    (   phrase(Grammar, Codes)
    ->  true
    ;   quasi_quotation_syntax_error(unexpected_text_in_quasi_quotation)
    ).

%!  quasi_quotation_syntax_error(+Error) is det.
%   Raises a syntax error in the quasi-quotation that is being read.
quasi_quotation_syntax_error(Error) :-
    throw(error(syntax_error(Error), _)).
