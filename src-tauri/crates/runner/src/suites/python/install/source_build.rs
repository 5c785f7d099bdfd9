//! Builds a dependency that has no wheel: offline, and in a workspace that never saw a credential.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    super::read::{self, Requirement, strings},
    Pip,
};
use crate::{Command, Result, Workspace};

/// A package that takes longer is better replaced by a version that has a wheel.
const LONGEST_BUILD: Duration = Duration::from_secs(180);
/// For a package that names none. Later versions dropped much that an old setup.py uses.
const USUAL_TOOLS: [&str; 2] = ["setuptools<80", "wheel"];

/// The folder that holds its wheel. `source` is what `download.py` left in `download`.
pub fn wheel_of(pip: &Pip<'_>, download: &Workspace<'_>, source: &Path) -> Result<PathBuf> {
    let text = |name: &str| {
        String::from_utf8_lossy(&download.read(source.join(name)).unwrap_or_default()).into_owned()
    };
    let system = &read::parse_toml(&text("tree/pyproject.toml"))["build-system"];
    let mut tools = strings(&system["requires"]);
    if system["build-backend"].is_null() {
        tools.extend(USUAL_TOOLS.map(str::to_owned));
    }
    let tools = tools.iter().filter_map(|it| Some(Requirement::parse(it)?.to_string()));
    let tools = pip.tools(&tools.collect::<Vec<_>>())?;
    let backend = system["build-backend"].as_str().unwrap_or("setuptools.build_meta:__legacy__");
    let info = text("tree/PKG-INFO");
    let name = info.lines().find_map(|it| Requirement::parse(it.strip_prefix("Name: ")?));
    let what = format!("The build of {}", name.map_or("a dependency".into(), |it| it.name));
    let digest = text("digest");
    let key = [digest.as_bytes(), tools.as_os_str().as_encoded_bytes()];
    pip.lab.cached("python-wheels", &key, |workspace| {
        workspace.use_tool(&pip.python.name)?;
        workspace.show(&tools);
        workspace.copy_in(&source.join("tree"), Path::new("source"))?;
        let driver = pip.lab.driver("python/build_wheel.py");
        let command = Command::new([&pip.python.name, "-I", "-S", &driver])
            .args([tools.to_string_lossy(), workspace.root().to_string_lossy(), backend.into()])
            .args(strings(&system["backend-path"]))
            .folder("source")
            .timeout(LONGEST_BUILD);
        workspace.run(&command)?.or_stop(&what)?;
        // pip would follow the links in any page that the build left beside its wheel.
        for entry in std::fs::read_dir(workspace.root())? {
            let entry = entry?;
            if !entry.file_type()?.is_file()
                || entry.path().extension().is_none_or(|it| it != "whl")
            {
                workspace.remove(entry.path())?;
            }
        }
        Ok(())
    })
}
