//! Reports and quick fixes.

use crate::client::Client;
use serde_json::{Value, json};

const NONE: [&str; 0] = [];

#[test]
fn reports_follow_the_unsaved_text_in_utf16_columns() {
    let client = &mut Client::new(&[("a.pl", "a.\n")]);
    assert_eq!(client.reports(), NONE);
    client
        .edit("a.pl", "a.\r\nb('😀é', Lone) :- lenght([], 0).\r\nc :- maplist(lenght, [], _).\r\n");
    let unknown = ["a.pl:2:lenght([], 0) unknown-predicate", "a.pl:3:lenght unknown-predicate"];
    assert_eq!(client.reports(), ["a.pl:2:Lone singleton", unknown[0], unknown[1]]);
    let last = client.published.last().unwrap();
    assert_eq!((&last["version"], &last["diagnostics"][0]["severity"]), (&json!(3), &json!(2)));
    assert!(
        last["diagnostics"][1]["message"].as_str().unwrap().contains("did you mean `length/2`?")
    );

    let range = json!({"start": {"line": 1, "character": 9}, "end": {"line": 2, "character": 99}});
    let mut change = client.document("a.pl");
    change["contentChanges"] = json!([{"range": range, "text": "_)."}]);
    client.tell("textDocument/didChange", change);
    assert_eq!(client.reports(), NONE);
}

#[test]
fn a_file_is_seen_through_the_one_that_loads_it() {
    let main = ":- op(700, xfx, likes).\n:- ensure_loaded(parts/facts).\nshared.\ngo :- fact.\n";
    let client =
        &mut Client::new(&[("parts/facts.pl", "fact :- shared.\na likes b.\n"), ("main.pl", main)]);
    assert_eq!(client.reports(), NONE);
    client.edit("parts/facts.pl", "other :- shared.\n");
    assert_eq!(client.reports(), ["main.pl:4:fact unknown-predicate"]);
    client.tell("textDocument/didClose", client.document("parts/facts.pl"));
    assert_eq!(client.reports(), NONE);
}

#[test]
fn a_loaded_file_may_be_unsaved_or_change_on_the_disk() {
    let client =
        &mut Client::new(&[("main.pl", ":- [new, old].\ngo :- new, old.\n"), ("old.pl", "old.\n")]);
    assert!(client.reports()[0].ends_with("missing-file"));
    client.open("new.pl", "new.\n");
    assert_eq!(client.reports(), NONE);
    std::fs::write(client.folder.join("old.pl"), "old.\nold(X).\n").unwrap();
    client.tell("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_eq!(client.reports(), ["old.pl:2:X singleton"]);
}

#[test]
fn a_text_that_is_no_file_gets_reports() {
    let client = &mut Client::new(&[("a.pl", "")]);
    let item = json!({"uri": "untitled:Untitled-1", "version": 1, "text": "a(X)."});
    client.tell("textDocument/didOpen", json!({"textDocument": item}));
    client.ask("$/nothing", Value::Null);
    let sent = client.published.iter().rfind(|it| it["uri"] == "untitled:Untitled-1").unwrap();
    assert_eq!(sent["diagnostics"][0]["code"], "singleton");
}

#[test]
fn each_hint_that_is_an_edit_is_a_quick_fix() {
    let client = &mut Client::new(&[("a.pl", "")]);
    for (text, line, mended, is_preferred) in [
        ("a('😀', X) :- X <= 3.", 0, "a('😀', X) :- X =< 3.", true),
        ("a :- write(‘hi’).", 0, "a :- write('hi').", true),
        ("a(X) :- X mod 2 = 0.", 0, "a(X) :- X mod 2 =:= 0.", false),
        (
            "a :- wirte(1).\nb :- maplist(wirte, []).",
            1,
            "a :- wirte(1).\nb :- maplist(write, []).",
            false,
        ),
        ("% A.\na(1).\nb.\na(2).", 3, ":- discontiguous a/1.\n% A.\na(1).\nb.\na(2).", true),
    ] {
        client.edit("a.pl", text);
        let (mut params, at) = (client.document("a.pl"), json!({"line": line, "character": 0}));
        params["range"] = json!({"start": at, "end": at});
        let actions = client.ask("textDocument/codeAction", params);
        assert_eq!(actions.as_array().unwrap().len(), 1, "{actions}");
        assert_eq!(client.applied(&actions[0]["edit"]), [mended]);
        assert_eq!(actions[0]["isPreferred"], is_preferred);
    }
}
