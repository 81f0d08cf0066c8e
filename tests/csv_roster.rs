//! `prolog/csv_roster.pl`, on files as people save them.

mod support;

use support::{Ran, run_with};

const WARD: &str = include_str!("../prolog/data/ward.csv");

/// Prints the roster after the program's own report.
fn roster(text: &str, output: &str) -> Ran {
    let goal = format!(
        "make_roster('ward.csv', '{output}'), read_file_to_string('{output}', Text, []), write(Text)"
    );
    run_with(&[("ward.csv", text)], &["run", "prolog/csv_roster.pl", "-g", &goal], "")
}

#[test]
fn a_file_saved_another_way_gives_the_same_roster() {
    let expected = roster(WARD, "out.csv").stdout;
    assert!(expected.contains("Elin,off,early,off,early,early,late,night"), "{expected}");
    for (text, separator) in [
        (format!("\u{feff}Ward 3, week 12\r\n\r\n{}", WARD.replace('\n', "\r\n,,\r\n")), ','),
        (WARD.replace(',', ";").replace(";4;", ";4,0;"), ';'),
        (WARD.replace(',', "\t").replace("early", " Early ").replace("Min", "MIN"), '\t'),
        (format!("\"{}\"", WARD.trim().replace(',', "\",\"").replace('\n', "\"\n\"")), ','),
        (WARD.replace('\n', ",new\n").replacen("new", "Notes", 1), ','),
    ] {
        let ran = roster(&text, "out.csv");
        let (report, rows) = ran.stdout.split_once('\n').expect(&ran.stderr);
        assert_eq!(format!("{report}\n{}", rows.replace(separator, ",")), expected, "{text}");
    }
}

#[test]
fn a_mistake_is_named() {
    for (text, output, message) in [
        (WARD.replace("Dev,4,5,night", "Dev,4,5,nite"), "out.csv", "row 5: `nite` under Mon"),
        (WARD.replace("Ben,4", "Ben,four"), "out.csv", "row 3: `four` under min"),
        (WARD.replace("Ben,4", "Ben,6"), "out.csv", "row 3: Min is more than Max"),
        (WARD.replace("Max", "Most"), "out.csv", "no header with the columns"),
        (WARD.replace(",Sun", ""), "out.csv", "row 2: `off` is in a column that has no heading"),
        (format!("{WARD}Total,23,29\n"), "out.csv", "row 8: `Total` is not a nurse"),
        (WARD.replace(",5,", ",4,"), "out.csv", "no roster keeps the rules for 6 staff"),
        (WARD.into(), "./ward.csv", "would overwrite ward.csv"),
    ] {
        let ran = roster(&text, output);
        assert!(ran.status == 1 && ran.stderr.contains(message), "{}", ran.shown());
    }
}
