//! The auditors' findings, merged into one list that lasts through the rounds.

use std::cmp::Reverse;

use localdost_domain::{
    AuditFinding, CodePlace, DiffLine, FindingStanding, Severity, words::are_alike,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::panel::{self, Auditor};
use crate::{
    findings::{self, Effort},
    fix::Task,
    session::FalseAlarms,
};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Answer {
    #[schemars(length(max = 30))]
    pub findings: Vec<Said>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Said {
    severity: Severity,
    /// A few words.
    title: String,
    pub file: String,
    pub line: u32,
    /// What is wrong, and why that matters.
    problem: String,
    /// The change to make.
    fix: String,
    effort: Effort,
}

impl Said {
    pub fn objection(&self) -> Option<String> {
        [&self.title, &self.problem, &self.fix].iter().any(|it| it.trim().is_empty()).then(|| {
            format!("The finding at line {} lacks its title, its problem or its fix.", self.line)
        })
    }
}

pub(super) struct Remark {
    pub said: Said,
    pub auditors: Vec<Auditor>,
    pub excerpt: Vec<DiffLine>,
    /// Its line is in the diff.
    pub is_placed: bool,
    pub is_fixed: bool,
    pub not_a_risk: Option<String>,
}

impl Remark {
    /// A model words one fault anew each time, so a grave remark on an unchanged line counts too.
    fn repeats(&self, old: &Self) -> bool {
        let [line, old_line] =
            [self, old].map(|it| crate::findings::cited_text(&it.excerpt, it.said.line));
        let is_reworded = old.is_fixed
            && self.said.severity >= Severity::High
            && line.is_some()
            && line == old_line;
        let is_alike = are_alike(&self.said.title, &old.said.title);
        self.said.file == old.said.file
            && (is_reworded
                || is_alike && (old.is_fixed || self.said.severity >= old.said.severity))
    }
}

/// The worst first.
#[derive(Default)]
pub(super) struct Remarks {
    all: Vec<Remark>,
}

impl Remarks {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those on one line become one, with the worst severity and all that was said.
    pub fn add(&mut self, mut raised: Vec<Remark>) {
        raised.sort_by_key(|it| Reverse(it.said.severity));
        let older = self.all.len();
        for new in raised {
            let is_here =
                |it: &&mut Remark| (&it.said.file, it.said.line) == (&new.said.file, new.said.line);
            let Some(first) = self.all[older..].iter_mut().find(is_here) else {
                self.all.push(new);
                continue;
            };
            first.auditors = panel::with(first.auditors.clone(), &new.auditors);
            if !are_alike(&first.said.problem, &new.said.problem) {
                first.said.problem += &format!("\n\n{}", new.said.problem);
                first.said.fix += &format!("\n\n{}", new.said.fix);
                first.said.effort = first.said.effort.max(new.said.effort);
            }
        }
        self.all.sort_by_key(|it| (Reverse(it.said.severity), it.said.file.clone(), it.said.line));
    }

    pub fn apply(&mut self, false_alarms: &FalseAlarms) {
        let reasons = false_alarms.not_a_risk(&self.findings(false));
        for (reason, remark) in reasons.into_iter().zip(&mut self.all) {
            remark.not_a_risk = reason;
        }
    }

    /// Each critical or high one, and with it the cheap medium ones of its file.
    fn is_for_the_fixer(&self, remark: &Remark) -> bool {
        let is_open = |it: &Remark| it.is_placed && !it.is_fixed && it.not_a_risk.is_none();
        let must = |it: &Remark| is_open(it) && it.said.severity >= Severity::High;
        let is_cheap = (remark.said.severity, remark.said.effort) == (Severity::Medium, Effort::S);
        must(remark)
            || is_cheap
                && is_open(remark)
                && self.all.iter().any(|it| must(it) && it.said.file == remark.said.file)
    }

    pub fn tasks(&self) -> Vec<Task> {
        let task = |Remark { said, .. }: &Remark| {
            let Said { severity, title, file, line, problem, fix, .. } = said;
            let level = severity.as_str().to_uppercase();
            let text = format!(
                "[{level}] {title}\n- file: {file}:{line}\n- problem: {problem}\n- fix: {fix}"
            );
            Task { place: CodePlace::at(file, *line), text }
        };
        self.all.iter().filter(|it| self.is_for_the_fixer(it)).map(task).collect()
    }

    pub fn auditors_of(&self, changed: &[String]) -> Vec<Auditor> {
        let own = self
            .all
            .iter()
            .filter(|it| self.is_for_the_fixer(it) && changed.contains(&it.said.file));
        own.flat_map(|it| it.auditors.clone()).collect()
    }

    pub fn take_reaudit(&mut self, changed: &[String], raised: Vec<Remark>, is_whole: bool) {
        let was_given = |it: &Remark| changed.contains(&it.said.file) && self.is_for_the_fixer(it);
        let given: Vec<bool> = self.all.iter().map(was_given).collect();
        self.all
            .iter_mut()
            .zip(given)
            .for_each(|(it, was_given)| it.is_fixed |= was_given && is_whole);
        self.all.retain(|old| !raised.iter().any(|new| new.repeats(old)));
        self.add(raised);
    }

    pub fn findings(&self, with_effort: bool) -> Vec<AuditFinding> {
        let finding = |(
            Remark { said, auditors, excerpt, is_placed, is_fixed, not_a_risk },
            number,
        ): (&Remark, u32)| {
            AuditFinding {
                id: format!("B-{number:03}"),
                lanes: auditors.iter().map(|it| it.name().to_owned()).collect(),
                severity: said.severity,
                title: said.title.clone(),
                evidence: said.problem.clone(),
                recommendation: said.fix.clone(),
                effort: with_effort.then(|| format!("{:?}", said.effort)),
                places: vec![CodePlace::at(&said.file, said.line)],
                excerpt: excerpt.clone(),
                standing: if *is_fixed { FindingStanding::Fixed } else { FindingStanding::Open },
                verdict: match said.severity {
                    _ if *is_fixed => "fixed",
                    Severity::Critical | Severity::High => "must-fix",
                    Severity::Medium => "follow-up",
                    Severity::Low | Severity::Info => "note",
                }
                .to_owned(),
                reason: (!is_placed).then(|| {
                    "Its line is not in the changed code, so no fix was tried.".to_owned()
                }),
                is_security: auditors.contains(&Auditor::Security),
                not_a_risk: not_a_risk.clone(),
                ..AuditFinding::default()
            }
        };
        findings::with_keys(self.all.iter().zip(1..).map(finding).collect())
    }
}
