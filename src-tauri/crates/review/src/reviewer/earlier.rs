//! The model's risks on the push before. A model rewords and forgets, so a risk keeps its id, and
//! one whose line is still there goes to the verifier again instead of passing for fixed.

use localdost_domain::{Citation, DiffLine, Review, Risk, RiskStatus, words};

use super::{Material, claims::Claim};
use crate::{
    lead::{FollowUp, Guess, Trial},
    rules,
};

pub(super) fn carry_over(claims: &mut Vec<Claim>, earlier: &Review, material: &Material<'_>) {
    let stated = claims.len();
    let mut matched = vec![false; stated];
    for old in earlier
        .risks
        .iter()
        .filter(|risk| risk.by_model && (risk.shown || earlier.bug_of(risk).is_some()))
    {
        let place = same_line(old, material);
        let on_its_line =
            |new: &Risk| place.as_ref().is_some_and(|it| new.citations.contains(&it.1));
        // Its line was edited, and the risk is still there.
        let is_alike = |new: &Risk| {
            place.is_none()
                && new.citations[0].path == old.citations[0].path
                && words::are_alike(&new.title, &old.title)
        };
        let is_same = |at: &usize| {
            let new = &claims[*at].risk;
            !matched[*at] && new.shown && (on_its_line(new) || is_alike(new))
        };
        match ((0..stated).find(is_same), place) {
            (Some(at), _) => {
                matched[at] = true;
                claims[at].risk.id.clone_from(&old.id);
            }
            (None, Some((file, cited))) if material.options.verify => {
                claims.push(again(old, earlier, file, cited, material));
            }
            (None, _) => {}
        }
    }
}

/// The nearest changed line with the code of the risk's main line.
fn same_line(risk: &Risk, material: &Material<'_>) -> Option<(usize, Citation)> {
    let Citation { path, line, side } = &risk.citations[0];
    let code = |line: &DiffLine| -> String {
        words::shorten(&line.text, rules::LONGEST_EXCERPT_LINE).split_whitespace().collect()
    };
    let old = code(risk.excerpt.iter().find(|it| it.changed() == Some((*side, *line)))?);
    let files = material.context.files;
    let index = files.iter().position(|file| file.path() == path)?;
    let lines = files[index].change.hunks.iter().flat_map(|hunk| &hunk.lines);
    let same = lines.filter(|it| code(it) == old).filter_map(DiffLine::changed);
    let (_, line) = same.filter(|it| it.0 == *side).min_by_key(|it| it.1.abs_diff(*line))?;
    Some((index, Citation { path: path.clone(), line, side: *side }))
}

fn again(
    old: &Risk,
    earlier: &Review,
    file: usize,
    cited: Citation,
    material: &Material<'_>,
) -> Claim {
    let check = earlier.checks.iter().find(|it| it.risk_ids.contains(&old.id));
    let question = earlier.questions.iter().find(|it| it.risk_ids.contains(&old.id));
    let trial = check.map(|check| Trial {
        action: check.title.clone(),
        steps: check.steps.clone(),
        expected: check.expected.clone().unwrap_or_default(),
        test_data: check.test_data.clone(),
        start_at: check.start_at.clone(),
    });
    let follow_up = match question {
        Some(question) => FollowUp::Ask(question.text.clone()),
        None => FollowUp::Try(trial.unwrap_or_default()),
    };
    let guess = Guess {
        floor: material.lenses.floor_of(&old.source),
        on_purpose: check.is_some_and(|check| check.on_purpose),
        ..Guess::new(&old.title, &old.user_impact, old.confidence, follow_up).rated(old.severity)
    };
    let citations = vec![cited];
    let risk = Risk {
        area: material.context.impact.files[file].area.name.clone(),
        excerpt: rules::excerpt(&material.context.files[file], &citations),
        citations,
        status: RiskStatus::Unverified,
        blocking: false,
        verifier_reason: None,
        ..old.clone()
    };
    Claim { risk, guess, file }.under_floors(material)
}
