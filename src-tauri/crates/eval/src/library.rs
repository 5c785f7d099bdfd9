//! The fixtures of one eval: those inside the program, and those in folders.

use std::{collections::BTreeSet, fs, path::Path};

use include_dir::{Dir, include_dir};
use localdost_domain::{Error, Result, words};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Fixture, read_text};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures");
/// A link may lead in a circle.
const MOST_LEVELS: usize = 4;

#[derive(Default)]
pub struct Library {
    pub fixtures: Vec<Fixture>,
    pub broken: Vec<BrokenFixture>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct BrokenFixture {
    pub name: String,
    pub file: String,
    /// Whole sentences, with the line.
    pub problem: String,
}

impl Library {
    pub fn shipped() -> Self {
        let mut library = Self::default();
        for file in SHIPPED.dirs().flat_map(Dir::files) {
            let name = file.path().with_extension("").to_string_lossy().replace('\\', "/");
            let text = localdost_repo::decode(file.contents()).unwrap_or_default();
            library.add(name, file.path(), Ok(text));
        }
        library
    }

    /// Adds each `.yml` or `.yaml` file below the folder, and counts them.
    pub fn add_folder(&mut self, group: &str, folder: &Path) -> Result<usize> {
        let entries = fs::read_dir(folder).map_err(|error| {
            Error::bad_input(
                format!("The folder of fixtures {} cannot be read: {error}.", folder.display()),
                "Name a folder that holds .yml fixtures.",
            )
        })?;
        let paths: BTreeSet<_> = entries.flatten().map(|entry| entry.path()).collect();
        let mut count = 0;
        for path in paths {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            let name = format!("{group}/{stem}");
            if stem.starts_with('.') {
                continue;
            } else if path.is_dir() && name.matches('/').count() < MOST_LEVELS {
                count += self.add_folder(&name, &path)?;
            } else if ending == "yml" || ending == "yaml" {
                self.add(name, &path, read_text(&path, "fixture").map_err(|it| it.message));
                count += 1;
            }
        }
        Ok(count)
    }

    /// An exported copy counts once, under the name that came last.
    fn add(&mut self, name: String, file: &Path, text: Result<String, String>) {
        let fixture = text.and_then(|text| Fixture::parse(&name, &text)).and_then(|new| {
            self.fixtures.retain(|old| old.text != new.text);
            match self.fixtures.iter().any(|old| old.facts.name == name) {
                true => Err(format!("Another fixture is named {name}.")),
                false => Ok(new),
            }
        });
        match fixture {
            Ok(fixture) => self.fixtures.push(fixture),
            Err(problem) => {
                self.broken.push(BrokenFixture { name, file: file.display().to_string(), problem });
            }
        }
    }

    /// Keeps those with one of these names or groups. With none given, it keeps all.
    pub fn only(mut self, wanted: &[String]) -> Result<Self> {
        let fits = |name: &str, wanted: &str| {
            format!("/{name}/").contains(&format!("/{}/", wanted.trim().trim_matches('/')))
        };
        let names = self.fixtures.iter().map(|it| &it.facts.name);
        let names = names.chain(self.broken.iter().map(|it| &it.name));
        if let Some(unknown) = wanted.iter().find(|it| !names.clone().any(|name| fits(name, it))) {
            let groups: BTreeSet<_> = names.filter_map(|name| name.split('/').next()).collect();
            return Err(Error::bad_input(
                format!("No fixture or group is named {unknown:?}."),
                format!(
                    "The groups are {}. `localdost eval fixtures` lists their fixtures.",
                    words::list(&Vec::from_iter(groups))
                ),
            ));
        }
        let is_kept = |name: &str| wanted.is_empty() || wanted.iter().any(|it| fits(name, it));
        self.fixtures.retain(|it| is_kept(&it.facts.name));
        self.broken.retain(|it| is_kept(&it.name));
        Ok(self)
    }
}
