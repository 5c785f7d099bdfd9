//! The eleven lenses: what each reads, on which tier of model, and in which wave.

use localdost_model::Model;

use super::inventory::risk;
use crate::{
    facts::{Facts, File, Trait, Trait::*},
    session::{Halt, Session},
};

/// With this many, migrations are read in the first wave.
const MANY_MIGRATIONS: usize = 20;

pub(super) struct Lens {
    pub name: &'static str,
    pub prompt: &'static str,
    pub wave: u32,
    /// It gets the best model. The others get the lighter one.
    pub is_top_tier: bool,
    /// Among the first to go when cost matters.
    pub is_tier_two: bool,
    reads: fn(&File) -> bool,
}

macro_rules! lens {
    ($name:literal, $wave:literal, $is_tier_two:literal, $reads:expr) => {
        Lens {
            name: $name,
            prompt: include_str!(concat!("../../prompts/tribunal/", $name, ".md")),
            wave: $wave,
            is_top_tier: $wave == 1,
            is_tier_two: $is_tier_two,
            reads: $reads,
        }
    };
}

const EXPOSED: [Trait; 11] =
    [Input, Auth, Api, Entry, Database, Shell, Serialization, Files, Money, PersonalData, Ui];

pub(super) const LENSES: [Lens; 11] = [
    lens!("appsec", 1, false, |it| it.is_product() && (it.has(&EXPOSED) || !it.exports.is_empty())),
    lens!("architecture", 1, false, File::is_product),
    lens!("reliability", 1, false, File::is_product),
    lens!("secrets-supply", 2, false, |it| it.has(&[Secrets, Dependencies, Config, Deploy])),
    lens!("migration", 2, false, |it| it.has(&[Migration])),
    lens!("test-fidelity", 2, false, File::is_test),
    lens!("coverage", 3, false, |it| {
        it.is_product() && (!it.is_imported_by_tests || it.has(&[Auth, Money, Input]))
    }),
    lens!("infra", 3, false, |it| it.has(&[Deploy])),
    lens!("observability", 3, true, |it| it.has(&[Service, Api, Entry])),
    lens!("performance", 3, true, |it| it.has(&[Loops, Database, Ui, Service])),
    lens!("typesafety", 3, true, File::is_product),
];

impl Lens {
    /// The riskiest first.
    pub fn files<'a>(&self, facts: &'a Facts) -> Vec<&'a File> {
        let mut files: Vec<&File> = facts.files.iter().filter(|it| (self.reads)(it)).collect();
        files.sort_by(|a, b| risk(b).total_cmp(&risk(a)));
        files
    }

    pub fn why_idle(&self, session: &Session<'_>, facts: &Facts) -> Option<&'static str> {
        if session.order.tribunal.skip_lenses.iter().any(|it| it == self.name) {
            return Some("You left it out.");
        }
        (!facts.files.iter().any(self.reads)).then_some("The scope has nothing for it to read.")
    }

    pub fn model<'a>(&self, session: &Session<'a>) -> Result<&'a Model, Halt> {
        if self.is_top_tier { session.model() } else { session.lighter_model() }
    }
}

/// A wave may be empty, as none is renumbered.
pub(super) fn waves(active: &[&Lens], facts: &Facts) -> Vec<Vec<String>> {
    let migrates_much =
        facts.files.iter().filter(|it| it.has(&[Migration])).count() >= MANY_MIGRATIONS;
    let wave_of =
        |lens: &Lens| if lens.name == "migration" && migrates_much { 1 } else { lens.wave };
    let wave = |number| {
        active.iter().filter(|it| wave_of(it) == number).map(|it| it.name.to_owned()).collect()
    };
    (1..=3).map(wave).collect()
}
