//! Follows a test's module path from its target's root file to the file that it is written in.

use std::{collections::HashMap, sync::LazyLock};

use localdost_domain::{decode_text, file_name};
use regex::Regex;

use crate::{TestId, Workspace, suites::layout};

pub(super) struct Modules<'a> {
    workspace: &'a Workspace<'a>,
    pub root: String,
    known: HashMap<Vec<String>, String>,
}

impl<'a> Modules<'a> {
    pub fn new(workspace: &'a Workspace<'a>, root: &str) -> Self {
        Self { workspace, root: root.to_owned(), known: HashMap::new() }
    }

    /// `name` is such as `cart::tests::adds`.
    pub fn id_of(&mut self, name: &str) -> TestId {
        let mut suites: Vec<String> = name.split("::").map(str::to_owned).collect();
        let title = suites.pop().unwrap_or_default();
        let file = self.known.get(&suites).cloned().unwrap_or_else(|| self.find(&suites));
        self.known.insert(suites.clone(), file.clone());
        TestId { file, suites, title }
    }

    fn find(&self, modules: &[String]) -> String {
        static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
            let path = r#"(?:#\[path\s*=\s*"([^"]+)"\]\s*(?:#\[.*\]\s*)*(?:pub\S*\s+)?)?"#;
            Regex::new(&format!(r"{path}\bmod\s+(?:r#)?(\w+)\s*([;{{])")).expect("a valid pattern")
        });
        let (mut file, mut folder) = (self.root.clone(), layout::parent(&self.root).to_owned());
        for name in modules.iter().map(|it| it.trim_start_matches("r#")) {
            let source = self.workspace.read(&file).unwrap_or_default();
            let source = decode_text(&source);
            let declared = DECLARATION.captures_iter(&source).find(|it| &it[2] == name);
            let below = layout::join(&folder, name);
            let moved = declared.as_ref().and_then(|it| it.get(1));
            let candidates = match (moved, &declared) {
                (_, Some(declared)) if &declared[3] == "{" => Vec::new(),
                (Some(path), _) => vec![layout::join(layout::parent(&file), path.as_str())],
                _ => vec![format!("{below}.rs"), format!("{below}/mod.rs")],
            };
            folder = below;
            if let Some(found) = candidates.into_iter().find(|it| self.workspace.exists(it)) {
                if moved.is_some() || file_name(&found) == "mod.rs" {
                    folder = layout::parent(&found).to_owned();
                }
                file = found;
            }
        }
        file
    }
}
