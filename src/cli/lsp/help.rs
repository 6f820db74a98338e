//! Completion, hover and signature help, from the declarations that the manual is made of.

use gen_lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList,
    Contents, Documentation, Hover, MarkupContent, MarkupKind, ParameterInformation,
    ParameterInformationLabel, SignatureHelp, SignatureInformation, TextDocumentPositionParams,
};

use super::documents::File;
use super::positions::utf16_length;
use super::{Answer, Server};
use crate::builtins::manual::{self, Page};
use crate::prompt::Symbol;
use crate::prompt::calls::{OpenCall, parameters};
use crate::render::pieces::clipped;
use crate::report::Span;
use crate::resolve::{Inspection, Meaning, Role, VariableId};
use crate::syntax::ast::Mutation;
use crate::syntax::tokens::{Kind, Token, scan};

const LONGEST_DECLARATION: usize = 100;

/// The order in which completions are listed.
enum Rank {
    Own,
    /// A named argument in its call, or `push` and its like after a dot.
    Fitting,
    General,
    ForBook,
}

/// The help of one of the script's own names.
fn own_page(inspection: &Inspection, id: VariableId) -> Page {
    let name = &inspection.symbols[id].name;
    let source = inspection.sources.get(name.span.source);
    let parameters = inspection.functions.get(&id).map_or("", |it| &it.signature.parameters);
    let doc = match inspection.symbols[id].role {
        Role::Parameter | Role::Loop => String::new(),
        _ => source.doc_above(Span::new(source.id, source.line_around(name.span.range().start))),
    };
    Page::new("", &name.text, format!("{}{parameters}", name.text), &doc)
}

/// The same, but a variable is headed by the line that declares it.
fn own_hover(inspection: &Inspection, id: VariableId) -> Page {
    let mut page = own_page(inspection, id);
    if !inspection.functions.contains_key(&id) {
        let span = inspection.symbols[id].name.span;
        let source = inspection.sources.get(span.source);
        let line = source.text[source.line_around(span.range().start)].trim();
        page.heading = clipped(line, LONGEST_DECLARATION).to_string();
    }
    page
}

/// A keyword, a method that changes its receiver, or the built-in that a named argument is for.
fn other_topic<'a>(tokens: &[Token<'a>], offset: usize) -> Option<(&'a str, Token<'a>)> {
    let is_word = |token: &Token| matches!(token.kind, Kind::Name | Kind::Keyword);
    let is_here =
        |token: &Token| is_word(token) && (token.start..=token.range().end).contains(&offset);
    let place = tokens.iter().position(is_here)?;
    let word = tokens[place].clone();
    let follows_dot = tokens[..place].last().is_some_and(|before| before.text == ".");
    let topic = match tokens.get(place + 1).map(|next| next.text) {
        _ if word.kind == Kind::Keyword => word.text,
        Some("(") if follows_dot => word.text,
        Some(":") => OpenCall::at_end(&tokens[..place]).filter(|it| it.is_innermost)?.function,
        _ => return None,
    };
    Some((topic, word))
}

impl Server {
    /// Lets `names` know what is in scope at a place.
    fn look_from(&mut self, file: &File, offset: usize) {
        let inspection = &file.inspection;
        let pages = inspection.visible_at(offset).into_iter().map(|id| own_page(inspection, id));
        self.names.replace_own(pages.map(|page| (page.name.clone(), Symbol::of_page(page))));
        for part in &inspection.script.unread {
            if (part.start..=part.end).contains(&offset) {
                self.names.add_declarations(&file.text.clean[part.clone()]);
            }
        }
    }

    fn help_text(&self, heading: &str, text: &str, examples: &str) -> MarkupContent {
        let code = |code: &str| match self.markup {
            _ if code.is_empty() => String::new(),
            // Four, so that three in the user's code stay text.
            MarkupKind::Markdown => format!("````rec\n{}\n````", code.trim_end()),
            _ => code.trim_end().to_owned(),
        };
        let mut parts = vec![code(heading), text.to_owned(), code(examples)];
        parts.retain(|part| !part.is_empty());
        MarkupContent { kind: self.markup.clone(), value: parts.join("\n\n") }
    }

    fn documentation(&self, text: &str, examples: &str) -> Option<Documentation> {
        let content = self.help_text("", text, examples);
        (!content.value.is_empty()).then_some(Documentation::MarkupContent(content))
    }

    pub(super) fn completion(
        &mut self,
        place: TextDocumentPositionParams,
    ) -> Answer<CompletionList> {
        let (file, offset) = self.workspace.at(&place)?;
        self.look_from(&file, offset);
        let typed = &file.text.clean[..offset];
        let (start, mut words) = self.names.complete(typed);
        // An editor asks at every dot, and those of a range are not followed by a member.
        if typed.ends_with("..") {
            words.clear();
        }
        let is_member = typed[..start].ends_with('.') && !typed[..start].ends_with("..");
        let item = |word: String| {
            let symbol = self.names.get(&word);
            let heading = symbol.and_then(|it| it.heading.clone());
            let kind = match symbol {
                _ if word.ends_with(": ") => CompletionItemKind::Property,
                _ if heading.is_some() => CompletionItemKind::Function,
                _ if is_member => CompletionItemKind::Field,
                Some(_) => CompletionItemKind::Variable,
                None => CompletionItemKind::Keyword,
            };
            let rank = match kind {
                _ if symbol.is_some() && !self.names.is_built_in(&word) => Rank::Own,
                CompletionItemKind::Property => Rank::Fitting,
                _ if is_member && Mutation::spelled(&word).is_some() => Rank::Fitting,
                _ if self.names.is_for_book(&word) => Rank::ForBook,
                _ => Rank::General,
            };
            let edit = file.text.edit(start..offset, &word);
            CompletionItem {
                label: word.trim_end().to_owned(),
                kind: Some(kind),
                detail: heading,
                documentation: symbol.and_then(|it| self.documentation(&it.text, &it.examples)),
                sort_text: Some(format!("{}{word}", rank as u8)),
                text_edit: Some(CompletionItemTextEdit::TextEdit(edit)),
                ..CompletionItem::default()
            }
        };

        let items = words.into_iter().map(item).collect();
        Ok(CompletionList { items, ..CompletionList::default() })
    }

    pub(super) fn hover(&mut self, place: TextDocumentPositionParams) -> Answer<Option<Hover>> {
        let (file, offset) = self.workspace.at(&place)?;
        let inspection = &file.inspection;
        let of_name = inspection.mention_at(offset).and_then(|mention| {
            let page = match mention.meaning {
                Meaning::Own(id) => own_hover(inspection, id),
                Meaning::BuiltIn => manual::page(inspection.script.source.slice(mention.span))?,
            };
            Some((page, mention.span.range()))
        });
        let found = of_name.or_else(|| {
            let (topic, word) = other_topic(&scan(&file.text.clean), offset)?;
            Some((manual::page(topic)?, word.range()))
        });
        let Some((page, bytes)) = found else { return Ok(None) };
        let help = self.help_text(&page.heading, &page.text, &page.transcript());
        let range = Some(file.text.range(bytes));
        Ok(Some(Hover { contents: Contents::MarkupContent(help), range }))
    }

    pub(super) fn signature_help(
        &mut self,
        place: TextDocumentPositionParams,
    ) -> Answer<Option<SignatureHelp>> {
        let (file, offset) = self.workspace.at(&place)?;
        self.look_from(&file, offset);
        let call = OpenCall::at_end(&scan(&file.text.clean[..offset]));
        Ok(call.and_then(|call| self.signature(&call)))
    }

    fn signature(&self, call: &OpenCall) -> Option<SignatureHelp> {
        let function = self.names.function(call.function)?;
        let heading = function.heading.as_ref()?;
        let mut listed = Vec::new();
        for parameter in parameters(heading) {
            let start = utf16_length(&heading[..parameter.range.start]);
            let end = utf16_length(&heading[..parameter.range.end]);
            let label = ParameterInformationLabel::Tuple((start, end));
            listed.push(ParameterInformation { label, documentation: None });
        }
        // Without one the editor would mark the first, and past the last it marks none.
        let active = call.active_parameter(heading).unwrap_or(listed.len());
        // It stays on the screen while the person types, so it is kept small.
        let first_paragraph = function.text.split("\n\n").next().unwrap_or_default();
        let signature = SignatureInformation {
            label: heading.clone(),
            documentation: self.documentation(first_paragraph, ""),
            parameters: Some(listed),
            active_parameter: None,
        };
        Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter: Some(ActiveParameter::Int(active as u32)),
        })
    }
}
