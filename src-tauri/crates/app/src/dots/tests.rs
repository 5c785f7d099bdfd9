//! A dot on a real clone whose tests really run. `tests/cli` has the same from outside.

use std::fs;

use localdost_domain::{
    ActionKind::{self, *},
    Actor, DotRepo, DotSettings, Draft,
    DraftState::{self, *},
    ErrorKind, Rule, Run, TestScope, TestsRepo, Tracker, Verdict, Watcher,
};
use localdost_repo::NewRepo;
use serde_json::json;
use tempfile::TempDir;

use crate::{App, Console, api::*, inbox};

const TOTAL: &str = "src/checkout/total.js";
const TEST: &str = "test/total.test.js";
const PIXEL: &str = "data:image/png;base64,iVBORw0KGgo=";

fn total(amount: &str) -> String {
    format!("export function total(price, discount) {{\n  return {amount};\n}}\n")
}

fn test_expecting(amount: u32) -> String {
    format!(
        "import assert from 'node:assert';\nimport {{ test }} from 'node:test';\n\
         import {{ total }} from '../{TOTAL}';\n\
         test('takes the discount off', () => assert.strictEqual(total(10, 1), {amount}));\n"
    )
}

struct Quiet;

impl Watcher for Quiet {}

impl Console for Quiet {
    fn stop_asking(&self) {}
}

struct World {
    folder: TempDir,
    repo: NewRepo,
    app: App,
    dot_id: String,
}

impl World {
    fn new(adjust: impl FnOnce(&mut DotSettings)) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("shop");
        let repo = NewRepo::init(&path).unwrap();
        let (code, test) = (total("price - discount"), test_expecting(9));
        let package = r#"{ "type": "module", "scripts": { "test": "node --test" } }"#;
        let files = [("package.json", package), (TOTAL, &code), (TEST, &test)];
        repo.commit("main", "Start", &files.map(|(path, text)| (path, Some(text.as_bytes()))))
            .unwrap();
        let app = App::open_at(&folder.path().join("data")).unwrap();
        let repos = vec![DotRepo { path: path.display().to_string(), github: None, base: None }];
        let mut settings = DotSettings { repos, ..DotSettings::default() };
        settings.tests.budget_seconds = 0;
        adjust(&mut settings);
        let dot_id = app.add_dot(NewDot { settings }).unwrap().dot_id;
        Self { folder, repo, app, dot_id }
    }

    fn look(&self) -> Vec<String> {
        self.app.check_dot(DotCheck { dot_id: self.dot_id.clone(), branch: None }).unwrap().run_ids
    }

    fn push(&self, branch: &str, files: &[(&str, &str)]) -> Run {
        let files: Vec<_> =
            files.iter().map(|(path, text)| (*path, Some(text.as_bytes()))).collect();
        self.repo.commit(branch, "Change the total", &files).unwrap();
        let [run_id] = self.look().try_into().unwrap();
        self.app.work_off(&Quiet).unwrap();
        self.app.run(&run_id).unwrap()
    }

    /// The oldest first.
    fn drafts(&self) -> Vec<Draft> {
        let all = self.app.list_drafts(DraftQuery { limit: 99, ..DraftQuery::default() }).unwrap();
        all.drafts.into_iter().rev().collect()
    }

    fn states(&self) -> Vec<(ActionKind, DraftState)> {
        self.drafts().iter().map(|draft| (draft.kind, draft.state)).collect()
    }

    fn decide(&self, draft: &Draft, decision: Decide) {
        let draft_ids = vec![draft.id.clone()];
        self.app
            .decide_drafts(DraftDecision { draft_ids, decision, reason: None, now: true })
            .unwrap();
    }

    fn mark(&self, run: &Run, finding_id: &str, verdict: Verdict) -> RunContext {
        let (run_id, finding_id) = (run.run_id.clone(), finding_id.to_owned());
        let (note, screenshot) = (Some("It shows 8.".to_owned()), Some(PIXEL.to_owned()));
        self.app.mark(NewMark { run_id, finding_id, verdict, note, screenshot }).unwrap()
    }

    fn context(&self, run: &Run) -> RunContext {
        self.app.run_context(RunRef { run_id: run.run_id.clone() }).unwrap()
    }
}

#[test]
fn a_bug_keeps_its_draft_while_it_lasts_and_expires_only_on_evidence() {
    let world = World::new(|_| {});
    let first = world.push("topic", &[(TOTAL, &total("price - discount * 2"))]);
    assert!(first.report.comment.contains("Its bug report waits in the Inbox."));
    assert!(first.report.comment.contains("Push a new commit to check again."));
    assert_eq!(
        world.app.take_notices().unwrap()[0].body,
        "1 test failed: takes the discount off. 1 draft waits in the Inbox."
    );
    assert_eq!(world.app.take_notices().unwrap(), []);

    let second = world.push("topic", &[(TOTAL, &total("price - discount * 3"))]);
    assert_eq!(world.states(), [(IssueCreate, Waiting)]);
    assert_eq!(world.drafts()[0].defect.as_ref().unwrap().actual, "7");
    assert_eq!(world.context(&second).since.unwrap().still_open[0].kind, FindingKind::Bug);

    let hidden = world.push("topic", &[(TEST, &test_expecting(7))]);
    assert_eq!(world.states(), [(IssueCreate, Waiting)]);
    assert!(world.drafts()[0].note.as_ref().unwrap().contains("changes its test"));
    assert_eq!(world.context(&hidden).since.unwrap().not_checked.len(), 1);
    // The bug's draft stands for the behavior change that it has become.
    let change = &hidden.review.behavior_changes[0].id;
    world.mark(&hidden, change, Verdict::Intended);
    assert_eq!(world.states(), [(IssueCreate, Expired)]);
    world.mark(&hidden, change, Verdict::Bug);
    assert_eq!(world.states(), [(IssueCreate, Waiting)]);

    world.push("topic", &[(TOTAL, &total("-discount + price")), (TEST, &test_expecting(9))]);
    assert!(world.drafts()[0].note.as_ref().unwrap().contains("fixed it"));
    assert_eq!(world.states(), [(IssueCreate, Expired)]);

    let back = world.push("topic", &[(TOTAL, &total("price - discount * 2"))]);
    assert_eq!(world.states(), [(IssueCreate, Waiting)]);
    assert_eq!(world.context(&back).pushes.len(), 5);
}

#[test]
fn a_load_fault_and_a_bug_in_each_of_two_functions_are_three_bugs() {
    let world = World::new(|_| {});
    let code = |off: &str, amount: &str| {
        format!("function off(discount) {{\n  return {off};\n}}\n\n{}", total(amount))
    };
    world.push("main", &[(TOTAL, &code("discount", "price - off(discount)"))]);
    world.push("topic", &[(TOTAL, &code("discount *", "price - off(discount)"))]);
    world.push("topic", &[(TOTAL, &code("discount * 2", "price - off(discount)"))]);
    assert_eq!(world.states(), [(IssueCreate, Expired), (IssueCreate, Waiting)]);
    world.decide(&world.drafts()[1], Decide::Reject);
    world.push("topic", &[(TOTAL, &code("discount", "price + off(discount)"))]);
    assert_eq!(world.states()[1..], [(IssueCreate, Rejected), (IssueCreate, Waiting)]);
}

#[test]
fn a_merged_bug_is_not_drafted_again_and_a_filed_one_gets_a_comment() {
    let world = World::new(|_| {});
    let broken = total("price - discount * 2");
    world.push("topic", &[(TOTAL, &broken)]);
    world.decide(&world.drafts()[0], Decide::Approve);
    world.push("other", &[(TOTAL, &broken), ("README.md", "Other")]);
    assert_eq!(world.states(), [(IssueCreate, Sent), (TicketComment, Waiting)]);

    world.push("third", &[(TOTAL, &total("price"))]);
    let merged = world.push("main", &[(TOTAL, &total("price")), ("README.md", "Merged")]);
    assert!(merged.review.subject.after_merge && merged.review.bugs.len() == 1);
    assert_eq!(world.context(&merged).drafts[0].draft_id, world.drafts()[2].id);
    world.push("main", &[(TOTAL, &total("price - discount"))]);
    assert_eq!(world.states()[2..], [(IssueCreate, Expired)]);
}

#[test]
fn marks_follow_a_finding_and_a_pass_says_when_its_code_changed() {
    let world = World::new(|settings| settings.tests.scope = TestScope::None);
    let code = total("price - discount * 2");
    let first = world.push("topic", &[(TOTAL, &code)]);
    let (risk, check) = (&first.review.risks[0].id, &first.review.checks[0].id);
    world.mark(&first, risk, Verdict::NotARisk);
    world.mark(&first, check, Verdict::Pass);
    let candidates = || fs::read_dir(world.folder.path().join("data/eval-candidates")).unwrap();
    let saved = fs::read_to_string(candidates().next().unwrap().unwrap().path()).unwrap();
    assert!(saved.contains("It shows 8.") && saved.contains("return price - discount;"), "{saved}");

    let seen = |run| -> Vec<_> {
        world
            .context(run)
            .marks
            .iter()
            .map(|it| (it.mark.verdict, it.from_push, it.try_again))
            .collect()
    };
    let moved = world.push("topic", &[(TOTAL, &format!("\n\n\n\n\n{code}"))]);
    assert_eq!(
        seen(&moved),
        [(Verdict::NotARisk, Some(1), false), (Verdict::Pass, Some(1), false)]
    );
    let edited = world.push("topic", &[(TOTAL, &format!("{code}export const open = true;\n"))]);
    assert_eq!(seen(&edited)[1], (Verdict::Pass, Some(1), true));

    world.mark(&edited, check, Verdict::Fail);
    world.mark(&edited, check, Verdict::Fail);
    assert_eq!((seen(&first)[1].0, seen(&edited)[1].0), (Verdict::Pass, Verdict::Fail));
    let defect = world.drafts()[0].defect.clone().unwrap();
    assert_eq!(
        (world.states(), defect.actual.as_str()),
        (vec![(FileDefect, Waiting)], "It shows 8.")
    );
    let screenshot_id = defect.screenshot.unwrap();
    assert_eq!(world.app.pasted_screenshot(ScreenshotRef { screenshot_id }).unwrap(), PIXEL);

    let (run_id, finding_id) = (edited.run_id.clone(), risk.clone());
    world.app.unmark(Unmark { run_id, finding_id, verdict: Verdict::NotARisk }).unwrap();
    assert_eq!((seen(&first).len(), candidates().count()), (1, 0));

    let reworked = world.push("topic", &[(TOTAL, &total("price - discount * 3"))]);
    let since = world.context(&reworked).since.unwrap();
    assert_ne!(&reworked.review.risks[0].id, risk);
    assert_eq!((since.still_open.len(), since.new.len(), since.fixed.len()), (1, 0, 0));
}

#[test]
fn a_behavior_change_drafts_a_defect_only_when_a_tester_calls_it_a_bug() {
    let world = World::new(|_| {});
    let run =
        world.push("topic", &[(TOTAL, &total("price - discount * 2")), (TEST, &test_expecting(8))]);
    let change = &run.review.behavior_changes[0].id;
    assert_eq!(world.states(), []);
    world.mark(&run, change, Verdict::Bug);
    let defect = world.drafts()[0].defect.clone().unwrap();
    assert_eq!((defect.expected.as_str(), defect.actual.as_str()), ("9", "8"));
    world.mark(&run, change, Verdict::Intended);
    assert_eq!(world.states(), [(FileDefect, Expired)]);

    let other =
        world.push("topic", &[(TOTAL, &total("price - discount * 3")), (TEST, &test_expecting(7))]);
    assert_eq!(world.context(&other).marks.len(), 0);
}

#[test]
fn the_safety_review_holds_a_report_that_its_rule_would_allow() {
    let out = TempDir::new().unwrap();
    let world = World::new(|settings| {
        settings.tracker = Tracker::Folder { path: out.path().display().to_string() }
    });
    let run = world.push("topic", &[(TOTAL, &total("-discount + price"))]);
    assert_eq!(
        (world.states(), fs::read_dir(out.path()).unwrap().count()),
        (vec![(PostReport, Sent)], 1)
    );

    let dot = world.app.get_dot(DotRef { dot_id: world.dot_id.clone() }).unwrap().dot;
    let held = |run_id: &str, edit: &dyn Fn(&str) -> String| {
        let mut run = Run { run_id: run_id.to_owned(), ..run.clone() };
        run.report.comment = edit(&run.report.comment);
        world.app.store.change(|ledger| inbox::after_run(ledger, &dot, &run, &[], None)).unwrap();
        let draft = world.drafts().pop().unwrap();
        assert_eq!(draft.state, Waiting);
        draft
    };
    let counts =
        held("counts", &|text| text.replace("1 automated test passed", "9 automated tests passed"));
    assert!(counts.note.unwrap().contains("says that 9 ran"));
    let secret = held("secret", &|text| format!("{text}ghp_{}", "a1B2".repeat(9)));
    assert!(secret.note.unwrap().contains("secret") && !secret.body.unwrap().contains("a1B2"));
}

#[test]
fn an_edited_report_that_was_sent_is_followed_only_by_another_result() {
    let out = TempDir::new().unwrap();
    let world = World::new(|settings| {
        settings.tracker = Tracker::Folder { path: out.path().display().to_string() };
        settings.rules.post_report = Rule::Ask;
    });
    let mut run = world.push("topic", &[(TOTAL, &total("-discount + price"))]);
    let first = world.drafts().remove(0);
    let edit = json!({ "draftId": first.id, "body": "In my own words." });
    world.app.edit_draft(serde_json::from_value(edit).unwrap()).unwrap();
    world.decide(&first, Decide::Approve);

    let dot = world.app.get_dot(DotRef { dot_id: world.dot_id.clone() }).unwrap().dot;
    let states_after = |run: &Run| {
        world.app.store.change(|ledger| inbox::after_run(ledger, &dot, run, &[], None)).unwrap();
        world.states()
    };
    assert_eq!(states_after(&run), [(PostReport, Sent)]);
    run.report.check.title = "1 bug was reproduced".to_owned();
    assert_eq!(states_after(&run), [(PostReport, Sent), (PostReport, Waiting)]);
}

#[test]
fn running_with_no_sandbox_needs_the_owners_consent_for_that_commit() {
    let world = World::new(|_| {});
    let run = world.push("topic", &[(TOTAL, &total("-discount + price"))]);
    let mut dot = world.app.get_dot(DotRef { dot_id: world.dot_id.clone() }).unwrap().dot;
    let ask = |dot: &_| {
        world
            .app
            .store
            .change(|ledger| inbox::after_run(ledger, dot, &run, &[], Some("None.".into())))
    };
    dot.settings.rules.run_untrusted = Rule::Never;
    ask(&dot).unwrap();
    assert_eq!(world.states(), []);
    dot.settings.rules.run_untrusted = Rule::Ask;
    ask(&dot).unwrap();

    let approval =
        json!({ "draftIds": [world.drafts()[0].id], "decision": "approve", "now": true });
    let refused = world.app.as_actor(Actor::Phone).dispatch("decideDrafts", approval.clone());
    assert_eq!(refused.unwrap_err().kind, ErrorKind::Forbidden);
    world.app.dispatch("decideDrafts", approval).unwrap();
    let queue = || world.app.store.view(|ledger| ledger.queue()).unwrap();
    assert!(queue()[0].consented && Some(&queue()[0].head) == run.review.head.as_ref());

    world.repo.commit("topic", "More", &[("a.js", Some(b""))]).unwrap();
    world.look();
    assert_eq!(queue().iter().map(|entry| entry.consented).collect::<Vec<_>>(), [false]);
}

#[test]
fn one_check_queues_every_branch_that_moved() {
    let world = World::new(|_| {});
    for number in 0..70 {
        world.repo.commit(&format!("b{number}"), "Note", &[("a.md", Some(b"note"))]).unwrap();
    }
    let first = world.look();
    assert_eq!(first.len(), 70);

    world.repo.commit("b3", "Another note", &[("b.md", Some(b"note"))]).unwrap();
    let second = world.look();
    assert_eq!(second.len(), 70);
    assert_eq!(second.iter().filter(|run_id| !first.contains(run_id)).count(), 1);
}

#[test]
fn a_dots_run_has_its_tests_repo() {
    let world = World::new(|settings| {
        let path = settings.repos[0].path.clone();
        settings.tests_repo = Some(TestsRepo { path, branch: None });
    });
    let run = world.push("topic", &[(TOTAL, &total("-discount + price"))]);
    assert!(run.report.comment.contains("The Tests repo has no app to test."));
}
