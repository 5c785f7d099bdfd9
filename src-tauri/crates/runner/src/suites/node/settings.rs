//! Reads what a framework's settings say about its files, without running them.

use localdost_domain::Snapshot;
use regex::Regex;
use serde_json::Value;

use super::{
    framework::{Call, Framework},
    package::{Package, join, strings, text, yaml},
    scripts::Step,
    shell::{self, Word},
};

const EXTENSIONS: [&str; 11] =
    [".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".json", ".jsonc", ".yml", ".yaml", ""];

#[derive(Default)]
pub struct Settings {
    /// From the repo's root.
    pub path: Option<String>,
    data: Value,
    code: String,
}

impl Settings {
    pub fn of(files: &dyn Snapshot, package: &Package, call: &Call) -> Self {
        let (stems, field): (&[&str], _) = match call.framework {
            Framework::Playwright => (&["playwright.config"], ""),
            Framework::Vitest => (&["vitest.config", "vite.config"], ""),
            Framework::Jest => (&["jest.config"], "jest"),
            Framework::Mocha => (&[".mocharc"], "mocha"),
            Framework::Jasmine => (&["spec/support/jasmine"], ""),
            Framework::NodeTest => return Self::default(),
        };
        let flags: &[&str] = if field == "mocha" { &["--config"] } else { &["--config", "-c"] };
        let variables =
            call.start.env.iter().filter_map(|it| it.text.strip_prefix("JASMINE_CONFIG_PATH="));
        let named: Vec<_> =
            call.values(flags).into_iter().chain(variables.map(str::to_owned)).collect();
        let folder = named.first().map_or("", String::as_str);
        let usual = stems
            .iter()
            .flat_map(|stem| EXTENSIONS.map(|end| join(folder, &format!("{stem}{end}"))));
        let mut paths = named.iter().cloned().chain(usual).map(|it| join(&call.start.folder, &it));
        let Some((code, path)) = paths.find_map(|path| Some((text(files, &path)?, path))) else {
            return Self { data: package.json[field].clone(), ..Self::default() };
        };
        let is_data = [".json", ".yml", ".yaml", "rc"].iter().any(|end| path.ends_with(end));
        let data = if is_data { yaml(&code) } else { Value::Null };
        Self { path: Some(path), data, code }
    }

    /// The strings that a key is set to. In code, only those that are written out are found.
    pub fn get(&self, key: &str) -> Vec<String> {
        if self.data.is_object() {
            return match &self.data[key] {
                Value::Bool(true) => vec![String::new()],
                value => strings(value),
            };
        }
        let literal = r#"'[^'\n]*'|"[^"\n]*"|`[^`$]*`"#;
        let setting = format!(r#"\b{key}["']?\s*:\s*(\[(?:{literal}|[^\]])*\]|{literal}|true)"#);
        let [literal, setting] =
            [literal, &setting].map(|it| Regex::new(it).expect("a valid pattern"));
        let mut found = Vec::new();
        for value in setting.captures_iter(&self.code) {
            let texts = literal.find_iter(&value[1]).map(|it| it.as_str());
            found.extend(texts.map(|it| it[1..it.len() - 1].replace(r"\\", r"\")));
            found.extend((&value[1] == "true").then(String::new));
        }
        found
    }

    pub fn mentions(&self, key: &str) -> bool {
        self.code.contains(key) || !self.data[key].is_null()
    }
}

/// The arguments that Mocha before version 8 takes from a file, as a call of their own.
pub fn mocha_options(files: &dyn Snapshot, call: &Call) -> Option<Call> {
    let path = call.values(&["--opts"]).pop().unwrap_or_else(|| "test/mocha.opts".to_owned());
    let options = text(files, &join(&call.start.folder, &path))?;
    let lines = options.lines().filter(|it| !it.starts_with('#')).flat_map(shell::commands);
    let words = [Word::literal("mocha")].into_iter().chain(lines.flatten()).collect();
    Call::of(&Step { words, ..Step::default() })
}
