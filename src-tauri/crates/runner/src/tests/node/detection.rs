use proptest::prelude::*;

use super::*;

/// Such as `Jest in web: web/a.test.js`.
fn found(files: &[(&str, &str)]) -> Vec<String> {
    let suites = detect(&Files::of(files), &TestSetup::default());
    let line = |it: Box<dyn Suite>| {
        format!("{} in {}: {}", it.framework(), it.folder(), it.test_files().join(" "))
    };
    suites.into_iter().map(line).collect()
}

fn with_script(script: &str) -> Vec<String> {
    let scripts = serde_json::json!({ "scripts": {
        "test": script, "lint": "node lint.js", "test:unit": "mocha test/unit", "again": "npm test",
    } });
    let sources = ["src/a.test.ts", "test/top.js", "test/unit/b.spec.js"].map(|path| (path, ""));
    found(&[&[("package.json", &*scripts.to_string())], &sources[..]].concat())
}

#[test]
fn scripts_are_followed_to_the_framework() {
    let unit = "Mocha in : test/unit/b.spec.js";
    for (script, expected) in [
        ("npm run lint && npm run -s test:unit", unit),
        ("run-s lint test:*", unit),
        ("pnpm run '/^test:/'", unit),
        ("npm run again; yarn test:unit", unit),
        ("concurrently 'npm:lint' 'npm:test:unit'", unit),
        ("cross-env A='b c' nyc --reporter lcov mocha -t 500 -r ./hook", "Mocha in : test/top.js"),
        (
            "istanbul cover _mocha -- --recursive | cat",
            "Mocha in : test/top.js test/unit/b.spec.js",
        ),
        ("pnpm mocha 'src/**/*.@(test|spec).ts'", "Mocha in : src/a.test.ts"),
        ("node --no-warnings node_modules/jest/bin/jest.js src", "Jest in : src/a.test.ts"),
        ("jest --testPathIgnorePatterns e2e unit", "Jest in : src/a.test.ts"),
        ("vitest run --coverage unit", "Vitest in : test/unit/b.spec.js"),
        ("node --import tsx --test src/*.test.ts", "node:test in : src/a.test.ts"),
    ] {
        let suites = with_script(script);
        assert!(suites.contains(&expected.to_owned()), "{script}: {suites:?}");
        assert!(suites.iter().all(|it| !it.starts_with("npm test in")), "{script}");
    }
}

#[test]
fn a_script_that_tests_nothing_is_no_suite() {
    for script in [
        r#"echo \"Error: no test specified\" && exit 1"#,
        "pnpm -r test",
        "tsc && echo no tests yet",
        "turbo run test && cp a b",
    ] {
        let manifest = format!(r#"{{ "scripts": {{ "test": "{script}" }} }}"#);
        assert_eq!(found(&[("package.json", &manifest), ("test/a.js", "")]), [""; 0], "{script}");
    }
}

#[test]
fn linters_and_containers_are_checks_and_later_steps_are_tests() {
    let (checks, script, mocha) =
        ("npm test checks in : ", "npm test in : ", "Mocha in : test/top.js");
    for (line, expected) in [
        ("eslint . && tsc --noEmit", &[checks][..]),
        ("webpack && docker compose run --rm app jest && echo done", &[checks]),
        ("npm run lint && mocha", &[mocha, checks]),
        ("mocha && sh check.sh", &[mocha, script]),
        ("mocha && rm -rf tmp && cat lcov.info | coveralls && npm --prefix web test", &[mocha]),
    ] {
        let mut suites = with_script(line);
        suites.retain(|suite| !suite.contains("b.spec.js"));
        assert_eq!(suites, expected, "{line}");
    }
}

#[test]
fn a_script_that_hands_on_only_its_build_is_a_suite() {
    let manifest = r#"{ "scripts": { "test": "lerna run build && ava" } }"#;
    assert_eq!(found(&[("package.json", manifest), ("test/a.js", "")]), ["npm test in : "]);
}

#[test]
fn no_part_of_the_test_script_is_passed_over() {
    let manifest = r#"{ "scripts": { "test": "jest api && npm run test:ui && node test/all.js", "test:ui": "jest ui" } }"#;
    let tests =
        ["api/templates/a.test.js", "ui/b.test.js", "ui/examples/app/c.test.js"].map(|it| (it, ""));
    let packages = [("package.json", manifest), ("ui/examples/app/package.json", "{}")];
    assert_eq!(
        found(&[&packages[..], &tests].concat()),
        ["Jest in : api/templates/a.test.js ui/b.test.js", "npm test in : "]
    );
}

#[test]
fn each_file_goes_to_one_package_and_framework() {
    let suites = found(&[
        (
            "package.json",
            r#"{ "scripts": { "test": "vitest" }, "devDependencies": { "@playwright/test": "1" } }"#,
        ),
        ("playwright.config.ts", "export default { testDir: './e2e' };"),
        ("e2e/buy.spec.ts", ""),
        ("src/a.test.ts", ""),
        ("web/package.json", r#"{ "scripts": { "test": "vitest" } }"#),
        ("web/b.test.ts", ""),
        ("examples/app/package.json", r#"{ "scripts": { "test": "jest" } }"#),
        ("examples/app/c.test.js", ""),
    ]);
    assert_eq!(
        suites,
        [
            "Playwright in : e2e/buy.spec.ts",
            "Vitest in : src/a.test.ts",
            "Vitest in web: web/b.test.ts"
        ]
    );
}

#[test]
fn settings_name_the_files_and_affect_every_test() {
    let files = Files::of(&[
        ("api/package.json", r#"{ "scripts": { "test": "jest -c tools/unit.js" } }"#),
        (
            "api/tools/unit.js",
            "module.exports = { rootDir: '..', testMatch: ['<rootDir>/checks/*.[jt]s'] };",
        ),
        ("api/checks/a.ts", ""),
        ("api/b.test.js", ""),
    ]);
    let suite = only_suite(&files);
    assert_eq!(suite.test_files(), ["api/checks/a.ts"]);
    let paths =
        ["yarn.lock", "api/tools/unit.js", "api/tsconfig.json", "web/package.json", "api/a.js"];
    assert_eq!(paths.map(|it| suite.depends_on(it)), [true, true, true, false, false]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn any_script_is_read_and_names_only_source_files(
        script in r#"((npm|run|yarn|again|test:unit|nyc|npx|exec|cd|mocha|jest|node|--test|-c|--|[&|;'"()*=é.\\]) ?){0,9}"#
    ) {
        for suite in with_script(&script) {
            let files = suite.rsplit(": ").next().unwrap().split_whitespace();
            prop_assert!(files.into_iter().all(|it| it.ends_with(".js") || it.ends_with(".ts")));
        }
    }
}
