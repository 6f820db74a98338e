//! The page's host, without a browser, and the links that the command makes for it.

use std::cell::RefCell;
use std::rc::Rc;

use recre::{Page, Typed, Worker};
use serde_json::{Value, json};

use crate::support::{Scratch, files, project};

#[derive(Clone, Default)]
struct Events(Rc<RefCell<Vec<Value>>>);

impl Page for Events {
    fn send(&self, event: &str) {
        self.0.borrow_mut().push(serde_json::from_str(event).unwrap());
    }

    fn print(&self, text: &str) {
        if !text.is_empty() {
            self.0.borrow_mut().push(json!({"kind": "text", "text": text}));
        }
    }

    fn read_line(&self, _: &str) -> Typed {
        Typed::End
    }
}

struct Tab(Worker, Events);

impl Tab {
    fn new() -> Self {
        let events = Events::default();
        Self(Worker::new(Box::new(events.clone()), usize::MAX), events)
    }

    /// The events, and the reply or else the refusal.
    fn ask(&mut self, request: Value) -> (Vec<Value>, Value) {
        self.0.answer(&request.to_string());
        let mut events = self.1.0.take();
        let last = events.pop().unwrap();
        (events, last.get("value").unwrap_or(&last).clone())
    }

    fn run(&mut self, text: &str, sheet: Value) -> (Vec<Value>, Value) {
        self.ask(json!({"run": {"script": {"name": "a.rec", "text": text}, "sheet": sheet}}))
    }

    fn enter(&mut self, text: &str) -> Vec<Value> {
        self.ask(json!({"enter": {"text": text}})).0
    }
}

fn kinds(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["kind"].as_str().unwrap()).collect()
}

#[test]
fn what_is_printed_is_a_picture_where_it_has_one() {
    let mut tab = Tab::new();
    let (events, _) = tab.run("print(\"a\", board(2), 1, 2); print([1]); 1 == 1", Value::Null);
    assert_eq!(kinds(&events), ["text", "value", "text", "text", "value"]);
    assert_eq!([&events[2]["text"], &events[4]["text"]], ["1 2\n", "true"]);
    let subjects = [
        ("solutions(queens(6))", json!("4 figures")),
        ("solutions(queens(9))", json!("the first 24 figures")),
        ("explain(taquin(board { 2 1 / 3 . }))", json!("a proof")),
        ("plot([1, 2])", json!("a plot")),
        ("[[1, 2], [3, 4]]", Value::Null),
        ("primes()", Value::Null),
        ("board(300)", Value::Null),
    ];
    for (code, subject) in subjects {
        assert_eq!(tab.enter(code)[0]["picture"]["subject"], subject, "{code}");
    }
    let events = tab.enter("for _ in 1..300 { print(board(1)) }");
    assert_eq!(kinds(&events).iter().filter(|&&kind| kind == "value").count(), 200);
    assert_eq!(events.len(), 301, "the rest are text, after a note");
}

#[test]
fn a_script_that_is_refused_leaves_a_prompt_that_works() {
    let mut tab = Tab::new();
    let (events, _) = tab.run("let b = english_board\nprint(\"😀\", nope)", Value::Null);
    assert_eq!(events[0]["problem"]["places"][0]["from"], json!({"line": 2, "column": 12}));
    assert_eq!(tab.enter("english_board.width")[0]["text"], "7");
    assert_eq!(kinds(&tab.enter("b")), ["problem"]);
}

#[test]
fn a_puzzle_that_is_forgotten_is_not_taken_for_another() {
    let mut tab = Tab::new();
    let old = tab.enter("queens(4)")[0]["puzzle"].clone();
    tab.enter(":reset");
    let new = tab.enter("queens(5)")[0]["puzzle"].clone();
    assert_eq!(tab.ask(json!({"play": {"puzzle": {"shown": old}}})).1["kind"], "refusal");
    assert_eq!(
        tab.ask(json!({"play": {"puzzle": {"shown": new}}})).1["title"],
        "5 queens on 5 by 5"
    );
    for spot in [json!({"place": 25}), json!({"button": 0})] {
        assert_eq!(tab.ask(json!({"act": {"action": {"pick": spot}}})).1["is_taken"], false);
    }
}

#[test]
fn a_game_goes_on_where_it_was_left_and_a_restart_can_be_undone() {
    let mut tab = Tab::new();
    tab.enter("let p = queens(5)");
    let begin = json!({"play": {"puzzle": {"variable": "p"}}});
    let act = |action: Value| json!({"act": {"action": action}});
    let steps = [
        (begin.clone(), 0),
        (act(json!({"pick": {"place": 0}})), 1),
        (begin.clone(), 1),
        (act(json!("restart")), 0),
        (act(json!("undo")), 1),
    ];
    for (request, moves) in steps {
        assert_eq!(tab.ask(request).1["moves"], moves);
    }
    tab.enter("p = queens(5)");
    assert_eq!(tab.ask(begin).1["moves"], 0);
}

#[test]
fn a_constant_is_not_taken_for_a_function_that_lacks_its_call() {
    assert_eq!(kinds(&Tab::new().enter("pi")), ["value"]);
    assert_eq!(kinds(&Tab::new().enter("len")), ["note", "value"]);
}

#[test]
fn every_lesson_is_open_as_it_is_given_and_passes_with_its_answers() {
    let mut tab = Tab::new();
    for path in files(&project("examples/course"), "rec") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (_, lesson) = tab.ask(json!({"lesson": {"name": name}}));
        let (events, outcome) = tab.run(lesson["text"].as_str().unwrap(), json!({"lesson": name}));
        assert!(
            !kinds(&events).contains(&"problem") && outcome["model_answers"].is_null(),
            "{name}"
        );
        let (_, outcome) =
            tab.run(&std::fs::read_to_string(&path).unwrap(), json!({"lesson": name}));
        assert!(outcome["model_answers"].is_string(), "{name}");
    }
}

#[test]
fn a_link_holds_the_handout_and_no_more() {
    let folder = Scratch::with(&[("sheet.rec", include_str!("../../examples/homework.rec"))]);
    let with = |more: &[&str]| folder.run(&[&["handout", "sheet.rec"], more].concat());
    let mut tab = Tab::new();
    let mut open = |link: &str| {
        let fragment = link.strip_prefix("https://a.example/rec/#").unwrap();
        tab.ask(json!({"open_link": {"fragment": fragment}})).1
    };
    let opened = open(with(&["--link", "https://a.example/rec/#gallery"]).printed());
    assert_eq!(opened, json!(["homework", {"name": "sheet.rec", "text": with(&[]).out}]));

    folder.write("class.csv", "name;link\nAnn Lee;=1\n");
    let for_class = ["--roster", "class.csv", "--out", "out", "--link", "https://a.example/rec/"];
    for _ in 0..2 {
        with(&for_class).printed();
    }
    let table = folder.read("out/links.csv");
    let link = table.strip_prefix("name;link;link (2)\nAnn Lee;'=1;").unwrap();
    assert_eq!(open(link.trim())[1]["text"], folder.read("out/ann-lee.rec"));

    folder.write("out/links.csv", "mine");
    with(&for_class).reports("which Rec did not write");
    with(&["--link", "https://a.example/", "--html"]).reports("cannot both be printed");
    assert!(with(&["--link", "a.example"]).err.contains("as in https://"));
}
