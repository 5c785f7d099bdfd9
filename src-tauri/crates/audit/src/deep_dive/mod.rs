//! A close, read-only look at up to 50 files: explorers propose, two reviewers verify, and a critic
//! challenges what is high or critical.

mod candidates;
mod explorers;
mod readiness;
mod report;
mod rows;
mod scope_map;
mod verifying;

use localdost_domain::{Audit, Conclusion, Error, FindingStanding, tally_of, words::count};

pub use self::explorers::lane_labels;
pub(crate) use self::report::restated_report;
use self::scope_map::ScopeMap;
use crate::{
    facts::{Facts, is_within},
    pages,
    session::{ABORT, Halt, START, Session},
    standing::{Ending, inconclusive},
};

pub(crate) fn audit(session: &Session<'_>) -> Result<(), Halt> {
    let (fetched, commit) = readiness::check(session)?;
    let repo = fetched.as_ref().unwrap_or(session.repo);
    let head = repo.files_at(Some(&commit))?;

    let scope = session.order.scope.as_deref();
    let is_path = head.files()?.iter().any(|it| is_within(&it.path, scope));
    let (folder, topic) = if is_path { (scope, None) } else { (None, scope) };
    let facts = Facts::gather(session, repo, &commit, &|path| is_within(path, folder))?;
    let lanes = explorers::lanes_of(session.order.deep_dive.profile);
    let map = ScopeMap::of(&facts, topic, &lanes).ok_or_else(|| {
        Error::bad_input(
            format!(
                "No code at commit {commit:.7} lies in, or is named after, {:?}.",
                scope.unwrap_or(".")
            ),
            "Give --scope a path from the repo's root, or words that its paths or exports have.",
        )
        .window_hint(
            "Give the scope as a path from the repo's root, or as words that its paths have.",
        )
    })?;
    facts.show(session);
    map.show(session);
    let shares = vec![pages::bytes_of(map.files()); lanes.len()];
    let estimate = pages::estimate(
        &shares,
        &count(lanes.len(), "lane"),
        "The reviewers and the critic add to it for each candidate.",
    );
    session.agree_on_cost(estimate, &[], &[START, ABORT])?;

    let rows = explorers::explore(session, &map, &lanes, &*head)?;
    session.note_unread_code(&facts, true);
    let mut candidates = candidates::normalize(rows);
    verifying::review(session, &map, &mut candidates, &*head)?;
    candidates::merge_related(&mut candidates);
    verifying::challenge(session, &mut candidates, &*head)?;
    report::write(session, &map, &candidates, &*head)
}

pub(crate) fn ending(audit: &Audit) -> Ending {
    if audit.summary.is_incomplete && audit.open_findings().next().is_none() {
        return inconclusive(&[]);
    }
    let sentence = format!(
        "Verified in {}: {}. Rejected: {}. In need of more evidence: {}.",
        count(audit.result.wiring.len(), "file"),
        tally_of(audit.open_findings()),
        audit.unmarked(FindingStanding::Dismissed).count(),
        audit.unmarked(FindingStanding::Unsure).count()
    );
    Ending { conclusion: Conclusion::Neutral, sentence }
}
