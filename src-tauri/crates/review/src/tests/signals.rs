//! Each signal shows in several languages, and stays quiet on a lookalike.

use localdost_domain::{GapReason, Kind};

use super::*;

#[test]
fn disabled_test() {
    assert_each_shows(
        "signal:disabled_test",
        &[
            ("a.test.js", "-it('adds', () => {\n+it.skip('adds', () => {\n   check();\n });"),
            ("a.test.js", "-it('adds', () => {\n+it.only('adds', () => {\n   check();\n });"),
            (
                "test_a.py",
                "+@pytest.mark.skip(reason='slow')\n def test_adds():\n     assert add()",
            ),
            ("a_test.go", " package a\n func TestAdds(t *testing.T) {\n+\tt.Skip(\"slow\")\n }"),
            ("src/a.rs", " #[test]\n+#[ignore]\n fn adds() {}"),
            ("ATest.java", " class ATest {\n+  @Disabled\n   @Test\n   void adds() {}\n }"),
            ("tests/ATest.php", " <?php\n+$this->markTestSkipped('slow');"),
        ],
    );
    assert_each_quiet(&[
        ("a.test.js", " it('pages', () => {\n+  rows.skip(2);\n });"),
        ("a.test.js", "-it.skip('adds', () => {\n+it('adds', () => {\n });"),
        (
            "test_a.py",
            " import pytest\n+@pytest.mark.skipif(WINDOWS, reason='posix')\n+def test_links():\n+    assert link()",
        ),
    ]);
}

#[test]
fn removed_assertion() {
    assert_each_shows(
        "signal:removed_assertion",
        &[
            (
                "a.test.ts",
                " it('adds', () => {\n   expect(a).toBe(1);\n-  expect(b).toBe(2);\n });",
            ),
            (
                "a.test.ts",
                " it('adds', () => {\n-  expect(sum).toBe(2);\n+  expect(sum).toBeDefined();\n });",
            ),
            (
                "test_a.py",
                " def test_adds():\n     run()\n-    assert b == 2\n+    # assert b == 2\n+def test_more():\n+    assert c\n+    assert d",
            ),
            (
                "a_test.go",
                " package a\n-func TestAdds(t *testing.T) {\n-\trequire.Equal(t, 2, add())\n-}",
            ),
            ("src/a.rs", " #[test]\n fn adds() {\n-    assert_eq!(add(), 2);\n }"),
        ],
    );
    assert_each_quiet(&[
        ("a.test.ts", " it('adds', () => {\n-  expect(b).toBe(2);\n+  expect(b).toBe(3);\n });"),
        ("src/a.py", " def add(n):\n-    assert n\n     pass"),
    ]);
}

#[test]
fn test_config() {
    assert_each_shows(
        "signal:test_config",
        &[
            ("jest.config.js", " module.exports = {\n+  testPathIgnorePatterns: ['cart'],\n };"),
            ("pyproject.toml", " [tool.pytest.ini_options]\n+addopts = '--ignore tests/cart'"),
            ("package.json", " {\n-  \"test\": \"jest\"\n+  \"test\": \"jest || true\"\n }"),
            (".github/workflows/ci.yml", " steps:\n   - run: make\n-  - run: go test ./..."),
        ],
    );
    assert_each_quiet(&[
        ("package.json", " {\n-  \"jest\": \"29\"\n+  \"jest\": \"30\"\n }"),
        ("jest.config.js", " module.exports = {\n+  verbose: true,\n };"),
    ]);
}

#[test]
fn selector_drift_names_the_tests_to_update() {
    for (page, test) in [
        (
            (
                "src/Cart.tsx",
                " export const Cart = () => (\n-  <a data-testid=\"pay\" />\n+  <a data-testid=\"buy\" />\n );",
            ),
            (
                "e2e/cart.spec.ts",
                " test('pays', async ({ page }) => {\n   await page.getByTestId('pay').click();\n });",
            ),
        ),
        (
            (
                "templates/cart.html",
                "-<button id=\"pay\">Go</button>\n+<button id=\"buy\">Go</button>",
            ),
            ("tests/test_cart.py", " def test_pays(page):\n     page.locator('#pay').click()"),
        ),
    ] {
        let drifted = review(&[page, test]);
        assert_eq!(shown_risk(&drifted, "signal:selector_drift").kind, Kind::SelectorDrift);
        let stale = &drifted.tests_at_risk[0];
        assert!(
            stale.needs_update
                && stale.file == test.0
                && stale.title.as_ref().unwrap().contains("pays")
        );
        assert_eq!(shown(&review(&[page])), [""; 0], "no test uses it");
    }
}

#[test]
fn changed_route() {
    assert_each_shows(
        "signal:changed_route",
        &[
            ("src/a.js", "-app.get('/api/orders', list);\n+app.get('/api/purchases', list);"),
            ("src/a.py", "-@app.post('/orders')\n+@app.put('/orders')\n def make():\n     pass"),
            ("a.go", " package a\n func main() {\n-\thttp.HandleFunc(\"/orders\", list)\n }"),
            ("routes/web.php", " <?php\n-Route::get('/orders', 'list');"),
        ],
    );
    assert_each_quiet(&[
        ("src/a.js", "-app.get('/orders/:id', one);\n+app.get('/orders/:orderId', one);"),
        ("src/a.js", " app.get('/orders', list);\n+app.get('/gifts', gifts);"),
    ]);
}

#[test]
fn a_removed_route_lists_its_users_and_may_be_on_purpose() {
    let review = Setup { message: "Drop /api/orders", ..Default::default() }.review(&[
        ("src/server.js", "-app.get('/api/orders', list);\n app.listen();"),
        ("src/client.js", " fetch('/api/orders');"),
        ("test/api.test.js", " it('lists', () => request(app).get('/api/orders'));"),
    ]);
    assert!(shown_risk(&review, "signal:changed_route").why.contains("src/client.js:1"));
    assert_eq!(review.tests_at_risk[0].title.as_deref(), Some("lists"));
    assert!(review.checks[0].on_purpose);
}

#[test]
fn response_shape() {
    assert_each_shows(
        "signal:response_shape",
        &[
            (
                "src/a.js",
                " function one(req, res) {\n   res.json({\n     id,\n-    nick: user.nick,\n+    name: user.nick,\n   });\n }",
            ),
            (
                "src/a.js",
                " function one(req, res) {\n-  res.json({ id, nick });\n+  res.json({ id });\n }",
            ),
            (
                "src/a.py",
                " @app.get('/me')\n def me():\n-    return {'id': 1, 'nick': nick}\n+    return {'id': 1}",
            ),
            (
                "a.go",
                " package a\n type User struct {\n-\tNick string `json:\"nick\"`\n+\tNick string `json:\"name\"`\n }",
            ),
            (
                "src/a.rs",
                " pub struct UserResponse {\n     pub id: u32,\n-    pub nick: String,\n }",
            ),
        ],
    );
    assert_each_quiet(&[
        (
            "src/a.js",
            " function one(req, res) {\n-  res.json({ id });\n+  res.json({ id, nick });\n }",
        ),
        ("a.go", " package a\n type LogLine struct {\n-\tHost string `json:\"host\"`\n }"),
        ("src/a.js", " function style() {\n   draw({\n-    color: 'red',\n   });\n }"),
    ]);
}

#[test]
fn one_letter_search() {
    assert_each_shows(
        "signal:one_letter_search",
        &[
            ("src/a.ts", " function find(query) {\n+  if (query.length >= 2) run(query);\n }"),
            (
                "src/a.ts",
                " function Box({ text }) {\n   const settled = useDebounce(text, 200);\n+  const ready = settled.length >= 3;\n }",
            ),
            (
                "src/a.py",
                " def find(q):\n+    if len(q.strip()) < 2:\n+        return []\n     pass",
            ),
            (
                "A.java",
                " class A {\n   void find(String term) {\n+    if (term.length() > 1) run();\n   }\n }",
            ),
        ],
    );
    assert_each_quiet(&[
        ("src/a.ts", " function f(rows) {\n+  if (rows.length >= 2) run();\n }"),
        ("src/a.ts", " function f(query) {\n+  if (query.length > 0) run();\n }"),
        ("src/a.ts", " function f(query) {\n+  // query.length >= 2\n }"),
        ("a.test.ts", " function f(query) {\n+  if (query.length >= 2) run();\n }"),
    ]);
}

#[test]
fn unread_state() {
    let list = |uses: &str| {
        format!(
            " function List() {{\n   const [by, setBy] = useState('name');\n{uses}\n   return <Pick value={{by}} onPick={{setBy}} rows={{rows}} />;\n }}"
        )
    };
    let unread = list("-  const rows = sorted(all, by);\n+  const rows = sorted(all);");
    assert_each_shows(
        "signal:unread_state",
        &[("src/List.tsx", &unread), ("src/List.js", &unread)],
    );
    assert_each_quiet(&[(
        "src/List.tsx",
        &list("-  const rows = sorted(all);\n+  const rows = sorted(all, by);"),
    )]);
}

#[test]
fn swallowed_error() {
    assert_each_shows(
        "signal:swallowed_error",
        &[
            ("src/a.js", "+try {\n+  send();\n+} catch (error) {}"),
            ("src/a.py", "+try:\n+    send()\n+except Exception:\n+    pass"),
        ],
    );
    assert_each_quiet(&[
        ("src/a.js", "+try {\n+  send();\n+} catch {\n+  // Best effort.\n+}"),
        ("src/a.py", "+try:\n+    send()\n+except KeyError:\n+    pass"),
    ]);
}

#[test]
fn flipped_condition_gives_the_limit_to_try() {
    let edge = (
        "src/a.ts",
        " const SEATS = 40;\n-if (taken < SEATS) book();\n+if (taken <= SEATS) book();",
    );
    let negation = ("src/a.py", "-if not full:\n+if full:\n     book()");
    assert_each_shows("signal:flipped_condition", &[edge, negation]);
    assert_eq!(review(&[edge]).checks[0].test_data.as_deref(), Some("taken at 40"));
    assert_each_quiet(&[
        ("src/a.ts", "-if (a == b) go(c.d);\n+if (a === b) go(c.d);"),
        ("src/a.ts", "-go(c.d);\n+go(c!.d);"),
    ]);
}

#[test]
fn added_secret_shows_without_its_value() {
    let key = ["ghp", "_", &"a1B2".repeat(9)].concat();
    let (script, python) = (format!("+const key = '{key}';"), format!("+KEY = '{key}'"));
    assert_each_shows("signal:added_secret", &[("src/a.js", &script), ("src/a.py", &python)]);
    let masked = localdost_secrets::mask_value(review(&[("src/a.js", &script)])).unwrap();
    assert!(!format!("{masked:?}").contains(&key));
    let replaced = ("src/a.js", "-const password = 'first-pw-1';\n+const password = 'other-pw-2';");
    assert_each_shows("signal:added_secret", &[replaced]);
    assert_each_quiet(&[("src/a.js", "+const key = process.env.KEY;")]);
    for lookalike in [
        ("src/a.js", "-let password = 'first-pw-1';\n+export const password = 'first-pw-1';"),
        ("src/a.py", "+secret = blake2\n+LAST_TOKEN = 20480000"),
    ] {
        let signals = review(&[lookalike]).signals;
        assert!(signals.iter().all(|signal| signal.source != "signal:added_secret"), "{signals:?}");
    }
}

#[test]
fn untouched_tests_are_at_risk_and_untested_code_is_a_gap() {
    for (code, test) in [
        (
            ("src/sum.js", " export function sum(a) {\n-  return a;\n+  return fold(a);\n }"),
            (
                "test/sum.test.js",
                " import { sum } from '../src/sum.js';\n it('sums', () => sum([]));",
            ),
        ),
        (
            ("shop/sum.py", " def add(a):\n-    return a\n+    return fold(a)"),
            ("tests/test_sum.py", " from shop.sum import add\n def test_sums():\n     add([])"),
        ),
    ] {
        let tested = review(&[code, test]);
        assert!(tested.tests_at_risk[0].title.as_ref().unwrap().contains("sums"));
        assert!(tested.signals.iter().any(|signal| signal.source == "signal:untouched_tests"));
        assert!(tested.test_gaps.is_empty() && !tested.areas[0].untested);

        let untested = review(&[code]);
        let gap = &untested.test_gaps[0];
        assert_eq!((gap.path.as_str(), gap.line, gap.reason), (code.0, 2, GapReason::NoTest));
        assert!(untested.areas[0].untested);
    }
    let unmapped = review(&[("src/sum.php", " <?php\n+fold();")]);
    assert!(
        unmapped.test_gaps.is_empty() && !unmapped.areas[0].untested,
        "unknown is not untested"
    );
}

#[test]
fn changelog_note() {
    let has_note = |path, changelog| {
        let review = review(&[(path, " a\n+b"), ("CHANGELOG.md", changelog)]);
        review.notes.iter().any(|note| note.contains("Unreleased"))
    };
    assert!(has_note("src/a.js", " ## Unreleased\n ## 1.0"));
    assert!(has_note("client/a.py", " ## [Unreleased]\n ## 1.0\n+- Late"));
    assert!(!has_note("src/a.js", " ## Unreleased\n+### Added\n+- New\n ## 1.0"));
    assert!(!has_note("src/a.test.js", " ## Unreleased"));
    assert!(!has_note("tools/a.js", " ## Unreleased"));
}
