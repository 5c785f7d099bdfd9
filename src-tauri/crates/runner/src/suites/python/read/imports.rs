//! The top-level modules that a project's code imports, and the packages that they come from.

use std::{collections::BTreeSet, sync::LazyLock};

use localdost_domain::Snapshot;
use regex::Regex;

use super::{super::text, Requirement, pattern};

const MOST_FILES_READ: usize = 4000;
/// Only these are installed for an import that no manifest declares: a guessed name could belong
/// to anybody. `module:package`, or one name for both.
const WELL_KNOWN: &str = "aiohttp anyio attr:attrs attrs boto3 bs4:beautifulsoup4 click \
    cryptography cv2:opencv-python-headless dateutil:python-dateutil django dotenv:python-dotenv \
    faker fastapi flask freezegun httpx hypothesis jinja2 jsonschema jwt:pyjwt lxml markupsafe \
    matplotlib mock numpy packaging pandas parameterized PIL:pillow pkg_resources:setuptools \
    psutil pydantic pytest pytest_asyncio:pytest-asyncio pytest_mock:pytest-mock pytz requests \
    requests_mock:requests-mock responses rest_framework:djangorestframework rich scipy \
    setuptools six sklearn:scikit-learn sqlalchemy toml tomli tqdm typer \
    typing_extensions:typing-extensions werkzeug yaml:pyyaml";

#[derive(Debug, Default)]
pub struct Imports {
    all: BTreeSet<String>,
    /// Outside any function, `if` or `try`.
    unconditional: BTreeSet<String>,
}

impl Imports {
    pub fn of<'a>(files: &dyn Snapshot, paths: impl Iterator<Item = &'a String>) -> Self {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"(?m-u)^([ \t]*)(?:import (\w+)|from (\w+)[\w.]* import )|importorskip\(['"](\w+)"#,
            )
        });
        let mut imports = Self::default();
        for path in paths.take(MOST_FILES_READ) {
            for found in IMPORT.captures_iter(&text(files, path)) {
                let Some(module) = (2..=4).find_map(|it| found.get(it)) else { continue };
                if found.get(1).is_some_and(|indent| indent.is_empty()) {
                    imports.unconditional.insert(module.as_str().to_owned());
                }
                imports.all.insert(module.as_str().to_owned());
            }
        }
        imports
    }

    /// Whether a module of this package is imported, as far as names tell.
    pub fn uses(&self, package: &str) -> bool {
        let short = package.trim_start_matches("python-").trim_end_matches("-binary");
        let names = [package, short, short.trim_start_matches("py")];
        self.all.iter().any(|it| names.contains(&Requirement::normal(it).as_str()))
            || well_known().any(|(module, it)| it == package && self.all.contains(module))
    }

    /// Pairs of a module that must be there, and its package.
    pub fn well_known(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        well_known().filter(|(module, _)| self.unconditional.contains(*module))
    }
}

fn well_known() -> impl Iterator<Item = (&'static str, &'static str)> {
    WELL_KNOWN.split_whitespace().map(|it| it.split_once(':').unwrap_or((it, it)))
}
