//! The `tests:` block of `.localdost/review.yml`.

use std::collections::BTreeMap;

use localdost_domain::{TestSetup, is_web_address};
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Written")]
pub(crate) struct TestsBlock(pub TestSetup);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    setup: Option<Lines>,
    command: Option<Lines>,
    junit: Option<Lines>,
    coverage: Option<Lines>,
    env: BTreeMap<String, String>,
    timeout: Option<u32>,
    start: Option<String>,
    #[serde(alias = "ready_url", alias = "readyUrl", alias = "url")]
    ready: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text or a list of texts")]
enum Lines {
    One(String),
    Many(Vec<String>),
}

fn each(lines: Option<Lines>) -> Vec<String> {
    let all = match lines {
        Some(Lines::One(line)) => vec![line],
        Some(Lines::Many(lines)) => lines,
        None => Vec::new(),
    };
    all.into_iter().filter(|line| !line.trim().is_empty()).collect()
}

/// A list of commands stops at the first that fails.
fn script(lines: Option<Lines>) -> Option<String> {
    let lines: Vec<String> = each(lines).iter().map(|line| line.trim().to_owned()).collect();
    // A `||`, a `;` or a comment in one of them must not reach the others.
    let reaches = |line: &str| lines.len() > 1 && line.contains(['|', ';', '#', '&', '\n']);
    let each = lines.iter().map(|it| if reaches(it) { format!("{{ {it}\n}}") } else { it.clone() });
    each.reduce(|all, it| all + " && " + &it)
}

impl TryFrom<Written> for TestsBlock {
    type Error = String;

    fn try_from(block: Written) -> Result<Self, String> {
        let is_name = |name: &str| {
            name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
                && !name.contains(['=', ' ', '\0'])
        };
        for (name, value) in &block.env {
            localdost_secrets::remember_setting(name, value);
        }
        if let Some(name) = block.env.keys().find(|name| !is_name(name)) {
            return Err(format!("tests.env has {name:?}, which is no variable name"));
        } else if block.start.is_some() != block.ready.is_some() {
            return Err("tests.start and tests.ready need each other".to_owned());
        } else if block.ready.as_deref().is_some_and(|url| !is_web_address(url)) {
            return Err("tests.ready must start with http:// or https://".to_owned());
        } else if block.timeout == Some(0) {
            return Err("tests.timeout must be at least 1 second".to_owned());
        } else if block.command.is_none() && (block.junit.is_some() || block.coverage.is_some()) {
            return Err("tests.junit and tests.coverage need tests.command".to_owned());
        }
        Ok(Self(TestSetup {
            setup: script(block.setup),
            command: script(block.command),
            junit: each(block.junit),
            coverage: each(block.coverage),
            env: block.env.into_iter().collect(),
            timeout: block.timeout,
            start: block.start,
            ready_url: block.ready,
        }))
    }
}

#[test]
fn a_variable_keeps_its_spelling() {
    let TestsBlock(setup) =
        localdost_repo::yaml::parse("env: { A: 3.10, B: 007, C: true }", 1).unwrap();
    assert_eq!(Vec::from_iter(setup.env.into_iter().map(|it| it.1)), ["3.10", "007", "true"]);
}
