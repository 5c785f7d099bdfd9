//! pip's requirements files.

use std::collections::BTreeSet;

use localdost_domain::Snapshot;

use super::super::{join, split, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Runtime,
    Tests,
    Development,
}

/// `path` is from the project's folder.
pub fn purpose_of_requirements(path: &str) -> Option<Purpose> {
    let words = path.strip_suffix(".txt").filter(|it| it.matches('/').count() < 2)?;
    let mut words: Vec<&str> = words.split(['/', '-', '_', '.']).collect();
    words.remove(words.iter().position(|it| *it == "requirements")?);
    match words[..] {
        [] | ["base" | "common" | "main" | "default" | "prod"] => Some(Purpose::Runtime),
        ["test" | "tests" | "testing"] => Some(Purpose::Tests),
        ["dev" | "development" | "develop" | "ci" | "local"] => Some(Purpose::Development),
        _ => None,
    }
}

/// A file's lines with those of the files that it includes. A constraint starts with `-c `.
pub fn lines_of(files: &dyn Snapshot, path: &str) -> Vec<String> {
    expand(files, "", &[format!("-r {path}")])
}

/// Replaces each `-r` and `-c` line, whose path is from `folder`, with what it names.
pub fn expand(files: &dyn Snapshot, folder: &str, lines: &[String]) -> Vec<String> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    let mut pending = vec![(folder.to_owned(), lines.join("\n"), "")];
    while let Some((folder, content, prefix)) = pending.pop() {
        for line in content.replace("\\\n", " ").lines() {
            let line = line.split(" #").next().unwrap_or(line);
            let line = line.split(" --hash").next().unwrap_or(line).trim();
            let after = |flags: [&str; 2]| flags.iter().find_map(|it| line.strip_prefix(it));
            let included = after(["--requirement", "-r"]).map(|it| (it, prefix));
            match included.or(after(["--constraint", "-c"]).map(|it| (it, "-c "))) {
                Some((name, prefix)) => {
                    let path = join(&folder, name.trim_start_matches([' ', '=']));
                    if seen.insert((path.clone(), prefix)) {
                        pending.push((split(&path).0.to_owned(), text(files, &path), prefix));
                    }
                }
                None if line.is_empty() || line.starts_with('#') => {}
                None => found.push(format!("{prefix}{line}")),
            }
        }
    }
    found
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn files_that_include_each_other_end_and_keep_their_lines(
        noise in "(-r |-c |--requirement=|a\\.txt|b\\.txt|\\.\\./| #| --hash|\\\\|é|\r?\n){0,12}",
    ) {
        let last = format!("{noise}\n\nflask\n");
        let files = crate::tests::Files::of(&[("a.txt", &last), ("b.txt", &noise)]);
        proptest::prop_assert!(lines_of(&files, "a.txt").contains(&"flask".to_owned()));
    }
}
