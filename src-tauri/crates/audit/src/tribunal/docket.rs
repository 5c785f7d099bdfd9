//! One run's folder: a file for each finding, and two logs that only grow.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use localdost_domain::{Audit, Error, Protocol, Result};

use super::records::{Event, EventKind, Finding, Plan, Triage, word};
use crate::{findings::slug, folder::Folder, session::Session};

const REPORTS: &str = ".codearbiter/reports";
/// In the audit's private folder. It holds the run's id.
const POINTER: &str = "docket.txt";
const RUN_LOG: &str = "run.jsonl";
const TRIAGE_LOG: &str = "triage.jsonl";

pub struct Docket {
    pub(super) run_id: String,
    pub(super) folder: Folder,
    /// Lenses end on threads of their own.
    appending: Mutex<()>,
}

impl Docket {
    fn named(out: &Folder, run_id: String) -> Self {
        let folder = Folder::at(out.path(&format!("{REPORTS}/{run_id}")));
        Self { run_id, folder, appending: Mutex::default() }
    }

    pub(super) fn open(session: &Session<'_>) -> Result<Self> {
        if let Some(run_id) = session.private.read(POINTER) {
            return Ok(Self::named(&session.out, run_id));
        }
        let scope = Some(slug(session.order.scope.as_deref().unwrap_or_default(), 6))
            .filter(|it| !it.is_empty());
        let name = format!("{:.10}-{}", session.started_at, scope.as_deref().unwrap_or("repo"));
        // Another audit of the same day and scope may share the out folder.
        let names =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let mut dockets = names.map(|name| Self::named(&session.out, name));
        let docket = dockets.find(|it| !it.path().exists()).expect("the names never end");
        docket.folder.write(RUN_LOG, "")?;
        session.private.write(POINTER, &docket.run_id)?;
        Ok(docket)
    }

    /// That of a tribunal whose waves have started.
    pub fn of(audit: &Audit, private: &Path) -> Result<Self> {
        let run_id = Folder::at(private)
            .read(POINTER)
            .filter(|_| audit.summary.protocol == Protocol::Tribunal);
        let docket = run_id.map(|it| Self::named(&Folder::at(&audit.folder), it));
        docket.filter(|it| it.plan().is_some()).ok_or_else(|| {
            Error::bad_input(
                format!(
                    "Audit {:.8} has no tribunal logs in {}.",
                    audit.summary.run_id, audit.folder
                ),
                "This needs a tribunal whose lenses have run, with its files in place.",
            )
        })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path("")
    }

    pub(super) fn events(&self) -> Vec<Event> {
        self.folder.lines(RUN_LOG)
    }

    pub(super) fn record(&self, event: &Event) -> Result<()> {
        let _turn = self.appending.lock().unwrap_or_else(PoisonError::into_inner);
        self.folder.append_line(RUN_LOG, event)
    }

    /// Unless the log has it from before a resume.
    pub(super) fn record_once(&self, session: &Session<'_>, event: Event) -> Result<()> {
        let is_same =
            |it: &Event| (it.event, it.wave, &it.lens) == (event.event, event.wave, &event.lens);
        if !self.events().iter().any(is_same) {
            self.record(&event)?;
            session.host.log(
                format!("{} {}", word(event.event), event.lens.unwrap_or_default()).trim_end(),
            );
        }
        Ok(())
    }

    pub(super) fn plan(&self) -> Option<Plan> {
        let started = self.events().into_iter().find(|it| it.event == EventKind::RunStarted)?;
        serde_json::from_str(&started.detail?).ok()
    }

    pub(super) fn last_triaged_wave(&self) -> u32 {
        self.events()
            .iter()
            .rfind(|it| it.event == EventKind::WaveTriaged)
            .and_then(|it| it.wave)
            .unwrap_or(0)
    }

    /// The numbers of a lens's files, readable or not, in order.
    pub(super) fn numbers(&self, lens: &str) -> Vec<u32> {
        let entries = fs::read_dir(self.folder.path(&format!("findings/{lens}")))
            .into_iter()
            .flatten()
            .flatten();
        let number = |name: &str| {
            name.strip_prefix(lens)?.strip_prefix('-')?.strip_suffix(".json")?.parse().ok()
        };
        let mut numbers: Vec<u32> =
            entries.filter_map(|it| number(it.file_name().to_str()?)).collect();
        numbers.sort_unstable();
        numbers
    }

    pub(super) fn findings_of(&self, lens: &str) -> Vec<Finding> {
        let read = |number| {
            serde_json::from_str(
                &self.folder.read(&format!("findings/{lens}/{lens}-{number:03}.json"))?,
            )
            .ok()
        };
        self.numbers(lens).into_iter().filter_map(read).collect()
    }

    /// In the order of the waves and their lenses.
    pub(super) fn findings(&self, plan: &Plan) -> Vec<Finding> {
        plan.lenses().flat_map(|lens| self.findings_of(lens)).collect()
    }

    pub(super) fn add_finding(&self, finding: &Finding) -> Result<()> {
        self.folder.write_json(&format!("findings/{}/{}.json", finding.lens, finding.id), finding)
    }

    pub(super) fn decisions(&self) -> BTreeMap<String, Triage> {
        self.folder.lines(TRIAGE_LOG).into_iter().map(|it: Triage| (it.id.clone(), it)).collect()
    }

    pub(super) fn decide(&self, triage: &Triage) -> Result<()> {
        self.folder.append_line(TRIAGE_LOG, triage)
    }
}
