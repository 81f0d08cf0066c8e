//! The language server: `analysis/` by the Language Server Protocol, on the standard streams.
//!
//! One thread reads messages into an inbox. The other takes them in order, and reports whenever no
//! edit is waiting. An analysis that lasts looks into the inbox, and gives up if it is stale.

mod documents;
mod inbox;
mod reports;
mod requests;
mod wording;

use crate::analysis::Workspace;
use crate::machine::Machine;
use documents::Documents;
use inbox::{Inbox, Letter};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

/// Why a request has no result.
struct Refusal(ErrorCode, String);

type Answer = Result<Value, Refusal>;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    Serving,
    ShutDown,
}

struct Server {
    inbox: Arc<Inbox>,
    stage: Stage,
    workspace: Workspace,
    documents: Documents,
    /// Whether the reports that were sent may be out of date.
    has_news: bool,
    takes_markdown: bool,
    can_watch_files: bool,
}

/// Serves until the client says to exit, or goes away.
pub fn serve(new_machine: Box<dyn Fn() -> Machine>) -> ExitCode {
    let inbox = Inbox::of_standard_input();
    let watched = inbox.clone();
    let workspace = Workspace::new(Box::new(move || watched.watching(new_machine())));
    let mut server = Server {
        inbox,
        stage: Stage::Waiting,
        workspace,
        documents: Documents::default(),
        has_news: false,
        takes_markdown: false,
        can_watch_files: false,
    };
    let is_orderly = server.run().is_ok() && server.stage == Stage::ShutDown;
    if is_orderly { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::BufWriter::new(io::stdout().lock()))
}

fn parse<T: DeserializeOwned>(params: &Value) -> Result<T, Refusal> {
    T::deserialize(params).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
}

impl Server {
    fn run(&mut self) -> io::Result<()> {
        loop {
            if self.has_news && self.stage == Stage::Serving && !self.inbox.has_edit() {
                self.inbox.begin(None);
                self.publish()?;
            }
            match self.inbox.next() {
                Letter::End => return Ok(()),
                Letter::Message(Message::Notification(it)) if it.method == "exit" => return Ok(()),
                Letter::Message(Message::Notification(notification)) => self.hear(&notification)?,
                Letter::Message(Message::Request(request)) => self.reply(request)?,
                Letter::Message(Message::Response(_)) => {}
                Letter::Garbled { id, code, cause } => {
                    // A `Response` must have an id, and this may have none.
                    let error = json!({"code": code as i32, "message": cause});
                    let text = json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string();
                    write!(io::stdout(), "Content-Length: {}\r\n\r\n{text}", text.len())?;
                    io::stdout().flush()?;
                }
            }
        }
    }

    fn reply(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        self.inbox.begin(Some(id.clone()));
        let refusal = |code, cause: &str| Err(Refusal(code, cause.into()));
        let answer = match (self.stage, &*method) {
            (Stage::Waiting, "initialize") => Ok(self.initialize(&params)),
            (Stage::Waiting, _) => {
                refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Stage::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "initialize") => {
                refusal(ErrorCode::InvalidRequest, "the server is initialized already")
            }
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            _ => self.answer(&method, &params),
        };
        send(match answer {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err(Refusal(ErrorCode::ContentModified, _)) if self.inbox.is_cancelled(&id) => {
                Response::new_err(id, ErrorCode::RequestCanceled as i32, "cancelled".into())
            }
            Err(Refusal(code, cause)) => Response::new_err(id, code as i32, cause),
        })
    }

    /// The parameters are looked into and not parsed, as their type is huge and little of it counts.
    fn initialize(&mut self, params: &Value) -> Value {
        self.stage = Stage::Serving;
        let at = |pointer| params.pointer(pointer).unwrap_or(&Value::Null);
        let formats = at("/capabilities/textDocument/hover/contentFormat").as_array();
        self.takes_markdown = formats.is_some_and(|formats| formats.contains(&"markdown".into()));
        self.can_watch_files =
            at("/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration") == true;
        self.set_folders(&json!([{"uri": at("/rootUri")}]), true);
        self.set_folders(at("/workspaceFolders"), true);
        let mut result: Value =
            serde_json::from_str(include_str!("capabilities.json")).expect("it is JSON");
        result["serverInfo"]["version"] = env!("CARGO_PKG_VERSION").into();
        result
    }

    fn set_folders(&mut self, folders: &Value, is_included: bool) {
        let names = folders.as_array().into_iter().flatten().filter_map(|it| it["uri"].as_str());
        names.for_each(|uri| self.workspace.set_folder(documents::path_of(uri), is_included));
    }

    fn hear(&mut self, Notification { method, params }: &Notification) -> io::Result<()> {
        if self.stage != Stage::Serving {
            return Ok(());
        }
        let heard = match &**method {
            "initialized" if self.can_watch_files => {
                let options = json!({"watchers": [{"globPattern": "**/*.{pl,plt,pro,prolog}"}]});
                let method = "workspace/didChangeWatchedFiles";
                let params = json!({"registrations": [{"id": method, "method": method, "registerOptions": options}]});
                return send(Request {
                    id: 0.into(),
                    method: "client/registerCapability".into(),
                    params,
                });
            }
            "textDocument/didOpen" => self.open(params),
            "textDocument/didChange" => self.change(params),
            "textDocument/didClose" => self.close(params),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.workspace.forget_disk();
                Ok(())
            }
            "workspace/didChangeWorkspaceFolders" => {
                self.set_folders(&params["event"]["removed"], false);
                self.set_folders(&params["event"]["added"], true);
                Ok(())
            }
            _ => return Ok(()),
        };
        self.has_news = true;
        let Err(Refusal(_, cause)) = heard else { return Ok(()) };
        let params = json!({"type": 1, "message": format!("{method} was ignored: {cause}")});
        send(Notification { method: "window/logMessage".into(), params })
    }
}
