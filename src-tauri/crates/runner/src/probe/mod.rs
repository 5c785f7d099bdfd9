//! Starts the engines in `drivers/probe`, which look for inputs on which two checkouts differ.

mod protocol;

use std::{collections::BTreeSet, time::Duration};

use localdost_domain::{Reproducer, Snapshot, can_probe, extension};
use serde_json::json;

pub use self::protocol::*;
use crate::{
    Command, Ending, Result, Sides, Workspace,
    suites::{node, python},
};

/// The same change gets the same search.
const SEED: u32 = 1;
/// For an engine to start, and to end its workers.
const GRACE: Duration = Duration::from_secs(3);
const LARGEST_ANSWER: usize = 8 << 20;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Engine {
    /// With the folder of the project, as each has its own packages.
    Python(String),
    Node,
}

impl Engine {
    /// For each path, the engine that can run it.
    pub fn for_each(paths: &[&str], files: &dyn Snapshot) -> Vec<Option<Self>> {
        let python = std::cell::LazyCell::new(|| python::projects(files));
        let engine = |path: &&str| match extension(path) {
            "py" => Some(Self::Python(python::project_of(path, &python))),
            _ => Self::Node.reads(path).then_some(Self::Node),
        };
        paths.iter().map(engine).collect()
    }

    pub fn reads(&self, path: &str) -> bool {
        match self {
            Self::Python(_) => extension(path) == "py",
            Self::Node => can_probe(path) && extension(path) != "py",
        }
    }

    pub fn language(&self) -> &'static str {
        match self {
            Self::Python(_) => "Python",
            Self::Node => "JavaScript",
        }
    }

    /// Adds what `paths` need to a checkout, where its tests have not. It settles for less when
    /// packages fail to install, and returns why some are missing.
    pub fn prepare(
        &self,
        workspace: &mut Workspace<'_>,
        sides: &Sides<'_>,
        paths: &[String],
    ) -> Result<Vec<String>> {
        match self {
            Self::Python(folder) => python::prepare_for_probes(workspace, sides, folder),
            Self::Node => node::prepare_for_probes(workspace, sides, paths),
        }
    }

    /// Installs the engine's own tools, once for each machine, and shows them to `head`.
    pub fn tools(&self, head: &mut Workspace<'_>) -> Result<Option<String>> {
        let Self::Node = self else { return Ok(None) };
        let folder = node::probe_tools(head.lab)?;
        head.show(&folder);
        Ok(Some(folder.to_string_lossy().into_owned()))
    }

    /// Runs with both checkouts in one sandbox. What it found before it was cut off counts.
    pub fn search(
        &self,
        [head, base]: [&Workspace<'_>; 2],
        job: &Job,
        tools: Option<&str>,
        time: Duration,
    ) -> Result<Findings> {
        let [job_file, out, work] =
            ["job.json", "found.json", "work"].map(|it| head.out("probe").join(it));
        head.remove(head.out("probe"))?;
        head.make_folder(&work)?;
        let request = json!({
            "baseDir": base.root(),
            "headDir": head.root(),
            "workDir": work,
            "toolsDir": tools,
            "out": out,
            "seed": SEED,
            "seconds": time.as_secs_f64(),
            "workers": std::thread::available_parallelism().map_or(1, usize::from),
            "files": job.files,
            "moves": job.moves,
            "tests": job.tests,
            "changedTests": job.changed_tests,
            "suggestions": job.suggestions,
        });
        head.write(&job_file, request.to_string().as_bytes())?;
        let main = match self {
            Self::Python(_) => "probe/python/main.py",
            Self::Node => "probe/node/main.mjs",
        };
        let words = [self.program(head), head.lab.driver(main), job_file.to_string_lossy().into()];
        let finished = head.run_beside(base, &Command::new(words).timeout(time + GRACE))?;
        let answer = head.read(&out).filter(|it| it.len() <= LARGEST_ANSWER);
        let found = answer.and_then(|it| {
            let text = base.relative(&head.relative(&String::from_utf8_lossy(&it)));
            serde_json::from_str::<Findings>(&text).ok()
        });
        let found = found.unwrap_or_default();
        if found.finished {
            return Ok(found);
        }
        let ran_out_of_time = matches!(finished.ending, Ending::TimedOut(_));
        let cut_short = if ran_out_of_time {
            "The time ran out before the search ended.".to_owned()
        } else {
            finished.explain(&format!("The search in {}", self.language()))
        };
        Ok(Findings { ran_out_of_time, cut_short: Some(cut_short), ..found })
    }

    /// What a reproducer prints in a fresh process. `None` when it does not end well.
    pub fn reproduce(
        &self,
        workspace: &Workspace<'_>,
        reproducer: &Reproducer,
        limit: Duration,
    ) -> Result<Option<String>> {
        let Reproducer { file_name, source, command } = reproducer;
        if !self.can_run(reproducer) || workspace.exists(file_name) {
            return Ok(None);
        }
        workspace.write(file_name, source.as_bytes())?;
        let quiet = Command::shell(r#"exec "$@" 2>/dev/null"#).timeout(limit);
        let quiet = quiet.args(["sh".to_owned(), self.program(workspace)]).args(&command[1..]);
        let finished = workspace.stream(&quiet, &mut |_| {});
        workspace.remove(file_name)?;
        let finished = finished?;
        Ok(finished.succeeded().then(|| finished.output.trim_end_matches('\n').to_owned()))
    }

    /// The repo's code runs beside the engine, so it could forge a command for people to run.
    fn can_run(&self, Reproducer { file_name, command, .. }: &Reproducer) -> bool {
        let is_plain = |word: &str| {
            (1..=100).contains(&word.len())
                && word.chars().all(|it| it.is_ascii_alphanumeric() || "._-=".contains(it))
        };
        let programs = match self {
            Self::Python(_) => BTreeSet::from(["python", "python3"]),
            Self::Node => BTreeSet::from(["node"]),
        };
        matches!(&command[..], [program, .., last] if programs.contains(&**program) && last == file_name)
            && command.iter().all(|word| is_plain(word))
            && !file_name.starts_with('-')
            && self.reads(file_name)
    }

    fn program(&self, workspace: &Workspace<'_>) -> String {
        match self {
            Self::Python(folder) => python::interpreter(workspace, folder),
            Self::Node => "node".to_owned(),
        }
    }
}

#[test]
fn a_reproducer_is_one_file_in_the_root_run_by_the_interpreter() {
    let can_run = |file_name: &str, command: &str| {
        let command = command.split(' ').map(str::to_owned).collect();
        Engine::Node.can_run(&Reproducer {
            file_name: file_name.into(),
            source: "".into(),
            command,
        })
    };
    assert!(can_run("try.mjs", "node --no-warnings try.mjs"));
    assert!(!can_run("try.mjs", "sh try.mjs"));
    assert!(!can_run("try.mjs", "node other.mjs"));
    assert!(!can_run("../try.mjs", "node ../try.mjs"));
    assert!(!can_run("try.mjs", "node a;b try.mjs"));
}
