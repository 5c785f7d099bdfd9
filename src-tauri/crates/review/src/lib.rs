//! The review of one change. [`review_adopting`] reads from top to bottom as the steps of a run.

mod assembly;
mod checklist;
mod clone_gaps;
mod conclusion;
mod config;
mod edits;
mod fitness;
mod impact;
mod lead;
mod lenses;
mod merge;
mod pattern;
mod reviewer;
mod rules;
mod security;
mod signals;
mod summary;
mod test_data;
mod testing;
#[cfg(test)]
mod tests;
mod tickets;

use localdost_codemap::CodeMap;
use localdost_domain::{
    BehaviorChange, Cache, Error, RanElsewhere, Result, Review, ReviewOptions, Scope, Step, Steps,
    TestScope, Testing, words::count,
};
use localdost_model::{Around, Model};
use localdost_proof::Evidence;
pub use localdost_proof::{Replay, WholeRun};

use self::{
    assembly::Found,
    config::RepoConfig,
    edits::EditedFile,
    lead::{Context, Lead},
    lenses::Lenses,
    reviewer::Material,
};
pub use self::{
    conclusion::conclude,
    fitness::fitness,
    lenses::LensFile,
    reviewer::REVIEWER_PROMPT,
    testing::{replay, settle_by_ci, tally},
};

pub struct Inputs<'a> {
    pub scope: &'a Scope,
    pub options: &'a ReviewOptions,
    /// The user's own lenses.
    pub lenses: &'a [LensFile],
    pub cache: &'a dyn Cache,
    pub testing: &'a Testing<'a>,
    pub model: Option<&'a Model>,
    /// A variant, in place of [`REVIEWER_PROMPT`].
    pub reviewer_prompt: Option<&'a str>,
    pub memory: Memory<'a>,
    pub early: Option<Early<'a>>,
}

/// Hears the review as it stands, with its steps, before each stage that runs code.
pub type Early<'a> = &'a (dyn Fn(Review, &[Step]) + Sync);

/// What a review knows of the ones before it. What testers said of them is not here, so that it
/// can hide nothing.
#[derive(Default, Clone, Copy)]
pub struct Memory<'a> {
    /// The same PR's last review by a real model, at another commit.
    pub earlier: Option<&'a Review>,
    /// What probes last found in the same PR.
    pub changes: &'a [BehaviorChange],
}

/// Fails only when it is cancelled before the reading has ended, or when the disk is full.
pub fn review(inputs: &Inputs<'_>, steps: &mut Steps<'_>) -> Result<Review> {
    review_adopting(inputs, None, steps)
}

/// With `ran`, none of the repo's code runs here.
pub fn review_adopting(
    inputs: &Inputs<'_>,
    ran: Option<&RanElsewhere>,
    steps: &mut Steps<'_>,
) -> Result<Review> {
    let Inputs { scope, options, cache, .. } = *inputs;
    let change = &scope.change;
    let mut incomplete = clone_gaps::unread(scope);

    let files = steps.run("Edits", || edits::read(scope, cache), |files| describe_edits(files));
    let map = steps.run("Code map", || code_map(inputs, &files), describe_map);
    let map = map.unwrap_or_else(|error| {
        incomplete.push(format!("The code map could not be built. {error}"));
        None
    });
    let map = map.as_ref();
    let (config, impact) = steps.run(
        "Impact",
        || {
            let config = RepoConfig::read(scope);
            let impact = impact::map_impact(scope, &files, &config, map, cache);
            (config, impact)
        },
        |(_, impact)| format!("{} placed", count(impact.files.len(), "file")),
    );
    let intent = tickets::intent(&change.subject);
    let context = Context { files: &files, impact: &impact, map, description: &intent };

    let (lenses, mut leads) = steps.run(
        "Signals and lenses",
        || signals_and_lenses(&context, inputs),
        |(_, leads)| count(leads.len(), "signal"),
    );
    let security_questions = steps.run(
        "Security and robustness",
        || {
            if !options.enabled {
                return Vec::new();
            }
            leads.extend(security::leads(&context));
            security::questions(&context, &leads)
        },
        |questions| count(questions.len(), "question"),
    );
    let guesses = steps.run(
        "Rule-based review",
        || rules::findings(&leads, &context, options),
        |found| count(found.len(), "lead"),
    );
    let material = Material {
        scope,
        options,
        context: &context,
        leads: &leads,
        lenses: &lenses,
        security_questions: &security_questions,
        owner_notes: config.owner_notes.as_deref(),
    };
    let by_model = reviewer::run(inputs, &material, steps)?;
    let by_model = by_model.as_ref();

    let around = Around { cache, watcher: steps.watcher };
    let advice =
        by_model.zip(inputs.model).and_then(|(it, model)| it.advice(model, &material, around));

    let found = Found {
        inputs,
        material: &material,
        config: &config,
        incomplete: &incomplete,
        guesses: &guesses,
        by_model,
        advice: advice.as_ref(),
    };
    let so_far = |evidence: &Evidence, steps: &Steps<'_>| {
        inputs.early.inspect(|hear| hear(found.with(evidence.clone()), steps.done()));
    };
    let evidence =
        testing::gather(inputs, ran, advice.as_ref(), &config, &context, steps, &so_far)?;
    // A caller that takes no early report has no use for half a result either.
    if inputs.early.is_none() && steps.watcher.is_cancelled() {
        return Err(Error::cancelled());
    }
    Ok(steps.run("Summary", || found.with(evidence), |review| count(review.areas.len(), "area")))
}

/// With no product code edited and no test to select, nothing asks the map, so it is not built.
fn code_map<'a>(inputs: &Inputs<'a>, files: &[EditedFile<'_>]) -> Result<Option<CodeMap<'a>>> {
    let selects_tests = inputs.testing.options.scope != TestScope::None && !files.is_empty();
    let is_needed = selects_tests || files.iter().any(|file| file.class.is_product_code());
    let head = inputs.scope.head.as_deref().filter(|_| is_needed);
    head.map(|head| CodeMap::build(head, inputs.cache)).transpose()
}

fn signals_and_lenses(context: &Context<'_>, inputs: &Inputs<'_>) -> (Lenses, Vec<Lead>) {
    let lenses = Lenses::load(inputs.lenses);
    if !inputs.options.enabled {
        return (lenses, Vec::new());
    }
    let (mut leads, by_lenses) =
        rayon::join(|| signals::leads(context), || lenses.leads(context.files));
    leads.extend(by_lenses);
    (lenses, leads)
}

fn describe_edits(files: &[EditedFile<'_>]) -> String {
    let edits = files.iter().map(|file| file.code_edits().count()).sum();
    format!("{} of code", count(edits, "changed line"))
}

fn describe_map(map: &Result<Option<CodeMap<'_>>>) -> String {
    match map.as_ref().map(|map| map.as_ref().map(CodeMap::stats)) {
        Ok(Some(stats)) => format!("{}, {} parsed anew", count(stats.files, "file"), stats.parsed),
        Ok(None) => "not needed".to_owned(),
        Err(_) => "failed".to_owned(),
    }
}
