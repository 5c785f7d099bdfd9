//! Results made elsewhere: `--junit` and `--coverage`.

use std::{
    collections::HashSet,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use localdost_domain::{Outcome, SuiteRun, TestResult};
use localdost_runner::formats::{coverage, junit};

use crate::{Evidence, Request, bugs, naming, observed::Keys};

const LARGEST_REPORT_MB: u64 = 1024;

pub(crate) fn read(request: &Request<'_>, evidence: &mut Evidence) {
    let mut files_seen = HashSet::new();
    let mut is_new =
        |path: &&PathBuf| files_seen.insert(path.canonicalize().unwrap_or((*path).clone()));
    let own: HashSet<_> =
        evidence.tests.iter().map(|it| (it.file.clone(), it.title.clone(), it.outcome)).collect();
    let mut keys = Keys::default();
    for path in request.testing.junit.iter().filter(&mut is_new) {
        let Some(cases) = parsed(path, "JUnit", junit::parse, evidence) else { continue };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut tests: Vec<TestResult> =
            cases.iter().map(|case| naming::result(&keys.next(&case.id), case, &name)).collect();
        // A test that also ran here, with the same outcome, counts once.
        tests.retain(|it| !own.contains(&(it.file.clone(), it.title.clone(), it.outcome)));
        for failure in tests
            .iter_mut()
            .filter(|it| it.outcome == Outcome::Failed)
            .filter_map(|it| it.failure.as_mut())
        {
            failure.verdict =
                "This result comes from a report, so the test did not run on the base.".to_owned();
        }
        evidence.bugs.extend(bugs::of_report(tests.iter_mut()));
        evidence.tests.extend(tests);
        evidence.suites.push(SuiteRun {
            not_run: cases.is_empty().then(|| format!("The report {name} lists no test.")),
            whole_because: Some("These results come from a report.".to_owned()),
            name,
            ..SuiteRun::default()
        });
    }
    for path in request.testing.coverage.iter().filter(&mut is_new) {
        let report = parsed(path, "coverage", coverage::parse, evidence);
        evidence.reports.extend(report);
    }
}

fn parsed<T>(
    path: &Path,
    kind: &str,
    parse: fn(&[u8]) -> Result<T, String>,
    evidence: &mut Evidence,
) -> Option<T> {
    let (limit, mut bytes) = (LARGEST_REPORT_MB << 20, Vec::new());
    let result = match File::open(path).and_then(|it| it.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > limit => Err(format!("it is over {LARGEST_REPORT_MB} MB")),
        Ok(_) => parse(&bytes),
        Err(error) => Err(error.to_string()),
    };
    let named = |problem: String| {
        let (name, problem) =
            (path.file_name().unwrap_or_default().display(), problem.trim_end_matches('.'));
        evidence.incomplete.push(naming::masked(&format!(
            "The {kind} report {name} could not be read, so it does not count: {problem}. Make it again."
        )));
    };
    result.map_err(named).ok()
}
