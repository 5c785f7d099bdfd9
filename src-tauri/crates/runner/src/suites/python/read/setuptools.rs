//! setup.cfg, and the literal arguments in a setup.py.

use localdost_domain::Snapshot;
use serde_json::Value;

use super::{
    super::{join, text},
    Project, entries, ini_in, string, strings,
};

pub fn read(project: &mut Project, setup: &Value, files: &dyn Snapshot) {
    let config = ini_in(files, &project.folder, "setup.cfg");
    for metadata in [&config["metadata"], setup] {
        project.name = project.name.take().or(string(&metadata["name"]));
        // `attr:` and `file:` say where the version is.
        let version = string(&metadata["version"]).filter(|it| !it.contains(':'));
        project.version = project.version.take().or(version);
    }
    for options in [&config["options"], setup] {
        let python = string(&options["python_requires"]);
        project.requires_python = project.requires_python.take().or(python);
        project.runtime.extend(strings(&options["install_requires"]));
        project.for_tests.extend(strings(&options["tests_require"]));
        project.for_building.extend(strings(&options["setup_requires"]));
    }
    for (name, lines) in
        entries(&config["options.extras_require"]).chain(entries(&setup["extras_require"]))
    {
        match name.strip_prefix(':') {
            Some(marker) => {
                project.runtime.extend(strings(lines).iter().map(|it| format!("{it}; {marker}")));
            }
            None => project.add_optional(name, strings(lines)),
        }
    }
    let as_text = super::parse_ini(&strings(&setup["entry_points"]).join("\n"));
    for (group, table) in entries(&as_text) {
        let lines =
            entries(table).filter_map(|(name, it)| Some(format!("{name} = {}", it.as_str()?)));
        project.entry_points.entry(group.clone()).or_default().extend(lines);
    }
    for (group, lines) in
        entries(&config["options.entry_points"]).chain(entries(&setup["entry_points"]))
    {
        project.entry_points.entry(group.clone()).or_default().extend(strings(lines));
    }
    let mapped = strings(&config["options"]["package_dir"]);
    let mapped = mapped.iter().filter_map(|it| Some(it.strip_prefix('=')?.trim().to_owned()));
    project.source_folders.extend(mapped.chain(string(&setup["package_dir"][""])));
    let from_git = &setup["use_scm_version"];
    project
        .version_files
        .extend(["write_to", "version_file"].iter().filter_map(|it| string(&from_git[it])));
    project.has_extensions =
        text(files, &join(&project.folder, "setup.py")).contains("ext_modules");
}
