//! A file of cases: one JSON object to a line.

use std::path::Path;

use localdost_domain::{Error, Result, Side};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Place, read_text};

/// A line of the file. Other keys are left for people to read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub id: String,
    /// `owner/name`.
    pub repo: String,
    pub base: String,
    pub head: String,
    /// The commit that mended a regression. The review never sees it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// A regression's faulty lines, at head.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defects: Option<Vec<Place>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CaseKind {
    Regression,
    PullRequest,
    Control,
}

impl Case {
    pub fn kind(&self) -> CaseKind {
        match (&self.fix, &self.defects) {
            (Some(_), _) => CaseKind::Regression,
            (None, Some(_)) => CaseKind::PullRequest,
            (None, None) => CaseKind::Control,
        }
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub(super) fn faulty_lines(&self) -> Vec<Place> {
        let own = self.path.clone().zip(self.lines);
        let own = own.map(|(path, lines)| Place { path, side: Side::New, lines });
        own.into_iter().chain(self.defects.iter().flatten().cloned()).collect()
    }

    fn parse(line: &str) -> Result<Self, String> {
        let without_place = |error: serde_json::Error| {
            let text = error.to_string();
            text.split(" at line ").next().unwrap_or(&text).to_owned()
        };
        let keys: Map<String, Value> = serde_json::from_str(line).map_err(without_place)?;
        // A misspelt key would turn a case with a fault into a control.
        for known in ["fix", "defects", "path", "lines"] {
            let stem = |key: &str| key.trim().to_lowercase().trim_end_matches('s').to_owned();
            if let Some(key) = keys.keys().find(|key| *key != known && stem(key) == stem(known)) {
                return Err(format!("the key {key:?} should be {known:?}"));
            }
        }
        let mut case: Self =
            serde_path_to_error::deserialize(Value::from(keys)).map_err(|it| it.to_string())?;
        let Self { id, repo, base, head, fix, path, .. } = &mut case;
        let optional = [("fix", fix), ("path", path)].map(|(key, it)| Some((key, it.as_mut()?)));
        let texts = [("id", id), ("repo", repo), ("base", base), ("head", head)];
        for (key, text) in texts.into_iter().chain(optional.into_iter().flatten()) {
            *text = text.trim().to_owned();
            if text.is_empty() {
                return Err(format!("{key} is empty"));
            }
        }
        if case.path.is_some() != case.lines.is_some() {
            return Err("path and lines go together".to_owned());
        }
        if case.path.is_some() && case.fix.is_none() {
            return Err("a case with path and lines needs a fix".to_owned());
        }
        case.faulty_lines().iter().try_for_each(Place::check_order)?;
        Ok(case)
    }
}

pub fn read(file: &Path) -> Result<Vec<Case>> {
    parse(&read_text(file, "cases file")?).map_err(|(line, fault)| {
        let fault = localdost_secrets::mask(&fault);
        Error::bad_input(
            format!("{} is malformed at line {line}: {fault}.", file.display()),
            "Give one JSON object to a line, with id, repo, base and head. docs/evals.md has \
             the other keys.",
        )
    })
}

/// Keeps those with these ids. With none given, it keeps all.
pub fn only(mut cases: Vec<Case>, ids: &[String]) -> Result<Vec<Case>> {
    if let Some(unknown) = ids.iter().find(|id| cases.iter().all(|case| case.id != **id)) {
        let hint = "Give --only an id from the cases file.";
        return Err(Error::bad_input(format!("No case has the id {unknown:?}."), hint));
    }
    cases.retain(|case| ids.is_empty() || ids.contains(&case.id));
    Ok(cases)
}

/// Fails with a line's number and its fault.
pub(crate) fn parse(text: &str) -> Result<Vec<Case>, (usize, String)> {
    let mut cases: Vec<Case> = Vec::new();
    for (line, number) in text.split(['\n', '\r']).zip(1..) {
        if line.trim().is_empty() {
            continue;
        }
        let case = Case::parse(line).map_err(|fault| (number, fault))?;
        if cases.iter().any(|it| it.id == case.id) {
            return Err((number, format!("an earlier case has the id {:?}", case.id)));
        }
        cases.push(case);
    }
    if cases.is_empty() {
        return Err((1, "it holds no case".to_owned()));
    }
    Ok(cases)
}
