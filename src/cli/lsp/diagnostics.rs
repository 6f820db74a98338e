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
use crate::report::{Correction, Description, Error, Span, closest, one_line};
use crate::resolve::{Callee, KnownCall};
use crate::value::Value;

/// Of each kind, in one document.
const MOST_SHOWN: usize = 100;
const LONGEST_TITLE: usize = 80;

pub fn publish_changed(workspace: &mut Workspace) {
    while let Some((file, version)) = workspace.next_unpublished() {
        let of_error = |(error, severity)| of_error(workspace, &file, &error, severity);
        let mut diagnostics: Vec<_> = errors(&file).map(of_error).collect();
        for slip in file.inspection.script.slips.iter().take(MOST_SHOWN) {
            diagnostics.push(diagnostic(&file, slip.span, DiagnosticSeverity::Warning, &slip.text));
        }
        let uri = file.uri.clone();
        publish(PublishDiagnosticsParams { uri, version: Some(version), diagnostics });
    }
}

fn errors(file: &File) -> impl Iterator<Item = (Error, DiagnosticSeverity)> {
    let script = &file.inspection.script;
    let mistakes = script.mistakes.iter().take(MOST_SHOWN);
    // Such a call fails only if it is reached, and may be there to be caught.
    let misfits = script.index.calls.iter().filter_map(misfit).take(MOST_SHOWN);
    let warnings = misfits.map(|error| (error, DiagnosticSeverity::Warning));
    mistakes.map(|error| (error.clone(), DiagnosticSeverity::Error)).chain(warnings)
}

/// The error that a call will meet, if its arguments do not fit the parameters.
fn misfit(call: &KnownCall) -> Option<Error> {
    let names: Vec<_> = call.names.iter().map(|name| name.text.clone()).collect();
    let (mut error, parameters): (_, Vec<_>) = match &call.callee {
        Callee::BuiltIn(builtin) => {
            let error = positions_for_builtin(builtin, call.argument_count, &names).err()?;
            (error, builtin.parameters.iter().map(|parameter| parameter.name).collect())
        }
        Callee::Own(function) => {
            let arguments = vec![Value::None; call.argument_count];
            let error = positions_for_script(function, &arguments, &names).err()?;
            let places = 0..function.parameters.len();
            (error, places.filter_map(|place| function.parameter_name(place)).collect())
        }
    };
    if let Some(unknown) = call.names.iter().find(|name| !parameters.contains(&&*name.text))
        && let Some(near) = closest(&unknown.text, parameters)
    {
        error.corrections.push(Correction { span: unknown.span, code: near.to_owned() });
    }
    Some(error.at(call.span))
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

fn of_error(
    workspace: &Workspace,
    file: &File,
    error: &Error,
    severity: DiagnosticSeverity,
) -> Diagnostic {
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
        ..diagnostic(file, error.span, severity, &lines.join("\n"))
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
        for (error, severity) in errors(&file) {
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
                    diagnostics: Some(vec![of_error(&self.workspace, &file, &error, severity)]),
                    is_preferred: Some(rank == 0),
                    edit: Some(WorkspaceEdit { changes, ..WorkspaceEdit::default() }),
                    ..CodeAction::default()
                });
            }
        }
        Ok(actions)
    }
}
