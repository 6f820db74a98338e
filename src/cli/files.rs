//! Reading and writing files, with errors that name the cause.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::console;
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
            "it may be Windows-1252 (ANSI), or a word processor's file; save it again as plain text in UTF-8");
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

/// What a path leads to.
enum Target {
    /// It may not exist yet.
    File(PathBuf),
    /// A stream that the process was started with, by its number, as `/dev/stdout` is 1.
    Descriptor(u32),
}

/// Follows links by hand, since the last may dangle, and one to a descriptor must not be followed
/// to the file that the shell has opened.
fn target(path: &Path) -> Target {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = path.parent().unwrap_or(Path::new(""));
        if is_same(folder, Path::new("/dev/fd"))
            && let Some(number) = path.file_name().and_then(|name| name.to_str()?.parse().ok())
        {
            return Target::Descriptor(number);
        }
        let Ok(next) = path.read_link() else { break };
        path = folder.join(next);
    }
    Target::File(path)
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    let in_place = |appends: bool| {
        let (path, text) = (path.to_owned(), text.to_owned());
        limits::off_thread(move || {
            let mut file =
                File::options().write(true).append(appends).truncate(!appends).open(path)?;
            file.write_all(text.as_bytes())?;
            if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
        })
    };
    let written = match target(path) {
        Target::Descriptor(1) => return console::write_out(text),
        Target::Descriptor(2) => return console::write_error(text),
        Target::Descriptor(_) => in_place(true)?,
        Target::File(file) => match replace(&file, text) {
            Ok(Replaced::Yes) => Ok(()),
            Ok(Replaced::NotWithoutLoss) => in_place(false)?,
            Err(error) => Err(error),
        },
    };
    written.map_err(|error| failure("write", &quoted(path), &error))
}

enum Replaced {
    Yes,
    /// A new file could not be all that the old one is: a device, another's, or one of two names.
    NotWithoutLoss,
}

/// Writes beside the file and then renames, so that nobody ever sees half of it, even after a crash.
fn replace(file: &Path, text: &str) -> io::Result<Replaced> {
    let old = match file.metadata() {
        Ok(old) => Some(old),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Ok(Replaced::NotWithoutLoss);
    }
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = match tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))
    {
        Err(error) if old.is_some() && error.kind() == ErrorKind::PermissionDenied => {
            return Ok(Replaced::NotWithoutLoss);
        }
        draft => draft?,
    };
    if let Some(old) = old {
        if !takes_over(draft.as_file(), &old) {
            return Ok(Replaced::NotWithoutLoss);
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(file).map_err(|failure| failure.error)?;
    Ok(Replaced::Yes)
}

/// Gives the draft the old file's owner, and says whether it can then stand for it.
#[cfg(unix)]
fn takes_over(draft: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(draft, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn takes_over(_: &File, _: &Metadata) -> bool {
    true
}

/// Leaves a file that exists as it is.
pub fn write_new(path: &Path, text: &str) -> Result<()> {
    if path.symlink_metadata().is_ok() { Ok(()) } else { write(path, text) }
}

pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| failure("make", &quoted(path), &error))
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// A hidden file or folder, or what a Mac adds to an archive.
pub fn is_litter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name.eq_ignore_ascii_case("__MACOSX")
}

/// All but the folders and the litter in a folder, at any depth, in order of name.
pub fn within(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| !is_litter(entry.file_name())) {
        let entry = entry.map_err(|error| failure("read", &quoted(folder), &error.into()))?;
        files.extend(Some(entry.into_path()).filter(|path| !path.is_dir()));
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
        scripts.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("rec")));
        if scripts.is_empty() {
            fail!("there is no `.rec` file in {}", quoted(path));
        }
        found.append(&mut scripts);
    }
    Ok(found)
}
