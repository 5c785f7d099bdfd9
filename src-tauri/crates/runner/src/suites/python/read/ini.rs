//! The dialect of Python's `configparser`, where an indented line continues a value.

use serde_json::{Value, json};

/// An object of sections, each an object of strings.
pub fn parse(text: &str) -> Value {
    let mut sections = json!({});
    let (mut section, mut key) = ("", None);
    for line in text.lines() {
        let content = line.trim();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if let Some(key) = key.filter(|_| line.starts_with([' ', '\t'])) {
            if let Value::String(value) = &mut sections[section][key] {
                value.extend(["\n", content]);
            }
        } else if let Some((name, _)) = content.strip_prefix('[').and_then(|it| it.split_once(']'))
        {
            (section, key) = (name, None);
            if sections[section].is_null() {
                sections[section] = json!({});
            }
        } else if let Some((name, value)) = content.split_once(['=', ':']) {
            key = Some(name.trim());
            sections[section][name.trim()] = value.trim().into();
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_value_survives_whatever_stands_before_it(
            noise in "[\\[\\]a=: #\n]{0,40}",
            lines in prop::collection::vec("[a-z][a-z=<:\\[]{0,8}", 1..4),
        ) {
            let text = format!("{noise}\n[own]\nkey = {}\n", lines.join("\n  # note\n\n  "));
            prop_assert_eq!(&super::parse(&text)["own"]["key"], &lines.join("\n"));
        }
    }
}
