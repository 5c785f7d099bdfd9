//! A repo's tsconfig and jsconfig files, made safe to load with nothing installed.

use std::collections::HashMap;

use localdost_domain::{Result, file_name};
use serde_json::{Value, json};

use super::{
    packages::Packages,
    tree::{Tree, ancestors, join, parent},
};

/// The text of each config and of those it names, by path. The resolver gives up on a config
/// whose base is missing, so what is not in the repo is dropped, and a broken file is empty.
pub fn load(tree: &Tree, packages: &Packages) -> Result<HashMap<String, String>> {
    let is_config = |path: &&str| matches!(file_name(path), "tsconfig.json" | "jsconfig.json");
    let mut pending: Vec<String> = tree.paths().filter(is_config).map(str::to_owned).collect();
    let mut configs = HashMap::new();
    while let Some(path) = pending.pop() {
        if configs.contains_key(&path) {
            continue;
        }
        let config = parse(tree.read(&path)?);
        let to_root = "../".repeat(ancestors(&path).count() - 1);
        let mut follow = |name: &Value, is_base: bool| {
            let name = name.as_str()?;
            let package = packages.split(&path, name).filter(|_| is_base);
            let target = package
                .map_or_else(|| join(parent(&path), name), |(folder, inside)| join(folder, inside));
            let candidates = [format!("{target}.json"), join(&target, "tsconfig.json"), target];
            let found = candidates.into_iter().find(|candidate| tree.id(candidate).is_some())?;
            let relative = format!("./{to_root}{found}");
            pending.push(found);
            Some(relative)
        };
        let bases = listed(&config["extends"]).iter().filter_map(|base| follow(base, true));
        let mut kept = json!({ "extends": bases.collect::<Vec<_>>(), "compilerOptions": {} });
        let references = listed(&config["references"]).iter();
        let references = references.filter_map(|reference| follow(&reference["path"], false));
        kept["references"] = references.map(|path| json!({ "path": path })).collect();
        for key in ["files", "include", "exclude"].into_iter().filter(|key| config[key].is_array())
        {
            kept[key] = config[key].clone();
        }
        for key in ["baseUrl", "paths", "rootDirs", "allowJs"] {
            if let Some(value) = config["compilerOptions"].get(key) {
                kept["compilerOptions"][key] = value.clone();
            }
        }
        configs.insert(path, kept.to_string());
    }
    Ok(configs)
}

fn parse(mut text: String) -> Value {
    let parsed =
        json_strip_comments::strip(&mut text).ok().and_then(|()| serde_json::from_str(&text).ok());
    parsed.unwrap_or_default()
}

fn listed(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
