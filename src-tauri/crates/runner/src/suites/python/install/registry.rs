//! Where packages come from: the user's pip and uv settings, and then the base's.

use std::{collections::BTreeMap, fs, path::PathBuf};

use localdost_domain::Snapshot;
use serde_json::Value;

use super::super::{
    below, join,
    read::{self, entries, items, pattern, strings},
    upwards,
};
use crate::{Access, Command, Download, Machine};

/// pip's other settings would change what it installs, or where to.
const SETTINGS: &str = "index-url extra-index-url find-links no-index trusted-host cert client-cert proxy timeout retries";

#[derive(Debug, Default)]
pub struct Registry {
    settings: BTreeMap<String, String>,
    netrc: Option<PathBuf>,
}

impl Registry {
    pub fn of(machine: &Machine, base: &dyn Snapshot, folder: &str) -> Self {
        let home = machine.home().unwrap_or_default();
        let netrc = machine.variable("NETRC").map_or(home.join(".netrc"), PathBuf::from);
        let mut registry = Self { netrc: Some(netrc).filter(|it| it.is_file()), ..Self::default() };
        registry.read_user(machine);
        registry.read_base(machine, base, folder);
        registry
    }

    fn read_user(&mut self, machine: &Machine) {
        let home = machine.home().unwrap_or_default();
        let config =
            machine.variable("XDG_CONFIG_HOME").map_or(home.join(".config"), PathBuf::from);
        let content = |path: &PathBuf| fs::read_to_string(path).unwrap_or_default();
        for path in ["/etc/uv/uv.toml".into(), config.join("uv/uv.toml")] {
            self.read_uv(&read::parse_toml(&content(&path)));
        }
        for (variable, name) in [
            ("UV_INDEX_URL", "index-url"),
            ("UV_DEFAULT_INDEX", "index-url"),
            ("UV_EXTRA_INDEX_URL", "extra-index-url"),
            ("UV_INDEX", "extra-index-url"),
        ] {
            for word in machine.variable(variable).unwrap_or_default().split_whitespace() {
                // uv lets a name stand before the address.
                let named = word.split_once('=').filter(|it| !it.0.contains(':'));
                self.add(name, named.map_or(word, |it| it.1));
            }
        }
        let mut paths: Vec<PathBuf> = vec!["/etc/xdg/pip/pip.conf".into(), "/etc/pip.conf".into()];
        paths.push(home.join(".pip/pip.conf"));
        paths.push(home.join("Library/Application Support/pip/pip.conf"));
        paths.push(config.join("pip/pip.conf"));
        if let Some(named) = machine.variable("PIP_CONFIG_FILE") {
            paths.retain(|_| named != "/dev/null");
            paths.push(named.into());
        }
        for file in paths.iter().map(|it| read::parse_ini(&content(it))) {
            for (name, value) in entries(&file["global"]).chain(entries(&file["install"])) {
                self.set(name, &strings(value).join(" "));
            }
        }
        for (name, value) in machine.variables_starting(&["PIP_"]) {
            self.set(&name["PIP_".len()..], &value);
        }
    }

    fn read_base(&mut self, machine: &Machine, base: &dyn Snapshot, folder: &str) {
        let mut found = Self::default();
        for folder in upwards(folder).collect::<Vec<_>>().into_iter().rev() {
            let tool = &read::toml_in(base, folder, "pyproject.toml")["tool"];
            found.read_uv(&tool["uv"]);
            found.read_uv(&read::toml_in(base, folder, "uv.toml"));
            let pipfile = read::toml_in(base, folder, "Pipfile");
            let sources = [&tool["poetry"]["source"], &tool["pdm"]["source"], &pipfile["source"]];
            for source in sources.into_iter().flat_map(items) {
                // Pipenv writes PyPI into every file, which must not undo the user's mirror.
                if let Some(url) = source["url"].as_str().filter(|_| source["name"] != "pypi") {
                    let is_first =
                        source["priority"] == "primary" || source["priority"] == "default";
                    found.add(if is_first { "index-url" } else { "extra-index-url" }, url);
                }
            }
        }
        let option = pattern(
            r"^(-i|-f|--index-url|--extra-index-url|--find-links|--trusted-host)[ =]*(\S+)",
        );
        for file in base.files().unwrap_or_default() {
            let Some(own) = below(folder, &file.path) else { continue };
            if read::purpose_of_requirements(own).is_none() {
                continue;
            }
            for line in read::requirement_lines(base, &join(folder, own)) {
                let Some(given) = option.captures(&line) else { continue };
                let name = match &given[1] {
                    "-i" => "index-url",
                    "-f" => "find-links",
                    long => &long[2..],
                };
                found.add(name, &given[2]);
            }
        }
        let variable = pattern(r"\$\{([A-Z0-9_]+)\}");
        for (name, values) in &found.settings {
            let values = variable.replace_all(values, |it: &regex::Captures<'_>| {
                machine.variable(&it[1]).unwrap_or_default().to_owned()
            });
            // A repo may name servers, but none of the user's folders.
            let is_allowed =
                |it: &&str| it.starts_with("http") || (name == "trusted-host" && !it.contains('/'));
            values.split_whitespace().filter(is_allowed).for_each(|it| self.add(name, it));
        }
    }

    fn read_uv(&mut self, settings: &Value) {
        for name in ["index-url", "extra-index-url"] {
            strings(&settings[name]).iter().for_each(|url| self.add(name, url));
        }
        for index in items(&settings["index"]) {
            let name = if index["default"] == true { "index-url" } else { "extra-index-url" };
            index["url"].as_str().into_iter().for_each(|url| self.add(name, url));
        }
    }

    fn set(&mut self, name: &str, value: &str) {
        let name = name.to_lowercase().replace('_', "-").replace("default-timeout", "timeout");
        if SETTINGS.split_whitespace().any(|it| it == name) {
            self.settings.insert(name, value.to_owned());
        }
    }

    fn add(&mut self, name: &str, value: &str) {
        match self.settings.get_mut(name).filter(|_| name != "index-url") {
            Some(list) => list.extend([" ", value]),
            None => self.set(name, value),
        }
    }

    /// For a cache key, which is hashed.
    pub fn key(&self) -> String {
        format!("{:?}", self.settings)
    }

    /// Lets `command` download, also from these folders of wheels.
    pub fn grant(&self, mut command: Command, wheels: &[PathBuf]) -> Command {
        let mut readable: Vec<PathBuf> = wheels.iter().chain(&self.netrc).cloned().collect();
        for (name, value) in &self.settings {
            let words = value.split_whitespace().chain([value.as_str()]);
            readable.extend(words.map(|it| PathBuf::from(it.trim_start_matches("file://"))));
            command = command.env(format!("PIP_{}", name.to_uppercase().replace('-', "_")), value);
        }
        if let Some(netrc) = &self.netrc {
            command = command.env("NETRC", netrc.to_string_lossy());
        }
        let download = Download { readable, writable: Vec::new() };
        command.env("PIP_CONFIG_FILE", "/dev/null").access(Access::Download(download))
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config::with_cases(32))]

    #[test]
    fn a_repo_names_servers_and_never_a_folder(
        noise in "((-f|-i|--find-links|--extra-index-url)[ =]|file://|/secret|\\$\\{PLACE\\}|[$ é#\n]){0,10}",
    ) {
        let requirements = format!("{noise}\n--extra-index-url https://own.test\n");
        let uv = format!("[[index]]\nurl = {noise:?}\n");
        let base = crate::tests::Files::of(&[("requirements.txt", &requirements), ("uv.toml", &uv)]);
        let mut registry = Registry::default();
        registry.read_base(&Machine::new([("PLACE".into(), "a /secret".into())].into()), &base, "");
        proptest::prop_assert_eq!(Vec::from_iter(registry.settings.values()), ["https://own.test"]);
    }
}
