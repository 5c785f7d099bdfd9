//! A repo's files, for finding the one that a report means by a path from some other folder.

use std::collections::HashMap;

use localdost_domain::{parent, upwards};

pub struct RepoFiles<'a> {
    sorted: Vec<&'a str>,
    /// For each ending of a path, such as `src/cart.js`, the files that end so, sorted.
    by_ending: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> RepoFiles<'a> {
    pub fn new(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut sorted: Vec<&str> = paths.into_iter().collect();
        sorted.sort_unstable();
        sorted.dedup();
        let mut by_ending: HashMap<&str, Vec<&str>> = HashMap::new();
        for path in &sorted {
            let starts = path.match_indices('/').map(|(slash, _)| slash + 1);
            for start in starts.chain([0]) {
                by_ending.entry(&path[start..]).or_default().push(path);
            }
        }
        Self { sorted, by_ending }
    }

    /// The file that a report at `report` names: from the nearest folder around the report, or
    /// else as the only one there that ends so.
    pub fn find(&self, named: &str, report: &str) -> Option<&'a str> {
        let folders = || upwards(parent(report));
        let exact = folders().find_map(|folder| self.exactly(&join(folder, named)));
        let mut by_ending = folders().map(|folder| self.ending_in(named, folder));
        exact.or_else(|| match by_ending.find(|files| !files.is_empty())? {
            [only] => Some(*only),
            _ => None,
        })
    }

    fn exactly(&self, path: &str) -> Option<&'a str> {
        self.sorted.binary_search(&path).ok().map(|place| self.sorted[place])
    }

    /// The files below `folder` whose path from there ends in `ending`.
    pub(super) fn ending_in(&self, ending: &str, folder: &str) -> &[&'a str] {
        let files = below(self.by_ending.get(ending).map_or(&[], Vec::as_slice), folder);
        let reaches_above = |file: &&str| file.len() < join(folder, ending).len();
        if files.first().is_some_and(reaches_above) { &[] } else { files }
    }

    pub(super) fn below(&self, folder: &str) -> &[&'a str] {
        below(&self.sorted, folder)
    }
}

fn below<'s, 'a>(sorted: &'s [&'a str], folder: &str) -> &'s [&'a str] {
    let prefix = join(folder, "");
    let rest = &sorted[sorted.partition_point(|path| *path < prefix.as_str())..];
    &rest[..rest.partition_point(|path| path.starts_with(&prefix))]
}

pub(super) fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}
