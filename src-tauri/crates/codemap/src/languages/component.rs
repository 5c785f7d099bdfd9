//! Vue and Svelte files: scripts inside markup.

use super::Dialect;
use crate::{Call, FileFacts, Selector, UrlUse, markup, syntax::is_capitalized, urls};

/// Both texts keep every line break of the file, so their line numbers are the file's.
pub struct Parts {
    pub script: String,
    pub markup: String,
    pub dialect: Dialect,
}

pub fn split(text: &str) -> Parts {
    let mut parts =
        Parts { script: String::new(), markup: String::new(), dialect: Dialect::TypeScript };
    let breaks = |text: &str| "\n".repeat(text.matches('\n').count());
    let mut rest = text;
    while let Some((tag_start, start)) = script_tag(rest) {
        let end = rest[start..].find("</script").map_or(rest.len(), |length| start + length);
        if ["tsx\"", "jsx\"", "tsx'", "jsx'"]
            .iter()
            .any(|lang| rest[tag_start..start].contains(lang))
        {
            parts.dialect = Dialect::Tsx;
        }
        parts.markup += &rest[..tag_start];
        parts.markup += &breaks(&rest[tag_start..end]);
        parts.script += &breaks(&rest[..start]);
        parts.script += &rest[start..end];
        parts.script.push(';');
        rest = &rest[end..];
    }
    parts.markup += rest;
    parts
}

/// The scripts with spaces for the markup, so that their byte offsets are the file's too.
pub fn script_in_place(text: &str) -> (Dialect, String) {
    let blank = |markup: &str| -> String {
        markup.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
    };
    let (mut script, mut rest) = (String::new(), text);
    while let Some((_, start)) = script_tag(rest) {
        let end = rest[start..].find("</script").map_or(rest.len(), |length| start + length);
        script += &(blank(&rest[..start]) + &rest[start..end]);
        rest = &rest[end..];
    }
    (split(text).dialect, script)
}

/// Where the next `<script …>` starts and ends. An attribute may hold `>`, as `generics` does.
fn script_tag(text: &str) -> Option<(usize, usize)> {
    let (start, _) = text.match_indices("<script").find(|(at, tag)| {
        text[at + tag.len()..].starts_with(|c: char| c == '>' || c.is_whitespace())
    })?;
    let mut quoted = false;
    let length = text[start..].find(|c: char| {
        quoted ^= c == '"';
        c == '>' && !quoted
    })?;
    Some((start, start + length + 1))
}

pub fn add_markup(text: &str, facts: &mut FileFacts) {
    facts.default_export.get_or_insert_with(|| "default".to_owned());
    for (line, text) in (1..).zip(text.lines()) {
        let selectors = markup::markup_selectors(text).into_iter();
        facts.selectors.extend(selectors.map(|(kind, value)| Selector { kind, value, line }));
        let links =
            markup::attributes(text).filter(|(name, _)| matches!(*name, "href" | "to" | "action"));
        let paths = links.filter_map(|(_, value)| urls::path_of(value));
        facts.urls.extend(paths.map(|path| UrlUse { path, line }));
        let tags = text
            .split('<')
            .skip(1)
            .filter_map(|tag| tag.split(|c: char| !c.is_alphanumeric()).next());
        let components = tags.filter(|tag| is_capitalized(tag));
        facts.calls.extend(components.map(|name| Call { name: name.to_owned(), line }));
    }
}
