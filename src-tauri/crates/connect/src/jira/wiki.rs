//! Wiki markup, which Jira Data Center takes and gives for rich text.

use super::blocks::{self, Block, Span};

/// These open a link, a mention, a macro, a picture, a table or a style.
const MARKUP: &str = "{}[]!|*_+^~?-#";

pub(super) fn from_markdown(markdown: &str) -> String {
    blocks::read(markdown).iter().map(block).collect::<Vec<_>>().join("\n\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(line) => format!("h3. {}", spans(line)),
        Block::Paragraph(line) => {
            let text = spans(line);
            let opens_a_block = matches!(
                text.trim_start().as_bytes(),
                [b'h', b'1'..=b'6', b'.', ..] | [b'b', b'q', b'.', ..]
            );
            if opens_a_block { text.replacen('.', "&#46;", 1) } else { text }
        }
        Block::List { is_numbered, items } => {
            let mark = if *is_numbered { '#' } else { '*' };
            let items: Vec<_> = items.iter().map(|it| format!("{mark} {}", spans(it))).collect();
            items.join("\n")
        }
        // Nothing can be escaped in there, so a space keeps the text from ending the block.
        Block::Code { text, .. } => {
            let pieces = text.split('{').enumerate().map(|(at, piece)| {
                let is_end = piece.get(..8).is_some_and(|it| it.eq_ignore_ascii_case("noformat"));
                if at > 0 && is_end { format!(" {piece}") } else { piece.to_owned() }
            });
            format!("{{noformat}}\n{}\n{{noformat}}", pieces.collect::<Vec<_>>().join("{"))
        }
    }
}

fn spans(line: &[Span]) -> String {
    let span = |Span { text, is_code, link }: &Span| match link {
        Some(url) if !url.contains(['|', '[', ']', ' ']) => format!("[{}|{url}]", escaped(text)),
        _ if *is_code && !text.trim().is_empty() => format!("{{{{{}}}}}", escaped(text.trim())),
        _ => escaped(text),
    };
    line.iter().map(span).collect()
}

/// A `-` or a `_` inside a word is no markup, and stays whole for Jira's search.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for (at, c) in text.char_indices() {
        let is_inside_a_word = matches!(c, '-' | '_')
            && text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric);
        match c {
            // Two backslashes would be a line break.
            '\\' => safe.push_str("&#92;"),
            _ if MARKUP.contains(c) && !is_inside_a_word => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}

/// Near enough for matching and for a prompt.
pub(super) fn to_text(wiki: &str) -> String {
    let mut text = String::new();
    let mut chars = wiki.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.peek().copied()) {
            ('\\', Some(next)) if MARKUP.contains(next) => text.extend(chars.next()),
            ('{' | '}', Some(next)) if next == c => {
                chars.next();
                text.push('`');
            }
            _ => text.push(c),
        }
    }
    text.replace("&#92;", "\\")
}
