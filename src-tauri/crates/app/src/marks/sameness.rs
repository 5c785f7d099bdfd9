//! Which risks and behavior changes of two pushes are the same ones.

use localdost_domain::{Anchor, BehaviorChange, FileStatus, Result, Review, Risk, RiskStatus};

use super::{finding::Finding, findings::Findings};

pub(super) struct Sameness<'a> {
    before: Side<'a>,
    now: Side<'a>,
}

struct Side<'a> {
    findings: Findings<'a>,
    risks: Vec<(&'a Risk, Anchor)>,
}

impl<'a> Side<'a> {
    fn of(findings: Findings<'a>) -> Result<Self> {
        let mut risks: Vec<&Risk> = findings.review.risks.iter().collect();
        risks.retain(|risk| risk.status != RiskStatus::Refuted);
        let as_findings: Vec<Finding<'a>> = risks.iter().map(|risk| Finding::Risk(risk)).collect();
        let risks = risks.into_iter().zip(findings.anchors(&as_findings)?).collect();
        Ok(Self { findings, risks })
    }

    fn risk(&self, id: &str) -> Option<&(&'a Risk, Anchor)> {
        self.risks.iter().find(|(risk, _)| risk.id == id)
    }

    fn changes(&self) -> impl Iterator<Item = &'a BehaviorChange> {
        self.findings.review.behavior_changes.iter()
    }
}

impl<'a> Sameness<'a> {
    pub fn of(before: Findings<'a>, now: Findings<'a>) -> Result<Self> {
        Ok(Self { before: Side::of(before)?, now: Side::of(now)? })
    }

    /// Whether the push before had this finding of the later one. A hidden one counts.
    pub fn was_there(&self, id: &str) -> bool {
        if let Some(new) = self.now.risk(id) {
            return self.before.risks.iter().any(|old| self.is_same_risk(old, new));
        }
        let new = self.now.changes().find(|change| change.id == id);
        new.is_some_and(|new| self.before.changes().any(|old| self.is_same_change(old, new)))
    }

    /// Whether the later push has this finding of the one before. A hidden one counts.
    pub fn is_still_there(&self, id: &str) -> bool {
        if let Some(old) = self.before.risk(id) {
            return self.now.risks.iter().any(|new| self.is_same_risk(old, new));
        }
        let old = self.before.changes().find(|change| change.id == id);
        old.is_some_and(|old| self.now.changes().any(|new| self.is_same_change(old, new)))
    }

    /// An edit to its line or a new name for its file gives a rule's risk a new id, and is no fix.
    fn is_same_risk(&self, old: &(&Risk, Anchor), new: &(&Risk, Anchor)) -> bool {
        let ((old, old_anchor), (new, new_anchor)) = (old, new);
        if old.by_model || new.by_model {
            return old.id == new.id;
        }
        let is_same_guess =
            old.source == new.source && (old.shown && new.shown || old.title == new.title);
        if !is_same_guess && old.id != new.id {
            return false;
        }
        let same_base = old_anchor.base.is_some() && old_anchor.base == new_anchor.base;
        let may_have_moved = has_new_file(self.now.findings.review, new);
        old_anchor.spots.iter().any(|old| {
            new_anchor.spots.iter().any(|new| {
                old.may_have_become(new, same_base) || may_have_moved && old.is_copy_of(new)
            })
        })
    }

    fn is_same_change(&self, old: &BehaviorChange, new: &BehaviorChange) -> bool {
        let is_same_file =
            self.before.findings.base_path(&old.path) == self.now.findings.base_path(&new.path);
        let has_same_values =
            (&old.input, &old.before, &old.after) == (&new.input, &new.before, &new.after);
        old.id == new.id || is_same_file && has_same_values
    }
}

/// Git shows the rename of a small or a new file as an added one.
fn has_new_file(review: &Review, risk: &Risk) -> bool {
    let file = review.files.iter().find(|file| file.stat.path == risk.citations[0].path);
    file.is_some_and(|file| file.stat.status == FileStatus::Added)
}
