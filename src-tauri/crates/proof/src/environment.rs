//! Reads from a failure what the test may have lacked. Whose fault that is, `excuses` decides.

use std::sync::LazyLock;

use localdost_domain::Snapshot;
use localdost_runner::{Failure, Fault};
use regex::Regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Disk,
    Package,
    Program,
    SystemLibrary,
    Network,
    /// A database or the like, known by its port or its client.
    Service,
    /// Something else that listens, which the repo's own code may be meant to start.
    Server,
    Display,
    Settings,
    File,
    /// A branch or a remote of the clone.
    GitRef,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sign {
    pub need: Need,
    /// The package, the program or the file, where the error names it.
    pub name: String,
    /// The line that shows it.
    pub line: String,
}

/// The first that matches counts. A pattern's group, if it has one, is the name.
const PATTERNS: [(Need, &str); 11] = [
    (Need::Disk, r"ENOSPC|EDQUOT|No space left on device|Disk quota exceeded|or disk is full"),
    (
        Need::Package,
        r#"No module named '([^']+)'|Cannot find (?:package|module) ['"]([^./'"][^'"]*)|DistributionNotFound|PackageNotFoundError|Failed to (?:resolve import|load url) "?([^./"\s][^"\s]*)"#,
    ),
    (
        Need::Program,
        r#"([\w.-]+): command not found|: \d+: ([\w.-]+): not found|spawn(?:Sync)? ([\w.-]+) ENOENT|Executable doesn't exist|executable file not found|No version of Cypress is installed|Cypress binary is missing"#,
    ),
    (Need::SystemLibrary, r"([\w.+-]+): cannot open shared object file"),
    (
        Need::Network,
        r"EAI_AGAIN|ENOTFOUND|ENETUNREACH|EHOSTUNREACH|(?i:network is unreachable|temporary failure in name resolution|name or service not known|could not (?:resolve|translate) host)|ERR_(?:INTERNET_DISCONNECTED|NAME_NOT_RESOLVED)|dial (?:tcp|udp): lookup|UnknownHostException|NoResolverConfiguration|NoNameservers|open /etc/resolv\.conf|query[A-Z]\w* E(?:CONNREFUSED|TIMEOUT)|nodename nor servname",
    ),
    (
        Need::Service,
        r"(?i:(?:ECONNREFUSED|connection refused).{0,40}\b(?:5432|3306|6379|27017|5672|9200|9092|11211|1025|1433)\b|\b(?:5432|3306|6379|27017|5672|9200|9092|11211|1025|1433)\b.{0,60}connection refused)|connection to server (?:at|on socket)|could not connect to server|Can't connect to (?:local )?(?:MySQL )?server|ServerSelection(?:Timeout)?Error|Can't reach database server|connect to the Docker daemon|working container runtime|docker\.errors\.",
    ),
    (Need::Server, r"ECONNREFUSED|(?i:connection refused)|ConnectionRefusedError"),
    (Need::Display, r"(?i:cannot open display|missing X server|no \$?DISPLAY|no display name)"),
    (
        Need::Settings,
        r"settings are not configured|ImproperlyConfigured|UndefinedValueError|validation errors? for \w*(?:Settings|Config)|(?i:(?:missing|invalid|required|set the).{0,40}\benv(?:ironment)? ?var|\benv(?:ironment)? ?var.{0,60}(?:not set|not found|not defined|missing|required|must be))|raise KeyError\(key\) from None|<frozen os>.{0,30}__getitem__|<frozen os>:\d+: KeyError",
    ),
    (
        Need::GitRef,
        r"fatal: (?:ambiguous argument|bad revision|[Nn]ot a valid object name|invalid object name|'[\w-]+' does not appear to be a git repository)|error: No such remote",
    ),
    (
        Need::File,
        r#"(?:ENOENT|EACCES|EROFS): [a-z -]+, \w+ '([^']+)'|(?:No such file or directory|Permission denied|Read-only file system): '([^']+)'|open (\S+): no such file or directory|node: (\S+): not found|Cannot find module '([./][^']+)'"#,
    ),
];

static SIGNS: LazyLock<Vec<(Need, Regex)>> = LazyLock::new(|| {
    let compile =
        |(need, pattern): &(Need, &str)| (*need, Regex::new(pattern).expect("a valid pattern"));
    PATTERNS.iter().map(compile).collect()
});

/// What the error itself speaks of. An assertion may quote any text, so it shows nothing.
pub(crate) fn sign(failure: &Failure) -> Option<Sign> {
    if failure.fault == Fault::Assertion {
        return None;
    }
    // The error is often a wrapper around the one that tells. A command has only its output.
    let is_a_command = matches!(failure.fault, Fault::Command | Fault::Lint);
    let tells = |need| is_a_command || !matches!(need, Need::Package | Need::Program | Need::File);
    find(&failure.message, |_| true).or_else(|| find(&failure.detail, tells))
}

/// An app often catches such an error, logs it, and answers with one that an assertion then sees.
pub(crate) fn sign_in_output(failure: &Failure) -> Option<Sign> {
    let is_outside =
        |need| matches!(need, Need::Network | Need::Service | Need::Server | Need::Disk);
    let is_expected =
        failure.expected.as_deref().is_some_and(|text| find(text, is_outside).is_some());
    let text = format!("{}\n{}", failure.message, failure.detail);
    find(&text, is_outside).filter(|_| !is_expected)
}

/// What the run as a whole logs. It does not say which test it belongs to.
pub(crate) fn sign_in_log(failure: &Failure) -> Option<Sign> {
    let is_outside = |need| matches!(need, Need::Network | Need::Service);
    find(failure.failed_connection.as_deref()?, is_outside)
}

fn find(text: &str, is_wanted: impl Fn(Need) -> bool) -> Option<Sign> {
    SIGNS.iter().filter(|(need, _)| is_wanted(*need)).find_map(|(need, pattern)| {
        let found = pattern.captures(text)?;
        let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
        let at = found.get(0)?.start();
        let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next()?;
        Some(Sign {
            need: *need,
            name: name.to_owned(),
            line: line.trim().trim_start_matches("Caused by: ").to_owned(),
        })
    })
}

impl Sign {
    /// The package of a missing module, such as `@shop/ui` for `@shop/ui/button`.
    pub fn package(&self) -> &str {
        if self.line.contains("No module named") {
            return self.name.split('.').next().unwrap_or_default();
        }
        let parts = if self.name.starts_with('@') { 2 } else { 1 };
        let end = self.name.match_indices('/').nth(parts - 1).map_or(self.name.len(), |(at, _)| at);
        &self.name[..end]
    }

    /// Whether the missing module belongs to a Python package of the repo, which no install brings.
    pub fn is_own_module(&self, files: &dyn Snapshot, folder: &str) -> bool {
        let folder = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let top = self.package();
        let paths =
            [format!("{top}/__init__.py"), format!("src/{top}/__init__.py"), format!("{top}.py")];
        self.need == Need::Package
            && paths.iter().any(|path| files.blob_id(&format!("{folder}{path}")).is_some())
    }
}

pub(crate) fn lacks_a_package(output: &str) -> bool {
    find(output, |need| need == Need::Package).is_some()
}

impl Need {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Disk => "The disk is full. Free some room.",
            Self::Package => "A package is missing. Declare it among the repo's dependencies.",
            Self::Program => "A program is missing. Install it, or name it in the set-up command.",
            Self::SystemLibrary => "A system library is missing. Install it on this machine.",
            Self::Network => {
                "The sandbox has no network. You can let the tests use it (--allow-network)."
            }
            Self::Service | Self::Server => {
                "It needs a service that does not run in the sandbox. Start that in the test command."
            }
            Self::Display => "The sandbox has no screen. Run the tests headless.",
            Self::Settings => {
                "A setting is missing. Give it under env in the tests block of .localdost/review.yml."
            }
            Self::File => "The sandbox does not have that file, as it is no part of the repo.",
            Self::GitRef => "The checkout in the sandbox has no remote and no other branch.",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Need::*, *};

    fn of(fault: Fault, message: &str, detail: &str) -> Option<(Need, String)> {
        let failure =
            Failure { fault, message: message.into(), detail: detail.into(), ..Failure::default() };
        sign(&failure).map(|sign| (sign.need, sign.package().to_owned()))
    }

    #[test]
    fn each_need_is_read_from_the_errors_of_real_tools() {
        for (message, need, name) in [
            ("ModuleNotFoundError: No module named 'yaml.cyaml'", Package, "yaml"),
            ("Cannot find package '@shop/ui/button' imported from a.js", Package, "@shop/ui"),
            ("Error: Cannot find module 'lodash/fp'", Package, "lodash"),
            ("spawnSync ffmpeg ENOENT", Program, "ffmpeg"),
            ("sh: 1: jest: not found", Program, "jest"),
            ("OSError: libpq.so.5: cannot open shared object file", SystemLibrary, "libpq.so.5"),
            ("getaddrinfo EAI_AGAIN shop.test", Network, ""),
            ("dns.resolver.NoResolverConfiguration: no nameservers", Network, ""),
            ("querySrv ECONNREFUSED _mongodb._tcp.shop.test", Network, ""),
            ("OSError: [Errno 28] No space left on device", Disk, ""),
            ("connect ECONNREFUSED 127.0.0.1:5432", Service, ""),
            ("Error 111 connecting to localhost:6379. Connection refused.", Service, ""),
            ("connect ECONNREFUSED 127.0.0.1:3000", Server, ""),
            ("Missing X server or $DISPLAY", Display, ""),
            ("Requested setting DEBUG, but settings are not configured.", Settings, ""),
            ("Error: Missing required environment variable API_URL", Settings, ""),
            ("fatal: ambiguous argument 'origin/main': unknown revision", GitRef, ""),
            ("ENOENT: no such file or directory, open '.env'", File, ".env"),
        ] {
            assert_eq!(of(Fault::Error, message, ""), Some((need, name.to_owned())), "{message}");
        }
    }

    #[test]
    fn a_quote_or_a_fault_of_the_code_is_no_sign() {
        assert_eq!(of(Fault::Assertion, "'' == 'command not found'", ""), None);
        assert_eq!(of(Fault::Error, "KeyError: 'total'", "return order['total']"), None);
        assert_eq!(of(Fault::Error, "sh: 1: ./build.sh: not found", ""), None);
        assert_eq!(of(Fault::Error, "TypeError: x", "log: No module named 'optional'"), None);
    }

    #[test]
    fn a_wrapped_error_is_read_from_the_trace() {
        let detail = "[cause]: Error: connect ECONNREFUSED ::1:6379";
        assert_eq!(of(Fault::Error, "TypeError: fetch failed", detail), Some((Service, "".into())));
    }
}
