//! Lists of runs: by search, by dot and by PR.

use localdost_domain::{Result, RunSummary};
use rusqlite::params;

use crate::{
    Ledger, RunQuery,
    filters::{MOST_SEARCH_WORDS, SHORTEST_HASH},
};

const STATUS: &str = "CASE summary ->> 'state' WHEN 'done' THEN summary ->> 'conclusion'
    WHEN 'queued' THEN 'active' WHEN 'running' THEN 'active' WHEN 'asking' THEN 'active'
    ELSE 'stopped' END";
const WORDS: &str = "concat_ws(char(10), runs.id, summary ->> 'title', summary ->> 'repoName',
    summary ->> 'headName', summary ->> 'result')";

/// Each word as a pattern for either case, and as the start of a hash. SQLite's own `lower` and
/// `LIKE` know only ASCII.
fn patterns(search: &str) -> Vec<(String, String)> {
    const LONGEST_WORD: usize = 1_000;
    let either = |c: char| match c {
        '*' | '?' | '[' => format!("[{c}]"),
        _ if c.is_alphabetic() => format!("[{c}{}{}]", c.to_lowercase(), c.to_uppercase()),
        _ => c.to_string(),
    };
    let pattern = |word: &str| word.chars().take(LONGEST_WORD).map(either).collect::<String>();
    search
        .split_whitespace()
        .take(MOST_SEARCH_WORDS)
        .map(|word| (format!("*{}*", pattern(word)), word.to_lowercase()))
        .collect()
}

impl Ledger<'_> {
    /// A page of those that match, the newest first, and how many match in all.
    pub fn runs(&self, query: &RunQuery) -> Result<(Vec<RunSummary>, u32)> {
        let words = self.exact_json(&patterns(query.search.as_deref().unwrap_or_default()))?;
        // Left out when unused, so that the plain list is read from an index.
        let dot = if query.dot_id.is_some() { "dot = ?1" } else { "?1 IS NULL" };
        let matches = format!(
            "FROM runs WHERE {dot} AND (?2 IS NULL OR {STATUS} = ?2) AND (?3 = '[]' OR NOT EXISTS
             (SELECT 1 FROM json_each(?3) WHERE {WORDS} NOT GLOB value ->> 0
              AND (length(value ->> 1) < {SHORTEST_HASH}
                   OR instr(summary ->> 'head', value ->> 1) IS NOT 1)))"
        );
        let status = query.status.map(|status| self.word(&status)).transpose()?;
        let page = format!(
            "SELECT summary {matches} ORDER BY started DESC, number DESC LIMIT ?4 OFFSET ?5"
        );
        Ok((
            self.bodies(&page, params![query.dot_id, status, words, query.limit, query.offset])?,
            self.count(
                &format!("SELECT count(*) {matches}"),
                params![query.dot_id, status, words],
            )?,
        ))
    }

    /// The runs of one head commit, the newest first.
    pub fn runs_at(&self, head: &str) -> Result<Vec<RunSummary>> {
        self.bodies(
            "SELECT summary FROM runs WHERE summary ->> 'head' = ?1 ORDER BY started DESC",
            [head],
        )
    }

    /// Those with a result, the oldest first.
    pub fn runs_of_pr(&self, pr: &str) -> Result<Vec<RunSummary>> {
        let query = "SELECT summary FROM runs WHERE pr = ?1 AND summary ->> 'state' = 'done'
                     ORDER BY started, number";
        self.bodies(query, [pr])
    }
}
