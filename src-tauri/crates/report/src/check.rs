//! The text of the check result.

use localdost_domain::{
    Annotation, CheckText, Conclusion, Headline, Review, Severity, TestCounts,
    words::{count, list},
};

use crate::{
    MAX_BYTES,
    details::Details,
    escape,
    headline::{self, TESTS_DID_NOT_RUN, failures},
    location,
    sections::{Item, Section},
    ste,
    wording::{LONGEST_PROSE, bounded},
};

const TITLE_CHARS: usize = 59;
const SECTION_ITEMS: usize = 5;
const SECTION_BYTES: usize = 12_000;
const MAX_ANNOTATIONS: usize = 200;

pub fn render(
    review: &Review,
    headline: &Headline,
    tasks: usize,
    sections: &[Section],
    details: &Details,
) -> CheckText {
    let mut summary = format!("{}\n\n", escape::text(&opening(review)));
    let says_more = review.conclusion == Conclusion::Failure
        || !review.incomplete.is_empty()
        || !review.tester_results.is_empty();
    summary.extend(says_more.then(|| format!("{}\n\n", headline.result)));
    summary += &headline::paragraphs(review, headline);
    summary.extend(sections.iter().map(short_list));

    let mut annotations = annotations(review);
    if annotations.len() > MAX_ANNOTATIONS {
        let all = annotations.len();
        summary += &format!("Only the {MAX_ANNOTATIONS} worst of {all} findings mark a line.");
        annotations.truncate(MAX_ANNOTATIONS);
    }
    CheckText {
        title: title(review, tasks),
        summary: summary.trim_end().to_owned(),
        text: format!("### Details for developers\n\n{}", details.within(MAX_BYTES)),
        annotations,
    }
}

fn title(review: &Review, tasks: usize) -> String {
    let tests = TestCounts::of(&review.tests);
    let model = review.model.as_ref();
    let state = if model.is_some_and(|pass| pass.failure.is_some() && pass.parts == 0) {
        "Incomplete: no model review"
    } else if !review.incomplete.is_empty() {
        "Review incomplete"
    } else if review.tests_state.is_under_way() {
        "Tests are still running"
    } else if review.summary.nothing_to_review {
        "Nothing to review"
    } else if tests.ran() == 0 {
        TESTS_DID_NOT_RUN
    } else if review.some_tests_did_not_run() {
        "Some tests did not run"
    } else if review.missing_tests().next().is_some() {
        "Some tests no longer run"
    } else if review.files_not_selected() > 0 {
        "Only the selected tests ran"
    } else if review.changes_to_confirm().next().is_some() {
        &format!("{} to confirm", count(review.changes_to_confirm().count(), "behavior change"))
    } else if review.conclusion == Conclusion::Success {
        "Passed"
    } else {
        "Nothing blocks"
    };
    let label = if model.is_some_and(|pass| pass.is_mock) { "Mock output. " } else { "" };
    let (result, addition) = match worst_finding(review) {
        Some((what, name)) if review.incomplete.is_empty() => (what, name),
        Some((what, name)) => (format!("Incomplete. {what}"), name),
        None if tasks > 0 => {
            (state.to_owned(), format!(". {} to try by hand", count(tasks, "thing")))
        }
        None => (state.to_owned(), String::new()),
    };
    // The addition shows whole or not at all. The check's text has it too.
    let whole = format!("{label}{result}{addition}");
    if whole.chars().count() <= TITLE_CHARS { whole } else { format!("{label}{result}") }
}

/// Such as `1 test failed`, and what names the first of them after that.
fn worst_finding(review: &Review) -> Option<(String, String)> {
    let blocking = || review.risks.iter().filter(|risk| risk.blocking);
    let (what, first) = if let Some(test) = failures(&review.tests)
        .min_by_key(|it| it.failure.as_ref().is_none_or(|it| it.bug_id.is_none()))
    {
        (format!("{} failed", count(failures(&review.tests).count(), "test")), &test.title)
    } else if let Some(bug) = review.counted_bugs().next() {
        (format!("{} found", count(review.counted_bugs().count(), "bug")), &bug.title)
    } else if let Some(risk) = blocking().next() {
        (count(blocking().count(), "blocking risk"), &risk.title)
    } else {
        return (review.conclusion == Conclusion::Failure)
            .then(|| ("Failed".to_owned(), String::new()));
    };
    Some((what, format!(": {}", bounded(first, TITLE_CHARS))))
}

fn opening(review: &Review) -> String {
    let place = |names: Vec<&String>| {
        let names: Vec<String> =
            names.into_iter().filter_map(|name| ste::plain_name(name)).take(3).collect();
        if names.is_empty() { String::new() } else { format!(" in {}", list(&names)) }
    };
    let product: Vec<&String> = ste::product_areas(&review.areas).map(|area| &area.name).collect();
    let users = if let Some(bug) = review.counted_bugs().next() {
        format!("Users may see a bug{}", place(bug.areas.iter().collect()))
    } else if !review.incomplete.is_empty() {
        "Users may see changes that this incomplete review missed".to_owned()
    } else if review.summary.nothing_to_review {
        "This change has nothing to review".to_owned()
    } else if product.is_empty() {
        "This change touches no known area that users see".to_owned()
    } else {
        format!("Users may see changes{}", place(product))
    };
    let blocks = match review.conclusion {
        Conclusion::Failure => "blocks merging only if your repo requires it",
        Conclusion::Success | Conclusion::Neutral => "does not block merging",
    };
    format!("{users}, and this check {blocks}.")
}

fn short_list(section: &Section) -> String {
    let mut list = format!("### {}\n\n", section.heading);
    list.extend(section.intro.map(|intro| format!("{intro}\n\n")));
    let mut rest = section.total;
    for item in section.items.iter().take(SECTION_ITEMS).map(Item::for_check) {
        if list.len() + item.len() > SECTION_BYTES {
            break;
        }
        list += &item;
        rest -= 1;
    }
    if rest == 0 { list + "\n" } else { format!("{list}\nAnd {rest} more.\n\n") }
}

/// Shown risks, the worst leading, and then the tests at risk.
fn annotations(review: &Review) -> Vec<Annotation> {
    let standing = review.shown_risks().filter(|risk| !review.is_dismissed(&risk.id));
    let risks = standing.filter_map(|risk| {
        let citation = risk.citations.first()?;
        Some(Annotation {
            path: citation.path.clone(),
            line: location::head_line(review, citation, &risk.excerpt)?,
            severity: risk.severity,
            title: bounded(&risk.title, 200),
            message: format!(
                "{}\n\n{}",
                bounded(&risk.why, LONGEST_PROSE),
                bounded(&risk.user_impact, LONGEST_PROSE)
            ),
        })
    });
    let tests = review.tests_at_risk.iter().filter(|it| it.is_open()).filter_map(|test| {
        let name = test.title.as_ref().unwrap_or(&test.file);
        Some(Annotation {
            path: test.citation.path.clone(),
            line: location::head_line_from_risks(review, &test.citation)?,
            severity: if test.needs_update { Severity::Medium } else { Severity::Low },
            title: bounded(&format!("Test at risk: {name}"), 200),
            message: bounded(&format!("{} The test is in {}.", test.reason, test.file), 1000),
        })
    });
    risks.chain(tests).collect()
}
