//! Declarations, and the many ways to export them.

use std::collections::HashSet;

use super::{CallSite, is_function, unwrapped};
use crate::{
    SymbolKind,
    scan::{Scan, Visibility},
    syntax::Node,
};

pub fn declaration(node: Node, scan: &mut Scan) {
    let kind = match node.kind() {
        "function_declaration" | "generator_function_declaration" => SymbolKind::Function,
        "class_declaration" | "abstract_class_declaration" => SymbolKind::Class,
        "interface_declaration" | "type_alias_declaration" | "enum_declaration" => SymbolKind::Type,
        "method_definition" | "public_field_definition" | "field_definition" | "pair" => {
            return member(node, scan);
        }
        "function_expression" if scan.ancestor_kind(1) == "return_statement" => {
            SymbolKind::Function
        }
        _ => return,
    };
    let visibility = Visibility::Exported.when(scan.ancestor_kind(1) == "export_statement");
    scan.symbol(node, node.field_text("name"), kind, visibility);
}

fn member(node: Node, scan: &mut Scan) {
    let is_code = |value: Node| kind_of(unwrapped(value)) == SymbolKind::Function;
    if !node.is("method_definition") && !node.field("value").is_some_and(is_code) {
        return;
    }
    let Some(name) = ["name", "property", "key"].iter().find_map(|field| node.field(field)) else {
        return;
    };
    let name = name.title();
    let holder = scan.holder(node).map(|holder| holder.kind);
    if scan.ancestor_kind(1) == "object" && holder != Some(SymbolKind::Constant) {
        if scan.ancestor(2).is_some_and(|outer| outer.field_text("left") == "module.exports") {
            scan.symbol(node, &name, SymbolKind::Function, Visibility::Exported);
        } else if node.is("method_definition") {
            scan.symbol(node, &name, SymbolKind::Method, Visibility::Private);
        }
        // What is left is a callback in an argument, which belongs to the code around it.
        return;
    }
    let hidden = name.starts_with('#')
        || node.child("accessibility_modifier").is_some_and(|access| access.text() != "public");
    scan.symbol(node, &name, SymbolKind::Method, Visibility::Member.when(!hidden));
}

pub fn variable(node: Node, scan: &mut Scan) {
    let (Some(name), Some(value)) = (node.field("name"), node.field("value")) else { return };
    let exported = scan.ancestor_kind(2) == "export_statement";
    let top_level = exported || scan.ancestor_kind(2) == "program";
    let value = unwrapped(value);
    if !name.is("identifier") || value.text().starts_with("require(") {
        return;
    }
    let kind = kind_of(value);
    let is_local_function = is_function(value)
        || value.is("class")
        || CallSite::of(value).is_some_and(|site| site.name == "useCallback");
    if top_level || is_local_function {
        scan.symbol(node, name.text(), kind, Visibility::Exported.when(exported));
    }
}

/// A function inside a wrapper, as in `memo(() => …)`, is still a function.
fn kind_of(value: Node) -> SymbolKind {
    let wraps_function = value.is("call_expression")
        && CallSite::of(value).is_some_and(|site| matches!(site.receiver_text(), "" | "React"))
        && value.arguments().into_iter().any(is_function);
    match value.kind() {
        "class" => SymbolKind::Class,
        _ if is_function(value) || wraps_function => SymbolKind::Function,
        _ => SymbolKind::Constant,
    }
}

pub fn export<'t>(node: Node<'t>, scan: &mut Scan, exported: &mut HashSet<&'t str>) {
    if let Some(value) = node.field("value") {
        default_export(node, unwrapped(value), scan, exported);
    } else if let Some(declaration) = node.field("declaration") {
        if declaration.text_before().trim_end().ends_with("default") {
            scan.facts.default_export = Some(declaration.field_text("name").to_owned());
        }
    } else if let Some(clause) = node.child("export_clause") {
        for specifier in clause.children() {
            let name = specifier.field_text("name");
            exported.extend(node.field("source").is_none().then_some(name));
            if specifier.field("alias").map_or(name, Node::text) == "default" {
                scan.facts.default_export = Some(name.to_owned());
            }
        }
    }
}

fn default_export<'t>(
    node: Node,
    value: Node<'t>,
    scan: &mut Scan,
    exported: &mut HashSet<&'t str>,
) {
    // `export default memo(Cart)` and `export default new Cart()` both hand out `Cart`.
    let inner = match value.kind() {
        "call_expression" => value.arguments().first().copied(),
        "new_expression" => value.field("constructor"),
        _ => Some(value),
    };
    let name = match inner.filter(|inner| inner.is("identifier")) {
        Some(name) => {
            exported.insert(name.text());
            name.text()
        }
        None => {
            let name = value.field("name").map_or("default", Node::text);
            exported.extend(listed_names(value));
            if !(value.is("object") && node.is("assignment_expression")) {
                scan.symbol(node, name, kind_of(value), Visibility::Exported);
            }
            name
        }
    };
    scan.facts.default_export = Some(name.to_owned());
}

/// `a` and `c` of `{ a, b: c }`.
fn listed_names<'t>(object: Node<'t>) -> impl Iterator<Item = &'t str> {
    let entries = if object.is("object") { object.children() } else { Vec::new() };
    let values = entries.into_iter().map(|entry| entry.field("value").unwrap_or(entry));
    values.filter(|value| value.kind().ends_with("identifier")).map(Node::text)
}

pub fn assignment<'t>(node: Node<'t>, scan: &mut Scan, exported: &mut HashSet<&'t str>) {
    let (Some(left), Some(value)) = (node.field("left"), node.field("right")) else { return };
    let value = unwrapped(value);
    let (owner, name) = (left.field_text("object"), left.field_text("property"));
    match (owner, name) {
        ("module", "exports") => default_export(node, value, scan, exported),
        ("exports" | "module.exports", _) if value.is("identifier") => {
            exported.insert(value.text());
        }
        ("exports" | "module.exports", _) => {
            scan.symbol(node, name, kind_of(value), Visibility::Exported);
        }
        _ if is_function(value) => {
            let class = owner.strip_suffix(".prototype");
            let top_level = scan.ancestor_kind(2) == "program";
            // A prototype's methods are reached through every instance.
            let on_prototype = class.is_some() || owner == "proto";
            let visibility = Visibility::Exported.when(on_prototype && !name.starts_with('_'));
            if (on_prototype || top_level)
                && let Some(symbol) = scan.symbol(node, name, SymbolKind::Method, visibility)
            {
                symbol.container = Some(class.unwrap_or(owner).to_owned());
            }
        }
        _ => {}
    }
}
