//! `minipl check --fix`.

mod support;

use support::{Ran, finish, minipl};

/// Runs it on a folder that has one file, and gives that file's bytes afterwards.
fn fix(bytes: &[u8]) -> (Ran, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("p.pl"), bytes).unwrap();
    let ran = finish(minipl(&folder).args(["check", ".", "--fix", "--deny-warnings"]), "");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    (ran, std::fs::read(folder.path().join("p.pl")).unwrap())
}

#[test]
fn safe_edits_are_made_until_none_is_left() {
    let before = "// Sizes\nsmall(X, Y, Z) :- X <= 3, X &gt; 0, write (“it”), .\nb(1)\nb(2).\nsmall(V, 0, 0)";
    let after = "% Sizes\nsmall(X, _Y, _Z) :- X =< 3, X > 0, write(\"it\") .\nb(1).\nb(2).\nsmall(_V, 0, 0).";
    let (ran, text) = fix(before.as_bytes());
    assert_eq!(String::from_utf8(text).unwrap(), format!(":- discontiguous small/3.\n{after}"));
    assert_eq!((ran.status, &*ran.stderr), (0, "fixed p.pl: 12 edits\n"));
}

#[test]
fn a_guess_is_only_reported() {
    for program in [
        "a :- lenght([], 0).\n",
        "sum(Xs, Total) :- sum_list(Xs, Totl).\n",
        "likes(Mary, wine).\n",
        "even(X) :- X mod 2 = 0.\n",
        "dynamic(a/1).\n",
        "a :- true\nb.\n",
        "rule :- wet and cold.\n",
        "wet <= rain.\n",
        "a(D) :- xpath(D, //b, _).\n",
        "a :- write(‘don’t’).\n",
        "parent(a).\nparnet(b).\nparent(c).\n",
    ] {
        let (ran, text) = fix(program.as_bytes());
        assert_eq!((ran.status == 0, &*text), (false, program.as_bytes()), "{program}");
    }
}

#[test]
fn every_other_byte_stays() {
    let saved: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| (text.replace("b.\n", "b.\r\n") + "\x1a").into(),
        |text| text.replace('😀', "").chars().map(|it| it as u8).collect(),
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in saved {
        let (ran, bytes) = fix(&save("é('ü😀', X) :- nl.\nb.\né(X, 1) :- X <= 3.\n"));
        let after = ":- discontiguous é/2.\né('ü😀', _X) :- nl.\nb.\né(X, 1) :- X =< 3.\n";
        assert_eq!((ran.status, bytes), (0, save(after)), "{}", ran.stderr);
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_stay_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    for (name, mode) in [("real.pl", 0o750), ("locked.pl", 0o444)] {
        std::fs::write(path(name), "a(X).\n").unwrap();
        std::fs::set_permissions(path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    symlink("real.pl", path("link.pl")).unwrap();
    let ran = finish(minipl(&folder).args(["check", "--fix", "."]), "");
    assert!(
        ran.status == 2 && ran.stderr.contains("`locked.pl`: it is read-only"),
        "{}",
        ran.stderr
    );
    assert_eq!(
        ["real.pl", "locked.pl"].map(|it| std::fs::read(path(it)).unwrap()),
        [&b"a(_X).\n"[..], b"a(X).\n"]
    );
    assert!(path("link.pl").is_symlink());
    assert_eq!(path("real.pl").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}
