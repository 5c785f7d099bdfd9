use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use localdost_model::FaultKind;

use super::*;
use crate::{Judge, KeptReviews, PromptComparison, Readability, Sample, Variant, compare_prompts};

const TWO: [&str; 2] = ["admin-export-unguarded", "invoice-tax-rounding"];
const MARK: &str = "Begin with what the old code promised";

fn grades(weights: [f64; 5]) -> String {
    let [a2, a1, same, b1, b2] = weights;
    let each =
        json!({ "aMuchBetter": a2, "aBetter": a1, "same": same, "bBetter": b1, "bMuchBetter": b2 });
    json!({ "readability": each, "correctness": each, "overall": each }).to_string()
}

fn is_in_slot_a(request: &Request, text: &str) -> bool {
    request.prompt.split("# Comment B").next().unwrap().contains(text)
}

/// It prefers the comment of the variant, whose risks say `Promise`.
fn fair_judge() -> Model {
    Model::scripted(|request| {
        assert!(request.prompt.contains("+++ b/"));
        let weights = [0.5, 0.3, 0.2, 0.0, 0.0];
        let mut reversed = weights;
        reversed.reverse();
        Ok(grades(if is_in_slot_a(request, "Promise") { weights } else { reversed }))
    })
}

fn reviewer(variant_finds: bool, asked: Arc<AtomicUsize>) -> Model {
    model("confirmed", move |fixture, request| {
        asked.fetch_add(1, Relaxed);
        let mut risks = right_risks(fixture);
        if request.system.contains(MARK) {
            risks[0]["why"] = format!("Promise broken. {}", risks[0]["why"]).into();
            risks.retain(|_| variant_finds || fixture.facts.name.ends_with(TWO[0]));
        }
        Ok(risks)
    })
}

fn compare(reviewer: &Model, judge: Option<Judge<'_>>, kept: &mut KeptReviews) -> PromptComparison {
    let sides = ["current", "promises-first"].map(|name| Variant::find(name).unwrap());
    with_reviewer(Some(reviewer), |it| {
        compare_prompts(it, &library(&TWO), 1, sides.each_ref(), kept, judge).unwrap()
    })
}

fn judged_by(model: &Model, fallback: Option<&Model>) -> PromptComparison {
    compare(
        &reviewer(true, Arc::default()),
        Some(Judge { model, fallback }),
        &mut KeptReviews::default(),
    )
}

#[test]
fn a_judge_that_always_prefers_slot_a_scores_a_half() {
    let compared = judged_by(&Model::scripted(|_| Ok(grades([1.0, 0.0, 0.0, 0.0, 0.0]))), None);
    assert_eq!([compared.readability, compared.correctness, compared.overall], [Some(0.5); 3]);
    assert_eq!((compared.flips, compared.clear_winner), (2, false));
    assert!(compared.objections[1].contains("2 of 2 fixtures"), "{:?}", compared.objections);
}

#[test]
fn a_variant_that_wins_in_both_slots_is_a_clear_winner() {
    let compared = judged_by(&fair_judge(), None);
    assert!((compared.overall.unwrap() - (0.5 + 0.3 * 0.75 + 0.2 * 0.5)).abs() < 1e-9);
    assert_eq!((compared.flips, &*compared.objections), (0, &[][..]));
    assert!(compared.clear_winner);
    assert_eq!((compared.variant.risks_on_changed_lines, compared.variant.shown_risks), (2, 2));
}

#[test]
fn a_variant_with_less_recall_is_no_winner_and_nor_is_one_with_no_judge() {
    let compared = compare(&reviewer(false, Arc::default()), None, &mut KeptReviews::default());
    let worse = "Recall: 0.50 (1 of 2) is worse than 1.00 (2 of 2).";
    assert_eq!(compared.objections, ["No judge was named.", worse]);
    assert_eq!(compared.overall, None);
}

#[test]
fn a_failed_judge_needs_a_fallback_that_the_user_named() {
    let down = Model::scripted(|_| Err(Fault::new(FaultKind::Denied, "Over its cap.")));
    let alone = judged_by(&down, None);
    assert_eq!((alone.overall, alone.clear_winner), (None, false));
    assert!(alone.objections[0].ends_with("Over its cap."), "{:?}", alone.objections);
    assert!(judged_by(&down, Some(&fair_judge())).clear_winner);

    let unsound = judged_by(&Model::scripted(|_| Ok(grades([0.0; 5]))), None);
    assert!(unsound.objections[0].contains("must add up to 1"), "{:?}", unsound.objections);
}

#[test]
fn kept_reviews_are_not_asked_for_again() {
    let (folder, asked) = (tempfile::tempdir().unwrap(), Arc::new(AtomicUsize::new(0)));
    let (file, reviewer) = (folder.path().join("reviews.jsonl"), reviewer(true, asked.clone()));
    let [first, second] =
        [0; 2].map(|_| compare(&reviewer, None, &mut KeptReviews::open(&file).unwrap()));
    assert_eq!(asked.load(Relaxed), 4);
    assert_eq!(first, second);
}

#[test]
fn readability_is_gated_by_the_checks_and_by_a_judge_with_a_baseline() {
    let sample = |comment: &str| vec![Sample { name: "one".into(), comment: comment.into() }];
    let (old, new) = (
        "**localdost: nothing blocks this PR.**",
        "**localdost: nothing blocks this PR. Try it.**",
    );
    let read = |comment, earlier: &[Sample], judge: Option<&Model>| {
        let judge = judge.map(|model| Judge { model, fallback: None });
        with_reviewer(None, |it| Readability::of(it, sample(comment), earlier, judge).unwrap())
    };
    let likes_a = Model::scripted(|_| Ok(json!({ "a": 0.9, "b": 0.1 }).to_string()));
    let biased = read(new, &sample(old), Some(&likes_a));
    assert!((biased.weight.unwrap() - 0.5).abs() < 1e-9);
    assert_eq!((biased.flips, biased.shortfalls.len()), (1, 1));

    let likes_new = Model::scripted(|request| {
        let a = if is_in_slot_a(request, "Try it") { 0.8 } else { 0.2 };
        Ok(json!({ "a": a, "b": 1.0 - a }).to_string())
    });
    assert_eq!(read(new, &sample(old), Some(&likes_new)).shortfalls, [""; 0]);

    for unjudged in [read(new, &[], Some(&likes_a)), read(new, &sample(new), Some(&likes_a))] {
        assert_eq!((unjudged.weight, unjudged.shortfalls.len()), (None, 0));
    }
    let poor = read("The totals were changed. We utilize a cache. It is safe to merge.", &[], None);
    let ste = poor.samples[0].now.ste;
    assert_eq!((ste.sentences, ste.long, ste.passive, ste.banned), (3, 0, 1, 1));
    assert!(poor.shortfalls[1].starts_with("one fails No merge advice."), "{:?}", poor.shortfalls);
}
