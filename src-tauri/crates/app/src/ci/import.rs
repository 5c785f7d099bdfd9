//! `localdost run import`: a review of our own, with the test results of a file.

use std::{fs::File, path::Path};

use localdost_domain::{Adoption, Error, Result, Run, Subject};
use localdost_repo::Repo;

use super::{Adopted, guard, result_file};
use crate::{App, Console, Job, Source, fit_to_store};

pub struct Import<'a> {
    pub file: &'a Path,
    /// Default: the clone of an earlier run of the file's commit, or else the current folder.
    pub repo: Option<&'a Path>,
    /// Default: the base of that run, or else the default branch.
    pub base: Option<&'a str>,
    /// Default: the file's commit.
    pub head: Option<&'a str>,
}

impl App {
    pub fn import_run(&self, import: Import<'_>, console: &dyn Console) -> Result<Run> {
        let Import { file, repo, base, head } = import;
        let ran = result_file::read(File::open(file).map_err(|error| {
            Error::bad_input(
                format!("{} could not be read: {error}.", file.display()),
                "Give the path of a result file.",
            )
        })?)?;
        let commit = ran.head.clone().unwrap_or_default();
        let mut earlier = self.store.view(|ledger| ledger.runs_at(&commit))?;
        earlier.sort_by_key(|run| run.pull.is_none());
        if earlier.iter().any(|run| run.pull.as_ref().is_some_and(|pull| pull.fork)) {
            return Err(guard::from_fork());
        }
        let earlier = earlier.iter().filter(|_| repo.is_none());
        let earlier =
            earlier.filter_map(|it| self.store.run(&it.run_id).ok()?).map(|it| it.review).next();
        let known = earlier.as_ref().and_then(|it| it.subject.repo_path.as_deref()).map(Path::new);
        let repo = repo.or(known).unwrap_or(Path::new("."));
        let clone =
            Repo::open(repo).map_err(|error| Error { hint: WHICH_CLONE.into(), ..error })?;
        clone.files_at(Some(&commit)).map_err(|_| {
            let message = format!("The clone {} lacks the commit {commit:.10}.", clone.name());
            Error::bad_input(message, WHICH_CLONE)
        })?;
        // Under its branch's name, the run joins the earlier pushes and their marks.
        let names =
            clone.tips()?.into_iter().filter(|tip| tip.commit == commit).map(|tip| tip.name);
        let branch = names.into_iter().find(|name| {
            let at_name = clone.files_at(Some(name)).map(|files| files.id());
            at_name == clone.files_at(Some(&commit)).map(|files| files.id())
        });
        let name = fit_to_store(&file.file_name().unwrap_or_default().to_string_lossy(), 200);
        let source = Source::Commits {
            repo,
            base: base.or(earlier.as_ref().and_then(|it| it.base.as_deref())),
            head: head.or(branch.as_deref()).or(Some(&commit)),
        };
        let mut prepared = self.prepare(Job::new(source), Some(console))?;
        if let Some(earlier) = earlier.filter(|_| base.is_none()) {
            // It is the same PR, but no dot asked for this run, so none posts it.
            prepared.scope.change.subject = Subject { dot_id: None, ..earlier.subject };
        }
        guard::is_of(&ran, &prepared.scope.change)?;
        guard::may_adopt(&prepared.scope.change)?;
        prepared.imported = Some(Adopted { ran, origin: Adoption::File { name } });
        self.carry_out(prepared, Some(console))
    }
}

const WHICH_CLONE: &str = "Name a clone that has the result's commits with --repo, or fetch them.";
