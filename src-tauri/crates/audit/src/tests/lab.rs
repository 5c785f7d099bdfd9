use std::{
    collections::BTreeSet,
    fs,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    process::Command,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use localdost_domain::*;
use localdost_model::{Fault, FaultKind, Model, Request};
use localdost_repo::Repo;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{FalseAlarms, Host, Setup, carry_out};

/// A test fails while a file holds this word.
pub const BREAKS: &str = "BREAKS";

pub fn code(lines: usize) -> String {
    (1..=lines).map(|line| format!("export const value{line} = {line};\n")).collect()
}

type Script = dyn Fn(&Request) -> Value + Send + Sync;

pub struct Lab {
    root: TempDir,
    pub audit: Audit,
    pub host: Bench,
    /// Role and prompt.
    requests: Arc<Mutex<Vec<(String, String)>>>,
    script: Option<Arc<Script>>,
}

impl Lab {
    pub fn new(protocol: Protocol, files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        let summary = AuditSummary {
            schema: "audit/v1".into(),
            run_id: "0123456789".into(),
            protocol,
            repo_name: "repo".into(),
            head: String::new(),
            base: None,
            sides: None,
            state: AuditState::Running,
            is_incomplete: false,
            conclusion: Conclusion::Neutral,
            headline: String::new(),
            model: None,
            is_mock: false,
            started_at: "2026-06-01T00:00:00Z".into(),
            updated_at: String::new(),
        };
        let audit = Audit {
            summary,
            order: AuditOrder { protocol, estimate_seen: true, ..Default::default() },
            folder: root.path().join("out").display().to_string(),
            result: AuditResult::default(),
            decisions: Vec::new(),
            branch: None,
        };
        let (host, requests) = Default::default();
        let mut lab = Self { root, audit, host, requests, script: None };
        fs::create_dir(lab.path("repo")).unwrap();
        lab.git(&["init", "-q", "-b", "main"], "2020-01-01");
        lab.commit("Start", "2020-01-01", files);
        lab
    }

    /// Each of `lines` lines, named `src/m0.js` and so on.
    pub fn with_modules(protocol: Protocol, files: usize, lines: usize) -> Self {
        let (names, text) =
            (Vec::from_iter((0..files).map(|it| format!("src/m{it}.js"))), code(lines));
        Self::new(protocol, &Vec::from_iter(names.iter().map(|it| (&**it, &*text))))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path("out").join(name)).unwrap()
    }

    pub fn git(&self, args: &[&str], day: &str) -> String {
        let date = format!("{day}T00:00:00Z");
        let output = Command::new("git")
            .current_dir(self.path("repo"))
            .envs([
                ("GIT_CONFIG_GLOBAL", "/dev/null"),
                ("GIT_AUTHOR_DATE", &date),
                ("GIT_COMMITTER_DATE", &date),
            ])
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(args)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path("repo").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// The commit before it becomes the base.
    pub fn commit(&mut self, message: &str, day: &str, files: &[(&str, &str)]) {
        files.iter().for_each(|(name, text)| self.write(name, text));
        self.git(&["add", "--all"], day);
        self.git(&["commit", "-q", "--allow-empty", "-m", message], day);
        let head = self.git(&["rev-parse", "HEAD"], day);
        self.audit.summary.base = Some(std::mem::replace(&mut self.audit.summary.head, head));
    }

    /// Null stands for an answer with nothing to report, a string for a failure, and false for too long.
    pub fn script(mut self, script: impl Fn(&Request) -> Value + Send + Sync + 'static) -> Self {
        self.script = Some(Arc::new(script));
        self
    }

    pub fn order(mut self, change: impl FnOnce(&mut AuditOrder)) -> Self {
        change(&mut self.audit.order);
        self
    }

    pub fn run(mut self) -> Self {
        self.audit = self.carry_out();
        self
    }

    /// Only what is on disk outlives it.
    pub fn killed_after(mut self, event: usize) -> Self {
        self.host.dies_after = event;
        assert!(panic::catch_unwind(AssertUnwindSafe(|| self.carry_out())).is_err());
        self
    }

    fn carry_out(&self) -> Audit {
        let model = self.script.clone().map(|script| {
            let requests = Arc::clone(&self.requests);
            Model::scripted(move |request| {
                requests.lock().unwrap().push((request.role.clone(), request.prompt.clone()));
                match script(request) {
                    Value::Null => Ok(nothing(request).to_string()),
                    Value::Bool(_) => Err(Fault::new(FaultKind::TooLong, "It is too long.")),
                    Value::String(reason) => Err(Fault::new(FaultKind::Other, reason)),
                    answer => Ok(answer.to_string()),
                }
            })
        });
        let (audit, ended) = carry_out(Setup {
            audit: self.audit.clone(),
            repo: &Repo::open(&self.path("repo")).unwrap(),
            model: model.as_ref(),
            lighter_model: None,
            cache: &NoCache,
            host: &self.host,
            private: &self.path("private"),
        });
        ended.unwrap();
        audit
    }

    #[track_caller]
    pub fn pause(&self) -> &Pause {
        self.audit
            .result
            .pause
            .as_ref()
            .unwrap_or_else(|| panic!("{}", self.audit.summary.headline))
    }

    pub fn answer(mut self, choice: &str, note: Option<&str>) -> Self {
        let answer =
            self.pause().answer(choice, note.map(Into::into), Actor::Terminal, String::new());
        self.audit.decisions.push(answer.unwrap());
        self.run()
    }

    /// Marks a finding Not a risk, as a person would between two starts.
    pub fn mark(&mut self, index: usize) {
        let finding = &mut self.audit.result.findings[index];
        finding.not_a_risk = Some("It is meant.".into());
        self.host.false_alarms.0.extend(marked(finding, "It is meant.").0);
        crate::restate(&mut self.audit);
    }

    pub fn ending(&self) -> (AuditState, Conclusion) {
        (self.audit.summary.state, self.audit.summary.conclusion)
    }

    pub fn findings(&self) -> &[AuditFinding] {
        &self.audit.result.findings
    }

    pub fn requests(&self) -> Vec<(String, String)> {
        self.requests.lock().unwrap().clone()
    }

    pub fn prompts(&self, role: &str) -> Vec<String> {
        self.requests().into_iter().filter(|it| it.0 == role).map(|it| it.1).collect()
    }

    /// Those of a stage that ran to their end, sorted and joined by spaces.
    pub fn lanes(&self, stage: &str) -> String {
        let own = self
            .audit
            .result
            .lanes
            .iter()
            .filter(|it| it.stage == stage && it.state == LaneState::Done);
        Vec::from_iter(own.map(|it| &*it.name).collect::<BTreeSet<_>>()).join(" ")
    }
}

fn nothing(request: &Request) -> Value {
    match &*request.role {
        "fixer" => json!({ "explanation": "None.", "edits": [] }),
        "explorer" => json!({ "rows": [super::deep_dive::HEADER] }),
        "assessor" => json!({ "assessment": "It holds values." }),
        _ => json!({ "findings": [] }),
    }
}

pub fn files_in(prompt: &str) -> Vec<&str> {
    prompt.lines().filter_map(|it| it.strip_prefix("## File \"")?.strip_suffix('"')).collect()
}

pub fn ids_in(prompt: &str) -> Vec<&str> {
    let headings = prompt.lines().filter_map(|it| it.strip_prefix("# "));
    headings.filter(|it| it.ends_with(|c: char| c.is_ascii_digit()) && !it.contains(' ')).collect()
}

pub fn edit(path: &str, find: &str, replace: &str) -> Value {
    json!({ "explanation": "Mends it.", "edits": [{ "path": path, "find": find, "replace": replace }] })
}

/// Finds the most requests that are ever in flight.
#[derive(Clone, Default)]
pub struct Gauge(Arc<[AtomicUsize; 2]>);

impl Gauge {
    /// The first requests wait until `company` are in flight, and then for any that should not come.
    pub fn hold(&self, company: usize) -> Value {
        let ([now, most], began) = (&*self.0, Instant::now());
        most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        while most.load(SeqCst) < company && began.elapsed() < Duration::from_secs(20) {
            thread::sleep(Duration::from_millis(2));
        }
        thread::sleep(Duration::from_millis(30));
        now.fetch_sub(1, SeqCst);
        Value::Null
    }

    pub fn most(&self) -> usize {
        self.0[1].load(SeqCst)
    }
}

#[derive(Default)]
pub struct Bench {
    pub drafted: Mutex<Vec<AuditFinding>>,
    pub test_runs: AtomicUsize,
    /// The test run, from 1, in which the test fails for no reason.
    pub flaky_run: usize,
    pub has_no_tests: bool,
    pub has_no_sandbox: bool,
    pub false_alarms: FalseAlarms,
    pub events: AtomicUsize,
    /// The event, from 1, after which the program is gone with no clean-up.
    pub dies_after: usize,
}

impl Watcher for Bench {
    fn log(&self, line: &str) {
        let is_event = ["run-", "lens-", "wave-", "report-"].iter().any(|it| line.starts_with(it));
        if is_event && self.events.fetch_add(1, SeqCst) + 1 == self.dies_after {
            panic::resume_unwind(Box::new("killed"));
        }
    }
}

impl Host for Bench {
    fn publish(&self, _: &Audit) -> Result<()> {
        Ok(())
    }

    fn run_tests(&self, files: &dyn Snapshot, _: &dyn Snapshot) -> Result<TestTally> {
        let is_flaky = self.test_runs.fetch_add(1, SeqCst) + 1 == self.flaky_run;
        let breaks = |it: &SourceFile| files.read(&it.path).unwrap().unwrap().contains(BREAKS);
        let mut tally =
            TestTally { failed: ["old failure".to_owned()].into(), ..Default::default() };
        match is_flaky || files.files()?.iter().any(breaks) {
            _ if self.has_no_tests => false,
            true => tally.failed.insert("adds up".into()),
            false => tally.passed.insert("adds up".into()),
        };
        Ok(tally)
    }

    fn lacks_sandbox(&self) -> Option<String> {
        self.has_no_sandbox.then(|| "It is not installed.".to_owned())
    }

    fn false_alarms(&self, _: &Audit) -> Result<FalseAlarms> {
        Ok(self.false_alarms.clone())
    }

    fn draft_issues(&self, _: &Audit, findings: &[AuditFinding]) -> Result<()> {
        self.drafted.lock().unwrap().extend_from_slice(findings);
        Ok(())
    }
}

pub fn marked(finding: &AuditFinding, reason: &str) -> FalseAlarms {
    let note = localdost_domain::FindingNote {
        anchor: finding.anchor(),
        not_a_risk: Some(reason.to_owned()),
        ..Default::default()
    };
    localdost_domain::FindingNotes([(finding.key.clone(), note)].into())
}
