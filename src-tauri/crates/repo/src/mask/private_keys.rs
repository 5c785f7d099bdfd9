//! Private keys in PEM form.

use std::ops::Range;

use super::{has_both_cases, has_digit, run};

/// The widths at which OpenSSL, OpenSSH and MIME wrap base64.
const WIDTHS: [usize; 3] = [64, 70, 76];

/// The lines of a key. A hunk may show only its middle, so a full line of base64 is enough.
pub(super) fn lines(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut start, mut in_key) = (0, false);
    for line in text.split_inclusive('\n') {
        if in_key || line.len() >= WIDTHS[0] {
            let (indent, body) = base64_line(line).unwrap_or_default();
            let is_full = WIDTHS.contains(&body.len()) && looks_random(body);
            in_key = is_full || (in_key && is_rest_of_key(body));
            if in_key {
                found.push(start + indent..start + indent + body.len());
            }
        }
        in_key |= line.contains('-') && line.rsplit_once("-----BEGIN ").is_some_and(opens_key);
        start += line.len();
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

fn opens_key((_, label): (&str, &str)) -> bool {
    label.contains("PRIVATE KEY") && !label.contains("-----END")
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
