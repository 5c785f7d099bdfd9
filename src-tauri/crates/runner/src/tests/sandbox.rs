use std::{fs, net::TcpListener, os::unix::fs::PermissionsExt, path::Path, time::Duration};

use localdost_domain::TestSetup;

use super::{Files, World, checkout};
use crate::{
    Access, Command, Ending, Machine, Sandbox, Stop,
    sandbox::{Mount, Policy, seatbelt},
};

fn machine_with(variables: &[(&str, &str)]) -> Machine {
    let added = variables.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    Machine::new(std::env::vars().chain(added).collect())
}

fn output_of(world: &World, sandbox: Sandbox, command: &Command) -> String {
    checkout(&world.lab_in(sandbox), &Files::default()).run(command).unwrap().output
}

fn real(world: &World) -> Sandbox {
    Sandbox::find(&world.machine).unwrap()
}

fn is_running(marker: &str) -> bool {
    let commands = fs::read_dir("/proc").unwrap().flatten();
    let mut commands = commands.filter_map(|it| fs::read(it.path().join("cmdline")).ok());
    commands.any(|line| String::from_utf8_lossy(&line).contains(marker))
}

fn ends_soon(marker: &str) -> bool {
    (0..200)
        .any(|_| !is_running(marker) || (std::thread::sleep(Duration::from_millis(50)), false).1)
}

#[test]
fn the_users_files_and_variables_are_out_of_sight() {
    let home = tempfile::tempdir().unwrap();
    let canary = home.path().join("canary");
    fs::write(&canary, "canary-file").unwrap();
    let variables = [("HOME", home.path().to_str().unwrap()), ("CANARY", "canary-variable")];
    let world = World { machine: machine_with(&variables), ..World::new() };
    fs::write(world.data.path().join("localdost.db"), "canary-data").unwrap();
    let script = r#"cat "$0" "$1"; env; cat /proc/*/environ; touch /usr/canary; echo ran"#;
    let data = world.data.path().join("localdost.db");
    let command = Command::shell(script).args([canary, data].map(|it| it.display().to_string()));

    let inside = output_of(&world, real(&world), &command);
    assert!(inside.ends_with("ran\n") && inside.contains("Read-only file system"), "{inside}");
    assert!(!inside.contains("canary-"), "{inside}");

    let read = Command { words: ["cat", &command.words[3]].map(String::from).into(), ..command };
    assert_eq!(output_of(&world, Sandbox::None, &read), "canary-file\n");
}

#[test]
fn our_own_listener_is_reached_only_when_the_user_allows_the_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let script = format!(
        "exec 3<>/dev/tcp/127.0.0.1/{} && echo reached",
        listener.local_addr().unwrap().port()
    );
    let reaches = |allow_network, access| {
        let mut world = World::new();
        world.options.allow_network = allow_network;
        let command = Command::new(["bash", "-c", &script]).access(access);
        output_of(&world, real(&world), &command) == "reached\n"
    };
    assert!(!reaches(false, Access::Tests));
    assert!(!reaches(true, Access::Offline));
    assert!(reaches(true, Access::Tests));
}

#[test]
fn a_symlink_that_a_test_leaves_leads_us_nowhere() {
    let (world, outside) = (World::new(), tempfile::tempdir().unwrap());
    fs::write(outside.path().join("canary"), "canary").unwrap();
    let lab = world.lab();
    let workspace = checkout(&lab, &Files::default());
    let script = r#"ln -s "$0" folder; ln -s "$0/canary" report.xml; mkfifo pipe"#;
    workspace.run(&Command::shell(script).args([outside.path().to_str().unwrap()])).unwrap();

    assert!(workspace.exists("report.xml"));
    assert_eq!(
        ["report.xml", "folder/canary", "pipe"].map(|it| workspace.read(it)),
        [None, None, None]
    );
    assert!(workspace.write("folder/canary", b"changed").is_err());
    workspace.write("report.xml", b"changed").unwrap();
    assert_eq!(fs::read_to_string(outside.path().join("canary")).unwrap(), "canary");
}

#[test]
fn a_cached_folder_is_filled_once_and_no_test_can_change_it() {
    let world = World::new();
    for sandbox in [real(&world), Sandbox::None] {
        let lab = world.lab_in(sandbox);
        let cached = lab.cached("kind", &[b"key"], |it| {
            assert!(lab.sandbox.can_mount(), "filled twice");
            it.make_folder(".cache")?;
            it.write("index.js", b"original")
        });
        let (cached, mut workspace) = (cached.unwrap(), checkout(&lab, &Files::default()));
        workspace.lend(&cached, Path::new("modules"), &[".cache"]).unwrap();
        let script =
            "cat modules/index.js; echo >modules/.cache/a && echo ok; echo >modules/index.js";
        assert!(workspace.run(&Command::shell(script)).unwrap().output.starts_with("originalok\n"));
        assert_eq!(fs::read(cached.join("index.js")).unwrap(), b"original");
        assert!(!cached.join(".cache/a").exists());
    }
}

#[test]
fn a_timeout_and_a_cancel_end_the_whole_tree_and_leave_no_folder() {
    for (index, sandbox) in [real(&World::new()), Sandbox::None].into_iter().enumerate() {
        let world = World::new();
        let marker = format!("600.{}{index}", std::process::id());
        let lab = world.lab_in(sandbox);
        let workspace = checkout(&lab, &Files::default());
        let start = format!("setsid sleep {marker} & sleep {marker} & chmod 0 $HOME");
        let slow = Command::shell(&format!("{start}; wait")).timeout(Duration::from_secs(1));
        assert_eq!(workspace.run(&slow).unwrap().ending, Ending::TimedOut(Duration::from_secs(1)));
        assert!(ends_soon(&marker));

        let cancelled = workspace.run(&Command::shell(&format!("{start}; echo cancel now; wait")));
        assert_eq!(cancelled.unwrap_err(), Stop::Cancelled);
        assert!(ends_soon(&marker));
        drop(lab);
        assert_eq!(fs::read_dir(world.data.path().join("scratch")).unwrap().count(), 0);
    }
}

#[test]
fn memory_and_output_are_bounded() {
    let mut world = World::new();
    world.options.memory_mb = 64;
    let lab = world.lab();
    let workspace = checkout(&lab, &Files::default());
    let hog = Command::shell("(head -c 300000000 /dev/zero; sleep 60) | tail -c 300000000");
    assert_eq!(workspace.run(&hog).unwrap().ending, Ending::OutOfMemory { limit_mb: 64 });

    let long = workspace.stream(&Command::new(["seq", "400000"]), &mut |_| {}).unwrap().output;
    assert!(long.starts_with("1\n2\n") && long.ends_with("\n400000\n") && long.len() < 1_100_000);
    assert!(long.contains("lines left out"));
    let endless = workspace.stream(&Command::new(["cat", "/dev/zero"]), &mut |_| {}).unwrap();
    assert_eq!(endless.ending, Ending::TooMuchOutput);
}

#[test]
fn the_app_runs_beside_the_tests_in_the_same_sandbox() {
    let world = World::new();
    let lab = world.lab();
    let mut workspace = checkout(&lab, &Files::of(&[("page.txt", "from the app")]));
    workspace.use_tool("python3").unwrap();
    let app = |start: &str| TestSetup {
        start: Some(start.to_owned()),
        ready_url: Some("http://127.0.0.1:8123/page.txt".to_owned()),
        ..TestSetup::default()
    };
    let visit = "import os, urllib.request as web\n\
        print(web.urlopen(os.environ['BASE_URL'] + '/page.txt').read().decode())";
    let command = Command::new(["python3", "-c", visit]).access(Access::Tests).with_app();

    workspace.configure(&app("python3 -m http.server -b 127.0.0.1 8123"));
    assert!(workspace.run(&command).unwrap().output.contains("from the app\n"));
    workspace.configure(&app("exit 1"));
    assert_eq!(workspace.run(&command).unwrap().ending, Ending::AppNotReady);
}

#[test]
fn a_tool_that_only_the_login_shell_knows_is_found_and_its_neighbours_stay_hidden() {
    let home = tempfile::tempdir().unwrap();
    let bin = home.path().join(".local/bin");
    fs::create_dir_all(&bin).unwrap();
    fs::write(bin.join("own-tool"), format!("#!/bin/sh\nls {}\n", bin.display())).unwrap();
    fs::set_permissions(bin.join("own-tool"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(bin.join("private-script"), "").unwrap();
    fs::write(home.path().join(".profile"), "echo A=hello\nPATH=$HOME/.local/bin:$PATH\n").unwrap();
    let launcher =
        || machine_with(&[("HOME", home.path().to_str().unwrap()), ("SHELL", "/bin/sh")]);
    assert!(
        matches!(launcher().tool("own-tool"), Err(Stop::NotRun(why)) if why.contains("own-tool"))
    );

    let world = World { machine: launcher().with_login_shell(), ..World::new() };
    assert_eq!(world.machine.variable("A"), None);
    let lab = world.lab();
    let mut workspace = checkout(&lab, &Files::default());
    workspace.use_tool("own-tool").unwrap();
    assert_eq!(workspace.run(&Command::new(["own-tool"])).unwrap().output, "own-tool\n");
}

#[test]
fn the_macos_profile_takes_paths_as_parameters() {
    let odd = Path::new("/a \") (allow default)");
    let profile_with = |network| {
        let policy = Policy { mounts: vec![Mount::write(odd)], network, ..Policy::default() };
        let command = seatbelt::command(&policy);
        let args: Vec<_> = command.get_args().map(|it| it.to_str().unwrap().to_owned()).collect();
        assert_eq!(args[1], format!("PATH_0={}", odd.display()));
        args[args.len() - 2].clone()
    };
    let profile = profile_with(false);
    assert!(profile.contains("(deny default)") && !profile.contains("(allow default)"));
    assert_eq!(profile.matches('(').count(), profile.matches(')').count());
    assert!(!profile.contains("(remote ip)") && profile_with(true).contains("(remote ip)"));
}
