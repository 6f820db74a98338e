//! The commands that start with a colon.

use std::path::Path;

use super::evaluate;
use crate::builtins::manual;
use crate::interp::{Mode, Session};
use crate::render::grid::table;
use crate::report::{Error, Origin, Result, did_you_mean, fail};
use crate::value::brief;

#[derive(Clone, Copy)]
pub enum Command {
    Help,
    Vars,
    Load,
    Save,
    Time,
    Play,
    Reset,
    Quit,
}

/// Each with its name, what follows the name, and what it does.
pub const COMMANDS: [(Command, &str, &str, &str); 8] = [
    (Command::Help, "help", "[WORD]", "the reference for a name, or a search of it"),
    (Command::Vars, "vars", "", "your variables and functions"),
    (Command::Load, "load", "FILE", "runs a script here, and keeps its names"),
    (Command::Save, "save", "FILE", "writes this session as a script"),
    (Command::Time, "time", "CODE", "runs code, and says how long it took"),
    (Command::Play, "play", "PUZZLE", "lets you play it yourself, by keys or mouse"),
    (Command::Reset, "reset", "", "forgets every variable and function"),
    (Command::Quit, "quit", "", "leaves, as Ctrl-D does"),
];

/// What follows the colon. A newcomer's first words need none.
pub fn command_in<'e>(session: &Session, entry: &'e str) -> Option<&'e str> {
    let (word, command) = match entry.trim() {
        "help" => ("help", "help"),
        "exit" | "exit()" => ("exit", "quit"),
        "quit" | "quit()" => ("quit", "quit"),
        _ => return entry.trim_start().strip_prefix(':'),
    };
    let is_variable = session.variables().iter().any(|(name, _)| **name == *word);
    (!is_variable).then_some(command)
}

/// The command in what follows a colon, and the rest of the line.
pub fn parse(line: &str) -> Result<(Command, &str)> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let rest = rest.trim();
    // Any beginning of a name will do, as `:q` for `:quit`.
    let Some(&(command, name, wanted, _)) =
        COMMANDS.iter().find(|(_, name, ..)| name.starts_with(word))
    else {
        let hint = did_you_mean(word, COMMANDS.map(|(_, name, ..)| name))
            .unwrap_or("`:help` lists the commands".to_owned());
        return Err(Error::new(format!("there is no command `:{word}`")).hint(hint));
    };
    let is_optional = wanted.starts_with('[');
    if !is_optional && rest.is_empty() != wanted.is_empty() {
        fail!("this command is written `{}`", format!(":{name} {wanted}").trim_end());
    }
    Ok((command, rest))
}

/// A table of the commands that a host has.
pub fn listing(is_offered: impl Fn(Command) -> bool) -> String {
    let offered = COMMANDS.into_iter().filter(|&(command, ..)| is_offered(command));
    let rows = offered
        .map(|(_, name, wanted, purpose)| vec![format!(":{name} {wanted}"), purpose.to_owned()]);
    table(&rows.collect::<Vec<_>>())
}

pub fn variables(session: &Session) -> String {
    let variables = session.variables();
    if variables.is_empty() {
        return "There are no variables yet.".to_owned();
    }
    let rows = variables.iter().map(|(name, value)| vec![name.to_string(), brief(value)]);
    table(&rows.collect::<Vec<_>>())
}

/// Runs a file of the host's as an entry.
pub fn load(session: &mut Session, name: &str) -> Result<()> {
    let path = Path::new(name.trim_matches('"'));
    let text = session.with_context(|cx| cx.host().read_file(path))?;
    evaluate(session, Origin::File(path.to_owned()), &text, Mode::Entry).map(drop)
}

/// The help of the session's own function, or else what the reference has.
pub fn help(session: &mut Session, query: &str) -> Result<String> {
    let variables = session.variables();
    match variables.iter().find(|(name, value)| **name == *query && value.is_function()) {
        Some((_, function)) => session.with_context(|cx| Ok(manual::help(cx, function))),
        None => manual::look_up(query),
    }
}
