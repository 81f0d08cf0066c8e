//! Lists the Prolog files under `prolog/`, so that each is embedded without being named twice, and
//! indexes what the libraries export, so that none is parsed to find that out.

mod sections;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, error, fs};

use sections::{Sections, names_module};

type Result<T> = std::result::Result<T, Box<dyn error::Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=prolog");
    tune_the_link();
    if ["CARGO_FEATURE_NATIVE", "CARGO_CFG_UNIX"].iter().all(|name| env::var_os(name).is_some())
        && env::var("CARGO_CFG_TARGET_ARCH")? == "x86_64"
    {
        println!("cargo::rustc-cfg=native");
    }
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let libraries = prolog_files(&root, "prolog/library")?;
    let programs = [prolog_files(&root, "prolog")?, prolog_files(&root, "prolog/examples")?];
    let mut code = String::new();
    embed(&mut code, "LIBRARIES", &root, &libraries)?;
    embed(&mut code, "PROGRAMS", &root, &programs.concat())?;
    index_exports(&mut code, &root, &libraries)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), code)?)
}

/// Tunes the link of the command, where it is built for the Linux that it will run on.
fn tune_the_link() {
    let target = env::var("TARGET").unwrap_or_default();
    let is_native = target.ends_with("linux-gnu") && env::var("HOST").is_ok_and(|it| it == target);
    if !is_native
        || !env::var("PROFILE").is_ok_and(|profile| profile == "release")
        || env::var_os("CARGO_FEATURE_CLI").is_none()
        || env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("crt-static"))
    {
        return;
    }
    // At a fixed address its tables need no relocating, which would touch each page of them.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // It aborts on a panic, so the tables for unwinding would only take up half a megabyte.
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/build/no_unwinding.ld");
    // A profile that only inherits from `release` keeps them. Its name shows in nothing but the path.
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    if out.ancestors().nth(3).is_some_and(|profile| profile.ends_with("release")) {
        for argument in ["-T", script, "-Wl,--no-eh-frame-hdr"] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    // It starts a twentieth sooner without GCC's shared library, of which it needs only this.
    if let Ok(found) = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output()
        && let path = String::from_utf8_lossy(&found.stdout).trim()
        && Path::new(path).is_absolute()
    {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,{path},--no-whole-archive");
    }
}

/// The paths, from the root, of the `.pl` files in `folder`.
fn prolog_files(root: &Path, folder: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        paths.push(format!("{folder}/{}", entry?.file_name().display()));
    }
    paths.retain(|path| path.ends_with(".pl"));
    paths.sort();
    Ok(paths)
}

fn embed(code: &mut String, table: &str, root: &Path, paths: &[String]) -> Result<()> {
    writeln!(code, "pub static {table}: &[Embedded] = &[")?;
    for path in paths {
        writeln!(
            code,
            "Embedded {{ path: {path:?}, text: include_str!({:?}) }},",
            root.join(path)
        )?;
    }
    Ok(writeln!(code, "];")?)
}

fn index_exports(code: &mut String, root: &Path, libraries: &[String]) -> Result<()> {
    let texts = libraries.iter().map(|path| fs::read_to_string(root.join(path)));
    let texts = texts.collect::<std::io::Result<Vec<String>>>()?;
    let (mut exports, mut ends, mut firsts) = (Vec::new(), Vec::<usize>::new(), vec![0]);
    for (library, (path, text)) in libraries.iter().zip(&texts).enumerate() {
        let specifications: Vec<_> = specified(text).collect();
        // What is called by its module's name may be any of its predicates.
        let module = path.trim_start_matches("prolog/library/").trim_end_matches(".pl");
        let names: Vec<&str> = exported(text).map(|export| export.0).collect();
        let sections = match texts.iter().any(|other| names_module(other, module)) {
            true => Sections::whole(text),
            false => Sections::of(text, &names),
        };
        ends.extend(&sections.ends);
        firsts.push(ends.len());
        for (name, arity) in exported(text) {
            let found =
                specifications.iter().find(|(other, modes)| *other == name && modes.len() == arity);
            exports.push((
                name.to_owned(),
                arity,
                library,
                found.map_or(String::new(), |(_, modes)| modes.join(" ")),
                sections.needed_by(name),
            ));
        }
    }
    exports.sort();
    let mut names = String::new();
    writeln!(code, "pub static EXPORTS: &[Export] = &[")?;
    for (name, arity, library, meta, sections) in exports {
        let (start, end) = (names.len(), names.len() + name.len());
        let fields = format!("meta_length: {}, arity: {arity}, library: {library}", meta.len());
        writeln!(code, "Export {{ name: ({start}, {end}), {fields}, sections: {sections} }},")?;
        names.extend([name, meta]);
    }
    writeln!(code, "];\nstatic EXPORT_NAMES: &str = {names:?};")?;
    writeln!(code, "static SECTION_ENDS: &[u32] = &{ends:?};")?;
    Ok(writeln!(code, "static FIRST_SECTIONS: &[u16] = &{firsts:?};")?)
}

/// The `Name/Arity` and `Name//Arity` items of a library's export list. A test in `load::library`
/// holds this to what the reader finds.
fn exported(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let declaration = text.split_once(":- module(").map_or("", |(_, rest)| rest);
    let list = declaration.split_once('[').and_then(|(_, rest)| rest.split_once(']'));
    list.map_or("", |(items, _)| items).split(',').filter_map(|item| {
        let (name, arity) = item.trim().rsplit_once('/')?;
        let (name, extra) = name.strip_suffix('/').map_or((name, 0), |name| (name, 2));
        Some((name.trim_matches(['(', ')', '\'']), arity.parse::<usize>().ok()? + extra))
    })
}

/// The names and the modes in a library's `meta_predicate` declaration. The same test checks them.
fn specified(text: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    let declaration = text.split_once("\n:- meta_predicate").map_or("", |(_, rest)| rest);
    declaration.split_once(".\n").map_or("", |(heads, _)| heads).split(')').filter_map(|head| {
        let (name, modes) = head.split_once('(')?;
        let name = name.trim_start_matches(',').trim().trim_matches('\'');
        Some((name, modes.split(',').map(str::trim).collect()))
    })
}
