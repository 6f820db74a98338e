//! Whose work each file is: by the line that the handout carries, or else by the file's name.
//!
//! What could be two pupils' is set aside, since a guess would give one the marks of the other.

use std::path::{Path, PathBuf};

use super::class::{Class, Pupil};
use super::names::{is_part_of, words};
use super::submissions::Submission;
use crate::marking::label;
use crate::report::{clean_text, listed};

/// In the name of a file, a shorter identifier could be a year, or the number of the homework.
const SHORTEST_ALONE: usize = 5;
const SHORTEST_BESIDE_NAME: usize = 3;

/// A pupil, a file, or both: one row of the results.
pub struct Entry<'a, T> {
    pub pupil: Option<&'a Pupil>,
    /// `None` for a pupil who has handed in nothing.
    pub file: Option<PathBuf>,
    /// Or why it is not marked.
    pub work: Result<T, String>,
}

impl<T> Entry<'_, T> {
    pub fn file_name(&self) -> String {
        self.file.as_ref().map_or(String::new(), |file| file.display().to_string())
    }
}

impl From<Submission> for Entry<'_, String> {
    fn from(Submission { file, work }: Submission) -> Self {
        Self { pupil: None, file: Some(file), work }
    }
}

/// The ways in which a pupil may be named, each as words.
struct Spellings {
    name: Vec<String>,
    handout: Vec<String>,
    identifiers: Vec<Vec<String>>,
}

impl Spellings {
    fn of(pupil: &Pupil, class: &Class) -> Self {
        // An address is also known by what comes before its `@`.
        let local_part = |it: &&String| words(it.split('@').next().unwrap_or(it));
        let mut identifiers: Vec<_> = class.identifiers(pupil).iter().map(local_part).collect();
        identifiers.retain(|identifier| !identifier.is_empty());
        Self { name: words(&pupil.name), handout: words(&pupil.file), identifiers }
    }

    /// In any order, or run together as Canvas does: `leeann` for Ann Lee.
    fn has_name_in(&self, text: &[String]) -> bool {
        let name = &self.name;
        let turned = |cut: usize| [&name[cut..], &name[..cut]].concat().concat();
        (0..name.len()).any(|cut| text.contains(&turned(cut)))
            || (!name.is_empty() && name.iter().all(|word| text.contains(word)))
    }

    /// It is the whole text; or it is among other words, and has at least so many characters.
    fn has_identifier_in(&self, text: &[String], shortest: usize) -> bool {
        self.identifiers.iter().any(|identifier| {
            identifier == text
                || (identifier.concat().len() >= shortest && has_run(text, identifier))
        })
    }

    /// Whether the text has what the name of the handout adds to a name that two pupils share.
    fn has_tag_in(&self, text: &[String]) -> bool {
        let is_tagged = self.handout.len() > self.name.len() && has_run(text, &self.handout);
        is_tagged || self.has_identifier_in(text, SHORTEST_BESIDE_NAME)
    }
}

fn has_run(text: &[String], run: &[String]) -> bool {
    !run.is_empty() && text.windows(run.len()).any(|window| window == run)
}

struct Matcher<'a> {
    class: &'a Class,
    spellings: Vec<Spellings>,
    /// Whether the pupils' own folders tell them apart, as in Moodle's archives.
    reads_folders: bool,
    /// Without givens, last week's line does no harm.
    has_givens: bool,
}

/// A file, and whom its line and its name point to.
struct Claim {
    submission: Submission,
    by_line: Option<usize>,
    by_name: Vec<usize>,
}

impl Matcher<'_> {
    fn named_by(&self, text: &[String]) -> Vec<usize> {
        let all = &self.spellings;
        let those = |test: &dyn Fn(&Spellings) -> bool| -> Vec<usize> {
            (0..all.len()).filter(|&pupil| test(&all[pupil])).collect()
        };
        let named = those(&|pupil| pupil.has_name_in(text));
        if named.is_empty() {
            return those(&|pupil| {
                pupil.has_identifier_in(text, SHORTEST_ALONE) || pupil.handout == text
            });
        }
        let tagged: Vec<_> = named.iter().copied().filter(|&it| all[it].has_tag_in(text)).collect();
        if !tagged.is_empty() {
            return tagged;
        }
        // `ann-lee-smith` is not Ann Lee's, if there is an Ann Lee Smith.
        let is_longest =
            |&pupil: &usize| !named.iter().any(|&it| is_part_of(&all[pupil].name, &all[it].name));
        named.iter().copied().filter(is_longest).collect()
    }

    fn claim(&self, mut submission: Submission) -> Claim {
        let file = &submission.file;
        let folder = file.parent().and_then(Path::file_name).filter(|_| self.reads_folders);
        let parts = [file.file_stem(), folder].into_iter().flatten();
        let named = parts.map(|part| self.named_by(&words(&part.to_string_lossy())));
        let by_name = named.into_iter().find(|pupils| !pupils.is_empty()).unwrap_or_default();
        let code = submission.work.as_deref().ok().and_then(label::code_in);
        let by_line = self.class.pupils.iter().position(|pupil| Some(&*pupil.code) == code);
        if code.is_some() && by_line.is_none() && self.has_givens {
            submission.work = Err("its handout is not one of this class's".to_owned());
        }
        Claim { submission, by_line, by_name }
    }

    fn title(&self, pupil: usize) -> String {
        self.class.title(&self.class.pupils[pupil])
    }

    fn stray<'a>(&self, claim: Claim) -> Entry<'a, String> {
        let names = listed(claim.by_name.iter().map(|&pupil| self.title(pupil)), "or");
        let cause = match claim.by_name.len() {
            0 => "neither a line of a handout nor its name says whose it is".to_owned(),
            _ => format!("it could be the work of {names}"),
        };
        let Submission { file, work } = claim.submission;
        let cause = format!("{cause}; give it the name of the pupil's handout");
        Entry { pupil: None, file: Some(file), work: work.and(Err(cause)) }
    }

    /// The one file of a pupil's that is to be marked. Those that are set aside join `strays`.
    fn choose<'a>(
        &self,
        pupil: &'a Pupil,
        mut claims: Vec<Claim>,
        strays: &mut Vec<Entry<'a, String>>,
    ) -> Entry<'a, String> {
        let text = |claim: &Claim| claim.submission.work.as_deref().ok().map(clean_text);
        if claims.iter().any(|claim| claim.submission.work.is_ok()) {
            let unreadable = claims.extract_if(.., |claim| claim.submission.work.is_err());
            strays.extend(unreadable.map(|claim| claim.submission.into()));
        }
        // The handout itself may lie beside the work.
        let is_untouched = |claim: &Claim| {
            text(claim).is_some_and(|text| pupil.written == Some(label::checksum(&text)))
        };
        if !claims.iter().all(is_untouched) {
            claims.retain(|claim| !is_untouched(claim));
        }
        if claims.iter().any(|claim| claim.by_line.is_some()) {
            for Claim { submission, .. } in claims.extract_if(.., |claim| claim.by_line.is_none()) {
                let cause = format!("another file is the handout of {}", self.class.title(pupil));
                strays.push(Entry { pupil: None, file: Some(submission.file), work: Err(cause) });
            }
        }
        let Some(first) = claims.first() else {
            let cause = "nothing was handed in".to_owned();
            return Entry { pupil: Some(pupil), file: None, work: Err(cause) };
        };
        let mut work = first.submission.work.clone();
        if claims.iter().any(|claim| text(claim) != text(first)) {
            let files = claims.iter().map(|claim| format!("`{}`", claim.submission.file.display()));
            let files = listed(files, "and");
            let name = self.class.title(pupil);
            work = Err(format!("{files} differ, and each is the work of {name}; keep one"));
        }
        Entry { pupil: Some(pupil), file: Some(first.submission.file.clone()), work }
    }
}

impl Claim {
    fn owner(&self) -> Option<usize> {
        match self.by_name[..] {
            [named] => self.by_line.or(Some(named)),
            _ => self.by_line,
        }
    }

    /// The pupil of its line and that of its name, if they are two.
    fn conflict(&self) -> Option<(usize, usize)> {
        match (self.by_line, &self.by_name[..]) {
            (Some(owner), &[named]) if owner != named => Some((owner, named)),
            _ => None,
        }
    }
}

/// An entry for each pupil in order, and then one for each file that is nobody's. Also gives what
/// the teacher should know.
pub fn match_work(
    class: &Class,
    submissions: Vec<Submission>,
    has_givens: bool,
) -> (Vec<Entry<'_, String>>, Vec<String>) {
    let folders: Vec<_> = submissions.iter().map(|it| it.file.parent()).collect();
    let reads_folders = folders.len() == 1 || folders.iter().any(|&it| it != folders[0]);
    let spellings = class.pupils.iter().map(|pupil| Spellings::of(pupil, class)).collect();
    let matcher = Matcher { class, spellings, reads_folders, has_givens };
    let claims: Vec<_> = submissions.into_iter().map(|it| matcher.claim(it)).collect();
    let undisputed = claims.iter().filter(|claim| claim.conflict().is_none());
    let have_own: Vec<_> = undisputed.filter_map(|claim| claim.by_line).collect();

    let mut owned: Vec<Vec<Claim>> = class.pupils.iter().map(|_| Vec::new()).collect();
    let mut strays = Vec::new();
    let mut warnings = Vec::new();
    for mut claim in claims {
        let mut owner = claim.owner();
        if let Some((lined, named)) = claim.conflict() {
            let [handout, name] = [lined, named].map(|pupil| matcher.title(pupil));
            let conflict = format!("has the name of {name}, but is the handout of {handout}");
            if have_own.contains(&lined) {
                // A copy must not cost the pupil who was copied from their marks.
                claim.submission.work = Err(format!("it {conflict}, who has handed in too"));
                owner = Some(named);
            } else {
                let file = claim.submission.file.display();
                warnings.push(format!("`{file}` {conflict}, who gets its marks"));
            }
        }
        match owner {
            Some(owner) => owned[owner].push(claim),
            None => strays.push(matcher.stray(claim)),
        }
    }
    let choose = |(pupil, claims)| matcher.choose(pupil, claims, &mut strays);
    let mut entries: Vec<_> = class.pupils.iter().zip(owned).map(choose).collect();
    entries.retain(|entry| entry.file.is_some() || entry.pupil.is_some_and(|it| it.is_listed));
    entries.append(&mut strays);
    (entries, warnings)
}
