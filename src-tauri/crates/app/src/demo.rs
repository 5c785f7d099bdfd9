//! A made-up shop with a few branches, reviewed like any other repo.

use std::{
    fs,
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};
use localdost_domain::{
    BranchTip, Dot, DotRepo, DotSettings, Error, Result, Run, RunState, TestOptions,
};
use localdost_repo::{NewRepo, Repo};

use crate::{
    App, Console,
    api::{Demo, DotPause, Nothing},
    dots,
};

/// A folder for each commit, with the files that it changes.
static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/demo");

const DOT_NAME: &str = "Trail shop";
const MAIN: &str = "main";
/// It starts before `main` mends a failing test, so that test fails without its change too.
const EARLY_BRANCH: &str = "express-delivery";
/// For each branch. Its search runs dry much sooner, unless the machine is busy.
const BUDGET_SECONDS: u32 = 20;
/// The most telling first.
const BRANCHES: [(&str, &str); 7] = [
    (
        "promo-stacking",
        "Let members stack a promo code\n\nA Gold member can now use a promo code on top of the \
         member discount. Search starts at two letters.",
    ),
    ("simpler-shipping", "Simplify the shipping rule"),
    ("any-case-codes", "Accept promo codes in any case"),
    ("faster-refunds", "Record who handled a refund\n\nAlso shortens the order's answer."),
    ("express-delivery", "Offer express delivery"),
    ("one-click-pay", "Simplify the Pay button"),
    ("tidy-promo", "Tidy the promo code rules"),
];

impl App {
    /// Returns as soon as the reviews are queued. Run again, it reuses the shop, its dot and its
    /// runs.
    pub fn demo(&self, _: Nothing) -> Result<Demo> {
        let _one_at_a_time = self.locked("demo.lock")?;
        let repo = self.demo_repo();
        if !repo.exists() {
            make_shop(&repo)?;
        }
        let start_again = |error: Error| Error {
            hint: format!("Delete {} and run the demo again.", repo.display()),
            ..error
        };
        let clone = Repo::open(&repo).map_err(start_again)?;
        let (repo_path, tips) = (clone.info()?.path, clone.tips()?);
        let dot = self.store.change(|ledger| {
            let mut dots = ledger.dots()?;
            let is_taken = dots.iter().any(|dot| dot.settings.name.eq_ignore_ascii_case(DOT_NAME));
            dots.retain(|dot| dot.settings.repos.iter().any(|it| it.path == repo_path));
            if let Some(dot) = dots.pop() {
                return Ok(dot);
            }
            let dot = dots::new_dot(DotSettings {
                name: if is_taken { format!("{DOT_NAME} (demo)") } else { DOT_NAME.to_owned() },
                repos: vec![DotRepo {
                    path: repo_path.clone(),
                    github: None,
                    base: Some(MAIN.to_owned()),
                }],
                demo_mode: true,
                tests: TestOptions { budget_seconds: BUDGET_SECONDS, ..TestOptions::default() },
                ..DotSettings::default()
            });
            ledger.put_dot(&dot)?;
            // They are queued below, in the demo's own order.
            tips.iter().try_for_each(|it| {
                ledger.set_branch(&dot.id, &repo_path, &it.name, Some(&it.commit))
            })?;
            Ok(dot)
        })?;
        let dot = self.pause_dot(DotPause { dot_id: dot.id, paused: false })?;
        let mut unreviewed = Vec::new();
        for (branch, _) in BRANCHES {
            if self.demo_run(&dot, &tips, branch)?.is_none() {
                unreviewed.push(branch);
            }
        }
        if !unreviewed.is_empty() {
            self.check_branches(&dot, Some(&repo_path), &unreviewed).map_err(start_again)?;
        }
        let mut run_ids = Vec::new();
        for (branch, _) in BRANCHES {
            run_ids.extend(self.demo_run(&dot, &tips, branch)?);
        }
        Ok(Demo { repo_path, run_ids })
    }

    /// The newest run of the branch as it is now that has a result, or will have one.
    fn demo_run(&self, dot: &Dot, tips: &[BranchTip], branch: &str) -> Result<Option<String>> {
        let Some(tip) = tips.iter().find(|tip| tip.name == branch) else { return Ok(None) };
        let runs = self.store.view(|ledger| ledger.runs_at(&tip.commit))?;
        let usable = runs.into_iter().find(|run| {
            run.dot_id.as_ref() == Some(&dot.id)
                && (run.state == RunState::Done || run.state.is_active())
        });
        Ok(usable.map(|run| run.run_id))
    }

    /// Returns when the reviews have ended. One that was cancelled or replaced is left out.
    pub fn run_demo(&self, console: &dyn Console) -> Result<Vec<Run>> {
        let demo = self.demo(Nothing {})?;
        self.work_off(console)?;
        demo.run_ids.iter().filter_map(|id| self.store.run(id).transpose()).collect()
    }

    pub fn demo_repo(&self) -> PathBuf {
        self.data_dir.join("demo").join("trail-shop")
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
    let commit = |branch: &str, folder: &str, message: &str| {
        let mut files = Vec::new();
        collect(FILES.get_dir(folder).expect("a folder for each demo commit"), &mut files);
        let files: Vec<_> =
            files.iter().map(|(path, bytes)| (path.as_str(), Some(*bytes))).collect();
        repo.commit(branch, message, &files)
    };
    let (early, later): (Vec<_>, Vec<_>) =
        BRANCHES.into_iter().partition(|(branch, _)| *branch == EARLY_BRANCH);
    commit(MAIN, MAIN, "Open the shop")?;
    for (branch, message) in early {
        commit(branch, branch, message)?;
    }
    commit(MAIN, "no-sundays", "Deliver nothing on a Sunday")?;
    for (branch, message) in later {
        commit(branch, branch, message)?;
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
