//! What an install of the repo's own project would have left: its metadata and version files.

use std::path::Path;

use super::{
    super::{
        join,
        read::{Project, Requirement, pattern},
        text,
    },
    Checkout,
};
use crate::{Result, Workspace};

/// For a version that only git knows. It is high, so that it passes any check for a minimum.
const UNKNOWN_VERSION: &str = "999.0.0";

/// Returns the project's entry points, in the format of `entry_points.txt`.
pub fn write(
    workspace: &Workspace<'_>,
    checkout: &Checkout<'_>,
    project: &Project,
    site: &Path,
) -> Result<String> {
    let version = version_of(checkout, project);
    for file in &project.version_files {
        let path = join(&project.folder, file);
        if !workspace.exists(&path) {
            let content =
                if path.ends_with(".py") { version_module(&version) } else { version.clone() };
            workspace.write(&path, content.as_bytes())?;
        }
    }
    let packages = checkout.packages_of(project);
    // A setup.py may compute its name, which is most often that of its one package.
    let computed =
        packages.keys().next().filter(|_| workspace.exists(join(&project.folder, "setup.py")));
    let Some(name) = project.name.as_ref().or(computed) else { return Ok(String::new()) };
    let Some(normal) = Requirement::parse(name) else { return Ok(String::new()) };
    let folder = site.join(format!("{}-{version}.dist-info", normal.name.replace('-', "_")));
    let groups = project.entry_points.iter().filter(|(_, lines)| !lines.is_empty());
    let entry_points: String =
        groups.map(|(group, lines)| format!("[{group}]\n{}\n\n", lines.join("\n"))).collect();
    for (file, content) in [
        ("METADATA", format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")),
        ("top_level.txt", packages.keys().flat_map(|it| [it, "\n"]).collect()),
        ("entry_points.txt", entry_points.clone()),
        ("RECORD", String::new()),
    ] {
        workspace.write(folder.join(file), content.as_bytes())?;
    }
    Ok(entry_points)
}

pub fn version_of(checkout: &Checkout<'_>, project: &Project) -> String {
    const VERSION: &str = r"[0-9][0-9A-Za-z.+!-]*";
    let in_source = || {
        let assignment =
            pattern(&format!(r#"(?m)^(?:__version__|VERSION)(?:: *str)? *= *['"]({VERSION})['"]"#));
        let names = ["__init__.py", "__about__.py", "_version.py", "version.py", "__version__.py"];
        let folders = checkout.packages_of(project).into_values();
        let mut paths = folders.flat_map(|folder| names.map(|name| join(&folder, name)));
        paths
            .find_map(|path| Some(assignment.captures(&text(checkout.files, &path))?[1].to_owned()))
    };
    let declared =
        project.version.clone().filter(|it| pattern(&format!("^{VERSION}$")).is_match(it));
    declared.or_else(in_source).unwrap_or_else(|| UNKNOWN_VERSION.to_owned())
}

/// With the names that setuptools-scm and hatch-vcs write.
fn version_module(version: &str) -> String {
    let numbers = version.split('.').map_while(|it| it.parse::<u64>().ok());
    let numbers: String = numbers.map(|it| format!("{it}, ")).collect();
    format!(
        "__version__ = version = {version:?}\n__version_tuple__ = version_tuple = ({numbers})\n\
         __commit_id__ = commit_id = None\n"
    )
}
