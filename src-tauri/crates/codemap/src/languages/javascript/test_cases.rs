//! Jest, Vitest, Mocha, Jasmine, node:test and Playwright.

use localdost_domain::words;

use super::{is_function, property};
use crate::{scan::Scan, syntax::Node};

#[derive(Default)]
struct Declared {
    suite: bool,
    disabled: bool,
}

pub fn call(node: Node, scan: &mut Scan) {
    let Some(callee) = node.field("function") else { return };
    let own_runner = || is_own_runner(node, callee, scan).then(Declared::default);
    let Some(declared) = declared_by(callee).or_else(own_runner) else { return };
    // `it.each(rows)` only makes the function that declares the tests.
    if matches!(callee.field_text("property"), "each" | "for" | "skipIf" | "runIf") {
        return;
    }
    let arguments = node.arguments();
    let Some((&title, rest)) = arguments.split_first() else {
        if declared.disabled
            && scan.ancestor_kind(2) == "statement_block"
            && scan.ancestor(3).is_some_and(is_function)
            && let Some(test) = scan.test_around(node)
        {
            test.disabled = true;
        }
        return;
    };
    let is_declaration = match rest {
        [] => title.is_string() && (declared.disabled || callee.text() == "it"),
        // `test.skip(isMobile, 'why')` is a condition inside a test.
        [.., last] if last.is_string() => false,
        _ => title.is_string() || rest.iter().copied().any(is_function),
    };
    if !is_declaration || is_function(title) {
        return;
    }
    let switched_off = |options: &Node| {
        let values = ["skip", "todo"].into_iter().filter_map(|key| property(*options, key));
        values.into_iter().any(|value| value.is("true") || value.is_string())
    };
    let disabled = declared.disabled || rest.is_empty() || rest.iter().any(switched_off);
    scan.not_url(title);
    if declared.suite {
        scan.suite(node, &title.title(), disabled);
    } else {
        scan.test(node, &title.title(), disabled);
    }
}

/// A project's own `test`, as `test.extend` or a condition makes one: `dbTest('saves', () => …)`.
fn is_own_runner(call: Node, callee: Node, scan: &Scan) -> bool {
    let is_test_word = |word: &str| matches!(word, "it" | "It" | "test" | "Test");
    let is_named_so = |name: &str| name.starts_with("e2e") || words::parts(name).any(is_test_word);
    callee.is("identifier")
        && scan.ancestor_kind(1) == "expression_statement"
        && scan.holder(call).is_none()
        && is_named_so(callee.text())
        && matches!(call.arguments()[..], [title, body, ..] if title.is_string() && is_function(body))
}

/// Reads a callee such as `test.describe.skip` or `it.each(rows)`, from its end to its root.
fn declared_by(mut callee: Node) -> Option<Declared> {
    let mut declared = Declared::default();
    if callee.text() == "t.test" {
        return Some(declared);
    }
    while !callee.is("identifier") {
        if callee.is("call_expression") {
            callee = callee.field("function").filter(|inner| inner.is("member_expression"))?;
        }
        match callee.field_text("property") {
            "skip" | "todo" | "fixme" => declared.disabled = true,
            "describe" => declared.suite = true,
            "only" | "each" | "for" | "concurrent" | "sequential" | "serial" | "parallel"
            | "failing" | "fails" | "fail" | "skipIf" | "runIf" => {}
            _ => return None,
        }
        callee = callee.field("object")?;
    }
    let root = callee.text();
    declared.disabled |= root.starts_with('x');
    match root.strip_prefix(['x', 'f']).unwrap_or(root) {
        "it" | "test" | "specify" => {}
        "describe" | "context" | "suite" => declared.suite = true,
        _ => return None,
    }
    Some(declared)
}
