//! What one file declares and uses. Lines start at 1, and ranges include their last line.
//!
//! These types are cached: a change to them, or to what fills them, needs a new `stored::FORMAT`.

use serde::{Deserialize, Serialize};

use crate::lookup::Lookup;

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileFacts {
    pub symbols: Vec<Symbol>,
    pub imports: Vec<Import>,
    pub routes: Vec<Route>,
    pub tests: Vec<TestCase>,
    /// What the file's markup offers to a test.
    pub selectors: Vec<Selector>,
    /// What the file looks for on a page.
    pub selector_uses: Vec<Selector>,
    pub urls: Vec<UrlUse>,
    pub calls: Vec<Call>,
    /// Test code inside a product file: Rust's `#[cfg(test)]` items and `#[test]` functions.
    pub test_ranges: Vec<(u32, u32)>,
    /// The Go or Java package.
    pub package: Option<String>,
    /// The name of what a JavaScript module exports by default; `default` when it has none.
    pub default_export: Option<String>,
    /// Names that may lead to another file with no import of their own. Sorted and distinct.
    /// Go: `Name`, `pkg.Name` and `.Method`. Java: `Type` and `a.b.Type`. Rust: `a::b::name`.
    pub references: Vec<String>,
    /// For an index into `routes`, where its handler comes from: a local name or a lazy import.
    pub handler_origins: Vec<(usize, String)>,
    /// The file was not parsed, and only its imports are known.
    pub(crate) is_outline: bool,
    #[serde(skip)]
    pub(crate) lookup: Lookup,
}

impl FileFacts {
    pub fn in_test_range(&self, line: u32) -> bool {
        self.test_ranges.iter().any(|&(start, end)| (start..=end).contains(&line))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// The class, type or function that holds it.
    pub container: Option<String>,
    pub start_line: u32,
    pub end_line: u32,
    pub exported: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SymbolKind {
    Function,
    Method,
    Class,
    Type,
    Constant,
}

impl SymbolKind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// The module, in the language's own notation.
    pub source: String,
    pub names: Vec<ImportedName>,
    pub kind: ImportKind,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImportKind {
    Use,
    /// Passes the names on to its own importers.
    Reexport,
    /// Rust's `mod name;`. The source is the module's file, relative and without `.rs`.
    Module,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedName {
    /// As the module exports it: a name, `default`, or `*` for the whole module.
    pub name: String,
    /// As this file knows it; `*` for a wildcard.
    pub local: String,
}

impl ImportedName {
    pub(crate) fn new(name: &str, local: &str) -> Self {
        Self { name: name.to_owned(), local: local.to_owned() }
    }

    /// Whether this is the module or its default export, which the importer names as it likes.
    pub(crate) fn is_whole(&self) -> bool {
        matches!(self.name.as_str(), "*" | "default")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// Upper case. `None` for a page, or a route that takes any method.
    pub method: Option<String>,
    /// As written, with a leading `/` and any prefix from the same file.
    pub path: String,
    /// A screen rather than an API.
    pub page: bool,
    pub handler: Option<String>,
    pub line: u32,
    pub end_line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCase {
    pub title: String,
    /// Outermost first.
    pub suites: Vec<String>,
    pub start_line: u32,
    pub end_line: u32,
    /// Never runs. A skip with a condition does not count.
    pub disabled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SelectorKind {
    TestId,
    Id,
    Class,
    Name,
    Label,
    Placeholder,
    Text,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selector {
    pub kind: SelectorKind,
    pub value: String,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UrlUse {
    /// With no host or query. An interpolation is `*`.
    pub path: String,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// The last segment, with an import's alias mapped back to the exported name.
    pub name: String,
    pub line: u32,
}
