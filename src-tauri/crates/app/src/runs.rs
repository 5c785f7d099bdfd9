//! Stored runs.

use localdost_domain::{FileDiff, Result, Run};

use crate::{
    App,
    api::{DiffQuery, RunList, RunPage, RunQuery, RunRef},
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
        self.store.delete_run(&run_id)
    }
}
