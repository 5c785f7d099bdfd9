//! What a change does to the install. Its tests mean little when they ran with other packages than
//! it asks for.

use std::sync::LazyLock;

use localdost_domain::{FileClass, Side};
use localdost_runner::{Failure, Result, Stop, is_manifest, names_package};
use regex::Regex;

use crate::{
    bench::Bench,
    cause::Cause,
    checkout::Prepared,
    environment::{Need, sign},
    first_run::Ran,
    observed::Key,
    select::Plan,
    verdict::Verdict,
};

pub(crate) fn judge(bench: &mut Bench<'_>, ran: &mut Ran<'_>) -> Result<()> {
    for shortfall in shortfalls(bench, ran)? {
        ran.notes.retain(|note| *note != shortfall);
        let key = Key::whole_run(&ran.plan.name, "the packages install");
        if is_refusal(&shortfall) && !ran.first.has(&key) {
            let cause = manifest_lines(bench, ran.plan, |line| is_named_in(&shortfall, line));
            let why = "The registry has the base's packages, and not what this change asks for.";
            let verdict = Verdict { cause, ..Verdict::regression(why) };
            ran.add_failure(key, Failure { message: shortfall, ..Failure::default() }, verdict);
        } else if ran.not_installed.is_none() {
            let opening = "The tests did not run with all that this change asks for.";
            ran.left_out.push(format!("{opening} {shortfall}"));
        }
    }
    Ok(())
}

/// What the head's install says, and the base's does not, where the change edits what is installed.
pub(crate) fn shortfalls(bench: &mut Bench<'_>, ran: &Ran<'_>) -> Result<Vec<String>> {
    let mut said = remarks(bench.prepared(ran.index))?;
    if said.is_empty() || ran.plan.tests_repo.is_some() || !bench.changes_packages(ran.plan) {
        return Ok(Vec::new());
    }
    let base = bench.base_prepared(ran.index);
    let can_compare = base.is_ok() && bench.base_suite(ran.index).is_some();
    let said_before = remarks(base)?;
    if said_before.iter().any(|remark| is_refusal(remark)) {
        // Both sides settled for other versions, so the change's own were not tried either.
        let settled = said.iter().find(|remark| is_refusal(remark));
        let sentence = |_| "The base's packages do not install as it asks either.".to_owned();
        return Ok(settled.map(sentence).into_iter().collect());
    }
    said.retain(|remark| !said_before.contains(remark) && (can_compare || is_refusal(remark)));
    Ok(said)
}

fn remarks(prepared: Prepared) -> Result<Vec<String>> {
    match prepared {
        Err(Stop::NotRun(reason)) => Ok(vec![reason]),
        other => other,
    }
}

/// Whether a package manager reached its registry, and was told that there is no such thing.
fn is_refusal(text: &str) -> bool {
    static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
        let pip = "No matching distribution found for|Cannot install .* conflicting dependencies";
        // A private package, which has a scope, is also not found without a login.
        let node = r"No matching version found for|Couldn't find any versions for|No candidates found|404 Not Found - GET \S+/[a-z0-9_-]+(\.js)?( |\.?$)";
        let others = "failed to select a version|no matching package named|unknown revision";
        Regex::new(&format!("{pip}|{node}|{others}")).expect("a valid pattern")
    });
    REFUSAL.is_match(text)
}

/// The edit that takes away the package which a test now misses.
pub(crate) fn removal(bench: &Bench<'_>, plan: &Plan, failure: &Failure) -> Option<Cause> {
    let sign = sign(failure).filter(|sign| matches!(sign.need, Need::Package | Need::Program))?;
    let folder = plan.suite.folder();
    let is_own = sign.is_own_module(bench.edits.snapshot(Side::Old), folder);
    let cause = manifest_lines(bench, plan, |line| names_package(line, sign.package()));
    (!is_own && !cause.is_empty()).then_some(cause)
}

/// The changed lines of the suite's manifests that `is_wanted` takes, or else all of them.
fn manifest_lines(bench: &Bench<'_>, plan: &Plan, is_wanted: impl Fn(&str) -> bool) -> Cause {
    let edits = &bench.edits;
    let mut runs = edits.indexes(|piece| piece.class != FileClass::Lock);
    runs.retain(|at| is_manifest(edits.path(*at)) && plan.suite.depends_on(edits.path(*at)));
    let split = |run: &usize| Some(edits.lines_of(*run)).filter(|lines| !lines.is_empty());
    let lines = runs.iter().flat_map(|run| split(run).unwrap_or(vec![*run]));
    let wanted: Cause = lines.filter(|at| is_wanted(&edits.pieces[*at].code)).collect();
    if wanted.is_empty() { runs } else { wanted }
}

/// Whether the error names the package that a manifest's line starts with.
fn is_named_in(error: &str, line: &str) -> bool {
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || "-_./@".contains(letter);
    let name = line.split(|letter| !is_in_a_name(letter)).find(|word| !word.is_empty());
    name.is_some_and(|name| error.to_lowercase().contains(&name.to_lowercase()))
}

#[test]
fn only_a_registrys_own_no_is_a_refusal() {
    for (text, expected) in [
        ("pip install failed: No matching distribution found for six==1.61.0.", true),
        ("npm install stopped with status 1: notarget No matching version found for ms@9.", true),
        ("404 Not Found - GET https://npm.test/lefft-pad - Not found.", true),
        ("404 Not Found - GET https://npm.test/@shop%2fui - Not found.", false),
        ("404 Not Found - GET https://npm.test/ms/-/ms-2.1.3.tgz.", false),
        ("request to https://npm.test/ms failed, reason: getaddrinfo EAI_AGAIN", false),
        ("Django==6.0 needs another version of Python than this one.", false),
    ] {
        assert_eq!(is_refusal(text), expected, "{text}");
    }
}
