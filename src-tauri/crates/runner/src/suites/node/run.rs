//! Calls a framework with our reporter, on the files and tests that were picked.

use std::collections::{BTreeSet, HashMap};

use localdost_domain::FileClass;
use serde_json::json;

use super::{
    NodeSuite, Target, command_for,
    framework::Framework,
    package::{join, upwards},
    playwright,
    scripts::Step,
    shell::{self, Word},
};
use crate::{
    Access, Command, Coverage, Pick, Result, Results, Status, Stop, TestId, Workspace, formats,
    run_with_events,
};

/// Beyond these, a command line would grow too long, so more runs than was picked.
const MOST_NAMED_FILES: usize = 400;
const LONGEST_TITLE_PATTERN: usize = 20_000;

/// What one call is asked for.
#[derive(Clone, Copy, Default)]
pub struct Job<'j> {
    /// From the repo's root. `None` for all.
    pub files: Option<&'j [String]>,
    /// Files that need not run. A framework that cannot leave them out runs them.
    pub except: &'j [String],
    /// A pattern for the tests' own names.
    pub titles: Option<&'j str>,
    pub coverage: bool,
}

pub fn run(
    workspace: &Workspace<'_>,
    suite: &NodeSuite,
    pick: Pick<'_>,
    coverage: bool,
) -> Result<Results> {
    let (picked, tests): (Option<BTreeSet<&String>>, &[TestId]) = match pick {
        Pick::All | Pick::AllBut(_) => (None, &[]),
        Pick::Files(files) => (Some(files.iter().collect()), &[]),
        Pick::Tests(tests) => (Some(tests.iter().map(|it| &it.file).collect()), tests),
    };
    // A fault of the build, or one outside any test, has no file of tests to narrow the run to.
    let is_narrow =
        tests.iter().all(|it| suite.targets().iter().any(|target| target.files.contains(&it.file)));
    let picked = picked.filter(|it| is_narrow && it.len() <= MOST_NAMED_FILES);
    let titles = title_pattern(tests);
    let except = match pick {
        Pick::AllBut(files) if files.len() <= MOST_NAMED_FILES => files,
        _ => &[],
    };
    let mut all = Results::default();
    for target in suite.targets() {
        let is_wanted = |file: &&&String| target.files.contains(file) && workspace.exists(file);
        let files: Option<Vec<_>> =
            picked.as_ref().map(|it| it.iter().filter(is_wanted).map(|it| (*it).clone()).collect());
        if files.as_ref().is_some_and(Vec::is_empty) {
            continue;
        }
        let job = Job { files: files.as_deref(), except, titles: titles.as_deref(), coverage };
        let mut results = match run_call(workspace, target, job) {
            Err(Stop::NotRun(_)) if coverage => {
                run_call(workspace, target, Job { coverage: false, ..job })?
            }
            other => other?,
        };
        let is_filtered = |id: &TestId| titles.is_some() && !tests.contains(id);
        results.cases.retain(|it| !(it.status == Status::Skipped && is_filtered(&it.id)));
        results.cases.retain(|it| !suite.left_to_others.contains(&it.id.file));
        merge(&mut all, results, &shell::line(&target.call.start.env));
    }
    Ok(all)
}

fn title_pattern(tests: &[TestId]) -> Option<String> {
    let titles: BTreeSet<_> = tests.iter().map(|it| regex::escape(it.title.trim())).collect();
    // A title that was cleaned or cut is no longer the one that the framework knows.
    let is_exact =
        tests.iter().all(|it| !it.title.is_empty() && !it.title.contains(['…', '<', '/']));
    let pattern = format!("({})", Vec::from_iter(titles).join("|"));
    (!tests.is_empty() && is_exact && pattern.len() < LONGEST_TITLE_PATTERN).then_some(pattern)
}

/// A test that several calls run keeps its worst result.
fn merge(all: &mut Results, results: Results, variables: &str) {
    let rank = |status| {
        [Status::Skipped, Status::Passed, Status::Flaky, Status::Failed]
            .iter()
            .position(|it| *it == status)
    };
    // Tests may share a name. The first of one call then goes with the first of the next.
    let mut earlier: HashMap<TestId, Vec<usize>> = HashMap::new();
    for (at, case) in all.cases.iter().enumerate().rev() {
        earlier.entry(case.id.clone()).or_default().push(at);
    }
    for mut case in results.cases {
        if let Some(failure) = case.failure.as_mut().filter(|_| !variables.is_empty()) {
            failure.detail = format!("With {variables}\n{}", failure.detail);
        }
        match earlier.get_mut(&case.id).and_then(Vec::pop) {
            Some(at) if rank(case.status) > rank(all.cases[at].status) => all.cases[at] = case,
            Some(_) => {}
            None => all.cases.push(case),
        }
    }
    crate::formats::coverage::merge(&mut all.coverage, results.coverage);
    all.cut_short = all.cut_short.take().or(results.cut_short);
    all.passed_commands.extend(results.passed_commands);
}

pub fn run_call(workspace: &Workspace<'_>, target: &Target, job: Job<'_>) -> Result<Results> {
    let folder = workspace.out("node-coverage");
    workspace.remove(&folder)?;
    let mut command = command(workspace, target, job)?;
    let framework = target.call.framework;
    let from_v8 = job.coverage
        && matches!(framework, Framework::Mocha | Framework::Jasmine | Framework::NodeTest);
    if from_v8 {
        command = command.env("NODE_V8_COVERAGE", folder.to_string_lossy());
    }
    let mut results = run_with_events(workspace, &command, framework.name())?;
    if framework == Framework::Playwright {
        return playwright::past_load_faults(workspace, target, job, results);
    }
    if from_v8 {
        let driver = workspace.lab.driver("node/v8-coverage.cjs");
        workspace
            .stream(&Command::new(["node", &driver, &folder.to_string_lossy()]), &mut |_| {})?;
    }
    // After a crash, the lines that the lost tests ran would read as never run.
    if job.coverage && results.cut_short.is_none() {
        results.coverage = read_coverage(workspace, &target.call.start.folder);
    }
    Ok(results)
}

fn read_coverage(workspace: &Workspace<'_>, folder: &str) -> Coverage {
    let report = workspace.read(workspace.out("node-coverage/lcov.info")).unwrap_or_default();
    let files = formats::coverage::parse(&report).unwrap_or_default().into_iter();
    let from_root = |path: &str| {
        if path.starts_with('/') { workspace.relative(path) } else { join(folder, path) }
    };
    let files = files.map(|(path, lines)| (from_root(&path), lines));
    files
        .filter(|(path, _)| FileClass::of(path).is_product_code() && workspace.exists(path))
        .collect()
}

pub fn command(workspace: &Workspace<'_>, target: &Target, job: Job<'_>) -> Result<Command> {
    let call = &target.call;
    let driver = |name: &str| workspace.lab.driver(&format!("node/{name}"));
    let whole = |file: &String| workspace.root().join(file).to_string_lossy().into_owned();
    let reports = workspace.out("node-coverage").to_string_lossy().into_owned();
    let mut files: Option<Vec<_>> = job.files.map(|it| it.iter().map(whole).collect());
    let except: Vec<String> = job.except.iter().map(whole).collect();
    let as_patterns =
        || job.files.map(|it| it.iter().map(|it| format!("/{}$", regex::escape(it))).collect());
    let (mut start, mut flags) = (call.start.clone(), call.flags.clone());
    let mut ours: Vec<String> = Vec::new();
    let mut add = |words: &[&str]| ours.extend(words.iter().map(|it| (*it).to_owned()));
    let filter_titles = |flag: &str, flags: &mut Vec<Vec<Word>>| {
        if let Some(titles) = job.titles {
            let is_filter =
                |it: &str| ["-t", "-g", flag].contains(&it.split('=').next().unwrap_or_default());
            flags.retain(|it| !is_filter(&it[0].text));
            flags.push(vec![Word::literal(&format!("{flag}={titles}"))]);
        }
    };
    let operands: Option<Vec<String>> = match call.framework {
        Framework::Jest => {
            filter_titles("--testNamePattern", &mut flags);
            add(&["--reporters=default", &format!("--reporters={}", driver("jest.cjs"))]);
            add(&["--ci", "--no-bail", "--no-watchman", "--forceExit", "--passWithNoTests"]);
            add(&[&format!("--coverage={}", job.coverage), "--coverageReporters=lcovonly"]);
            add(&[&format!("--coverageDirectory={reports}"), "--coverageThreshold={}"]);
            // Jest runs what matches any pattern, so ours cannot narrow the script's own.
            if except.is_empty() || !call.operands.is_empty() {
                as_patterns()
            } else {
                let escaped: Vec<_> = except.iter().map(|file| regex::escape(file)).collect();
                Some(vec![format!("^(?!({})$)", escaped.join("|"))])
            }
        }
        Framework::Vitest => {
            filter_titles("--testNamePattern", &mut flags);
            start.words.push(Word::literal("run"));
            add(&["--reporter=default", &format!("--reporter={}", driver("vitest.mjs"))]);
            add(&["--passWithNoTests", "--allowOnly"]);
            match vitest_coverage_provider(workspace, &start.folder).filter(|_| job.coverage) {
                Some(provider) => {
                    add(&["--coverage.enabled", &format!("--coverage.provider={provider}")]);
                    add(&["--coverage.reporter=lcovonly", "--coverage.reportOnFailure"]);
                    add(&[&format!("--coverage.reportsDirectory={reports}")]);
                }
                None => add(&["--coverage.enabled=false"]),
            }
            files.clone()
        }
        Framework::Playwright => {
            filter_titles("--grep", &mut flags);
            flags.retain(|it| {
                !["-c", "--config"].contains(&it[0].text.split('=').next().unwrap_or_default())
            });
            add(&[&format!("--config={}", whole(&playwright::write_settings(workspace, target)?))]);
            as_patterns()
        }
        Framework::Mocha => {
            add(&["--require", &driver("mocha.cjs"), "--reporter", "spec"]);
            None
        }
        Framework::Jasmine => {
            let preload = shell::quote(&format!(" --require {:?}", driver("jasmine.cjs")));
            start.env.push(Word {
                raw: format!("NODE_OPTIONS=\"$NODE_OPTIONS\"{preload}"),
                text: String::new(),
            });
            None
        }
        Framework::NodeTest => {
            files.get_or_insert_with(|| {
                let all = target.files.in_checkout(workspace);
                all.iter().map(whole).filter(|file| !except.contains(file)).collect()
            });
            start.words.splice(..0, ["node", &driver("node-test.cjs")].map(Word::literal));
            Some(Vec::new())
        }
    };
    let literal = |words: Vec<String>| words.iter().map(|it| Word::literal(it)).collect();
    let operands = operands.map_or_else(|| call.operands.clone(), literal);
    // The operands come first, as a flag that takes a list would swallow them.
    let words = [start.words, operands, flags.concat(), literal(ours)].concat();
    let job_file = workspace.out("node-job.json");
    let request = json!({ "files": files, "except": except, "titles": job.titles });
    workspace.write(&job_file, request.to_string().as_bytes())?;
    let command = command_for(workspace, &Step { words, ..start }, Access::Tests);
    let command = command.env("LOCALDOST_JOB", job_file.to_string_lossy());
    Ok(if call.framework == Framework::Playwright {
        playwright::with_browser(workspace, command)
    } else {
        command
    })
}

/// Vitest collects coverage only through a further package.
fn vitest_coverage_provider(workspace: &Workspace<'_>, folder: &str) -> Option<&'static str> {
    let manifests = upwards(folder).filter_map(|it| workspace.read(join(it, "package.json")));
    let manifests = String::from_utf8_lossy(&manifests.collect::<Vec<_>>().concat()).into_owned();
    ["v8", "istanbul"]
        .into_iter()
        .find(|it| manifests.contains(&format!("\"@vitest/coverage-{it}\"")))
}
