//! Nothing that a user has is lost or replaced.

#![cfg(unix)]

use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Command;

use crate::support::{RECRE, Scratch};

#[test]
fn writing_to_a_standard_stream_adds_to_the_file_behind_it() {
    let folder = Scratch::with(&[("log", "earlier\n")]);
    let log = || std::fs::File::options().append(true).open(folder.path().join("log")).unwrap();
    let code = r#"print("a"); write("/dev/stdout", "b\n"); write("/dev/fd/1", "c\n"); print("d")"#;
    assert!(Command::new(RECRE).args(["-e", code]).stdout(log()).status().unwrap().success());
    let code = r#"write("/dev/stderr", "e\n")"#;
    assert!(Command::new(RECRE).args(["-e", code]).stderr(log()).status().unwrap().success());
    assert_eq!(folder.read("log"), "earlier\na\nb\nc\nd\ne\n");
}

#[test]
fn write_keeps_links_and_permissions() {
    let folder = Scratch::with(&[("private", "old"), ("first", "old")]);
    let path = |name: &str| folder.path().join(name);
    symlink("later", path("dangling")).unwrap();
    std::fs::hard_link(path("first"), path("second")).unwrap();
    std::fs::set_permissions(path("private"), PermissionsExt::from_mode(0o600)).unwrap();
    // Only root can give a file away.
    let _ = std::os::unix::fs::chown(path("private"), Some(1234), Some(1234));
    let before = path("private").metadata().unwrap();

    let code = r#"for name in ["dangling", "second", "private"] { write(name, "new") }"#;
    folder.run(&["-e", code]).printed();

    assert!(path("dangling").is_symlink());
    assert_eq!(["later", "first", "private"].map(|name| folder.read(name)), ["new"; 3]);
    let after = path("private").metadata().unwrap();
    assert_eq!(
        (after.mode(), after.uid(), after.gid()),
        (before.mode(), before.uid(), before.gid())
    );
}

#[test]
fn progress_from_a_later_release_is_left_alone() {
    let later = r#"{"version": 2, "lessons": {}}"#;
    let folder = Scratch::with(&[("rec-course/progress.json", later)]);
    let run = folder.answer(&["learn"], "q\n");
    run.reports("later");
    assert!(!run.err.contains("damaged") && !run.err.contains("remove"), "{run:?}");
    assert_eq!(folder.read("rec-course/progress.json"), later);
}
