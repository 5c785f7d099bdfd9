//! The repo's own review settings. They come from the base, so that a change cannot rewrite the
//! rules of its own review.

mod codeowners;
mod owner_map;
mod test_setup;

use localdost_domain::{Scope, Snapshot, TestSetup, words};

pub(crate) use self::owner_map::OwnedArea;
use self::{codeowners::Codeowners, owner_map::OwnerMap};

const OWNER_MAP: [&str; 2] = [".localdost/review.yml", ".localdost/review.yaml"];
const OWNER_NOTES: [&str; 1] = [".localdost/review.md"];
/// In the order in which GitHub looks.
const CODEOWNERS: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
const MOST_OWNER_NOTE_CHARACTERS: usize = 16_000;

#[derive(Default)]
pub(crate) struct RepoConfig {
    pub owner_map: OwnerMap,
    pub tests: TestSetup,
    pub owner_notes: Option<String>,
    pub codeowners: Option<Codeowners>,
    /// What was skipped, and why.
    pub notes: Vec<String>,
}

/// The `tests:` block of a Tests repo, or a sentence on why it cannot be used.
pub(crate) fn tests_block(files: &dyn Snapshot) -> Result<TestSetup, String> {
    let Some(path) = OWNER_MAP.iter().find(|path| files.blob_id(path).is_some()) else {
        return Ok(TestSetup::default());
    };
    let text = files.read(path).ok().flatten().ok_or("it could not be read as text".to_owned());
    // The base branch may have moved on, and then nothing else has read this file.
    localdost_secrets::remember_file(path, text.as_deref().unwrap_or_default());
    let map = text.and_then(|text| OwnerMap::parse(&text));
    map.map(|map| map.tests.unwrap_or_default().0)
        .map_err(|problem| format!("Its {path} cannot be used: {problem}. Mend it there."))
}

impl RepoConfig {
    pub(crate) fn read(scope: &Scope) -> Self {
        let mut config = Self::default();
        if let Some((path, text)) = config.first_on_base(scope, &OWNER_MAP) {
            match OwnerMap::parse(&text) {
                Ok(mut map) => {
                    config.tests = map.tests.take().unwrap_or_default().0;
                    config.owner_map = map;
                }
                Err(problem) => config.notes.push(format!(
                    "{path} was skipped: {problem}. Mend it on the base branch to use it."
                )),
            }
        }
        config.owner_notes = (config.first_on_base(scope, &OWNER_NOTES))
            .map(|(_, text)| words::shorten(text.trim(), MOST_OWNER_NOTE_CHARACTERS))
            .filter(|text| !text.is_empty());
        if let Some((path, text)) = config.first_on_base(scope, &CODEOWNERS) {
            let (codeowners, skipped) = Codeowners::parse(&text);
            config.codeowners = Some(codeowners);
            config.notes.extend(skipped.iter().take(5).map(|line| {
                format!("Line {line} of {path} was skipped: it is not a pattern with owners.")
            }));
        }
        config.note_edits_to_itself(scope);
        config
    }

    fn first_on_base(
        &mut self,
        scope: &Scope,
        paths: &[&'static str],
    ) -> Option<(&'static str, String)> {
        let base = scope.ruling_files()?;
        let path = paths.iter().find(|path| base.blob_id(path).is_some())?;
        let text = base.read(path).ok().flatten();
        if text.is_none() {
            self.notes.push(format!("{path} was skipped: it could not be read as text."));
        }
        Some((path, text?))
    }

    fn note_edits_to_itself(&mut self, scope: &Scope) {
        for path in OWNER_MAP.iter().chain(&OWNER_NOTES) {
            let mut stats = scope.change.files.iter().map(|file| &file.stat);
            if stats.any(|stat| stat.path == *path || stat.base_path() == *path) {
                self.notes.push(format!(
                    "This change edits {path}. The review reads that file from the base only, so \
                     the edit counts after the merge."
                ));
            }
        }
    }
}
