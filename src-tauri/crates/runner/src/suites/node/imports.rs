//! Follows `import` and `require` from the tests, to learn what they need.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use super::{
    package::{join, parent},
    test_files::is_script,
};

const MOST_FILES: usize = 5_000;
const ENDINGS: [&str; 10] =
    ["", ".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".json", "/index.js", "/index.ts"];
const BUILT_IN: &str = "assert async_hooks buffer child_process cluster console crypto dgram dns \
    events fs http http2 https module net os path perf_hooks process querystring readline stream \
    string_decoder timers tls tty url util v8 vm worker_threads zlib";
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let written = r#"\b(?:from|import|(?:import|require)\s*\()\s*["']([^"'\s]+)["']"#;
    Regex::new(&format!(r"{written}|\b(?:import|require)\(")).expect("a valid pattern")
});

#[derive(Debug, Default)]
pub struct Imports {
    pub packages: BTreeSet<String>,
    /// The repo's own paths, whether or not they exist.
    pub paths: BTreeSet<String>,
    /// Whether code may be loaded that was not followed.
    pub is_partial: bool,
    pub starts_programs: bool,
}

impl Imports {
    pub fn from(start: &[String], read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        let mut found = Self::default();
        let mut waiting = start.to_vec();
        let mut seen: BTreeSet<_> = waiting.iter().cloned().collect();
        while let Some(file) = waiting.pop() {
            let bytes = read(&file).filter(|_| is_script(&file)).unwrap_or_default();
            for import in IMPORT.captures_iter(&String::from_utf8_lossy(&bytes)) {
                let name = import.get(1).map_or("", |it| it.as_str());
                if !name.starts_with('.') {
                    found.add_package(name);
                    continue;
                }
                let path = join(parent(&file), name);
                let typed = path.strip_suffix(".js").map(|stem| format!("{stem}.ts"));
                let tried =
                    ENDINGS.iter().map(|end| join("", &format!("{path}{end}"))).chain(typed);
                match tried.into_iter().find(|it| seen.contains(it) || read(it).is_some()) {
                    Some(target) if seen.len() < MOST_FILES => {
                        waiting.extend(seen.insert(target.clone()).then(|| target.clone()));
                        found.paths.insert(target);
                    }
                    _ => {
                        found.is_partial = true;
                        found.paths.insert(path);
                    }
                }
            }
        }
        found
    }

    fn add_package(&mut self, import: &str) {
        let length = if import.starts_with('@') { 2 } else { 1 };
        let name = import.split('/').take(length).collect::<Vec<_>>().join("/");
        let bare = name.trim_start_matches("node:");
        self.starts_programs |= ["child_process", "execa", "tinyexec"].contains(&bare);
        self.is_partial |= ["", "child_process", "worker_threads", "module"].contains(&bare);
        if !name.is_empty() && bare == name && !BUILT_IN.split_whitespace().any(|it| it == name) {
            self.packages.insert(name);
        }
    }
}
