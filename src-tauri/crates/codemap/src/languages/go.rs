//! Go: net/http and the routers in the style of gin, echo, chi and mux; `go test`.

use std::collections::{HashMap, HashSet};

use crate::{
    ImportKind, ImportedName, SymbolKind,
    routes::{http_method, join},
    scan::{Language, Scan, Visibility},
    syntax::{Node, is_capitalized, last_segment},
};

#[derive(Default)]
pub struct Go<'t> {
    /// Parameters and variables of the current function, which hide the package's names.
    locals: HashSet<&'t str>,
    /// The prefix of each route group in the current function.
    groups: HashMap<&'t str, String>,
}

impl<'t> Language<'t> for Go<'t> {
    fn visit(&mut self, node: Node<'t>, scan: &mut Scan<'t>) {
        match node.kind() {
            "package_clause" => {
                scan.facts.package = node.first_child().map(|name| name.text().to_owned())
            }
            "import_spec" => {
                let source = node.field("path").and_then(Node::string).unwrap_or_default();
                let alias = node.field("name").map(|alias| ImportedName::new("*", alias.text()));
                scan.import(node, &source, alias.into_iter().collect(), ImportKind::Use);
            }
            "function_declaration" | "method_declaration" => {
                self.locals.clear();
                self.groups.clear();
                function(node, scan);
            }
            "type_spec" | "type_alias" => declare(node, SymbolKind::Type, scan),
            "const_spec" | "var_spec" if scan.holder(node).is_none() => {
                self.locals.clear();
                declare(node, SymbolKind::Constant, scan);
            }
            "const_spec"
            | "var_spec"
            | "parameter_declaration"
            | "variadic_parameter_declaration" => {
                self.locals.extend(node.fields("name").into_iter().map(Node::text));
            }
            "short_var_declaration" | "range_clause" | "assignment_statement" => {
                self.assign(node, scan)
            }
            "call_expression" => _ = self.call(node, scan),
            "selector_expression" => {
                let (Some(operand), Some(field)) = (node.field("operand"), node.field("field"))
                else {
                    return;
                };
                let in_package = operand.is("identifier") && !self.locals.contains(operand.text());
                if in_package {
                    scan.references.insert(node.text());
                }
                let dotted = node.text().get(field.start().saturating_sub(node.start() + 1)..);
                scan.references.extend(dotted.filter(|name| name.starts_with('.')));
            }
            "qualified_type" => _ = scan.references.insert(node.text()),
            "type_identifier" if scan.ancestor_kind(1) != "qualified_type" => {
                scan.references.insert(node.text());
            }
            "identifier" if !self.locals.contains(node.text()) && !is_field_key(node, scan) => {
                scan.references.insert(node.text());
            }
            _ => {}
        }
    }
}

/// `Name` in `Order{Name: "x"}`.
fn is_field_key(node: Node, scan: &Scan) -> bool {
    scan.ancestor_kind(2) == "keyed_element" && node.text_after().starts_with(':')
}

fn declare(node: Node, kind: SymbolKind, scan: &mut Scan) {
    if scan.holder(node).is_some() {
        return;
    }
    for name in node.fields("name").into_iter().map(Node::text).filter(|name| *name != "_") {
        if let Some(symbol) =
            scan.symbol(node, name, kind, Visibility::Exported.when(is_capitalized(name)))
        {
            symbol.container = None;
        }
    }
}

fn function(node: Node, scan: &mut Scan) {
    let name = node.field_text("name");
    let receiver = node.field("receiver").and_then(Node::first_child).map(|receiver| {
        let written = receiver.field_text("type").trim_start_matches('*');
        written.split('[').next().unwrap_or(written)
    });
    let kind = if receiver.is_some() { SymbolKind::Method } else { SymbolKind::Function };
    if let Some(symbol) =
        scan.symbol(node, name, kind, Visibility::Exported.when(is_capitalized(name)))
    {
        symbol.container = receiver.map(str::to_owned);
    }
    let rest = name.strip_prefix("Test").or_else(|| name.strip_prefix("Fuzz"));
    if rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase)) && name != "TestMain" {
        if let Some(suite) = receiver {
            scan.suite(node, suite, false);
        }
        scan.test(node, name, false);
        scan.suite(node, name, false);
    }
}

impl<'t> Go<'t> {
    fn assign(&mut self, node: Node<'t>, scan: &mut Scan) {
        let names = node.field("left").map(Node::children).unwrap_or_default();
        if !node.is("assignment_statement") {
            self.locals.extend(names.iter().map(|name| name.text()));
        }
        if let (Some(name), Some(value)) =
            (names.first(), node.field("right").and_then(Node::first_child))
            && value.is("call_expression")
            && let Some(prefix) = self.prefix_of(value, scan).filter(|prefix| prefix != "/")
        {
            self.groups.insert(name.text(), prefix);
        }
    }

    /// The prefix of `api`, `api.Group("/v1")` or `r.PathPrefix("/v1").Subrouter()`.
    fn prefix_of(&self, mut router: Node, scan: &mut Scan) -> Option<String> {
        let mut prefix = String::new();
        while let Some(callee) = router.field("function") {
            match callee.field_text("field") {
                "Group" | "PathPrefix" => {
                    prefix = join(&scan.route_path(*router.arguments().first()?)?, &prefix);
                }
                "Subrouter" | "With" | "Use" => {}
                _ => return None,
            }
            router = callee.field("operand")?;
        }
        Some(join(self.groups.get(router.text()).map_or("", String::as_str), &prefix))
    }

    fn call(&mut self, node: Node<'t>, scan: &mut Scan<'t>) -> Option<()> {
        let callee = node.field("function")?;
        let name = if callee.is("identifier") { callee } else { callee.field("field")? };
        scan.call(name);
        let receiver = callee.field("operand")?;
        match name.text() {
            "Run" => {
                let [title, body] = node.arguments()[..] else { return None };
                // A table's rows have no title until they run: they stay part of their parent.
                if title.is_string() && body.is("func_literal") {
                    let disabled = scan.test_around(node)?.disabled;
                    scan.not_url(title);
                    scan.test(node, &title.title(), disabled);
                    scan.suite(node, &title.title(), false);
                }
            }
            "Skip" | "Skipf" | "SkipNow" => {
                let mut outer = (2..).map(|level| scan.ancestor_kind(level));
                let owner = outer.find(|kind| !matches!(*kind, "statement_list" | "block"))?;
                if matches!(owner, "function_declaration" | "method_declaration" | "func_literal") {
                    scan.test_around(node)?.disabled = true;
                }
            }
            "Route" => {
                let [prefix, body] = node.arguments()[..] else { return None };
                let prefix = scan.route_path(prefix)?;
                scan.prefixes.enter(body, scan.prefixed(node, &prefix));
            }
            name => self.route(node, receiver, name, scan)?,
        }
        Some(())
    }

    fn route(&self, node: Node, receiver: Node, name: &str, scan: &mut Scan) -> Option<()> {
        let is_verb = is_capitalized(name) && http_method(name).is_some();
        if !is_verb && !matches!(name, "Handle" | "HandleFunc" | "Any" | "Method" | "MethodFunc") {
            return None;
        }
        let arguments = node.arguments();
        let (method, literal, handler) = match arguments[..] {
            [method, path, .., handler] if !is_verb && path.is_string() => {
                (Some(method), path, handler)
            }
            [path, .., handler] => (None, path, handler),
            _ => return None,
        };
        let handles = matches!(
            handler.kind(),
            "func_literal" | "identifier" | "selector_expression" | "call_expression"
        );
        let is_client = receiver.text().to_ascii_lowercase().ends_with("client")
            || is_verb && receiver.text() == "http"
            // A client's answer is kept, and `Post` takes a content type after the URL.
            || is_verb && !handler.is("func_literal") && scan.ancestor_kind(1) == "expression_list"
            || is_verb && arguments[1].is_string();
        // Since Go 1.22 a pattern may start with its method.
        let pattern = literal.string()?;
        let (in_pattern, path) = pattern.split_once(' ').unwrap_or(("", &pattern));
        if !handles || is_client || !(path.starts_with('/') || path.is_empty() && is_verb) {
            return None;
        }
        scan.not_url(literal);
        let chained = scan.ancestor(1).filter(|outer| outer.field_text("field") == "Methods");
        let listed = chained.and(scan.ancestor(2)).map(Node::arguments).unwrap_or_default();
        let mut methods: Vec<String> = listed.into_iter().chain(method).map(method_name).collect();
        if methods.is_empty() {
            methods.push(if is_verb { name } else { in_pattern }.to_owned());
        }
        let path = join(&self.prefix_of(receiver, scan).unwrap_or_default(), path);
        for method in methods {
            scan.route(node, Some(&method), &path, handler_name(handler));
        }
        Some(())
    }
}

/// `"GET"` or `http.MethodGet`.
fn method_name(node: Node) -> String {
    node.string()
        .unwrap_or_else(|| last_segment(node.text()).trim_start_matches("Method").to_owned())
}

/// Sees through `auth(orders.List)` and `orders.List()`.
fn handler_name(mut node: Node<'_>) -> Option<&str> {
    while let Some(callee) = node.field("function") {
        node = node.arguments().pop().unwrap_or(callee);
    }
    matches!(node.kind(), "identifier" | "selector_expression").then(|| node.text())
}
