//! A virtual environment, written directly. Any process that starts its Python finds the
//! checkout first, whatever its variables are.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{
    super::read::{self, entries},
    Checkout, Interpreter, metadata,
};
use crate::{Command, Result, Workspace};

pub struct Venv {
    folder: PathBuf,
}

impl Venv {
    /// Each project in a workspace has its own.
    pub fn of(workspace: &Workspace<'_>, project: &str) -> Self {
        let hash = Sha256::digest(project);
        let name: String = hash[..4].iter().map(|byte| format!("{byte:02x}")).collect();
        Self { folder: workspace.out(&format!("venv-{name}")) }
    }

    pub fn python(&self) -> String {
        self.folder.join("bin/python").to_string_lossy().into_owned()
    }

    pub(super) fn create(
        &self,
        workspace: &mut Workspace<'_>,
        python: &Interpreter,
        checkout: &Checkout<'_>,
        dependencies: Option<&PathBuf>,
    ) -> Result<()> {
        let (bin, site) = (
            self.folder.join("bin"),
            self.folder.join(format!("lib/{}/site-packages", python.library)),
        );
        workspace.remove(&self.folder)?;
        workspace.make_folder(&bin)?;
        let home = python.program.parent().unwrap_or(&python.program).display();
        let config = format!("home = {home}\ninclude-system-site-packages = false\n");
        workspace.write(self.folder.join("pyvenv.cfg"), config.as_bytes())?;
        let link = Command::shell(r#"ln -s "$1" "$2/python" && ln -s python "$2/python3""#).args([
            "sh".into(),
            python.program.to_string_lossy(),
            bin.to_string_lossy(),
        ]);
        workspace.stream(&link, &mut |_| {})?.or_stop("Linking Python")?;
        workspace.write(
            site.join("localdost.pth"),
            search_path(workspace, checkout, dependencies).as_bytes(),
        )?;
        let with_extensions = checkout.projects.iter().filter(|it| it.has_extensions);
        let facts = json!({
            "packages": checkout.packages(),
            "withExtensions": with_extensions.map(|it| &it.folder).collect::<Vec<_>>(),
        });
        workspace.write(self.folder.join("checkout.json"), facts.to_string().as_bytes())?;
        if let Some(dependencies) = dependencies {
            workspace.show(dependencies);
            self.add_commands_of(workspace, dependencies)?;
        }
        for project in &checkout.projects {
            let entry_points = metadata::write(workspace, checkout, project, &site)?;
            self.add_scripts(workspace, &entry_points)?;
        }
        // Bytecode is matched to its source by size and second, so it could hide a quick edit.
        workspace.set_env("PYTHONDONTWRITEBYTECODE", "1");
        // With a tag in the checkout, setuptools-scm finds the true version by itself.
        let refs = workspace.read(".git/packed-refs").unwrap_or_default();
        if !String::from_utf8_lossy(&refs).contains(" refs/tags/") {
            let version = metadata::version_of(checkout, checkout.main());
            workspace.set_env("SETUPTOOLS_SCM_PRETEND_VERSION", version);
        }
        workspace.prepend_path(bin);
        Ok(())
    }

    /// pip's own scripts would start the Python outside this environment.
    fn add_commands_of(&self, workspace: &Workspace<'_>, dependencies: &Path) -> Result<()> {
        let listing = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        for program in listing(&dependencies.join("bin")) {
            let path = program.path().to_string_lossy().into_owned();
            let script = format!("#!/bin/sh\nexec {} \"$@\"\n", quoted(&path));
            self.add_command(workspace, &program.file_name().to_string_lossy(), &script)?;
        }
        for package in listing(dependencies) {
            if let Ok(entry_points) = fs::read_to_string(package.path().join("entry_points.txt")) {
                self.add_scripts(workspace, &entry_points)?;
            }
        }
        Ok(())
    }

    fn add_scripts(&self, workspace: &Workspace<'_>, entry_points: &str) -> Result<()> {
        let target_form = read::pattern(r"^([\w.]+) *: *(\w+)([\w.]*)");
        for (name, target) in entries(&read::parse_ini(entry_points)["console_scripts"]) {
            let Some(found) = target.as_str().and_then(|it| target_form.captures(it)) else {
                continue;
            };
            let [module, object, rest] = found.extract().1;
            // A shell script and Python at once: the path may be too long for a `#!` line.
            let script = format!(
                "#!/bin/sh\n'''exec' {} \"$0\" \"$@\"\n' '''\nimport sys\n\
                 from {module} import {object}\nsys.exit({object}{rest}())\n",
                quoted(&self.python())
            );
            self.add_command(workspace, name, &script)?;
        }
        Ok(())
    }

    fn add_command(&self, workspace: &Workspace<'_>, name: &str, script: &str) -> Result<()> {
        if name.contains('/') || ["", ".", "..", "python", "python3"].contains(&name) {
            return Ok(());
        }
        let path = self.folder.join("bin").join(name);
        workspace.write(&path, script.as_bytes())?;
        let file = workspace.open(&path);
        file.map(|it| it.set_permissions(fs::Permissions::from_mode(0o755))).transpose()?;
        Ok(())
    }
}

/// A `.pth` file: Python runs the lines that start with `import`.
fn search_path(
    workspace: &Workspace<'_>,
    checkout: &Checkout<'_>,
    dependencies: Option<&PathBuf>,
) -> String {
    let sources: Vec<_> = checkout
        .source_folders()
        .iter()
        .map(|it| workspace.root().join(it).components().collect::<PathBuf>())
        .collect();
    let mut lines = vec![
        "import sys; sys.dont_write_bytecode = True".to_owned(),
        format!("import sys; sys.path.extend({})", json!(sources)),
        workspace.lab.driver("python"),
    ];
    lines.extend(dependencies.map(|it| format!("import site; site.addsitedir({})", json!(it))));
    lines.push(
        "import os; 'LOCALDOST_PROBES' in os.environ and \
         __import__('localdost_tests.probes').probes.install()"
            .to_owned(),
    );
    lines.join("\n") + "\n"
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
