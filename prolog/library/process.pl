% Running other programs. No shell takes part, so an argument is never more than text.

:- module(process,
          [ is_process/1, process_create/3, process_group_kill/1, process_group_kill/2,
            process_id/1, process_id/2, process_kill/1, process_kill/2, process_release/1,
            process_set_method/1, process_wait/2, process_wait/3, '$open_pipe'/4
          ]).

:- dynamic
    unclaimed/3.                        % Stream, Process, Program: a pipe whose closing waits

%!  process_create(+Program, +Arguments, +Options) is det.
%   Starts Program: a file, or path(Name) for one in `PATH`. An argument is text, file(Spec), or a
%   list of those to be joined. The options stdin(End), stdout(End) and stderr(End) take `std`,
%   `null`, pipe(Stream), pipe(Stream, StreamOptions) or stream(Stream). Others are cwd(Folder),
%   env(Bindings) for the whole environment, environment(Bindings) to add to it, detached(true), and
%   process(Process). Without the last, it is waited for at once or when its last pipe is closed,
%   and a status other than 0 is an error.
process_create(Spec, Arguments, Options) :-
    executable(Spec, Program),
    must_be(list, Arguments),
    maplist(argument, Arguments, Words),
    must_be(list, Options),
    maplist(end(Options), [stdin, stdout, stderr], Ends, Formats),
    phrase(settings(Options), Settings),
    '$process_create'(Program, Words, Settings, Ends, Process),
    forall(( member(Stream-Format, Formats), member(Property, Format) ), set_stream(Stream, Property)),
    findall(Stream, member(pipe(Stream), Ends), Pipes),
    (   option(process(Claimed), Options)
    ->  Claimed = Process
    ;   Pipes == []
    ->  ( option(detached(true), Options) -> true ; expect_success(Process, Program) )
    ;   sort(Pipes, Streams),
        forall(member(Stream, Streams),
               ( assertz(unclaimed(Stream, Process, Program)),
                 '$on_close'(Stream, process:pipe_closed(Stream))
               ))
    ).

executable(Spec, Program) :-
    must_be(ground, Spec),
    (   candidate(Spec, Name),
        absolute_file_name(Name, Program),
        exists_file(Program),
        access_file(Program, execute)
    ->  true
    ;   existence_error(source_sink, Spec)
    ).

candidate(Spec, Name) :-
    (   current_prolog_flag(windows, true)
    ->  Separator = (;),
        Extensions = ['', exe, bat, cmd]
    ;   Separator-Extensions = (:)-['']
    ),
    (   Spec = path(File),
        getenv('PATH', Path),
        atomic_list_concat(Folders, Separator, Path),
        member(Folder, Folders),
        directory_file_path(Folder, File, Base)
    ;   expand_file_search_path(Spec, Base)
    ),
    member(Extension, Extensions),
    file_name_extension(Base, Extension, Name).

argument(Argument, Word) :-
    must_be(ground, Argument),
    (   Argument = file(Spec)
    ->  ( compound(Spec) -> absolute_file_name(Spec, Word) ; Word = Spec )
    ;   is_list(Argument)
    ->  maplist(argument, Argument, Parts),
        atomic_list_concat(Parts, Word)
    ;   must_be(atomic, Argument),
        Word = Argument
    ).

end(Options, Name, End, Stream-Format) :-
    Option =.. [Name, Given],
    option(Option, Options, std),
    must_be(nonvar, Given),
    (   ( Given = pipe(Stream, Format) ; Given-Format = pipe(Stream)-[] )
    ->  must_be(var, Stream),
        must_be(list, Format),
        End = pipe(Stream)
    ;   End-Format = Given-[]
    ).

settings(Options) -->
    (   { option(cwd(Spec), Options) }
    ->  { absolute_file_name(Spec, Folder),
          ( exists_directory(Folder) -> true ; existence_error(directory, Spec) )
        },
        [cwd(Folder)]
    ;   []
    ),
    (   { option(env(Whole), Options) }
    ->  [clear],
        bindings(Whole)
    ;   []
    ),
    { option(environment(Added), Options, []) },
    bindings(Added),
    (   { option(detached(true), Options) }
    ->  [detached]
    ;   []
    ),
    { ( option(priority(_), Options) -> '$not_honoured'('the option `priority/1`') ; true ) }.

bindings(Bindings) -->
    { must_be(list, Bindings) },
    foldl(binding, Bindings).

binding(Binding) -->
    (   { subsumes_term(_ = _, Binding) }
    ->  { Binding = (Name = Value), argument(Value, Text) },
        [Name = Text]
    ;   { type_error(env_variable, Binding) }
    ).

pipe_closed(Stream, _) :-
    retract(unclaimed(Stream, Process, Program)),
    (   unclaimed(_, Process, _)
    ->  true
    ;   expect_success(Process, Program)
    ).

% Nothing else knows the process, so it must not outlast a wait that is given up.
expect_success(Process, Program) :-
    setup_call_cleanup(true, process_wait(Process, Status), ( var(Status) -> stop(Process) ; true )),
    (   Status == exit(0)
    ->  true
    ;   throw(error(process_error(Program, Status), _))
    ).

stop(Process) :-
    process_kill(Process, kill),
    process_wait(Process, _).

% For open/4.
'$open_pipe'(pipe(Command), Mode, Stream, Options) :-
    (   current_prolog_flag(windows, true)
    ->  Shell-Flag = path(cmd)-'/C'
    ;   Shell-Flag = '/bin/sh'-'-c'
    ),
    (   Mode == read
    ->  End = stdout(pipe(Pipe, Options))
    ;   End = stdin(pipe(Pipe, Options))
    ),
    process_create(Shell, [Flag, Command], [End, process(Process)]),
    '$on_close'(Pipe, process:reap(Process)),
    (   atom(Stream)
    ->  set_stream(Pipe, alias(Stream))
    ;   Stream = Pipe
    ).

reap(Process, _) :-
    process_wait(Process, _).

%!  process_wait(+Process, -Status) is det.
%!  process_wait(+Process, -Status, +Options) is det.
%   Waits for Process to end with exit(Code) or killed(Signal). With the option timeout(Seconds),
%   Status is `timeout` if it has not by then.
process_wait(Process, Status) :-
    process_wait(Process, Status, []).

process_wait(Process, Status, Options) :-
    option(timeout(Timeout), Options, infinite),
    (   Timeout == infinite
    ->  Seconds is inf
    ;   Seconds = Timeout
    ),
    '$process_wait'(Process, Seconds, Status).

%!  process_kill(+Process) is det.
%!  process_kill(+Process, +Signal) is det.
%!  process_group_kill(+Process) is det.
%!  process_group_kill(+Process, +Signal) is det.
%   Sends Signal, a number or a name and by default `term`, to a process that the program has
%   started, or to the group of one that is detached.
process_kill(Process) :-
    process_kill(Process, term).

process_kill(Process, Signal) :-
    signal(Process, Signal, process).

process_group_kill(Process) :-
    process_group_kill(Process, term).

process_group_kill(Process, Signal) :-
    signal(Process, Signal, group).

signal(Process, Signal, Target) :-
    upcase_atom(Signal, Upper),
    (   ( integer(Signal) ; sub_atom(Upper, 0, _, _, 'SIG') )
    ->  Name = Upper
    ;   atom_concat('SIG', Upper, Name)
    ),
    '$process_signal'(Process, Name, Target).

%!  process_id(-Id) is det.
%!  process_id(+Process, -Id) is det.
%   Id is the system's number for this process, or for Process.
process_id(Id) :-
    '$own_process'(Id).

process_id(Process, Process) :-
    must_be(integer, Process).

%!  is_process(@Term) is semidet.
%   Term could stand for a process.
is_process(Term) :-
    integer(Term),
    Term > 0.

%!  process_release(+Process) is det.
%   Forgets Process, if it has ended.
process_release(Process) :-
    process_wait(Process, _, [timeout(0)]).

%!  process_set_method(+Method) is det.
%   Takes `spawn`, `fork` or `vfork`, which all give the same results.
process_set_method(Method) :-
    must_be(oneof([spawn, fork, vfork, default]), Method).
