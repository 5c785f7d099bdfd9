//! The schema that goes out, and the text that is read by it.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::{reply, schema};

fn read(text: &str) -> Result<Found, FaultKind> {
    reply::read(text, &schema::of::<Found>()).map(|(found, _)| found).map_err(|fault| fault.kind)
}

#[test]
fn the_schema_is_inlined_and_closed_with_every_field_required() {
    let severity = json!({
        "type": "string", "enum": ["not-at-all", "high"],
        "description": "\"high\": Money or data is lost.",
    });
    let risk = json!({
        "type": "object", "additionalProperties": false, "required": ["title", "severity", "line"],
        "properties": { "title": { "type": "string" }, "severity": severity, "line": { "type": "integer" } },
    });
    let found = json!({
        "type": "object", "additionalProperties": false, "required": ["risks", "note"],
        "properties": {
            "risks": { "type": "array", "description": "The worst first.", "items": risk },
            "note": { "type": ["string", "null"] },
        },
    });
    assert_eq!(schema::without_bounds(schema::of::<Found>()), found);
    let outline = r#"{
 // The worst first. At most 5.
 "risks": [{
  "title": string,
  // "high": Money or data is lost.
  "severity": "not-at-all" | "high",
  "line": integer,
 }],
 "note": string | null,
}"#;
    assert_has(&schema::describe(&schema::of::<Found>()), outline);
}

#[test]
fn fences_thoughts_and_the_case_of_a_word_do_not_matter() {
    for text in [
        format!("```json\n{GOOD}\n```"),
        format!("Here it is:\n```\n{GOOD}\n```\nDone."),
        format!("<think>{{}}</think>\n{GOOD}"),
        GOOD.replace("high", "HIGH"),
    ] {
        assert_eq!(read(&text), Ok(serde_json::from_str(GOOD).unwrap()), "{text}");
    }
    let drifted = read(&GOOD.replace("high", "Not_at_all")).unwrap();
    assert_eq!(drifted.risks[0].severity, Severity::NotAtAll);
}

#[test]
fn json_that_is_not_the_answer_is_not_read_as_one() {
    for text in [
        "{}".to_owned(),
        "[]".to_owned(),
        r#"{"error":"busy"}"#.to_owned(),
        format!("--- a/x.md\n+++ b/x.md\n+```json\n+{GOOD}\n+```"),
        format!("```\n{GOOD}\n```\nor\n```\n{GOOD}\n```"),
        GOOD.replace("high", "huge"),
    ] {
        assert_eq!(read(&text), Err(FaultKind::Malformed), "{text}");
    }
}

#[test]
fn an_answer_that_is_cut_anywhere_is_cut_off() {
    for end in 1..GOOD.len() {
        assert_eq!(read(&GOOD[..end]), Err(FaultKind::CutOff), "{end}");
        assert_eq!(read(&format!("```json\n{}", &GOOD[..end])), Err(FaultKind::CutOff), "{end}");
    }
}

#[test]
fn a_secret_behind_json_escapes_is_masked() {
    let rest = "a1B2c3".repeat(6);
    let text = GOOD.replace("Off by one", &format!("\\u0067hp_{rest}"));
    assert!(!reply::shown(&text).contains(&rest));
}

proptest! {
    #[test]
    fn noise_is_never_an_answer(text in "(```|\n|json|<think>|</think>|[{}\\[\\]\":,]|é|’|I can't|\\PC){0,30}") {
        prop_assert!(read(&text).is_err());
        prop_assert!(!Fault::refused(&text.repeat(20)).reason.contains('\n'));
    }

    #[test]
    fn any_title_survives_a_fence(title in "(```|\n|\\\\|\"|[a-z é}]){0,30}") {
        let text = GOOD.replace("\"Off by one\"", &json!(title).to_string());
        prop_assert_eq!(&read(&format!("```json\n{text}\n```")).unwrap().risks[0].title, &title);
    }

    #[test]
    fn a_spec_that_is_read_prints_as_itself(text in "(mock|ollama|codex-cli|command)?[:a é\n-]{0,6}") {
        match text.parse::<crate::Spec>() {
            Ok(spec) => prop_assert_eq!(spec.to_string().parse().ok(), Some(spec)),
            Err(error) => prop_assert!(!error.message.contains('\n')),
        }
    }
}
