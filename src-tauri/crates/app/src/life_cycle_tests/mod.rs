//! A tester's work across pushes, fixes, renames and undos, on a real clone that a dot watches.
//!
//! No test process starts here. A push is reviewed for real, and then given the results that its
//! tests would have had, as a later report of the same run. `dots/tests.rs` runs real ones.

mod audits;
mod branches;
mod bugs;
mod causes;
mod comparison;
mod notes;
mod results;
mod sequences;
mod upgrade;

use std::{cell::Cell, fs, path::PathBuf, process::Command};

use localdost_domain::{
    Attempts, BaseOutcome, Blame, Bug, Check, Citation, DotRepo, DotSettings, Draft, DraftState,
    Evidence, Outcome, Run, Severity, Side, TestFailure, TestResult, TestScope, Verdict, Watcher,
    steady_id,
};
use localdost_repo::NewRepo;
use tempfile::TempDir;

use crate::{App, Console, Job, Source, api::*, dots, inbox};

const ORDERS: &str = "src/orders/search.js";
const CART: &str = "src/cart/search.js";
const TOTAL: &str = "src/total.js";
const PIXEL: &str = "data:image/png;base64,iVBORw0KGgo=";

/// A search that ignores a query of fewer letters than `least`.
fn search(name: &str, least: Option<u32>) -> String {
    let guard = least.map(|least| format!("  if (query.length < {least}) return [];\n"));
    format!(
        "export function {name}(items, query) {{\n{}  return items.filter((item) => item.includes(query));\n}}\n",
        guard.unwrap_or_default()
    )
}

fn total(amount: &str) -> String {
    format!("export function total(price, discount) {{\n  return {amount};\n}}\n")
}

/// What the one test of the total does on a push.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Test<'a> {
    Passes,
    Skipped,
    DoesNotRun,
    /// For this edit in this file.
    Fails(&'a str, &'a str),
}

struct Quiet;

impl Watcher for Quiet {}

impl Console for Quiet {
    fn stop_asking(&self) {}
}

struct Shop {
    folder: TempDir,
    repo: NewRepo,
    app: App,
    dot_id: String,
    commits: Cell<u32>,
}

impl Shop {
    fn new() -> Self {
        Self::with(|_| {})
    }

    fn with(adjust: impl FnOnce(&mut DotSettings)) -> Self {
        let folder = TempDir::new().unwrap();
        let repo = NewRepo::init(&folder.path().join("shop")).unwrap();
        let app = App::open_at(&folder.path().join("data")).unwrap();
        let mut shop = Self { folder, repo, app, dot_id: String::new(), commits: Cell::new(0) };
        let (orders, cart) = (search("searchOrders", None), search("searchCart", None));
        shop.commit(
            "main",
            &[(ORDERS, &orders), (CART, &cart), (TOTAL, &total("price - discount"))],
        );
        shop.dot_id = shop.add_dot(adjust);
        shop
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("shop")
    }

    fn add_dot(&self, adjust: impl FnOnce(&mut DotSettings)) -> String {
        let repo = DotRepo { path: self.path().display().to_string(), github: None, base: None };
        let mut settings = DotSettings { repos: vec![repo], ..DotSettings::default() };
        settings.tests.scope = TestScope::None;
        adjust(&mut settings);
        self.app.add_dot(NewDot { settings }).unwrap().dot_id
    }

    fn git(&self, args: &[&str]) {
        let output = Command::new("git").current_dir(self.path()).args(args).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Each commit has a message of its own, so that no two have one id.
    fn commit(&self, branch: &str, files: &[(&str, &str)]) {
        let files: Vec<_> =
            files.iter().map(|(path, text)| (*path, Some(text.as_bytes()))).collect();
        self.commits.set(self.commits.get() + 1);
        self.repo.commit(branch, &format!("Change {}", self.commits.get()), &files).unwrap();
    }

    fn check_by(&self, dot_id: &str) -> Vec<Run> {
        let queued =
            self.app.check_dot(DotCheck { dot_id: dot_id.to_owned(), branch: None }).unwrap();
        self.app.work_off(&Quiet).unwrap();
        queued.run_ids.iter().map(|id| self.app.run(id).unwrap()).collect()
    }

    fn check(&self) -> Vec<Run> {
        self.check_by(&self.dot_id)
    }

    fn push(&self, branch: &str, files: &[(&str, &str)]) -> Run {
        self.commit(branch, files);
        self.check().remove(0)
    }

    /// A review from the terminal. With no head, it is of the uncommitted work.
    fn review(&self, base: Option<&str>, head: Option<&str>) -> Run {
        let repo = &self.path();
        let source = match head {
            Some(_) => Source::Commits { repo, base, head },
            None => Source::Worktree { repo, base },
        };
        let mut job = Job::new(source);
        job.tests.scope = TestScope::None;
        self.app.run_review(job, &Quiet).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.path().join(path), text).unwrap();
    }

    fn break_total(&self, branch: &str, amount: &str) -> Run {
        self.tested(self.push(branch, &[(TOTAL, &total(amount))]), Test::Fails(TOTAL, amount))
    }

    fn fix_total(&self, branch: &str) -> Run {
        self.tested(self.push(branch, &[(TOTAL, &total("-discount + price"))]), Test::Passes)
    }

    /// Stores the run again with the result of its test, and drafts what that calls for.
    fn tested(&self, mut run: Run, test: Test<'_>) -> Run {
        let mut result =
            TestResult { id: "test-total".into(), title: "adds up".into(), ..Default::default() };
        match test {
            Test::DoesNotRun => return run,
            Test::Skipped => result.outcome = Outcome::Skipped,
            Test::Passes => result.outcome = Outcome::Passed,
            Test::Fails(path, edit) => {
                let bug = bug(path, edit);
                let failure = TestFailure {
                    blame: Blame::Regression,
                    bug_id: Some(bug.id.clone()),
                    ..Default::default()
                };
                (result.outcome, result.on_base) = (Outcome::Failed, Some(BaseOutcome::Passed));
                result.failure = Some(failure);
                run.review.bugs.push(bug);
            }
        }
        self.with_results(run, vec![result])
    }

    fn with_results(&self, mut run: Run, results: Vec<TestResult>) -> Run {
        (run.review.tests, run.review.tests_not_run) = (results, None);
        run.review.test_options.scope = TestScope::All;
        localdost_review::conclude(&mut run.review);
        self.app.note_reports(&mut run.review).unwrap();
        run.report = localdost_report::render(&run.review, &[], &Default::default());
        let draft = |ledger: &localdost_store::Ledger<'_>| {
            ledger.revise_run(&run)?;
            inbox::after_run(ledger, &inbox::dot_of(ledger, &run)?.unwrap(), &run, &[], None)
        };
        self.app.store.change(draft).unwrap();
        run
    }

    /// The oldest first.
    fn defects(&self) -> Vec<Draft> {
        let all = self.app.list_drafts(dots::all_drafts()).unwrap().drafts;
        all.into_iter().rev().filter(|draft| draft.kind.is_defect()).collect()
    }

    fn states(&self) -> Vec<DraftState> {
        self.defects().iter().map(|draft| draft.state).collect()
    }

    fn decide(&self, draft: &Draft, decision: Decide) -> DecidedDraft {
        let decision =
            DraftDecision { draft_ids: vec![draft.id.clone()], decision, reason: None, now: true };
        self.app.decide_drafts(decision).unwrap().drafts.remove(0)
    }

    fn mark(&self, run: &Run, id: &str, verdict: Verdict, note: Option<&str>) -> RunContext {
        let mark = NewMark {
            run_id: run.run_id.clone(),
            finding_id: id.to_owned(),
            verdict,
            note: note.map(str::to_owned),
            screenshot: note.map(|_| PIXEL.to_owned()),
        };
        self.app.mark(mark).unwrap()
    }

    fn undo(&self, run: &Run, id: &str, verdict: Verdict) -> RunContext {
        self.app
            .unmark(Unmark { run_id: run.run_id.clone(), finding_id: id.to_owned(), verdict })
            .unwrap()
    }

    fn context(&self, run: &Run) -> RunContext {
        self.app.run_context(RunRef { run_id: run.run_id.clone() }).unwrap()
    }

    fn stored(&self, run: &Run) -> Run {
        self.app.run(&run.run_id).unwrap()
    }
}

fn bug(path: &str, edit: &str) -> Bug {
    Bug {
        id: steady_id("bug", &[path, edit]),
        title: "The test \"adds up\" fails".into(),
        severity: Severity::High,
        areas: Vec::new(),
        expected: "9".into(),
        actual: edit.into(),
        steps: vec!["Run the test.".into()],
        evidence: Evidence::Test,
        output: String::new(),
        attempts: Some(Attempts { failed: 3, total: 3 }),
        citations: vec![Citation { path: path.into(), line: 2, side: Side::New }],
        report: None,
        reproducer: None,
        filed: None,
        cause: None,
        functions: Vec::new(),
    }
}

/// The thing to try for a risk in this file.
fn card<'r>(run: &'r Run, path: &str) -> Option<&'r Check> {
    let risk = run.review.shown_risks().find(|risk| risk.citations[0].path == path)?;
    run.review.checks.iter().find(|check| check.risk_ids.contains(&risk.id))
}

fn card_id<'r>(run: &'r Run, path: &str) -> &'r str {
    &card(run, path).unwrap().id
}

fn actual(draft: &Draft) -> &str {
    &draft.defect.as_ref().unwrap().actual
}
