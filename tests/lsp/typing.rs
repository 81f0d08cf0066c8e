//! Completion, signature help and semantic tokens, on text that is half typed.

use crate::client::{Client, bytes};
use serde_json::{Value, json};

const PROGRAM: &str = "%!  sum_prices(+Items, -Total) is det.\nsum_prices(_, 0).\n";

/// The answer at the end of `typed`, which has more of the program below it.
fn at_end(client: &mut Client, method: &str, typed: &str) -> Value {
    client.edit("a.pl", &format!("{PROGRAM}{typed}\n\nlast.\n"));
    client.ask_at(method, "a.pl", &format!("{typed}^\n\nlast"))
}

#[test]
fn completion_offers_what_fits_the_place() {
    let client = &mut Client::new(&[("a.pl", "")]);
    for (typed, expected) in [
        ("go :- sum_", "sum_prices/2 sum_list/2"),
        ("go(Item, Items, Other) :- write(It", "Item Items"),
        ("go(X) :- X is ceil", "ceiling/2 ceil/1 ceiling/1"),
        (":- use_module(library(dcg/b", "dcg/basics"),
        ("go :- random_labe", ""),
        (":- use_module(library(clpb)).\ngo :- random_labe", "random_labeling/2"),
        ("go :- write('sum_", ""),
        ("% sum_", ""),
        ("% a ", ""),
    ] {
        let found = at_end(client, "completion", typed);
        let labels =
            found["items"].as_array().into_iter().flatten().map(|it| it["label"].as_str().unwrap());
        assert_eq!(labels.collect::<Vec<_>>().join(" "), expected, "{typed}");
    }
    let first = &at_end(client, "completion", "go :- sum_")["items"][0];
    let text = client.text("a.pl");
    assert_eq!(&text[bytes(&text, &first["textEdit"]["range"])], "sum_");
    assert_eq!(
        [&first["textEdit"]["newText"], &first["detail"]],
        ["sum_prices", "sum_prices(+Items, -Total) is det"]
    );
}

#[test]
fn signature_help_marks_the_argument_that_is_being_typed() {
    let client = &mut Client::new(&[("a.pl", "")]);
    for (typed, label, argument) in [
        ("go :- sum_prices(", "sum_prices(+Items, -Total)", "+Items"),
        ("go :- sum_prices([a, 'b,', f(c, d)], point(1, ", "sum_prices(+Items, -Total)", "-Total"),
        (
            "go :- format(user_error, \"~w\", ",
            "format(Destination, Format, Arguments)",
            "Arguments",
        ),
    ] {
        let help = at_end(client, "signatureHelp", typed);
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let signature = &help["signatures"][number(&help["activeSignature"])];
        let range = &signature["parameters"][number(&help["activeParameter"])]["label"];
        assert_eq!(signature["label"], label);
        assert_eq!(&label[number(&range[0])..number(&range[1])], argument);
    }
    assert_eq!(at_end(client, "signatureHelp", "go :- sum_prices(a, b), "), Value::Null);
}

#[test]
fn tokens_know_the_operators_of_their_place() {
    let text = "f(likes, \"😀\") :- g(1). /* a\nb */\n:- op(700, xfx, likes).\nf(X likes y, h(_)) :- nl, user:f(X, 'open\n";
    let client = &mut Client::start(&[]);
    let legend = client.initialize()["capabilities"]["semanticTokensProvider"]["legend"].clone();
    client.open("a.pl", text);
    let data =
        client.ask("textDocument/semanticTokens/full", client.document("a.pl"))["data"].clone();
    let (mut line, mut column, mut shown) = (0, 0, Vec::new());
    for token in serde_json::from_value::<Vec<usize>>(data).unwrap().chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let range = json!({"start": {"line": line, "character": column}, "end": {"line": line, "character": column + token[2]}});
        let kind = legend["tokenTypes"][token[3]].as_str().unwrap();
        shown.push(format!("{}={kind}{}", &text[bytes(text, &range)], ["", "!", "*"][token[4]]));
    }
    assert_eq!(
        shown.join(" "),
        "f=function! likes=enumMember \"😀\"=string :-=operator g=function 1=number /* a=comment b */=comment \
         :-=operator op=function* 700=number xfx=enumMember likes=enumMember \
         f=struct X=variable likes=operator y=enumMember h=struct _=variable :-=operator nl=enumMember \
         user=namespace :=operator f=struct X=variable 'open=string"
    );
}
