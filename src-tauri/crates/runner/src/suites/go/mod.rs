//! `go test`, one suite for each module.

mod download;
mod package_run;
mod packages;
mod profile;
mod stream;

use std::collections::{BTreeMap, BTreeSet};

use localdost_domain::{Snapshot, decode_text, file_name};

use self::{packages::Package, stream::Stream};
use super::{Pick, Sides, Suite, layout};
use crate::{Access, Case, Command, Fault, Line, Result, Results, Stop, Workspace};

const FRAMEWORK: &str = "go test";
const MANIFESTS: [&str; 4] = ["go.mod", "go.sum", "go.work", "go.work.sum"];

struct Module {
    folder: String,
    test_files: Vec<String>,
    /// The folder of the `go.work` that uses it, or else its own.
    root: String,
}

pub(super) fn detect(files: &dyn Snapshot, paths: &[String]) -> Vec<Box<dyn Suite>> {
    let manifests = paths.iter().filter(|it| file_name(it) == "go.mod");
    let mut tests: BTreeMap<&str, Vec<String>> =
        manifests.map(|it| (layout::parent(it), Vec::new())).collect();
    for path in paths.iter().filter(|it| it.ends_with("_test.go")) {
        let Some(folder) = layout::upwards(path).find(|it| tests.contains_key(it)) else {
            continue;
        };
        let mut names = path[folder.len()..].split('/');
        if !names.any(|it| it.starts_with(['.', '_']) || matches!(it, "testdata" | "vendor")) {
            tests.entry(folder).or_default().push(path.clone());
        }
    }
    tests.retain(|folder, tests| !tests.is_empty() && !layout::is_set_aside(&format!("{folder}/")));
    let suite = |(folder, test_files): (&str, _)| -> Box<dyn Suite> {
        let root = layout::upwards(folder).find(|it| work_file_uses(files, it, folder));
        Box::new(Module { root: root.unwrap_or(folder).into(), folder: folder.into(), test_files })
    };
    tests.into_iter().map(suite).collect()
}

pub(super) fn without_tests(folder: &str) -> Box<dyn Suite> {
    Box::new(Module { folder: folder.into(), root: folder.into(), test_files: Vec::new() })
}

fn work_file_uses(files: &dyn Snapshot, root: &str, module: &str) -> bool {
    let text = layout::text(files, &layout::join(root, "go.work")).unwrap_or_default();
    let lines = text.lines().filter_map(|it| it.split("//").next()).filter(|it| !it.contains("=>"));
    let mut words = lines.flat_map(|it| it.split([' ', '\t', '"', '(', ')']));
    words.any(|it| !it.is_empty() && layout::join(root, it) == module)
}

impl Suite for Module {
    fn framework(&self) -> &'static str {
        FRAMEWORK
    }

    fn folder(&self) -> &str {
        &self.folder
    }

    fn test_files(&self) -> &[String] {
        &self.test_files
    }

    fn depends_on(&self, path: &str) -> bool {
        let is_in = |folder: &&String| {
            (MANIFESTS.contains(&file_name(path)) && layout::parent(path) == *folder)
                || layout::is_within(path, &layout::join(folder, "vendor"))
        };
        [&self.folder, &self.root].iter().any(is_in)
    }

    fn prepare(&self, workspace: &mut Workspace<'_>, sides: &Sides<'_>) -> Result<Vec<String>> {
        workspace.use_tool("go")?;
        download::provide(self, workspace, sides.own)?;
        Ok(Vec::new())
    }

    fn run(&self, workspace: &Workspace<'_>, pick: Pick<'_>, coverage: bool) -> Result<Results> {
        let (patterns, filter) = self.selection(workspace, pick);
        let (packages, mut broken) = packages::list(self, workspace, &patterns)?;
        let mut packages: Vec<&Package> = packages.iter().collect();
        if let Pick::AllBut(files) = pick {
            let folders: BTreeSet<&str> = files.iter().map(|file| layout::parent(file)).collect();
            packages.retain(|package| !folders.contains(package.folder()));
        }
        let mut results = self.test(workspace, &packages, &filter, coverage)?;
        let fails_whole = |case: &Case| {
            case.failure.as_ref().is_some_and(|it| matches!(it.fault, Fault::Load | Fault::Setup))
        };
        // Go before 1.20 links all measured packages into each test, so one can break the others.
        if coverage && results.cases.iter().any(fails_whole) {
            results = self.test(workspace, &packages, &filter, false)?;
        }
        if !broken.is_empty() {
            results.coverage.clear();
        }
        results.cases.append(&mut broken);
        if results
            .cases
            .iter()
            .any(|it| it.failure.as_ref().is_some_and(|it| it.fault == Fault::Load))
        {
            self.require_new_enough(workspace)?;
        }
        let held_back = results.cases.iter().filter(|it| it.failure.is_some());
        held_back.for_each(|case| workspace.lab.observer.case(case));
        Ok(results)
    }
}

impl Module {
    fn has_work_file(&self, workspace: &Workspace<'_>) -> bool {
        workspace.exists(layout::join(&self.root, "go.work"))
    }

    /// Before 1.21, Go tries to build a module that asks for a later version. If that fails, the
    /// change is not to blame.
    fn require_new_enough(&self, workspace: &Workspace<'_>) -> Result<()> {
        let minor = |text: &str, start: &str| -> Option<u32> {
            let rest = text.lines().find_map(|it| it.strip_prefix(start))?;
            rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        let machine = workspace.lab.machine;
        let installed = machine.ask(&machine.tool("go")?.program, &["env", "GOVERSION"]);
        let path = layout::join(&self.folder, "go.mod");
        let wanted = minor(&decode_text(&workspace.read(&path).unwrap_or_default()), "go 1.");
        match wanted.zip(minor(&installed.unwrap_or_default(), "go1.")) {
            Some((wanted, installed)) if wanted > installed => Err(Stop::NotRun(format!(
                "{path} asks for Go 1.{wanted}, and does not build with your Go 1.{installed}. \
                 Install a later Go."
            ))),
            _ => Ok(()),
        }
    }

    /// Offline, and with the installed toolchain whichever one `go.mod` asks for.
    fn go(&self, workspace: &Workspace<'_>, words: &[&str]) -> Command {
        let modules = download::cache_folder(workspace, &self.root);
        Command::new(["go"])
            .args(words.iter().copied())
            .folder(&self.folder)
            .env("GOTOOLCHAIN", "local")
            .env("GOPROXY", "off")
            .env("GOMODCACHE", modules.to_string_lossy())
            .env("GOWORK", if self.has_work_file(workspace) { "" } else { "off" })
    }

    /// The packages to test, and the flags that choose among their tests.
    fn selection(&self, workspace: &Workspace<'_>, pick: Pick<'_>) -> (Vec<String>, Vec<String>) {
        let mut filter = Vec::new();
        let files: Vec<&String> = match pick {
            Pick::All | Pick::AllBut(_) => return (vec!["./...".to_owned()], filter),
            Pick::Files(files) => files.iter().collect(),
            Pick::Tests(ids) => {
                let functions = ids.iter().map(|it| it.suites.first().unwrap_or(&it.title));
                let functions: BTreeSet<String> = functions.map(|it| regex::escape(it)).collect();
                if !functions.contains("") {
                    filter.push(format!("-run=^({})$", Vec::from_iter(functions).join("|")));
                }
                ids.iter().map(|it| &it.file).collect()
            }
        };
        let is_own = |file: &&String| {
            let has_module = |it: &&str| workspace.exists(layout::join(it, "go.mod"));
            let module = layout::upwards(layout::parent(file)).find(has_module);
            workspace.exists(file) && module == Some(&self.folder)
        };
        let pattern = |file: &String| {
            format!("./{}", layout::parent(file)[self.folder.len()..].trim_start_matches('/'))
        };
        let patterns: BTreeSet<String> = files.into_iter().filter(is_own).map(pattern).collect();
        (patterns.into_iter().collect(), filter)
    }

    fn test(
        &self,
        workspace: &Workspace<'_>,
        packages: &[&Package],
        filter: &[String],
        coverage: bool,
    ) -> Result<Results> {
        let Some(first) = packages.first() else { return Ok(Results::default()) };
        // Go's own limit comes first where it can, as it names the test that hangs.
        let limit = format!("-timeout={}ms", workspace.timeout().as_millis() * 9 / 10);
        let mut command = self.go(workspace, &["test", "-json", "-count=1", &limit]).args(filter);
        let profile = workspace.out("go.cover");
        if coverage {
            workspace.remove(&profile)?;
            let flag = format!("-coverprofile={}", profile.display());
            command = command.args([&flag, "-coverpkg=./..."]);
        }
        let command = command.args(packages.iter().map(|it| &it.import_path)).access(Access::Tests);
        let mut stream = Stream::new(workspace, &self.folder, packages);
        let finished = workspace.stream(&command, &mut |line| {
            if let Line::Output(text) = line {
                stream.line(text);
            }
        })?;
        let mut results = stream.finish(finished.ending)?;
        // A package that crashed wrote no counts, so its lines would read as never run.
        if coverage && results.cut_short.is_none() {
            results.coverage = profile::read(workspace, &profile, &first.module.path, &self.folder);
        }
        Ok(results)
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_work_file_uses_a_module_only_where_it_says_so(
        noise in "((go 1\\.22|// use \\./api|replace a => \\./api|use \\./apié|[()\"é/ ]{0,6})\r?\n){0,5}",
        directive in "use (\\./api|\"\\./api/\"|\\(\r?\n\t\\./web\n\tapi // ours\n\\))\r?\n",
    ) {
        let uses = |text: &str| {
            work_file_uses(&crate::tests::Files::of(&[("go/go.work", text)]), "go", "go/api")
        };
        proptest::prop_assert!(!uses(&noise) && uses(&(noise + &directive)));
    }
}
