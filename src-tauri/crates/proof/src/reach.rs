//! Which tests reach which changed files. A changed file lists only its nearest tests, so whoever
//! needs all of them asks here.

use std::collections::HashSet;

use localdost_domain::Content;

use crate::{ChangedFile, Request};

/// A test this many imports away still runs the file.
const TEST_DEPTH: u32 = 12;

impl Request<'_> {
    /// The files that lead by imports to any of these.
    pub(crate) fn dependents_of(&self, paths: &[&str]) -> HashSet<&str> {
        let found = self.map.into_iter().flat_map(|map| map.dependents_of_any(paths, TEST_DEPTH));
        found.map(|dependent| dependent.path).collect()
    }

    /// The changed files that a test reaches.
    pub(crate) fn reached_by(&self, test: &str) -> impl Iterator<Item = &ChangedFile> {
        let imported = self.map.into_iter().flat_map(|map| map.dependencies(test, TEST_DEPTH));
        let imported: HashSet<&str> = imported.collect();
        let files = self.scope.change.files.iter().zip(self.files);
        let reached = files.filter(move |(file, known)| {
            let is_imported = imported.contains(file.stat.path.as_str());
            known.reached_by.contains(test) || is_imported && !known.reached_by.is_empty()
        });
        reached.map(|(_, known)| known)
    }

    /// Each with its path. No import shows which tests use one.
    pub(crate) fn changed_submodules(&self) -> impl Iterator<Item = (&str, &ChangedFile)> {
        let files = self.scope.change.files.iter().zip(self.files);
        let submodules = files.filter(|(file, _)| file.stat.content == Content::Submodule);
        submodules.map(|(file, known)| (file.stat.path.as_str(), known))
    }
}
