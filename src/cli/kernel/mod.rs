//! `recre kernel`: a kernel for Jupyter, by version 5.3 of its messaging protocol.
//!
//! The main thread has the session, and takes the shell's requests in order. A second thread has
//! the sockets, and answers the control channel and the heartbeat even while a cell runs. A third
//! sends what the cell has printed, and its progress.

mod execution;
mod history;
mod installation;
mod messages;
mod output;
mod shell;
mod sockets;
mod wire;

use std::path::Path;

pub use installation::install;

use super::files;
use super::runner::Runner;
use crate::report::{Error, Result};
use shell::Shell;

pub fn serve(runner: &Runner, connection_file: &Path) -> Result<()> {
    let connection = serde_json::from_str(&files::read(connection_file)?).map_err(|error| {
        Error::new(format!("`{}` is not a connection file: {error}", connection_file.display()))
            .hint("Jupyter starts the kernel itself, once `recre kernel --install` has been run")
    })?;
    let link = sockets::listen(&connection, runner.budget.clone())?;
    let interrupted = link.output.clone();
    let _ = ctrlc::set_handler(move || interrupted.interrupt());
    end_with_parent();
    Shell::new(runner, link).serve();
    Ok(())
}

/// A Jupyter that is killed cannot shut its kernels down, so it asks them to watch for that.
#[cfg(unix)]
fn end_with_parent() {
    use rustix::process::getppid;
    let parent = getppid();
    if std::env::var_os("JPY_PARENT_PID").is_some() {
        std::thread::spawn(move || {
            while getppid() == parent {
                std::thread::sleep(std::time::Duration::from_secs(1));
            }
            std::process::exit(1)
        });
    }
}

#[cfg(not(unix))]
fn end_with_parent() {}
