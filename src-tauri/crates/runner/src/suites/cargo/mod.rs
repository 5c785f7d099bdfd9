//! `cargo test`, one suite for each workspace.

mod detect;
mod download;
mod harness;
mod modules;
mod selection;
mod stream;
mod targets;

use localdost_domain::file_name;

pub(super) use self::detect::detect;
use self::{selection::Selection, stream::Stream, targets::Targets};
use super::{Pick, Sides, Suite, layout};
use crate::{Access, Command, Line, Result, Results, Status, Stop, Workspace};

const FRAMEWORK: &str = "cargo test";
const CONFIGS: [&str; 2] = [".cargo/config", ".cargo/config.toml"];

struct Crates {
    folder: String,
    /// The folders of its packages.
    members: Vec<String>,
    test_files: Vec<String>,
}

pub(super) fn without_tests(folder: &str) -> Box<dyn Suite> {
    Box::new(Crates { folder: folder.into(), members: vec![folder.into()], test_files: Vec::new() })
}

impl Suite for Crates {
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
        let mut folders = self.members.iter().chain([&self.folder]);
        let is_manifest = matches!(file_name(path), "Cargo.toml" | "Cargo.lock" | "build.rs");
        (is_manifest && folders.any(|it| it == layout::parent(path)))
            || self.config_files().any(|it| it == path)
    }

    fn prepare(&self, workspace: &mut Workspace<'_>, sides: &Sides<'_>) -> Result<Vec<String>> {
        for tool in ["cargo", "rustc", "rustdoc"] {
            workspace.use_tool(tool)?;
        }
        download::provide(self, workspace, sides)?;
        let names = ["rust-toolchain.toml", "rust-toolchain"];
        let pins =
            layout::upwards(&self.folder).flat_map(|it| names.map(|name| layout::join(it, name)));
        let note = |pin| format!("The tests ran with your default Rust, whatever {pin} asks for.");
        Ok(pins.filter(|it| sides.own.blob_id(it).is_some()).take(1).map(note).collect())
    }

    /// Coverage needs LLVM tools that a Rust toolchain lacks by default, so there is none.
    fn run(&self, workspace: &Workspace<'_>, pick: Pick<'_>, _coverage: bool) -> Result<Results> {
        let targets = Targets::ask(self, workspace)?;
        let mut results = Results::default();
        for selection in selection::of(workspace, &targets, pick) {
            self.test(workspace, &targets, &selection, &mut results)?;
        }
        // A library and a program may compile the same file, and so run its tests twice.
        results.cases.sort_by_key(|it| (it.id.clone(), it.status != Status::Failed));
        results.cases.dedup_by(|later, first| later.id == first.id);
        Ok(results)
    }
}

impl Crates {
    /// The nearest first.
    fn config_files(&self) -> impl Iterator<Item = String> {
        layout::upwards(&self.folder).flat_map(|it| CONFIGS.map(|name| layout::join(it, name)))
    }

    fn cargo(&self, workspace: &Workspace<'_>, verb: &str) -> Command {
        let home = download::cargo_home(workspace, &self.folder);
        // As a flag, it also outweighs a mirror that the repo's own settings name.
        let config = home.join("config.toml");
        Command::new(["cargo", verb, "--offline", "--config", &config.to_string_lossy()])
            .folder(&self.folder)
            .env("CARGO_HOME", home.to_string_lossy())
            .env("CARGO_TERM_QUIET", "false")
            .env("CARGO_TERM_VERBOSE", "false")
            .env("RUST_TEST_NOCAPTURE", "0")
    }

    fn test(
        &self,
        workspace: &Workspace<'_>,
        targets: &Targets,
        selection: &Selection<'_>,
        results: &mut Results,
    ) -> Result<()> {
        let read = |command: Command| -> Result<_> {
            let mut stream = Stream::new(workspace, targets);
            let finished = workspace.stream(&command, &mut |line| {
                if let Line::Output(text) = line {
                    stream.line(text);
                }
            })?;
            Ok(stream.finish(finished.ending))
        };
        let cargo = |verb| self.cargo(workspace, verb).args(["--message-format=json"]);
        // Build scripts and macros run here, where there is never a network.
        let build = cargo("build").args(["--profile=test", "--keep-going"]);
        let built = read(build.args(selection.build_flags()))?;
        let (broken, sound) = built.sort_out(selection)?;
        for case in broken {
            workspace.lab.observer.case(&case);
            results.cases.push(case);
        }
        for flags in sound {
            let command = cargo("test").args(["--no-fail-fast"]).args(flags).access(Access::Tests);
            let mut ran = read(command)?;
            if ran.cases.is_empty() && results.cases.is_empty() && !ran.finished.succeeded() {
                return Err(Stop::NotRun(ran.finished.explain(FRAMEWORK)));
            }
            results.cases.append(&mut ran.cases);
            results.cut_short = results.cut_short.take().or(ran.gap);
        }
        Ok(())
    }
}
