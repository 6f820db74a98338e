//! Reading and finding files, with errors that name the cause.

mod writing;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

pub use writing::{make_folder, write, write_new};

use crate::limits;
use crate::report::{Error, Result, fail};

const LARGEST_FILE: u64 = 1 << 30;

pub fn failure(verb: &str, name: &str, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => {
            Error::new(format!("cannot {verb} {name}: there is no such file or folder"))
        }
        kind => Error::new(format!("cannot {verb} {name}: {kind}")),
    }
}

fn quoted(path: &Path) -> String {
    format!("`{}`", path.display())
}

/// UTF-8, or the UTF-16 that a byte order mark announces.
pub fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        fail!("{name} is not UTF-8 text";
            "it may be Windows-1252 (ANSI), or a word processor's file; \
             save it again as plain text in UTF-8");
    }
    Ok(text.into_owned())
}

/// A pipe may keep its reader waiting, so the wait is one that Ctrl-C and the time limit can end.
fn read_all<R: Read>(
    name: &str,
    open: impl FnOnce() -> io::Result<R> + Send + 'static,
) -> Result<String> {
    let bytes = limits::off_thread(|| {
        let mut bytes = Vec::new();
        // One byte more tells a file that is too large from one just at the limit.
        open()?.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map(|_| bytes)
    })?;
    let bytes = bytes.map_err(|error| failure("read", name, &error))?;
    if bytes.len() as u64 > LARGEST_FILE {
        fail!("{name} is larger than 1 GiB, the most that is read");
    }
    decode(&bytes, name)
}

pub fn read(path: &Path) -> Result<String> {
    let owned = path.to_owned();
    read_all(&quoted(path), || File::open(owned))
}

pub fn read_input() -> Result<String> {
    read_all("the input", || Ok(io::stdin()))
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// A hidden file or folder, or what a Mac adds to an archive.
pub fn is_junk(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name.eq_ignore_ascii_case("__MACOSX")
}

pub fn is_script(file: &Path) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case("rec"))
}

/// All but the folders and the junk in a folder, at any depth, in order of name.
pub fn within(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| !is_junk(entry.file_name())) {
        let entry = entry.map_err(|error| failure("read", &quoted(folder), &error.into()))?;
        let path = entry.into_path();
        if !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}

/// The files given, and the scripts within the folders given, in order of name.
pub fn scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let mut scripts = within(path)?;
        scripts.retain(|file| is_script(file));
        if scripts.is_empty() {
            fail!("there is no `.rec` file in {}", quoted(path));
        }
        found.append(&mut scripts);
    }
    Ok(found)
}
