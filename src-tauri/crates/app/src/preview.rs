//! GitHub's own HTML for a comment. A page shows ours first and asks for this apart, so it never
//! waits for GitHub.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex, PoisonError},
    time::{Duration, Instant},
};

use localdost_connect::github::needs;
use localdost_domain::{Cache, GithubRepo, Result};
use localdost_report::{draft_markdown, safe_github_html};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{App, api::PreviewQuery};

/// After a call that failed, or while one hangs, no other starts for so long.
const REST: Duration = Duration::from_secs(60);

static UNANSWERED: LazyLock<Mutex<HashMap<String, Instant>>> = LazyLock::new(Mutex::default);

impl App {
    /// Sanitised. `None` where the local preview stands.
    pub fn get_preview(&self, query: PreviewQuery) -> Result<Option<String>> {
        let Some(run) = self.store.run(&query.run_id)? else { return Ok(None) };
        let subject = &run.review.subject;
        let Some((dot_id, pull)) = subject.dot_id.as_deref().zip(subject.pull.as_ref()) else {
            return Ok(None);
        };
        if self.store.view(|ledger| ledger.dot(dot_id))?.is_none_or(|it| it.settings.demo_mode) {
            return Ok(None);
        }
        let markdown = match query.draft_id {
            Some(id) => match self.store.view(|ledger| ledger.draft(&id))? {
                draft if draft.dot_id.as_deref() == Some(dot_id) => draft_markdown(&draft),
                _ => return Ok(None),
            },
            None => run.report.comment,
        };
        let html = self.github_html(&pull.repo, &markdown);
        Ok(html.map(|html| safe_github_html(&String::from_utf8_lossy(&html))))
    }

    fn github_html(&self, repo: &GithubRepo, markdown: &str) -> Option<Vec<u8>> {
        let key = [b"preview:", &Sha256::digest(format!("{repo}\0{markdown}"))[..]].concat();
        if let Some(html) = self.cache.get(std::slice::from_ref(&key)).pop().flatten() {
            return Some(html);
        }
        let github = self.github(repo).ok().filter(|it| it.is_signed_in())?;
        let unanswered = || UNANSWERED.lock().unwrap_or_else(PoisonError::into_inner);
        let mut calls = unanswered();
        if calls.get(&repo.server).is_some_and(|asked_at| asked_at.elapsed() < REST) {
            return None;
        }
        calls.insert(repo.server.clone(), Instant::now());
        drop(calls);
        let body = json!({ "text": markdown, "mode": "gfm", "context": repo.full_name() });
        let reply = github.ask("/markdown", &body, needs::CONTENTS).ok()?;
        unanswered().remove(&repo.server);
        let is_html = reply.header("content-type").is_some_and(|it| it.starts_with("text/html"));
        let html = Some(reply.body).filter(|html| is_html && !html.is_empty())?;
        self.cache.put(vec![(key, html.clone())]);
        Some(html)
    }
}
