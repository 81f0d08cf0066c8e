% A build script: it makes a tree of files, finds some, and runs other programs on them.
:- use_module(library(process)).
:- use_module(library(filesex)).
:- use_module(library(readutil)).

show(Goal) :-
    (   catch(Goal, error(Formal, _), ( functor(Formal, Name, _), print(raised(Name)), nl ))
    ->  true
    ;   writeln(failed)
    ).

save(File, Text) :-
    file_directory_name(File, Folder),
    make_directory_path(Folder),
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)).

output(Program, Arguments, Options, Text) :-
    process_create(path(Program), Arguments, [stdout(pipe(Out)), process(Id)|Options]),
    read_string(Out, _, Text),
    close(Out),
    process_wait(Id, Status),
    print(Text-Status), nl.

members(Options) :-
    findall(Path, directory_member(src, Path, Options), Paths),
    msort(Paths, Sorted),
    print(Sorted), nl.

files :-
    forall(member(File, ['src/a.pl', 'src/b.txt', 'src/.hidden', 'src/lib/c.pl', 'src/lib/deep/d e.pl']),
           save(File, "pear\napple\nfig\n")),
    forall(member(Pattern, ['src/*', 'src/*/*.pl', 'src/{a,b}.*', 'src/[a-b].p?', 'none*', none, 'src/.h*']),
           ( expand_file_name(Pattern, Files), print(Files), nl )),
    maplist(members, [[], [recursive(true), extensions([pl])], [hidden(false), file_type(directory)],
                      [recursive(true), exclude_directory(deep), matches('*.pl')]]),
    copy_directory(src, copy),
    copy_file('src/a.pl', 'copy/lib'),
    expand_file_name('copy/lib/*', Copied), print(Copied), nl,
    link_file('a.pl', 'src/link', symbolic),
    read_link('src/link', Link, Target), print(Link-Target), nl,
    show(same_file('src/link', 'src/a.pl')),
    show(same_file('copy/a.pl', 'src/a.pl')),
    set_time_file('src/a.pl', _, [modified(1000000)]),
    time_file('src/a.pl', Time), Whole is round(Time), print(Whole), nl,
    relative_file_name('/a/b/c', '/a/d/e', Relative), print(Relative), nl,
    delete_directory_and_contents(copy),
    show(exists_directory(copy)),
    open('src/a.pl', read, In),
    seek(In, 5, bof, _), read_line_to_string(In, Second),
    seek(In, 0, current, Here), seek(In, -4, eof, Near), read_line_to_string(In, Last),
    close(In),
    print([Second, Here, Near, Last]), nl,
    open('src/b.txt', update, Out),
    seek(Out, 5, bof, _), write(Out, 'AP'), set_end_of_stream(Out), close(Out),
    read_file_to_string('src/b.txt', Changed, []), print(Changed), nl.

processes :-
    output(echo, ['a b;c', 42, [x, y], "$HOME"], [], _),
    output(sort, [file('a.pl')], [cwd(src)], _),
    output(sh, ['-c', 'echo $A$B; exit 3'], [environment(['A'=1, 'B'=two])], _),
    output(env, [], [env(['ONLY'=this])], _),
    process_create(path(sh), ['-c', 'echo out; echo err >&2'], [stdout(pipe(Both)), stderr(pipe(Both))]),
    read_string(Both, _, Mixed), close(Both), print(Mixed), nl,
    process_create(path(wc), ['-l'], [stdin(pipe(To)), stdout(pipe(From))]),
    forall(between(1, 30000, N), writeln(To, N)),
    close(To), read_line_to_string(From, Count), close(From),
    normalize_space(atom(Lines), Count), print(Lines), nl,
    process_create(path(cat), ['src/a.pl'], [stdout(pipe(Middle)), process(Cat)]),
    output(sort, ['-r'], [stdin(stream(Middle))], _),
    close(Middle), process_wait(Cat, _),
    process_create(path(sleep), [30], [process(Sleeper)]),
    process_wait(Sleeper, Early, [timeout(0)]),
    process_kill(Sleeper), process_wait(Sleeper, Late),
    print(Early-Late), nl,
    save('run.sh', "#!/bin/sh\necho ran\n"),
    show(process_create('./run.sh', [], [])),
    chmod('run.sh', +x), flush_output,
    process_create('./run.sh', [], []),
    show(process_create(path(false), [], [])),
    show(process_create(path(no_such_program), [], [])),
    open(pipe('echo piped | tr a-z A-Z'), read, Pipe), read_line_to_string(Pipe, Line), close(Pipe),
    print(Line), nl.

main :-
    tmp_file(build, Folder),
    make_directory(Folder),
    working_directory(Old, Folder),
    call_cleanup(( files, processes ), ( working_directory(_, Old), delete_directory_and_contents(Folder) )).
