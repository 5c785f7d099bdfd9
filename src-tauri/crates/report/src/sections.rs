//! The lists that the comment and the check text share, in the order in which they show.

use localdost_domain::{
    Attempts, BehaviorChange, Bug, Evidence, Review, TestAtRisk,
    words::{count, list},
};

use crate::{
    escape, probes,
    tasks::{self, Task, TaskState},
    tester,
    wording::{for_tester, with_full_stop, word_count},
};

pub const BUGS: &str = "Bugs found";
pub const RISKS: &str = "Risks to test";
pub const CHANGES: &str = "Behavior changes to confirm";
pub const TRY_BY_HAND: &str = "Please try by hand";
pub const TESTS_TO_UPDATE: &str = "Tests to update";
pub const NOT_REPRODUCED: &str = "Found by reading the code, not reproduced (lower confidence).";

pub const NOT_RUN: &str = "A model read this from the code. Nothing ran.";

/// No more than this many could fit anywhere, so the rest are only counted.
const MAX_ITEMS: usize = 30;
/// In characters. Details has more.
const LONGEST_VALUE: usize = 56;

pub struct Section {
    pub heading: &'static str,
    pub intro: Option<&'static str>,
    pub items: Vec<Item>,
    pub total: usize,
}

/// One entry of a list. Its text is Markdown.
pub struct Item {
    title: String,
    /// Each with its own list mark.
    lines: Vec<String>,
    /// Set for an item that a person can tick.
    marker: Option<Checkbox>,
}

struct Checkbox {
    hidden_id: String,
    is_ticked: bool,
}

impl Item {
    pub fn can_be_ticked(&self) -> bool {
        self.marker.is_some()
    }

    pub fn for_comment(&self) -> String {
        match &self.marker {
            Some(Checkbox { hidden_id, is_ticked }) => {
                let tick = if *is_ticked { 'x' } else { ' ' };
                self.under(format!("- [{tick}] {} {hidden_id}\n", self.title))
            }
            None => self.for_check(),
        }
    }

    /// With no box, as nobody can tick one in a check.
    pub fn for_check(&self) -> String {
        let has_passed = self.marker.as_ref().is_some_and(|checkbox| checkbox.is_ticked);
        self.under(format!("- {}{}\n", self.title, if has_passed { " (passed)" } else { "" }))
    }

    fn under(&self, head: String) -> String {
        self.lines.iter().fold(head, |item, line| item + "  " + line + "\n")
    }
}

/// The sections that have something in them.
pub fn of(review: &Review, tasks: &[Task]) -> Vec<Section> {
    let stale_tests = review.tests_at_risk.iter().filter(|test| test.needs_update);
    let is_counted = |bug: &Bug| review.counted_bugs().any(|counted| counted.id == bug.id);
    let only_read =
        review.bugs.iter().filter(|bug| bug.evidence == Evidence::Reading && !is_counted(bug));
    let sections = [
        section(BUGS, None, review.counted_bugs(), bug),
        section(RISKS, None, only_read, |bug| risk_with_a_report(review, bug)),
        questions(review),
        section(CHANGES, None, review.changes_to_confirm(), |it| behavior_change(review, it)),
        section(TRY_BY_HAND, Some(tasks::origin(review)), tasks.iter(), task),
        section(TESTS_TO_UPDATE, None, stale_tests, |it| test_to_update(review, it)),
    ];
    sections.into_iter().filter(|section| section.total > 0).collect()
}

fn section<T>(
    heading: &'static str,
    intro: Option<&'static str>,
    entries: impl Iterator<Item = T> + Clone,
    item: impl Fn(T) -> Item,
) -> Section {
    let total = entries.clone().count();
    Section { heading, intro, items: entries.take(MAX_ITEMS).map(item).collect(), total }
}

/// One that is too long to show is only counted. Details lists it.
fn questions(review: &Review) -> Section {
    let texts = review.questions.iter().filter_map(|question| visible(&question.text));
    let item = |title| Item { title, lines: Vec::new(), marker: None };
    Section {
        heading: "Questions for the team",
        intro: None,
        items: texts.take(MAX_ITEMS).map(item).collect(),
        total: review.questions.len(),
    }
}

fn visible(text: &str) -> Option<String> {
    for_tester(text).map(|text| escape::text(&text))
}

/// `what` stands in for a title that is too long to show, such as `A bug`.
fn bold(title: &str, what: &str) -> String {
    format!("**{}**", visible(title).unwrap_or_else(|| format!("{what} (Details names it)")))
}

fn bullet(text: &str) -> String {
    format!("- {}", visible(text).as_deref().unwrap_or("Details has more."))
}

fn labelled(label: &str, value: &str) -> String {
    let line = visible(&format!("{label}: {value}"));
    format!("- {}", line.unwrap_or_else(|| format!("{label}: see Details.")))
}

/// How sure we are of a bug.
pub fn proof(bug: &Bug) -> Option<String> {
    match (bug.evidence, bug.attempts) {
        (Evidence::Reading, _) => Some(NOT_REPRODUCED.to_owned()),
        (Evidence::Tester, _) => Some(tester::FOUND_BY_A_TESTER.to_owned()),
        (_, attempts) => attempts.map(how_often),
    }
}

pub fn how_often(attempts: Attempts) -> String {
    format!("Failed {} of {}.", attempts.failed, count(attempts.total as usize, "time"))
}

fn bug(bug: &Bug) -> Item {
    let title = match &bug.areas[..bug.areas.len().min(3)] {
        [] => bug.title.clone(),
        [area]
            if bug.title.contains(&format!("\"{area}: "))
                || bug.title.ends_with(&format!(" in {area}")) =>
        {
            bug.title.clone()
        }
        areas => format!("{} ({})", bug.title, list(areas)),
    };
    let mut lines = vec![
        labelled("Expected", &bug.expected),
        labelled("What happened", tester::what_happened(bug)),
    ];
    lines.extend(proof(bug).map(|proof| format!("- {proof}")));
    lines.extend(report_line(bug));
    let title = if for_tester(&title).is_some() { &title } else { &bug.title };
    let place =
        bug.areas.first().and_then(|area| visible(area)).filter(|area| word_count(area) < 10);
    let what = place.map_or("A bug".to_owned(), |area| format!("A bug in {area}"));
    Item { title: bold(title, &what), lines, marker: None }
}

fn report_line(bug: &Bug) -> Option<String> {
    let line = bullet(bug.report.as_deref()?);
    let link = bug.filed.as_ref().and_then(|it| escape::link_as(&it.issue.key, &it.issue.url));
    Some(link.map_or(line.clone(), |link| format!("{} as {link}.", line.trim_end_matches('.'))))
}

/// Its steps and its expected result are among the things to try.
fn risk_with_a_report(review: &Review, bug: &Bug) -> Item {
    let lines = [bullet(&bug.actual), format!("- {NOT_REPRODUCED}")].into_iter();
    let last = if review.is_dismissed(&bug.id) {
        Some(bullet(tester::NOT_A_RISK))
    } else {
        report_line(bug)
    };
    let lines = lines.chain(last).collect();
    Item { title: bold(&bug.title, "A risk"), lines, marker: None }
}

fn behavior_change(review: &Review, change: &BehaviorChange) -> Item {
    let (before, after) = probes::values(change, LONGEST_VALUE);
    let values = [("Input", change.input.clone()), ("Before", before), ("Now", after)];
    let risk = probes::risk_of(review, change)
        .map(|it| ("A risk on this line", with_full_stop(&it.title)));
    let lines = values.into_iter().chain(risk).map(|(label, value)| labelled(label, &value));
    let lines = lines.chain(change.opinion.as_deref().map(bullet));
    let lines = lines.chain(change.by_reading.then(|| bullet(NOT_RUN))).collect();
    Item { title: bold(&change.title, "A behavior change"), lines, marker: None }
}

fn task(task: &Task) -> Item {
    let task = task.fitted();
    let steps = task.actions().zip(1..).map(|(step, at)| format!("{at}. {}", escape::text(step)));
    let remarks = task.remarks().map(|remark| format!("- {}", escape::text(remark)));
    Item {
        title: format!("**{}**", escape::text(&task.title)),
        lines: steps.chain(remarks).collect(),
        marker: Some(Checkbox {
            hidden_id: escape::marker(task.kind, &task.id),
            is_ticked: task.state == TaskState::Passed,
        }),
    }
}

fn test_to_update(review: &Review, test: &TestAtRisk) -> Item {
    let title = match &test.title {
        Some(title) => format!("Update the test \"{title}\""),
        None => "Update a test file (Details names it)".to_owned(),
    };
    let page = review.subject.pull.as_ref().zip(review.head.as_ref());
    let link = page.and_then(|(pull, head)| {
        let path = test.file.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
        escape::link("open it", &format!("{}/blob/{head}/{path}", pull.repo))
    });
    Item {
        title: bold(&title, "Update a test")
            + &link.map(|it| format!(" ({it})")).unwrap_or_default(),
        lines: vec![bullet(&with_full_stop(&test.reason))],
        marker: Some(Checkbox { hidden_id: escape::marker("test", &test.id), is_ticked: false }),
    }
}
