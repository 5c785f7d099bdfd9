//! Values with no quotes. In a settings file a bare word is data, and in code it is a name.

use super::{
    Format, QUOTES, after_any,
    literals::{is_in_text, string_at},
    names::Kind,
    run, skip_blanks, skip_space,
    values::{class_changes, has_digit, is_long_random_word, is_odd_secret, is_secret},
    window,
};

pub(super) struct Assignment<'a> {
    /// The line up to the name.
    pub before: &'a str,
    pub name: &'a str,
    /// No space stands on either side of the operator.
    pub is_tight: bool,
    pub operator: &'static str,
    /// All text after the operator.
    pub rest: &'a str,
}

pub(super) fn value<'a>(
    assignment: &Assignment<'a>,
    kind: Kind,
    format: Format,
) -> Option<&'a str> {
    let rest = skip_blanks(assignment.rest);
    if !matches!(assignment.operator, "=" | ":" | ":=" | "?=") || string_at(rest).is_some() {
        return None;
    }
    let is_variable =
        assignment.is_tight && assignment.operator == "=" && is_shouted(assignment.name);
    match format {
        Format::Code if !is_in_text(assignment.before) => {
            // This may be a line of a string that spans lines.
            word(rest).filter(|word| is_no_name(word) && is_secret(word, kind))
        }
        Format::Settings if starts_line(assignment.before) => setting(assignment, kind),
        Format::Unknown if starts_line(assignment.before) && is_variable => {
            setting(assignment, kind).filter(|value| !value.ends_with([')', ']', ',', ';']))
        }
        Format::Unknown if rest.starts_with(['|', '>']) => below(assignment, kind),
        _ => in_running_text(assignment, kind),
    }
}

/// A word of a command line. `None` for one that is empty or holds code.
pub(super) fn word(text: &str) -> Option<&str> {
    let belongs = |c: char| !c.is_whitespace() && !QUOTES.contains(&c) && !"&;\\".contains(c);
    let start = run(window(text), belongs);
    let is_code = start.contains(['(', ')', '[', '{', '}', '<', '>', ',', '|']);
    (!start.is_empty() && !is_code).then(|| whole(text, start, belongs))
}

/// A word that fills the window is read on only if it is likely to be masked, and so to be skipped.
fn whole<'a>(text: &'a str, start: &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let is_cut = start.len() == window(text).len();
    if is_cut && is_secret(start, Kind::Key) { run(text, belongs) } else { start }
}

/// The value of a line of env, ini, properties or YAML, in which any mark may stand.
fn setting<'a>(assignment: &Assignment<'a>, kind: Kind) -> Option<&'a str> {
    let rest = skip_blanks(assignment.rest);
    let line = run(window(rest), |c| c != '\n' && c != '\r');
    let is_yaml = assignment.operator == ":";
    if is_yaml && (line.is_empty() || line.starts_with(['|', '>'])) {
        return below(assignment, kind);
    }
    // An alias, an anchor, a tag or a comment.
    if line.starts_with('#') || (is_yaml && line.starts_with(['*', '&', '!'])) {
        return None;
    }
    if let Some(slot) = line.strip_prefix("${") {
        let default = slot.split_once('}')?.0.split_once(':')?.1.trim_start_matches(['-', '=']);
        return (!default.starts_with('?') && is_secret(default, kind)).then_some(default);
    }
    let line = line.split(" #").next()?.trim_end();
    let value = if assignment.is_tight || !line.contains(' ') {
        let belongs = |c: char| !c.is_whitespace();
        whole(rest, run(line, belongs), belongs)
    } else {
        line
    };
    let is_quoted_entry = assignment.before.ends_with(QUOTES);
    let value = if is_quoted_entry { value.trim_end_matches(['"', '\'', ',']) } else { value };
    is_secret(value, kind).then_some(value)
}

/// A value of YAML that starts on the next line, as a block does.
fn below<'a>(assignment: &Assignment<'a>, kind: Kind) -> Option<&'a str> {
    let header = run(window(assignment.rest), |c| " |>+-\r".contains(c));
    let next_line = assignment.rest[header.len()..].strip_prefix('\n')?;
    let content = skip_space(next_line);
    let is_indented = next_line.len() - content.len() > assignment.before.len();
    let value = run(content, |c| c != '\n').trim_end();
    let is_structure = value.contains(": ")
        || value.ends_with(':')
        || after_any(value, &["- ", "#", "\"", "'", "!"]).is_some();
    (is_indented && !is_structure && is_secret(value, kind)).then_some(value)
}

/// In a query string, a connection string, a log or a scrap of code, the value must look like data.
fn in_running_text<'a>(assignment: &Assignment<'a>, kind: Kind) -> Option<&'a str> {
    let rest = skip_blanks(assignment.rest);
    let first_item = run(window(rest), |c| !",)}<".contains(c));
    if let Some(item) = word(first_item).filter(|item| is_no_name(item)) {
        return is_secret(item, kind).then(|| word(rest).unwrap_or(item));
    }
    let value = word(rest)?;
    let rest_of_line = run(window(&rest[value.len()..]), |c| c != '\n').trim();
    let ends_line = rest_of_line.is_empty() || rest_of_line.starts_with('#');
    let is_parameter = assignment.is_tight && assignment.operator == "=";
    if is_name_in_code(value) || !(is_parameter || ends_line) {
        return None;
    }
    let is_in_settings =
        assignment.before.ends_with([';', '?', '&']) || assignment.name.starts_with("--");
    let is_variable = is_shouted(assignment.name) && (is_parameter || assignment.operator == ":");
    if is_variable || (is_parameter && is_in_settings) {
        return is_secret(value, kind).then_some(value);
    }
    let is_number = !is_parameter && value.chars().all(|c| c.is_ascii_digit());
    (!is_number && is_odd_secret(value, kind)).then_some(value)
}

/// A name such as `EcKeyRfc5915Der` looks random too, but less so.
fn is_no_name(word: &str) -> bool {
    is_long_random_word(word) && class_changes(window(word)) * 7 >= window(word).len() * 2
}

fn is_name_in_code(value: &str) -> bool {
    let is_member = value.contains('.')
        && value.split('.').all(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
    let is_constant = is_shouted(value) && value.contains('_') && !has_digit(value);
    is_member
        || is_constant
        || value.contains("::")
        || value.starts_with([':', '!', '*', '@', '='])
        || value.ends_with(':')
}

pub(super) fn is_shouted(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// Whether only a keyword, a list's dash or the start of a dotted name stands before the name.
fn starts_line(before: &str) -> bool {
    let mut lead = before.trim_start();
    while let Some(rest) = after_any(lead, &["export ", "ENV ", "ARG ", "- ", "\"", "'"]) {
        lead = rest.trim_start();
    }
    let is_path = lead.ends_with(['.', ':']) && !lead.contains([' ', '=', '?']);
    lead.is_empty() || is_path
}
