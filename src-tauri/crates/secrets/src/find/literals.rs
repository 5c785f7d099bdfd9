//! String literals, and the expressions that hold them, in the syntax that most languages share.

use super::{after_any, run, skip_blanks, skip_space, window};

pub(crate) const QUOTES: [char; 3] = ['"', '\'', '`'];
/// Longest first. The escaped ones open a string inside another string.
const OPENERS: [&str; 7] = ["\"\"\"", "'''", "\\\"", "\\'", "\"", "'", "`"];
/// At the end of a line, or at the start of the next, these say that an expression goes on.
const JOINERS: [&str; 4] = ["||", "?", "\\", ".unwrap_or"];

pub(super) struct Literal<'a> {
    pub value: &'a str,
    /// All text after its closing quote.
    pub after: &'a str,
}

/// A literal in an expression.
pub(super) struct Operand<'a> {
    /// The code since the start of the expression, or since the literal before it.
    pub lead: &'a str,
    pub value: &'a str,
}

/// The literal that the text starts with. One that was cut off ends with its line.
pub(super) fn string_at(text: &str) -> Option<Literal<'_>> {
    // As in `b'…'`, `@"…"` and `r#"…"#`.
    let prefix = run(&text[..text.floor_char_boundary(3)], |c| "bBrRuUfLN@#".contains(c));
    let text = &text[prefix.len()..];
    let quote = OPENERS.into_iter().find(|quote| text.starts_with(quote))?;
    let body = &text[quote.len()..];
    let body = if quote.len() == 3 { skip_space(body) } else { body };
    let mut characters = body.char_indices();
    while let Some((offset, character)) = characters.next() {
        if let Some(after) = body[offset..].strip_prefix(quote) {
            return Some(Literal { value: &body[..offset], after });
        } else if character == '\n' || character == '\r' {
            return Some(Literal { value: &body[..offset], after: &body[offset..] });
        } else if character == '\\' && !body[offset + 1..].starts_with(['\n', '\r']) {
            characters.next();
        }
    }
    Some(Literal { value: body, after: &body[body.len()..] })
}

/// The literals of the expression that the text starts with.
pub(super) fn operands(text: &str) -> Vec<Operand<'_>> {
    operands_until(text, &[',', ';'])
}

/// The literals of a call's arguments. The text starts behind the opening bracket.
pub(super) fn arguments(text: &str) -> Vec<Operand<'_>> {
    operands_until(text, &[';'])
}

fn operands_until<'a>(text: &'a str, ends: &[char]) -> Vec<Operand<'a>> {
    let is_argument_list = !ends.contains(&',');
    let limit = window(text).len();
    let mut operands = Vec::new();
    let (mut offset, mut lead_start, mut depth) = (0, 0, 0_u32);
    let mut previous = ' ';
    while offset < limit
        && let Some(character) = text[offset..].chars().next()
    {
        let rest = &text[offset..];
        let lead = &text[lead_start..offset];
        if !previous.is_alphanumeric()
            && let Some(literal) = string_at(rest)
        {
            operands.push(Operand { lead, value: literal.value });
            offset = text.len() - literal.after.len();
            (lead_start, previous) = (offset, '"');
            continue;
        }
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            '\n' if depth == 0 && !is_argument_list && !goes_on(lead, &rest[1..]) => break,
            _ if depth == 0 && ends.contains(&character) => break,
            _ => {}
        }
        previous = character;
        offset += character.len_utf8();
    }
    operands
}

/// Expressions with commas between them.
pub(super) struct List<'a> {
    pub items: Vec<&'a str>,
    /// All text after the list's closing bracket.
    pub after: &'a str,
}

/// The text starts behind the opening bracket.
pub(super) fn list_at(text: &str) -> List<'_> {
    let (items, end) = items_until(text, &[';']);
    List { items, after: text[end..].strip_prefix([')', ']']).unwrap_or_default() }
}

/// A list with no brackets. `None` when it is part of a longer list of arguments, as a closing
/// bracket or a further `=` shows.
pub(super) fn items_of_line(text: &str) -> Option<Vec<&str>> {
    let (items, end) = items_until(text, &[';', '\n', '#', '=']);
    (!text[end..].starts_with([')', ']', '='])).then_some(items)
}

/// Also gives the offset at which the list ends.
fn items_until<'a>(text: &'a str, ends: &[char]) -> (Vec<&'a str>, usize) {
    const LONGEST_LIST: usize = 2_048;
    const DEEPEST_NESTING: u32 = 8;
    let text = &text[..text.floor_char_boundary(LONGEST_LIST)];
    let mut items = Vec::new();
    let (mut offset, mut item_start, mut depth) = (0, 0, 0_u32);
    while let Some(character) = text[offset..].chars().next() {
        if (QUOTES.contains(&character) || character == '\\')
            && let Some(literal) = string_at(&text[offset..])
        {
            offset = text.len() - literal.after.len();
            continue;
        }
        match character {
            _ if depth > DEEPEST_NESTING => break,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => {
                items.push(text[item_start..offset].trim());
                item_start = offset + 1;
            }
            _ if depth == 0 && ends.contains(&character) => break,
            _ => {}
        }
        offset += character.len_utf8();
    }
    items.extend(Some(text[item_start..offset].trim()).filter(|item| !item.is_empty()));
    (items, offset)
}

fn goes_on(line: &str, next_line: &str) -> bool {
    let line = line.trim_end();
    let next_line = skip_blanks(next_line);
    JOINERS.iter().any(|joiner| line.ends_with(joiner) || next_line.starts_with(joiner))
}

/// Whether the end of this line is inside a string or a comment.
pub(super) fn is_in_text(line: &str) -> bool {
    let mut open_quote = None;
    for (offset, character) in line.char_indices() {
        match open_quote {
            Some(quote) if quote == character => open_quote = None,
            Some(_) => {}
            None if QUOTES.contains(&character) => open_quote = Some(character),
            None if after_any(&line[offset..], &["//", "/*", "# ", "-- "]).is_some() => {
                return true;
            }
            None => {}
        }
    }
    open_quote.is_some()
}
