//! How to reach the registries: the user's settings and the base's, for the download alone.

use std::{
    fs,
    path::{Path, PathBuf},
};

use localdost_domain::Snapshot;
use regex::Regex;
use serde_json::{Map, Value};

use super::{
    super::package::{join, text, yaml},
    manager::stay_as_you_are,
};
use crate::{Access, Command, Download, Finished, Machine, Result, Workspace};

/// The settings of npm, pnpm and Yarn that concern the network, in any of their spellings.
const NETWORK_KEY: &str = r"(?i)^(npm|yarn)?(_config)?[_-]?(//|_?auth|_password|username|ca$|ca\[|.*(registr|proxy|ca[_-]?file|strict[_-]?ssl|always[_-]?auth|npm_?auth|scopes|network_?settings|http_?whitelist)|(cert|key)(file)?$)";
const BERRY_ONLY: &str = r"(?i)^yarn_(npm_|https?_|enable_strict_ssl|unsafe_http)";
pub const SETTINGS_FILES: [&str; 3] = [".npmrc", ".yarnrc", ".yarnrc.yml"];

#[derive(Default, Clone)]
pub struct Registry {
    /// The base's lines come last, and so prevail.
    pub npmrc: String,
    pub yarnrc: String,
    pub berry_settings: Map<String, Value>,
    variables: Vec<(String, String)>,
}

impl Registry {
    pub fn of_user(machine: &Machine) -> Self {
        let read = |path: PathBuf| fs::read_to_string(path).unwrap_or_default();
        let home = machine.home().unwrap_or_default();
        let named =
            |name: &str| machine.variables_starting(&[name]).pop().map(|it| PathBuf::from(it.1));
        let beside_node =
            || Some(machine.tool("node").ok()?.program.parent()?.with_file_name("etc/npmrc"));
        let files = [
            named("npm_config_globalconfig").or_else(beside_node),
            Some(home.join(".config/pnpm/rc")),
            named("npm_config_userconfig").or_else(|| Some(home.join(".npmrc"))),
        ];
        let npmrc: Vec<_> = files.into_iter().flatten().map(read).collect();
        let mut registry = Self::default();
        registry.add(
            machine,
            [npmrc.join("\n"), read(home.join(".yarnrc")), read(home.join(".yarnrc.yml"))],
        );
        let key = Regex::new(NETWORK_KEY).expect("a valid pattern");
        let variables = machine.variables_starting(&["npm_config_", "yarn_"]).into_iter();
        registry.variables.extend(variables.filter(|(name, _)| key.is_match(name)));
        registry
    }

    pub fn of(machine: &Machine, base: &dyn Snapshot, folder: &str) -> Self {
        let mut registry = Self::of_user(machine);
        registry.add(
            machine,
            SETTINGS_FILES.map(|it| text(base, &join(folder, it)).unwrap_or_default()),
        );
        registry
    }

    fn add(&mut self, machine: &Machine, [npmrc, yarnrc, berry]: [String; 3]) {
        let [key, variable] = [NETWORK_KEY, r"\$\{(\w+)(?::?-([^}]*)|\?)?\}"]
            .map(|it| Regex::new(it).expect("a valid pattern"));
        // Filled in here, so that the download needs none of the user's other variables.
        let filled = |text: &str| {
            let value = |found: &regex::Captures<'_>| {
                machine
                    .variable(&found[1])
                    .or(found.get(2).map(|it| it.as_str()))
                    .unwrap_or_default()
                    .to_owned()
            };
            variable.replace_all(text, value).into_owned()
        };
        for (own, text) in [(&mut self.npmrc, npmrc), (&mut self.yarnrc, yarnrc)] {
            for line in filled(&text).lines().map(str::trim) {
                let name = line.split(['=', ' ']).next().unwrap_or_default().trim_matches('"');
                let is_empty = line.ends_with('=') || line.starts_with(['#', ';']);
                if key.is_match(name) && !is_empty && !name.to_lowercase().ends_with("tokenhelper")
                {
                    own.extend([line, "\n"]);
                }
            }
        }
        if let Value::Object(settings) = yaml(&filled(&berry)) {
            self.berry_settings.extend(settings.into_iter().filter(|(name, _)| key.is_match(name)));
        }
    }

    /// The registries' addresses, for a cache key. A new token keeps the entry.
    pub fn addresses(&self) -> String {
        let variables = self.variables.iter().map(|(name, value)| format!("{name}={value}\n"));
        let berry = Value::Object(self.berry_settings.clone());
        let all =
            format!("{}{}{}{berry:#}", self.npmrc, self.yarnrc, variables.collect::<String>());
        let is_address = |line: &&str| {
            line.to_lowercase().split("://").next().is_some_and(|it| it.contains("registry"))
                && line.contains("://")
        };
        all.lines().filter(is_address).collect()
    }

    /// Runs a package manager in `folder`. Its settings files are there only meanwhile.
    pub fn download(
        &self,
        workspace: &Workspace<'_>,
        folder: &str,
        command: Command,
        writable: Vec<PathBuf>,
    ) -> Result<Finished> {
        let berry = Value::Object(self.berry_settings.clone()).to_string();
        let texts = [&self.npmrc, &self.yarnrc, &berry];
        for (name, text) in SETTINGS_FILES.iter().zip(texts) {
            workspace.write(join(folder, name), text.as_bytes())?;
        }
        let guard = format!("--require {:?}", workspace.lab.driver("node/no-programs.cjs"));
        let readable = self.certificates();
        let mut command =
            command.folder(folder).access(Access::Download(Download { readable, writable }));
        // Each Yarn refuses the variables of the other.
        let berry_only = Regex::new(BERRY_ONLY).expect("a valid pattern");
        let is_berry = self.berry_settings.contains_key("nodeLinker");
        let fits = |name: &str| {
            !is_berry || !name.to_lowercase().starts_with("yarn_") || berry_only.is_match(name)
        };
        command.env.extend(self.variables.iter().filter(|(name, _)| fits(name)).cloned());
        let quiet = ["audit", "fund", "update_notifier"]
            .map(|it| (format!("npm_config_{it}"), "false".to_owned()));
        let pinned = stay_as_you_are(&command.words[0]).iter().map(|it| (it.0.into(), it.1.into()));
        command.env.extend(quiet.into_iter().chain(pinned));
        let command = command
            .env("NODE_OPTIONS", guard)
            .env("npm_config_logs_max", "0")
            .env("npm_config_fetch_retry_mintimeout", "1000")
            .env("npm_config_fetch_retry_maxtimeout", "5000");
        let finished = workspace.run(&command);
        SETTINGS_FILES.iter().try_for_each(|name| workspace.remove(join(folder, name)))?;
        finished
    }

    pub fn certificates(&self) -> Vec<PathBuf> {
        let lines = self
            .npmrc
            .lines()
            .chain(self.yarnrc.lines())
            .filter_map(|it| it.split_once(['=', ' ']));
        let variables = self.variables.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let berry = self
            .berry_settings
            .iter()
            .filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)));
        let named = lines
            .chain(variables)
            .chain(berry)
            .filter(|(name, _)| name.to_lowercase().contains("file"));
        named
            .map(|(_, path)| Path::new(path.trim_matches([' ', '=', '"'])).to_owned())
            .filter(|it| it.is_file())
            .collect()
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn only_network_settings_are_taken_from_any_text(
        noise in "(\\$\\{|\\}|:-|x|é|[=#;\" :\\[\n-]){0,12}",
    ) {
        let text = format!("{noise}}}\nregistry=own\nscript-shell=theirs\n");
        let mut registry = Registry::default();
        registry.add(&Machine::of_process(), [text.clone(), text.clone(), text]);
        let kept = registry.npmrc;
        proptest::prop_assert!(kept.contains("registry=own") && !kept.contains("theirs"));
    }
}
