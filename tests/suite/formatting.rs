//! `recre fmt`.

use crate::support::{Scratch, project, run, run_in, snapshot};

const MESSY: &str = "let x=[1,2];print( x ) #é\n";
const TIDY: &str = "let x = [1, 2]\nprint(x)  #é\n";

#[test]
fn layouts() {
    let path = project("tests/layouts.txt");
    let mut actual = String::new();
    for case in std::fs::read_to_string(&path).unwrap().split("=== ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let (written, _) = rest.split_once("\n---\n").unwrap();
        let run = run_in(&project(""), &["fmt", "-"], written.as_bytes());
        actual += &format!("=== {title}\n{written}\n---\n{}\n\n", run.printed());
    }
    snapshot(&path, &actual).unwrap_or_else(|difference| panic!("{difference}"));
}

#[test]
fn the_projects_own_scripts_are_formatted() {
    let run = run(&["fmt", "--check", "benches", "examples", "stdlib", "tests/scripts"]);
    assert_eq!((run.status, run.out.as_str()), (0, ""), "{}", run.err);
}

#[test]
fn a_folder_is_formatted_past_a_script_that_does_not_parse() {
    let broken = "let  x = (1 +\r\n";
    let files = [("a.rec", broken), ("in/b.rec", MESSY), ("c.txt", MESSY), (".git/d.rec", MESSY)];
    let scratch = Scratch::with(&files);
    let run = scratch.run(&["fmt"]);
    run.reports("a.rec:1");
    assert!(run.out.contains("b.rec"));
    assert_eq!(files.map(|(name, _)| scratch.read(name)), [broken, TIDY, MESSY, MESSY]);
}

#[test]
fn check_changes_nothing_and_lists_what_would_change() {
    let scratch = Scratch::with(&[("a.rec", MESSY), ("b.rec", TIDY)]);
    let run = scratch.run(&["fmt", "--check", "a.rec", "b.rec"]);
    run.reports("would change 1 script");
    assert_eq!((run.out.as_str(), scratch.read("a.rec").as_str()), ("a.rec\n", MESSY));
    assert_eq!(scratch.answer(&["fmt", "--check", "-"], TIDY).printed(), "");
    assert_eq!(scratch.answer(&["fmt", "--check", "-"], MESSY).status, 1);
    scratch.run(&["fmt", "none.rec"]).reports("no such file");
}

#[test]
fn line_endings_and_a_byte_order_mark_make_no_difference() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let scratch = Scratch::with(&[("a.rec", &saved(MESSY)), ("b.rec", &saved(TIDY))]);
    scratch.run(&["fmt", "--check", "b.rec"]).printed();
    scratch.run(&["fmt", "."]).printed();
    assert_eq!([scratch.read("a.rec"), scratch.read("b.rec")], [TIDY.to_owned(), saved(TIDY)]);
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_through_its_link_and_keeps_its_mode() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let scratch = Scratch::with(&[("a.rec", MESSY)]);
    let file = scratch.path().join("a.rec");
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o750)).unwrap();
    symlink("a.rec", scratch.path().join("link.rec")).unwrap();
    // Whoever has the old one open goes on reading all of it.
    let reader = std::fs::File::open(&file).unwrap();
    scratch.run(&["fmt", "link.rec"]).printed();
    assert_eq!(std::io::read_to_string(reader).unwrap(), MESSY);
    assert_eq!(
        (scratch.read("a.rec").as_str(), file.metadata().unwrap().mode() & 0o777),
        (TIDY, 0o750)
    );
}
