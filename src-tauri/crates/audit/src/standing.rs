//! How an audit stands. Its headline, its conclusion and its report all follow from its findings
//! and their marks, so each count is the same wherever it shows.

use localdost_domain::{
    Audit, AuditFinding, AuditState, Conclusion, LaneState, Pause, Protocol, tally_of, words::count,
};

use crate::{board, deep_dive, project, tribunal};

/// What a protocol makes of its findings once it has run to its end.
pub(crate) struct Ending {
    pub conclusion: Conclusion,
    pub sentence: String,
}

/// Call this whenever a finding's mark may have changed.
pub fn restate(audit: &mut Audit) {
    audit.summary.is_incomplete = !audit.result.incomplete.is_empty();
    if !audit.result.findings.is_empty() {
        audit.result.report = match audit.summary.protocol {
            Protocol::Project => project::report(&audit.result.findings),
            Protocol::Tribunal => tribunal::restated_report(audit),
            Protocol::DeepDive => deep_dive::restated_report(audit),
            Protocol::Board => board::report(audit),
        };
    }
    if let Some(pause) = project::restated_pause(audit) {
        set_headline(audit, &waiting_for(&pause));
        audit.result.pause = Some(pause);
    }
    let has_reviewers = audit.result.lanes.iter().any(|lane| lane.state != LaneState::Skipped);
    if audit.summary.state == AuditState::Done && has_reviewers {
        conclude(audit);
    }
}

fn conclude(audit: &mut Audit) {
    let Ending { conclusion, mut sentence } = match audit.summary.protocol {
        Protocol::Project => project::ending(audit),
        Protocol::Tribunal => tribunal::ending(audit),
        Protocol::DeepDive => deep_dive::ending(audit),
        Protocol::Board => board::ending(audit),
    };
    let marked = audit.result.findings.iter().filter(|finding| finding.not_a_risk.is_some());
    if let marked @ 1.. = marked.count() {
        sentence += &format!(" Marked Not a risk: {}.", count(marked, "finding"));
    }
    let proves_nothing = audit.summary.is_mock || audit.summary.is_incomplete;
    audit.summary.conclusion = match conclusion {
        Conclusion::Success if proves_nothing => Conclusion::Neutral,
        other => other,
    };
    set_headline(audit, &sentence);
}

/// The sentence follows the warnings that apply.
pub(crate) fn set_headline(audit: &mut Audit, sentence: &str) {
    let mut parts = Vec::new();
    if audit.summary.is_mock {
        parts.push("Mock model: nothing here is a real finding.");
    }
    if audit.summary.state == AuditState::Blocked {
        parts.push("BLOCKED.");
    }
    if !audit.result.incomplete.is_empty() {
        parts.push("The audit is incomplete.");
    }
    parts.push(sentence);
    audit.summary.headline = parts.join(" ");
}

pub(crate) fn waiting_for(pause: &Pause) -> String {
    format!("It waits for an answer. {}", pause.question)
}

/// The ending of an incomplete audit with nothing critical or high, which must not read as clean.
pub(crate) fn inconclusive(open: &[&AuditFinding]) -> Ending {
    let mut sentence = "It cannot say that the code is sound.".to_owned();
    if !open.is_empty() {
        sentence += &format!(" Open so far: {}.", tally_of(open.iter().copied()));
    }
    Ending { conclusion: Conclusion::Neutral, sentence }
}
