//! Which of the change's added lines the tests ran.

use std::collections::BTreeMap;

use localdost_domain::{FileClass, FileCoverage};
use localdost_runner::{Coverage, formats::coverage::for_path};

use crate::Request;

pub(crate) fn of_changed_lines(request: &Request<'_>, reports: &[Coverage]) -> Vec<FileCoverage> {
    if reports.is_empty() {
        return Vec::new();
    }
    let changed = request.scope.change.files.iter().map(|file| file.stat.path.as_str());
    let listed = request.scope.head.as_deref().and_then(|head| head.files().ok());
    let repo_files: Vec<&str> = match &listed {
        Some(files) => files.iter().map(|file| file.path.as_str()).collect(),
        None => changed.clone().collect(),
    };
    let measured = changed.zip(request.files).filter(|(path, facts)| {
        FileClass::of(path).is_product_code() && !facts.code_lines.is_empty()
    });
    let cover = |(path, facts): (&str, &crate::ChangedFile)| {
        let found: Vec<_> =
            reports.iter().filter_map(|it| for_path(it, path, &repo_files)).collect();
        let mut ran: BTreeMap<u32, bool> = BTreeMap::new();
        for (line, hits) in
            found.iter().copied().flatten().filter(|it| facts.code_lines.contains(it.0))
        {
            *ran.entry(*line).or_default() |= *hits > 0;
        }
        let lines = |wanted| ran.iter().filter(|it| *it.1 == wanted).map(|it| *it.0).collect();
        FileCoverage {
            path: path.to_owned(),
            known: !found.is_empty(),
            covered: lines(true),
            uncovered: lines(false),
        }
    };
    measured.map(cover).collect()
}
