//! What the mock back end answers. It goes through every check, and says that it is mock output.

use serde_json::{Value, json};

use super::parts::Part;
use crate::edits::EditedFile;

/// The source of its risks.
pub(crate) const MOCK: &str = "mock";

pub(super) fn findings(part: &Part, files: &[EditedFile<'_>]) -> Value {
    let product = part.iter().find(|it| files[it.file].product_edits().next().is_some());
    let risk = product.and_then(|excerpt| {
        let (side, line) = excerpt.changed().min()?;
        Some(json!({
            "citations": [{ "path": files[excerpt.file].path(), "line": line, "side": side }],
            "why": "Mock output. It cites the first changed line, and nothing read that line.",
            "failingInput": "",
            "userImpact": "Mock output, with no effect on users.",
            "expected": "",
            "question": "",
            "intendedQuote": "",
            "title": "Mock risk, not a finding",
            "howToTry": {
                "title": "Check a mock item",
                "startAt": "",
                "steps": ["Choose a real model to get real steps."],
                "testData": "",
                "expected": "This item goes away.",
            },
            "source": "reviewer",
            "kind": "other",
            "severity": "medium",
            "confidence": 0.7,
        }))
    });
    json!({
        "risks": Vec::from_iter(risk),
        "thingsToTry": [],
        "testsAtRisk": [],
        "testGaps": [],
        "questions": [],
        "behaviorChanges": [],
        "regressionScope": [],
        "releaseNote": "",
        "summary": "This text is mock output. No real model read the change.",
    })
}
