//! The issues of a GitHub repo as a tracker.

use jiff::Timestamp;
use localdost_domain::{IssueLink, Ticket, TrackerChoices, words};
use serde_json::{Value, json};

use super::{
    Created, Issue, Issues, LABEL, MOST_OPEN_ISSUES, Mentions, NewIssue, Result, items,
    keys::numbers_after, text, unless_missing,
};
use crate::{
    fault::{Fault, FaultKind},
    github::{
        Github,
        needs::{ISSUES_READ, ISSUES_WRITE, METADATA},
    },
};

const SERVICE: &str = "GitHub";
const MOST_CHARACTERS: usize = 65_000;
const LONGEST_TITLE: usize = 256;
const LONGEST_LABEL: usize = 50;

impl Github {
    fn ticket(&self, row: &Value) -> Ticket {
        Ticket {
            key: format!("{}#{}", self.repo.full_name(), row["number"]),
            title: text(&row["title"]),
            body: text(&row["body"]),
            url: text(&row["html_url"]),
        }
    }

    /// Gitea has GitHub's API, but takes the ids of labels, and makes none by itself.
    fn label_ids(&self, names: &[String]) -> Result<Vec<Value>> {
        let known: Vec<Value> = self.get_all("labels?per_page=100", ISSUES_READ)?;
        let mut ids = Vec::new();
        for name in names {
            let found = known.iter().find(|it| text(&it["name"]).eq_ignore_ascii_case(name));
            let new = json!({ "name": name, "color": "ededed" });
            match found.cloned().map_or_else(|| self.post("labels", &new, ISSUES_WRITE), Ok) {
                Ok(label) => ids.push(label["id"].clone()),
                Err(fault) if fault.is_passing() => return Err(fault),
                Err(_) => {}
            }
        }
        Ok(ids)
    }

    fn is_gitea(&self) -> Result<bool> {
        Ok(unless_missing(self.get::<Value>("/version", METADATA))?.is_some())
    }
}

/// The list of issues holds pull requests too.
fn is_issue(row: &Value) -> bool {
    row["pull_request"].is_null()
}

fn number(key: &str) -> &str {
    key.rsplit('#').next().unwrap_or_default()
}

fn turned_off() -> Fault {
    Fault::refused(SERVICE, 410, "the repo has its issues turned off")
}

impl Issues for Github {
    fn service(&self) -> &'static str {
        SERVICE
    }

    fn server(&self) -> String {
        self.repo.server.clone()
    }

    fn open_issues(&self) -> Result<Vec<Ticket>> {
        let path = format!("issues?state=open&labels={LABEL}&per_page=100");
        let rows: Vec<Value> = self.get_all(&path, ISSUES_READ)?;
        // Gitea ignores a label that it does not know.
        let is_ours = |row: &&Value| {
            is_issue(row)
                && items(&row["labels"])
                    .iter()
                    .any(|it| text(&it["name"]).eq_ignore_ascii_case(LABEL))
        };
        Ok(rows.iter().filter(is_ours).take(MOST_OPEN_ISSUES).map(|row| self.ticket(row)).collect())
    }

    fn issue(&self, key: &str) -> Result<Option<Issue>> {
        let row = unless_missing(self.get(&format!("issues/{}", number(key)), ISSUES_READ))?;
        let issue =
            |row: Value| Issue { ticket: self.ticket(&row), is_open: row["state"] == "open" };
        Ok(row.filter(is_issue).map(issue))
    }

    fn keys_in(&self, mentions: &Mentions<'_>) -> Vec<String> {
        let name = self.repo.full_name();
        let in_prose =
            ["#".into(), "GH-".into(), format!("{name}#"), format!("{}/issues/", self.repo)];
        let in_prose = |text| in_prose.iter().flat_map(move |prefix| numbers_after(text, prefix));
        // GitHub names the branch of an issue like `12-fix-the-total`.
        let last = mentions.branch.rsplit('/').next().unwrap_or_default();
        let leading =
            last.split_once('-').filter(|(_, rest)| rest.starts_with(char::is_alphabetic));
        let leading = leading.and_then(|(number, _)| number.parse::<u32>().ok());
        let named =
            ["issue-", "issues/", "issue/", "gh-"].map(|it| numbers_after(mentions.branch, it));
        let in_branch = leading.into_iter().chain(named.into_iter().flatten());
        let numbers =
            in_prose(mentions.title).chain(in_branch).chain(in_prose(mentions.description));
        numbers.map(|number| format!("{name}#{number}")).collect()
    }

    fn owns(&self, link: &IssueLink) -> bool {
        link.key.starts_with(&format!("{}#", self.repo.full_name()))
            && link.url.to_lowercase().starts_with(&format!("{}/", self.repo.server))
    }

    fn is_public(&self) -> Result<bool> {
        Ok(self.get::<Value>("", METADATA)?["private"] != true)
    }

    fn fits(&self, body: &str) -> bool {
        body.encode_utf16().count() <= MOST_CHARACTERS
    }

    fn lag_seconds(&self) -> u32 {
        30
    }

    fn create(&self, new: &NewIssue<'_>) -> Result<Created> {
        let label = |name: &String| words::shorten(&name.replace(',', " "), LONGEST_LABEL);
        let names: Vec<String> = new.labels.iter().map(label).collect();
        let title = words::shorten(new.title, LONGEST_TITLE);
        let post = |labels: Value| {
            let issue = json!({ "title": title, "body": new.body, "labels": labels });
            self.post::<Value>("issues", &issue, ISSUES_WRITE)
        };
        let row = match post(json!(names)) {
            Err(fault) if fault.status() == Some(410) => Err(turned_off()),
            Err(fault) if fault.status() == Some(422) && self.is_gitea()? => {
                post(self.label_ids(&names)?.into())
            }
            result => result,
        }?;
        let Ticket { key, url, .. } = self.ticket(&row);
        let shortfall = items(&row["labels"]).is_empty().then(|| {
            "GitHub dropped its labels, as it does for an account that cannot push.".to_owned()
        });
        Ok(Created { link: IssueLink { key, url }, shortfall })
    }

    /// Not by label, as labels may have been dropped, and not by search, which lags.
    fn find(&self, marker: &str, since: Timestamp) -> Result<Option<IssueLink>> {
        let path = format!("issues?state=all&since={since:.0}&per_page=100");
        let rows: Vec<Value> = self.get_all(&path, ISSUES_READ)?;
        let marked = rows.iter().filter(|row| is_issue(row) && text(&row["body"]).contains(marker));
        let first = marked.min_by_key(|row| row["number"].as_u64()).map(|row| self.ticket(row));
        Ok(first.map(|Ticket { key, url, .. }| IssueLink { key, url }))
    }

    fn comment(&self, issue: &IssueLink, _marker: &str, body: &str) -> Result<String> {
        let path = format!("issues/{}/comments", number(&issue.key));
        Ok(text(&self.post::<Value>(&path, &json!({ "body": body }), ISSUES_WRITE)?["html_url"]))
    }

    fn find_comment(&self, issue: &IssueLink, marker: &str) -> Result<Option<String>> {
        let path = format!("issues/{}/comments?per_page=100", number(&issue.key));
        let rows: Vec<Value> = self.get_all(&path, ISSUES_READ)?;
        Ok(rows
            .iter()
            .find(|it| text(&it["body"]).contains(marker))
            .map(|it| text(&it["html_url"])))
    }

    fn attach(&self, _: &IssueLink, _name: &str, _media_type: &str, _bytes: &[u8]) -> Result<()> {
        Err(Fault::refused(SERVICE, 0, "its API takes no files"))
    }

    fn choices(&self) -> Result<TrackerChoices> {
        Ok(TrackerChoices::default())
    }

    fn check(&self) -> Result<()> {
        if !self.is_signed_in() {
            return Err(Fault::new(SERVICE, FaultKind::MissingPermission(ISSUES_WRITE.into())));
        }
        if self.get::<Value>("", METADATA)?["has_issues"] == false {
            return Err(turned_off());
        }
        self.get::<Value>("issues?per_page=1", ISSUES_READ).map(drop)
    }
}
