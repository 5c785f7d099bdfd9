//! From a file's text to its facts.

use std::{
    cell::RefCell,
    ops::ControlFlow,
    time::{Duration, Instant},
};

use localdost_domain::{FileClass, extension};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::{
    FileFacts, file_routes,
    languages::{Dialect, component},
    outline, scan,
};

const MAX_BYTES: usize = 1 << 20;
/// Far above what any honest file of `MAX_BYTES` needs.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);

/// To recover from an error under deep, ambiguous nesting such as `a < a < a …`, the parser takes
/// memory that grows with the square of the depth, in one step that no time limit can stop.
const MAX_NESTING: usize = 2_000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Whether the file's language is one that the map reads.
pub fn is_mapped(path: &str) -> bool {
    Dialect::of(path).is_some()
}

/// The facts of a file, or of a fragment of one. Empty for other languages.
pub fn parse(path: &str, text: &str) -> FileFacts {
    let dialect = Dialect::of(path).filter(|_| is_parsable(text));
    let deadline = Instant::now() + TIME_LIMIT;
    let Some(mut facts) = dialect.and_then(|dialect| whole_facts(dialect, text, deadline)) else {
        return FileFacts::default();
    };
    add_path_facts(path, &mut facts, |_| true);
    facts
}

/// The facts that depend on the text alone.
pub struct Extracted {
    pub facts: FileFacts,
    /// The parser ran out of time. That may be the machine's doing, so it is no fact of the text.
    pub timed_out: bool,
}

/// A text that is too large, minified, too deeply nested or too slow to parse gives an outline.
pub fn content_facts(dialect: Dialect, text: &str, time_limit: Duration) -> Extracted {
    if !is_parsable(text) {
        return outline_of(dialect, text, time_limit);
    }
    match whole_facts(dialect, text, Instant::now() + time_limit) {
        Some(facts) => Extracted { facts, timed_out: false },
        None => Extracted { timed_out: true, ..outline_of(dialect, text, time_limit) },
    }
}

pub fn outline_of(dialect: Dialect, text: &str, time_limit: Duration) -> Extracted {
    let facts = if dialect.is_javascript() {
        Some(FileFacts { imports: outline::javascript_imports(text), ..FileFacts::default() })
    } else {
        let mut statements = outline::import_statements(text);
        if !is_parsable(&statements) {
            statements.clear();
        }
        code_facts(dialect, &statements, Instant::now() + time_limit)
    };
    let timed_out = facts.is_none();
    Extracted { facts: FileFacts { is_outline: true, ..facts.unwrap_or_default() }, timed_out }
}

fn whole_facts(dialect: Dialect, text: &str, deadline: Instant) -> Option<FileFacts> {
    if dialect != Dialect::Component {
        return code_facts(dialect, text, deadline);
    }
    let parts = component::split(text);
    let mut facts = code_facts(parts.dialect, &parts.script, deadline)?;
    component::add_markup(&parts.markup, &mut facts);
    Some(facts)
}

/// What the file's place adds to its facts, or takes from them. `routes_by_folder` says whether
/// the project in a folder turns its files into routes.
pub fn add_path_facts(
    path: &str,
    facts: &mut FileFacts,
    routes_by_folder: impl FnOnce(&str) -> bool,
) {
    // These two runners go by the file's name: elsewhere `test_connection` is product code.
    let runs_tests = match extension(path) {
        "go" => path.ends_with("_test.go"),
        "py" => facts.tests.is_empty() || FileClass::of(path) == FileClass::Test,
        _ => true,
    };
    if !runs_tests {
        facts.tests.clear();
    }
    if let Some((project, routes)) = file_routes::of(path, facts)
        && routes_by_folder(project)
    {
        facts.routes.extend(routes);
    }
}

fn is_minified(text: &str) -> bool {
    text.len() > 5_000 && text.len() / text.lines().count() > 500
}

/// A `<` counts as open until its `>`, or until the statement or the bracket around it ends.
fn nests_too_deep(text: &str) -> bool {
    let mut open = Vec::new();
    text.bytes().any(|byte| {
        match byte {
            b'(' | b'[' | b'{' | b'<' => open.push(byte),
            b'>' => _ = open.pop_if(|last| *last == b'<'),
            b')' | b']' | b'}' | b';' => {
                while open.pop_if(|last| *last == b'<').is_some() {}
                open.pop_if(|_| byte != b';');
            }
            _ => {}
        }
        open.len() > MAX_NESTING
    })
}

/// `None` for a text that is too large, minified, too deeply nested or too slow to parse.
pub fn bounded_tree(dialect: Dialect, text: &str) -> Option<Tree> {
    is_parsable(text).then(|| syntax_tree(dialect, text, Instant::now() + TIME_LIMIT))?
}

fn is_parsable(text: &str) -> bool {
    text.len() <= MAX_BYTES && !is_minified(text) && !nests_too_deep(text)
}

/// `None` when the deadline passes.
fn code_facts(dialect: Dialect, text: &str, deadline: Instant) -> Option<FileFacts> {
    let tree = syntax_tree(dialect, text, deadline)?;
    if tree.root_node().has_error()
        && let Some(closed) = close_brackets(text)
    {
        let tree = syntax_tree(dialect, &closed, deadline)?;
        if error_bytes(&tree) <= text.len() / 2 {
            return scan::walk(&tree, &closed, dialect.reader().as_mut(), deadline);
        }
    }
    scan::walk(&tree, text, dialect.reader().as_mut(), deadline)
}

fn syntax_tree(dialect: Dialect, text: &str, deadline: Instant) -> Option<Tree> {
    PARSER.with_borrow_mut(|parser| {
        // This also drops the state of a parse that ran out of time.
        parser.set_language(&dialect.grammar()).ok()?;
        let mut progress = |_: &ParseState| {
            if Instant::now() > deadline {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options))
    })
}

fn error_bytes(tree: &Tree) -> usize {
    let root = tree.root_node();
    let mut cursor = root.walk();
    let broken = root.children(&mut cursor).chain([root]).filter(|node| node.is_error());
    broken.map(|node| node.byte_range().len()).sum()
}

/// A hunk often stops inside a block, and the parser then drops the whole construct. This closes
/// what is open, on the last line. `None` when nothing is.
fn close_brackets(text: &str) -> Option<String> {
    let mut closers = Vec::new();
    let mut code_end = 0;
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let mut quote = None;
        let mut chars = line.char_indices();
        while let Some((at, c)) = chars.next() {
            match (quote, c) {
                (Some(_), '\\') => drop(chars.next()),
                (Some(open), _) if open == c => quote = None,
                (Some(_), _) => {}
                (None, '/') if line[at..].starts_with("//") => break,
                (None, '"' | '\'' | '`') if line[at + 1..].contains(c) => quote = Some(c),
                (None, '(') => closers.push(')'),
                (None, '[') => closers.push(']'),
                (None, '{') => closers.push('}'),
                (None, _) if closers.last() == Some(&c) => drop(closers.pop()),
                (None, _) => {}
            }
            if !c.is_whitespace() {
                code_end = offset + at + c.len_utf8();
            }
        }
        offset += line.len();
    }
    (!closers.is_empty())
        .then(|| text[..code_end].chars().chain(closers.into_iter().rev()).collect())
}
