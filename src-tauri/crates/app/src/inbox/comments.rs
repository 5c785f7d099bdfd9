//! Comments on a tracker's issues: new evidence for a filed bug, and questions for a ticket.

use localdost_domain::{
    ActionKind, Actor, Bug, Defect, Dot, Draft, DraftState, IssueLink, Result, Run, steady_id,
    words::shorten,
};
use localdost_report::questions_markdown;
use localdost_store::Ledger;

use super::{
    known::drafts_in_repo,
    states::{add, destination, new_draft},
};

const LONGEST_TITLE: usize = 200;

fn comment_on(issue: IssueLink, title: &str, finding_id: &str, run: &Run, dot: &Dot) -> Draft {
    let title = shorten(title, LONGEST_TITLE);
    let draft = new_draft(ActionKind::TicketComment, title, finding_id, run, Some(dot));
    let draft = Draft { issue: Some(issue), ..draft };
    Draft { destination: destination(&draft, Some(dot)), ..draft }
}

/// A comment on a defect that was filed, with no content yet.
pub(crate) fn evidence_for(filed: &Draft, finding_id: &str, run: &Run, dot: Option<&Dot>) -> Draft {
    let title = shorten(&format!("New evidence for: {}", filed.title), LONGEST_TITLE);
    let mut draft = new_draft(ActionKind::TicketComment, title, finding_id, run, dot);
    (draft.parent_id, draft.issue) = (Some(filed.id.clone()), filed.issue.clone());
    draft.destination = destination(&draft, dot);
    draft
}

/// One for each issue and head commit, and none after a rejection in the same PR. Returns whether
/// a draft newly waits.
pub(super) fn add_evidence(
    ledger: &Ledger<'_>,
    dot: &Dot,
    run: &Run,
    (bug, defect): (&Bug, Defect),
    issue: &IssueLink,
) -> Result<bool> {
    let mut others = drafts_in_repo(ledger, &run.review)?;
    others.retain(|it| {
        it.issue.as_ref().is_some_and(|it| it.key == issue.key) && it.defect.is_some()
    });
    let parent_id = others.iter().find(|it| it.kind.is_defect()).map(|it| it.id.clone());
    if others.iter().any(|it| it.pr == run.pr() && it.state == DraftState::Rejected) {
        return Ok(false);
    }
    let is_of_this_commit = |it: &Draft| {
        let tells_of_it = !it.kind.is_defect() || it.finding_ids.contains(&bug.id);
        tells_of_it && it.head == run.review.head && it.state != DraftState::Expired
    };
    let Some(mut same) = others.into_iter().rfind(is_of_this_commit) else {
        let title = format!("New evidence for {}: {}", issue.key, bug.title);
        let draft = comment_on(issue.clone(), &title, &bug.id, run, dot);
        return add(ledger, Draft { defect: Some(defect), parent_id, ..draft }, Actor::Localdost);
    };
    // Another bug of this run leads to the same issue.
    if same.run_id == run.run_id
        && same.state != DraftState::Sent
        && !same.finding_ids.contains(&bug.id)
    {
        let more = comment_on(issue.clone(), "", &bug.id, run, dot);
        same.is_security |= more.is_security;
        same.finding_ids.push(bug.id.clone());
        if let Some(own) = &mut same.defect {
            own.steps.push(format!(
                "See this too: {}. Expected: {} Actual: {}",
                bug.title, bug.expected, bug.actual
            ));
            own.test_ids.extend(defect.test_ids);
            own.symptom.stand_ins.extend(defect.symptom.stand_ins);
        }
        ledger.put_draft(&same)?;
    }
    Ok(false)
}

/// Once for each PR and set of questions, on the first ticket that the PR names. `own` is the
/// PR's drafts. Returns whether a draft newly waits.
pub(super) fn ask_questions(
    ledger: &Ledger<'_>,
    dot: &Dot,
    run: &Run,
    own: &mut [Draft],
) -> Result<bool> {
    let review = &run.review;
    let ticket = review.subject.tickets.first().filter(|_| !review.subject.after_merge);
    let Some(ticket) = ticket.filter(|_| !review.questions.is_empty()) else { return Ok(false) };
    // A model rewords a question, and a push edits the line of its risk. Either one knows it again.
    let by_words = review.questions.iter().map(|it| it.id.clone()).collect();
    let by_risks = review.questions.iter().map(|it| it.risk_ids.first().unwrap_or(&it.id).clone());
    let ids = [by_words, by_risks.collect()].map(|mut ids: Vec<String>| {
        ids.sort();
        steady_id("questions", &[&ids.join(" ")])
    });
    let is_same = |it: &&mut Draft| {
        it.state != DraftState::Expired && ids.iter().any(|id| it.finding_ids.contains(id))
    };
    if let Some(asked) = own.iter_mut().find(is_same) {
        let new: Vec<_> =
            ids.iter().filter(|id| !asked.finding_ids.contains(id)).cloned().collect();
        asked.finding_ids.extend(new);
        asked.run_id.clone_from(&run.run_id);
        return ledger.put_draft(asked).map(|()| false);
    }
    let issue = IssueLink { key: ticket.key.clone(), url: ticket.url.clone() };
    let title = format!("Questions for {} about \"{}\"", ticket.key, review.subject.title);
    let mut draft = comment_on(issue, &title, &ids[0], run, dot);
    draft.is_security =
        review.questions.iter().any(|it| super::defects::is_security(&it.id, review));
    draft.finding_ids = ids.into();
    draft.body = Some(questions_markdown(&review.questions, &draft));
    add(ledger, draft, Actor::Localdost)
}
