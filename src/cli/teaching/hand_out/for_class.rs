//! A folder with a handout for each pupil. Nothing in it that cannot be made again is replaced.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Teacher, links};
use crate::cli::console::{remark, say};
use crate::cli::files;
use crate::cli::progress::Bar;
use crate::cli::teaching::class::{self, Class, Pupil};
use crate::cli::teaching::page::{self, Audience};
use crate::cli::teaching::roster::Roster;
use crate::limits::fresh_seed;
use crate::marking::givens::{Draw, Givens, Layout};
use crate::marking::label;
use crate::math::random::Random;
use crate::report::{Result, clean_text, counted, fail, one_line, visible};

/// How often givens are drawn again for a pupil, to differ from everyone else's.
const MOST_DRAWS: usize = 50;

impl Teacher<'_> {
    /// Nothing is written until every handout has been made and tried.
    pub(super) fn for_class(&self, roster: Roster, folder: &Path) -> Result<()> {
        let mut class = self.class_in(folder)?;
        let mut random = Random::new(fresh_seed());
        let mut notes = class.enroll(roster, &mut random)?;
        let known = class.listed().filter(|pupil| !pupil.givens.is_empty()).count();
        for (name, recipe) in self.template.recipes() {
            if *class.recipes.entry(name.to_owned()).or_insert(recipe.clone()) != recipe {
                remark(&format!(
                    "warning: the sheet now makes `{name}` in another way, but a pupil keeps the \
                     one that they have; for new givens, hand out into another folder"
                ));
            }
        }
        for pupil in class.listed().filter(|pupil| pupil.written.is_none()) {
            refuse_stranger(&folder.join(format!("{}.rec", pupil.file)), pupil)?;
        }
        let handouts = self.draw_for(&mut class, &mut random, &mut notes)?;
        let pages = self.pages_for(&class, folder)?;
        let links = self.links_for(&class, &handouts, folder)?;

        // The givens are on the disk before any handout that has them.
        files::make_folder(folder)?;
        class.save(folder)?;
        for (pupil, handout) in class.pupils.iter_mut().zip(handouts).filter(|it| it.0.is_listed) {
            let path = folder.join(format!("{}.rec", pupil.file));
            if is_replaceable(&path, pupil, &handout) {
                files::write(&path, &handout)?;
                pupil.written = Some(label::checksum(&handout));
            } else {
                notes.push(format!("`{}` has been edited, and is left as it is.", path.display()));
            }
        }
        class.save(folder)?;
        for (name, text) in pages.iter().chain(&links) {
            files::write(&folder.join(name), text)?;
        }

        let count = counted(class.listed().count(), "handout");
        say(&visible(&format!("{count} in `{}`.", folder.display())))?;
        if known > 0 && self.template.has_givens() {
            say(&format!("The givens that {} had are kept.", counted(known, "pupil")))?;
        }
        if self.asked.html {
            say(&format!("{}.html has every pupil's page, to print at once.", class::ALL_PAGES))?;
        }
        if links.is_some() {
            say(&format!("{} has each pupil's link; send each only their own.", links::TABLE))?;
        }
        for note in notes {
            say(&visible(&note))?;
        }
        let key = if self.asked.key { format!(" and {}.html", class::KEY) } else { String::new() };
        let record = class::RECORD;
        say(&format!("Keep {record}{key} to yourself; `recre grade --class` needs this folder."))
    }

    fn class_in(&self, folder: &Path) -> Result<Class> {
        if folder.join(class::RECORD).symlink_metadata().is_err() {
            return Ok(Class::new(self.sheet_name.clone()));
        }
        let class = Class::read(folder)?;
        if class.sheet != self.sheet_name {
            fail!("`{}` holds the handouts of `{}`", folder.display(), class.sheet;
                "give each sheet a folder of its own; if this is that sheet, give it its old name");
        }
        Ok(class)
    }

    /// Gives each pupil the givens that they lack, and makes their handout.
    fn draw_for(
        &self,
        class: &mut Class,
        random: &mut Random,
        notes: &mut Vec<String>,
    ) -> Result<Vec<String>> {
        let bar = Bar::start("making handouts", class.pupils.len());
        let mut taken: FxHashSet<_> = class.pupils.iter().map(|it| it.givens.clone()).collect();
        let mut tried = FxHashSet::default();
        let mut draws = MOST_DRAWS;
        let mut handouts = Vec::new();
        for pupil in &mut class.pupils {
            let mut givens = Givens::new();
            for left in (0..draws).rev() {
                givens = self.template.draw(&pupil.givens, Draw::Own(random.bits()))?;
                if givens == pupil.givens || taken.insert(givens.clone()) {
                    break;
                }
                // There are too few to go round, so later pupils need not look for more.
                if left == 0 {
                    draws = 1;
                }
            }
            let handout = self.handout(&givens)?;
            if tried.insert(givens.clone()) {
                self.try_own_answers(&givens)?;
            }
            if handouts.is_empty() {
                self.try_handout(&givens, &handout)?;
            }
            handouts.push(label::labeled(&handout, &pupil.code, Some(&pupil.name)));
            pupil.givens = givens;
            bar.advance();
        }
        if self.template.has_givens() && tried.len() < class.pupils.len() {
            notes.push(format!(
                "Some pupils have the same givens: only {} came up.",
                counted(tried.len(), "set")
            ));
        }
        Ok(handouts)
    }

    /// The table of links if it is asked for, with the name of its file.
    fn links_for(
        &self,
        class: &Class,
        handouts: &[String],
        folder: &Path,
    ) -> Result<Option<(String, String)>> {
        let Some(page) = &self.asked.link else { return Ok(None) };
        let path = folder.join(links::TABLE);
        if !is_absent_or(&path, links::is_table) {
            fail!("the links would replace `{}`, which Rec did not write", path.display();
                "give `--out` a folder of its own");
        }
        Ok(Some((links::TABLE.to_owned(), links::table(page, class, handouts)?)))
    }

    /// The pages that are asked for, each with the name of its file.
    fn pages_for(&self, class: &Class, folder: &Path) -> Result<Vec<(String, String)>> {
        if !self.asked.html {
            return Ok(Vec::new());
        }
        let bar = Bar::start("drawing pages", class.listed().count());
        let mut documents = Vec::new();
        let mut add = |stem: &str, pages: &[String]| {
            documents.push((format!("{stem}.html"), page::document(self.title(), pages)));
        };
        let mut pages = Vec::new();
        let mut keys = Vec::new();
        for pupil in class.listed() {
            let name = class.title(pupil);
            let sheet = self.template.filled(&pupil.givens, Layout::Readable)?;
            let page_for =
                |audience| page::page(self.runner, &sheet, self.title(), Some(&name), audience);
            let page = page_for(Audience::Pupil)?;
            add(&pupil.file, std::slice::from_ref(&page));
            pages.push(page);
            if self.asked.key {
                keys.push(page_for(Audience::Teacher)?);
            }
            bar.advance();
        }
        add(class::ALL_PAGES, &pages);
        if self.asked.key {
            add(class::KEY, &keys);
        }
        for path in documents.iter().map(|(name, _)| folder.join(name)) {
            if !is_absent_or(&path, page::is_page) {
                fail!("a page would replace `{}`, which Rec did not write", path.display();
                    "give `--out` a folder of its own");
            }
        }
        Ok(documents)
    }
}

/// A link is neither, since it could lead out of the folder.
fn is_absent_or(path: &Path, test: impl Fn(&str) -> bool) -> bool {
    let Ok(metadata) = path.symlink_metadata() else { return true };
    metadata.is_file() && files::read(path).is_ok_and(|text| test(&clean_text(&text)))
}

fn is_replaceable(path: &Path, pupil: &Pupil, handout: &str) -> bool {
    is_absent_or(path, |old| old == handout || pupil.written == Some(label::checksum(old)))
}

/// A file that is there already may be a handout whose `givens.json` was lost.
fn refuse_stranger(path: &Path, pupil: &Pupil) -> Result<()> {
    if !is_absent_or(path, |old| label::code_in(old) == Some(&pupil.code)) {
        fail!("the handout of {} would replace `{}`, which {} does not know",
            one_line(&pupil.name), path.display(), class::RECORD;
            "put back the {} that was made with it, or give `--out` an empty folder",
            class::RECORD);
    }
    Ok(())
}
