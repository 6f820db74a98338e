//! Messages as frames: identities, a delimiter, a signature, and then four objects of JSON, which
//! are the header, the parent's header, the metadata and the content.

use std::sync::Mutex;
use std::time::SystemTime;

use hmac::{Hmac, KeyInit, Mac};
use indexmap::IndexSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error as NameError, StrDeserializer};
use serde_json::{Value, json};
use sha2::Sha256;
use tokio::sync::mpsc::UnboundedSender;
use uuid::Uuid;

use super::messages::{Event, Kind, PROTOCOL_VERSION, Reply};
use crate::limits::lock;
use crate::report::{Error, Result, fail};

const DELIMITER: &[u8] = b"<IDS|MSG>";
/// So many signatures are kept, to refuse a message that somebody has copied and sends again.
const REMEMBERED: usize = 1 << 16;

pub type Frames = Vec<Vec<u8>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Shell,
    Control,
    Stdin,
    Iopub,
}

/// One that has been received, with a true signature.
#[derive(Clone)]
pub struct Message {
    pub kind: Kind,
    pub type_name: String,
    channel: Channel,
    identities: Frames,
    /// As it came, since replies must carry it unchanged.
    header: Vec<u8>,
    content: Vec<u8>,
}

#[derive(Deserialize)]
struct Header {
    msg_type: String,
}

impl Message {
    pub fn content<T: DeserializeOwned>(&self) -> Result<T> {
        let refusal = |error| Error::new(format!("a malformed `{}`: {error}", self.type_name));
        serde_json::from_slice(&self.content).map_err(refusal)
    }
}

/// Checks what comes in, and signs what goes out.
pub struct Wire {
    /// `None` if the connection file has an empty key, which turns signing off.
    key: Option<Hmac<Sha256>>,
    session: String,
    seen: Mutex<IndexSet<Vec<u8>>>,
    outgoing: UnboundedSender<(Channel, Frames)>,
}

impl Wire {
    pub fn new(key: &str, outgoing: UnboundedSender<(Channel, Frames)>) -> Self {
        let keyed =
            || Hmac::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length");
        let session = Uuid::new_v4().to_string();
        Self { key: (!key.is_empty()).then(keyed), session, seen: Mutex::default(), outgoing }
    }

    fn digest(&self, parts: &[Vec<u8>]) -> Option<Hmac<Sha256>> {
        Some(parts.iter().fold(self.key.clone()?, Mac::chain_update))
    }

    pub fn receive(&self, channel: Channel, mut frames: Frames) -> Result<Message> {
        let Some(delimiter) = frames.iter().position(|frame| frame == DELIMITER) else {
            fail!("it has no delimiter");
        };
        let rest = frames.split_off(delimiter);
        let [_, signature, header, _, _, content, ..] = &rest[..] else {
            fail!("it has too few frames");
        };
        if let Some(digest) = self.digest(&rest[2..6]) {
            // Compared in constant time.
            let signature =
                hex::decode(signature).ok().filter(|it| digest.verify_slice(it).is_ok());
            let Some(signature) = signature else { fail!("its signature is wrong") };
            let mut seen = lock(&self.seen);
            if !seen.insert(signature) {
                fail!("it has been received before");
            }
            if seen.len() > 2 * REMEMBERED {
                seen.drain(..REMEMBERED);
            }
        }
        let Ok(Header { msg_type }) = serde_json::from_slice(header) else {
            fail!("its header is malformed");
        };
        let kind = Kind::deserialize(StrDeserializer::<NameError>::new(&msg_type));
        Ok(Message {
            kind: kind.unwrap_or(Kind::Unknown),
            type_name: msg_type,
            channel,
            identities: frames,
            header: header.clone(),
            content: content.clone(),
        })
    }

    /// What is not a request has no reply.
    pub fn reply(&self, request: &Message, reply: Reply) {
        if let Some(subject) = request.type_name.strip_suffix("_request") {
            self.send(request.channel, request, &format!("{subject}_reply"), &json!(reply));
        }
    }

    pub fn announce(&self, parent: &Message, event: Event) {
        let channel = match event {
            Event::InputRequest { .. } => Channel::Stdin,
            _ => Channel::Iopub,
        };
        let event = json!(event);
        let type_name = event["msg_type"].as_str().expect("an event is tagged with its type");
        self.send(channel, parent, type_name, &event["content"]);
    }

    fn send(&self, channel: Channel, parent: &Message, type_name: &str, content: &Value) {
        let header = json!({
            "msg_id": Uuid::new_v4().to_string(),
            "session": self.session,
            "username": "recre",
            "date": humantime::format_rfc3339_micros(SystemTime::now()).to_string(),
            "msg_type": type_name,
            "version": PROTOCOL_VERSION,
        });
        let parts: Frames = vec![
            header.to_string().into(),
            parent.header.clone(),
            b"{}".into(),
            content.to_string().into(),
        ];
        let signature =
            self.digest(&parts).map(|digest| hex::encode(digest.finalize().into_bytes()));
        let mut frames = match channel {
            // A broadcast starts with its topic.
            Channel::Iopub => vec![type_name.into()],
            _ => parent.identities.clone(),
        };
        frames.extend([DELIMITER.into(), signature.unwrap_or_default().into()]);
        frames.extend(parts);
        // The sockets last as long as the process.
        let _ = self.outgoing.send((channel, frames));
    }
}
