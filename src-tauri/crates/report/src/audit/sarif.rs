//! An audit as SARIF 2.1.0. Its open findings are the results.

use localdost_domain::{Audit, AuditFinding, AuditState, Citation, CodePlace, Side};
use serde_json::{Value, json};

use crate::{
    sarif::{Rules, document, level, message, notification, place},
    wording::with_full_stop,
};

pub fn audit_sarif(Audit { summary, result, .. }: &Audit) -> Value {
    let mut rules = Rules::default();
    let of_finding = |finding: &AuditFinding| {
        let lane = finding.lanes.first().map_or("unknown", String::as_str);
        let rule = format!("audit:{}:{lane}", summary.protocol);
        let parts = [&finding.title, &finding.impact, &finding.recommendation];
        let text: Vec<_> =
            parts.iter().filter(|it| !it.is_empty()).map(|it| with_full_stop(it)).collect();
        let location = |it: &CodePlace| {
            place(
                &Citation { path: it.path.clone(), line: it.line, side: Side::New },
                Some(it.line),
            )
        };
        json!({
            "ruleIndex": rules.index(&rule, &format!("Found by reading the code: {lane}")),
            "ruleId": rule,
            "level": level(finding.severity),
            "message": message(&text.join(" ")),
            "locations": finding.places.iter().map(location).collect::<Vec<_>>(),
            "partialFingerprints": { "localdostId/v1": finding.key },
            "properties": { "id": finding.id, "severity": finding.severity, "mock": summary.is_mock },
        })
    };
    let results: Vec<_> =
        result.findings.iter().filter(|it| it.is_open()).map(of_finding).collect();
    let incomplete = result.incomplete.iter().map(|reason| notification("error", reason));
    let notifications = [notification("note", &summary.headline)].into_iter().chain(incomplete);
    let is_whole = summary.state == AuditState::Done && result.incomplete.is_empty();
    let invocation = json!({
        "executionSuccessful": is_whole && summary.model.is_some(),
        "startTimeUtc": summary.started_at,
        "toolExecutionNotifications": notifications.collect::<Vec<_>>(),
    });
    let properties = json!({ "runId": summary.run_id, "base": summary.base, "head": summary.head });
    document(rules, invocation, results, properties)
}
