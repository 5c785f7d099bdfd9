//! From findings that a person selects to drafts in the Inbox, or to a script. Never twice.

use std::{cell::LazyCell, collections::BTreeSet, path::Path};

use localdost_audit::Docket;
use localdost_domain::{
    ActionKind, Audit, AuditFinding, Defect, Dot, DotRepo, Draft, Error, FindingNote,
    FindingStanding, GithubRepo, Result, Rule, Ticket, may_be_reworded,
};
use localdost_repo::Repo;
use localdost_report::audit::{issue_of, marker_safe};
use localdost_store::Ledger;

use super::{
    drafts::{new_draft, pr, standing},
    marks::{change_notes, keys_of},
};
use crate::{
    App,
    api::*,
    inbox::{add, destination, labels},
};

/// The findings that become one issue, the worst first.
struct Issue<'a> {
    findings: Vec<&'a AuditFinding>,
    title: String,
    defect: Defect,
}

impl App {
    pub fn file_findings(&self, selection: FindingSelection) -> Result<FiledFindings> {
        let audit = self.audit(&selection.run_id)?;
        if selection.finding_ids.is_empty() {
            return Err(Error::bad_input("No finding is selected.", "Name at least one."));
        }
        let named = selection.finding_ids.iter().map(|id| audit.finding(id));
        let (mut rows, mut names) = (Vec::new(), BTreeSet::new());
        for finding in named.collect::<Result<Vec<_>>>()? {
            match objection(finding, selection.with_questions) {
                Some(why) => rows.push(row(&finding.id, FilingOutcome::Skipped, why)),
                None => drop(names.insert(finding.issue_name())),
            }
        }
        let is_chosen = |it: &&AuditFinding| it.is_open() && names.contains(it.issue_name());
        let mut chosen: Vec<_> = audit.result.findings.iter().filter(is_chosen).collect();
        // Of a group that is filed in part, the rest becomes an issue of its own.
        let unfiled = BTreeSet::from_iter(
            chosen.iter().filter(|it| it.filing.is_none()).map(|it| it.issue_name()),
        );
        chosen.retain(|it| it.filing.is_none() || !unfiled.contains(it.issue_name()));
        let docket = Docket::of(&audit, self.folder_of(&audit).path());
        let mut script = None;
        if selection.as_script {
            let (docket, mut new) = (docket?, Vec::new());
            for issue in issues(&audit, &chosen) {
                let filed = self.store.view(|ledger| issue.filed_before(ledger, &audit))?;
                let scripted = || issue.row(FilingOutcome::Scripted, "The script files it.".into());
                rows.push(filed.unwrap_or_else(scripted));
                if rows.last().is_some_and(|it| it.outcome == FilingOutcome::Scripted) {
                    new.push((issue.title, issue.defect));
                }
            }
            docket.write_bodies(&new)?;
            let path = docket.write_commands(&new, origin(&audit).as_ref())?;
            script = Some(path.to_string_lossy().into_owned());
        } else {
            rows.extend(self.draft_findings(&audit, &chosen)?);
            self.note_filed(&audit.summary.run_id)?;
        }
        Ok(FiledFindings { rows, script })
    }

    pub(super) fn draft_findings(
        &self,
        audit: &Audit,
        findings: &[&AuditFinding],
    ) -> Result<Vec<FilingRow>> {
        let watcher = self.watcher_of(audit)?;
        let service = watcher.as_ref().and_then(|(dot, it)| dot.defect_service(Some(&it.path)));
        let open = LazyCell::new(|| match service.clone() {
            Some(tracker) => Ok(self.desk(tracker)?.ask(|it| it.open_issues())?),
            None => Ok::<_, Error>(Vec::new()),
        });
        let docket = Docket::of(audit, self.folder_of(audit).path()).ok();
        let mut rows = Vec::new();
        for issue in issues(audit, findings) {
            if let Some(row) = self.store.view(|ledger| issue.filed_before(ledger, audit))? {
                rows.push(row);
                continue;
            }
            let row = match open.as_ref().map(|open| issue.among(open)) {
                Err(error) => {
                    let why = format!("The tracker could not be searched for it. {error}");
                    issue.row(FilingOutcome::Failed, why)
                }
                Ok(Some(Ticket { url, .. })) => {
                    let found = |note: &mut FindingNote| note.found_issue = Some(url.clone());
                    self.store
                        .change(|ledger| change_notes(ledger, audit, &issue.findings, found))?;
                    issue.row(FilingOutcome::Skipped, format!("An open issue has it: {url}"))
                }
                Ok(None) => self.store.change(|it| self.draft(it, audit, &issue, &watcher))?,
            };
            if let Some(docket) = docket.as_ref().filter(|_| row.outcome == FilingOutcome::Drafted)
            {
                docket.write_bodies(&[(issue.title, issue.defect)])?;
            }
            rows.push(row);
        }
        Ok(rows)
    }

    fn draft(
        &self,
        ledger: &Ledger<'_>,
        audit: &Audit,
        issue: &Issue<'_>,
        watcher: &Option<(Dot, DotRepo)>,
    ) -> Result<FilingRow> {
        // Another process may have drafted it while the tracker was searched.
        if let Some(row) = issue.filed_before(ledger, audit)? {
            return Ok(row);
        }
        let (dot, kind) = (watcher.as_ref().map(|(dot, _)| dot), ActionKind::FileDefect);
        if let Some(dot) = dot.filter(|dot| dot.settings.rules.of(kind) == Rule::Never) {
            let why = format!("The dot {} has the rule Never for File defects.", dot.settings.name);
            return Ok(issue.row(FilingOutcome::Failed, why));
        }
        let mut draft = Draft {
            defect: Some(Defect {
                labels: labels(issue.defect.labels.clone()),
                ..issue.defect.clone()
            }),
            is_security: issue.findings.iter().any(|it| it.is_security),
            ..new_draft(kind, issue.title.clone(), audit, watcher.as_ref())
        };
        draft.destination = destination(&draft, dot);
        let (id, detail) =
            (draft.id.clone(), format!("It waits in the Inbox. {}", draft.destination));
        draft.finding_ids =
            change_notes(ledger, audit, &issue.findings, |note| note.draft_id = Some(id.clone()))?;
        add(ledger, draft, self.actor)?;
        Ok(FilingRow { draft_id: Some(id), ..issue.row(FilingOutcome::Drafted, detail) })
    }

    /// Brings a tribunal's own log up to date with the issues that its findings have become.
    pub(crate) fn note_filed(&self, run_id: &str) -> Result<()> {
        let audit = self.audit(run_id)?;
        let docket = Docket::of(&audit, self.folder_of(&audit).path());
        docket.map_or(Ok(()), |docket| docket.record_issues(&audit))
    }

    /// The running dot that watches this clone or its origin. Its tracker gets the defects.
    fn watcher_of(&self, audit: &Audit) -> Result<Option<(Dot, DotRepo)>> {
        let origin = origin(audit);
        let is_same =
            |it: &&DotRepo| it.path == audit.order.repo || origin.is_some() && it.github == origin;
        let dots = self.store.view(|ledger| ledger.dots())?.into_iter().filter(|dot| !dot.paused);
        let mut watchers = dots.filter_map(|dot| {
            dot.settings.repos.iter().find(is_same).cloned().map(|repo| (dot, repo))
        });
        Ok(watchers.next())
    }
}

impl Issue<'_> {
    fn row(&self, outcome: FilingOutcome, detail: String) -> FilingRow {
        row(self.findings[0].issue_name(), outcome, detail)
    }

    /// Why it is skipped, if this audit or an earlier one has drafted it.
    fn filed_before(&self, ledger: &Ledger<'_>, audit: &Audit) -> Result<Option<FilingRow>> {
        if let Some(issue) = self.findings.iter().find_map(|it| it.filing.as_ref()?.issue.as_ref())
        {
            return Ok(Some(self.row(FilingOutcome::Skipped, format!("It is filed: {issue}"))));
        }
        let keys = keys_of(ledger, audit, &self.findings)?;
        let is_same = |draft: &Draft| {
            let is_as_grave =
                draft.defect.as_ref().is_some_and(|defect| defect.severity >= self.defect.severity);
            let audited = draft.defect.as_ref().and_then(|it| it.audited.as_ref());
            audited.filter(|it| it.is_mock == audit.summary.is_mock).is_some_and(|audited| {
                let has_dedup_key = self.findings.iter().any(|finding| {
                    audited.dedup_keys.contains(&finding.dedup_key)
                        && is_told_by_key(finding, &draft.title)
                });
                keys.iter().any(|key| draft.finding_ids.contains(key))
                    || has_dedup_key && is_as_grave
            })
        };
        Ok(standing(ledger, &pr(audit))?.into_iter().find(is_same).map(
            |Draft { id, state, .. }| {
                let why = format!("Draft {id:.8} has it, and is {}.", state.as_str());
                FilingRow { draft_id: Some(id), ..self.row(FilingOutcome::Skipped, why) }
            },
        ))
    }

    fn among<'t>(&self, open: &'t [Ticket]) -> Option<&'t Ticket> {
        let has_key = |ticket: &Ticket, key: &str| {
            let words = ticket.body.split(|c: char| c.is_whitespace() || "`,".contains(c));
            words.map(|it| marker_safe(&it.replace('\\', ""))).any(|it| it == marker_safe(key))
        };
        open.iter().rfind(|ticket| {
            ticket.title.trim().eq_ignore_ascii_case(&self.title)
                || self.findings.iter().any(|finding| {
                    has_key(ticket, &finding.dedup_key) && is_told_by_key(finding, &ticket.title)
                })
        })
    }
}

/// Whether a defect with this title is the finding, given that it has the finding's `dedup_key`.
/// A tribunal's key holds the finding's words. Any other names only a place, which several share.
fn is_told_by_key(finding: &AuditFinding, title: &str) -> bool {
    finding.dedup_key != finding.key || may_be_reworded(&finding.title, title)
}

fn issues<'a>(audit: &Audit, findings: &[&'a AuditFinding]) -> Vec<Issue<'a>> {
    let mut seen = BTreeSet::new();
    let names = findings.iter().map(|it| it.issue_name()).filter(|name| seen.insert(*name));
    let issue = |name: &str| {
        let findings: Vec<_> =
            findings.iter().copied().filter(|it| it.issue_name() == name).collect();
        let (title, defect) = issue_of(&findings, audit.summary.is_mock);
        Issue { findings, title, defect }
    };
    names.map(issue).collect()
}

fn objection(finding: &AuditFinding, with_questions: bool) -> Option<String> {
    match finding.standing {
        _ if finding.not_a_risk.is_some() => Some("It is marked Not a risk.".to_owned()),
        FindingStanding::Open => None,
        FindingStanding::Question if with_questions => None,
        FindingStanding::Question => Some(
            "It needs a decision, and no fix. Such a question is filed only with --questions."
                .into(),
        ),
        _ => Some(format!(
            "Its verdict is {}, and such a finding is never filed.",
            finding.verdict_in_words()
        )),
    }
}

fn row(name: &str, outcome: FilingOutcome, detail: String) -> FilingRow {
    FilingRow { name: name.to_owned(), outcome, detail, draft_id: None }
}

fn origin(audit: &Audit) -> Option<GithubRepo> {
    GithubRepo::of_remote(&Repo::open(Path::new(&audit.order.repo)).ok()?.origin_url()?)
}
