//! The selectors that a line of markup offers, in any template language.

use crate::SelectorKind;

/// Test ids, ids, classes, names, labels and placeholders, and the text of a button, link, label
/// or heading. Values that a template computes are left out.
pub fn markup_selectors(line: &str) -> Vec<(SelectorKind, String)> {
    let mut found = Vec::new();
    for (name, value) in attributes(line) {
        found.extend(attribute_selectors(name, value));
    }
    let mut in_named_element = false;
    let mut pieces = line.split('<').skip(1).peekable();
    while let Some(piece) = pieces.next() {
        let tag = piece.split([' ', '\t', '>']).next().unwrap_or(piece);
        match tag.strip_prefix('/') {
            Some(closed) => in_named_element &= !is_named_by_text(closed),
            None => in_named_element |= is_named_by_text(tag),
        }
        // The last `>`, since an attribute may hold an arrow function.
        if let Some((inside, text)) = piece.rsplit_once('>') {
            in_named_element &= !(inside.ends_with('/') && is_named_by_text(tag));
            // `Array<Link> = []` is a type: text is followed by another tag.
            if in_named_element && pieces.peek().is_some() && !inside.ends_with('=') {
                found.extend(text_selector(text));
            }
        }
    }
    found
}

/// Each `name="value"` and `name={"value"}`.
pub fn attributes(line: &str) -> impl Iterator<Item = (&str, &str)> {
    line.match_indices('=').filter_map(|(at, _)| {
        let before = &line[..at];
        let rest = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        // Anything else makes it a binding such as `:id`, or code such as `f(id="x")`.
        let stands_alone = rest.is_empty() || rest.ends_with([' ', '\t']);
        if !stands_alone || rest.trim_end().ends_with([',', '(']) {
            return None;
        }
        let value = line[at + 1..].strip_prefix('{').unwrap_or(&line[at + 1..]);
        let quote = value.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
        let (value, after) = value[1..].split_once(quote)?;
        (!after.starts_with([',', ';', ')'])).then_some((&before[rest.len()..], value))
    })
}

pub fn attribute_kind(name: &str) -> Option<SelectorKind> {
    Some(match name {
        "data-testid" | "data-test-id" | "data-test" | "data-cy" | "data-qa" | "testID" => {
            SelectorKind::TestId
        }
        "id" => SelectorKind::Id,
        "class" | "className" => SelectorKind::Class,
        "name" => SelectorKind::Name,
        "aria-label" => SelectorKind::Label,
        "placeholder" => SelectorKind::Placeholder,
        _ => return None,
    })
}

pub fn attribute_selectors(name: &str, value: &str) -> Vec<(SelectorKind, String)> {
    match attribute_kind(name) {
        Some(SelectorKind::Class) => {
            let fixed = without_expressions(value);
            let classes = fixed.split_whitespace().filter(|class| !is_computed(class));
            classes.map(|class| (SelectorKind::Class, class.to_owned())).collect()
        }
        Some(kind) if !is_computed(value) && !value.trim().is_empty() => {
            vec![(kind, value.trim().to_owned())]
        }
        _ => Vec::new(),
    }
}

/// Elements that a test finds by what they say.
pub fn is_named_by_text(tag: &str) -> bool {
    matches!(tag, "a" | "button" | "label" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
        || ["Button", "Link", "Label", "Heading", "-button", "-btn", "-link"]
            .iter()
            .any(|end| tag.ends_with(end))
}

pub fn text_selector(text: &str) -> Option<(SelectorKind, String)> {
    let is_text = text.contains(char::is_alphabetic) && !is_computed(text) && !text.contains('=');
    is_text.then(|| (SelectorKind::Text, text.split_whitespace().collect::<Vec<_>>().join(" ")))
}

fn is_computed(value: &str) -> bool {
    value.contains(['{', '}', '<'])
}

/// Leaves only the opening mark of each `{…}` and `<…>`.
fn without_expressions(value: &str) -> String {
    let mut depth = 0_usize;
    let outside = |c: &char| {
        let was_outside = depth == 0;
        match c {
            '{' | '<' => depth += 1,
            '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside
    };
    value.chars().filter(outside).collect()
}
