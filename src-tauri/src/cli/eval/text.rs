//! An eval's results as terminal text.

use localdost_domain::words::count;
use localdost_eval::{
    BrokenFixture, EvalChange, EvalChanges, EvalResult, EvalSummary, Metric, PromptComparison,
    PromptSide, ReadSample, Readability, Rubric,
    cases::{CaseKind, CaseScore, CasesResult, Totals},
};

use crate::output::{columns, safe_lines, section};

const MOCK: &str = "MOCK: the answers are canned. These figures check the plumbing, not quality.";

pub fn reviewer(model: Option<&str>) -> String {
    model.unwrap_or("no model").to_owned()
}

fn opening(what: String, model: Option<&str>, is_mock: bool) -> String {
    let mock = if is_mock { MOCK } else { "" };
    safe_lines(&format!("{what}, reviewed with {}.\n{mock}", reviewer(model)))
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn listed(heading: &str, rows: String) -> Option<String> {
    (!rows.is_empty()).then(|| section(heading, &rows))
}

fn table<const N: usize>(heads: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    columns(std::iter::once(heads.map(str::to_owned)).chain(rows))
}

fn figure(value: Option<f64>) -> String {
    value.map_or(String::new(), |it| format!("{it:.3}"))
}

pub fn heading(summary: &EvalSummary) -> String {
    let runs =
        if summary.runs > 1 { format!(", median of {} runs", summary.runs) } else { String::new() };
    let what = format!("{}{runs}", count(summary.fixture_count, "fixture"));
    let opening = opening(what, summary.model.as_deref(), summary.is_mock);
    joined([summary.model_failure.as_deref().map(safe_lines), Some(opening)])
}

pub fn result(result: &EvalResult) -> String {
    let EvalSummary { metrics, is_mock, id, .. } = &result.summary;
    let row = |it: &Metric| {
        let met = it.met.filter(|_| !is_mock).map_or("", |met| if met { "met" } else { "MISSED" });
        [it.label.clone(), it.text.clone(), it.target.clone().unwrap_or_default(), met.to_owned()]
    };
    let failed = result.fixtures.iter().filter(|it| !it.passed());
    let heading =
        format!("Fixtures that fail: {} of {}", failed.clone().count(), result.fixtures.len());
    let runs = result.fixtures.iter().flat_map(|it| &it.runs);
    let mut failures: Vec<_> = runs.filter_map(|run| run.model_failure.as_deref()).collect();
    failures.sort_unstable();
    failures.dedup();
    joined([
        listed(&heading, columns(failed.map(|it| [it.facts.name.clone(), it.outcome()]))),
        listed("Why the model failed", safe_lines(&failures.join("\n"))),
        listed("Metrics", table(["", "Result", "Target", ""], metrics.iter().map(row))),
        Some(format!("Saved as {id}.")),
    ])
}

pub fn gate(shortfalls: &[String], broken: &[BrokenFixture]) -> String {
    if shortfalls.is_empty() && broken.is_empty() {
        return "The gate passes.".to_owned();
    }
    let malformed = shortfalls.is_empty().then(|| "A fixture is malformed.".to_owned());
    section("The gate fails", &safe_lines(&malformed.unwrap_or_else(|| shortfalls.join("\n"))))
}

pub fn changes(changes: &EvalChanges) -> String {
    let row = |it: &EvalChange| {
        let trend = it.better.map_or("", |better| if better { "better" } else { "worse" });
        [it.name.clone(), it.before.clone(), it.after.clone(), trend.to_owned()]
    };
    let rows =
        table(["", "Before", "Now", ""], changes.metrics.iter().chain(&changes.fixtures).map(row));
    section(
        "Against the earlier result",
        &[changes.cautions.clone(), vec![rows]].concat().join("\n"),
    )
}

pub fn readability(read: &Readability) -> String {
    let rubric = |it: &Rubric| {
        let (ste, checks) = (it.ste, format!("{} of {}", it.passed(), it.checks.len()));
        [checks, format!("{} of {}, {}, {}", ste.long, ste.sentences, ste.passive, ste.banned)]
    };
    let row = |it: &ReadSample| {
        let ([checks, ste], earlier) = (rubric(&it.now), it.earlier.as_ref().map(rubric));
        let weight = it.judged.as_ref().map(|it| {
            let remark = match (it.by_mock, it.scores.flipped) {
                (true, _) => " (mock)",
                (_, true) => " (flips)",
                _ => "",
            };
            format!("{:.3}{remark}", it.scores.score)
        });
        let earlier = earlier.map(|it| it.join("; ")).unwrap_or_default();
        [it.sample.name.clone(), checks, ste, earlier, weight.unwrap_or_default()]
    };
    let judged = read.weight.map(|it| format!("{it:.3}, {}", count(read.flips, "flip")));
    let mean = [
        "Mean".to_owned(),
        figure(read.rubric),
        String::new(),
        figure(read.earlier_rubric),
        judged.unwrap_or_default(),
    ];
    let earlier = if read.earlier_rubric.is_some() { "Earlier" } else { "" };
    let judge = if read.weight.is_some() { "Judge" } else { "" };
    let heads = ["", "Checks", "Long, passive, banned", earlier, judge];
    let rows = table(heads, read.samples.iter().map(row).chain([mean]));
    section("Readability", &[vec![rows], read.notes.clone()].concat().join("\n"))
}

pub fn prompts(compared: &PromptComparison) -> String {
    let PromptComparison { baseline, variant, judged, .. } = compared;
    let both = |label: &str, of: &dyn Fn(&PromptSide) -> String| {
        [label.to_owned(), of(baseline), of(variant)]
    };
    let metrics = (variant.result.summary.metrics.iter().enumerate())
        .map(|(at, it)| both(&it.label, &|side| side.result.summary.metrics[at].text.clone()));
    let others = [
        both("Readability checks, mean", &|side| figure(side.rubric)),
        both("Shown risks on a changed line", &|side| {
            format!("{} of {}", side.risks_on_changed_lines, side.shown_risks)
        }),
    ];
    let scores = judged.iter().filter_map(|it| {
        let ruling = it.judged.as_ref()?;
        let all = [ruling.scores.readability, ruling.scores.correctness, ruling.scores.overall];
        let [readability, correctness, overall] = all.map(|it| figure(Some(it.score)));
        let mut judges = ruling.judged_by.to_vec();
        judges.dedup();
        let flips = if ruling.scores.overall.flipped { ", flips" } else { "" };
        Some([it.name.clone(), readability, correctness, overall, judges.join(" and ") + flips])
    });
    let [readability, correctness, overall] =
        [compared.readability, compared.correctness, compared.overall].map(figure);
    let mean =
        ["Mean".to_owned(), readability, correctness, overall, count(compared.flips, "flip")];
    let heads = ["", "Readability", "Correctness", "Overall", "Judge"];
    joined([
        Some(heading(&variant.result.summary)),
        listed("By the scripts", table(["", &baseline.name, &variant.name], metrics.chain(others))),
        compared.overall.map(|_| {
            section(
                "By the judge: over 0.5 favours the variant",
                &table(heads, scores.chain([mean])),
            )
        }),
        listed("The variant is no clear winner", safe_lines(&compared.objections.join("\n")))
            .or(Some("The variant is a clear winner.".to_owned())),
        Some(gate(&variant.result.summary.shortfalls, &variant.result.broken)),
    ])
}

pub fn cases(result: &CasesResult) -> String {
    let totals = |it: &Totals| {
        let noun = match it.kind {
            CaseKind::Regression => "regression",
            CaseKind::PullRequest => "pull request",
            CaseKind::Control => "control",
        };
        let heading = format!("{}, {} shown", count(it.cases, noun), count(it.shown_risks, "risk"));
        listed(
            &heading,
            columns(it.rates.iter().map(|rate| [rate.label.to_owned(), rate.to_string()])),
        )
    };
    let problems = result.cases.iter().filter_map(|it| Some([it.id.clone(), it.problem.clone()?]));
    let untested = result.cases.iter().filter(|it| it.kind != CaseKind::PullRequest);
    let mut reasons: Vec<_> = untested.filter_map(|it| it.tests_not_run.as_deref()).collect();
    reasons.sort_unstable();
    reasons.dedup();
    let run = result.cases.iter().filter(|it| it.kind != CaseKind::PullRequest);
    let not_probed = run.filter_map(|it| Some([it.id.clone(), it.not_probed.clone()?]));
    let all = count(result.cases.len(), "case");
    joined(
        [
            Some(opening(all, result.model.as_deref(), result.is_mock)),
            listed("Cases", columns(result.cases.iter().map(|it| [it.id.clone(), outcome(it)]))),
            listed("Counted as misses", columns(problems)),
            listed("Why no test ran", safe_lines(&reasons.join("\n"))),
            listed("Not probed", columns(not_probed)),
        ]
        .into_iter()
        .chain(result.totals.iter().map(totals))
        .chain([Some("In brackets: the 95% confidence interval.".to_owned())]),
    )
}

fn outcome(case: &CaseScore) -> String {
    if case.problem.is_some() {
        return "no review".to_owned();
    }
    let verdict = match (case.rank, case.caught, case.quiet) {
        (Some(rank), ..) => Some(format!("caught at rank {rank}")),
        (_, Some(_), _) => Some("not caught".to_owned()),
        (_, _, quiet) => quiet.map(|quiet| if quiet { "quiet" } else { "not quiet" }.to_owned()),
    };
    let parts = [
        verdict,
        (case.defects > 0).then(|| format!("{} of {} located", case.located, case.defects)),
        Some(count(case.shown_risks, "risk")),
        (case.bugs > 0).then(|| count(case.bugs, "bug")),
        (case.behavior_changes > 0).then(|| count(case.behavior_changes, "behavior change")),
        (!case.tests_ran && case.kind != CaseKind::PullRequest).then(|| "no test ran".to_owned()),
        (!case.incomplete.is_empty()).then(|| "incomplete".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
