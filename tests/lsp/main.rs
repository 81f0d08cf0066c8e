//! `minipl lsp`, driven over the protocol as an editor drives it.
#![cfg(all(unix, feature = "lsp"))]

mod client;
mod endurance;
mod navigation;
mod reports;
#[path = "../support/mod.rs"]
mod support;
mod typing;

use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "it needs Neovim"]
fn the_manuals_recipe_works_in_neovim() {
    let folder = tempfile::tempdir().unwrap();
    let manual = include_str!("../../docs/editors.md");
    let recipe = manual.split_once("```lua\n").unwrap().1.split_once("```").unwrap().0;
    let main = ":- ensure_loaded(shop).\ngo :- write('😀'), price(tea, P), P <= 3.\n";
    let shop = "%!  price(?Item, ?Cents) is nondet.\n%   What it costs.\nprice(tea, 2).\n";
    for (name, text) in [("init.lua", recipe), ("main.pl", main), ("shop.pl", shop)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_minipl")).parent().unwrap();
    let mut editor = Command::new("nvim");
    editor.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-S"]);
    editor.arg(Path::new(support::ROOT).join("tests/lsp/neovim.lua")).current_dir(&folder);
    editor.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
    for kind in ["CACHE", "CONFIG", "DATA", "STATE"] {
        editor.env(format!("XDG_{kind}_HOME"), folder.path().join(".editor"));
    }
    let ran = support::finish(&mut editor, "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let saved = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(saved("main.pl"), main.replace("<=", "=<").replace("price", "cost"));
    assert_eq!(saved("shop.pl"), shop.replace("price", "cost"));
}
