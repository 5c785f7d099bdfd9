//! What git's history says of each file.

use std::sync::LazyLock;

use localdost_domain::{FileClass, Result};
use localdost_repo::Repo;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{File, Marker};

const MOST_COMMITS: usize = 5_000;
const RECENT_SECONDS: i64 = 90 * 86_400;
const LATEST_COMMITS: u32 = 5;
/// That a larger commit also touches a test says nothing of any one file.
const LARGEST_FOCUSED_COMMIT: usize = 50;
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

/// Returns how many commits it read. `now` is in Unix seconds.
pub(super) fn add(files: &mut [File], repo: &Repo, head: &str, now: i64) -> Result<u32> {
    let (mut commits, mut assisted_runs) = (0, vec![0; files.len()]);
    repo.each_commit(head, MOST_COMMITS, |touch| {
        commits += 1;
        let is_fix = FIX.is_match(touch.message.lines().next().unwrap_or_default());
        let is_assisted = ASSISTED.is_match(&(touch.message.trim_end().to_owned() + "\n"));
        let has_test = !touch.is_first
            && touch.paths.len() <= LARGEST_FOCUSED_COMMIT
            && touch.paths.iter().any(|path| FileClass::of(path) == FileClass::Test);
        for path in &touch.paths {
            let Ok(at) = files.binary_search_by(|it| it.path.cmp(path)) else { continue };
            let history = &mut files[at].history;
            history.touches += 1;
            history.recent += u32::from(now - touch.at <= RECENT_SECONDS);
            history.fixes += u32::from(is_fix);
            history.with_tests += u32::from(has_test);
            history.is_latest |= commits <= LATEST_COMMITS;
            assisted_runs[at] = if is_assisted { assisted_runs[at] + 1 } else { 0 };
            history.is_high_iteration |= assisted_runs[at] >= LONG_ASSISTED_RUN;
        }
    })?;
    let is_telling = (LEAST_TELLING_HISTORY..MOST_COMMITS as u32).contains(&commits);
    for File { history, lines, markers, .. } in files {
        history.is_high_iteration |=
            is_telling && *lines >= LARGE_FILE_LINES && history.touches <= FEW_TOUCHES;
        // A note in a file that is still being worked on is not stale.
        markers.retain(|it| *it != Marker::StaleTodo || history.recent == 0);
    }
    Ok(commits)
}
