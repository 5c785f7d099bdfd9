use proptest::prelude::*;

use super::*;

fn all(path: &str, text: &str) -> Vec<Mutation> {
    mutations(path, text, &(1..=text.lines().count() as u32).collect())
}

fn parses(path: &str, text: &str) -> bool {
    Source::parse(path, text).is_some_and(|it| !it.tree.root_node().has_error())
}

const JS: &str = "function pay(cart, token) {
  if (token.expired) throw new Error('No: ' + 1);
  console.log(cart.size + 1);
  if (cart.isLarge) {
    logger.warn('large');
  }
  session.logIn(cart);
  const label = 'Total ' + cart.name;
  return cart.price * cart.count;
}
";

const SAMPLES: [(&str, &str); 6] = [
    ("a.ts", JS),
    (
        "a.py",
        "def pay(cart, token):\n    if token.expired:\n        raise Late(1)\n    logging.info(cart.size + 1)\n    session.logIn(cart)\n    return cart.price * cart.count\n",
    ),
    (
        "a.go",
        "package a\n\nfunc pay(cart Cart, token Token) int {\n\tif token.expired {\n\t\tpanic(1)\n\t}\n\tlog.Printf(\"%d\", cart.size+1)\n\tsession.logIn(cart)\n\treturn cart.price * cart.count\n}\n",
    ),
    (
        "a.rs",
        "fn pay(cart: Cart, token: Token) -> u32 {\n    if token.expired {\n        panic!(\"{}\", 1);\n    }\n    log::info!(\"{}\", cart.size + 1);\n    session.logIn(cart);\n    cart.price * cart.count\n}\n",
    ),
    (
        "A.java",
        "class A {\n  int pay(Cart cart, Token token) {\n    if (token.expired) {\n      throw new Late(1);\n    }\n    LOG.info(cart.size + 1);\n    session.logIn(cart);\n    return cart.price * cart.count;\n  }\n}\n",
    ),
    (
        "A.vue",
        "<p>é {{ 1 + 1 }}</p>\n<script>\nfunction pay(cart, token) {\n  if (token.expired) return;\n  session.logIn(cart);\n  return cart.price * cart.count;\n}\n</script>\n",
    ),
];

#[test]
fn each_language_gets_one_fault_a_line_and_none_in_logging_or_messages() {
    for (path, text) in SAMPLES {
        let found = all(path, text);
        let expected = [
            "the check \"token.expired\" removed",
            "the step \"session.logIn(cart)\" left out",
            "\"cart.price / cart.count\" in place of \"cart.price * cart.count\"",
        ];
        assert_eq!(found.iter().map(|it| &it.what).collect::<Vec<_>>(), expected, "{path}");
        for mutation in found {
            for edited in [mutation.apply(text), mutation.trap(text).unwrap()] {
                assert!(edited != text && parses(path, &edited), "{edited}");
            }
        }
    }
}

#[test]
fn only_the_given_lines_get_one() {
    let lines = |wanted: &[u32]| -> Vec<u32> {
        mutations("a.js", JS, &wanted.iter().copied().collect()).iter().map(|it| it.line).collect()
    };
    assert_eq!((lines(&[3, 9]), lines(&[])), (vec![9], vec![]));
    assert!(all("a.php", "<?php if ($a) { return 1; }").is_empty());
}

#[test]
fn a_removed_check_is_put_back_unless_it_only_moved() {
    let (old, removed) = (SAMPLES[1].1, BTreeSet::from([2, 3]));
    let new = old.replace("    if token.expired:\n        raise Late(1)\n", "");
    let [restored] = &restorations("a.py", [old, &new], &removed, 2)[..] else { panic!() };
    assert_eq!(restored.apply(&new), old);
    assert_eq!(restored.what, "the removed check \"token.expired\" put back");
    let moved = format!("{new}def check(token):\n    assert not token.expired\n");
    assert!(restorations("a.py", [old, &moved], &removed, 2).is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn damaged_source_gives_edits_that_apply(sample in 0..6_usize, at in 0..200_usize, junk in "[(){}é\"<\r\n :]{0,5}") {
        let (path, text) = SAMPLES[sample];
        let mut text = text.to_owned();
        text.insert_str(text.floor_char_boundary(at), &junk);
        let back = restorations(path, [&text, "x\n"], &(1..20).collect(), 2);
        prop_assert!(back.iter().all(|it| it.apply("x\n").starts_with("x\n")));
        for mutation in all(path, &text) {
            prop_assert_ne!(mutation.apply(&text), text.clone());
            prop_assert_ne!(mutation.trap(&text), Some(text.clone()));
        }
    }
}
