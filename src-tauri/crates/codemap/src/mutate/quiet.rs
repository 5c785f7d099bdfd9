//! Code that no test is expected to pin down: logging, metrics, waits, messages and types.

use localdost_domain::words::parts;
use tree_sitter::Node;

use super::{Source, faults};

const KINDS: [&str; 13] = [
    "import_statement",
    "import_from_statement",
    "decorator",
    "annotation",
    "attribute_item",
    "type",
    "type_annotation",
    "type_alias_declaration",
    "interface_declaration",
    "assert_statement",
    "raise_statement",
    "throw_statement",
    "ERROR",
];
const CALLEES: &str = "log logger logging logf console print println printf eprintln debug debugf \
    trace tracing warn warning warnings telemetry metric metrics sleep dbg assert errorf panic";
const CONDITIONS: [&str; 5] = ["__name__", "TYPE_CHECKING", "NODE_ENV", "__DEV__", "DEBUG"];

pub(super) fn is_quiet(node: Node<'_>, source: &Source<'_>) -> bool {
    let is_branch = node.kind().starts_with("if_");
    let field = |name| node.child_by_field_name(name).filter(|_| is_branch);
    // A branch that only logs is as quiet as its body.
    let only_logs = field("alternative").is_none()
        && faults::guard(node, source).is_none()
        && field("consequence")
            .is_some_and(|body| only_statement(body).is_some_and(|it| logs(it, source)));
    KINDS.contains(&node.kind())
        || logs(node, source)
        || only_logs
        || field("condition")
            .is_some_and(|it| CONDITIONS.iter().any(|word| source.of(it).contains(word)))
}

fn only_statement(body: Node<'_>) -> Option<Node<'_>> {
    match body.kind() {
        "block" | "statement_block" | "statement_list" => {
            only_statement(body.named_child(0).filter(|_| body.named_child_count() == 1)?)
        }
        _ => Some(body),
    }
}

fn logs(node: Node<'_>, source: &Source<'_>) -> bool {
    match node.kind() {
        "expression_statement" | "await" | "await_expression" => {
            node.named_child(0).is_some_and(|inner| logs(inner, source))
        }
        "call" | "call_expression" | "method_invocation" | "macro_invocation" => {
            let callee = source.of(node).split('(').next().unwrap_or_default();
            let is_named =
                |word: &str| CALLEES.split_whitespace().any(|it| it.eq_ignore_ascii_case(word));
            let is_arithmetic = ["Math.", "math.", "np."].iter().any(|it| callee.starts_with(it));
            // `logIn` and `printInvoice` are the product's own work, and `auditLogger` is not.
            let ends = callee.split(['.', ':']).filter_map(|name| parts(name).last());
            !is_arithmetic && ends.into_iter().any(is_named)
        }
        _ => false,
    }
}
