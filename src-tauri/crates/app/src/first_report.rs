//! The reports that a run gives on its way: after the reading, after the first tests, and before
//! the probes. Nothing that follows can lose them.

use localdost_domain::{
    Conclusion, FileDiff, ProbeState, Result, Review, Run, RunState, TestsState,
};
use localdost_secrets::mask_value;
use localdost_store::QueueEntry;

use crate::{App, inbox, run_folder::RunFolder};

/// While tests still run, only a failure does. A posted check that did not fail would let the PR merge.
pub(crate) fn calls_for_action(review: &Review) -> bool {
    match review.tests_state {
        TestsState::Waiting => false,
        TestsState::Running => review.conclusion == Conclusion::Failure,
        TestsState::Stopped | TestsState::Done => true,
    }
}

impl App {
    /// The run stays active, and a dot drafts what the report already calls for.
    pub(crate) fn act_on_first_report(&self, run: &Run, diffs: &[FileDiff]) -> Result<()> {
        if !calls_for_action(&run.review) {
            return Ok(());
        }
        let is_a_dots = self.store.change(|ledger| {
            let is_wanted = |it: &&QueueEntry| it.run_id == run.run_id && it.dropped.is_none();
            let dot = ledger.queue()?.iter().find(is_wanted).map(|it| ledger.dot(&it.dot_id));
            let Some(dot) = dot.transpose()?.flatten() else { return Ok(false) };
            inbox::after_run(ledger, &dot, run, diffs, None).map(|()| true)
        })?;
        if is_a_dots { self.send_due() } else { Ok(()) }
    }

    /// Makes the last report that of a run which cannot go on. `false` when it has none. The list
    /// shows it as `ending` if its tests had not ended.
    pub(crate) fn keep_first_report(&self, run_id: &str, ending: RunState) -> Result<bool> {
        let Some(mut run) = self.store.run(run_id)? else { return Ok(false) };
        if run.review.is_under_way() {
            if run.review.tests_state.is_under_way() {
                run.review.tests_state = TestsState::Stopped;
            } else {
                run.review.probes.state = ProbeState::Stopped;
            }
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
            self.store.change(|ledger| ledger.end_run(run_id, ending, ending.label()))?;
            RunFolder::of(&self.data_dir, run_id).drop_lock();
        }
        Ok(true)
    }
}
