//! Auditors chosen by the paths that a change touches, and a loop that corrects what they find.

mod auditing;
mod panel;
mod remark;
mod report;

use localdost_domain::{
    Conclusion, FileClass, FileStatus, Severity, Snapshot, steady_id, tally_of, words::count,
};

use self::{auditing::Diff, panel::Panel, remark::Remarks};
use crate::{
    facts::{Facts, is_within},
    fix::{self, Workbench},
    pages,
    session::{ABORT, Ask, Ending, Halt, START, Session},
};

const MOST_ROUNDS: u32 = 3;

pub(crate) fn audit(session: &Session<'_>) -> Result<Ending, Halt> {
    let scope = session.repo.between(session.base.as_deref(), Some(&session.head))?;
    let (Some(base), Some(head)) = (scope.base.as_deref(), scope.head.as_deref()) else {
        unreachable!("two commits have files")
    };
    localdost_repo::remember_secrets_of_change(&scope, session.cache)?;
    Facts::of_scope(session)?.show(session);
    let panel = Panel::read(scope.ruling_files().unwrap_or(base), session.order.production)?;
    let mut diffs = Vec::new();
    for file in scope
        .change
        .files
        .iter()
        .filter(|it| is_within(&it.stat.path, session.order.scope.as_deref()))
    {
        let (stat, class) = (&file.stat, FileClass::of(&file.stat.path));
        if stat.is_unread() && class.counts_toward_size() {
            session.update(|it| {
                it.incomplete.push(format!(
                    "{} is too large, binary or missing, so it was not read.",
                    stat.path
                ))
            });
        } else if class.counts_toward_size() && !file.hunks.is_empty() {
            let is_deleted = stat.status == FileStatus::Deleted;
            diffs.push(Diff { path: stat.path.clone(), hunks: file.hunks.clone(), is_deleted });
        }
    }
    let auditors = panel.choose(&diffs);
    let bytes = diffs.iter().map(|it| it.piece().bytes()).sum();
    let estimate =
        pages::estimate(&vec![bytes; auditors.len()], "auditor", "Each round of fixes adds to it.");
    if auditors.is_empty() {
        session.update(|result| result.estimate = estimate);
        session.model()?;
        let sentence = match diffs.len() {
            0 => "No reviewer ran: there is no change between the base and the head. Name them with --base and --head.".to_owned(),
            files => format!("No reviewer ran: no auditor is responsible for the change's {}.", count(files, "file")),
        };
        return Ok(Ending { conclusion: Conclusion::Neutral, sentence });
    }
    session.agree_on_cost(estimate, &[], &[START, ABORT])?;

    let description = &scope.change.subject.description;
    let mut remarks = Remarks::new(session.false_alarms()?);
    remarks.add(auditing::run(session, "Audit", &auditors, &diffs, description, head)?.0);
    report::show(session, &remarks, &auditors)?;
    let mut bench = if remarks.tasks().is_empty() { None } else { Workbench::open(session, head)? };
    let mut round = 0;
    while let Some(bench) =
        bench.as_mut().filter(|_| !remarks.tasks().is_empty() && round < MOST_ROUNDS)
    {
        round += 1;
        let changed = bench.batch(round, &remarks.tasks(), None)?.changed;
        if changed.is_empty() {
            continue;
        }
        let diff = |path: &String| {
            let stat = scope.change.files.iter().map(|it| &it.stat).find(|it| it.path == *path);
            let hunks =
                bench.files.hunks_since(base, stat.map_or(path, |it| it.base_path()), path)?;
            Ok::<_, Halt>(Diff { path: path.clone(), hunks, is_deleted: false })
        };
        let diffs = changed.iter().map(diff).collect::<Result<Vec<_>, _>>()?;
        let auditors = panel::with(panel.choose(&diffs), &remarks.auditors_of(&changed));
        let stage = format!("After round {round}");
        let (raised, is_whole) =
            auditing::run(session, &stage, &auditors, &diffs, description, &bench.files)?;
        remarks.take_reaudit(&changed, raised, is_whole);
    }
    let findings = report::show(session, &remarks, &auditors)?;
    let open = || findings.iter().filter(|it| it.is_open());
    if open().any(|it| it.severity >= Severity::High) {
        let after = if round > 0 {
            format!(" after {} of fixes", count(round as usize, "round"))
        } else {
            String::new()
        };
        let sentence = format!("The change needs revision{after}. Open: {}.", tally_of(open()));
        return Ok(Ending { conclusion: Conclusion::Failure, sentence });
    }
    if round == 0 {
        let sentence =
            format!("Nothing critical or high was found. Follow-ups: {}.", tally_of(open()));
        return Ok(Ending { conclusion: Conclusion::Success, sentence });
    }
    let place = commit_gate(session, round, &bench.map(|it| it.files.id()).unwrap_or_default())?;
    let sentence = format!(
        "The change passes only with the fixes in {place}. Follow-ups: {}.",
        tally_of(open())
    );
    Ok(Ending { conclusion: Conclusion::Neutral, sentence })
}

/// Returns where the fixes are.
fn commit_gate(session: &Session<'_>, rounds: u32, files: &str) -> Result<String, Halt> {
    let answer = session.pause(Ask {
        kind: "commit",
        question: "Put the fixes on a new branch of your clone?",
        details: vec![format!(
            "After {}, nothing critical or high is open, and no test broke ({}).",
            count(rounds as usize, "round"),
            steady_id("fixes", &[files])
        )],
        choices: &[
            [
                "create-branch",
                "Create a branch",
                "Your clone gets one new branch. Nothing is checked out or pushed.",
            ],
            ["keep-patch", "Keep the patch", "Your clone stays as it is."],
        ],
        recommended: Some("keep-patch"),
        note_label: None,
    })?;
    if answer.choice == "keep-patch" {
        return Ok(fix::PATCH.to_owned());
    }
    let name = fix::add_branch(&session.audit(), session.repo, &session.private.path(""), None)?;
    Ok(format!("the branch {}", session.audit().branch.insert(name)))
}
