//! Facts are compared as short lines of text, and maps are built over files in memory.

mod caching;
mod go;
mod hostile;
mod java;
mod javascript;
mod links;
mod matching;
mod python;
mod queries;
mod rust;

use std::{
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use localdost_domain::{BlobId, Cache, Error, NoCache, Result, Snapshot, SourceFile};

use crate::*;

/// Reading a file with this text fails.
const UNREADABLE: &str = "unreadable";

/// A file with this text is listed and has no content, as in a partial clone.
const NOT_FETCHED: &str = "not fetched";

struct Files {
    texts: BTreeMap<String, String>,
    /// Listings and reads.
    accesses: AtomicUsize,
}

impl Files {
    fn new(files: &[(&str, &str)]) -> Self {
        let texts = files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect();
        Self { texts, accesses: AtomicUsize::new(0) }
    }

    fn map(&self) -> CodeMap<'_> {
        CodeMap::build(self, &NoCache).unwrap()
    }
}

fn hash(value: impl Hash) -> BlobId {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    let mut id = BlobId::default();
    id[..8].copy_from_slice(&hasher.finish().to_le_bytes());
    id
}

impl Snapshot for Files {
    fn id(&self) -> String {
        format!("{:?}", hash(&self.texts))
    }

    fn files(&self) -> Result<Vec<SourceFile>> {
        self.accesses.fetch_add(1, Ordering::Relaxed);
        Ok(self
            .texts
            .iter()
            .map(|(path, text)| SourceFile { path: path.clone(), blob: hash(text) })
            .collect())
    }

    fn blob_id(&self, path: &str) -> Option<BlobId> {
        self.texts.get(path).map(hash)
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        self.accesses.fetch_add(1, Ordering::Relaxed);
        match self.texts.get(path) {
            Some(text) if text == UNREADABLE => {
                Err(Error::system(format!("{path} is lost."), "Fetch it."))
            }
            text => Ok(text.filter(|text| *text != NOT_FETCHED).cloned()),
        }
    }

    fn lacks(&self, path: &str) -> bool {
        self.texts[path] == NOT_FETCHED
    }

    fn unmasked(&self, _: &str) -> Option<Vec<u8>> {
        unreachable!("the map reads masked text only")
    }

    fn export(&self, _: &std::path::Path) -> Result<()> {
        unreachable!("the map writes nothing")
    }
}

#[derive(Default)]
struct Memory {
    entries: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
    gets: AtomicUsize,
    puts: AtomicUsize,
}

impl Cache for Memory {
    fn get(&self, keys: &[Vec<u8>]) -> Vec<Option<Vec<u8>>> {
        self.gets.fetch_add(1, Ordering::Relaxed);
        let entries = self.entries.lock().unwrap();
        keys.iter().map(|key| entries.get(key).cloned()).collect()
    }

    fn put(&self, entries: Vec<(Vec<u8>, Vec<u8>)>) {
        self.puts.fetch_add(1, Ordering::Relaxed);
        self.entries.lock().unwrap().extend(entries);
    }
}

fn symbols(facts: &FileFacts) -> Vec<String> {
    let line = |symbol: &Symbol| {
        let Symbol { name, kind, start_line, end_line, .. } = symbol;
        let container = symbol.container.as_ref().map_or(String::new(), |name| format!("{name}."));
        let exported = if symbol.exported { "pub " } else { "" };
        format!("{exported}{kind:?} {container}{name} {start_line}-{end_line}")
    };
    facts.symbols.iter().map(line).collect()
}

fn routes(facts: &FileFacts) -> Vec<String> {
    let line = |route: &Route| {
        let method = route.method.as_deref().unwrap_or(if route.page { "page" } else { "any" });
        let handler = route.handler.as_deref().unwrap_or("-");
        format!("{method} {} {handler} {}-{}", route.path, route.line, route.end_line)
    };
    facts.routes.iter().map(line).collect()
}

fn tests(facts: &FileFacts) -> Vec<String> {
    let line = |test: &TestCase| {
        let suites: String = test.suites.iter().flat_map(|suite| [suite, " > "]).collect();
        let disabled = if test.disabled { " off" } else { "" };
        format!("{suites}{} {}-{}{disabled}", test.title, test.start_line, test.end_line)
    };
    facts.tests.iter().map(line).collect()
}

fn selectors(found: &[Selector]) -> Vec<String> {
    found.iter().map(|found| format!("{:?} {} {}", found.kind, found.value, found.line)).collect()
}

fn urls(facts: &FileFacts) -> Vec<&str> {
    facts.urls.iter().map(|url| url.path.as_str()).collect()
}

fn calls(facts: &FileFacts) -> Vec<&str> {
    facts.calls.iter().map(|call| call.name.as_str()).collect()
}

fn route_matches(route_path: &str, url_path: &str) -> bool {
    crate::routes::RoutePattern::new(route_path).matches(url_path)
}
