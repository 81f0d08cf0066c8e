//! `absolute_file_name/3`.

use super::files::{file_error, may_use, path_of, with_extension};
use super::options::{bound_items, settings};
use super::permission::{Effect, permit};
use super::search;
use crate::builtins::text::any_text;
use crate::error::{Error, Result};
use crate::host::{Kind, without_dots};
use crate::machine::{Flow, Machine};
use crate::term::{Atom, Cell};

pub fn resolve(machine: &mut Machine, file: Cell, absolute: Cell, options: Cell) -> Result<Flow> {
    if search::is_alias(machine, file) {
        return Ok(Flow::Call(machine.library_goal("$absolute_alias", &[file, absolute, options])));
    }
    let (mut folder, mut extensions) = (None, vec![String::new()]);
    let (mut access, mut wants_folder, mut fails, mut wants_all) = (None, false, false, false);
    for setting in settings(machine, options, "file_option")? {
        match setting.name(machine) {
            "relative_to" => folder = Some(path_of(machine, setting.value)?),
            "extensions" => {
                let text = |item| Ok(any_text(machine, item)?.into_owned());
                extensions = bound_items(machine, setting.value)?
                    .into_iter()
                    .map(text)
                    .collect::<Result<_>>()?;
            }
            "file_type" => match setting.word(machine)? {
                "prolog" | "source" => extensions.insert(0, "pl".into()),
                kind => wants_folder = kind == "directory",
            },
            "access" => access = Some(setting.word(machine)?.to_owned()).filter(|it| it != "none"),
            "file_errors" => {
                fails = setting.choice(machine, &[("error", false), ("fail", true)])?
            }
            "solutions" => {
                wants_all = setting.choice(machine, &[("first", false), ("all", true)])?
            }
            "expand" if setting.boolean(machine)? => {
                machine.warn_not_honoured("the option `expand/1`")
            }
            _ => {}
        }
    }
    let name = match machine.heap.args_of::<2>(file, Atom::SLASH) {
        Some(_) => search::path_text(machine, file)?.into(),
        None => path_of(machine, file)?,
    };
    permit(machine, Effect::Look, file)?;
    // What must exist is sought beside the file that is being loaded too.
    let beside = machine
        .program
        .loader
        .jobs
        .last()
        .filter(|_| folder.is_none() && (access.is_some() || wants_folder));
    let beside = beside.and_then(|job| machine.program.db.source(job.place.source).path.clone());
    let mut found = indexmap::IndexSet::new();
    for mut folder in [Some(folder.unwrap_or(".".into())), beside].into_iter().flatten() {
        if machine.host.files().is(Kind::File, &folder) {
            folder.pop();
        }
        let whole = machine.host.files().absolute(&folder.join(&name));
        let whole = without_dots(
            &whole.map_err(|error| file_error(&error, "resolve", "source_sink", file))?,
        );
        let candidates =
            extensions.iter().map(|extension| with_extension(whole.clone(), extension));
        found.extend(candidates.filter(|path| {
            (!wants_folder || machine.host.files().is(Kind::Folder, path))
                && access
                    .as_ref()
                    .is_none_or(|mode| may_use(machine.host.files(), path, mode) != Some(false))
        }));
    }
    if found.is_empty() && !fails {
        return Err(Error::existence("source_sink", file));
    }
    let found = found.iter().take(if wants_all { usize::MAX } else { 1 });
    let names = found.map(|path| machine.atom(&path.to_string_lossy())).collect();
    Ok(machine.unify_each(absolute, names))
}
