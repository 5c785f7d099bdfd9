use proptest::prelude::*;

use super::{damaged, fixture};
use crate::{
    Status,
    formats::results::parse,
    tests::outcomes::{message, outcomes},
};

fn read(xml: &str) -> Vec<String> {
    outcomes(&parse(xml.as_bytes()).unwrap())
}

#[test]
fn reads_what_real_tools_write() {
    const ROUNDS: &str = ": Failed, Assertion, expected 3, got 2";
    // How many tests each report has, one that compared 2 with 3, and how another one reads.
    let reports = [
        ("gradle.xml", 6, "shop.CartTest > rounds()", "pays(): Failed, Error"),
        ("gradle.xml", 6, "shop.CartTest > rounds()", "later(): Skipped"),
        ("gotestsum.xml", 3, "example.com/shop > TestRounds", "TestLater: Skipped"),
        ("jest.xml", 5, "cart > cart rounds", "cart throws: Failed, Error"),
        ("mocha.xml", 5, "mocha.js > Mocha Tests > cart > rounds", "throws: Failed, Error"),
        ("nextest.xml", 3, "shop > rounds", "wobbles: Flaky"),
        ("node.xml", 6, "cart > rounds", "expected { a: 2 }, got { a: 1 }"),
        ("node.xml", 6, "cart > rounds", "throws: Failed, Error"),
        ("node.xml", 6, "cart > rounds", "soon: Skipped"),
        ("phpunit.xml", 5, "CartTest.php > Shop\\CartTest > testRounds", "expected 'a', got 'b'"),
        (
            "playwright.xml",
            6,
            "cart.spec.js > phone > cart > rounds",
            "desk > cart > rounds: Passed",
        ),
        ("pytest.xml", 7, "tests.test_cart > test_rounds", "tests.test_broken: Failed, Load"),
        ("pytest.xml", 7, "tests.test_cart > test_rounds", "test_saves: Failed, Setup"),
        (
            "surefire.xml",
            6,
            "shop.CartTest > rounds",
            "wobbles: Flaky, Assertion, expected 1, got 0",
        ),
        (
            "vitest.xml",
            6,
            "test/cart.spec.mjs > cart > rounds",
            "test/broken.spec.mjs: Failed, Load",
        ),
    ];
    for (name, count, rounds, other) in reports {
        let lines = outcomes(&parse(&fixture(name)).unwrap());
        assert_eq!(lines.len(), count, "{lines:#?}");
        for part in [&format!("{rounds}{ROUNDS}"), other] {
            assert!(lines.iter().any(|it| it.contains(part)), "{name}: {part} in {lines:#?}");
        }
    }
    let php = parse(&fixture("phpunit.xml")).unwrap();
    assert_eq!(message(&php, "testThrows"), "RuntimeException: no stock");
}

#[test]
fn attempts_count_once_and_namesakes_each_count() {
    use Status::{Failed, Flaky, Passed};
    const SUREFIRE: &str =
        "xsi:noNamespaceSchemaLocation='https://x.test/surefire-test-report.xsd'";
    // The suite's attributes, the class, the name, each listing's result, and what they come to.
    for (suite, class, name, results, expected) in [
        ("", "shop.CartTest", "pays", "FFP", &[Flaky][..]),
        ("", "example.com/shop", "TestPays", "FF", &[Failed]),
        ("", "", "test_total[no items]", "FP", &[Flaky]),
        ("name='pytest'", "tests.test_cart", "test_pays", "PPF", &[Failed]),
        ("", "shop.CartTest", "pays", "PFP", &[Passed, Failed, Passed]),
        ("", "shop.CartTest", "pays", "PP", &[Passed, Passed]),
        ("", "Shipping", "Fee by weight", "FP", &[Failed, Passed]),
        ("", "Shipping", "Express", "FP", &[Failed, Passed]),
        ("", "Shipping", "Express", "FF", &[Failed, Failed]),
        (SUREFIRE, "shop.CartTest", "pays", "FP", &[Failed, Passed]),
    ] {
        let listing = |result| {
            let failure = if result == 'F' { "<error/>" } else { "" };
            format!("<testcase classname='{class}' name='{name}'>{failure}</testcase>")
        };
        let listings: String = results.chars().map(listing).collect();
        let cases = parse(format!("<testsuite {suite}>{listings}</testsuite>").as_bytes()).unwrap();
        let statuses: Vec<Status> = cases.iter().map(|case| case.status).collect();
        assert_eq!(statuses, expected, "{name} {results}");
    }
}

#[test]
fn each_cypress_test_has_the_spec_of_the_root_suite_before_it() {
    let spec = |file: &str| {
        format!(
            "<testsuite name='Root Suite' file='cypress/e2e/{file}'/><testsuite name='as a guest'>\
             <testcase name='Checkout as a guest pays' classname='pays'/></testsuite>"
        )
    };
    assert_eq!(
        read(&format!("<testsuites>{}{}</testsuites>", spec("card.cy.ts"), spec("cash.cy.ts"))),
        [
            "cypress/e2e/card.cy.ts > Checkout as a guest > pays: Passed",
            "cypress/e2e/cash.cy.ts > Checkout as a guest > pays: Passed",
        ]
    );
}

#[test]
fn a_suite_that_failed_without_a_test_is_no_pass() {
    let counted = "<testsuites><testsuite name='a' errors='1'><testsuite name='b' errors='1'/>\
        </testsuite><testsuite name='c'><error message='no class'/></testsuite></testsuites>";
    assert_eq!(read(counted), ["a > b: Failed, Load", "c: Failed, Load"]);
}

#[test]
fn reads_other_encodings() {
    let xml = |label| {
        format!(
            "<?xml version='1.0' encoding='{label}'?><testsuite><testcase name='é'/></testsuite>"
        )
    };
    let wide = format!("\u{feff}{}", xml("UTF-8")).encode_utf16().collect::<Vec<_>>();
    for bytes in [
        format!("\u{feff}{}", xml("UTF-8")).into_bytes(),
        xml("utf-16").into_bytes(),
        xml("ISO-8859-1").chars().map(|letter| letter as u8).collect(),
        wide.iter().flat_map(|it| it.to_le_bytes()).collect(),
        wide.iter().flat_map(|it| it.to_be_bytes()).collect(),
    ] {
        assert_eq!(outcomes(&parse(&bytes).unwrap()), ["é: Passed"]);
    }
}

#[test]
fn keeps_little_of_a_huge_output_and_expands_no_entity() {
    let xml = format!(
        "<!DOCTYPE t [<!ENTITY big 'BIG'>]><testsuite><testcase name='&big; &amp;' time='1,200.5'>\
         <failure>\0&#27;[31mred&#27;[0m &big;</failure><system-out>{}</system-out></testcase></testsuite>",
        "x".repeat(2 << 20)
    );
    let case = parse(xml.as_bytes()).unwrap().remove(0);
    assert_eq!((&*case.id.title, case.ms), ("&big; &", Some(1_200_500.0)));
    let failure = case.failure.unwrap();
    assert_eq!(failure.message, "red &big;");
    assert!(failure.detail.len() <= 16_000 && failure.detail.ends_with("xxx"));
}

#[test]
fn says_what_is_wrong_and_where() {
    for (xml, problem) in [
        (" ", "The file is empty."),
        ("{}", "The file holds no XML."),
        ("\n<html/>", "Line 2: the root is <html>"),
        ("<testsuite>\n<testcase>\n</testsuite>", "Line 3: the XML is broken"),
        ("<testsuite>\n<testcase name=a/></testsuite>", "Line 2: <testcase> has an attribute"),
        (&"<testsuite>".repeat(101), "Line 1: elements nest more than 100 deep."),
    ] {
        let error = parse(xml.as_bytes()).unwrap_err();
        assert!(error.starts_with(problem), "{error}");
    }
}

proptest! {
    #[test]
    fn reads_back_any_names_and_statuses(
        tests in prop::collection::btree_map("[a-z][ -~é😀]{0,12}[a-z]", 0..4usize, 0..8),
    ) {
        let kinds = [("", Status::Passed), ("<failure/>", Status::Failed), ("<skipped/>", Status::Skipped), ("<flakyError/>", Status::Flaky)];
        let listed: String = tests.iter().map(|(name, kind)| {
            format!("<testcase name='{}'>{}</testcase>", quick_xml::escape::escape(name), kinds[*kind].0)
        }).collect();
        let cases = parse(format!("<testsuite>{listed}</testsuite>").as_bytes()).unwrap();
        let found: Vec<_> = cases.into_iter().map(|it| (it.id.title, it.status)).collect();
        prop_assert_eq!(found, Vec::from_iter(tests.into_iter().map(|it| (it.0, kinds[it.1].1))));
    }

    #[test]
    fn a_report_that_was_cut_is_refused(end in any::<prop::sample::Index>()) {
        let whole = fixture("playwright.xml");
        prop_assert!(parse(&whole[..end.index(whole.trim_ascii_end().len())]).is_err());
    }

    #[test]
    fn damage_gives_an_error_or_sound_cases(bytes in damaged(&["node.xml", "pytest.xml", "surefire.xml"])) {
        for case in parse(&bytes).unwrap_or_default() {
            prop_assert_eq!(case.failure.is_some(), matches!(case.status, Status::Failed | Status::Flaky));
        }
    }
}
