//! Stored runs, whether they have a result or not.

use localdost_domain::{Error, FileDiff, Result, Run, RunState, RunSummary};
use localdost_store::LiveRun;

use crate::{
    App,
    api::{
        DiffQuery, LiveQuery, LogPart, LogQuery, RunList, RunPage, RunQuery, RunRef, SandboxAnswer,
    },
    dots, log,
    run_folder::RunFolder,
};

impl App {
    pub fn list_runs(&self, mut query: RunQuery) -> Result<RunList> {
        self.notice_interruptions()?;
        self.store.view(|ledger| {
            query.dot_id =
                query.dot_id.map(|id| dots::find(ledger, &id).map(|dot| dot.id)).transpose()?;
            let (runs, total) = ledger.runs(&query)?;
            Ok(RunList { runs, total })
        })
    }

    /// Here and below, the first characters of an id will do.
    pub fn summary(&self, id: &str) -> Result<RunSummary> {
        self.notice_interruptions()?;
        self.store.summary(id)
    }

    pub fn run(&self, id: &str) -> Result<Run> {
        let RunSummary { run_id, state, .. } = self.summary(id)?;
        self.store.run(&run_id)?.ok_or_else(|| {
            Error::bad_input(
                format!("Run {run_id:.8} has no result. Its state: {}.", state.label()),
                format!("See what it did with `localdost run log {run_id:.8}`."),
            )
            .window_message("This run has no result.")
            .window_hint("Its Steps tab shows what it did.")
        })
    }

    /// `None` while the run has no result.
    pub fn get_run(&self, RunRef { run_id }: RunRef) -> Result<Option<RunPage>> {
        let page = |run: Run| RunPage {
            comment_html: localdost_report::safe_html(&run.report.comment),
            run,
        };
        Ok(self.store.run(&run_id)?.map(page))
    }

    /// `None` once the run has its result.
    pub fn get_live_run(&self, query: LiveQuery) -> Result<Option<LiveRun>> {
        self.notice_interruptions()?;
        self.store.live_run(&query.run_id, query.cursor)
    }

    pub fn get_diff(&self, query: DiffQuery) -> Result<Vec<FileDiff>> {
        self.store.diffs(&query.run_id, &query.paths)
    }

    /// That of a review, or else of an audit.
    pub(crate) fn folder_of_run(&self, id: &str) -> Result<RunFolder> {
        let audit = |error| self.audit(id).map(|it| it.summary.run_id).map_err(|_| error);
        let run_id = self.store.summary(id).map(|it| it.run_id).or_else(audit)?;
        Ok(RunFolder::of(&self.data_dir, &run_id))
    }

    pub fn get_log(&self, query: LogQuery) -> Result<LogPart> {
        let path = self.folder_of_run(&query.run_id)?.log();
        log::read(&path, query.offset).map_err(|error| {
            Error::system(
                format!("The log {} could not be read: {error}.", path.display()),
                "Check that the file is yours to read.",
            )
        })
    }

    /// `false` when the run had ended already. Otherwise it ends soon.
    pub fn cancel_run(&self, RunRef { run_id }: RunRef) -> Result<bool> {
        self.notice_interruptions()?;
        self.store.ask_to_cancel(&run_id)
    }

    pub fn answer_unsandboxed(&self, answer: SandboxAnswer) -> Result<()> {
        self.store.answer_unsandboxed(&answer.run_id, answer.allow)
    }

    pub fn delete_run(&self, RunRef { run_id }: RunRef) -> Result<()> {
        let RunSummary { run_id, state, .. } = self.summary(&run_id)?;
        if state.is_active() {
            return Err(Error::bad_input(
                format!("Run {run_id:.8} has not ended."),
                format!("Cancel it first, with `localdost run cancel {run_id:.8}`."),
            )
            .window_message("This run has not ended.")
            .window_hint("Cancel it first."));
        }
        let folder = RunFolder::of(&self.data_dir, &run_id);
        folder.remove().map_err(|error| {
            Error::system(
                format!("The folder {} could not be removed: {error}.", folder.path().display()),
                "Remove it by hand, then delete the run again.",
            )
        })?;
        self.store.delete_run(&run_id)
    }

    /// An owner stores how its run ended before it lets go of the lock. So a run that is still
    /// active once its lock is free has lost its process.
    pub(crate) fn notice_interruptions(&self) -> Result<()> {
        for run_id in self.store.active_runs()? {
            let folder = RunFolder::of(&self.data_dir, &run_id);
            if folder.is_abandoned()
                && self.keep_first_report(&run_id, RunState::Interrupted) != Ok(true)
                && self.store.mark_interrupted(&run_id) == Ok(true)
            {
                folder.keep_only_log();
            }
        }
        Ok(())
    }
}
