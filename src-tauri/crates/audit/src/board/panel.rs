//! Which auditors a change calls for.

use std::collections::BTreeSet;

use localdost_domain::{Error, FileClass, Result, Snapshot, words};
use localdost_repo::{Globs, yaml};
use serde::Deserialize;

use super::auditing::Diff;

const OWN_TABLE: [&str; 2] = [".localdost/board.yml", ".localdost/board.yaml"];
const DEFAULT_TABLE: &str = include_str!("table.yml");

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) enum Auditor {
    #[serde(rename = "code-reviewer")]
    Code,
    #[serde(rename = "security-auditor")]
    Security,
    #[serde(rename = "performance-auditor")]
    Performance,
    #[serde(rename = "architecture-reviewer")]
    Architecture,
    #[serde(rename = "reliability-auditor")]
    Reliability,
    #[serde(rename = "accessibility-auditor")]
    Accessibility,
    #[serde(rename = "dependency-auditor")]
    Dependency,
    #[serde(rename = "production-readiness-analyst")]
    Production,
}

macro_rules! named {
    ($name:literal) => {
        ($name, include_str!(concat!("../../prompts/board/", $name, ".md")))
    };
}

impl Auditor {
    pub fn name_and_prompt(self) -> (&'static str, &'static str) {
        match self {
            Self::Code => named!("code-reviewer"),
            Self::Security => named!("security-auditor"),
            Self::Performance => named!("performance-auditor"),
            Self::Architecture => named!("architecture-reviewer"),
            Self::Reliability => named!("reliability-auditor"),
            Self::Accessibility => named!("accessibility-auditor"),
            Self::Dependency => named!("dependency-auditor"),
            Self::Production => named!("production-readiness-analyst"),
        }
    }

    pub fn name(self) -> &'static str {
        self.name_and_prompt().0
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Panel {
    rules: Vec<Rule>,
    #[serde(skip)]
    is_production: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    paths: Globs,
    #[serde(default)]
    mentions: Vec<String>,
    auditors: Vec<Auditor>,
}

impl Panel {
    /// From the base, so that a change cannot choose its own auditors.
    pub fn read(base: &dyn Snapshot, is_production: bool) -> Result<Self> {
        let path = OWN_TABLE.into_iter().find(|path| base.blob_id(path).is_some());
        let own = path.map(|path| base.read(path)).transpose()?.map(Option::unwrap_or_default);
        let panel: Self =
            yaml::parse(own.as_deref().unwrap_or(DEFAULT_TABLE), 1).map_err(|problem| {
                Error::bad_input(
                    format!(
                        "{} cannot be used: {problem}.",
                        path.unwrap_or("The table of auditors")
                    ),
                    "Mend it on the base branch, or remove it to use the default table.",
                )
            })?;
        Ok(Self { is_production, ..panel })
    }

    pub fn choose(&self, diffs: &[Diff]) -> Vec<Auditor> {
        let mut chosen = BTreeSet::new();
        for diff in diffs {
            let class = FileClass::of(&diff.path);
            let lines =
                diff.hunks.iter().flat_map(|it| &it.lines).filter(|it| it.changed().is_some());
            let text = in_words(&lines.fold(diff.path.clone(), |all, it| all + "\n" + &it.text));
            let holds = |rule: &&Rule| {
                rule.paths.is_match(&diff.path)
                    && (rule.mentions.is_empty()
                        || rule.mentions.iter().any(|it| text.contains(&in_words(it))))
            };
            chosen.extend(self.rules.iter().filter(holds).flat_map(|rule| &rule.auditors));
            chosen.extend(
                (class.is_product_code() || class == FileClass::Test).then_some(Auditor::Code),
            );
            chosen.extend(
                [Auditor::Production, Auditor::Reliability].iter().filter(|_| self.is_production),
            );
        }
        chosen.into_iter().collect()
    }
}

/// With spaces around, so that `lock` is not in `block`.
fn in_words(text: &str) -> String {
    words::parts(text).fold(" ".to_owned(), |all, it| all + &it.to_lowercase() + " ")
}

pub(super) fn with(chosen: Vec<Auditor>, others: &[Auditor]) -> Vec<Auditor> {
    chosen.into_iter().chain(others.iter().copied()).collect::<BTreeSet<_>>().into_iter().collect()
}
