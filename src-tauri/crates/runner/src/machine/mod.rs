//! The user's environment: where tools are, and how to reach a registry.

mod tools;

use std::{
    collections::{BTreeMap, HashMap},
    ffi::OsStr,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
    sync::{Mutex, PoisonError},
    time::Duration,
};

pub use self::tools::Tool;
use crate::{Result, Stop, process};

const LONGEST_QUESTION: Duration = Duration::from_secs(15);
const PROXIES: [&str; 4] = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];
const CERTIFICATES: [&str; 6] = [
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "GIT_SSL_CAINFO",
];

pub struct Machine {
    variables: BTreeMap<String, String>,
    tools: Mutex<HashMap<String, Option<Tool>>>,
}

impl Machine {
    pub fn new(variables: BTreeMap<String, String>) -> Self {
        Self { variables, tools: Mutex::default() }
    }

    pub fn of_process() -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Self::new(std::env::vars_os().filter_map(text).collect())
    }

    /// Adds what the user's shell profile sets, which a desktop launcher does not pass on.
    pub fn with_login_shell(mut self) -> Self {
        const MARK: &str = "LOCALDOST_LOGIN_SHELL";
        let shell = self.variable("SHELL").unwrap_or("/bin/sh").to_owned();
        let script = format!("echo {MARK}; /usr/bin/env");
        let output = self.ask(Path::new(&shell), &["-i", "-l", "-c", &script]).unwrap_or_default();
        // A profile may print anything first.
        let listing = output.rsplit_once(&format!("{MARK}\n")).map_or("", |(_, rest)| rest);
        for (name, value) in listing.lines().filter_map(|line| line.split_once('=')) {
            let value = match self.variable(name) {
                Some(own) if name == "PATH" => format!("{value}:{own}"),
                _ => value.to_owned(),
            };
            self.variables.insert(name.to_owned(), value);
        }
        self
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Those whose name starts with one of `prefixes`, in any case.
    pub fn variables_starting(&self, prefixes: &[&str]) -> Vec<(String, String)> {
        let starts = |name: &str, prefix: &str| {
            name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let all = self.variables.clone().into_iter();
        all.filter(|(name, _)| prefixes.iter().any(|prefix| starts(name, prefix))).collect()
    }

    pub fn home(&self) -> Option<PathBuf> {
        self.variable("HOME").map(PathBuf::from)
    }

    /// Proxy and certificate variables, and the files that they name.
    pub(crate) fn network_settings(&self) -> (Vec<(String, String)>, Vec<PathBuf>) {
        let files = CERTIFICATES.iter().filter_map(|name| self.variable(name)).map(PathBuf::from);
        (self.variables_starting(&[&PROXIES[..], &CERTIFICATES].concat()), files.collect())
    }

    /// A relative entry of `PATH` is skipped: it could name a file of the repo.
    pub fn on_path(&self, name: &str) -> Option<PathBuf> {
        let folders = std::env::split_paths(OsStr::new(self.variable("PATH")?));
        folders.filter(|it| it.is_absolute()).map(|it| it.join(name)).find(|file| {
            file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
        })
    }

    pub fn tool(&self, name: &str) -> Result<Tool> {
        let mut known = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        let tool = known.entry(name.to_owned()).or_insert_with(|| tools::locate(self, name));
        tool.clone().ok_or_else(|| {
            Stop::NotRun(format!("{name} was not found. Install it, or put it on your PATH."))
        })
    }

    /// Runs one of the user's own programs, outside the sandbox and away from any repo.
    pub fn ask(&self, program: &Path, args: &[&str]) -> Option<String> {
        let mut command = Command::new(program);
        let variables = self.variables.iter().filter(|(name, _)| !name.starts_with("GITHUB_"));
        command.args(args).env_clear().envs(variables).current_dir("/");
        let watch = process::Watch {
            timeout: LONGEST_QUESTION,
            memory_mb: u32::MAX,
            events: None,
            is_cancelled: &|| false,
            on_start: &|_| {},
        };
        let finished = process::run(command, watch, &mut |_| {}).ok()?;
        finished.succeeded().then_some(finished.output)
    }
}
