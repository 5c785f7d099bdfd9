//! The things that a person should try, in plain text.

use localdost_domain::{Check, Review, Risk, RiskStatus};

use crate::wording::{first_words, for_tester, opens_with_action, with_full_stop, word_count};

/// A whole item, with all that stands under it, has fewer words than this.
pub const ITEM_WORDS: usize = 45;

const ON_PURPOSE: &str = "If users should see something else here, this is a bug.";
const MORE_STEPS: &str = "More steps: see Details.";

#[derive(Debug, Clone)]
pub struct Task {
    /// `check` or `risk`: what `id` names.
    pub kind: &'static str,
    pub id: String,
    pub title: String,
    pub start: Option<String>,
    pub steps: Vec<String>,
    pub test_data: Option<String>,
    pub expected: Option<String>,
    pub on_purpose: bool,
}

/// Tasks for the worst risks lead, and general ideas come last.
pub fn of(review: &Review) -> Vec<Task> {
    let shown: Vec<&Risk> = review.shown_risks().collect();
    let checks = review.checks.iter().filter(|check| check.is_task()).map(|check| {
        let rank = shown.iter().position(|risk| check.risk_ids.contains(&risk.id));
        (rank.unwrap_or(usize::MAX), Task::from_check(check))
    });
    let is_covered = |risk: &Risk| {
        let covers = |check: &Check| !check.steps.is_empty() && check.risk_ids.contains(&risk.id);
        review.checks.iter().any(covers)
    };
    let risks = shown.iter().enumerate().filter(|(_, risk)| !is_covered(risk));
    let mut ranked: Vec<(usize, Task)> =
        checks.chain(risks.map(|(rank, risk)| (rank, Task::from_risk(risk)))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, task)| task).collect()
}

/// Tells the reader how much to trust the tasks.
pub fn origin(review: &Review) -> &'static str {
    if review.shown_risks().any(|risk| risk.status == RiskStatus::Confirmed) {
        "These items come from reading the changed code. No test has reproduced them."
    } else {
        "These items come from guesses about the changed code. They are not known bugs."
    }
}

fn without_guess_prefix(text: &str) -> &str {
    text.strip_prefix(Risk::GUESS_LABEL).unwrap_or(text).trim()
}

impl Task {
    fn from_check(check: &Check) -> Self {
        let lead = if opens_with_action(&check.title) { "" } else { "Check: " };
        Self {
            kind: "check",
            id: check.id.clone(),
            title: format!("{lead}{}", check.title),
            start: check.start_at.as_ref().map(|at| with_full_stop(&format!("Start at {at}"))),
            steps: check.steps.iter().map(|step| with_full_stop(step)).collect(),
            test_data: check.test_data.as_ref().map(|data| format!("Test data: {data}")),
            expected: check.expected.as_ref().map(|expected| format!("Expected: {expected}")),
            on_purpose: check.on_purpose,
        }
    }

    fn from_risk(risk: &Risk) -> Self {
        let (title, impact) = (&risk.title, without_guess_prefix(&risk.user_impact));
        Self {
            kind: "risk",
            id: risk.id.clone(),
            title: format!("Try {} for this risk: {}", risk.area, without_guess_prefix(title)),
            start: None,
            steps: vec![with_full_stop(&format!("Look for this problem: {impact}"))],
            test_data: None,
            expected: Some("Expected: The problem does not occur.".to_owned()),
            on_purpose: false,
        }
    }

    /// The start and the steps, in order.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.start.iter().chain(&self.steps).map(String::as_str)
    }

    /// What follows the steps.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        let given = self.test_data.iter().chain(&self.expected).map(String::as_str);
        given.chain(self.on_purpose.then_some(ON_PURPOSE))
    }

    fn word_count(&self) -> usize {
        word_count(&self.title)
            + self.actions().chain(self.remarks()).map(word_count).sum::<usize>()
    }

    fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let optional = [&mut self.start, &mut self.test_data, &mut self.expected];
        optional.into_iter().flatten().chain(&mut self.steps).chain([&mut self.title])
    }

    /// The task within [`ITEM_WORDS`]. The later steps go first, then the ends of long lines.
    pub fn fitted(&self) -> Self {
        let mut task = self.clone();
        task.steps.truncate(ITEM_WORDS);
        task.texts_mut().for_each(|text| *text = for_tester(text));
        task.steps.retain(|step| word_count(step) > 0);
        if !opens_with_action(&task.title) {
            task.title = "Try these steps".to_owned();
        }
        if task.word_count() >= ITEM_WORDS && task.steps.len() > 1 {
            while task.steps.len() > 1 && task.word_count() + word_count(MORE_STEPS) >= ITEM_WORDS {
                task.steps.pop();
            }
            task.steps.push(MORE_STEPS.to_owned());
        }
        for _ in ITEM_WORDS..=task.word_count() {
            if let Some(longest) = task.texts_mut().max_by_key(|text| word_count(text)) {
                *longest = first_words(longest, word_count(longest) - 1);
            }
        }
        task
    }
}
