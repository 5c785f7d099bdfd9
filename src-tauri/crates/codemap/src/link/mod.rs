//! Joins the facts of all files into one graph, which is cached as a whole.

mod go;
mod handlers;
mod java;
mod javascript;
mod packages;
mod python;
mod rust;
mod tree;
mod tsconfig;

use std::collections::BTreeMap;

use localdost_domain::{BlobId, FileClass, Result, Snapshot, SourceFile};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{FileFacts, ImportKind, Route, Selector, languages::Dialect};
use tree::Tree;

/// An index into the sorted paths.
pub type FileId = u32;

#[derive(Serialize, Deserialize)]
pub struct Linked {
    /// A manifest could not be read just now, so some imports may lead nowhere.
    pub has_passing_gap: bool,
    pub paths: Vec<String>,
    pub blobs: Vec<BlobId>,
    pub statuses: Vec<Status>,
    pub imports: Links,
    pub importers: Links,
    pub routes: Vec<PlacedRoute>,
    pub selector_uses: Vec<(FileId, Selector)>,
    /// Each distinct URL path, with the lines that name it.
    pub urls: Vec<(String, Vec<(FileId, u32)>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    OtherLanguage,
    Skipped,
    Code,
    /// Code that declares tests.
    Tests,
}

#[derive(Serialize, Deserialize)]
pub struct PlacedRoute {
    pub file: FileId,
    pub route: Route,
    pub handler_files: Vec<FileId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link {
    /// The other end.
    pub file: FileId,
    /// An index into the importer's imports. `None` for a use that needs no import.
    pub import: Option<u32>,
    pub reexport: bool,
}

impl Link {
    fn by_import(file: FileId, index: usize, kind: ImportKind) -> Self {
        Self { file, import: Some(index as u32), reexport: kind == ImportKind::Reexport }
    }

    fn by_use(file: FileId) -> Self {
        Self { file, import: None, reexport: false }
    }
}

/// Every file's links in one list, which decodes far faster than a list for each file.
#[derive(Serialize, Deserialize)]
pub struct Links {
    starts: Vec<usize>,
    links: Vec<Link>,
}

impl Links {
    fn new(by_file: &[Vec<Link>]) -> Self {
        let mut starts = vec![0];
        let mut links = Vec::new();
        for of_file in by_file {
            links.extend(of_file);
            starts.push(links.len());
        }
        Self { starts, links }
    }

    pub fn of(&self, file: FileId) -> &[Link] {
        &self.links[self.starts[file as usize]..self.starts[file as usize + 1]]
    }
}

/// Finds the files that one file depends on, by the rules of its language.
trait Resolver: Sync {
    fn links(&self, file: FileId, facts: &FileFacts) -> Vec<Link>;
}

pub fn link(
    snapshot: &dyn Snapshot,
    files: &[SourceFile],
    classes: &[FileClass],
    facts: &[Option<FileFacts>],
) -> Result<Linked> {
    let tree = Tree::new(snapshot, files, facts);
    let imports = resolve(&tree)?;
    let mut importers = vec![Vec::new(); files.len()];
    for (file, links) in (0..).zip(&imports) {
        for link in links {
            importers[link.file as usize].push(Link { file, import: None, ..*link });
        }
    }
    importers.iter_mut().for_each(Vec::dedup);
    let imports = Links::new(&imports);

    let (mut routes, mut selector_uses) = (Vec::new(), Vec::new());
    let mut urls: BTreeMap<&str, Vec<(FileId, u32)>> = BTreeMap::new();
    for (file, facts) in tree.parsed() {
        let in_tests = matches!(classes[file as usize], FileClass::Test | FileClass::TestConfig);
        if in_tests || drives_tests(facts) {
            selector_uses.extend(facts.selector_uses.iter().map(|used| (file, used.clone())));
        }
        let declared = facts.routes.iter().enumerate();
        for (index, route) in
            declared.filter(|(_, route)| !in_tests && !facts.in_test_range(route.line))
        {
            let handler_files = handlers::files(&tree, &imports, file, facts, index);
            routes.push(PlacedRoute { file, route: route.clone(), handler_files });
        }
        for url in &facts.urls {
            urls.entry(&url.path).or_default().push((file, url.line));
        }
    }
    Ok(Linked {
        has_passing_gap: tree.has_passing_gap(),
        paths: files.iter().map(|file| file.path.clone()).collect(),
        blobs: files.iter().map(|file| file.blob).collect(),
        statuses: files
            .iter()
            .zip(facts)
            .map(|(file, facts)| status(&file.path, facts.as_ref()))
            .collect(),
        imports,
        importers: Links::new(&importers),
        routes,
        selector_uses,
        urls: urls.into_iter().map(|(url, lines)| (url.to_owned(), lines)).collect(),
    })
}

fn resolve(tree: &Tree) -> Result<Vec<Vec<Link>>> {
    let javascript = javascript::JavaScript::new(tree)?;
    let (python, java) = (python::Python::new(tree), java::Java::new(tree));
    let (go, rust) = (go::Go::new(tree)?, rust::Rust::new(tree)?);
    let links_of = |file: FileId| {
        let facts = tree.facts(file)?;
        let resolver: &dyn Resolver = match Dialect::of(tree.path(file))? {
            Dialect::JavaScript | Dialect::TypeScript | Dialect::Tsx | Dialect::Component => {
                &javascript
            }
            Dialect::Python => &python,
            Dialect::Go => &go,
            Dialect::Rust => &rust,
            Dialect::Java => &java,
        };
        let mut links = resolver.links(file, facts);
        links.retain(|link| link.file != file);
        links.sort_unstable();
        links.dedup();
        Some(links)
    };
    Ok(tree.ids().into_par_iter().map(|file| links_of(file).unwrap_or_default()).collect())
}

fn status(path: &str, facts: Option<&FileFacts>) -> Status {
    match facts {
        Some(facts) if facts.is_outline => Status::Skipped,
        Some(facts) if facts.tests.is_empty() => Status::Code,
        Some(_) => Status::Tests,
        None if Dialect::of(path).is_some() => Status::Skipped,
        None => Status::OtherLanguage,
    }
}

/// Tests and page objects that live outside the test folders.
fn drives_tests(facts: &FileFacts) -> bool {
    let tools = ["playwright", "selenium", "cypress", "testing-library", "webdriver"];
    let uses_tool =
        || facts.imports.iter().any(|import| tools.iter().any(|tool| import.source.contains(tool)));
    !facts.selector_uses.is_empty() && (!facts.tests.is_empty() || uses_tool())
}
