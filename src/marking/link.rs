//! A script or a handout, held in the fragment of a link.
//!
//! The fragment is `KIND=VERSION.DATA.end`. In version 1 the data are the file's name, a newline
//! and its text, as UTF-8, compressed by zlib (RFC 1950) and written in base64url (RFC 4648). A
//! link that has lost its `.end` was cut short. Links are kept for good: every later release must
//! open them.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use super::{Document, LONGEST_WORK};
use crate::report::{Error, Result, clean_text, fail, one_line};

const VERSION: u64 = 1;
const ENDING: &str = ".end";
/// In bytes.
const LONGEST_NAME: usize = 200;
const TOO_LONG: &str = "a link holds at most 1 MiB of text";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Script,
    Homework,
}

impl Kind {
    fn opening(self) -> &'static str {
        match self {
            Self::Script => "script=",
            Self::Homework => "homework=",
        }
    }
}

fn short_name(name: &str) -> String {
    let name = one_line(name);
    name[..name.floor_char_boundary(LONGEST_NAME)].to_owned()
}

/// What follows the `#`.
pub fn fragment(kind: Kind, document: &Document) -> Result<String> {
    if document.text.len() > LONGEST_WORK {
        fail!("{TOO_LONG}"; "send it as a file");
    }
    let contents = format!("{}\n{}", short_name(&document.name), document.text);
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    let packed = encoder.write_all(contents.as_bytes()).and_then(|()| encoder.finish());
    let data = URL_SAFE_NO_PAD.encode(packed.expect("it goes to memory"));
    Ok(format!("{}{VERSION}.{data}{ENDING}", kind.opening()))
}

fn damaged() -> Error {
    Error::new("this link is damaged").hint("ask for it again, and copy it without any change")
}

/// The inverse of `fragment`.
pub fn open(fragment: &str) -> Result<(Kind, Document)> {
    let kinds = [Kind::Script, Kind::Homework];
    let found = kinds.into_iter().find_map(|it| Some((it, fragment.strip_prefix(it.opening())?)));
    let (kind, rest) = found.ok_or_else(damaged)?;
    let (version, rest) = rest.split_once('.').unwrap_or((rest, ""));
    if version.parse().is_ok_and(|version: u64| version > VERSION) {
        fail!("this link was made by a later release of Rec";
            "close every tab of this page, and open the link again while you are online");
    }
    // What follows the ending is ignored, as when a sentence's full stop is taken into the link.
    let Some((data, _)) = rest.split_once(ENDING) else {
        fail!("this link is cut short";
            "a whole link ends in `{ENDING}`; copy all of it, or ask for the file instead");
    };
    if version.parse() != Ok(VERSION) {
        return Err(damaged());
    }
    let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;

    // One byte more than can be right tells a text that is too long from one just at the limit.
    let most = LONGEST_NAME + "\n".len() + LONGEST_WORK;
    let mut bytes = Vec::new();
    let unpacked = ZlibDecoder::new(&packed[..]).take(most as u64 + 1).read_to_end(&mut bytes);
    unpacked.map_err(|_| damaged())?;
    if bytes.len() > most {
        fail!("{TOO_LONG}, and this one unpacks to more");
    }
    let contents = String::from_utf8(bytes).map_err(|_| damaged())?;
    let (name, text) = contents.split_once('\n').ok_or_else(damaged)?;
    if text.len() > LONGEST_WORK {
        fail!("{TOO_LONG}, and this one unpacks to more");
    }
    Ok((kind, Document { name: short_name(name), text: clean_text(text) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(text: &str) -> Result<String> {
        fragment(Kind::Homework, &Document { name: "é.rec".into(), text: text.into() })
    }

    fn refusal(fragment: &str) -> String {
        open(fragment).err().expect("it is refused").message.clone()
    }

    #[test]
    fn a_link_of_version_1_opens() {
        let sample = include_str!("../../tests/suite/stored/link_1.txt");
        let (kind, document) = open(sample.trim()).unwrap();
        assert_eq!((kind, &*document.name), (Kind::Script, "dames.rec"));
        assert_eq!(document.text, "# Huit dames ♛\ncount(queens(8))\n");
    }

    #[test]
    fn every_cut_and_every_changed_letter_is_noticed() {
        let text = "print(\"naïve 😀\")\nlet n = 1891\n";
        let whole = link(text).unwrap();
        assert_eq!(open(&format!("{whole}.")).unwrap().1.text, text);
        for end in Kind::Homework.opening().len()..whole.len() {
            assert_eq!(refusal(&whole[..end]), "this link is cut short");
        }
        for at in "homework=1.".len()..whole.len() - ENDING.len() {
            let lost = format!("{}{}", &whole[..at], &whole[at + 1..]);
            let shortened = format!("{}{ENDING}", &whole[..at]);
            for broken in [lost, shortened] {
                assert_eq!(refusal(&broken), "this link is damaged", "{broken}");
            }
        }
        assert!(refusal("script=2.abc").contains("later release"));
    }

    #[test]
    fn the_limit_holds_from_both_sides() {
        let longest = "#".repeat(LONGEST_WORK);
        assert_eq!(open(&link(&longest).unwrap()).unwrap().1.text, longest);
        assert!(link(&(longest + "#")).is_err());
        for length in [LONGEST_WORK + 1, 20 * LONGEST_WORK] {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(format!("a\n{}", "#".repeat(length)).as_bytes()).unwrap();
            let data = URL_SAFE_NO_PAD.encode(encoder.finish().unwrap());
            assert!(refusal(&format!("script=1.{data}.end")).contains("unpacks to more"));
        }
    }
}
