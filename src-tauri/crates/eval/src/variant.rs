//! A reviewer prompt to try in place of the shipped one.

use std::path::Path;

use localdost_domain::{Error, Result};
use localdost_review::REVIEWER_PROMPT;

use crate::read_text;

/// In a variant's file, it stands for the shipped prompt.
const CURRENT: &str = "{{current}}";
const SHIPPED: [(&str, &str); 2] =
    [("current", CURRENT), ("promises-first", include_str!("../variants/promises-first.md"))];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variant {
    pub name: String,
    pub prompt: String,
}

impl Variant {
    /// By the name of a shipped one, or the path of a file.
    pub fn find(name: &str) -> Result<Self> {
        let hint = || {
            let names = SHIPPED.map(|(name, _)| name).join(" or ");
            format!("Give the path of a prompt file, or {names}.")
        };
        let text = match SHIPPED.iter().find(|(shipped, _)| *shipped == name) {
            Some((_, text)) => (*text).to_owned(),
            None => read_text(Path::new(name), "prompt")
                .map_err(|error| Error { hint: hint(), ..error })?,
        };
        if text.trim().is_empty() {
            return Err(Error::bad_input(format!("The prompt {name} is empty."), hint()));
        }
        Ok(Self { name: name.to_owned(), prompt: text.replace(CURRENT, REVIEWER_PROMPT) })
    }
}
