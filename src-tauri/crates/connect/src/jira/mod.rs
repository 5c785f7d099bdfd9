//! A project on Jira Cloud or Jira Data Center as a tracker.

mod adf;
mod blocks;
mod screen;
mod site;
#[cfg(test)]
mod tests;
mod wiki;

use std::cell::OnceCell;

use jiff::Timestamp;
use localdost_domain::{Choice, IssueLink, JiraProject, Ticket, TrackerChoices};
use reqwest::Method;
use serde_json::{Value, json};

pub use self::site::Site;
use self::{screen::Screen, site::plain_text};
use crate::{
    fault::Fault,
    tracker::{
        Created, Issue, Issues, LABEL, MOST_OPEN_ISSUES, Mentions, NewIssue, Result, http::Effect,
        items, keys, text, unless_missing,
    },
};

const SERVICE: &str = "Jira";
/// Jira counts UTF-16 units.
const LONGEST_TEXT: usize = 32_767;
const LONGEST_NAME: usize = 254;
const PERMISSIONS: [(&str, &str); 3] = [
    ("BROWSE_PROJECTS", "Browse projects"),
    ("CREATE_ISSUES", "Create issues"),
    ("ADD_COMMENTS", "Add comments"),
];

pub struct Jira {
    site: Site,
    /// Its key has only letters, digits and `_`, so it is safe in a path and in a query.
    settings: JiraProject,
    screen: OnceCell<Screen>,
}

impl Jira {
    pub fn new(site: Site, settings: JiraProject) -> Self {
        Self { site, settings, screen: OnceCell::new() }
    }

    fn screen(&self) -> Result<&Screen> {
        if let Some(screen) = self.screen.get() {
            return Ok(screen);
        }
        let JiraProject { project, issue_type, .. } = &self.settings;
        let types = self.site.issue_types(project)?;
        let screen =
            self.site.screen(project, screen::chosen_type(&types, issue_type.as_deref())?)?;
        Ok(self.screen.get_or_init(|| screen))
    }

    /// Where the project takes no labels, the word is in the description.
    fn marked(&self, word: &str, more: &str, most: usize) -> Result<Vec<Ticket>> {
        let mark = if self.screen()?.has("labels") {
            format!(r#"labels = "{word}""#)
        } else {
            format!(r#"description ~ "{}""#, word.rsplit('-').next().unwrap_or(word))
        };
        let jql = format!(
            r#"project = "{}" AND {mark}{more} ORDER BY created DESC"#,
            self.settings.project
        );
        Ok(self.site.search(&jql, most)?.iter().map(|row| self.ticket(row)).collect())
    }

    fn ticket(&self, row: &Value) -> Ticket {
        let (key, fields) = (text(&row["key"]), &row["fields"]);
        let url = format!("{}/browse/{key}", self.site.url);
        Ticket {
            key,
            url,
            title: text(&fields["summary"]),
            body: plain_text(&fields["description"]),
        }
    }

    fn write(&self, path: &str, body: &Value, permission: &str) -> Result<Value> {
        self.site.write(path, body).map_err(|fault| match fault.status() {
            Some(403) => self.site.http.missing_permission(permission),
            Some(413) => {
                Fault::refused(SERVICE, 413, "the issue has reached its limit of comments")
            }
            _ => fault,
        })
    }
}

fn cut(text: &str) -> String {
    let mut units = 0;
    let fits = |c: &char| {
        units += c.len_utf16();
        units <= LONGEST_NAME
    };
    text.chars().take_while(fits).collect()
}

fn joined(text: &str, by: &str) -> String {
    cut(&text.split_whitespace().collect::<Vec<_>>().join(by))
}

fn comment_url(issue: &IssueLink, comment: &Value) -> String {
    format!("{}?focusedCommentId={}", issue.url, text(&comment["id"]))
}

impl Issues for Jira {
    fn service(&self) -> &'static str {
        SERVICE
    }

    fn server(&self) -> String {
        self.site.url.clone()
    }

    fn open_issues(&self) -> Result<Vec<Ticket>> {
        self.marked(LABEL, " AND statusCategory != Done", MOST_OPEN_ISSUES)
    }

    fn issue(&self, key: &str) -> Result<Option<Issue>> {
        let row =
            self.site.get(&format!("issue/{key}"), &[("fields", "summary,description,status")]);
        Ok(unless_missing(row)?.map(|row| Issue {
            ticket: self.ticket(&row),
            is_open: row["fields"]["status"]["statusCategory"]["key"] != "done",
        }))
    }

    fn keys_in(&self, mentions: &Mentions<'_>) -> Vec<String> {
        keys::of_project(mentions, &self.settings.project)
    }

    fn owns(&self, link: &IssueLink) -> bool {
        link.url.starts_with(&format!("{}/browse/", self.site.url))
    }

    fn is_public(&self) -> Result<bool> {
        let version = if self.site.is_cloud { 3 } else { 2 };
        let url = format!("{}/rest/api/{version}/project/{}", self.site.url, self.settings.project);
        let reply =
            self.site.http.send(self.site.http.request(Method::GET, &url, None), Effect::Read)?;
        match self.site.http.fault(&reply, Effect::Read, "") {
            _ if reply.is_success() => Ok(true),
            fault if fault.is_passing() => Err(fault),
            _ => Ok(false),
        }
    }

    fn fits(&self, body: &str) -> bool {
        self.site.rich_text(body).to_string().encode_utf16().count() <= LONGEST_TEXT
    }

    /// Its search is an index that follows the writes.
    fn lag_seconds(&self) -> u32 {
        180
    }

    fn create(&self, new: &NewIssue<'_>) -> Result<Created> {
        let screen = self.screen()?;
        let mut fields = Value::Object(screen.values(&self.settings.fields, self.site.is_cloud)?);
        if let Some(priority) =
            screen.priority(new.severity).filter(|_| fields["priority"].is_null())
        {
            fields["priority"] = priority;
        }
        fields["project"] = json!({ "key": self.settings.project });
        fields["issuetype"] = json!({ "id": screen.type_id });
        fields["summary"] = joined(new.title, " ").into();
        fields["description"] = self.site.rich_text(new.body);
        if screen.has("labels") {
            let labels = new.labels.iter().map(|label| joined(label, "-"));
            fields["labels"] = labels.chain([new.marker.to_owned()]).collect();
        }
        let made = self.write("issue", &json!({ "fields": fields }), "Create issues")?;
        let Ticket { key, url, .. } = self.ticket(&made);
        if key.is_empty() {
            return Err(Fault::cut_off(SERVICE, true, "it names no issue".into()));
        }
        let shortfall = "It has no labels, as this issue type has no such field.";
        let shortfall = (!screen.has("labels")).then(|| shortfall.to_owned());
        Ok(Created { link: IssueLink { key, url }, shortfall })
    }

    fn find(&self, marker: &str, _since: Timestamp) -> Result<Option<IssueLink>> {
        // Someone may have cloned it since, so the oldest is ours.
        let oldest = self.marked(marker, "", MOST_OPEN_ISSUES)?.pop();
        Ok(oldest.map(|Ticket { key, url, .. }| IssueLink { key, url }))
    }

    fn comment(&self, issue: &IssueLink, _marker: &str, body: &str) -> Result<String> {
        let (path, body) = (format!("issue/{}/comment", issue.key), self.site.rich_text(body));
        Ok(comment_url(issue, &self.write(&path, &json!({ "body": body }), "Add comments")?))
    }

    fn find_comment(&self, issue: &IssueLink, marker: &str) -> Result<Option<String>> {
        let path = format!("issue/{}/comment", issue.key);
        let comments = self.site.get_all(&path, &[], &["comments"], usize::MAX)?;
        let own = comments.iter().find(|it| plain_text(&it["body"]).contains(marker));
        Ok(own.map(|comment| comment_url(issue, comment)))
    }

    fn attach(&self, issue: &IssueLink, name: &str, media_type: &str, bytes: &[u8]) -> Result<()> {
        let row = self.site.get(&format!("issue/{}", issue.key), &[("fields", "attachment")])?;
        if items(&row["fields"]["attachment"]).iter().any(|it| it["filename"] == name) {
            return Ok(());
        }
        // The name is random and younger than the file, so the file cannot hold it.
        let boundary = format!("localdost-{name}");
        let head = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\
             Content-Type: {media_type}\r\n\r\n"
        );
        let request = (self
            .site
            .request(Method::POST, &format!("issue/{}/attachments", issue.key)))
        .header("x-atlassian-token", "no-check")
        .header("content-type", format!("multipart/form-data; boundary={boundary}"))
        .body([head.as_bytes(), bytes, format!("\r\n--{boundary}--\r\n").as_bytes()].concat());
        self.site.call(request, Effect::Write).map(drop)
    }

    fn choices(&self) -> Result<TrackerChoices> {
        let JiraProject { project, issue_type, .. } = &self.settings;
        let mut choices =
            TrackerChoices { projects: self.site.projects()?, ..TrackerChoices::default() };
        if !project.is_empty() {
            let types = self.site.issue_types(project)?;
            let names = types.iter().map(screen::label_of);
            choices.issue_types =
                names.map(|name| Choice { value: name.clone(), label: name }).collect();
            if let Ok(chosen) = screen::chosen_type(&types, issue_type.as_deref()) {
                choices.required_fields = self.site.screen(project, chosen)?.required();
            }
        }
        Ok(choices)
    }

    fn check(&self) -> Result<()> {
        self.site.who()?;
        let wanted = PERMISSIONS.map(|(key, _)| key).join(",");
        let query = [("projectKey", &*self.settings.project), ("permissions", &wanted)];
        let held = unless_missing(self.site.get("mypermissions", &query))?.unwrap_or_default();
        match PERMISSIONS
            .iter()
            .find(|(key, _)| held["permissions"][key]["havePermission"] == false)
        {
            Some((_, name)) => Err(self.site.http.missing_permission(name)),
            None => self.screen()?.values(&self.settings.fields, self.site.is_cloud).map(drop),
        }
    }
}
