//! Writes a small repo, for the demo and for tests. Equal calls give equal commit ids.

use std::path::Path;

use git2::{
    Commit, ErrorCode, Index, Oid, Repository, RepositoryInitOptions, Signature, Time,
    build::CheckoutBuilder,
};
use localdost_domain::{Error, Result};

use crate::{
    errors::{bad_input, cause, system},
    objects::{Entry, Mode},
};

const MAIN: &str = "main";
/// 2025-01-06 09:00 UTC. Each commit comes an hour after its parent.
const FIRST_COMMIT_AT: i64 = 1_736_154_000;

pub struct NewRepo {
    git: Repository,
}

impl NewRepo {
    /// Makes an empty repo on the branch `main`. Refuses a folder that already holds one.
    pub fn init(path: &Path) -> Result<Self> {
        let mut options = RepositoryInitOptions::new();
        options.initial_head(MAIN).no_reinit(true).external_template(false);
        let git = Repository::init_opts(path, &options).map_err(|error| match error.code() {
            ErrorCode::Exists => bad_input(
                format!(
                    "A new repository cannot be made at {}: the path is taken.",
                    path.display()
                ),
                "Choose an empty folder.",
            ),
            _ => unwritable(error),
        })?;
        git.config().and_then(|mut it| it.set_bool("core.autocrlf", false)).map_err(unwritable)?;
        Ok(Self { git })
    }

    /// Commits to `branch` and returns the commit's id. A new branch starts at `main`, and `None`
    /// deletes a file. When the branch is checked out, the work tree follows.
    pub fn commit(
        &self,
        branch: &str,
        message: &str,
        files: &[(&str, Option<&[u8]>)],
    ) -> Result<String> {
        let write = || {
            let parent = self.tip(branch).or_else(|_| self.tip(MAIN)).ok();
            let tree = self.git.find_tree(self.write_tree(parent.as_ref(), files)?)?;
            let at = parent.as_ref().map_or(FIRST_COMMIT_AT, |it| it.time().seconds() + 3600);
            let author = Signature::new("localdost", "localdost@example.com", &Time::new(at, 0))?;
            let parents = Vec::from_iter(&parent);
            let id = self.git.commit(None, &author, &author, message, &tree, &parents)?;
            let name = format!("refs/heads/{branch}");
            if self.git.find_reference("HEAD")?.symbolic_target_bytes() == Some(name.as_bytes()) {
                self.git.checkout_tree(tree.as_object(), Some(CheckoutBuilder::new().force()))?;
            }
            self.git.reference(&name, id, true, "commit")?;
            Ok(id.to_string())
        };
        write().map_err(unwritable)
    }

    /// Points HEAD at `branch` and makes the work tree match it.
    pub fn check_out(&self, branch: &str) -> Result<()> {
        let switch = || {
            let tip = self.tip(branch)?;
            self.git.checkout_tree(tip.as_object(), Some(CheckoutBuilder::new().force()))?;
            self.git.set_head(&format!("refs/heads/{branch}"))
        };
        switch().map_err(unwritable)
    }

    fn tip(&self, branch: &str) -> Result<Commit<'_>, git2::Error> {
        self.git.find_reference(&format!("refs/heads/{branch}"))?.peel_to_commit()
    }

    fn write_tree(
        &self,
        parent: Option<&Commit>,
        files: &[(&str, Option<&[u8]>)],
    ) -> Result<Oid, git2::Error> {
        let mut index = Index::new()?;
        if let Some(parent) = parent {
            index.read_tree(&parent.tree()?)?;
        }
        for (path, content) in files {
            match content {
                Some(bytes) => {
                    let entry = Entry { mode: Mode::FILE, id: self.git.blob(bytes)? };
                    index.add(&entry.to_index_entry(path.as_bytes()))?;
                }
                None => index.remove(Path::new(path), 0)?,
            }
        }
        index.write_tree_to(&self.git)
    }
}

fn unwritable(error: git2::Error) -> Error {
    system(
        format!("The new repository could not be written: {}.", cause(&error)),
        "Check that its folder can be written to and that the disk has room.",
    )
}
