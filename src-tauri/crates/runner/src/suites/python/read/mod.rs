//! Reads a project's manifests and settings as data. Nothing here runs the repo's code.

mod imports;
mod ini;
mod locks;
mod project;
mod pyproject;
mod pytest_settings;
mod requirement;
mod requirement_files;
mod setuptools;
#[cfg(test)]
mod tests;

use localdost_domain::Snapshot;
use regex::Regex;
use serde_json::Value;

pub(super) use self::{
    imports::Imports,
    ini::parse as parse_ini,
    locks::{LOCKS, pins},
    project::Project,
    pytest_settings::PytestSettings,
    requirement::Requirement,
    requirement_files::{lines_of as requirement_lines, purpose_of_requirements},
};

pub(super) const MANIFESTS: [&str; 10] = [
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    "requirements.txt",
    "Pipfile",
    "manage.py",
];

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `Null` for a file that is absent or broken. Indexing into that gives `Null` again.
pub(super) fn parse_toml(text: &str) -> Value {
    toml::from_str(text).unwrap_or_default()
}

pub(super) fn toml_in(files: &dyn Snapshot, folder: &str, name: &str) -> Value {
    parse_toml(&super::text(files, &super::join(folder, name)))
}

fn ini_in(files: &dyn Snapshot, folder: &str, name: &str) -> Value {
    parse_ini(&super::text(files, &super::join(folder, name)))
}

/// The strings of a list, or the lines of a string.
pub(super) fn strings(value: &Value) -> Vec<String> {
    let all: Vec<&str> = match value {
        Value::String(text) => text.lines().collect(),
        _ => items(value).filter_map(Value::as_str).collect(),
    };
    all.into_iter().map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(|it| it.trim().to_owned())
}
