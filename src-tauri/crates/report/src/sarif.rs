//! A run as SARIF 2.1.0. Bugs and shown risks are results; hidden risks are left out.

use localdost_domain::{Bug, Citation, Evidence, MarkKind, Review, Risk, Run, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{headline::TESTS_DID_NOT_RUN, location, tester, wording::with_full_stop};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const NOT_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn sarif(run: &Run) -> Value {
    let review = &run.review;
    let mut rules = Rules::default();
    let mut results: Vec<Value> =
        review.counted_bugs().map(|bug| bug_result(review, bug, &mut rules)).collect();
    results.extend(review.shown_risks().map(|risk| risk_result(review, risk, &mut rules)));

    let incomplete = review.incomplete.iter().map(|reason| notification("error", reason));
    let not_run = review
        .tests_not_run
        .iter()
        .map(|reason| notification("note", &format!("{TESTS_DID_NOT_RUN}. {reason}")));
    let invocation = json!({
        "executionSuccessful": review.incomplete.is_empty(),
        "startTimeUtc": run.started_at,
        "toolExecutionNotifications": incomplete.chain(not_run).collect::<Vec<_>>(),
    });
    let properties = json!({ "runId": run.run_id, "base": review.base, "head": review.head });
    document(rules, invocation, results, properties)
}

pub(crate) fn document(
    rules: Rules,
    invocation: Value,
    results: Vec<Value>,
    properties: Value,
) -> Value {
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "localdost",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.0,
            } },
            "invocations": [invocation],
            "results": results,
            "properties": properties,
        }],
    })
}

#[derive(Default)]
pub(crate) struct Rules(Vec<Value>);

impl Rules {
    /// The rule's index. Its first use adds it.
    pub(crate) fn index(&mut self, id: &str, description: &str) -> usize {
        self.0.iter().position(|rule| rule["id"] == id).unwrap_or_else(|| {
            self.0.push(json!({ "id": id, "shortDescription": { "text": description } }));
            self.0.len() - 1
        })
    }
}

fn bug_result(review: &Review, bug: &Bug, rules: &mut Rules) -> Value {
    let (rule, description) = match bug.evidence {
        Evidence::Test => ("bug:test", "A bug that a failed test shows"),
        Evidence::Reproducer => ("bug:reproducer", "A bug that a reproducer shows"),
        Evidence::Reading => ("bug:reading", "A bug found by reading the code, not reproduced"),
        Evidence::Tester => ("bug:tester", "A bug that a tester found"),
    };
    let [title, expected, actual] =
        [&bug.title, &bug.expected, &bug.actual].map(|text| with_full_stop(text));
    let place = |citation| place(citation, location::head_line_from_risks(review, citation));
    json!({
        "ruleId": rule,
        "ruleIndex": rules.index(rule, description),
        "level": level(bug.severity),
        "message": message(&format!("{title} Expected: {expected} What happened: {actual}")),
        "locations": bug.citations.iter().take(1).map(place).collect::<Vec<_>>(),
        "partialFingerprints": { "localdostId/v1": bug.id },
        "properties": { "severity": bug.severity, "areas": bug.areas },
    })
}

fn risk_result(review: &Review, risk: &Risk, rules: &mut Rules) -> Value {
    let lens_name = risk.source.strip_prefix("lens:");
    let description = match review.lenses.iter().find(|lens| Some(&*lens.name) == lens_name) {
        Some(lens) => lens.description.clone(),
        None => format!("A risk to test: {}", risk.kind.as_str().replace('_', " ")),
    };
    let text = [&risk.title, &risk.why, &risk.user_impact].map(|text| with_full_stop(text));
    let main = risk
        .citations
        .first()
        .map(|citation| place(citation, location::head_line(review, citation, &risk.excerpt)));
    let related = risk.citations.iter().enumerate().skip(1).map(|(id, citation)| {
        let mut related = place(citation, location::head_line_from_risks(review, citation));
        // Related locations must differ, and two lines may map to one.
        related["id"] = id.into();
        related
    });
    let mut result = json!({
        "ruleId": risk.source,
        "ruleIndex": rules.index(&risk.source, &description),
        "level": level(risk.severity),
        "message": message(&text.join(" ")),
        "locations": main.as_slice(),
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": { "localdostId/v1": risk.id },
        "properties": {
            "severity": risk.severity,
            "confidence": risk.confidence,
            "status": risk.status,
            "area": risk.area,
        },
    });
    if let Some(mark) = review.tester_result(&risk.id, MarkKind::Dismissal) {
        let why = mark.note.as_deref().unwrap_or(tester::NOT_A_RISK);
        result["suppressions"] = json!([{ "kind": "external", "justification": why }]);
    }
    result
}

pub(crate) fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    }
}

pub(crate) fn place(citation: &Citation, line: Option<u32>) -> Value {
    let uri = utf8_percent_encode(&citation.path, NOT_IN_PATH).to_string();
    let mut physical = json!({ "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" } });
    if let Some(line) = line {
        physical["region"] = json!({ "startLine": line });
    }
    json!({ "physicalLocation": physical })
}

/// Even in SARIF's plain text, `[a](b)` is a link and `{0}` a placeholder.
pub(crate) fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}").replace("](", "] (");
    json!({ "text": text })
}

pub(crate) fn notification(level: &str, text: &str) -> Value {
    json!({ "level": level, "message": message(text) })
}
