//! Reads what `go test -json` prints. Before Go 1.24, the compiler's errors come as plain text.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;
use serde::Deserialize;

use super::{FRAMEWORK, package_run::PackageRun, packages::Package};
use crate::{Ending, Finished, Result, Results, Stop, Workspace, formats::append};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Event {
    pub action: String,
    package: String,
    pub test: String,
    pub output: String,
    pub elapsed: Option<f64>,
}

/// Before 1.20, Go misses its own marker after output that lacks a line end.
fn swallowed(event: &Event) -> Option<Event> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        let marker = r"=== (RUN|PAUSE|CONT) +(\S+)|--- (PASS|FAIL|SKIP): (\S+) \([0-9.]+s\)";
        Regex::new(&format!(r"(?:{marker})\n$")).expect("a valid pattern")
    });
    let (_, [action, test]) = MARKER.captures(&event.output)?.extract();
    Some(Event { action: action.to_lowercase(), test: test.to_owned(), ..Event::default() })
}

pub(super) struct Stream<'a> {
    workspace: &'a Workspace<'a>,
    folder: &'a str,
    runs: BTreeMap<&'a str, PackageRun<'a>>,
    /// What the tools said, cut at each `# package` heading.
    complaints: Vec<String>,
    /// The start of a line for the log. Go cuts long lines into several events.
    unfinished: String,
    /// Until a `start` event shows that this is Go 1.20 or later.
    misses_markers: bool,
    /// After a missed marker: the test that Go files output under, and the one that prints it.
    misfiled: Option<(String, String)>,
}

impl<'a> Stream<'a> {
    pub fn new(workspace: &'a Workspace<'a>, folder: &'a str, packages: &[&'a Package]) -> Self {
        let runs = packages.iter().map(|it| (&*it.import_path, PackageRun::new(workspace, it)));
        let (complaints, unfinished) = Default::default();
        Self {
            workspace,
            folder,
            runs: runs.collect(),
            complaints,
            unfinished,
            misses_markers: true,
            misfiled: None,
        }
    }

    pub fn line(&mut self, line: &str) {
        let mut event = serde_json::from_str(line)
            .unwrap_or_else(|_| Event { output: format!("{line}\n"), ..Event::default() });
        self.misses_markers &= event.action != "start";
        append(&mut self.unfinished, &event.output);
        if event.output.ends_with('\n') {
            self.workspace.log(std::mem::take(&mut self.unfinished).trim_end());
        }
        if event.test.is_empty()
            && let ["FAIL", package, "[build" | "[setup", "failed]"] =
                event.output.split_whitespace().collect::<Vec<_>>()[..]
            && let Some(run) = self.runs.get_mut(package)
        {
            run.is_unbuilt = true;
        } else if let Some(run) = self.runs.get_mut(&*event.package) {
            self.misfiled.take_if(|(filed, _)| *filed != event.test || event.action != "output");
            let filed = event.test.clone();
            if let Some((_, real)) = &self.misfiled {
                event.test.clone_from(real);
            }
            run.event(&event);
            if let Some(marker) = swallowed(&event).filter(|_| self.misses_markers) {
                run.event(&marker);
                self.misfiled = (marker.test != filed).then_some((filed, marker.test));
            }
        } else {
            match self.complaints.last_mut() {
                Some(last) if !event.output.starts_with("# ") => append(last, &event.output),
                _ => self.complaints.push(event.output),
            }
        }
    }

    pub fn finish(mut self, ending: Ending) -> Result<Results> {
        let complaints = std::mem::take(&mut self.complaints);
        let is_error = |it: &&String| it.starts_with("# ") && it.lines().nth(1).is_some();
        let errors: Vec<&String> = complaints.iter().filter(is_error).collect();
        let finished = Finished { ending, output: self.workspace.relative(&complaints.concat()) };
        let (mut cases, mut gaps) = (Vec::new(), Vec::new());
        for (path, run) in self.runs {
            if run.is_unbuilt {
                let names_it = |text: &&&String| {
                    let name = text.split_whitespace().nth(1).unwrap_or_default();
                    let name = name.trim_matches(['[', ']']);
                    [Some(name), name.strip_suffix("_test")].contains(&Some(path))
                };
                // With no error of its own, it failed by one in a package that it imports.
                let in_product = || errors.iter().find(|it| !it.contains("_test.go:"));
                let error = errors.iter().find(names_it).or_else(in_product).or(errors.first());
                let text = error.map_or(&finished.output, |it| it);
                if text.contains("C compiler") && text.contains("not found") {
                    let reason = "These Go packages need a C compiler. Install gcc or clang.";
                    return Err(Stop::NotRun(reason.to_owned()));
                }
                cases.push(run.package.failed_to_load(self.workspace, self.folder, text));
            } else {
                let (own, gap) = run.finish(&finished);
                cases.extend(own);
                gaps.extend(gap);
            }
        }
        gaps.dedup();
        if cases.is_empty() && !finished.succeeded() {
            return Err(Stop::NotRun(finished.explain(FRAMEWORK)));
        }
        let cut_short = (!gaps.is_empty()).then(|| gaps.join(" "));
        Ok(Results { cases, cut_short, ..Results::default() })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::{
        Sandbox,
        tests::{Files, World, checkout},
    };

    const ACTION: &str = "start|run|pause|cont|output|output|pass|fail|skip|";
    const TEST: &str = "(Test[AB](/[aé]?){0,2})?";
    const OUTPUT: &str = concat!(
        r"(\PC{0,5}|=== RUN   TestA|--- (PASS|FAIL): TestB \(0s\)|panic: é|# shop|",
        r"FAIL shop \[build failed\])\n?"
    );

    proptest! {
        #[test]
        fn a_failed_go_run_is_never_clean_whatever_it_printed(
            events in prop::collection::vec((ACTION, TEST, OUTPUT), 0..20),
        ) {
            let world = World::new();
            let lab = world.lab_in(Sandbox::None);
            let workspace = checkout(&lab, &Files::default());
            let package = Package::with_test_file("shop", "shop_test.go");
            let mut stream = Stream::new(&workspace, "", &[&package]);
            let end = ("fail".to_owned(), String::new(), String::new());
            for (action, test, output) in events.iter().chain([&end]) {
                let event = json!({ "Action": action, "Package": "shop", "Test": test, "Output": output });
                stream.line(&if action.is_empty() { output.clone() } else { event.to_string() });
            }
            let is_clean = |it: Results| {
                it.cut_short.is_none() && it.cases.iter().all(|case| case.failure.is_none())
            };
            prop_assert!(!stream.finish(Ending::Exited(1)).is_ok_and(is_clean));
        }
    }
}
