//! Reviews of a small shop.

use localdost_domain::*;

pub fn area(name: &str, source: AreaSource, risk: RiskLevel) -> Area {
    Area {
        name: name.into(),
        size: Size::Small,
        risk,
        source,
        file_count: 1,
        added: 4,
        removed: 2,
        flows: vec![],
        routes: vec![],
        owners: vec![],
        test_files: vec![],
        untested: false,
    }
}

pub fn group(name: &str) -> Area {
    area(name, AreaSource::PathGroup, RiskLevel::Low)
}

pub fn file(path: &str, area: &str) -> ReviewedFile {
    let stat = FileStat {
        path: path.into(),
        old_path: None,
        status: FileStatus::Modified,
        added: 4,
        removed: 2,
        content: Content::Text,
        mode_change: None,
    };
    ReviewedFile { stat, class: FileClass::of(path), area: area.into() }
}

fn cite(path: &str, line: u32) -> Citation {
    Citation { path: path.into(), line, side: Side::New }
}

pub fn risk(id: &str) -> Risk {
    let line = |old, new, text: &str| DiffLine { old, new, text: text.into() };
    Risk {
        by_model: false,
        shown_before_verifier: true,
        failing_input: None,
        expected: None,
        verifier_reason: None,
        id: id.into(),
        kind: Kind::Money,
        severity: Severity::Medium,
        confidence: 0.7,
        title: "The order total may round differently".into(),
        why: "Rule-based guess, not verified: orderTotal now calls Math.floor.".into(),
        user_impact: "A customer may pay one cent too little.".into(),
        area: "Checkout".into(),
        source: "lens:qa-money".into(),
        status: RiskStatus::Unverified,
        shown: true,
        hidden_reason: None,
        blocking: false,
        citations: vec![cite("src/checkout/total.ts", 12)],
        excerpt: vec![
            line(Some(9), Some(11), "export function orderTotal(cart: Cart) {"),
            line(Some(10), None, "  return Math.round(cart.subtotal * rate);"),
            line(None, Some(12), "  return Math.floor(cart.subtotal * rate);"),
            line(Some(11), Some(13), "}"),
        ],
    }
}

pub fn check(id: &str, risk_ids: &[&str]) -> Check {
    Check {
        citation: None,
        existing_test: None,
        result: None,
        id: id.into(),
        title: "Check the order total".into(),
        area: "Checkout".into(),
        start_at: Some("the Apply a coupon flow".into()),
        steps: vec!["Add an item to the cart.".into(), "Apply a coupon.".into()],
        test_data: Some("a price of $19.99 and 15% off".into()),
        expected: Some("The total is right to the cent.".into()),
        on_purpose: false,
        risk_ids: risk_ids.iter().map(|id| (*id).into()).collect(),
    }
}

pub fn bug(id: &str, evidence: Evidence) -> Bug {
    Bug {
        functions: Vec::new(),
        reproducer: None,
        id: id.into(),
        title: "The coupon comes off twice".into(),
        severity: Severity::High,
        areas: vec!["Checkout".into()],
        expected: "The total is $90.".into(),
        actual: "The total is $81.".into(),
        steps: vec!["Add a $100 item.".into(), "Apply SAVE10.".into()],
        filed: None,
        report: None,
        evidence,
        output: "expected 9000\nreceived 8100".into(),
        cause: None,
        attempts: (evidence != Evidence::Reading).then_some(Attempts { failed: 3, total: 3 }),
        citations: vec![cite("src/checkout/total.ts", 12)],
    }
}

pub fn tests(outcome: Outcome, count: usize) -> Vec<TestResult> {
    let title = "discount applied at checkout".to_owned();
    vec![
        TestResult {
            file: "tests/checkout.spec.ts".into(),
            label: title.clone(),
            title,
            outcome,
            ..Default::default()
        };
        count
    ]
}

pub fn stale_test(id: &str) -> TestAtRisk {
    TestAtRisk {
        id: id.into(),
        file: "tests/search.spec.ts".into(),
        title: Some("finds a product by name".into()),
        reason: "It looks for a button that this change renames.".into(),
        needs_update: true,
        result: None,
        citation: cite("src/search/Box.tsx", 30),
    }
}

pub fn empty() -> Review {
    Review {
        probes: Probes::default(),
        subject: Subject {
            described_by_user: false,
            dot_id: None,
            after_merge: false,
            pull: None,
            tickets: Vec::new(),
            series: None,
            origin: Origin::Commits,
            repo_name: "shop".into(),
            repo_path: None,
            base_name: Some("main".into()),
            head_name: Some("coupons".into()),
            title: "Round totals down".into(),
            description: String::new(),
        },
        base: Some("1a2b3c4d".repeat(5)),
        head: Some("7c6d5e4f".repeat(5)),
        conclusion: Conclusion::Neutral,
        incomplete: vec![],
        summary: ChangeSummary {
            text: crate::ste::summary(None, &[]),
            size: Size::Small,
            added: 0,
            removed: 0,
            nothing_to_review: true,
        },
        files: vec![],
        areas: vec![],
        risks: vec![],
        checks: vec![],
        questions: vec![],
        bugs: vec![],
        behavior_changes: vec![],
        tester_results: vec![],
        tests: vec![],
        tests_state: Default::default(),
        tests_not_run: Some("This review only reads the code.".into()),
        suites: Vec::new(),
        ci: Default::default(),
        sandbox: None,
        coverage: Vec::new(),
        artifacts: Vec::new(),
        suggestions: Vec::new(),
        test_options: Default::default(),
        tests_repo: None,
        tests_at_risk: vec![],
        test_gaps: vec![],
        signals: vec![],
        lenses: vec![],
        security_questions: vec![],
        regression_scope: vec![],
        notes: vec![],
        owner_notes: None,
        model: None,
        engine: "Rule-based review, no model".into(),
        options: ReviewOptions::default(),
    }
}

/// Three areas and no finding.
pub fn quiet() -> Review {
    let checkout = Area {
        flows: vec!["Apply a coupon".into()],
        owners: vec!["@shop/payments".into()],
        test_files: vec!["tests/checkout.spec.ts".into()],
        ..area("Checkout", AreaSource::OwnerMap, RiskLevel::Medium)
    };
    let search = Area {
        routes: vec!["/search".into()],
        ..area("Search", AreaSource::Route, RiskLevel::Low)
    };
    let areas = vec![checkout, search, group("Documentation")];
    let text = crate::ste::summary(None, &areas);
    Review {
        summary: ChangeSummary {
            text,
            size: Size::Small,
            added: 12,
            removed: 6,
            nothing_to_review: false,
        },
        files: vec![
            file("README.md", "Documentation"),
            file("src/checkout/total.ts", "Checkout"),
            file("src/search/Box.tsx", "Search"),
        ],
        areas,
        ..empty()
    }
}

/// No model and no test run: one guess with its check, and one general idea.
pub fn usual() -> Review {
    let reason = "Its confidence is below 0.65".to_owned();
    let hidden = Risk { shown: false, hidden_reason: Some(reason), ..risk("dates-9f8e7d6c") };
    let general = Check {
        title: "Try Search as a customer would".into(),
        area: "Search".into(),
        start_at: Some("the /search page".into()),
        steps: vec!["Search for a product.".into()],
        test_data: None,
        expected: Some("The results match the search.".into()),
        on_purpose: true,
        ..check("try-search", &[])
    };
    let mut review = Review {
        risks: vec![risk("money-0a1b2c3d"), hidden],
        checks: vec![check("check-0a1b2c3d", &["money-0a1b2c3d"]), general],
        tests_at_risk: vec![stale_test("test-4e5f6a7b")],
        test_gaps: vec![TestGap {
            path: "src/search/Box.tsx".into(),
            line: 30,
            reason: GapReason::NoTest,
            area: "Search".into(),
            detail: "No test imports this file.".into(),
        }],
        signals: vec![Signal {
            source: "lens:qa-auth".into(),
            kind: Kind::Auth,
            detail: "Names an author".into(),
            citation: cite("src/search/Box.tsx", 8),
            dropped: Some("Rule-based review: the line does not show the pattern".into()),
        }],
        lenses: vec![LensUse { name: "qa-money".into(), description: "Money arithmetic".into() }],
        security_questions: vec![SecurityQuestion {
            id: "changed_contract".into(),
            question: "Does a caller expect the old result?".into(),
        }],
        regression_scope: vec!["Order history".into()],
        notes: vec!["CHANGELOG.md has no new line under Unreleased.".into()],
        ..quiet()
    };
    review.areas[1].untested = true;
    review
}

/// Something in every section.
pub fn failing() -> Review {
    let open = Check { steps: vec![], expected: None, ..check("open-1", &[]) };
    Review {
        conclusion: Conclusion::Failure,
        bugs: vec![bug("bug-1", Evidence::Test), bug("bug-2", Evidence::Reading)],
        tests: [tests(Outcome::Passed, 2), tests(Outcome::Failed, 1), tests(Outcome::Skipped, 4)]
            .concat(),
        tests_not_run: None,
        risks: vec![risk("money-0a1b2c3d")],
        checks: vec![open],
        questions: vec![Question {
            id: "question-1".into(),
            text: "Should a coupon apply to shipping too?".into(),
            risk_ids: vec![],
        }],
        behavior_changes: vec![BehaviorChange {
            id: "change-1".into(),
            title: "Half a cent now rounds down".into(),
            path: "src/checkout/total.ts".into(),
            line: 12,
            input: "10.005".into(),
            before: "10.01".into(),
            after: "10.00".into(),
            shown: true,
            ..BehaviorChange::default()
        }],
        tests_at_risk: vec![stale_test("test-4e5f6a7b")],
        ..quiet()
    }
}

/// [`failing`] and [`usual`] in one, with `texts` in turn in place of all free text.
pub fn worded(texts: &[String]) -> Review {
    const FREE: &str = "title why userImpact area areas name flows routes owners testFiles steps \
        startAt testData expected actual output text input before after detail file path \
        notes question description regressionScope hiddenReason dropped engine repoName";
    fn fill(value: &mut serde_json::Value, key: &str, next: &mut dyn FnMut() -> String) {
        use serde_json::Value;
        match value {
            Value::String(text) if FREE.split(' ').any(|free| free == key) => *text = next(),
            Value::Array(items) => items.iter_mut().for_each(|item| fill(item, key, next)),
            Value::Object(map) => map.iter_mut().for_each(|(key, item)| fill(item, key, next)),
            _ => {}
        }
    }
    let Review { conclusion, bugs, tests, questions, behavior_changes, .. } = failing();
    let mut review = Review { conclusion, bugs, tests, questions, behavior_changes, ..usual() };
    review.risks.insert(1, risk("uncovered"));
    let mut value = serde_json::to_value(review).unwrap();
    let mut texts = texts.iter().cycle();
    fill(&mut value, "", &mut || texts.next().unwrap().clone());
    let mut review: Review = serde_json::from_value(value).unwrap();
    // A test gap has a `reason` too, which is no free text.
    review.tests_at_risk[0].reason.clone_from(texts.next().unwrap());
    review
}

pub fn run(review: Review) -> Run {
    Run {
        schema: REVIEW_SCHEMA.into(),
        run_id: "k3f9".into(),
        started_at: "2026-01-02T03:04:05Z".into(),
        first_report_ms: None,
        took_ms: 42,
        report: super::report(&review),
        review,
        readability: vec![],
        steps: vec![],
    }
}
