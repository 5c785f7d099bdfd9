use localdost_domain::TestSetup;

use super::{
    Files, World,
    outcomes::{message, outcomes, prepared},
};
use crate::{Pick, Stop, detect};

const CART: &str = "package cart\n\nfunc Total(a int) int {\n\tif a < 0 {\n\t\t// Nothing is owed.\n\
    \t\treturn 0\n\t}\n\treturn a + 1\n}\n";
const CART_TEST: &str = r#"
func TestAdds(t *testing.T) { print(Total(1)) }
func TestLater(t *testing.T) { t.Skip() }
func TestTable(t *testing.T) {
	t.Run("a/b", func(t *testing.T) { print("no line end") })
	t.Run("rounds up", func(t *testing.T) {
		if got := Total(1); got != 3 { t.Log("a note"); t.Errorf("Total(1) = %d, want 3", got) }
	})
}"#;

fn test_file(package: &str, body: &str) -> String {
    format!("package {package}\nimport (\"os\"; \"testing\")\nvar _ = os.Exit\n{body}\n")
}

fn shop() -> Files {
    let panics = "func TestOuter(t *testing.T) { t.Run(\"inner\", func(*testing.T) { panic(\"no stock\") }) }\n\
        func TestNever(t *testing.T) {}";
    let exits = "func TestFine(*testing.T) {}\nfunc TestExits(*testing.T) { os.Exit(3) }";
    let main = "func TestMain(*testing.M) { println(\"no database\"); os.Exit(1) }";
    Files::of(&[
        ("api/go.mod", "module example.com/shop\n\ngo 1.19\n"),
        ("api/cart/cart.go", CART),
        ("api/cart/cart_test.go", &test_file("cart", CART_TEST)),
        ("api/exits/a_test.go", &test_file("exits", exits)),
        ("api/lost/a.go", "package lost\nimport _ \"example.com/shop/gone\"\n"),
        ("api/lost/a_test.go", &test_file("lost", "func TestA(*testing.T) {}")),
        ("api/panics/a_test.go", &test_file("panics", panics)),
        ("api/setup/a_test.go", &test_file("setup", main)),
        ("api/typo/a_test.go", &test_file("typo", "func TestA(*testing.T) {}")),
        ("api/typo/b_test.go", &test_file("typo", "func TestB(*testing.T) { missing() }")),
    ])
}

#[test]
fn finds_each_module_that_has_tests() {
    let files = Files::of(&[
        ("go.mod", ""),
        ("a_test.go", ""),
        ("testdata/b_test.go", ""),
        ("tools/go.mod", ""),
        ("examples/go.mod", ""),
        ("examples/c_test.go", ""),
        ("worker/go.mod", ""),
        ("worker/jobs/d_test.go", ""),
    ]);
    let suites = detect(&files, &TestSetup::default());
    let found: Vec<_> = suites.iter().map(|it| (it.folder(), it.test_files().join(" "))).collect();
    assert_eq!(found, [("", "a_test.go".into()), ("worker", "worker/jobs/d_test.go".into())]);
    assert!(suites[1].depends_on("worker/go.sum") && !suites[1].depends_on("go.sum"));
}

#[test]
fn a_go_that_is_too_old_fails_no_test() {
    let world = World::new();
    let lab = world.lab();
    let test = "package shop\nimport _ \"future\"\n";
    let files =
        Files::of(&[("go.mod", "module shop\ngo 1.999\n"), ("a.go", test), ("a_test.go", test)]);
    let (suite, workspace) = prepared(&lab, &files, &TestSetup::default());
    let stop = suite.run(&workspace, Pick::All, false);
    assert!(matches!(&stop, Err(Stop::NotRun(it)) if it.contains("1.999")), "{stop:?}");
}

/// One test, as each workspace compiles parts of the standard library anew.
#[test]
fn tells_each_ending_apart_and_sees_an_edit() {
    let world = World::new();
    let lab = world.lab();
    let (suite, workspace) = prepared(&lab, &shop(), &TestSetup::default());
    let all = suite.run(&workspace, Pick::All, true).unwrap();
    assert_eq!(
        outcomes(&all.cases),
        [
            "api/cart/cart_test.go > TestAdds: Passed",
            "api/cart/cart_test.go > TestLater: Skipped",
            "api/cart/cart_test.go > TestTable > a/b: Passed",
            "api/cart/cart_test.go > TestTable > rounds_up: Failed, Assertion, expected 3, got 2",
            "api/exits/a_test.go > TestFine: Passed",
            "api/exits/a_test.go > TestExits: Failed, Error",
            "api/panics/a_test.go > TestOuter > inner: Failed, Error",
            "api/setup/a_test.go: Failed, Setup",
            "api/typo/b_test.go: Failed, Load",
            "api/lost/a_test.go: Failed, Load",
        ]
    );
    assert_eq!(message(&all.cases, "rounds_up"), "Total(1) = 2, want 3");
    assert_eq!(message(&all.cases, "inner"), "panic: no stock");
    assert!(message(&all.cases, "api/setup/a_test.go").contains("no database"));
    assert!(message(&all.cases, "api/typo/b_test.go").ends_with("undefined: missing"));
    assert!(all.cut_short.unwrap().contains("example.com/shop/panics stopped early"));
    assert!(all.coverage.is_empty());

    workspace.remove("api/lost").unwrap();
    let files = ["api/cart/cart_test.go".to_owned(), "api/lost/a_test.go".to_owned()];
    let picked = suite.run(&workspace, Pick::Files(&files), true).unwrap();
    assert_eq!(outcomes(&picked.cases), outcomes(&all.cases[..4]));
    let hits = Vec::from_iter(picked.coverage["api/cart/cart.go"].clone());
    assert_eq!(hits, [(3, 1), (4, 1), (6, 0), (8, 1)]);

    workspace.write("api/cart/cart.go", CART.replace("+ 1", "+ 2").as_bytes()).unwrap();
    let again = suite.run(&workspace, Pick::Tests(&[all.cases[3].id.clone()]), false).unwrap();
    assert_eq!(
        outcomes(&again.cases)[1..],
        ["api/cart/cart_test.go > TestTable > rounds_up: Passed"]
    );
}
