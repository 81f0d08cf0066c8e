//! Lists the Prolog files under `prolog/`, so that each is embedded without being named twice.

use std::fmt::Write;
use std::path::Path;
use std::{env, error, fs};

fn main() -> Result<(), Box<dyn error::Error>> {
    println!("cargo::rerun-if-changed=prolog");
    let root = env::var("CARGO_MANIFEST_DIR")?;
    let mut listing = String::new();
    let tables =
        [("LIBRARIES", &["prolog/library"][..]), ("PROGRAMS", &["prolog", "prolog/examples"])];
    for (table, folders) in tables {
        writeln!(listing, "pub const {table}: &[Embedded] = &[")?;
        for folder in folders {
            let entries = fs::read_dir(Path::new(&root).join(folder))?;
            let mut paths =
                entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
            paths.retain(|path| path.extension().is_some_and(|extension| extension == "pl"));
            paths.sort();
            for path in paths {
                let name = format!("{folder}/{}", path.file_name().unwrap_or_default().display());
                writeln!(listing, "Embedded {{ path: {name:?}, text: include_str!({path:?}) }},")?;
            }
        }
        writeln!(listing, "];")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), listing)?)
}
