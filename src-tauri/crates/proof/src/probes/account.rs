//! Keeps the record of what was probed. Every changed file ends up in one of its two lists.

use localdost_domain::{NotProbed, Probed, Probes, words::shorten};
use localdost_runner::Findings;

use super::targets::Group;

pub(super) const IS_NEW: &str = "It is new, so there is no old code to compare it with.";
const MOST_LISTED: usize = 500;
const LONGEST_NAME: usize = 120;
const LONGEST_REASON: usize = 600;

/// An engine's text as one line.
pub(super) fn line(text: &str, limit: usize) -> String {
    shorten(&text.trim().replace(char::is_control, " "), limit)
}

pub(super) fn whole_file(path: &str, reason: &str) -> NotProbed {
    NotProbed { path: path.to_owned(), function: None, reason: line(reason, LONGEST_REASON) }
}

pub(super) fn give_up(probes: &mut Probes, group: &Group, reason: &str) {
    probes.not_probed.extend(group.files.iter().map(|it| whole_file(&it.path, reason)));
}

pub(super) fn note(probes: &mut Probes, text: &str) {
    let text = line(text, LONGEST_REASON);
    probes.notes.extend((!probes.notes.contains(&text)).then_some(text));
}

pub(super) fn add(probes: &mut Probes, group: &Group, findings: &Findings) {
    probes.calls = probes.calls.saturating_add(findings.calls);
    probes.ran_out_of_time |= findings.ran_out_of_time;
    findings.cut_short.iter().for_each(|it| note(probes, it));
    for file in &group.files {
        let listed = probes.probed.len() + probes.not_probed.len();
        let probed = findings.probed.iter().filter(|it| it.path == file.path && it.calls > 0);
        probes.probed.extend(
            probed
                .take(MOST_LISTED)
                .map(|it| Probed { function: line(&it.function, LONGEST_NAME), ..it.clone() }),
        );
        let left_out = findings.not_probed.iter().filter(|it| it.path == file.path);
        probes.not_probed.extend(left_out.take(MOST_LISTED).map(|it| NotProbed {
            function: it.function.as_ref().map(|name| line(name, LONGEST_NAME)),
            ..whole_file(&file.path, &it.reason)
        }));
        if probes.probed.len() + probes.not_probed.len() == listed {
            let cause = findings.problem.as_deref().or(findings.cut_short.as_deref());
            let reason = if file.old_path.is_none() {
                IS_NEW
            } else {
                cause.unwrap_or("No input reached its changed lines.")
            };
            probes.not_probed.push(whole_file(&file.path, reason));
        }
    }
}
