//! The registry here is a folder of tiny packages, or a server on loopback.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::Command,
    sync::mpsc::{self, Receiver},
};

use tempfile::TempDir;

use super::{Files, Prepared, World, summary};
use crate::{Machine, Pick, Stop};

const PUBLISH: &str = r#"
import io, tarfile, zipfile
WHEEL = '''
import zipfile
def wheel(folder, name, version, code, requires=""):
    file, info = f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    files = {f"{name}/__init__.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n{requires}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"}
    files[f"{info}/RECORD"] = "".join(f"{it},,\\n" for it in files)
    with zipfile.ZipFile(f"{folder}/{file}", "w") as out:
        for path, text in files.items(): out.writestr(path, text)
    return file
'''
exec(WHEEL)
wheel(".", "dep", "1.0", "old = True; V = 1")
wheel(".", "dep", "2.0", "V = 2")
wheel(".", "calc", "9.0", "V = 'installed'")
wheel(".", "plugin", "1.0", "", "Requires-Dist: calc\nRequires-Dist: raw\n")
backend = WHEEL + '''
import os, socket
def build_wheel(out, *_, **__):
    saw = [it for it in os.environ if it.startswith("PIP_")]
    saw += [name for _, name in socket.if_nameindex() if name.startswith("e")]
    return wheel(out, "raw", "1.0", f"SAW = {saw}")
'''
manifest = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
with tarfile.open("raw-1.0.tar.gz", "w:gz") as out:
    for name, text in [("backend.py", backend), ("pyproject.toml", manifest)]:
        entry = tarfile.TarInfo(f"raw-1.0/{name}")
        entry.size = len(text)
        out.addfile(entry, io.BytesIO(text.encode()))
"#;

/// The user's pip settings name a folder of packages, and whatever `more` adds.
fn world_with(more: &[(&str, &str)]) -> (World, TempDir) {
    let packages = tempfile::tempdir().unwrap();
    let publish = Command::new("python3").args(["-c", PUBLISH]).current_dir(&packages).status();
    assert!(publish.unwrap().success());
    let settings = packages.path().join("pip.conf");
    fs::write(&settings, format!("[global]\nfind-links = {}\n", packages.path().display()))
        .unwrap();
    let own = std::env::vars().filter(|(name, _)| ["PATH", "HOME"].contains(&name.as_str()));
    let mut variables: std::collections::BTreeMap<_, _> = own.collect();
    variables.insert("PIP_CONFIG_FILE".into(), settings.display().to_string());
    variables.extend(more.iter().map(|(name, value)| (name.to_string(), value.to_string())));
    (World { machine: Machine::new(variables), ..World::new() }, packages)
}

const NO_INDEX: [(&str, &str); 1] = [("PIP_NO_INDEX", "1")];

fn repo(files: &[(&str, &str)], check: &str) -> Files {
    let test =
        format!("import unittest\nclass A(unittest.TestCase):\n  def test_it(self): {check}");
    Files::of(files).with(&[("test_it.py", &test)])
}

fn assert_passes(it: &Prepared<'_>) {
    assert_eq!(summary(&it.run(Pick::All)), ["test_it.py A test_it Passed"]);
}

#[test]
fn a_source_archive_is_built_offline_and_no_copy_of_the_repo_stays() {
    let (world, _packages) = world_with(&NO_INDEX);
    let lab = world.lab();
    let setup = "NEEDS = ['plugin']\nsetup(name='calc', install_requires=NEEDS)\nraise SystemExit";
    let check = "import raw, calc; self.assertEqual((raw.SAW, calc.V), ([], 'own'))";
    let files = repo(&[("setup.py", setup), ("src/calc/__init__.py", "V = 'own'")], check);
    assert_passes(&Prepared::of(&lab, &files));

    world.log.lock().unwrap().clear();
    let again = Prepared::of(&lab, &files);
    assert!(!world.log.lock().unwrap().contains("download.py"));
    again.workspace.remove("src/calc").unwrap();
    let without = again.run(Pick::All);
    assert_eq!(super::message(&without.cases[0]), "ModuleNotFoundError: No module named 'calc'");
}

#[test]
fn a_lock_file_pins_and_a_failed_install_falls_back_to_the_imports() {
    let (world, _packages) = world_with(&NO_INDEX);
    let lab = world.lab();
    let manifest =
        "[tool.poetry.dependencies]\ndep = '>=1'\nplugin = { git = 'https://x.invalid' }";
    let lock = "[[package]]\nname = 'dep'\nversion = '1.0'";
    let locked =
        repo(&[("pyproject.toml", manifest), ("poetry.lock", lock)], "import dep; dep.old");
    let it = Prepared::of(&lab, &locked);
    assert_eq!(it.notes, ["Only packages from a registry are installed, which leaves out plugin."]);
    assert_passes(&it);

    let named_in_settings = repo(&[("requirements.txt", "dep==99\n")], "__import__('d' + 'ep')");
    let it = Prepared::of(&lab, &named_in_settings);
    assert!(it.notes[0].ends_with("with any version of each package."), "{:?}", it.notes);
    assert_passes(&it);

    let files = repo(&[("requirements.txt", "dep\nabsent==1\n")], "\n    import dep");
    let it = Prepared::of(&lab, &files);
    assert!(it.notes[0].contains("absent==1. So the tests ran with only the packages that the"));
    assert_passes(&it);

    let files = files.with(&[("app.py", "import absent\n")]);
    let stopped = Prepared::change(&lab, &files, &files, None).err();
    assert!(matches!(stopped, Some(Stop::NotRun(why)) if why.contains("absent==1")));
}

#[test]
fn only_an_old_commit_gets_an_older_dependency() {
    let (world, _packages) = world_with(&NO_INDEX);
    let lab = world.lab();
    let code = [("requirements.txt", "dep"), ("calc/__init__.py", "from dep import old")];
    let files = repo(&code, "import calc");
    let old = Prepared::change(&lab, &files, &files, Some(1_500_000_000)).unwrap();
    assert!(old.notes[0].ends_with("the tests ran with dep<2.0."), "{:?}", old.notes);
    assert_passes(&old);
    let new = Prepared::of(&lab, &files).run(Pick::All);
    assert_eq!(summary(&new), ["test_it.py A test_it Failed Error"]);
}

/// Its address, and the head of each request. It has no package.
fn empty_index() -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, requests)) = (listener.local_addr().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let _ = sender.send(lines.take_while(|it| !it.is_empty()).collect());
            let _ = stream.write_all(b"HTTP/1.0 404 Not Found\r\nContent-Length: 0\r\n\r\n");
        }
    });
    (address.to_string(), requests)
}

#[test]
fn the_registry_is_the_bases_and_its_token_stays_out_of_the_cache() {
    let (world, _packages) = world_with(&[("TOKEN", "canary-token")]);
    let lab = world.lab();
    let ((of_base, base_requests), (of_head, head_requests)) = (empty_index(), empty_index());
    let side = |address: &str| {
        let lines =
            format!("-i http://me:${{TOKEN}}@{address}/\ndep\nraw @ http://{address}/r.zip");
        repo(&[("requirements.txt", &lines)], "import dep")
    };
    assert_passes(&Prepared::change(&lab, &side(&of_base), &side(&of_head), None).unwrap());
    assert!(base_requests.try_recv().unwrap().contains("Authorization: Basic"));
    assert_eq!(head_requests.try_recv().ok(), None);
    assert!(!world.log.lock().unwrap().contains("canary-token"));
    let search =
        Command::new("grep").args(["-r", "canary-token"]).arg(lab.store("").unwrap()).status();
    assert_eq!(search.unwrap().code(), Some(1));
}
