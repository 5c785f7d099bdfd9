//! An audit as coloured text for a terminal.

use localdost_domain::{
    Audit, AuditFinding, AuditResult, AuditState, Conclusion, FindingStanding, Hotspot, LaneState,
    Pause, Severity, words::count,
};

use super::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::{audit::paths_read, escape::terminal_safe};

const MOST_FINDINGS: usize = 40;
const MOST_FILES: usize = 5;
const MOST_PATHS: usize = 3;

pub fn audit_terminal(audit: &Audit, width: usize) -> String {
    let (mut page, result) = (Page::new(width), &audit.result);
    page.audit_opening(audit);
    result.pause.iter().for_each(|pause| page.pause(pause));
    page.list("Why the audit is incomplete", &result.incomplete);
    let open = |standing| audit.unmarked(standing);
    for (heading, standing) in [
        ("Findings", FindingStanding::Open),
        ("Decisions needed", FindingStanding::Question),
        ("Fixed in the patch", FindingStanding::Fixed),
        ("Neither confirmed nor ruled out", FindingStanding::Unsure),
    ] {
        page.section(heading, open(standing).take(MOST_FINDINGS), Page::finding);
        if let more @ 1.. = open(standing).count().saturating_sub(MOST_FINDINGS) {
            page.wrap(DIM, "  ", &format!("And {more} more. --format markdown lists all."));
        }
    }
    let marked = result.findings.iter().filter(|finding| finding.not_a_risk.is_some());
    page.section("Marked Not a risk", marked.take(MOST_FINDINGS), |page, finding| {
        page.wrap(DIM, "  • ", &format!("{} {}", finding.id, finding.title));
    });
    let readings = result.lanes.iter().filter_map(|lane| {
        Some(format!("{}: {}", lane.name, paths_read(lane, MOST_PATHS, str::to_owned)?))
    });
    page.list("What each reviewer read", &readings.collect::<Vec<_>>());
    page.section("Fixes", &result.fixes, |page, batch| {
        page.wrap(PLAIN, "  • ", &format!("Round {}: {}", batch.round, batch.verdict));
    });
    page.facts(result);
    page.list("Notes", &result.notes);
    page.next_steps(audit);
    page.text
}

/// With all that was said of it, and its code.
pub fn finding_terminal(finding: &AuditFinding, width: usize) -> String {
    let mut page = Page::new(width);
    page.finding(finding);
    let parts = [
        ("Evidence", Some(&finding.evidence)),
        ("Impact", Some(&finding.impact)),
        ("Recommendation", Some(&finding.recommendation)),
        ("The case against it", finding.counter_argument.as_ref()),
        (&format!("Verdict: {}", finding.verdict_in_words()), finding.reason.as_ref()),
        ("Marked Not a risk", finding.not_a_risk.as_ref()),
    ];
    for (heading, text) in parts {
        let lines = text.into_iter().flat_map(|it| it.lines()).filter(|it| !it.is_empty());
        page.section(heading, lines, |page, line| page.wrap(PLAIN, "  ", line));
    }
    page.list("Done when", &finding.acceptance);
    page.section("Code", &finding.excerpt, |page, line| {
        let number = line.new.unwrap_or_default();
        let is_cited =
            finding.places.first().is_some_and(|it| (it.line..=it.end_line).contains(&number));
        let (style, mark) = if is_cited { (BOLD, '>') } else { (DIM, ' ') };
        page.push(style, &format!("{mark} {number:>5}  {}", terminal_safe(&line.text)));
    });
    page.text
}

impl Page {
    fn audit_opening(&mut self, Audit { summary, order, .. }: &Audit) {
        self.wrap(BOLD, "", &format!("Audit of {}: {}", summary.repo_name, summary.protocol));
        let facts = [
            summary.sides.as_ref().map(|names| format!("{} into {}", names.head, names.base)),
            Some(format!("commit {:.7}", summary.head)),
            order.scope.clone(),
            Some(summary.model.clone().unwrap_or("no model".to_owned())),
        ];
        self.wrap(DIM, "", &facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        self.gap();
        let colour = match summary.conclusion {
            Conclusion::Success => GREEN,
            Conclusion::Neutral => YELLOW,
            Conclusion::Failure => RED,
        };
        self.wrap(colour.bold(), "", &summary.headline);
    }

    fn pause(&mut self, pause: &Pause) {
        self.list(&pause.question, &pause.details);
        self.section("Choices", &pause.choices, |page, it| {
            let mark =
                if pause.recommended.as_ref() == Some(&it.id) { " (recommended)" } else { "" };
            page.wrap(PLAIN, "  • ", &format!("{}{mark}: {}", it.id, it.effect));
        });
    }

    fn finding(&mut self, finding: &AuditFinding) {
        let style = match finding.severity {
            Severity::Critical | Severity::High => RED,
            Severity::Medium => YELLOW,
            Severity::Low | Severity::Info => PLAIN,
        };
        self.wrap(
            style,
            "  • ",
            &format!("{} [{}] {}", finding.id, finding.severity, finding.title),
        );
        finding.places.iter().take(1).for_each(|place| self.place(&place.to_string()));
    }

    fn facts(&mut self, result: &AuditResult) {
        let spot = |page: &mut Self, it: &Hotspot| {
            let (changes, share) =
                (count(it.touches as usize, "change"), (it.bug_rate * 100.0).round());
            page.wrap(PLAIN, "  • ", &format!("{}: {changes}, {share}% of them fixes", it.path));
        };
        self.section("Hotspots", result.hotspots.iter().take(MOST_FILES), spot);
        let gaps = result.test_gaps.iter().take(MOST_FILES);
        self.section("Test gaps: these change often, and never with a test", gaps, spot);
        let inventory = &result.inventory;
        if inventory.files == 0 {
            return;
        }
        let languages: Vec<_> = inventory.languages.iter().take(3).map(|it| &*it.name).collect();
        let (files, lines) =
            (count(inventory.files as usize, "file"), count(inventory.lines as usize, "line"));
        let ran = result.lanes.iter().filter(|it| it.state == LaneState::Done).count();
        let facts = [
            Some(format!("{files} with {lines}: {}.", languages.join(", "))),
            result.pause.is_none().then(|| format!("Estimate: {}", result.estimate.sentence())),
            (ran > 0).then(|| {
                format!(
                    "{} ended, and {} tokens were used.",
                    count(ran, "lane"),
                    result.tokens_used
                )
            }),
        ];
        self.list("Inventory", &facts.into_iter().flatten().collect::<Vec<_>>());
    }

    fn next_steps(&mut self, audit: &Audit) {
        let (summary, has_open) =
            (&audit.summary, audit.result.findings.iter().any(AuditFinding::is_open));
        let (id, is_waiting) =
            (format!("{:.8}", summary.run_id), summary.state == AuditState::Waiting);
        let steps = [
            (is_waiting, format!("answer {id} CHOICE")),
            (!is_waiting && audit.can_resume(), format!("{} --resume {id}", summary.protocol)),
            (has_open, format!("show {id} FINDING")),
            (has_open, format!("file {id} FINDING...")),
            (audit.has_patch(), format!("patch {id}")),
            (true, format!("show {id} --format markdown")),
        ];
        self.section("Next", steps.iter().filter(|(applies, _)| *applies), |page, (_, step)| {
            page.push(CYAN, &format!("  localdost audit {step}"));
        });
        // Only a model's lanes leave files.
        if !audit.result.lanes.is_empty() {
            self.gap();
            self.push(DIM, &format!("Its files are in {}", terminal_safe(&audit.folder)));
        }
    }
}
