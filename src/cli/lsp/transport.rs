//! JSON-RPC on the input and the output, each message after a `Content-Length` header.
//!
//! The `lsp-server` crate stops at the first message that it cannot read, where the protocol asks
//! for an error in reply.

use std::fmt::Display;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

use gen_lsp_types::{ErrorCodes, LspErrorCodes, LspNotificationMethod};
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::console;

const LARGEST_MESSAGE: u64 = 64 << 20;

#[derive(Serialize)]
pub struct Refusal {
    code: ErrorCodes,
    pub message: String,
}

impl Refusal {
    pub fn new(code: ErrorCodes, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// The request is well made, but cannot be granted.
    pub fn because(message: impl Display) -> Self {
        Self::new(ErrorCodes::Custom(LspErrorCodes::RequestFailed.into()), message)
    }
}

pub enum Message {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// The id is null if it could not be read.
    Malformed {
        id: Value,
        refusal: Refusal,
    },
}

impl Message {
    fn unreadable(cause: impl Display) -> Self {
        Self::Malformed { id: Value::Null, refusal: Refusal::new(ErrorCodes::ParseError, cause) }
    }

    /// `None` for a response, since the server asks nothing.
    fn of(body: &[u8]) -> Option<Self> {
        let mut object = match serde_json::from_slice(body) {
            Ok(Value::Object(object)) => object,
            Ok(_) => Default::default(),
            Err(error) => return Some(Self::unreadable(error)),
        };
        let params = object.remove("params").unwrap_or_default();
        let is_id = |id: &Value| id.is_number() || id.is_string();
        Some(match (object.remove("id"), object.remove("method")) {
            (None, Some(Value::String(method))) => Self::Notification { method, params },
            (Some(id), Some(Value::String(method))) if is_id(&id) => {
                Self::Request { id, method, params }
            }
            (_, None) if object.contains_key("result") || object.contains_key("error") => {
                return None;
            }
            (id, _) => {
                let rule = "a request is an object with a `method`, and a number or string as `id`";
                let refusal = Refusal::new(ErrorCodes::InvalidRequest, rule);
                Self::Malformed { id: id.filter(is_id).unwrap_or_default(), refusal }
            }
        })
    }
}

/// They end when the input does.
pub fn messages() -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(message) = read_message(&mut input) {
            if message.is_some_and(|message| sender.send(message).is_err()) {
                break;
            }
        }
    });
    receiver
}

fn read_message(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let Some(length) = read_headers(input)? else {
        return Ok(Some(Message::unreadable("a message needs a `Content-Length`")));
    };
    let mut limited = input.take(length);
    if length > LARGEST_MESSAGE {
        io::copy(&mut limited, &mut io::sink())?;
        return Ok(Some(Message::unreadable("a message is at most 64 MiB")));
    }
    let mut body = vec![0; length as usize];
    limited.read_exact(&mut body)?;
    Ok(Message::of(&body))
}

/// Reads past the blank line, and gives the length if there was one.
fn read_headers(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(LARGEST_MESSAGE).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).to_lowercase();
        // A body whose own length was missing or too short stands before the header, on its line.
        if let Some((_, digits)) = line.rsplit_once("content-length:") {
            length = digits.trim().parse().ok();
        } else if line.trim().is_empty() {
            return Ok(length);
        }
    }
}

pub fn reply(id: Value, answer: Result<Value, Refusal>) {
    send(match answer {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err(refusal) => json!({ "jsonrpc": "2.0", "id": id, "error": refusal }),
    })
}

pub fn notify(method: LspNotificationMethod, params: impl Serialize) {
    send(json!({ "jsonrpc": "2.0", "method": method.to_string(), "params": params }))
}

fn send(message: Value) {
    let body = message.to_string();
    // If the editor has gone the input ends too, and with it the server.
    let _ = console::write_out(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    let _ = console::flush();
}
