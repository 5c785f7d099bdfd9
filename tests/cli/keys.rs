//! `localdost key` and `doctor`, with no keyring and with a real one on a bus of the test's own.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::world::{Ran, World, assert_has, each, files_below, list};

const SESSION: &str = r#"
printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
daemon=$!
until dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner \
  string:org.freedesktop.secrets >/dev/null; do kill -0 $daemon || exit; sleep 0.1; done
echo "$DBUS_SESSION_BUS_ADDRESS"
read -r _
kill $daemon"#;

pub struct Keyring {
    session: Child,
    address: String,
}

impl Keyring {
    pub fn start(world: &World) -> Self {
        let mut command = world.command("dbus-run-session");
        command.args(["--", "sh", "-c", SESSION]).env("XDG_RUNTIME_DIR", world.path("home"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut keyring = Self { session: command.spawn().unwrap(), address: String::new() };
        let line = BufReader::new(keyring.session.stdout.take().unwrap()).lines().next();
        keyring.address = line.expect("gnome-keyring starts: scripts/test installs it").unwrap();
        keyring
    }

    pub fn run(&self, mut command: Command, input: &str) -> Ran {
        Ran::of(command.env("DBUS_SESSION_BUS_ADDRESS", &self.address), input.as_bytes())
    }
}

impl Drop for Keyring {
    fn drop(&mut self) {
        self.session.wait().unwrap();
    }
}

fn check<'a>(report: &'a Value, name: &str) -> &'a Value {
    list(&report["checks"]).iter().find(|check| check["name"] == name).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_key_outlives_a_restart_of_the_keyring_and_a_locked_one_is_reported() {
    let world = World::new();
    let value = "k3y".repeat(1000);
    let key = |keyring: &Keyring, args: &[&str], input: &str| {
        keyring.run(world.localdost(&[&["key"], args, &["--format", "json"]].concat()), input)
    };
    let saved = key(&Keyring::start(&world), &["set", "openai"], &format!("{value}\n")).exits(0);
    assert_eq!(saved.json()["source"], "keyring");

    let keyring = Keyring::start(&world);
    let listed = key(&keyring, &["list"], "").exits(0);
    assert_eq!(each(&listed.json(), "source")[..2], ["none", "keyring"]);
    let doctor = keyring.run(world.localdost(&["doctor", "--format", "json"]), "").exits(0);
    assert_eq!(check(&doctor.json(), "Keyring")["state"], "ok");
    let stored = files_below(&world.path("data")).into_iter().flat_map(|(_, bytes)| bytes);
    let stored = String::from_utf8_lossy(&stored.collect::<Vec<_>>()).into_owned();
    assert!(![saved.stdout, listed.stdout, doctor.stdout, stored].concat().contains("k3yk3y"));

    key(&keyring, &["set", "anthropic"], "another-key").exits(0);
    assert_eq!(key(&keyring, &["remove", "anthropic"], "").exits(0).json()["source"], "none");

    let mut lock = world.command("dbus-send");
    lock.args(["--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"]);
    lock.arg("org.freedesktop.Secret.Service.Lock");
    lock.arg("array:objpath:/org/freedesktop/secrets/collection/login");
    keyring.run(lock, "").exits(0);
    key(&keyring, &["set", "anthropic"], "another-key").refuses("could not keep a key", "unlock");
    assert_eq!(key(&keyring, &["list"], "").exits(0).json()[1]["source"], "unknown");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_keyring_a_save_is_refused_and_the_variable_serves() {
    let world = World::new();
    let set = |args: &[&str], input: &str| {
        Ran::of(&mut world.localdost(&[&["key", "set"], args].concat()), input.as_bytes())
    };
    set(&["anthropic"], "hunter2").refuses("could not keep a key", "set ANTHROPIC_API_KEY");
    set(&["anthropic"], " \n").refuses("is empty", "Copy it again");
    set(&["anthropic"], "Bearer hunter2").refuses("holds a space", "Copy it again");
    for misplaced in [&["anthropic", "hunter2"][..], &["hunter2"]] {
        assert!(!set(misplaced, "").exits(2).stderr.contains("hunter2"));
    }
    let mut listing = world.localdost(&["key", "list"]);
    let listed = Ran::of(listing.env("OPENAI_API_KEY", "hunter2"), b"").exits(0).stdout;
    assert_has(&listed, "from OPENAI_API_KEY");
    assert!(!listed.contains("hunter2"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_doctor_says_how_to_mend_each_thing_that_is_missing() {
    let world = World::new();
    let report = world.run(&["doctor", "--format", "json"]).exits(0).json();
    assert_eq!(["git", "Sandbox", "node"].map(|it| &check(&report, it)["state"]), ["ok"; 3]);

    let mut bare = world.localdost(&["doctor", "--format", "json"]);
    let report = Ran::of(bare.env("PATH", world.path("home")), b"").exits(0).json();
    for (name, fix) in [
        ("git", "Install"),
        ("Sandbox", "bubblewrap"),
        ("python3", "Install python3"),
        ("Keyring", "Start or unlock"),
        ("Model", "--model"),
    ] {
        assert_eq!(check(&report, name)["state"], "missing");
        assert_has(check(&report, name)["fix"].as_str().unwrap(), fix);
    }
}
