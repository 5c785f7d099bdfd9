//! Unchanged code that bears on an excerpt: who calls what changed, the tests of it, and the
//! definitions that the changed lines use.

use std::collections::{BTreeSet, HashSet};

use localdost_codemap::{CodeMap, FileFacts, Symbol, SymbolKind};
use localdost_domain::{FileClass, Side, Snapshot};
use localdost_model::quote;

use super::excerpt::Excerpt;
use crate::{
    edits::EditedFile,
    lead::Context,
    pattern::{identifiers, is_name_char},
};

const MOST_CALLERS: usize = 4;
const MOST_TESTS: usize = 3;
const MOST_DEFINITIONS: usize = 12;
const MOST_IMPORTS_SEARCHED: usize = 60;
const MOST_SYMBOLS: usize = 40;
const LONGEST_SNIPPET: u32 = 50;
const REACH: u32 = 10;

struct Snippet {
    /// The first of each sort is worth more than the fifth of any.
    rank: usize,
    relation: String,
    path: String,
    /// The line that matters, and the first and last to show.
    lines: (u32, u32, u32),
}

/// One entry for each snippet, the most useful first, up to a little over `room` bytes.
pub(super) fn entries(
    shown: &[Excerpt],
    context: &Context<'_>,
    head: Option<&dyn Snapshot>,
    room: usize,
) -> Vec<String> {
    let Some((map, head)) = context.map.zip(head) else { return Vec::new() };
    let mut snippets = Vec::new();
    for excerpt in shown {
        let file = &context.files[excerpt.file];
        if file.class.is_product_code() {
            snippets.extend(changed_symbols(excerpt, file).flat_map(|it| users(it, file, map)));
            snippets.extend(definitions(excerpt, file, map));
        } else {
            let later = |it: Snippet| Snippet { rank: it.rank + MOST_CALLERS, ..it };
            snippets
                .extend(definitions(excerpt, file, map).into_iter().take(MOST_TESTS).map(later));
        }
    }
    snippets.sort_by_key(|snippet| snippet.rank);
    let is_shown = |path: &str, line| {
        shown.iter().any(|it| context.files[it.file].path() == path && it.shows(line))
    };
    let (mut entries, mut used) = (Vec::new(), 0);
    let mut quoted: Vec<(&str, u32, u32)> = Vec::new();
    for Snippet { relation, path, lines: (line, first, last), .. } in &snippets {
        let is_quoted = quoted.iter().any(|it| it.0 == path && (it.1..=it.2).contains(line));
        if used > room || is_quoted || (is_shown(path, *line) && is_shown(path, *last)) {
            continue;
        }
        let Ok(Some(text)) = head.read(path) else { continue };
        let code = quote::lines(&text, *first, *last);
        entries.push(format!("## {}: {relation}\n{code}\n", quote::name(path)));
        used += code.len();
        quoted.push((path, *first, *last));
    }
    entries
}

/// A removed function counts too: whoever still calls it is broken.
fn changed_symbols<'a>(
    excerpt: &Excerpt,
    file: &'a EditedFile<'_>,
) -> impl Iterator<Item = &'a str> {
    let mut names = BTreeSet::new();
    for (side, line) in excerpt.changed() {
        let facts = &file.version(side).facts;
        let around =
            facts.symbols.iter().filter(|it| (it.start_line..=it.end_line).contains(&line));
        let outermost = around.filter(|it| it.kind.is_callable()).min_by_key(|it| it.start_line);
        for symbol in outermost
            .or_else(|| facts.symbol_at(line))
            .filter(|_| !facts.in_test_range(line))
            .iter()
        {
            let is_constructor = matches!(symbol.name.as_str(), "constructor" | "__init__");
            let class = symbol.container.as_deref().filter(|_| is_constructor);
            names.insert(class.unwrap_or(&symbol.name));
        }
    }
    names.into_iter().take(MOST_SYMBOLS)
}

/// The calls of a symbol, in its own file too.
pub(super) fn calls<'a>(map: &'a CodeMap<'_>, path: &'a str, symbol: &str) -> Vec<(&'a str, u32)> {
    let own = map.facts(path).unwrap_or_default().calls.into_iter();
    let own = own.filter(|call| call.name == symbol).map(|call| (path, call.line));
    map.callers(path, symbol).into_iter().chain(own).collect()
}

fn users(symbol: &str, file: &EditedFile<'_>, map: &CodeMap<'_>) -> Vec<Snippet> {
    let (tests, callers): (Vec<_>, Vec<_>) =
        calls(map, file.path(), symbol).into_iter().partition(|(path, line)| {
            FileClass::of(path) == FileClass::Test
                || (*path == file.path() && file.new.facts.in_test_range(*line))
        });
    let mut snippets = Vec::new();
    for (mut places, most, noun) in
        [(callers, MOST_CALLERS, "call"), (tests, MOST_TESTS, "test call")]
    {
        let total = places.len();
        // One from each file, before a second from any.
        let mut files = HashSet::new();
        places.sort_by_cached_key(|(path, _)| !files.insert(*path));
        for (rank, (path, line)) in places.into_iter().take(most).enumerate() {
            let (first, last) = span_around(&map.facts(path).unwrap_or_default(), line);
            let relation = format!("{noun} {} of {total} to {}", rank + 1, quote::name(symbol));
            snippets.push(Snippet {
                rank,
                relation,
                path: path.to_owned(),
                lines: (line, first, last),
            });
        }
    }
    snippets
}

fn span_around(facts: &FileFacts, line: u32) -> (u32, u32) {
    let test = facts.test_at(line).map(|it| (it.start_line, it.end_line));
    let whole = test.or_else(|| facts.symbol_at(line).map(|it| (it.start_line, it.end_line)));
    let short = whole.filter(|(first, last)| last - first <= LONGEST_SNIPPET);
    short.unwrap_or((line.saturating_sub(REACH), line + REACH))
}

/// Rules out `x.get` for a function `get` of the same file, and a long class that only leads to
/// one of its members.
fn is_meant(symbol: &Symbol, is_own: bool, code: &str) -> bool {
    let is_long_class =
        symbol.kind == SymbolKind::Class && symbol.end_line - symbol.start_line > LONGEST_SNIPPET;
    code.match_indices(&symbol.name).any(|(at, name)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        let is_part = before.ends_with(is_name_char) || after.starts_with(is_name_char);
        let is_member = is_own && symbol.container.is_none() && before.ends_with('.');
        !(is_part || is_member || (is_long_class && after.starts_with('.')))
    })
}

fn definitions(excerpt: &Excerpt, file: &EditedFile<'_>, map: &CodeMap<'_>) -> Vec<Snippet> {
    let names_on = |wanted: Side| -> HashSet<&str> {
        let lines = excerpt.changed().filter(|(side, _)| *side == wanted);
        let lines = lines.filter_map(|(side, line)| file.version(side).line(line));
        lines.flat_map(|line| identifiers(line.code)).collect()
    };
    let (added, removed) = (names_on(Side::New), names_on(Side::Old));
    let changed = excerpt.changed().filter_map(|(side, line)| file.version(side).line(line));
    let code: String = changed.flat_map(|line| [line.code, "\n"]).collect();
    let mut found: Vec<(&str, Symbol)> = Vec::new();
    let imports = map.imports(file.path()).into_iter().take(MOST_IMPORTS_SEARCHED);
    for path in std::iter::once(file.path()).chain(imports) {
        let is_used = |it: &Symbol| {
            (added.contains(&*it.name) || removed.contains(&*it.name))
                && is_meant(it, path == file.path(), &code)
        };
        let is_shown = |it: &Symbol| {
            path == file.path() && excerpt.shows(it.start_line) && excerpt.shows(it.end_line)
        };
        let symbols = map.facts(path).unwrap_or_default().symbols.into_iter();
        found.extend(symbols.filter(|it| is_used(it) && !is_shown(it)).map(|it| (path, it)));
    }
    // Names match with no types, so one with a single definition is the surest. One that the
    // change starts or stops using is the likeliest to be misused.
    let namesakes = |name: &str| found.iter().filter(|(_, it)| it.name == name).count();
    let mut ranked: Vec<_> = found.iter().collect();
    ranked.sort_by_cached_key(|(_, it)| {
        let is_kept = added.contains(&*it.name) && removed.contains(&*it.name);
        (namesakes(&it.name).min(3), is_kept, !it.kind.is_callable())
    });
    let snippet = |(rank, (path, symbol)): (usize, &(&str, Symbol))| {
        let (start, last) = (symbol.start_line, symbol.end_line);
        Snippet {
            rank: rank / 2,
            relation: format!("defines {}", quote::name(&symbol.name)),
            path: (*path).to_owned(),
            lines: (start, start.saturating_sub(2), last.min(start + LONGEST_SNIPPET)),
        }
    };
    ranked.into_iter().take(MOST_DEFINITIONS).enumerate().map(snippet).collect()
}
