% Facts that outlast the program. Import it with use_module(library(persistency)).
%
% Each module has one file, a journal of the changes, with a line for each. If the program is cut
% off while it writes, that last change is lost and the rest is read as usual.

:- module(persistency,
          [ op(1150, fx, persistent),
            current_persistent_predicate/1, db_attach/2, db_attached/1, db_detach/0, db_sync/1,
            db_sync_all/1, (persistent)/1
          ]).

:- meta_predicate
    current_persistent_predicate(:),
    db_attach(:, +),
    db_attached(:),
    db_sync(:),
    persistent(:).

:- dynamic
    declared/3,                         % Module, most general Fact, Types
    attached/3,                         % Module, File, flush, close or none
    journal/2,                          % Module, Stream
    waste/2,                            % Module, how many entries say nothing now
    read_at/2.                          % Module, the file's size and time as last seen

%!  persistent(:Declarations) is det.
%   `:- persistent role(user:atom, level:integer)` makes role/2 dynamic, and defines assert_role/2,
%   asserta_role/2, retract_role/2 and retractall_role/2, which also write to the journal.
persistent(Module:Declarations) :-
    comma_list(Declarations, List),
    maplist(declare(Module), List),
    % With no argument, only a predicate of the module's own can tell which that is.
    (   Module == user
    ->  true
    ;   define(Module, db_detach, persistency:db_sync(Module:detach))
    ).

define(Module, Head, Body) :-
    functor(Head, Name, Arity),
    dynamic(Module:Name/Arity),
    retractall(Module:Head),
    assertz(Module:(Head :- Body)).

declare(Module, Declaration) :-
    must_be(callable, Declaration),
    Declaration =.. [Name|Fields],
    maplist(field_type, Fields, Types),
    same_length(Fields, Arguments),
    Fact =.. [Name|Arguments],
    functor(Fact, _, Arity),
    dynamic(Module:Name/Arity),
    retractall(declared(Module, Fact, _)),
    assertz(declared(Module, Fact, Types)),
    forall(accessor(Fact, Action, Head), define(Module, Head, persistency:change(Action, Module, Fact))).

field_type(Field, Type) :-
    (   subsumes_term(_:_, Field)
    ->  Field = _:Type
    ;   type_error(name:type, Field)
    ).

accessor(Fact, Action, Head) :-
    member(Action, [assert, asserta, retract, retractall]),
    Fact =.. [Name|Arguments],
    atomic_list_concat([Action, Name], '_', Accessor),
    Head =.. [Accessor|Arguments].

%!  current_persistent_predicate(:Indicator) is nondet.
%   Indicator is the Name/Arity of a persistent predicate, or of one that changes it.
current_persistent_predicate(Module:Name/Arity) :-
    declared(Module, Fact, _),
    (   Head = Fact
    ;   accessor(Fact, _, Head)
    ),
    functor(Head, Name, Arity).

% The journal comes first, so that a change that cannot be kept is not made.
change(assert, Module, Fact) :-
    check_types(Module, Fact),
    note(Module, assert(Fact)).
change(asserta, Module, Fact) :-
    check_types(Module, Fact),
    note(Module, asserta(Fact)).
change(retract, Module, Fact) :-
    clause(Module:Fact, true),
    note(Module, retract(Fact)).
change(retractall, Module, Fact) :-
    aggregate_all(count, Module:Fact, Count),
    (   Count =:= 0
    ->  true
    ;   note(Module, retractall(Fact, Count))
    ).

check_types(Module, Fact) :-
    \+ \+ ( declared(Module, Fact, Types), Fact =.. [_|Values], maplist(must_be, Types, Values) ).

note(Module, Entry) :-
    (   attached(Module, File, Sync)
    ->  true
    ;   existence_error(db_file, Module)
    ),
    (   journal(Module, Stream)
    ->  true
    ;   open_journal(File, Stream),
        assertz(journal(Module, Stream))
    ),
    write_entry(Stream, Entry),
    (   Sync == flush
    ->  flush_output(Stream)
    ;   Sync == close
    ->  close_journal(Module)
    ;   true
    ),
    replay(Entry, Module).

open_journal(File, Stream) :-
    (   exists_file(File)
    ->  open(File, append, Stream, [encoding(utf8)])
    ;   open(File, write, Stream, [encoding(utf8)]),
        get_time(Now),
        write_entry(Stream, created(Now))
    ).

close_journal(Module) :-
    forall(retract(journal(Module, Stream)), ( close(Stream), remember_state(Module) )).

write_entry(Stream, Entry) :-
    write_term(Stream, Entry, [quoted(true), ignore_ops(true), fullstop(true), nl(true)]).

replay(created(_), _).
replay(assert(Fact), Module) :-
    assertz(Module:Fact).
replay(asserta(Fact), Module) :-
    asserta(Module:Fact).
replay(retract(Fact), Module) :-
    \+ \+ ignore(retract(Module:Fact)),
    add_waste(Module, 2).
replay(retractall(Fact, Count), Module) :-
    retractall(Module:Fact),
    Entries is Count + 1,
    add_waste(Module, Entries).

add_waste(Module, Count) :-
    ( retract(waste(Module, Before)) -> After is Before + Count ; After = Count ),
    assertz(waste(Module, After)).

%!  db_attach(:File, +Options) is det.
%   Reads the journal File, if there is one, and writes to it from now on. The option sync(How) has
%   each change flushed (`flush`, the default), the file closed (`close`), or neither (`none`).
db_attach(Module:File, Options) :-
    option(sync(Sync), Options, flush),
    must_be(oneof([flush, close, none]), Sync),
    (   attached(Module, Earlier, _),
        Earlier \== File
    ->  permission_error(attach, db, File)
    ;   retract(attached(Module, File, _))
    ->  assertz(attached(Module, File, Sync))
    ;   load(Module, File),
        assertz(attached(Module, File, Sync)),
        remember_state(Module)
    ).

% Nothing is changed unless the whole file makes sense.
load(Module, File) :-
    (   exists_file(File)
    ->  setup_call_cleanup(open(File, read, Stream, [encoding(utf8)]),
                           entries(Stream, Module, Entries, End),
                           close(Stream))
    ;   Entries-End = []-whole
    ),
    forget(Module),
    forall(member(Entry, Entries), replay(Entry, Module)),
    (   End == whole
    ->  true
    ;   End == unended
    ->  replace_file(File, Entries)
    ;   print_message(warning, format("the last entry of ~w was cut off, and is dropped", [File])),
        replace_file(File, Entries)
    ).

entries(Stream, Module, Entries, End) :-
    catch(read_term(Stream, Entry, [double_quotes(string)]), error(syntax_error(Fault), Place), true),
    (   nonvar(Fault)
    ->  (   at_end_of_stream(Stream),
            \+ ends_a_line(Stream)
        ->  Entries-End = []-cut
        ;   throw(error(syntax_error(Fault), Place))
        )
    ;   Entry == end_of_file
    ->  Entries = [],
        ( ends_a_line(Stream) -> End = whole ; End = unended )
    ;   is_entry(Entry, Module)
    ->  Entries = [Entry|Later],
        entries(Stream, Module, Later, End)
    ;   domain_error(persistent_entry, Entry)
    ).

ends_a_line(Stream) :-
    line_position(Stream, 0).

is_entry(Entry, Module) :-
    nonvar(Entry),
    (   Entry = created(_)
    ->  true
    ;   memberchk(Entry, [assert(Fact), asserta(Fact), retract(Fact), retractall(Fact, _)]),
        nonvar(Fact),
        \+ \+ declared(Module, Fact, _)
    ).

forget(Module) :-
    forall(declared(Module, Fact, _), retractall(Module:Fact)),
    retractall(waste(Module, _)).

replace_file(File, Entries) :-
    with_output_to(string(Text), maplist(write_entry(current_output), Entries)),
    '$replace_file'(File, Text).

remember_state(Module) :-
    retractall(read_at(Module, _)),
    forall(file_state(Module, State), assertz(read_at(Module, State))).

file_state(Module, Size-Time) :-
    attached(Module, File, _),
    exists_file(File),
    size_file(File, Size),
    time_file(File, Time).

%!  db_attached(:File) is semidet.
%   File is the module's journal.
db_attached(Module:File) :-
    attached(Module, File, _).

%!  db_detach is det.
%   Closes the module's journal, and removes its facts from memory.
db_detach :-
    db_sync(user:detach).

%!  db_sync(:What) is det.
%!  db_sync_all(+What) is det.
%   For the module's journal, or for all: `close` it, `detach` it, `reload` or `update` from it if it
%   has changed, or rewrite it without what is out of date, if that is over half (`gc`), over a
%   percentage (`gc(Percent)`) or at all (`gc(always)`). `nop` does nothing.
db_sync(Module:What) :-
    must_be(nonvar, What),
    (   memberchk(What, [close, detach, reload, update, gc, gc(_), nop])
    ->  forall(attached(Module, File, _), sync(What, Module, File))
    ;   domain_error(sync, What)
    ).

db_sync_all(What) :-
    forall(attached(Module, _, _), db_sync(Module:What)).

sync(nop, _, _).
sync(close, Module, _) :-
    close_journal(Module).
sync(detach, Module, _) :-
    close_journal(Module),
    retractall(attached(Module, _, _)),
    forget(Module).
sync(update, Module, File) :-
    sync(reload, Module, File).
sync(reload, Module, File) :-
    (   \+ journal(Module, _),
        file_state(Module, State),
        read_at(Module, State)
    ->  true
    ;   close_journal(Module),
        load(Module, File),
        remember_state(Module)
    ).
sync(gc, Module, File) :-
    sync(gc(50), Module, File).
sync(gc(When), Module, File) :-
    findall(assert(Fact), ( declared(Module, Fact, _), call(Module:Fact) ), Entries),
    length(Entries, Count),
    (   waste(Module, Waste),
        ( When == always ; 100 * Waste > When * (Count + Waste) )
    ->  close_journal(Module),
        get_time(Now),
        replace_file(File, [created(Now)|Entries]),
        retractall(waste(Module, _)),
        remember_state(Module)
    ;   true
    ).
