//! Screens: React Router's elements, and the route objects of React, Vue and Angular.

use std::collections::HashMap;

use super::{is_name, property, unwrapped};
use crate::{
    scan::Scan,
    syntax::{Node, is_capitalized, last_segment},
};

const VIEWS: [&str; 7] =
    ["element", "component", "Component", "lazy", "loadComponent", "components", "render"];
/// Bounds constants that are built from each other again and again.
const MAX_PATH: usize = 200;

/// The file's constants and enum members that hold a path.
#[derive(Default)]
pub struct Constants(HashMap<String, String>);

impl Constants {
    pub fn bind(&mut self, name: &str, value: Node) {
        if value.is("object") {
            for entry in value.children() {
                let Some(path) = entry.field("value").and_then(|value| self.path(value)) else {
                    continue;
                };
                self.0.insert(format!("{name}.{}", entry.field_text("key")), path);
            }
        } else if let Some(path) = self.path(value) {
            self.0.insert(name.to_owned(), path);
        }
    }

    pub fn member(&mut self, node: Node, scan: &Scan) {
        if let (Some(owner), Some(value)) = (scan.ancestor(2), node.field("value")) {
            // Later members name this one without its enum.
            self.bind(node.field_text("name"), value);
            self.bind(&format!("{}.{}", owner.field_text("name"), node.field_text("name")), value);
        }
    }

    fn path(&self, node: Node) -> Option<String> {
        let may_be_path = node.is_string() && node.text().get(1..)?.starts_with(['/', '$']);
        may_be_path.then(|| self.value(node))?.filter(|path| path.starts_with('/'))
    }

    fn value(&self, node: Node) -> Option<String> {
        let known = |name: Node| self.0.get(name.text()).map(String::as_str);
        let literal = node.string_with(|part| part.first_child().and_then(known).unwrap_or("*"));
        literal.or_else(|| known(node).map(str::to_owned)).filter(|path| path.len() <= MAX_PATH)
    }
}

pub fn route_object(node: Node, scan: &mut Scan, constants: &Constants) {
    if matches!(
        scan.ancestor_kind(1),
        "array" | "arguments" | "variable_declarator" | "as_expression"
    ) {
        route(node, |key| property(node, key), scan, constants);
    }
}

pub fn route_element(tag: Node, scan: &mut Scan, constants: &Constants) {
    if !tag.field_text("name").ends_with("Route") {
        return;
    }
    let element = scan.ancestor(1).filter(|_| tag.is("jsx_opening_element")).unwrap_or(tag);
    let attributes = tag.fields("attribute");
    let attribute = |key: &str| {
        let named =
            |attribute: &&Node| attribute.first_child().is_some_and(|name| name.text() == key);
        let value = attributes.iter().find(named).and_then(|found| found.children().pop());
        // Before version 6, the screen is the route's child.
        let child = || child_element(element).filter(|child| !tag_name(*child).ends_with("Route"));
        value.map(unwrapped).or_else(|| (key == "render").then(child)?)
    };
    route(element, attribute, scan, constants);
}

fn route<'t>(
    node: Node<'t>,
    setting: impl Fn(&str) -> Option<Node<'t>>,
    scan: &mut Scan,
    constants: &Constants,
) -> Option<()> {
    let literal = setting("path");
    let written = match literal {
        Some(literal) => constants.value(literal)?,
        None => setting("index")
            .filter(|value| matches!(value.text(), "true" | "index"))
            .map(|_| String::new())?,
    };
    let view = VIEWS.into_iter().find_map(&setting).filter(|view| !view.is_string());
    if view.is_none() && node.is("object") && setting("children").is_none() {
        return None;
    }
    if let Some(literal) = literal {
        scan.not_url(literal);
    }
    let path = if written.starts_with('/') { written } else { scan.prefixed(node, &written) };
    scan.prefixes.enter(node, path.clone());
    let view = view?;
    let lazy = lazy_source(view.text());
    let handler = component(view).filter(|_| lazy.is_none());
    let route = scan.route(node, None, "", handler);
    route.page = true;
    route.path = path;
    if let Some(source) = lazy {
        let mut parts = source.rsplit('/').filter_map(|part| part.split('.').next());
        route.handler = parts.find(|part| !matches!(*part, "" | "index")).map(str::to_owned);
        scan.facts.handler_origins.push((scan.facts.routes.len() - 1, source.to_owned()));
    }
    Some(())
}

/// `./Cart` of `() => import('./Cart')`.
fn lazy_source(text: &str) -> Option<&str> {
    let (_, argument) = text.split_once("import(")?;
    let argument = argument.split_once(')')?.0;
    argument.rsplit(['"', '\'', '`']).nth(1)
}

/// The innermost component, so that `<Guard><Cart /></Guard>` gives `Cart`.
fn component(view: Node<'_>) -> Option<&str> {
    let view = view.field("body").map_or(view, unwrapped);
    if is_name(view) {
        return Some(view.text());
    }
    let nested = std::iter::successors(Some(view), |&element| child_element(element));
    nested.map(tag_name).filter(|name| is_capitalized(last_segment(name))).last()
}

fn child_element(element: Node) -> Option<Node> {
    let is_element =
        |child: &Node| matches!(child.kind(), "jsx_element" | "jsx_self_closing_element");
    element.children().into_iter().rfind(is_element)
}

fn tag_name(element: Node<'_>) -> &str {
    element.field("open_tag").unwrap_or(element).field_text("name")
}
