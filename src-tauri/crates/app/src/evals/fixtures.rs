//! The user's own fixtures: made from candidates, read by each eval, and exported for a team.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use localdost_domain::{Error, FileDiff, Result, words};
use localdost_eval::{FixtureFacts, Library, NewFixture, Place};
use localdost_repo::Repo;
use localdost_secrets::mask;

use super::{candidates::Kept, keep, remove};
use crate::{App, api::*, filled};

const OWN: &str = "own";
const OWNERS_FILES: [&str; 2] = [".localdost/review.yml", ".localdost/review.md"];
const WORDS_IN_NAME: usize = 6;

impl App {
    fn fixtures_folder(&self) -> PathBuf {
        self.data_dir.join("eval-fixtures")
    }

    /// All but the withdrawn ones.
    fn own_fixtures(&self, library: Library) -> Result<Library> {
        let mut library = self.own_files(library)?;
        let withdrawn = self.withdrawn_names();
        library.fixtures.retain(|fixture| !withdrawn.contains_key(&fixture.facts.name));
        Ok(library)
    }

    /// The id of each withdrawn candidate, by the name of its fixture.
    fn withdrawn_names(&self) -> BTreeMap<String, String> {
        let candidates = self.withdrawn_candidates().into_iter();
        candidates.map(|(id, kept)| (format!("{OWN}/{}", file_stem(&id, &kept)), id)).collect()
    }

    pub(super) fn withdrawn_fixtures(&self) -> Result<Vec<FixtureFacts>> {
        let withdrawn = self.withdrawn_names();
        let own = self.own_files(Library::default())?.fixtures.into_iter();
        Ok(own.map(|fixture| fixture.facts).filter(|it| withdrawn.contains_key(&it.name)).collect())
    }

    fn own_files(&self, mut library: Library) -> Result<Library> {
        if self.fixtures_folder().exists() {
            library.add_folder(OWN, &self.fixtures_folder())?;
        }
        Ok(library)
    }

    /// The shipped ones, the user's own and those in `folders`, narrowed to `only`.
    pub fn fixtures(&self, folders: &[PathBuf], only: &[String]) -> Result<Library> {
        let mut library = self.own_fixtures(Library::shipped())?;
        for folder in folders {
            let whole = folder.canonicalize().unwrap_or_else(|_| folder.clone());
            let group = whole.file_name().unwrap_or("team".as_ref()).to_string_lossy();
            if library.add_folder(&group, folder)? == 0 {
                return Err(Error::bad_input(
                    format!("{} holds no fixture.", folder.display()),
                    "Name a folder with .yml files, such as one from `localdost eval export`.",
                ));
            }
        }
        library.only(only)
    }

    pub fn fixture(&self, FixtureRef { name }: FixtureRef) -> Result<FixturePage> {
        let found = self.fixtures(&[], &[])?.fixtures.into_iter().find(|it| it.facts.name == name);
        let fixture = found.ok_or_else(|| no_fixture(&name))?;
        Ok(FixturePage { diffs: fixture.diffs(), facts: fixture.facts })
    }

    pub(super) fn is_fixture(&self, id: &str, kept: &Kept) -> bool {
        self.fixtures_folder().join(format!("{}.yml", file_stem(id, kept))).exists()
    }

    /// With the clone at hand, it gets the whole files. Without, it is the hunks alone.
    pub fn make_fixture(
        &self,
        FixtureOrder { candidate_id, at, named_by }: FixtureOrder,
    ) -> Result<FixtureRef> {
        let kept = self.kept(&candidate_id)?;
        let stem = file_stem(&candidate_id, &kept);
        let name = format!("{OWN}/{stem}");
        let reason = kept.reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        let mut named_by: Vec<_> =
            named_by.into_iter().filter_map(|word| filled(Some(word))).collect();
        if named_by.is_empty() {
            named_by = self.telling_words(&kept);
        }
        let mut new = NewFixture {
            named_by,
            title: kept.subject.title.clone(),
            description: kept.subject.description.clone(),
            source: format!(
                "A review of {}, marked on {:.10}.",
                kept.subject.repo_name, kept.marked_at
            ),
            must_find: kept.risk.is_none(),
            what: format!("{}{reason}", kept.title()),
            at: at.unwrap_or_else(|| places(&kept)),
            diffs: kept.diffs.clone(),
            head: BTreeMap::new(),
        };
        if let Some(rest) = new.description.strip_prefix(&new.title) {
            new.description = rest.trim().to_owned();
        }
        let mut fixture = new.write(&name);
        if let Some((diffs, head)) = whole_files(&kept) {
            fixture = NewFixture { diffs, head, ..new }.write(&name).or(fixture);
        }
        let fixture = fixture.map_err(|problem| {
            let message = format!("This candidate makes no sound fixture. {problem}");
            Error::bad_input(message, "Choose lines that its change edits, or dismiss it.")
        })?;
        keep(&self.fixtures_folder().join(format!("{stem}.yml")), &mask(&fixture.text))?;
        Ok(FixtureRef { name })
    }

    /// Its candidate shows again, unless its mark was taken back.
    pub fn delete_fixture(&self, FixtureRef { name }: FixtureRef) -> Result<()> {
        let own = self.own_files(Library::default())?;
        // A sound one may have the same name, with another ending.
        if let Some(broken) = own.broken.iter().find(|broken| broken.name == name) {
            return remove(Path::new(&broken.file));
        }
        let is_own = own.fixtures.iter().any(|fixture| fixture.facts.name == name);
        let stem = name.strip_prefix("own/").filter(|_| is_own).ok_or_else(|| Error {
            hint: "Only your own fixtures can be deleted.".to_owned(),
            ..no_fixture(&name)
        })?;
        for ending in ["yml", "yaml"] {
            remove(&self.fixtures_folder().join(format!("{stem}.{ending}")))?;
        }
        match self.withdrawn_names().remove(&name) {
            Some(candidate_id) => self.dismiss_candidate(CandidateRef { candidate_id }),
            None => Ok(()),
        }
    }

    pub fn export_fixtures(&self, FolderRef { path }: FolderRef) -> Result<ExportedFixtures> {
        let own = self.own_fixtures(Library::default())?;
        if let Some(broken) = own.broken.first() {
            let message = format!("{} is malformed. {}", broken.file, broken.problem);
            return Err(Error::bad_input(message, "Mend it or delete it, and export again."));
        }
        if own.fixtures.is_empty() {
            let hint = "Make one from a candidate first.";
            return Err(Error::bad_input("You have no fixtures of your own.", hint));
        }
        let folder = std::path::absolute(crate::expand_home(path.trim()))
            .map_err(|_| Error::bad_input("The path is empty.", "Name a folder."))?;
        let (mut written, mut kept) = (Vec::new(), Vec::new());
        for fixture in own.fixtures {
            let name = format!("{}.yml", &fixture.facts.name[OWN.len() + 1..]);
            let file = folder.join(&name);
            if fs::read(&file).is_ok_and(|old| {
                localdost_repo::decode(&old).as_ref() != Some(&mask(&fixture.text))
            }) {
                kept.push(name);
                continue;
            }
            let hint = "Choose a folder that you can write to.";
            keep(&file, &mask(&fixture.text))
                .map_err(|error| Error::bad_input(error.message, hint))?;
            written.push(name);
        }
        Ok(ExportedFixtures { folder: folder.display().to_string(), written, kept })
    }
}

fn no_fixture(name: &str) -> Error {
    Error::not_found(format!("No fixture is named {name:?}."), "It may have been deleted.")
}

/// The title's first words, then the hash that ends the candidate's id.
fn file_stem(id: &str, kept: &Kept) -> String {
    let parts = words::parts(kept.title()).filter(|it| it.is_ascii() && it.len() < 20);
    let parts = parts.take(WORDS_IN_NAME).chain(id.rsplit('-').next());
    parts.collect::<Vec<_>>().join("-").to_lowercase()
}

fn places(kept: &Kept) -> Vec<Place> {
    if !kept.citations().is_empty() {
        return kept.citations().iter().map(Place::of).collect();
    }
    let of_file = |diff: &FileDiff| -> Vec<Place> {
        diff.hunks.iter().flat_map(|hunk| Place::changed_in(&diff.path, hunk)).collect()
    };
    kept.diffs.iter().flat_map(of_file).collect()
}

/// The cited files' diffs and texts, with the files that the risk names and the owners' rules.
fn whole_files(kept: &Kept) -> Option<(Vec<FileDiff>, BTreeMap<String, String>)> {
    let repo = Repo::open(Path::new(kept.subject.repo_path.as_ref()?)).ok()?;
    let scope = repo.between(Some(kept.base.as_ref()?), Some(kept.head.as_ref()?)).ok()?;
    localdost_repo::remember_secrets_of_change(&scope, &localdost_domain::NoCache).ok()?;
    let (base, head) = scope.base.zip(scope.head)?;
    let changed = scope.change.files.into_iter();
    let cited = changed.filter(|file| kept.diffs.iter().any(|it| it.path == file.stat.path));
    let diffs: Vec<_> = cited.map(|it| FileDiff { path: it.stat.path, hunks: it.hunks }).collect();
    let said = kept.risk.iter().flat_map(|risk| risk.why.split([' ', ':', ',', '(', ')', '`']));
    let named = said.map(|word| word.trim_end_matches('.')).filter(|word| word.contains('.'));
    let at_head =
        named.chain(diffs.iter().map(|diff| diff.path.as_str())).map(|path| (path, &head));
    let texts = (OWNERS_FILES.into_iter().map(|path| (path, &base)).chain(at_head))
        .filter_map(|(path, files)| Some((path.to_owned(), files.read(path).ok()??)))
        .collect();
    Some((diffs, texts))
}
