//! `import`, `export … from`, `require()` and `import()`.

use crate::{ImportKind, ImportedName, scan::Scan, syntax::Node};

pub fn statement(node: Node, scan: &mut Scan) {
    let mut source = node.field("source");
    let mut names = Vec::new();
    for clause in node.children() {
        source = source.or_else(|| clause.field("source"));
        for part in clause.children() {
            match part.kind() {
                "identifier" => names.push(ImportedName::new("default", part.text())),
                "namespace_import" => names.extend(namespace(part)),
                "named_imports" => names.extend(part.children().into_iter().map(specifier)),
                _ => {}
            }
        }
    }
    add(node, source, names, ImportKind::Use, scan);
}

pub fn reexport(node: Node, scan: &mut Scan) {
    let Some(source) = node.field("source") else { return };
    let names = match node.child("export_clause") {
        Some(clause) => clause.children().into_iter().map(specifier).collect(),
        None => {
            let named = node.child("namespace_export").and_then(namespace);
            vec![named.unwrap_or_else(|| ImportedName::new("*", "*"))]
        }
    };
    add(node, Some(source), names, ImportKind::Reexport, scan);
}

pub fn call(node: Node, scan: &mut Scan) {
    let mut names = Vec::new();
    let mut kind = ImportKind::Use;
    let mut exported = "*";
    // Far enough for `const Page = lazy(() => import('./Page').then(…))`.
    for outer in (1..=7).map_while(|level| scan.ancestor(level)) {
        match outer.kind() {
            "member_expression" if outer.field_text("property") != "then" => {
                exported = outer.field_text("property");
            }
            "variable_declarator" => {
                names = outer.field("name").map(|name| bound(name, exported)).unwrap_or_default();
                break;
            }
            "assignment_expression" => {
                let left = outer.field_text("left");
                if left.starts_with("module.exports") || left.starts_with("exports.") {
                    kind = ImportKind::Reexport;
                }
                break;
            }
            "statement_block" | "array" => break,
            _ => {}
        }
    }
    add(node, node.arguments().first().copied(), names, kind, scan);
}

fn bound(pattern: Node, exported: &str) -> Vec<ImportedName> {
    if pattern.is("identifier") {
        return vec![ImportedName::new(exported, pattern.text())];
    }
    let name = |entry: Node| match entry.kind() {
        "pair_pattern" => ImportedName::new(entry.field_text("key"), entry.field_text("value")),
        _ => ImportedName::new(entry.text(), entry.text()),
    };
    pattern.children().into_iter().map(name).collect()
}

fn namespace(node: Node) -> Option<ImportedName> {
    Some(ImportedName::new("*", node.first_child()?.text()))
}

fn specifier(node: Node) -> ImportedName {
    let name = node.field_text("name");
    ImportedName::new(name, node.field("alias").map_or(name, Node::text))
}

fn add(
    node: Node,
    source: Option<Node>,
    names: Vec<ImportedName>,
    kind: ImportKind,
    scan: &mut Scan,
) {
    let Some(literal) = source else { return };
    scan.not_url(literal);
    if let Some(source) = literal.string().filter(|source| !source.contains('*')) {
        scan.import(node, &source, names, kind);
    }
}
