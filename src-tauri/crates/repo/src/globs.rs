use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Deserializer, de::Error};

/// A list of globs from a config file. `*` stops at a slash, and a folder covers all below it.
#[derive(Debug, Default)]
pub struct Globs {
    set: GlobSet,
    /// For each glob of the set, how much of it is plain text.
    precision: Vec<usize>,
}

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    pub fn is_match(&self, path: &str) -> bool {
        self.set.is_match(path)
    }

    /// How closely the best glob names the path, if any does.
    pub fn precision(&self, path: &str) -> Option<usize> {
        self.set.matches(path).into_iter().map(|index| self.precision[index]).max()
    }
}

/// One entry, which is checked while the parser still knows its line.
struct Entry(Vec<globset::Glob>);

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = String::deserialize(deserializer)?;
        let text = written.trim().trim_start_matches("./").trim_matches('/');
        let below = (!text.ends_with('*')).then(|| format!("{text}/**"));
        let globs = [Some(text.to_owned()), below].into_iter().flatten();
        let globs = globs.map(|glob| GlobBuilder::new(&glob).literal_separator(true).build());
        let globs = globs.collect::<Result<_, _>>();
        globs
            .map(Self)
            .map_err(|error| D::Error::custom(format!("{written} is no glob: {}", error.kind())))
    }
}

impl<'de> Deserialize<'de> for Globs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut builder, mut precision) = (GlobSetBuilder::new(), Vec::new());
        for glob in Vec::<Entry>::deserialize(deserializer)?.into_iter().flat_map(|entry| entry.0) {
            precision.push(glob.glob().chars().filter(|c| !"*?".contains(*c)).count());
            builder.add(glob);
        }
        Ok(Self { set: builder.build().map_err(D::Error::custom)?, precision })
    }
}
