//! The run under GNU parallel that `docs/clusters.md` gives.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::support::{RECRE, Scratch, files_within, project};

/// The page's job and its commands for GNU parallel, for a smaller count.
fn recipe(queens: u32, parts: u32) -> [String; 2] {
    let page = std::fs::read_to_string(project("docs/clusters.md")).unwrap();
    let mut blocks = page.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    [(); 2].map(|_| {
        let block = blocks.next().unwrap();
        block.replace("queens(19)", &format!("queens({queens})")).replace("200", &parts.to_string())
    })
}

fn shell(folder: &Scratch, commands: &str) -> Option<String> {
    let binaries = Path::new(RECRE).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-ec", commands]).env("PATH", path).env("HOME", folder.path());
    let output = shell.current_dir(folder.path()).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

fn total(folder: &Scratch, queens: u32, parts: u32) -> String {
    let [job, commands] = recipe(queens, parts);
    folder.write("job.sh", job);
    shell(folder, &commands).expect("the commands failed")
}

fn has_parallel() -> bool {
    let is_there = Command::new("parallel").arg("--version").output().is_ok();
    assert!(is_there || std::env::var_os("CI").is_none(), "GNU parallel is not installed");
    is_there
}

#[test]
fn shares_add_up_and_a_second_run_does_only_what_is_missing() {
    if !has_parallel() {
        return eprintln!("skipped: GNU parallel is not installed");
    }
    let folder = Scratch::with(&[]);
    assert_eq!(total(&folder, 11, 4), "2680\n");

    // As if the machine had gone down before share 4 was done.
    let shares = files_within(&folder.path().join("shares"));
    std::fs::remove_file(&shares[3]).unwrap();
    assert_eq!(shell(&folder, "sh job.sh sum"), None);
    // Share 1 is marked, to see that it is not done again.
    let first: u64 = std::fs::read_to_string(&shares[0]).unwrap().parse().unwrap();
    std::fs::write(&shares[0], (first + 10_000).to_string()).unwrap();
    assert_eq!(total(&folder, 11, 4), "12680\n");
}

#[test]
fn a_second_count_in_the_folder_takes_no_share_of_the_first() {
    if !has_parallel() {
        return eprintln!("skipped: GNU parallel is not installed");
    }
    let folder = Scratch::with(&[]);
    assert_eq!(total(&folder, 8, 3), "92\n");
    assert_eq!(total(&folder, 9, 3), "352\n");
    assert_eq!(total(&folder, 9, 2), "352\n");
    folder.write("job.sh", &recipe(10, 2)[0]);
    assert_eq!(shell(&folder, "sh job.sh sum"), None);
}
