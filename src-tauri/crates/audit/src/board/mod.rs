//! Auditors chosen by the paths that a change touches, and a loop that corrects what they find.

mod auditing;
mod panel;
mod remark;
mod report;

use localdost_domain::{FileClass, FileStatus, Snapshot, steady_id, words::count};

pub(crate) use self::report::{ending, report};
use self::{auditing::Diff, panel::Panel, remark::Remarks};
use crate::{
    facts::{Facts, is_within},
    fix::{self, Workbench},
    marks::RoundMarks,
    pages,
    session::{ABORT, Ask, Halt, START, Session},
};

const MOST_ROUNDS: u32 = 3;
const FIRST_STAGE: &str = "Audit";

pub(crate) fn audit(session: &Session<'_>) -> Result<(), Halt> {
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
    let readers = count(auditors.len(), "auditor");
    let estimate =
        pages::estimate(&vec![bytes; auditors.len()], &readers, "Each round of fixes adds to it.");
    if auditors.is_empty() {
        session.update(|result| result.estimate = estimate);
        session.model()?;
        return Err(Halt::NothingToRead(match diffs.len() {
            0 => "there is no change between the base and the head. Name two that differ.".into(),
            files => {
                format!("no auditor is responsible for the change's {}.", count(files, "file"))
            }
        }));
    }
    session.agree_on_cost(estimate, &[], &[START, ABORT])?;

    let description = &scope.change.subject.description;
    let mut remarks = Remarks::default();
    remarks.add(auditing::run(session, FIRST_STAGE, &auditors, &diffs, description, head)?.0);
    session.require_a_reviewer(!remarks.is_empty())?;
    let mut round_marks = RoundMarks::new(session);
    let (mut bench, mut round) = (None, 0);
    loop {
        let marks = round_marks.before(round + 1)?;
        remarks.apply(&marks);
        report::show(session, &remarks)?;
        if remarks.tasks().is_empty() || round == MOST_ROUNDS {
            break;
        }
        if round == 0 {
            bench = Workbench::open(session, head)?;
        }
        let Some(bench) = &mut bench else { break };
        round += 1;
        let outcome = bench.batch(round, &remarks.tasks(), None)?;
        round_marks.after(round, marks, outcome.is_whole)?;
        let changed = outcome.changed;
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
    let passes_with_fixes = {
        let audit = session.audit();
        audit.has_patch() && !audit.has_blocker()
    };
    match bench {
        Some(bench) if passes_with_fixes => offer_a_branch(session, round, &bench.files.id()),
        _ => Ok(()),
    }
}

fn offer_a_branch(session: &Session<'_>, rounds: u32, files: &str) -> Result<(), Halt> {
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
    if answer.choice == "create-branch" {
        let private = session.private.path("");
        let name = fix::add_branch(&session.audit(), session.repo, &private, None)?;
        session.audit().branch = Some(name);
    }
    Ok(())
}
