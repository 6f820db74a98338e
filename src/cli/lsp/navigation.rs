//! Where a name is declared, and where it is used in any of the scripts around.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbolParams, Location, ReferenceParams, SymbolInformation,
    SymbolKind, TextDocumentPositionParams,
};

use super::documents::{Drafts, File, Workspace, path_of_source};
use super::{Answer, Server};
use crate::report::Span;
use crate::resolve::{Inspection, Meaning, Role, Storage, VariableId};
use crate::syntax::tokens::{Kind, tokens_of_line};

/// A variable by its file and its place there, since its id differs from one inspection to another.
pub struct Declaration {
    pub name: Rc<str>,
    pub role: Role,
    path: PathBuf,
    offset: u32,
    /// Whether other scripts can name it: a parameter may be a named argument there.
    is_shared: bool,
}

impl Declaration {
    pub fn of(inspection: &Inspection, id: VariableId) -> Self {
        let symbol = &inspection.symbols[id];
        let span = symbol.name.span;
        Self {
            name: symbol.name.text.clone(),
            role: symbol.role,
            path: path_of_source(inspection.sources.get(span.source)),
            offset: span.start,
            is_shared: matches!(symbol.storage, Storage::Global(_))
                || symbol.role == Role::Parameter,
        }
    }

    fn is_meant(&self, inspection: &Inspection, meaning: Meaning) -> bool {
        let Meaning::Own(id) = meaning else { return false };
        let span = inspection.symbols[id].name.span;
        span.start == self.offset
            && path_of_source(inspection.sources.get(span.source)) == self.path
    }

    pub fn mentions_in(&self, file: &File) -> Vec<Span> {
        let mentions = file.inspection.script.index.mentions.iter();
        mentions
            .filter(|it| self.is_meant(&file.inspection, it.meaning))
            .map(|it| it.span)
            .collect()
    }

    /// The scripts that can name it, of those that have any of these words.
    pub fn files_in_reach(&self, workspace: &Workspace, words: &[&str]) -> Vec<File> {
        let paths = match self.is_shared {
            true => workspace.scripts_around(&self.path),
            false => [self.path.clone()].into(),
        };
        let in_reach = |path: PathBuf| {
            let text = workspace.text_of(&path).ok()?;
            if !words.iter().any(|word| text.clean.contains(word)) {
                return None;
            }
            let inspection = workspace.inspect(&path, &text.clean, &Drafts::new());
            let reads_declaration =
                inspection.sources.iter().any(|it| path_of_source(it) == self.path);
            if !reads_declaration {
                return None;
            }
            Some(File { uri: workspace.uri_of(&path)?, text, inspection })
        };
        paths.into_iter().filter_map(in_reach).collect()
    }
}

impl Server {
    pub(super) fn definition(
        &mut self,
        place: TextDocumentPositionParams,
    ) -> Answer<Option<Location>> {
        let (file, offset) = self.workspace.at(&place)?;
        Ok(match file.inspection.mention_at(offset).map(|mention| mention.meaning) {
            Some(Meaning::Own(id)) => {
                self.workspace.location(&file, file.inspection.symbols[id].name.span)
            }
            Some(Meaning::BuiltIn) => None,
            None => self.used_file(&file, offset),
        })
    }

    /// The start of the file that is named by the `use` on a line.
    fn used_file(&self, file: &File, offset: usize) -> Option<Location> {
        let source = &file.inspection.script.source;
        let tokens = tokens_of_line(source, Span::new(source.id, offset..offset));
        let [keyword, name, ..] = &tokens[..] else { return None };
        let is_use = keyword.text == "use" && name.kind == Kind::Text;
        let path = source.path_in_use(Path::new(name.text.trim_matches('"')));
        let uri = self.workspace.uri_of(&path).filter(|_| is_use && path.is_file())?;
        Some(Location { uri, range: Default::default() })
    }

    /// The names of the top level.
    pub(super) fn outline(
        &mut self,
        asked: DocumentSymbolParams,
    ) -> Answer<Vec<SymbolInformation>> {
        let file = self.workspace.inspected(&asked.text_document.uri)?;
        let mut outline = Vec::new();
        for &(id, _) in &file.inspection.script.index.scopes {
            let symbol = &file.inspection.symbols[id];
            if let Storage::Local { .. } = symbol.storage {
                continue;
            }
            let function = file.inspection.functions.get(&id);
            let span = function.map_or(symbol.name.span, |it| symbol.name.span.to(it.body.span));
            let kind = if function.is_some() { SymbolKind::Function } else { SymbolKind::Variable };
            let location = Location { uri: file.uri.clone(), range: file.text.range(span.range()) };
            let base = BaseSymbolInformation::new(symbol.name.text.to_string(), kind, None, None);
            outline.push(SymbolInformation::new(None, location, base));
        }
        Ok(outline)
    }

    pub(super) fn references(&mut self, asked: ReferenceParams) -> Answer<Vec<Location>> {
        let (file, offset) = self.workspace.at(&asked.text_document_position_params)?;
        let mut locations = Vec::new();
        let meaning = file.inspection.mention_at(offset).map(|mention| mention.meaning);
        let Some(Meaning::Own(id)) = meaning else { return Ok(locations) };
        let declaration = Declaration::of(&file.inspection, id);
        for user in declaration.files_in_reach(&self.workspace, &[&declaration.name]) {
            let spans = declaration.mentions_in(&user).into_iter();
            locations.extend(spans.filter_map(|span| self.workspace.location(&user, span)));
        }
        if !asked.context.include_declaration {
            let declared = self.workspace.location(&file, file.inspection.symbols[id].name.span);
            locations.retain(|location| Some(location) != declared.as_ref());
        }
        Ok(locations)
    }
}
