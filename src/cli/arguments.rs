//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ColorChoice, Parser, Subcommand};

/// Rec, a language for recreational mathematics. Without arguments, it starts the REPL or runs what
/// is piped in.
#[derive(Parser)]
#[command(name = "recre", version, disable_help_subcommand = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub plain: PlainArguments,
}

impl Arguments {
    /// After `-e` every word is the script's, even the name of a command.
    pub fn read() -> Self {
        match PlainArguments::try_parse() {
            Ok(plain) if plain.code.is_some() => Self { command: None, plain },
            _ => Self::parse(),
        }
    }
}

// All but a command. As a doc comment, this would be shown in the help.
#[derive(Parser)]
pub struct PlainArguments {
    /// Run this code and print its last value
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    pub code: Option<String>,

    /// A script to run, or - for the input, and the words that its args() gives
    #[arg(value_name = "FILE [ARG]", trailing_var_arg = true)]
    pub script: Vec<String>,

    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run every check and exercise, go on after a failure, and sum up
    Test {
        /// Scripts, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Show the reference for a name, or search it
    Doc {
        words: Vec<String>,
        /// Print the whole reference as Markdown
        #[arg(long, conflicts_with = "words")]
        markdown: bool,
    },
    /// Follow a course: edit a file, save it, and see it marked
    Learn {
        /// Where your work is kept
        #[arg(default_value = "rec-course")]
        folder: PathBuf,
        /// A teacher's folder of sheets, in place of the built-in course
        #[arg(long, value_name = "FOLDER")]
        sheets: Option<PathBuf>,
    },
    /// Print a sheet without its answers and its hidden parts, or make a copy for each pupil
    Handout(HandoutArguments),
    /// Mark pupils' files by a sheet, each exercise within 5 seconds and 512 MiB unless told
    /// otherwise
    Grade(GradeArguments),
    /// Lay scripts out in the one standard way
    Fmt {
        /// Change nothing, list the scripts that would change, and fail if there are any
        #[arg(long)]
        check: bool,
        /// Scripts, folders of them, or - to print the input formatted
        #[arg(value_name = "FILE|DIR|-", default_value = ".")]
        paths: Vec<PathBuf>,
    },
    /// Be the language server of an editor, on the input and the output
    Lsp {
        /// Accepted for editors that give it; there is no other way to talk
        #[arg(long)]
        stdio: bool,
    },
    /// Be the kernel of a Jupyter notebook, or tell Jupyter how to start it
    #[command(arg_required_else_help = true)]
    Kernel(KernelArguments),
    /// Print a shell's script for completing this command
    Completions { shell: clap_complete::Shell },
    /// What `grade` and `learn` start for each file. It is no part of the interface.
    #[command(hide = true)]
    MarkApart,
}

#[derive(Args)]
pub struct KernelArguments {
    /// The file in which Jupyter says where to listen
    #[arg(required_unless_present = "install", conflicts_with = "install")]
    pub connection_file: Option<PathBuf>,
    /// Add this command to your Jupyter's kernels, with the limits and --safe that are given here
    #[arg(long)]
    pub install: bool,
    /// Add it to the Python environment in this folder instead
    #[arg(long, value_name = "FOLDER", requires = "install", conflicts_with = "connection_file")]
    pub prefix: Option<PathBuf>,
}

#[derive(Args)]
pub struct HandoutArguments {
    pub sheet: PathBuf,
    /// Make a handout for each pupil in this table, each with givens of their own
    #[arg(long, value_name = "FILE.csv", requires = "out")]
    pub roster: Option<PathBuf>,
    /// Where the pupils' handouts and givens.json go
    #[arg(long, value_name = "FOLDER", requires = "roster")]
    pub out: Option<PathBuf>,
    /// Make a page to print, with the pictures
    #[arg(long)]
    pub html: bool,
    /// Add the answers to the page
    #[arg(long, requires = "html")]
    pub key: bool,
    /// Make a link that opens the handout in the page at this address
    #[arg(long, value_name = "URL", value_parser = address)]
    pub link: Option<String>,
}

#[derive(Args)]
pub struct GradeArguments {
    pub sheet: PathBuf,
    /// Pupils' files, or folders or zip archives of them
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// The folder that `handout --roster` made, for the pupils' names and givens
    #[arg(long, value_name = "FOLDER")]
    pub class: Option<PathBuf>,
    /// Print the marks as CSV
    #[arg(long, group = "format")]
    pub csv: bool,
    /// Print the marks and the feedback as JSON
    #[arg(long, group = "format")]
    pub json: bool,
    /// Print one pupil's marks as Gradescope's results.json
    #[arg(long, group = "format", conflicts_with = "feedback")]
    pub gradescope: bool,
    /// Write a file of feedback for each pupil into this folder
    #[arg(long, value_name = "FOLDER")]
    pub feedback: Option<PathBuf>,
}

#[derive(Args, Clone)]
pub struct Settings {
    /// Stop a run after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Stop a run that needs more, as in 500M or 4GiB [default: three quarters of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<usize>,

    /// Search on this many threads [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = threads)]
    pub threads: Option<usize>,

    /// Let scripts touch no file
    #[arg(long, global = true)]
    pub safe: bool,

    /// When to use color
    #[arg(long, global = true, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    match duration {
        Some(duration) if !duration.is_zero() => Ok(duration),
        _ => Err("give a positive number of seconds, as in 2.5"),
    }
}

fn size(text: &str) -> Result<usize, &'static str> {
    const LEAST: u64 = 16_000_000;
    match text.parse::<bytesize::ByteSize>().map(|size| size.as_u64()) {
        // More than can be addressed is as good as no limit.
        Ok(bytes @ LEAST..) => Ok(usize::try_from(bytes).unwrap_or(usize::MAX)),
        _ => Err("give a size of at least 16M, as in 500M or 4GiB"),
    }
}

/// A fragment that was copied along from the address bar is dropped.
fn address(text: &str) -> Result<String, &'static str> {
    let page = text.trim().split_once('#').map_or(text.trim(), |(page, _)| page);
    let rest = ["https://", "http://"].iter().find_map(|scheme| page.strip_prefix(scheme));
    match rest {
        Some(rest) if !rest.is_empty() && !rest.contains(char::is_whitespace) => {
            Ok(page.to_owned())
        }
        _ => Err("give the address of the page, as in https://example.org/rec/"),
    }
}

fn threads(text: &str) -> Result<usize, &'static str> {
    match text.parse() {
        Ok(count @ 1..=1024) => Ok(count),
        _ => Err("give a number from 1 to 1024"),
    }
}
