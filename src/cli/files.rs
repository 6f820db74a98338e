//! Reading and writing files, with errors that name the cause.

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::report::{Error, Result, fail};

const LARGEST_FILE: u64 = 1 << 30;

fn failure(verb: &str, name: impl std::fmt::Display, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::InvalidData => Error::new(format!("{name} is not UTF-8 text"))
            .hint("save it again, with the encoding UTF-8"),
        ErrorKind::NotFound => {
            Error::new(format!("cannot {verb} {name}: there is no such file or folder"))
        }
        kind => Error::new(format!("cannot {verb} {name}: {kind}")),
    }
}

fn read_all(name: &str, reader: io::Result<impl Read>) -> Result<String> {
    let text = reader
        .and_then(|reader| io::read_to_string(reader.take(LARGEST_FILE + 1)))
        .map_err(|error| failure("read", name, &error))?;
    if text.len() as u64 > LARGEST_FILE {
        fail!("{name} is larger than 1 GiB, the most that is read");
    }
    Ok(text)
}

pub fn read(path: &Path) -> Result<String> {
    read_all(&format!("`{}`", path.display()), std::fs::File::open(path))
}

pub fn read_input() -> Result<String> {
    read_all("the input", Ok(io::stdin()))
}

/// Writes beside the file and then renames, so that nobody ever sees half of it.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let replace = || {
        let (target, old) =
            (path.canonicalize().unwrap_or_else(|_| path.to_owned()), path.metadata().ok());
        if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return std::fs::write(path, text);
        }
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mut draft =
            tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
        draft.write_all(text.as_bytes())?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|error| failure("write", format!("`{}`", path.display()), &error))
}

/// Leaves a file that exists as it is.
pub fn write_new(path: &Path, text: &str) -> Result<()> {
    if path.symlink_metadata().is_ok() { Ok(()) } else { write(path, text) }
}

pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path)
        .map_err(|error| failure("make", format!("`{}`", path.display()), &error))
}

/// The files given, and the scripts within the folders given, in order of name.
pub fn scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let (before, within) = (found.len(), walkdir::WalkDir::new(path).sort_by_file_name());
        for entry in within {
            let entry = entry
                .map_err(|error| failure("read", format!("`{}`", path.display()), &error.into()))?;
            found.extend(
                Some(entry.into_path()).filter(|path| {
                    path.extension().is_some_and(|it| it == "rec") && !path.is_dir()
                }),
            );
        }
        if found.len() == before {
            fail!("there is no `.rec` file in `{}`", path.display());
        }
    }
    Ok(found)
}
