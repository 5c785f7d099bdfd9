//! Jest, Vitest, Mocha, Jasmine, node:test and Playwright.

use std::collections::HashSet;

use localdost_domain::words;

use super::{is_function, property};
use crate::{scan::Scan, syntax::Node};

#[derive(Default)]
struct Declared {
    suite: bool,
    disabled: bool,
}

pub fn call(node: Node, scan: &mut Scan, runners: &HashSet<&str>) {
    let Some(callee) = node.field("function") else { return };
    let is_own = |name: &str| runners.contains(name) || looks_like_runner(name, node, scan);
    let Some(declared) = declared_by(callee, &is_own) else { return };
    // `it.each(rows)` only makes the function that declares the tests.
    if matches!(callee.field_text("property"), "each" | "for" | "skipIf" | "runIf" | "extend") {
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

/// Whether a value is a project's own `test`: `test.extend(…)`, or `isLive ? it : it.skip`.
pub fn is_runner(value: Node) -> bool {
    let runner = value.field("consequence").or_else(|| {
        let callee =
            value.field("function").filter(|callee| callee.field_text("property") == "extend");
        callee?.field("object")
    });
    runner
        .and_then(|runner| declared_by(runner, &|_| false))
        .is_some_and(|declared| !declared.suite)
}

/// One that is made in another file shows by its name and its use: `dbTest('saves', () => …)`.
fn looks_like_runner(name: &str, call: Node, scan: &Scan) -> bool {
    let is_test_word = |word: &str| matches!(word, "it" | "It" | "test" | "Test");
    scan.ancestor_kind(1) == "expression_statement"
        && (name.starts_with("e2e") || words::parts(name).any(is_test_word))
        && scan.holder(call).is_none()
        && matches!(call.arguments()[..], [title, body, ..] if title.is_string() && is_function(body))
}

/// Reads a callee such as `test.describe.skip` or `it.each(rows)`, from its end to its root.
fn declared_by(mut callee: Node, is_own_runner: &dyn Fn(&str) -> bool) -> Option<Declared> {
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
            | "failing" | "fails" | "fail" | "skipIf" | "runIf" | "extend" => {}
            _ => return None,
        }
        callee = callee.field("object")?;
    }
    let root = callee.text();
    declared.disabled |= matches!(root, "xit" | "xtest" | "xspecify" | "xdescribe" | "xcontext");
    match root.strip_prefix(['x', 'f']).unwrap_or(root) {
        "it" | "test" | "specify" => {}
        "describe" | "context" | "suite" => declared.suite = true,
        _ if is_own_runner(root) => {}
        _ => return None,
    }
    Some(declared)
}
