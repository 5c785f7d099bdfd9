//! The imports of a file that is not parsed, so that the paths through it stay in the map.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use crate::{Import, ImportKind, ImportedName};

const LONGEST_LINE: usize = 1_000;

static SPECIFIER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u:\b)(?:from|import|require)\s*\(?\s*["'`]([^"'`\s]+)["'`]"#)
        .expect("a valid pattern")
});
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:import |from \S+ import |package |(?:pub(?:\(\w+\))? )?(?:use |mod \w+;))")
        .expect("a valid pattern")
});

/// Minified code has them anywhere in a line. Each may be passed on, for all that is known.
pub fn javascript_imports(text: &str) -> Vec<Import> {
    let found = SPECIFIER.captures_iter(text).filter_map(|captures| captures.get(1));
    let sources: BTreeSet<&str> = found.map(|source| source.as_str()).collect();
    let import = |source: &str| Import {
        source: source.to_owned(),
        names: vec![ImportedName::new("*", "*")],
        kind: ImportKind::Reexport,
        line: 1,
    };
    sources.into_iter().filter(|source| source.len() <= LONGEST_LINE).map(import).collect()
}

/// Only the statements that name a package, a module or an import, for the language's own parser.
pub fn import_statements(text: &str) -> String {
    let mut statements = String::new();
    let mut open_brackets = 0;
    for line in text.lines().map(str::trim).filter(|line| line.len() <= LONGEST_LINE) {
        if open_brackets > 0 || DECLARATION.is_match(line) {
            statements.extend([line, "\n"]);
            open_brackets += line.matches(['(', '{']).count();
            open_brackets = open_brackets.saturating_sub(line.matches([')', '}']).count());
        }
    }
    statements
}
