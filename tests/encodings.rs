//! A file gives the same result however an editor or a web page has saved it.

mod support;

use std::path::{Path, PathBuf};
use support::{ROOT, finish, minipl};

type Saving = (&'static str, fn(&str) -> Vec<u8>);

/// These keep the characters, so they hold for data too.
const ENCODINGS: &[Saving] = &[
    ("a mark", |text| format!("\u{feff}{text}").into()),
    ("CR LF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("mixed line ends", |text| text.replacen('\n', "\r\n", 2).into()),
    ("UTF-16LE", |text| utf16(&format!("\u{feff}{text}").replace('\n', "\r\n"), u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
    ("Windows-1252", |text| text.chars().map(windows_1252).collect()),
    ("no final newline", |text| text.trim_end().into()),
];

const LAYOUTS: &[Saving] = &[
    ("no-break spaces", |text| text.replace("    ", "\u{a0}\u{a0} \u{a0}").into()),
    ("Ctrl-Z", |text| format!("{text}\x1a").into()),
    ("a #! line", |text| format!("#!/usr/bin/env swipl\n{text}").into()),
    ("a mark and a #! line", |text| format!("\u{feff}#!/usr/bin/env swipl\r\n{text}").into()),
    ("UTF-16 with no mark", |text| utf16(text, u16::to_le_bytes)),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn windows_1252(character: char) -> u8 {
    if character == '€' { 0x80 } else { character.try_into().unwrap() }
}

/// What `minipl` prints in a folder where `name` holds `bytes`.
fn shown(name: &str, bytes: &[u8], arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
    finish(minipl(&folder).args(arguments), "").shown()
}

fn bundled_programs() -> Vec<PathBuf> {
    let folders = ["prolog", "prolog/examples"].map(|folder| Path::new(ROOT).join(folder));
    let entries = folders.into_iter().flat_map(|folder| folder.read_dir().unwrap());
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

#[test]
fn every_bundled_program_loads_the_same_clauses() {
    let programs = bundled_programs();
    assert!(programs.len() >= 9);
    for path in programs {
        let name = path.strip_prefix(ROOT).unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(&path).unwrap() + "price('thé à 2€').\n";
        let listed = |bytes: &[u8]| shown(name, bytes, &["query", name, "-q", "listing"]);
        let expected = listed(text.as_bytes());
        assert!(
            expected.contains("thé à 2€") && expected.ends_with("error\n--- status 0"),
            "{expected}"
        );
        for (way, save) in ENCODINGS.iter().chain(LAYOUTS) {
            assert_eq!(listed(&save(&text)), expected, "{name} with {way}");
        }
    }
}

#[test]
fn a_file_that_a_program_opens_has_the_same_text() {
    let query = "read_file_to_terms(data, Terms, []), csv_read_file(data, Rows), \
                 open(data, read, _In), get_char(_In, First), read_line_to_string(_In, Line), \
                 read_string(_In, _, _Rest), split_string(_Rest, \"\\n\", \"\\n\", Others)";
    let text = "thé(1).\nprice('2€').\nlast.\n";
    let read = |bytes: &[u8]| shown("data", bytes, &["query", "-q", query]);
    let expected = read(text.as_bytes());
    assert!(expected.starts_with("Terms = [thé(1), price('2€'), last]"), "{expected}");
    for (way, save) in ENCODINGS {
        assert_eq!(read(&save(text)), expected, "{way}");
    }
}

#[test]
fn a_message_names_the_same_place() {
    let text = "% thé\n\nb('é', X) :- X <= 3.\n";
    for (way, save) in ENCODINGS {
        let printed = shown("case.pl", &save(text), &["run", "case.pl"]);
        assert!(printed.contains("case.pl:3:16"), "{way}: {printed}");
    }
}

#[test]
fn a_binary_stream_is_left_as_it_is() {
    let query = "read_file_to_codes(data, Bytes, [type(binary)])";
    let printed = shown("data", b"\xff\xfe\r\n\x1a", &["query", "-q", query]);
    assert!(printed.starts_with("Bytes = [255, 254, 13, 10, 26]."), "{printed}");
}

#[test]
fn a_text_stream_changes_only_what_it_is_asked_to() {
    let read = |bytes: &[u8], options: &str, first: &str| {
        let query =
            format!("open(data, read, _S, [{options}]), {first}, read_stream_to_codes(_S, C)");
        shown("data", bytes, &["query", "-q", &query]).lines().next().unwrap().to_owned()
    };
    assert_eq!(read(b"a\x1a\r\n\x1a", "", "true"), "C = [97, 26, 10, 26].");
    assert_eq!(read(b"a\r\n\r", "newline(posix)", "true"), "C = [97, 13, 10, 13].");
    assert_eq!(read(b"\xef\xbb\xbfa", "bom(false)", "true"), "C = [65279, 97].");
    assert_eq!(read(b"\0a\0\xe9", "encoding(utf16be)", "true"), "C = [97, 233].");
    let switch = "read_line_to_string(_S, _), set_stream(_S, encoding(octet))";
    assert_eq!(read(b"\xc3\xa9\r\n\xc3\xa9\r", "", switch), "C = [195, 169, 13].");
}

#[test]
fn a_stream_writes_the_mark_the_encoding_and_the_line_ends_that_are_asked_for() {
    let written = |options: &str| {
        let query = format!(
            "open(data, write, _S, [{options}]), catch(writeln(_S, é), error(io_error(_, _), _), true), \
            close(_S), read_file_to_codes(data, C, [type(binary)])"
        );
        shown("data", b"", &["query", "-q", &query]).lines().next().unwrap().to_owned()
    };
    assert_eq!(written("bom(true), encoding(utf16be)"), "C = [254, 255, 0, 233, 0, 10].");
    assert_eq!(written("bom(true), newline(dos)"), "C = [239, 187, 191, 195, 169, 13, 10].");
    assert_eq!(written("encoding(ascii)"), "C = [].");
}
