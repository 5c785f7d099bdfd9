//! Kills, a disk that is full or read-only, and a clone that has moved.

use std::{
    env, fs,
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{tested::*, world::*};

/// `scripts/soak` raises it.
fn kills() -> u64 {
    env::var("LOCALDOST_SOAK_KILLS").map_or(9, |it| it.parse().unwrap())
}

/// Kills the command at a seeded share of `usual`. `false` when it had ended by then.
fn kill(world: &World, args: &[&str], usual: Duration, seed: u64) -> bool {
    let share = (seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 11) as f64 / (1_u64 << 53) as f64;
    let mut child =
        world.localdost(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    sleep(usual.mul_f64(share));
    child.kill().unwrap();
    child.wait().unwrap().code().is_none()
}

fn timed(work: impl FnOnce() -> Value) -> Duration {
    let clock = Instant::now();
    work();
    clock.elapsed()
}

fn has_leftovers(world: &World) -> bool {
    let own = world.path("data").display().to_string();
    let mut lines =
        fs::read_dir("/proc").unwrap().flatten().flat_map(|it| fs::read(it.path().join("cmdline")));
    lines.any(|line| String::from_utf8_lossy(&line).contains(&own))
        || fs::read_dir(world.path("data/scratch")).unwrap().next().is_some()
}

#[test]
fn a_kill_at_any_moment_loses_no_decision_and_sends_nothing_twice() {
    let world = World::new();
    fs::create_dir(world.path("tickets")).unwrap();
    let repo = world.broken_cart(&["--tracker-folder", "tickets", "--post-report", "never"]);
    let check = ["dot", "check", "cart"];
    let to_check = timed(|| world.json(&[&check[..], &["--branch", "topic"]].concat()));
    let first = world.only_defect();
    let to_decide = timed(|| world.json(&["inbox", "approve", text(&first["id"])]));
    let (mut killed, mut seed, mut sent, mut rejected) = (0, 0, 1, 0);
    while killed < kills() {
        seed += 1;
        assert!(seed < kills() * 10, "the commands end before they are killed");
        // Its own test, so that each round has a defect of its own.
        repo.git(&["checkout", "-q", "main"]);
        repo.commit(
            "Rename the test",
            &[(
                CART_TEST,
                &cart_tests(&[(&format!("adds {}", "again ".repeat(seed as usize)), ADDS.1)]),
            )],
        );
        repo.git(&["checkout", "-q", "-b", &format!("topic-{seed}")]);
        repo.edit_cart("Tidy", &[("a + b", &format!("a + b + {seed}"))]);
        killed += u64::from(kill(&world, &check, to_check, seed));
        world.json(&check);
        let waiting = world.json(&["inbox", "list"]);
        assert_eq!(list(&waiting).len(), 1, "seed {seed}: {waiting:#}");

        let (id, is_approved) = (text(&waiting[0]["id"]), seed % 3 > 0);
        let decide = ["inbox", if is_approved { "approve" } else { "reject" }, id];
        for attempt in 0..2 {
            let before = world.json(&["inbox", "show", id])["state"].clone();
            killed += u64::from(kill(&world, &decide, to_decide, seed * 1000 + attempt));
            assert!(
                before == "waiting" || world.json(&["inbox", "show", id])["state"] != "waiting"
            );
        }
        world.json(&decide);
        *if is_approved { &mut sent } else { &mut rejected } += 1;
        let draft = world.json(&["inbox", "show", id]);
        let decisions = each(&draft["history"], "what")
            .into_iter()
            .filter(|it| ["Approved", "Rejected"].contains(it));
        assert_eq!(
            (text(&draft["state"]), decisions.count()),
            (if is_approved { "sent" } else { "rejected" }, 1)
        );
        assert_eq!(files_below(&world.path("tickets")).len(), sent, "seed {seed}");
    }
    assert_eq!(list(&world.json(&["inbox", "list", "--all"])).len(), sent + rejected);
    assert!(comes_true(|| !has_leftovers(&world)));
    println!("{killed} kills, {sent} drafts sent and {rejected} rejected");
}

/// A shell that sees the data directory through these flags of bubblewrap.
fn mounted(world: &World, flags: &[&str], script: &str) -> Command {
    let mut command = world.command("bwrap");
    command.args(["--dev-bind", "/", "/"]).args(flags).args(["sh", "-c", script]);
    command.env("L", env!("CARGO_BIN_EXE_localdost"));
    command
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let world = World::new();
    world.shop();
    let data = world.path("data").display().to_string();
    let script = "review() { $L review shop --tests none >/dev/null; echo $?; }
        review; cat /dev/zero >data/filler 2>/dev/null; review; rm data/filler; review
        $L run list --status neutral | wc -l";
    let ran = Ran::of(&mut mounted(&world, &["--size", "8000000", "--tmpfs", &data], script), b"");
    assert_eq!(ran.stdout, "0\n2\n0\n2\n", "{}", ran.stderr);
    assert_has(&ran.stderr, "room");
}

#[test]
fn a_read_only_data_directory_is_named_and_left_alone() {
    let world = World::new();
    world.shop().reviewed(&[]);
    let data = world.path("data").display().to_string();
    let mut review = mounted(&world, &["--ro-bind", &data, &data], "$L review shop --tests none");
    Ran::of(&mut review, b"").refuses(&data, "writ");
    assert_eq!(list(&world.json(&["run", "list"])).len(), 1);
}

#[test]
fn a_moved_clone_is_named_and_its_decisions_follow_it() {
    let world = World::new();
    let repo = world.broken_cart(&[]);
    let draft = world.only_defect();
    fs::rename(repo.path(), world.path("moved")).unwrap();
    assert_has(
        &world.run(&["dot", "check", "cart"]).exits(2).stderr,
        &repo.path().display().to_string(),
    );
    assert_eq!(world.json(&["run", "show", text(&draft["runId"])])["conclusion"], "failure");
    assert_eq!(each(&world.json(&["inbox", "approve", text(&draft["id"])]), "state"), ["sent"]);

    world.json(&["dot", "edit", "cart", "--repo", "moved"]);
    assert_eq!(
        each(&world.json(&["dot", "check", "cart", "--branch", "topic"])["runs"], "conclusion"),
        ["failure"]
    );
    assert_eq!(world.json(&["inbox", "list"]), json!([]), "the defect is filed already");
}

#[test]
fn a_server_and_commands_share_the_data_directory() {
    let world = World::new();
    let shop = world.shop();
    let served = world.serve(&[]);
    std::thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| (0..3).for_each(|_| drop(shop.reviewed(&[]))));
        }
        let add = json!({ "repos": [{ "path": shop.path() }], "tests": { "scope": "none" } });
        served.call("POST /api/dots", add).is(201);
    });
    served.until("/api/runs?status=neutral", |runs| list(runs).len() == 13);
}
