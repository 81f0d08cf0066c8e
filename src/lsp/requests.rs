//! The answer to each question about a text.

use super::documents::{self, range};
use super::{Answer, Refusal, Server, parse, wording};
use crate::analysis::{Cancelled, Completion, Cursor, Outline, Position, Token, TokenKind};
use lsp_server::ErrorCode;
use lsp_types::{CompletionItemKind, DocumentHighlightKind, SymbolKind, TextEdit};
use serde_json::{Value, json};
use std::path::Path;

/// A client asks again as the query grows.
const MOST_SYMBOLS: usize = 1000;

impl From<Cancelled> for Refusal {
    fn from(_: Cancelled) -> Refusal {
        Refusal(ErrorCode::ContentModified, "the text has changed".into())
    }
}

fn failed(cause: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, cause)
}

impl Server {
    pub(super) fn answer(&mut self, method: &str, params: &Value) -> Answer {
        let at_cursor: fn(&mut Server, &Path, &Cursor, &Value) -> Answer = match method {
            "textDocument/codeAction" => return self.quick_fixes(params),
            "textDocument/documentSymbol" => {
                let path = documents::named(params)?;
                let outline = self.workspace.analysis(&path)?.outline(&path);
                return Ok(self.symbols(&outline));
            }
            "textDocument/semanticTokens/full" => {
                let path = documents::named(params)?;
                return Ok(encoded(&self.workspace.analysis(&path)?.tokens(&path)));
            }
            "workspace/symbol" => {
                let found = self.workspace.symbols(&parse::<String>(&params["query"])?)?;
                return Ok(self.symbols(&found[..found.len().min(MOST_SYMBOLS)]));
            }
            "textDocument/completion" => Server::completion,
            "textDocument/definition" => Server::definition,
            "textDocument/documentHighlight" => Server::highlights,
            "textDocument/hover" => Server::hover,
            "textDocument/prepareRename" => Server::prepare_rename,
            "textDocument/references" => Server::references,
            "textDocument/rename" => Server::rename,
            "textDocument/signatureHelp" => Server::signature_help,
            _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("there is no `{method}`"))),
        };
        let (path, position) =
            (documents::named(params)?, documents::position(parse(&params["position"])?));
        match self.workspace.analysis(&path)?.cursor(&path, position) {
            Some(cursor) => at_cursor(self, &path, &cursor, params),
            None => Ok(Value::Null),
        }
    }

    fn symbols(&self, outlines: &[Outline]) -> Value {
        let symbol = |Outline { indicator, module, location }: &Outline| {
            let location = self.documents.location(location)?;
            let mut symbol =
                json!({"name": indicator, "kind": SymbolKind::FUNCTION, "location": location});
            module.iter().for_each(|module| symbol["containerName"] = json!(module));
            Some(symbol)
        };
        outlines.iter().filter_map(symbol).collect()
    }

    fn hover(&mut self, path: &Path, cursor: &Cursor, _: &Value) -> Answer {
        let Some((name, found)) = self.workspace.analysis(path)?.describe(cursor) else {
            return Ok(Value::Null);
        };
        Ok(json!({"contents": wording::whole(&found, self.takes_markdown), "range": range(&name)}))
    }

    fn definition(&mut self, path: &Path, cursor: &Cursor, _: &Value) -> Answer {
        let places = self.workspace.analysis(path)?.definitions(cursor);
        Ok(places.iter().filter_map(|place| self.documents.location(place)).collect())
    }

    fn references(&mut self, _: &Path, cursor: &Cursor, params: &Value) -> Answer {
        let mut found = self.workspace.references(cursor)?;
        found.retain(|it| !it.is_definition || params["context"]["includeDeclaration"] != false);
        Ok(found.iter().filter_map(|it| self.documents.location(&it.location)).collect())
    }

    fn highlights(&mut self, path: &Path, cursor: &Cursor, _: &Value) -> Answer {
        let found = self.workspace.analysis(path)?.references_at(cursor).into_iter();
        let highlights = found.filter(|it| it.location.file.path == path).map(|it| {
            let kind = if it.is_definition {
                DocumentHighlightKind::WRITE
            } else {
                DocumentHighlightKind::READ
            };
            json!({"range": range(&it.location), "kind": kind})
        });
        Ok(highlights.collect())
    }

    fn prepare_rename(&mut self, path: &Path, cursor: &Cursor, _: &Value) -> Answer {
        Ok(json!(range(&self.workspace.analysis(path)?.renamable(cursor).map_err(failed)?)))
    }

    fn rename(&mut self, path: &Path, cursor: &Cursor, params: &Value) -> Answer {
        self.prepare_rename(path, cursor, params)?;
        let new: String = parse(&params["newName"])?;
        let edits = self.workspace.rename(cursor, new.trim())?.map_err(failed)?;
        Ok(self.documents.workspace_edit(&edits))
    }

    fn completion(&mut self, path: &Path, cursor: &Cursor, _: &Value) -> Answer {
        let Some(found) = self.workspace.analysis(path)?.completions(cursor) else {
            return Ok(Value::Null);
        };
        let replaced = range(&found.replaced);
        let item = |(completion, rank): (&Completion, usize)| {
            let (label, text, kind) = match completion {
                Completion::Name(it) => (&it.indicator, &it.name, CompletionItemKind::FUNCTION),
                Completion::Variable(name) => (name, name, CompletionItemKind::VARIABLE),
                Completion::Library(name) => (name, name, CompletionItemKind::MODULE),
            };
            let mut item = json!({
                "label": label,
                "kind": kind,
                "filterText": text.trim_matches('\''),
                "sortText": format!("{rank:03}"),
                "textEdit": TextEdit::new(replaced, text.clone()),
            });
            if let Completion::Name(description) = completion {
                item["detail"] = json!(description.usage);
                item["documentation"] = wording::text(description, self.takes_markdown);
            }
            item
        };
        let items: Value = found.items.iter().zip(0..).map(item).collect();
        Ok(json!({"isIncomplete": found.has_more, "items": items}))
    }

    fn signature_help(&mut self, path: &Path, cursor: &Cursor, _: &Value) -> Answer {
        let Some(found) = self.workspace.analysis(path)?.signatures(cursor) else {
            return Ok(Value::Null);
        };
        let signatures: Value =
            found.candidates.iter().map(|it| wording::signature(it, self.takes_markdown)).collect();
        Ok(
            json!({"signatures": signatures, "activeSignature": found.best, "activeParameter": found.argument}),
        )
    }
}

/// Five numbers for each. The types and modifiers are those of the legend in `capabilities.json`.
fn encoded(tokens: &[Token]) -> Value {
    let (mut last, mut data) = (Position::default(), Vec::new());
    for &Token { kind, start, length } in tokens {
        let (kind, modifiers) = match kind {
            TokenKind::Comment => (0, 0),
            TokenKind::Text => (1, 0),
            TokenKind::Number => (2, 0),
            TokenKind::Variable => (3, 0),
            TokenKind::Operator => (4, 0),
            TokenKind::Atom => (5, 0),
            TokenKind::Functor => (6, 0),
            TokenKind::Module => (7, 0),
            TokenKind::Predicate => (8, 0),
            TokenKind::Head => (8, 0b01),
            TokenKind::Provided => (8, 0b10),
        };
        let column = start.column - if start.line == last.line { last.column } else { 0 };
        data.extend([start.line - last.line, column, length, kind, modifiers].map(Value::from));
        last = start;
    }
    Value::from_iter([("data", data)])
}
