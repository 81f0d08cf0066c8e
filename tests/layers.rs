//! Each part of `src/` uses only those above it in the table in `docs/architecture.md`.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use support::ROOT;

/// These only gather the parts.
const ROOTS: [&str; 3] = ["lib.rs", "main.rs", "fuzzing.rs"];

/// The first column of the table, such as `term/` and `error.rs`.
fn parts() -> Vec<String> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| in `src/`")).skip(2);
    rows.map_while(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

fn rust_files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| rust_files(entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => vec![path],
        Err(_) => Vec::new(),
    }
}

/// What follows each `crate::`. A file's own tests may use anything, such as a whole machine.
fn modules_used(source: &str) -> Vec<&str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| path.trim().split(|next: char| !next.is_alphabetic()).next()).collect()
}

#[test]
fn the_table_lists_every_part() {
    let entries = Path::new(ROOT).join("src").read_dir().unwrap();
    let mut found: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    found.retain(|name| !ROOTS.contains(&name.as_str()) && !name.starts_with('.'));
    let mut listed: Vec<_> = parts().iter().map(|part| part.replace('/', "")).collect();
    found.sort();
    listed.sort();
    assert_eq!(found, listed);
}

#[test]
fn no_part_uses_one_below_it() {
    let (parts, mut faults) = (parts(), Vec::new());
    let modules: Vec<_> = parts.iter().filter_map(|part| part.split(['/', '.']).next()).collect();
    for (row, part) in parts.iter().enumerate() {
        for file in rust_files(Path::new(ROOT).join("src").join(part)) {
            let source = fs::read_to_string(&file).unwrap();
            let mut used = modules_used(&source);
            used.retain(|module| modules[row + 1..].contains(module));
            faults.extend(used.iter().map(|module| format!("{} uses {module}", file.display())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn uses_are_found_in_paths_and_groups() {
    let source = "use crate::{fd, load::Loader};\nfn f() { crate::cli::main() }\n\
        #[cfg(test)]\nmod tests { use crate::api; }";
    assert_eq!(modules_used(source), ["fd", "load", "cli"]);
}
