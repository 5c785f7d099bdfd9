//! A test that this machine or the sandbox cannot run did not fail.

use std::{cell::RefCell, collections::HashMap, path::Path};

use localdost_domain::{Blame, Lack, Side, file_name, words::shorten};
use localdost_runner::{Failure, Fault, Result, declares};

use crate::{
    bench::Bench,
    environment::{Need, Sign, sign, sign_in_log, sign_in_output},
    first_run::Ran,
    installs,
    observed::Key,
    verdict::Verdict,
};

/// The reason for each test that could not run, in whole sentences.
pub(crate) fn find(
    bench: &mut Bench<'_>,
    ran: &Ran<'_>,
    verdicts: &HashMap<Key, Verdict>,
) -> Result<HashMap<Key, String>> {
    if verdicts.is_empty() {
        return Ok(HashMap::new());
    }
    let old_failures = verdicts.iter().filter(|(_, verdict)| verdict.failed_on_base());
    let situation = Situation {
        installs_less: !installs::shortfalls(bench, ran)?.is_empty(),
        always_missing: old_failures.filter_map(|(key, _)| sign(&ran.failure(key))).collect(),
        declared: RefCell::default(),
        clone_lacks: [Side::Old, Side::New].map(|side| bench.edits.snapshot(side).lacking()),
        bench,
        ran,
    };
    let excuse = |(key, verdict): (&Key, &Verdict)| {
        Some((key.clone(), situation.excuse(key, &ran.failure(key), verdict)?))
    };
    Ok(verdicts.iter().filter_map(excuse).collect())
}

/// The error's first line, and what to do about it.
pub(crate) fn sentences(error: &str, advice: &str) -> String {
    let line = error.trim().lines().next().unwrap_or_default().trim_end_matches('.');
    format!("{}. {advice}", shorten(line, 300))
}

struct Situation<'s, 'a> {
    bench: &'s Bench<'a>,
    ran: &'s Ran<'s>,
    /// The head's install left out or replaced something, and the base's did not.
    installs_less: bool,
    /// What the tests that also fail on the base lack, such as a generated module.
    always_missing: Vec<Sign>,
    /// Thousands of tests may miss one package, and each look reads the manifests.
    declared: RefCell<HashMap<(Side, String), bool>>,
    /// For the base and for the head.
    clone_lacks: [Vec<Lack>; 2],
}

impl Situation<'_, '_> {
    fn excuse(&self, key: &Key, failure: &Failure, verdict: &Verdict) -> Option<String> {
        let found = sign(failure).filter(|sign| self.is_the_machines(sign, verdict));
        let found = found.or_else(|| sign_in_output(failure).filter(|_| verdict.failed_on_base()));
        let advice = if let Some(sign) = found {
            let since = if verdict.passed_on_base() { " It ran before this change." } else { "" };
            let is_named_first =
                failure.message.contains(&sign.line) || sign.need == Need::Settings;
            let error = if is_named_first { &failure.message } else { &sign.line };
            return Some(sentences(error, &format!("{}{since}", sign.need.advice())));
        } else if let Some(sign) = sign_in_log(failure).filter(|_| verdict.failed_on_base()) {
            let logged = format!("It fails on the base too, and its run logs {}", sign.line);
            return Some(sentences(&logged, sign.need.advice()));
        } else if let Some(lacks) = self.clone_lack(key, failure, verdict) {
            lacks
        } else {
            never_starts(failure, verdict)?.to_owned()
        };
        Some(sentences(&failure.message, &advice))
    }

    /// Where the base runs the test, most things that are missing now are the change's doing.
    fn is_the_machines(&self, sign: &Sign, verdict: &Verdict) -> bool {
        match sign.need {
            Need::Disk | Need::Network | Need::Service | Need::SystemLibrary | Need::Display => {
                true
            }
            Need::Server | Need::Settings => !verdict.passed_on_base(),
            Need::Package => self.lacks_the_package(sign, verdict),
            // It may have come with a package that the change removes.
            Need::Program => {
                !verdict.passed_on_base()
                    || !self.bench.changes_packages(self.ran.plan)
                    || self.installs_less
            }
            Need::File => self.lacks_the_file(&sign.name, verdict),
            // Only the base's own checkout has the base branch.
            Need::GitRef => {
                let base = self.bench.request.scope.change.subject.base_name.as_deref();
                !verdict.passed_on_base()
                    || base.is_some_and(|name| sign.line.contains(file_name(name)))
            }
        }
    }

    fn lacks_the_package(&self, sign: &Sign, verdict: &Verdict) -> bool {
        let [base, head] = [Side::Old, Side::New].map(|side| self.bench.edits.snapshot(side));
        let folder = self.ran.plan.suite.folder();
        if sign.is_own_module(base, folder) || sign.is_own_module(head, folder) {
            return self.always_missing.iter().any(|old| old.name == sign.name);
        }
        if verdict.failed_on_base() || self.installs_less || self.declares(Side::New, sign) {
            return true;
        }
        !verdict.passed_on_base() && !self.declares(Side::Old, sign)
    }

    fn declares(&self, side: Side, sign: &Sign) -> bool {
        let (files, folder) = (self.bench.edits.snapshot(side), self.ran.plan.suite.folder());
        let mut known = self.declared.borrow_mut();
        let entry = known.entry((side, sign.package().to_owned()));
        *entry.or_insert_with(|| declares(files, folder, sign.package()))
    }

    fn lacks_the_file(&self, path: &str, verdict: &Verdict) -> bool {
        // The sandbox hides it. A path that is wrong on this machine too is a fault of the code.
        if path.starts_with('/') {
            let is_system =
                ["/etc/", "/var/lib/", "/var/log/", "/var/run/", "/run/", "/sys/", "/opt/"]
                    .iter()
                    .any(|folder| path.starts_with(folder));
            return !path.starts_with("/tmp/")
                && (Path::new(path).exists() || (is_system && !verdict.passed_on_base()));
        }
        let [base, head] = [Side::Old, Side::New].map(|side| self.bench.edits.snapshot(side));
        let path = path.trim_start_matches("./");
        let in_project = format!("{}/{path}", self.ran.plan.suite.folder());
        let places = [path, in_project.trim_start_matches('/')];
        (!verdict.passed_on_base() || file_name(path).starts_with(".env"))
            && places.iter().all(|place| base.blob_id(place).is_none())
            && places.iter().any(|place| localdost_repo::is_ignored(head, place))
    }

    /// A submodule or an LFS file that the clone does not have.
    fn clone_lack(&self, key: &Key, failure: &Failure, verdict: &Verdict) -> Option<String> {
        let [of_base, of_head] = &self.clone_lacks;
        if of_head.is_empty() {
            return None;
        }
        let source = self.bench.edits.snapshot(Side::New).read(&key.id.file).ok().flatten();
        let text = format!("{}{}{}", failure.message, failure.detail, source.unwrap_or_default());
        let may_matter = |lack: &&Lack| match verdict.passed_on_base() {
            true => !of_base.contains(lack),
            // A pointer in place of a picture can break a test in any way.
            false => verdict.failed_on_base() || text.contains(file_name(&lack.path)),
        };
        let lacks: Vec<&Lack> = of_head.iter().filter(may_matter).collect();
        (!lacks.is_empty()).then(|| Lack::describe(lacks))
    }
}

/// Nothing shows that such a failure comes from a test at all.
fn never_starts(failure: &Failure, verdict: &Verdict) -> Option<&'static str> {
    match failure.fault {
        Fault::Load if verdict.failed_on_base() => {
            Some("It does not load without this change either.")
        }
        Fault::Command if verdict.failed_on_base() => {
            Some("It names no failed test, and stops without this change too.")
        }
        Fault::Command if verdict.blame == Blame::Unknown => Some("It names no failed test."),
        Fault::Lint if verdict.failed_on_base() || verdict.blame == Blame::Unknown => {
            Some("It does not pass without this change either, so it says nothing of the change.")
        }
        _ => None,
    }
}
