% Messages that a program prints in the manner of the system's own.

:- module(messages,
          [ message_to_codes/3, message_to_string/2, print_message/2, print_message_lines/3,
            '$offer_message'/3
          ]).

%!  print_message(+Kind, +Message) is det.
%   Writes Message to standard error, unless Kind is `silent` or the program's message_hook/3
%   succeeds. Message is format(Format, Arguments), an exception, or a term that the program's
%   prolog:message//1 describes.
print_message(Kind, Message) :-
    must_be(nonvar, Kind),
    (   current_predicate(user:message_hook/3),
        message_lines(Message, Lines),
        user:message_hook(Message, Kind, Lines)
    ->  true
    ;   Kind == silent
    ->  true
    ;   memberchk(Kind, [error, warning])
    ->  (   \+ described(Message, _),
            subsumes_term(error(_, _), Message)
        ->  '$print_exception'(Kind, Message)
        ;   message_to_string(Message, Text),
            '$print_text'(Kind, Text)
        )
    ;   message_lines(Message, Lines),
        print_message_lines(user_error, kind(Kind), Lines)
    ).

% The loader says Text itself if this fails.

'$offer_message'(Message, Kind, Text) :-
    user:message_hook(Message, Kind, ['~s'-[Text]]).

message_lines(Message, Lines) :-
    (   described(Message, Found)
    ->  Lines = Found
    ;   subsumes_term(error(_, _), Message)
    ->  '$exception_text'(Message, Text),
        Lines = ['~s'-[Text]]
    ;   Lines = ['Unknown message: ~p'-[Message]]
    ).

described(Message, Lines) :-
    nonvar(Message),
    (   Message = format(Format, Arguments),
        Lines = [Format-Arguments]
    ;   current_predicate(prolog:message/3),
        prolog:message(Message, Lines, [])
    ;   Message = error(Formal, _),
        nonvar(Formal),
        current_predicate(prolog:error_message/3),
        prolog:error_message(Formal, Lines, [])
    ).

%!  message_to_string(+Message, -Text) is det.
%   Text is what print_message/2 says of Message, without the prefix.
message_to_string(Message, Text) :-
    message_lines(Message, Lines),
    with_output_to(string(Text), write_parts(Lines, current_output, '')).

%!  message_to_codes(?Kind, +Message, -Codes) is det.
%   Like message_to_string/2. Kind is ignored.
message_to_codes(_, Message, Codes) :-
    message_to_string(Message, Text),
    string_codes(Text, Codes).

%!  print_message_lines(+Stream, +Prefix, +Parts) is det.
%   Writes Parts, with Prefix before each line. A part is `nl`, `flush`, a format, Format-Arguments
%   or ansi(Style, Format, Arguments). The Prefix kind(Kind) is that of such a message.
print_message_lines(Stream, Prefix, Parts) :-
    must_be(list, Parts),
    prefix_text(Prefix, Text),
    (   Parts = [at_same_line|_]
    ->  true
    ;   format(Stream, "~N~w", [Text])
    ),
    (   append(Lines, [nl], Parts)
    ->  write_parts(Lines, Stream, Text)
    ;   write_parts(Parts, Stream, Text)
    ),
    (   last(Parts, flush)
    ->  true
    ;   nl(Stream)
    ).

prefix_text(kind(Kind), Text) :-
    !,
    (   memberchk(Kind-Known, [error-'error: ', warning-'warning: ', help-'', banner-''])
    ->  Text = Known
    ;   Text = '% '
    ).
prefix_text(Prefix, Text) :-
    with_output_to(string(Text), write_part(Prefix, current_output, '')).

write_parts(Parts, Stream, Prefix) :-
    forall(member(Part, Parts), write_part(Part, Stream, Prefix)).

write_part(Part, Stream, Prefix) :-
    must_be(nonvar, Part),
    (   Part == nl
    ->  format(Stream, "~n~w", [Prefix])
    ;   Part == flush
    ->  flush_output(Stream)
    ;   Part == at_same_line
    ->  true
    ;   ( Part = Format-Arguments ; Part = ansi(_, Format, Arguments) )
    ->  format(Stream, Format, Arguments)
    ;   Part = url(Place)
    ->  write(Stream, Place)
    ;   format(Stream, Part, [])
    ).
