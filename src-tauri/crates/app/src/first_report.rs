//! The report that a run gives before its probes end. Nothing that follows can lose it.

use localdost_domain::{FileDiff, ProbeState, Result, Run};
use localdost_secrets::{Masked, mask_value};
use localdost_store::QueueEntry;

use crate::{App, inbox, run_folder::RunFolder};

impl App {
    /// The run stays active, and a dot drafts what the report already calls for.
    pub(crate) fn publish_first_report(
        &self,
        run: &Masked<Run>,
        diffs: &Masked<Vec<FileDiff>>,
    ) -> Result<()> {
        self.store.save_first_report(run, diffs)?;
        let is_a_dots = self.store.change(|ledger| {
            let is_wanted = |it: &&QueueEntry| it.run_id == run.run_id && it.dropped.is_none();
            let dot = ledger.queue()?.iter().find(is_wanted).map(|it| ledger.dot(&it.dot_id));
            let Some(dot) = dot.transpose()?.flatten() else { return Ok(false) };
            inbox::after_run(ledger, &dot, run, diffs, None).map(|()| true)
        })?;
        if is_a_dots { self.send_due() } else { Ok(()) }
    }

    /// Makes the first report the result of a run that cannot go on. `false` when it has none.
    pub(crate) fn keep_first_report(&self, run_id: &str) -> Result<bool> {
        let Some(mut run) = self.store.run(run_id)? else { return Ok(false) };
        if run.review.probes.state == ProbeState::Running {
            run.review.probes.state = ProbeState::Stopped;
            localdost_review::conclude(&mut run.review);
            run.report = localdost_report::render(
                &run.review,
                &run.steps,
                &self.delivery(&run.review.subject, &run.run_id)?,
            );
            run.readability = localdost_report::readability(&run.report.comment);
            let paths: Vec<_> = run.review.files.iter().map(|it| it.stat.path.clone()).collect();
            let diffs = mask_value(self.store.diffs(run_id, &paths)?)?;
            self.store.save_run(&mask_value(run)?, &diffs)?;
            RunFolder::of(&self.data_dir, run_id).drop_lock();
        }
        Ok(true)
    }
}
