//! The files that one run of a command writes, and never those of an earlier run.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::SystemTime,
};

use globset::{GlobBuilder, GlobMatcher};

use crate::{Result, Stop, Workspace, suites::layout};

pub(super) struct Reports<'a, T> {
    workspace: &'a Workspace<'a>,
    globs: Vec<GlobMatcher>,
    parse: fn(&[u8]) -> Result<T, String>,
    /// Files that matched beforehand and are no reports, such as a `pom.xml`.
    bystanders: BTreeMap<String, Option<SystemTime>>,
}

impl<'a, T> Reports<'a, T> {
    /// Removes the reports that are there already.
    pub fn expect(
        workspace: &'a Workspace<'a>,
        globs: &[String],
        parse: fn(&[u8]) -> Result<T, String>,
    ) -> Result<Self> {
        let compile = |glob: &String| {
            let built = GlobBuilder::new(&layout::join("", glob)).literal_separator(true).build();
            built.map(|it| it.compile_matcher()).map_err(|error| {
                Stop::NotRun(format!(
                    "{glob:?} is no glob: {}. Correct it in .localdost/review.yml.",
                    error.kind()
                ))
            })
        };
        let globs = globs.iter().map(compile).collect::<Result<_>>()?;
        let mut reports = Self { workspace, globs, parse, bystanders: BTreeMap::new() };
        for path in reports.matches() {
            match reports.parsed(&path) {
                Ok(_) => workspace.remove(&path)?,
                Err(_) => _ = reports.bystanders.insert(path.clone(), reports.modified(&path)),
            }
        }
        Ok(reports)
    }

    /// The sound reports with their paths, and whole sentences on those that are broken or missing.
    pub fn read(&self) -> (Vec<(String, T)>, Vec<String>) {
        let (mut reports, mut gaps) = (Vec::new(), Vec::new());
        for path in self.matches() {
            if self.bystanders.get(&path) != Some(&self.modified(&path)) {
                match self.parsed(&path) {
                    Ok(report) => reports.push((path, report)),
                    Err(problem) => gaps.push(format!("{path} could not be read. {problem}")),
                }
            }
        }
        if reports.is_empty() && gaps.is_empty() && !self.globs.is_empty() {
            let globs: Vec<&str> = self.globs.iter().map(|it| it.glob().glob()).collect();
            gaps.push(format!("The test command wrote no report at {}.", globs.join(" or ")));
        }
        (reports, gaps)
    }

    fn matches(&self) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for glob in &self.globs {
            let pattern = glob.glob().glob();
            let fixed = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
            let paths = if fixed == pattern && self.workspace.open(pattern).is_some() {
                vec![self.workspace.root().join(pattern)]
            } else {
                self.workspace.files_in(layout::parent(fixed))
            };
            let paths = paths.iter().map(|it| self.workspace.relative(&it.to_string_lossy()));
            // A folder's name stands for the files in it.
            found.extend(paths.filter(|it| glob.is_match(it) || layout::parent(it) == pattern));
        }
        found
    }

    fn parsed(&self, path: &str) -> Result<T, String> {
        (self.parse)(&self.workspace.read(path).ok_or("It is larger than 256 MB.")?)
    }

    fn modified(&self, path: &str) -> Option<SystemTime> {
        self.workspace.open(path)?.metadata().ok()?.modified().ok()
    }
}
