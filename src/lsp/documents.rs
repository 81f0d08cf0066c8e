//! The open texts, and the protocol's names for files and places.

use super::{Refusal, Server, parse};
use crate::analysis::{Location, Position};
use crate::host::System;
use crate::load::full_path;
use crate::term::Map;
use lsp_types::{Range, TextEdit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'~');

struct Document {
    /// As the client writes it, which may be through a link.
    uri: String,
    version: Value,
    has_dos_lines: bool,
}

#[derive(Default)]
pub struct Documents {
    open: Map<PathBuf, Document>,
    /// The files that the client has reports for, and what it was told they are called.
    pub reported: Map<PathBuf, String>,
}

/// A text that is no file, such as `untitled:1`, gets a name in the working folder.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file:") else {
        return full_path(
            &System::default(),
            Path::new(&percent_encode(uri.as_bytes(), NON_ALPHANUMERIC).to_string()),
        );
    };
    let rest = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8_lossy();
    full_path(
        &System::default(),
        Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path }),
    )
}

/// The file that `params` are about.
pub fn named(params: &Value) -> Result<PathBuf, Refusal> {
    parse(&params["textDocument"]["uri"]).map(|uri: String| path_of(&uri))
}

pub fn position(position: lsp_types::Position) -> Position {
    Position { line: position.line, column: position.character }
}

pub fn range(location: &Location) -> Range {
    let [start, end] = location.range().map(|it| lsp_types::Position::new(it.line, it.column));
    Range { start, end }
}

impl Documents {
    pub fn uri(&self, path: &Path) -> String {
        if let Some(document) = self.open.get(path) {
            return document.uri.clone();
        }
        let mut name = path.to_string_lossy().into_owned();
        if cfg!(windows) {
            name = format!("/{}", name.trim_start_matches(r"\\?\").replace('\\', "/"));
        }
        format!("file://{}", percent_encode(name.as_bytes(), ESCAPED))
    }

    /// There is one only for a file that is open.
    pub fn version(&self, path: &Path) -> Option<&Value> {
        self.open.get(path).map(|document| &document.version)
    }

    /// There is none for a bundled program, which no editor can open.
    pub fn location(&self, location: &Location) -> Option<Value> {
        let path = Some(&location.file.path).filter(|path| path.is_absolute())?;
        Some(json!({"uri": self.uri(path), "range": range(location)}))
    }

    pub fn workspace_edit(&self, edits: &[(Location, String)]) -> Value {
        let mut changes = serde_json::Map::new();
        for edits in edits.chunk_by(|one, next| one.0.file.path == next.0.file.path) {
            let path = &edits[0].0.file.path;
            let line_end =
                if self.open.get(path).is_some_and(|it| it.has_dos_lines) { "\r\n" } else { "\n" };
            let edit = |(place, text): &(Location, String)| {
                TextEdit::new(range(place), text.replace('\n', line_end))
            };
            changes.insert(self.uri(path), json!(edits.iter().map(edit).collect::<Vec<_>>()));
        }
        json!({"changes": changes})
    }
}

impl Server {
    pub(super) fn open(&mut self, params: &Value) -> Result<(), Refusal> {
        let (path, item) = (named(params)?, &params["textDocument"]);
        let text: String = parse(&item["text"])?;
        self.workspace.edit(&path, None, &text);
        let (uri, version) = (parse(&item["uri"])?, item["version"].clone());
        self.documents
            .open
            .insert(path, Document { uri, version, has_dos_lines: text.contains("\r\n") });
        Ok(())
    }

    pub(super) fn change(&mut self, params: &Value) -> Result<(), Refusal> {
        let path = named(params)?;
        let changes: Vec<lsp_types::TextDocumentContentChangeEvent> =
            parse(&params["contentChanges"])?;
        let Some(document) = self.documents.open.get_mut(&path) else {
            return Err(Refusal(
                lsp_server::ErrorCode::InvalidParams,
                "the text is not open".into(),
            ));
        };
        document.version = params["textDocument"]["version"].clone();
        for change in changes {
            let range = change.range.map(|range| [range.start, range.end].map(position));
            self.workspace.edit(&path, range, &change.text);
        }
        Ok(())
    }

    pub(super) fn close(&mut self, params: &Value) -> Result<(), Refusal> {
        let path = named(params)?;
        self.documents.open.remove(&path);
        self.workspace.close(&path);
        Ok(())
    }
}
