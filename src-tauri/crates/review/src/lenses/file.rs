//! A lens file: YAML front matter, then a checklist in Markdown.

use localdost_domain::{FileClass, Kind, Severity};
use localdost_repo::{Globs, yaml};
use serde::Deserialize;

use super::{expression::Expression, vocabulary::Words};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lens {
    pub name: String,
    pub kind: Kind,
    pub description: String,
    pub(super) triggers: Triggers,
    #[serde(default = "default_floor")]
    pub(super) confidence_floor: f64,
    #[serde(default = "default_severity")]
    pub severity_hint: Severity,
    #[serde(default = "yes")]
    pub(super) skip_comments: bool,
    #[serde(default)]
    pub(super) guesses: Vec<GuessRule>,
    #[serde(skip)]
    pub checklist: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Triggers {
    pub files: Globs,
    pub line_regex: Option<Expression>,
    pub removed_regex: Option<Expression>,
    pub line_flags: String,
    pub classes: Vec<FileClass>,
    pub words: Words,
    pub ambiguous_words: Words,
    pub context_words: Words,
    pub lookalike_words: Words,
}

/// One way for a line to show the lens's risk, with the words for a tester.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GuessRule {
    pub title: String,
    #[serde(default)]
    pub lines: Lines,
    #[serde(default)]
    pub words: WordsNeeded,
    #[serde(default)]
    pub classes: Vec<FileClass>,
    pub pattern: Expression,
    pub after: Option<Expression>,
    pub unless_after: Option<Expression>,
    pub unless_near: Option<Expression>,
    #[serde(default = "default_confidence")]
    pub confidence: f64,
    pub impact: String,
    pub action: String,
    pub steps: Vec<String>,
    pub expected: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Lines {
    #[default]
    Any,
    Added,
    /// An old line that lost or changed something.
    Edited,
    /// An old line that is still there, but no longer matches.
    Stripped,
    /// An old line whose hunk has no new line that matches.
    Gone,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WordsNeeded {
    /// One of `words`, or one of `ambiguous_words` with context.
    #[default]
    Sure,
    /// One of either list: the pattern is precise by itself.
    Any,
    /// One of `words` or `context_words` in the lines around, the function's name or the path.
    Nearby,
}

fn default_floor() -> f64 {
    0.6
}

pub(super) fn default_confidence() -> f64 {
    0.7
}

fn default_severity() -> Severity {
    Severity::Medium
}

fn yes() -> bool {
    true
}

impl Lens {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = text.lines().enumerate().skip_while(|(_, line)| line.trim().is_empty());
        let Some((start, _)) = lines.next().filter(|(_, line)| line.trim_end() == "---") else {
            return Err("it does not start with a --- line".to_owned());
        };
        let lines: Vec<&str> = lines.map(|(_, line)| line).collect();
        let Some(end) = lines.iter().position(|line| line.trim_end() == "---") else {
            return Err("no second --- line ends its front matter".to_owned());
        };
        let mut lens: Self = yaml::parse(&lines[..end].join("\n"), start + 2)?;
        lens.checklist = lines[end + 1..].join("\n").trim().to_owned();
        let Triggers { line_regex, removed_regex, line_flags, .. } = &mut lens.triggers;
        for expression in line_regex.iter_mut().chain(removed_regex) {
            expression.set_flags(line_flags)?;
        }
        Ok(lens)
    }

    /// Compiles every pattern, which a review otherwise does only when it needs one.
    pub(super) fn validate(&self) -> Result<(), String> {
        let Triggers { line_regex, removed_regex, classes, words, ambiguous_words, .. } =
            &self.triggers;
        let is_kebab = |part: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
        };
        if !self.name.split('-').all(is_kebab) {
            return Err("its name is not in kebab-case, as in qa-tax".to_owned());
        }
        let mut confidences =
            self.guesses.iter().map(|it| it.confidence).chain([self.confidence_floor]);
        if !confidences.all(|confidence| (0.0..=1.0).contains(&confidence)) {
            return Err("confidence_floor and each confidence must be from 0 to 1".to_owned());
        }
        let has_words = !(words.is_empty() && ambiguous_words.is_empty());
        if line_regex.is_none() && removed_regex.is_none() && classes.is_empty() && !has_words {
            return Err("triggers needs line_regex, removed_regex, classes or words".to_owned());
        }
        let in_guesses = self.guesses.iter().flat_map(|guess| {
            let optional = [&guess.after, &guess.unless_after, &guess.unless_near];
            optional.into_iter().flatten().chain([&guess.pattern])
        });
        line_regex.iter().chain(removed_regex).chain(in_guesses).try_for_each(Expression::validate)
    }

    /// The list under "What to test".
    pub(super) fn things_to_test(&self) -> Vec<String> {
        let is_heading = |line: &str| line.starts_with('#');
        // Text pasted from a page may hold other spaces.
        let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_marker = |word: &str| {
            let number = word.strip_suffix(['.', ')']);
            matches!(word, "-" | "*" | "+") || number.is_some_and(|it| it.parse::<u8>().is_ok())
        };
        let lines = self.checklist.lines();
        lines
            .skip_while(|it| !(is_heading(it) && words(it).to_lowercase().contains("what to test")))
            .skip(1)
            .take_while(|line| !is_heading(line))
            .filter_map(|line| line.split_once(char::is_whitespace))
            .filter_map(|(first, item)| is_marker(first).then_some(item))
            .map(|item| format!("{}.", item.trim().trim_end_matches('.')))
            .filter(|item| item.len() > 1)
            .collect()
    }
}
