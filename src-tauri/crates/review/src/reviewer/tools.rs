//! What a model may ask to see with `toolMode: read`. All of it comes from the two
//! snapshots: no request reaches the disk by name, or runs anything.

use std::sync::OnceLock;

use localdost_codemap::CodeMap;
use localdost_domain::{Cache, FileClass, Scope, Side, Snapshot, extension, file_name};
use localdost_model::quote;
use localdost_secrets::mask;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use super::related;
use crate::pattern::among;

const LINES_READ: u32 = 200;
const MOST_HITS: usize = 40;
const FILES_AT_ONCE: usize = 256;

#[derive(Deserialize, JsonSchema, PartialEq)]
pub(super) struct Request {
    tool: Tool,
    side: Side,
    #[schemars(length(max = 250))]
    path: String,
    #[schemars(length(max = 120))]
    query: String,
    line: u32,
}

#[derive(Deserialize, JsonSchema, PartialEq, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Tool {
    Read,
    Search,
    Callers,
}

pub(super) struct Tools<'a> {
    /// By [`Side`].
    sides: [Files<'a>; 2],
    cache: &'a dyn Cache,
}

struct Files<'a> {
    snapshot: &'a dyn Snapshot,
    paths: OnceLock<Vec<String>>,
    map: OnceLock<Option<CodeMap<'a>>>,
}

impl<'a> Tools<'a> {
    /// `None` for a saved patch, which has no files beyond its hunks.
    pub fn of(scope: &'a Scope, cache: &'a dyn Cache) -> Option<Self> {
        let files = |snapshot| Files { snapshot, paths: OnceLock::new(), map: OnceLock::new() };
        Some(Self { sides: [scope.head.as_deref()?, scope.base.as_deref()?].map(files), cache })
    }

    /// A request that cannot be served gets the reason as its result.
    pub fn serve(&self, request: &Request) -> String {
        let Request { tool, side, path, query, line } = request;
        let (files, path) = (&self.sides[*side as usize], path.trim().trim_start_matches("./"));
        let (asked, result) = match tool {
            Tool::Read => (format!("read {}", quote::name(path)), files.read(path, *line)),
            Tool::Search => (format!("search {}", quote::name(query)), files.search(path, query)),
            Tool::Callers => (
                format!("callers of {}", quote::name(query)),
                files.callers(path, query, self.cache),
            ),
        };
        let when = if *side == Side::New { "after" } else { "before" };
        format!(
            "## {asked}, {when} the change\n{}\n",
            result.unwrap_or_else(|why| format!("{why}\n"))
        )
    }
}

impl<'a> Files<'a> {
    fn paths(&self) -> &[String] {
        self.paths.get_or_init(|| {
            let files = self.snapshot.files().unwrap_or_default().into_iter();
            files.map(|file| file.path).filter(|path| !is_for_secrets(path)).collect()
        })
    }

    fn text(&self, path: &str) -> Result<String, &'static str> {
        if !self.paths().iter().any(|known| known == path) {
            return Err("The repo has no such file that you may read.");
        }
        self.snapshot.read(path).ok().flatten().ok_or("That file is binary or too large.")
    }

    fn read(&self, path: &str, line: u32) -> Result<String, &'static str> {
        let (text, first) = (self.text(path)?, line.max(1));
        let lines = quote::lines(&text, first, first.saturating_add(LINES_READ - 1));
        Ok(format!("{lines}The file has {} lines.\n", text.lines().count()))
    }

    fn search(&self, folder: &str, query: &str) -> Result<String, &'static str> {
        if query.trim().len() < 2 {
            return Err("Give at least 2 characters to search for.");
        }
        let folder = if folder == "." { "" } else { folder };
        let is_wanted =
            |it: &&String| it.starts_with(folder) && FileClass::of(it).counts_toward_size();
        let paths: Vec<&String> = self.paths().iter().filter(is_wanted).collect();
        let in_file = |path: &&String| {
            let text = self.snapshot.read(path).ok().flatten().unwrap_or_default();
            // A hit inside a secret would let a model spell it out, a letter at a time.
            let is_hit = |line: &str| line.contains(query) && mask(line).contains(query);
            let lines = (1..).zip(text.lines()).filter(|(_, line)| is_hit(line));
            lines.take(MOST_HITS + 1).map(|(at, line)| hit(path, at, line)).collect::<Vec<_>>()
        };
        let hits = (paths.chunks(FILES_AT_ONCE))
            .flat_map(|some| some.par_iter().flat_map_iter(in_file).collect::<Vec<_>>());
        listed(hits, "No line holds that text.")
    }

    fn callers(
        &self,
        path: &str,
        name: &str,
        cache: &'a dyn Cache,
    ) -> Result<String, &'static str> {
        let map = self.map.get_or_init(|| CodeMap::build(self.snapshot, cache).ok()).as_ref();
        let map = map.filter(|map| map.facts(path).is_some());
        let map = map.ok_or("Calls are not known for that file. Use search.")?;
        let hits = related::calls(map, path, name).into_iter().filter_map(|(path, line)| {
            Some(hit(path, line, self.text(path).ok()?.lines().nth(line as usize - 1)?))
        });
        listed(hits, "No call was found. Search also finds uses that are no direct call.")
    }
}

fn hit(path: &str, line: u32, text: &str) -> String {
    format!("{} {}", quote::name(path), quote::unchanged_line(line, text.trim()))
}

fn listed(hits: impl Iterator<Item = String>, none: &'static str) -> Result<String, &'static str> {
    let mut hits: Vec<String> = hits.take(MOST_HITS + 1).collect();
    if let Some(last) = hits.get_mut(MOST_HITS) {
        "There are more.\n".clone_into(last);
    }
    if hits.is_empty() { Err(none) } else { Ok(hits.concat()) }
}

/// Masking needs a shape or a telling name, and these files hold secrets with neither.
pub(super) fn is_for_secrets(path: &str) -> bool {
    let name = file_name(path);
    let is_sample = among(extension(path), "example sample template");
    (name.starts_with(".env") && !is_sample)
        || among(name, ".netrc .npmrc .pypirc .htpasswd .git-credentials credentials")
        || among(extension(path), "pem key p12 pfx jks keystore tfstate tfvars")
}
