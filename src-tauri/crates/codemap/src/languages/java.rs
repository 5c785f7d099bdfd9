//! Java: Spring and JAX-RS; JUnit and TestNG; Selenium and Playwright.

use crate::{
    ImportKind, ImportedName, SymbolKind,
    routes::http_method,
    scan::{Language, Scan, Visibility},
    selector_uses::Locator,
    syntax::{Node, is_capitalized, last_segment},
};

pub struct Java;

impl<'t> Language<'t> for Java {
    fn visit(&mut self, node: Node<'t>, scan: &mut Scan<'t>) {
        match node.kind() {
            "package_declaration" => {
                scan.facts.package = node.children().pop().map(|name| name.text().to_owned());
            }
            "import_declaration" => {
                let source = node.first_child().map_or("", Node::text);
                let name =
                    if node.child("asterisk").is_some() { "*" } else { last_segment(source) };
                scan.import(node, source, vec![ImportedName::new(name, name)], ImportKind::Use);
            }
            "class_declaration" | "record_declaration" => class(node, SymbolKind::Class, scan),
            "interface_declaration" | "enum_declaration" | "annotation_type_declaration" => {
                class(node, SymbolKind::Type, scan);
            }
            "method_declaration" | "constructor_declaration" => method(node, scan),
            "field_declaration" | "constant_declaration" => field(node, scan),
            "method_invocation" => _ = call(node, scan),
            "object_creation_expression" => {
                let class = node.field("type").filter(|class| class.is("generic_type"));
                if let Some(class) = class.and_then(Node::first_child).or(node.field("type")) {
                    scan.call(class);
                }
            }
            "method_reference" => {
                if let Some(name) = node.children().pop() {
                    scan.call(name);
                }
            }
            "scoped_type_identifier" => _ = scan.references.insert(node.text()),
            "type_identifier" | "identifier"
                if is_capitalized(node.text()) && !node.text_before().ends_with('.') =>
            {
                scan.references.insert(node.text());
            }
            _ => {}
        }
    }
}

struct Modifiers<'t> {
    annotations: Vec<Node<'t>>,
    keywords: Vec<&'t str>,
}

impl<'t> Modifiers<'t> {
    fn of(declaration: Node<'t>) -> Self {
        let modifiers = declaration.first_child().filter(|first| first.is("modifiers"));
        Self {
            annotations: modifiers.map(Node::children).unwrap_or_default(),
            keywords: modifiers.map(Node::tokens).unwrap_or_default(),
        }
    }

    fn find(&self, names: &[&str]) -> Option<Node<'t>> {
        self.annotations.iter().copied().find(|found| names.contains(&annotation_name(*found)))
    }

    fn visibility(&self, node: Node, scan: &Scan) -> Visibility {
        let in_interface =
            scan.ancestor_kind(1) == "interface_body" && !self.keywords.contains(&"private");
        let visible =
            if scan.holder(node).is_some() { Visibility::Member } else { Visibility::Exported };
        visible.when(in_interface || self.keywords.contains(&"public"))
    }

    fn title(&self, node: Node) -> String {
        let shown = self.find(&["DisplayName"]).and_then(|name| values(name, "value").pop());
        shown.map_or_else(|| node.field_text("name").to_owned(), Node::title)
    }

    fn is_disabled(&self) -> bool {
        let enabled = self.find(&["Test"]).and_then(|test| values(test, "enabled").pop());
        self.find(&["Disabled", "Ignore"]).is_some()
            || enabled.is_some_and(|value| value.is("false"))
    }
}

fn annotation_name(annotation: Node<'_>) -> &str {
    last_segment(annotation.field_text("name"))
}

/// The values of one element of an annotation, which may be an array.
fn values<'t>(annotation: Node<'t>, key: &str) -> Vec<Node<'t>> {
    let value =
        annotation.arguments().into_iter().find_map(|argument| match argument.field("key") {
            Some(found) => argument.field("value").filter(|_| found.text() == key),
            None => (key == "value").then_some(argument),
        });
    match value {
        Some(array) if array.is("element_value_array_initializer") => array.children(),
        value => value.into_iter().collect(),
    }
}

/// An annotation with no path maps the class's own. One from a constant is unknown, and left out.
fn paths(annotation: Option<Node>, scan: &mut Scan) -> Vec<String> {
    let written = annotation.map(|found| [values(found, "value"), values(found, "path")].concat());
    match written.filter(|written| !written.is_empty()) {
        Some(written) => written.into_iter().filter_map(|path| scan.route_path(path)).collect(),
        None => vec![String::new()],
    }
}

fn class(node: Node, kind: SymbolKind, scan: &mut Scan) {
    let modifiers = Modifiers::of(node);
    scan.symbol(node, node.field_text("name"), kind, modifiers.visibility(node, scan));
    scan.suite(node, &modifiers.title(node), modifiers.is_disabled());
    let prefix = paths(modifiers.find(&["RequestMapping", "Path"]), scan).into_iter().next();
    scan.prefixes.enter(node, prefix.unwrap_or_default());
}

fn method(node: Node, scan: &mut Scan) {
    let (modifiers, name) = (Modifiers::of(node), node.field_text("name"));
    scan.symbol(node, name, SymbolKind::Method, modifiers.visibility(node, scan));
    if modifiers.find(&["Test", "ParameterizedTest", "RepeatedTest", "TestFactory"]).is_some() {
        scan.test(node, &modifiers.title(node), modifiers.is_disabled());
    }
    // These interfaces describe another service's routes, in the same words.
    let clients = ["FeignClient", "RegisterRestClient"];
    let is_client = |scan: &Scan| {
        scan.ancestor(2).is_some_and(|owner| Modifiers::of(owner).find(&clients).is_some())
    };
    for &annotation in &modifiers.annotations {
        let (methods, mapping) = match annotation_name(annotation) {
            "RequestMapping" => {
                let listed = values(annotation, "method").into_iter();
                (listed.map(|method| last_segment(method.text())).collect(), Some(annotation))
            }
            name if let Some(verb) = name.strip_suffix("Mapping")
                && http_method(verb).is_some() =>
            {
                (vec![verb], Some(annotation))
            }
            // With an argument, `@GET("orders")` is a Retrofit client.
            name if annotation.is("marker_annotation") && http_method(name).is_some() => {
                (vec![name], modifiers.find(&["Path"]))
            }
            _ => continue,
        };
        if is_client(scan) {
            return;
        }
        for path in paths(mapping, scan) {
            for index in 0..methods.len().max(1) {
                scan.route(node, methods.get(index).copied(), &path, Some(name));
            }
        }
    }
}

fn field(node: Node, scan: &mut Scan) {
    let modifiers = Modifiers::of(node);
    let is_constant = node.is("constant_declaration")
        || ["static", "final"].iter().all(|keyword| modifiers.keywords.contains(keyword));
    if is_constant && let Some(declarator) = node.field("declarator") {
        let visibility = modifiers.visibility(node, scan);
        scan.symbol(node, declarator.field_text("name"), SymbolKind::Constant, visibility);
    }
    for pair in modifiers.find(&["FindBy"]).map(Node::arguments).unwrap_or_default() {
        let value = pair.field("value").and_then(Node::string);
        if let (Some(locator), Some(value)) = (Locator::of_strategy(pair.field_text("key")), value)
        {
            scan.use_selectors(pair, locator.selectors(&value));
        }
    }
}

fn call(node: Node, scan: &mut Scan) -> Option<()> {
    let (name, receiver) = (node.field("name")?, node.field_text("object"));
    scan.call(name);
    let names_role = name.text() == "setName" && receiver.contains("GetByRoleOptions");
    let locator = if names_role { Locator::Role } else { Locator::of_call(receiver, name.text())? };
    let value = *node.arguments().first()?;
    scan.use_selectors(value, locator.selectors(&value.string()?));
    Some(())
}
