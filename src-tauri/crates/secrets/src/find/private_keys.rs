//! Private keys in PEM form.

use std::ops::Range;

use super::{
    run,
    values::{has_both_cases, has_digit},
};

/// The widths at which OpenSSL, OpenSSH and MIME wrap base64.
const WIDTHS: [usize; 3] = [64, 70, 76];
/// No key is longer. More is a picture or an archive.
const MOST_LINES_WITH_NO_LABEL: usize = 100;

/// The lines of a key. A hunk may show only its middle, so a full line of base64 is enough.
pub(super) fn lines(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut start, mut in_key, mut in_public_block) = (0, false, false);
    for line in text.split_inclusive('\n') {
        if !in_public_block && (in_key || line.len() >= WIDTHS[0]) {
            let (indent, body) = base64_line(line).unwrap_or_default();
            let is_full = WIDTHS.contains(&body.len()) && looks_random(body);
            in_key = is_full || (in_key && is_rest_of_key(body));
            if in_key {
                found.push(start + indent..start + indent + body.len());
            }
        }
        if line.contains("-----") {
            let label = line.rsplit_once("-----BEGIN ").map(|(_, label)| label);
            let label = label.filter(|label| !label.contains("-----END"));
            in_key = label.is_some_and(|label| label.contains("PRIVATE KEY"));
            in_public_block = label.is_some() && !in_key;
        }
        start += line.len();
    }
    if found.len() > MOST_LINES_WITH_NO_LABEL && !text.contains("PRIVATE KEY") {
        found.clear();
    }
    found
}

/// A key in one string, with `\n` or spaces for its line ends.
pub(super) fn on_one_line(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    text[..hit.start].ends_with("PRIVATE ").then_some(())?;
    let body = run(&text[hit.end..], |c| is_base64(c) || c == '\\' || c == ' ');
    let has_key = body.split([' ', '\\']).any(|part| part.len() >= 16 && has_both_cases(part));
    has_key.then_some(hit.end..hit.end + body.len())
}

/// A line that holds only base64, bare or as a string in source code, and where that starts.
fn base64_line(line: &str) -> Option<(usize, &str)> {
    let inner = line.trim_start_matches([' ', '\t', '#', '*']);
    let inner = inner.strip_prefix("+ ").or_else(|| inner.strip_prefix("// ")).unwrap_or(inner);
    let inner = inner.strip_prefix("b\"").unwrap_or(inner).trim_start_matches(['"', '\'', '`']);
    let body = run(inner, is_base64);
    let after = inner[body.len()..].trim_start_matches("\\r").trim_start_matches("\\n");
    let is_alone = after.chars().all(|c| c.is_whitespace() || "\"'`+,;.)\\".contains(c));
    is_alone.then_some((line.len() - inner.len(), body))
}

fn is_rest_of_key(body: &str) -> bool {
    body.ends_with('=') || (body.len() >= 4 && body.contains(char::is_uppercase))
}

/// Unlike a long name or a path, random text has about as many capitals as small letters.
fn looks_random(body: &str) -> bool {
    let capitals = body.matches(char::is_uppercase).count();
    has_both_cases(body) && (capitals * 3 > body.len() || (has_digit(body) && capitals >= 14))
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=".contains(c)
}
