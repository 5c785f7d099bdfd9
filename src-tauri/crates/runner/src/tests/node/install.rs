//! These install from a registry of their own, on the loopback address.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    process,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::json;

use super::*;
use crate::{Machine, Pick, Stop, tests::mentions};

const TOKEN: &str = "canary-token-of-the-user";
/// Records whether it could reach the registry, or see the token.
const INSTALL_SCRIPT: &str = "const fs = require('fs');
const seen = [JSON.stringify(process.env), ...['../../.npmrc', process.env.HOME + '/.npmrc']
  .filter(fs.existsSync).map((it) => fs.readFileSync(it))].join();
const record = (network) =>
  fs.appendFileSync('built.txt', `${network}, token ${seen.includes('canary-' + 'token')}`);
fetch('ADDRESS/from-the-script').then(() => record('online'), () => record('offline'));";

/// Serves one package, `greeter`.
struct Registry {
    address: String,
    /// The head of each request.
    requests: Arc<Mutex<String>>,
}

impl Registry {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let mut manifest = json!({ "name": "greeter", "version": "1.0.0", "scripts": { "postinstall": "node install.js" } });
        let (archive, shasum) = pack(&[
            ("package.json", &manifest.to_string()),
            ("install.js", &INSTALL_SCRIPT.replace("ADDRESS", &address)),
            (
                "index.js",
                "module.exports = require('fs').readFileSync(__dirname + '/built.txt', 'utf8');",
            ),
        ]);
        manifest["dist"] = json!({ "shasum": shasum, "tarball": format!("{address}/greeter/-/greeter-1.0.0.tgz") });
        let listing = json!({
            "name": "greeter", "dist-tags": { "latest": "1.0.0" }, "versions": { "1.0.0": manifest },
            "time": { "1.0.0": "2020-01-01T00:00:00Z" },
        });
        let requests = Arc::new(Mutex::new(String::new()));
        let seen = requests.clone();
        let answer = move |mut stream: TcpStream| {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = lines.take_while(|it| !it.is_empty()).collect::<Vec<_>>().join("\n");
            seen.lock().unwrap().extend([&head, "\n"]);
            let (status, body) = match head.split(' ').nth(1) {
                Some("/greeter") => (200, listing.to_string().into_bytes()),
                Some("/greeter/-/greeter-1.0.0.tgz") => (200, archive.clone()),
                _ => (404, b"{}".to_vec()),
            };
            let head = format!(
                "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.into_bytes(), body].concat());
        };
        thread::spawn(move || listener.incoming().flatten().for_each(answer));
        Self { address, requests }
    }

    fn take_requests(&self) -> String {
        std::mem::take(&mut self.requests.lock().unwrap())
    }

    /// The base's settings: they name this registry, and a token that the user holds.
    fn settings(&self) -> Files {
        let (address, host) = (&self.address, self.address.trim_start_matches("http:"));
        let berry = format!(
            "npmRegistryServer: {address}\nnpmAuthToken: ${{MY_TOKEN}}\nnpmAlwaysAuth: true\nunsafeHttpWhitelist: [127.0.0.1]"
        );
        let npmrc =
            format!("registry={address}/\n{host}/:_authToken=${{MY_TOKEN}}\nalways-auth=true");
        Files::of(&[(".npmrc", &npmrc), (".yarnrc.yml", &berry)])
    }
}

fn pack(files: &[(&str, &str)]) -> (Vec<u8>, serde_json::Value) {
    let folder = tempfile::tempdir().unwrap();
    localdost_domain::Snapshot::export(&Files::of(files), folder.path()).unwrap();
    let packed =
        process::Command::new("npm").args(["pack", "--json"]).current_dir(&folder).output();
    let facts: serde_json::Value = serde_json::from_slice(&packed.unwrap().stdout).unwrap();
    (fs::read(folder.path().join("greeter-1.0.0.tgz")).unwrap(), facts[0]["shasum"].clone())
}

fn world_with_token() -> World {
    let is_registry = |name: &str| name.eq_ignore_ascii_case("npm_config_registry");
    let (named, mut variables): (Vec<_>, Vec<_>) =
        std::env::vars().partition(|it| is_registry(&it.0));
    variables.push(("MY_TOKEN".to_owned(), TOKEN.to_owned()));
    let mut world = World::new();
    // As a variable, this machine's registry would prevail over the base's.
    if let Some((_, address)) = named.first() {
        let file = world.data.path().join("npmrc");
        fs::write(&file, format!("registry={address}")).unwrap();
        variables.push(("npm_config_userconfig".to_owned(), file.display().to_string()));
    }
    world.machine = Machine::new(variables.into_iter().collect());
    world
}

const USES_GREETER: &str = "require('node:test')(require('greeter'), () => {});";

/// A workspace whose tested member needs a package, and another member's build.
fn check(manager: &str, link: &str) {
    let (registry, elsewhere) = (Registry::start(), Registry::start());
    let root = json!({ "private": true, "packageManager": manager, "workspaces": ["packages/*"] });
    let app = json!({
        "name": "app", "version": "1.0.0", "scripts": { "test": "node --test" },
        "dependencies": { "greeter": "1.0.0", "prices": link },
    });
    let prices = json!({
        "name": "prices", "version": "1.0.0", "main": "dist/index.js",
        "scripts": { "build": "mkdir -p dist && cp src.js dist/index.js" },
    });
    let base = registry.settings().with(&[
        ("package.json", &root.to_string()),
        ("pnpm-workspace.yaml", "packages: ['packages/*']"),
        ("packages/app/package.json", &app.to_string()),
        (
            "packages/app/a.test.js",
            &format!("{USES_GREETER} require('node:test')(require('prices'), () => {{}});"),
        ),
        ("packages/prices/package.json", &prices.to_string()),
        ("packages/prices/src.js", "module.exports = 'old prices';"),
    ]);
    let plugin = format!("fetch('{}/from-a-plugin');", elsewhere.address);
    let mut head = base.with(&[
        ("packages/prices/src.js", "module.exports = 'new prices';"),
        (
            "pnpm-workspace.yaml",
            &format!("packages: ['packages/*']\nregistry: {}", elsewhere.address),
        ),
        (".pnpmfile.cjs", &plugin),
        (".yarnrc", "yarn-path ./.pnpmfile.cjs"),
    ]);
    head.0.extend(elsewhere.settings().0);

    let world = world_with_token();
    let lab = world.lab();
    let run = |own: &Files| {
        let (suite, mut workspace) = (only_suite(own), checkout(&lab, own));
        assert_eq!(
            suite.prepare(&mut workspace, &Sides { own, base: &base, date: None }),
            Ok(Vec::new())
        );
        let results = suite.run(&workspace, Pick::All, false).unwrap();
        results.cases.into_iter().map(|it| it.id.title).collect::<Vec<_>>()
    };
    assert_eq!(run(&head), ["offline, token false", "new prices"]);
    let requests = registry.take_requests();
    assert!(requests.contains(TOKEN) && !requests.contains("from-the-script"), "{requests}");
    assert_eq!(run(&base), ["offline, token false", "old prices"]);
    assert_eq!([registry.take_requests(), elsewhere.take_requests()], ["", ""]);
    assert!(!mentions(&world.data.path().join("dependencies"), TOKEN));
}

#[test]
fn npm_installs_by_the_rules() {
    check("npm@10.0.0", "*");
}

#[test]
fn pnpm_installs_by_the_rules() {
    check("pnpm@10.0.0", "workspace:*");
}

#[test]
fn yarn_installs_by_the_rules() {
    check("yarn@1.22.22", "*");
}

#[test]
fn yarn_berry_installs_by_the_rules() {
    check("yarn@4.0.0", "workspace:*");
}

#[test]
fn an_old_commit_gets_the_versions_of_its_time_where_there_are_any() {
    let registry = Registry::start();
    let manifest =
        r#"{ "scripts": { "test": "node --test" }, "dependencies": { "greeter": "*" } }"#;
    let own = &registry.settings().with(&[("package.json", manifest), ("a.test.js", USES_GREETER)]);
    let world = world_with_token();
    let lab = world.lab();
    // July 2017, before the package's only version.
    let sides = Sides { own, base: own, date: Some(1_500_000_000) };
    assert_eq!(only_suite(own).prepare(&mut checkout(&lab, own), &sides), Ok(Vec::new()));
    let log = world.log.lock().unwrap();
    assert!(log.contains("--before=2017-11") && log.contains("ENOVERSIONS"));
}

#[test]
fn a_locked_package_at_a_dead_address_is_left_out() {
    let registry = Registry::start();
    let dead = format!("{}/archives/extra", registry.address);
    let manifest =
        json!({ "scripts": { "test": "node --test" }, "dependencies": { "greeter": "1.0.0" } });
    let lock = json!({ "lockfileVersion": 3, "packages": {
        "": { "dependencies": manifest["dependencies"] },
        "node_modules/greeter": { "version": "1.0.0", "dependencies": { "extra": dead } },
        "node_modules/extra": { "version": "1.0.0", "resolved": dead },
    } });
    let files = registry.settings().with(&[
        ("package.json", &manifest.to_string()),
        ("package-lock.json", &lock.to_string()),
        ("a.test.js", USES_GREETER),
    ]);
    let world = world_with_token();
    let lab = world.lab();
    let (suite, workspace, notes) = prepared(&lab, &files);
    assert!(notes[0].contains(&dead) && notes[1].ends_with("not installed: extra."), "{notes:?}");
    assert_eq!(suite.run(&workspace, Pick::All, false).unwrap().cases[0].status, Status::Passed);
}

#[test]
fn a_failed_install_falls_back_to_what_the_tests_import() {
    let registry = Registry::start();
    let manifest = json!({
        "scripts": { "test": "node --test" },
        "dependencies": { "greeter": "1.0.0", "withdrawn": "1.0.0", "outside": "file:../elsewhere" },
    });
    let files = registry
        .settings()
        .with(&[("package.json", &manifest.to_string()), ("a.test.js", USES_GREETER)]);
    let world = world_with_token();
    let lab = world.lab();
    let (suite, workspace, notes) = prepared(&lab, &files);
    assert!(
        notes[1].ends_with("not installed: outside.") && notes[0].contains("withdrawn"),
        "{notes:?}"
    );
    let results = suite.run(&workspace, Pick::All, false).unwrap();
    assert_eq!(outcomes(&results), ["a.test.js > offline, token false: Passed"]);

    let own = &files.with(&[("a.test.js", "require('withdrawn');")]);
    let failed = suite.prepare(&mut checkout(&lab, own), &Sides { own, base: own, date: None });
    assert!(matches!(failed, Err(Stop::NotRun(why)) if why.contains("withdrawn")));

    registry.take_requests();
    let (.., notes) = prepared(&lab, &files.with(&[("a.test.js", "require('node:test');")]));
    assert_eq!(notes, ["The tests import no package, so none was installed for them."]);
    assert_eq!(registry.take_requests(), "");
}
