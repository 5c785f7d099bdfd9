//! What a later push means for a defect that it does not bring up again.

use localdost_domain::{
    Actor, Basis, Defect, Draft, DraftState, Lapse, LapseCause, MarkKind, Result, Review, Run,
};
use localdost_store::Ledger;

use super::{
    fate::{Fate, Sighting},
    states::{lapse, revive},
};
use crate::{dots, marks};

const BY: Actor = Actor::Localdost;

/// Each text follows "A later push".
enum Outlook {
    /// The push shows the bug, or says nothing new.
    Unchanged,
    Fixed(&'static str),
    Unchecked(&'static str),
}

/// For the defects of earlier runs. A fix closes one in any state, filed and rejected too.
pub(super) fn follow_push(ledger: &Ledger<'_>, defects: Vec<Draft>, run: &Run) -> Result<()> {
    let marked_findings = marks::findings_of_drafts(ledger, run, &defects)?;
    for (mut draft, marked_finding) in defects.into_iter().zip(marked_findings) {
        let outlook = outlook(&draft, marked_finding.as_deref(), &run.review);
        let is_called_a_bug = marked_finding.is_some_and(|id| {
            let result = run.review.tester_result(&id, MarkKind::Behavior);
            result.is_some_and(|result| result.verdict.reports_a_bug())
        });
        if is_called_a_bug && draft.has_lapsed(LapseCause::Fixed) {
            revive(ledger, &mut draft, BY, "A later run shows the bug again.")?;
        }
        if draft.is_fixed() {
            continue;
        }
        match outlook {
            Outlook::Fixed(how) => close(ledger, &mut draft, &run.review, how)?,
            // A failed draft's note says why it failed, and a run that is under way may yet check.
            Outlook::Unchecked(why)
                if draft.state == DraftState::Waiting && !run.review.is_under_way() =>
            {
                draft.note = Some(about_push(&run.review, why));
                ledger.put_draft(&draft)?;
            }
            Outlook::Unchecked(_) | Outlook::Unchanged => {}
        }
    }
    Ok(())
}

/// For data from before a fix closed a decided defect: holds each against the runs after its own.
pub(crate) fn close_fixed_bugs(ledger: &Ledger<'_>) -> Result<()> {
    const MOST_RUNS: usize = 20;
    let decided = dots::drafts_in(&[DraftState::Sent, DraftState::Rejected], None);
    for mut draft in ledger.drafts(&decided)?.into_iter().filter(|draft| draft.kind.is_defect()) {
        let pushes = ledger.runs_of_pr(draft.merged_into.as_ref().unwrap_or(&draft.pr))?;
        let later = pushes.iter().skip_while(|push| push.run_id != draft.run_id).skip(1);
        for push in later.take(MOST_RUNS) {
            let Ok(Some(run)) = ledger.run(&push.run_id) else { continue };
            if draft.anchor.is_none()
                && let Outlook::Fixed(how) = outlook(&draft, None, &run.review)
            {
                draft.lapse = Some(Lapse::new(LapseCause::Fixed, about_push(&run.review, how)));
                ledger.put_draft(&draft)?;
                break;
            }
        }
    }
    Ok(())
}

fn close(ledger: &Ledger<'_>, draft: &mut Draft, later: &Review, how: &str) -> Result<()> {
    lapse(ledger, draft, BY, Lapse::new(LapseCause::Fixed, about_push(later, how)))
}

fn about_push(later: &Review, what: &str) -> String {
    format!("A later push ({:.7}) {what}", later.head.as_deref().unwrap_or_default())
}

fn outlook(draft: &Draft, marked_finding: Option<&str>, later: &Review) -> Outlook {
    let Some(defect) = draft.defect.as_ref().filter(|_| draft.head != later.head) else {
        return Outlook::Unchanged;
    };
    if defect.basis == Basis::ByHand {
        let result = marked_finding.and_then(|id| later.tester_result(id, MarkKind::ByHand));
        if later.subject.after_merge || result.is_some_and(|result| !result.try_again) {
            return Outlook::Unchanged;
        }
        return Outlook::Unchecked("changes its code. Try it again to see whether it is fixed.");
    }
    let changes = later.behavior_changes.iter().map(|change| &change.id);
    let bugs = later.bugs.iter().map(|bug| &bug.id);
    let mut shown = changes.chain(bugs).chain(later.shown_risks().map(|risk| &risk.id));
    if shown.any(|id| draft.finding_ids.contains(id)) {
        return Outlook::Unchanged;
    }
    let seen = Sighting::of_draft(draft, later);
    match seen.fate(later) {
        Fate::TestsPass => Outlook::Fixed("fixed it: its tests pass."),
        Fate::TestsRun => Outlook::Fixed("fixed it: the tests run again."),
        Fate::OtherCause => Outlook::Fixed("fixed it: its tests now fail for another edit."),
        Fate::TakenBack => Outlook::Fixed("fixed it: it takes the edit back."),
        Fate::TestChanged => Outlook::Unchecked("changes its test. The old test still fails."),
        Fate::StillFails => Outlook::Unchanged,
        Fate::NotRun if defect.test_ids.is_empty() => outlook_with_no_test(defect, &seen, later),
        Fate::NotRun => Outlook::Unchecked("did not run its tests, so the bug may still be there."),
    }
}

fn outlook_with_no_test(defect: &Defect, seen: &Sighting, later: &Review) -> Outlook {
    if seen.has_left(later) {
        return Outlook::Fixed("fixed it: it takes the edit back.");
    }
    if defect.basis == Basis::BehaviorChange {
        return Outlook::Unchecked(
            "does not show it. Run its reproducer to see whether it is fixed.",
        );
    }
    let was_read = defect.citations.first().is_some_and(|cited| {
        let is_in_change = later.files.iter().any(|file| file.stat.path == cited.path);
        // A check of the default branch reads only what was merged last, which need not be the bug.
        is_in_change && !later.subject.after_merge && later.has_judged(&cited.path)
    });
    if was_read {
        return Outlook::Fixed("no longer shows it, by the model's reading.");
    }
    Outlook::Unchecked("had no model review of its code, so the bug may still be there.")
}
