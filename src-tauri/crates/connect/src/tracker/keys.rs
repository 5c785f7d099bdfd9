//! Finds the keys of tickets in a pull request's words.

use super::Mentions;

impl Mentions<'_> {
    pub(crate) fn texts(&self) -> [&str; 3] {
        [self.title, self.branch, self.description]
    }
}

/// The number after each `prefix` that starts a word, in any case.
pub(crate) fn numbers_after(text: &str, prefix: &str) -> Vec<u32> {
    let (text, prefix) = (text.to_ascii_lowercase(), prefix.to_ascii_lowercase());
    let number = |(at, _)| {
        let rest = &text[at + prefix.len()..];
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_whole = !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '&')
            && !after.starts_with(char::is_alphanumeric);
        rest[..rest.len() - after.len()].parse().ok().filter(|number| is_whole && *number > 0)
    };
    text.match_indices(&prefix).filter_map(number).collect()
}

/// Keys such as `SHOP-12`. Those of other projects are left alone: whoever writes a description
/// could otherwise make a report quote any ticket that the connection can read.
pub(crate) fn of_project(mentions: &Mentions<'_>, project: &str) -> Vec<String> {
    let prefix = format!("{project}-");
    let numbers = mentions.texts().into_iter().flat_map(|text| numbers_after(text, &prefix));
    numbers.map(|number| format!("{prefix}{number}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_a_whole_word_of_the_own_project() {
        let mentions = Mentions {
            title: "[SHOP-12] Read UTF-8, as PAY-3 and WORKSHOP-4 ask",
            branch: "feature/shop-7_größe",
            description: "See https://jira.test/browse/SHOP-31. Not SHOP-2x, SHOP- or SHOP-0.",
        };
        assert_eq!(of_project(&mentions, "SHOP"), ["SHOP-12", "SHOP-7", "SHOP-31"]);
        assert_eq!(numbers_after("Fixes #4, not other/repo#5, &#39; or #1a2b3c", "#"), [4]);
    }

    proptest::proptest! {
        #[test]
        fn a_key_is_found_among_any_words(before in "(shop-|İ|ß|[0-9&# -]){0,8}", number in 1..99_999_u32) {
            let found = numbers_after(&format!("{before} SHOP-{number} {before}"), "SHOP-");
            proptest::prop_assert!(found.contains(&number));
        }
    }
}
