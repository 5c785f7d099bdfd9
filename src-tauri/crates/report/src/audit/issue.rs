//! From the findings that share an issue to its defect, and from that to its body.

use localdost_domain::{
    AuditFinding, Audited, Basis, Citation, Defect, FindingStanding, Side, words::shorten,
};

use crate::escape::{code, text};

const LONGEST_TITLE: usize = 200;

/// The title and the defect. `findings` is one finding, or those of one group, the worst first.
pub fn issue_of(findings: &[&AuditFinding], is_mock: bool) -> (String, Defect) {
    let first = findings[0];
    let joined = |field: fn(&AuditFinding) -> &String| {
        let mut parts: Vec<&str> = findings.iter().map(|it| field(it).trim()).collect();
        parts.retain(|it| !it.is_empty());
        parts.dedup();
        parts.join("\n\n")
    };
    let places: Vec<_> = findings.iter().flat_map(|it| it.places.clone()).collect();
    let is_question = first.standing == FindingStanding::Question;
    let label = if is_question { "discussion" } else { first.severity.as_str() };
    let defect = Defect {
        basis: Basis::Reading,
        severity: first.severity,
        labels: [label].into_iter().chain(is_mock.then_some("mock")).map(str::to_owned).collect(),
        steps: findings.iter().flat_map(|it| it.acceptance.clone()).collect(),
        expected: joined(|it| &it.recommendation),
        actual: joined(|it| &it.evidence),
        attempts: None,
        output: String::new(),
        citations: (places.iter())
            .map(|it| Citation { path: it.path.clone(), line: it.line, side: Side::New })
            .collect(),
        excerpt: Vec::new(),
        cause: None,
        reproducer: None,
        screenshot: None,
        test_ids: Vec::new(),
        notes: Vec::new(),
        reworded_notes: Vec::new(),
        symptom: Default::default(),
        audited: Some(Audited {
            name: first.issue_name().to_owned(),
            dedup_keys: findings.iter().map(|it| it.dedup_key.clone()).collect(),
            confidence: first.confidence.as_ref().map(ToString::to_string),
            effort: first.effort.clone(),
            places,
            impact: joined(|it| &it.impact),
            is_question,
            is_mock,
        }),
    };
    let title = shorten(&crate::escape::one_line(&first.title), LONGEST_TITLE);
    let title = match findings.len() {
        _ if is_question => format!("Decide: {title}"),
        1 => title,
        all => format!("{title}, and {} like it", all - 1),
    };
    (title, defect)
}

/// Without the title. The keys show too, as Jira and Linear keep no hidden text.
pub fn issue_markdown(defect: &Defect, audited: &Audited) -> String {
    let facts = [
        ("Severity", Some(defect.severity.to_string())),
        ("Confidence", audited.confidence.clone()),
        ("Effort", audited.effort.clone()),
    ];
    let facts =
        facts.iter().filter_map(|(name, it)| Some(format!("**{name}:** {}", text(it.as_ref()?))));
    let list = |items: Vec<String>| items.iter().map(|it| format!("\n- {it}")).collect::<String>();
    let prose = |words: &str| match crate::escape::prose(words) {
        markdown if markdown.is_empty() => markdown,
        markdown => format!(" {markdown}"),
    };
    let places = ("Where", list(audited.places.iter().map(|it| code(&it.to_string())).collect()));
    let evidence = ("Evidence", prose(&defect.actual));
    let parts = if audited.is_question {
        let question = prose(&format!("What should be done about this? {}", audited.impact));
        vec![("Question", question), ("Options", prose(&defect.expected)), evidence, places]
    } else {
        vec![
            places,
            evidence,
            ("Impact", prose(&audited.impact)),
            ("Recommendation", prose(&defect.expected)),
            ("Acceptance criteria", list(defect.steps.iter().map(|it| text(it)).collect())),
        ]
    };
    let parts = parts.iter().filter(|(_, body)| !body.is_empty());
    let basis = match audited.is_mock {
        true => "The mock model wrote this. It is no real finding.",
        false => "A model found this by reading the code. It was not reproduced.",
    };
    let keys: Vec<_> = audited.dedup_keys.iter().map(|it| code(it)).collect();
    let markers = audited.dedup_keys.iter().map(|key| {
        format!(
            "<!-- dedup_key: {} · finding: {} -->\n",
            marker_safe(key),
            marker_safe(&audited.name)
        )
    });
    format!(
        "{}\n\n{}{basis} Key: {}\n\n{}",
        facts.collect::<Vec<_>>().join("  |  "),
        parts.map(|(name, body)| format!("**{name}:**{body}\n\n")).collect::<String>(),
        keys.join(", "),
        markers.collect::<String>()
    )
}

/// As it stands in an issue's hidden marker.
pub fn marker_safe(key: &str) -> String {
    key.replace(|c: char| !c.is_alphanumeric() && !":/._-".contains(c), "_")
}
