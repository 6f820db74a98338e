//! The documents that the editor has open, and the files around them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, ErrorCodes, Location, TextDocumentContentChangeEvent as Change,
    TextDocumentItem, TextDocumentPositionParams, Uri,
};
use indexmap::{IndexMap, IndexSet};
use url::Url;

use super::positions::Text;
use super::{Answer, Refusal};
use crate::cli::files;
use crate::report::{Origin, Result, Source, Span, fail};
use crate::resolve::{Inspection, Library, file_identity};

/// A script, open or not, with what is known of it.
pub struct File {
    pub uri: Uri,
    pub text: Text,
    pub inspection: Inspection,
}

struct Document {
    path: PathBuf,
    version: i32,
    text: Text,
    /// Until it, or a file that it may use, changes.
    inspected: Option<Rc<File>>,
    is_published: bool,
}

pub struct Workspace {
    library: Rc<Library>,
    folders: IndexSet<PathBuf>,
    documents: IndexMap<Uri, Document>,
}

/// Texts to read in place of some files', by their `file_identity`.
pub type Drafts = IndexMap<PathBuf, String>;

/// A document that is no file, such as one that was never saved, is named by its URI.
fn path_of(uri: &Uri) -> PathBuf {
    let address = Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file");
    let file = address.and_then(|url| url.to_file_path().ok());
    file.unwrap_or_else(|| uri.to_string().into())
}

pub fn path_of_source(source: &Source) -> PathBuf {
    match &source.origin {
        Origin::File(path) => file_identity(path),
        _ => source.name().into(),
    }
}

fn not_open(uri: &Uri) -> Refusal {
    Refusal::new(ErrorCodes::InvalidParams, format!("the document {uri} is not open"))
}

impl Workspace {
    pub fn new(library: Rc<Library>) -> Self {
        Self { library, folders: IndexSet::new(), documents: IndexMap::new() }
    }

    pub fn set_folders(&mut self, folders: impl Iterator<Item = Uri>) {
        self.folders = folders.map(|uri| path_of(&uri)).collect();
    }

    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let path = path_of(&uri);
        let text = Text::new(&text);
        let document = Document { path, version, text, inspected: None, is_published: false };
        self.documents.insert(uri, document);
        self.forget_used_files();
    }

    pub fn change(&mut self, changed: DidChangeTextDocumentParams) -> Answer<()> {
        let uri = &changed.text_document.text_document_identifier.uri;
        let document = self.documents.get_mut(uri).ok_or_else(|| not_open(uri))?;
        for change in changed.content_changes {
            document.text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => Text::new(&whole.text),
                Change::TextDocumentContentChangePartial(part) => {
                    document.text.with_change(part.range, &part.text)
                }
            };
        }
        document.version = changed.text_document.version;
        document.forget();
        self.forget_used_files();
        Ok(())
    }

    pub fn close(&mut self, uri: &Uri) -> Answer<()> {
        self.documents.shift_remove(uri).ok_or_else(|| not_open(uri))?;
        self.forget_used_files();
        Ok(())
    }

    /// Some file has changed, so each document that uses any must be inspected again.
    pub fn forget_used_files(&mut self) {
        for document in self.documents.values_mut() {
            if document.inspected.as_ref().is_some_and(|it| it.inspection.script.uses_files) {
                document.forget();
            }
        }
    }

    /// A document whose diagnostics are out of date, with its version. They count as sent.
    pub fn next_unpublished(&mut self) -> Option<(Rc<File>, i32)> {
        let (uri, document) = self.documents.iter_mut().find(|(_, it)| !it.is_published)?;
        document.is_published = true;
        let version = document.version;
        let uri = uri.clone();
        Some((self.inspected(&uri).ok()?, version))
    }

    pub fn inspected(&mut self, uri: &Uri) -> Answer<Rc<File>> {
        let document = self.documents.get(uri).ok_or_else(|| not_open(uri))?;
        if let Some(file) = &document.inspected {
            return Ok(file.clone());
        }
        let inspection = self.inspect(&document.path, &document.text.clean, &Drafts::new());
        let file = Rc::new(File { uri: uri.clone(), text: document.text.clone(), inspection });
        self.documents[uri].inspected = Some(file.clone());
        Ok(file)
    }

    /// The document, and the byte that the cursor is before.
    pub fn at(&mut self, place: &TextDocumentPositionParams) -> Answer<(Rc<File>, usize)> {
        let file = self.inspected(&place.text_document.uri)?;
        let offset = file.text.offset(place.position);
        Ok((file, offset))
    }

    pub fn inspect(&self, path: &Path, text: &str, drafts: &Drafts) -> Inspection {
        let read = |path: &Path| match drafts.get(&file_identity(path)) {
            Some(draft) => Ok(draft.clone()),
            None => self.text_of(path).map(|text| text.clean),
        };
        Inspection::of(path, text, &self.library, &read)
    }

    fn open_at(&self, path: &Path) -> Option<(&Uri, &Document)> {
        let wanted = file_identity(path);
        self.documents.iter().find(|(_, document)| file_identity(&document.path) == wanted)
    }

    /// The editor's, saved or not, if it has the file open.
    pub fn text_of(&self, path: &Path) -> Result<Text> {
        if let Some((_, document)) = self.open_at(path) {
            return Ok(document.text.clone());
        }
        // Reading a pipe or a device could wait for ever, or take the editor's own messages.
        if path.exists() && !path.is_file() {
            fail!("`{}` is not a plain file", path.display());
        }
        Ok(Text::new(&files::read(path)?))
    }

    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        match self.open_at(path) {
            Some((uri, _)) => Some(uri.clone()),
            None => Some(Url::from_file_path(file_identity(path)).ok()?.as_str().into()),
        }
    }

    /// Of a span in a file, or in one that it uses.
    pub fn location(&self, file: &File, span: Span) -> Option<Location> {
        if span.source == file.inspection.script.source.id {
            return Some(Location { uri: file.uri.clone(), range: file.text.range(span.range()) });
        }
        let path = path_of_source(file.inspection.sources.get(span.source));
        let range = self.text_of(&path).ok()?.range(span.range());
        Some(Location { uri: self.uri_of(&path)?, range })
    }

    /// The scripts that may use this one: the open ones, and those beside it or in the folders.
    pub fn scripts_around(&self, path: &Path) -> IndexSet<PathBuf> {
        let open = self.documents.values().map(|document| document.path.clone());
        let folders = self.folders.iter().map(walkdir::WalkDir::new);
        let beside = path.parent().map(|folder| walkdir::WalkDir::new(folder).max_depth(1));
        let mut scripts: Vec<_> = [path.to_owned()].into_iter().chain(open).collect();
        for folder in folders.chain(beside) {
            let entries = folder.min_depth(1).sort_by_file_name().into_iter();
            // A folder that cannot be read has no script that could be changed.
            let entries = entries.filter_entry(|it| !files::is_junk(it.file_name())).flatten();
            scripts.extend(entries.map(|it| it.into_path()).filter(|it| files::is_script(it)));
        }
        scripts.iter().map(|script| file_identity(script)).collect()
    }
}

impl Document {
    fn forget(&mut self) {
        self.inspected = None;
        self.is_published = false;
    }
}
