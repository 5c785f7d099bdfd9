//! Runs every lens over every changed line.

use localdost_domain::{FileClass, Severity, Side};
use rayon::prelude::*;

use super::{
    file::{GuessRule, Lens, default_confidence},
    matcher::{Shown, Subject},
};
use crate::{
    edits::{Edit, EditedFile, Nature},
    lead::{FollowUp, Guess, Lead, Trial},
};

pub(crate) const NO_PATTERN: &str = "Rule-based review: the line does not show the pattern";
/// More guesses of one lens in one file would only fold into the same risk.
const MOST_GUESSES_IN_A_FILE: usize = 30;
/// An edit to code that users already rely on is likelier to break something than new code.
const EDITED_BONUS: f64 = 0.05;
/// Code that goes with its whole function is a feature taken out, and seldom a slip.
const WHOLE_FUNCTION_CONFIDENCE: f64 = 0.4;

pub(super) fn find(lenses: &[Lens], files: &[EditedFile<'_>]) -> Vec<Lead> {
    files.par_iter().flat_map_iter(|file| in_file(lenses, file)).collect()
}

fn in_file(lenses: &[Lens], file: &EditedFile<'_>) -> Vec<Lead> {
    let lenses: Vec<&Lens> = lenses.iter().filter(|lens| lens.reads(file)).collect();
    let is_read = |edit: &&Edit| {
        !lenses.is_empty()
            && edit.nature != Nature::Cosmetic
            && (file.class == FileClass::Test || !file.is_test_code(edit))
    };
    let edits = file.edits.iter().filter(is_read);
    let mut found: Vec<Found> = lenses.iter().map(|_| Found::default()).collect();
    // One line at a time: what is worked out for a line is far larger than the line.
    for subject in edits.filter_map(|edit| Subject::new(file, edit)) {
        for (lens, found) in lenses.iter().zip(&mut found) {
            lens.read(&subject, found);
        }
    }
    found.into_iter().flat_map(Found::into_leads).collect()
}

/// What one lens has found in one file.
#[derive(Default)]
struct Found {
    guesses: Vec<Lead>,
    /// The first line that set it off. It counts only where no line gives a guess.
    first_trigger: Option<Lead>,
}

impl Found {
    fn into_leads(self) -> Vec<Lead> {
        if self.guesses.is_empty() { Vec::from_iter(self.first_trigger) } else { self.guesses }
    }
}

impl Lens {
    /// Docs and tests are read only by a lens that asks for them.
    fn reads(&self, file: &EditedFile<'_>) -> bool {
        let (globs, classes) = (&self.triggers.files, &self.triggers.classes);
        let is_opt_in = matches!(file.class, FileClass::Docs | FileClass::Test);
        if globs.is_empty() {
            !is_opt_in || classes.contains(&file.class)
        } else {
            globs.is_match(file.path())
        }
    }

    fn read(&self, subject: &Subject<'_>, found: &mut Found) {
        let is_read = match subject.edit.nature {
            Nature::Comment => !self.skip_comments,
            Nature::Plumbing => self.guesses.is_empty(),
            _ => true,
        };
        if !is_read || found.guesses.len() == MOST_GUESSES_IN_A_FILE {
            return;
        }
        found.guesses.extend(self.lead_with_guess(subject));
        if !found.guesses.is_empty() || found.first_trigger.is_some() {
            return;
        }
        let by_class = self.triggers.classes.contains(&subject.file.class);
        if by_class || self.triggered_by(subject).is_some() {
            let guess = (by_class && self.guesses.is_empty()).then(|| self.plain_guess());
            found.first_trigger =
                Some(Lead { guess: guess.ok_or(NO_PATTERN), ..self.lead(subject) });
        }
    }

    fn lead_with_guess(&self, subject: &Subject<'_>) -> Option<Lead> {
        let Subject { file, edit, .. } = subject;
        let (mut guess, shown) = if self.guesses.is_empty() {
            self.triggered_by(subject).map(|shown| (self.plain_guess(), shown))?
        } else {
            let (rule, shown) = self.guess_for(subject)?;
            (self.worded_guess(rule, subject), shown)
        };
        if shown == Shown::InCommentOrString {
            guess.severity = Severity::Low;
        }
        if file.went_with_its_function(edit) {
            guess.confidence = WHOLE_FUNCTION_CONFIDENCE;
        } else if edit.partner.is_some() || edit.side == Side::Old {
            guess.confidence = (guess.confidence + EDITED_BONUS).min(1.0);
        }
        Some(self.lead(subject).guessing(guess))
    }

    fn lead(&self, subject: &Subject<'_>) -> Lead {
        let Subject { file, edit, .. } = subject;
        let detail =
            format!("{}. {}.", file.describe(edit), self.description.trim_end_matches('.'));
        Lead::new(&format!("lens:{}", self.name), self.kind, file.cite_pair(edit), detail)
    }

    fn guess(&self, title: &str, impact: &str, confidence: f64, trial: Trial) -> Guess {
        let guess = Guess::new(title, impact, confidence, FollowUp::Try(trial));
        Guess { floor: self.confidence_floor, ..guess.rated(self.severity_hint) }
    }

    fn worded_guess(&self, rule: &GuessRule, subject: &Subject<'_>) -> Guess {
        let trial = Trial {
            steps: rule.steps.clone(),
            test_data: crate::test_data::for_edit(subject.file, subject.edit),
            ..Trial::new(&rule.action, &[], &rule.expected)
        };
        self.guess(&rule.title, &rule.impact, rule.confidence, trial)
    }

    /// For a lens with no `guesses`: its own regex is the pattern, and its checklist the steps.
    fn plain_guess(&self) -> Guess {
        let topic = self.name.trim_start_matches("qa-").replace('-', " ");
        let mut steps = self.things_to_test();
        steps.truncate(3);
        let expected = "It works as the change's description says.";
        let trial =
            Trial { steps, ..Trial::new(&format!("Check the {topic} change"), &[], expected) };
        let impact = format!("Users could meet a fault that has to do with {topic}.");
        self.guess(self.description.trim_end_matches('.'), &impact, default_confidence(), trial)
    }
}
