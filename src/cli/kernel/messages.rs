//! What the messages say, in the words of the protocol's specification.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::cli::console::remark;
use crate::limits::Stop;
use crate::report::{Cause, Error, Look, draw};
use crate::value::Shown;

pub const PROTOCOL_VERSION: &str = "5.3";

/// Of a message to the kernel.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    KernelInfoRequest,
    ExecuteRequest,
    CompleteRequest,
    InspectRequest,
    IsCompleteRequest,
    HistoryRequest,
    CommInfoRequest,
    CommOpen,
    InterruptRequest,
    ShutdownRequest,
    InputReply,
    #[serde(other)]
    Unknown,
}

fn yes() -> bool {
    true
}

#[derive(Deserialize)]
pub struct Execute {
    pub code: String,
    #[serde(default)]
    pub silent: bool,
    #[serde(default = "yes")]
    pub store_history: bool,
    #[serde(default)]
    pub user_expressions: IndexMap<String, String>,
    #[serde(default)]
    pub allow_stdin: bool,
    #[serde(default = "yes")]
    pub stop_on_error: bool,
}

/// For completion, inspection and `is_complete`.
#[derive(Deserialize)]
pub struct Code {
    pub code: String,
    /// In code points.
    cursor_pos: Option<usize>,
}

impl Code {
    /// In bytes.
    pub fn cursor(&self) -> usize {
        let letter = self.cursor_pos.and_then(|count| self.code.char_indices().nth(count));
        letter.map_or(self.code.len(), |(offset, _)| offset)
    }
}

#[derive(Deserialize)]
pub struct Shutdown {
    #[serde(default)]
    pub restart: bool,
}

#[derive(Deserialize)]
pub struct CommOpen {
    pub comm_id: String,
}

#[derive(Deserialize)]
pub struct InputReply {
    pub value: String,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Busy,
    Idle,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StreamName {
    Stdout,
    Stderr,
}

/// Written as `{}`.
#[derive(Default, Serialize)]
pub struct Empty {}

#[derive(Serialize)]
pub struct Bundle {
    #[serde(rename = "text/plain")]
    text: String,
    #[serde(rename = "image/svg+xml", skip_serializing_if = "Option::is_none")]
    svg: Option<String>,
}

#[derive(Serialize)]
pub struct Display {
    data: Bundle,
    metadata: Empty,
    #[serde(skip_serializing_if = "Option::is_none")]
    transient: Option<Transient>,
}

#[derive(Serialize)]
struct Transient {
    display_id: String,
}

impl Display {
    pub fn of(shown: Shown) -> Self {
        let data = Bundle { text: shown.text, svg: shown.picture.map(|picture| picture.svg) };
        Self { data, metadata: Empty {}, transient: None }
    }

    /// Text that a later one with the same id replaces.
    pub fn passing(text: String, display_id: String) -> Self {
        let transient = Some(Transient { display_id });
        Self { data: Bundle { text, svg: None }, metadata: Empty {}, transient }
    }
}

#[derive(Clone, Copy, Serialize)]
enum FailureName {
    Error,
    FailedCheck,
    Interrupted,
}

#[derive(Clone, Serialize)]
pub struct Failure {
    ename: FailureName,
    evalue: String,
    traceback: Vec<String>,
}

impl Failure {
    pub fn of(error: &Error, look: Look) -> Self {
        let ename = match error.cause {
            Cause::FailedCheck => FailureName::FailedCheck,
            Cause::Stopped(Stop::Interrupted) => FailureName::Interrupted,
            _ => FailureName::Error,
        };
        let traceback = draw(error, look).lines().map(str::to_owned).collect();
        Self { ename, evalue: error.message.clone(), traceback }
    }
}

/// All that the kernel sends but replies.
#[derive(Serialize)]
#[serde(tag = "msg_type", content = "content", rename_all = "snake_case")]
pub enum Event {
    Status {
        execution_state: State,
    },
    Stream {
        name: StreamName,
        text: String,
    },
    ExecuteInput {
        code: String,
        execution_count: u64,
    },
    ExecuteResult {
        execution_count: u64,
        #[serde(flatten)]
        display: Display,
    },
    DisplayData(Display),
    UpdateDisplayData(Display),
    Error(Failure),
    CommClose {
        comm_id: String,
        data: Empty,
    },
    InputRequest {
        prompt: String,
        password: bool,
    },
}

/// The content of a reply, or the value of a user's expression.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Reply {
    Ok(Value),
    Error {
        #[serde(flatten)]
        failure: Failure,
        #[serde(skip_serializing_if = "Option::is_none")]
        execution_count: Option<u64>,
    },
    /// A cell that was waiting behind one that failed.
    Aborted {
        execution_count: u64,
    },
    /// The rest answer `is_complete`.
    Complete,
    Incomplete {
        indent: String,
    },
    Invalid,
}

impl Reply {
    /// For a request that cannot be read or is not known.
    pub fn refusing(error: &Error, execution_count: Option<u64>) -> Self {
        remark(&error.message);
        Self::Error { failure: Failure::of(error, Look::Plain), execution_count }
    }

    pub fn kernel_info() -> Self {
        let version = env!("CARGO_PKG_VERSION");
        Self::Ok(json!({
            "protocol_version": PROTOCOL_VERSION,
            "implementation": "recre",
            "implementation_version": version,
            "language_info": {
                "name": "rec",
                "version": version,
                "mimetype": "text/x-rec",
                "file_extension": ".rec",
                // Of the languages that Jupyter can color, this has the nearest comments and words.
                "codemirror_mode": "python",
                "pygments_lexer": "text",
            },
            "banner": format!("Rec {version}. Try count(queens(8)). :help gives help."),
            "help_links": [],
            "debugger": false,
        }))
    }
}
