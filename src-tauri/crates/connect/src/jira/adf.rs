//! The Atlassian Document Format, which Jira Cloud takes and gives for rich text.

use serde_json::{Value, json};

use super::blocks::{self, Block, Span};

pub(super) fn from_markdown(markdown: &str) -> Value {
    document(blocks::read(markdown).iter().map(block).collect())
}

/// A paragraph for each line.
pub(super) fn from_text(text: &str) -> Value {
    let lines = text.lines().filter(|line| !line.is_empty());
    let span = |line: &str| Span { text: line.to_owned(), is_code: false, link: None };
    document(lines.map(|line| paragraph(&[span(line)])).collect())
}

fn document(content: Vec<Value>) -> Value {
    json!({ "version": 1, "type": "doc", "content": content })
}

fn block(block: &Block) -> Value {
    match block {
        Block::Heading(line) => {
            json!({ "type": "heading", "attrs": { "level": 3 }, "content": spans(line) })
        }
        Block::Paragraph(line) => paragraph(line),
        Block::List { is_numbered, items } => {
            let item =
                |line: &Vec<Span>| json!({ "type": "listItem", "content": [paragraph(line)] });
            let kind = if *is_numbered { "orderedList" } else { "bulletList" };
            json!({ "type": kind, "content": items.iter().map(item).collect::<Value>() })
        }
        Block::Code { language, text } => json!({
            "type": "codeBlock",
            "attrs": { "language": if language == "diff" { "diff" } else { "text" } },
            "content": [{ "type": "text", "text": text }],
        }),
    }
}

fn paragraph(line: &[Span]) -> Value {
    json!({ "type": "paragraph", "content": spans(line) })
}

fn spans(line: &[Span]) -> Value {
    let span = |Span { text, is_code, link }: &Span| {
        let mut node = json!({ "type": "text", "text": text });
        match link {
            Some(href) => node["marks"] = json!([{ "type": "link", "attrs": { "href": href } }]),
            None if *is_code => node["marks"] = json!([{ "type": "code" }]),
            None => {}
        }
        node
    };
    line.iter().map(span).collect()
}

/// Its words, with a line for each block and the address after each link.
pub(super) fn to_text(node: &Value) -> String {
    let attribute = |name: &str| node["attrs"][name].as_str();
    if let Some(text) = node["text"].as_str() {
        let marks = node["marks"].as_array().into_iter().flatten();
        let links =
            marks.filter_map(|mark| mark["attrs"]["href"].as_str()).filter(|it| *it != text);
        return links.fold(text.to_owned(), |text, link| format!("{text} ({link})"));
    }
    let Some(children) = node["content"].as_array() else {
        return attribute("text").or(attribute("url")).unwrap_or("\n").to_owned();
    };
    let inner: String = children.iter().map(to_text).collect();
    if inner.ends_with('\n') { inner } else { inner + "\n" }
}
