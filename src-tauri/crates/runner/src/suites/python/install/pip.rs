//! Installs requirements into the cache. `download.py` keeps pip from running any package's code.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

use localdost_domain::words::shorten;
use serde_json::json;

use super::{Interpreter, Needs, Registry, needs::Attempt, source_build};
use crate::{Command, Ending, Finished, Lab, Result, Stop, Workspace};

/// Dates are rounded up to this, so that the commits of some weeks share one install.
const PERIOD_SECONDS: i64 = 30 * 86_400;
const OLD_AFTER_SECONDS: i64 = 3 * PERIOD_SECONDS;
/// The first that can leave out later uploads.
const PIP_WITH_DATES: &str = "pip>=26.0,<27";
/// What `download.py` returns when it has unpacked a source archive.
const NEEDS_BUILD: Ending = Ending::Exited(75);
/// Marks a cache entry that stands in for a version which the registry did not have.
const UNPUBLISHED: &str = "unpublished";
const NO_SUCH_VERSION: &str = "No matching distribution found for ";
const MOST_SOURCE_BUILDS: usize = 12;
const OPTIONS: &str = "--prefer-binary --no-build-isolation --no-cache-dir --no-input \
    --disable-pip-version-check --progress-bar=off --no-warn-conflicts --no-warn-script-location";

pub struct Pip<'a> {
    pub lab: &'a Lab<'a>,
    pub python: &'a Interpreter,
    registry: &'a Registry,
    /// When the commit was made, if that is long ago.
    old_date: Option<i64>,
    now: i64,
}

#[derive(Debug, Clone)]
pub struct Installed {
    pub packages: PathBuf,
    /// Whether nothing in it is much newer than the commit.
    pub is_of_its_time: bool,
    pub notes: Vec<String>,
}

/// Where the install of one [`Attempt`] stopped.
enum Failed {
    /// Other requirements might do.
    Requirements(String),
    /// Nothing would do now, so no fallback may go into the cache.
    Registry(String),
}

impl<'a> Pip<'a> {
    pub fn new(
        lab: &'a Lab<'a>,
        python: &'a Interpreter,
        registry: &'a Registry,
        date: Option<i64>,
    ) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as i64;
        let old_date = date.filter(|it| *it < now - OLD_AFTER_SECONDS);
        Self { lab, python, registry, old_date, now }
    }

    pub fn is_for_old_commit(&self) -> bool {
        self.old_date.is_some()
    }

    /// Nothing uploaded later is taken. Versions from before the Python itself would not work.
    fn cutoff(&self) -> Option<i64> {
        let date = self.old_date?.max(self.python.well_supported_since());
        Some((date / PERIOD_SECONDS + 1) * PERIOD_SECONDS).filter(|it| *it < self.now)
    }

    pub fn install(&self, needs: &Needs) -> Result<Installed> {
        let attempts = needs.attempts();
        let period = self.cutoff().ok_or(self.now / PERIOD_SECONDS);
        let key = format!("{attempts:?} {:?} {period:?}", needs.own);
        let mut is_cached = true;
        let mut entry = self.cached(&key, |workspace| {
            is_cached = false;
            self.fill(workspace, &attempts, &needs.own)
        })?;
        // What the registry lacked then may have been published since.
        if is_cached && entry.join(UNPUBLISHED).exists() {
            let as_asked =
                |workspace: &mut Workspace<'_>| self.fill(workspace, &attempts[..1], &needs.own);
            match self.cached(&format!("as asked {key}"), as_asked) {
                Err(Stop::NotRun(_)) => {}
                installed => entry = installed?,
            }
        }
        let notes = fs::read_to_string(entry.join("notes")).unwrap_or_default();
        Ok(Installed {
            packages: entry.join("packages"),
            is_of_its_time: entry.join("dated").exists()
                && self.old_date >= Some(self.python.well_supported_since()),
            notes: notes.lines().map(str::to_owned).collect(),
        })
    }

    /// Today's wheels of our own choice, or of a build's.
    pub fn tools(&self, requirements: &[String]) -> Result<PathBuf> {
        let attempt =
            Attempt { requirements: requirements.iter().cloned().collect(), ..Attempt::default() };
        let entry = self.cached(&format!("tools {attempt:?}"), |workspace| {
            let only_wheels = ["--only-binary=:all:".to_owned()];
            let finished = self.run(workspace, &attempt, &[], None, &only_wheels, &[])?;
            finished.or_stop("pip install").map(drop)
        })?;
        Ok(entry.join("packages"))
    }

    fn cached(
        &self,
        key: &str,
        fill: impl FnOnce(&mut Workspace<'_>) -> Result<()>,
    ) -> Result<PathBuf> {
        let registry = self.registry.key();
        let key = [key, &self.python.identity, &registry].map(str::as_bytes);
        self.lab.cached("python", &key, |workspace| {
            workspace.use_tool(&self.python.name)?;
            fill(workspace)
        })
    }

    fn fill(
        &self,
        workspace: &mut Workspace<'_>,
        attempts: &[Attempt],
        own: &[String],
    ) -> Result<()> {
        let dated = self.dated(workspace)?;
        let mut first_cause = None;
        for attempt in attempts {
            for dated in dated.iter().map(Some).chain([None]) {
                match self.attempt(workspace, attempt, own, dated)? {
                    Some(Failed::Registry(cause)) => {
                        let next = "Check the network, and pip's index and proxy settings.";
                        return Err(Stop::NotRun(format!("{cause} {next}")));
                    }
                    Some(Failed::Requirements(cause)) if dated.is_none() => {
                        first_cause.get_or_insert(cause);
                    }
                    Some(Failed::Requirements(_)) => {}
                    None => {
                        if let Some((cause, other)) = first_cause.zip(attempt.settles_for) {
                            let note = format!("{cause} So the tests ran with {other}.");
                            workspace.write("notes", note.as_bytes())?;
                            if cause.contains(NO_SUCH_VERSION) {
                                workspace.write(UNPUBLISHED, b"")?;
                            }
                        }
                        return dated.map_or(Ok(()), |_| workspace.write("dated", b""));
                    }
                }
            }
        }
        Err(Stop::NotRun(format!(
            "{} Check that the project's requirements install on Python 3.{}.",
            first_cause.unwrap_or_default(),
            self.python.minor
        )))
    }

    /// A pip that can install as of the cutoff, and the option that tells it to.
    fn dated(&self, workspace: &mut Workspace<'_>) -> Result<Option<(PathBuf, String)>> {
        let cutoff = self.cutoff().and_then(|it| jiff::Timestamp::from_second(it).ok());
        let Some(cutoff) = cutoff.filter(|_| self.python.minor > 8) else { return Ok(None) };
        let pip = match self.tools(&[PIP_WITH_DATES.to_owned()]) {
            Err(Stop::NotRun(_)) => return Ok(None),
            other => other?,
        };
        workspace.show(&pip);
        Ok(Some((pip, format!("--uploaded-prior-to={cutoff}"))))
    }

    /// Builds each source archive that pip asks for, and tries again with its wheel.
    fn attempt(
        &self,
        workspace: &Workspace<'_>,
        attempt: &Attempt,
        own: &[String],
        dated: Option<&(PathBuf, String)>,
    ) -> Result<Option<Failed>> {
        let (pip, options) = (dated.map(|it| &*it.0), Vec::from_iter(dated.map(|it| it.1.clone())));
        let mut wheels = Vec::new();
        while wheels.len() <= MOST_SOURCE_BUILDS {
            let finished = self.run(workspace, attempt, own, pip, &options, &wheels)?;
            if finished.ending != NEEDS_BUILD {
                return Ok((!finished.succeeded()).then(|| failure_of(&finished)));
            }
            match source_build::wheel_of(self, workspace, &workspace.out("source")) {
                Ok(built) if wheels.contains(&built) => break,
                Ok(built) => wheels.push(built),
                Err(Stop::NotRun(cause)) => return Ok(Some(Failed::Requirements(cause))),
                Err(stop) => return Err(stop),
            }
        }
        Ok(Some(Failed::Requirements("pip kept asking for packages that have no wheel.".into())))
    }

    fn run(
        &self,
        workspace: &Workspace<'_>,
        attempt: &Attempt,
        own: &[String],
        pip: Option<&Path>,
        options: &[String],
        wheels: &[PathBuf],
    ) -> Result<Finished> {
        let [request_file, constraints, source] =
            ["request.json", "constraints.txt", "source"].map(|it| workspace.out(it));
        workspace.remove(&source)?;
        workspace.remove("packages")?;
        workspace.make_folder("packages")?;
        if attempt.requirements.is_empty() {
            return Ok(Finished { ending: Ending::Exited(0), output: String::new() });
        }
        let lines: String = attempt.constraints.iter().flat_map(|it| [it, "\n"]).collect();
        workspace.write(&constraints, lines.as_bytes())?;
        let mut arguments: Vec<String> = OPTIONS.split_whitespace().map(str::to_owned).collect();
        arguments.extend(options.iter().cloned());
        arguments.extend(wheels.iter().map(|it| format!("--find-links={}", it.display())));
        arguments.push(format!("--constraint={}", constraints.display()));
        arguments.extend(attempt.requirements.iter().cloned());
        let request = json!({
            "target": workspace.root().join("packages"),
            "source": source,
            "pip": pip,
            "own": own,
            "arguments": arguments,
        });
        workspace.write(&request_file, request.to_string().as_bytes())?;
        let driver = self.lab.driver("python/download.py");
        let command = Command::new([&self.python.name, "-I", &driver]);
        let command =
            command.args([request_file.to_string_lossy()]).env("PIP_ROOT_USER_ACTION", "ignore");
        workspace.run(&self.registry.grant(command, wheels))
    }
}

fn failure_of(finished: &Finished) -> Failed {
    let output = &finished.output;
    let signs =
        ["Retrying (Retry(total=0", "Could not fetch URL", "HTTP error", "OSError", "has no pip"];
    if let Some(sign) = output.lines().find(|line| signs.iter().any(|sign| line.contains(sign))) {
        let sign = shorten(sign.trim().trim_end_matches('.'), 240);
        return Failed::Registry(format!("pip install failed: {sign}."));
    }
    if !matches!(finished.ending, Ending::Exited(_)) {
        return Failed::Registry(finished.explain("pip install"));
    }
    let mut errors = output.lines().filter_map(|line| line.strip_prefix("ERROR: "));
    let named =
        errors.find(|line| line.starts_with(NO_SUCH_VERSION) || line.starts_with("Cannot install"));
    let Some(line) = named else { return Failed::Requirements(finished.explain("pip install")) };
    Failed::Requirements(match line.strip_prefix(NO_SUCH_VERSION) {
        Some(wanted) if needs_another_python(wanted, output) => {
            format!("{} needs another version of Python than this one.", shorten(wanted, 240))
        }
        _ => format!("pip install failed: {}.", shorten(line.trim_end_matches('.'), 240)),
    })
}

/// pip says of such a version too that it does not exist, after listing it as ignored.
fn needs_another_python(requirement: &str, output: &str) -> bool {
    const IGNORED: &str = "Ignored the following versions that require a different python version:";
    let Some((_, ignored)) = output.lines().find_map(|line| line.split_once(IGNORED)) else {
        return false;
    };
    let bounds = requirement.split(['=', '<', '>', '~', '!', ',']).skip(1);
    let mut bounds = bounds.map(|bound| bound.trim_end_matches(".*")).filter(|it| !it.is_empty());
    let is_pinned = requirement.contains("==");
    !is_pinned || bounds.any(|version| ignored.contains(&format!(" {version}")))
}

#[test]
fn a_version_for_a_later_python_is_told_from_one_that_does_not_exist() {
    let cause = |wanted: &str| {
        let output = format!(
            "ERROR: Ignored the following versions that require a different python version: 6.0 \
             Requires-Python >=3.12\nERROR: {NO_SUCH_VERSION}{wanted}\n"
        );
        match failure_of(&Finished { ending: Ending::Exited(1), output }) {
            Failed::Requirements(cause) | Failed::Registry(cause) => cause,
        }
    };
    assert_eq!(cause("Django==6.0"), "Django==6.0 needs another version of Python than this one.");
    assert!(cause("Django==4.99").contains(NO_SUCH_VERSION));
}
