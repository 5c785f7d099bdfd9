//! The questions that a review asks about a whole snapshot.

mod calls;
mod reach;
mod uses;

use std::{collections::BTreeSet, sync::Mutex, time::Duration};

use localdost_domain::{Cache, FileClass, Result, Snapshot};
use rayon::prelude::*;

pub use self::reach::Dependent;
use self::{calls::CallIndex, uses::UseIndex};
use crate::{
    FileFacts,
    extract::TIME_LIMIT,
    link::{self, FileId, Linked, Status},
    stored,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct MapStats {
    /// Files with facts.
    pub files: usize,
    /// Distinct blobs parsed by this build, and not taken from the cache.
    pub parsed: usize,
}

pub struct CodeMap<'a> {
    snapshot: &'a dyn Snapshot,
    cache: &'a dyn Cache,
    linked: Linked,
    parsed: usize,
    calls: Mutex<CallIndex>,
    uses: UseIndex,
}

impl<'a> CodeMap<'a> {
    /// One cache read for a snapshot that was mapped before.
    pub fn build(snapshot: &'a dyn Snapshot, cache: &'a dyn Cache) -> Result<Self> {
        Self::build_within(snapshot, cache, TIME_LIMIT)
    }

    /// The time limit is for each file.
    pub(crate) fn build_within(
        snapshot: &'a dyn Snapshot,
        cache: &'a dyn Cache,
        time_limit: Duration,
    ) -> Result<Self> {
        let key = stored::key("map", snapshot.id().as_bytes());
        let cached = cache.get(std::slice::from_ref(&key)).pop().flatten();
        if let Some(linked) = cached.and_then(|bytes| stored::decode(&bytes)) {
            return Ok(Self::new(snapshot, cache, linked, 0));
        }
        let (files, classes): (Vec<_>, Vec<_>) = (snapshot.files()?.into_par_iter())
            .map(|file| (FileClass::of(&file.path), file))
            .filter(|(class, _)| *class != FileClass::Generated)
            .map(|(class, file)| (file, class))
            .unzip();
        let wanted: Vec<_> =
            files.iter().map(|file| (file.path.as_str(), Some(file.blob))).collect();
        let mut loaded = stored::load(snapshot, cache, &wanted, time_limit);
        let facts = loaded.facts.into_iter().collect::<Result<Vec<_>>>()?;
        let linked = link::link(snapshot, &files, &classes, &facts)?;
        if !loaded.has_passing_gap && !linked.has_passing_gap {
            loaded.new_entries.extend(stored::encode(key, &linked));
        }
        cache.put(loaded.new_entries);
        Ok(Self::new(snapshot, cache, linked, loaded.parsed))
    }

    fn new(
        snapshot: &'a dyn Snapshot,
        cache: &'a dyn Cache,
        linked: Linked,
        parsed: usize,
    ) -> Self {
        Self { snapshot, cache, linked, parsed, calls: Mutex::default(), uses: UseIndex::default() }
    }

    pub fn stats(&self) -> MapStats {
        let has_facts = |status: &&Status| matches!(status, Status::Code | Status::Tests);
        MapStats {
            files: self.linked.statuses.iter().filter(has_facts).count(),
            parsed: self.parsed,
        }
    }

    /// Files in a mapped language that are binary, minified, too large, too slow to parse, or
    /// missing from a partial clone. Their imports are known all the same, unless they are missing.
    pub fn skipped(&self) -> Vec<&str> {
        self.with_status(Status::Skipped)
    }

    /// The files that import this one directly, sorted. It may be a style sheet or data.
    pub fn importers(&self, path: &str) -> Vec<&str> {
        let links = self.id(path).map_or(&[][..], |file| self.linked.importers.of(file));
        self.sorted_paths(links.iter().map(|link| link.file))
    }

    pub fn imports(&self, path: &str) -> Vec<&str> {
        let links = self.id(path).map_or(&[][..], |file| self.linked.imports.of(file));
        self.sorted_paths(links.iter().map(|link| link.file))
    }

    /// The files that declare at least one test.
    pub fn test_files(&self) -> Vec<&str> {
        self.with_status(Status::Tests)
    }

    pub fn has_tests(&self, path: &str) -> bool {
        self.id(path).is_some_and(|file| self.linked.statuses[file as usize] == Status::Tests)
    }

    pub fn facts(&self, path: &str) -> Option<FileFacts> {
        self.facts_at(self.id(path)?)
    }

    fn id(&self, path: &str) -> Option<FileId> {
        let index = self.linked.paths.binary_search_by(|known| known.as_str().cmp(path)).ok()?;
        Some(index as FileId)
    }

    fn path(&self, file: FileId) -> &str {
        &self.linked.paths[file as usize]
    }

    fn with_status(&self, wanted: Status) -> Vec<&str> {
        let files = self.linked.paths.iter().zip(&self.linked.statuses);
        files.filter(|(_, status)| **status == wanted).map(|(path, _)| path.as_str()).collect()
    }

    fn sorted_paths(&self, files: impl Iterator<Item = FileId>) -> Vec<&str> {
        files.collect::<BTreeSet<_>>().into_iter().map(|file| self.path(file)).collect()
    }

    fn sorted_lines(&self, lines: impl Iterator<Item = (FileId, u32)>) -> Vec<(&str, u32)> {
        let lines: BTreeSet<_> = lines.collect();
        lines.into_iter().map(|(file, line)| (self.path(file), line)).collect()
    }

    /// With one file, it hands no work to another thread, and so may run under a lock.
    fn facts_at(&self, file: FileId) -> Option<FileFacts> {
        if self.linked.statuses[file as usize] == Status::Skipped {
            return None;
        }
        let wanted = [(self.path(file), Some(self.linked.blobs[file as usize]))];
        stored::load(self.snapshot, self.cache, &wanted, TIME_LIMIT).keep(self.cache).pop()?
    }
}
