//! Reviews one PR with no dot, and posts its report when asked to.

use localdost_domain::{Actor, Draft, DraftState, GithubRepo, Result, Rule, Run};

use super::{FetchedPull, connections::unseen, reason};
use crate::{App, inbox};

impl App {
    pub fn fetch_pull(&self, repo: &GithubRepo, number: u32) -> Result<FetchedPull> {
        let github = self.github(repo)?;
        let pull = github.pull(number).map_err(|fault| unseen(&github, fault));
        pull.and_then(|pull| self.fetch_head(&github, pull)).map_err(reason)
    }

    /// Asking is the approval, but the safety review can still hold it. Returns the draft as that
    /// leaves it, which may be unsent.
    pub fn post_run(&self, run: &Run) -> Result<Draft> {
        let draft = Draft { rule: Rule::Allow, ..inbox::report_draft(None, run) };
        let id = draft.id.clone();
        self.store.change(|ledger| {
            let earlier = ledger.drafts_of_repo(draft.repo_path.as_deref())?.into_iter();
            let is_unsent = |it: &Draft| it.state.is_open() || it.state == DraftState::Approved;
            let is_replaced = |it: &Draft| {
                it.kind == draft.kind && it.pr == draft.pr && it.dot_id.is_none() && is_unsent(it)
            };
            let mut unsure_since = None;
            for mut old in earlier.filter(is_replaced) {
                unsure_since = unsure_since.max(old.sending.unsure_since);
                inbox::expire(ledger, &mut old, Actor::Localdost, "A newer run replaced it.")?;
            }
            let mut draft = draft.clone();
            // The earlier one's comment may still be on its way.
            draft.sending.unsure_since = unsure_since;
            inbox::add(ledger, draft, self.actor)
        })?;
        self.send(|draft| draft.id == id)?;
        self.store.view(|ledger| ledger.draft(&id))
    }
}
