//! The file of `--resume`: a key and a score to a line, so that a long run can be stopped.

use std::{
    collections::BTreeMap,
    fs::OpenOptions,
    io::Write,
    path::{Path, PathBuf},
};

use localdost_domain::{Error, Result, TestOptions, steady_id};
use serde_json::json;

use super::{Case, CaseScore};
use crate::{Reviewer, read_text};

#[derive(Default)]
pub struct SavedScores {
    file: Option<PathBuf>,
    scores: BTreeMap<String, CaseScore>,
}

impl SavedScores {
    /// The file need not exist yet.
    pub fn open(file: &Path) -> Result<Self> {
        let text = if file.exists() { read_text(file, "file of scores")? } else { String::new() };
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let entry = |(line, number): (&str, usize)| {
            serde_json::from_str::<(String, CaseScore)>(line).map_err(|_| {
                Error::bad_input(
                    format!("Line {number} of {} is no saved score.", file.display()),
                    "Give --resume a new file, or delete that line.",
                )
            })
        };
        let saved =
            Self { file: Some(file.to_owned()), scores: lines.map(entry).collect::<Result<_>>()? };
        saved.append("").map(|()| saved)
    }

    /// A score is reused only for the same case and settings. One with a problem is not kept.
    pub(super) fn or_score(
        &self,
        reviewer: &Reviewer<'_>,
        case: &Case,
        tests: &TestOptions,
        score: impl FnOnce() -> Result<CaseScore>,
    ) -> Result<CaseScore> {
        let lenses: Vec<_> = reviewer.lenses.iter().map(|it| &it.text).collect();
        let all = json!([case, tests, reviewer.model_name(), reviewer.options, lenses]);
        let key = steady_id("score", &[&all.to_string()]);
        if let Some(saved) = self.scores.get(&key) {
            return Ok(saved.clone());
        }
        let score = score()?;
        if score.problem.is_none() {
            self.append(&format!("{}\n", json!([key, score])))?;
        }
        Ok(score)
    }

    fn append(&self, text: &str) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let opened = OpenOptions::new().create(true).append(true).open(file);
        opened.and_then(|mut it| it.write_all(text.as_bytes())).map_err(|error| {
            Error::bad_input(
                format!("{} could not be written: {error}.", file.display()),
                "Give --resume a file in a folder that you can write to.",
            )
        })
    }
}
