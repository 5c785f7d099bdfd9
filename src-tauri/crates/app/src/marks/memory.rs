//! What testers said of similar findings before. It is read when a page opens, and never reaches a
//! review, a prompt or an eval, so it can hide nothing.

use std::cmp::Reverse;

use localdost_domain::{Draft, DraftState, Evidence, Gist, Mark, Result, Risk, Run, words};
use localdost_store::Ledger;

use crate::{api::*, dots};

const MOST_REMARKS: usize = 3;
/// So many marks on similar risks suggest a standing rule.
const REPEATED: usize = 2;

pub(super) fn gist(run: &Run, risk: &Risk) -> Gist {
    Gist {
        owner: owner(run),
        title: risk.title.clone(),
        kind: risk.kind,
        path: risk.citations[0].path.clone(),
    }
}

/// A dot remembers across its repos. With no dot, the repo remembers.
fn owner(run: &Run) -> String {
    let subject = &run.review.subject;
    subject.dot_id.clone().or(subject.repo_path.clone()).unwrap_or_default()
}

pub(super) fn recall(
    ledger: &Ledger<'_>,
    run: &Run,
    shown: &[MarkOnRun],
) -> Result<Vec<Recollection>> {
    let review = &run.review;
    let marks = ledger.false_alarms(&owner(run))?;
    let mut rejected = match review.subject.dot_id.as_deref() {
        Some(dot) => ledger.drafts(&dots::drafts_in(&[DraftState::Rejected], Some(dot)))?,
        None => ledger.drafts_of_repo(review.subject.repo_path.as_deref())?,
    };
    rejected.retain(|draft| draft.state == DraftState::Rejected && draft.kind.is_defect());

    let risks = review.shown_risks().map(|it| (&it.id, &it.title, it.citations.first(), Some(it)));
    let bugs = review.bugs.iter().filter(|bug| review.risks.iter().all(|risk| risk.id != bug.id));
    let bugs = bugs.filter(|bug| bug.evidence != Evidence::Tester);
    let bugs = bugs.map(|it| (&it.id, &it.title, it.citations.first(), None));
    let recollections = risks.chain(bugs).filter_map(|(id, title, cited, risk)| {
        let path = cited.map_or("", |cited| &cited.path);
        let is_similar = |(_, mark, about): &&(String, Mark, Gist)| {
            let is_in_kind = risk.is_some_and(|risk| risk.kind == about.kind) && about.path == path;
            mark.finding_id == *id || is_in_kind || words::are_alike(&about.title, title)
        };
        let similar: Vec<_> = marks.iter().filter(is_similar).collect();
        // The finding's own mark shows as that.
        let is_own = |mark: &Mark| {
            shown.iter().filter(|own| own.mark.finding_id == *id).any(|own| {
                own.mark.number == mark.number
                    || own.earlier.iter().any(|old| old.mark.number == mark.number)
            })
        };
        let others = similar.iter().filter(|(_, mark, _)| !is_own(mark));
        let drafts = rejected
            .iter()
            .filter(|it| it.finding_ids.contains(id) || words::are_alike(&it.title, title));
        let mut remarks: Vec<Remark> = others
            .map(|(_, mark, about)| of_mark(mark, about))
            .chain(drafts.map(of_draft))
            .collect();
        remarks.sort_by_key(|it| Reverse((it.path.as_deref() == Some(path), it.at.clone())));
        remarks.truncate(MOST_REMARKS);
        let rule = (similar.len() >= REPEATED).then(|| rule(&similar));
        let is_written =
            |line: &String| review.owner_notes.as_ref().is_some_and(|it| it.contains(line));
        let rule = rule.filter(|line| !is_written(line));
        (!remarks.is_empty()).then(|| Recollection { finding_id: id.clone(), remarks, rule })
    });
    Ok(recollections.collect())
}

fn of_mark(mark: &Mark, about: &Gist) -> Remark {
    Remark {
        kind: RemarkKind::NotARisk,
        title: about.title.clone(),
        path: Some(about.path.clone()),
        reason: mark.note.clone(),
        at: mark.at.clone(),
    }
}

fn of_draft(draft: &Draft) -> Remark {
    let cited = draft.defect.as_ref().and_then(|defect| defect.citations.first());
    Remark {
        kind: RemarkKind::Rejected,
        title: draft.title.clone(),
        path: cited.map(|cited| cited.path.clone()),
        reason: draft.note.clone(),
        at: draft.updated_at.clone(),
    }
}

/// A line for `review.md`, from the first mark's title and the first reason, so that it stays the
/// same as marks add up. It covers no more than the folder that the marks share.
fn rule(marks: &[&(String, Mark, Gist)]) -> String {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (.., first) = marks[0];
    let folders = first.path.rmatch_indices('/').map(|(at, _)| &first.path[..=at]);
    let is_shared = |place: &&str| marks.iter().all(|(.., about)| about.path.starts_with(place));
    let place = std::iter::once(first.path.as_str()).chain(folders).find(is_shared);
    let place = place.map(|place| format!(" in {}", one_line(place))).unwrap_or_default();
    let reason = marks.iter().find_map(|(_, mark, _)| mark.note.as_deref());
    let reason = reason.map(|reason| format!(" {}", one_line(reason))).unwrap_or_default();
    format!("- Do not flag risks like \"{}\"{place}.{reason}", one_line(&first.title))
}
