//! `localdost eval`.

mod lists;
mod text;

use std::{fs, path::Path, process::ExitCode};

use localdost_app::{App, api::EvalOrder};
use localdost_domain::{Error, Result, ReviewOptions, TestOptions};
use localdost_eval::{
    BrokenFixture, EvalChanges, EvalProgress, EvalResult, Judge, KeptReviews, Readability,
    Reviewer, Sample, Variant, cases, read_json,
};
use localdost_secrets::{Masked, mask_json};
use serde::{Deserialize, Serialize};

use crate::{COULD_NOT_DO_ITS_JOB, args::EvalArgs, output, progress::Terminal};

const INCOMPLETE: u8 = 3;

/// What one eval prints, and how it ends.
struct Ended {
    json: serde_json::Value,
    text: String,
    missed_target: bool,
    has_model_failure: bool,
    broken: Vec<BrokenFixture>,
}

#[derive(Serialize)]
struct FixtureReport {
    #[serde(flatten)]
    result: Option<EvalResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<EvalChanges>,
    #[serde(skip_serializing_if = "Option::is_none")]
    readability: Option<Readability>,
}

/// An earlier [`FixtureReport`].
#[derive(Default)]
struct Earlier {
    result: Option<EvalResult>,
    samples: Vec<Sample>,
}

pub fn run(app: &App, mut args: EvalArgs) -> Result<ExitCode> {
    if let Some(command) = args.command.take() {
        return lists::run(app, command).map(|()| ExitCode::SUCCESS);
    }
    let mut options = args.reviewer.options(&args.model);
    options.model = args.backend.clone().or(options.model);
    let open = |spec: &Option<String>, url| {
        spec.as_deref().map_or(Ok(None), |spec| app.open_model(&judge_options(spec, url)))
    };
    let first = open(&args.judge, &args.judge_url)?;
    let fallback = open(&args.fallback_judge, &args.fallback_judge_url)?;
    let judge = first.as_ref().map(|model| Judge { model, fallback: fallback.as_ref() });
    let order = EvalOrder { options, runs: Some(args.runs), only: args.only.clone() };
    let ended = Terminal::watch(false, |terminal| {
        let show = |EvalProgress { done, total, name }| {
            terminal.step_started(&format!("{} of {total}: {name}", done + 1));
        };
        app.with_reviewer(&order.options, terminal, &show, |reviewer| {
            match (args.cases.as_deref().zip(args.clones.as_deref()), &args.variant) {
                (Some((file, clones)), _) => history(reviewer, file, clones, &args),
                (None, Some(variant)) => prompts(app, reviewer, &order, variant, judge, &args),
                (None, None) => fixtures(app, reviewer, &order, judge, &args),
            }
        })
    })?;
    args.printing.print(&ended.json, || ended.text)?;
    args.out.iter().try_for_each(|file| write(file, &mask_json(&ended.json)?.pretty()))?;
    for BrokenFixture { file, problem, .. } in &ended.broken {
        let hint = "It was not scored. docs/evals.md describes the format.";
        output::print_error(&Error::bad_input(format!("{file} is malformed. {problem}"), hint));
    }
    let status = if !ended.broken.is_empty() {
        COULD_NOT_DO_ITS_JOB
    } else if args.gate && ended.missed_target {
        1
    } else if ended.has_model_failure {
        INCOMPLETE
    } else {
        0
    };
    Ok(ExitCode::from(status))
}

fn judge_options(spec: &str, url: &Option<String>) -> ReviewOptions {
    let spec = match spec.trim() {
        // An empty SPEC would mean the model of the environment, which nobody named as a judge.
        "" => "none".to_owned(),
        "claude" | "codex" => format!("{}-cli", spec.trim()),
        _ => spec.to_owned(),
    };
    ReviewOptions { model: Some(spec), model_url: url.clone(), ..ReviewOptions::default() }
}

fn fixtures(
    app: &App,
    reviewer: &Reviewer<'_>,
    order: &EvalOrder,
    judge: Option<Judge<'_>>,
    args: &EvalArgs,
) -> Result<Ended> {
    let given = args.compare.as_deref().or(args.baseline.as_deref().map(Path::new));
    let earlier = given.map(|it| earlier(&app.earlier_eval(it)?, !args.readability_only));
    let earlier = earlier.transpose()?.unwrap_or_default();
    let stored =
        args.db.as_deref().map(|db| localdost_app::samples_in(db, &args.pr)).transpose()?;
    let result = app.run_eval(reviewer, order, &args.fixtures)?;
    let samples = [result.samples(), stored.unwrap_or_default()].concat();
    let readability = (args.readability || args.readability_only)
        .then(|| Readability::of(reviewer, samples, &earlier.samples, judge))
        .transpose()?;
    let (heading, broken) = (text::heading(&result.summary), result.broken.clone());
    let has_model_failure = result.summary.model_failure.is_some();
    let result = (!args.readability_only).then_some(result);
    let changes =
        earlier.result.zip(result.as_ref()).map(|(old, new)| EvalChanges::between(&old, new));
    let of_metrics = result.iter().flat_map(|it| &it.summary.shortfalls);
    let shortfalls: Vec<_> =
        of_metrics.chain(readability.iter().flat_map(|it| &it.shortfalls)).cloned().collect();
    let parts = [
        Some(heading),
        result.as_ref().map(text::result),
        changes.as_ref().map(text::changes),
        readability.as_ref().map(text::readability),
        Some(text::gate(&shortfalls, &broken)),
    ];
    Ok(Ended {
        json: serde_json::json!(FixtureReport { result, changes, readability }),
        text: parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"),
        missed_target: !shortfalls.is_empty(),
        has_model_failure,
        broken,
    })
}

/// The result of `--readability-only` has comments and no metrics.
fn earlier(file: &Path, needs_metrics: bool) -> Result<Earlier> {
    #[derive(Deserialize)]
    struct Report {
        readability: Comments,
    }
    #[derive(Deserialize)]
    struct Comments {
        samples: Vec<Sample>,
    }
    let comments = read_json::<Report>(file, "eval result").map(|it| it.readability.samples);
    match (EvalResult::read(file), comments) {
        (Ok(result), comments) => Ok(Earlier {
            samples: comments.unwrap_or_else(|_| result.samples()),
            result: Some(result),
        }),
        (Err(_), Ok(samples)) if !needs_metrics => Ok(Earlier { result: None, samples }),
        (Err(error), _) => Err(error),
    }
}

fn prompts(
    app: &App,
    reviewer: &Reviewer<'_>,
    order: &EvalOrder,
    variant: &str,
    judge: Option<Judge<'_>>,
    args: &EvalArgs,
) -> Result<Ended> {
    let sides =
        [&Variant::find(args.baseline.as_deref().unwrap_or("current"))?, &Variant::find(variant)?];
    let (library, runs) = (app.fixtures(&args.fixtures, &order.only)?, order.checked_runs()?);
    let mut kept = args.reviews.as_deref().map(KeptReviews::open).transpose()?.unwrap_or_default();
    let compared =
        localdost_eval::compare_prompts(reviewer, &library, runs, sides, &mut kept, judge)?;
    Ok(Ended {
        json: serde_json::json!(compared),
        text: text::prompts(&compared),
        missed_target: !compared.variant.result.summary.shortfalls.is_empty(),
        has_model_failure: [&compared.baseline, &compared.variant]
            .iter()
            .any(|side| side.result.summary.model_failure.is_some()),
        broken: library.broken,
    })
}

fn history(reviewer: &Reviewer<'_>, file: &Path, clones: &Path, args: &EvalArgs) -> Result<Ended> {
    let chosen = cases::only(cases::read(file)?, &args.only)?;
    let usual = TestOptions::default();
    let budget_seconds = localdost_app::capped_budget(args.budget.unwrap_or(usual.budget_seconds))?;
    let tests = TestOptions { allow_unsandboxed: args.allow_unsandboxed, budget_seconds, ..usual };
    tests.validate()?;
    let saved =
        args.resume.as_deref().map(cases::SavedScores::open).transpose()?.unwrap_or_default();
    let result = cases::run(reviewer, &chosen, clones, args.tests.map(Into::into), &tests, &saved)?;
    let (json, text) = (serde_json::json!(result), text::cases(&result));
    Ok(Ended { json, text, missed_target: false, has_model_failure: false, broken: Vec::new() })
}

fn write(file: &Path, text: &Masked<String>) -> Result<()> {
    let made = file.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(file, text.as_bytes())).map_err(|error| {
        Error::bad_input(
            format!("{} could not be written: {error}.", file.display()),
            "Give --out a file in a folder that you can write to.",
        )
    })
}
