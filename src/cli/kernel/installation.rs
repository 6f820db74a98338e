//! `recre kernel --install`, which writes the kernel's spec where Jupyter looks for it.

use std::env;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use serde_json::{Value, json};

use crate::cli::arguments::Settings;
use crate::cli::console::say;
use crate::cli::files;
use crate::report::{Error, Result};

/// The wheel's, which differs only in how the command is found.
const SPEC: &str =
    include_str!("../../packages/wheel/data/data/share/jupyter/kernels/rec/kernel.json");
const LOGO: &str =
    include_str!("../../packages/wheel/data/data/share/jupyter/kernels/rec/logo-svg.svg");

/// The user's own, as `jupyter --data-dir` gives it.
fn data_folder() -> Result<PathBuf> {
    if let Some(folder) = env::var_os("JUPYTER_DATA_DIR").filter(|folder| !folder.is_empty()) {
        return Ok(folder.into());
    }
    let folders = etcetera::choose_base_strategy().map_err(|error| {
        Error::new(error.to_string()).hint("name a Python environment with `--prefix`")
    })?;
    Ok(match cfg!(target_os = "macos") {
        true => folders.home_dir().join("Library/Jupyter"),
        false => folders.data_dir().join("jupyter"),
    })
}

/// How Jupyter is to start this very command, with these settings.
fn command_line(settings: &Settings) -> Result<Vec<String>> {
    let path = env::current_exe().ok().and_then(|path| path.into_os_string().into_string().ok());
    let path = path.ok_or_else(|| Error::new("cannot tell where this command is, in Unicode"))?;
    let Settings { timeout, max_memory, threads, safe, color } = settings;
    let mut words = vec![path, "kernel".to_owned()];
    words.extend(timeout.map(|limit| format!("--timeout={}", limit.as_secs_f64())));
    words.extend(max_memory.map(|bytes| format!("--max-memory={bytes}")));
    words.extend(threads.map(|count| format!("--threads={count}")));
    words.extend(safe.then(|| "--safe".to_owned()));
    words.extend((*color != clap::ColorChoice::Auto).then(|| format!("--color={color}")));
    words.push("{connection_file}".to_owned());
    Ok(words)
}

pub fn install(settings: &Settings, prefix: Option<PathBuf>) -> Result<()> {
    let data = prefix.map_or_else(data_folder, |prefix| Ok(prefix.join("share/jupyter")))?;
    let folder = data.join("kernels/rec");
    let mut spec: Value = serde_json::from_str(SPEC).expect("the tests install the spec");
    spec["argv"] = json!(command_line(settings)?);
    files::make_folder(&folder)?;
    files::write(&folder.join("logo-svg.svg"), LOGO)?;
    files::write(&folder.join("kernel.json"), &format!("{spec:#}\n"))?;
    say(&format!("The kernel is installed in {}. Choose Rec in Jupyter.", folder.display()))
}
