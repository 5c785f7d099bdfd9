//! Says in each bug what becomes of its report, before the comment is written. The tracker is
//! asked here, so that drafting needs no network and reads only the stored run.

use std::cell::OnceCell;

use localdost_domain::{
    ActionKind, Bug, Dot, DraftState, Error, Evidence, FiledAs, IssueLink, Result, Review, Rule,
    Ticket,
};

use super::{
    defects,
    known::{Known, fixed_issues, known},
};
use crate::{
    App,
    trackers::{Desk, Sought},
};

/// Reads the tracker's open issues at most once.
struct Lookup<'a> {
    desk: Desk<'a>,
    open: OnceCell<Result<Vec<Ticket>>>,
    /// The keys of issues whose bugs were fixed, though they may still be open.
    fixed: Vec<String>,
}

impl Lookup<'_> {
    fn filed(&self, known: &Known, bug: &Bug, review: &Review) -> Option<FiledAs> {
        let repeat = |issue: IssueLink| FiledAs { issue, is_repeat: true };
        match known {
            Known::NoDefect => None,
            Known::Here(draft) if draft.kind.is_defect() && draft.state != DraftState::Expired => {
                let issue = draft.issue.clone()?;
                let is_failure_again =
                    draft.kind == ActionKind::IssueCreate && draft.head != review.head;
                Some(FiledAs { is_repeat: is_failure_again && self.is_open(&issue), issue })
            }
            // By its key, as a search may not show an issue that is minutes old.
            Known::Here(draft) | Known::Filed(draft) => {
                let own = draft.issue.clone().filter(|issue| self.is_open(issue));
                own.or_else(|| self.search(bug, review)).map(repeat)
            }
            Known::New => self.search(bug, review).map(repeat),
        }
    }

    /// One that cannot be read counts as open, which files nothing twice.
    fn is_open(&self, issue: &IssueLink) -> bool {
        let read = || self.desk.ask(|it| it.issue(&issue.key));
        self.desk.owns(issue) && read().map_or(true, |found| found.is_some_and(|it| it.is_open))
    }

    fn search(&self, bug: &Bug, review: &Review) -> Option<IssueLink> {
        let open = self.open.get_or_init(|| {
            let mut open = self.desk.ask(|issues| issues.open_issues())?;
            open.retain(|issue| !self.fixed.contains(&issue.key));
            Ok(open)
        });
        let found = Sought::of(bug, review, &self.desk.tracker).among(open.as_ref().ok()?)?;
        Some(IssueLink { key: found.key.clone(), url: found.url.clone() })
    }

    fn must_ask(&self, bug: &Bug, review: &Review) -> bool {
        defects::is_security(&bug.id, review) && self.desk.ask(|it| it.is_public()) == Ok(true)
    }
}

impl App {
    pub(crate) fn note_reports(&self, review: &mut Review) -> Result<()> {
        let Some(id) = review.subject.dot_id.clone() else { return Ok(()) };
        let (dot, known) = self.store.view(|ledger| {
            let all = review.bugs.iter().map(|bug| known(ledger, review, bug));
            Ok((ledger.dot(&id)?, all.collect::<Result<Vec<_>>>()?))
        })?;
        let Some(dot) = dot else { return Ok(()) };
        let desk = dot.defect_service(review.subject.repo_path.as_deref()).map(|it| self.desk(it));
        let fixed = self.store.view(|ledger| fixed_issues(ledger, review))?;
        let lookup = desk
            .map(|desk| desk.map(|desk| Lookup { desk, open: OnceCell::new(), fixed }))
            .transpose();
        let usable = lookup.as_ref().ok().and_then(Option::as_ref);
        for (at, known) in known.into_iter().enumerate() {
            // Its draft changes with each mark, and this sentence would not keep up.
            if review.bugs[at].evidence == Evidence::Tester {
                continue;
            }
            let filed = usable.and_then(|it| it.filed(&known, &review.bugs[at], review));
            review.bugs[at].filed = filed;
            let bug = &review.bugs[at];
            let state = match state(known.given(bug, &dot, review), bug, &dot) {
                Some(DraftState::Approved) if usable.is_some_and(|it| it.must_ask(bug, review)) => {
                    Some(DraftState::Waiting)
                }
                state => state,
            };
            review.bugs[at].report = Some(words(state).to_owned());
        }
        let failure = lookup.as_ref().err().or(usable.and_then(|it| it.open.get()?.as_ref().err()));
        review.notes.extend(failure.map(|Error { message, .. }| {
            format!("The tracker was not searched for issues about these bugs. {message}")
        }));
        Ok(())
    }
}

fn state(known: Known, bug: &Bug, dot: &Dot) -> Option<DraftState> {
    match (known, dot.settings.rules.of(defects::kind_of(bug))) {
        _ if bug.filed.is_some() => Some(DraftState::Sent),
        (Known::Here(draft) | Known::Filed(draft), _) if draft.state != DraftState::Expired => {
            Some(draft.state)
        }
        (Known::NoDefect, _) | (_, Rule::Never) => None,
        (Known::New, Rule::Allow) => Some(DraftState::Approved),
        _ => Some(DraftState::Waiting),
    }
}

fn words(state: Option<DraftState>) -> &'static str {
    match state {
        Some(DraftState::Sent) => "Its bug report is filed.",
        Some(DraftState::Approved) => "Its bug report is on its way.",
        Some(DraftState::Rejected) => "A tester rejected its bug report.",
        Some(DraftState::Failed) => "Its bug report could not be filed.",
        Some(_) => "Its bug report waits in the Inbox.",
        None => "It has no bug report.",
    }
}
