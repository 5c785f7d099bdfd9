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

#[test]
fn patterns_match_as_github_documents_them() {
    for (pattern, owned, others) in [
        ("*.js # inline", "a.js web/b.js", "a.json A.JS"),
        ("docs/*", "docs/a.md", "docs/deep/a.md"),
        ("apps/", "apps/a web/apps/deep/a", "myapps/a"),
        ("/build/logs/", "build/logs/a build/logs/deep/a", "web/build/logs/a"),
        ("**/logs", "logs/a deep/er/logs/a", "catalogs/a"),
        ("/apps/ @team\n/apps/github\n/none", "apps/a", "apps/github/a"),
    ] {
        let text = if pattern.contains('#') {
            pattern.replace('#', "@team #")
        } else {
            format!("{pattern} @team")
        };
        let rules = Codeowners::parse(&text).0;
        let is_owned = |path| rules.of(path).is_some_and(|it| it.owners == ["@team"]);
        assert!(owned.split(' ').all(is_owned) && !others.split(' ').any(is_owned), "{pattern}");
    }
    assert_eq!(Codeowners::parse("!a @team\n[ab].js @team\n# note\nb @team").1, [1, 2]);
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn any_codeowners_only_names_owners_that_it_holds(text in "([*/!#\\[\\]\\\\ ?aé\\n]| @x){0,30}") {
        let owners = Codeowners::parse(&text).0.of("a/é").map(|it| it.owners).unwrap_or_default();
        assert!(owners.iter().all(|it| text.contains(it)));
    }
}
