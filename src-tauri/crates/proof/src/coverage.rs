//! Which of the change's added lines the tests ran.

use localdost_domain::{FileClass, FileCoverage};
use localdost_runner::{
    Coverage,
    formats::coverage::{in_repo, merge},
};

use crate::Request;

pub(crate) fn of_changed_lines(request: &Request<'_>, reports: &[Coverage]) -> Vec<FileCoverage> {
    if reports.is_empty() {
        return Vec::new();
    }
    let hits = merged(reports, &repo_paths(request));
    let mut files = Vec::new();
    for (file, facts) in request.scope.change.files.iter().zip(request.files) {
        let path = &file.stat.path;
        if !FileClass::of(path).is_product_code() || facts.code_lines.is_empty() {
            continue;
        }
        let lines = hits.get(path);
        let measured = facts.code_lines.iter().filter_map(|line| Some((*line, *lines?.get(line)?)));
        files.push(FileCoverage {
            path: path.clone(),
            known: lines.is_some(),
            covered: measured.clone().filter(|(_, hits)| *hits > 0).map(|(line, _)| line).collect(),
            uncovered: measured.filter(|(_, hits)| *hits == 0).map(|(line, _)| line).collect(),
        });
    }
    files
}

fn merged(reports: &[Coverage], sorted_paths: &[String]) -> Coverage {
    let paths: Vec<&str> = sorted_paths.iter().map(String::as_str).collect();
    let mut all = Coverage::new();
    for report in reports {
        // A monorepo has many reports, and most have their paths in the repo already.
        if report.keys().all(|path| sorted_paths.binary_search(path).is_ok()) {
            merge(&mut all, report.clone());
        } else {
            merge(&mut all, in_repo(report, &paths));
        }
    }
    all
}

/// The head's files, sorted. Of a saved patch only the changed ones are known.
pub(crate) fn repo_paths(request: &Request<'_>) -> Vec<String> {
    match request.scope.head.as_deref().and_then(|head| head.files().ok()) {
        Some(files) => files.into_iter().map(|file| file.path).collect(),
        None => request.scope.change.files.iter().map(|file| file.stat.path.clone()).collect(),
    }
}
