//! Drafts, and the log of decisions.

use localdost_domain::{Decision, Draft, Error, Result};
use localdost_secrets::mask;
use rusqlite::params;

use crate::{
    DraftQuery, Ledger,
    filters::{SHORTEST_HASH, search_words},
};

const TRAY: &str =
    "CASE WHEN state = 'waiting' THEN 'waiting' WHEN state = 'failed' THEN 'not-sent'
    WHEN state = 'approved' AND body ->> '$.sending.waits' > 0 THEN 'not-sent' ELSE 'done' END";

fn matches() -> String {
    format!(
        "FROM drafts WHERE (?1 IS NULL OR dot = ?1) AND (?2 IS NULL OR kind = ?2)
         AND (?3 IS NULL OR state IN (SELECT value FROM json_each(?3)))
         AND NOT EXISTS (SELECT 1 FROM json_each(?4) WHERE instr(words, value) = 0
             AND (length(value) < {SHORTEST_HASH} OR instr(body ->> 'head', value) IS NOT 1))
         AND (?5 IS NULL OR {TRAY} IN (SELECT value FROM json_each(?5)))"
    )
}

impl Ledger<'_> {
    /// A start of the id that no other has will do.
    pub fn draft(&self, id: &str) -> Result<Draft> {
        let query = "SELECT body FROM drafts WHERE id >= ?1 ORDER BY id LIMIT 2";
        let mut found: Vec<Draft> = self.bodies(query, [id])?;
        found.retain(|draft| !id.is_empty() && draft.id.starts_with(id));
        match <[Draft; 1]>::try_from(found) {
            Ok([draft]) => Ok(draft),
            Err(found) if found.is_empty() => Err(Error::not_found(
                format!("No draft has the id `{id}`."),
                "See the drafts with `localdost inbox list --all`.",
            )
            .window_message("There is no such draft.")
            .window_hint("The Inbox lists all drafts.")),
            Err(_) => Err(Error::not_found(
                format!("More than one draft has an id that starts with `{id}`."),
                "Give more characters of the id.",
            )),
        }
    }

    /// The newest first.
    pub fn drafts(&self, query: &DraftQuery) -> Result<Vec<Draft>> {
        let [dot, kind, states, words, trays] = self.filters(query)?;
        let select = format!("SELECT body {} ORDER BY number DESC LIMIT ?6 OFFSET ?7", matches());
        self.bodies(&select, params![dot, kind, states, words, trays, query.limit, query.offset])
    }

    pub fn draft_count(&self, query: &DraftQuery) -> Result<u32> {
        self.count(&format!("SELECT count(*) {}", matches()), self.filters(query)?)
    }

    fn filters(&self, query: &DraftQuery) -> Result<[Option<String>; 5]> {
        Ok([
            query.dot_id.clone(),
            query.kind.map(|kind| self.word(&kind)).transpose()?,
            query.states.as_ref().map(|states| self.json(states)).transpose()?,
            Some(search_words(query.search.as_deref())),
            query.trays.as_ref().map(|trays| self.json(trays)).transpose()?,
        ])
    }

    /// Those of every PR of a repo, the oldest first. A saved patch has no repo.
    pub fn drafts_of_repo(&self, repo: Option<&str>) -> Result<Vec<Draft>> {
        self.bodies(
            "SELECT body FROM drafts WHERE repo = ?1 ORDER BY number",
            [repo.unwrap_or_default()],
        )
    }

    pub fn put_draft(&self, draft: &Draft) -> Result<()> {
        let labels = draft.defect.iter().flat_map(|defect| &defect.labels);
        let names = [&draft.id, &draft.title, &draft.repo_name].into_iter().chain(&draft.dot_name);
        let words: Vec<&str> =
            names.chain(&draft.branch).chain(labels).map(String::as_str).collect();
        self.execute(
            "INSERT INTO drafts (id, repo, dot, kind, state, words, body)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
             ON CONFLICT DO UPDATE SET dot = ?3, kind = ?4, state = ?5, words = ?6, body = ?7",
            params![
                draft.id,
                draft.repo_path.as_deref().unwrap_or_default(),
                draft.dot_id,
                self.word(&draft.kind)?,
                draft.state.as_str(),
                mask(&words.join("\n")).to_lowercase(),
                self.json(draft)?,
            ],
        )
    }

    pub fn log(&self, decision: &Decision) -> Result<()> {
        let insert = "INSERT INTO decisions (draft, body) VALUES (?1, ?2)";
        self.execute(insert, params![decision.draft_id, self.json(decision)?])
    }

    /// The newest first.
    pub fn decisions(&self, offset: u32, limit: u32) -> Result<Vec<Decision>> {
        self.bodies(
            "SELECT body FROM decisions ORDER BY number DESC LIMIT ?1 OFFSET ?2",
            [limit, offset],
        )
    }

    /// The oldest first.
    pub fn decisions_on(&self, draft: &str) -> Result<Vec<Decision>> {
        self.bodies("SELECT body FROM decisions WHERE draft = ?1 ORDER BY number", [draft])
    }
}
