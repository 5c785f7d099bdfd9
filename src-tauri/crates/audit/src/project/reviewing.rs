//! Sends the reviewers out, for the first time and after a fix.

use localdost_codemap::CodeMap;
use localdost_domain::Snapshot;
use localdost_model::quote;
use serde_json::json;

use super::{
    queue::Queue,
    roster::{self, Assignment},
    row::{Answer, RawResult, Row},
};
use crate::{
    asking,
    facts::{Facts, File, Trait},
    fan_out::fan_out,
    findings::MOCK,
    lanes::LaneView,
    pages::{self, Page, Piece, Reader},
    session::{Halt, Session},
};

const COMMON: &str = include_str!("../../prompts/project/reviewer.md");
const IMPACT_DEPTH: u32 = 4;
const MOST_NEWS_BYTES: usize = 3_000;

pub(super) fn review(
    session: &Session<'_>,
    stage: &str,
    facts: &Facts,
    plan: &[Assignment],
    files: &dyn Snapshot,
    news: &str,
) -> Result<Vec<RawResult>, Halt> {
    let mut active = Vec::new();
    for assignment in plan {
        let lane = session.lane(stage, assignment.reviewer.name);
        match assignment.idle {
            Some(reason) => lane.skip(reason),
            None => active.push((assignment, lane)),
        }
    }
    let one = |(assignment, lane): &(&Assignment, LaneView<'_>)| {
        read(session, facts, assignment, lane, files, news)
    };
    fan_out(&active, session.order.in_flight(), one).into_iter().collect()
}

fn read(
    session: &Session<'_>,
    facts: &Facts,
    Assignment { reviewer, files: own, .. }: &Assignment,
    lane: &LaneView<'_>,
    files: &dyn Snapshot,
    news: &str,
) -> Result<RawResult, Halt> {
    let reader = Reader {
        session,
        model: session.model()?,
        role: reviewer.name,
        name: reviewer.name,
        system: &asking::system(&[reviewer.prompt, COMMON]),
        context: &format!("{news}{}", reviewer.context(facts)),
        // The contract mends a finding, and sends none back.
        check: &|_: &Answer, _| Vec::new(),
        mock: &|page| mock(reviewer.name, page),
    };
    let mut result = RawResult::new(reviewer.name);
    let pieces = own.iter().map(|file| Piece::of_file(files, &file.path));
    result.is_whole = lane.run_or_note(reader.requests_for(pages::bytes_of(own)), || {
        reader.read(pieces, &mut |page, answer| {
            lane.has_read(page.paths());
            lane.step(answer.value.findings.len());
            result.add(answer.value, files);
            Ok(())
        })
    })?;
    Ok(result)
}

pub(super) fn review_again(
    session: &Session<'_>,
    facts: &Facts,
    files: &dyn Snapshot,
    paths: &[String],
    queue: &mut Queue,
) -> Result<(), Halt> {
    let map = CodeMap::build(files, session.cache)?;
    let changed: Vec<File> =
        paths.iter().filter_map(|it| File::read(files, &map, it).ok()?).collect();
    let dependents = paths.iter().flat_map(|path| map.dependents(path, IMPACT_DEPTH));
    let reached = dependents.filter_map(|(path, _)| facts.file(path));
    let reached: Vec<&File> = reached.filter(|it| it.has(&[Trait::Entry])).collect();
    let fixed: Vec<&Row> = queue.fixable().filter(|row| paths.contains(&row.file)).collect();
    let raised_by: Vec<String> = fixed.iter().map(|row| row.reviewer.clone()).collect();
    let listed: String =
        fixed.iter().map(|it| format!("{}: {}\n", it.file, it.description)).collect();
    let news =
        format!("# What the last fixes were for\n\n{}\n", quote::prose(&listed, MOST_NEWS_BYTES));
    if changed.is_empty() {
        return Ok(());
    }
    let plan = roster::after_a_fix(facts, &changed, &reached, &raised_by);
    let results =
        review(session, &format!("After round {}", queue.iteration), facts, &plan, files, &news)?;
    queue.take_rereview(&Vec::from_iter(changed.into_iter().map(|it| it.path)), results);
    Ok(())
}

fn mock(name: &str, page: &Page) -> serde_json::Value {
    let (file, line) = page.first_line();
    json!({ "pass": name, "findings": [{
        "file": file,
        "line": line,
        "severity": if name == "code-quality" { "low" } else { "medium" },
        "category": "mock",
        "description": format!("{MOCK} The {name} reviewer was shown this file."),
        "suggestion": format!("{MOCK} Choose a real model."),
        "confidence": "low",
    }] })
}
