//! What a tester says about a run's findings, and how the run stands among its PR's pushes.

use std::{fs::File, io::Read, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use localdost_app::{
    App,
    api::{MarkOnRun, NewMark, Recollection, RemarkKind, RunContext, RunRef, Unmark},
};
use localdost_domain::{Error, Mark, Result, Review, Run, Verdict, words::shorten};
use serde_json::json;

use crate::{
    args::{Marking, OneRun, Printing},
    output,
};

const LARGEST_SCREENSHOT_MB: u64 = 10;

/// Named after the command that marks it.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    NotARisk,
    Tested,
    Behavior,
}

impl Sort {
    fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::NotARisk => Self::NotARisk,
            Verdict::Pass | Verdict::Fail | Verdict::Blocked => Self::Tested,
            Verdict::Intended | Verdict::Bug => Self::Behavior,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::NotARisk => "risk",
            Self::Tested => "thing to try",
            Self::Behavior => "behavior change",
        }
    }

    /// The id and the title of each finding that can take such a mark, and whether it is listed.
    fn findings(self, review: &Review) -> Vec<(&str, &str, bool)> {
        let risks = review.risks.iter().map(|risk| (&*risk.id, &*risk.title, risk.shown));
        let checks = review.checks.iter().map(|it| (&*it.id, &*it.title, it.result.is_none()));
        let changes = review.behavior_changes.iter().map(|it| (&*it.id, &*it.title, it.shown));
        let has_check =
            |id: &str| review.checks.iter().any(|it| it.risk_ids.iter().any(|r| r == id));
        match self {
            Self::NotARisk => risks.collect(),
            Self::Tested => checks.chain(risks.filter(|(id, ..)| !has_check(id))).collect(),
            Self::Behavior => changes.collect(),
        }
    }
}

/// With `--undo`, `verdict` only tells which sort of mark goes.
pub fn mark(app: &App, marking: Marking, verdict: Verdict, picture: Option<&Path>) -> Result<()> {
    let Marking { run: OneRun { id, printing }, finding, note, undo } = marking;
    let (run, sort) = (app.run(&id)?, Sort::of(verdict));
    let (run_id, finding_id) = (run.run_id.clone(), find(&run, sort, &finding)?);
    let context = if undo {
        app.unmark(Unmark { run_id, finding_id, verdict })?
    } else {
        let screenshot = picture.map(data_address).transpose()?;
        app.mark(NewMark { run_id, finding_id, verdict, note, screenshot })?
    };
    print(&run, &context, printing)
}

pub fn list(app: &App, OneRun { id, printing }: &OneRun) -> Result<()> {
    let run = app.run(id)?;
    print(&run, &context(app, &run)?, *printing)
}

pub fn context(app: &App, run: &Run) -> Result<RunContext> {
    app.run_context(RunRef { run_id: run.run_id.clone() })
}

fn print(run: &Run, context: &RunContext, printing: Printing) -> Result<()> {
    printing.print(&json!(context), || match text(run, context) {
        text if text.is_empty() => "This run has nothing to mark.".into(),
        text => text,
    })
}

fn find(run: &Run, sort: Sort, wanted: &str) -> Result<String> {
    let ids = sort.findings(&run.review).into_iter().map(|(id, ..)| id);
    let ids: Vec<_> = ids.filter(|id| !wanted.is_empty() && id.starts_with(wanted)).collect();
    let hint = format!("`localdost run marks {:.8}` lists their ids.", run.run_id);
    match ids.as_slice() {
        all if all.contains(&wanted) => Ok(wanted.to_owned()),
        [only] => Ok((*only).to_owned()),
        [] => Err(Error::not_found(format!("No {} has the id {wanted:?}.", sort.noun()), hint)),
        _ => Err(Error::bad_input(format!("Several ids start with {wanted:?}."), hint)),
    }
}

fn mark_on<'a>(context: &'a RunContext, sort: Sort, id: &str) -> Option<&'a MarkOnRun> {
    context.marks.iter().find(|it| it.mark.finding_id == id && Sort::of(it.mark.verdict) == sort)
}

fn data_address(path: &Path) -> Result<String> {
    let unusable = |cause: String| {
        Error::bad_input(
            format!("The screenshot {} cannot be used: {cause}.", path.display()),
            format!("Give a PNG or a JPEG of up to {LARGEST_SCREENSHOT_MB} MB."),
        )
    };
    let (limit, mut bytes) = (LARGEST_SCREENSHOT_MB << 20, Vec::new());
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(|error| unusable(error.to_string()))? as u64 > limit {
        return Err(unusable("it is too large".into()));
    }
    let kind = if bytes.starts_with(b"\x89PNG") { "png" } else { "jpeg" };
    Ok(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
}

/// Empty for a lone run with no findings.
pub fn text(run: &Run, context: &RunContext) -> String {
    let sections = [
        ("Pushes", pushes(run, context)),
        ("Since the previous push", since(context)),
        ("Risks (run not-a-risk)", findings(run, context, Sort::NotARisk)),
        ("To try by hand (run tested)", findings(run, context, Sort::Tested)),
        ("Behavior changes (run behavior)", findings(run, context, Sort::Behavior)),
        ("Said of similar findings", memory(context)),
        ("Drafts (inbox show)", drafts(context)),
    ];
    let sections = sections.iter().filter(|(_, rows)| !rows.is_empty());
    sections.map(|(heading, rows)| output::section(heading, rows)).collect::<Vec<_>>().join("\n\n")
}

fn pushes(run: &Run, context: &RunContext) -> String {
    output::columns(context.pushes.iter().filter(|_| context.pushes.len() > 1).map(|push| {
        let this = if push.run_id == run.run_id { " (this run)" } else { "" };
        [
            push.number.to_string(),
            format!("{:.7}", push.head.as_deref().unwrap_or_default()),
            format!("run {:.8}", push.run_id),
            format!("{}{this}", push.result),
        ]
    }))
}

fn since(context: &RunContext) -> String {
    let groups = context.since.iter().flat_map(|since| {
        [
            ("New", &since.new),
            ("Still open", &since.still_open),
            ("Fixed", &since.fixed),
            ("Not checked", &since.not_checked),
        ]
    });
    output::columns(groups.flat_map(|(label, findings)| {
        findings.iter().map(move |finding| [label.to_owned(), shorten(&finding.title, 80)])
    }))
}

fn findings(run: &Run, context: &RunContext, sort: Sort) -> String {
    output::columns(sort.findings(&run.review).into_iter().filter_map(|(id, title, listed)| {
        let mark = mark_on(context, sort, id);
        let row = [id.to_owned(), shorten(title, 60), mark.map(describe).unwrap_or_default()];
        (listed || mark.is_some()).then_some(row)
    }))
}

fn describe(shown: &MarkOnRun) -> String {
    let mut text = said(&shown.mark, shown.from_push);
    if shown.try_again {
        text += ". Try again: its code has changed";
    }
    for earlier in &shown.earlier {
        text += &format!(". Before: {}", said(&earlier.mark, earlier.from_push));
    }
    text
}

fn said(mark: &Mark, from_push: Option<u32>) -> String {
    let push = from_push.map(|number| format!(" on push {number}")).unwrap_or_default();
    let note = mark.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
    format!("{}{push}{note}", mark.verdict.label())
}

fn memory(context: &RunContext) -> String {
    output::columns(context.memory.iter().flat_map(|Recollection { finding_id, remarks, rule }| {
        let said = remarks.iter().map(|remark| {
            let what = match remark.kind {
                RemarkKind::NotARisk => "Not a risk",
                RemarkKind::Rejected => "Draft rejected",
            };
            (what, remark.reason.as_ref().unwrap_or(&remark.title))
        });
        let rows = said.chain(rule.iter().map(|line| ("For review.md", line)));
        rows.map(|(what, text)| [finding_id.clone(), what.to_owned(), text.clone()])
    }))
}

fn drafts(context: &RunContext) -> String {
    output::columns(context.drafts.iter().map(|link| {
        let about = format!("for {}", link.finding_id);
        [format!("{:.8}", link.draft_id), link.state.as_str().to_owned(), about]
    }))
}
