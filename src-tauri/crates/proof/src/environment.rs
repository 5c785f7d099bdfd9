//! Failures that tell of this machine, and not of the code.

use std::sync::LazyLock;

use localdost_domain::{FileClass, Snapshot, file_name};
use localdost_runner::{Failure, Fault};
use regex::Regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lack {
    Package,
    Tool,
    Network,
}

static SIGNS: LazyLock<[(Lack, Regex); 3]> = LazyLock::new(|| {
    let package = r#"No module named|Cannot find (package|module) ['"][^./]|DistributionNotFound|PackageNotFoundError|Failed to (resolve import|load url) "?[^./"]"#;
    let tool = r"command not found|: \d+: \S+: not found|spawn(Sync)? \S+ ENOENT|Executable doesn't exist|executable file not found";
    let network = r"EAI_AGAIN|ENOTFOUND|ENETUNREACH|(?i:network is unreachable|temporary failure in name resolution)|ERR_(INTERNET_DISCONNECTED|NAME_NOT_RESOLVED)|dial tcp: lookup";
    [(Lack::Package, package), (Lack::Tool, tool), (Lack::Network, network)]
        .map(|(lack, pattern)| (lack, Regex::new(pattern).expect("a valid pattern")))
});

pub(crate) fn lack(failure: &Failure) -> Option<Lack> {
    // An assertion may quote any text. A network error is often the cause of another.
    let shows = |lack: Lack, sign: &Regex| {
        sign.is_match(&failure.message) || (lack == Lack::Network && sign.is_match(&failure.detail))
    };
    let mut signs = SIGNS.iter().filter(|_| failure.fault != Fault::Assertion);
    signs.find(|(lack, sign)| shows(*lack, sign)).map(|(lack, _)| *lack)
}

pub(crate) fn missing_module(failure: &Failure) -> Option<&str> {
    failure.message.split_once("No module named '")?.1.split('\'').next()
}

/// Whether the module that Python misses belongs to a package of the repo, which no install brings.
pub(crate) fn misses_own_module(failure: &Failure, files: &dyn Snapshot, folder: &str) -> bool {
    let folder = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    missing_module(failure).and_then(|it| it.split('.').next()).is_some_and(|top| {
        let paths =
            [format!("{top}/__init__.py"), format!("src/{top}/__init__.py"), format!("{top}.py")];
        paths.iter().any(|path| files.blob_id(&format!("{folder}{path}")).is_some())
    })
}

pub(crate) fn lacks_a_package(output: &str) -> bool {
    SIGNS.iter().any(|(lack, sign)| *lack == Lack::Package && sign.is_match(output))
}

/// Whether the file says which packages are installed.
pub(crate) fn is_manifest(path: &str) -> bool {
    const NAMES: &str = "package.json pyproject.toml setup.py setup.cfg Pipfile tox.ini go.mod \
        Cargo.toml pom.xml build.gradle build.gradle.kts Gemfile composer.json";
    FileClass::of(path) == FileClass::Lock
        || NAMES.split_whitespace().any(|name| name == file_name(path))
        || (path.contains("requirements") && path.ends_with(".txt"))
}

impl Lack {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Package => "A package is missing. Declare it among the repo's dependencies.",
            Self::Tool => "A program is missing. Install it, or name it in the set-up command.",
            Self::Network => "The sandbox has no network. To allow it, pass --allow-network.",
        }
    }
}

#[test]
fn only_what_the_machine_lacks_counts() {
    let of = |fault, message: &str| {
        lack(&Failure { fault, message: message.into(), ..Failure::default() })
    };
    assert_eq!(of(Fault::Load, "ModuleNotFoundError: No module named 'yaml'"), Some(Lack::Package));
    assert_eq!(
        of(Fault::Load, "Cannot find package 'left' imported from a.js"),
        Some(Lack::Package)
    );
    assert_eq!(of(Fault::Error, "spawnSync ffmpeg ENOENT"), Some(Lack::Tool));
    assert_eq!(of(Fault::Error, "getaddrinfo EAI_AGAIN shop.test"), Some(Lack::Network));
    assert_eq!(of(Fault::Load, "Cannot find module './cart'"), None);
    assert_eq!(of(Fault::Assertion, "'' == 'command not found'"), None);
}
