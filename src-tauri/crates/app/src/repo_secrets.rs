//! A person may type a repo's secret into a note long after its review. No value is stored, so a
//! new process has to read them from the clone again.

use std::{
    collections::BTreeSet,
    path::Path,
    sync::{Mutex, PoisonError},
};

use localdost_domain::{Audit, Review};
use localdost_repo::Repo;

use crate::App;

/// Each clone and commit that this process has read. A page asks again and again.
static READ: Mutex<BTreeSet<(String, String)>> = Mutex::new(BTreeSet::new());

impl App {
    pub(crate) fn remember_secrets_of_review(&self, review: &Review) {
        self.remember_secrets_at(review.subject.repo_path.as_deref(), review.head.as_deref());
    }

    pub(crate) fn remember_secrets_of_audit(&self, audit: &Audit) {
        self.remember_secrets_at(Some(&audit.order.repo), Some(&audit.summary.head));
    }

    /// An id that names no draft is left to the caller to refuse.
    pub(crate) fn remember_secrets_of_draft(&self, draft_id: &str) {
        if let Ok(draft) = self.store.view(|ledger| ledger.draft(draft_id)) {
            self.remember_secrets_at(draft.repo_path.as_deref(), draft.head.as_deref());
        }
    }

    /// A clone that is gone must not stop a tester's work. Shapes and names are still masked then.
    fn remember_secrets_at(&self, clone: Option<&str>, commit: Option<&str>) {
        let Some(clone) = clone else { return };
        let commit = commit.unwrap_or("HEAD");
        let key = (clone.to_owned(), commit.to_owned());
        let read = || READ.lock().unwrap_or_else(PoisonError::into_inner);
        if read().contains(&key) {
            return;
        }
        let Ok(repo) = Repo::open(Path::new(clone)) else { return };
        repo.remember_env_files();
        let files = repo.files_at(Some(commit));
        if files.and_then(|files| localdost_repo::remember_secrets(&*files, &*self.cache)).is_ok() {
            read().insert(key);
        }
    }
}
