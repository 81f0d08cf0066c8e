% More on files and their names.

:- module(filesex,
          [ chmod/2, copy_directory/2, copy_file/2, delete_directory_and_contents/1,
            delete_directory_contents/1, directory_file_path/3, directory_member/3, exists_source/1,
            exists_source/2, make_directory_path/1, prolog_to_os_filename/2, read_link/3,
            relative_file_name/3, same_file/2, set_time_file/3, tmp_file_stream/3
          ]).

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
%!  tmp_file_stream(-File, -Stream, +Options) is det.
%   Stream writes to a new temporary File, in an Encoding such as `text`, `utf8` or `binary`. The
%   options are encoding(Encoding) and extension(Extension).
tmp_file_stream(File, Stream, Options) :-
    is_list(Options),
    !,
    option(encoding(Encoding), Options, text),
    option(extension(Extension), Options, ''),
    open_temporary(Encoding, Extension, File, Stream).
tmp_file_stream(Encoding, File, Stream) :-
    open_temporary(Encoding, '', File, Stream).

open_temporary(Encoding, Extension, File, Stream) :-
    must_be(atom, Encoding),
    tmp_file(stream, Base),
    file_name_extension(Base, Extension, File),
    (   Encoding == binary
    ->  open(File, write, Stream, [type(binary)])
    ;   open(File, write, Stream, [encoding(Encoding)])
    ).

%!  exists_source(+Spec, -Path) is semidet.
%   Path is the full name of the file that consult/1 would find for Spec. For one of minipl's own
%   libraries it is Spec.
exists_source(Spec, Path) :-
    exists_source(Spec),
    '$search_paths'(Spec, Paths),
    (   '$source_path'(Spec, Paths, Found)
    ->  Path = Found
    ;   Path = Spec
    ).

%!  same_file(+File1, +File2) is semidet.
%   The names are the same, or lead to the same file.
same_file(File1, File2) :-
    (   File1 == File2
    ->  true
    ;   '$real_path'(File1, Real),
        '$real_path'(File2, Real)
    ).

%!  read_link(+File, -Link, -Target) is semidet.
%   File is a symbolic link that says Link, and leads in the end to Target.
read_link(File, Link, Target) :-
    '$link_target'(File, Link),
    link_end(File, 40, Target).

link_end(File, Allowed, Target) :-
    (   '$link_target'(File, Link)
    ->  succ(Left, Allowed),
        file_directory_name(File, Folder),
        directory_file_path(Folder, Link, Next),
        link_end(Next, Left, Target)
    ;   atom_string(Target, File)
    ).

%!  prolog_to_os_filename(?File, ?Native) is det.
%   The names are the same, as every system takes `/`.
prolog_to_os_filename(File, Native) :-
    (   var(File)
    ->  atom_string(File, Native)
    ;   atom_string(Native, File)
    ).

%!  relative_file_name(?Path, +From, ?Relative) is det.
%   Relative leads to Path from the folder of the file From, or from From if that ends in `/`.
relative_file_name(Path, From, Relative) :-
    absolute_file_name(From, Full),
    (   sub_atom(From, _, _, 0, /)
    ->  Folder = Full
    ;   file_directory_name(Full, Folder)
    ),
    (   var(Path)
    ->  directory_file_path(Folder, Relative, Joined),
        absolute_file_name(Joined, Path)
    ;   absolute_file_name(Path, Target),
        maplist(path_parts, [Folder, Target], [Here, There]),
        route(Here, There, Steps),
        atomic_list_concat(Steps, /, Relative)
    ).

path_parts(Path, Parts) :-
    atomic_list_concat(All, /, Path),
    delete(All, '', Parts).

route(Here, There, Steps) :-
    (   Here = [Shared|Inner],
        There = [Shared|Deeper]
    ->  route(Inner, Deeper, Steps)
    ;   findall('..', member(_, Here), Steps, There)
    ).

%!  directory_member(+Folder, -Path, +Options) is nondet.
%   Path is in Folder. The options are recursive(true), follow_links(false), hidden(false),
%   extensions(List), file_type(Type), access(Mode), matches(Pattern), exclude(Pattern),
%   exclude_directory(Pattern), and file_errors(How) with `fail`, `warning` or `error`.
directory_member(Folder, Path, Options) :-
    member_below(Folder, [], Options, Path).

% Above are the real names of the folders on the way, so that a link cannot lead in a circle.
member_below(Folder, Above, Options, Path) :-
    catch(entries(Folder, Names), error(Formal, Context), unreadable(error(Formal, Context), Options)),
    '$real_path'(Folder, Real),
    \+ memberchk(Real, Above),
    member(Name, Names),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, _, _, '.') ),
    directory_file_path(Folder, Name, Entry),
    (   is_wanted(Name, Entry, Options),
        Path = Entry
    ;   option(recursive(true), Options),
        exists_directory(Entry),
        \+ ( option(exclude_directory(Pattern), Options), wildcard_match(Pattern, Name) ),
        \+ ( option(follow_links(false), Options), '$link_target'(Entry, _) ),
        member_below(Entry, [Real|Above], Options, Path)
    ).

entries(Folder, Names) :-
    directory_files(Folder, All),
    subtract(All, ['.', '..'], Names).

unreadable(Error, Options) :-
    option(file_errors(How), Options, warning),
    (   ( How == error ; Error = error(permission_error(access, _, _), _) )
    ->  throw(Error)
    ;   How == warning,
        print_message(warning, Error),
        fail
    ).

is_wanted(Name, Path, Options) :-
    file_name_extension(_, Extension, Name),
    \+ ( option(extensions(Extensions), Options), \+ memberchk(Extension, Extensions) ),
    \+ ( option(file_type(Type), Options), \+ has_type(Type, Path, Extension) ),
    \+ ( option(access(Modes), Options), flatten([Modes], All), \+ maplist(access_file(Path), All) ),
    \+ ( option(matches(Pattern), Options), \+ wildcard_match(Pattern, Name) ),
    \+ ( option(exclude(Pattern), Options), wildcard_match(Pattern, Name) ).

has_type(Type, Path, Extension) :-
    (   Type == directory
    ->  exists_directory(Path)
    ;   Type == regular
    ->  exists_file(Path)
    ;   memberchk(Type, [prolog, source])
    ->  memberchk(Extension, [pl, prolog])
    ;   Extension == Type
    ).

%!  make_directory_path(+Folder) is det.
%   Makes Folder and those above it, as far as they do not exist.
make_directory_path(Folder) :-
    (   exists_directory(Folder)
    ->  true
    ;   file_directory_name(Folder, Parent),
        ( atom_string(Parent, Folder) -> true ; make_directory_path(Parent) ),
        ( exists_directory(Folder) -> true ; make_directory(Folder) )
    ).

%!  copy_file(+From, +To) is det.
%   Copies the bytes of From to the file To, or into To if that is a folder.
copy_file(From, To) :-
    (   exists_directory(To)
    ->  file_base_name(From, Name),
        directory_file_path(To, Name, Target)
    ;   Target = To
    ),
    (   same_file(From, Target)
    ->  throw(error(permission_error(copy, file, From), context(_, 'it would overwrite itself')))
    ;   setup_call_cleanup(open(From, read, In, [type(binary)]), copy_to(In, Target), close(In))
    ).

copy_to(In, File) :-
    setup_call_cleanup(open(File, write, Out, [type(binary)]), copy_stream_data(In, Out), close(Out)).

%!  copy_directory(+From, +To) is det.
%   Copies all that is in the folder From into To, which is made if need be.
copy_directory(From, To) :-
    findall(Path, directory_member(From, Path, [recursive(true), file_errors(error)]), Paths),
    make_directory_path(To),
    atom_concat(From, /, Base),
    forall(member(Path, Paths),
           ( relative_file_name(Path, Base, Relative),
             directory_file_path(To, Relative, Target),
             ( exists_directory(Path) -> make_directory_path(Target) ; copy_file(Path, Target) )
           )).

%!  delete_directory_and_contents(+Folder) is det.
%!  delete_directory_contents(+Folder) is det.
%   Removes all that is in Folder, and the first also Folder. A link goes, and not what it leads to.
delete_directory_and_contents(Folder) :-
    (   '$link_target'(Folder, _)
    ->  delete_file(Folder)
    ;   delete_directory_contents(Folder),
        delete_directory(Folder)
    ).

delete_directory_contents(Folder) :-
    entries(Folder, Names),
    forall(member(Name, Names),
           ( directory_file_path(Folder, Name, Path),
             ( exists_directory(Path) -> delete_directory_and_contents(Path) ; delete_file(Path) )
           )).

%!  chmod(+File, +Change) is det.
%   Change is a Mode to set, +Mode to add or -Mode to take away. A Mode is an integer, `suid`,
%   `sgid`, `svtx`, letters of `ugo` and then of `rwx` as in `ugr`, or a sum of those.
chmod(File, Change) :-
    must_be(ground, Change),
    (   Change = +Mode
    ->  mode_bits(Mode, Added),
        Kept = 0o7777
    ;   Change = -Mode
    ->  mode_bits(Mode, Removed),
        Kept is 0o7777 xor Removed,
        Added = 0
    ;   mode_bits(Change, Added),
        Kept = 0
    ),
    '$change_mode'(File, Kept, Added).

mode_bits(Mode, Bits) :-
    (   integer(Mode)
    ->  Bits = Mode
    ;   Mode = Left + Right
    ->  maplist(mode_bits, [Left, Right], [Some, Others]),
        Bits is Some \/ Others
    ;   memberchk(Mode-Special, [suid-0o4000, sgid-0o2000, svtx-0o1000])
    ->  Bits = Special
    ;   atom(Mode),
        atom_chars(Mode, Letters),
        foldl(mode_letter, Letters, 0-0, Who-What),
        What > 0
    ->  ( Who =:= 0 -> Bits is 0o100 * What ; Bits is Who * What )
    ;   domain_error(file_mode, Mode)
    ).

mode_letter(Letter, Who0-What0, Who-What) :-
    memberchk(Letter-User-Right, [u-0o100-0, g-0o10-0, o-1-0, r-0-4, w-0-2, x-0-1]),
    Who is Who0 \/ User,
    What is What0 \/ Right.

%!  set_time_file(+File, ?Old, +New) is det.
%   Old and New are lists of access(Time) and modified(Time). Old asks, and may have changed(Time),
%   which is taken to be the latter. New sets, and a Time in it may be `now`.
set_time_file(File, Old, New) :-
    (   var(Old)
    ->  true
    ;   maplist(old_time(File), Old)
    ),
    maplist(new_time(File), New).

old_time(File, Asked) :-
    (   Asked = access(Time)
    ->  '$access_time'(File, Time)
    ;   ( Asked = modified(Time) ; Asked = changed(Time) )
    ->  time_file(File, Time)
    ;   domain_error(time_option, Asked)
    ).

new_time(File, Setting) :-
    (   Setting =.. [Kind, Given],
        memberchk(Kind, [access, modified])
    ->  ( Given == now -> get_time(Time) ; Time = Given ),
        '$set_file_time'(File, Kind, Time)
    ;   permission_error(set, time, Setting)
    ).
