mod cache;
mod database;
mod history;
mod moves;
mod old_formats;
mod progress;
mod runs;

use localdost_domain::{DiffLine, FileDiff, Hunk, Outcome, Run, TestResult};
use localdost_secrets::mask_value;
use serde_json::json;
use tempfile::TempDir;

use crate::Store;

fn store() -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path()).unwrap();
    (folder, store)
}

fn test(id: &str, outcome: Outcome) -> TestResult {
    TestResult { id: id.to_owned(), outcome, ..TestResult::default() }
}

fn run(id: &str, started_at: &str) -> Run {
    let mut run = json!({
        "schema": "review/v1", "runId": id, "startedAt": started_at, "tookMs": 12,
        "subject": {"origin": "patch", "repoName": "shop", "title": "It's 100% 💥", "description": "", "describedByUser": false},
        "conclusion": "neutral", "engine": "Rules", "options": {}, "testOptions": {}, "comment": "**Done**",
        "summary": {"text": "", "size": "small", "added": 1, "removed": 0, "nothingToReview": false},
        "headline": {"result": "Nothing blocks.", "counts": ""},
        "check": {"title": "Passed", "summary": "", "text": "", "annotations": []},
    });
    let lists = "incomplete files areas risks checks questions bugs behaviorChanges tests \
                 testsAtRisk testGaps signals lenses securityQuestions regressionScope notes \
                 readability steps suites coverage artifacts suggestions";
    for list in lists.split(' ') {
        run[list] = json!([]);
    }
    serde_json::from_value(run).unwrap()
}

impl crate::Store {
    fn runs(
        &self,
        offset: u32,
        limit: u32,
    ) -> localdost_domain::Result<Vec<localdost_domain::RunSummary>> {
        self.view(|ledger| {
            Ok(ledger.runs(&crate::RunQuery { offset, limit, ..Default::default() })?.0)
        })
    }
}

fn any_run(id: &str) -> Run {
    run(id, "2025-01-06T09:00:00Z")
}

fn diff(path: &str, text: &str) -> FileDiff {
    let lines = vec![DiffLine { old: None, new: Some(1), text: text.to_owned() }];
    let hunk = Hunk { old_start: 0, new_start: 1, heading: String::new(), lines };
    FileDiff { path: path.to_owned(), hunks: vec![hunk] }
}

impl Store {
    fn save(&self, run: &Run, diffs: &[FileDiff]) -> localdost_domain::Result<()> {
        self.save_run(&mask_value(run.clone())?, &mask_value(diffs.to_vec())?)
    }
}
