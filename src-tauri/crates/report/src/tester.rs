//! What a report says of a tester's marks.

use localdost_domain::{Bug, Evidence, Review, TesterResult, Verdict, words::count};

use crate::{
    escape,
    wording::{SENTENCE_WORDS, agree, for_tester, word_count},
};

pub const FOUND_BY_A_TESTER: &str = "A tester found it.";
pub const NOT_A_RISK: &str = "A tester marked it Not a risk.";

/// For the result line. `None` when no mark bears on it.
pub fn summary(review: &Review) -> Option<String> {
    let holding = |verdict: Verdict| {
        let results = review.tester_results.iter();
        results.filter(|result| result.verdict == verdict && !result.try_again).count()
    };
    let mut sentences = Vec::new();
    let bugs = review.bugs.iter().filter(|bug| bug.evidence == Evidence::Tester).count();
    if bugs > 0 {
        sentences.push(format!("{} found by a tester.", count(bugs, "bug")));
    }
    let to_retry = review.failures_to_try_again().count();
    if to_retry > 0 {
        let needs = agree(to_retry, "needs", "need");
        sentences.push(format!(
            "{} failed by hand earlier, and {needs} another try.",
            count(to_retry, "thing")
        ));
    }
    let (passed, blocked) = (holding(Verdict::Pass), holding(Verdict::Blocked));
    if passed > 0 {
        sentences.push(format!("{} passed by hand.", count(passed, "thing")));
    }
    if blocked > 0 {
        sentences.push(format!("A tester could not try {}.", count(blocked, "thing")));
    }
    let dismissed = holding(Verdict::NotARisk);
    if dismissed > 0 {
        sentences.push(format!("A tester marked {} Not a risk.", count(dismissed, "risk")));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// A person's words are never cut or reworded. Where a short list would, Details has them instead.
pub fn what_happened(bug: &Bug) -> &str {
    let fits = !bug.actual.contains('\n')
        && for_tester(&bug.actual).is_some_and(|shown| shown == bug.actual);
    let is_short = word_count(&bug.actual) <= SENTENCE_WORDS;
    if bug.evidence != Evidence::Tester || fits && is_short {
        return &bug.actual;
    }
    "See the tester's results in Details."
}

/// One mark as a list item, with its whole note.
pub fn entry(result: &TesterResult) -> String {
    let earlier = if result.try_again { " on earlier code" } else { "" };
    let mut entry =
        format!("- {}{earlier}: {}\n", result.verdict.label(), escape::text(&result.title));
    for line in
        result.note.iter().flat_map(|note| note.lines()).filter(|line| !line.trim().is_empty())
    {
        entry += &format!("  - {}\n", escape::text(line));
    }
    entry
}
