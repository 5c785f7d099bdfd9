//! Splits a script into its commands, and keeps each word as the shell would need it again.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word {
    /// As written, with quotes and variables.
    pub raw: String,
    pub text: String,
}

impl Word {
    pub fn literal(text: &str) -> Self {
        Self { raw: quote(text), text: text.to_owned() }
    }

    fn written(raw: String) -> Self {
        let text = shlex::split(&raw).map_or_else(|| raw.clone(), |parts| parts.join(" "));
        Self { raw, text }
    }

    pub fn is_assignment(&self) -> bool {
        self.text.split_once('=').is_some_and(|(name, _)| {
            !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        })
    }

    /// Whether the command's own arguments end here, at a pipe or a redirection.
    pub fn ends_arguments(&self) -> bool {
        self.raw.trim_start_matches(['1', '2']).starts_with(['|', '&', '>', '<'])
    }
}

pub fn quote(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

pub fn line<'w>(words: impl IntoIterator<Item = &'w Word>) -> String {
    words.into_iter().map(|word| word.raw.as_str()).collect::<Vec<_>>().join(" ")
}

/// The commands between `&&` and `;`. A script with a loop or a condition stays whole.
pub fn commands(script: &str) -> Vec<Vec<Word>> {
    let words = words(script);
    let is_separator = |word: &Word| matches!(word.raw.as_str(), "&&" | ";");
    let parts: Vec<_> = words.split(is_separator).filter(|it| !it.is_empty()).collect();
    if parts.iter().any(|it| ["if", "for", "while", "case", "{"].contains(&&*it[0].raw)) {
        return vec![words];
    }
    parts.into_iter().map(<[Word]>::to_vec).collect()
}

fn words(script: &str) -> Vec<Word> {
    let (mut found, mut word) = (Vec::new(), String::new());
    let (mut open_quote, mut depth) = (None, 0_usize);
    let mut letters = script.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_bare = open_quote.is_none() && depth == 0;
        match letter {
            ' ' | '\t' if is_bare => found.push(std::mem::take(&mut word)),
            ';' | '\n' if is_bare => found.extend([std::mem::take(&mut word), ";".to_owned()]),
            '&' | '|' if is_bare && !word.ends_with('>') => {
                let operator = [letter].into_iter().chain(letters.next_if_eq(&letter)).collect();
                found.extend([std::mem::take(&mut word), operator]);
            }
            _ => {
                word.push(letter);
                match (letter, open_quote) {
                    ('\\', quote) if quote != Some('\'') => word.extend(letters.next()),
                    ('\'' | '"' | '`', None) => open_quote = Some(letter),
                    (_, Some(quote)) if quote == letter => open_quote = None,
                    ('(', None) => depth += 1,
                    (')', None) => depth = depth.saturating_sub(1),
                    _ => {}
                }
            }
        }
    }
    found.push(word);
    found.into_iter().filter(|it| !it.is_empty()).map(Word::written).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn quoted_words_come_back(script in prop::collection::vec(prop::collection::vec("[ -z|é]{1,8}", 1..4), 1..4)) {
            let quoted = |words: &Vec<String>| words.iter().map(|it| quote(it)).collect::<Vec<_>>().join(" ");
            let text = script.iter().map(|it| format!("run {}", quoted(it))).collect::<Vec<_>>().join("&&");
            let texts = |words: Vec<Word>| words.into_iter().skip(1).map(|it| it.text).collect();
            prop_assert_eq!(commands(&text).into_iter().map(texts).collect::<Vec<Vec<_>>>(), script);
        }
    }
}
