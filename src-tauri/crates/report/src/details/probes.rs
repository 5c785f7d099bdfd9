//! The parts of Details about running the old and the new code side by side.

use localdost_domain::{
    BehaviorChange, Reproducer, Review,
    words::{count, shorten},
};

use super::{Part, code, few, fields, findings::title, prose};
use crate::{escape, probes, sections::NOT_RUN};

const LONGEST_VALUE: usize = 600;
/// A longer one would crowd out the rest of Details.
const LONGEST_REPRODUCER: usize = 3_000;

pub fn behavior_changes(review: &Review) -> Option<Part> {
    Part::blocks("Behavior changes", &review.behavior_changes, |change| {
        let value =
            |text: &str| escape::code(&shorten(&escape::terminal_safe(text), LONGEST_VALUE));
        let (before, after) = probes::values(change, LONGEST_VALUE);
        let command = change.reproducer.as_ref().map(|reproducer| reproducer.command.join(" "));
        let fields = fields([
            ("Where", code(&format!("{}:{}", change.path, change.line))),
            ("Input", value(&change.input)),
            ("Before", value(&before)),
            ("Now", value(&after)),
            ("Opinion", change.opinion.as_deref().map(super::prose).unwrap_or_default()),
            ("Evidence", if change.by_reading { NOT_RUN } else { "" }.to_owned()),
            ("Standing", standing(change)),
            ("Reproducer", command.map(|command| code(&command)).unwrap_or_default()),
        ]);
        let is_asked = change.shown && !change.intended;
        let source = change.reproducer.as_ref().filter(|_| is_asked).map(source);
        title(&change.title, &change.id) + &fields + &source.unwrap_or_default()
    })
}

fn standing(change: &BehaviorChange) -> String {
    match (&change.bug_id, &change.risk_id) {
        (Some(bug), _) => format!("part of the bug {}", code(bug)),
        _ if change.intended => "a tester called it intended".to_owned(),
        (None, Some(risk)) => format!("on a line of the risk {}", code(risk)),
        (None, None) => String::new(),
    }
}

/// Whole or not at all, as a part of one would not run.
fn source(Reproducer { file_name, source, .. }: &Reproducer) -> String {
    if source.len() > LONGEST_REPRODUCER {
        return format!("\nThe stored run has {}.\n", code(file_name));
    }
    let lines = source.lines().map(escape::terminal_safe);
    format!(
        "\nSave this as {} in the repo's root:\n\n{}\n",
        code(file_name),
        escape::fence("text", lines)
    )
}

pub fn probed(review: &Review) -> Option<Part> {
    let record = &review.probes;
    let summary = Some(probes::summary(review)).filter(|it| !it.is_empty());
    let left_out = probes::by_reason(&record.not_probed).into_iter().map(|(reason, parts)| {
        format!("Not probed: {}. {}", few(&parts, |it| code(&probes::name(it))), prose(reason))
    });
    let probed = record.probed.iter().map(|it| {
        let calls = count(it.calls as usize, "call");
        format!("{} in {}: {calls} reached its changed lines.", code(&it.function), code(&it.path))
    });
    let texts = summary.iter().chain(&record.notes).map(|it| prose(it));
    Part::list("Probes", texts.chain(left_out).chain(probed), |line| line)
}
