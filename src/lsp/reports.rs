//! Reports as diagnostics, and their edits as quick fixes.

use super::documents::{self, range};
use super::{Answer, Server, parse, send};
use crate::analysis::Finding;
use crate::report::{Code, Severity};
use lsp_server::Notification;
use lsp_types::Range;
use serde_json::{Value, json};
use std::io;

/// A file with more is no Prolog, and an editor would crawl.
const MOST_IN_A_FILE: usize = 1000;

impl Server {
    /// Sends the reports, unless an edit comes first.
    pub(super) fn publish(&mut self) -> io::Result<()> {
        let Ok(files) = self.workspace.findings() else { return Ok(()) };
        self.has_news = false;
        let mut earlier = std::mem::take(&mut self.documents.reported);
        let publish = |params| {
            send(Notification { method: "textDocument/publishDiagnostics".into(), params })
        };
        for (path, findings) in files {
            let (uri, version) = (self.documents.uri(&path), self.documents.version(&path));
            if findings.is_empty() && version.is_none() {
                continue;
            }
            let diagnostics: Vec<_> =
                findings.iter().take(MOST_IN_A_FILE).map(|it| self.diagnostic(it)).collect();
            let mut params = json!({"uri": uri});
            params["diagnostics"] = diagnostics.into();
            if let Some(version) = version.filter(|version| version.is_number()) {
                params["version"] = version.clone();
            }
            publish(params)?;
            if earlier.get(&path) == Some(&uri) {
                earlier.remove(&path);
            }
            self.documents.reported.insert(path, uri);
        }
        earlier.into_values().try_for_each(|uri| publish(json!({"uri": uri, "diagnostics": []})))
    }

    fn diagnostic(&self, Finding { location, report }: &Finding) -> Value {
        let notes = report.label.iter().chain(&report.notes).map(|note| format!("\nnote: {note}"));
        let helps = report.helps.iter().map(|help| format!("\nhelp: {}", help.text));
        let mut diagnostic = json!({
            "range": range(location),
            "severity": if report.severity == Severity::Error { 1 } else { 2 },
            "code": report.code.name(),
            "source": "minipl",
            "message": report.title.clone() + &notes.chain(helps).collect::<String>(),
        });
        if report.code == Code::Unreachable {
            diagnostic["tags"] = json!([lsp_types::DiagnosticTag::UNNECESSARY]);
        }
        if !report.also.is_empty() {
            let places = report
                .also
                .iter()
                .filter_map(|&span| self.documents.location(&location.with_span(span)));
            diagnostic["relatedInformation"] =
                places.map(|it| json!({"location": it, "message": "and here"})).collect();
        }
        diagnostic
    }

    /// The fixes for the reports on the lines of a range.
    pub(super) fn quick_fixes(&mut self, params: &Value) -> Answer {
        let (path, asked): (_, Range) = (documents::named(params)?, parse(&params["range"])?);
        let kinds = params["context"]["only"].as_array();
        let is_wanted = kinds.is_none_or(|kinds| kinds.contains(&"quickfix".into()));
        let mut findings = self.workspace.analysis(&path)?.findings();
        findings.retain(|finding| is_wanted && finding.location.file.path == path);
        let mut actions = Vec::new();
        for finding in findings.iter().take(MOST_IN_A_FILE) {
            let Range { start, end } = range(&finding.location);
            let is_asked = start.line <= asked.end.line && asked.start.line <= end.line;
            for help in finding.report.helps.iter().filter(|_| is_asked) {
                let Some(edit) = &help.edit else { continue };
                let edits = [(finding.location.with_span(edit.span), edit.text.clone())];
                actions.push(json!({
                    "title": help.text,
                    "kind": "quickfix",
                    "diagnostics": [self.diagnostic(finding)],
                    "isPreferred": edit.is_safe,
                    "edit": self.documents.workspace_edit(&edits),
                }));
            }
        }
        Ok(actions.into())
    }
}
