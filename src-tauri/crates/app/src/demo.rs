//! A made-up shop with a few branches, reviewed like any other repo.

use std::{
    fs,
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};
use localdost_domain::{Error, Result, Run};
use localdost_repo::{NewRepo, Repo};

use crate::{
    App, Console, Job, Source,
    api::{Demo, Nothing},
    reviews::Prepared,
};

/// A folder for each branch, with the files that it changes.
static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/demo");

const MAIN: &str = "main";
/// The most telling first.
const BRANCHES: [(&str, &str); 5] = [
    (
        "promo-stacking",
        "Let members stack a promo code\n\nA Gold member can now use a promo code on top of the \
         member discount. Search starts at two letters.",
    ),
    ("faster-refunds", "Record who handled a refund\n\nAlso shortens the order's answer."),
    ("express-delivery", "Offer express delivery"),
    ("one-click-pay", "Simplify the Pay button"),
    ("tidy-promo", "Tidy the promo code rules"),
];

impl App {
    /// Returns as soon as the reviews have started.
    pub fn demo(&self, _: Nothing) -> Result<Demo> {
        let queue = self.with_each_branch(|job| self.enqueue(job))?;
        let run_ids = queue.iter().map(Prepared::run_id).collect();
        self.start(queue);
        Ok(Demo { repo_path: self.demo_repo().to_string_lossy().into_owned(), run_ids })
    }

    /// Returns when the reviews have ended.
    pub fn run_demo(&self, console: &dyn Console) -> Result<Vec<Run>> {
        self.with_each_branch(|job| self.run_review(job, console))
    }

    pub fn demo_repo(&self) -> PathBuf {
        self.data_dir.join("demo").join("trail-shop")
    }

    /// Makes the shop if it is not there.
    fn with_each_branch<T>(&self, work: impl Fn(Job<'_>) -> Result<T>) -> Result<Vec<T>> {
        let repo = self.demo_repo();
        if !repo.exists() {
            make_shop(&repo)?;
        }
        let start_again = |error: Error| Error {
            hint: format!("Delete {} and run the demo again.", repo.display()),
            ..error
        };
        Repo::open(&repo).map_err(start_again)?;
        let review = |(branch, _): &(&str, &str)| {
            let source = Source::Commits { repo: &repo, base: Some(MAIN), head: Some(branch) };
            work(Job::new(source))
        };
        // Last to first, so that the list of runs opens with the most telling one.
        let mut runs = BRANCHES.iter().rev().map(review).collect::<Result<Vec<_>>>()?;
        runs.reverse();
        Ok(runs)
    }
}

/// Built beside its place and then moved there, so that no crash leaves half a shop.
fn make_shop(path: &Path) -> Result<()> {
    let staging = path.with_extension(uuid::Uuid::new_v4().to_string());
    let made = commit_shop(&staging).and_then(|()| match fs::rename(&staging, path) {
        Err(error) if !path.exists() => Err(Error::system(
            format!("The demo could not be made in {}: {error}.", path.display()),
            "Check that the data directory is writable and has room.",
        )),
        _ => Ok(()),
    });
    // It is gone after a rename, and worthless otherwise.
    let _ = fs::remove_dir_all(&staging);
    made
}

fn commit_shop(path: &Path) -> Result<()> {
    let repo = NewRepo::init(path)?;
    for (branch, message) in [(MAIN, "Open the shop")].into_iter().chain(BRANCHES) {
        let mut files = Vec::new();
        collect(FILES.get_dir(branch).expect("a folder for each demo branch"), &mut files);
        let files: Vec<_> =
            files.iter().map(|(path, bytes)| (path.as_str(), Some(*bytes))).collect();
        repo.commit(branch, message, &files)?;
    }
    repo.check_out(MAIN)
}

fn collect<'a>(folder: &'a Dir<'a>, files: &mut Vec<(String, &'a [u8])>) {
    for file in folder.files() {
        let parts: Vec<_> = file.path().iter().skip(1).map(|part| part.to_string_lossy()).collect();
        files.push((parts.join("/"), file.contents()));
    }
    folder.dirs().for_each(|inner| collect(inner, files));
}
