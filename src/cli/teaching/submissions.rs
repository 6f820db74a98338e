//! What a class hands in: files, folders and zip archives, with the junk that comes along.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::letters::is_letter;
use super::page::is_page;
use crate::cli::files;
use crate::marking::LONGEST_WORK;
use crate::math::sorting::StableSort;
use crate::report::{Error, Result, fail};

/// Bounds what a small archive can unpack to.
const MOST_IN_ARCHIVE: usize = 10_000;
const MOST_UNPACKED: usize = 1 << 28;

pub struct Submission {
    /// Within an archive, the archive's path and then the name inside.
    pub file: PathBuf,
    /// The text, or why it is set aside.
    pub work: std::result::Result<String, String>,
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// What systems and editors leave beside a file, and marks from an earlier run.
fn is_junk(within: &Path) -> bool {
    let is_by_system = |name: &OsStr| {
        let name = name.to_string_lossy().to_lowercase();
        files::is_junk(name.as_ref())
            || name.ends_with('~')
            || ["thumbs.db", "desktop.ini"].contains(&&*name)
    };
    has_ending(within, &["csv", "json"]) || within.iter().any(is_by_system)
}

/// At most one byte past the limit.
fn bytes_of(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(LONGEST_WORK as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

fn text_of(file: &Path, bytes: std::io::Result<Vec<u8>>) -> Result<String> {
    let bytes = bytes.map_err(|error| files::failure("read", "it", &error))?;
    if bytes.len() > LONGEST_WORK {
        fail!("a pupil's file is at most 1 MiB");
    }
    let text = files::decode(&bytes, "it")?;
    if text.contains('\0') || text.starts_with("{\\rtf") || has_ending(file, &["pdf"]) {
        fail!("it is not plain text";
            "it may be rich text, or UTF-16 without its mark; \
             save it again as plain text in UTF-8");
    }
    Ok(text)
}

impl Submission {
    fn new(file: PathBuf, work: Result<String>) -> Self {
        let with_hint = |error: Error| match &error.hint {
            Some(hint) => format!("{}; {hint}", error.message),
            None => error.message.clone(),
        };
        Self { file, work: work.map_err(with_hint) }
    }

    /// One that was found in a folder or an archive; `None` for a letter or a page that Rec wrote.
    fn found(file: PathBuf, mut bytes: impl FnMut() -> std::io::Result<Vec<u8>>) -> Option<Self> {
        let work = match &file {
            _ if has_ending(&file, &["rec", "txt"]) => text_of(&file, bytes()),
            _ if has_ending(&file, &["html"])
                && bytes().is_ok_and(|bytes| is_page(&String::from_utf8_lossy(&bytes))) =>
            {
                return None;
            }
            _ if has_ending(&file, &["zip"]) => {
                Err(Error::new("it is an archive within an archive").hint("unpack it"))
            }
            _ => Err(Error::new("its name ends in neither `.rec` nor `.txt`")),
        };
        let is_earlier_letter = work.as_deref().is_ok_and(is_letter);
        if is_earlier_letter { None } else { Some(Self::new(file, work)) }
    }
}

fn in_archive(path: &Path) -> Result<Vec<Submission>> {
    let unreadable = |error| {
        Error::new(format!("this archive cannot be read: {error}"))
            .hint("unpack it, and mark the folder")
    };
    let file = File::open(path).map_err(|error| files::failure("read", "it", &error))?;
    let mut archive = zip::ZipArchive::new(file).map_err(unreadable)?;
    let too_large = || Error::new("an archive holds at most 10,000 files, and 256 MiB of work");
    if archive.len() > MOST_IN_ARCHIVE {
        return Err(too_large());
    }
    let mut found = Vec::new();
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(unreadable)?;
        // Some archivers on Windows write backslashes.
        let name = entry.name().replace('\\', "/");
        // Without `..` or a root, the name stays below the archive's own.
        let parts = Path::new(&name).components().filter(|it| matches!(it, Component::Normal(_)));
        let within: PathBuf = parts.collect();
        if entry.is_dir() || is_junk(&within) {
            continue;
        }
        let read = || bytes_of(&mut entry).inspect(|bytes| unpacked += bytes.len());
        if let Some(submission) = Submission::found(path.join(within), read) {
            found.push(submission);
        }
        if unpacked > MOST_UNPACKED {
            return Err(too_large());
        }
    }
    if found.is_empty() {
        fail!("this archive holds no work");
    }
    found.stable_sort_by(|a, b| a.file.cmp(&b.file));
    Ok(found)
}

fn unpacked(path: &Path) -> Vec<Submission> {
    in_archive(path).unwrap_or_else(|error| vec![Submission::new(path.to_owned(), Err(error))])
}

fn in_folder(folder: &Path, sheet: &Path) -> Result<Vec<Submission>> {
    let mut found = Vec::new();
    for file in files::within(folder)? {
        if is_junk(file.strip_prefix(folder).unwrap_or(&file)) || files::is_same(&file, sheet) {
            continue;
        }
        if !file.is_file() {
            found.push(Submission::new(file, Err(Error::new("it is not an ordinary file"))));
        } else if has_ending(&file, &["zip"]) {
            found.extend(unpacked(&file));
        } else {
            found.extend(Submission::found(file.clone(), || File::open(&file).and_then(bytes_of)));
        }
    }
    if found.is_empty() {
        fail!("there is no work to mark in `{}`", folder.display());
    }
    Ok(found)
}

/// The files given, and the work within the folders and archives given, in order of name.
pub fn gather(paths: &[PathBuf], sheet: &Path) -> Result<Vec<Submission>> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(in_folder(path, sheet)?);
        } else if has_ending(path, &["zip"]) {
            found.extend(unpacked(path));
        } else {
            let bytes = File::open(path).and_then(bytes_of);
            found.push(Submission::new(path.clone(), text_of(path, bytes)));
        }
    }
    Ok(found)
}
