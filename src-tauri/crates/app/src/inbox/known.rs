//! Whether a bug has a draft already, or is to have none.

use localdost_domain::{
    Bug, Dot, Draft, DraftState, Evidence, MarkKind, Result, Review, Run, Verdict,
};
use localdost_store::Ledger;

use super::{defects, fate::Sighting};
use crate::marks;

pub(crate) fn belongs(draft: &Draft, pr: &str) -> bool {
    draft.pr == pr || draft.merged_into.as_deref() == Some(pr)
}

/// Whose drafts a run deals with. Each dot has its own, as each has its own tracker. A draft of
/// no dot, or of a deleted one, is any dot's.
pub(crate) struct Audience {
    other_dots: Vec<String>,
}

impl Audience {
    pub fn of(ledger: &Ledger<'_>, dot_id: Option<&str>) -> Result<Self> {
        let mut other_dots: Vec<String> = ledger.dots()?.into_iter().map(|dot| dot.id).collect();
        other_dots.retain(|id| dot_id.is_some_and(|own| own != id));
        Ok(Self { other_dots })
    }

    pub fn includes(&self, draft: &Draft) -> bool {
        draft.dot_id.as_ref().is_none_or(|id| !self.other_dots.contains(id))
    }
}

/// Those of every PR of the review's repo that are its dot's, the oldest first.
pub(super) fn drafts_in_repo(ledger: &Ledger<'_>, review: &Review) -> Result<Vec<Draft>> {
    let audience = Audience::of(ledger, review.subject.dot_id.as_deref())?;
    let mut drafts = ledger.drafts_of_repo(review.subject.repo_path.as_deref())?;
    drafts.retain(|draft| audience.includes(draft));
    Ok(drafts)
}

/// Those of the run's PR that are its dot's, the oldest first.
pub(crate) fn drafts_for(ledger: &Ledger<'_>, run: &Run) -> Result<Vec<Draft>> {
    let (mut drafts, pr) = (drafts_in_repo(ledger, &run.review)?, run.pr());
    drafts.retain(|draft| belongs(draft, &pr));
    Ok(drafts)
}

pub(super) enum Known {
    /// The PR has a draft of this bug, or the branch that it merges had.
    Here(Draft),
    /// A defect was filed for the same failure: in another PR, or before it was fixed in this one.
    Filed(Draft),
    /// A tester has overruled it or has a draft of it, or it is too vague.
    NoDefect,
    New,
}

impl Known {
    /// Where a service has the defects, only an issue that is open there takes a comment.
    pub fn given(self, bug: &Bug, dot: &Dot, review: &Review) -> Self {
        let has_no_issue = bug.filed.is_none()
            && dot.defect_service(review.subject.repo_path.as_deref()).is_some();
        match self {
            Self::Filed(_) if has_no_issue => Self::New,
            Self::Here(draft) if has_no_issue && !draft.kind.is_defect() => Self::New,
            known => known,
        }
    }
}

/// How a tester's marks take the place of the draft of a bug that comes from a risk.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overruled {
    NotARisk,
    SeenByHand,
}

pub(super) fn overruled(bug: &Bug, review: &Review) -> Option<Overruled> {
    let checks = review.checks.iter().filter(|check| check.risk_ids.contains(&bug.id));
    let has_failed = checks.map(|check| &check.id).chain([&bug.id]).any(|id| {
        let result = review.tester_result(id, MarkKind::ByHand);
        result.is_some_and(|result| result.verdict == Verdict::Fail)
    });
    if has_failed {
        return Some(Overruled::SeenByHand);
    }
    review.is_dismissed(&bug.id).then_some(Overruled::NotARisk)
}

pub(super) fn known(ledger: &Ledger<'_>, review: &Review, bug: &Bug) -> Result<Known> {
    let pr = review.subject.pr().unwrap_or_default();
    if bug.evidence == Evidence::Tester
        || overruled(bug, review).is_some()
        || defects::is_vague(bug)
        || is_intended(ledger, review, bug)?
    {
        return Ok(Known::NoDefect);
    }
    let mut same = drafts_in_repo(ledger, review)?;
    same.retain(|draft| is_about(draft, bug, review));
    let has_id = |draft: &Draft| draft.finding_ids.contains(&bug.id);
    let here = same.iter().filter(|draft| belongs(draft, &pr));
    let here = here.min_by_key(|draft| (draft.is_fixed(), !draft.kind.is_defect(), !has_id(draft)));
    if let Some(draft) = here.cloned() {
        let has_come_back = draft.is_fixed() && draft.state == DraftState::Sent;
        return Ok(if has_come_back { Known::Filed(draft) } else { Known::Here(draft) });
    }
    let mut elsewhere = same.iter().filter(|draft| draft.kind.is_defect() && has_id(draft));
    if let Some(filed) = elsewhere.clone().rfind(|draft| draft.state == DraftState::Sent) {
        return Ok(Known::Filed(filed.clone()));
    }
    let merged =
        elsewhere.find(|draft| review.subject.after_merge && draft.state != DraftState::Expired);
    Ok(merged.cloned().map_or(Known::New, Known::Here))
}

/// A fix closes a draft. After that it is about the very same fault only, and no longer about
/// whatever breaks its tests.
fn is_about(draft: &Draft, bug: &Bug, review: &Review) -> bool {
    let has_id = draft.finding_ids.contains(&bug.id);
    if draft.anchor.is_some() && draft.lapse.is_some() {
        return false;
    }
    if !draft.is_fixed() {
        return has_id || Sighting::of_draft(draft, review).is_seen_again(bug, review);
    }
    // The id of a bug whose edit is not known comes from its test alone.
    let has_same_result = draft.defect.as_ref().is_some_and(|defect| defect.actual == bug.actual);
    has_id && (!bug.citations.is_empty() || has_same_result)
}

/// A tester has called these very values intended, for each test that shows it.
fn is_intended(ledger: &Ledger<'_>, review: &Review, bug: &Bug) -> Result<bool> {
    let said = ledger.marks(&review.subject.pr().unwrap_or_default())?;
    let values = marks::values_fingerprint(&bug.expected, &bug.actual);
    let last_marks: Vec<_> = review
        .tests_of(bug)
        .map(|test| said.iter().rfind(|mark| mark.test_id.as_ref() == Some(&test.id)))
        .collect();
    Ok(last_marks.iter().all(|mark| mark.is_some_and(|mark| mark.verdict == Verdict::Intended))
        && last_marks.iter().flatten().any(|mark| mark.fingerprint == values))
}

/// The keys of the issues whose bugs were fixed. A new bug is no repeat of those.
pub(super) fn fixed_issues(ledger: &Ledger<'_>, review: &Review) -> Result<Vec<String>> {
    let pr = review.subject.pr().unwrap_or_default();
    let is_fixed = |draft: &Draft| {
        draft.is_fixed()
            || belongs(draft, &pr) && Sighting::of_draft(draft, review).fate(review).is_fixed()
    };
    let defects =
        drafts_in_repo(ledger, review)?.into_iter().filter(|draft| draft.kind.is_defect());
    Ok(defects.filter(is_fixed).filter_map(|draft| Some(draft.issue?.key)).collect())
}
