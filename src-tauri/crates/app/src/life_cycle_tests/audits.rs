//! Marks and drafts across the audits of one repo.

use localdost_domain::{
    Audit, AuditFinding, CodePlace, DiffLine,
    DraftState::{Expired, Waiting},
    Severity::{High, Medium},
};

use super::*;
use crate::old_data::OldData;

const LOOSE: &str = "The order id is not validated";
const INJECTED: &str = "A query is built from raw input";

/// Stores an audit whose findings are all on one line. They get their keys by their order.
fn audit(app: &App, id: &str, findings: &[(Severity, &str)]) -> Audit {
    let first = app.list_audits(Nothing {}).unwrap().remove(0);
    let mut audit = app.audit(&first.run_id).unwrap();
    let line = |(text, number): (&str, u32)| DiffLine {
        old: Some(number),
        new: Some(number),
        text: text.into(),
    };
    let finding = |((severity, title), number): (&(Severity, &str), u32)| AuditFinding {
        id: format!("F-{number}"),
        key: format!("finding-{number}"),
        dedup_key: format!("finding-{number}"),
        lanes: vec!["security".into()],
        severity: *severity,
        title: (*title).into(),
        places: vec![CodePlace::at("src/orders.js", 2)],
        excerpt: ["function find(id) {", "run(id);", "}"].into_iter().zip(1..).map(line).collect(),
        ..AuditFinding::default()
    };
    audit.summary.run_id = id.into();
    audit.result.findings = findings.iter().zip(0..).map(finding).collect();
    app.store.change(|ledger| ledger.put_audit(&audit)).unwrap();
    app.audit(id).unwrap()
}

fn mark(app: &App, run_id: &str, reason: Option<&str>) {
    let mark = FindingMark {
        run_id: run_id.into(),
        finding_id: "F-0".into(),
        reason: reason.map(str::to_owned),
    };
    app.mark_finding(mark).unwrap();
}

fn file(app: &App, run_id: &str, finding_id: &str) -> FilingRow {
    let selection = serde_json::json!({ "runId": run_id, "findingIds": [finding_id] });
    app.file_findings(serde_json::from_value(selection).unwrap()).unwrap().rows.remove(0)
}

#[test]
fn a_mark_never_moves_to_another_or_a_worse_finding() {
    let old_data = OldData::open();
    let app = &old_data.app;
    audit(app, "marked", &[(Medium, LOOSE)]);
    mark(app, "marked", Some("It is an integer."));
    type Findings<'a> = &'a [(Severity, &'a str)];
    let cases: [(Findings<'_>, &[bool]); 6] = [
        (&[(High, INJECTED), (Medium, LOOSE)], &[false, true]),
        (&[(Medium, INJECTED), (Medium, LOOSE)], &[false, true]),
        (&[(High, INJECTED)], &[false]),
        (&[(Medium, INJECTED)], &[false]),
        (&[(High, LOOSE)], &[false]),
        (&[(Medium, "Nothing validates which order is asked for")], &[true]),
    ];
    for (findings, expected) in cases {
        let later = audit(app, "later", findings).result.findings;
        let marked: Vec<bool> = later.iter().map(|finding| finding.not_a_risk.is_some()).collect();
        assert_eq!(marked, expected, "{findings:?}");
    }
}

#[test]
fn a_draft_stays_with_its_finding_and_follows_its_mark() {
    let old_data = OldData::open();
    let app = &old_data.app;
    audit(app, "first", &[(Medium, LOOSE)]);
    let old = file(app, "first", "F-0").draft_id.unwrap();
    audit(app, "later", &[(High, INJECTED), (Medium, LOOSE)]);
    assert!(file(app, "later", "F-0").outcome == FilingOutcome::Drafted);
    let again = file(app, "later", "F-1");
    assert!(again.outcome == FilingOutcome::Skipped && again.draft_id.as_ref() == Some(&old));

    let page = || app.get_draft(DraftRef { draft_id: old.clone() }).unwrap();
    mark(app, "first", Some("It is an integer."));
    assert_eq!(page().draft.state, Expired);
    mark(app, "first", None);
    assert_eq!(page().draft.state, Waiting);
    app.delete_audit(RunRef { run_id: "first".into() }).unwrap();
    assert!(!page().has_source);
}
