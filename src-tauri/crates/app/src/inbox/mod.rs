//! The Inbox: drafts, and what people decide about them.

mod after_run;
mod closing;
mod comments;
mod defects;
mod fate;
mod files;
mod known;
mod outcome;
mod report_drafts;
mod reports;
mod send;
mod states;
mod symptom;

use localdost_domain::{ActionKind, Actor, Decision, Draft, DraftState, Error, ErrorKind, Result};
use localdost_report::{defects_csv, draft_document, draft_markdown, safe_html};
use localdost_store::Ledger;

pub(crate) use self::{
    after_run::{after_marks, after_run},
    closing::close_fixed_bugs,
    comments::evidence_for,
    defects::{READING_LABEL, excerpt, labels},
    fate::{Fate, Sighting},
    known::{Audience, belongs, drafts_for},
    outcome::{Receipt, Stop, millis_now},
    report_drafts::report_draft,
    send::Parcel,
    states::{
        UNSENT, add, blank_draft, check_it_can_move, destination, dot_of, end, expire, lapse,
        new_draft, record, revive,
    },
};

pub(crate) use crate::typed::clean;
use crate::{App, api::*, audits, dots, typed::check_length};

/// How long an approval can be taken back.
const UNDO_MS: i64 = 6_000;
const LONGEST_TITLE: usize = 250;

impl App {
    pub fn list_drafts(&self, mut query: DraftQuery) -> Result<DraftList> {
        self.store.view(|ledger| {
            query.dot_id =
                query.dot_id.map(|id| dots::find(ledger, &id).map(|dot| dot.id)).transpose()?;
            Ok(DraftList { drafts: ledger.drafts(&query)?, total: ledger.draft_count(&query)? })
        })
    }

    pub fn get_draft(&self, DraftRef { draft_id }: DraftRef) -> Result<DraftPage> {
        self.remember_secrets_of_draft(&draft_id);
        self.store.view(|ledger| page(ledger, ledger.draft(&draft_id)?))
    }

    pub fn list_decisions(&self, Page { offset, limit }: Page) -> Result<Vec<Decision>> {
        self.store.view(|ledger| ledger.decisions(offset, limit))
    }

    pub fn edit_draft(&self, edit: DraftEdit) -> Result<DraftPage> {
        self.remember_secrets_of_draft(&edit.draft_id);
        self.store.change(|ledger| {
            let mut draft = ledger.draft(&edit.draft_id)?;
            if !draft.state.is_open() {
                return Err(too_late(&draft, "edited"));
            }
            let before = draft.clone();
            apply(edit, &mut draft)?;
            if draft != before {
                draft.edited = true;
                record(ledger, &mut draft, self.actor, "Edited", None)?;
            }
            page(ledger, draft)
        })
    }

    pub fn decide_drafts(&self, decision: DraftDecision) -> Result<Decided> {
        check_length("The reason", decision.reason.as_deref())?;
        let (mut ids, mut refused) = (Vec::new(), Vec::new());
        for id in &decision.draft_ids {
            if decision.reason.is_some() {
                self.remember_secrets_of_draft(id);
            }
            match self.store.change(|ledger| self.decide(ledger, ledger.draft(id)?, &decision)) {
                Ok(id) => ids.push(id),
                Err(error) if error.kind == ErrorKind::System => return Err(error),
                Err(error) => refused.push(error),
            }
        }
        if ids.is_empty() {
            let none = || Error::bad_input("draftIds is empty.", "Name at least one draft.");
            return Err(refused.into_iter().next().unwrap_or_else(none));
        }
        // A retry has no time to undo, so its answer can say how it went.
        let is_due = |draft: &Draft| {
            decision.decision == Decide::Approve && draft.send_at <= Some(millis_now())
        };
        self.send(|draft| ids.contains(&draft.id) && (decision.now || is_due(draft)))?;
        let brief = |draft: Draft| DecidedDraft {
            is_delayed: draft.delay().is_some(),
            id: draft.id,
            title: draft.title,
            state: draft.state,
            note: draft.note,
            send_at: draft.send_at,
        };
        let drafts: Vec<Draft> =
            self.store.view(|ledger| ids.iter().map(|id| ledger.draft(id)).collect())?;
        for Draft { run_id, .. } in drafts.iter().filter(|draft| draft.pause.is_some()) {
            let resume = AuditResume { run_id: run_id.clone(), ..AuditResume::default() };
            refused.extend(self.resume_audit(resume).err());
        }
        Ok(Decided { drafts: drafts.into_iter().map(brief).collect(), refused })
    }

    /// A decision that is made already changes nothing, so a double click does no harm.
    fn decide(
        &self,
        ledger: &Ledger<'_>,
        mut draft: Draft,
        decision: &DraftDecision,
    ) -> Result<String> {
        use DraftState::{Approved, Failed, Rejected, Sent, Waiting};
        let runs_code = matches!(draft.kind, ActionKind::RunUntrusted | ActionKind::AuditPause);
        if self.actor == Actor::Phone && runs_code {
            return Err(Error::forbidden());
        }
        if let Some(pause) = &draft.pause {
            if draft.state != Waiting {
                return Err(too_late(&draft, "answered"));
            }
            return audits::decide_pause(ledger, &draft, pause, decision, self.actor)
                .map(|()| draft.id);
        }
        let now = millis_now();
        let reason = decision.reason.as_deref().map(clean).filter(|it| !it.is_empty());
        let is_dot_active = match &draft.dot_id {
            Some(id) => ledger.dot(id)?.is_some_and(|dot| !dot.paused),
            None => true,
        };
        let (state, what) = match (decision.decision, draft.state) {
            (Decide::Approve, Approved) if draft.delay().is_some_and(|it| !it.is_binding) => {
                draft.sending.delay = None;
                return ledger.put_draft(&draft).map(|()| draft.id);
            }
            (Decide::Approve, Approved | Sent)
            | (Decide::Reject, Rejected)
            | (Decide::Undo, Waiting) => return Ok(draft.id),
            (Decide::Approve, Waiting) => (Approved, "Approved"),
            (Decide::Approve, Failed) => (Approved, "Sent again"),
            (Decide::Reject, Waiting | Failed) => (Rejected, "Rejected"),
            (Decide::Reject, Approved) if draft.delay().is_some() => (Rejected, "Rejected"),
            (Decide::Undo, Approved) if draft.send_at > Some(now) => {
                (Waiting, "Took back the approval")
            }
            (Decide::Undo, Rejected) if is_dot_active && !audits::is_replaced(ledger, &draft)? => {
                (Waiting, "Took back the rejection")
            }
            (Decide::Approve, _) => return Err(too_late(&draft, "approved")),
            (Decide::Reject, _) => return Err(too_late(&draft, "rejected")),
            (Decide::Undo, _) => return Err(too_late(&draft, "taken back")),
        };
        let wait = if decision.now || draft.state == Failed { 0 } else { UNDO_MS };
        draft.send_at = (state == Approved).then_some(now + wait);
        draft.sending.delay = None;
        draft.sending.by_rule &= draft.state != Waiting;
        if state == Rejected || draft.state != Waiting && draft.state != Approved {
            draft.note = reason.clone().filter(|_| state == Rejected);
        }
        draft.state = state;
        record(ledger, &mut draft, self.actor, what, reason)?;
        // Its bug was fixed or withdrawn while the decision stood.
        if let Some(lapse) = draft.lapse.clone().filter(|_| state == Waiting) {
            end(ledger, &mut draft, Actor::Localdost, lapse)?;
        }
        Ok(draft.id)
    }

    pub fn export_defects(&self, query: ExportQuery) -> Result<Export> {
        let sent =
            DraftQuery { dot_id: query.dot_id, ..dots::drafts_in(&[DraftState::Sent], None) };
        let (defects, others): (Vec<_>, Vec<_>) =
            self.list_drafts(sent)?.drafts.into_iter().rev().partition(|it| it.kind.is_defect());
        let with_comments = |defect: &Draft| {
            let comments = others.iter().filter(|it| it.parent_id.as_ref() == Some(&defect.id));
            std::iter::once(defect).chain(comments).map(draft_document).collect::<String>()
        };
        let (extension, text) = match query.format {
            ExportFormat::Csv => ("csv", defects_csv(&defects)),
            ExportFormat::Markdown => (
                "md",
                format!("# Defects\n\n{}", defects.iter().map(with_comments).collect::<String>()),
            ),
        };
        Ok(Export { file_name: format!("defects.{extension}"), text, count: defects.len() as u32 })
    }
}

fn page(ledger: &Ledger<'_>, draft: Draft) -> Result<DraftPage> {
    let markdown = draft_markdown(&draft);
    let has_source = if draft.is_from_audit {
        ledger.has_audit(&draft.run_id)?
    } else {
        ledger.summary(&draft.run_id)?.is_some()
    };
    Ok(DraftPage {
        has_source,
        html: safe_html(&markdown),
        markdown,
        history: ledger.decisions_on(&draft.id)?,
        draft,
    })
}

fn too_late(draft: &Draft, verb: &str) -> Error {
    let hint = match draft.state {
        DraftState::Rejected => "Take the rejection back first. Its dot must be running.",
        DraftState::Expired => draft.note.as_deref().unwrap_or("Check its run again."),
        DraftState::Failed => "Send it again, or reject it.",
        _ => "It has gone out, or is on its way.",
    };
    Error::bad_input(
        format!("Draft {} is {}, so it cannot be {verb}.", draft.id, draft.state.as_str()),
        hint,
    )
    .window_message("This draft has changed since you opened it, so that is no longer possible.")
}

fn apply(edit: DraftEdit, draft: &mut Draft) -> Result<()> {
    let DraftEdit { title, severity, labels, steps, expected, actual, body, .. } = edit;
    check_length("The list of labels", labels.as_ref().map(|labels| labels.concat()).as_deref())?;
    check_length("The list of steps", steps.as_ref().map(|steps| steps.concat()).as_deref())?;
    check_length("The expected result", expected.as_deref())?;
    check_length("The actual result", actual.as_deref())?;
    check_length("The text", body.as_deref())?;
    if let Some(title) = title.map(|it| clean(&it).split_whitespace().collect::<Vec<_>>().join(" "))
    {
        if !(1..=LONGEST_TITLE).contains(&title.chars().count()) {
            let hint = format!("Give a title of 1 to {LONGEST_TITLE} characters.");
            return Err(Error::bad_input("The title is empty or too long.", hint));
        }
        draft.title = title;
    }
    let lines = |lines: Vec<String>| {
        lines.iter().map(|it| clean(it)).filter(|it| !it.is_empty()).collect::<Vec<_>>()
    };
    let edits_defect = severity.is_some()
        || labels.is_some()
        || steps.is_some()
        || expected.is_some()
        || actual.is_some();
    match (&mut draft.defect, body) {
        (Some(defect), None) => {
            let mut said_before = defect.steps.clone();
            said_before.push(defect.actual.clone());
            defect.severity = severity.unwrap_or(defect.severity);
            defect.labels = labels.map_or(defect.labels.clone(), |it| defects::labels(lines(it)));
            defect.steps = steps.map_or(defect.steps.clone(), lines);
            defect.expected = clean(expected.as_ref().unwrap_or(&defect.expected));
            defect.actual = clean(actual.as_ref().unwrap_or(&defect.actual));
            // Only a tester's own draft has notes among these.
            said_before.retain(|text| draft.anchor.is_some() && !defect.tells(text));
            defect.reworded_notes.extend(said_before);
        }
        (None, Some(body))
            if !edits_defect
                && !matches!(draft.kind, ActionKind::RunUntrusted | ActionKind::AuditPause) =>
        {
            draft.body = Some(clean(&body))
        }
        (None, None) if !edits_defect => {}
        _ => {
            let hint = "A defect has steps, expected and actual, and a report has a body.";
            return Err(Error::bad_input("This kind of draft has no such field.", hint));
        }
    }
    Ok(())
}
