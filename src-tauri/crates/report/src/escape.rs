//! Untrusted text on its way into Markdown or a terminal, where it must stay text.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// Shows control characters, line ends included, and those that reorder or hide text.
/// A tab becomes four spaces.
pub fn terminal_safe(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => safe.push_str("    "),
            _ if c.is_control() || is_invisible(c) => safe.extend(c.escape_default()),
            _ => safe.push(c),
        }
    }
    safe
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Plain text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    terminal_safe(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Markdown that reads as `text` in a paragraph, a list item or a table cell.
pub fn text(text: &str) -> String {
    let line = without_markers(one_line(text));
    let mut markdown = String::with_capacity(line.len() + 8);
    let mut rest = line.as_str();
    while !rest.is_empty() {
        let run = &rest[..rest.find(|c| !is_address_char(c)).unwrap_or(rest.len())];
        let address = run.trim_end_matches(['.', '?']);
        let taken = if run.is_empty() { rest.ceil_char_boundary(1) } else { run.len() };
        if github_would_link(address) {
            // GitHub finds mentions and addresses after it undoes backslashes, but never in code.
            markdown.extend(["`", address, "`", &run[address.len()..]]);
        } else {
            push_escaped(&mut markdown, &rest[..taken]);
        }
        rest = &rest[taken..];
    }
    if let Some(at) = block_opener(&markdown) {
        markdown.insert(at, '\\');
    }
    markdown
}

/// As [`text`], but its lines, their indents and its paragraphs stay.
pub fn prose(words: &str) -> String {
    const LINE_BREAK: &str = "  \n";
    const NO_BREAK_SPACE: &str = "\u{a0}";
    let indented = |line: &&str| {
        // Plain spaces would be dropped, or would open a code block.
        let indent = line.chars().take_while(|c| c.is_whitespace()).count();
        NO_BREAK_SPACE.repeat(indent) + &text(line)
    };
    let lines: Vec<&str> = words.trim().lines().collect();
    let paragraphs: Vec<String> = lines
        .split(|line| line.trim().is_empty())
        .filter(|paragraph| !paragraph.is_empty())
        .map(|paragraph| paragraph.iter().map(indented).collect::<Vec<_>>().join(LINE_BREAK))
        .collect();
    paragraphs.join("\n\n")
}

fn is_address_char(c: char) -> bool {
    c.is_alphanumeric() || "@#:/._-+%?=&".contains(c)
}

fn github_would_link(run: &str) -> bool {
    let before = |mark: &str, next: fn(char) -> bool| {
        run.match_indices(mark).any(|(at, _)| run[at + mark.len()..].starts_with(next))
    };
    run.contains(['@', '#', ':', '.', '-'])
        && (before("@", |_| true)
            || before("#", |c| c.is_ascii_digit())
            || before("GH-", |c| c.is_ascii_digit())
            || run.contains("://")
            || run.to_ascii_lowercase().contains("www."))
}

fn push_escaped(markdown: &mut String, run: &str) {
    for (at, c) in run.char_indices() {
        let after = &run[at + c.len_utf8()..];
        let special = match c {
            '\\' | '`' | '*' | '~' | '[' | ']' | '<' | '|' => true,
            '_' => {
                !(run[..at].ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '&' => !after.is_empty(),
            _ => false,
        };
        if special {
            markdown.push('\\');
        }
        markdown.push(c);
    }
}

/// Where the character is that would make this line a heading, a quote, a list or a rule.
fn block_opener(line: &str) -> Option<usize> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let opens = match line.as_bytes()[digits..] {
        [b'#' | b'>' | b'-' | b'+' | b'=' | b':', ..] => digits == 0,
        [b'.' | b')'] | [b'.' | b')', b' ', ..] => digits > 0,
        _ => false,
    };
    opens.then_some(digits)
}

/// Markers are looked for in the raw comment, where neither a backslash nor a fence hides one.
fn without_markers(text: String) -> String {
    if text.contains("<!--") && text.contains("localdost:") {
        text.replace("<!--", "<! --")
    } else {
        text
    }
}

fn backticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A code span. Not for a table cell, which a `|` ends even inside code.
pub fn code(text: &str) -> String {
    let text = without_markers(terminal_safe(text));
    if text.trim().is_empty() {
        return "(empty)".to_owned();
    }
    let ticks = backticks_around(&text, 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A fenced block, to stand at the start of a line.
pub fn fence(language: &'static str, lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<String> = lines.map(|line| terminal_safe(&line)).collect();
    let body = without_markers(lines.join("\n"));
    let ticks = backticks_around(&body, 3);
    format!("{ticks}{language}\n{body}\n{ticks}")
}

/// A hidden marker, such as `<!-- localdost:check total-1a2b -->`.
pub fn marker(kind: &'static str, id: &str) -> String {
    let id: String =
        id.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').take(100).collect();
    format!("<!-- localdost:{kind} {id} -->")
}

/// A link, when `url` is a web address of a sane length.
pub fn link(label: &'static str, url: &str) -> Option<String> {
    linked(label, url)
}

/// As [`link`], with a label that others wrote.
pub fn link_as(label: &str, url: &str) -> Option<String> {
    linked(&text(label), url)
}

fn linked(label: &str, url: &str) -> Option<String> {
    const ENDS_A_LINK: &AsciiSet =
        &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'`');
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    (is_web && url.len() <= 2000)
        .then(|| format!("[{label}]({})", utf8_percent_encode(url, ENDS_A_LINK)))
}
