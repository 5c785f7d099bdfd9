//! The five detectors and the eight questions.

use super::*;

#[test]
fn attacker_choice() {
    assert_each_shows(
        "security:attacker_choice",
        &[
            (
                "src/a.js",
                " function hook(event) {\n+  run('git', ['checkout', event.head_commit.id]);\n }",
            ),
            (
                "src/a.py",
                " def hook(payload):\n     sha = payload['after']\n+    run(['git', 'checkout', sha])",
            ),
            (
                ".github/workflows/a.yml",
                " on: pull_request_target\n with:\n+  ref: ${{ github.event.pull_request.head.sha }}",
            ),
        ],
    );
    assert_each_quiet(&[
        (
            "src/a.js",
            " function hook(event) {\n   verifySignature(event);\n+  run('git', ['checkout', event.sha]);\n }",
        ),
        ("src/a.js", " function reset() {\n+  run('git', ['checkout', 'main']);\n }"),
    ]);
}

#[test]
fn path_safety() {
    assert_each_shows(
        "security:path_safety",
        &[
            (
                "src/a.js",
                " function keep(from, to) {\n   if (lstatSync(from).isSymbolicLink()) return;\n+  copyFileSync(from, to);\n }",
            ),
            (
                "src/a.py",
                " def keep(a, b):\n     if os.path.islink(a):\n         return\n+    shutil.copy(a, b)",
            ),
        ],
    );
    assert_each_quiet(&[
        ("src/a.js", " function keep(from, to) {\n+  copyFileSync(from, to);\n }"),
        (
            "src/a.py",
            " def keep(a, b):\n     fd = os.open(os.path.realpath(a), os.O_NOFOLLOW)\n+    shutil.copy(a, b)",
        ),
    ]);
}

#[test]
fn delete_in_flight() {
    assert_each_shows(
        "security:delete_in_flight",
        &[
            (
                "src/a.ts",
                "+export function deleteProject(id) {\n+  db.exec('DELETE FROM runs WHERE project = ?', id);\n+}",
            ),
            ("a.go", " package a\n+func DeleteProject(id int) {\n+\tstore.Jobs.Drop(id)\n+}"),
        ],
    );
    assert_each_quiet(&[
        (
            "src/a.ts",
            "+export function deleteNote(id) {\n+  db.prepare('DELETE FROM notes').run(id);\n+}",
        ),
        ("src/a.ts", "+function deleteProject(id) {\n+  jobs.drop(id);\n+}"),
    ]);
}

#[test]
fn changed_contract_lists_unchanged_callers() {
    for (changed, caller) in [
        (
            (
                "src/find.ts",
                " export function find(id) {\n-  if (!id) throw new Error('no');\n+  if (!id) return null;\n   return rows[id];\n }",
            ),
            ("src/page.ts", " import { find } from './find';\n show(find(1).name);"),
        ),
        (
            (
                "shop/find.py",
                " def find(id):\n+    if not id:\n+        raise KeyError(id)\n     return rows[id]",
            ),
            ("shop/page.py", " from shop.find import find\n show(find(1).name)"),
        ),
    ] {
        let called = review(&[changed, caller]);
        assert!(
            shown_risk(&called, "security:changed_contract")
                .why
                .contains(&format!("{}:2", caller.0))
        );
        assert_eq!(shown(&review(&[changed])), [""; 0], "nothing calls it");
    }
}

#[test]
fn a_reworded_return_or_a_callback_is_no_new_contract() {
    let caller = ("src/page.ts", " import { find } from './find';\n show(find(1));");
    for body in [
        "-  return rows[id];\n+  return rows.at(id);",
        "+  rows.forEach((row) => {\n+    return null;\n+  });\n   return rows[id];",
    ] {
        let changed = format!(" export function find(id) {{\n{body}\n }}");
        assert_eq!(shown(&review(&[("src/find.ts", &changed), caller])), [""; 0], "{body}");
    }
}

#[test]
fn time_dependent_test() {
    assert_each_shows(
        "security:time_dependent_test",
        &[
            (
                "a.test.js",
                "+it('stamps', () => {\n+  expect(stamp()).toBe(new Date().getDate());\n+});",
            ),
            (
                "test_a.py",
                "+def test_due():\n+    today = date.today()\n+    assert due() == today",
            ),
        ],
    );
    assert_each_quiet(&[(
        "a.test.js",
        "+vi.useFakeTimers();\n+it('stamps', () => {\n+  expect(stamp()).toBe(Date.now());\n+});",
    )]);
}

#[test]
fn only_the_questions_that_apply_are_asked() {
    for (id, path, diff) in [
        ("attacker_choice", "a.py", "+subprocess.run(command)"),
        ("path_safety", "a.js", "+fs.readFileSync(name);"),
        ("delete_in_flight", "a.js", "+deleteProject(id);"),
        ("caller_access", "a.js", "+use(requireAuth);"),
        ("changed_contract", "a.js", " export function f() {\n-  return 1;\n+  return 2;\n }"),
        ("temp_cleanup", "a.py", "+folder = mkdtemp()"),
        ("time_dependent_test", "a.test.js", "+const start = Date.now();"),
        ("open_status", "a.js", "+row.status = 'pending';"),
    ] {
        let asked = review(&[(path, diff)]).security_questions;
        assert_eq!(asked.iter().map(|it| it.id.as_str()).collect::<Vec<_>>(), [id]);
    }
    assert_eq!(review(&[("a.js", "+show(author, pattern.exec(text));")]).security_questions, []);
}
