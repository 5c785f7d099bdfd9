//! The eight checks on a comment. They read the Markdown alone, so they can score any comment.

use localdost_domain::{ReadabilityCheck, words::shorten};

use crate::{
    comment::WHAT_CHANGED,
    outline::{Line, Outline, Role},
    sections::{BUGS, NOT_REPRODUCED, TRY_BY_HAND},
    ste,
    tasks::ITEM_WORDS,
    wording::{SENTENCE_WORDS, is_merge_advice, jargon, opens_with_action, sentences, word_count},
};

pub const VISIBLE_WORDS: usize = 350;

/// Says what failed, if anything did.
type Rule = fn(&Outline) -> Option<String>;

const RULES: [(&str, Rule); 8] = [
    ("Summary first", summary_first),
    ("No merge advice", no_merge_advice),
    ("Bugs reproducible", bugs_reproducible),
    ("Checklist actionable", checklist_actionable),
    ("Plain words", plain_words),
    ("No jargon", no_jargon),
    ("Length", length),
    ("STE summary", ste_summary),
];

pub fn readability(comment: &str) -> Vec<ReadabilityCheck> {
    let outline = Outline::of(comment);
    let check = |(name, rule): (&str, Rule)| {
        let failure = rule(&outline);
        let passed = failure.is_none();
        ReadabilityCheck { name: name.to_owned(), passed, detail: failure.unwrap_or_default() }
    };
    RULES.map(check).into()
}

/// What the STE rules find in the prose that shows without opening Details.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct SteCounts {
    pub sentences: usize,
    pub long: usize,
    pub passive: usize,
    pub banned: usize,
}

pub fn ste_counts(comment: &str) -> SteCounts {
    let outline = Outline::of(comment);
    let mut counts = SteCounts::default();
    for line in prose(&outline) {
        counts.sentences += sentences(&line.text).count();
        for problem in ste::problems(&line.text) {
            match problem {
                ste::Problem::TooLong { .. } => counts.long += 1,
                ste::Problem::Passive(_) => counts.passive += 1,
                ste::Problem::Banned { .. } => counts.banned += 1,
                _ => {}
            }
        }
    }
    counts
}

fn prose(outline: &Outline) -> impl Iterator<Item = &Line> {
    outline.visible.iter().filter(|line| !matches!(line.role, Role::Heading | Role::Cell))
}

fn quote(text: &str) -> String {
    format!("\"{}\"", shorten(text, 60))
}

fn summary_first(outline: &Outline) -> Option<String> {
    let first = outline.visible.first().map(|line| line.text.to_lowercase()).unwrap_or_default();
    let gives_result = first.contains("blocks this pr") || first.contains("the check failed");
    (!gives_result).then(|| "The first line does not say whether anything blocks.".to_owned())
}

fn no_merge_advice(outline: &Outline) -> Option<String> {
    let lines = outline.visible.iter().map(|line| &line.text).chain(&outline.folded);
    let advice = lines.flat_map(|line| sentences(line)).find(|text| is_merge_advice(text))?;
    Some(format!("{} is merge advice.", quote(advice)))
}

fn has_label(item: &[Line], label: &str) -> bool {
    item.iter().any(|line| line.text.split_once(label).is_some_and(|(_, rest)| !rest.is_empty()))
}

fn bugs_reproducible(outline: &Outline) -> Option<String> {
    let is_whole = |bug: &[Line]| has_label(bug, "Expected:") && has_label(bug, "What happened:");
    let bug = outline.items(BUGS).find(|bug| !is_whole(bug))?;
    Some(format!("The bug {} lacks what was expected or what happened.", quote(&bug[0].text)))
}

fn checklist_actionable(outline: &Outline) -> Option<String> {
    outline.items(TRY_BY_HAND).find_map(|item| {
        let words: usize = item.iter().map(|line| word_count(&line.text)).sum();
        let fault = if !opens_with_action(&item[0].text) {
            "does not open with an action".to_owned()
        } else if item.len() == 1 {
            "has no steps and no expected result".to_owned()
        } else if words >= ITEM_WORDS {
            format!("has {words} words, and must stay under {ITEM_WORDS}")
        } else {
            return None;
        };
        Some(format!("The item {} {fault}.", quote(&item[0].text)))
    })
}

fn plain_words(outline: &Outline) -> Option<String> {
    let lengths: Vec<usize> =
        prose(outline).flat_map(|line| sentences(&line.text)).map(word_count).collect();
    let long = lengths.iter().filter(|words| **words > SENTENCE_WORDS).count();
    (long * 10 > lengths.len())
        .then(|| format!("Sentences over {SENTENCE_WORDS} words: {long} of {}.", lengths.len()))
}

fn no_jargon(outline: &Outline) -> Option<String> {
    let mut lines = outline.visible.iter().filter(|line| line.text != NOT_REPRODUCED);
    let term = lines.find_map(|line| jargon(&line.text))?;
    Some(format!("{} belongs in Details.", quote(term)))
}

fn length(outline: &Outline) -> Option<String> {
    let words = outline.length();
    (words > VISIBLE_WORDS).then(|| format!("{words} words show. The limit is {VISIBLE_WORDS}."))
}

fn ste_summary(outline: &Outline) -> Option<String> {
    let summary = || outline.section(WHAT_CHANGED).filter(|line| line.role == Role::Paragraph);
    let mut opening = outline.section("").take(2).chain(summary());
    if let Some(problem) = opening.find_map(|line| ste::problems(&line.text).into_iter().next()) {
        return Some(problem.to_string());
    }
    let is_due = outline.area_count >= Some(2) || outline.section(WHAT_CHANGED).next().is_some();
    let has_table = outline.section(WHAT_CHANGED).any(|line| line.role == Role::Cell);
    let sentences = summary().flat_map(|line| sentences(&line.text)).count();
    (is_due && !(has_table && (2..=3).contains(&sentences)))
        .then(|| format!("{WHAT_CHANGED} needs 2 or 3 sentences and the table of areas."))
}
