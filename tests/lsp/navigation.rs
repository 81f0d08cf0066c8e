//! Hover, definitions, references, renames and symbols.

use crate::client::Client;
use serde_json::{Value, json};

const SHOP: &str = "\
:- module(shop, [price/2, order//1]).
:- table price/2.
:- discontiguous(price/2), dynamic(sold/1).

%!  price(?Item, -Cents:between(1,99)) is nondet.
%   What an Item costs. ```<b>
price(tea, 2).
price(cake, 5).
price(price).

% One item
% at a time.
order([Item|Items]) --> [Item], { price(Item, _) }, order(Items).
order([]) --> [].
";
const MAIN: &str = "\
:- use_module(shop, [price/2, order//1]).
total(Items, Total) :- maplist(price, Items, Prices), sum_list(Prices, Total).
cheap(X) :- \\+ (shop:price(X, P), P > 3), twice(price(X, _)), call(price(X), _), X \\== price.
twice(G) :- G, G.
parse(Words) :- phrase(order(_), Words), assertz((seen :- price(_, _))), shop:sold(_).
";
const OTHER: &str =
    ":- use_module(shop, [price/2 as cost_of]).\nprice(1, 2).\ngo :- cost_of(_, _), price(_, _).\n";

fn shop() -> Client {
    Client::new(&[("main.pl", MAIN), ("other.pl", OTHER), ("shop.pl", SHOP)])
}

fn rename(client: &mut Client, name: &str, marked: &str, new: &str) -> Value {
    let mut params = client.at(name, marked);
    params["newName"] = new.into();
    client.ask("textDocument/rename", params)
}

#[test]
fn hover_shows_the_programs_comments_and_the_manual() {
    let client = &mut shop();
    let mut hover = |marked| client.ask_at("hover", "main.pl", marked)["contents"]["value"].clone();
    assert_eq!(
        hover("maplist(pr^ice"),
        "````prolog\nprice(?Item, -Cents:between(1,99)) is nondet  % shop.pl\n% What an Item costs. ```<b>\n````"
    );
    assert_eq!(
        hover("(^order(_)"),
        "```prolog\norder([Item|Items])//  % shop.pl\n% One item\n% at a time.\n```"
    );
    assert!(hover("^sum_list").as_str().unwrap().contains("% library(lists)"));
    assert!(
        hover("^assertz").as_str().unwrap().starts_with("```prolog\nassertz(Clause)  % built in")
    );
    assert_eq!(hover("== ^price"), Value::Null);
}

#[test]
fn definitions_are_found_across_files() {
    let client = &mut shop();
    for (marked, place) in [
        ("maplist(^price", "shop.pl:7:price"),
        ("phrase(order^(", "shop.pl:13:order"),
        ("shop:^sold", "shop.pl:3:sold"),
        ("sum_list(^Prices", "main.pl:2:Prices"),
        ("use_module(^shop", "shop.pl:1:"),
    ] {
        let found = client.ask_at("definition", "main.pl", marked);
        assert_eq!(client.places(&found), [place]);
    }
    assert_eq!(client.ask_at("definition", "main.pl", "^sum_list"), json!([]));
}

#[test]
fn references_reach_every_program_that_shares_the_predicate() {
    let client = &mut shop();
    let mut params = client.at("main.pl", "maplist(^price");
    params["context"] = json!({"includeDeclaration": false});
    let found = client.ask("textDocument/references", params);
    assert_eq!(
        client.places(&found).join(" ").replace(":price", "").replace(".pl", ""),
        "main:1 main:2 main:3 main:3 main:3 main:5 other:1 other:1:cost_of other:3:cost_of \
         shop:1 shop:2 shop:3 shop:13"
    );
    let marked = client.ask_at("documentHighlight", "main.pl", "twice(^G)");
    assert_eq!(
        marked.as_array().unwrap().iter().map(|it| &it["kind"]).collect::<Vec<_>>(),
        [3, 2, 2]
    );
}

#[test]
fn a_rename_changes_the_predicate_and_nothing_else_of_that_name() {
    let client = &mut shop();
    let edit = rename(client, "main.pl", "call(^price", "cost");
    assert_eq!(
        client.applied(&edit),
        [
            MAIN.replace("price", "cost").replace("== cost", "== price"),
            OTHER.replace("price/2", "cost/2"),
            SHOP.replace("price", "cost").replace("cost(cost)", "price(price)"),
        ]
    );
    let edit = rename(client, "shop.pl", "^order([]", "'an order'");
    assert_eq!(client.applied(&edit), [MAIN, SHOP].map(|text| text.replace("order", "'an order'")));
    let edit = rename(client, "main.pl", "total(^Items", "Basket");
    assert_eq!(client.applied(&edit), [MAIN.replace("Items", "Basket")]);
}

#[test]
fn a_rename_that_would_break_the_program_is_refused() {
    let text = ":- op(700, xfx, likes).\na likes b.\np(X, Y) :- q(X), length(Y, _).\nq(1).\nr(1).\ns(1).\nt :- s(.\n";
    let client = &mut Client::new(&[("a.pl", text)]);
    for (marked, new, reason) in [
        ("^q(1)", "r", "`r/1` means another predicate"),
        ("^q(1)", "write", "`write/1` means another predicate"),
        ("^q(1)", "Big", "lower-case"),
        ("^length", "size", "not the program's own"),
        ("a ^likes", "loves", "written as an operator at a.pl:2"),
        ("^s(1)", "u", "syntax error first, in the clause at a.pl:7"),
        ("p(^X", "Y", "has a variable `Y` already"),
        ("p(^X", "x", "capital letter"),
        ("likes ^b", "c", "only a predicate or a variable"),
    ] {
        let refusal = rename(client, "a.pl", marked, new);
        assert!(refusal["message"].as_str().is_some_and(|it| it.contains(reason)), "{refusal}");
    }
    assert_eq!(
        client.ask_at("prepareRename", "a.pl", "^q(1)")["end"],
        json!({"line": 3, "character": 1})
    );
}

#[test]
fn symbols_are_listed_for_a_file_and_for_the_workspace() {
    let client = &mut shop();
    let listed = |client: &Client, symbols: Value| -> Vec<String> {
        let shown = |it: &Value| {
            format!("{} {}", it["name"].as_str().unwrap(), client.place(&it["location"]))
        };
        symbols.as_array().unwrap().iter().map(shown).collect()
    };
    let symbols = client.ask("textDocument/documentSymbol", client.document("shop.pl"));
    let order = format!("order//1 shop.pl:13:{}", SHOP[SHOP.find("order([").unwrap()..].trim());
    let price = "price/2 shop.pl:7:price(tea, 2).\nprice(cake, 5).";
    assert_eq!(
        listed(client, symbols),
        ["sold/1 shop.pl:3:sold", price, "price/1 shop.pl:9:price(price).", &order]
    );
    let symbols = client.ask("workspace/symbol", json!({"query": "Prc/2"}));
    assert_eq!(listed(client, symbols), ["price/2 other.pl:2:price(1, 2).", price]);
}
