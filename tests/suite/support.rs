//! Running the command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub const RECRE: &str = env!("CARGO_BIN_EXE_recre");

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of a folder, at any depth, in order of name.
pub fn files_within(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    // What npm has fetched or built is not the project's.
    let entries = entries
        .filter_entry(|it| !["node_modules", "dist"].contains(&it.file_name().to_str().unwrap()));
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

/// Those that have this extension.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = files_within(folder);
    found.retain(|path| path.extension().is_some_and(|it| it == extension));
    assert!(!found.is_empty(), "no .{extension} file in {}", folder.display());
    found
}

pub fn run_in(folder: &Path, arguments: &[&str], input: &[u8]) -> Run {
    let mut command = Command::new(RECRE);
    command
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The command may end without reading it all.
    let _ = child.stdin.take().unwrap().write_all(input);
    Run::of(child.wait_with_output().unwrap())
}

pub fn run(arguments: &[&str]) -> Run {
    run_in(&project(""), arguments, b"")
}

/// Compares a file with what it should hold, or under `BLESS` rewrites it.
pub fn snapshot(path: &Path, actual: &str) -> Result<(), String> {
    let stored = std::fs::read_to_string(path).unwrap_or_default();
    if stored == actual {
        return Ok(());
    }
    if std::env::var_os("BLESS").is_some() {
        return std::fs::write(path, actual).map_err(|error| error.to_string());
    }
    let line = stored.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let from = |text: &str| text.lines().skip(line).take(8).collect::<Vec<_>>().join("\n");
    Err(format!(
        "{}:{} has\n{}\nbut now it is\n{}\n",
        path.display(),
        line + 1,
        from(&stored),
        from(actual)
    ))
}

/// Runs code that is piped in, since it may be too long for a command line.
pub fn eval(code: &str) -> Run {
    run_in(&project(""), &["--timeout", "120"], code.as_bytes())
}

impl Run {
    pub fn of(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap_or(-1);
        Self { status, out: text(output.stdout), err: text(output.stderr) }
    }

    /// What it printed, once it is known to have ended well.
    #[track_caller]
    pub fn printed(&self) -> &str {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out.trim_end()
    }

    /// It ended in a report that has these words, wherever the lines were broken.
    #[track_caller]
    pub fn reports(&self, words: &str) {
        let flowing = self.err.replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            self.status == 1 && flowing.contains(words),
            "no report of `{words}`: {} {}",
            self.status,
            self.err
        );
    }
}

/// A folder that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.answer(arguments, "")
    }

    pub fn answer(&self, arguments: &[&str], typed: &str) -> Run {
        run_in(self.path(), arguments, typed.as_bytes())
    }
}
