//! Reports as diagnostics, and their corrections as quick fixes.

use std::ops::Range;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Diagnostic, DiagnosticRelatedInformation,
    DiagnosticSeverity, LspNotificationMethod, Message, PublishDiagnosticsParams, Uri,
    WorkspaceEdit,
};

use super::documents::{File, Workspace};
use super::{Answer, Server, transport};
use crate::interp::{positions_for_builtin, positions_for_script};
use crate::report::{Correction, Description, Error, Span, one_line};
use crate::resolve::{Callee, KnownCall};
use crate::value::Value;

/// Of each kind, in one document.
const MOST_SHOWN: usize = 100;
const LONGEST_TITLE: usize = 80;

pub fn publish_changed(workspace: &mut Workspace) {
    while let Some((file, version)) = workspace.next_unpublished() {
        let script = &file.inspection.script;
        let errors = script.mistakes.iter().take(MOST_SHOWN);
        let mut diagnostics: Vec<_> = errors.map(|it| of_error(workspace, &file, it)).collect();
        for slip in script.slips.iter().take(MOST_SHOWN) {
            diagnostics.push(diagnostic(&file, slip.span, DiagnosticSeverity::Warning, &slip.text));
        }
        for error in script.index.calls.iter().filter_map(misfit).take(MOST_SHOWN) {
            // It fails only if it is reached, and may be there to be caught.
            let severity = Some(DiagnosticSeverity::Warning);
            diagnostics.push(Diagnostic { severity, ..of_error(workspace, &file, &error) });
        }
        let uri = file.uri.clone();
        publish(PublishDiagnosticsParams { uri, version: Some(version), diagnostics });
    }
}

/// The error that a call will meet, if its arguments do not fit the parameters.
fn misfit(call: &KnownCall) -> Option<Error> {
    let error = match &call.callee {
        Callee::BuiltIn(builtin) => {
            positions_for_builtin(builtin, call.argument_count, &call.names).err()
        }
        Callee::Own(function) => {
            positions_for_script(function, &vec![Value::None; call.argument_count], &call.names)
                .err()
        }
    };
    error.map(|error| error.at(call.span))
}

pub fn clear(uri: Uri) {
    publish(PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() });
}

fn publish(params: PublishDiagnosticsParams) {
    transport::notify(LspNotificationMethod::TextDocumentPublishDiagnostics, params);
}

fn bytes(span: Option<Span>) -> Range<usize> {
    span.map_or(0..0, Span::range)
}

fn diagnostic(
    file: &File,
    span: Option<Span>,
    severity: DiagnosticSeverity,
    text: &str,
) -> Diagnostic {
    Diagnostic {
        range: file.text.range(bytes(span)),
        severity: Some(severity),
        source: Some("rec".to_owned()),
        message: Message::String(text.to_owned()),
        ..Diagnostic::default()
    }
}

fn of_error(workspace: &Workspace, file: &File, error: &Error) -> Diagnostic {
    let Description { message, notes, hint, .. } = Description::of(error, &file.inspection.sources);
    let help = hint.map(|hint| format!("help: {hint}"));
    let lines: Vec<_> = [message].into_iter().chain(notes).chain(help).collect();
    let related = |(span, label): &(Span, String)| {
        let location = workspace.location(file, *span)?;
        Some(DiagnosticRelatedInformation { location, message: label.clone() })
    };
    let related: Vec<_> = error.other_labels.iter().filter_map(related).collect();
    Diagnostic {
        related_information: Some(related).filter(|related| !related.is_empty()),
        ..diagnostic(file, error.span, DiagnosticSeverity::Error, &lines.join("\n"))
    }
}

fn title(file: &File, Correction { span, code }: &Correction) -> String {
    let line = one_line(&file.inspection.script.source.line_with(span.range(), code));
    match crate::render::pieces::clipped(&line, LONGEST_TITLE) {
        line if line.is_empty() => "Remove it".to_owned(),
        line => format!("Write `{line}`"),
    }
}

impl Server {
    /// For the mistakes on the lines that are asked about.
    pub(super) fn quick_fixes(&mut self, asked: CodeActionParams) -> Answer<Vec<CodeAction>> {
        let file = self.workspace.inspected(&asked.text_document.uri)?;
        let mut actions = Vec::new();
        if asked.context.only.is_some_and(|kinds| !kinds.contains(&CodeActionKind::QuickFix)) {
            return Ok(actions);
        }
        for error in file.inspection.script.mistakes.iter().take(MOST_SHOWN) {
            let range = file.text.range(bytes(error.span));
            if range.end.line < asked.range.start.line || asked.range.end.line < range.start.line {
                continue;
            }
            for (rank, correction) in error.corrections.iter().enumerate() {
                let edit = file.text.edit(correction.span.range(), &correction.code);
                let changes = Some([(file.uri.clone(), vec![edit])].into());
                actions.push(CodeAction {
                    title: title(&file, correction),
                    kind: Some(CodeActionKind::QuickFix),
                    diagnostics: Some(vec![of_error(&self.workspace, &file, error)]),
                    is_preferred: Some(rank == 0),
                    edit: Some(WorkspaceEdit { changes, ..WorkspaceEdit::default() }),
                    ..CodeAction::default()
                });
            }
        }
        Ok(actions)
    }
}
