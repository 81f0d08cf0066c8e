//! `minipl flatzinc --register`: the files by which MiniZinc finds this program.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::session::{Ended, Session, Status};
use crate::diagnostics::{Report, harmless};
use crate::flatzinc::LIBRARY;
use crate::report::Code;

pub fn run(session: &mut Session, folder: Option<PathBuf>) -> Result<Status, Ended> {
    let usual = usual_folder();
    let Some(folder) = folder.or(usual.clone()) else {
        let report = Report::error(Code::MissingFile, "there is no home folder to register in");
        return Err(session.give_up(report.help("name a folder after `--register`")));
    };
    let shown = harmless(&folder.display().to_string());
    write(&folder).map_err(|error| {
        session.give_up(Report::error(
            Code::InputOutput,
            format!("could not register in `{shown}`: {error}"),
        ))
    })?;
    session.say_line(&format!("Registered in {shown}"))?;
    if Some(folder) != usual {
        session.say_line("MiniZinc looks there if MZN_SOLVER_PATH names that folder.")?;
    }
    Ok(Status::Success)
}

fn usual_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        return Some(PathBuf::from(env::var_os("APPDATA")?).join("MiniZinc/solvers"));
    }
    Some(env::home_dir()?.join(".minizinc/solvers"))
}

fn write(folder: &Path) -> io::Result<()> {
    let library = std::path::absolute(folder)?.join("minipl-library");
    fs::create_dir_all(&library)?;
    for (name, text) in LIBRARY {
        fs::write(library.join(name), text)?;
    }
    let text = |path: &Path| {
        path.to_str().map(str::to_owned).ok_or(io::Error::other("a path is not Unicode"))
    };
    let configuration = serde_json::json!({
        "id": "org.minipl.minipl",
        "name": "minipl",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [text(&env::current_exe()?)?, "flatzinc"],
        "mznlib": text(&library)?,
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-i", "-n", "-f", "-p", "-r", "-s", "-t"],
        "extraFlags": [["--memory-limit", "The most memory to use, such as 4G", "string", "2G"]],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    fs::write(folder.join("minipl.msc"), format!("{configuration:#}\n"))
}
