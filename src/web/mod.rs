//! The engine of the playground: a machine in a web worker, which talks with its page in JSON.
//!
//! `playground/src/engine/protocol.ts` describes the messages.

mod assist;
mod browser;
mod folder;
#[allow(unsafe_code)]
mod page;
mod run;
mod shown;

use browser::Browser;
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;

/// What messages call the editor's text.
const PROGRAM: &str = "program.pl";

#[derive(Deserialize)]
struct Request {
    seed: u64,
    /// The bytes of each follow, as a message of their own. One of them is the program.
    files: Vec<String>,
    task: Task,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Task {
    Run(run::Query),
    Ask(assist::Question),
}

/// Hears one request, and carries it out.
fn serve() {
    std::panic::set_hook(Box::new(|panic| {
        page::tell(&json!({"type": "panic", "text": panic.to_string()}));
    }));
    let Request { seed, files, task } = page::hear();
    let browser = Arc::new(Browser::new(seed));
    for name in files {
        browser.folder.add(name.as_ref(), page::hear_bytes());
    }
    match task {
        Task::Run(query) => run::run(browser, query),
        Task::Ask(question) => {
            page::tell(&json!({"type": "found", "found": assist::answer(browser, question)}));
        }
    }
}
