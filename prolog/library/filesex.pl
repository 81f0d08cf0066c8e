% More on files and their names.

:- module(filesex, [directory_file_path/3, exists_source/1, tmp_file_stream/3]).

%!  directory_file_path(?Folder, ?File, ?Path) is det.
%   Path is File in Folder. Either Path or both of the others must be given.
directory_file_path(Folder, File, Path) :-
    (   ( var(Folder) ; var(File) )
    ->  file_directory_name(Path, Folder),
        file_base_name(Path, File)
    ;   ( is_absolute_file_name(File) ; atom_string(Folder, ".") )
    ->  Path = File
    ;   sub_atom(Folder, _, _, 0, /)
    ->  atom_concat(Folder, File, Path)
    ;   atomic_list_concat([Folder, File], /, Path)
    ).

%!  exists_source(+Spec) is semidet.
%   Spec is a library(Name) that minipl has, or a file that consult/1 would find.
exists_source(Spec) :-
    must_be(ground, Spec),
    '$search_paths'(Spec, Paths),
    '$exists_source'(Spec, Paths).

%!  tmp_file_stream(+Encoding, -File, -Stream) is det.
%   Stream writes to a new temporary File, in an Encoding such as `text`, `utf8` or `binary`.
tmp_file_stream(Encoding, File, Stream) :-
    must_be(atom, Encoding),
    tmp_file(stream, File),
    (   Encoding == binary
    ->  open(File, write, Stream, [type(binary)])
    ;   open(File, write, Stream, [encoding(Encoding)])
    ).
