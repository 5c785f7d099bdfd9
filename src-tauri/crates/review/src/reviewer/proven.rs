//! What a test that the model wrote does to its risk.

use localdost_domain::{
    Attempts, BehaviorChange, Bug, Evidence as Shown, RiskStatus, Side, steady_id,
};
use localdost_proof::{Evidence, Written};

use super::{Material, claims::Claim};
use crate::lead::FollowUp;

const CONFIDENCE_KEPT: f64 = 0.75;

/// The claims as their tests leave them. A reproduced one adds a bug or a behavior change.
pub(super) fn settle(
    claims: &[Claim],
    evidence: &mut Evidence,
    material: &Material<'_>,
) -> Vec<Claim> {
    let mut claims = claims.to_vec();
    for test in std::mem::take(&mut evidence.written) {
        let claim = &mut claims[test.suspect];
        match test.result {
            Written::Undecided(why) => {
                claim.risk.why += &format!(" The model could not test it. {why}")
            }
            Written::PassesOnBoth => {
                let risk = &mut claim.risk;
                risk.confidence = (risk.confidence * CONFIDENCE_KEPT * 100.0).round() / 100.0;
                risk.status = RiskStatus::Uncertain;
                risk.why +=
                    " A test that the model wrote for it passes before and after the change.";
                *claim = claim.clone().under_floors(material);
                claim.risk.shown_before_verifier = true;
            }
            Written::Reproduced { test, expected, actual, .. } if claim.guess.on_purpose => {
                let (risk, cited) = (&claim.risk, &claim.risk.citations[0]);
                let file = &material.context.files[claim.file];
                let edit = file.edits.iter().find(|it| {
                    cited.side == Side::Old && (it.side, it.line) == (cited.side, cited.line)
                });
                evidence.behavior_changes.insert(
                    0,
                    BehaviorChange {
                        id: steady_id("change", &[&risk.id]),
                        title: risk.title.clone(),
                        path: cited.path.clone(),
                        line: edit.map_or(cited.line, |edit| file.head_line(edit)),
                        input: risk.failing_input.clone().unwrap_or_else(|| test.file_name.clone()),
                        before: expected,
                        after: actual,
                        shown: true,
                        reproducer: Some(test),
                        citations: risk.citations.clone(),
                        opinion: Some("The description says that this is on purpose.".to_owned()),
                        ..BehaviorChange::default()
                    },
                );
                let shown = evidence.behavior_changes.iter_mut().filter(|it| it.shown);
                shown.skip(localdost_proof::MOST_SHOWN).for_each(|it| it.shown = false);
            }
            Written::Reproduced { test, times, expected, actual, output } => {
                let risk = &claim.risk;
                let mut steps = Vec::from_iter(
                    risk.failing_input.iter().map(|it| format!("Use this input: {it}")),
                );
                if let FollowUp::Try(trial) = &claim.guess.follow_up {
                    steps.splice(..0, trial.start_at.iter().map(|at| format!("Start at {at}.")));
                    steps.extend(trial.steps.iter().cloned());
                }
                steps.push(
                    "Or run the attached test, which a model wrote. It passes without this change."
                        .to_owned(),
                );
                for change in evidence
                    .behavior_changes
                    .iter_mut()
                    .filter(|it| it.citations.contains(&risk.citations[0]))
                {
                    (change.shown, change.bug_id) = (false, Some(risk.id.clone()));
                }
                evidence.bugs.push(Bug {
                    functions: Vec::new(),
                    cause: None,
                    id: risk.id.clone(),
                    title: risk.title.clone(),
                    severity: risk.severity,
                    areas: vec![risk.area.clone()],
                    expected,
                    actual,
                    steps,
                    evidence: Shown::Reproducer,
                    output,
                    attempts: Some(Attempts { failed: times, total: times }),
                    citations: risk.citations.clone(),
                    report: None,
                    filed: None,
                    reproducer: Some(test),
                });
            }
        }
    }
    claims
}
