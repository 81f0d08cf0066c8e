% Editing the program from the prompt, and loading it again.

:- module(edit, [edit/0, edit/1, '$reload'/1]).

:- meta_predicate
    edit(:).

%!  edit is det.
%   Like edit/1, for the first file that was loaded.
edit :-
    (   source_file(File)
    ->  edit(user:file(File))
    ;   throw(error(existence_error(source_sink, file), context(edit/0, 'no file is loaded')))
    ).

%!  edit(:What) is det.
%   Opens a file, or the first clause of Name, Name/Arity or Name//Arity, in the editor that the
%   environment's `EDITOR` or `VISUAL` names. Then it loads what has changed. `file(File)`, or a name
%   that ends in `.pl`, may be a new file.
edit(Module:What) :-
    must_be(nonvar, What),
    (   place(What, Module, File, Line)
    ->  true
    ;   throw(error(existence_error(source, What),
                    context(edit/1, 'it is no file, and no predicate that a file of yours defines')))
    ),
    run_editor(File, Line),
    (   exists_file(File),
        \+ source_file(File)
    ->  load(loaded, File)
    ;   make
    ).

place(file(Name), _, File, 1) :-
    !,
    absolute_file_name(Name, File).
place(What, Module, File, Line) :-
    indicator(What, Name, Arity),
    ( Home = Module ; current_module(Home) ),
    current_predicate(Name, Home:Head),
    functor(Head, Name, Arity),
    clause(Home:Head, _, Reference),
    clause_property(Reference, file(File)),
    exists_file(File),
    clause_property(Reference, line_count(Line)).
place(What, _, File, 1) :-
    ground(What),
    \+ ( What = _/Arity, integer(Arity) ),
    \+ What = _//_,
    '$search_paths'(What, Paths),
    '$source_path'(What, Paths, File),
    exists_file(File).
place(Name, _, File, 1) :-
    ( atom(Name) ; string(Name) ),
    (   source_file(File),
        file_base_name(File, Base),
        file_name_extension(Name, pl, Base),
        exists_file(File)
    ;   sub_atom(Name, _, _, 0, '.pl'),
        absolute_file_name(Name, File)
    ).

indicator(Name, Name, _) :-
    atom(Name).
indicator(Name/Arity, Name, Arity) :-
    atom(Name),
    ( var(Arity) ; integer(Arity) ).
indicator(Name//Written, Name, Arity) :-
    atom(Name),
    integer(Written),
    Arity is Written + 2.

% The variable may hold options too, so the shell reads it. The file's name is quoted from the shell.

run_editor(File, Line) :-
    (   member(Variable, ['EDITOR', 'VISUAL']),
        getenv(Variable, Editor),
        Editor \== ''
    ->  true
    ;   current_prolog_flag(windows, true)
    ->  Editor = notepad
    ;   Editor = vi
    ),
    split_string(Editor, " ", "", [Program|_]),
    file_base_name(Program, Base),
    atom_string(Name, Base),
    quoted(File, Quoted),
    (   takes_line(Names, Template),
        memberchk(Name, Names)
    ->  true
    ;   Template = [file]
    ),
    maplist(filled(Quoted, Line), Template, Parts),
    atomic_list_concat([Editor, ' '|Parts], Command),
    shell(Command, Status),
    (   Status == 0
    ->  true
    ;   format(atom(Cause), "the editor ended with status ~w, so nothing was loaded", [Status]),
        throw(error(shell(execute, Editor), context(edit/1, Cause)))
    ).

takes_line([vi, vim, nvim, gvim, nano, pico, emacs, emacsclient, micro, kak, joe, mg, gedit],
           [+, line, ' ', file]).
takes_line([hx, helix, subl, zed], [file, :, line]).
takes_line([code, codium], ['--wait --goto ', file, :, line]).

filled(File, Line, Part, Text) :-
    (   Part == file
    ->  Text = File
    ;   Part == line
    ->  Text = Line
    ;   Text = Part
    ).

quoted(File, Quoted) :-
    (   current_prolog_flag(windows, true)
    ->  atomic_list_concat(['"', File, '"'], Quoted)
    ;   atomic_list_concat(Pieces, '\'', File),
        atomic_list_concat(Pieces, '\'\\\'\'', Inside),
        atomic_list_concat(['\'', Inside, '\''], Quoted)
    ).

% '$reload'(+Files)
%
% The rest of make/0.

'$reload'(Files) :-
    (   Files == []
    ->  format(user_error, "% no file has changed~n", [])
    ;   forall(member(File, Files), load(reloaded, File))
    ).

load(Verb, File) :-
    consult(user:File),
    '$printable'(File, Shown),
    format(user_error, "% ~w ~w~n", [Verb, Shown]).
