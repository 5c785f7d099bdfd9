//! Which permissions a connection lacks on a repo. Nothing is changed in finding out.

use serde_json::{Value, json};

use super::{Github, Result, needs};
use crate::fault::{Fault, FaultKind};

const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

/// Without these, a dot still reviews and posts.
pub const OPTIONAL: [&str; 2] = [needs::ISSUES_WRITE, needs::ACTIONS_READ];

impl Github {
    /// By their names in GitHub's settings.
    pub fn missing_permissions(&self) -> Result<Vec<&'static str>> {
        let repo: Value = self.get("", needs::METADATA)?;
        if self.is_app() { self.not_granted() } else { self.refused(&repo) }
    }

    fn not_granted(&self) -> Result<Vec<&'static str>> {
        let granted = self.installation()?.permissions;
        let wanted = [
            ("contents", needs::CONTENTS),
            ("pull_requests", needs::PULLS_WRITE),
            ("checks", needs::CHECKS_WRITE),
            ("issues", needs::ISSUES_WRITE),
            ("actions", needs::ACTIONS_READ),
        ];
        let lacks = |(key, name): &(&str, &str)| {
            granted.get(*key).is_none_or(|level| level == "read" && name.ends_with("write"))
        };
        Ok(wanted.into_iter().filter(lacks).map(|(_, name)| name).collect())
    }

    /// A token's permissions cannot be listed. So each write is tried on something that does not
    /// exist: GitHub refuses it for the permission, or else for the target.
    fn refused(&self, repo: &Value) -> Result<Vec<&'static str>> {
        let read = |path, name| self.get::<Value>(path, name);
        let edit = |path, name| self.patch::<Value>(path, &json!({}), name);
        let status = json!({ "state": "pending" });
        let tries = [
            read("commits?per_page=1", needs::CONTENTS),
            read("pulls?per_page=1", needs::PULLS_READ),
            edit("pulls/0", needs::PULLS_WRITE),
            self.post(&format!("statuses/{NO_COMMIT}"), &status, needs::STATUSES_WRITE),
            edit("issues/0", needs::ISSUES_WRITE),
            read("actions/runs?per_page=1", needs::ACTIONS_READ),
        ];
        let names = [
            needs::CONTENTS,
            needs::PULLS_READ,
            needs::PULLS_WRITE,
            needs::STATUSES_WRITE,
            needs::ISSUES_WRITE,
            needs::ACTIONS_READ,
        ];
        let mut missing = Vec::new();
        for (name, tried) in names.into_iter().zip(tries) {
            let cannot_push = name == needs::STATUSES_WRITE && repo["permissions"]["push"] == false;
            match tried {
                // Gitea answers 500 for a commit that does not exist, once the permission has passed.
                Err(Fault {
                    kind: FaultKind::OutcomeUnknown { status: Some(500), .. }, ..
                }) => missing.extend(cannot_push.then_some(name)),
                Err(fault) if fault.is_passing() => return Err(fault),
                Err(fault) if matches!(fault.kind, FaultKind::MissingPermission(_)) => {
                    missing.push(name)
                }
                Err(fault) if matches!(fault.status(), Some(401 | 403)) => missing.push(name),
                _ if cannot_push => missing.push(name),
                _ => {}
            }
        }
        Ok(missing)
    }
}
