//! Renaming. It is refused unless every name in every script would mean what it meant before.

use gen_lsp_types::{Range, RenameParams, TextDocumentPositionParams, WorkspaceEdit};
use rustc_hash::FxHashMap;

use super::documents::{Drafts, File, path_of_source};
use super::navigation::Declaration;
use super::{Answer, Refusal, Server};
use crate::report::{Span, one_line};
use crate::resolve::{Inspection, Meaning, Role};
use crate::syntax::is_name;

/// For each mention, the place of the first with the same meaning. Spelling has no part in it.
fn bindings(inspection: &Inspection) -> Vec<Option<usize>> {
    let mut firsts = FxHashMap::default();
    let mut bindings = Vec::new();
    for (place, mention) in inspection.script.index.mentions.iter().enumerate() {
        let first = *firsts.entry(mention.meaning).or_insert(place);
        bindings.push((mention.meaning != Meaning::BuiltIn).then_some(first));
    }
    bindings
}

fn line_name(file: &File, offset: usize) -> String {
    let source = &file.inspection.script.source;
    let path = path_of_source(source);
    let name = path.file_name().unwrap_or_default().display();
    format!("line {} of {name}", source.line_number(offset))
}

/// Refuses where the tree cannot tell whether a word is this variable.
fn refuse_doubt(declaration: &Declaration, file: &File) -> Answer<()> {
    let script = &file.inspection.script;
    let name = &declaration.name;
    if let Some(unread) = script.unread_names().find(|token| *token.text == **name) {
        let line = line_name(file, unread.start);
        return Err(Refusal::because(format!(
            "`{name}` is in code that does not parse, on {line}; mend that first"
        )));
    }
    let loose = script.index.loose_arguments.iter().find(|argument| argument.text == *name);
    if let Some(loose) = loose.filter(|_| declaration.role == Role::Parameter) {
        let line = line_name(file, loose.span.range().start);
        return Err(Refusal::because(format!(
            "the `{name}:` on {line} may be for this function, or for another"
        )));
    }
    Ok(())
}

fn declaration_at(file: &File, offset: usize) -> Answer<(Declaration, Span)> {
    let mention = file.inspection.mention_at(offset);
    let mention =
        mention.ok_or_else(|| Refusal::because("there is no variable or function here"))?;
    match mention.meaning {
        Meaning::Own(id) => Ok((Declaration::of(&file.inspection, id), mention.span)),
        Meaning::BuiltIn => Err(Refusal::because("only the script's own names can be renamed")),
    }
}

impl Server {
    pub(super) fn prepare_rename(&mut self, place: TextDocumentPositionParams) -> Answer<Range> {
        let (file, offset) = self.workspace.at(&place)?;
        let (_, span) = declaration_at(&file, offset)?;
        Ok(file.text.range(span.range()))
    }

    pub(super) fn rename(&mut self, asked: RenameParams) -> Answer<WorkspaceEdit> {
        let (file, offset) = self.workspace.at(&asked.text_document_position_params)?;
        let (declaration, _) = declaration_at(&file, offset)?;
        let new = asked.new_name.trim();
        if !is_name(new) || new == "_" {
            return Err(Refusal::because(format!("`{}` cannot be a name", one_line(new))));
        }
        // A script that has only the new word could come to mean this variable by it.
        let files = declaration.files_in_reach(&self.workspace, &[&declaration.name, new]);
        let mut changes = std::collections::HashMap::new();
        let mut drafts = Drafts::new();
        for file in &files {
            refuse_doubt(&declaration, file)?;
            let spans = declaration.mentions_in(file);
            let path = path_of_source(&file.inspection.script.source);
            drafts.insert(path, file.text.with_spans_as(&spans, new));
            if !spans.is_empty() {
                let edits = spans.iter().map(|span| file.text.edit(span.range(), new));
                changes.insert(file.uri.clone(), edits.collect());
            }
        }
        for (file, (path, draft)) in files.iter().zip(&drafts) {
            let before = &file.inspection;
            let after = self.workspace.inspect(path, draft, &drafts);
            if bindings(&after) != bindings(before)
                || after.script.mistakes.len() > before.script.mistakes.len()
            {
                let name = path.file_name().unwrap_or_default().display();
                return Err(Refusal::because(format!(
                    "`{new}` already means something else in {name}"
                )));
            }
        }
        Ok(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() })
    }
}
