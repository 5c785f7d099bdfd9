//! What a signal, a lens or a detector hands to the review.

use localdost_codemap::CodeMap;
use localdost_domain::{Citation, Kind, Severity};

use crate::{edits::EditedFile, impact::Impact};

/// What every signal may read.
pub(crate) struct Context<'a> {
    pub files: &'a [EditedFile<'a>],
    pub impact: &'a Impact,
    /// The head's code map. A saved patch has none.
    pub map: Option<&'a CodeMap<'a>>,
    /// With the text of the linked tickets.
    pub description: &'a str,
}

impl<'a> Context<'a> {
    /// The changed file at a path.
    pub(crate) fn file(&self, path: &str) -> Option<&'a EditedFile<'a>> {
        let place = self.files.binary_search_by(|file| file.path().cmp(path)).ok()?;
        Some(&self.files[place])
    }
}

pub(crate) struct Lead {
    pub source: String,
    pub kind: Kind,
    /// What the code shows, in whole sentences.
    pub detail: String,
    /// Never empty. The first is the main one.
    pub citations: Vec<Citation>,
    /// The risk that it suggests, or why it suggests none.
    pub guess: Result<Guess, &'static str>,
    /// Tests that use what the cited line took away: their file and line.
    pub stale_tests: Vec<(String, u32)>,
}

#[derive(Clone)]
pub(crate) struct Guess {
    pub title: String,
    pub user_impact: String,
    /// How bad it is if it is true. It ranks guesses, which all show as medium at most.
    pub severity: Severity,
    pub confidence: f64,
    /// The confidence that its lens asks for.
    pub floor: f64,
    pub follow_up: FollowUp,
    /// The description says that the change does this on purpose.
    pub on_purpose: bool,
}

#[derive(Clone)]
pub(crate) enum FollowUp {
    Try(Trial),
    /// Nothing can be tried by hand, so the team gets a question.
    Ask(String),
}

#[derive(Clone, Default)]
pub(crate) struct Trial {
    /// Opens with a verb, and reads well before "in Checkout".
    pub action: String,
    pub steps: Vec<String>,
    pub expected: String,
    pub test_data: Option<String>,
    /// Given when the lead knows better than the file's routes do.
    pub start_at: Option<String>,
}

impl Lead {
    pub(crate) fn new(source: &str, kind: Kind, citations: Vec<Citation>, detail: String) -> Self {
        let guess = Err("It is a fact about the change, and no risk by itself");
        Self { source: source.to_owned(), kind, detail, citations, guess, stale_tests: Vec::new() }
    }

    pub(crate) fn guessing(self, guess: Guess) -> Self {
        Self { guess: Ok(guess), ..self }
    }
}

impl Guess {
    pub(crate) fn new(title: &str, user_impact: &str, confidence: f64, then: FollowUp) -> Self {
        Self {
            title: title.to_owned(),
            user_impact: user_impact.to_owned(),
            severity: Severity::Medium,
            confidence,
            floor: 0.0,
            follow_up: then,
            on_purpose: false,
        }
    }

    pub(crate) fn rated(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

impl Trial {
    pub(crate) fn new(action: &str, steps: &[&str], expected: &str) -> Self {
        Self {
            action: action.to_owned(),
            steps: steps.iter().map(|step| (*step).to_owned()).collect(),
            expected: expected.to_owned(),
            ..Self::default()
        }
    }
}

impl FollowUp {
    pub(crate) fn trial(action: &str, steps: &[&str], expected: &str) -> Self {
        Self::Try(Trial::new(action, steps, expected))
    }
}

/// `a.ts:3, b.ts:9 and 2 more`.
pub(crate) fn places(found: &[(&str, u32)]) -> String {
    const MOST: usize = 20;
    let mut named: Vec<String> =
        found.iter().take(MOST).map(|(path, line)| format!("{path}:{line}")).collect();
    if found.len() > MOST {
        named.push(format!("{} more", found.len() - MOST));
    }
    localdost_domain::words::list(&named)
}
