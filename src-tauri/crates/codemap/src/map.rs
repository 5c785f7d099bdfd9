//! The questions that a review asks about a whole snapshot.

use std::collections::{BTreeSet, HashSet};

use localdost_domain::{Cache, FileClass, Result, Snapshot};
use rayon::prelude::*;

use crate::{
    FileFacts, Route, SelectorKind, SymbolKind,
    link::{self, FileId, Linked, Status},
    routes::RoutePattern,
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
}

impl<'a> CodeMap<'a> {
    /// One cache read for a snapshot that was mapped before.
    pub fn build(snapshot: &'a dyn Snapshot, cache: &'a dyn Cache) -> Result<Self> {
        let key = stored::key("map", snapshot.id().as_bytes());
        let cached = cache.get(std::slice::from_ref(&key)).pop().flatten();
        if let Some(linked) = cached.and_then(|bytes| stored::decode(&bytes)) {
            return Ok(Self { snapshot, cache, linked, parsed: 0 });
        }
        let (files, classes): (Vec<_>, Vec<_>) = (snapshot.files()?.into_par_iter())
            .map(|file| (FileClass::of(&file.path), file))
            .filter(|(class, _)| *class != FileClass::Generated)
            .map(|(class, file)| (file, class))
            .unzip();
        let wanted: Vec<_> =
            files.iter().map(|file| (file.path.as_str(), Some(file.blob))).collect();
        let mut loaded = stored::load(snapshot, cache, &wanted);
        let facts = loaded.facts.into_iter().collect::<Result<Vec<_>>>()?;
        let linked = link::link(snapshot, &files, &classes, &facts)?;
        let map = Self { snapshot, cache, linked, parsed: loaded.parsed };
        // A later fetch would close the gap.
        if !map.skipped().iter().any(|path| snapshot.lacks(path)) {
            loaded.new_entries.extend(stored::encode(key, &map.linked));
        }
        cache.put(loaded.new_entries);
        Ok(map)
    }

    pub fn stats(&self) -> MapStats {
        let has_facts = |status: &&Status| matches!(status, Status::Code | Status::Tests);
        MapStats {
            files: self.linked.statuses.iter().filter(has_facts).count(),
            parsed: self.parsed,
        }
    }

    /// Files in a mapped language that are binary, minified, too large, too slow to parse, or
    /// missing from a partial clone.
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

    /// Breadth-first, each with its depth, and without `path` itself.
    pub fn dependents(&self, path: &str, max_depth: u32) -> Vec<(&str, u32)> {
        let Some(start) = self.id(path) else { return Vec::new() };
        let mut seen = vec![false; self.linked.paths.len()];
        seen[start as usize] = true;
        let mut found = vec![(start, 0)];
        let mut next = 0;
        while let Some(&(file, depth)) = found.get(next).filter(|(_, depth)| *depth < max_depth) {
            for link in self.linked.importers.of(file) {
                if !std::mem::replace(&mut seen[link.file as usize], true) {
                    found.push((link.file, depth + 1));
                }
            }
            next += 1;
        }
        found[1..].iter().map(|&(file, depth)| (self.path(file), depth)).collect()
    }

    /// The files that declare at least one test.
    pub fn test_files(&self) -> Vec<&str> {
        self.with_status(Status::Tests)
    }

    pub fn has_tests(&self, path: &str) -> bool {
        self.id(path).is_some_and(|file| self.linked.statuses[file as usize] == Status::Tests)
    }

    /// Every route outside test code.
    pub fn routes(&self) -> Vec<(&str, &Route)> {
        self.linked.routes.iter().map(|placed| (self.path(placed.file), &placed.route)).collect()
    }

    /// The routes that this file declares, and those whose handler or component comes from it.
    pub fn routes_served_by(&self, path: &str) -> Vec<&Route> {
        let Some(file) = self.id(path) else { return Vec::new() };
        (self.linked.routes.iter())
            .filter(|placed| placed.file == file || placed.handler_files.contains(&file))
            .map(|placed| &placed.route)
            .collect()
    }

    /// The lines of test code that look for a selector. Text and labels match each other.
    pub fn selector_users(&self, kind: SelectorKind, value: &str) -> Vec<(&str, u32)> {
        let is_wording = |kind| matches!(kind, SelectorKind::Text | SelectorKind::Label);
        let folded = |text: &str| text.to_lowercase();
        let wording = folded(value);
        let uses = self.linked.selector_uses.iter().filter(|(_, used)| {
            if is_wording(kind) && is_wording(used.kind) {
                used.value.eq_ignore_ascii_case(value)
                    || !value.is_ascii() && folded(&used.value) == wording
            } else {
                used.kind == kind && used.value == value
            }
        });
        self.sorted_lines(uses.map(|(file, used)| (*file, used.line)))
    }

    /// The lines of tests and product code that name a URL of this route.
    pub fn url_users(&self, route_path: &str) -> Vec<(&str, u32)> {
        let pattern = RoutePattern::new(route_path);
        let urls = self.linked.urls.iter().filter(|(url, _)| pattern.matches(url));
        self.sorted_lines(urls.flat_map(|(_, lines)| lines.iter().copied()))
    }

    pub fn facts(&self, path: &str) -> Option<FileFacts> {
        self.load(&[self.id(path)?]).pop().flatten()
    }

    /// Calls of a symbol in the files that import this one, directly or through re-exports.
    /// Calls are matched by name, as the map knows no types.
    pub fn callers(&self, path: &str, symbol: &str) -> Vec<(&str, u32)> {
        let Some(home) = self.id(path) else { return Vec::new() };
        let mut exposing = HashSet::from([home]);
        let mut users = BTreeSet::new();
        let mut pending = vec![home];
        while let Some(file) = pending.pop() {
            for link in self.linked.importers.of(file) {
                users.insert(link.file);
                if link.reexport && exposing.insert(link.file) {
                    pending.push(link.file);
                }
            }
        }
        users.remove(&home);
        let files: Vec<FileId> = users.into_iter().chain([home]).collect();
        let mut facts = self.load(&files);
        let declared = facts.pop().flatten().unwrap_or_default();
        let callee = Callee {
            name: symbol,
            is_default: declared.default_export.as_deref() == Some(symbol),
            is_method: (declared.symbols.iter())
                .any(|found| found.name == symbol && found.kind == SymbolKind::Method),
            home,
            exposing,
        };
        let mut lines = Vec::new();
        for (&file, facts) in files.iter().zip(&facts) {
            let Some(facts) = facts else { continue };
            let names = callee.names_in(facts, self.linked.imports.of(file));
            let calls = facts.calls.iter().filter(|call| names.contains(&call.name.as_str()));
            lines.extend(calls.map(|call| (file, call.line)));
        }
        self.sorted_lines(lines.into_iter())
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

    fn load(&self, files: &[FileId]) -> Vec<Option<FileFacts>> {
        let with_blob = |&file: &FileId| (self.path(file), Some(self.linked.blobs[file as usize]));
        let files: Vec<_> = files.iter().map(with_blob).collect();
        stored::load(self.snapshot, self.cache, &files).keep(self.cache)
    }
}

struct Callee<'a> {
    name: &'a str,
    is_default: bool,
    is_method: bool,
    home: FileId,
    /// Its file, and the files that re-export from there.
    exposing: HashSet<FileId>,
}

impl<'a> Callee<'a> {
    /// What a file calls it. Nothing, when the name means something else there.
    fn names_in(&self, facts: &'a FileFacts, links: &[link::Link]) -> Vec<&'a str> {
        let mut names = Vec::new();
        let mut imported = false;
        let mut means_another = facts.symbols.iter().any(|symbol| {
            symbol.name == self.name && symbol.kind != SymbolKind::Method && facts.package.is_none()
        });
        for (index, import) in facts.imports.iter().enumerate() {
            let targets = || links.iter().filter(|link| link.import == Some(index as u32));
            for name in &import.names {
                if name.is_whole()
                    && self.is_default
                    && targets().any(|link| link.file == self.home)
                {
                    names.push(name.local.as_str());
                } else if name.name == self.name || name.local == self.name {
                    let from_here = targets().any(|link| self.exposing.contains(&link.file));
                    imported |= from_here;
                    means_another |= !from_here;
                }
            }
        }
        if self.is_method || imported || !means_another {
            names.push(self.name);
        }
        names
    }
}
