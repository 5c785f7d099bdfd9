//! CODEOWNERS, by GitHub's rules: the last matching line wins, and a wrong line is skipped.

use codeowners_rs::RuleSet;

pub(crate) struct Codeowners(RuleSet);

pub(crate) struct Ownership {
    pub owners: Vec<String>,
    /// The rule covers the whole repo or a type of file, so it marks out no part of the product.
    pub catch_all: bool,
}

impl Codeowners {
    /// Also gives the numbers of the lines that were skipped.
    pub(super) fn parse(text: &str) -> (Self, Vec<usize>) {
        let (mut rules, mut skipped) = (Vec::new(), Vec::new());
        for (index, line) in text.lines().enumerate() {
            let parsed = codeowners_rs::parse(line);
            if parsed.errors.is_empty() && !line.trim_start().starts_with(['!', '[']) {
                rules.extend(parsed.rules.into_iter().map(Into::into));
            } else {
                skipped.push(index + 1);
            }
        }
        (Self(RuleSet::new(rules)), skipped)
    }

    pub(crate) fn of(&self, path: &str) -> Option<Ownership> {
        let rule = self.0.matching_rule(path)?;
        let mut folders = rule.pattern.split('/').filter(|part| !part.is_empty());
        Some(Ownership {
            owners: rule.owners.iter().map(|owner| owner.value.clone()).collect(),
            catch_all: folders.all(|part| part.starts_with('*')),
        })
    }
}
