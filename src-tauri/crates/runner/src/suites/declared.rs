//! Which packages a repo says that it needs.

use localdost_domain::{FileClass, Snapshot, file_name, parent, upwards};

use super::layout;

const MANIFESTS: &str = "package.json pnpm-workspace.yaml pyproject.toml setup.py setup.cfg \
    Pipfile tox.ini go.mod Cargo.toml pom.xml build.gradle build.gradle.kts Gemfile composer.json";

/// Whether the file says which packages are installed.
pub fn is_manifest(path: &str) -> bool {
    FileClass::of(path) == FileClass::Lock
        || MANIFESTS.split_whitespace().any(|name| name == file_name(path))
        || (path.contains("requirements") && (path.ends_with(".txt") || path.ends_with(".in")))
}

/// Whether a manifest of the project in `folder`, or of one around it, names the package.
pub fn declares(files: &dyn Snapshot, folder: &str, package: &str) -> bool {
    let belongs = |path: &str| {
        // Python projects often keep their lists in a folder of their own.
        let home = parent(path).trim_end_matches("requirements").trim_end_matches('/');
        upwards(folder).any(|above| above == home)
    };
    layout::paths(files)
        .iter()
        .filter(|path| belongs(path) && is_manifest(path))
        // A lock file also lists what other packages need.
        .filter(|path| FileClass::of(path) != FileClass::Lock)
        .filter_map(|path| layout::text(files, path))
        .any(|text| names_package(&text, package))
}

/// As a whole word. Registries take `PyYAML` and `pyyaml`, or `a_b` and `a-b`, for one name.
pub fn names_package(text: &str, package: &str) -> bool {
    let normal = |name: &str| name.to_lowercase().replace('_', "-");
    let package = normal(package);
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || "-_.@/".contains(letter);
    lines
        .flat_map(|line| line.split(|letter| !is_in_a_name(letter)))
        .any(|word| word.len() == package.len() && normal(word) == package)
}

#[test]
fn a_package_is_declared_by_its_whole_name_in_a_manifest_around_the_project() {
    let files = crate::tests::Files::of(&[
        ("package.json", r#"{ "dependencies": { "@shop/ui": "1", "dayjs-plugin": "1" } }"#),
        ("api/requirements/base.txt", "Flask_Login==0.6\n# redis\n"),
        ("api/poetry.lock", "name = \"six\"\n"),
        ("jobs/requirements.txt", "celery\n"),
    ]);
    let names = ["@shop/ui", "flask-login", "dayjs", "redis", "six", "celery"];
    let declared = names.map(|name| declares(&files, "api", name));
    assert_eq!(declared, [true, true, false, false, false, false]);
}
