//! `.localdost/review.yml`: the product's areas as their owners name them.

use localdost_repo::{Globs, yaml};
use serde::{Deserialize, Deserializer, de::Error};

use super::test_setup::TestsBlock;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OwnerMap {
    #[serde(default)]
    areas: Vec<OwnedArea>,
    pub(super) tests: Option<TestsBlock>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OwnedArea {
    #[serde(deserialize_with = "one_line")]
    pub name: String,
    paths: Globs,
    #[serde(default)]
    pub flows: Vec<String>,
    #[serde(default)]
    pub specs: Globs,
}

fn one_line<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let words = String::deserialize(deserializer)?;
    let name = words.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.is_empty() { Err(D::Error::custom("an area's name is empty")) } else { Ok(name) }
}

impl OwnerMap {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        Ok(yaml::parse::<Option<Self>>(text, 1)?.unwrap_or_default())
    }

    /// The area whose glob names the path most closely. Of equals, the first.
    pub(crate) fn area_of(&self, path: &str) -> Option<&OwnedArea> {
        let matches = self.areas.iter().filter_map(|it| Some((it.paths.precision(path)?, it)));
        matches.rev().max_by_key(|(precision, _)| *precision).map(|(_, area)| area)
    }
}
