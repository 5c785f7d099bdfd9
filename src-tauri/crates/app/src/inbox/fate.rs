//! What a later run shows of a bug. A bug is fixed only when it was checked and is gone.

use localdost_domain::{
    BaseOutcome, Bug, Draft, FileStatus, Outcome, Review, Symptom, TestResult, TestsState,
};

use super::symptom;

/// What was last known of a bug.
pub(crate) struct Sighting {
    test_ids: Vec<String>,
    symptom: Symptom,
    /// The files of the edit that causes it, where that is known.
    paths: Vec<String>,
    base: Option<String>,
    /// It was seen on the default branch.
    is_merged: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    TestsPass,
    /// It kept tests from starting or ending, and no longer does.
    TestsRun,
    /// Its tests pass once another edit is undone, so they now fail for that one.
    OtherCause,
    /// The change has no code any more, and its base is as it was.
    TakenBack,
    /// The change now edits, skips or deletes the test.
    TestChanged,
    StillFails,
    NotRun,
}

impl Fate {
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::TestsPass | Self::TestsRun | Self::OtherCause | Self::TakenBack)
    }
}

impl Sighting {
    pub fn of_bug(bug: &Bug, review: &Review) -> Self {
        Self {
            test_ids: review.tests_of(bug).map(|test| test.id.clone()).collect(),
            symptom: symptom::of_bug(bug, review),
            paths: bug.citations.iter().map(|cited| cited.path.clone()).collect(),
            base: review.base.clone(),
            is_merged: review.subject.after_merge,
        }
    }

    /// For holding a draft against a run of `later`'s PR.
    pub fn of_draft(draft: &Draft, later: &Review) -> Self {
        let defects = draft.defect.iter();
        let cited = defects.clone().flat_map(|defect| &defect.citations);
        let pr = later.subject.pr().unwrap_or_default();
        Self {
            test_ids: defects.flat_map(|defect| defect.test_ids.clone()).collect(),
            symptom: draft.defect.as_ref().map(|defect| defect.symptom.clone()).unwrap_or_default(),
            paths: cited.map(|cited| cited.path.clone()).collect(),
            base: draft.base.clone(),
            is_merged: later.subject.after_merge && super::belongs(draft, &pr),
        }
    }

    /// An edit that leaves a bug in place changes its id, but not the tests that show it.
    pub fn is_seen_again(&self, bug: &Bug, later: &Review) -> bool {
        let mut shared = later.tests_of(bug).filter(|test| self.test_ids.contains(&test.id));
        shared.any(|test| !self.has_other_cause(test, later))
    }

    pub fn fate(&self, later: &Review) -> Fate {
        let own: Vec<&TestResult> =
            later.tests.iter().filter(|test| self.test_ids.contains(&test.id)).collect();
        let (failed, others): (Vec<&TestResult>, Vec<&TestResult>) =
            own.iter().partition(|test| test.outcome == Outcome::Failed);
        if failed.iter().any(|test| !self.has_other_cause(test, later)) {
            return Fate::StillFails;
        }
        let mut changed_tests =
            later.behavior_changes.iter().filter_map(|change| change.test_id.as_ref());
        if changed_tests.any(|id| self.test_ids.contains(id)) {
            return Fate::TestChanged;
        }
        let has_run = |id: &String| {
            let stand_in = self.symptom.stand_ins.iter().find(|stand_in| stand_in.test_id == *id);
            own.iter().any(|test| test.id == *id)
                || stand_in.is_some_and(|stand_in| symptom::has_passed(stand_in, later))
        };
        let each_has_run = !self.test_ids.is_empty()
            && self.test_ids.iter().all(has_run)
            && others.iter().all(|test| test.outcome == Outcome::Passed);
        // An edited test may pass on broken code. The old one is run later, and tells.
        let is_too_early = later.tests_state != TestsState::Done
            && own.iter().any(|test| is_changed(&test.file, later));
        match (each_has_run && !is_too_early, failed.is_empty()) {
            (true, true) if own.is_empty() => Fate::TestsRun,
            (true, true) => Fate::TestsPass,
            (true, false) => Fate::OtherCause,
            _ if self.is_taken_back(later) => Fate::TakenBack,
            _ => Fate::NotRun,
        }
    }

    /// Whether its files have left a change whose base is as it was. On another base they may
    /// have been merged instead.
    pub fn has_left(&self, later: &Review) -> bool {
        let is_same_base =
            !later.subject.after_merge && self.base.is_some() && self.base == later.base;
        is_same_base
            && !self.paths.is_empty()
            && !self.paths.iter().any(|path| is_changed(path, later))
    }

    /// While any code is still changed, the fault may only have moved there.
    fn is_taken_back(&self, later: &Review) -> bool {
        self.has_left(later) && later.files.iter().all(|file| !file.class.is_product_code())
    }

    /// Whether one of its tests fails in `later` for another reason.
    fn has_other_cause(&self, test: &TestResult, later: &Review) -> bool {
        if test.on_base != Some(BaseOutcome::Passed) {
            return false;
        }
        // The default branch had this bug, and has passed the test since.
        if self.is_merged && self.base != later.base {
            return true;
        }
        let bug_id = test.failure.as_ref().and_then(|failure| failure.bug_id.as_ref());
        let bug = later.bugs.iter().find(|bug| Some(&bug.id) == bug_id);
        if bug.is_some_and(|bug| symptom::is_other_bug(&self.symptom, &symptom::of_bug(bug, later)))
        {
            return true;
        }
        let cited: Vec<&str> =
            bug.iter().flat_map(|bug| &bug.citations).map(|line| line.path.as_str()).collect();
        // In a file that is new or renamed, the same fault may only have a new path.
        let is_other_file = |path: &&str| {
            let file = later.files.iter().find(|file| file.stat.path == **path);
            !self.paths.iter().any(|own| own == path)
                && file.is_some_and(|file| file.stat.status == FileStatus::Modified)
        };
        !self.paths.is_empty() && !cited.is_empty() && cited.iter().all(is_other_file)
    }
}

fn is_changed(path: &str, review: &Review) -> bool {
    review.files.iter().any(|file| file.stat.path == path || file.stat.base_path() == path)
}
