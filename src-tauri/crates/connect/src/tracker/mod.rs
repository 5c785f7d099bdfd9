//! What localdost needs of an issue tracker, whichever it is.

mod github;
pub(crate) mod http;
pub(crate) mod keys;

use localdost_domain::{IssueLink, Severity, Ticket, TrackerChoices};

pub use self::http::checked_url;
use crate::fault::Fault;

pub type Result<T> = std::result::Result<T, Fault>;

/// Every defect carries it.
pub const LABEL: &str = "localdost";
/// Of open issues, the newest are read.
pub(crate) const MOST_OPEN_ISSUES: usize = 1000;

pub struct NewIssue<'a> {
    /// A word that is in this body and in no other, such as `localdost-3f9a1c07b2de`.
    pub marker: &'a str,
    pub title: &'a str,
    /// Markdown.
    pub body: &'a str,
    pub labels: &'a [String],
    pub severity: Severity,
}

pub struct Created {
    pub link: IssueLink,
    /// What the tracker did not take, as a whole sentence.
    pub shortfall: Option<String>,
}

pub struct Issue {
    /// Not masked yet.
    pub ticket: Ticket,
    pub is_open: bool,
}

/// Where a pull request may name a ticket.
pub struct Mentions<'a> {
    pub title: &'a str,
    pub branch: &'a str,
    pub description: &'a str,
}

/// A Jira project, a Linear team or the issues of a GitHub repo.
pub trait Issues {
    /// The service's name, as in a [`Fault`].
    fn service(&self) -> &'static str;

    /// A rate limit holds for all that share this.
    fn server(&self) -> String;

    /// Those that may be about the same bug as a new defect.
    fn open_issues(&self) -> Result<Vec<Ticket>>;

    /// `None` when there is none, or the connection may not see it.
    fn issue(&self, key: &str) -> Result<Option<Issue>>;

    /// The keys of its own issues, in the order of the title, the branch and the description.
    fn keys_in(&self, mentions: &Mentions<'_>) -> Vec<String>;

    fn owns(&self, link: &IssueLink) -> bool;

    /// Whether someone who is not signed in can read its issues.
    fn is_public(&self) -> Result<bool>;

    /// Whether this Markdown is short enough for a description or a comment.
    fn fits(&self, body: &str) -> bool;

    /// How long a write may take to show in [`Self::find`] or [`Self::find_comment`].
    fn lag_seconds(&self) -> u32;

    fn create(&self, new: &NewIssue<'_>) -> Result<Created>;

    /// The issue with this marker, open or not. `since` is a time before it was written.
    fn find(&self, marker: &str, since: jiff::Timestamp) -> Result<Option<IssueLink>>;

    /// Returns the comment's address.
    fn comment(&self, issue: &IssueLink, marker: &str, body: &str) -> Result<String>;

    fn find_comment(&self, issue: &IssueLink, marker: &str) -> Result<Option<String>>;

    /// Does nothing if the issue has a file of that name already.
    fn attach(&self, issue: &IssueLink, name: &str, media_type: &str, bytes: &[u8]) -> Result<()>;

    fn choices(&self) -> Result<TrackerChoices>;

    /// Fails if a defect could not be filed, as far as reading can tell. It writes nothing.
    fn check(&self) -> Result<()>;
}

pub(crate) fn text(value: &serde_json::Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub(crate) fn items(value: &serde_json::Value) -> &[serde_json::Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// `None` for a refusal that says that there is no such thing.
pub(crate) fn unless_missing<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(fault) if matches!(fault.status(), Some(404 | 410)) => Ok(None),
        result => result.map(Some),
    }
}
