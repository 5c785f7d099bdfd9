//! Each auditor reads the same diff.

use localdost_domain::{CodePlace, Hunk, Snapshot};
use localdost_model::quote;
use serde_json::json;

use super::{
    panel::Auditor,
    remark::{Answer, Remark},
};
use crate::{
    asking,
    fan_out::fan_out,
    findings::{self, MOCK},
    lanes::LaneView,
    pages::{Page, Piece, Reader},
    session::{Halt, Session},
};

const COMMON: &str = include_str!("../../prompts/board/auditor.md");

pub(super) struct Diff {
    pub path: String,
    pub hunks: Vec<Hunk>,
    pub is_deleted: bool,
}

impl Diff {
    pub fn piece(&self) -> Piece {
        Piece::of_diff(&self.path, &self.hunks)
    }
}

/// What they raised, and whether each read all of it.
pub(super) fn run(
    session: &Session<'_>,
    stage: &str,
    auditors: &[Auditor],
    diffs: &[Diff],
    description: &str,
    files: &dyn Snapshot,
) -> Result<(Vec<Remark>, bool), Halt> {
    let context =
        format!("# What the author says of the change\n\n{}", quote::prose(description, 4_000));
    let has_no_lines = |path: &str| {
        let is_bare = |it: &Diff| {
            it.is_deleted || it.hunks.iter().flat_map(|it| &it.lines).all(|it| it.new.is_none())
        };
        diffs.iter().any(|it| it.path == path && is_bare(it))
    };
    let objection = |page: &Page, path: &str, line| {
        page.objection(path, line).filter(|_| !(page.has(path) && has_no_lines(path)))
    };
    let lanes: Vec<_> = auditors.iter().map(|it| (*it, session.lane(stage, it.name()))).collect();
    let one = |(auditor, lane): &(Auditor, LaneView<'_>)| {
        let (name, prompt) = auditor.name_and_prompt();
        let reader = Reader {
            session,
            model: session.model()?,
            role: name,
            name,
            system: &asking::system(&[prompt, COMMON]),
            context: &context,
            check: &|answer: &Answer, page| {
                answer
                    .findings
                    .iter()
                    .filter_map(|it| objection(page, &it.file, it.line).or(it.objection()))
                    .collect()
            },
            mock: &mock,
        };
        let (mut raised, pieces) = (Vec::new(), diffs.iter().map(Diff::piece).collect::<Vec<_>>());
        let requests = reader.requests_for(pieces.iter().map(Piece::bytes).sum());
        let is_whole = lane.run_or_note(requests, || {
            reader.read(pieces.into_iter(), &mut |page, answer| {
                lane.has_read(page.paths());
                lane.step(answer.value.findings.len());
                for said in answer.value.findings {
                    let excerpt = findings::excerpt(files, &CodePlace::at(&said.file, said.line));
                    let is_placed = page.has_line(&said.file, said.line);
                    raised.push(Remark {
                        said,
                        auditors: vec![*auditor],
                        excerpt,
                        is_placed,
                        is_fixed: false,
                        not_a_risk: None,
                    });
                }
                Ok(())
            })
        })?;
        Ok::<_, Halt>((raised, is_whole))
    };
    let results = fan_out(&lanes, session.order.in_flight(), one)
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    let is_whole = results.iter().all(|(_, is_whole)| *is_whole);
    Ok((results.into_iter().flat_map(|(raised, _)| raised).collect(), is_whole))
}

fn mock(page: &Page) -> serde_json::Value {
    let (file, line) = page.first_line();
    json!({ "findings": [{
        "severity": "medium",
        "title": format!("{MOCK} An auditor was shown this change"),
        "file": file,
        "line": line,
        "problem": format!("{MOCK} Nothing was judged."),
        "fix": format!("{MOCK} Choose a real model."),
        "effort": "M",
    }] })
}
