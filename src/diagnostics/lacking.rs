//! What SWI-Prolog has and minipl does not, so that no message takes it for a slip.

/// Libraries, or folders of them; then predicates, or the starts of their names; and what to say.
const LACKING: &[(&str, &str, &str)] = &[
    (
        "threadutil thread_pool",
        "thread_create thread_join thread_detach thread_exit thread_pool_ thread_idle thread_affinity",
        "minipl has no Prolog threads: call the goal itself",
    ),
    (
        "http/ socket ssl websocket pengines doc_http",
        "http_ tcp_ udp_ ssl_ ws_ html_ reply_ pengine",
        "minipl has no HTTP and no sockets: `process_create/3` can run a program that has",
    ),
    (
        "sgml sgml_write xpath semweb/ rdf",
        "load_xml load_html load_sgml load_structure xml_ xpath rdf_",
        "minipl has no XML, HTML or RDF",
    ),
    (
        "shlib jpl janus odbc",
        "use_foreign_library load_foreign_library open_shared_object call_shared_object_ jpl_ py_call odbc_",
        "minipl has no foreign interface: a Rust program that embeds it can add predicates",
    ),
    ("pce gui_tracer", "pce_", "minipl has no graphical interface"),
    ("qsave", "qsave_ qcompile", "minipl has no saved states: load the source"),
    (
        "prolog_pack",
        "pack_install attach_packs",
        "minipl installs no packs: add a pack's `prolog` folder with `library_directory/1`",
    ),
    (
        "",
        "rsa_ ecdsa_ crypto_curve_ crypto_name_curve crypto_data_encrypt crypto_data_decrypt crypto_password_",
        "minipl has no ciphers, keys or password hashes",
    ),
];

/// Why there is no `library(name)`.
pub fn library(name: &str) -> Option<&'static str> {
    let is_it = |known: &str| name == known || known.ends_with('/') && name.starts_with(known);
    LACKING.iter().find(|row| row.0.split_whitespace().any(is_it)).map(|row| row.2)
}

/// Why there is no predicate with this `Name/Arity`.
pub fn predicate(indicator: &str) -> Option<&'static str> {
    LACKING.iter().find(|row| row.1.split(' ').any(|it| indicator.starts_with(it))).map(|row| row.2)
}
