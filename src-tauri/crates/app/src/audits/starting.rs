//! From an order to a running audit, and back to one that has stopped.

use std::{fs::File, path::Path};

use localdost_audit::Setup;
use localdost_domain::{
    Audit, AuditOrder, AuditResult, AuditState, AuditSummary, Conclusion, Error, Protocol, Result,
    ReviewOptions, SideNames, Watcher,
};
use localdost_model::{Model, Spec};
use localdost_repo::Repo;

use super::{host::Host, pauses};
use crate::{App, api::*, models, run_folder::RunFolder};

/// An audit that is stored as running, and that this process owns.
struct Claimed {
    audit: Audit,
    _lock: File,
}

impl App {
    pub fn preview_audit(&self, mut order: AuditOrder) -> Result<AuditPreview> {
        (order.deep_dive.allow_dirty, order.deep_dive.update_main) = (true, false);
        let scratch = tempfile::tempdir_in(&self.data_dir)
            .map_err(|error| crate::unwritable(&self.data_dir, &error))?;
        let mut audit = self.new_audit(AuditOrder { out: None, ..order })?;
        audit.folder = scratch.path().to_string_lossy().into_owned();
        let model = audit.summary.model.take();
        let (Audit { result, .. }, ended) = localdost_audit::carry_out(Setup {
            repo: &Repo::open(Path::new(&audit.order.repo))?,
            audit,
            model: None,
            lighter_model: None,
            cache: &*self.cache,
            host: &super::host::Preview,
            private: scratch.path(),
        });
        let AuditResult { inventory, estimate, notes, .. } = result;
        ended.map(|()| AuditPreview {
            inventory,
            cost: estimate.sentence(),
            estimate,
            notes,
            model,
        })
    }

    /// Returns as soon as the audit has started.
    pub fn start_audit(&self, order: AuditOrder) -> Result<RunRef> {
        let claimed = self.claim(self.new_audit(order)?)?;
        let run_id = claimed.audit.summary.run_id.clone();
        self.go_on_in_background(claimed);
        Ok(RunRef { run_id })
    }

    /// Returns as soon as the audit goes on.
    pub fn resume_audit(&self, resume: AuditResume) -> Result<()> {
        self.go_on_in_background(self.claim_again(resume)?);
        Ok(())
    }

    /// Returns when the audit has ended, or waits for an answer.
    pub fn run_audit(&self, order: AuditOrder, console: &dyn Watcher) -> Result<Audit> {
        self.go_on(self.claim(self.new_audit(order)?)?, Some(console))
    }

    pub fn run_audit_again(&self, resume: AuditResume, console: &dyn Watcher) -> Result<Audit> {
        self.go_on(self.claim_again(resume)?, Some(console))
    }

    fn new_audit(&self, mut order: AuditOrder) -> Result<Audit> {
        order.review = models::with_defaults(order.review)?;
        localdost_audit::check(&order)?;
        let repo = Repo::open(Path::new(&order.repo))?;
        let (info, (head, _)) =
            (repo.info()?, repo.commit(order.head.as_deref().unwrap_or("HEAD"))?);
        let (base, sides) = match order.protocol {
            Protocol::Board => {
                let change = repo.between(order.base.as_deref(), order.head.as_deref())?.change;
                let names = change.subject.base_name.zip(change.subject.head_name);
                (change.base, names.map(|(base, head)| SideNames { base, head }))
            }
            _ => (None, None),
        };
        order.scope = order.scope.and_then(|it| within(&it, &info.path));
        order.out = order.out.map(|it| absolute(&it));
        order.repo = info.path;
        let (model, _) = self.models_of(&order)?;
        let run_id = uuid::Uuid::new_v4().to_string();
        let own = RunFolder::of(&self.data_dir, &run_id).path().to_string_lossy().into_owned();
        Ok(Audit {
            summary: AuditSummary {
                schema: "audit/v1".to_owned(),
                run_id,
                protocol: order.protocol,
                repo_name: info.name,
                head,
                base,
                sides,
                state: AuditState::Running,
                is_incomplete: false,
                conclusion: Conclusion::Neutral,
                headline: String::new(),
                is_mock: model.as_ref().is_some_and(Model::is_mock),
                model: model.map(|it| it.name()),
                started_at: crate::now(),
                updated_at: crate::now(),
            },
            folder: order.out.clone().unwrap_or(own),
            order,
            result: AuditResult::default(),
            decisions: Vec::new(),
            branch: None,
        })
    }

    /// The model, and the lighter one.
    fn models_of(&self, order: &AuditOrder) -> Result<(Option<Model>, Option<Model>)> {
        let model = self.open_model(&order.review)?;
        let Some(lighter) = order.tribunal.lighter_model.clone() else { return Ok((model, None)) };
        let kind = |spec: &str| spec.parse::<Spec>().map(|it| std::mem::discriminant(&it));
        // The address of one back end must not get the key of another.
        let is_same = kind(&lighter)? == kind(order.review.model.as_deref().unwrap_or("none"))?;
        let model_url = order.review.model_url.clone().filter(|_| is_same);
        let options = ReviewOptions { model: Some(lighter), model_url, ..order.review.clone() };
        let lighter = self.open_model(&options)?;
        if lighter.as_ref().map(Model::is_mock) != model.as_ref().map(Model::is_mock) {
            return Err(Error::bad_input(
                "The lighter model and the main model must both be real, or both be mock.",
                "Name a real model for each, or leave the lighter one out.",
            ));
        }
        Ok((model, lighter))
    }

    pub(super) fn own_audit(&self, audit: &Audit) -> Result<File> {
        let (folder, id) = (self.folder_of(audit), &audit.summary.run_id);
        let lock = folder.try_own().map_err(|error| crate::unwritable(folder.path(), &error))?;
        lock.ok_or_else(|| {
            Error::bad_input(
                format!("Audit {id:.8} is running."),
                format!("Wait for it, or stop it with `localdost audit cancel {id:.8}`."),
            )
            .window_message("This audit is running.")
            .window_hint("Wait for it, or cancel it.")
        })
    }

    fn claim(&self, audit: Audit) -> Result<Claimed> {
        let lock = self.own_audit(&audit)?;
        self.store_as_running(audit, lock)
    }

    fn store_as_running(&self, mut audit: Audit, lock: File) -> Result<Claimed> {
        // One that is left over is from before this start.
        let _ = std::fs::remove_file(self.folder_of(&audit).cancel_request());
        (audit.summary.state, audit.result.pause) = (AuditState::Running, None);
        audit.summary.headline = "It is running.".to_owned();
        self.store.change(|ledger| ledger.put_audit(&audit))?;
        Ok(Claimed { audit, _lock: lock })
    }

    fn claim_again(&self, resume: AuditResume) -> Result<Claimed> {
        let lock = self.own_audit(&self.audit(&resume.run_id)?)?;
        let mut audit = self.store.view(|ledger| ledger.audit(&resume.run_id))?;
        // With the lock in hand, one that reads as running has lost its process.
        if !audit.can_resume() && audit.summary.state != AuditState::Running {
            let AuditSummary { run_id, state, .. } = &audit.summary;
            return Err(Error::bad_input(
                format!("Audit {run_id:.8} is {}, so there is nothing to resume.", state.as_str()),
                format!("Read it with `localdost audit show {run_id:.8}`, or start a new one."),
            )
            .window_message("This audit has nothing left to resume.")
            .window_hint("Start a new audit."));
        }
        if audit.is_put_off() {
            // It stays on record, and answers nothing.
            audit.decisions.last_mut().into_iter().for_each(|it| it.pause_id.clear());
        }
        amend(&mut audit.order, resume)?;
        let (model, _) = self.models_of(&audit.order)?;
        let was = audit.summary.model.as_ref().map(|_| audit.summary.is_mock);
        if model.as_ref().map(Model::is_mock) != was {
            return Err(Error::bad_input(
                "An audit cannot change between a real model, the mock one and none.",
                "Start a new audit with that model.",
            ));
        }
        audit.summary.model = model.map(|it| it.name());
        self.store_as_running(audit, lock)
    }

    fn go_on_in_background(&self, claimed: Claimed) {
        // The audit itself shows how it ended.
        self.in_background(|app| drop(app.go_on(claimed, None)));
    }

    fn go_on(&self, claimed: Claimed, console: Option<&dyn Watcher>) -> Result<Audit> {
        let (mut audit, folder) = (claimed.audit.clone(), self.folder_of(&claimed.audit));
        let carry_out = || {
            let repo = Repo::open(Path::new(&audit.order.repo))?;
            let (model, lighter) = self.models_of(&audit.order)?;
            let model = model.map(|it| it.having_spent(audit.result.tokens_used));
            let lighter = lighter.zip(model.as_ref()).map(|(it, main)| it.sharing_limit_of(main));
            Ok(localdost_audit::carry_out(Setup {
                audit: audit.clone(),
                repo: &repo,
                model: model.as_ref(),
                lighter_model: lighter.as_ref(),
                cache: &*self.cache,
                host: &Host::new(self, &audit, &repo, console),
                private: folder.path(),
            }))
        };
        let (mut audit, ended) = carry_out().unwrap_or_else(|error: Error| {
            (audit.summary.state, audit.summary.headline) =
                (AuditState::Stopped, error.to_string());
            (audit, Err(error))
        });
        audit.summary.updated_at = crate::now();
        let before = &claimed.audit;
        if audit.branch == before.branch && audit.kept_fixes().count() > before.kept_fixes().count()
        {
            // That branch lacks the later fixes.
            audit.branch = None;
        }
        self.store.change(|ledger| {
            ledger.put_audit(&audit)?;
            pauses::after_ending(ledger, &audit, console.is_none())
        })?;
        drop(claimed);
        ended.and_then(|()| self.audit(&audit.summary.run_id))
    }
}

fn amend(order: &mut AuditOrder, resume: AuditResume) -> Result<()> {
    let review = &mut order.review;
    if resume.model.is_some() && resume.model != review.model {
        // The address and the context were those of the old model.
        review.model = resume.model;
        review.model_url = None;
        review.context_tokens = None;
    }
    review.model_url = crate::filled(resume.model_url.or(review.model_url.take()));
    review.context_tokens = resume.context_tokens.or(review.context_tokens);
    review.max_tokens = resume.max_tokens.or(review.max_tokens);
    order.review = models::with_defaults(order.review.clone())?;
    order.concurrency = resume.concurrency.or(order.concurrency);
    if resume.lighter_model.is_some() {
        order.tribunal.lighter_model = crate::filled(resume.lighter_model);
    }
    order.tribunal.skip_lenses.extend(resume.skip_lenses.into_iter().flatten());
    // Silence approves nothing, so `--yes` does not outlive its command.
    order.yes = resume.yes.unwrap_or(false);
    localdost_audit::check(order)
}

fn absolute(path: &str) -> String {
    std::path::absolute(crate::expand_home(path))
        .map_or(path.to_owned(), |it| it.to_string_lossy().into_owned())
}

/// As a path from the repo's root. `None` is the whole repo.
fn within(scope: &str, root: &str) -> Option<String> {
    let scope = Path::new(scope.trim());
    let parts = scope.strip_prefix(root).unwrap_or(scope).iter().map(|it| it.to_string_lossy());
    let parts: Vec<_> = parts.filter(|part| part != "." && part != "/").collect();
    (!parts.is_empty()).then(|| parts.join("/"))
}

#[test]
fn a_scope_is_taken_as_people_type_it() {
    let scopes = [".", " ", "./src/", "/code/shop/src", "/src", "payment flow"];
    let taken = scopes.map(|it| within(it, "/code/shop").unwrap_or_default());
    assert_eq!(taken, ["", "", "src", "src", "src", "payment flow"]);
}
