//! Results made elsewhere: `--junit` and `--coverage`.

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use localdost_domain::{Outcome, SuiteRun, TestResult, steady_id};
use localdost_runner::formats::{coverage, junit};

use crate::{Evidence, Request, bugs, naming, observed::Keys};

const LARGEST_REPORT_MB: u64 = 256;

pub(crate) fn read(request: &Request<'_>, evidence: &mut Evidence) {
    let mut files_seen = HashSet::new();
    let mut is_new =
        |path: &&PathBuf| files_seen.insert(path.canonicalize().unwrap_or((*path).clone()));
    let own_ids: HashSet<String> = evidence.tests.iter().map(|it| it.id.clone()).collect();
    let mut own = OwnTests::of(&evidence.tests);
    let mut keys = Keys::default();
    for path in request.testing.junit.iter().filter(&mut is_new) {
        let Some(cases) = parsed(path, "JUnit", junit::parse, evidence) else { continue };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let source = naming::Source { name: &name, tests_repo: None };
        let mut tests: Vec<TestResult> =
            cases.iter().map(|case| naming::result(&keys.next(&case.id), case, source)).collect();
        // A test that also ran here, with the same outcome, counts once.
        tests.retain(|it| !own.take(it));
        for test in tests.iter_mut().filter(|it| own_ids.contains(&it.id)) {
            test.id = steady_id("test", &[&test.id, "report"]);
        }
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

/// The files of the tests that ran here, by the words of each test's name and its outcome.
struct OwnTests(HashMap<(String, Outcome), Vec<(usize, String)>>, HashSet<usize>);

impl OwnTests {
    fn of(tests: &[TestResult]) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for (at, test) in tests.iter().enumerate() {
            // Some reporters put a test's suites into its name.
            let whole = format!("{} {}", test.suites.join(" "), test.title);
            for name in [&test.title, &whole] {
                all.entry((words_of(name), test.outcome))
                    .or_default()
                    .push((at, test.file.clone()));
            }
        }
        Self(all, HashSet::new())
    }

    /// Each own test stands for one of a report's at most.
    fn take(&mut self, test: &TestResult) -> bool {
        let Self(all, taken) = self;
        // A report may name no file, or name it from another folder.
        let is_same = |own: &str| {
            Path::new(own).ends_with(&test.file) || Path::new(&test.file).ends_with(own)
        };
        let mut named = all.get(&(words_of(&test.title), test.outcome)).into_iter().flatten();
        named.any(|(at, file)| is_same(file) && taken.insert(*at))
    }
}

fn words_of(name: &str) -> String {
    name.split_whitespace().filter(|it| ![">", "›"].contains(it)).collect::<Vec<_>>().join(" ")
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
