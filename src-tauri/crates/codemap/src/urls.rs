//! Which string literals name a URL path.

use crate::syntax::Node;

const SYSTEM_FOLDERS: [&str; 9] =
    ["tmp", "usr", "etc", "var", "dev", "proc", "bin", "opt", "Users"];

/// The path of a URL, with `*` for each placeholder. `None` for any other text.
pub fn path_of(literal: &str) -> Option<String> {
    let text = with_wildcards(literal);
    let text = text.split(['?', '#']).next()?;
    let path = match text.split_once("://") {
        Some(("http" | "https" | "ws" | "wss" | "*", rest)) => &rest[rest.find('/')?..],
        Some(_) => return None,
        // A leading interpolation is the base URL.
        None => text.trim_start_matches('*'),
    };
    let first = path.strip_prefix('/')?.split('/').next()?;
    let is_url = path.chars().all(|c| c.is_alphanumeric() || "/*-_.~:@%+=,".contains(c))
        && (path.contains(char::is_alphabetic) || literal.ends_with('/') && path == "/")
        && !["//", "**", "/*."].iter().any(|mark| path.contains(mark))
        && !first.starts_with('.')
        && !SYSTEM_FOLDERS.contains(&first);
    is_url.then(|| path.to_owned())
}

/// Whether a literal is where a call or a link goes. A lone `/` is otherwise just a separator.
pub fn visits(literal: Node) -> bool {
    let before = literal.text_before().trim_end();
    ["goto(", "visit(", "get(", "Get(", "fetch(", "navigate(", "redirect(", "href=", "to="]
        .iter()
        .any(|start| before.ends_with(start))
}

/// Replaces the placeholders of format strings: `{id}`, `${id}` and `%d`.
fn with_wildcards(literal: &str) -> String {
    let mut text = String::with_capacity(literal.len());
    let mut depth = 0_usize;
    let mut chars = literal.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '$' if chars.peek() == Some(&'{') => {}
            '{' => {
                text.extend((depth == 0).then_some('*'));
                depth += 1;
            }
            '}' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '%' if chars.next_if(|verb| "sdv".contains(*verb)).is_some() => text.push('*'),
            _ => text.push(c),
        }
    }
    text
}
