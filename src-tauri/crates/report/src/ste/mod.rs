//! The rules of Simplified Technical English that a script can check. They are heuristics: a
//! passive with no helper verb gets through.

mod summary;

use std::fmt;

use localdost_domain::{FileClass, extension};
pub use summary::{counts_tests, summary, summary_problems};
pub(crate) use summary::{is_plain, plain_name, product_areas};

use crate::wording::{
    SENTENCE_WORDS, among, bare, is_id, is_merge_advice, sentences, word_count, words,
};

const INSTRUCTION_WORDS: usize = 20;
const DESCRIPTION_WORDS: usize = 25;

/// Each banned word, with its plain replacement. Its other forms are banned too.
pub const BANNED_WORDS: &[(&str, &str)] = &[
    ("additionally", "also"),
    ("approximately", "about"),
    ("commence", "start"),
    ("deprecate", "retire"),
    ("facilitate", "help"),
    ("functionalities", "features"),
    ("functionality", "feature"),
    ("implement", "add"),
    ("initialize", "start"),
    ("instantiate", "create"),
    ("invoke", "call"),
    ("leverage", "use"),
    ("numerous", "many"),
    ("optimize", "improve"),
    ("refactor", "reorganize"),
    ("seamless", "smooth"),
    ("streamline", "simplify"),
    ("subsequent", "next"),
    ("utilise", "use"),
    ("utilize", "use"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Problem {
    TooLong {
        words: usize,
        limit: usize,
    },
    Passive(String),
    Banned {
        word: String,
        replacement: &'static str,
    },
    /// A file name or a path.
    FileName(String),
    CodeName(String),
    Id(String),
    LineNumber(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong { words, limit } => {
                write!(f, "A sentence has {words} words. Use at most {limit}.")
            }
            Self::Passive(phrase) => write!(f, "\"{phrase}\" is passive. Say who does what."),
            Self::Banned { word, replacement } => {
                write!(f, "Write \"{replacement}\" in place of \"{word}\".")
            }
            Self::FileName(name) => write!(f, "Leave out the file name or path \"{name}\"."),
            Self::CodeName(name) => write!(f, "Leave out the code name \"{name}\"."),
            Self::Id(id) => write!(f, "Leave out the id \"{id}\"."),
            Self::LineNumber(line) => write!(f, "Leave out the line number \"{line}\"."),
        }
    }
}

/// Every broken rule, sentence by sentence.
pub fn problems(text: &str) -> Vec<Problem> {
    let mut found = Vec::new();
    for sentence in sentences(text) {
        let words: Vec<&str> = words(sentence).collect();
        found.extend(too_long(sentence));
        found.extend((0..words.len()).filter_map(|at| phrase_problem(&words[at..])));
        found.extend(sentence.split_whitespace().filter_map(token_problem));
    }
    found
}

/// For a step, a title or a question. It may name what users type or call, as a summary may not.
pub fn tester_problems(text: &str) -> Vec<String> {
    let counts =
        |problem: &Problem| matches!(problem, Problem::Banned { .. } | Problem::LineNumber(_));
    let worded = problems(text).into_iter().filter(counts).map(|problem| problem.to_string());
    sentences(text).flat_map(comment_problems).chain(worded).collect()
}

/// What keeps a sentence out of the part of a comment that shows.
fn comment_problems(sentence: &str) -> impl Iterator<Item = String> + use<> {
    let (words, limit) = (word_count(sentence), SENTENCE_WORDS);
    let long = (words > limit).then(|| Problem::TooLong { words, limit }.to_string());
    let advice = is_merge_advice(sentence).then(|| "Do not say whether to merge.".to_owned());
    long.into_iter().chain(advice)
}

fn too_long(sentence: &str) -> Option<Problem> {
    let is_instruction = among(words(sentence).next()?, &["test", "check", "open", "run", "press"]);
    let limit = if is_instruction { INSTRUCTION_WORDS } else { DESCRIPTION_WORDS };
    let words = word_count(sentence);
    (words > limit).then_some(Problem::TooLong { words, limit })
}

/// A passive or a line number at the start of `words`.
fn phrase_problem(words: &[&str]) -> Option<Problem> {
    const HELPERS: &[&str] = &[
        "am", "is", "are", "was", "were", "be", "been", "being", "get", "gets", "got", "isn't",
        "aren't", "wasn't", "weren't",
    ];
    const BETWEEN: &[&str] = &["not", "now", "also", "never", "always", "still", "no", "longer"];
    let (first, rest) = words.split_first()?;
    if among(first, &["line", "lines"]) && rest.first()?.starts_with(|c: char| c.is_ascii_digit()) {
        return Some(Problem::LineNumber(words[..2].join(" ")));
    }
    if !among(first, HELPERS) {
        return None;
    }
    let verb = rest.iter().position(|word| !among(word, BETWEEN) && !word.ends_with("ly"))?;
    is_participle(rest[verb]).then(|| Problem::Passive(words[..verb + 2].join(" ")))
}

fn is_participle(word: &str) -> bool {
    const IRREGULAR: &[&str] = &[
        "built",
        "chosen",
        "done",
        "drawn",
        "found",
        "given",
        "held",
        "hidden",
        "kept",
        "known",
        "lost",
        "made",
        "paid",
        "put",
        "read",
        "rewritten",
        "run",
        "seen",
        "sent",
        "set",
        "shown",
        "sold",
        "split",
        "taken",
        "thrown",
        "told",
        "written",
    ];
    const ADJECTIVES: &[&str] = &[
        "advanced",
        "based",
        "detailed",
        "expired",
        "indeed",
        "limited",
        "outdated",
        "red",
        "related",
        "skipped",
        "speed",
        "unchanged",
        "unexpected",
        "unlimited",
        "untested",
    ];
    among(word, IRREGULAR) || (word.ends_with("ed") && !among(word, ADJECTIVES))
}

fn token_problem(token: &str) -> Option<Problem> {
    let word = bare(token);
    if is_file_name(token, word) {
        Some(Problem::FileName(word.to_owned()))
    } else if is_id(word) || is_ticket(token, word) {
        Some(Problem::Id(word.to_owned()))
    } else if is_code_name(token, word) {
        Some(Problem::CodeName(word.to_owned()))
    } else {
        replacement(word).map(|replacement| Problem::Banned { word: word.to_owned(), replacement })
    }
}

fn replacement(word: &str) -> Option<&'static str> {
    let lower = word.to_ascii_lowercase();
    BANNED_WORDS.iter().find_map(|(banned, plain)| {
        let ending = lower.strip_prefix(banned.trim_end_matches('e'))?;
        ["", "e", "s", "es", "ed", "ing", "ly", "ation"].contains(&ending).then_some(*plain)
    })
}

fn is_file_name(token: &str, word: &str) -> bool {
    let has_letter = word.contains(char::is_alphabetic);
    let is_path = token.contains(['/', '\\']) && !among(word, &["and/or", "on/off", "a/b", "i/o"]);
    let name = word.split(':').next().unwrap_or(word);
    let has_known_extension = name.contains('.')
        && !among(name, &["a.m", "p.m", "node.js", "next.js"])
        && (FileClass::of(name) != FileClass::Asset
            || among(extension(name), &["png", "jpg", "svg", "gif", "pdf", "csv"]));
    has_letter && (is_path || has_known_extension || token.starts_with('.'))
}

/// `#12` or `SHOP-12`.
fn is_ticket(token: &str, word: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (token.contains('#') && is_number(word))
        || word.split_once('-').is_some_and(|(project, number)| {
            project.len() > 1
                && project.bytes().all(|byte| byte.is_ascii_uppercase())
                && !among(project, &["utf", "iso", "sha"])
                && is_number(number)
        })
}

fn is_code_name(token: &str, word: &str) -> bool {
    const BRANDS: &[&str] = &[
        "eBay",
        "GitHub",
        "GitLab",
        "gRPC",
        "iOS",
        "iPad",
        "iPhone",
        "JavaScript",
        "LinkedIn",
        "macOS",
        "PayPal",
        "TypeScript",
        "WebSocket",
        "WhatsApp",
        "WordPress",
        "YouTube",
    ];
    let bytes = word.as_bytes();
    // `cartTotal`, `userID` and `CartTotal`, but not `GraphQL`.
    let has_hump = (1..bytes.len()).any(|at| {
        bytes[at - 1].is_ascii_lowercase()
            && bytes[at].is_ascii_uppercase()
            && (bytes[0].is_ascii_lowercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    });
    !word.is_empty()
        && (token.contains(['`', '_'])
            || token.contains("()")
            || word.contains("::")
            || (has_hump && !BRANDS.contains(&word)))
}
