//! What was probed, in words. "Nothing found" must never read like "nothing ran".

use localdost_domain::{
    BehaviorChange, Evidence, NotProbed, ProbeState, Review, Risk,
    words::{count, told_apart},
};

use crate::wording::agree;

/// Whole sentences. Empty for a run from before there were probes.
pub fn summary(review: &Review) -> String {
    match review.probes.state {
        ProbeState::Off => {
            let why = review.probes.off_because.as_ref();
            why.map(|why| format!("Nothing was probed. {why}")).unwrap_or_default()
        }
        ProbeState::Running => {
            "This is a first report: the old and the new code still run side by side.".into()
        }
        ProbeState::Stopped => "The probes were stopped before their end.".into(),
        ProbeState::Done => summary_at_end(review),
    }
}

fn summary_at_end(review: &Review) -> String {
    let probes = &review.probes;
    let left_out = probes.not_probed.len();
    let has_found = review.behavior_changes.iter().any(BehaviorChange::is_probed);
    if probes.probed.is_empty() && !has_found {
        let sentence = if probes.ran_out_of_time {
            "Nothing was probed, as the time ran out. Check again with more time for probes."
        } else if left_out == 0 {
            "Nothing was probed, as no product code changed."
        } else {
            "Nothing was probed: no changed code could run side by side with the old."
        };
        return sentence.to_owned();
    }
    let mut sentences = vec![outcome(review)];
    if probes.ran_out_of_time {
        sentences.push("Their time ran out before they could finish.".to_owned());
    }
    if left_out > 0 {
        let verb = agree(left_out, "was", "were");
        sentences.push(format!("{} of the change {verb} not probed.", count(left_out, "part")));
    }
    sentences.join(" ")
}

/// Only a difference can be confirmed. That none turned up proves nothing.
fn outcome(review: &Review) -> String {
    let opening = match review.probes.probed.len() {
        0 => "Probes compared the old code with the new".to_owned(),
        functions => {
            format!("Probes ran the old and the new code of {}", count(functions, "function"))
        }
    };
    let found: Vec<_> = review.behavior_changes.iter().filter(|it| it.is_probed()).collect();
    if found.is_empty() {
        let rest = if has_bug_in_probed_code(review) {
            "A failed test shows that this code behaves differently. They found nothing more."
        } else {
            "They found no repeatable difference, but other inputs may show one."
        };
        return format!("{opening}. {rest}");
    }
    let confirmed = format!("{opening}, and confirmed {}.", count(found.len(), "difference"));
    match found.iter().filter(|change| change.bug_id.is_some()).count() {
        0 => confirmed,
        _ if found.len() == 1 => format!("{confirmed} It is part of a bug."),
        folded => {
            format!("{confirmed} {folded} of them {} part of a bug.", agree(folded, "is", "are"))
        }
    }
}

fn has_bug_in_probed_code(review: &Review) -> bool {
    let by_tests = review.bugs.iter().filter(|bug| bug.evidence == Evidence::Test);
    let mut causes = by_tests.flat_map(|bug| &bug.citations);
    causes.any(|cause| review.probes.probed.iter().any(|probed| probed.path == cause.path))
}

/// Otherwise the summary is only in Details.
pub fn concern_a_tester(review: &Review) -> bool {
    let probes = &review.probes;
    match probes.state {
        ProbeState::Off => false,
        ProbeState::Running | ProbeState::Stopped => true,
        ProbeState::Done => !(probes.probed.is_empty() && probes.not_probed.is_empty()),
    }
}

/// Those with one reason together, in the order in which each reason first occurs.
pub fn by_reason(not_probed: &[NotProbed]) -> Vec<(&str, Vec<&NotProbed>)> {
    let mut groups: Vec<(&str, Vec<&NotProbed>)> = Vec::new();
    for part in not_probed {
        match groups.iter_mut().find(|(reason, _)| *reason == part.reason) {
            Some((_, parts)) => parts.push(part),
            None => groups.push((&part.reason, vec![part])),
        }
    }
    groups
}

pub fn name(part: &NotProbed) -> String {
    part.function.as_ref().map_or(part.path.clone(), |name| format!("{name} in {}", part.path))
}

/// Before and Now, each on one line that shows where they differ.
pub fn values(change: &BehaviorChange, limit: usize) -> (String, String) {
    if change.is_probed() {
        told_apart(&change.before, &change.after, limit)
    } else {
        (change.before.clone(), change.after.clone())
    }
}

pub fn risk_of<'a>(review: &'a Review, change: &BehaviorChange) -> Option<&'a Risk> {
    review.shown_risks().find(|risk| change.risk_id.as_ref() == Some(&risk.id))
}

pub fn changes_of<'a>(
    review: &'a Review,
    risk: &'a Risk,
) -> impl Iterator<Item = &'a BehaviorChange> {
    review.changes_to_confirm().filter(|it| it.risk_id.as_ref() == Some(&risk.id))
}
