//! Each note on a failure reaches its defect: in its text until it is filed, and then as a comment.

use localdost_domain::{
    ActionKind, Actor, Defect, Draft, DraftState, Mark, MarkKind, Result, Run, Verdict,
};
use localdost_store::Ledger;

use super::{
    drafts::{FOUND_AGAIN, is_decided, taken_back},
    finding::NO_NOTE,
    history::{History, commit_of},
};
use crate::inbox;

/// The marks that tell of the same failure as `newest`, the oldest first. A pass that stood when
/// its commit was left behind ends a failure.
fn marks_of_failure<'h>(history: &'h History<'_>, newest: &Mark) -> Vec<&'h Mark> {
    let mut failures = Vec::new();
    for commit in history.marks.chunk_by(|one, other| commit_of(one) == commit_of(other)) {
        failures.extend(commit.iter().filter(|mark| mark.verdict.reports_a_bug()));
        if commit.iter().any(|mark| mark.number == newest.number) {
            break;
        }
        if commit.last().is_some_and(|mark| mark.verdict == Verdict::Pass) {
            failures.clear();
        }
    }
    // What was said of other values says nothing of these.
    if history.kind == MarkKind::Behavior {
        failures.retain(|mark| mark.fingerprint == newest.fingerprint);
    }
    failures
}

/// The notes on this failure, the oldest first. One that a later note goes on from counts once.
pub(super) fn of_failure(history: &History<'_>, newest: &Mark) -> Vec<String> {
    let mut notes: Vec<String> = Vec::new();
    for note in marks_of_failure(history, newest).into_iter().flat_map(|mark| &mark.note) {
        notes.retain(|earlier| !note.starts_with(earlier));
        notes.push(note.clone());
    }
    notes
}

/// Gives a defect those of `notes` that the rest of its text lacks.
pub(super) fn put_into(defect: &mut Defect, mut notes: Vec<String>) {
    defect.notes.clear();
    notes.retain(|note| !defect.tells(note));
    defect.notes = notes;
}

/// Gives a draft the words and the screenshot of the newest failure. What a person has edited stays.
pub(super) fn retell(draft: &mut Draft, fresh: &Draft, history: &History<'_>, notes: Vec<String>) {
    draft.head.clone_from(&fresh.head);
    if draft.state == DraftState::Waiting {
        draft.note.clone_from(&draft.held);
    }
    if !draft.edited {
        draft.defect.clone_from(&fresh.defect);
        if draft.kind == fresh.kind {
            draft.title.clone_from(&fresh.title);
        }
    }
    let (Some(defect), Some(new)) = (&mut draft.defect, &fresh.defect) else { return };
    let is_a_note = defect.actual == NO_NOTE
        || history.marks.iter().any(|mark| mark.note.as_ref() == Some(&defect.actual));
    if is_a_note {
        defect.actual.clone_from(&new.actual);
    }
    defect.screenshot.clone_from(&new.screenshot);
    put_into(defect, notes);
}

/// Whether `draft` is a comment on one of `all` that was filed.
pub(super) fn is_follow_up(draft: &Draft, all: &[Draft]) -> bool {
    let mut earlier = all.iter().take_while(|other| other.id != draft.id);
    draft.kind == ActionKind::TicketComment && earlier.any(|filed| follows(draft, filed))
}

fn follows(comment: &Draft, filed: &Draft) -> bool {
    filed.state == DraftState::Sent && comment.parent_id.as_ref() == Some(defect_id(filed))
}

/// What a tester filed may itself be a comment, on the defect of a risk.
fn defect_id(filed: &Draft) -> &String {
    filed.parent_id.as_ref().unwrap_or(&filed.id)
}

/// The newest failure of a finding.
pub(super) struct Failure<'a> {
    pub history: &'a History<'a>,
    pub mark: &'a Mark,
    /// The draft that it would make if there were none.
    pub fresh: &'a Draft,
}

impl Failure<'_> {
    /// Keeps one open comment on a filed defect, for as long as there is news for it.
    pub fn follow_up(
        &self,
        ledger: &Ledger<'_>,
        run: &Run,
        filed: &Draft,
        follow_ups: &[Draft],
        by: Actor,
    ) -> Result<()> {
        let own = follow_ups.iter().filter(|comment| follows(comment, filed));
        let (mut told, open): (Vec<&Draft>, Vec<&Draft>) = own.partition(|draft| is_decided(draft));
        for comment in told.iter().filter(|comment| comment.lapse.is_some()) {
            inbox::revive(ledger, &mut (*comment).clone(), by, FOUND_AGAIN)?;
        }
        told.push(filed);
        let defects: Vec<&Defect> = told.iter().flat_map(|draft| &draft.defect).collect();
        let mut notes = of_failure(self.history, self.mark);
        notes.retain(|note| !defects.iter().any(|defect| defect.tells(note)));
        let has_new_screenshot = self.mark.screenshot.is_some()
            && defects.iter().all(|defect| defect.screenshot != self.mark.screenshot);
        let has_news = !notes.is_empty() || has_new_screenshot || self.is_on_later_commit(&told);

        let Some(mut comment) = open.last().copied().cloned() else {
            return if has_news { self.add_comment(ledger, run, filed, notes, by) } else { Ok(()) };
        };
        if !has_news {
            return inbox::lapse(ledger, &mut comment, by, taken_back());
        }
        if !comment.is_on_its_way() {
            let title = comment.title.clone();
            retell(&mut comment, self.fresh, self.history, notes);
            (comment.title, comment.run_id) = (title, self.fresh.run_id.clone());
        }
        inbox::revive(ledger, &mut comment, by, FOUND_AGAIN)
    }

    fn is_on_later_commit(&self, told: &[&Draft]) -> bool {
        let is_told = |mark: &Mark| told.iter().any(|draft| draft.head == mark.head);
        !is_told(self.mark) && marks_of_failure(self.history, self.mark).into_iter().any(is_told)
    }

    fn add_comment(
        &self,
        ledger: &Ledger<'_>,
        run: &Run,
        filed: &Draft,
        notes: Vec<String>,
        by: Actor,
    ) -> Result<()> {
        let dot = filed.dot_id.as_deref().map(|id| ledger.dot(id)).transpose()?.flatten();
        let mut comment = inbox::evidence_for(filed, self.history.finding.id(), run, dot.as_ref());
        if filed.kind == ActionKind::TicketComment {
            (comment.title, comment.parent_id) = (filed.title.clone(), filed.parent_id.clone());
        }
        (comment.run_id, comment.head) = (self.fresh.run_id.clone(), self.fresh.head.clone());
        (comment.defect, comment.anchor) = (self.fresh.defect.clone(), self.fresh.anchor.clone());
        if let Some(defect) = &mut comment.defect {
            put_into(defect, notes);
        }
        inbox::add(ledger, comment, by).map(drop)
    }
}
