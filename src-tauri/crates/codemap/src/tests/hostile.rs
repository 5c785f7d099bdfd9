use proptest::{prelude::*, sample::select};

use super::*;

const PATHS: [&str; 8] =
    ["a.js", "a.ts", "pages/a.tsx", "a.vue", "test_a.py", "a_test.go", "a.rs", "A.java"];
const TOKENS: &str = "( ) { } [ ] < > ' \" ` , ; . :: = => \n \\ é * / # @ ${ a '/a' \"/é\" it( app.get( \
    import from export function class def fn func use mod #[test] <script> </script> <Route path= \
    id= cy.get( [data- @Get( r.GET( .route( @Test";

#[test]
fn other_languages_have_no_facts() {
    assert!(!is_mapped("a.rb") && PATHS.into_iter().all(is_mapped));
    assert_eq!(parse("a.rb", "def a; end"), FileFacts::default());
}

#[test]
fn deep_nesting_does_not_overflow() {
    let nested = format!("first({}1{});\nlast();", "f(\n".repeat(1_900), ")\n".repeat(1_900));
    for path in ["a.ts", "a.py"] {
        assert_eq!(calls(&parse(path, &nested)).last(), Some(&"last"), "{path}");
    }
}

#[test]
fn nesting_that_would_exhaust_the_parser_is_skipped() {
    let (nested, flat) = ("a <\n".repeat(2_001), "class A { boolean b = a < a; }\n".repeat(2_001));
    assert_eq!(
        Files::new(&[("Flat.java", &flat), ("Nested.java", &nested)]).map().skipped(),
        ["Nested.java"]
    );
}

#[test]
fn configs_and_modules_in_a_circle_end() {
    let files = Files::new(&[
        ("tsconfig.json", r#"{ "extends": "./tsconfig.json", "references": [{ "path": "." }] }"#),
        ("package.json", "[]"),
        (
            "a.ts",
            "import 'x'; import './b'; app.use('/a', b); app.get('/', f); router.use('/b', app); app.use('/c', router)",
        ),
        ("b.ts", ""),
        ("a.rs", "mod b; use crate::x;"),
        ("b.rs", "mod a;"),
    ]);
    let map = files.map();
    assert_eq!([map.imports("a.ts"), map.imports("a.rs")], [["b.ts"], ["b.rs"]]);
}

fn soup() -> impl Strategy<Value = String> {
    let token = (select(TOKENS.split(' ').collect::<Vec<_>>()), select(vec!["", " "]));
    prop::collection::vec(token, 0..30)
        .prop_map(|tokens| tokens.into_iter().flat_map(|(token, gap)| [token, gap]).collect())
}

proptest! {
    #[test]
    fn every_range_lies_inside_the_text(text in soup()) {
        let last = text.split('\n').count() as u32;
        for path in PATHS {
            let facts = parse(path, &text);
            let ranges = (facts.symbols.iter().map(|found| (found.start_line, found.end_line)))
                .chain(facts.tests.iter().map(|found| (found.start_line, found.end_line)))
                .chain(facts.routes.iter().map(|found| (found.line, found.end_line)))
                .chain(facts.calls.iter().map(|found| (found.line, found.line)));
            for (start, end) in ranges {
                prop_assert!(1 <= start && start <= end && end <= last, "{path}: {start}-{end}");
            }
        }
    }

    #[test]
    fn selectors_are_never_blank(text in soup()) {
        let found = markup_selectors(&text).into_iter().chain(crate::selector_uses::css(&text));
        prop_assert!(found.into_iter().all(|(_, value)| !value.is_empty()));
    }

    #[test]
    fn a_fixed_route_matches_itself_under_any_prefix(prefix in "(/[a-zé]{1,4}){0,3}", path in "(/[a-zé]{1,4}){1,3}") {
        prop_assert!(route_matches(&path, &(prefix + &path)));
    }
}

proptest! {
    #[test]
    fn one_walk_finds_the_same_nearest_dependents_as_a_walk_for_each_file(
        imports in prop::collection::vec(prop::collection::vec(0..9_usize, 0..4), 9),
        (max_depth, most) in (1..5_u32, 1..5_usize),
    ) {
        let paths: Vec<String> = (0..9).map(|number| format!("{number}.js")).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        let code = |targets: &Vec<usize>| targets.iter().map(|to| format!("import './{to}';")).collect();
        let texts: Vec<String> = imports.iter().map(code).collect();
        let files = Files::new(&Vec::from_iter(paths.iter().copied().zip(texts.iter().map(String::as_str))));
        let map = files.map();
        let is_wanted = |path: &str| path >= "3";
        let nearest = map.nearest_dependents(&paths[..5], max_depth, most, is_wanted);
        for (path, found) in paths.iter().zip(nearest) {
            let mut all = map.dependents(path, max_depth);
            all.retain(|(path, _)| is_wanted(path));
            prop_assert!(found.iter().all(|dependent| all.contains(dependent)));
            let depths = |list: &[(&str, u32)]| Vec::from_iter(list.iter().take(most).map(|(_, depth)| *depth));
            prop_assert_eq!(depths(&found), depths(&all));
        }
    }
}
