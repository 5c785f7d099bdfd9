//! The parts of Details that describe the change and the run.

use localdost_domain::{
    Area, Kind, ModelPass, Review, RiskStatus, Step,
    words::{count, list},
};

use super::{Part, code, few, fields, prose};

pub fn incomplete(review: &Review) -> Option<Part> {
    Part::list("Why the review is incomplete", &review.incomplete, |reason| prose(reason))
}

pub fn notes(review: &Review) -> Option<Part> {
    Part::list("Notes", &review.notes, |note| format!("**Note:** {}", prose(note)))
}

pub fn change_summary(review: &Review) -> Option<Part> {
    Part::blocks("Change summary", [&review.summary], |summary| {
        let files = count(review.files.len(), "file");
        let size = format!("{:?}: {files}, +{} −{}", summary.size, summary.added, summary.removed);
        format!("{}\n\n{size}.\n", prose(&summary.text))
    })
}

pub fn areas(review: &Review) -> Option<Part> {
    Part::list("Impact areas", &review.areas, |area| {
        let Area { size, risk, added, removed, .. } = area;
        let files = count(area.file_count as usize, "file");
        let rating = format!("{size:?} ({files}, +{added} −{removed}), {risk:?} risk");
        let facts = fields([
            ("Flows", few(&area.flows, |flow| prose(flow))),
            ("Routes", few(&area.routes, |route| code(route))),
            ("Owners", few(&area.owners, |owner| code(owner))),
            ("Tests", few(&area.test_files, |file| code(file))),
        ]);
        let head = format!("{}: {}", prose(&area.name), rating.to_lowercase());
        facts.lines().fold(head, |entry, fact| entry + "\n  " + fact)
    })
}

pub fn test_notes(review: &Review) -> Option<Part> {
    Part::list("Test notes from the model", &review.model.as_ref()?.test_notes, |note| prose(note))
}

pub fn regression_scope(review: &Review) -> Option<Part> {
    Part::list("Regression scope", &review.regression_scope, |place| prose(place))
}

pub fn security_questions(review: &Review) -> Option<Part> {
    Part::list("Security and robustness questions", &review.security_questions, |question| {
        format!("{}: {}", code(&question.id), prose(&question.question))
    })
}

pub fn lenses(review: &Review) -> Option<Part> {
    Part::list("Lenses", &review.lenses, |lens| {
        format!("{}: {}", code(&lens.name), prose(&lens.description))
    })
}

pub fn run(review: &Review, steps: &[Step]) -> Option<Part> {
    let commit = |sha: &Option<String>| sha.as_deref().map(code).unwrap_or_default();
    let timings: Vec<String> = steps
        .iter()
        .take(20)
        .map(|step| format!("{} {:.1} ms", prose(&step.name), step.ms))
        .collect();
    let options = &review.options;
    let threshold =
        format!("severity {} and confidence {:.2}", options.show_from, options.min_confidence);
    let owner_notes = review.owner_notes.as_deref().map(prose);
    let facts = fields([
        ("Head", commit(&review.head)),
        ("Base", commit(&review.base)),
        ("Engine", prose(&review.engine)),
        ("Model", review.model.as_ref().map(model).unwrap_or_default()),
        ("Verifier", verifier(review)),
        ("Risks show from", threshold),
        ("Owner notes", owner_notes.unwrap_or_default()),
        ("Timings", timings.join(", ")),
        ("Release-note impact", release_note_impact(review)),
    ]);
    Part::blocks("This run", [facts], |facts| facts)
}

fn model(pass: &ModelPass) -> String {
    let about = if pass.tokens_estimated { "about " } else { "" };
    format!(
        "read {} of {} in full; {}, {} from the cache; {about}{} tokens in and {} out",
        pass.files_read,
        count(pass.file_count() as usize, "file"),
        count(pass.requests as usize, "request"),
        count(pass.cached as usize, "answer"),
        pass.input_tokens,
        pass.output_tokens
    )
}

fn verifier(review: &Review) -> String {
    let with = |status| review.risks.iter().filter(|risk| risk.status == status).count();
    match [RiskStatus::Confirmed, RiskStatus::Uncertain, RiskStatus::Refuted].map(with) {
        [0, 0, 0] => "checked no risk".to_owned(),
        [confirmed, uncertain, refuted] => {
            format!("{confirmed} confirmed, {uncertain} uncertain, {refuted} refuted")
        }
    }
}

/// Only what the findings suggest. With none, nothing is claimed.
fn release_note_impact(review: &Review) -> String {
    if let Some(note) = review.model.as_ref().and_then(|pass| pass.release_note.as_ref()) {
        return prose(note);
    }
    let touches = |kind| review.shown_risks().any(|risk| risk.kind == kind);
    let topics = [
        (review.behavior_changes.iter().any(|change| change.shown), "changed behavior"),
        (touches(Kind::RouteChanged), "a changed route"),
        (touches(Kind::ResponseShape), "a changed response"),
        (touches(Kind::Migration), "a migration"),
        (touches(Kind::FeatureFlag), "a feature flag"),
    ];
    let topics: Vec<&str> = topics.iter().filter(|(found, _)| *found).map(|it| it.1).collect();
    if topics.is_empty() { String::new() } else { format!("possible, for {}", list(&topics)) }
}
