//! One walk over a syntax tree, and the bookkeeping that all languages share.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    time::Instant,
};

use localdost_domain::words::shorten;

use crate::{
    facts::*,
    routes::{self, Routers},
    selector_uses,
    syntax::{Node, Scopes, is_string_kind, last_segment},
    urls,
};

/// Deeper nodes are not read, which bounds the work that looks at a node's surroundings.
const MAX_DEPTH: usize = 400;
/// Longer literals are data, and longer names are cut.
const MAX_TEXT: usize = 500;

/// Reads the facts of one language from the nodes of one file.
pub trait Language<'t> {
    /// Called for each named node, parents first.
    fn visit(&mut self, node: Node<'t>, scan: &mut Scan<'t>);

    fn finish(&mut self, _scan: &mut Scan<'t>) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Private,
    Exported,
    /// Exported when what holds it is.
    Member,
}

impl Visibility {
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::Private }
    }
}

#[derive(Default)]
pub struct Scan<'t> {
    pub facts: FileFacts,
    pub routers: Routers,
    pub references: BTreeSet<&'t str>,
    /// The path prefix of the routes inside a node.
    pub prefixes: Scopes<String>,
    ancestors: Vec<Node<'t>>,
    open_symbols: Scopes<usize>,
    open_tests: Scopes<usize>,
    /// Each suite's title, and whether it is disabled.
    suites: Scopes<(String, bool)>,
    /// Indexes into the symbols: a member, and what holds it.
    members: Vec<(usize, usize)>,
    /// Where the literals start that look like URLs and are something else.
    not_urls: HashSet<usize>,
}

/// `None` when the deadline passes.
pub fn walk<'t>(
    tree: &'t tree_sitter::Tree,
    text: &'t str,
    language: &mut dyn Language<'t>,
    deadline: Instant,
) -> Option<FileFacts> {
    let mut scan = Scan::default();
    let mut cursor = tree.walk();
    for step in 0_usize.. {
        if step % 256 == 0 && Instant::now() > deadline {
            return None;
        }
        let raw = cursor.node();
        if raw.is_named() && (!raw.is_extra() || raw.is_error()) {
            let node = Node::new(raw, text);
            language.visit(node, &mut scan);
            if is_string_kind(node.kind()) {
                scan.literal(node);
            }
            if scan.ancestors.len() < MAX_DEPTH && cursor.goto_first_child() {
                scan.ancestors.push(node);
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                language.finish(&mut scan);
                return Some(scan.into_facts());
            }
            scan.ancestors.pop();
        }
    }
    None
}

impl<'t> Scan<'t> {
    /// Of the node being visited: 1 is its parent.
    pub fn ancestor(&self, level: usize) -> Option<Node<'t>> {
        self.ancestors.get(self.ancestors.len().checked_sub(level)?).copied()
    }

    /// Empty above the root.
    pub fn ancestor_kind(&self, level: usize) -> &'t str {
        self.ancestor(level).map_or("", Node::kind)
    }

    /// The innermost symbol declared around a node.
    pub fn holder(&self, node: Node) -> Option<&Symbol> {
        self.facts.symbols.get(*self.open_symbols.innermost(node)?)
    }

    pub fn symbol(
        &mut self,
        node: Node,
        name: &str,
        kind: SymbolKind,
        visibility: Visibility,
    ) -> Option<&mut Symbol> {
        if name.is_empty() || name.len() > MAX_TEXT {
            return None;
        }
        let index = self.facts.symbols.len();
        if let (Visibility::Member, Some(&holder)) = (visibility, self.open_symbols.innermost(node))
        {
            self.members.push((index, holder));
        }
        let container = self.holder(node).map(|holder| holder.name.clone());
        self.open_symbols.enter(node, index);
        self.facts.symbols.push(Symbol {
            name: name.to_owned(),
            kind,
            container,
            start_line: node.line(),
            end_line: node.end_line(),
            exported: visibility == Visibility::Exported,
        });
        self.facts.symbols.last_mut()
    }

    pub fn import(&mut self, node: Node, source: &str, names: Vec<ImportedName>, kind: ImportKind) {
        if !source.is_empty() && source.len() <= MAX_TEXT {
            let source = source.to_owned();
            self.facts.imports.push(Import { source, names, kind, line: node.line() });
        }
    }

    pub fn call(&mut self, name: Node) {
        let text = last_segment(name.text());
        if !text.is_empty() && text.len() <= MAX_TEXT {
            self.facts.calls.push(Call { name: text.to_owned(), line: name.line() });
        }
    }

    /// An API route that spans a node. `handler` may be qualified, as in `orders.list`.
    pub fn route(
        &mut self,
        node: Node,
        method: Option<&str>,
        path: &str,
        handler: Option<&str>,
    ) -> &mut Route {
        let index = self.facts.routes.len();
        let handler = handler.filter(|name| !name.is_empty() && name.len() <= MAX_TEXT);
        if let Some(origin) = handler.and_then(|name| name.split(['.', ':']).next()) {
            self.facts.handler_origins.push((index, origin.to_owned()));
        }
        self.facts.routes.push(Route {
            method: method.and_then(routes::http_method),
            path: self.prefixed(node, path),
            page: false,
            handler: handler.map(|name| last_segment(name).to_owned()),
            line: node.line(),
            end_line: node.end_line(),
        });
        &mut self.facts.routes[index]
    }

    /// Says which router the next route belongs to, so that it gets the router's prefix.
    pub fn next_route_on(&mut self, router: &str) {
        self.routers.own(router, self.facts.routes.len());
    }

    pub fn prefixed(&self, node: Node, path: &str) -> String {
        routes::join(self.prefixes.innermost(node).map_or("", String::as_str), path)
    }

    /// The value of a literal that declares a route or a prefix, and so is no use of a URL.
    pub fn route_path(&mut self, literal: Node) -> Option<String> {
        let path = literal.string()?;
        self.not_url(literal);
        Some(path)
    }

    pub fn not_url(&mut self, literal: Node) {
        self.not_urls.insert(literal.start());
    }

    pub fn suite(&mut self, node: Node, title: &str, disabled: bool) {
        self.suites.enter(node, (shorten(title, MAX_TEXT), disabled));
    }

    pub fn test(&mut self, node: Node, title: &str, disabled: bool) -> &mut TestCase {
        let index = self.facts.tests.len();
        self.open_tests.enter(node, index);
        self.facts.tests.push(TestCase {
            title: shorten(title, MAX_TEXT),
            suites: self.suites.around(node).map(|(title, _)| title.clone()).collect(),
            start_line: node.line(),
            end_line: node.end_line(),
            disabled: disabled || self.suites.around(node).any(|&(_, disabled)| disabled),
        });
        &mut self.facts.tests[index]
    }

    pub fn test_around(&mut self, node: Node) -> Option<&mut TestCase> {
        self.facts.tests.get_mut(*self.open_tests.innermost(node)?)
    }

    pub fn use_selectors(&mut self, node: Node, found: Vec<(SelectorKind, String)>) {
        let line = node.line();
        let uses = found.into_iter().map(|(kind, value)| Selector { kind, value, line });
        self.facts.selector_uses.extend(uses);
    }

    fn literal(&mut self, node: Node) {
        let text = node.text();
        if text.len() > MAX_TEXT {
            return;
        }
        // Page objects keep selectors in constants, far from the call that uses them.
        if text.contains("[data-") {
            self.use_selectors(node, selector_uses::css(&node.string().unwrap_or_default()));
        }
        if !text.contains('/') || self.not_urls.contains(&node.start()) {
            return;
        }
        let mut value = node.string().unwrap_or_default();
        if value.ends_with('/') && value != "/" && node.text_after().trim_start().starts_with('+') {
            value.push('*');
        }
        let path = urls::path_of(&value).filter(|path| path != "/" || urls::visits(node));
        self.facts.urls.extend(path.map(|path| UrlUse { path, line: node.line() }));
    }

    fn into_facts(self) -> FileFacts {
        let mut facts = self.facts;
        for (member, holder) in self.members {
            facts.symbols[member].exported = facts.symbols[holder].exported;
        }
        self.routers.apply(&mut facts.routes);
        let aliases: HashMap<&str, &str> = (facts.imports.iter())
            .flat_map(|import| &import.names)
            .filter(|name| !name.is_whole() && name.name != name.local)
            .map(|name| (name.local.as_str(), name.name.as_str()))
            .collect();
        let handlers = facts.routes.iter_mut().filter_map(|route| route.handler.as_mut());
        for name in facts.calls.iter_mut().map(|call| &mut call.name).chain(handlers) {
            if let Some(&exported) = aliases.get(name.as_str()) {
                exported.clone_into(name);
            }
        }
        facts.calls.sort_by_key(|call| call.line);
        facts.calls.dedup();
        let mut seen = HashSet::new();
        facts.selector_uses.retain(|used| seen.insert((used.line, used.kind, used.value.clone())));
        let references = self.references.into_iter().filter(|name| name.len() <= MAX_TEXT);
        facts.references = references.map(str::to_owned).collect();
        facts
    }
}
