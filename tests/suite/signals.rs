//! Ctrl-C, and limits that the system sets.

#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{RECRE, Run, Scratch};

/// The command, after a line of the shell's.
fn after(setup: &str, arguments: &[&str]) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$@\""), "sh", RECRE]).args(arguments);
    shell
}

/// Sends Ctrl-C once the command has printed a line.
fn interrupted(mut command: Command) -> ExitStatus {
    let streams = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = streams.spawn().unwrap();
    let _open_input = child.stdin.take();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output.read_line(&mut String::new()).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    child.wait().unwrap()
}

#[test]
fn ctrl_c_ends_a_script_by_the_signal_unless_it_is_ignored() {
    let is_ignored_here =
        Command::new("sh").args(["-c", "kill -INT $$"]).status().unwrap().success();
    for job in ["while true { }", "read(\"/dev/stdin\")"] {
        let code = format!("print(1); {job}");
        let ignoring = interrupted(after("trap '' INT", &["--timeout", "0.5", "-e", &code]));
        assert_eq!(ignoring.code(), Some(1), "{job}");
        // Tests that run in the background inherit an ignored signal, and hand it on.
        if !is_ignored_here {
            let status = interrupted(after(":", &["--timeout", "60", "-e", &code]));
            assert_eq!(status.signal(), Some(Signal::INT.as_raw()), "{job}");
        }
    }
}

#[test]
fn the_time_limit_ends_a_blocked_read_or_write() {
    let folder = Scratch::with(&[]);
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    for code in ["read(\"pipe\")", "write(\"pipe\", \"a\")", "use \"pipe\""] {
        folder.run(&["--timeout", "0.2", "-e", code]).reports("time limit");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_gives_a_report() {
    let run = |code| Run::of(after("ulimit -v 600000", &["-e", code]).output().unwrap());
    assert_eq!(run("count(queens(10))").printed(), "724");
    for code in [
        "let xs = []; while true { xs.push([len(xs)]) }",
        "let s = \"ab\"; while true { s += s }",
        "count(tour(board(8), closed: true))",
    ] {
        run(code).reports("more memory than the limit");
    }
}
