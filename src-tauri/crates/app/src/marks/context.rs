//! A run among the pushes of its PR, with the marks and drafts that bear on it.

use localdost_domain::{Mark, Result, Run};
use localdost_store::Ledger;

use super::{drafts::findings_of_drafts, findings::Findings, memory, moment_of, pushes};
use crate::{App, api::*, inbox};

impl App {
    pub fn run_context(&self, RunRef { run_id }: RunRef) -> Result<RunContext> {
        let run = self.run(&run_id)?;
        self.remember_secrets_of_review(&run.review);
        self.store.view(|ledger| {
            let pushes = pushes::of(ledger, &run)?;
            let marks = marks_on(ledger, &run, &pushes)?;
            Ok(RunContext {
                dot_name: inbox::dot_of(ledger, &run)?.map(|dot| dot.settings.name),
                since: pushes::since(ledger, &run, &pushes)?,
                drafts: draft_links(ledger, &run)?,
                memory: memory::recall(ledger, &run, &marks)?,
                pushes,
                marks,
            })
        })
    }
}

/// The oldest first.
fn marks_on(ledger: &Ledger<'_>, run: &Run, pushes: &[Push]) -> Result<Vec<MarkOnRun>> {
    let mut shown = Vec::new();
    for history in Findings::of_stored(ledger, run).histories(&ledger.marks(&run.pr())?)? {
        let mut known = history.known_at(moment_of(run)).into_iter().rev();
        let Some(newest) = known.next() else { continue };
        let earlier = |mark: &Mark| EarlierMark {
            mark: mark.clone(),
            from_push: other_push(mark, run, pushes),
        };
        shown.push(MarkOnRun {
            mark: Mark { finding_id: history.finding.id().to_owned(), ..newest.clone() },
            from_push: other_push(newest, run, pushes),
            try_again: history.needs_another_try(newest),
            earlier: known.map(earlier).collect(),
        });
    }
    shown.sort_by_key(|shown| shown.mark.number);
    Ok(shown)
}

/// The number of the push that a mark was made on, unless that is the run's own.
fn other_push(mark: &Mark, run: &Run, pushes: &[Push]) -> Option<u32> {
    let is_its_push =
        |push: &&Push| push.run_id == mark.run_id || push.head.is_some() && push.head == mark.head;
    let push = pushes.iter().find(is_its_push)?;
    (push.run_id != run.run_id).then_some(push.number)
}

fn draft_links(ledger: &Ledger<'_>, run: &Run) -> Result<Vec<DraftLink>> {
    let audience = inbox::Audience::of(ledger, run.review.subject.dot_id.as_deref())?;
    let mut drafts = ledger.drafts_of_repo(run.review.subject.repo_path.as_deref())?;
    // A tester's mark shows for every dot, and so does its draft.
    drafts.retain(|draft| {
        inbox::belongs(draft, &run.pr()) && (audience.includes(draft) || draft.anchor.is_some())
    });
    let mut links = Vec::new();
    for (draft, located) in drafts.iter().zip(findings_of_drafts(ledger, run, &drafts)?) {
        let ids = if draft.anchor.is_some() { located.as_slice() } else { &draft.finding_ids };
        links.extend(ids.iter().map(|id| DraftLink {
            finding_id: id.clone(),
            draft_id: draft.id.clone(),
            state: draft.state,
        }));
    }
    Ok(links)
}
