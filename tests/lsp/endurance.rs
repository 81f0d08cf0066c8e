//! Whatever it is sent, the server stays alive and answers.

use crate::client::Client;
use serde_json::{Value, json};

const AT_A_PLACE: [&str; 10] = [
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "rename",
    "completion",
    "signatureHelp",
    "codeAction",
    "documentSymbol",
    "semanticTokens/full",
];

#[test]
fn it_starts_and_ends_as_the_protocol_says() {
    let client = &mut Client::start(&[]);
    assert_eq!(client.ask("workspace/symbol", json!({"query": ""}))["code"], -32002);
    assert_eq!(client.initialize()["serverInfo"]["name"], "minipl");
    assert_eq!(client.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(client.ask("workspace/symbol", json!({"query": ""}))["code"], -32600);
    client.tell("exit", Value::Null);
    assert_eq!(client.status(), Some(0));
    assert_eq!(Client::new(&[("a.pl", "")]).status(), Some(1));
}

#[test]
fn no_directive_has_an_effect_or_holds_it_up() {
    let text = ":- write(out), nl, format(user_error, err, []).\n:- open(made, write, _).\n:- shell('touch made').\n\
        :- read(_).\n:- [user].\n:- consult('/dev/stdin').\n:- include('/dev/stdin').\n:- halt.\n:- repeat, fail.\n\
        :- initialization(delete_file('a.pl')).\nlast(Lone).\n";
    let client = &mut Client::new(&[("a.pl", text)]);
    assert_eq!(client.reports().last().unwrap(), "a.pl:11:Lone singleton");
    let left: Vec<_> =
        client.folder.read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(left, ["a.pl"]);
}

#[test]
fn stale_work_is_dropped() {
    // To try each of these for its two seconds would outlast the client's patience.
    let endless = ":- repeat, numlist(1, 99999, L), msort(L, _), fail.\n".repeat(500);
    let client = &mut Client::new(&[("a.pl", &endless)]);
    let id = client.request("textDocument/hover", client.at("a.pl", "^repeat"));
    client.tell("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.response()["error"]["code"], -32800);
    client.request("textDocument/hover", client.at("a.pl", "^repeat"));
    client.edit("a.pl", "a(X).");
    assert_eq!(client.response()["error"]["code"], -32801);
    assert_eq!(client.reports(), ["a.pl:1:X singleton"]);
    assert_eq!(client.published.len(), 1);
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_an_answer() {
    let client = &mut Client::new(&[("a.pl", "a(X).")]);
    for (body, code, id) in [
        (&b"{\"id\": 1, "[..], -32700, Value::Null),
        (b"\xff\x00", -32700, Value::Null),
        (b"[]", -32600, Value::Null),
        (b"{\"id\": 7, \"method\": 3}", -32600, 7.into()),
        (b"{\"id\": \"x\", \"method\": \"textDocument/hover\"}", -32602, "x".into()),
        (b"{\"id\": 8, \"method\": \"no/such\"}", -32601, 8.into()),
    ] {
        client.write_body(body);
        let response = client.response();
        assert_eq!(
            (&response["error"]["code"], &response["id"]),
            (&code.into(), &id),
            "{response}"
        );
    }
    client.write(b"Content-Length: many\r\n\r\n{}");
    client.tell("textDocument/didChange", json!({"textDocument": 3}));
    let mut params = client.document("absent.pl");
    params["position"] = json!({"line": 4_000_000_000_u32, "character": 9});
    assert_eq!(client.ask("textDocument/hover", params), Value::Null);
    assert_eq!(client.reports(), ["a.pl:1:X singleton"]);
}

#[test]
fn binary_text_gets_reports() {
    let client = &mut Client::new(&[("a.pl", "")]);
    let params = json!({"textDocument": {"uri": client.uri("a.pl")}, "contentChanges": [{"text": "\0ELF@"}]});
    let body = json!({"method": "textDocument/didChange", "params": params}).to_string();
    let (before, after) = body.split_once('@').unwrap();
    client.write_body(&[before.as_bytes(), b"\xff\xc3", after.as_bytes()].concat());
    client.ask("$/nothing", Value::Null);
    assert_eq!(client.published.last().unwrap()["diagnostics"][0]["code"], "syntax");
}

#[test]
fn every_request_is_answered_at_every_keystroke() {
    let text = "#!/é\n:- module(m, ['é'//1, op(200, xfy, ::)]).\n%! 'é'(X)// is det.\n\
        'é'(X), \"😀\" --> (m:a), {X = _{k:0'a}.k}. /* c */\n:- table(a(_, po(b/2))).\na([_|T], -1), T => !.\n";
    let client = &mut Client::new(&[("a.pl", "")]);
    for (end, _) in text.char_indices() {
        client.edit("a.pl", &text[..end]);
        let mut params = client.at("a.pl", &format!("{}^", &text[..end]));
        params["range"] = json!({"start": params["position"], "end": params["position"]});
        params["newName"] = "new".into();
        for method in AT_A_PLACE {
            let answer = client.ask(&format!("textDocument/{method}"), params.clone());
            assert!(answer.get("code").is_none() || method == "rename", "{answer}");
        }
    }
}
