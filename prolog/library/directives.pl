% Declarations and settings that other systems need. One that would change a result there, and does
% not here, gives a warning.

:- module(directives,
          [ autoload/1, autoload/2, compile_predicates/1, det/1, encoding/1,
            garbage_collect_atoms/0, load_files/1, mode/1, (module_transparent)/1, notrace/1,
            portray_text/1, (public)/1, redefine_system_predicate/1, require/1, set_prolog_stack/2,
            trim_stacks/0, (volatile)/1
          ]).

:- meta_predicate
    autoload(:),
    autoload(:, +),
    load_files(:),
    notrace(0).

%!  mode(+Heads) is det.
%   Documents how predicates are called.
mode(_).

%!  det(+Indicators) is det.
%   Documents that predicates succeed exactly once. It is not checked.
det(_) :-
    '$not_honoured'('`det/1`').

%!  public(+Indicators) is det.
%   Documents that predicates are called from elsewhere.
public(_).

%!  module_transparent(+Indicators) is det.
%   Would run predicates in their caller's module. Declare them with meta_predicate/1 for that.
module_transparent(_) :-
    '$not_honoured'('`module_transparent/1`').

%!  portray_text(+IsOn) is det.
%   Would show lists of codes as text in answers. They stay lists.
portray_text(IsOn) :-
    must_be(boolean, IsOn),
    (   IsOn == true
    ->  '$not_honoured'('`portray_text/1`')
    ;   true
    ).

%!  volatile(+Indicators) is det.
%   Would leave predicates out of a saved state. There are no saved states.
volatile(_).

%!  require(+Indicators) is det.
%   Asks for library predicates, which are always at hand.
require(_).

%!  autoload(:File) is det.
%   The same as use_module/1.
autoload(File) :-
    use_module(File).

%!  autoload(:File, +Imports) is det.
%   The same as use_module/2.
autoload(File, Imports) :-
    use_module(File, Imports).

%!  load_files(:Files) is det.
%   The same as consult/1.
load_files(Files) :-
    consult(Files).

%!  compile_predicates(+Indicators) is det.
%   Would make dynamic predicates static. They stay as they are.
compile_predicates(_).

%!  redefine_system_predicate(+Head) is det.
%   Asks leave to define Head, which is not needed unless ISO reserves it.
redefine_system_predicate(_).

%!  encoding(+Name) is det.
%   Names the encoding of the source file, which is found from its bytes in any case.
encoding(Name) :-
    must_be(atom, Name),
    (   memberchk(Name, [utf8, 'UTF-8', 'utf-8', text, ascii, octet, iso_latin_1, 'ISO-8859-1',
                         unicode_be, unicode_le, utf16be, utf16le])
    ->  true
    ;   domain_error(encoding, Name)
    ).

%!  set_prolog_stack(?Stack, +Setting) is det.
%   With limit(Bytes), sets the flag `stack_limit`. The other settings only tune memory.
set_prolog_stack(_, Setting) :-
    must_be(compound, Setting),
    (   Setting = limit(Bytes)
    ->  set_prolog_flag(stack_limit, Bytes)
    ;   true
    ).

%!  trim_stacks is det.
%   The same as garbage_collect/0.
trim_stacks :-
    garbage_collect.

%!  garbage_collect_atoms is det.
%   The same as garbage_collect/0.
garbage_collect_atoms :-
    garbage_collect.

%!  notrace(:Goal) is semidet.
%   Like once/1, and the tracer shows nothing within Goal.
notrace(Goal) :-
    once(Goal).
