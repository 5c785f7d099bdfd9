//! Finds the real program behind a name, and the least that it needs to see.

use std::path::{Path, PathBuf};

use super::Machine;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tool {
    /// Past every shim and symlink.
    pub program: PathBuf,
    /// Where it is installed.
    pub(crate) folders: Vec<PathBuf>,
}

/// An install's own parts. Its root may be shared, as `~/.local` is, so it is not shown whole.
const PARTS: &str = "bin include lib lib64 libexec conf jmods share/zoneinfo ssl \
    x86_64-conda-linux-gnu aarch64-conda-linux-gnu";

pub(super) fn locate(machine: &Machine, name: &str) -> Option<Tool> {
    let found = machine.on_path(name)?;
    let answer = |program: &Path, args: &[&str]| {
        Some(PathBuf::from(machine.ask(program, args)?.lines().next_back()?))
    };
    // A version manager's shim needs the home folder, so ask each program where it really is.
    let real = match name {
        "node" => answer(&found, &["-p", "process.execPath"])?,
        "npm" | "npx" => {
            let is_script = found.canonicalize().ok()?.extension().is_some_and(|it| it == "js");
            let beside_node = || Some(locate(machine, "node")?.program.with_file_name(name));
            (!is_script).then(beside_node).flatten().filter(|it| it.exists()).unwrap_or(found)
        }
        "cargo" | "rustc" | "rustdoc" => {
            let own = answer(&machine.on_path("rustc")?, &["--print", "sysroot"])?.join("bin");
            Some(own.join(name)).filter(|it| it.exists()).unwrap_or(found)
        }
        "go" => {
            let root = answer(&found, &["env", "GOROOT"])?.canonicalize().ok()?;
            let program = root.join("bin/go").canonicalize().or(found.canonicalize()).ok()?;
            return Some(Tool { folders: vec![root, program.clone()], program });
        }
        _ if name.starts_with("python") => {
            answer(&found, &["-I", "-c", "import sys; print(sys._base_executable)"])?
        }
        _ => found,
    };
    let program = real.canonicalize().ok()?;
    Some(Tool { folders: folders_of(&program, machine.home()), program })
}

fn folders_of(program: &Path, home: Option<PathBuf>) -> Vec<PathBuf> {
    let home = home.and_then(|it| it.canonicalize().ok());
    let is_shared = |folder: &Path| {
        let personal = ["", ".local", ".cargo", "Downloads", "Desktop", "Documents"];
        folder.components().count() < 3
            || home.iter().any(|home| personal.iter().any(|it| home.join(it).starts_with(folder)))
    };
    let is_package = |it: &&Path| it.parent().is_some_and(|it| it.ends_with("node_modules"));
    let folder = program.parent().unwrap_or(program);
    let folders = match (program.ancestors().find(is_package), folder.parent()) {
        (Some(package), _) => vec![package.to_owned()],
        (None, Some(root)) if folder.ends_with("bin") => {
            let parts = PARTS.split_whitespace().map(|part| root.join(part));
            parts.filter(|part| !is_shared(root) && part.exists()).collect()
        }
        // An application keeps its files beside its program.
        _ if folder.starts_with("/opt") && !is_shared(folder) => vec![folder.to_owned()],
        _ => Vec::new(),
    };
    if folders.is_empty() { vec![program.to_owned()] } else { folders }
}
