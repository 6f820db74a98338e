//! Reading a record that is kept from one release to the next.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::cli::files;
use crate::report::{Error, Result, fail};

/// All that a later release's record is sure to share with this one's.
#[derive(Deserialize)]
struct Heading {
    version: u64,
}

/// `remedy` is for a record that is damaged.
pub fn read<T: DeserializeOwned>(path: &Path, latest: u32, remedy: &str) -> Result<T> {
    let damaged =
        |error| Error::new(format!("`{}` is damaged: {error}", path.display())).hint(remedy);
    let text = files::read(path)?;
    let Heading { version } = serde_json::from_str(&text).map_err(damaged)?;
    if version > latest.into() {
        fail!("`{}` was written by a later release of Rec", path.display();
            "install that release to go on; the file is left as it is");
    }
    serde_json::from_str(&text).map_err(damaged)
}
