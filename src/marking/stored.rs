//! Reading a record that is kept from one release to the next.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Document;
use crate::report::{Error, Result, fail};

/// All that a later release's record is sure to share with this one's.
#[derive(Deserialize)]
struct Heading {
    version: u64,
}

/// `remedy` is for a record that is damaged.
pub fn read<T: DeserializeOwned>(file: &Document, latest: u32, remedy: &str) -> Result<T> {
    let Document { name, text } = file;
    let damaged = |error| Error::new(format!("`{name}` is damaged: {error}")).hint(remedy);
    let Heading { version } = serde_json::from_str(text).map_err(damaged)?;
    if version > latest.into() {
        fail!("`{name}` was written by a later release of Rec";
            "install that release to go on; the file is left as it is");
    }
    serde_json::from_str(text).map_err(damaged)
}
