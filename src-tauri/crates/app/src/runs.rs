//! Stored runs.

use localdost_domain::{Error, FileDiff, Result, Run};

use crate::{
    App,
    api::{DiffQuery, RunList, RunPage, RunQuery, RunRef},
    run_folder::RunFolder,
};

impl App {
    pub fn list_runs(&self, query: RunQuery) -> Result<RunList> {
        let runs = self.store.runs(query.offset, query.limit)?;
        Ok(RunList { runs, total: self.store.run_count()? })
    }

    /// The first characters of an id will do.
    pub fn run(&self, id: &str) -> Result<Run> {
        self.store.run(id)
    }

    pub fn get_run(&self, RunRef { run_id }: RunRef) -> Result<RunPage> {
        let run = self.run(&run_id)?;
        Ok(RunPage { comment_html: localdost_report::safe_html(&run.report.comment), run })
    }

    pub fn get_diff(&self, query: DiffQuery) -> Result<Vec<FileDiff>> {
        self.store.diffs(&query.run_id, &query.paths)
    }

    pub fn delete_run(&self, RunRef { run_id }: RunRef) -> Result<()> {
        let folder = RunFolder::of(&self.data_dir, &self.run(&run_id)?.run_id);
        folder.remove().map_err(|error| {
            Error::system(
                format!("The folder {} could not be removed: {error}.", folder.path().display()),
                "Remove it by hand, then delete the run again.",
            )
        })?;
        self.store.delete_run(&run_id)
    }
}
