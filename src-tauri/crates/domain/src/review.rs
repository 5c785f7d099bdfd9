use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Artifact, BehaviorChange, Bug, Check, Evidence, FileClass, FileCoverage, FileStat, MissingTest,
    ModelPass, ProbeState, Probes, Question, ReviewOptions, Risk, Signal, Subject, SuiteRun,
    TestAtRisk, TestGap, TestOptions, TestResult, TestsRepo, TestsState,
};

/// Everything that a review found, before any of it is worded as a report.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub subject: Subject,
    /// The two commits compared, where the change has them.
    pub base: Option<String>,
    pub head: Option<String>,
    pub conclusion: Conclusion,
    /// One sentence for each reason why the review did not see everything. May name files.
    pub incomplete: Vec<String>,
    pub summary: ChangeSummary,
    pub files: Vec<ReviewedFile>,
    /// Product areas first, the riskiest leading.
    pub areas: Vec<Area>,
    /// Shown risks first, the worst leading.
    pub risks: Vec<Risk>,
    /// The most useful first.
    pub checks: Vec<Check>,
    pub questions: Vec<Question>,
    pub bugs: Vec<Bug>,
    pub behavior_changes: Vec<BehaviorChange>,
    /// They change after the run has ended, and the conclusion and the bugs follow them.
    #[serde(default)]
    pub tester_results: Vec<crate::TesterResult>,
    #[serde(default)]
    pub probes: Probes,
    #[serde(default)]
    pub tests_state: TestsState,
    pub tests: Vec<TestResult>,
    /// Why no test ran, as a whole sentence.
    pub tests_not_run: Option<String>,
    pub suites: Vec<SuiteRun>,
    #[serde(default)]
    pub ci: crate::Ci,
    /// What the tests ran in: `bubblewrap`, `sandbox-exec` or `no sandbox`.
    pub sandbox: Option<String>,
    /// One for each changed product file. Empty when no coverage was collected.
    pub coverage: Vec<FileCoverage>,
    pub artifacts: Vec<Artifact>,
    /// What the tests suggest to the author, each in whole sentences.
    pub suggestions: Vec<String>,
    pub tests_at_risk: Vec<TestAtRisk>,
    pub test_gaps: Vec<TestGap>,
    pub signals: Vec<Signal>,
    /// The lenses that matched, most specific first.
    pub lenses: Vec<LensUse>,
    /// The questions of the security and robustness pass that apply.
    pub security_questions: Vec<SecurityQuestion>,
    /// Areas and screens that the change leaves alone but that use the changed code.
    pub regression_scope: Vec<String>,
    /// Remarks for Details, each in whole sentences: the changelog, a skipped config file.
    pub notes: Vec<String>,
    /// The repo owners' `.localdost/review.md`, from the base.
    pub owner_notes: Option<String>,
    /// What looked for risks, such as `Rule-based review, no model`.
    pub engine: String,
    /// `None` when no model was set, or there was nothing for it to read.
    #[serde(default)]
    pub model: Option<ModelPass>,
    pub options: ReviewOptions,
    pub test_options: TestOptions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub tests_repo: Option<TestsRepo>,
}

impl Review {
    /// The failed tests that show a bug.
    pub fn tests_of<'a>(&'a self, bug: &'a Bug) -> impl Iterator<Item = &'a TestResult> {
        let shows = |test: &&TestResult| {
            test.failure.as_ref().is_some_and(|it| it.bug_id.as_ref() == Some(&bug.id))
        };
        self.tests.iter().filter(shows)
    }

    /// Whether a test that was chosen has no result.
    pub fn some_tests_did_not_run(&self) -> bool {
        self.suites.iter().any(|suite| suite.not_run.is_some() || !suite.left_out.is_empty())
    }

    /// The tests that ran on the base, and do not run with the change.
    pub fn missing_tests(&self) -> impl Iterator<Item = &MissingTest> {
        self.suites.iter().flat_map(|suite| &suite.missing)
    }

    /// How many test files a quick run left out.
    pub fn files_not_selected(&self) -> usize {
        self.suites.iter().map(|suite| suite.files_not_selected as usize).sum()
    }

    /// Whether the tests have ended, and each one that should run has run.
    pub fn ran_every_test(&self) -> bool {
        self.tests_state == TestsState::Done
            && !self.some_tests_did_not_run()
            && self.files_not_selected() == 0
            && self.missing_tests().next().is_none()
    }

    /// Whether a later report of the same run will replace this one.
    pub fn is_under_way(&self) -> bool {
        self.tests_state.is_under_way() || self.probes.state == ProbeState::Running
    }

    /// One that was only found by reading counts as a risk to test, unless it fails the check.
    pub fn counted_bugs(&self) -> impl Iterator<Item = &Bug> + Clone {
        let blocks = |bug: &Bug| self.options.block_on.is_some_and(|least| bug.severity >= least);
        self.standing_bugs().filter(move |bug| bug.evidence != Evidence::Reading || blocks(bug))
    }

    /// Whether a model's silence on a file means something: it read all of the file's change, or the
    /// file is no part of the change.
    pub fn has_judged(&self, path: &str) -> bool {
        self.files.iter().all(|file| file.stat.path != path)
            || self.model.as_ref().is_some_and(|pass| pass.has_judged(path))
    }

    /// The same for probes: they have ended and ran the file's changed code, or it has none.
    pub fn has_probed(&self, path: &str) -> bool {
        self.files.iter().all(|file| file.stat.path != path)
            || (self.probes.state == ProbeState::Done
                && self.probes.probed.iter().any(|it| it.path == path))
    }

    /// The defect that a risk's reading amounts to.
    pub fn bug_of(&self, risk: &Risk) -> Option<&Bug> {
        self.bugs.iter().find(|bug| bug.id == risk.id)
    }

    pub fn changes_to_confirm(&self) -> impl Iterator<Item = &BehaviorChange> + Clone {
        self.behavior_changes.iter().filter(|change| {
            let is_answered = self.tester_result(&change.id, crate::MarkKind::Behavior).is_some();
            change.shown && !change.intended && !is_answered
        })
    }

    pub fn shown_risks(&self) -> impl Iterator<Item = &Risk> {
        self.risks.iter().filter(|risk| risk.shown)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    Success,
    Neutral,
    Failure,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChangeSummary {
    /// What this change does: 2 or 3 plain sentences.
    pub text: String,
    pub size: Size,
    pub added: u32,
    pub removed: u32,
    /// The change is empty, or holds only lock files and build output.
    pub nothing_to_review: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReviewedFile {
    #[serde(flatten)]
    pub stat: FileStat,
    pub class: FileClass,
    pub area: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Area {
    pub name: String,
    pub size: Size,
    pub risk: RiskLevel,
    pub source: AreaSource,
    pub file_count: u32,
    pub added: u32,
    pub removed: u32,
    /// User flows, from the owner map.
    pub flows: Vec<String>,
    /// Pages and API routes that lead to the changed code, such as `/cart` or `POST /api/orders`.
    pub routes: Vec<String>,
    /// From CODEOWNERS.
    pub owners: Vec<String>,
    /// Test files that reach the area's changed code.
    pub test_files: Vec<String>,
    /// Product code changed here, the repo's tests are known, and none reaches it.
    pub untested: bool,
}

/// Where an area's name comes from, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum AreaSource {
    OwnerMap,
    Codeowners,
    Route,
    ImportGraph,
    Path,
    /// Documentation, Automated tests, Build and setup or Other code: no part of the product.
    PathGroup,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Size {
    Small,
    Medium,
    Large,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RiskLevel {
    Low,
    Medium,
    High,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LensUse {
    pub name: String,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SecurityQuestion {
    pub id: String,
    pub question: String,
}
