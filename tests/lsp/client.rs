//! An editor, as far as the tests need one.

use crate::support::minipl;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

pub struct Client {
    _temporary: tempfile::TempDir,
    pub folder: PathBuf,
    server: Child,
    messages: Receiver<Value>,
    count: u32,
    /// The open texts, by name.
    texts: BTreeMap<String, String>,
    /// The parameters of each `publishDiagnostics`.
    pub published: Vec<Value>,
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

impl Client {
    /// A server that is yet to be initialized, in a folder with these `files`.
    pub fn start(files: &[(&str, &str)]) -> Client {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().canonicalize().unwrap().join("my é");
        std::fs::create_dir(&folder).unwrap();
        for (name, text) in files {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), text).unwrap();
        }
        let mut command = minipl(&folder);
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length =
                    header.strip_prefix("Content-Length: ").expect("only messages are written");
                let mut body = vec![0; 2 + length.trim().parse::<usize>().unwrap()];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice::<Value>(&body).unwrap());
                header.clear();
            }
        });
        let (texts, published) = Default::default();
        Client { _temporary: temporary, folder, server, messages, count: 0, texts, published }
    }

    /// The first of the `files` is open.
    pub fn new(files: &[(&str, &str)]) -> Client {
        let mut client = Client::start(files);
        client.initialize();
        client.open(files[0].0, files[0].1);
        client
    }

    pub fn initialize(&mut self) -> Value {
        let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}});
        let result =
            self.ask("initialize", json!({"rootUri": self.uri(""), "capabilities": capabilities}));
        self.tell("initialized", json!({}));
        result
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.folder.display()).replace("my é", "my%20%C3%A9")
    }

    fn name(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).expect(uri).into()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn write_body(&mut self, body: &[u8]) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.write_body(
            json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes(),
        );
    }

    /// Sends a request, and gives its id.
    pub fn request(&mut self, method: &str, params: Value) -> u32 {
        self.count += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params});
        self.write_body(request.to_string().as_bytes());
        self.count
    }

    pub fn response(&mut self) -> Value {
        loop {
            let message =
                self.messages.recv_timeout(Duration::from_secs(120)).expect("the server answers");
            match message["method"].as_str() {
                Some("textDocument/publishDiagnostics") => {
                    self.published.push(message["params"].clone())
                }
                Some(_) => {}
                None => return message,
            }
        }
    }

    /// The result, or else the error.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let (id, response) = (self.request(method, params), self.response());
        assert_eq!(response["id"], id);
        response.get("result").unwrap_or(&response["error"]).clone()
    }

    pub fn status(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let item =
            json!({"uri": self.uri(name), "languageId": "prolog", "version": 0, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn edit(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        self.count += 1;
        let document = json!({"uri": self.uri(name), "version": self.count});
        self.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        );
    }

    pub fn text(&self, name: &str) -> String {
        self.texts
            .get(name)
            .cloned()
            .unwrap_or_else(|| std::fs::read_to_string(self.folder.join(name)).unwrap())
    }

    /// What the editor shows now, as `place code`.
    pub fn reports(&mut self) -> Vec<String> {
        // Reports are sent before the next request is taken.
        self.ask("$/nothing", Value::Null);
        let latest: BTreeMap<_, _> =
            self.published.iter().map(|it| (it["uri"].as_str(), it)).collect();
        let mut shown = Vec::new();
        for file in latest.into_values() {
            for report in file["diagnostics"].as_array().unwrap() {
                let place = self.place(&json!({"uri": file["uri"], "range": report["range"]}));
                shown.push(format!("{place} {}", report["code"].as_str().unwrap()));
            }
        }
        shown
    }

    pub fn document(&self, name: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}})
    }

    /// The parameters for the place of the `^` in `marked`, which is a part of the file's text.
    pub fn at(&self, name: &str, marked: &str) -> Value {
        let text = self.text(name);
        let before =
            &text[..text.find(&marked.replace('^', "")).expect(marked) + marked.find('^').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let mut params = self.document(name);
        params["position"] = json!({"line": before.matches('\n').count(), "character": character});
        params
    }

    pub fn ask_at(&mut self, method: &str, name: &str, marked: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), self.at(name, marked))
    }

    /// `file:line:text`.
    pub fn place(&self, location: &Value) -> String {
        let (name, range) = (self.name(location["uri"].as_str().unwrap()), &location["range"]);
        let (text, line) = (self.text(&name), range["start"]["line"].as_u64().unwrap() + 1);
        format!("{name}:{line}:{}", &text[bytes(&text, range)])
    }

    pub fn places(&self, locations: &Value) -> Vec<String> {
        locations.as_array().unwrap().iter().map(|location| self.place(location)).collect()
    }

    /// The new text of each file that a workspace edit changes.
    pub fn applied(&self, edit: &Value) -> Vec<String> {
        let apply = |(uri, edits): (&String, &Value)| {
            let mut text = self.text(&self.name(uri));
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
            }
            text
        };
        edit["changes"].as_object().unwrap_or_else(|| panic!("{edit}")).iter().map(apply).collect()
    }
}

pub fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let [start, end] = ["start", "end"].map(|end| {
        let [line, column] =
            ["line", "character"].map(|key| range[end][key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<_> = text[start..].encode_utf16().take(column).collect();
        start + String::from_utf16(&units).unwrap().len()
    });
    start..end
}
