//! Proposes regression cases from a clone's reverts and fix commits.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use localdost_domain::{FileChange, FileClass, Result, Side, words::shorten};
use localdost_repo::{LoggedCommit, Repo};
use regex::Regex;

use super::Case;

/// A larger fix says little about which lines were at fault.
const MOST_FIXED_FILES: usize = 3;
const MOST_FIXED_LINES: u32 = 40;
/// A larger cause is an import or a sweep, and no change that someone reviewed.
const MOST_CAUSE_FILES: usize = 30;
/// Faulty lines further apart than this are two places.
const MOST_LINES_APART: u32 = 10;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static REVERT: LazyLock<Regex> = LazyLock::new(|| pattern(r"This reverts commit ([0-9a-f]{7,40})"));
static FIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|regressions?|mends?|repair(?:s|ed)?)\b")
});
static NO_BUG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)\b(?:typos?|spelling|grammar|docs?|docstrings?|documentation|comments?|readme|",
        r"changelog|lint\w*|eslint|flake8|ruff|mypy|clippy|pre-commit|style|formatting|",
        r"whitespace|typing|types|type (?:hints?|annotations?)|warnings?|tests?|ci|chore)\b"
    ))
});

pub struct Mined {
    pub cases: Vec<Case>,
    /// The folder that holds the clone.
    pub clones: PathBuf,
}

/// Looks at the newest `commits`, and gives at most `limit` cases. Each is a guess to be read.
pub fn mine(folder: &Path, commits: usize, limit: usize) -> Result<Mined> {
    let repo = &Repo::open(folder)?;
    // A link to a clone keeps its own name and place, which are those that --clones will see.
    let root = std::path::absolute(folder).ok().filter(|it| it.is_symlink());
    let root = root.unwrap_or(repo.info()?.path.into());
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".git").unwrap_or(&name);
    let mut cases: Vec<Case> = Vec::new();
    for fix in repo.log(commits)? {
        if cases.len() == limit {
            break;
        }
        let case = match REVERT.captures(&fix.message) {
            // To revert a revert is to bring a change back.
            Some(_) if is_comeback(fix.subject()) => None,
            Some(reverted) => from_revert(repo, name, &fix, &reverted[1]),
            None if FIX.is_match(fix.subject()) && !NO_BUG.is_match(fix.subject()) => {
                from_fix(repo, name, &fix)
            }
            None => None,
        };
        cases.extend(case.filter(|new| cases.iter().all(|old| old.head != new.head)));
    }
    let clones = root.parent().map(Path::to_owned).unwrap_or_default();
    Ok(Mined { cases, clones })
}

fn is_comeback(subject: &str) -> bool {
    subject.starts_with("Reapply") || subject.starts_with("Revert \"Revert")
}

/// Its full id, its first parent, and the product code that it changed.
fn change_of(repo: &Repo, commit: &str) -> Option<(String, String, Vec<FileChange>)> {
    let mut change = repo.between(Some(&format!("{commit}^")), Some(commit)).ok()?.change;
    change.files.retain(|it| FileClass::of(&it.stat.path).is_product_code());
    let is_fit = (1..=MOST_CAUSE_FILES).contains(&change.files.len());
    is_fit.then_some((change.head?, change.base?, change.files))
}

/// The whole commit was at fault, so the case names no lines.
fn from_revert(repo: &Repo, name: &str, fix: &LoggedCommit, reverted: &str) -> Option<Case> {
    let (head, base, _) = change_of(repo, reverted)?;
    Some(case(name, fix, base, head))
}

/// Blames the commit that wrote most of the lines which the fix replaces.
fn from_fix(repo: &Repo, name: &str, fix: &LoggedCommit) -> Option<Case> {
    let (_, parent, files) = change_of(repo, &fix.id)?;
    let size: u32 = files.iter().map(|it| it.stat.added + it.stat.removed).sum();
    if files.len() > MOST_FIXED_FILES || size > MOST_FIXED_LINES {
        return None;
    }
    let mut blamed: BTreeMap<(String, String), Vec<u32>> = BTreeMap::new();
    for file in &files {
        for origin in repo.origins(&parent, file.stat.base_path(), &replaced_code(file)) {
            blamed.entry((origin.commit, origin.path)).or_default().push(origin.line);
        }
    }
    let ((cause, path), mut lines) = blamed.into_iter().max_by_key(|(_, lines)| lines.len())?;
    lines.sort_unstable();
    let near = lines.chunk_by(|a, b| b - a <= MOST_LINES_APART).max_by_key(|it| it.len())?;
    let (head, base, _) = change_of(repo, &cause)?;
    let lines = Some([*near.first()?, *near.last()?]);
    Some(Case { path: Some(path), lines, ..case(name, fix, base, head) })
}

/// The removed lines, less blank ones, comments and those that were only indented anew.
fn replaced_code(file: &FileChange) -> Vec<u32> {
    let lines = || file.hunks.iter().flat_map(|hunk| &hunk.lines);
    let is_code = |text: &str| {
        text.contains(char::is_alphanumeric)
            && !["//", "# ", "/*", "* ", "-- "].iter().any(|start| text.starts_with(start))
            && !lines().any(|it| it.old.is_none() && it.text.trim() == text)
    };
    let changed = lines().filter(|line| is_code(line.text.trim())).filter_map(|it| it.changed());
    changed.filter(|(side, _)| *side == Side::Old).map(|(_, line)| line).collect()
}

fn case(folder: &str, fix: &LoggedCommit, base: String, head: String) -> Case {
    let name = folder.rsplit('+').next().unwrap_or(folder);
    Case {
        id: format!("{name}-{head:.7}"),
        repo: folder.replacen('+', "/", 1),
        base,
        head,
        fix: Some(fix.id.clone()),
        path: None,
        lines: None,
        defects: None,
        summary: Some(format!("Mended by: {}", shorten(fix.subject(), 200))),
    }
}
