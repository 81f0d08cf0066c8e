% Reports from templates: quasi-quotations, JSON objects, memory files, URIs and options.
:- use_module(library(strings)).
:- use_module(library(quasi_quotations)).
:- use_module(library(dcg/basics)).
:- use_module(library(http/json)).
:- use_module(library(http/json_convert)).
:- use_module(library(memfile)).
:- use_module(library(uri)).
:- use_module(library(optparse)).
:- use_module(library(porter_stem)).
:- use_module(library(nb_rbtrees)).
:- use_module(library(rbtrees)).
:- use_module(library(uuid)).
:- use_module(library(base64)).
:- use_module(library(crypto)).

:- quasi_quotation_syntax(numbers).

numbers(Content, [Scale], _, Scale * Numbers) :-
    phrase_from_quasi_quotation(integers(Numbers), Content).

integers([N|Ns]) --> blanks, integer(N), !, integers(Ns).
integers([]) --> blanks.

readings(Scale, {|numbers(Scale)|| 3 14
   15 |}).

letter(Name, Sum, Text) :-
    Text = {|string(Name, Sum)||
        | Dear {Name},
        |   you owe {Sum}. It's 100% "due" | now.
        |}.

:- json_object point(x:integer, y:integer=0) + [type=point], route(name:atom, stops:list(point/2), open:boolean).

say(Goal) :- ( Goal -> copy_term(Goal, Shown), numbervars(Shown, 0, _), print(Shown) ; print(no) ), nl.

main :-
    say(readings(10, _)),
    letter(ann, 12.5, Letter), write(Letter),
    term_string(Read, "f({|numbers(2)||7 8|})"), print(Read), nl,
    prolog_to_json(route(north, [point(1, 2), point(3, 4)], true), Json),
    new_memory_file(File),
    setup_call_cleanup(open_memory_file(File, write, Out), json_write(Out, Json, [width(0)]), close(Out)),
    setup_call_cleanup(open_memory_file(File, read, In), json_read(In, Back), close(In)),
    json_to_prolog(Back, Route), print(Route), nl,
    say(json_to_prolog([json([type=point, x=5]), json([z=1])], _)),
    delete_memory_file(File, 0, 1000), insert_memory_file(File, 0, "héllo"), insert_memory_file(File, 1, "-"),
    memory_file_to_atom(File, Held), size_memory_file(File, Bytes, octet), atom_length(Held, Length),
    print(Length-Bytes), nl,
    free_memory_file(File),
    maplist(say,
            [ uri_components('http://u@a.b:80/c/d?e=1#f', _), uri_components('urn:a:b', _),
              uri_components(_, uri_components(https, 'x.y', '/z', _, top)),
              uri_authority_components('u:p@h:80', _), uri_query_components('a=1+2&b=%26', _),
              uri_query_components(_, [q='a b&c', n-1]), uri_encoded(segment, 'a/b c', _),
              uri_resolve('../x?y', 'http://a/b/c/d', _), uri_resolve('#s', 'http://a/b?q', _),
              uri_resolve('../../../g', 'http://a/b/c', _), uri_normalized('HTTP://A.b/c/../%7ed', _),
              uuid(_, [url('http://a.b'), version(5)]), uuid(_, [dns('a.b')]),
              base64url('a?>b', _), base64_encoded(ab, _, [padding(false)]), phrase(base64(_), `YWI=`),
              crypto_data_hkdf(key, 40, _, [salt(`s`), info(i)]), crypto_modular_inverse(7, 40, _),
              crypto_is_prime(1000000007, []), crypto_is_prime(561, []),
              wildcard_match("*a*a*b", "aaaaaaaaab"), wildcard_match("{x,y*}[0-9]", "yes7"),
              string_bytes("a\x1F600\", _, utf16le), float_parts(10.0, _, _, _), float_class(0.0, _),
              copy_term([X], f(X, _), _, _), size_abstract_term(1, f(g(h(1)), g(2)), _),
              atom_to_stem_list('The ponies were hopping, agreed and filing relational generalizations 12', _)
            ]),
    Specification = [ [opt(count), type(integer), default(1), shortflags([n]), longflags([count]), help('How many')],
                      [opt(loud), type(boolean), default(false), shortflags([v]), longflags([loud])],
                      [opt(goal), default(true), longflags([goal]), meta('G'), help('What to run')] ],
    forall(member(Words, [['-n', '3', in, '-v'], ['--goal=f(1)', '--no-loud', '-n7', '--count', '8']]),
           ( opt_parse(Specification, Words, Options, Rest), print(Options-Rest), nl )),
    opt_help(Specification, Help), write(Help),
    rb_new(Tree),
    forall(( between(1, 200, N), Key is N * N mod 13 ),
           (   nb_rb_get_node(Tree, Key, Node)
           ->  nb_rb_node_value(Node, Seen), More is Seen + 1, nb_rb_set_node_value(Node, More)
           ;   nb_rb_insert(Tree, Key, 1)
           )),
    rb_visit(Tree, Tally), print(Tally), nl,
    portray_text(true), print(f(`hello`, `ab`, [1, 2, 3], `abcdefghijklmnopqrstuvwxyz0123456789`)), nl.
