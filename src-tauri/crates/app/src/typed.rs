//! Text that a person typed. Secrets in it are masked, and it is never shortened.

use localdost_domain::{Error, Result};

use crate::{App, api::Texts};

const LONGEST_TEXT: usize = 100_000;

impl App {
    /// Each text as it would be stored, so that a form can say that it masks something.
    pub fn mask_texts(&self, Texts { texts }: Texts) -> Result<Vec<String>> {
        Ok(texts.iter().map(|text| masked(text)).collect())
    }
}

pub(crate) fn clean(text: &str) -> String {
    masked(text.trim())
}

fn masked(text: &str) -> String {
    localdost_secrets::mask(text).into_inner()
}

/// Refuses a text that is too long to store. `field` is its name in a sentence, such as `The note`.
pub(crate) fn check_length(field: &str, text: Option<&str>) -> Result<()> {
    let length = text.unwrap_or_default().trim().chars().count();
    if length <= LONGEST_TEXT {
        return Ok(());
    }
    Err(Error::bad_input(
        format!(
            "{field} is too long: it has {length} characters, and the limit is {LONGEST_TEXT}."
        ),
        "Nothing was saved. Shorten it, and try again.",
    ))
}
