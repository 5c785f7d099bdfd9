//! Which files lead to others by imports. Behind an index file, every importer depends on every
//! module, so questions about many files are answered in one walk and not in one for each.

use std::collections::{HashMap, VecDeque};

use super::CodeMap;
use crate::link::{FileId, Links};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dependent<'a> {
    pub path: &'a str,
    /// How many imports away it is.
    pub depth: u32,
    /// The nearest of the given paths, by its place among them.
    pub source: usize,
}

#[derive(Clone, Copy)]
struct Visit {
    file: FileId,
    depth: u32,
    source: usize,
}

impl CodeMap<'_> {
    /// Breadth-first, each with its depth, and without `path` itself.
    pub fn dependents(&self, path: &str, max_depth: u32) -> Vec<(&str, u32)> {
        let found = self.dependents_of_any(&[path], max_depth).into_iter();
        found.map(|dependent| (dependent.path, dependent.depth)).collect()
    }

    /// Breadth-first, and without the paths themselves.
    pub fn dependents_of_any(&self, paths: &[&str], max_depth: u32) -> Vec<Dependent<'_>> {
        let visits = self.walk(&self.linked.importers, paths, max_depth).into_iter();
        let dependent =
            |Visit { file, depth, source }| Dependent { path: self.path(file), depth, source };
        visits.filter(|visit| visit.depth > 0).map(dependent).collect()
    }

    /// What a file imports, directly or not.
    pub fn dependencies(&self, path: &str, max_depth: u32) -> Vec<&str> {
        let visits = self.walk(&self.linked.imports, &[path], max_depth).into_iter();
        visits.filter(|visit| visit.depth > 0).map(|visit| self.path(visit.file)).collect()
    }

    /// For each path, at most `most` of its wanted dependents with their depths, the nearest first.
    pub fn nearest_dependents(
        &self,
        paths: &[&str],
        max_depth: u32,
        most: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<Vec<(&str, u32)>> {
        let region = self.walk(&self.linked.importers, paths, max_depth);
        let mut region: Vec<FileId> = region.iter().map(|visit| visit.file).collect();
        region.sort_unstable();
        let mut imports: HashMap<FileId, Vec<FileId>> = HashMap::new();
        for file in &region {
            for importer in self.linked.importers.of(*file) {
                imports.entry(importer.file).or_default().push(*file);
            }
        }

        // Each wanted file spreads along its imports, and stops at a file that has heard of enough.
        let mut nearest: HashMap<FileId, Vec<(FileId, u32)>> = HashMap::new();
        let mut queue = VecDeque::new();
        for file in region.into_iter().filter(|file| is_wanted(self.path(*file))) {
            nearest.insert(file, vec![(file, 0)]);
            queue.push_back((file, file, 0));
        }
        while let Some((file, origin, depth)) = queue.pop_front() {
            if depth == max_depth {
                break;
            }
            for imported in imports.get(&file).into_iter().flatten() {
                let known = nearest.entry(*imported).or_default();
                // One more than asked for, as a wanted file has heard of itself.
                if known.len() <= most && known.iter().all(|(other, _)| *other != origin) {
                    known.push((origin, depth + 1));
                    queue.push_back((*imported, origin, depth + 1));
                }
            }
        }

        let answer = |path: &&str| {
            let known = self.id(path).and_then(|file| nearest.get(&file)).into_iter().flatten();
            let others = known.filter(|(_, depth)| *depth > 0).take(most);
            others.map(|(file, depth)| (self.path(*file), *depth)).collect()
        };
        paths.iter().map(answer).collect()
    }

    /// The paths come first, at depth 0.
    fn walk(&self, links: &Links, paths: &[&str], max_depth: u32) -> Vec<Visit> {
        let mut seen = vec![false; self.linked.paths.len()];
        let mut is_new = |file: FileId| !std::mem::replace(&mut seen[file as usize], true);
        let mut visits = Vec::new();
        for (source, path) in paths.iter().enumerate() {
            if let Some(file) = self.id(path).filter(|file| is_new(*file)) {
                visits.push(Visit { file, depth: 0, source });
            }
        }
        let mut next = 0;
        while let Some(&Visit { file, depth, source }) = visits.get(next)
            && depth < max_depth
        {
            for link in links.of(file).iter().filter(|link| is_new(link.file)) {
                visits.push(Visit { file: link.file, depth: depth + 1, source });
            }
            next += 1;
        }
        visits
    }
}
