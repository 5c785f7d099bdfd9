//! Small faults to put into changed lines, to see whether a test notices.

mod faults;
mod quiet;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use tree_sitter::Node;

use crate::{
    extract,
    languages::{Dialect, component},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutation {
    pub line: u32,
    /// Follows "with": `the check "a > b" removed`.
    pub what: String,
    /// How much it says when no test notices it. A removed check weighs most.
    pub weight: u8,
    edit: Edit,
    /// A crash before the line's statement, which shows whether any test gets there.
    trap: Option<Edit>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Edit {
    bytes: Range<usize>,
    text: String,
}

impl Edit {
    fn apply(&self, source: &str) -> String {
        [&source[..self.bytes.start], &self.text, &source[self.bytes.end..]].concat()
    }
}

impl Mutation {
    /// `source` is the text that it was made for.
    pub fn apply(&self, source: &str) -> String {
        self.edit.apply(source)
    }

    pub fn trap(&self, source: &str) -> Option<String> {
        self.trap.as_ref().map(|trap| trap.apply(source))
    }
}

/// A parsed file.
struct Source<'t> {
    dialect: Dialect,
    text: &'t str,
    tree: tree_sitter::Tree,
}

impl<'t> Source<'t> {
    fn parse(path: &str, text: &'t str) -> Option<Self> {
        let (dialect, tree) = match Dialect::of(path)? {
            Dialect::Component => {
                let (dialect, script) = component::script_in_place(text);
                (dialect, extract::bounded_tree(dialect, &script)?)
            }
            dialect => (dialect, extract::bounded_tree(dialect, text)?),
        };
        Some(Self { dialect, text, tree })
    }

    fn of(&self, node: Node<'_>) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The nodes that start on these lines, less those that no test should care about.
    fn nodes_on(&self, lines: &BTreeSet<u32>) -> Vec<Node<'_>> {
        let (mut found, mut pending) = (Vec::new(), vec![self.tree.root_node()]);
        while let Some(node) = pending.pop() {
            let span = line_of(node)..=node.end_position().row as u32 + 1;
            if lines.range(span).next().is_some() && !quiet::is_quiet(node, self) {
                found.extend(lines.contains(&line_of(node)).then_some(node));
                let children: Vec<_> = node.children(&mut node.walk()).collect();
                pending.extend(children.into_iter().rev());
            }
        }
        found
    }

    /// A whole line that crashes, indented like `beside`.
    fn crash(&self, beside: &str) -> String {
        let indent = &beside[..beside.len() - beside.trim_start().len()];
        let statement = match self.dialect {
            Dialect::Python => "raise SystemError('localdost')",
            Dialect::Go => "if true { panic(\"localdost\") }",
            Dialect::Rust => "if true { panic!(\"localdost\"); }",
            _ => "if (true) throw new Error(\"localdost\");",
        };
        format!("{indent}{statement}\n")
    }

    /// `None` where the statement shares its first line with other code.
    fn trap_before(&self, node: Node<'_>) -> Option<Edit> {
        const BLOCKS: [&str; 6] =
            ["block", "statement_block", "statement_list", "constructor_body", "module", "program"];
        let mut around = std::iter::successors(Some(node), Node::parent);
        let statement =
            around.find(|it| it.parent().is_some_and(|it| BLOCKS.contains(&it.kind())))?;
        let start = self.text[..statement.start_byte()].rfind('\n').map_or(0, |at| at + 1);
        let indent = &self.text[start..statement.start_byte()];
        // One that holds a whole function runs before that function is called.
        let is_own = indent.trim().is_empty() && line_of(node) - line_of(statement) <= 8;
        is_own.then(|| Edit { bytes: start..start, text: self.crash(indent) })
    }
}

fn line_of(node: Node<'_>) -> u32 {
    node.start_position().row as u32 + 1
}

/// At most one for each of the lines: the one that says most.
pub fn mutations(path: &str, text: &str, lines: &BTreeSet<u32>) -> Vec<Mutation> {
    let Some(source) = Source::parse(path, text) else { return Vec::new() };
    let mut best: BTreeMap<u32, Mutation> = BTreeMap::new();
    for node in source.nodes_on(lines) {
        let Some((weight, what, edit)) = faults::of(node, &source) else { continue };
        let line = line_of(node);
        if best.get(&line).is_none_or(|known| known.weight < weight) {
            best.insert(
                line,
                Mutation { line, what, weight, edit, trap: source.trap_before(node) },
            );
        }
    }
    best.into_values().collect()
}

/// For each check that lay wholly in `removed` and did not move elsewhere in the new text: the same check,
/// put back before the new text's line `at`.
pub fn restorations(
    path: &str,
    [old, new]: [&str; 2],
    removed: &BTreeSet<u32>,
    at: u32,
) -> Vec<Mutation> {
    let Some(source) = Source::parse(path, old) else { return Vec::new() };
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    let (kept, start) =
        (bare(new), new.split_inclusive('\n').take(at as usize - 1).map(str::len).sum());
    let restore = |node: Node<'_>| {
        let condition = faults::condition_text(faults::guard(node, &source)?, &source);
        let (first, last) = (line_of(node), node.end_position().row as u32 + 1);
        let lines = old.split_inclusive('\n').take(last as usize).skip(first as usize - 1);
        let text: String = lines.collect();
        let uses = |text: &str| text.matches(&bare(condition)).count();
        let is_gone =
            (first..=last).all(|it| removed.contains(&it)) && uses(&kept) < uses(&bare(old));
        (is_gone && text.trim_start().starts_with("if")).then(|| Mutation {
            line: at,
            what: format!("the removed check {} put back", faults::quoted(condition)),
            weight: u8::MAX,
            trap: Some(Edit { bytes: start..start, text: source.crash(&text) }),
            edit: Edit { bytes: start..start, text },
        })
    };
    source.nodes_on(removed).into_iter().filter_map(restore).collect()
}
