//! `recre lsp`: a server of the Language Server Protocol 3.17. It resolves scripts and never runs
//! them. One thread reads messages, and the other answers them in order.

mod diagnostics;
mod documents;
mod help;
mod navigation;
mod positions;
mod rename;
mod transport;

use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DocumentFormattingParams, ErrorCodes, LspNotificationMethod, LspRequestMethod, MarkupKind,
    TextEdit, Uri, WorkspaceFolder,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::console::remark;
use super::runner::{Runner, Status};
use crate::limits::ensure_stack;
use crate::prompt::{Breadth, Names};
use crate::syntax::format::format;
use documents::Workspace;
use transport::{Message, Refusal};

type Answer<T> = Result<T, Refusal>;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    stage: Stage,
    workspace: Workspace,
    names: Names,
    /// How the editor would like help to be written.
    markup: MarkupKind,
}

/// The part of `initialize` that is used. A fault in the rest is no reason to refuse an editor.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Initialize {
    capabilities: Value,
    root_uri: Option<Uri>,
    workspace_folders: Option<Vec<WorkspaceFolder>>,
}

pub fn serve(runner: &Runner) -> Status {
    let mut server = Server {
        stage: Stage::Starting,
        workspace: Workspace::new(runner.library.clone()),
        names: Names::new(),
        markup: MarkupKind::PlainText,
    };
    server.names.breadth = Breadth::All;
    // Asked once here, since otherwise each node of a tree could need a stack of its own.
    ensure_stack(|| server.take_all(transport::messages()));
    if server.stage == Stage::ShutDown { Status::Success } else { Status::Failure }
}

fn parameters<T: DeserializeOwned>(params: Value) -> Answer<T> {
    serde_json::from_value(params).map_err(|error| Refusal::new(ErrorCodes::InvalidParams, error))
}

fn answer<Params: DeserializeOwned, Reply: Serialize>(
    params: Value,
    handler: impl FnOnce(Params) -> Answer<Reply>,
) -> Answer<Value> {
    Ok(json!(handler(parameters(params)?)?))
}

impl Server {
    fn take_all(&mut self, messages: Receiver<Message>) {
        while let Ok(first) = messages.recv() {
            // All that is waiting comes first, so that quick typing is inspected only once.
            for message in [first].into_iter().chain(messages.try_iter()) {
                if self.take(message).is_break() {
                    return;
                }
            }
            if self.stage == Stage::Serving {
                diagnostics::publish_changed(&mut self.workspace);
            }
        }
    }

    fn take(&mut self, message: Message) -> ControlFlow<()> {
        match message {
            Message::Request { id, method, params } => {
                transport::reply(id, self.request(&method, params))
            }
            Message::Notification { method, params } => match method.as_str().into() {
                LspNotificationMethod::Exit => return ControlFlow::Break(()),
                _ if self.stage != Stage::Serving => {}
                // A notification has no reply, so a refusal can only be logged.
                kind => {
                    if let Err(refusal) = self.notification(kind, params) {
                        remark(&format!("{method} is ignored: {}", refusal.message));
                    }
                }
            },
            Message::Malformed { id, refusal } => transport::reply(id, Err(refusal)),
        }
        ControlFlow::Continue(())
    }

    fn request(&mut self, method: &str, params: Value) -> Answer<Value> {
        use LspRequestMethod as Method;
        let refuse = |code, message: &str| Err(Refusal::new(code, message));
        match (self.stage, method.into()) {
            (Stage::Starting, Method::Initialize) => answer(params, |it| Ok(self.initialize(it))),
            (Stage::Starting, _) => {
                refuse(ErrorCodes::ServerNotInitialized, "`initialize` comes first")
            }
            (Stage::ShutDown, _) => refuse(ErrorCodes::InvalidRequest, "the server is shut down"),
            (_, Method::Initialize) => {
                refuse(ErrorCodes::InvalidRequest, "`initialize` comes once")
            }
            (_, Method::Shutdown) => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, Method::TextDocumentCompletion) => answer(params, |it| self.completion(it)),
            (_, Method::TextDocumentHover) => answer(params, |it| self.hover(it)),
            (_, Method::TextDocumentSignatureHelp) => answer(params, |it| self.signature_help(it)),
            (_, Method::TextDocumentDefinition) => answer(params, |it| self.definition(it)),
            (_, Method::TextDocumentReferences) => answer(params, |it| self.references(it)),
            (_, Method::TextDocumentDocumentSymbol) => answer(params, |it| self.outline(it)),
            (_, Method::TextDocumentPrepareRename) => answer(params, |it| self.prepare_rename(it)),
            (_, Method::TextDocumentRename) => answer(params, |it| self.rename(it)),
            (_, Method::TextDocumentFormatting) => answer(params, |it| self.formatting(it)),
            (_, Method::TextDocumentCodeAction) => answer(params, |it| self.quick_fixes(it)),
            _ => refuse(ErrorCodes::MethodNotFound, &format!("there is no method `{method}`")),
        }
    }

    fn notification(&mut self, method: LspNotificationMethod, params: Value) -> Answer<()> {
        use LspNotificationMethod as Method;
        match method {
            Method::TextDocumentDidOpen => {
                let opened: DidOpenTextDocumentParams = parameters(params)?;
                self.workspace.open(opened.text_document);
            }
            Method::TextDocumentDidChange => {
                let changed: DidChangeTextDocumentParams = parameters(params)?;
                self.workspace.change(changed)?;
            }
            Method::TextDocumentDidClose => {
                let closed: DidCloseTextDocumentParams = parameters(params)?;
                self.workspace.close(&closed.text_document.uri)?;
                diagnostics::clear(closed.text_document.uri);
            }
            Method::TextDocumentDidSave | Method::WorkspaceDidChangeWatchedFiles => {
                self.workspace.forget_used_files()
            }
            _ => {}
        }
        Ok(())
    }

    fn initialize(&mut self, editor: Initialize) -> Value {
        self.stage = Stage::Serving;
        let formats = editor.capabilities["textDocument"]["hover"]["contentFormat"].as_array();
        if formats.is_some_and(|formats| formats.contains(&json!(MarkupKind::Markdown))) {
            self.markup = MarkupKind::Markdown;
        }
        let folders = editor.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        self.workspace.set_folders(folders.chain(editor.root_uri));
        json!({
            "serverInfo": { "name": "recre", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": {
                    "openClose": true,
                    "change": gen_lsp_types::TextDocumentSyncKind::Full,
                    "save": true,
                },
                "completionProvider": { "triggerCharacters": ["."] },
                "hoverProvider": true,
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "definitionProvider": true,
                "referencesProvider": true,
                "documentSymbolProvider": true,
                "renameProvider": { "prepareProvider": true },
                "documentFormattingProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            },
        })
    }

    /// `None` while it does not parse: the diagnostics say why, and saving should not fail for it.
    fn formatting(&mut self, asked: DocumentFormattingParams) -> Answer<Option<Vec<TextEdit>>> {
        let file = self.workspace.inspected(&asked.text_document.uri)?;
        let Ok(formatted) = format(&file.inspection.script.source) else { return Ok(None) };
        Ok(Some(Vec::from_iter(file.text.edit_into(&formatted))))
    }
}
