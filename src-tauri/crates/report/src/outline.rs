//! A comment's Markdown, read back as the lines of text that a person sees.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::{comment::WHAT_CHANGED, wording::word_count};

pub const GITHUB_MARKDOWN: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_TASKLISTS).union(Options::ENABLE_STRIKETHROUGH);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Paragraph,
    Heading,
    Cell,
    /// The first line of an item of an outer list.
    Item,
    UnderItem,
}

#[derive(Debug)]
pub struct Line {
    pub role: Role,
    /// The heading above. Empty for the opening lines.
    pub section: String,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// What shows without opening Details.
    pub visible: Vec<Line>,
    /// The prose inside Details, less its code.
    pub folded: Vec<String>,
    /// From the hidden `areas` marker.
    pub area_count: Option<usize>,
}

impl Outline {
    pub fn of(markdown: &str) -> Self {
        let mut reader = Reader::default();
        Parser::new_ext(markdown, GITHUB_MARKDOWN).for_each(|event| reader.read(event));
        reader.end_line();
        reader.outline
    }

    /// The visible words, less the change summary.
    pub fn length(&self) -> usize {
        let counted = self.visible.iter().filter(|line| line.section != WHAT_CHANGED);
        counted.map(|line| word_count(&line.text)).sum()
    }

    pub fn section(&self, heading: &str) -> impl Iterator<Item = &Line> {
        self.visible.iter().filter(move |line| line.section == heading)
    }

    /// Each item under `heading`: its first line, then the lines under it.
    pub fn items(&self, heading: &str) -> impl Iterator<Item = &[Line]> {
        self.visible
            .chunk_by(|_, next| next.role == Role::UnderItem)
            .filter(move |lines| lines[0].role == Role::Item && lines[0].section == heading)
    }
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    text: String,
    role: Role,
    section: String,
    open_items: usize,
    open_details: usize,
    in_code_block: bool,
}

impl Reader {
    fn read(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) if !self.in_code_block => self.text.push_str(&text),
            Event::Text(code) | Event::Code(code) if self.open_details == 0 => {
                self.text.push_str(&code);
            }
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::Html(html) | Event::InlineHtml(html) => self.read_html(&html),
            Event::Start(Tag::Heading { .. }) => self.role = Role::Heading,
            Event::Start(Tag::TableCell) => self.role = Role::Cell,
            Event::Start(Tag::CodeBlock(_)) => self.in_code_block = true,
            Event::Start(Tag::Item) => {
                self.end_line();
                self.open_items += 1;
                self.role = if self.open_items == 1 { Role::Item } else { Role::UnderItem };
            }
            Event::End(TagEnd::Item) => {
                self.end_line();
                self.open_items -= 1;
                self.reset_role();
            }
            // The table closes the change summary, even when no heading follows.
            Event::End(TagEnd::Table) if self.section == WHAT_CHANGED => {
                self.section = "after the summary".to_owned();
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::TableCell | TagEnd::CodeBlock,
            ) => {
                self.in_code_block = false;
                self.end_line();
            }
            _ => {}
        }
    }

    fn read_html(&mut self, html: &str) {
        if let Some(rest) = html.strip_prefix("<!-- localdost:areas ") {
            self.outline.area_count = rest.split(' ').next().and_then(|count| count.parse().ok());
        }
        let summary = html.split_once("<summary>").and_then(|(_, rest)| rest.split('<').next());
        if let Some(label) = summary {
            let (section, text) = (label.to_owned(), label.to_owned());
            self.outline.visible.push(Line { role: Role::Heading, section, text });
        }
        self.open_details = (self.open_details + html.matches("<details").count())
            .saturating_sub(html.matches("</details>").count());
    }

    fn reset_role(&mut self) {
        self.role = if self.open_items == 0 { Role::Paragraph } else { Role::UnderItem };
    }

    fn end_line(&mut self) {
        let text = self.text.trim().to_owned();
        self.text.clear();
        if self.open_details > 0 {
            self.outline.folded.push(text);
        } else if !text.is_empty() {
            if self.role == Role::Heading {
                self.section.clone_from(&text);
            }
            self.outline.visible.push(Line {
                role: self.role,
                section: self.section.clone(),
                text,
            });
        }
        self.reset_role();
    }
}
