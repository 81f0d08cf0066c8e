% Aliases for folders. With the fact file_search_path(data, 'input/2024') in `user`, data(people)
% names the file `input/2024/people`: for loading, include/1, open/4, absolute_file_name/3, and all
% that use them. A folder may itself be an alias. library(Name) is sought in the folders of the alias
% `library` and of library_directory/1, and then among minipl's own.

:- module(search_path,
          [ expand_file_search_path/2, file_search_path/2, '$absolute_alias'/3, '$open_alias'/4,
            '$search_paths'/2
          ]).

%!  file_search_path(?Alias, ?Folder) is nondet.
%   Alias stands for Folder. It has only the clauses that the program adds, from any file.
:- dynamic
    file_search_path/2.

%!  expand_file_search_path(+Spec, -Path) is nondet.
%   Path is each name that Spec stands for, whether or not there is such a file.
expand_file_search_path(Spec, Path) :-
    must_be(ground, Spec),
    expanded(Spec, [], Path).

% An alias that turns up within its own meaning stands for nothing more.

expanded(Spec, Open, Path) :-
    (   compound(Spec),
        compound_name_arguments(Spec, Alias, [Name])
    ->  folder(Alias, Folder),
        \+ memberchk(Alias-Folder, Open),
        expanded(Folder, [Alias-Folder|Open], Start),
        path_text(Name, End),
        directory_file_path(Start, End, Path)
    ;   path_text(Spec, Path)
    ).

folder(Alias, Folder) :-
    user:file_search_path(Alias, Folder).
folder(library, Folder) :-
    current_predicate(user:library_directory/1),
    user:library_directory(Folder).

path_text(Segments, Path) :-
    must_be(nonvar, Segments),
    (   Segments = Before/Last
    ->  path_text(Before, Start),
        atomic_list_concat([Start, Last], /, Path)
    ;   atom_string(Path, Segments)
    ).

'$search_paths'(Spec, Paths) :-
    findall(Path, expand_file_search_path(Spec, Path), Paths).

'$absolute_alias'(Spec, Absolute, Options) :-
    (   option(solutions(all), Options),
        absolute(Spec, Options, Found)
    *-> Absolute = Found
    ;   absolute(Spec, Options, Found)
    ->  Absolute = Found
    ;   \+ option(file_errors(fail), Options),
        existence_error(source_sink, Spec)
    ).

absolute(Spec, Options, Absolute) :-
    expand_file_search_path(Spec, Path),
    append(Options, [file_errors(fail)], Quiet),
    absolute_file_name(Path, Absolute, Quiet).

'$open_alias'(Spec, Mode, Stream, Options) :-
    (   Mode == update
    ->  Access = write
    ;   Access = Mode
    ),
    absolute_file_name(Spec, File, [access(Access)]),
    open(File, Mode, Stream, Options).
