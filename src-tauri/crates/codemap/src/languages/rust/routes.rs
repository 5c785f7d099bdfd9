//! axum, actix-web and Rocket.

use super::{attribute_name, callee_name};
use crate::{routes::http_method, scan::Scan, syntax::Node};

/// Bounds how far back a chain of calls is followed.
const MAX_CHAIN: usize = 200;

/// `#[get("/orders/{id}")]`.
pub fn attributes(function: Node, attributes: &[Node], scan: &mut Scan) {
    for &attribute in attributes {
        let verb = attribute_name(attribute);
        if (verb == "route" || http_method(verb).is_some())
            && let Some(path) = attribute.arguments().first().and_then(|&path| path.string())
        {
            let line = attribute.line();
            scan.facts.urls.retain(|url| url.line != line);
            // Rocket lists the query's parameters after the path.
            let path = path.split('?').next().unwrap_or(&path);
            scan.route(function, Some(verb), path, Some(function.field_text("name"))).line = line;
        }
    }
}

pub fn call(node: Node, name: &str, scan: &mut Scan) -> Option<()> {
    if !matches!(name, "route" | "nest" | "service" | "to") {
        return None;
    }
    let arguments = node.arguments();
    // actix starts a chain with `scope(prefix)` or `resource(path)`.
    let start = chain(node).last().filter(|(name, _)| matches!(*name, "scope" | "resource"));
    let base = start.and_then(|(_, call)| scan.route_path(*call.arguments().first()?));
    let within = |path: &str| crate::routes::join(base.as_deref().unwrap_or(""), path);
    match (name, &arguments[..]) {
        ("service", &[inner]) => scan.prefixes.enter(inner, scan.prefixed(node, &within(""))),
        ("nest", &[prefix, inner]) => {
            let prefix = scan.route_path(prefix)?;
            scan.prefixes.enter(inner, scan.prefixed(node, &prefix));
            let router = inner.field("function").unwrap_or(inner);
            if router.is("identifier") {
                scan.routers.mount(router.text(), &owner(node, scan), &prefix);
            }
        }
        ("route", &[path, methods]) => {
            let path = scan.route_path(path)?;
            add(node, &within(&path), methods, scan);
        }
        ("route", &[methods]) if base.is_some() => add(node, &within(""), methods, scan),
        ("to", &[handler]) if base.is_some() => {
            scan.route(node, None, &within(""), handler_name(handler));
        }
        _ => {}
    }
    Some(())
}

/// The calls of `a().b().c()`, last first.
fn chain<'t>(node: Node<'t>) -> impl Iterator<Item = (&'t str, Node<'t>)> {
    let calls = std::iter::successors(Some(node), |call| call.field("function")?.field("value"));
    calls.take(MAX_CHAIN).map_while(|call| Some((callee_name(call)?.text(), call)))
}

/// The variable, or else the function, that holds the router being built.
fn owner(node: Node, scan: &Scan) -> String {
    let mut outer = (1..).map_while(|level| scan.ancestor(level));
    let variable =
        outer.find(|outer| outer.is("let_declaration")).map(|found| found.field_text("pattern"));
    variable.or(scan.holder(node).map(|function| function.name.as_str())).unwrap_or("").to_owned()
}

/// `methods` is `get(list).post(create)` or `web::get().to(list)`.
fn add(node: Node, path: &str, methods: Node, scan: &mut Scan) {
    let mut target = None;
    let mut found = Vec::new();
    for (name, call) in chain(methods) {
        let argument = call.arguments().pop();
        if name == "to" {
            target = argument;
        } else if name == "any" || http_method(name).is_some() {
            found.push((name, argument.or(target)));
        }
    }
    let line = node.field("function").map_or(node.line(), Node::end_line);
    for (method, handler) in found.into_iter().rev() {
        scan.next_route_on(&owner(node, scan));
        scan.route(node, Some(method), path, handler.and_then(handler_name)).line = line;
    }
}

fn handler_name(node: Node<'_>) -> Option<&str> {
    matches!(node.kind(), "identifier" | "scoped_identifier").then(|| node.text())
}
