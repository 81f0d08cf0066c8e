//! `library(csv)`, on files as people save them.

mod support;

use support::{Ran, run_with};

const ROW_BY_ROW: &str = "rows(In, Settings, Rows) :- csv_read_row(In, Row, Settings),
    ( Row == end_of_file -> Rows = [] ; Rows = [Row|More], rows(In, Settings, More) ).\n";

/// Reads `text` whole and row by row, which must agree.
fn read(text: &str, options: &str) -> Ran {
    let [whole, by_row] = [
        format!("csv_read_file('t.csv', R, [{options}]), print(R)"),
        format!("csv_options(S, [{options}]), open('t.csv', read, I), rows(I, S, R), print(R)"),
    ]
    .map(|goal| {
        run_with(&[("t.csv", text), ("r.pl", ROW_BY_ROW)], &["run", "r.pl", "-g", &goal], "")
    });
    assert_eq!((whole.status, &whole.stdout), (by_row.status, &by_row.stdout), "{}", by_row.stderr);
    whole
}

#[test]
fn nothing_is_dropped_or_rewritten() {
    assert_eq!(read("a,5\" nail\nb,c\nd,e\n", "").stdout, "[row(a,'5\" nail'),row(b,c),row(d,e)]");
    assert_eq!(
        read("\"a\rb\r\n\"\"c\",d\r\ne,f\r", "").stdout,
        "[row('a\\rb\\r\\n\"c',d),row(e,f)]"
    );
    assert_eq!(read("Ab,1\n", "case(down)").stdout, "[row(ab,1)]");
}

#[test]
fn empty_lines_are_skipped() {
    assert_eq!(read("a,b\r\n\r\nc,d\r\n \r\n\r\n", "").stdout, "[row(a,b),row(c,d)]");
}

#[test]
fn a_fault_is_placed() {
    for (text, place) in [
        ("a,\"b\nb\"\nc\n", "t.csv:3: "),
        ("a,b\n\"c\nd\n", "t.csv:2: "),
        ("\"a\"b\n", "t.csv:1: "),
    ] {
        let ran = read(text, "");
        assert!(ran.status == 2 && ran.stderr.contains(place), "{}", ran.stderr);
    }
}

#[test]
fn another_separator_is_pointed_out() {
    for (text, option) in [
        ("a;b\nc;d\n", "separator(0';)"),
        ("a;b\nc;1,5\n", "separator(0';)"),
        ("a\tb\n", "separator(0'\\t)"),
    ] {
        assert!(read(text, "").stderr.contains(option), "{text}");
        assert_eq!(read(text, option).stderr, "");
    }
}
