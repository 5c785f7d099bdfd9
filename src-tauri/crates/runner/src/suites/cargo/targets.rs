//! The libraries, programs and integration tests of a workspace, as Cargo lists them.

use serde::Deserialize;

use super::Crates;
use crate::{Line, Result, Stop, Workspace, suites::layout};

#[derive(Deserialize)]
pub(super) struct Targets {
    pub packages: Vec<Package>,
    #[serde(default)]
    workspace_default_members: Vec<String>,
    #[serde(skip)]
    pub folder: String,
}

/// Paths are from the repo's root.
#[derive(Deserialize)]
pub(super) struct Package {
    pub id: String,
    manifest_path: String,
    pub targets: Vec<Target>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub(super) struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: String,
    pub test: bool,
    pub doctest: bool,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

impl Targets {
    pub fn ask(crates: &Crates, workspace: &Workspace<'_>) -> Result<Self> {
        let mut json = String::new();
        let command = crates.cargo(workspace, "metadata").args(["--no-deps", "--format-version=1"]);
        let finished = workspace.stream(&command, &mut |line| match line {
            Line::Output(text) if text.starts_with('{') => json = text.to_owned(),
            Line::Output(text) | Line::Event(text) => workspace.log(text),
        })?;
        finished.or_stop("cargo metadata")?;
        let unreadable = |error| Stop::NotRun(format!("cargo metadata listed no crates: {error}."));
        let mut targets: Self = serde_json::from_str(&json).map_err(unreadable)?;
        targets.folder.clone_from(&crates.folder);
        let from_root = |path: &mut String| *path = layout::join("", &workspace.relative(path));
        for package in &mut targets.packages {
            from_root(&mut package.manifest_path);
            package.targets.iter_mut().for_each(|it| from_root(&mut it.src_path));
        }
        Ok(targets)
    }

    /// All members, unless the workspace chooses some. Cargo's default for a package that is also
    /// the workspace's root is that package alone, which is no choice.
    pub fn all(&self) -> Vec<&Package> {
        let is_default = |it: &&Package| self.workspace_default_members.contains(&it.id);
        let chosen: Vec<_> = self.packages.iter().filter(is_default).collect();
        let is_choice = chosen.iter().any(|it| it.folder() != self.folder);
        if is_choice { chosen } else { self.packages.iter().collect() }
    }

    pub fn owner(&self, file: &str) -> Option<&Package> {
        let has_root = |it: &&Package| it.targets.iter().any(|it| it.src_path == file);
        let around = self.packages.iter().filter(|it| layout::is_within(file, it.folder()));
        self.packages.iter().find(has_root).or(around.max_by_key(|it| it.folder().len()))
    }
}

impl Package {
    pub fn folder(&self) -> &str {
        layout::parent(&self.manifest_path)
    }
}

impl Target {
    pub fn is_integration_test(&self) -> bool {
        self.kind == ["test"]
    }

    /// The flag that selects it.
    pub fn flag(&self) -> String {
        match self.kind.first().map(String::as_str) {
            Some(kind @ ("bin" | "test" | "example" | "bench")) => {
                format!("--{kind}={}", self.name)
            }
            _ => "--lib".to_owned(),
        }
    }
}
