//! Words and sentences, as both the writer of a comment and its checks count them.

use std::borrow::Cow;

use localdost_domain::words::shorten;

use crate::escape;

/// The most words in a sentence that shows without opening Details.
pub const SENTENCE_WORDS: usize = 20;
/// In characters. A reviewer's answer has no longer text, so Details cuts none of them.
pub const LONGEST_PROSE: usize = 1_500;

pub fn among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// A token without the punctuation around it.
pub fn bare(token: &str) -> &str {
    token.trim_matches(|c: char| !c.is_alphanumeric())
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(bare).filter(|word| !word.is_empty())
}

pub fn word_count(text: &str) -> usize {
    words(text).count()
}

fn ends_sentence(token: &str) -> bool {
    let token = token.trim_end().trim_end_matches([')', '"', '”']);
    token.ends_with(['.', '!', '?', '…'])
        && !among(token.trim_start_matches('('), &["e.g.", "i.e.", "vs."])
}

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let mut end = 0;
        for token in rest.split_inclusive(char::is_whitespace) {
            end += token.len();
            if ends_sentence(token) {
                break;
            }
        }
        let (sentence, tail) = rest.split_at(end);
        rest = tail.trim_start();
        (end > 0).then(|| sentence.trim_end())
    })
}

pub fn with_full_stop(text: &str) -> String {
    let text = text.trim();
    if text.is_empty() || ends_sentence(text) { text.to_owned() } else { format!("{text}.") }
}

/// `singular` for one, else `plural`.
pub fn agree<'a>(number: usize, singular: &'a str, plural: &'a str) -> &'a str {
    if number == 1 { singular } else { plural }
}

pub fn opens_with_action(text: &str) -> bool {
    const ACTIONS: &str = "add apply approve ask attach book browse buy call cancel change check \
        choose clear click close compare complete confirm connect copy create delete deploy \
        disable do double-click download drag edit enable enter exercise export fill filter find \
        follow force give go import inspect install interrupt invite keep leave load lock log look \
        make migrate move navigate open order paste pay pick place press read refresh reject \
        reload remove rename reopen repeat replay request reset resize restart restore retry \
        review roll run save scroll search select send set share sign sort start stop submit \
        switch tap test toggle trigger try turn type undo update upgrade upload use verify view \
        visit wait walk watch work";
    words(text).next().is_some_and(|first| {
        ACTIONS.split_ascii_whitespace().any(|action| action.eq_ignore_ascii_case(first))
    })
}

/// Advice on the merge, as opposed to a product's own "approve the order" or "merge two carts".
pub fn is_merge_advice(sentence: &str) -> bool {
    const TOPICS: [&str; 4] = ["merg", "approv", "hold", "lgtm"];
    const PHRASES: &str = "safe to merge,unsafe to merge,ready to merge,ready for merge,\
        ok to merge,okay to merge,good to merge,fine to merge,merge readiness,merge-ready,\
        do not merge this,don't merge this,can be merged now,hold the merge,hold this pr,\
        hold the pr,hold this change,approve this pr,approve the pr,approve this change,\
        merge this pr,merge the pr,recommend merging,recommend approval,recommendation hold,\
        recommendation approve,verdict hold,verdict approve,lgtm";
    const WHOLE: [&str; 5] = ["hold", "approve", "merge it", "do not merge", "don't merge"];
    let lower = sentence.to_ascii_lowercase();
    if !TOPICS.iter().any(|topic| lower.contains(topic)) {
        return false;
    }
    let spaced = format!(" {} ", words(&lower).collect::<Vec<_>>().join(" "));
    (WHOLE.contains(&spaced.trim()) && sentence.ends_with(['.', '!']))
        || PHRASES.split(',').any(|phrase| spaced.contains(&format!(" {phrase} ")))
}

/// A sha, a UUID, or an id of a risk, a check or a lens.
pub fn is_id(word: &str) -> bool {
    let is_hash = |part: &str| {
        part.len() >= 7
            && part.bytes().all(|byte| byte.is_ascii_hexdigit())
            && part.bytes().any(|byte| byte.is_ascii_digit())
            && part.bytes().any(|byte| byte.is_ascii_lowercase())
    };
    let is_source = |prefix: &&str| word.strip_prefix(prefix).is_some_and(|rest| !rest.is_empty());
    word.split(['-', '_', ':']).any(is_hash)
        || ["lens:", "signal:", "security:"].iter().any(is_source)
}

/// The review's own terms. In quotes they are the product's words, as in an insurer's "coverage".
fn is_review_term(word: &str) -> bool {
    among(word, &["verifier", "coverage", "confidence"])
}

/// The tokens of `text`, each with whether it stands in double quotes.
fn quoted_tokens(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut open = false;
    text.split_whitespace().map(move |token| {
        let quotes = token.matches('"').count();
        let quoted = open || quotes > 0;
        open ^= quotes % 2 == 1;
        (token, quoted)
    })
}

/// The first id or term in `text` that means nothing to a tester.
pub fn jargon(text: &str) -> Option<&str> {
    if text.to_ascii_lowercase().contains("regression scope") {
        return Some("regression scope");
    }
    quoted_tokens(text).find_map(|(token, quoted)| {
        let word = bare(token);
        (is_id(word) || (!quoted && !token.contains('/') && is_review_term(word))).then_some(word)
    })
}

/// At most `limit` characters on one line, less any sentence that gives merge advice.
pub fn bounded(text: &str, limit: usize) -> String {
    let line = shorten(&escape::one_line(&shorten(text, limit)), limit);
    sentences(&line).map(without_advice).collect::<Vec<_>>().join(" ")
}

/// Keeps a label such as `Expected:`, so that the line still says what it is.
fn without_advice(sentence: &str) -> Cow<'_, str> {
    if !is_merge_advice(sentence) {
        return sentence.into();
    }
    match sentence.split_once(": ") {
        Some((label, _)) if !is_merge_advice(label) => format!("{label}: (left out).").into(),
        _ => "(Left out.)".into(),
    }
}

/// Text from a review, made fit to show without opening Details. `None` when it is too long for
/// that: it is never cut, as Details has it in full.
pub fn for_tester(text: &str) -> Option<String> {
    const MOST_CHARACTERS: usize = 300;
    if escape::one_line(text).chars().count() > MOST_CHARACTERS {
        return None;
    }
    let text = without_jargon(&bounded(text, usize::MAX));
    let is_short = sentences(&text).all(|sentence| word_count(sentence) <= SENTENCE_WORDS);
    (is_short && !text.is_empty()).then_some(text)
}

fn without_jargon(text: &str) -> String {
    let text = text
        .replace("regression scope", "related areas")
        .replace("Regression scope", "Related areas");
    let tokens: Vec<String> = quoted_tokens(&text)
        .map(|(token, quoted)| match jargon(token) {
            Some(id) if is_id(id) => token.replace(id, "(see Details)"),
            Some(term) if !quoted => token.replace(term, &format!("\"{term}\"")),
            _ => token.to_owned(),
        })
        .collect();
    tokens.join(" ")
}
