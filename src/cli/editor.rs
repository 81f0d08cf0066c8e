//! Reading lines and keys from a terminal, with a history.

use super::assist::Assistant;
use super::type_ahead::TypeAhead;
use crate::sort::LeanSort;
use rustyline::error::ReadlineError;
use rustyline::{ColorMode, CompletionType};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub const CONTROL_D: char = '\x04';

pub struct Editor {
    lines: rustyline::Editor<Assistant, rustyline::history::FileHistory>,
    history: Option<PathBuf>,
    type_ahead: TypeAhead,
}

pub enum Line {
    Text(String),
    /// Ctrl-C.
    Cancelled,
    /// It held a byte that is not UTF-8.
    Garbled,
    End,
}

/// What the user wants after an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Next,
    All,
    Stop,
}

/// The file in the platform's folder for state.
fn history_file() -> Option<PathBuf> {
    // `dirs` heeds this variable on Linux only.
    let chosen = std::env::var_os("XDG_STATE_HOME").filter(|value| !value.is_empty());
    let folder =
        chosen.map(PathBuf::from).or_else(dirs::state_dir).or_else(dirs::data_local_dir)?;
    std::fs::create_dir_all(folder.join("minipl")).ok()?;
    Some(folder.join("minipl/history"))
}

impl Editor {
    pub fn new(color: bool) -> Option<Editor> {
        let config = rustyline::Config::builder()
            .max_history_size(5000)
            .ok()?
            .completion_type(CompletionType::List);
        let config =
            config.color_mode(if color { ColorMode::Enabled } else { ColorMode::Disabled }).build();
        let (mut lines, history) = (rustyline::Editor::with_config(config).ok()?, history_file());
        lines.set_helper(Some(Assistant::default()));
        // There is none the first time.
        history.iter().for_each(|file| _ = lines.load_history(file));
        let type_ahead = TypeAhead::default();
        lines.bind_sequence(rustyline::Event::Any, type_ahead.handler());
        Some(Editor { lines, history, type_ahead })
    }

    /// Sets the names that Tab completes.
    pub fn offer(&mut self, mut names: Vec<String>) {
        names.lean_sort();
        names.dedup();
        self.lines.helper_mut().into_iter().for_each(|assistant| assistant.names = names.clone());
    }

    /// A line that begins as `start`, and what was typed after it before it was seen to end.
    pub fn line(&mut self, prompt: &str, start: &str) -> (Line, String) {
        let read = self.lines.readline_with_initial(prompt, (start, ""));
        if let Some((text, ahead)) = self.type_ahead.take() {
            return (Line::Text(text), ahead);
        }
        let line = match read {
            Ok(text) => Line::Text(text),
            Err(ReadlineError::Interrupted) => Line::Cancelled,
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                Line::Garbled
            }
            Err(_) => Line::End,
        };
        (line, String::new())
    }

    /// Saves at once, so that no way of ending the process loses it.
    pub fn remember(&mut self, entry: &str) {
        _ = self.lines.add_history_entry(entry);
        if let Some(file) = self.history.clone() {
            _ = self.save(&file);
        }
    }

    /// A full history is rewritten, so that is done to a copy, which then takes the file's place.
    fn save(&mut self, file: &Path) -> rustyline::Result<()> {
        if !file.exists() {
            return self.lines.append_history(file);
        }
        let change = |copy: &Path| {
            std::fs::copy(file, copy)?;
            self.lines.append_history(copy).map_err(io::Error::other)
        };
        Ok(crate::host::replace_file(file, change)?)
    }

    pub fn wish(&self) -> Wish {
        use console::Key;
        loop {
            return match console::Term::stdout().read_key_raw() {
                Ok(Key::Char(';' | ' ' | 'n' | 'r') | Key::Tab) => Wish::Next,
                Ok(Key::Char('a')) => Wish::All,
                Ok(
                    Key::Char('.' | 'c' | 'q' | '\u{4}') | Key::Enter | Key::Escape | Key::CtrlC,
                )
                | Err(_) => Wish::Stop,
                Ok(_) => continue,
            };
        }
    }

    pub fn width(&self) -> usize {
        console::Term::stdout().size().1.into()
    }
}
