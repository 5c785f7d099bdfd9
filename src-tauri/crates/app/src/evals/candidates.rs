//! A tester's word that the review was wrong, kept with its hunks until it becomes a fixture.

use std::path::PathBuf;

use localdost_domain::{
    Citation, Error, FileDiff, Result, Risk, Run, Subject, steady_id, words::shorten,
};
use localdost_eval::{read_json, telling_words, text_of};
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
    /// For a bug: what the review's own risks said of its files. None of them is this bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    other_risks: Option<Vec<String>>,
    /// Its mark was taken back after it became a fixture.
    #[serde(default)]
    pub is_withdrawn: bool,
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
            other_risks: None,
            is_withdrawn: false,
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
        self.withdraw_candidate(&id_of(FALSE_ALARM, run, risk_id))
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
        let id = id_of(MISS, run, finding_id);
        let other_risks = Some(risks_in(run, &kept.diffs));
        let kept = Kept { bug: Some(bug), other_risks, ..kept };
        keep(&self.candidate_file(&id), &mask_json(&kept)?.pretty()).map(|()| Some(id))
    }

    pub(crate) fn drop_miss(&self, run: &Run, finding_id: &str) -> Result<()> {
        self.withdraw_candidate(&id_of(MISS, run, finding_id))
    }

    /// A fixture may hold a person's edits, so it is set aside and not deleted.
    fn withdraw_candidate(&self, id: &str) -> Result<()> {
        match self.kept(id) {
            Ok(kept) if self.is_fixture(id, &kept) => {
                let kept = Kept { is_withdrawn: true, ..kept };
                keep(&self.candidate_file(id), &mask_json(&kept)?.pretty())
            }
            _ => remove(&self.candidate_file(id)),
        }
    }

    /// Each with its id.
    pub(super) fn withdrawn_candidates(&self) -> Vec<(String, Kept)> {
        let withdrawn = |id: String| {
            let kept = self.kept(&id).ok().filter(|kept| kept.is_withdrawn)?;
            Some((id, kept))
        };
        json_names(&self.candidates_folder()).into_iter().filter_map(withdrawn).collect()
    }

    /// The words that set a missed bug apart from the other risks of its lines.
    pub(super) fn telling_words(&self, kept: &Kept) -> Vec<String> {
        if kept.risk.is_some() {
            return Vec::new();
        }
        let of_run = || Some(risks_in(&self.run(&kept.run_id).ok()?, &kept.diffs));
        let mut others = kept.other_risks.clone().or_else(of_run).unwrap_or_default();
        others.extend(kept.diffs.iter().map(|diff| diff.path.clone()));
        telling_words(kept.reason.as_deref().unwrap_or(kept.title()), &others)
    }

    /// For a bug that no item of the review led to.
    pub fn add_missed_bug(&self, MissedBug { run_id, path, what }: MissedBug) -> Result<Candidate> {
        crate::typed::check_length("What goes wrong", Some(&what))?;
        let run = self.run(&run_id)?;
        self.remember_secrets_of_review(&run.review);
        let what = inbox::clean(&what);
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
        Ok(self.listed(self.kept(&id)?, id))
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
            (!kept.is_withdrawn && !self.is_fixture(&id, &kept)).then(|| self.listed(kept, id))
        };
        let ids = json_names(&self.candidates_folder());
        let mut candidates: Vec<_> = ids.into_iter().filter_map(waiting).collect();
        candidates.sort_by(|a, b| b.marked_at.cmp(&a.marked_at));
        candidates
    }

    fn listed(&self, kept: Kept, id: String) -> Candidate {
        Candidate {
            id,
            missed: kept.risk.is_none(),
            title: kept.title().to_owned(),
            citations: kept.citations().to_vec(),
            named_by: self.telling_words(&kept),
            reason: kept.reason,
            marked_at: kept.marked_at,
            run_id: kept.run_id,
            repo_name: kept.subject.repo_name,
            change_title: kept.subject.title,
            diffs: kept.diffs,
        }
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

/// The words of each risk in these files that an eval could show again.
fn risks_in(run: &Run, diffs: &[FileDiff]) -> Vec<String> {
    let is_there = |cited: &Citation| diffs.iter().any(|diff| diff.path == cited.path);
    let risks = run.review.risks.iter().filter(|risk| risk.shown || !risk.by_model);
    risks.filter(|risk| risk.citations.iter().any(is_there)).map(text_of).collect()
}
