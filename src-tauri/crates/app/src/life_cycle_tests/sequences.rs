//! Seeded sequences of steps. After each one, the app is held against a plain model of it.

use localdost_domain::ActionKind;
use proptest::{collection::vec, prelude::*, sample::select};

use super::*;

const SEARCHES: [(&str, &str); 2] = [(ORDERS, "searchOrders"), (CART, "searchCart")];

#[derive(Debug, Clone, Copy)]
enum Step {
    /// Gives one of the searches a limit, or takes it away.
    Push(usize, Option<u32>),
    Rename,
    Mark(usize, Verdict),
    Undo(usize),
    Decide(usize, Decide),
}

fn step() -> impl Strategy<Value = Step> {
    let verdict = select(&[Verdict::Fail, Verdict::Fail, Verdict::Pass, Verdict::Blocked][..]);
    prop_oneof![
        3 => (0..2_usize, select(&[None, Some(2), Some(3)][..])).prop_map(|(at, least)| Step::Push(at, least)),
        1 => Just(Step::Rename),
        6 => (0..2_usize, verdict).prop_map(|(at, verdict)| Step::Mark(at, verdict)),
        3 => (0..2_usize).prop_map(Step::Undo),
        2 => (0..2_usize, decision()).prop_map(|(at, decision)| Step::Decide(at, decision)),
    ]
}

fn decision() -> impl Strategy<Value = Decide> {
    select(&[Decide::Approve, Decide::Reject, Decide::Undo][..])
}

/// Some decisions are not possible in a draft's state. Those must change nothing.
fn try_deciding(shop: &Shop, draft: Option<&Draft>, decision: Decide) {
    let draft_ids = Vec::from_iter(draft.map(|draft| draft.id.clone()));
    let before = shop.defects();
    if shop
        .app
        .decide_drafts(DraftDecision { draft_ids, decision, reason: None, now: true })
        .is_err()
    {
        assert_eq!(shop.defects(), before);
    }
}

fn rename(shop: &Shop, branch: &mut String) {
    shop.git(&["branch", "-m", branch, &format!("{branch}x")]);
    branch.push('x');
}

struct Said {
    verdict: Verdict,
    note: String,
    least: Option<u32>,
    head: Option<String>,
}

#[derive(Default)]
struct Search {
    least: Option<u32>,
    history: Vec<Said>,
}

impl Search {
    /// The failure that nothing has passed or corrected since.
    fn open_failure(&self) -> Option<&Said> {
        let commits = self.history.chunk_by(|one, other| one.head == other.head);
        let last_words = commits.filter_map(|commit| commit.last());
        let deciding = last_words.rev().find(|said| said.verdict != Verdict::Blocked);
        deciding.filter(|said| said.verdict == Verdict::Fail)
    }

    fn holds(&self, verdict: Verdict) -> bool {
        self.history.last().is_some_and(|said| said.verdict == verdict && said.least == self.least)
    }
}

fn drafts_of(shop: &Shop, path: &str) -> Vec<Draft> {
    let mut drafts = shop.defects();
    drafts.retain(|draft| draft.defect.as_ref().unwrap().citations[0].path == path);
    drafts
}

fn assert_cards_and_drafts(shop: &Shop, run: &Run, path: &str, search: &Search) {
    let context = shop.context(run);
    if let Some(card) = card(run, path) {
        let shown = context.marks.iter().find(|shown| shown.mark.finding_id == card.id);
        let earlier = shown.iter().flat_map(|shown| &shown.earlier).map(|earlier| &earlier.mark);
        let all = shown.map(|shown| &shown.mark).into_iter().chain(earlier);
        let told: Vec<_> = all.map(|mark| (mark.verdict, mark.note.as_ref())).collect();
        let typed: Vec<_> =
            search.history.iter().rev().map(|said| (said.verdict, Some(&said.note))).collect();
        let has_changed = search.history.last().map(|said| said.least != search.least);
        assert_eq!(shown.map(|shown| shown.try_again), has_changed);
        assert_eq!(told, typed, "nothing typed is lost, and no mark moves");
    }
    let drafts = drafts_of(shop, path);
    assert!(drafts.iter().all(|draft| actual(draft).starts_with(path)), "no note moves");
    let standing: Vec<&Draft> = drafts.iter().filter(|draft| draft.lapse.is_none()).collect();
    assert_eq!(standing.len(), usize::from(search.open_failure().is_some()), "one draft for a bug");
    for waiting in drafts.iter().filter(|draft| draft.state == DraftState::Waiting) {
        assert_eq!(
            actual(waiting),
            search.open_failure().unwrap().note,
            "a card and its draft agree"
        );
    }
}

fn assert_report(shop: &Shop, run: &Run, searches: &[Search]) {
    let holding = |verdict| searches.iter().filter(|search| search.holds(verdict)).count();
    let (stored, failed) = (shop.stored(run), holding(Verdict::Fail));
    assert_eq!(stored.review.bugs.len(), failed);
    assert_eq!(stored.report.headline.result.contains("found by a tester"), failed > 0);
    assert_eq!(shop.app.summary(&run.run_id).unwrap().result.contains("found"), failed > 0);
    assert_eq!(stored.report.comment.matches("- [x]").count(), holding(Verdict::Pass));
}

#[derive(Debug, Clone, Copy)]
enum BugStep {
    Break(&'static str),
    Fix,
    /// It mends the code, and nothing checks that.
    FixUnchecked(Test<'static>),
    Rename,
    Decide(Decide),
}

fn bug_step() -> impl Strategy<Value = BugStep> {
    prop_oneof![
        4 => select(&["price", "price + discount", "discount"][..]).prop_map(BugStep::Break),
        3 => Just(BugStep::Fix),
        1 => select(&[Test::DoesNotRun, Test::Skipped][..]).prop_map(BugStep::FixUnchecked),
        1 => Just(BugStep::Rename),
        4 => decision().prop_map(BugStep::Decide),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 60, ..ProptestConfig::with_cases(12) })]

    #[test]
    fn cards_drafts_and_reports_agree_after_any_marks_and_undos(steps in vec(step(), 15..30)) {
        let (shop, mut branch) = (Shop::new(), "topic".to_owned());
        let mut searches = [2, 3].map(|least| Search { least: Some(least), history: Vec::new() });
        let push = |branch: &str, searches: &[Search; 2]| {
            let [orders, cart] = [0, 1].map(|at| search(SEARCHES[at].1, searches[at].least));
            shop.push(branch, &[(ORDERS, &orders), (CART, &cart)])
        };
        let mut run = push(&branch, &searches);
        for (number, step) in steps.into_iter().enumerate() {
            match step {
                Step::Push(at, least) => {
                    // Two equal limits would share one card.
                    if least.is_some() && searches[1 - at].least == least {
                        searches[1 - at].least = None;
                    }
                    searches[at].least = least;
                    run = push(&branch, &searches);
                }
                Step::Rename => {
                    rename(&shop, &mut branch);
                    run = shop.check().remove(0);
                }
                Step::Mark(at, verdict) => {
                    let Some(card) = card(&run, SEARCHES[at].0) else { continue };
                    let note = format!("{} {number}", SEARCHES[at].0);
                    shop.mark(&run, &card.id, verdict, Some(&note));
                    let (least, head) = (searches[at].least, run.review.head.clone());
                    searches[at].history.push(Said { verdict, note, least, head });
                }
                Step::Undo(at) => {
                    let Some(card) = card(&run, SEARCHES[at].0) else { continue };
                    shop.undo(&run, &card.id, Verdict::Pass);
                    searches[at].history.pop();
                }
                Step::Decide(at, decision) => {
                    try_deciding(&shop, drafts_of(&shop, SEARCHES[at].0).last(), decision);
                }
            }
            for ((path, _), search) in SEARCHES.iter().zip(&searches) {
                assert_cards_and_drafts(&shop, &run, path, search);
            }
            assert_report(&shop, &run, &searches);
        }
    }

    #[test]
    fn a_new_bug_is_always_drafted_and_an_old_one_never_twice(steps in vec(bug_step(), 10..20)) {
        let (shop, mut branch) = (Shop::new(), "topic".to_owned());
        shop.fix_total(&branch);
        // For each bug, the ways in which it has shown. One is open until a test run passes.
        let (mut bugs, mut open): (Vec<Vec<&str>>, Option<usize>) = (Vec::new(), None);
        for step in steps {
            match step {
                BugStep::Break(way) => {
                    shop.break_total(&branch, way);
                    let known = open.or(bugs.iter().position(|ways| ways.contains(&way)));
                    let at = *open.insert(known.unwrap_or(bugs.len()));
                    bugs.resize(bugs.len().max(at + 1), Vec::new());
                    bugs[at].push(way);
                }
                BugStep::Fix => {
                    shop.fix_total(&branch);
                    open = None;
                }
                BugStep::FixUnchecked(test) => {
                    shop.tested(shop.push(&branch, &[(TOTAL, &total("-discount + price"))]), test);
                }
                BugStep::Rename => {
                    rename(&shop, &mut branch);
                    shop.check();
                }
                BugStep::Decide(decision) => try_deciding(&shop, shop.defects().last(), decision),
            }
            assert_eq!(shop.defects().len(), bugs.len(), "one defect for each bug");
            let all = shop.app.list_drafts(dots::all_drafts()).unwrap().drafts;
            // A filed bug that comes back gets a comment.
            let standing = all.iter().filter(|draft| draft.kind != ActionKind::PostReport && draft.lapse.is_none());
            assert_eq!(standing.count(), usize::from(open.is_some()), "fixed means checked and gone");
            assert!(open.is_some() || all.iter().all(|draft| draft.state != DraftState::Waiting));
        }
    }
}
