//! Finds the steps of `npm test` that fail for too little coverage.

use std::sync::LazyLock;

use localdost_domain::Snapshot;
use regex::Regex;

use super::{
    framework::{Call, Framework},
    package::{Package, join, text},
    scripts::{self, Step},
    settings::Settings,
};

const TOOL_SETTINGS: &str = "package.json .nycrc .nycrc.json .nycrc.yml .nycrc.yaml nyc.config.js \
    nyc.config.cjs .c8rc .c8rc.json";

static TOOL_CHECKS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"check-?[cC]overage["']?\s*:\s*true"#).expect("a valid pattern"));

/// `test_steps` are those of `npm test`.
pub fn steps(files: &dyn Snapshot, package: &Package, test_steps: &[Step]) -> Vec<Step> {
    let mut steps = scripts::with_coverage_tool(package);
    if !steps.iter().any(|step| tool_has_limit(files, step)) {
        steps.clear();
    }
    let has_limit = |step: &&Step| framework_has_limit(files, package, step);
    steps.extend(test_steps.iter().filter(has_limit).cloned());
    steps
}

fn tool_has_limit(files: &dyn Snapshot, step: &Step) -> bool {
    let mut settings =
        TOOL_SETTINGS.split_whitespace().filter_map(|name| text(files, &join(&step.folder, name)));
    step.has(&["--check-coverage", "--check-coverage=true", "check-coverage", "--100"])
        || settings.any(|settings| TOOL_CHECKS.is_match(&settings))
}

fn framework_has_limit(files: &dyn Snapshot, package: &Package, step: &Step) -> bool {
    let has_flag = |start: &str| step.words.iter().any(|word| word.text.starts_with(start));
    let Some(call) = Call::of(step).filter(|_| !has_flag("--watch")) else { return false };
    let settings = Settings::of(files, package, &call);
    let measures = |key: &str| {
        let flags = ["--coverage", "--coverage=true", "--coverage.enabled", "--collectCoverage"];
        step.has(&flags) || !settings.get(key).is_empty()
    };
    match call.framework {
        Framework::Jest => {
            measures("collectCoverage")
                && (settings.mentions("coverageThreshold") || has_flag("--coverageThreshold"))
        }
        Framework::Vitest => {
            measures("enabled")
                && (settings.mentions("thresholds") || has_flag("--coverage.thresholds"))
        }
        Framework::NodeTest => ["lines", "branches", "functions"]
            .iter()
            .any(|measure| has_flag(&format!("--test-coverage-{measure}"))),
        _ => false,
    }
}
