//! Results made elsewhere: `--junit` and `--coverage`.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use localdost_domain::{Outcome, SuiteRun, TestResult, file_name, steady_id};
use localdost_runner::formats::{RepoFiles, coverage, results};

use crate::{Evidence, Request, bugs, coverage::repo_paths, naming, observed::Keys};

const LARGEST_REPORT_MB: u64 = 256;

pub(crate) fn read(request: &Request<'_>, evidence: &mut Evidence) {
    if request.testing.junit.is_empty() && request.testing.coverage.is_empty() {
        return;
    }
    let paths = repo_paths(request);
    let files = RepoFiles::new(paths.iter().map(String::as_str));
    let mut files_seen = HashSet::new();
    let mut is_new =
        |path: &&PathBuf| files_seen.insert(path.canonicalize().unwrap_or((*path).clone()));
    let own_ids: HashSet<String> = evidence.tests.iter().map(|it| it.id.clone()).collect();
    let mut own = OwnTests::of(&evidence.tests);
    let mut keys = Keys::default();
    for path in request.testing.junit.iter().filter(&mut is_new) {
        let Some(mut cases) = parsed(path, "JUnit", results::parse, evidence) else { continue };
        let place = place_in_repo(request, path);
        for case in &mut cases {
            if let Some(file) = files.find(&case.id.file, &place) {
                case.id.file = file.to_owned();
            }
        }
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
        if let Some(report) = parsed(path, "coverage", coverage::parse, evidence) {
            let place = place_in_repo(request, path);
            evidence.reports.push(coverage::in_repo_near(&report, &files, &place));
        }
    }
}

/// Empty for a report that lies outside the clone.
fn place_in_repo(request: &Request<'_>, report: &Path) -> String {
    let clone = request.scope.change.subject.repo_path.as_deref();
    let report = report.canonicalize().unwrap_or_default();
    let inside = clone.and_then(|clone| report.strip_prefix(clone).ok());
    inside.map(|path| path.to_string_lossy().into_owned()).unwrap_or_default()
}

/// The words of a test's name, its outcome, and its file's name or `None` for any file.
type Likeness = (String, Outcome, Option<String>);

/// The tests that ran here, each by its place and with its file.
struct OwnTests {
    alike: HashMap<Likeness, VecDeque<(usize, String)>>,
    taken: HashSet<usize>,
}

impl OwnTests {
    fn of(tests: &[TestResult]) -> Self {
        let mut alike: HashMap<_, VecDeque<_>> = HashMap::new();
        for (place, test) in tests.iter().enumerate() {
            // Some reporters put a test's suites into its name.
            let whole = format!("{} {}", test.suites.join(" "), test.title);
            for name in [&test.title, &whole] {
                for file in [None, Some(file_name(&test.file).to_owned())] {
                    let likeness = (words_of(name), test.outcome, file);
                    alike.entry(likeness).or_default().push_back((place, test.file.clone()));
                }
            }
        }
        Self { alike, taken: HashSet::new() }
    }

    /// Each own test stands for one of a report's at most. Either may name no file.
    fn take(&mut self, test: &TestResult) -> bool {
        if test.file.is_empty() {
            return self.take_among(test, None);
        }
        self.take_among(test, Some(file_name(&test.file))) || self.take_among(test, Some(""))
    }

    fn take_among(&mut self, test: &TestResult, file: Option<&str>) -> bool {
        let likeness = (words_of(&test.title), test.outcome, file.map(str::to_owned));
        let Some(alike) = self.alike.get_mut(&likeness) else { return false };
        while alike.pop_front_if(|(place, _)| self.taken.contains(place)).is_some() {}
        // A report may name a file from another folder.
        let is_same = |own: &str| {
            Path::new(own).ends_with(&test.file) || Path::new(&test.file).ends_with(own)
        };
        alike.iter().any(|(place, own)| is_same(own) && self.taken.insert(*place))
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
        evidence.incomplete.push(format!(
            "The {kind} report {name} could not be read, so it does not count: {problem}. Make it again."
        ));
    };
    result.map_err(named).ok()
}
