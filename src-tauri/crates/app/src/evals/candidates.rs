//! A tester's word that the review was wrong, kept with its hunks until it becomes a fixture.

use std::path::PathBuf;

use localdost_domain::{
    Citation, Error, FileDiff, Result, Risk, Run, Subject, steady_id, words::shorten,
};
use localdost_eval::read_json;
use localdost_secrets::mask_json;
use serde::{Deserialize, Serialize};

use super::{json_file, json_names, keep, remove};
use crate::{App, api::*, inbox};

/// A file of `eval-candidates`. It has a risk or a bug.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Kept {
    schema: String,
    pub marked_at: String,
    pub reason: Option<String>,
    run_id: String,
    pub subject: Subject,
    pub base: Option<String>,
    pub head: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bug: Option<Missed>,
    pub diffs: Vec<FileDiff>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Missed {
    pub title: String,
    pub citations: Vec<Citation>,
}

impl Kept {
    fn new(run: &Run, reason: Option<String>, diffs: &[FileDiff], cited: &[Citation]) -> Self {
        let mut diffs = diffs.to_vec();
        for FileDiff { path, hunks } in diffs.iter_mut().filter(|_| !cited.is_empty()) {
            let own = || cited.iter().filter(|it| it.path == *path);
            hunks.retain(|hunk| {
                hunk.lines.iter().any(|line| own().any(|it| line.number(it.side) == Some(it.line)))
            });
        }
        diffs.retain(|diff| !diff.hunks.is_empty());
        Self {
            schema: "eval-candidate/v1".to_owned(),
            marked_at: crate::now(),
            reason,
            run_id: run.run_id.clone(),
            subject: run.review.subject.clone(),
            base: run.review.base.clone(),
            head: run.review.head.clone(),
            risk: None,
            bug: None,
            diffs,
        }
    }

    pub fn title(&self) -> &str {
        let of_risk = self.risk.as_ref().map(|risk| &risk.title);
        of_risk.or(self.bug.as_ref().map(|bug| &bug.title)).unwrap_or(&self.subject.title)
    }

    pub fn citations(&self) -> &[Citation] {
        let of_risk = self.risk.as_ref().map(|risk| &risk.citations);
        of_risk.or(self.bug.as_ref().map(|bug| &bug.citations)).map_or(&[], Vec::as_slice)
    }
}

impl App {
    fn candidates_folder(&self) -> PathBuf {
        self.data_dir.join("eval-candidates")
    }

    fn candidate_file(&self, id: &str) -> PathBuf {
        self.candidates_folder().join(format!("{id}.json"))
    }

    pub(crate) fn keep_false_alarm(
        &self,
        run: &Run,
        risk: &Risk,
        reason: Option<String>,
        diffs: &[FileDiff],
    ) -> Result<()> {
        let kept =
            Kept { risk: Some(risk.clone()), ..Kept::new(run, reason, diffs, &risk.citations) };
        keep(&self.candidate_file(&id_of(FALSE_ALARM, run, &risk.id)), &mask_json(&kept)?.pretty())
    }

    pub(crate) fn drop_false_alarm(&self, run: &Run, risk_id: &str) -> Result<()> {
        remove(&self.candidate_file(&id_of(FALSE_ALARM, run, risk_id)))
    }

    /// Gives its id, or `None` when there is no changed line to expect a risk on.
    pub(crate) fn keep_miss(
        &self,
        run: &Run,
        finding_id: &str,
        bug: Missed,
        reason: Option<String>,
        diffs: &[FileDiff],
    ) -> Result<Option<String>> {
        let kept = Kept::new(run, reason, diffs, &bug.citations);
        if kept.diffs.is_empty() {
            return Ok(None);
        }
        let (id, kept) = (id_of(MISS, run, finding_id), Kept { bug: Some(bug), ..kept });
        keep(&self.candidate_file(&id), &mask_json(&kept)?.pretty()).map(|()| Some(id))
    }

    pub(crate) fn drop_miss(&self, run: &Run, finding_id: &str) -> Result<()> {
        remove(&self.candidate_file(&id_of(MISS, run, finding_id)))
    }

    /// For a bug that no item of the review led to.
    pub fn add_missed_bug(&self, MissedBug { run_id, path, what }: MissedBug) -> Result<Candidate> {
        crate::typed::check_length("What goes wrong", Some(&what))?;
        let (run, what) = (self.run(&run_id)?, inbox::clean(&what));
        if what.is_empty() {
            return Err(Error::bad_input("what is empty.", "Say what goes wrong.")
                .window_message("The bug has no description."));
        }
        let diffs = self.store.diffs(&run.run_id, std::slice::from_ref(&path))?;
        let title = shorten(what.lines().next().unwrap_or_default(), 200);
        let reason = (title != what).then(|| what.clone());
        let bug = Missed { title, citations: Vec::new() };
        let id = self.keep_miss(&run, &format!("{path}\n{what}"), bug, reason, &diffs)?;
        let id = id.ok_or_else(|| {
            Error::bad_input(
                format!("Run {:.8} changes no line of {path}.", run.run_id),
                "Name the changed file that brought the bug in.",
            )
            .window_message("That run changes no line of this file.")
        })?;
        Ok(listed(self.kept(&id)?, id))
    }

    pub(super) fn kept(&self, id: &str) -> Result<Kept> {
        read_json(&self.listed_file(id)?, "candidate")
    }

    fn listed_file(&self, id: &str) -> Result<PathBuf> {
        json_file(&self.candidates_folder(), id).ok_or_else(|| {
            Error::not_found(
                format!("No candidate has the id `{id}`."),
                "See them with `localdost eval candidates`.",
            )
            .window_message("This candidate is gone.")
            .window_hint("It was dismissed, or it became a fixture.")
        })
    }

    pub(super) fn candidates(&self, unreadable: &mut Vec<String>) -> Vec<Candidate> {
        let waiting = |id: String| {
            let kept = self.kept(&id).map_err(|error| unreadable.push(error.message)).ok()?;
            (!self.is_fixture(&id, &kept)).then(|| listed(kept, id))
        };
        let ids = json_names(&self.candidates_folder());
        let mut candidates: Vec<_> = ids.into_iter().filter_map(waiting).collect();
        candidates.sort_by(|a, b| b.marked_at.cmp(&a.marked_at));
        candidates
    }

    /// The mark itself stays.
    pub fn dismiss_candidate(&self, CandidateRef { candidate_id }: CandidateRef) -> Result<()> {
        remove(&self.listed_file(&candidate_id)?)
    }
}

const FALSE_ALARM: &str = "not-a-risk";
const MISS: &str = "missed";

fn id_of(kind: &str, run: &Run, finding_id: &str) -> String {
    steady_id(kind, &[&run.pr(), finding_id])
}

fn listed(kept: Kept, id: String) -> Candidate {
    Candidate {
        id,
        missed: kept.risk.is_none(),
        title: kept.title().to_owned(),
        citations: kept.citations().to_vec(),
        reason: kept.reason,
        marked_at: kept.marked_at,
        run_id: kept.run_id,
        repo_name: kept.subject.repo_name,
        change_title: kept.subject.title,
        diffs: kept.diffs,
    }
}
