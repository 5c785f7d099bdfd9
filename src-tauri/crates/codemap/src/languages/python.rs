//! Python: Flask, FastAPI and Django; pytest and unittest; Playwright and Selenium.

use crate::{
    ImportKind, ImportedName, SymbolKind,
    routes::http_method,
    scan::{Language, Scan, Visibility},
    selector_uses::Locator,
    syntax::{Node, last_segment},
};

pub struct Python;

impl<'t> Language<'t> for Python {
    fn visit(&mut self, node: Node<'t>, scan: &mut Scan<'t>) {
        match node.kind() {
            "function_definition" | "class_definition" => definition(node, scan),
            "decorator" => _ = decorated_route(node, scan),
            "import_statement" => {
                for module in node.fields("name").into_iter().map(imported) {
                    let names = vec![ImportedName::new("*", &module.local)];
                    scan.import(node, &module.name, names, ImportKind::Use);
                }
            }
            "import_from_statement" => {
                let mut names: Vec<_> = node.fields("name").into_iter().map(imported).collect();
                names.extend(node.child("wildcard_import").map(|_| ImportedName::new("*", "*")));
                scan.import(node, node.field_text("module_name"), names, ImportKind::Use);
            }
            "assignment" => _ = assignment(node, scan),
            "call" => _ = call(node, scan),
            "argument_list" | "tuple" | "expression_list" => _ = selenium_locator(node, scan),
            _ => {}
        }
    }
}

fn imported(node: Node) -> ImportedName {
    let name = node.field("name").unwrap_or(node).text();
    ImportedName::new(name, node.field("alias").map_or(name, Node::text))
}

fn definition(node: Node, scan: &mut Scan) {
    let name = node.field_text("name");
    let whole = scan.ancestor(1).filter(|parent| parent.is("decorated_definition")).unwrap_or(node);
    let holder = scan.holder(whole).map(|holder| holder.kind);
    let visibility = match holder {
        None => Visibility::Exported,
        Some(SymbolKind::Class) => Visibility::Member,
        Some(_) => Visibility::Private,
    };
    let kind = match holder {
        _ if node.is("class_definition") => SymbolKind::Class,
        Some(SymbolKind::Class) => SymbolKind::Method,
        _ => SymbolKind::Function,
    };
    scan.symbol(whole, name, kind, visibility.when(!name.starts_with('_') || name.ends_with("__")));

    let decorators = whole.children().into_iter().filter(|child| child.is("decorator"));
    let marks: Vec<&str> = decorators
        .filter_map(Node::first_child)
        .map(|mark| last_segment(mark.field("function").unwrap_or(mark).text()))
        .collect();
    let disabled = marks.contains(&"skip");
    if kind == SymbolKind::Class {
        scan.suite(whole, name, disabled);
    } else if name.starts_with("test")
        && visibility != Visibility::Private
        && !marks.contains(&"fixture")
    {
        scan.test(whole, name, disabled);
    }
}

fn assignment(node: Node, scan: &mut Scan) -> Option<()> {
    let (name, value) = (node.field_text("left"), node.field("right")?);
    let is_constant =
        name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    if is_constant && scan.ancestor_kind(2) == "module" {
        let visibility = Visibility::Exported.when(!name.starts_with('_'));
        scan.symbol(node, name, SymbolKind::Constant, visibility);
    }
    if matches!(last_segment(value.field_text("function")), "Blueprint" | "APIRouter") {
        let prefix = scan.route_path(prefix_option(value)?)?;
        scan.routers.declare(name, prefix);
    }
    Some(())
}

fn keyword<'t>(call: Node<'t>, name: &str) -> Option<Node<'t>> {
    let is_named =
        |argument: &Node| argument.is("keyword_argument") && argument.field_text("name") == name;
    call.arguments().into_iter().find(is_named)?.field("value")
}

fn prefix_option(call: Node) -> Option<Node> {
    keyword(call, "prefix").or_else(|| keyword(call, "url_prefix"))
}

fn call(node: Node, scan: &mut Scan) -> Option<()> {
    let callee = node.field("function")?;
    let name = if callee.is("identifier") { callee } else { callee.field("attribute")? };
    scan.call(name);
    let receiver = callee.field_text("object");
    let argument = |index: usize| node.arguments().get(index).copied();
    match name.text() {
        "include_router" | "register_blueprint" => {
            let prefix = prefix_option(node).and_then(|prefix| scan.route_path(prefix));
            scan.routers.mount(argument(0)?.text(), receiver, &prefix.unwrap_or_default());
        }
        "add_url_rule" | "add_api_route" | "add_route" | "add_resource" => {
            let positional = node.arguments().into_iter().find(|found| view_name(*found).is_some());
            let view =
                keyword(node, "view_func").or_else(|| keyword(node, "endpoint")).or(positional);
            let literal = node.arguments().into_iter().find(|found| found.is_string())?;
            let path = scan.route_path(literal)?;
            for method in methods(node, None) {
                scan.next_route_on(receiver);
                scan.route(node, method.as_deref(), &path, view.and_then(view_name));
            }
        }
        "path" | "re_path" | "url" if receiver.is_empty() && scan.ancestor_kind(1) == "list" => {
            let (view, written) = (argument(1)?, scan.route_path(argument(0)?)?);
            let path = if name.text() == "path" { written } else { from_regex(&written) };
            if view.field_text("function") == "include" {
                scan.prefixes.enter(view, scan.prefixed(node, &path));
            } else {
                scan.route(node, None, &path, Some(view_name(view)?));
            }
        }
        "skip" | "skipTest" if matches!(receiver, "pytest" | "self") => {
            if scan.ancestor_kind(3) == "function_definition" {
                scan.test_around(node)?.disabled = true;
            }
        }
        name => {
            let locator = Locator::of_call(receiver, name)?;
            let value = if locator == Locator::Role { keyword(node, "name") } else { argument(0) }?;
            scan.use_selectors(value, locator.selectors(&value.string()?));
        }
    }
    Some(())
}

/// `views.detail`, or `Detail` of `Detail.as_view()`.
fn view_name(view: Node<'_>) -> Option<&str> {
    match view.field("function") {
        Some(callee) if callee.field_text("attribute") == "as_view" => {
            Some(callee.field_text("object"))
        }
        Some(_) => {
            view.arguments().first().filter(|inner| is_name(**inner)).map(|inner| inner.text())
        }
        None => is_name(view).then(|| view.text()),
    }
}

fn is_name(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "attribute")
}

/// `orders/<id>/` of `^orders/(?P<id>[^/]+)/$`.
fn from_regex(pattern: &str) -> String {
    let mut path = String::new();
    let mut depth = 0_usize;
    for (at, c) in pattern.char_indices() {
        match c {
            '(' => {
                if depth == 0 {
                    let name =
                        pattern[at..].strip_prefix("(?P<").and_then(|rest| rest.split('>').next());
                    path.extend(["<", name.unwrap_or("value"), ">"]);
                }
                depth += 1;
            }
            ')' => depth = depth.saturating_sub(1),
            '^' | '$' | '\\' | '?' => {}
            _ => path.extend((depth == 0).then_some(c)),
        }
    }
    path
}

fn methods(call: Node, default: Option<&str>) -> Vec<Option<String>> {
    let listed = keyword(call, "methods").map(Node::children).unwrap_or_default();
    let methods: Vec<_> = listed.into_iter().filter_map(Node::string).map(Some).collect();
    if methods.is_empty() { vec![default.map(str::to_owned)] } else { methods }
}

fn decorated_route(node: Node, scan: &mut Scan) -> Option<()> {
    let call = node.first_child()?;
    let callee = call.field("function")?;
    let default = match callee.field_text("attribute") {
        "route" | "api_route" => Some("GET"),
        "websocket" => None,
        verb => Some(http_method(verb).map(|_| verb)?),
    };
    let literal = keyword(call, "path").or_else(|| call.arguments().first().copied())?;
    let path = literal.string().filter(|path| path.is_empty() || path.starts_with('/'))?;
    scan.not_url(literal);
    let handler = scan.ancestor(1)?.field("definition")?;
    for method in methods(call, default) {
        scan.next_route_on(callee.field_text("object"));
        let route = scan.route(node, method.as_deref(), &path, Some(handler.field_text("name")));
        route.end_line = handler.end_line();
    }
    Some(())
}

/// `By.ID, "pay"`, as arguments or as a page object's tuple.
fn selenium_locator(node: Node, scan: &mut Scan) -> Option<()> {
    let strategy = node.first_child()?.text().strip_prefix("By.")?;
    let value = *node.children().get(1)?;
    scan.use_selectors(value, Locator::of_strategy(strategy)?.selectors(&value.string()?));
    Some(())
}
