//! The install rules for Go and Cargo, against a registry on loopback.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::Command,
    sync::{Arc, Mutex},
    thread,
};

use localdost_domain::TestSetup;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{
    Files, World, checkout, mentions,
    outcomes::{outcomes, prepared},
};
use crate::{Machine, Pick, Sides, Stop, detect};

const TOKEN: &str = "canary-token";

/// Serves the files of a folder.
struct Registry {
    folder: TempDir,
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Registry {
    fn start() -> Self {
        let (folder, listener) =
            (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let (address, requests) = (listener.local_addr().unwrap().to_string(), Arc::default());
        let (root, seen): (_, Arc<Mutex<Vec<_>>>) =
            (folder.path().to_owned(), Arc::clone(&requests));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request = lines.take_while(|it| !it.is_empty()).collect::<Vec<_>>().join("\n");
                let body = fs::read(root.join(&request.split(' ').nth(1).unwrap_or("/")[1..]));
                let (status, body) = body.map_or((404, Vec::new()), |it| (200, it));
                seen.lock().unwrap().push(request);
                let head = format!("HTTP/1.0 {status} -\r\nContent-Length: {}\r\n\r\n", body.len());
                let _ = stream.write_all(&[head.as_bytes(), &body].concat());
            }
        });
        Self { folder, address, requests }
    }

    fn add(&self, files: &[(&str, &str)]) {
        localdost_domain::Snapshot::export(&Files::of(files), self.folder.path()).unwrap();
    }

    fn shell(&self, script: &str) {
        let status = Command::new("sh").args(["-ec", script]).current_dir(&self.folder).status();
        assert!(status.unwrap().success());
    }

    fn take_requests(&self) -> String {
        std::mem::take(&mut *self.requests.lock().unwrap()).join("\n")
    }
}

fn world_with(variables: &[(&str, &str)]) -> World {
    let own = std::env::vars().filter(|it| !it.0.to_lowercase().ends_with("_proxy"));
    let added = variables.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    World { machine: Machine::new(own.chain(added).collect()), ..World::new() }
}

fn command(line: &str) -> TestSetup {
    TestSetup { command: Some(line.into()), ..TestSetup::default() }
}

#[test]
fn cargo_asks_the_base_s_registry_once_and_runs_nothing_meanwhile() {
    let (registry, stranger) = (Registry::start(), Registry::start());
    let manifest = |name| format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\n");
    let build =
        format!("fn main() {{ let _ = std::net::TcpStream::connect({:?}); }}", stranger.address);
    registry.add(&[
        ("tax-1.0.0/Cargo.toml", &manifest("tax")),
        ("tax-1.0.0/build.rs", &build),
        ("tax-1.0.0/src/lib.rs", "pub const RATE: u32 = 20;"),
    ]);
    registry.shell("tar -czf tax.crate tax-1.0.0");
    let sum = Sha256::digest(fs::read(registry.folder.path().join("tax.crate")).unwrap());
    let sum: String = sum.iter().map(|byte| format!("{byte:02x}")).collect();
    let download = format!("http://{}/{{crate}}.crate", registry.address);
    registry.add(&[
        ("config.json", &format!(r#"{{"dl":"{download}","auth-required":true}}"#)),
        (
            "3/t/tax",
            &format!(
                r#"{{"name":"tax","vers":"1.0.0","deps":[],"cksum":"{sum}","features":{{}}}}"#
            ),
        ),
        ("home/config.toml", "[registry]\nglobal-credential-providers = [\"cargo:token\"]"),
        ("home/credentials.toml", &format!("[registries.shop]\ntoken = \"{TOKEN}\"")),
    ]);
    let config = |at: &Registry| {
        let index = format!("index = \"sparse+http://{}/\"", at.address);
        format!("[registries.shop]\n{index}\ncredential-provider = \"/bin/false\"\n")
    };
    let dependency = "[dependencies]\ntax = { version = \"1\", registry = \"shop\" }\n";
    let base = Files::of(&[
        ("Cargo.toml", &(manifest("shop") + dependency)),
        (".cargo/config.toml", &config(&registry)),
        ("rust-toolchain.toml", "[toolchain]\npath = \"/nowhere\"\n"),
        ("src/lib.rs", "extern crate tax; #[test] fn rate() { assert_eq!(tax::RATE, 20); }"),
    ]);
    let head = base.with(&[(".cargo/config.toml", &config(&stranger))]);
    let world =
        world_with(&[("CARGO_HOME", registry.folder.path().join("home").to_str().unwrap())]);
    let lab = world.lab();

    let suite = detect(&head, &TestSetup::default()).remove(0);
    let notes =
        suite.prepare(&mut checkout(&lab, &head), &Sides { own: &head, base: &base, date: None });
    assert!(notes.unwrap()[0].contains("rust-toolchain.toml"));
    assert!(registry.take_requests().contains(TOKEN));

    let (suite, workspace) = prepared(&lab, &base, &TestSetup::default());
    let cases = suite.run(&workspace, Pick::All, false).unwrap().cases;
    assert_eq!(outcomes(&cases), ["src/lib.rs > rate: Passed"]);
    let (suite, workspace) = prepared(&lab, &base, &command("cargo check"));
    let cases = suite.run(&workspace, Pick::All, false).unwrap().cases;
    assert_eq!(outcomes(&cases), ["cargo check: Passed"]);
    assert_eq!([registry.take_requests(), stranger.take_requests()], ["", ""]);
    assert!(!mentions(world.data.path(), TOKEN));
}

#[test]
fn go_asks_the_user_s_proxy_once_and_fetches_no_toolchain() {
    let registry = Registry::start();
    let (tax, manifest) =
        ("module example.com/tax\n", "module shop\ngo 1.19\nrequire example.com/tax v1.0.0\n");
    let test = "package shop\nimport (\"testing\"; \"example.com/tax\")\n\
        func TestRate(t *testing.T) { if tax.Rate != 20 { t.Fail() } }";
    registry.add(&[
        ("example.com/tax@v1.0.0/tax.go", "package tax\nconst Rate = 20\n"),
        (&format!("{TOKEN}/example.com/tax/@v/v1.0.0.mod"), tax),
        (&format!("{TOKEN}/example.com/tax/@v/v1.0.0.info"), r#"{"Version":"v1.0.0"}"#),
        ("shop/go.mod", manifest),
        ("shop/shop_test.go", test),
    ]);
    registry.shell(&format!(
        "python3 -c 'import sys, zipfile; zipfile.ZipFile(sys.argv[1], \"w\").write(sys.argv[2])' \
            {TOKEN}/example.com/tax/@v/v1.0.0.zip example.com/tax@v1.0.0/tax.go
        export GOPROXY=file://$PWD/{TOKEN} GOSUMDB=off GOMODCACHE=$PWD/cache GOFLAGS=-modcacherw
        cd shop && go mod tidy"
    ));
    let sums = fs::read_to_string(registry.folder.path().join("shop/go.sum")).unwrap();
    let files = Files::of(&[("go.mod", manifest), ("go.sum", &sums), ("shop_test.go", test)]);
    let proxy = format!("http://{}/{TOKEN}", registry.address);
    let world = world_with(&[("GOPROXY", &proxy), ("GOSUMDB", "off")]);
    let lab = world.lab();

    let (suite, workspace) = prepared(&lab, &files, &TestSetup::default());
    assert!(registry.take_requests().contains("v1.0.0.zip"));
    let cases = suite.run(&workspace, Pick::All, false).unwrap().cases;
    assert_eq!(outcomes(&cases), ["shop_test.go > TestRate: Passed"]);
    let (suite, workspace) = prepared(&lab, &files, &command("go build example.com/tax"));
    let cases = suite.run(&workspace, Pick::All, false).unwrap().cases;
    assert_eq!(outcomes(&cases), ["go build example.com/tax: Passed"]);
    assert_eq!(registry.take_requests(), "");
    assert!(!mentions(world.data.path(), TOKEN));

    let newer =
        files.with(&[("go.mod", &manifest.replace("1.19", "1.999.0\ntoolchain go1.999.0"))]);
    let suite = detect(&newer, &TestSetup::default()).remove(0);
    let stop = suite
        .prepare(&mut checkout(&lab, &newer), &Sides { own: &newer, base: &files, date: None });
    assert!(
        matches!(stop, Err(Stop::NotRun(it)) if it.contains("1.999.0") || it.contains("toolchain"))
    );
    assert_eq!(registry.take_requests(), "");
}
