//! pyproject.toml in its standard form and in those of its tools, and the Pipfile.

use std::collections::BTreeSet;

use localdost_domain::Snapshot;
use serde_json::Value;

use super::{Project, entries, items, requirement_files, string, strings};

pub fn read(project: &mut Project, manifest: &Value, files: &dyn Snapshot) {
    let (standard, tool) = (&manifest["project"], &manifest["tool"]);
    let (poetry, flit) = (&tool["poetry"], &tool["flit"]["metadata"]);
    let names = [&standard["name"], &poetry["name"], &flit["dist-name"], &flit["module"]];
    project.name = names.into_iter().find_map(string);
    project.version = string(&standard["version"]).or(string(&poetry["version"]));
    project.requires_python = string(&standard["requires-python"])
        .or(poetry["dependencies"]["python"].as_str().map(poetry_versions));
    project.backend = string(&manifest["build-system"]["build-backend"]);
    project.for_building = strings(&manifest["build-system"]["requires"]);

    let listed = strings(&tool["setuptools"]["dynamic"]["dependencies"]["file"]);
    let listed: Vec<_> = listed.iter().map(|it| format!("-r {it}")).collect();
    project.runtime = [
        strings(&standard["dependencies"]),
        strings(&flit["requires"]),
        table_lines(&poetry["dependencies"], false),
        requirement_files::expand(files, &project.folder, &listed),
    ]
    .concat();
    read_groups(project, manifest);
    read_entry_points(project, manifest);
    read_layout(project, tool);
}

pub fn read_pipfile(project: &mut Project, pipfile: &Value) {
    project.runtime.extend(table_lines(&pipfile["packages"], false));
    project.add_optional("dev", table_lines(&pipfile["dev-packages"], false));
}

fn read_groups(project: &mut Project, manifest: &Value) {
    let (tool, groups) = (&manifest["tool"], &manifest["dependency-groups"]);
    let lists = [
        &manifest["project"]["optional-dependencies"],
        &tool["flit"]["metadata"]["requires-extra"],
        &tool["pdm"]["dev-dependencies"],
    ];
    for (name, lines) in lists.into_iter().flat_map(entries) {
        project.add_optional(name, strings(lines));
    }
    for (name, _) in entries(groups) {
        let (mut pending, mut seen) = (vec![name.as_str()], BTreeSet::new());
        while let Some(group) = pending.pop() {
            if seen.insert(group) {
                project.add_optional(name, strings(&groups[group]));
                pending.extend(items(&groups[group]).filter_map(|it| it["include-group"].as_str()));
            }
        }
    }
    let poetry = &tool["poetry"];
    for (name, group) in entries(&poetry["group"]) {
        project.add_optional(name, table_lines(&group["dependencies"], false));
    }
    project.add_optional("dev", table_lines(&poetry["dependencies"], true));
    project.add_optional("dev", table_lines(&poetry["dev-dependencies"], false));
    project.add_optional("dev", strings(&tool["uv"]["dev-dependencies"]));
    for (name, environment) in entries(&tool["hatch"]["envs"]) {
        let name = name.trim_start_matches("hatch-");
        project.add_optional(name, strings(&environment["dependencies"]));
        project.add_optional(name, strings(&environment["extra-dependencies"]));
    }
}

fn read_entry_points(project: &mut Project, manifest: &Value) {
    let (standard, tool) = (&manifest["project"], &manifest["tool"]);
    let scripts = [&standard["scripts"], &tool["poetry"]["scripts"], &tool["flit"]["scripts"]];
    let others = [&standard["entry-points"], &tool["poetry"]["plugins"]];
    let others = others.into_iter().flat_map(entries).map(|(group, it)| (group.as_str(), it));
    for (group, table) in scripts.map(|it| ("console_scripts", it)).into_iter().chain(others) {
        let lines =
            entries(table).filter_map(|(name, it)| Some(format!("{name} = {}", it.as_str()?)));
        project.entry_points.entry(group.to_owned()).or_default().extend(lines);
    }
}

fn read_layout(project: &mut Project, tool: &Value) {
    let (setuptools, hatch) = (&tool["setuptools"], &tool["hatch"]["build"]);
    let folders = [
        &setuptools["package-dir"][""],
        &setuptools["packages"]["find"]["where"],
        &tool["maturin"]["python-source"],
        &tool["pdm"]["build"]["package-dir"],
        &tool["uv"]["build-backend"]["module-root"],
    ];
    let from_poetry = items(&tool["poetry"]["packages"]).map(|it| &it["from"]);
    project.source_folders = folders.into_iter().chain(from_poetry).flat_map(strings).collect();
    let packages = strings(&hatch["targets"]["wheel"]["packages"]);
    project.source_folders.extend(packages.iter().map(|it| format!("{it}/..")));
    let version_files = [
        &tool["setuptools_scm"]["write_to"],
        &tool["setuptools_scm"]["version_file"],
        &hatch["hooks"]["vcs"]["version-file"],
        &hatch["targets"]["wheel"]["hooks"]["vcs"]["version-file"],
    ];
    project.version_files = version_files.into_iter().filter_map(string).collect();
}

/// Poetry's and Pipenv's `name = "range"` or `name = { version = "range" }`.
fn table_lines(table: &Value, optional: bool) -> Vec<String> {
    let line = |(name, value): (&String, &Value)| {
        if name == "python" || (value["optional"] == true) != optional {
            return None;
        }
        if let Some(address) = value["git"].as_str().or(value["url"].as_str()) {
            return Some(format!("{name} @ {address}"));
        }
        let versions = poetry_versions(value.as_str().or(value["version"].as_str()).unwrap_or("*"));
        let marker = value["markers"].as_str().map(|it| format!("; {it}")).unwrap_or_default();
        Some(format!("{name}[{}]{versions}{marker}", strings(&value["extras"]).join(",")))
    };
    entries(table).filter_map(line).collect()
}

/// A choice between ranges has no standard form, so it allows any version.
fn poetry_versions(range: &str) -> String {
    let standard = |part: &str| {
        let version = part.trim_start_matches(['^', '~']).trim();
        let numbers: Vec<u64> = version.split('.').map_while(|it| it.parse().ok()).collect();
        let last = numbers.len().saturating_sub(1);
        let raised = match part.chars().next() {
            Some('^') => numbers.iter().position(|it| *it != 0).unwrap_or(last),
            Some('~') if !part.starts_with("~=") => last.min(1),
            Some('0'..='9') => return format!("=={part}"),
            _ => return part.to_owned(),
        };
        let kept: String = numbers.iter().take(raised).map(|it| format!("{it}.")).collect();
        let next = numbers.get(raised).map_or(1, |it| it.saturating_add(1));
        format!(">={version},<{kept}{next}")
    };
    if range.contains('|') || range.trim() == "*" {
        return String::new();
    }
    range.split(',').map(|it| standard(it.trim())).collect::<Vec<_>>().join(",")
}
