//! What was probed, in words. "Nothing found" must never read like "nothing ran".

use localdost_domain::{
    BehaviorChange, NotProbed, ProbeState, Review, Risk,
    words::{count, told_apart},
};

use crate::wording::agree;

/// Whole sentences. Empty for a run from before there were probes.
pub fn summary(review: &Review) -> String {
    let probes = &review.probes;
    let (probed, left_out) = (probes.probed.len(), probes.not_probed.len());
    let found = review.behavior_changes.iter().filter(|it| it.is_probed()).count();
    let confirmed =
        if found == 0 { "no difference".to_owned() } else { count(found, "difference") };
    let opening = match probes.state {
        ProbeState::Off => {
            let why = probes.off_because.as_ref();
            return why.map(|why| format!("Nothing was probed. {why}")).unwrap_or_default();
        }
        ProbeState::Running => {
            return "This is a first report: the old and the new code still run side by side."
                .into();
        }
        ProbeState::Stopped => return "The probes were stopped before their end.".into(),
        ProbeState::Done if probed + left_out == 0 => {
            return "Nothing was probed, as no product code changed.".into();
        }
        ProbeState::Done if probed + found == 0 => {
            return "Nothing was probed: no changed code could run side by side with the old."
                .into();
        }
        ProbeState::Done if probed == 0 => {
            format!("Probes compared the old code with the new, and confirmed {confirmed}.")
        }
        ProbeState::Done => format!(
            "Probes ran the old and the new code of {}, and confirmed {confirmed}.",
            count(probed, "function")
        ),
    };
    match left_out {
        0 => opening,
        _ => format!(
            "{opening} {} of the change {} not probed.",
            count(left_out, "part"),
            agree(left_out, "was", "were")
        ),
    }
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
