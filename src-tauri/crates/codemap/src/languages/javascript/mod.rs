//! JavaScript and TypeScript, with JSX.

mod imports;
mod pages;
mod selectors;
mod servers;
mod symbols;
mod test_cases;

use std::collections::{HashMap, HashSet};

use crate::{
    scan::{Language, Scan},
    syntax::{Node, is_capitalized, last_segment},
};

#[derive(Default)]
pub struct JavaScript<'t> {
    /// Top-level names that are exported apart from their declaration.
    exported: HashSet<&'t str>,
    /// The class of each `name = new Class()`.
    instances: HashMap<&'t str, &'t str>,
    constants: pages::Constants,
    /// The file's own names for `test`.
    runners: HashSet<&'t str>,
}

impl<'t> Language<'t> for JavaScript<'t> {
    fn visit(&mut self, node: Node<'t>, scan: &mut Scan<'t>) {
        match node.kind() {
            "import_statement" => imports::statement(node, scan),
            "export_statement" => {
                imports::reexport(node, scan);
                symbols::export(node, scan, &mut self.exported);
            }
            "call_expression" => call(node, scan, &self.runners),
            "new_expression" => {
                if let Some(class) = node.field("constructor").and_then(name_node) {
                    scan.call(class);
                }
            }
            "variable_declarator" => {
                symbols::variable(node, scan);
                self.bind(node.field_text("name"), node.field("value"), scan);
            }
            "assignment_expression" => {
                symbols::assignment(node, scan, &mut self.exported);
                self.bind(node.field_text("left"), node.field("right"), scan);
            }
            "enum_assignment" => self.constants.member(node, scan),
            "decorator" => _ = servers::decorator(node, scan),
            "object" => pages::route_object(node, scan, &self.constants),
            "jsx_opening_element" | "jsx_self_closing_element" => {
                let name =
                    node.field("name").filter(|name| is_capitalized(last_segment(name.text())));
                if let Some(name) = name {
                    scan.call(name);
                    pages::route_element(node, scan, &self.constants);
                }
            }
            "jsx_attribute" => selectors::attribute(node, scan),
            "jsx_text" => selectors::text(node, scan),
            _ => symbols::declaration(node, scan),
        }
    }

    fn finish(&mut self, scan: &mut Scan<'t>) {
        for symbol in scan.facts.symbols.iter_mut().filter(|symbol| symbol.container.is_none()) {
            symbol.exported |= self.exported.contains(symbol.name.as_str());
        }
        // `import { a } from './a'; export { a }` passes `a` on, as `export { a } from` does.
        for import in &mut scan.facts.imports {
            if import.names.iter().any(|name| self.exported.contains(name.local.as_str())) {
                import.kind = crate::ImportKind::Reexport;
            }
        }
        for (_, origin) in &mut scan.facts.handler_origins {
            if let Some(&class) = self.instances.get(origin.as_str()) {
                class.clone_into(origin);
            }
        }
    }
}

impl<'t> JavaScript<'t> {
    fn bind(&mut self, name: &'t str, value: Option<Node<'t>>, scan: &mut Scan<'t>) {
        let Some(value) = value.map(unwrapped) else { return };
        if value.is("new_expression") {
            self.instances.insert(name, value.field_text("constructor"));
        }
        self.runners.extend(test_cases::is_runner(value).then_some(name));
        self.constants.bind(name, value);
        servers::router(name, value, scan);
    }
}

/// A call such as `receiver.name(arguments)`.
struct CallSite<'t> {
    node: Node<'t>,
    receiver: Option<Node<'t>>,
    name: &'t str,
}

impl<'t> CallSite<'t> {
    /// `new` counts as a call.
    fn of(node: Node<'t>) -> Option<Self> {
        let callee = unwrapped(node.field("function").or_else(|| node.field("constructor"))?);
        let name = name_node(callee).map_or("", Node::text);
        Some(Self { node, receiver: callee.field("object"), name })
    }

    fn receiver_text(&self) -> &'t str {
        self.receiver.map_or("", Node::text)
    }
}

fn call<'t>(node: Node<'t>, scan: &mut Scan<'t>, runners: &HashSet<&str>) {
    let (Some(callee), Some(site)) = (node.field("function"), CallSite::of(node)) else { return };
    if callee.is("import") || callee.text() == "require" {
        return imports::call(node, scan);
    }
    if let Some(name) = name_node(unwrapped(callee)) {
        scan.call(name);
    }
    test_cases::call(node, scan, runners);
    servers::call(&site, scan);
    selectors::call(&site, scan);
}

/// `b` of `b` or `a.b`.
fn name_node(node: Node) -> Option<Node> {
    if node.is("identifier") { Some(node) } else { node.field("property") }
}

/// The value inside parentheses, casts, `await` and JSX braces.
fn unwrapped(mut node: Node) -> Node {
    while let "parenthesized_expression"
    | "as_expression"
    | "satisfies_expression"
    | "non_null_expression"
    | "await_expression"
    | "jsx_expression" = node.kind()
    {
        let Some(&inner) = node.children().first() else { break };
        node = inner;
    }
    node
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

fn is_name(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "member_expression" | "shorthand_property_identifier")
}

/// The value of a key in an object literal.
fn property<'t>(object: Node<'t>, key: &str) -> Option<Node<'t>> {
    if !object.is("object") {
        return None;
    }
    object.children().into_iter().find_map(|entry| match entry.kind() {
        "pair" if entry.field_text("key").trim_matches(['"', '\'']) == key => {
            entry.field("value").map(unwrapped)
        }
        "method_definition" if entry.field_text("name") == key => Some(entry),
        "shorthand_property_identifier" if entry.text() == key => Some(entry),
        _ => None,
    })
}
