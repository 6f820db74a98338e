//! The run under GNU parallel that `docs/clusters.md` gives.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::support::{RECRE, Scratch, project};

#[test]
fn shares_add_up_and_a_second_run_does_only_what_is_missing() {
    if Command::new("parallel").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "GNU parallel is not installed");
        return eprintln!("skipped: GNU parallel is not installed");
    }
    let page = std::fs::read_to_string(project("docs/clusters.md")).unwrap();
    let (commands, _) = page.split_once("```sh\n").unwrap().1.split_once("```").unwrap();
    let commands = commands.replace("queens(19)", "queens(11)").replace("200", "6");
    let folder = Scratch::with(&[]);
    let total = || {
        let path = format!(
            "{}:{}",
            Path::new(RECRE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut shell = Command::new("sh");
        let output = shell.args(["-ec", &commands]).env("PATH", path).env("HOME", folder.path());
        let output = output.current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(total(), "2680\n");

    // As if the machine had gone down before share 6 was done; share 1 is marked, to see that it is
    // not done again.
    let log = folder.read("queens.log");
    folder.write(
        "queens.log",
        log.split_inclusive('\n').filter(|line| !line.starts_with("6\t")).collect::<String>(),
    );
    folder.write("shares/6", "");
    folder.write(
        "shares/1",
        format!("{}\n", folder.read("shares/1").trim().parse::<u64>().unwrap() + 10_000),
    );
    assert_eq!(total(), "12680\n");
}
