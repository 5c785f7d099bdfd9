//! A clone is known by its path, so what is stored of it has to follow when it moves.

use localdost_domain::Result;

use crate::Ledger;

/// `?1` is the old path and `?2` the new one. A PR's key is its clone's path, a colon and its branch.
const UPDATES: [&str; 12] = [
    "UPDATE run_bodies SET body = json_set(body, '$.subject.repoPath', ?2) WHERE run IN
     (SELECT number FROM runs WHERE instr(pr, ?1 || ':') = 1)",
    "UPDATE runs SET summary = json_set(summary, '$.pr', ?2 || substr(pr, length(?1) + 1))
     WHERE instr(pr, ?1 || ':') = 1",
    "UPDATE marks SET pr = ?2 || substr(pr, length(?1) + 1) WHERE instr(pr, ?1 || ':') = 1",
    "UPDATE marks SET body = json_set(body, '$.about.owner', ?2) WHERE body ->> '$.about.owner' = ?1",
    "UPDATE drafts SET repo = ?2,
     body = json_set(body, '$.repoPath', ?2, '$.pr', replace(body ->> 'pr', ?1, ?2)) WHERE repo = ?1",
    "UPDATE drafts SET body = json_set(body, '$.mergedInto', ?2 || substr(body ->> 'mergedInto', length(?1) + 1))
     WHERE instr(body ->> 'mergedInto', ?1 || ':') = 1",
    "UPDATE audits SET body = json_set(body, '$.order.repo', ?2) WHERE body ->> '$.order.repo' = ?1",
    "UPDATE OR IGNORE audit_notes SET repo = ?2 WHERE repo = ?1",
    "UPDATE OR IGNORE audit_notes SET repo = 'mock:' || ?2 WHERE repo = 'mock:' || ?1",
    "UPDATE OR IGNORE branches SET repo = ?2 WHERE repo = ?1",
    "UPDATE OR IGNORE series SET repo = ?2 WHERE repo = ?1",
    "UPDATE OR IGNORE repos SET path = ?2 WHERE path = ?1",
];

impl Ledger<'_> {
    pub fn move_clone(&self, from: &str, to: &str) -> Result<()> {
        UPDATES.iter().try_for_each(|update| self.execute(update, [from, to]))
    }
}
