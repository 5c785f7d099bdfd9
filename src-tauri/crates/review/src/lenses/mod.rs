//! Lenses: checklists for one kind of change, as Markdown files. See `docs/lenses.md`.

mod expression;
mod file;
mod leads;
mod matcher;
mod vocabulary;

use std::cmp::Reverse;

use localdost_domain::LensUse;
use rayon::prelude::*;

use self::file::Lens;
use crate::{edits::EditedFile, lead::Lead};

/// A reviewer's attention goes to this many checklists at most.
const MOST_LENSES_IN_USE: usize = 4;

const BUILT_IN: [&str; 10] = [
    include_str!("../../lenses/qa-auth.md"),
    include_str!("../../lenses/qa-money.md"),
    include_str!("../../lenses/qa-migration.md"),
    include_str!("../../lenses/qa-check-then-act.md"),
    include_str!("../../lenses/qa-response-shape-break.md"),
    include_str!("../../lenses/qa-dates.md"),
    include_str!("../../lenses/qa-double-submit.md"),
    include_str!("../../lenses/qa-feature-flag.md"),
    include_str!("../../lenses/qa-control-has-no-effect.md"),
    include_str!("../../lenses/qa-validation.md"),
];

/// One of the user's own lens files.
pub struct LensFile {
    pub name: String,
    /// Its text, or why it could not be read.
    pub text: Result<String, String>,
}

pub(crate) struct Lenses {
    lenses: Vec<Lens>,
    /// One for each file that was skipped.
    pub notes: Vec<String>,
}

impl Lenses {
    /// A user's lens replaces a built-in one of the same name.
    pub(crate) fn load(own: &[LensFile]) -> Self {
        let built_in = |text: &&str| Lens::parse(text).expect("a valid built-in lens");
        let mut lenses: Vec<Lens> = BUILT_IN.par_iter().map(built_in).collect();
        let mut notes = Vec::new();
        for file in own {
            let lens = file.text.clone().and_then(|text| Lens::parse(&text));
            match lens.and_then(|lens| lens.validate().map(|()| lens)) {
                Ok(lens) => {
                    lenses.retain(|other| other.name != lens.name);
                    lenses.insert(0, lens);
                }
                Err(problem) => notes.push(format!(
                    "The lens file {} was skipped: {problem}. Mend it or remove it.",
                    file.name
                )),
            }
        }
        Self { lenses, notes }
    }

    pub(crate) fn leads(&self, files: &[EditedFile<'_>]) -> Vec<Lead> {
        leads::find(&self.lenses, files)
    }

    pub(crate) fn in_use(&self, leads: &[Lead]) -> Vec<LensUse> {
        let used =
            |it: &Lens| LensUse { name: it.name.clone(), description: it.description.clone() };
        self.most_specific(leads).into_iter().map(used).collect()
    }

    /// 0 for a source that is no lens.
    pub(crate) fn floor_of(&self, source: &str) -> f64 {
        let lens = self.lenses.iter().find(|it| source.strip_prefix("lens:") == Some(&it.name));
        lens.map_or(0.0, |lens| lens.confidence_floor)
    }

    /// The lenses that fired, most specific first: those with a guess, then those that name
    /// their files, then the most severe.
    pub(crate) fn most_specific(&self, leads: &[Lead]) -> Vec<&Lens> {
        let specificity = |lens: &Lens| {
            let own = leads.iter().filter(|it| it.source.strip_prefix("lens:") == Some(&lens.name));
            let has_guess = own.map(|lead| lead.guess.is_ok()).max()?;
            Some(Reverse((has_guess, !lens.triggers.files.is_empty(), lens.severity_hint)))
        };
        let mut fired: Vec<_> =
            self.lenses.iter().filter_map(|it| Some((specificity(it)?, it))).collect();
        fired.sort_by_key(|(specificity, _)| *specificity);
        fired.into_iter().take(MOST_LENSES_IN_USE).map(|(_, lens)| lens).collect()
    }
}

#[cfg(test)]
mod tests {
    use localdost_report::ste;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_built_in_lens_is_valid_and_speaks_plainly() {
        for lens in Lenses::load(&[]).lenses {
            assert_eq!(lens.validate(), Ok(()), "{}", lens.name);
            assert!(lens.things_to_test().len() >= 3, "{}", lens.name);
            for guess in &lens.guesses {
                assert!(guess.confidence >= lens.confidence_floor, "{}", guess.title);
                let text = [&guess.action, &guess.expected].into_iter().chain(&guess.steps);
                let problems: Vec<String> =
                    text.flat_map(|it| ste::problems(it)).map(|it| it.to_string()).collect();
                assert_eq!(problems, [""; 0], "{}", guess.title);
            }
        }
    }

    #[test]
    fn steps_may_be_numbered_and_pasted_with_other_spaces() {
        let head = "---\nname: a\nkind: other\ndescription: A\ntriggers: {words: a}\n---\n";
        let body = "## What\u{a0}to test\n**Note** this\n1. Pay\n+\u{a0}Refund.\n";
        let lens = Lens::parse(&format!("{head}{body}")).unwrap();
        assert_eq!(lens.things_to_test(), ["Pay.", "Refund."]);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn a_damaged_lens_is_loaded_or_named(at in 0..900_usize, junk in "[-:\n \\[\"'a(]{1,6}") {
            let mut text = BUILT_IN[9].to_owned();
            text.insert_str(text.floor_char_boundary(at), &junk);
            let loaded = Lenses::load(&[LensFile { name: "x.md".into(), text: Ok(text.clone()) }]);
            let is_valid = Lens::parse(&text).and_then(|lens| lens.validate()).is_ok();
            prop_assert!(loaded.lenses.len() >= BUILT_IN.len());
            prop_assert_eq!(loaded.notes.iter().any(|note| note.contains("x.md")), !is_valid);
        }
    }
}
