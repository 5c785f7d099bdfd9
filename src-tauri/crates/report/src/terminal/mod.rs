//! A run as coloured text for a terminal.

mod audit;
mod changes;

use anstyle::{AnsiColor, Style};
use localdost_domain::{
    Conclusion, GapReason, Outcome, Review, Risk, RiskLevel, RiskStatus, Run, Severity, Side,
    words::{count, shorten},
};
use textwrap::{Options, WordSplitter, core::display_width};

pub use self::audit::{audit_terminal, finding_terminal};
use crate::{
    escape::{one_line, terminal_safe},
    location, sections, tasks,
};

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

const MIN_WIDTH: usize = 30;
const MOST_FAILED_TESTS: usize = 20;

/// Wrapped to `width`, or to 30 if that is less. Only a `path:line` may run past it, so that it
/// stays one piece to click or copy.
pub fn terminal(run: &Run, width: usize) -> String {
    let mut page = Page::new(width);
    let review = &run.review;
    page.opening(run);
    page.areas(review);
    page.bugs(review);
    page.risks(review);
    page.changes_and_questions(review);
    page.tasks(review);
    page.tests(review);
    page.probes(review);
    let unnoticed = review.test_gaps.iter().filter(|gap| gap.reason == GapReason::MutantSurvived);
    page.section("Tests would not notice", unnoticed, |page, gap| {
        page.wrap(PLAIN, "  • ", &gap.detail);
        page.place(&format!("{}:{}", gap.path, gap.line));
    });
    page.list("Why the review is incomplete", &review.incomplete);
    page.list("Notes", &review.notes);
    page.footer(run);
    page.text
}

struct Page {
    text: String,
    width: usize,
}

impl Page {
    fn new(width: usize) -> Self {
        Self { text: String::new(), width: width.max(MIN_WIDTH) }
    }

    /// `line` must be safe already.
    fn push(&mut self, style: Style, line: &str) {
        self.text += &format!("{style}{}{style:#}\n", line.trim_end());
    }

    /// Wraps `text` after `lead`, with later lines indented as far.
    fn wrap(&mut self, style: Style, lead: &str, text: &str) {
        let indent = " ".repeat(display_width(lead));
        let options = Options::new(self.width)
            .initial_indent(lead)
            .subsequent_indent(&indent)
            .word_splitter(WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&one_line(&shorten(text, 2000)), options) {
            self.push(style, &line);
        }
    }

    fn gap(&mut self) {
        self.text.push('\n');
    }

    fn heading(&mut self, heading: &str) {
        self.gap();
        self.wrap(BOLD.underline(), "", heading);
    }

    /// A heading and its entries, or nothing when there are none.
    fn section<T>(
        &mut self,
        heading: &str,
        entries: impl IntoIterator<Item = T>,
        entry: impl Fn(&mut Self, T),
    ) {
        for (at, item) in entries.into_iter().enumerate() {
            if at == 0 {
                self.heading(heading);
            }
            entry(self, item);
        }
    }

    fn list(&mut self, heading: &str, entries: &[String]) {
        self.section(heading, entries, |page, entry| page.wrap(PLAIN, "  • ", entry));
    }

    fn place(&mut self, place: &str) {
        self.push(CYAN, &format!("    {}", terminal_safe(place)));
    }

    fn opening(&mut self, run: &Run) {
        let (review, headline) = (&run.review, &run.report.headline);
        let (subject, summary) = (&review.subject, &review.summary);
        self.wrap(BOLD, "", &subject.title);
        let mut facts = vec![subject.repo_name.clone()];
        let names = subject.base_name.as_ref().zip(subject.head_name.as_ref());
        facts.extend(names.map(|(base, head)| format!("{head} against {base}")));
        let files = count(review.files.len(), "file");
        facts.push(format!("{files}, +{} −{}", summary.added, summary.removed));
        self.wrap(DIM, "", &facts.join(" · "));
        self.gap();
        let colour = match review.conclusion {
            Conclusion::Success => GREEN,
            Conclusion::Neutral => YELLOW,
            Conclusion::Failure => RED,
        };
        self.wrap(colour.bold(), "", &headline.result);
        headline
            .counts
            .lines()
            .chain(headline.probes.lines())
            .for_each(|line| self.wrap(PLAIN, "", line));
    }

    fn areas(&mut self, review: &Review) {
        if review.areas.is_empty() {
            return;
        }
        self.heading("What this change does");
        self.wrap(PLAIN, "  ", &review.summary.text);
        self.gap();
        let names: Vec<String> = review.areas.iter().map(|area| one_line(&area.name)).collect();
        let column = names.iter().map(|name| display_width(name)).max().unwrap_or(0);
        for (area, name) in review.areas.iter().zip(&names) {
            let style = match area.risk {
                RiskLevel::High => RED,
                RiskLevel::Medium => YELLOW,
                RiskLevel::Low => PLAIN,
            };
            let (size, risk) = (format!("{:?}", area.size), format!("{:?} risk", area.risk));
            let files = count(area.file_count as usize, "file");
            let facts = format!("{size:6}  {risk:11}  {files}").to_lowercase();
            if column + facts.len() + 4 <= self.width {
                let pad = " ".repeat(column - display_width(name));
                self.push(style, &format!("  {name}{pad}  {facts}"));
            } else {
                let facts = format!("{size}, {risk}, {files}").to_lowercase();
                self.wrap(style, "  • ", &format!("{name}: {facts}"));
            }
        }
    }

    fn bugs(&mut self, review: &Review) {
        self.section(sections::BUGS, review.counted_bugs(), |page, bug| {
            page.gap();
            page.wrap(RED.bold(), "  ✗ ", &format!("{} ({})", bug.title, bug.severity));
            match &bug.cause {
                Some(lines) => page.place(lines),
                None => {
                    bug.citations
                        .iter()
                        .take(3)
                        .for_each(|cited| page.place(&location::label(cited)));
                }
            }
            page.wrap(PLAIN, "    ", &format!("Expected: {}", bug.expected));
            page.wrap(PLAIN, "    ", &format!("What happened: {}", bug.actual));
            sections::proof(bug).iter().for_each(|proof| page.wrap(DIM, "    ", proof));
            page.reproducer(bug.reproducer.as_ref());
        });
    }

    fn risks(&mut self, review: &Review) {
        self.section(sections::RISKS, review.shown_risks(), |page, risk| {
            let colour = if risk.severity >= Severity::High { RED } else { YELLOW };
            let trust = match risk.status {
                RiskStatus::Confirmed => "confirmed by the verifier",
                RiskStatus::Uncertain => "uncertain",
                _ => "a guess",
            };
            page.gap();
            page.wrap(colour.bold(), "  ▲ ", &risk.title);
            page.wrap(DIM, "    ", &format!("{} · {} · {trust}", risk.area, risk.severity));
            page.wrap(PLAIN, "    ", &risk.why);
            risk.failing_input.iter().for_each(|input| page.wrap(PLAIN, "    Input: ", input));
            page.wrap(PLAIN, "    ", &risk.user_impact);
            risk.expected.iter().for_each(|expected| page.wrap(PLAIN, "    Expected: ", expected));
            if review.is_dismissed(&risk.id) {
                page.wrap(DIM, "    ", crate::tester::NOT_A_RISK);
            } else if review.bug_of(risk).is_some() {
                page.wrap(DIM, "    ", sections::NOT_REPRODUCED);
            }
            risk.citations.iter().take(3).for_each(|cited| page.place(&location::label(cited)));
            page.excerpt(risk);
            page.changes_of(review, risk);
        });
    }

    fn excerpt(&mut self, risk: &Risk) {
        for line in risk.excerpt.iter().take(20) {
            let style = match line.changed() {
                Some((Side::New, _)) => GREEN,
                Some((Side::Old, _)) => RED,
                None => DIM,
            };
            let number = line.new.or(line.old).unwrap_or_default();
            let code = terminal_safe(&shorten(&location::diff_line(line), self.width));
            self.push(style, &clip(format!("    {number:>4} {code}"), self.width));
        }
    }

    fn changes_and_questions(&mut self, review: &Review) {
        self.section("Questions for the team", &review.questions, |page, question| {
            page.wrap(PLAIN, "  • ", &question.text);
        });
        self.changes(review);
    }

    fn tasks(&mut self, review: &Review) {
        let tasks = tasks::of(review);
        self.section(sections::TRY_BY_HAND, tasks.iter().enumerate(), |page, (at, task)| {
            if at == 0 {
                page.wrap(DIM, "  ", tasks::origin(review));
            }
            page.gap();
            let checkbox = if task.state == tasks::TaskState::Passed { "  ☑ " } else { "  ☐ " };
            page.wrap(BOLD, checkbox, &task.title);
            for (step, number) in task.actions().zip(1..) {
                page.wrap(PLAIN, &format!("    {number}. "), step);
            }
            task.remarks().for_each(|remark| page.wrap(PLAIN, "    ", remark));
        });
    }

    fn tests(&mut self, review: &Review) {
        let troubled =
            review.tests.iter().filter(|it| matches!(it.outcome, Outcome::Failed | Outcome::Flaky));
        self.section("Failed and flaky tests", troubled.take(MOST_FAILED_TESTS), |page, test| {
            page.wrap(PLAIN, "  • ", &test.title);
            page.place(&test.file);
            let Some(failure) = &test.failure else { return };
            page.wrap(
                DIM,
                "    ",
                &format!("{} {}", sections::how_often(failure.attempts), failure.verdict),
            );
            if failure.bug_id.is_none() {
                page.wrap(DIM, "    ", &shorten(&failure.message, 200));
            }
        });
        let reasons = review.suites.iter().flat_map(|it| it.not_run.iter().chain(&it.left_out));
        let reasons: Vec<String> =
            reasons.filter(|it| Some(*it) != review.tests_not_run.as_ref()).cloned().collect();
        self.list("Tests that did not run", &reasons);
        self.list("Suggestions", &review.suggestions);
        let stale = review.tests_at_risk.iter().filter(|test| test.needs_update);
        self.section(sections::TESTS_TO_UPDATE, stale, |page, test| {
            page.wrap(BOLD, "  ☐ ", test.title.as_deref().unwrap_or("The whole file"));
            page.place(&test.file);
            page.wrap(PLAIN, "    ", &test.reason);
        });
    }

    fn footer(&mut self, run: &Run) {
        let review = &run.review;
        self.gap();
        let counts = &run.report.headline.counts;
        if let Some(reason) = review.tests_not_run.as_ref().filter(|why| !counts.contains(*why)) {
            self.wrap(DIM, "", reason);
        }
        let hidden = review.risks.iter().filter(|risk| !risk.shown).count();
        if hidden > 0 {
            let hidden = count(hidden, "hidden risk");
            self.wrap(DIM, "", &format!("{hidden}: --format json lists each with its reason."));
        }
        self.wrap(DIM, "", &format!("Run {} · {} · {} ms", run.run_id, review.engine, run.took_ms));
    }
}

/// Code is cut, not wrapped, so that its lines keep their numbers.
fn clip(mut line: String, width: usize) -> String {
    if display_width(&line) > width {
        while display_width(&line) >= width {
            line.pop();
        }
        line.push('…');
    }
    line
}
