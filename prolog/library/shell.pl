% Looking around the folders from the prompt.

:- module(shell, [cd/0, cd/1, ls/0, ls/1, pwd/0]).

%!  cd is det.
%   Makes the home folder the working folder.
cd :-
    cd(~).

%!  cd(+Folder) is det.
%   Makes Folder the working folder. It may start with `~`, and be written as `a/b`.
cd(Folder) :-
    paths_named(Folder, Paths),
    (   Paths = [Path]
    ->  working_directory(_, Path)
    ;   existence_error(directory, Folder)
    ).

paths_named(Name, Paths) :-
    must_be(ground, Name),
    format(atom(Text), "~w", [Name]),
    (   is_there(Text)
    ->  Paths = [Text]
    ;   expand_file_name(Text, Paths)
    ).

is_there(Path) :-
    (   exists_directory(Path)
    ->  true
    ;   exists_file(Path)
    ).

%!  pwd is det.
%   Writes the name of the working folder.
pwd :-
    working_directory(Folder, Folder),
    '$printable'(Folder, Shown),
    writeln(Shown).

%!  ls is det.
%   Lists the working folder.
ls :-
    ls('.').

%!  ls(+Pattern) is det.
%   Lists a folder, or the files that match a Pattern such as `'*.pl'`. A folder's name ends in `/`.
ls(Pattern) :-
    paths_named(Pattern, Paths),
    (   Paths = [Folder],
        exists_directory(Folder)
    ->  directory_files(Folder, All),
        exclude(is_hidden, All, Unsorted),
        msort(Unsorted, Names)
    ;   include(is_there, Paths, Names),
        Names \== []
    ->  Folder = '.'
    ;   existence_error(file, Pattern)
    ),
    maplist(label(Folder), Names, Labels),
    write_in_columns(Labels).

is_hidden(Name) :-
    sub_atom(Name, 0, _, _, '.').

label(Folder, Name, Label) :-
    directory_file_path(Folder, Name, Path),
    '$printable'(Name, Shown),
    (   exists_directory(Path)
    ->  atom_concat(Shown, /, Label)
    ;   Label = Shown
    ).

write_in_columns(Labels) :-
    maplist(atom_length, Labels, Lengths),
    max_list([0|Lengths], Longest),
    Width is Longest + 2,
    Count is max(1, 80 // Width),
    write_in_columns(Labels, 1, Count, Width).

write_in_columns([], _, _, _).
write_in_columns([Label|Labels], Position, Count, Width) :-
    (   ( Labels == [] ; Position mod Count =:= 0 )
    ->  writeln(Label)
    ;   atom_length(Label, Length),
        write(Label),
        tab(Width - Length)
    ),
    Next is Position + 1,
    write_in_columns(Labels, Next, Count, Width).
