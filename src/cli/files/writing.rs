//! Writing a file so that nobody sees half of it, and nothing else about it changes.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{failure, is_same, quoted};
use crate::cli::console;
use crate::limits;
use crate::report::Result;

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
        let path = path.to_owned();
        let text = text.to_owned();
        // Opening a pipe waits for its reader, and Ctrl-C must be able to end that wait.
        limits::off_thread(move || {
            let mut file =
                File::options().write(true).append(appends).truncate(!appends).open(path)?;
            file.write_all(text.as_bytes())?;
            if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
        })
    };
    let written = match target(path) {
        // Through the console, to stay in order with what was printed.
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

/// Writes beside the file and then renames, so that nobody ever sees half of it, even after a
/// crash.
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
    // In the same folder, since a rename cannot cross file systems.
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft));
    let mut draft = match draft {
        // The file may be writable though its folder is not.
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
