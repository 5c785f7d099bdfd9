//! A `package.json` and the folder around it.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use localdost_domain::Snapshot;
use serde_json::Value;

pub(super) use crate::suites::layout::text;

pub use crate::suites::layout::{below, join, parent, upwards};

pub const DEPENDENCY_FIELDS: [&str; 3] =
    ["dependencies", "devDependencies", "optionalDependencies"];

#[derive(Debug, Clone)]
pub struct Package {
    pub folder: String,
    pub json: Value,
    source: String,
}

impl Package {
    pub fn read(files: &dyn Snapshot, folder: &str) -> Option<Self> {
        let source = text(files, &join(folder, "package.json"))?;
        let json: Value = serde_json::from_str(&source).ok()?;
        json.is_object().then(|| Self { folder: folder.to_owned(), json, source })
    }

    pub fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    pub fn script(&self, name: &str) -> Option<&str> {
        self.json["scripts"][name].as_str()
    }

    /// In the order in which they are written.
    pub fn script_names(&self) -> impl Iterator<Item = &str> {
        let scripts = self.json["scripts"].as_object().into_iter().flat_map(|it| it.keys());
        let mut names: Vec<_> = scripts.map(String::as_str).collect();
        names.sort_by_cached_key(|name| self.source.find(&format!("\"{name}\":")));
        names.into_iter()
    }

    /// Each with the version or the address that it asks for.
    pub fn dependencies(&self) -> impl Iterator<Item = (&str, &str)> {
        let fields = DEPENDENCY_FIELDS.iter().filter_map(|field| self.json[field].as_object());
        fields.flatten().filter_map(|(name, wanted)| Some((name.as_str(), wanted.as_str()?)))
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies().any(|(own, _)| own == name)
    }

    /// The scripts that others get when they import or run it, from the repo's root.
    pub fn entries(&self) -> BTreeSet<String> {
        let named = ["main", "module", "exports", "bin"].map(|field| strings(&self.json[field]));
        let is_code =
            |it: &String| !it.contains('*') && !it.contains(".d.") && !it.ends_with(".json");
        named.into_iter().flatten().filter(is_code).map(|it| join(&self.folder, &it)).collect()
    }
}

/// Every string in a value, however deep.
pub fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap_or_default()
}

/// Reads globs as Node's tools write them. One that cannot be read matches nothing.
pub fn globs<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> GlobSet {
    let group = regex::Regex::new(r"([?@+*]?)\(([^()]*)\)").expect("a valid pattern");
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let plain = group.replace_all(pattern.as_ref(), |found: &regex::Captures<'_>| {
            let nothing = if matches!(&found[1], "?" | "*") { "," } else { "" };
            format!("{{{}{nothing}}}", found[2].replace('|', ","))
        });
        let mut glob = GlobBuilder::new(&plain);
        if let Ok(glob) = glob.literal_separator(true).empty_alternates(true).build() {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}
