//! Reads what one Cargo command prints: the compiler's messages, then each test program's output.

use std::collections::{BTreeMap, HashMap};

use localdost_domain::file_name;
use serde::Deserialize;

use super::{
    FRAMEWORK,
    harness::Harness,
    selection::{Kind, Selection},
    targets::{Package, Target, Targets},
};
use crate::{
    Case, Ending, Failure, Fault, Finished, Result, Stop, TestId, Workspace, output::Ends,
    suites::layout,
};

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Notice {
    CompilerArtifact {
        target: Target,
        profile: Profile,
        executable: Option<String>,
    },
    CompilerMessage {
        package_id: String,
        target: Target,
        message: Diagnostic,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    rendered: Option<String>,
}

struct CompileError {
    package_id: String,
    /// The target's root file.
    root: String,
    failure: Failure,
}

pub(super) struct Stream<'a> {
    workspace: &'a Workspace<'a>,
    targets: &'a Targets,
    /// The root file of each test program, by the program's name.
    programs: HashMap<String, String>,
    errors: Vec<CompileError>,
    harness: Option<Harness<'a>>,
    cases: Vec<Case>,
    gap: Option<String>,
    plain: Ends,
}

pub(super) struct Outcome<'a> {
    workspace: &'a Workspace<'a>,
    programs: HashMap<String, String>,
    errors: Vec<CompileError>,
    pub cases: Vec<Case>,
    /// A sentence, if some tests have no result.
    pub gap: Option<String>,
    pub finished: Finished,
}

impl<'a> Stream<'a> {
    pub fn new(workspace: &'a Workspace<'a>, targets: &'a Targets) -> Self {
        let (programs, errors, harness, cases, gap, plain) = Default::default();
        Self { workspace, targets, programs, errors, harness, cases, gap, plain }
    }

    pub fn line(&mut self, line: &str) {
        if self.harness.is_none() && line.starts_with("{\"reason\":") {
            return self.message(serde_json::from_str(line).unwrap_or(Notice::Other));
        }
        self.workspace.log(line);
        self.plain.push(line);
        let is_quoted = self.harness.as_ref().is_some_and(Harness::is_quoting);
        if let Some(next) = self.announced(line).filter(|_| !is_quoted) {
            self.end_program(None);
            self.harness = Some(next);
        } else if let Some(harness) = &mut self.harness {
            harness.line(line);
        }
    }

    fn root_of(&self, target: &Target) -> String {
        layout::join("", &self.workspace.relative(&target.src_path))
    }

    fn message(&mut self, message: Notice) {
        match message {
            Notice::CompilerArtifact { target, profile, executable: Some(path) }
                if profile.test =>
            {
                self.programs.insert(file_name(&path).to_owned(), self.root_of(&target));
            }
            Notice::CompilerMessage { package_id, target, message } => {
                let text = message.rendered.unwrap_or_default();
                if message.level.starts_with("error") {
                    text.lines().for_each(|line| self.workspace.log(line));
                    let failure = Failure::from_text(Fault::Load, &message.message, &text);
                    let root = self.root_of(&target);
                    self.errors.push(CompileError { package_id, root, failure });
                }
            }
            _ => {}
        }
    }

    fn announced(&self, line: &str) -> Option<Harness<'a>> {
        let root = if let Some(name) = line.strip_prefix("   Doc-tests ") {
            let mut all = self.targets.packages.iter().flat_map(|it| &it.targets);
            &all.find(|it| it.doctest && it.name.replace('-', "_") == name.replace('-', "_"))?
                .src_path
        } else {
            let program = line.strip_prefix("     Running ")?.strip_suffix(')')?;
            self.programs.get(file_name(program))?
        };
        let is_docs = line.starts_with("   Doc");
        Some(Harness::new(self.workspace, &self.targets.folder, root, is_docs))
    }

    fn end_program(&mut self, killed: Option<&Finished>) {
        if let Some((cases, gap)) = self.harness.take().map(|it| it.finish(killed)) {
            self.cases.extend(cases);
            self.gap = self.gap.take().or(gap);
        }
    }

    pub fn finish(mut self, ending: Ending) -> Outcome<'a> {
        let output = self.workspace.relative(&std::mem::take(&mut self.plain).into_text());
        let finished = Finished { ending, output };
        let is_killed = !matches!(ending, Ending::Exited(0..128));
        self.end_program(is_killed.then_some(&finished));
        let Self { workspace, programs, errors, cases, mut gap, .. } = self;
        if is_killed || (!finished.succeeded() && cases.iter().all(|it| it.failure.is_none())) {
            gap = Some(finished.explain(FRAMEWORK));
        }
        Outcome { workspace, programs, errors, cases, gap, finished }
    }
}

impl Outcome<'_> {
    /// After a build: a case for each target that did not compile, and the flags of the commands
    /// that test the others. `cargo test` would stop at the first error.
    pub fn sort_out(&self, selection: &Selection<'_>) -> Result<(Vec<Case>, Vec<Vec<String>>)> {
        if self.finished.succeeded() {
            return Ok((Vec::new(), vec![selection.test_flags()]));
        }
        let first = self.first_error()?;
        let is_built = |it: &Target| self.programs.values().any(|root| *root == it.src_path);
        let (mut sound, broken): (Vec<_>, Vec<_>) =
            selection.targets.iter().copied().partition(|it| is_built(it.1));
        let failed = |(package, target): (&Package, &Target)| {
            let near = self.errors.iter().find(|it| it.package_id == package.id);
            let is_expected = target.test && target.required_features.is_empty();
            is_expected.then(|| (target.src_path.clone(), near.unwrap_or(first)))
        };
        // A target's own first error outweighs the one that kept it from being compiled.
        let own = self.errors.iter().rev().map(|it| (it.root.clone(), it));
        let causes: BTreeMap<_, _> = broken.into_iter().filter_map(failed).chain(own).collect();
        let case = |(file, error): (String, &CompileError)| {
            let failure = error.failure.clone().tidied(self.workspace);
            Case::failed(TestId { file, ..TestId::default() }, failure)
        };
        let broken = causes.into_iter().map(case).collect();
        // These are selected by `--tests`, which would meet the error again.
        sound.retain(|it| it.1.required_features.is_empty());
        let mut commands = Vec::new();
        for own in sound.chunk_by(|one, other| one.0.id == other.0.id) {
            if selection.kind != Kind::DocTests {
                commands.push(selection.narrowed(Kind::Targets, own.to_vec()).test_flags());
            }
            if selection.kind != Kind::Targets && own.iter().any(|it| it.1.doctest) {
                commands.push(selection.narrowed(Kind::DocTests, own.to_vec()).test_flags());
            }
        }
        Ok((broken, commands))
    }

    /// An error that is not in the repo's own code means that the tests could not run here.
    fn first_error(&self) -> Result<&CompileError> {
        let is_machine = |it: &&CompileError| {
            !it.package_id.starts_with("path+") || it.failure.message.starts_with("linker `")
        };
        let reason = match (self.errors.iter().find(is_machine), self.errors.first()) {
            (None, Some(first)) if matches!(self.finished.ending, Ending::Exited(_)) => {
                return Ok(first);
            }
            (Some(error), _) => {
                format!("{} does not build here: {}.", error.package_id, error.failure.message)
            }
            _ => self.finished.explain("cargo build"),
        };
        let reason = self.workspace.relative(&reason);
        Err(Stop::NotRun(format!("{reason} Check that cargo test works on this machine.")))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        Sandbox,
        tests::{Files, World, checkout},
    };

    const TARGET: &str =
        r#"{"name":"a","kind":["lib"],"src_path":"src/lib.rs","test":true,"doctest":true}"#;
    const LINE: &str = concat!(
        r"   Doc-tests [aé]?|     Running (unittests \(deps/a-1\)|é?\)?)|running [0-2] tests|",
        r#"test a \.\.\. (ok|FAILED)?|test result: ok|\{"reason":("compiler-message"\}|é)?|\PC{0,9}"#
    );

    proptest! {
        #[test]
        fn a_failed_command_is_never_a_clean_result(lines in prop::collection::vec(LINE, 0..16)) {
            let world = World::new();
            let lab = world.lab_in(Sandbox::None);
            let workspace = checkout(&lab, &Files::of(&[("src/lib.rs", "")]));
            let packages = format!(r#"{{"packages":[{{"id":"a","manifest_path":"","targets":[{TARGET}]}}]}}"#);
            let targets = serde_json::from_str(&packages).unwrap();
            let mut stream = Stream::new(&workspace, &targets);
            stream.line(&format!(
                r#"{{"reason":"compiler-artifact","target":{TARGET},"profile":{{"test":true}},"executable":"a-1"}}"#
            ));
            lines.iter().for_each(|it| stream.line(it));
            let Outcome { cases, gap, .. } = stream.finish(Ending::Exited(101));
            prop_assert!(gap.is_some() || cases.iter().any(|it| it.failure.is_some()));
        }
    }
}
