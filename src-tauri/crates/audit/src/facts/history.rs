//! What git's history says of each file.

use std::sync::LazyLock;

use localdost_domain::{Result, Snapshot, words::count};
use localdost_repo::Repo;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{File, Marker, commits::Commits};

const MOST_COMMITS: usize = 5_000;
const RECENT_SECONDS: i64 = 90 * 86_400;
const LATEST_COMMITS: u32 = 5;
const LONG_ASSISTED_RUN: u32 = 5;
const LARGE_FILE_LINES: u32 = 500;
const FEW_TOUCHES: u32 = 2;
/// In a shorter history, every file has few commits.
const LEAST_TELLING_HISTORY: u32 = 20;

static FIX: LazyLock<Regex> = LazyLock::new(|| {
    let words =
        r"fix(es|ed|ing)?|(bug|hot)fix(es)?|bugs?|regression|revert(s|ed)?|crash(es)?|broken";
    Regex::new(&format!(r"(?i)\b({words})\b")).expect("a valid pattern")
});
static ASSISTED: LazyLock<Regex> = LazyLock::new(|| {
    let tools = "claude|copilot|cursor|codex|chatgpt|gemini|devin|aider|windsurf";
    let trailer = format!(r"(?im)^\W*(co-authored-by:|generated (with|by)).*\b({tools})\b");
    let shape = r"\A(feat|fix|refactor|chore|test|docs|perf)(\(.*\))?!?: .*\n\n(- .*\n){3}";
    Regex::new(&format!("{trailer}|{shape}")).expect("a valid pattern")
});

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct History {
    pub touches: u32,
    pub recent: u32,
    pub fixes: u32,
    /// Above 0 once a commit has changed it along with a test.
    pub with_tests: u32,
    /// One of the last few commits touched it.
    pub is_latest: bool,
    /// Many commits by a model in a row, or much code in few commits. A hint, and no proof.
    pub is_high_iteration: bool,
}

impl History {
    pub fn hotspot(&self) -> u32 {
        self.touches + 2 * self.recent
    }

    pub fn bug_rate(&self) -> f64 {
        f64::from(self.fixes) / f64::from(self.touches.max(1))
    }
}

/// How much of the history was read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Reach {
    pub commits: u32,
    /// Those among them that count for no file.
    pub bulk_commits: u32,
    /// The clone is shallow, or lacks the objects of older commits.
    pub lacks_history: bool,
}

impl Reach {
    /// "Never with a test" cannot be said of the last few commits of a longer history.
    pub fn shows_test_gaps(&self) -> bool {
        !self.lacks_history || self.commits >= LEAST_TELLING_HISTORY
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.lacks_history {
            let effect = if self.shows_test_gaps() {
                "The hotspots and the test gaps rest on those alone."
            } else {
                "That is too little to rank hotspots or to name test gaps."
            };
            notes.push(format!(
                "This clone is shallow or partial, and has only {} of its history. {effect} \
                 Audit a full clone, or deepen a shallow one with `git fetch --unshallow`.",
                count(self.commits as usize, "commit")
            ));
        }
        if self.bulk_commits > 0 {
            notes.push(format!(
                "The hotspots leave out {}, such as one that formats many files.",
                count(self.bulk_commits as usize, "bulk commit")
            ));
        }
        notes
    }
}

/// `snapshot` has the files at `head`, and `now` is in Unix seconds.
pub(super) fn add(
    files: &mut [File],
    repo: &Repo,
    head: &str,
    snapshot: &dyn Snapshot,
    now: i64,
) -> Result<Reach> {
    let mut touches = Vec::new();
    repo.each_commit(head, MOST_COMMITS, |touch| touches.push(touch))?;
    let is_shallow = repo.is_shallow()?;
    let has_first = touches.iter().any(|touch| touch.is_first);
    let mut reach = Reach {
        commits: touches.len() as u32,
        bulk_commits: 0,
        lacks_history: touches.len() < MOST_COMMITS && (is_shallow || !has_first),
    };
    let mut commits = Commits::new(repo, snapshot, files)?;
    let mut assisted_runs = vec![0; files.len()];
    for (number, touch) in (1..).zip(&touches) {
        let index_of = |path: &String| files.binary_search_by(|file| file.path.cmp(path)).ok();
        let touched: Vec<usize> = touch.paths.iter().filter_map(index_of).collect();
        for &at in &touched {
            files[at].history.is_latest |= number <= LATEST_COMMITS;
        }
        // Where a shallow clone ends, a commit only seems to add every file.
        if touch.is_first && is_shallow {
            continue;
        }
        if !touch.is_first && commits.is_bulk(touch) {
            reach.bulk_commits += 1;
            continue;
        }
        let is_fix = FIX.is_match(touch.message.lines().next().unwrap_or_default());
        let is_assisted = ASSISTED.is_match(&(touch.message.trim_end().to_owned() + "\n"));
        let may_be_gap = |&at: &usize| files[at].is_product() && files[at].history.with_tests == 0;
        let has_test =
            !touch.is_first && touched.iter().any(may_be_gap) && commits.changes_a_test(touch);
        for at in touched {
            let history = &mut files[at].history;
            history.touches += 1;
            history.recent += u32::from(now - touch.at <= RECENT_SECONDS);
            history.fixes += u32::from(is_fix);
            history.with_tests += u32::from(has_test);
            assisted_runs[at] = if is_assisted { assisted_runs[at] + 1 } else { 0 };
            history.is_high_iteration |= assisted_runs[at] >= LONG_ASSISTED_RUN;
        }
    }
    let is_telling = !reach.lacks_history
        && (LEAST_TELLING_HISTORY..MOST_COMMITS as u32).contains(&reach.commits);
    for File { history, lines, markers, .. } in files {
        history.is_high_iteration |=
            is_telling && *lines >= LARGE_FILE_LINES && history.touches <= FEW_TOUCHES;
        // A note in a file that is still being worked on is not stale.
        markers.retain(|it| *it != Marker::StaleTodo || history.recent == 0);
    }
    Ok(reach)
}
