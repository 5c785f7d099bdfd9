//! Walks an XML report without building its tree. A document's own entities are never expanded.

use std::{borrow::Cow, sync::LazyLock};

use localdost_domain::decode_text;
use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};
use regex::{Captures, Regex};

use super::{LONGEST_TEXT, printable};

const DEEPEST: usize = 100;

pub(super) enum Node<'a> {
    Open(&'a Element<'a>),
    Text(&'a str),
    Close(&'a str),
}

pub(super) struct Element<'a> {
    /// Without its namespace prefix.
    pub name: &'a str,
    attributes: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Element<'a> {
    fn new(start: &'a BytesStart<'a>) -> Result<Self, String> {
        let name = start.local_name().into_inner();
        let mut all = start.attributes();
        let attributes = all.with_checks(false).map(|it| it.map(|it| (it.key.0, it.value)));
        let attributes = attributes.collect::<Result<_, _>>();
        let broken = |_| format!("<{name}> has an attribute that is not written as name=\"value\"");
        Ok(Self { name, attributes: attributes.map_err(broken)? })
    }

    /// Empty when there is none.
    pub fn get(&self, name: &str) -> String {
        static REFERENCE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("&#?[0-9A-Za-z]+;").expect("a valid pattern"));
        let Some((_, raw)) = self.attributes.iter().find(|(key, _)| *key == name) else {
            return String::new();
        };
        let raw = &raw[..raw.floor_char_boundary(LONGEST_TEXT)];
        printable(&REFERENCE.replace_all(raw, |it: &Captures<'_>| resolve(&it[0]).into_owned()))
    }
}

/// A reference that XML does not define stays as it is written.
fn resolve(reference: &str) -> Cow<'_, str> {
    unescape(reference).unwrap_or(Cow::Borrowed(reference))
}

/// XML names its own encoding.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = decode_text(bytes);
    let declared = match Reader::from_str(&text).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // .NET often declares UTF-16 over UTF-8. A file that is in UTF-16 has a byte order mark.
    declared.map_or(text, |encoding| encoding.output_encoding().decode(bytes).0)
}

/// The names of the elements as they open, up to the first fault.
pub(super) fn element_names(text: &str) -> impl Iterator<Item = String> {
    let mut reader = Reader::from_str(text);
    std::iter::from_fn(move || {
        loop {
            match reader.read_event().ok()? {
                Event::Start(start) | Event::Empty(start) => {
                    return Some(start.local_name().into_inner().to_owned());
                }
                Event::Eof => return None,
                _ => {}
            }
        }
    })
}

/// `visit` refuses a node with a phrase. The error is a sentence that also names the line.
pub(super) fn walk(
    text: &str,
    mut visit: impl FnMut(Node<'_>) -> Result<(), String>,
) -> Result<(), String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let at = |position: u64, problem: String| {
        let before = text.bytes().take(position as usize);
        format!("Line {}: {problem}.", 1 + before.filter(|byte| *byte == b'\n').count())
    };
    let (mut open, mut has_root) = (Vec::new(), false);
    loop {
        let position = reader.buffer_position();
        let event = reader.read_event().map_err(|error| {
            at(reader.error_position().max(position), format!("the XML is broken ({error})"))
        })?;
        let visited = match &event {
            Event::Start(_) if open.len() == DEEPEST => {
                Err(format!("elements nest more than {DEEPEST} deep"))
            }
            Event::Start(start) => Element::new(start).and_then(|element| {
                has_root = true;
                open.push(element.name.to_owned());
                visit(Node::Open(&element))
            }),
            Event::End(_) => visit(Node::Close(&open.pop().unwrap_or_default())),
            Event::Text(text) => visit(Node::Text(text)),
            Event::CData(text) => visit(Node::Text(text)),
            Event::GeneralRef(name) => visit(Node::Text(&resolve(&format!("&{};", &**name)))),
            Event::Eof => match open.last() {
                Some(name) => Err(format!("the file ends inside <{name}>, so it was cut short")),
                None if has_root => return Ok(()),
                None if text.trim().is_empty() => return Err("The file is empty.".to_owned()),
                None => return Err("The file holds no XML.".to_owned()),
            },
            _ => Ok(()),
        };
        visited.map_err(|problem| at(position, problem))?;
    }
}
