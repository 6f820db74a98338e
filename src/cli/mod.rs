//! The `recre` command: the only code that touches the terminal.

mod arguments;
mod console;
mod ending;
mod files;
mod formatting;
mod host;
mod kernel;
mod lsp;
mod play;
mod progress;
mod repl;
mod runner;
mod style;
mod teaching;
mod testing;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::CommandFactory;

use crate::builtins::manual;
use crate::limits::native::{allocator, memory};
use crate::report::{Origin, Result};
use arguments::{Arguments, Command};
use formatting::Purpose;
use runner::{Runner, Status};
use teaching::{grade, hand_out, learn, worker};

pub fn command() -> ExitCode {
    allocator::fit_address_limit();
    memory::ON_EXHAUSTION.get_or_init(|| ending::out_of_memory);
    let Arguments { command, plain: arguments } = Arguments::read();
    let runner = Runner::new(arguments.settings);
    let status = match (command, arguments.code, arguments.script.split_first()) {
        (Some(Command::Test { paths }), ..) => testing::test(&runner, &paths),
        (Some(Command::Doc { words, markdown }), ..) => {
            runner.conclude(doc(&words.join(" "), markdown))
        }
        (Some(Command::Learn { folder, sheets }), ..) => {
            runner.conclude(learn::learn(&runner, &folder, sheets.as_deref()))
        }
        (Some(Command::Handout(asked)), ..) => runner.conclude(hand_out::hand_out(&runner, &asked)),
        (Some(Command::Grade(asked)), ..) => runner.conclude(grade::grade(&runner, &asked)),
        (Some(Command::Fmt { check, paths }), ..) => {
            let purpose = if check { Purpose::Check } else { Purpose::Rewrite };
            formatting::format_all(&runner, &paths, purpose)
        }
        (Some(Command::Lsp { .. }), ..) => lsp::serve(&runner),
        (Some(Command::Kernel(asked)), ..) => runner.conclude(match asked.connection_file {
            Some(file) => kernel::serve(&runner, &file),
            None => kernel::install(&runner.settings, asked.prefix),
        }),
        (Some(Command::Completions { shell }), ..) => runner.conclude(completions(shell)),
        (Some(Command::MarkApart), ..) => runner.conclude(worker::serve(&runner)),
        (None, Some(code), _) => runner.script(Origin::Typed, || Ok(code), arguments.script),
        (None, None, Some((file, rest))) if file == "-" => {
            runner.script(Origin::Typed, files::read_input, rest.to_vec())
        }
        (None, None, Some((file, rest))) => {
            runner.script(Origin::File(file.into()), || files::read(file.as_ref()), rest.to_vec())
        }
        (None, None, None) if std::io::stdin().is_terminal() => repl::run(&runner),
        (None, None, None) => runner.script(Origin::Typed, files::read_input, Vec::new()),
    };
    console::start_clean_line();
    if status == Status::Interrupted {
        ending::by_interrupt();
    }
    // Only now is the last of the output sent, which can still fail.
    let status = if status == Status::Success { runner.conclude(console::flush()) } else { status };
    ExitCode::from(status as u8)
}

fn doc(query: &str, markdown: bool) -> Result<()> {
    match query {
        _ if markdown => console::write_out(&manual::markdown()),
        "" => console::say(&manual::contents()),
        _ => console::say(&manual::look_up(query)?),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "recre", &mut script);
    console::write_out(&String::from_utf8_lossy(&script))
}
