//! Identifiers as words, and counts as words.

use localdost_secrets::{conceal, end_outside_label, start_outside_label};

/// The parts of every identifier in `text`: `authToken` and `AUTH_TOKEN` each have two,
/// `author` has one, and `parseURLPath` has three. Digits are parts of their own.
pub fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut chars = rest.char_indices().peekable();
        let (_, mut previous) = chars.next()?;
        let mut end = rest.len();
        while let Some((at, current)) = chars.next() {
            let before_lowercase = chars.peek().is_some_and(|(_, next)| next.is_lowercase());
            let starts_word =
                current.is_uppercase() && (previous.is_lowercase() || before_lowercase);
            if !current.is_alphanumeric()
                || current.is_numeric() != previous.is_numeric()
                || starts_word
            {
                end = at;
                break;
            }
            previous = current;
        }
        let (part, tail) = rest.split_at(end);
        rest = tail;
        Some(part)
    })
}

/// Whether two titles share at least 60 percent of the longer one's words.
pub fn are_alike(one: &str, other: &str) -> bool {
    let [one, other] = [one, other]
        .map(|text| parts(text).map(str::to_lowercase).collect::<std::collections::HashSet<_>>());
    !one.is_empty() && one.intersection(&other).count() * 10 >= one.len().max(other.len()) * 6
}

/// `1 test`, `2 tests`. For nouns whose plural adds an `s`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `A`, `A and B`, `A, B and C`.
pub fn list<S: AsRef<str>>(items: &[S]) -> String {
    match items {
        [] => String::new(),
        [only] => only.as_ref().to_owned(),
        [rest @ .., last] => {
            let rest: Vec<&str> = rest.iter().map(AsRef::as_ref).collect();
            format!("{} and {}", rest.join(", "), last.as_ref())
        }
    }
}

/// `a, b, c and 4 more`.
pub fn some_of<S: AsRef<str>>(items: &[S]) -> String {
    const MOST_NAMED: usize = 3;
    let mut named: Vec<&str> = items.iter().take(MOST_NAMED).map(AsRef::as_ref).collect();
    let more = format!("{} more", items.len() - named.len());
    if items.len() > MOST_NAMED {
        named.push(&more);
    }
    list(&named)
}

pub fn capitalize(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// At most `limit` characters, ending in `…` when some were cut. Secrets are masked before a
/// cut, as no exit could know half of one.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    cut(&conceal(text), limit)
}

fn cut(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let end = end_outside_label(text, offset_after(text, limit.saturating_sub(1)));
    format!("{}…", text[..end].trim_end())
}

fn offset_after(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset)
}

/// Two values, each as one line of at most `limit` characters in which their first difference
/// still shows.
pub fn told_apart(first: &str, second: &str, limit: usize) -> (String, String) {
    const KEPT_BEFORE_A_DIFFERENCE: usize = 24;
    let values = [first, second].map(conceal);
    let mut lines = values.each_ref().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
    if lines[0] == lines[1] || lines.iter().any(String::is_empty) {
        lines = values.map(|it| format!("{it:?}").replace("  ", " \u{b7}"));
    }
    let same = lines[0].chars().zip(lines[1].chars()).take_while(|(a, b)| a == b).count();
    let is_long = lines.iter().any(|it| it.chars().count() > limit);
    let start = if is_long { same.saturating_sub(KEPT_BEFORE_A_DIFFERENCE) } else { 0 };
    let shown = |line: String| {
        let start = start_outside_label(&line, offset_after(&line, start));
        let ellipsis = if start > 0 { "…" } else { "" };
        cut(&format!("{ellipsis}{}", &line[start..]), limit)
    };
    lines.map(shown).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn splits_identifiers_at_case_digits_and_punctuation() {
        let split = |text| parts(text).collect::<Vec<_>>();
        assert_eq!(split("authToken(author)"), ["auth", "Token", "author"]);
        assert_eq!(split("AUTH_TOKEN"), ["AUTH", "TOKEN"]);
        assert_eq!(split("parseURLPath2x"), ["parse", "URL", "Path", "2", "x"]);
        assert_eq!(split(" größeÄndern-"), ["größe", "Ändern"]);
    }

    #[test]
    fn words_counts_and_lists() {
        assert_eq!([count(1, "test"), count(0, "test")], ["1 test", "0 tests"]);
        assert_eq!(list(&["A", "B", "C"]), "A, B and C");
        assert_eq!([shorten("héllo", 5), shorten("héllo!", 5)], ["héllo", "héll…"]);
    }

    #[test]
    fn values_that_differ_late_or_only_in_spaces_still_read_differently() {
        let long =
            |middle: &str| format!("{}{middle}{}", "item,\n".repeat(90), ", more".repeat(90));
        let (first, second) = told_apart(&long("total: 5"), &long("total: 7"), 80);
        assert!(first.contains("total: 5") && second.contains("total: 7"), "{first} {second}");
        assert_eq!(first.chars().count(), 80);
        assert_eq!(told_apart("a b", "a\nb", 80), ("\"a b\"".into(), "\"a\\nb\"".into()));
        assert_eq!(told_apart("5", "7", 80), ("5".into(), "7".into()));
    }

    #[test]
    fn a_cut_leaves_no_part_of_a_secret_and_two_secrets_stay_apart() {
        let line = |end: &str| format!("Got ghp_{}{end} back", "Zq7".repeat(30));
        assert!(!shorten(&line("a"), 15).contains("Zq7"));
        let (first, second) = told_apart(&line("a"), &line("b"), 40);
        assert!(first != second && !first.contains("Zq7"), "{first} {second}");
    }

    #[test]
    fn a_label_is_kept_whole_or_left_out() {
        let line = |gap: usize, end: &str| {
            format!("{} ghp_{} {}{end}", "a".repeat(30), "Zq7".repeat(12), "b".repeat(gap))
        };
        for size in 1..70 {
            let (first, second) = told_apart(&line(size, "1"), &line(size, "2"), 45);
            for text in [shorten(&line(40, ""), size), first, second] {
                let shown = localdost_secrets::mask(&text).replace("[masked]", "");
                assert!(!shown.contains(['[', ']']), "{text}");
            }
        }
        let shown = localdost_secrets::mask(&shorten(&line(40, ""), 44)).into_inner();
        assert!(shown.ends_with(" [masked]…"), "{shown}");
    }

    proptest! {
        #[test]
        fn parts_keep_every_letter_and_digit_in_order(text in "\\PC*") {
            let kept: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
            prop_assert_eq!(parts(&text).collect::<String>(), kept);
        }
    }
}
