//! Rust: items, modules, `use` and tests.

mod routes;

use crate::{
    ImportKind, ImportedName, SymbolKind,
    scan::{Language, Scan, Visibility},
    syntax::{Node, Scopes, last_segment},
};

#[derive(Default)]
pub struct Rust<'t> {
    /// The attributes that wait for their item.
    attributes: Vec<Node<'t>>,
    /// Modules with a body in this file.
    modules: Scopes<&'t str>,
    /// The type of each `impl`, and whether it implements a trait.
    impls: Scopes<(&'t str, bool)>,
}

impl<'t> Language<'t> for Rust<'t> {
    fn visit(&mut self, node: Node<'t>, scan: &mut Scan<'t>) {
        if node.is("attribute_item") {
            return self.attributes.extend(node.first_child());
        }
        let follows = self.attributes.last().is_some_and(|last| node.start() >= last.end());
        let attributes = if follows { std::mem::take(&mut self.attributes) } else { Vec::new() };
        let first_line = attributes.first().unwrap_or(&node).line();
        let test_only = |attribute: &Node| {
            ["cfg(test)", "cfg(all(test,"].iter().any(|start| attribute.text().starts_with(start))
        };
        if attributes.iter().any(test_only) {
            scan.facts.test_ranges.push((first_line, node.end_line()));
        }
        match node.kind() {
            "function_item" | "function_signature_item" => {
                self.function(node, scan);
                test(node, &attributes, first_line, scan);
                routes::attributes(node, &attributes, scan);
            }
            "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item" => {
                scan.symbol(node, node.field_text("name"), SymbolKind::Type, visibility(node));
            }
            "const_item" | "static_item" => {
                scan.symbol(node, node.field_text("name"), SymbolKind::Constant, visibility(node));
            }
            "impl_item" => {
                let written = node.field_text("type");
                let name = last_segment(written.split('<').next().unwrap_or(written));
                self.impls.enter(node, (name, node.field("trait").is_some()));
            }
            "mod_item" => self.module(node, &attributes, scan),
            "use_declaration" => self.use_tree(node, scan),
            "call_expression" => {
                if let Some(name) = callee_name(node) {
                    scan.call(name);
                    routes::call(node, name.text(), scan);
                }
            }
            "scoped_identifier" | "scoped_type_identifier" => {
                let outer = scan.ancestor_kind(1);
                if !outer.starts_with("scoped_") && !outer.starts_with("use_") {
                    self.reference(node, node.text(), scan);
                }
            }
            "identifier" if scan.ancestor_kind(1) == "token_tree" => self.macro_token(node, scan),
            "crate" | "super" if scan.ancestor_kind(1) == "token_tree" => {
                self.macro_token(node, scan)
            }
            _ => {}
        }
    }
}

fn visibility(item: Node) -> Visibility {
    Visibility::Exported
        .when(item.first_child().is_some_and(|first| first.is("visibility_modifier")))
}

/// `f` of `f(…)`, `a::f(…)`, `a.f(…)` or `f::<T>(…)`.
fn callee_name(call: Node) -> Option<Node> {
    let callee = call.field("function")?;
    let callee = if callee.is("generic_function") { callee.field("function")? } else { callee };
    if callee.is("identifier") {
        Some(callee)
    } else {
        callee.field("name").or(callee.field("field"))
    }
}

/// `test` of `#[tokio::test(…)]`.
fn attribute_name(attribute: Node<'_>) -> &str {
    last_segment(attribute.first_child().map_or("", Node::text))
}

fn test(node: Node, attributes: &[Node], first_line: u32, scan: &mut Scan) {
    let has = |name: &str| attributes.iter().any(|attribute| attribute_name(*attribute) == name);
    if ["test", "rstest", "test_case", "wasm_bindgen_test"].into_iter().any(has) {
        scan.test(node, node.field_text("name"), has("ignore")).start_line = first_line;
        if scan.facts.test_ranges.last().is_none_or(|&(_, end)| end < node.end_line()) {
            scan.facts.test_ranges.push((first_line, node.end_line()));
        }
    }
}

impl<'t> Rust<'t> {
    fn function(&self, node: Node, scan: &mut Scan) {
        let name = node.field_text("name");
        match (scan.ancestor_kind(2), self.impls.innermost(node)) {
            ("impl_item", Some(&(owner, of_trait))) => {
                let visibility = if of_trait { Visibility::Exported } else { visibility(node) };
                if let Some(symbol) = scan.symbol(node, name, SymbolKind::Method, visibility) {
                    symbol.container = Some(owner.to_owned());
                }
            }
            ("trait_item", _) => {
                _ = scan.symbol(node, name, SymbolKind::Method, Visibility::Member)
            }
            _ => _ = scan.symbol(node, name, SymbolKind::Function, visibility(node)),
        }
    }

    fn module(&mut self, node: Node<'t>, attributes: &[Node], scan: &mut Scan) {
        let name = node.field_text("name");
        if node.field("body").is_some() {
            self.modules.enter(node, name);
            return scan.suite(node, name, false);
        }
        let path = attributes.iter().find(|attribute| attribute_name(**attribute) == "path");
        let source = match path.and_then(|path| path.field("value")?.string()) {
            Some(file) => format!("./{}", file.trim_end_matches(".rs")),
            None => self.modules.around(node).copied().chain([name]).collect::<Vec<_>>().join("/"),
        };
        scan.import(node, &source, vec![ImportedName::new("*", name)], ImportKind::Module);
    }

    /// A path as seen from the file's own module: in `mod tests`, `super::a` is `a`.
    fn outside_modules<'p>(&self, node: Node, mut path: &'p str) -> &'p str {
        for _ in self.modules.around(node) {
            path =
                if path == "super" { "self" } else { path.strip_prefix("super::").unwrap_or(path) };
        }
        path
    }

    fn reference(&self, node: Node, path: &'t str, scan: &mut Scan<'t>) {
        let path = self.outside_modules(node, path);
        if path.starts_with(char::is_lowercase) && path.contains("::") && !path.starts_with("std::")
        {
            scan.references.insert(path);
        }
    }

    /// A macro's arguments are bare tokens, yet most calls in a test are inside `assert!`.
    fn macro_token(&self, node: Node<'t>, scan: &mut Scan<'t>) {
        if node.text_after().starts_with('(') && self.attributes.is_empty() {
            scan.call(node);
        } else if node.text_after().starts_with("::") && !node.text_before().ends_with("::") {
            let Some(tokens) = scan.ancestor(1) else { return };
            let rest = tokens.text().get(node.start() - tokens.start()..).unwrap_or("");
            let path = rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':').next();
            self.reference(node, path.unwrap_or(""), scan);
        }
    }

    /// One import for each leaf of the tree.
    fn use_tree(&self, node: Node, scan: &mut Scan) {
        let is_public = visibility(node) == Visibility::Exported;
        let kind = if is_public { ImportKind::Reexport } else { ImportKind::Use };
        let join = |prefix: &str, path: &str| match (prefix, path) {
            ("", only) | (only, "" | "self") => only.to_owned(),
            _ => format!("{prefix}::{path}"),
        };
        let mut pending: Vec<_> =
            node.field("argument").map(|tree| (String::new(), tree)).into_iter().collect();
        while let Some((prefix, tree)) = pending.pop().filter(|(prefix, _)| prefix.len() < 500) {
            let (path, local) = match tree.kind() {
                "use_list" => {
                    pending.extend(
                        tree.children().into_iter().rev().map(|item| (prefix.clone(), item)),
                    );
                    continue;
                }
                "scoped_use_list" => {
                    pending.extend(
                        tree.field("list")
                            .map(|list| (join(&prefix, tree.field_text("path")), list)),
                    );
                    continue;
                }
                "use_as_clause" => (tree.field_text("path"), Some(tree.field_text("alias"))),
                "use_wildcard" => (tree.first_child().map_or("", Node::text), Some("*")),
                _ => (tree.text(), None),
            };
            let path = join(&prefix, path);
            let name = if local == Some("*") { "*" } else { last_segment(&path) };
            let names = vec![ImportedName::new(name, local.unwrap_or(name))];
            scan.import(node, self.outside_modules(node, &path), names, kind);
        }
    }
}
