//! Real commits with known answers, reviewed in local clones.

pub(crate) mod file;
mod mine;
mod replay;
mod saved;
mod score;
pub(crate) mod totals;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use localdost_domain::{Error, Result, Scope, TestOptions, TestScope};
use localdost_repo::Repo;
use serde::Serialize;

pub use self::{
    file::{Case, CaseKind, only, read},
    mine::{Mined, mine},
    replay::Example,
    saved::SavedScores,
    score::CaseScore,
    totals::{Rate, Totals},
};
use crate::Reviewer;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CasesResult {
    pub schema: &'static str,
    /// `None` for the rules alone.
    pub model: Option<String>,
    pub is_mock: bool,
    pub totals: Vec<Totals>,
    pub cases: Vec<CaseScore>,
}

/// With no `scope`, a pull request runs no test, since only its risks are scored.
pub fn run(
    reviewer: &Reviewer<'_>,
    cases: &[Case],
    clones: &Path,
    scope: Option<TestScope>,
    tests: &TestOptions,
    saved: &SavedScores,
) -> Result<CasesResult> {
    if !clones.is_dir() {
        return Err(Error::bad_input(
            format!("{} is no folder.", clones.display()),
            "Give --clones a folder of clones named owner+name.",
        ));
    }
    let mut scores = Vec::new();
    for case in cases {
        reviewer.advance(scores.len(), cases.len(), &case.id)?;
        let usual = match case.kind() {
            CaseKind::PullRequest => TestScope::None,
            CaseKind::Regression | CaseKind::Control => TestScope::Selected,
        };
        let tests = TestOptions { scope: scope.unwrap_or(usual), ..tests.clone() };
        scores.push(
            saved.or_score(reviewer, case, &tests, || score(reviewer, case, clones, &tests))?,
        );
    }
    Ok(CasesResult {
        schema: "eval-cases/v1",
        model: reviewer.model_name(),
        is_mock: reviewer.is_mock(),
        totals: totals::of(&scores),
        cases: scores,
    })
}

fn score(
    reviewer: &Reviewer<'_>,
    case: &Case,
    clones: &Path,
    tests: &TestOptions,
) -> Result<CaseScore> {
    let (change, fix) = match set_up(case, clones) {
        Ok(scopes) => scopes,
        Err(problem) => return Ok(CaseScore::missed(case, Some(problem))),
    };
    let started = Instant::now();
    let review = reviewer.review(&change, tests)?;
    let seconds = started.elapsed().as_secs();
    let examples = replay::examples(reviewer, &review, &change, fix.as_ref(), tests);
    reviewer.unless_cancelled()?;
    Ok(match examples {
        Ok(examples) => CaseScore {
            seconds,
            ..CaseScore::of(case, &review, examples, reviewer.model.is_some())
        },
        Err(error) => CaseScore::missed(case, Some(error.message)),
    })
}

/// The change, and the fix as a change of its own.
fn set_up(case: &Case, clones: &Path) -> Result<(Scope, Option<Scope>), String> {
    let repo = Repo::open(&clone_of(case, clones)?).map_err(|error| error.message)?;
    let scope = repo.between(Some(&case.base), Some(&case.head)).map_err(|error| error.message)?;
    if scope.change.files.is_empty() {
        return Err("Its head changes nothing against its base.".to_owned());
    }
    let fix = case.fix.as_deref().map(|fix| repo.between(Some(fix), Some(fix)));
    Ok((scope, fix.transpose().map_err(|error| error.message)?))
}

fn clone_of(case: &Case, clones: &Path) -> Result<PathBuf, String> {
    let name = case.repo.replace(['/', '\\'], "+");
    let folders = [clones.join(&name), clones.join(format!("{name}.git"))];
    let is_clone = |it: &PathBuf| it.join(".git").exists() || it.join("HEAD").is_file();
    let found = folders.into_iter().find(is_clone).filter(|_| name != "..");
    found.ok_or_else(|| format!("{} has no clone named {name}.", clones.display()))
}
