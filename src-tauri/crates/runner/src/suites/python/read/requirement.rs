//! One requirement on a registry's package. An address, a path or an option is none.

use std::{fmt, sync::LazyLock};

use regex::Regex;

use super::pattern;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Requirement {
    /// In its normal form.
    pub name: String,
    pub extras: Vec<String>,
    pub versions: String,
    pub marker: String,
}

impl Requirement {
    pub fn parse(line: &str) -> Option<Self> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            pattern(concat!(
                r"(?-u)^([A-Za-z0-9][\w.-]*) *(?:\[([\w., -]*)\])? *",
                r"\(? *((?:[<>=!~]=?=? *[0-9v][\w.*+!-]* *,? *)*)\)? *",
                r#"(?:; *((?:[\w .'"<>=!~(),*]|\w-)+))?$"#,
            ))
        });
        let found = FORM.captures(line.split(" #").next()?.trim())?;
        let part = |number| found.get(number).map_or("", |it| it.as_str().trim());
        let is_file = [".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz"];
        let extras = part(2).split(',').map(Self::normal).filter(|it| !it.is_empty());
        (!is_file.iter().any(|it| part(1).ends_with(it))).then(|| Self {
            name: Self::normal(part(1)),
            extras: extras.collect(),
            versions: part(3).replace(' ', "").trim_end_matches(',').to_owned(),
            marker: part(4).to_owned(),
        })
    }

    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn normal(name: &str) -> String {
        let parts = name.trim().split(['-', '_', '.']).filter(|it| !it.is_empty());
        parts.collect::<Vec<_>>().join("-").to_lowercase()
    }

    pub fn any_version(&self) -> Self {
        Self { versions: String::new(), ..self.clone() }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        if !self.extras.is_empty() {
            write!(out, "[{}]", self.extras.join(","))?;
        }
        out.write_str(&self.versions)?;
        if self.marker.is_empty() { Ok(()) } else { write!(out, "; {}", self.marker) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Requirement;

    #[test]
    fn reads_each_part_and_refuses_addresses_and_options() {
        let read = |line| Requirement::parse(line).map(|it| it.to_string());
        let whole = "Zope.Event [A_b, c] (>= 1.0, !=1.2.*) ; os_name == 'a-b'  # why";
        assert_eq!(read(whole).unwrap(), "zope-event[a-b,c]>=1.0,!=1.2.*; os_name == 'a-b'");
        for line in ["a @ https://x.invalid/a", "-i x", "./a", "a.tar.gz", "a; x --pre", "a==${B}"]
        {
            assert_eq!(read(line), None, "{line}");
        }
    }

    proptest! {
        #[test]
        fn what_is_read_prints_as_one_plain_requirement(
            line in "[a-c]{1,3}(\\[[a, ]{0,3}\\])?(>=[0-9]|@ ./)?(;[a '$\n/-]{0,6})?",
        ) {
            if let Some(read) = Requirement::parse(&line) {
                let printed = read.to_string();
                prop_assert!(!printed.contains(['@', '$', '\n', '/']) && !printed.contains(" -"));
                prop_assert_eq!(Requirement::parse(&printed), Some(read));
            }
        }
    }
}
