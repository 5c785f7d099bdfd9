//! One batch of fixes: a model writes them, the repo's tests judge them, and then they are kept or
//! restored as a whole. They live in memory and in scratch checkouts, never in the user's clone.

mod consent;
mod edits;
mod verdict;

use std::{collections::BTreeMap, path::Path};

use localdost_domain::{
    Audit, CodePlace, Error, FileDiff, FixBatch, Result, Snapshot, TestTally, words::count,
};
use localdost_model::{Question, quote};
use localdost_repo::{Edited, NewContents, Repo};
use localdost_secrets::Masked;
use serde_json::json;

pub use self::consent::may_run_unsandboxed;
use self::edits::Fix;
use crate::{
    asking, findings,
    folder::Folder,
    session::{Halt, Session},
};

const FIXER: &str = include_str!("../../prompts/fixer.md");
pub const PATCH: &str = "fixes.patch";
const CONTENTS: &str = "fixed-files.json";
const MOST_FILES_IN_A_BATCH: usize = 10;

/// A finding, in full.
pub(crate) struct Task {
    pub place: CodePlace,
    pub text: String,
}

pub(crate) struct Workbench<'a> {
    session: &'a Session<'a>,
    /// With each batch that was kept.
    pub files: Edited<'a>,
    /// Of the files as they are now.
    tests: TestTally,
    last_failure: Option<String>,
}

pub(crate) struct Outcome {
    /// Empty unless the batch was kept.
    pub changed: Vec<String>,
    /// The files that the batch meant to change.
    pub touched: Vec<String>,
    pub verdict: String,
    /// The fixer answered for each file.
    pub is_whole: bool,
}

impl<'a> Workbench<'a> {
    /// `None`, with a note that says why, where no fix could be verified.
    pub fn open(session: &'a Session<'a>, head: &'a dyn Snapshot) -> Result<Option<Self>, Halt> {
        if session.order.no_fix {
            session.note("No fix was tried, as fixing is turned off.".to_owned());
            return Ok(None);
        }
        if !consent::tests_may_run(session)? {
            session.note("No fix was tried, as no sandbox works here for its tests.".to_owned());
            return Ok(None);
        }
        let lane = session.lane("Fixes", "Baseline tests");
        let tests = lane.run(1, || Ok(verdict::run(session, head, head, 0)?))?;
        if tests.passed.is_empty() {
            let why = tests.problems.first().map_or("No test passes.", String::as_str);
            lane.skip(why);
            session.note(format!("No fix was tried, as no test could verify one. {why}"));
            return Ok(None);
        }
        Ok(Some(Self { session, files: Edited::new(head), tests, last_failure: None }))
    }

    /// `tasks` are the most urgent first. `strategy` is a person's advice.
    pub fn batch(
        &mut self,
        round: u32,
        tasks: &[Task],
        strategy: Option<&str>,
    ) -> Result<Outcome, Halt> {
        let (session, mut trial) = (self.session, self.files.clone());
        let groups = by_file(tasks);
        let (lane, mut explanations) =
            (session.lane("Fixes", &format!("Round {round}")), Vec::new());
        let is_whole = lane.run_or_note(groups.len(), || {
            for (path, tasks) in &groups {
                let fix = self.ask(round, &trial, path, tasks, strategy)?;
                if let Ok(contents) = fix.apply(&trial, path) {
                    explanations.extend((!contents.is_empty()).then_some(fix.explanation));
                    trial.contents.extend(contents);
                }
                lane.step(0);
            }
            Ok(())
        })?;
        let is_touched = |path: &&String| trial.blob_id(path) != self.files.blob_id(path);
        let touched: Vec<String> = trial.contents.keys().filter(is_touched).cloned().collect();
        let diff = |path: &String| {
            Ok(FileDiff { path: path.clone(), hunks: trial.hunks_since(&self.files, path, path)? })
        };
        let diffs = touched.iter().map(diff).collect::<Result<_>>()?;
        let judged = match touched.is_empty() {
            true => Err("The model made no edit that could be applied.".to_owned()),
            false => verdict::judge(session, &trial, &self.tests)?,
        };
        let is_kept = judged.is_ok();
        let verdict = match judged {
            Ok(tests) => self.keep(trial, tests)?,
            Err(why) => self.last_failure.insert(why).clone(),
        };
        let batch = FixBatch { round, is_kept, verdict: verdict.clone(), explanations, diffs };
        session.update(|result| result.fixes.push(batch));
        Ok(Outcome {
            changed: if is_kept { touched.clone() } else { Vec::new() },
            touched,
            verdict,
            is_whole,
        })
    }

    fn keep(&mut self, trial: Edited<'a>, tests: TestTally) -> Result<String> {
        // A masked file or patch would damage the code that it is applied to.
        let contents = Masked::exempt(serde_json::json!(trial.contents)).compact();
        self.session.private.write_masked(CONTENTS, &contents)?;
        // Several audits may share the out folder.
        let patch = Masked::exempt(trial.patch()?);
        self.session.private.write_masked(PATCH, &patch)?;
        self.session.out.write_masked(PATCH, &patch)?;
        let passed = count(tests.passed.len(), "test");
        let old = match tests.failed.len() {
            0 => String::new(),
            failed => format!(" {failed} failed before the fix too."),
        };
        (self.files, self.tests, self.last_failure) = (trial, tests, None);
        Ok(format!("Kept: {passed} passed, and none broke.{old}"))
    }

    fn ask(
        &self,
        round: u32,
        files: &Edited<'_>,
        path: &str,
        tasks: &[&Task],
        strategy: Option<&str>,
    ) -> Result<Fix, Halt> {
        let (model, system) = (self.session.model()?, asking::system(&[FIXER]));
        let room = self.session.room::<Fix>(model, &system)?;
        let mut prompt = format!("This is round {round}.\n\n# What to fix\n\n");
        for Task { place, text } in tasks {
            let text = quote::prose(text, room / 4 / tasks.len());
            prompt += &format!("Near line {}:\n\n{text}\n", place.line);
        }
        let advice =
            [("The user's advice", strategy), ("The last round", self.last_failure.as_deref())];
        for (heading, text) in advice.iter().filter_map(|(heading, it)| Some((heading, (*it)?))) {
            prompt += &format!("# {heading}\n\n{}\n", quote::prose(text, room / 10));
        }
        let left = room.saturating_sub(prompt.len() + 500);
        let whole = quote::lines(&files.read(path)?.unwrap_or_default(), 1, u32::MAX);
        let near = |task: &&Task| findings::quoted_code(files, &task.place, left / tasks.len());
        prompt += &match whole.len() <= left {
            true => format!("# File {}\n\n{whole}", quote::name(path)),
            false => {
                format!("# The file, in part\n\n{}", tasks.iter().map(near).collect::<String>())
            }
        };
        let question = Question {
            role: "fixer",
            label: &format!("Fix round {round}: {path}"),
            system: &system,
            prompt: &prompt,
            check: &|fix: &Fix| fix.apply(files, path).err().unwrap_or_default(),
            mock: &|| json!({ "explanation": findings::MOCK, "edits": [] }),
        };
        Ok(self.session.ask(model, &question)?.value)
    }
}

fn by_file(tasks: &[Task]) -> Vec<(&str, Vec<&Task>)> {
    let (mut order, mut groups) = (Vec::new(), BTreeMap::<&str, Vec<&Task>>::new());
    for task in tasks {
        let group = groups.entry(&task.place.path).or_default();
        order.extend(group.is_empty().then_some(task.place.path.as_str()));
        group.push(task);
    }
    order.into_iter().take(MOST_FILES_IN_A_BATCH).filter_map(|it| groups.remove_entry(it)).collect()
}

/// Makes a branch of the kept fixes in the user's clone, and returns its name.
pub fn add_branch(
    audit: &Audit,
    repo: &Repo,
    private: &Path,
    name: Option<&str>,
) -> Result<String> {
    let kept = Folder::at(private).read(CONTENTS).filter(|_| audit.has_patch());
    let Some(contents) = kept.and_then(|it| serde_json::from_str::<NewContents>(&it).ok()) else {
        return Err(Error::bad_input(
            "This audit has kept no fix, so there is nothing to put on a branch.",
            "Its report says what was tried.",
        ));
    };
    let batches = audit.kept_fixes();
    let rounds = Some(audit.kept_fixes().count()).filter(|it| *it > 1).map(|it| format!("-{it}"));
    let usual =
        format!("localdost/audit-{:.8}{}", audit.summary.run_id, rounds.unwrap_or_default());
    let name = name.map_or(usual, str::to_owned);
    let lines: String = batches
        .flat_map(|it| &it.explanations)
        .map(|it| format!("- {}\n", localdost_report::escape::one_line(it)))
        .collect();
    let message = format!(
        "Fix findings of the {} audit\n\nA model wrote these fixes.\n\n{lines}",
        audit.summary.protocol
    );
    repo.add_branch(&name, &audit.summary.head, &message, &contents)?;
    Ok(name)
}
