% Named values with types and defaults, which can be saved to a file. Import it with
% use_module(library(settings)).

:- module(settings,
          [ convert_setting_text/3, current_setting/1, list_settings/0, list_settings/1,
            load_settings/1, load_settings/2, restore_setting/1, save_settings/0, save_settings/1,
            set_setting/2, set_setting_default/2, setting/2, setting/4, setting_property/2
          ]).

:- meta_predicate
    current_setting(:),
    restore_setting(:),
    set_setting(:, +),
    set_setting_default(:, +),
    setting(:, ?),
    setting(:, +, +, +),
    setting_property(:, ?).

:- dynamic
    declared/5,                         % Name, Module, Type, Default, Comment
    new_default/3,                      % Name, Module, Default
    value/3,                            % Name, Module, Value
    loaded_from/1.                      % File

%!  setting(:Name, +Type, +Default, +Comment) is det.
%   Declares a setting, of a Type that must_be/2 knows. Default may be env(Variable),
%   env(Variable, Otherwise) or setting(Other); for a number an expression of those; and for an atom
%   several joined by `+`.
setting(Module:Name, Type, Default, Comment) :-
    must_be(atom, Name),
    (   is_worked_out(Type, Default)
    ->  true
    ;   must_be(Type, Default)
    ),
    retractall(declared(Name, Module, _, _, _)),
    assertz(declared(Name, Module, Type, Default, Comment)).

is_worked_out(Type, Default) :-
    compound(Default),
    (   memberchk(Default, [env(_), env(_, _), setting(_)])
    ;   Type == atom
    ;   is_numeric(Type)
    ),
    !.

is_numeric(Type) :-
    memberchk(Type, [number, integer, nonneg, positive_integer, float, between(_, _)]).

%!  setting(:Name, ?Value) is nondet.
%   The setting has Value.
setting(Module:Name, Value) :-
    (   atom(Module),
        atom(Name)
    ->  declaration(Module:Name, Type, Default)
    ;   declared(Name, Module, _, _, _),
        declaration(Module:Name, Type, Default)
    ),
    (   value(Name, Module, Found)
    ->  true
    ;   work_out(Default, Module, Type, Found)
    ),
    Value = Found.

declaration(Module:Name, Type, Default) :-
    must_be(atom, Name),
    (   declared(Name, Module, Type, First, _)
    ->  ( new_default(Name, Module, Later) -> Default = Later ; Default = First )
    ;   existence_error(setting, Module:Name)
    ).

work_out(Default, Module, Type, Value) :-
    (   \+ is_worked_out(Type, Default)
    ->  Value = Default
    ;   ( Default = env(Variable) ; Default = env(Variable, _) ),
        getenv(Variable, Text)
    ->  convert_setting_text(Type, Text, Value)
    ;   Default = env(Variable)
    ->  existence_error(environment_variable, Variable)
    ;   Default = env(_, Otherwise)
    ->  work_out(Otherwise, Module, Type, Value)
    ;   Default = setting(Other)
    ->  setting(Module:Other, Value)
    ;   Default =.. [Operator|Parts],
        maplist(part(Module, Type), Parts, Values),
        (   Type \== atom
        ->  Expression =.. [Operator|Values],
            number_of(Type, Expression, Value)
        ;   Operator == (+)
        ->  atomic_list_concat(Values, Value)
        ;   type_error(atom, Default)
        )
    ).

part(Module, Type, Part, Value) :-
    ( Type == atom -> Kind = atom ; Kind = number ),
    work_out(Part, Module, Kind, Value).

number_of(Type, Expression, Number) :-
    (   Type == float
    ->  Number is float(Expression)
    ;   memberchk(Type, [integer, nonneg, positive_integer])
    ->  Number is round(Expression)
    ;   Number is Expression
    ).

%!  convert_setting_text(+Type, +Text, -Value) is det.
%   Value is what Text says, as a Type.
convert_setting_text(Type, Text, Value) :-
    (   memberchk(Type, [atom, boolean, oneof(_)])
    ->  atom_string(Value, Text)
    ;   Type == string
    ->  text_to_string(Text, Value)
    ;   Type == list(atom)
    ->  split_string(Text, " \t\n", " \t\n", Words),
        exclude(==(""), Words, Strings),
        maplist(atom_string, Value, Strings)
    ;   term_string(Term, Text),
        ( is_numeric(Type) -> number_of(Type, Term, Value) ; Value = Term )
    ),
    must_be(Type, Value).

%!  set_setting(:Name, +Value) is det.
%   Gives the setting a Value, and broadcasts settings(changed(Module:Name, Old, Value)).
set_setting(Module:Name, Value) :-
    declaration(Module:Name, Type, _),
    must_be(Type, Value),
    setting(Module:Name, Old),
    retractall(value(Name, Module, _)),
    assertz(value(Name, Module, Value)),
    announce(Module:Name, Old).

announce(Setting, Old) :-
    setting(Setting, New),
    (   Old == New
    ->  true
    ;   broadcast(settings(changed(Setting, Old, New)))
    ).

%!  restore_setting(:Name) is det.
%   The setting has its default again.
restore_setting(Module:Name) :-
    must_be(atom, Name),
    setting(Module:Name, Old),
    retractall(value(Name, Module, _)),
    announce(Module:Name, Old).

%!  set_setting_default(:Name, +Default) is det.
%   Replaces the default, also of a setting that is declared later.
set_setting_default(Module:Name, Default) :-
    must_be(atom, Name),
    retractall(new_default(Name, Module, _)),
    assertz(new_default(Name, Module, Default)).

%!  current_setting(:Name) is nondet.
%   Name is that of a setting.
current_setting(Module:Name) :-
    declared(Name, Module, _, _, _).

%!  setting_property(:Name, ?Property) is nondet.
%   Property is comment(Text), type(Type) or default(Default).
setting_property(Module:Name, Property) :-
    declared(Name, Module, _, _, Comment),
    declaration(Module:Name, Type, Default),
    member(Property, [comment(Comment), type(Type), default(Default)]).

%!  load_settings(+File) is det.
%!  load_settings(+File, +Options) is det.
%   Takes the values in File, if there is one. One for a setting that is not declared is an error,
%   or is kept for later under the option undefined(load).
load_settings(File) :-
    load_settings(File, []).

load_settings(File, Options) :-
    option(undefined(Undefined), Options, error),
    must_be(oneof([error, load]), Undefined),
    (   exists_file(File)
    ->  read_file_to_terms(File, Terms, []),
        maplist(load_setting(Undefined), Terms)
    ;   true
    ),
    asserta(loaded_from(File)).

load_setting(Undefined, Term) :-
    (   \+ subsumes_term(setting(_:_, _), Term)
    ->  domain_error(setting, Term)
    ;   Term = setting(Module:Name, Value),
        (   Undefined == load,
            \+ current_setting(Module:Name)
        ->  retractall(value(Name, Module, _)),
            assertz(value(Name, Module, Value))
        ;   set_setting(Module:Name, Value)
        )
    ).

%!  save_settings is det.
%!  save_settings(+File) is det.
%   Writes the values that were set to File, by default the one that was last loaded.
save_settings :-
    (   loaded_from(File)
    ->  save_settings(File)
    ;   existence_error(settings, default_file)
    ).

save_settings(File) :-
    with_output_to(string(Text),
                   forall(value(Name, Module, Value), portray_clause(setting(Module:Name, Value)))),
    '$replace_file'(File, Text).

%!  list_settings is det.
%!  list_settings(?Module) is det.
%   Writes each setting with its value, a star if that was set, and its comment.
list_settings :-
    list_settings(_).

list_settings(Module) :-
    forall(declared(Name, Module, _, _, Comment),
           ( setting(Module:Name, Value),
             ( value(Name, Module, _) -> Mark = (*) ; Mark = '' ),
             format("~w ~26|~q~w ~41|~w~n", [Module:Name, Value, Mark, Comment])
           )).
