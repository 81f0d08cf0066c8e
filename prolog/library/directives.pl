% Declarations and settings that other systems need. One that would change a result there, and does
% not here, gives a warning.

:- module(directives,
          [ autoload/1, autoload/2, compile_predicates/1, encoding/1, expects_dialect/1,
            garbage_collect_atoms/0, garbage_collect_clauses/0, license/1, license/2, load_files/1,
            mode/1, non_terminal/1, noprofile/1, notrace/1, on_signal/3, predicate_options/3,
            (public)/1, redefine_system_predicate/1, require/1, require_prolog_version/2,
            set_prolog_gc_thread/1, set_prolog_stack/2, trim_heap/0, trim_stacks/0, (volatile)/1
          ]).

:- meta_predicate
    autoload(:),
    autoload(:, +),
    load_files(:),
    notrace(0).

%!  mode(+Heads) is det.
%   Documents how predicates are called.
mode(_).

%!  public(+Indicators) is det.
%   Documents that predicates are called from elsewhere.
public(_).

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

%!  license(+Name) is det.
%!  license(+Name, +Component) is det.
%   Documents the licence of the file, or of a Component.
license(_).

license(_, _).

%!  predicate_options(+Indicator, +Position, +Options) is det.
%!  non_terminal(+Indicators) is det.
%!  noprofile(+Indicators) is det.
%   Describes predicates to tools that check or profile a program.
predicate_options(_, _, _).

non_terminal(_).

noprofile(_).

%!  set_prolog_gc_thread(+Status) is det.
%!  garbage_collect_clauses is det.
%!  trim_heap is det.
%   Tunes memory elsewhere. Here, erased clauses are freed as the program goes.
set_prolog_gc_thread(_).

garbage_collect_clauses.

trim_heap.

%!  on_signal(+Signal, -Old, +New) is det.
%   Would have a predicate handle Signal. It keeps its `default` handling.
on_signal(_, default, New) :-
    (   New == default
    ->  true
    ;   '$not_honoured'('`on_signal/3`')
    ).

%!  expects_dialect(+Dialect) is det.
%   Says which Prolog the file was written for. minipl has only the dialect `swi`.
expects_dialect(Dialect) :-
    must_be(atom, Dialect),
    (   Dialect == swi
    ->  true
    ;   '$not_honoured'('`expects_dialect/1`')
    ).

%!  require_prolog_version(+Version, +Features) is det.
%   Says what the file needs. What minipl lacks is an error where it is used.
require_prolog_version(_, _).
