//! What a commit says of the files that it touches: whether it is bulk work, and whether it changes
//! a test.

use std::{collections::HashSet, sync::LazyLock};

use localdost_domain::{FileClass, Result, Snapshot};
use localdost_repo::{Repo, Touch};
use regex::Regex;

use super::File;

/// A larger commit says nothing of any one file.
const LARGEST_FOCUSED_COMMIT: usize = 50;
/// In a small repo, neither does one that has this many files of code, and most of them.
const LEAST_FILES_OF_A_SWEEP: usize = 6;
/// A subject such as "Make the cart prettier" only seems to tell of formatting.
const LEAST_FILES_OF_FORMATTING: usize = 3;
/// Each parses two versions of a file. After these, a file with inline tests counts as a test.
const MOST_COMPARISONS: u32 = 400;
/// Where a team lists its bulk commits for `git blame`.
const IGNORED_REVISIONS: &str = ".git-blame-ignore-revs";

static FORMATTING: LazyLock<Regex> = LazyLock::new(|| {
    let tools = r"prettier|rustfmt|gofmt|cargo fmt|clang-format|ruff format|(run|with|apply) black";
    let chores = r"^(format(ting)?|(fix )?whitespace|(run|apply) (the )?(formatter|linter))\.?$";
    let words = r"^style(\(.*\))?:|\bre-?format|\bformat (all|every\w*|the (code|repo)\w*)\b";
    Regex::new(&format!(r"(?i){chores}|{words}|\b({tools})\b")).expect("a valid pattern")
});

pub(super) struct Commits<'a> {
    repo: &'a Repo,
    /// The product's files in the whole repo, whatever the audit's scope.
    product_files: usize,
    ignored: HashSet<String>,
    with_inline_tests: HashSet<String>,
    comparisons: u32,
}

impl<'a> Commits<'a> {
    pub fn new(repo: &'a Repo, head: &dyn Snapshot, files: &[File]) -> Result<Self> {
        let ignored = head.read(IGNORED_REVISIONS)?.unwrap_or_default();
        let with_inline_tests = files.iter().filter(|file| file.has_inline_tests);
        Ok(Self {
            repo,
            product_files: head.files()?.iter().filter(|file| is_product(&file.path)).count(),
            ignored: ignored.split_whitespace().map(str::to_owned).collect(),
            with_inline_tests: with_inline_tests.map(|file| file.path.clone()).collect(),
            comparisons: 0,
        })
    }

    pub fn is_bulk(&self, touch: &Touch) -> bool {
        let product_files = touch.paths.iter().filter(|path| is_product(path)).count();
        let is_sweep =
            product_files >= LEAST_FILES_OF_A_SWEEP && product_files * 3 >= self.product_files * 2;
        let subject = touch.message.lines().next().unwrap_or_default();
        is_sweep
            || touch.paths.len() > LARGEST_FOCUSED_COMMIT
            || (product_files >= LEAST_FILES_OF_FORMATTING && FORMATTING.is_match(subject))
            || self.ignored.contains(&touch.commit)
    }

    pub fn changes_a_test(&mut self, touch: &Touch) -> bool {
        touch.paths.iter().any(|path| FileClass::of(path) == FileClass::Test)
            || touch.paths.iter().any(|path| self.changes_inline_tests(touch, path))
    }

    fn changes_inline_tests(&mut self, touch: &Touch, path: &str) -> bool {
        if !self.with_inline_tests.contains(path) {
            return false;
        }
        self.comparisons += 1;
        self.comparisons > MOST_COMPARISONS
            || self.inline_tests(&touch.commit, path)
                != self.inline_tests(&format!("{}^", touch.commit), path)
    }

    /// Their lines. Empty where the revision lacks the file.
    fn inline_tests(&self, revision: &str, path: &str) -> Vec<String> {
        let files = self.repo.files_at(Some(revision));
        let text = files.and_then(|files| files.read(path)).ok().flatten().unwrap_or_default();
        let ranges = localdost_codemap::parse(path, &text).test_ranges;
        let is_test =
            |line: u32| ranges.iter().any(|(first, last)| (*first..=*last).contains(&line));
        (1..)
            .zip(text.lines())
            .filter(|(line, _)| is_test(*line))
            .map(|(_, text)| text.into())
            .collect()
    }
}

fn is_product(path: &str) -> bool {
    FileClass::of(path).is_product_code()
}
