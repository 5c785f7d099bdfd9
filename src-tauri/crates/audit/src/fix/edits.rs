//! A model's edits, and the rules on what they may touch.

use localdost_domain::{FileClass, Snapshot};
use localdost_model::quote;
use localdost_repo::NewContents;
use localdost_secrets::holds_mask;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Fix {
    /// One sentence on what the edits change. With no edit, why there is none.
    pub explanation: String,
    #[schemars(length(max = 20))]
    edits: Vec<Edit>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Edit {
    path: String,
    /// Text that stands in the file exactly once, without line numbers. Empty for a new file.
    find: String,
    replace: String,
}

impl Fix {
    /// All of it, or else what is wrong with it. It may edit `own` and add files, so it cannot
    /// weaken a test or a setting that judges it.
    pub fn apply(&self, files: &dyn Snapshot, own: &str) -> Result<NewContents, Vec<String>> {
        let (mut contents, mut problems) = (NewContents::new(), Vec::new());
        for edit in &self.edits {
            match edit.apply(files, own, contents.get(&edit.path)) {
                Ok(text) => drop(contents.insert(edit.path.clone(), text)),
                Err(problem) => problems.push(format!("{}: {problem}", quote::name(&edit.path))),
            }
        }
        if problems.is_empty() { Ok(contents) } else { Err(problems) }
    }
}

impl Edit {
    fn apply(
        &self,
        files: &dyn Snapshot,
        own: &str,
        so_far: Option<&String>,
    ) -> Result<String, &'static str> {
        let Self { path, find, replace } = self;
        if holds_mask(find) || holds_mask(replace) {
            return Err("an edit cannot hold a masked secret. Edit the text around it.");
        }
        if path != own {
            let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
            let class = FileClass::of(path);
            let is_new_code = path.split('/').all(is_plain)
                && !path.contains(|c: char| c == '\\' || c.is_control())
                && (class.is_product_code() || class == FileClass::Test)
                && files.blob_id(path).is_none()
                && so_far.is_none();
            return match is_new_code && find.is_empty() && !replace.is_empty() {
                true => Ok(replace.clone()),
                false => {
                    Err("only the file shown may be edited, and only new code or tests added.")
                }
            };
        }
        let old = so_far.cloned().or_else(|| String::from_utf8(files.unmasked(path)?).ok());
        let old = old.ok_or("it is not UTF-8, so it cannot be edited here.")?;
        let ended = |text: &str| match old.contains("\r\n") {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text.to_owned(),
        };
        match old.matches(&ended(find)).count() {
            1 if !find.is_empty() => Ok(old.replacen(&ended(find), &ended(replace), 1)),
            0 => Err("`find` is not in the file. Copy it exactly, without the line numbers."),
            _ => Err("`find` must stand in the file exactly once. Give more lines around it."),
        }
    }
}
