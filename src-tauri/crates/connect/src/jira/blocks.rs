//! The little Markdown that a draft uses, read into blocks that Jira's two formats are made from.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

#[derive(Debug, PartialEq)]
pub(super) enum Block {
    Heading(Vec<Span>),
    Paragraph(Vec<Span>),
    List { is_numbered: bool, items: Vec<Vec<Span>> },
    Code { language: String, text: String },
}

/// Never empty, and on one line.
#[derive(Debug, PartialEq)]
pub(super) struct Span {
    pub text: String,
    pub is_code: bool,
    pub link: Option<String>,
}

/// All other markup gives its text, and nested lists become one. No block is empty.
pub(super) fn read(markdown: &str) -> Vec<Block> {
    let mut reader = Reader::default();
    Parser::new(markdown).for_each(|event| reader.take(event));
    reader.end_line();
    reader.blocks
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    line: Vec<Span>,
    link: Option<String>,
    /// Whether each open list is numbered.
    lists: Vec<bool>,
    is_list_new: bool,
    code: Option<(String, String)>,
}

impl Reader {
    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                self.end_line();
                let language = match kind {
                    CodeBlockKind::Fenced(name) => name.to_string(),
                    CodeBlockKind::Indented => String::new(),
                };
                self.code = Some((language, String::new()));
            }
            Event::End(TagEnd::CodeBlock) => {
                let code = self.code.take().filter(|(_, text)| !text.trim().is_empty());
                self.blocks.extend(code.map(|(language, text)| Block::Code {
                    language,
                    text: text.trim_end().to_owned(),
                }));
            }
            Event::Start(Tag::List(first)) => {
                self.end_line();
                self.is_list_new |= self.lists.is_empty();
                self.lists.push(first.is_some());
            }
            Event::End(TagEnd::List(_)) => _ = self.lists.pop(),
            Event::End(TagEnd::Heading(_)) if !self.line.is_empty() => {
                self.blocks.push(Block::Heading(std::mem::take(&mut self.line)));
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock) => self.end_line(),
            Event::Start(Tag::Link { dest_url, .. }) => {
                let is_web = dest_url.starts_with("https://") || dest_url.starts_with("http://");
                self.link = is_web.then(|| dest_url.to_string());
            }
            Event::End(TagEnd::Link) => self.link = None,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => match &mut self.code
            {
                Some((_, code)) => code.push_str(&text),
                None => self.push(&text, false),
            },
            Event::Code(text) => self.push(&text, true),
            Event::HardBreak if self.lists.is_empty() => self.end_line(),
            Event::SoftBreak | Event::HardBreak => self.push(" ", false),
            _ => {}
        }
    }

    fn push(&mut self, text: &str, is_code: bool) {
        let text = text.replace(['\r', '\n'], " ");
        match self.line.last_mut() {
            Some(last) if last.is_code == is_code && last.link == self.link => last.text += &text,
            _ if text.is_empty() => {}
            _ => self.line.push(Span { text, is_code, link: self.link.clone() }),
        }
    }

    fn end_line(&mut self) {
        if self.line.is_empty() {
            return;
        }
        let line = std::mem::take(&mut self.line);
        match (self.lists.first(), self.blocks.last_mut()) {
            (None, _) => self.blocks.push(Block::Paragraph(line)),
            (Some(_), Some(Block::List { items, .. })) if !self.is_list_new => items.push(line),
            (Some(&is_numbered), _) => {
                self.blocks.push(Block::List { is_numbered, items: vec![line] })
            }
        }
        self.is_list_new = false;
    }
}
