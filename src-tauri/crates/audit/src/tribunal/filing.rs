//! The tribunal's own files about issues. Nothing here reaches a tracker.

use std::{collections::BTreeSet, path::PathBuf};

use localdost_domain::{Audit, Defect, GithubRepo, Result, words::count};
use localdost_report::{
    audit::issue_markdown,
    escape::{self, text},
};

use super::{
    docket::Docket,
    projection,
    records::{Event, EventKind, Triage},
};

const SCRIPT: &str = "issue-commands.sh";
const OPENING: &str = r#"#!/bin/sh
# Files each selected finding, unless an open issue has its key or its title.
# It adds each label that the repo lacks, as gh refuses an unknown one.
set -eu
cd "$(dirname "$0")"
status=0

failed() {
  printf 'Not filed: %s\n' "$1" >&2
  status=1
}

is_filed() {
  open=$(gh issue list --limit 5000 --json title,body --jq '.[] | "title: " + .title, .body') || exit
  printf '%s\n' "$open" | grep -qF -e "dedup_key: $1 " || printf '%s\n' "$open" | grep -qxF -e "title: $2" || return 1
  printf 'Skipped, as it is open already: %s\n' "$2" >&2
}
"#;

fn quoted(word: &str) -> String {
    // `one_line` spells out a NUL, the one thing that cannot be quoted.
    shlex::try_quote(&escape::one_line(word)).map(String::from).unwrap_or_default()
}

impl Docket {
    /// For findings that a person has selected. Each issue is its title and its defect.
    pub fn write_bodies(&self, issues: &[(String, Defect)]) -> Result<()> {
        issues.iter().try_for_each(|(title, defect)| match &defect.audited {
            Some(audited) => self.folder.write(
                &format!("bodies/{}.md", audited.name),
                format!("# {}\n\n{}", text(title), issue_markdown(defect, audited)),
            ),
            None => Ok(()),
        })
    }

    /// Writes the script, and does not run it.
    pub fn write_commands(
        &self,
        issues: &[(String, Defect)],
        origin: Option<&GithubRepo>,
    ) -> Result<PathBuf> {
        let target = match origin {
            Some(repo) => {
                let host = repo.server.rsplit("://").next().unwrap_or_default();
                format!(
                    "[ -n \"${{GH_REPO:-}}\" ] || GH_REPO={}",
                    quoted(&format!("{host}/{}", repo.full_name()))
                )
            }
            None => r#": "${GH_REPO:?The clone has no GitHub origin. Set GH_REPO to OWNER/NAME.}""#
                .to_owned(),
        };
        let labels: BTreeSet<&str> = issues.iter().map(|(_, it)| it.labels[0].as_str()).collect();
        let label = |name| format!("gh label create {} >/dev/null 2>&1 || true\n", quoted(name));
        let labels: String = labels.into_iter().map(label).collect();
        let line = |(title, defect): &(String, Defect)| {
            let audited = defect.audited.as_ref()?;
            let key = localdost_report::audit::marker_safe(&audited.dedup_keys[0]);
            let [key, title, label, body] =
                [&key, title, &defect.labels[0], &format!("bodies/{}.md", audited.name)]
                    .map(|it| quoted(it));
            Some(format!(
                "is_filed {key} {title} || gh issue create --title {title} --label {label} --body-file {body} || failed {title}\n"
            ))
        };
        let lines: String = issues.iter().filter_map(line).collect();
        self.folder.write(
            SCRIPT,
            format!("{OPENING}\n{target}\nexport GH_REPO\n\n{labels}\n{lines}exit $status\n"),
        )?;
        Ok(self.folder.path(SCRIPT))
    }

    /// Logs each issue that the audit's findings have become, where the log lacks it.
    pub fn record_issues(&self, audit: &Audit) -> Result<()> {
        let mut filed = 0;
        for triage in self.decisions().into_values().filter(|it| it.issue_ref.is_none()) {
            let mut findings = audit.result.findings.iter();
            let own =
                findings.find(|it| it.id == triage.id || triage.group_id.as_ref() == Some(&it.id));
            if let Some(issue) = own.and_then(|it| it.filing.as_ref()?.issue.clone()) {
                self.decide(&Triage { issue_ref: Some(issue), ..triage })?;
                filed += 1;
            }
        }
        if filed > 0 {
            self.record(&Event {
                detail: Some(count(filed, "finding")),
                ..Event::now(EventKind::IssuesFiled)
            })?;
            projection::write(self)?;
        }
        Ok(())
    }
}
