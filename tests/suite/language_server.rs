//! What no real editor sends. `tests/clients/` has the rest.

use serde_json::{Value, json};

use crate::support::{project, run_in};

fn framed(body: impl ToString) -> String {
    let body = body.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn request(id: i32, method: &str, params: Value) -> String {
    framed(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
}

fn notification(method: &str, params: Value) -> String {
    framed(json!({ "jsonrpc": "2.0", "method": method, "params": params }))
}

/// The exit status, and the replies.
fn session(messages: &[String]) -> (i32, Vec<Value>) {
    let run = run_in(&project(""), &["lsp", "--stdio"], messages.concat().as_bytes());
    let bodies =
        run.out.split("Content-Length: ").skip(1).map(|it| it.split_once("\r\n\r\n").unwrap().1);
    let messages = bodies.map(|body| serde_json::from_str::<Value>(body).unwrap());
    (run.status, messages.filter(|message| message.get("id").is_some()).collect())
}

fn initialize(id: i32) -> String {
    request(id, "initialize", json!({ "capabilities": {} }))
}

fn hover(id: i32, line: i64, character: u32) -> String {
    let position = json!({ "line": line, "character": character });
    let place = json!({ "textDocument": { "uri": "untitled:a" }, "position": position });
    request(id, "textDocument/hover", place)
}

fn open(text: &str) -> String {
    let document = json!({ "uri": "untitled:a", "languageId": "rec", "version": 1, "text": text });
    notification("textDocument/didOpen", json!({ "textDocument": document }))
}

#[test]
fn each_bad_message_gets_its_error_and_the_server_goes_on() {
    let (status, replies) = session(&[
        hover(1, 0, 0),
        initialize(2),
        initialize(3),
        framed("{ not json"),
        framed("[]"),
        framed(json!({ "id": 4 })),
        framed(json!({ "id": [], "method": "shutdown" })),
        framed(json!({ "id": 99, "result": null })),
        "Content-Type: text\r\n\r\n{}".to_owned(),
        request(5, "no/such", Value::Null),
        request(6, "textDocument/hover", json!("words")),
        hover(7, 0, 0),
        notification("textDocument/didChange", json!({})),
        notification("$/unknown", Value::Null),
        open("sum"),
        hover(8, -1, 0),
        hover(9, 1_000_000, u32::MAX),
        request(10, "shutdown", Value::Null),
        hover(11, 0, 0),
        notification("exit", Value::Null),
    ]);
    let codes: Vec<_> = replies.iter().map(|it| json!([it["id"], it["error"]["code"]])).collect();
    let expected = "[[1,-32002],[2,null],[3,-32600],[null,-32700],[null,-32600],[4,-32600],\
        [null,-32600],[null,-32700],[5,-32601],[6,-32602],[7,-32602],[8,-32602],[9,null],[10,null],\
        [11,-32600]]";
    assert_eq!((status, json!(codes).to_string().as_str()), (0, expected));
}

#[test]
fn an_end_without_a_shutdown_is_a_failure() {
    assert_eq!(session(&[initialize(1), notification("exit", Value::Null)]).0, 1);
    assert_eq!(
        session(&[initialize(1), "Content-Length: 99999999999999\r\n\r\n{".to_owned()]).0,
        1
    );
}

#[test]
fn a_change_of_a_range_is_taken_too() {
    let at = |character| json!({ "line": 0, "character": character });
    let change = json!({ "range": { "start": at(7), "end": at(8) }, "text": "queens" });
    let document = json!({ "uri": "untitled:a", "version": 2 });
    let changed = json!({ "textDocument": document, "contentChanges": [change] });
    let changed = notification("textDocument/didChange", changed);
    let (_, replies) = session(&[initialize(1), open("[\"😀\", x]"), changed, hover(2, 0, 9)]);
    assert!(replies[1]["result"]["contents"]["value"].as_str().unwrap().starts_with("queens("));
}
