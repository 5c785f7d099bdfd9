//! Comments on pull requests, their history, and who wrote them.

use jiff::Timestamp;
use localdost_domain::GithubRepo;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Changed, Github, Result, needs};
use crate::fault::FaultKind;

/// GitHub keeps about a hundred edits of a comment.
const HISTORY_PAGES: usize = 4;
const HISTORY: &str = "query($id: ID!, $after: String) { node(id: $id) { ... on IssueComment {
  userContentEdits(first: 50, after: $after) {
    nodes { editedAt diff editor { type: __typename login } }
    pageInfo { hasNextPage endCursor }
  } } } }";

#[derive(Debug, Clone, Deserialize)]
pub struct Comment {
    pub id: u64,
    node_id: Option<String>,
    pub html_url: String,
    #[serde(default)]
    pub body: String,
    /// `None` for a deleted account.
    pub user: Option<User>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct User {
    pub login: String,
    #[serde(default, rename = "type")]
    pub kind: String,
}

/// A comment as one edit left it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    edited_at: Timestamp,
    /// `None` when someone has deleted this revision.
    #[serde(rename = "diff")]
    pub body: Option<String>,
    pub editor: Option<User>,
}

impl Comment {
    /// `None` for a comment on an issue.
    pub fn pull_number(&self) -> Option<u32> {
        GithubRepo::of_pull(&self.html_url).ok().map(|(_, number)| number)
    }
}

impl Github {
    /// `None` when it was deleted.
    pub fn comment(&self, id: u64) -> Result<Option<Comment>> {
        match self.get(&format!("issues/comments/{id}"), needs::PULLS_READ) {
            Err(fault) if fault.status() == Some(404) => Ok(None),
            reply => reply.map(Some),
        }
    }

    /// The oldest that starts with the marker and that these credentials wrote. Anyone can type
    /// a marker.
    pub fn own_comment(&self, number: u32, marker: &str) -> Result<Option<Comment>> {
        let path = format!("issues/{number}/comments?per_page=100");
        let mut marked: Vec<Comment> = self.get_all(&path, needs::PULLS_READ)?;
        marked.retain(|comment| comment.body.starts_with(marker));
        if marked.is_empty() {
            return Ok(None);
        }
        let login = self.own_login()?;
        Ok(marked.into_iter().find(|it| it.user.as_ref().is_some_and(|user| user.login == login)))
    }

    pub fn own_login(&self) -> Result<String> {
        if self.is_app() {
            return Ok(format!("{}[bot]", self.installation()?.app_slug));
        }
        match self.get::<User>("/user", needs::METADATA) {
            // The token of a workflow belongs to no user.
            Err(fault) if matches!(fault.kind, FaultKind::MissingPermission(_)) => {
                Ok("github-actions[bot]".to_owned())
            }
            user => Ok(user?.login),
        }
    }

    pub fn add_comment(&self, number: u32, body: &str) -> Result<Comment> {
        self.post(
            &format!("issues/{number}/comments"),
            &json!({ "body": body }),
            needs::PULLS_WRITE,
        )
    }

    pub fn edit_comment(&self, id: u64, body: &str) -> Result<Comment> {
        self.patch(&format!("issues/comments/{id}"), &json!({ "body": body }), needs::PULLS_WRITE)
    }

    /// Those of the whole repo that were written or edited since that time.
    pub fn changed_comments(
        &self,
        since: Timestamp,
        etag: Option<&str>,
    ) -> Result<Option<Changed<Comment>>> {
        let path =
            format!("issues/comments?sort=updated&direction=desc&per_page=100&since={since:.0}");
        self.changed(&path, etag, |_| true)
    }

    /// The oldest first. Empty on a server that tells none.
    pub fn history(&self, comment: &Comment) -> Result<Vec<Revision>> {
        let Some(id) = &comment.node_id else { return Ok(Vec::new()) };
        let (mut revisions, mut after) = (Vec::new(), Value::Null);
        for _ in 0..HISTORY_PAGES {
            let data: Value =
                match self.graphql(HISTORY, json!({ "id": id, "after": after }), needs::PULLS_READ)
                {
                    Err(fault) if !fault.is_passing() => return Ok(Vec::new()),
                    data => data?,
                };
            let edits = &data["node"]["userContentEdits"];
            let nodes = edits["nodes"].as_array().into_iter().flatten();
            revisions.extend(nodes.filter_map(|node| Revision::deserialize(node).ok()));
            after = edits["pageInfo"]["endCursor"].clone();
            if edits["pageInfo"]["hasNextPage"] != true {
                break;
            }
        }
        Ok(in_order(revisions, &comment.body))
    }

    /// False for a bot, and when GitHub will not say.
    pub fn is_person_who_may_write(&self, user: &User) -> Result<bool> {
        let is_login = user.login.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        if user.kind == "Bot" || !is_login {
            return Ok(false);
        }
        match self
            .get::<Value>(&format!("collaborators/{}/permission", user.login), needs::METADATA)
        {
            Ok(access) => Ok(matches!(
                access["permission"].as_str(),
                Some("admin" | "write" | "maintain" | "owner")
            )),
            Err(fault) if fault.is_passing() => Err(fault),
            Err(_) => Ok(false),
        }
    }
}

/// GitHub promises no order, and its times have whole seconds, so the list's own direction
/// settles a tie.
fn in_order(mut revisions: Vec<Revision>, body_now: &str) -> Vec<Revision> {
    if let [first, .., last] = &revisions[..] {
        let is_oldest_first = first.edited_at < last.edited_at
            || (first.edited_at == last.edited_at && last.body.as_deref() == Some(body_now));
        if !is_oldest_first {
            revisions.reverse();
        }
    }
    revisions.sort_by_key(|revision| revision.edited_at);
    revisions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_in_either_direction_ends_with_the_body_as_it_is_now() {
        for seconds in [[1, 2, 3], [1, 1, 2], [1, 1, 1]] {
            for order in [[0, 1, 2], [2, 1, 0]] {
                let revision = |at: usize| Revision {
                    edited_at: Timestamp::from_second(seconds[at]).unwrap(),
                    body: Some(at.to_string()),
                    editor: None,
                };
                let sorted = in_order(order.map(revision).into(), "2");
                assert_eq!(sorted.into_iter().filter_map(|it| it.body).collect::<String>(), "012");
            }
        }
    }
}
