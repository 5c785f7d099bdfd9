//! Which tests run first, and why. The others run after them, but for a quick look. A test waits
//! only when its imports are known and lead to nothing that changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use localdost_codemap::{CodeMap, Dependent};
use localdost_domain::{
    Content, FileClass, FileStat, FileStatus, SelectedTest, Snapshot, SuiteRun, TestScope,
    extension,
};
use localdost_runner::{Result, Stop, Suite};

use crate::{ChangedFile, Request, naming::Source, observed::Choice};

const ANY_DEPTH: u32 = 64;

pub(crate) struct Plan {
    pub suite: Box<dyn Suite>,
    pub name: String,
    /// The name of the Tests repo that holds it.
    pub tests_repo: Option<String>,
    /// Why all of its tests run at once.
    pub whole_because: Option<String>,
    /// Otherwise, the files that reach the change.
    pub files: Vec<String>,
    pub selected: Vec<SelectedTest>,
    /// Whether the other files run after them.
    pub runs_the_rest: bool,
}

impl Plan {
    /// `None` when none of its tests is known to reach the change.
    pub fn first_choice(&self) -> Option<Choice> {
        if self.whole_because.is_some() {
            return Some(Choice::All);
        }
        (!self.files.is_empty()).then(|| Choice::Files(self.files.clone()))
    }

    /// All that is to run.
    pub fn choice(&self) -> Choice {
        if self.runs_whole() { Choice::All } else { Choice::Files(self.files.clone()) }
    }

    pub fn files_to_run(&self) -> &[String] {
        if self.runs_whole() { self.suite.test_files() } else { &self.files }
    }

    fn runs_whole(&self) -> bool {
        self.runs_the_rest || self.whole_because.is_some()
    }

    pub fn source(&self) -> Source<'_> {
        Source { name: &self.name, tests_repo: self.tests_repo.as_deref() }
    }

    pub fn visits_app(&self) -> bool {
        self.suite.uses_browser() || self.tests_repo.is_some()
    }

    /// Where the same suite is among those of the base.
    pub fn place_among(&self, suites: &[Box<dyn Suite>]) -> Option<usize> {
        let key = (self.suite.framework(), self.suite.folder());
        let place = suites.iter().position(|it| (it.framework(), it.folder()) == key);
        place.filter(|_| self.tests_repo.is_none())
    }

    pub fn summary(&self) -> SuiteRun {
        let in_turn = match self.files.is_empty() {
            true => "It runs after the tests that reach the change.",
            false => "The files that reach the change run first, and then the rest.",
        };
        let has_no_files = self.suite.test_files().is_empty() && !self.runs_whole();
        let not_selected = self.suite.test_files().len().saturating_sub(self.files_to_run().len());
        SuiteRun {
            name: self.name.clone(),
            whole_because: self
                .whole_because
                .clone()
                .or(self.runs_the_rest.then(|| in_turn.into())),
            selected: self.selected.clone(),
            files_not_selected: if has_no_files { 1 } else { not_selected as u32 },
            ..SuiteRun::default()
        }
    }
}

/// A changed file that may alter what a test sees.
struct Edit<'a> {
    stat: &'a FileStat,
    facts: &'a ChangedFile,
    /// The files that are nearer to it than to any other changed file, each with how many imports
    /// away it is.
    dependents: Vec<(&'a str, u32)>,
}

/// The repo's own suites, then those of its Tests repo. `skipped` hears of those that do not run.
pub(crate) fn plans(
    request: &Request<'_>,
    head: &dyn Snapshot,
    skipped: &mut Vec<SuiteRun>,
) -> Result<Vec<Plan>> {
    let own = own_plans(request, localdost_runner::detect(head, request.setup), skipped);
    let Some(tests_repo) = request.testing.tests_repo else { return own };
    let name = tests_repo.name.to_owned();
    match outside_suites(request, tests_repo.files) {
        Ok(suites) => {
            let plan = |suite: Box<dyn Suite>| Plan {
                name: format!("{} from {name}", name_of(&*suite)),
                tests_repo: Some(name.clone()),
                whole_because: Some("A Tests repo always runs whole.".to_owned()),
                files: Vec::new(),
                selected: Vec::new(),
                runs_the_rest: false,
                suite,
            };
            Ok(own.into_iter().flatten().chain(suites.into_iter().map(plan)).collect())
        }
        Err(reason) => {
            skipped.push(SuiteRun { name, not_run: Some(reason.clone()), ..SuiteRun::default() });
            own.map_err(|_| Stop::NotRun(reason))
        }
    }
}

fn outside_suites(
    request: &Request<'_>,
    files: &dyn Snapshot,
) -> Result<Vec<Box<dyn Suite>>, String> {
    let setup = request.outside_setup.as_ref();
    let setup = setup.map_err(|problem| format!("The Tests repo has wrong settings. {problem}"))?;
    let suites = localdost_runner::detect(files, setup);
    let reason = if request.setup.start.is_none() && request.testing.options.app_url.is_none() {
        "The Tests repo has no app to test. Add start and ready to the tests block of \
         .localdost/review.yml on the base branch, or name a running app (--app-url)."
    } else if suites.is_empty() {
        "The Tests repo has no tests that localdost knows how to run. Name its test command in \
         the tests block of its own .localdost/review.yml."
    } else {
        return Ok(suites);
    };
    Err(reason.to_owned())
}

pub(crate) fn name_of(suite: &dyn Suite) -> String {
    match suite.folder() {
        "" => suite.framework().to_owned(),
        folder => format!("{} in {folder}", suite.framework()),
    }
}

fn own_plans(
    request: &Request<'_>,
    suites: Vec<Box<dyn Suite>>,
    skipped: &mut Vec<SuiteRun>,
) -> Result<Vec<Plan>> {
    if request.scope.change.files.is_empty() {
        return Err(Stop::NotRun("The change is empty.".to_owned()));
    }
    if suites.iter().all(|suite| suite.only_lints()) {
        return Err(Stop::NotRun(
            "localdost found no tests that it knows how to run. Name your test command in the \
             tests block of .localdost/review.yml."
                .to_owned(),
        ));
    }
    let edits = edits_of(request);
    let mut plans: Vec<Plan> =
        suites.into_iter().map(|suite| plan(request, &edits, suite)).collect();
    let starts_with_none = plans.iter().all(|plan| plan.first_choice().is_none());
    if request.testing.options.scope == TestScope::Selected {
        let unselected = plans.extract_if(.., |plan| plan.first_choice().is_none());
        skipped.extend(unselected.map(|plan| plan.summary()));
        if starts_with_none {
            return Err(Stop::NotRun(
                "No automated test is known to reach this change.".to_owned(),
            ));
        }
    } else if starts_with_none {
        for plan in &mut plans {
            plan.whole_because = Some("No test is known to reach the change, and any may.".into());
        }
    }
    Ok(plans)
}

fn edits_of<'a>(request: &'a Request<'_>) -> Vec<Edit<'a>> {
    let stats = request.scope.change.files.iter().map(|file| &file.stat);
    let edit = |(stat, facts)| Edit { stat, facts, dependents: Vec::new() };
    let mut edits: Vec<Edit<'_>> = stats.zip(request.files).map(edit).collect();
    for dependent in dependents(request) {
        edits[dependent.source].dependents.push((dependent.path, dependent.depth));
    }
    edits
}

/// All files whose imports lead to the change.
pub(crate) fn dependents<'a>(request: &Request<'a>) -> Vec<Dependent<'a>> {
    let files = request.scope.change.files.iter();
    let paths: Vec<&str> = files.map(|file| file.stat.path.as_str()).collect();
    request.map.map(|map| map.dependents_of_any(&paths, ANY_DEPTH)).unwrap_or_default()
}

fn plan(request: &Request<'_>, edits: &[Edit<'_>], suite: Box<dyn Suite>) -> Plan {
    let chosen =
        if suite.only_lints() { Ok(BTreeMap::new()) } else { choose(&*suite, edits, request.map) };
    let runs_the_rest = request.testing.options.scope == TestScope::All;
    let whole_because = match &chosen {
        Err(why) => Some(why.clone()),
        // A report on these would come hardly sooner, and some frameworks would run them twice.
        Ok(files) if runs_the_rest && is_nearly_all(files.len(), suite.test_files().len()) => {
            Some("All or nearly all of its files reach the change.".to_owned())
        }
        Ok(_) => None,
    };
    let chosen = chosen.unwrap_or_default();
    Plan {
        name: name_of(&*suite),
        tests_repo: None,
        whole_because,
        files: chosen.keys().cloned().collect(),
        selected: chosen.into_iter().map(|(file, reason)| SelectedTest { file, reason }).collect(),
        runs_the_rest,
        suite,
    }
}

fn is_nearly_all(some: usize, all: usize) -> bool {
    some > 0 && some * 5 >= all * 4
}

/// Test files with their reasons, or else the reason to run them all.
fn choose(
    suite: &dyn Suite,
    edits: &[Edit<'_>],
    map: Option<&CodeMap<'_>>,
) -> Result<BTreeMap<String, String>, String> {
    if let Some(edit) = edits.iter().find(|it| suite.depends_on(&it.stat.path)) {
        return Err(format!("{} changed, which may affect every test.", edit.stat.path));
    }
    if let Some(edit) = edits.iter().find(|edit| edit.stat.content == Content::Submodule) {
        return Err(format!("The submodule {} changed, and any test may use it.", edit.stat.path));
    }
    let own: HashSet<&str> = suite.test_files().iter().map(String::as_str).collect();
    let languages: BTreeSet<&str> = own.iter().filter_map(|file| language(file)).collect();
    let mut chosen: BTreeMap<&str, (u32, String)> = BTreeMap::new();
    let mut unmapped = None;
    let paths: Vec<&str> = edits.iter().map(|edit| edit.stat.path.as_str()).collect();
    let nearest_tests = match map {
        Some(map) => map.nearest_dependents(&paths, ANY_DEPTH, 1, |path| own.contains(path)),
        None => vec![Vec::new(); edits.len()],
    };
    for (edit, nearest_test) in edits.iter().zip(nearest_tests) {
        let path = edit.stat.path.as_str();
        let mut reached = reasons(edit).filter(|(test, ..)| own.contains(test)).peekable();
        let is_reached = reached.peek().is_some() || !nearest_test.is_empty();
        for (test, rank, reason) in reached {
            if chosen.get(test).is_none_or(|(best, _)| rank < *best) {
                chosen.insert(test, (rank, reason));
            }
        }
        if own.contains(path) || !may_affect(suite, &languages, edit) {
            continue;
        }
        if own.is_empty() {
            return Err("This test command cannot run single files.".to_owned());
        } else if edit.stat.status == FileStatus::Deleted || edit.stat.status == FileStatus::Renamed
        {
            return Err(format!(
                "{} is gone, and any test may have used it.",
                edit.stat.base_path()
            ));
        } else if !is_reached && edit.facts.specs.is_empty() {
            return Err(format!("No import leads from a test to {path}, so any may use it."));
        } else if edit.facts.specs.is_empty() && FileClass::of(path) != FileClass::Test {
            unmapped = unmapped.or(Some(path));
        }
    }
    if let Some(path) = unmapped {
        let rest: Vec<&str> = own.iter().copied().filter(|it| !chosen.contains_key(it)).collect();
        for test in
            rest.into_iter().filter(|it| !map.is_some_and(|map| shows_what_it_loads(map, it)))
        {
            let reason = format!("Its imports do not show what it runs, so it may use {path}.");
            chosen.insert(test, (u32::MAX, reason));
        }
    }
    Ok(chosen.into_iter().map(|(file, (_, reason))| (file.to_owned(), reason)).collect())
}

/// Each test that reaches the file, with a rank: the lowest is the best reason.
fn reasons<'a>(edit: &'a Edit<'_>) -> impl Iterator<Item = (&'a str, u32, String)> {
    let (path, area) = (edit.stat.path.as_str(), &edit.facts.area);
    let verb = if edit.stat.status == FileStatus::Added { "adds" } else { "edits" };
    let imports = edit.dependents.iter().map(move |(test, depth)| {
        let how = if *depth == 1 { "imports" } else { "imports code that uses" };
        (*test, 2 * depth, format!("It {how} {path}."))
    });
    let specs = edit.facts.specs.iter();
    let visitors = edit.facts.reached_by.iter();
    std::iter::once((path, 0, format!("This change {verb} it.")))
        .chain(imports)
        .chain(specs.map(move |it| (&**it, 3, format!("The owner map names it for {area}."))))
        .chain(visitors.map(move |it| {
            (&**it, 2 * ANY_DEPTH + 1, format!("It reaches {path}, as by an address or a control."))
        }))
}

/// Whether the suite's tests could see the file by some way that imports do not show.
fn may_affect(suite: &dyn Suite, languages: &BTreeSet<&str>, edit: &Edit<'_>) -> bool {
    let path = edit.stat.path.as_str();
    let class = FileClass::of(path);
    let runs_everything = suite.uses_browser() || suite.test_files().is_empty();
    let is_inside = suite.folder().is_empty() || path.starts_with(&format!("{}/", suite.folder()));
    let is_own =
        is_inside && language(path).is_none_or(|it| languages.is_empty() || languages.contains(it));
    // The head's map has no importers of a file that is gone, wherever they lie.
    let is_gone = matches!(edit.stat.status, FileStatus::Deleted | FileStatus::Renamed);
    match class {
        _ if is_gone
            && class.is_product_code()
            && language(path).is_some_and(|it| languages.contains(it)) =>
        {
            true
        }
        FileClass::Docs | FileClass::Build | FileClass::Lock => {
            suite.test_files().is_empty() && class != FileClass::Docs && is_inside
        }
        FileClass::Test | FileClass::TestConfig => is_own,
        _ => is_own || (runs_everything && (is_inside || suite.uses_browser())),
    }
}

pub(crate) fn language(path: &str) -> Option<&'static str> {
    match extension(path) {
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" | "vue" | "svelte" => {
            Some("js")
        }
        "py" => Some("py"),
        "go" => Some("go"),
        "rs" => Some("rs"),
        _ => None,
    }
}

/// False for a test that imports no product code, such as one that starts a program, and for one
/// that loads a bundle.
fn shows_what_it_loads(map: &CodeMap<'_>, test: &str) -> bool {
    let (mut seen, mut waiting, mut found) = (HashSet::new(), vec![test], false);
    while let Some(file) = waiting.pop() {
        match FileClass::of(file) {
            FileClass::Generated => return false,
            class if class.is_product_code() => found = true,
            _ => waiting.extend(map.imports(file).into_iter().filter(|it| seen.insert(*it))),
        }
    }
    found
}
