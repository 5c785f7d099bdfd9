//! Runs as a second process sees them. Each `App` here has its own connection, as a process has.

use std::{fs, thread, time::Duration};

use localdost_domain::{
    Artifact, ArtifactKind, Error, ErrorKind, RunState, Side, TestOptions, TestResult, TestScope,
    TestsRepo,
};
use localdost_repo::NewRepo;
use localdost_secrets::Masked;
use tempfile::TempDir;

use crate::{App, Job, Source, api::*, reviews::Prepared, run_folder::RunFolder};

struct World {
    folder: TempDir,
    owner: App,
    other: App,
}

impl World {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let repo = NewRepo::init(&folder.path().join("shop")).unwrap();
        repo.commit("main", "Start", &[("a.md", Some(b"one"))]).unwrap();
        repo.commit("topic", "Change", &[("a.md", Some(b"two"))]).unwrap();
        let open = || App::open_at(&folder.path().join("data")).unwrap();
        Self { owner: open(), other: open(), folder }
    }

    fn enqueue(&self) -> (String, Prepared) {
        let repo = &self.folder.path().join("shop");
        let source = Source::Commits { repo, base: Some("main"), head: Some("topic") };
        let tests = TestOptions {
            scope: TestScope::None,
            allow_network: true,
            allow_unsandboxed: true,
            ..TestOptions::default()
        };
        let tests_repo = Some(TestsRepo { path: repo.display().to_string(), branch: None });
        let prepared = self.owner.enqueue(Job { tests, tests_repo, ..Job::new(source) }).unwrap();
        (prepared.run_id(), prepared)
    }

    fn wait_for(&self, id: &str, state: RunState) {
        until(|| self.other.summary(id).unwrap().state == state);
    }

    fn run_folder(&self, id: &str) -> RunFolder {
        RunFolder::of(&self.owner.data_dir, id)
    }
}

fn until(condition: impl Fn() -> bool) {
    let mut tries = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(20)));
    assert!(tries.any(|_| condition()), "it never happened");
}

fn run_ref(id: &str) -> RunRef {
    RunRef { run_id: id.to_owned() }
}

#[test]
fn a_run_is_watched_and_cancelled_from_elsewhere_and_keeps_only_its_log() {
    let world = World::new();
    let (id, Prepared { recorder, .. }) = world.enqueue();
    let picture = world.run_folder(&id).path().join("a.png");
    let live = || world.other.get_live_run(LiveQuery { run_id: id.clone(), cursor: 0 });
    recorder.record(None, |watcher| {
        fs::write(&picture, "").unwrap();
        watcher.step_started("Tests");
        watcher.log("ok 1");
        watcher.test_ended(&TestResult::default());
        until(|| live().unwrap().unwrap().tests.len() == 1);
        assert!(world.other.delete_run(run_ref(&id)).unwrap_err().hint.contains("Cancel it"));
        assert_eq!(world.other.cancel_run(run_ref(&id)), Ok(true));
        until(|| watcher.is_cancelled());
    });
    recorder.close(Some(&Error::cancelled()));

    let run = live().unwrap().unwrap();
    assert_eq!((run.summary.state, run.summary.conclusion), (RunState::Cancelled, None));
    assert_eq!(run.progress.current_step.as_deref(), Some("Tests"));
    let log = world.other.get_log(LogQuery { run_id: id.clone(), offset: 0 }).unwrap();
    assert_eq!(log.lines, ["== Tests ==", "ok 1"]);
    assert!(!picture.exists());
    world.other.delete_run(run_ref(&id)).unwrap();
    assert!(!world.run_folder(&id).path().exists());
}

#[test]
fn a_run_waits_for_the_answer_about_the_sandbox() {
    let world = World::new();
    for allow in [true, false] {
        let (id, prepared) = world.enqueue();
        let asking = thread::spawn(move || {
            prepared.recorder.record(None, |watcher| watcher.allows_unsandboxed("It is missing."))
        });
        world.wait_for(&id, RunState::Asking);
        world.other.answer_unsandboxed(SandboxAnswer { run_id: id, allow }).unwrap();
        assert_eq!(asking.join().unwrap(), allow);
    }
}

#[test]
fn an_abandoned_run_is_interrupted_and_starts_again_without_its_consent() {
    let world = World::new();
    let (id, prepared) = world.enqueue();
    world.wait_for(&id, RunState::Queued);
    drop(prepared);
    world.wait_for(&id, RunState::Interrupted);

    let again = world.owner.check_again(run_ref(&id)).unwrap().run_id;
    world.wait_for(&again, RunState::Done);
    let review = world.other.run(&again).unwrap().review;
    assert!(review.test_options.allow_network && !review.test_options.allow_unsandboxed);
    assert!(review.tests_repo.unwrap().path.ends_with("shop"));
}

#[test]
fn closing_cancels_what_still_waits() {
    let world = World::new();
    let (id, prepared) = world.enqueue();
    world.owner.close();
    world.owner.start(prepared);
    world.wait_for(&id, RunState::Cancelled);
}

#[test]
fn only_a_listed_picture_is_served() {
    let world = World::new();
    let (id, prepared) = world.enqueue();
    let mut run = world.owner.carry_out(prepared, None).unwrap();
    let listed = |id: &str| Artifact {
        id: id.to_owned(),
        kind: ArtifactKind::Screenshot,
        test_id: String::new(),
        title: String::new(),
        file_name: String::new(),
        side: Side::New,
        bytes: 3,
    };
    run.review.artifacts = vec![listed("a.jpg"), listed("b.png")];
    world.owner.store.save_run(&Masked::exempt(run.clone()), &Masked::exempt(Vec::new())).unwrap();
    let folder = world.run_folder(&id);
    fs::create_dir_all(folder.path()).unwrap();
    for (name, bytes) in [("a.jpg", b"\xff\xd8\xff"), ("b.png", b"<p>"), ("c.jpg", b"\xff\xd8\xff")]
    {
        fs::write(folder.path().join(name), bytes).unwrap();
    }

    let get = |name: &str| {
        world.other.get_screenshot(ArtifactRef { run_id: id.clone(), artifact_id: name.to_owned() })
    };
    assert_eq!(get("a.jpg").unwrap(), "data:image/jpeg;base64,/9j/");
    assert!(get("b.png").unwrap_err().message.contains("no PNG or JPEG"));
    for name in ["c.jpg", "../../localdost.db", ""] {
        assert_eq!(get(name).unwrap_err().kind, ErrorKind::NotFound);
    }
}
