//! The words by which a risk names a fault. Lines alone cannot tell two faults of one hunk apart.

use localdost_domain::{Risk, words};

const SHORTEST_WORD: usize = 4;
const MOST_WORDS: usize = 8;
/// Any risk might use these.
const COMMON_WORDS: &str = "about after again also always anymore because been before being break \
    breaks broken cannot change changed changes check code could different does doesn else error \
    even every fail failed fails from gets gives goes have instead into just line longer make \
    makes more much never once only other over result returns same should show shown shows some \
    something still test than that their them then there these they this user users value very \
    were what when where which while will with without work works would wrong";

/// All that a risk says.
pub fn text_of(risk: &Risk) -> String {
    format!("{}\n{}\n{}", risk.title, risk.why, risk.user_impact)
}

/// Whether a word of the text starts so, in any case.
pub(crate) fn has_word(text: &str, start: &str) -> bool {
    let text = text.to_lowercase();
    let start = start.to_lowercase();
    text.match_indices(&start).any(|(at, _)| !text[..at].ends_with(char::is_alphanumeric))
}

/// Those of a tester's description that none of the `others` has, such as the other risks of its
/// file. Where no word is left, the description counts as a whole.
pub fn telling_words(description: &str, others: &[String]) -> Vec<String> {
    let is_telling = |word: &String| {
        word.chars().count() >= SHORTEST_WORD
            && !COMMON_WORDS.split(' ').any(|common| common == word)
            && !others.iter().any(|other| has_word(other, word))
    };
    let mut telling = Vec::new();
    for word in words::parts(description).map(str::to_lowercase).filter(is_telling) {
        if telling.len() < MOST_WORDS && !telling.contains(&word) {
            telling.push(word);
        }
    }
    if telling.is_empty() {
        telling.push(description.trim().to_owned());
    }
    telling
}

#[test]
fn a_word_that_another_risk_uses_tells_nothing() {
    let others = ["The rounding of totals changed".to_owned()];
    assert_eq!(
        telling_words("The total shows a Coupon twice, the coupon", &others),
        ["coupon", "twice"]
    );
    assert_eq!(telling_words("The total is wrong", &others), ["The total is wrong"]);
}
