//! Each lens shows in several languages, and stays quiet on a lookalike.

use super::*;

#[test]
fn auth() {
    assert_each_shows(
        "lens:qa-auth",
        &[
            (
                "src/a.ts",
                " export function wipe(user) {\n-  if (!user.isAdmin) throw new Error('no');\n   db.wipe();\n }",
            ),
            ("src/a.js", "-app.get('/reports', requireAuth, list);\n+app.get('/reports', list);"),
            ("src/a.js", " function send(req) {\n+  const authToken = req.query.key;\n }"),
            ("shop/views.py", "-@login_required\n def export(request):\n     return rows()"),
            (
                "a.go",
                " package a\n func Edit(user User) bool {\n-\treturn user.Role == \"owner\"\n+\treturn user.Role != \"guest\"\n }",
            ),
            (
                "A.java",
                " class A {\n-  @PreAuthorize(\"hasRole('ADMIN')\")\n   public void wipe() {}\n }",
            ),
            ("app/a.rb", " def edit\n-  return unless can_edit?(post)\n   save\n end"),
        ],
    );
    assert_each_quiet(&[
        (
            "src/post.ts",
            " function byline(post) {\n+  if (post.author === null) return authority(post);\n }",
        ),
        (
            "src/lexer.py",
            " def scan(stream):\n+    if token.kind == NAME:\n+        emit(token)\n     pass",
        ),
        (
            "src/chat.ts",
            " function ask(user) {\n+  if (maxTokens > 0 && user) send(maxTokens);\n }",
        ),
        ("src/Box.tsx", " const Box = () => (\n+  <div role=\"alert\" />\n );"),
    ]);
}

#[test]
fn money() {
    assert_each_shows(
        "lens:qa-money",
        &[
            (
                "src/cart.ts",
                " function due(total) {\n-  return Math.round(total * 0.9);\n+  return Math.floor(total * 0.9);\n }",
            ),
            ("src/a.py", " def due(price, n):\n-    return price * n\n+    return price * n - 1"),
            ("src/a.rs", "-const TAX_RATE: f64 = 0.2;\n+const TAX_RATE: f64 = 0.02;"),
            ("src/a.php", " <?php\n+$refund = $amount + $fee;"),
            ("src/a.js", " function label(n) {\n+  return `Due: ${price * n}`;\n }"),
        ],
    );
    assert_each_quiet(&[
        (
            "src/cart.ts",
            " function pages(n) {\n+  const totalPages = n / 10 + background(n) * syntaxWeight;\n }",
        ),
        ("src/stats.py", " def mean(rows):\n+    total = total + len(rows)\n     pass"),
        ("src/Help.tsx", " const Help = () => (\n+  <p>Price - tax / fee</p>\n );"),
    ]);
}

#[test]
fn migration() {
    assert_each_shows(
        "lens:qa-migration",
        &[
            ("db/migrations/002.sql", "+ALTER TABLE users DROP COLUMN phone;"),
            (
                "shop/migrations/0002_x.py",
                "+operations = [\n+    migrations.RemoveField(model_name='user', name='phone'),\n+]",
            ),
            (
                "migrations/2.js",
                "+exports.up = (db) => db.raw('ALTER TABLE users ADD COLUMN age int NOT NULL');",
            ),
            ("db/migrate/2_x.rb", "+def change\n+  rename_column :users, :name, :title\n+end"),
        ],
    );
    assert_each_quiet(&[(
        "src/menu.js",
        " function open() {\n+  createDropdown(alternatives);\n }",
    )]);
}

#[test]
fn a_migration_with_no_pattern_is_a_dropped_signal() {
    let review = review(&[("db/migrations/helpers.py", "+BATCH = 100")]);
    let signal = review.signals.iter().find(|it| it.source == "lens:qa-migration").unwrap();
    assert_eq!(
        signal.dropped.as_deref(),
        Some("Rule-based review: the line does not show the pattern")
    );
    assert_eq!(review.risks, []);
}

#[test]
fn check_then_act() {
    assert_each_shows(
        "lens:qa-check-then-act",
        &[
            (
                "src/a.ts",
                "+async function book(id) {\n+  const seat = await db.seats.findOne(id);\n+  if (seat.free) {\n+    await db.seats.update(id, { free: false });\n+  }\n+}",
            ),
            (
                "src/a.py",
                "+def join(name):\n+    if not User.objects.filter(name=name).exists():\n+        User.objects.create(name=name)",
            ),
            (
                "a.go",
                " package a\n func Add(c *Counter) {\n-\tc.mu.Lock()\n-\tdefer c.mu.Unlock()\n \tc.n++\n }",
            ),
            (
                "src/a.js",
                " async function run(o) {\n-  await store.persist(o);\n+  store.persist(o);\n }",
            ),
        ],
    );
    assert_each_quiet(&[
        ("src/a.py", "+def merge(a, b):\n+    if a.get('x'):\n+        a.update(b)"),
        ("src/a.ts", " async function show() {\n+  const block = await clock.read();\n }"),
        (
            "src/a.py",
            "+def join(name):\n+    with transaction.atomic():\n+        if not User.objects.filter(name=name).exists():\n+            User.objects.create(name=name)",
        ),
    ]);
}

#[test]
fn response_shape_break() {
    assert_each_shows(
        "lens:qa-response-shape-break",
        &[
            ("src/a.js", " function list(req, res) {\n-  res.json(items);\n+  res.json(page);\n }"),
            ("src/a.py", " def rows():\n-    return jsonify(rows)\n+    return jsonify(page)"),
            (
                "A.java",
                " class A {\n-  @JsonProperty(\"user_id\")\n+  @JsonProperty(\"id\")\n   long id;\n }",
            ),
        ],
    );
    assert_each_quiet(&[(
        "src/a.js",
        " async function load(res) {\n-  return res.json();\n+  return res.json().catch(report);\n }",
    )]);
}

#[test]
fn dates() {
    assert_each_shows(
        "lens:qa-dates",
        &[
            ("src/a.ts", " function day(d) {\n+  return d.toISOString().slice(0, 10);\n }"),
            (
                "src/a.py",
                " def renew(start):\n-    return start + relativedelta(months=1)\n+    return start + timedelta(days=30)",
            ),
            (
                "a.go",
                " package a\n func Next(t time.Time) time.Time {\n+\treturn t.AddDate(0, 1, 0)\n }",
            ),
        ],
    );
    assert_each_quiet(&[
        (
            "src/a.ts",
            " function run() {\n+  const took = Date.now() - start + update(candidate, momentum);\n }",
        ),
        ("src/a.ts", " function stamp(row) {\n+  row.seen = new Date().toISOString();\n }"),
    ]);
}

#[test]
fn double_submit() {
    assert_each_shows(
        "lens:qa-double-submit",
        &[
            (
                "src/Pay.tsx",
                " const Pay = () => (\n-  <button onClick={pay} disabled={paying}>Go</button>\n+  <button onClick={pay}>Go</button>\n );",
            ),
            (
                "src/Pay.vue",
                " <template>\n-  <button :disabled=\"busy\" @click=\"pay\">Go</button>\n+  <button @click=\"pay\">Go</button>\n </template>",
            ),
            (
                "src/Form.jsx",
                " function Form() {\n+  const handleSubmit = async () => {\n+    await post(order);\n+  };\n }",
            ),
            ("src/box.js", "-const look = debounce(find, 300);\n+const look = debounce(find, 30);"),
        ],
    );
    assert_each_quiet(&[(
        "src/Form.jsx",
        " function Form() {\n+  const handleSubmit = async () => {\n+    setSaving(true);\n+    await post(order);\n+  };\n }",
    )]);
}

#[test]
fn feature_flag() {
    assert_each_shows(
        "lens:qa-feature-flag",
        &[
            (
                "src/a.ts",
                "-export const NEW_CART_ENABLED = false;\n+export const NEW_CART_ENABLED = true;",
            ),
            ("config/flags.json", " {\n-  \"newCart\": false\n+  \"newCart\": true\n }"),
            (
                "src/a.py",
                " def home(user):\n+    if feature_enabled('new-cart', user):\n+        return new()\n     return old()",
            ),
            ("src/a.js", " function home() {\n+  if (flags.newCart) return next();\n }"),
        ],
    );
    assert_each_quiet(&[(
        "src/a.js",
        " function make(n) {\n+  const flags = n > 0 ? OPAQUE : 0;\n+  use(flags, flagship);\n }",
    )]);
}

#[test]
fn control_has_no_effect() {
    assert_each_shows(
        "lens:qa-control-has-no-effect",
        &[
            (
                "src/Sort.tsx",
                " const Sort = () => (\n-  <select value={by} onChange={pick} />\n+  <select value={by} />\n );",
            ),
            ("src/Sort.vue", " <template>\n+  <select v-model=\"by\" />\n </template>"),
            ("src/Sort.svelte", " <p>Sort</p>\n+<input bind:checked={newest} />"),
        ],
    );
    assert_each_quiet(&[(
        "src/Sort.tsx",
        " const Sort = () => (\n+  <Exchange rate={one} />\n );",
    )]);
}

#[test]
fn validation() {
    assert_each_shows(
        "lens:qa-validation",
        &[
            (
                "src/a.ts",
                " const schema = z.object({\n-  nick: z.string().max(50),\n+  nick: z.string().max(20),\n });",
            ),
            (
                "shop/forms.py",
                " class Join(Form):\n-    nick = CharField(max_length=50)\n+    nick = CharField(max_length=20)",
            ),
            ("A.java", " class A {\n-  @NotBlank\n   String nick;\n }"),
            (
                "a.go",
                " package a\n func ValidateAge(age int) bool {\n-\treturn age >= 18\n+\treturn age >= 21\n }",
            ),
        ],
    );
    assert_each_quiet(&[(
        "src/a.ts",
        " function fit(a, b) {\n+  return Math.max(a, b) + invalidateLayout(a);\n }",
    )]);
}

#[test]
fn a_guess_is_medium_at_most_and_low_in_a_string() {
    use localdost_domain::Severity;
    let in_code = review(&[("a.py", " def due(price):\n+    return price * 2\n     pass")]);
    assert_eq!(shown_risk(&in_code, "lens:qa-money").severity, Severity::Medium);

    let in_string = [("a.py", " def hint():\n+    return 'use price * quantity'\n     pass")];
    let hidden = review(&in_string);
    assert_eq!((hidden.risks[0].severity, hidden.risks[0].shown), (Severity::Low, false));
    let options = ReviewOptions { show_from: Severity::Low, ..Default::default() };
    assert_eq!(
        shown(&Setup { options, ..Default::default() }.review(&in_string)),
        ["lens:qa-money"]
    );
}
