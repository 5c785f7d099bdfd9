//! A reviewer's finding as it came, and as the contract normalises it.

use localdost_domain::{
    AuditFinding, CodePlace, Confidence, DiffLine, FindingStanding, Severity, Snapshot, steady_id,
    words::shorten,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{findings, fix::Task};

pub(super) const WITHHELD: &str = "A security matter. Its details stay in the audit's queue.";

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Answer {
    /// Your reviewer's name.
    #[serde(default)]
    pass: Option<String>,
    #[schemars(length(max = 30))]
    pub findings: Vec<Raw>,
}

/// Each field takes anything, as the contract says what becomes of a wrong one.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[schemars(description = "")]
pub(super) struct Raw {
    #[schemars(with = "String")]
    file: Value,
    #[schemars(with = "u32")]
    line: Value,
    /// critical, high, medium or low
    #[schemars(with = "String")]
    severity: Value,
    /// A word or two.
    #[schemars(with = "String")]
    category: Value,
    /// What is wrong, the input or state that shows it, and what happens then.
    #[schemars(with = "String")]
    description: Value,
    /// The change that mends it.
    #[schemars(with = "String")]
    suggestion: Value,
    /// high, medium or low
    #[schemars(with = "String")]
    confidence: Value,
    #[schemars(with = "Consequence")]
    consequence: Value,
    #[schemars(with = "bool")]
    pub false_positive: Value,
    /// Empty unless falsePositive is true.
    #[schemars(with = "String")]
    false_positive_reason: Value,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Consequence {
    /// An attacker can use it.
    Exploitable,
    /// A key or a password gets out.
    CredentialExposure,
    /// Data is lost, also by a migration that cannot be undone.
    DataLoss,
    /// Production goes down.
    Outage,
    /// Ordinary input gives a wrong result.
    LikelyBug,
    /// No test guards a critical or high fault that was just fixed.
    UnguardedFix,
    /// Nothing fails today, but the code is harder to change.
    Maintainability,
    /// Naming, style or a later clean-up.
    Style,
    /// None of these.
    Other,
}

#[derive(Serialize)]
pub(super) struct RawResult {
    pub reviewer: String,
    pub findings: Vec<Seen>,
    /// It read all that it was given.
    #[serde(skip)]
    pub is_whole: bool,
}

/// A raw finding, with the code that it pointed at then.
#[derive(Clone, Serialize)]
pub(super) struct Seen {
    pass: Option<String>,
    #[serde(flatten)]
    pub raw: Raw,
    #[serde(skip)]
    excerpt: Vec<DiffLine>,
    /// What the fix loop made of it.
    #[serde(skip)]
    pub fate: Option<Status>,
}

impl RawResult {
    pub fn new(reviewer: &str) -> Self {
        Self { reviewer: reviewer.to_owned(), findings: Vec::new(), is_whole: false }
    }

    pub fn add(&mut self, Answer { pass, findings }: Answer, files: &dyn Snapshot) {
        for raw in findings {
            let place = CodePlace::at(&text(&raw.file), line(&raw.line).unwrap_or(1));
            let excerpt = findings::excerpt(files, &place);
            self.findings.push(Seen { pass: pass.clone(), raw, excerpt, fate: None });
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Status {
    Open,
    FalsePositive,
    Fixed,
    Deferred,
    /// By a person, in an earlier audit.
    NotARisk,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    pub id: String,
    pub pass: String,
    pub file: String,
    pub line: u32,
    pub severity: Severity,
    pub category: String,
    pub description: String,
    pub suggestion: String,
    pub confidence: String,
    pub false_positive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub false_positive_reason: Option<String>,
    pub reason_missing: bool,
    pub severity_normalized: bool,
    pub location_weak: bool,
    pub status: Status,
    /// The reviewers that gave the same row later.
    pub duplicates: Vec<String>,
    #[serde(skip)]
    pub reviewer: String,
    #[serde(skip)]
    pub is_security: bool,
    #[serde(skip)]
    excerpt: Vec<DiffLine>,
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

fn line(value: &Value) -> Option<u32> {
    let number: f64 = text(value).parse().ok()?;
    (number >= 1.0 && number.fract() == 0.0).then_some(number as u32)
}

impl Seen {
    /// `None` for a row with no file and no description.
    pub fn normalize(&self, reviewer: &str) -> Option<Row> {
        let raw = &self.raw;
        let filled = |given: String, otherwise: &str| {
            if given.is_empty() { otherwise.to_owned() } else { given }
        };
        let pass = filled(self.pass.clone().unwrap_or_default().trim().to_owned(), reviewer);
        let (file, description) = (text(&raw.file), text(&raw.description));
        if file.is_empty() && description.is_empty() {
            return None;
        }
        let reason = raw.false_positive_reason.as_str().unwrap_or_default().trim();
        let is_flagged = raw.false_positive == Value::Bool(true);
        let is_dismissed = is_flagged && !reason.is_empty();
        let given = text(&raw.severity).parse().ok().filter(|it| *it != Severity::Info);
        let consequence =
            Consequence::deserialize(Value::from(text(&raw.consequence).to_lowercase()))
                .unwrap_or(Consequence::Other);
        let confidence = text(&raw.confidence).to_lowercase();
        let (cited, category) = (line(&raw.line), filled(text(&raw.category), &pass));
        let line = cited.unwrap_or(1);
        let is_attack =
            matches!(consequence, Consequence::Exploitable | Consequence::CredentialExposure);
        Some(Row {
            id: format!("{pass}:{file}:{line}:{description}"),
            line,
            severity: consequence.settle(given.unwrap_or(Severity::Medium)),
            suggestion: text(&raw.suggestion),
            confidence: if ["high", "low"].contains(&&*confidence) {
                confidence
            } else {
                "medium".into()
            },
            false_positive: is_dismissed,
            false_positive_reason: is_dismissed.then(|| reason.to_owned()),
            reason_missing: is_flagged && !is_dismissed,
            severity_normalized: given.is_none(),
            location_weak: cited.is_none() || !self.excerpt.iter().any(|it| it.new == cited),
            status: if is_dismissed {
                Status::FalsePositive
            } else {
                self.fate.unwrap_or(Status::Open)
            },
            duplicates: Vec::new(),
            reviewer: reviewer.to_owned(),
            is_security: is_attack
                || [reviewer, &category].into_iter().any(findings::names_security),
            excerpt: self.excerpt.clone(),
            pass,
            file,
            category,
            description,
        })
    }
}

impl Consequence {
    fn settle(self, proposed: Severity) -> Severity {
        match self {
            Self::Exploitable | Self::CredentialExposure | Self::DataLoss | Self::Outage => {
                Severity::Critical
            }
            Self::LikelyBug | Self::UnguardedFix => proposed.max(Severity::High),
            Self::Maintainability => proposed.min(Severity::Medium),
            Self::Style => Severity::Low,
            Self::Other => proposed,
        }
    }
}

impl Row {
    pub fn is_blocker(&self) -> bool {
        self.status == Status::Open && self.severity >= Severity::High
    }

    pub fn cited_text(&self) -> Option<&str> {
        findings::cited_text(&self.excerpt, self.line)
    }

    pub fn task(&self) -> Task {
        let text = format!(
            "[{}] {}\nSuggested fix: {}\nThe line read: {}",
            self.severity,
            self.description,
            self.suggestion,
            self.cited_text().unwrap_or_default()
        );
        Task { place: CodePlace::at(&self.file, self.line), text }
    }

    pub fn finding(&self) -> AuditFinding {
        let (standing, verdict) = match self.status {
            Status::Open | Status::NotARisk => (FindingStanding::Open, "open"),
            Status::FalsePositive => (FindingStanding::Dismissed, "false-positive"),
            Status::Fixed => (FindingStanding::Fixed, "fixed"),
            Status::Deferred => (FindingStanding::Deferred, "deferred"),
        };
        let first_sentence = self.description.split_inclusive(". ").next().unwrap_or_default();
        let remarks = [
            self.false_positive_reason.as_deref().filter(|_| self.false_positive),
            self.reason_missing
                .then_some("Its reviewer dismissed it with no reason, so it stays open."),
            self.location_weak.then_some("Its reviewer gave no sound line."),
        ];
        AuditFinding {
            id: steady_id("P", &[&self.id])[..8].to_owned(),
            lanes: vec![self.reviewer.clone()],
            severity: self.severity,
            confidence: Some(Confidence::Word(self.confidence.clone())),
            category: self.category.clone(),
            title: shorten(first_sentence.trim(), 160),
            evidence: self.description.clone(),
            recommendation: self.suggestion.clone(),
            places: Vec::from_iter(
                (!self.file.is_empty()).then(|| CodePlace::at(&self.file, self.line)),
            ),
            excerpt: self.excerpt.clone(),
            standing,
            verdict: verdict.to_owned(),
            reason: remarks
                .into_iter()
                .flatten()
                .map(str::to_owned)
                .reduce(|all, it| all + " " + &it),
            is_security: self.is_security,
            not_a_risk: self
                .false_positive_reason
                .clone()
                .filter(|_| self.status == Status::NotARisk),
            ..AuditFinding::default()
        }
    }
}

/// As it may stand in an issue that nobody chose by hand.
pub(super) fn without_exploit(finding: AuditFinding) -> AuditFinding {
    if !finding.is_security {
        return finding;
    }
    let title = format!("Look into security finding {}", finding.id);
    AuditFinding {
        title,
        evidence: WITHHELD.to_owned(),
        recommendation: String::new(),
        places: Vec::new(),
        ..finding
    }
}
