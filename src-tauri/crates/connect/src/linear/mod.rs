//! A Linear team as a tracker. Each write carries an id of our own, so a repeat makes nothing.

mod api;
mod queries;

use jiff::Timestamp;
use localdost_domain::{Choice, IssueLink, LinearTeam, Severity, Ticket, TrackerChoices, words};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub use self::api::Api;
use self::api::CONFLICT;
use crate::{
    fault::Fault,
    tracker::{
        Created, Issue, Issues, MOST_OPEN_ISSUES, Mentions, NewIssue, Result, items, keys, text,
        unless_missing,
    },
};

const SERVICE: &str = "Linear";
pub const API_URL: &str = "https://api.linear.app/graphql";
const CLOSED: [&str; 3] = ["completed", "canceled", "duplicate"];
/// Linear names no limit. These are GitHub's.
const MOST_CHARACTERS: usize = 65_000;
const LONGEST_TITLE: usize = 255;

pub struct Linear {
    api: Api,
    settings: LinearTeam,
}

impl Linear {
    pub fn new(api: Api, settings: LinearTeam) -> Self {
        Self { api, settings }
    }

    fn team_id(&self) -> Result<String> {
        let key = &self.settings.team;
        let filter = json!({ "filter": { "key": { "eq": key } } });
        let team = self.api.nodes(queries::TEAMS, filter, "/teams", 1)?.pop();
        let missing =
            || Fault::refused(SERVICE, 404, &format!("there is no team with the key {key}"));
        team.map(|team| text(&team["id"])).ok_or_else(missing)
    }

    fn project_id(&self, team_id: &str) -> Result<Option<String>> {
        let Some(name) = &self.settings.project_name else { return Ok(None) };
        let variables = json!({ "team": team_id, "filter": { "name": { "eq": name } } });
        let project = self.api.nodes(queries::PROJECTS, variables, "/team/projects", 1)?.pop();
        let missing =
            || Fault::refused(SERVICE, 404, &format!("the team has no project named {name}"));
        project.map(|project| Some(text(&project["id"]))).ok_or_else(missing)
    }

    /// With the names of those that it may not make.
    fn label_ids<'a>(
        &self,
        team_id: &str,
        names: &'a [String],
    ) -> Result<(Vec<Value>, Vec<&'a str>)> {
        let any: Value = names.iter().map(|it| json!({ "name": { "eqIgnoreCase": it } })).collect();
        let known = self.api.call(queries::LABELS, json!({ "filter": { "or": any } }))?;
        let (mut ids, mut refused) = (Vec::new(), Vec::new());
        for name in names {
            let is_usable = |label: &&Value| {
                text(&label["name"]).to_lowercase() == name.to_lowercase()
                    && label["isGroup"] != true
                    && (label["team"].is_null() || label["team"]["id"] == team_id)
            };
            if let Some(label) = items(&known["issueLabels"]["nodes"]).iter().find(is_usable) {
                ids.push(label["id"].clone());
                continue;
            }
            let input = json!({ "input": { "name": name, "teamId": team_id } });
            match self.api.call(queries::CREATE_LABEL, input) {
                Ok(made) => ids.push(made["issueLabelCreate"]["issueLabel"]["id"].clone()),
                Err(fault) if fault.is_passing() => return Err(fault),
                Err(_) => refused.push(name.as_str()),
            }
        }
        Ok((ids, refused))
    }

    /// `None` when an earlier try has made it.
    fn make(&self, mutation: &str, name: &str, input: Value) -> Result<Option<Value>> {
        match self.api.call(mutation, json!({ "input": input })) {
            Ok(mut data) if data[name]["success"] == true => Ok(Some(data[name].take())),
            Ok(_) => Err(Fault::refused(SERVICE, 400, &format!("{name} did not succeed"))),
            Err(fault) if fault.status() == Some(CONFLICT) => Ok(None),
            Err(fault) => Err(fault),
        }
    }
}

/// In the form of a random UUID, and the same each time for one marker.
fn client_id(marker: &str) -> String {
    let hex: String = Sha256::digest(marker).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{}-4{}-a{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}

fn ticket(row: &Value) -> Ticket {
    let [key, title, body, url] =
        ["identifier", "title", "description", "url"].map(|it| text(&row[it]));
    Ticket { key, title, body, url }
}

fn link(row: &Value) -> IssueLink {
    IssueLink { key: text(&row["identifier"]), url: text(&row["url"]) }
}

fn made_and_gone() -> Fault {
    Fault::refused(SERVICE, CONFLICT, "an earlier try made it, and it has been deleted since")
}

impl Issues for Linear {
    fn service(&self) -> &'static str {
        SERVICE
    }

    fn server(&self) -> String {
        self.api.url.clone()
    }

    fn open_issues(&self) -> Result<Vec<Ticket>> {
        let mut filter = json!({
            "team": { "key": { "eq": self.settings.team } },
            "state": { "type": { "nin": CLOSED } },
        });
        if let Some(name) = &self.settings.project_name {
            filter["project"] = json!({ "name": { "eq": name } });
        }
        let rows = self.api.nodes(
            queries::ISSUES,
            json!({ "filter": filter }),
            "/issues",
            MOST_OPEN_ISSUES,
        )?;
        Ok(rows.iter().map(ticket).collect())
    }

    fn issue(&self, key: &str) -> Result<Option<Issue>> {
        let data = unless_missing(self.api.call(queries::ISSUE, json!({ "id": key })))?;
        Ok(data.filter(|data| data["issue"].is_object()).map(|data| Issue {
            ticket: ticket(&data["issue"]),
            is_open: !CLOSED.contains(&&*text(&data["issue"]["state"]["type"])),
        }))
    }

    fn keys_in(&self, mentions: &Mentions<'_>) -> Vec<String> {
        keys::of_project(mentions, &self.settings.team)
    }

    fn owns(&self, link: &IssueLink) -> bool {
        link.url.contains(&format!("/issue/{}", link.key))
    }

    /// Only the members of a workspace can read it.
    fn is_public(&self) -> Result<bool> {
        Ok(false)
    }

    fn fits(&self, body: &str) -> bool {
        body.encode_utf16().count() <= MOST_CHARACTERS
    }

    fn lag_seconds(&self) -> u32 {
        0
    }

    fn create(&self, new: &NewIssue<'_>) -> Result<Created> {
        let team_id = self.team_id()?;
        let project_id = self.project_id(&team_id)?;
        let (label_ids, refused) = self.label_ids(&team_id, new.labels)?;
        let priority = match new.severity {
            Severity::Critical => 1,
            Severity::High => 2,
            Severity::Medium => 3,
            Severity::Low | Severity::Info => 4,
        };
        let input = json!({
            "id": client_id(new.marker),
            "teamId": team_id,
            "projectId": project_id,
            "title": words::shorten(new.title, LONGEST_TITLE),
            "description": new.body,
            "labelIds": label_ids,
            "priority": priority,
        });
        let link = match self.make(queries::CREATE_ISSUE, "issueCreate", input)? {
            Some(made) => link(&made["issue"]),
            None => self.find(new.marker, Timestamp::MIN)?.ok_or_else(made_and_gone)?,
        };
        let shortfall = (!refused.is_empty())
            .then(|| format!("Linear would not make these labels: {}.", refused.join(", ")));
        Ok(Created { link, shortfall })
    }

    fn find(&self, marker: &str, _since: Timestamp) -> Result<Option<IssueLink>> {
        let issue = self.issue(&client_id(marker))?.map(|issue| issue.ticket);
        Ok(issue.map(|Ticket { key, url, .. }| IssueLink { key, url }))
    }

    fn comment(&self, issue: &IssueLink, marker: &str, body: &str) -> Result<String> {
        let input = json!({ "id": client_id(marker), "issueId": issue.key, "body": body });
        match self.make(queries::CREATE_COMMENT, "commentCreate", input)? {
            Some(made) => Ok(text(&made["comment"]["url"])),
            None => self.find_comment(issue, marker)?.ok_or_else(made_and_gone),
        }
    }

    fn find_comment(&self, _: &IssueLink, marker: &str) -> Result<Option<String>> {
        let data =
            unless_missing(self.api.call(queries::COMMENT, json!({ "id": client_id(marker) })))?;
        Ok(data.and_then(|data| data["comment"]["url"].as_str().map(str::to_owned)))
    }

    fn attach(&self, issue: &IssueLink, name: &str, media_type: &str, bytes: &[u8]) -> Result<()> {
        let known = self.api.call(queries::ATTACHMENTS, json!({ "id": issue.key }))?;
        if items(&known["issue"]["attachments"]["nodes"]).iter().any(|it| it["title"] == name) {
            return Ok(());
        }
        let file = json!({ "type": media_type, "name": name, "size": bytes.len() });
        let target = &self.api.call(queries::START_UPLOAD, file)?["fileUpload"]["uploadFile"];
        self.api.upload(target, media_type, bytes)?;
        let id = client_id(&format!("{} {name}", issue.key));
        let input =
            json!({ "id": id, "issueId": issue.key, "title": name, "url": target["assetUrl"] });
        self.make(queries::CREATE_ATTACHMENT, "attachmentCreate", input).map(drop)
    }

    fn choices(&self) -> Result<TrackerChoices> {
        const MOST: usize = 1000;
        let teams = self.api.nodes(queries::TEAMS, json!({}), "/teams", MOST)?;
        let projects = match teams.iter().find(|team| team["key"] == self.settings.team) {
            Some(own) => self.api.nodes(
                queries::PROJECTS,
                json!({ "team": own["id"] }),
                "/team/projects",
                MOST,
            )?,
            None => Vec::new(),
        };
        let team = |row: &Value| {
            let key = text(&row["key"]);
            Choice { label: format!("{} ({key})", text(&row["name"])), value: key }
        };
        let project = |row: &Value| Choice { value: text(&row["name"]), label: text(&row["name"]) };
        Ok(TrackerChoices {
            teams: teams.iter().map(team).collect(),
            projects: projects.iter().map(project).collect(),
            ..TrackerChoices::default()
        })
    }

    fn check(&self) -> Result<()> {
        self.project_id(&self.team_id()?).map(drop)
    }
}
