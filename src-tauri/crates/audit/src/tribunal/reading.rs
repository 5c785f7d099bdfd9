//! One lens reads its files, and each finding goes to disk as it comes.

use localdost_domain::Snapshot;
use localdost_model::quote;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    docket::Docket,
    inventory,
    lenses::Lens,
    records::{Claim, Event, EventKind, Finding},
};
use crate::{
    asking,
    facts::Facts,
    findings::{MOCK, share, slug},
    lanes::LaneView,
    pages::{self, Page, Piece, Reader},
    session::{Halt, Session},
};

const COMMON: &str = include_str!("../../prompts/tribunal/lens.md");

#[derive(Serialize, Deserialize, JsonSchema)]
struct Answer {
    #[schemars(length(max = 25))]
    findings: Vec<Claim>,
}

pub(super) fn read(
    session: &Session<'_>,
    facts: &Facts,
    docket: &Docket,
    (wave, lens): (u32, &Lens),
    lane: &LaneView<'_>,
    head: &dyn Snapshot,
) -> Result<(), Halt> {
    let (files, model) = (lens.files(facts), lens.model(session)?);
    let event = |kind| Event {
        wave: Some(wave),
        lens: Some(lens.name.to_owned()),
        model: Some(model.name()),
        ..Event::now(kind)
    };
    let reader = Reader {
        session,
        model,
        role: lens.name,
        name: lens.name,
        system: &asking::system(&[lens.prompt, COMMON]),
        context: &inventory::context(&files),
        check: &|answer: &Answer, page| {
            answer.findings.iter().filter_map(|it| objection(it, page)).collect()
        },
        mock: &|page| mock(lens, page),
    };
    // What an earlier try wrote stands, and the journal gives its answers again.
    let mut written: Vec<Claim> =
        docket.findings_of(lens.name).into_iter().map(|it| it.claim).collect();
    let mut number = docket.numbers(lens.name).last().copied().unwrap_or(0);
    let (mut tokens, mut dropped) = (0, 0);
    let ended = lane.run(reader.requests_for(pages::bytes_of(files.iter().copied())), || {
        docket.record_once(session, event(EventKind::LensLaunched))?;
        reader.read(files.iter().map(|it| Piece::of_file(head, &it.path)), &mut |page, answer| {
            let (sound, unsound): (Vec<_>, Vec<_>) =
                answer.value.findings.into_iter().partition(|it| objection(it, page).is_none());
            (tokens, dropped) = (tokens + answer.tokens, dropped + unsound.len());
            lane.has_read(page.paths());
            lane.step(sound.len());
            for claim in sound {
                // Two decimals are read back from disk exactly as they were.
                let confidence = (share(claim.confidence) * 100.0).round() / 100.0;
                let claim = Claim { confidence, depends_on: Vec::new(), ..claim };
                if !written.contains(&claim) {
                    number += 1;
                    docket.add_finding(&finding(lens.name, number, &claim))?;
                    written.push(claim);
                }
            }
            Ok(())
        })
    });
    if let Err(Halt::Model(fault)) = ended {
        let name = lens.name;
        return Err(Halt::Blocked(format!(
            "The {name} lens did not finish. {fault} Then resume the audit, or resume it without that lens (--skip-lens {name})."
        )));
    }
    ended?;
    let completed = Event {
        detail: (dropped > 0).then(|| format!("{dropped} dropped for lack of evidence")),
        surface_seen: Some(files.len() as u32),
        findings: Some(written.len() as u32),
        tokens: Some(tokens),
        ..event(EventKind::LensCompleted)
    };
    Ok(docket.record_once(session, completed)?)
}

/// Evidence, or it is dropped.
fn objection(claim: &Claim, page: &Page) -> Option<String> {
    let title = quote::name(&claim.title);
    let places = claim.places();
    if places.is_empty() || places.len() < claim.locations.len() {
        return Some(format!(
            "{title} needs locations, each with lines such as \"42\" or \"42-58\"."
        ));
    }
    if [&claim.title, &claim.evidence, &claim.recommendation].iter().any(|it| it.trim().is_empty())
    {
        return Some(format!("{title} lacks its title, its evidence or its recommendation."));
    }
    places.iter().find_map(|it| page.objection(&it.path, it.line))
}

fn finding(lens: &str, number: u32, claim: &Claim) -> Finding {
    Finding {
        schema: "finding/v1".to_owned(),
        id: format!("{lens}-{number:03}"),
        lens: lens.to_owned(),
        claim: claim.clone(),
        observed: false,
        dedup_key: format!("{lens}:{}:{}", claim.locations[0].path, slug(&claim.title, 8)),
        created_at: crate::now(),
    }
}

fn mock(lens: &Lens, page: &Page) -> serde_json::Value {
    let (path, line) = page.first_line();
    json!({ "findings": [{
        "title": format!("{MOCK} The {} lens was shown this file", lens.name),
        "category": "maintainability",
        "severity": if lens.is_top_tier { "medium" } else { "low" },
        "confidence": 0.8,
        "locations": [{ "path": path, "lines": line.to_string() }],
        "evidence": format!("{MOCK} Nothing was judged."),
        "impact": format!("{MOCK} None."),
        "recommendation": format!("{MOCK} Choose a real model."),
        "acceptance_criteria": [format!("{MOCK} A real model has read the code.")],
        "effort": "S",
    }] })
}
