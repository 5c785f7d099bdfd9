use localdost_domain::Snapshot;
use serde_json::Value;

use super::{Project, Requirement, pins};
use crate::tests::Files;

fn read(files: &[(&str, &str)]) -> Project {
    let files = Files::of(files);
    let paths: Vec<_> = files.files().unwrap().into_iter().map(|it| it.path).collect();
    Project::read(&files, &paths, "", &Value::Null)
}

fn printed(lines: &[String]) -> Vec<String> {
    let mut all: Vec<_> =
        lines.iter().filter_map(|it| Some(Requirement::parse(it)?.to_string())).collect();
    all.sort();
    all.dedup();
    all
}

#[test]
fn poetry_ranges_become_standard_ones() {
    let manifest = "[tool.poetry.dependencies]\npython = '^3.9'\na = '^1.2'\nb = '^0.2.1'\n\
        c = '~1.2.3'\nd = '1.0'\ne = { version = '*', extras = ['x'] }\nf = '^1 || ^2'\n\
        g = { version = '1', optional = true }";
    let project = read(&[("pyproject.toml", manifest)]);
    let expected = ["a>=1.2,<2", "b>=0.2.1,<0.3", "c>=1.2.3,<1.3", "d==1.0", "e[x]", "f"];
    assert_eq!(printed(&project.runtime), expected);
    assert_eq!(project.requires_python.unwrap(), ">=3.9,<4");
}

#[test]
fn test_tools_come_from_groups_extras_tox_and_included_files() {
    let groups = "[dependency-groups]\ntests = ['a', { include-group = 'more' }]\n\
        more = ['b', { include-group = 'tests' }]\ndocs = ['no']";
    let project = read(&[
        ("pyproject.toml", groups),
        ("setup.cfg", "[options]\ninstall_requires =\n  own>=1\n[options.extras_require]\nX = c"),
        ("tox.ini", "[testenv]\nextras = x\ndeps =\n  -r{toxinidir}/ci/a.txt\n  py27: no"),
        ("ci/a.txt", "d==1 \\\n  --hash=sha256:00\n-r b.txt\n-c pins.txt"),
        ("ci/b.txt", "e  # why\n-r a.txt"),
        ("ci/pins.txt", "f==2"),
    ]);
    assert_eq!(printed(&project.runtime), ["own>=1"]);
    assert_eq!(printed(&project.for_tests), ["a", "b", "c", "d==1", "e"]);
    assert!(project.for_tests.contains(&"-c f==2".to_owned()));
}

#[test]
fn a_workspaces_lock_pins_by_python_and_leaves_out_its_members() {
    let lock = r#"package = [
        { name = "a", version = "1", resolution-markers = ["python_full_version < '3.9'"] },
        { name = "a", version = "2", resolution-markers = ["python_full_version >= '3.9'"] },
        { name = "member", version = "1", source = { editable = "member" } },
        { name = "undecided", version = "1" },
        { name = "undecided", version = "2" },
    ]"#;
    let found = pins(&Files::of(&[("uv.lock", lock)]), "member");
    assert_eq!(
        found.iter().map(Requirement::to_string).collect::<Vec<_>>(),
        ["a==1; (python_full_version < '3.9')", "a==2; (python_full_version >= '3.9')"]
    );
}
