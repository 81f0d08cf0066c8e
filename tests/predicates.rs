//! The modes, answer order, determinism and errors of the text, I/O and library predicates.

mod support;

use std::fs;
use std::path::Path;
use support::{ROOT, finish, minipl, queries_of};

/// Fills in the scripts from their queries alone. That also shows which answers leave a choice
/// point, which `minipl test` forgives.
#[test]
fn the_scripts_are_exactly_what_their_queries_give() {
    let (originals, copies) =
        (Path::new(ROOT).join("tests/predicates"), tempfile::tempdir().unwrap());
    let names: Vec<_> =
        originals.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    let read = |folder: &Path, name| fs::read_to_string(folder.join(name)).unwrap();
    for name in &names {
        let text = read(&originals, name);
        let copy = match text.split_once("\n\n") {
            Some((title, rest)) if rest.starts_with("?- ") => {
                format!("{title}\n\n{}", queries_of(rest))
            }
            _ => text,
        };
        fs::write(copies.path().join(name), copy).unwrap();
    }
    let ran = finish(minipl(&copies).args(["test", "--update", "."]), "");
    assert!(ran.status == 0 && ran.stderr.contains("\n0 passed"), "{}", ran.stderr);
    for name in &names {
        let (expected, actual) = (read(&originals, name), read(copies.path(), name));
        for (expected, actual) in expected.split("\n?- ").zip(actual.split("\n?- ")) {
            assert_eq!(expected.trim_end(), actual.trim_end(), "in {name:?}");
        }
    }
}
