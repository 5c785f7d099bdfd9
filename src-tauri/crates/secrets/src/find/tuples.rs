//! Assignments to several names at once, such as `user, password = 'qa', 'value'`.

use super::{
    after_any,
    literals::{items_of_line, list_at},
    run, skip_blanks, window,
};

/// The expression that a name gets, given the line before the name and all text after it.
/// `None` when the statement is no such assignment.
pub(super) fn expression_for<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let is_in_names = |c: char| c.is_ascii_alphanumeric() || " _.,$@".contains(c);
    let lead = before.trim_end_matches(is_in_names);
    let (earlier_names, later_names) = (&before[lead.len()..], run(window(after), is_in_names));
    let position = earlier_names.matches(',').count();
    let count = position + 1 + later_names.matches(',').count();
    // In JavaScript, `let user, password = 'value', role` declares each name by itself.
    let is_declaration = after_any(earlier_names.trim_start(), &["let ", "const "]).is_some();
    if count < 2 || is_declaration || lead.ends_with('{') {
        return None;
    }
    let mut rest = &after[later_names.len()..];
    // A bracket that stays open is that of a call or of a function's parameters.
    if lead.ends_with(['(', '[']) {
        rest = skip_blanks(rest.strip_prefix([')', ']'])?);
    }
    let values = skip_blanks(after_any(rest, &[":=", "="])?);
    let items = match values.strip_prefix(['(', '[']) {
        Some(inside) => list_at(inside).items,
        None => items_of_line(values)?,
    };
    (items.len() == count).then(|| items[position])
}
