//! Carries out approved drafts. The approval is stored first, and so is the start of each write,
//! so a crash at any point neither loses a draft nor doubles it.

use std::path::Path;

use localdost_domain::{ActionKind, Actor, Dot, Draft, DraftState, IssueLink, Result};

use super::{
    outcome::{Receipt, Stop, conclude, millis_now},
    states::{expire, folder},
};
use crate::{App, dots};

/// Only this module can make one, and only from a draft that the store lists as approved.
pub(crate) struct Parcel<'a> {
    app: &'a App,
    draft: Draft,
    dot: Option<Dot>,
}

impl Parcel<'_> {
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// `None` in demo mode too, so that nothing can leave then.
    pub fn dot(&self) -> Option<&Dot> {
        self.dot.as_ref().filter(|dot| !dot.settings.demo_mode)
    }

    /// For a write that is not safe to repeat. Where an earlier try lost its reply, `find` looks
    /// for the draft's marker first. A miss counts only once that try is `lag_ms` old, as the
    /// service may still be at it, or its search may be behind.
    pub fn once<T>(
        &self,
        lag_ms: i64,
        find: impl FnOnce() -> Result<Option<T>, Stop>,
        write: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if let Some(since) = self.draft.sending.unsure_since {
            let is_settled = !(since..since + lag_ms).contains(&millis_now());
            match find()? {
                Some(found) => return Ok(found),
                None if is_settled => {}
                None => return Err(Stop::unconfirmed(since + lag_ms)),
            }
        }
        self.set_unsure(Some(millis_now()))?;
        let written = write();
        if let Err(stop) = &written {
            self.set_unsure(matches!(stop, Stop::Unsure { .. }).then(millis_now))?;
        }
        written
    }

    /// Stores the issue that it became, before any further step.
    pub fn keep(&self, issue: &IssueLink) -> Result<()> {
        self.update(|draft| (draft.issue, draft.sending.unsure_since) = (Some(issue.clone()), None))
    }

    fn set_unsure(&self, since: Option<i64>) -> Result<()> {
        self.update(|draft| draft.sending.unsure_since = since)
    }

    fn update(&self, change: impl FnOnce(&mut Draft)) -> Result<()> {
        self.app.store.change(|ledger| {
            let mut draft = ledger.draft(&self.draft.id)?;
            change(&mut draft);
            ledger.put_draft(&draft)
        })
    }
}

impl App {
    /// Those whose time to undo is over, and whose wait is too.
    pub(crate) fn send_due(&self) -> Result<()> {
        let now = millis_now();
        self.send(|it| it.send_at <= Some(now) && it.delay().is_none_or(|it| it.until <= now))
    }

    pub(crate) fn send(&self, is_wanted: impl Fn(&Draft) -> bool) -> Result<()> {
        let may_go = |draft: &Draft| {
            let is_barred =
                draft.delay().is_some_and(|it| it.is_binding && it.until > millis_now());
            draft.state == DraftState::Approved && !is_barred && is_wanted(draft)
        };
        let approved = dots::drafts_in(&[DraftState::Approved], None);
        let mut due = self.store.view(|ledger| ledger.drafts(&approved))?;
        due.retain(may_go);
        if due.is_empty() {
            return Ok(());
        }
        let _lock = self.locked("send.lock")?;
        for Draft { id, .. } in due.iter().rev().take_while(|_| !self.background.is_closing()) {
            let parcel = self.store.change(|ledger| {
                let Some(mut draft) = Some(ledger.draft(id)?).filter(may_go) else {
                    return Ok(None);
                };
                // While it is on its way, nobody can take it back.
                (draft.send_at, draft.sending.delay) = (Some(0), None);
                ledger.put_draft(&draft)?;
                let dot = draft.dot_id.as_deref().map(|id| ledger.present_or_former_dot(id));
                let dot = dot.transpose()?.flatten();
                Ok(Some(Parcel { app: self, draft, dot }))
            })?;
            parcel.iter().try_for_each(|parcel| self.carry(parcel))?;
        }
        Ok(())
    }

    fn carry(&self, parcel: &Parcel<'_>) -> Result<()> {
        if parcel.draft.kind == ActionKind::RunUntrusted {
            return self.run_consented(parcel);
        }
        let outcome = self.deliver(parcel);
        self.store.change(|ledger| conclude(ledger, ledger.draft(&parcel.draft.id)?, outcome))?;
        if parcel.draft.is_from_audit {
            // Its audit may be gone. The draft is the record that counts.
            let _ = self.note_filed(&parcel.draft.run_id);
        }
        Ok(())
    }

    /// No transaction is open here, so it may use the network.
    fn deliver(&self, parcel: &Parcel<'_>) -> Result<Receipt, Stop> {
        if let Some(receipt) = self.file(parcel)? {
            return Ok(receipt);
        }
        let file = folder(parcel.dot()).map(|folder| self.save(parcel, Path::new(folder)));
        let is_report = parcel.draft.kind == ActionKind::PostReport;
        let posted = is_report.then(|| self.post_report(parcel)).transpose()?.flatten();
        Ok(match (posted, file.transpose()) {
            (place @ Some(_), Err(error)) => {
                Receipt { place, note: Some(format!("No copy was saved. {error}")), issue: None }
            }
            (posted, file) => Receipt { place: posted.or(file?), ..Receipt::default() },
        })
    }

    fn run_consented(&self, Parcel { draft, dot, .. }: &Parcel<'_>) -> Result<()> {
        let run = self.store.run(&draft.run_id).ok().flatten();
        self.store.change(|ledger| {
            let mut draft = ledger.draft(&draft.id)?;
            let again = run.zip(dot.as_ref().filter(|dot| !dot.paused));
            let again = again.map(|(run, dot)| dots::repeat(ledger, dot, &run.review, true));
            match again.transpose()?.flatten() {
                Some(run_id) => conclude(ledger, Draft { run_id, ..draft }, Ok(Receipt::default())),
                None => {
                    let why = "Its branch has moved on, or its run is gone.";
                    expire(ledger, &mut draft, Actor::Localdost, why)
                }
            }
        })
    }
}
