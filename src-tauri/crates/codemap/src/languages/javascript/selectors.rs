//! Selectors that JSX offers, and those that a test looks for.

use super::{CallSite, property, unwrapped};
use crate::{
    Selector, SelectorKind, markup,
    scan::Scan,
    selector_uses::{Locator, plain_text},
    syntax::Node,
};

pub fn attribute(node: Node, scan: &mut Scan) {
    let [name, value] = node.children()[..] else { return };
    let Some(value) = unwrapped(value).string_with(|_| "{}") else { return };
    let line = node.line();
    let found = markup::attribute_selectors(name.text(), &value).into_iter();
    scan.facts.selectors.extend(found.map(|(kind, value)| Selector { kind, value, line }));
}

pub fn text(node: Node, scan: &mut Scan) {
    // Two levels, for `<button><span>Pay</span></button>`.
    let mut tags = (1..=2).filter_map(|level| scan.ancestor(level)?.field("open_tag"));
    if tags.any(|tag| markup::is_named_by_text(tag.field_text("name")))
        && let Some((kind, value)) = markup::text_selector(node.text())
    {
        let blank_lines = node.text().split('\n').take_while(|line| line.trim().is_empty()).count();
        scan.facts.selectors.push(Selector { kind, value, line: node.line() + blank_lines as u32 });
    }
}

pub fn call(site: &CallSite, scan: &mut Scan) {
    let Some(locator) = Locator::of_call(site.receiver_text(), site.name) else { return };
    let arguments = site.node.arguments();
    let mut wanted = Vec::new();
    match (locator, &arguments[..]) {
        (Locator::Role, _) => {
            let name = arguments.iter().find_map(|options| property(*options, "name"));
            wanted.extend(name.map(|name| (locator, name)));
        }
        (_, &[css, text, ..]) if site.name == "contains" && !text.is("object") => {
            wanted.extend([(Locator::Css, css), (locator, text)]);
        }
        // Testing Library also takes the container first.
        _ => wanted.extend(
            arguments.iter().find(|node| value(**node).is_some()).map(|&node| (locator, node)),
        ),
    }
    let has_text = arguments.iter().find_map(|options| property(*options, "hasText"));
    wanted.extend(has_text.map(|text| (Locator::By(SelectorKind::Text), text)));
    for (locator, node) in wanted {
        scan.use_selectors(node, locator.selectors(&value(node).unwrap_or_default()));
    }
}

/// A string, or a regular expression that is plain text.
fn value(node: Node) -> Option<String> {
    if !node.is("regex") {
        return node.string();
    }
    plain_text(node.field_text("pattern")).map(str::to_owned)
}
