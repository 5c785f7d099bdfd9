//! A branch of an audit's fixes.

use std::path::Path;

use git2::{BranchType, FileMode, Oid, Repository, Signature, build::TreeUpdateBuilder};
use localdost_domain::{Error, Result};

use crate::{
    NewContents, Repo,
    clone::program,
    errors::{bad_input, cause},
    objects::Mode,
};

impl Repo {
    /// The one write to a user's clone: a new branch with one commit. It checks nothing out, and
    /// doing it twice changes nothing.
    pub fn add_branch(
        &self,
        name: &str,
        parent: &str,
        message: &str,
        contents: &NewContents,
    ) -> Result<()> {
        let failed = |error: git2::Error| -> Error {
            bad_input(
                format!("The branch {name} could not be made: {}.", cause(&error)),
                "Choose another name, or apply the patch with `git apply`.",
            )
        };
        let add = |git: &Repository| {
            let parent = git.find_commit(Oid::from_str(parent)?)?;
            let (old, mut update) = (parent.tree()?, TreeUpdateBuilder::new());
            for (path, text) in contents {
                let mode = old.get_path(Path::new(path)).map(|it| Mode(it.filemode() as u32));
                let is_program = mode.is_ok_and(|it| it == Mode::EXECUTABLE);
                let mode = if is_program { FileMode::BlobExecutable } else { FileMode::Blob };
                update.upsert(path.as_str(), git.blob(text.as_bytes())?, mode);
            }
            let tree = git.find_tree(update.create_updated(git, &old)?)?;
            let made =
                git.find_branch(name, BranchType::Local).and_then(|it| it.get().peel_to_tree());
            if made.is_ok_and(|it| it.id() == tree.id()) {
                return Ok(());
            }
            let author =
                git.signature().or_else(|_| Signature::now("localdost", "localdost@localhost"))?;
            let commit = git.commit(None, &author, &author, message, &tree, &[&parent])?;
            let folders = &self.objects.folders;
            if folders.is_mirrored() {
                let made =
                    program::ask(folders.top(), &["branch", "--", name, &commit.to_string()]);
                made.map_err(|cause| git2::Error::from_str(&cause))?;
            }
            git.branch(name, &git.find_commit(commit)?, false).map(drop)
        };
        self.objects.with_git(|git| add(git).map_err(failed))
    }
}
