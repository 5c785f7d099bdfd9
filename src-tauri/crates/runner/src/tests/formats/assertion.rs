use proptest::prelude::*;

use crate::formats::assertion::values;

/// `EXP` stands for the expected value, and `ACT` for the actual one.
const WORDINGS: [&str; 21] = [
    "org.opentest4j.AssertionFailedError: total ==> expected: <EXP> but was: <ACT>\n\tat Cart",
    "expected [EXP] but found [ACT]",
    "\nexpected: EXP\n but was: ACT",
    "Expecting actual:\n  ACT\nto be equal to:\n  EXP\n",
    "Expected: is EXP\n     but: was ACT",
    "assert ACT == EXP\n +  where ACT = total()",
    "def test():\n>   assert total == wanted\nE   assert ACT == EXP",
    "AssertionError: ACT != EXP : a remark",
    "expect(received).toBe(expected)\n\nExpected: \x1b[32mEXP\x1b[39m\nReceived: ACT",
    "expected ACT to be EXP // Object.is equality",
    "AssertionError: expected ACT to deeply equal EXP",
    "Expected values to be strictly equal:\n\nACT !== EXP\n",
    "Expected values to be strictly equal:\n+ actual - expected\n\n+ ACT\n- EXP\n    ^",
    "assertion `left == right` failed: a remark\n  left: ACT\n right: EXP",
    "assertion failed: `(left == right)`\n  left: `ACT`,\n right: `EXP`', src/lib.rs:1:1",
    "\tError:      \tNot equal: \n\t            \texpected: EXP\n\t            \tactual  : ACT",
    "cart_test.go:9: got ACT, want EXP",
    "expected EXP but got ACT",
    "Total() = ACT; want EXP",
    "\n       expected: EXP\n            got: ACT\n\n       (compared using ==)",
    "Failed asserting that ACT matches expected EXP.",
];

#[test]
fn gives_nothing_where_the_text_names_no_two_values() {
    for message in [
        "assert 1 != 1",
        "assert 1 == 2 == 3",
        "assert None is not None",
        "def test():\n    assert total == wanted\nE   TypeError",
        "assertion `left != right` failed\n  left: 1\n right: 1",
        "Expected: not 2\nReceived: 2",
        "expected 2 to be above 3",
        "expected { a: 1 } to not deeply equal { a: 1 }",
        "- Expected  - 1\n+ Received  + 1\n\n@@ -9,3 +9,3 @@\n-   1,\n+   2,",
        "the expected file was missing",
    ] {
        assert_eq!(values(message), None, "{message}");
    }
}

#[test]
fn an_operator_inside_a_value_is_part_of_it() {
    assert_eq!(values("assert 'a == b' == ['c']"), Some(("['c']".into(), "'a == b'".into())));
}

proptest! {
    #[test]
    fn each_wording_gives_both_values_the_right_way_round(
        expected in "[1-4][0-9.]{0,4}[0-9]|'[a-cé ]{1,6}'",
        actual in "-?[5-9]{1,5}|\\[\"[x-z]{1,6}\", 2\\]",
    ) {
        for wording in WORDINGS {
            let message = wording.replace("EXP", &expected).replace("ACT", &actual);
            prop_assert_eq!(values(&message), Some((expected.clone(), actual.clone())), "{}", message);
        }
    }
}
