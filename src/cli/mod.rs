//! The `recre` command: the only code that touches the terminal.

mod arguments;
mod files;
mod host;
mod repl;
mod runner;
mod testing;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Parser;

use crate::builtins::manual;
use crate::report::Origin;
use arguments::{Arguments, Command};
use runner::{Runner, Status};

pub fn command() -> ExitCode {
    let arguments = Arguments::parse();
    let runner = Runner::new(arguments.settings);
    let status = match (arguments.command, arguments.code, arguments.script.split_first()) {
        (Some(Command::Test { paths }), ..) => testing::test(&runner, &paths),
        (Some(Command::Doc { words, markdown }), ..) => doc(&runner, &words.join(" "), markdown),
        (None, Some(code), _) => runner.script(Origin::Typed, Ok(code), arguments.script),
        (None, None, Some((file, rest))) => {
            runner.script(Origin::File(file.into()), files::read(file.as_ref()), rest.to_vec())
        }
        (None, None, None) if std::io::stdin().is_terminal() => repl::run(&runner),
        (None, None, None) => runner.script(Origin::Typed, files::read_input(), Vec::new()),
    };
    ExitCode::from(status as u8)
}

fn doc(runner: &Runner, query: &str, markdown: bool) -> Status {
    let text = match query {
        _ if markdown => Some(manual::markdown().trim_end().to_owned()),
        "" => Some(manual::contents()),
        _ => manual::look_up(query),
    };
    let missing = || {
        crate::report::Error::new(format!("the reference has nothing on `{query}`"))
            .hint("`recre doc` lists every name")
    };
    runner.conclude(text.ok_or_else(missing).and_then(|text| host::say(&text)))
}
