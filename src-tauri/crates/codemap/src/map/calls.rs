//! Who calls a symbol. Each file's facts are read and indexed once, however many symbols are asked
//! about.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::PoisonError,
};

use super::CodeMap;
use crate::{FileFacts, SymbolKind, link::FileId};

#[derive(Default)]
pub(super) struct CallIndex {
    files: HashMap<FileId, Caller>,
    /// The files read so far that call a name.
    by_name: HashMap<String, Vec<FileId>>,
    /// For each file whose importers are all read, those that pass its names on.
    reexporters: HashMap<FileId, Vec<FileId>>,
}

#[derive(Default)]
struct Caller {
    facts: FileFacts,
    /// The lines that call a name.
    calls: HashMap<String, Vec<u32>>,
    /// For each import of a name, the files that it comes from.
    imported: HashMap<String, Vec<Vec<FileId>>>,
    /// What it calls a module that it imports whole, or that module's default export.
    aliases: HashMap<FileId, Vec<String>>,
}

struct Callee<'a> {
    name: &'a str,
    is_default: bool,
    is_method: bool,
    home: FileId,
    /// Its file, and the files that re-export from there.
    exposing: HashSet<FileId>,
}

impl CodeMap<'_> {
    /// Calls of a symbol in the files that import this one, directly or through re-exports.
    /// Calls are matched by name, as the map knows no types.
    pub fn callers(&self, path: &str, symbol: &str) -> Vec<(&str, u32)> {
        let Some(home) = self.id(path) else { return Vec::new() };
        let mut index = self.calls.lock().unwrap_or_else(PoisonError::into_inner);
        index.read(self, home);
        let exposing = index.read_users(self, home);
        let declared = &index.files[&home].facts;
        let callee = Callee {
            name: symbol,
            is_default: declared.default_export.as_deref() == Some(symbol),
            is_method: declared.symbols_named(symbol).any(|found| found.kind == SymbolKind::Method),
            home,
            exposing,
        };
        let mut lines = Vec::new();
        for file in index.candidates(self, &callee) {
            lines.extend(index.files[&file].lines_calling(&callee).map(|line| (file, line)));
        }
        self.sorted_lines(lines.into_iter())
    }
}

impl CallIndex {
    fn read(&mut self, map: &CodeMap<'_>, file: FileId) {
        if self.files.contains_key(&file) {
            return;
        }
        let caller = Caller::new(map, file);
        for name in caller.calls.keys() {
            self.by_name.entry(name.clone()).or_default().push(file);
        }
        self.files.insert(file, caller);
    }

    /// Reads every file that can use the symbols of `home`, and returns those that expose them.
    fn read_users(&mut self, map: &CodeMap<'_>, home: FileId) -> HashSet<FileId> {
        let mut exposing = HashSet::from([home]);
        let mut pending = vec![home];
        while let Some(file) = pending.pop() {
            if !self.reexporters.contains_key(&file) {
                let importers = map.linked.importers.of(file);
                importers.iter().for_each(|link| self.read(map, link.file));
                let passing_on = importers.iter().filter(|link| link.reexport);
                self.reexporters.insert(file, passing_on.map(|link| link.file).collect());
            }
            pending.extend(self.reexporters[&file].iter().filter(|next| exposing.insert(**next)));
        }
        exposing
    }

    /// The users that may call it. Of a file's importers and a name's callers, the fewer are searched.
    fn candidates(&self, map: &CodeMap<'_>, callee: &Callee<'_>) -> BTreeSet<FileId> {
        let namers = self.by_name.get(callee.name).map_or(&[][..], Vec::as_slice);
        let mut candidates = BTreeSet::new();
        for file in &callee.exposing {
            let importers = map.linked.importers.of(*file);
            let may_be_renamed = callee.is_default && *file == callee.home;
            if may_be_renamed || importers.len() <= namers.len() {
                candidates.extend(importers.iter().map(|link| link.file));
            } else {
                let imports_it = |namer: &&FileId| {
                    importers.binary_search_by_key(*namer, |link| link.file).is_ok()
                };
                candidates.extend(namers.iter().filter(imports_it));
            }
        }
        candidates.remove(&callee.home);
        candidates
    }
}

impl Caller {
    fn new(map: &CodeMap<'_>, file: FileId) -> Self {
        let mut facts = map.facts_at(file).unwrap_or_default();
        let mut caller = Self::default();
        for call in std::mem::take(&mut facts.calls) {
            caller.calls.entry(call.name).or_default().push(call.line);
        }
        let mut targets = vec![Vec::new(); facts.imports.len()];
        for link in map.linked.imports.of(file) {
            if let Some(files) = link.import.and_then(|place| targets.get_mut(place as usize)) {
                files.push(link.file);
            }
        }
        for (import, files) in facts.imports.iter().zip(targets) {
            for name in &import.names {
                for known_as in [&name.name, &name.local] {
                    caller.imported.entry(known_as.clone()).or_default().push(files.clone());
                }
                for target in files.iter().filter(|_| name.is_whole()) {
                    caller.aliases.entry(*target).or_default().push(name.local.clone());
                }
            }
        }
        Self { facts, ..caller }
    }

    fn lines_calling<'a>(&'a self, callee: &Callee<'a>) -> impl Iterator<Item = u32> {
        let mut names = Vec::new();
        if callee.is_default {
            names.extend(self.aliases.get(&callee.home).into_iter().flatten().map(String::as_str));
        }
        if callee.is_method || !self.means_another(callee) {
            names.push(callee.name);
        }
        names.into_iter().filter_map(|name| self.calls.get(name)).flatten().copied()
    }

    /// Whether the name is declared here, or imported from elsewhere.
    fn means_another(&self, callee: &Callee<'_>) -> bool {
        if let Some(imports) = self.imported.get(callee.name) {
            return !imports.iter().flatten().any(|file| callee.exposing.contains(file));
        }
        let mut namesakes = self.facts.symbols_named(callee.name);
        self.facts.package.is_none() && namesakes.any(|symbol| symbol.kind != SymbolKind::Method)
    }
}
