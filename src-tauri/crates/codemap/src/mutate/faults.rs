//! The fault that fits each sort of node. The grammars name most things alike.

use localdost_domain::words::shorten;
use tree_sitter::Node;

use super::{Edit, Source};
use crate::languages::Dialect;

const LONGEST_QUOTE: usize = 60;

/// Its weight, what it does, and the edit.
type Fault = (u8, String, Edit);

pub(super) fn of(node: Node<'_>, source: &Source<'_>) -> Option<Fault> {
    let text = source.of(node);
    let instead = |weight, new: &str| {
        let what = format!("{} in place of {}", quoted(new), quoted(text));
        Some((weight, what, replace(node, new)))
    };
    let is_python = source.dialect == Dialect::Python;
    match node.kind() {
        "if_statement" | "if_expression" | "elif_clause" | "ternary_expression" => {
            branch(node, source)
        }
        "binary_expression"
        | "binary_operator"
        | "boolean_operator"
        | "comparison_operator"
        | "augmented_assignment"
        | "augmented_assignment_expression"
        | "compound_assignment_expr"
        | "assignment_statement"
        | "assignment_expression" => {
            let operator = node.child(1).filter(|_| node.child_count() == 3)?;
            let (weight, other) = opposite(source.of(operator))?;
            let joins_text = other.starts_with('-') && text.contains(['"', '\'', '`']);
            let edit = replace(operator, other);
            let at = operator.start_byte() - node.start_byte();
            let new = [&text[..at], other, &text[at + operator.byte_range().len()..]].concat();
            (!joins_text)
                .then(|| (weight, format!("{} in place of {}", quoted(&new), quoted(text)), edit))
        }
        "expression_statement" if has_effect(node, source) => {
            let nothing = if is_python { "pass" } else { "{}" };
            Some((
                6,
                format!("the step {} left out", quoted(text.trim_end_matches(';'))),
                replace(node, nothing),
            ))
        }
        "return_statement" if is_python || source.dialect.is_javascript() => {
            let value = node.named_child(0).filter(|it| it.named_child_count() > 0)?;
            let nothing = if is_python { "None" } else { "undefined" };
            let what = format!("nothing returned in place of {}", quoted(source.of(value)));
            Some((3, what, replace(value, nothing)))
        }
        "true" if is_python => instead(4, "False"),
        "false" if is_python => instead(4, "True"),
        "true" => instead(4, "false"),
        "false" => instead(4, "true"),
        "number" | "integer" | "int_literal" | "integer_literal" | "decimal_integer_literal" => {
            instead(2, &(u64::from(text.parse::<u32>().ok()?) + 1).to_string())
        }
        _ => None,
    }
}

fn replace(node: Node<'_>, text: &str) -> Edit {
    Edit { bytes: node.byte_range(), text: text.to_owned() }
}

pub(super) fn quoted(code: &str) -> String {
    format!(
        "\"{}\"",
        shorten(&code.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_QUOTE)
    )
}

fn opposite(operator: &str) -> Option<(u8, &'static str)> {
    const PAIRS: [(u8, &str, &str); 10] = [
        (7, "==", "!="),
        (7, "===", "!=="),
        (7, "+", "-"),
        (7, "+=", "-="),
        (7, "*", "/"),
        (7, "*=", "/="),
        (5, "&&", "||"),
        (5, "and", "or"),
        // At its limit, a comparison often gives the same result either way.
        (5, "<", "<="),
        (5, ">", ">="),
    ];
    PAIRS.into_iter().find_map(|(weight, one, other)| match operator {
        _ if operator == one => Some((weight, other)),
        _ if operator == other => Some((weight, one)),
        _ => None,
    })
}

/// The condition stays in the code, so that no variable goes unused.
fn branch(node: Node<'_>, source: &Source<'_>) -> Option<Fault> {
    let condition =
        node.child_by_field_name("condition").filter(|it| !it.kind().starts_with("let_"))?;
    let (code, name) = (source.of(condition), quoted(condition_text(condition, source)));
    let is_python = source.dialect == Dialect::Python;
    let (weight, what, new) = match (guard(node, source).is_some(), is_python) {
        (true, true) => (9, "removed", format!("False and ({code})")),
        (true, false) => (9, "removed", format!("(false && ({code}))")),
        (false, true) => (8, "turned round", format!("not ({code})")),
        (false, false) => (8, "turned round", format!("(!({code}))")),
    };
    Some((weight, format!("the check {name} {what}"), replace(condition, &new)))
}

pub(super) fn condition_text<'t>(condition: Node<'_>, source: &Source<'t>) -> &'t str {
    let inner = condition.named_child(0).filter(|_| condition.kind() == "parenthesized_expression");
    source.of(inner.unwrap_or(condition))
}

/// The condition of an `if` that has no `else` and ends by leaving.
pub(super) fn guard<'t>(node: Node<'t>, source: &Source<'_>) -> Option<Node<'t>> {
    const EXITS: [&str; 6] = ["return", "throw", "raise", "continue", "break", "panic"];
    let is_plain =
        node.kind().starts_with("if_") && node.child_by_field_name("alternative").is_none();
    let body = node.child_by_field_name("consequence").filter(|_| is_plain)?;
    let inner = |it: &Node<'t>| {
        let is_block = it.kind().ends_with("block") || it.kind() == "statement_list";
        it.named_children(&mut it.walk()).filter(|it| is_block && !it.is_extra()).last()
    };
    let last = source.of(std::iter::successors(Some(body), inner).last()?);
    let word = last.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    node.child_by_field_name("condition").filter(|_| EXITS.contains(&word))
}

/// A call, or a write to a field. Leaving out a plain assignment would only break the next line.
fn has_effect(statement: Node<'_>, source: &Source<'_>) -> bool {
    const CALLS: [&str; 5] =
        ["call", "call_expression", "method_invocation", "await", "await_expression"];
    let Some(inner) = statement.named_child(0) else { return false };
    let field =
        inner.child_by_field_name("left").is_some_and(|it| source.of(it).contains(['.', '[']));
    (CALLS.contains(&inner.kind())
        && !source.of(inner).starts_with("super")
        && line_span(inner) <= 6)
        || (inner.kind().starts_with("assignment") && field && line_span(inner) <= 6)
}

fn line_span(node: Node<'_>) -> usize {
    node.end_position().row - node.start_position().row
}
