//! The project audit's report and its ending, from its findings and their marks.

use localdost_domain::{
    Audit, AuditFinding, Conclusion, FindingStanding, Severity, tally_of, words::count,
};
use localdost_report::audit::{brief, bullets};

use super::pauses::CREATE_ISSUES;
use crate::standing::{Ending, inconclusive};

pub(crate) fn report(findings: &[AuditFinding]) -> String {
    let sections = [
        ("Open", FindingStanding::Open),
        ("Fixed in the patch", FindingStanding::Fixed),
        ("Moved to TECHNICAL_DEBT.md", FindingStanding::Deferred),
        ("Dismissed by their reviewers", FindingStanding::Dismissed),
    ];
    let entry = |finding: &AuditFinding| {
        format!("**{}** · {} · {}", finding.severity, finding.lanes.join(", "), brief(finding))
    };
    let mut report = "# Project audit\n\n".to_owned();
    for (heading, standing) in sections {
        let belongs =
            |finding: &&AuditFinding| finding.standing == standing && finding.not_a_risk.is_none();
        report += &bullets(heading, findings.iter().filter(belongs).map(entry));
    }
    report
}

pub(crate) fn ending(audit: &Audit) -> Ending {
    let open: Vec<_> = audit.open_findings().collect();
    let with_tally = |conclusion, sentence: &str| Ending {
        conclusion,
        sentence: format!("{sentence} Open: {}.", tally_of(open.iter().copied())),
    };
    let mut debt = audit.unmarked(FindingStanding::Deferred);
    let mut ending = if audit.has_blocker() {
        with_tally(Conclusion::Failure, fate_of_the_rest(audit))
    } else if debt.any(|finding| finding.severity >= Severity::High) {
        with_tally(Conclusion::Neutral, "The rest is accepted as debt.")
    } else if audit.summary.is_incomplete {
        inconclusive(&open)
    } else {
        with_tally(Conclusion::Success, "Nothing critical or high is open.")
    };
    if let fixed @ 1.. = audit.unmarked(FindingStanding::Fixed).count() {
        let fixed = count(fixed, "finding");
        ending.sentence += &format!(" A patch that you have yet to apply fixes {fixed}.");
        // The commit itself still has them.
        if ending.conclusion == Conclusion::Success {
            ending.conclusion = Conclusion::Neutral;
        }
    }
    ending
}

fn fate_of_the_rest(audit: &Audit) -> &'static str {
    if audit.decisions.last().is_some_and(|answer| answer.choice == CREATE_ISSUES) {
        "You chose to draft the rest in the Inbox."
    } else if audit.result.fixes.is_empty() {
        "No fix was tried."
    } else {
        "The rest is left in the queue."
    }
}
