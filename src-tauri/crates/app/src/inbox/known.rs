//! Whether a bug has a draft already, or is to have none.

use localdost_domain::{Bug, Dot, Draft, DraftState, Result, Review, Verdict};
use localdost_store::Ledger;

use super::defects;

pub(super) fn belongs(draft: &Draft, pr: &str) -> bool {
    draft.pr == pr || draft.merged_into.as_deref() == Some(pr)
}

pub(super) enum Known {
    /// The PR has a draft of this bug, or the branch that it merges had.
    Here(Draft),
    /// Another PR's defect was filed for the same failure.
    Filed(Draft),
    /// The tester has called it intended or no risk, or it is too vague.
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

pub(super) fn known(ledger: &Ledger<'_>, review: &Review, bug: &Bug) -> Result<Known> {
    let pr = review.subject.pr().unwrap_or_default();
    let marks = ledger.marks(&pr)?;
    let is_intended = |test_id: &String| {
        let mut said = marks.iter().rev().filter(|mark| mark.test_id.as_ref() == Some(test_id));
        said.next().is_some_and(|mark| mark.verdict == Verdict::Intended)
    };
    let tests: Vec<&String> = review.tests_of(bug).map(|test| &test.id).collect();
    let is_dismissed =
        marks.iter().any(|it| it.finding_id == bug.id && it.verdict == Verdict::NotARisk);
    if is_dismissed
        || defects::is_vague(bug)
        || (!tests.is_empty() && tests.into_iter().all(is_intended))
    {
        return Ok(Known::NoDefect);
    }
    let drafts = ledger.drafts_of_repo(review.subject.repo_path.as_deref())?;
    let has_id = |draft: &Draft| draft.finding_ids.contains(&bug.id);
    let same: Vec<&Draft> =
        drafts.iter().filter(|it| has_id(it) || defects::shares_a_test(it, bug, review)).collect();
    let here = same
        .iter()
        .filter(|it| belongs(it, &pr))
        .min_by_key(|it| (!it.kind.is_defect(), !has_id(it)));
    let mut elsewhere = same.iter().filter(|it| it.kind.is_defect() && has_id(it));
    let filed = elsewhere.clone().rfind(|it| it.state == DraftState::Sent);
    let merged = elsewhere.find(|it| review.subject.after_merge && it.state != DraftState::Expired);
    Ok(match (here, filed, merged) {
        (Some(draft), ..) | (None, None, Some(draft)) => Known::Here((*draft).clone()),
        (None, Some(draft), _) => Known::Filed((*draft).clone()),
        (None, None, None) => Known::New,
    })
}
