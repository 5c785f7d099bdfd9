//! Repos and pull requests on GitHub, and how localdost signs in there.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result, Subject};

pub const GITHUB_COM: &str = "https://github.com";

/// Stored and shown as its address, such as `https://github.com/acme/shop`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub struct GithubRepo {
    /// The scheme and the host. All three fields are in lower case, as GitHub ignores case.
    pub server: String,
    pub owner: String,
    pub name: String,
}

/// A pull request: its repo plus its number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Pull {
    pub repo: GithubRepo,
    pub number: u32,
    pub url: String,
    /// Its commits come from another repo, so anyone may have written them.
    pub fork: bool,
}

/// What GitHub says of a PR that its commits do not. The text is masked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullFacts {
    pub pull: Pull,
    pub head_name: String,
    pub base_name: String,
    pub title: String,
    pub description: String,
}

/// All of a connection but its secrets, which are in the keyring.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GithubConnection {
    pub server: String,
    pub api_url: String,
    /// Set in App mode. Without it, a token signs in.
    pub app_id: Option<u64>,
}

impl GithubRepo {
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.owner, self.name)
    }

    /// The repo and the number in an address such as `https://github.com/acme/shop/pull/12`.
    pub fn of_pull(url: &str) -> Result<(Self, u32)> {
        let found = split(url).and_then(|(server, parts)| match parts[..] {
            [owner, name, "pull" | "pulls", number, ..] => {
                Self::new(server, owner, name).zip(number.parse().ok().filter(|it| *it > 0))
            }
            _ => None,
        });
        found.ok_or_else(|| {
            Error::bad_input(
                "That is not the address of a pull request.",
                "Give one like https://github.com/OWNER/REPO/pull/12, with no password in it.",
            )
        })
    }

    /// The repo behind a git remote, over HTTP or SSH. A user or a password in it is dropped.
    pub fn of_remote(url: &str) -> Option<Self> {
        let (scheme, rest) = match url.split_once("://") {
            Some(("ssh" | "git", rest)) => ("https", rest.to_owned()),
            Some((scheme, rest)) => (scheme, rest.to_owned()),
            None => ("https", url.split_once(':').map(|(host, path)| format!("{host}/{path}"))?),
        };
        format!("{scheme}://{}", rest.rsplit('@').next()?).parse().ok()
    }

    fn new(server: String, owner: &str, name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let name = name.strip_suffix(".git").unwrap_or(&name);
        let is_name = |it: &str| {
            it.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
                && !it.trim_matches('.').is_empty()
        };
        (is_name(owner) && is_name(name) && !name.ends_with(".git")).then(|| Self {
            server,
            owner: owner.to_lowercase(),
            name: name.to_owned(),
        })
    }
}

/// Takes an address, or `owner/name` for github.com. An error never repeats the text, which may
/// hold a password.
impl FromStr for GithubRepo {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let url = if text.contains("://") { text.into() } else { format!("{GITHUB_COM}/{text}") };
        let found = split(&url).and_then(|(server, parts)| match parts[..] {
            [owner, name] => Self::new(server, owner, name),
            _ => None,
        });
        found.ok_or_else(|| {
            Error::bad_input(
                "That is not the address of a GitHub repo.",
                "Give one like https://github.com/OWNER/REPO, with no password in it.",
            )
        })
    }
}

impl fmt::Display for GithubRepo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.server, self.owner, self.name)
    }
}

impl TryFrom<String> for GithubRepo {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<GithubRepo> for String {
    fn from(repo: GithubRepo) -> Self {
        repo.to_string()
    }
}

impl Pull {
    /// As [`crate::Subject::pr`].
    pub fn key(&self) -> String {
        format!("{}#{}", self.repo, self.number)
    }

    /// What stands for a PR among a dot's branches. No real branch has a colon in its name.
    pub fn branch_for(number: u32) -> String {
        format!("pull:{number}")
    }

    pub fn number_in(branch: &str) -> Option<u32> {
        branch.strip_prefix("pull:")?.parse().ok()
    }
}

impl PullFacts {
    pub fn of(subject: &Subject) -> Option<Self> {
        let Subject { pull, head_name, base_name, title, description, .. } = subject.clone();
        Some(Self { pull: pull?, head_name: head_name?, base_name: base_name?, title, description })
    }

    /// A PR with no description keeps its commit messages.
    pub fn describe(&self, subject: &mut Subject) {
        let Self { pull, head_name, base_name, title, description } = self.clone();
        (subject.head_name, subject.base_name) = (Some(head_name), Some(base_name));
        (subject.pull, subject.title) = (Some(pull), title);
        if !description.is_empty() && !subject.described_by_user {
            subject.description = description;
        }
    }
}

impl Subject {
    /// Once it is merged, its code is the repo's own.
    pub fn is_from_fork(&self) -> bool {
        !self.after_merge && self.pull.as_ref().is_some_and(|pull| pull.fork)
    }
}

impl GithubConnection {
    /// Token mode, with the API where GitHub has it for that kind of server.
    pub fn to(server: &str) -> Result<Self> {
        let server = server.trim();
        let url = if server.contains("://") { server.into() } else { format!("https://{server}") };
        let (server, _) = split(&url).filter(|(_, path)| path.is_empty()).ok_or_else(|| {
            Error::bad_input(
                "server is not the address of a GitHub server.",
                "Give one like https://github.example.com, with no path and no password.",
            )
            .window_message("That is not the address of a GitHub server.")
        })?;
        let api_url = match server.strip_prefix("https://") {
            Some(host) if host == "github.com" || host.ends_with(".ghe.com") => {
                format!("https://api.{host}")
            }
            _ => format!("{server}/api/v3"),
        };
        Ok(Self { server, api_url, app_id: None })
    }

    pub fn validate(&self) -> Result<()> {
        split(&self.api_url).map(drop).ok_or_else(|| {
            Error::bad_input(
                "apiUrl is no plain web address.",
                "Give one like https://github.example.com/api/v3, with no password in it.",
            )
            .window_message("The API address is no plain web address.")
        })
    }

    pub fn host(&self) -> &str {
        self.server.split_once("://").map_or(&self.server, |(_, host)| host)
    }
}

/// A web address as its server and the parts of its path.
fn split(url: &str) -> Option<(String, Vec<&str>)> {
    let (scheme, rest) = url.trim().split(['?', '#']).next()?.split_once("://")?;
    let mut parts = rest.split('/');
    let (scheme, host) = (scheme.to_lowercase(), parts.next()?.to_lowercase());
    let is_host = host.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '[')
        && host.chars().all(|c| c.is_ascii_alphanumeric() || "-.:[]".contains(c));
    let host = if host == "www.github.com" { "github.com" } else { &host };
    (is_host && matches!(&*scheme, "http" | "https"))
        .then(|| (format!("{scheme}://{host}"), parts.filter(|it| !it.is_empty()).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_repo_names_the_same_one() {
        for text in [
            "Acme/Shop",
            "https://github.com/acme/shop.git",
            "acme/shop.GIT",
            " https://www.GitHub.com/acme/shop/",
        ] {
            let repo: GithubRepo = text.parse().unwrap();
            assert_eq!(repo.to_string(), "https://github.com/acme/shop");
        }
        for text in [
            "shop",
            "a/b/c",
            "a/b.git.git",
            "../..",
            "https://me:secret@host/a/b",
            "ssh://host/a/b",
        ] {
            assert!(!text.parse::<GithubRepo>().unwrap_err().to_string().contains("secret"));
        }
    }

    #[test]
    fn a_remote_names_its_repo_without_its_password() {
        let named = |url| GithubRepo::of_remote(url).map(|it| it.to_string());
        for url in ["git@git.test:a/b.git", "ssh://git@git.test/a/b", "https://me:pw@git.test/a/b"]
        {
            assert_eq!(named(url).as_deref(), Some("https://git.test/a/b"));
        }
        assert_eq!(named("/srv/git/b.git"), None);
    }

    #[test]
    fn a_pull_request_is_read_from_any_of_its_pages() {
        let (repo, number) =
            GithubRepo::of_pull("https://git.test:8443/a/b/pull/7/files#x").unwrap();
        assert_eq!((repo.to_string().as_str(), number), ("https://git.test:8443/a/b", 7));
        assert!(GithubRepo::of_pull("https://git.test/a/b/issues/7").is_err());
    }

    #[test]
    fn each_kind_of_server_has_its_api_address() {
        let api = |server| GithubConnection::to(server).unwrap().api_url;
        assert_eq!(api("github.com"), "https://api.github.com");
        assert_eq!(api("https://acme.ghe.com/"), "https://api.acme.ghe.com");
        assert_eq!(api("git.test"), "https://git.test/api/v3");
    }

    proptest::proptest! {
        #[test]
        fn an_address_that_is_read_prints_as_itself(
            text in "(https?://|git@)?(a|İ|www|[.:@]){0,4}(/(a|B|é|\\.git|pull|7|[.?# ]){0,2}){0,4}",
        ) {
            let of_pull = GithubRepo::of_pull(&text).ok().map(|it| it.0);
            for repo in [text.parse().ok(), GithubRepo::of_remote(&text), of_pull].into_iter().flatten() {
                proptest::prop_assert_eq!(repo.to_string().parse::<GithubRepo>().ok(), Some(repo));
            }
        }
    }
}
