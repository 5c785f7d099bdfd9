//! The things that a person should try, in plain text.

use localdost_domain::{Check, MarkKind, Review, Risk, RiskStatus, Verdict};

use crate::wording::{SENTENCE_WORDS, for_tester, opens_with_action, with_full_stop, word_count};

/// A whole item, with all that stands under it, has fewer words than this.
pub const ITEM_WORDS: usize = 45;

const ON_PURPOSE: &str = "If users should see something else here, this is a bug.";
const MORE_STEPS: &str = "More steps: see Details.";
const ALL_STEPS: &str = "Steps: see Details.";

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
    pub state: TaskState,
}

/// What a tester has made of a task.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TaskState {
    Untried,
    Passed,
    Failed,
    Blocked,
    TryAgain,
}

impl TaskState {
    pub fn of(review: &Review, id: &str) -> Self {
        match review.tester_result(id, MarkKind::ByHand) {
            None => Self::Untried,
            Some(result) if result.try_again => Self::TryAgain,
            Some(result) if result.verdict == Verdict::Pass => Self::Passed,
            Some(result) if result.verdict == Verdict::Fail => Self::Failed,
            Some(_) => Self::Blocked,
        }
    }

    pub fn needs_a_person(self) -> bool {
        !matches!(self, Self::Passed | Self::Failed)
    }

    /// What a box cannot say.
    fn remark(self) -> Option<&'static str> {
        match self {
            Self::Untried | Self::Passed => None,
            Self::Failed => Some("Result: Failed."),
            Self::Blocked => Some("Result: Blocked."),
            Self::TryAgain => Some("Try again: its code changed."),
        }
    }
}

/// The parts of a task that show without opening Details.
#[derive(Clone, Copy, Default)]
struct Shown {
    start: bool,
    /// How many, from the first.
    steps: usize,
    test_data: bool,
    expected: bool,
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
    ranked
        .into_iter()
        .map(|(_, task)| Task { state: TaskState::of(review, &task.id), ..task })
        .collect()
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
        let steps = check.steps.iter().filter(|step| word_count(step) > 0);
        Self {
            kind: "check",
            id: check.id.clone(),
            title: format!("{lead}{}", check.title),
            start: check.start_at.as_ref().map(|at| with_full_stop(&format!("Start at {at}"))),
            steps: steps.map(|step| with_full_stop(step)).collect(),
            test_data: check.test_data.as_ref().map(|data| format!("Test data: {data}")),
            expected: check.expected.as_ref().map(|expected| format!("Expected: {expected}")),
            on_purpose: check.on_purpose,
            state: TaskState::Untried,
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
            state: TaskState::Untried,
        }
    }

    /// The start and the steps, in order.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.start.iter().chain(&self.steps).map(String::as_str)
    }

    /// What follows the steps.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        let given = self.test_data.iter().chain(&self.expected).map(String::as_str);
        given.chain(self.on_purpose.then_some(ON_PURPOSE)).chain(self.state.remark())
    }

    fn word_count(&self) -> usize {
        word_count(&self.title)
            + self.actions().chain(self.remarks()).map(word_count).sum::<usize>()
    }

    /// The task within [`ITEM_WORDS`]. A line shows whole, or else a pointer to Details stands in.
    pub fn fitted(&self) -> Self {
        let all = Shown { start: true, steps: self.steps.len(), test_data: true, expected: true };
        let mut shown = Shown::default();
        if self.fits(all) {
            return self.showing(all);
        }
        let most_needed_first: [fn(Shown) -> Shown; 4] = [
            |shown| Shown { steps: 1, ..shown },
            |shown| Shown { expected: true, ..shown },
            |shown| Shown { start: true, ..shown },
            |shown| Shown { test_data: true, ..shown },
        ];
        for add in most_needed_first {
            if self.fits(add(shown)) {
                shown = add(shown);
            }
        }
        while shown.steps < self.steps.len() && self.fits(Shown { steps: shown.steps + 1, ..shown })
        {
            shown.steps += 1;
        }
        self.showing(shown)
    }

    fn fits(&self, shown: Shown) -> bool {
        self.showing(shown).word_count() < ITEM_WORDS
    }

    fn showing(&self, shown: Shown) -> Self {
        let line = |text: &Option<String>, is_shown: bool| {
            text.as_deref().filter(|_| is_shown).and_then(for_tester)
        };
        let line_or_pointer = |text: &Option<String>, is_shown: bool, label: &str| {
            let pointer = text.as_ref().map(|_| format!("{label}: see Details."));
            line(text, is_shown).or(pointer)
        };
        let start = line(&self.start, shown.start);
        let mut steps: Vec<String> =
            self.steps.iter().take(shown.steps).map_while(|step| for_tester(step)).collect();
        let shown_actions = start.iter().count() + steps.len();
        if shown_actions < self.actions().count() {
            steps.push(if shown_actions == 0 { ALL_STEPS } else { MORE_STEPS }.to_owned());
        }
        let title = for_tester(&self.title)
            .filter(|title| opens_with_action(title) && word_count(title) <= SENTENCE_WORDS);
        Self {
            state: self.state,
            kind: self.kind,
            id: self.id.clone(),
            title: title.unwrap_or_else(|| "Try these steps".to_owned()),
            start,
            steps,
            test_data: line_or_pointer(&self.test_data, shown.test_data, "Test data"),
            expected: line_or_pointer(&self.expected, shown.expected, "Expected"),
            on_purpose: self.on_purpose,
        }
    }
}
