use base64::{Engine, prelude::BASE64_STANDARD};
use proptest::prelude::*;
use serde_json::json;

use crate::*;

#[test]
fn a_remembered_value_is_masked_in_each_spelling() {
    let secret = "Vr4/tQ8\"n x2&Lp9é";
    assert!(remember_file("db.py", &format!("PASSWORD = '{secret}'\n")));
    for spelling in [
        secret,
        "Vr4/tQ8\\\"n x2&Lp9\\u00e9",
        "Vr4%2FtQ8%22n%20x2%26Lp9%C3%A9",
        "Vr4%2FtQ8%22n+x2%26Lp9%C3%A9",
        "Vr4/tQ8&quot;n x2&amp;Lp9é",
        "5672342f745138226e207832264c7039c3a9",
        &BASE64_STANDARD.encode(secret),
    ] {
        assert_eq!(*mask(&format!("Got <{spelling}>.")), "Got <[masked]>.", "{spelling}");
    }
    for user in ["a:", "ab:", "abc:"] {
        let masked = mask(&BASE64_STANDARD.encode(format!("{user}{secret}\n")));
        assert!(holds_mask(&masked) && masked.len() < 20, "{masked}");
    }
}

#[test]
fn a_part_of_a_remembered_value_is_masked() {
    remember("Hn5Wc82Yt6Bq1Ze7Rk3Ms9Dv4");
    assert_eq!(*mask("'Hn5Wc8...Ms9Dv4' != ''"), "'[masked]...[masked-2]' != ''");
    assert_eq!(*mask("from c82Yt6Bq1Ze7 on"), "from [masked] on");
    assert_eq!(*mask("Test: hn 5 wc 82 yt 6 bq 1 ze 7 rk 3 ms 9 dv 4."), "Test: [masked].");
    assert_eq!(*mask("Hn5Wc82Yt6Bq\n  1Ze7Rk3Ms9Dv4\nnext"), "[masked]\n\nnext");
}

#[test]
fn the_ends_of_a_remembered_value_are_masked_whatever_hides_its_middle() {
    remember("Jp4Xe93Uc7Fw2Lb8Ng5T");
    for shown in ["Jp4Xe93Uc***w2Lb8Ng5T", "Jp4Xe*****8Ng5T", "Jp4X•••Ng5T", "Jp4Xe93U~2Lb8Ng5T"]
    {
        let rest = without_mask_numbers(&mask(shown)).replace(MASK, "");
        assert!(!rest.contains(char::is_alphanumeric), "{shown} gave {rest}");
    }
}

#[test]
fn a_remembered_value_is_masked_in_a_list_of_bytes() {
    remember("Frühling2031");
    let list = |write: fn(u8) -> String, gap: &str| {
        "Frühling2031".bytes().map(write).collect::<Vec<_>>().join(gap)
    };
    let in_hex = list(|byte| format!("{byte:02x}"), " ");
    assert_eq!(*mask(&format!("<Buffer ff 3a {in_hex} 00>")), "<Buffer ff 3a [masked] 00>");
    assert_eq!(*mask(&format!("[{}]", list(|byte| byte.to_string(), ", "))), "[[masked]]");
    assert_eq!(mask(&list(|byte| byte.to_string(), ",\n+    ")).trim_end(), MASK);
    assert_eq!(*mask(&list(|byte| format!("{byte:#04X}"), ", ")), MASK);
    let other = "<Buffer 68 65 6c 6c 6f 20 79 6f 75> [70, 114, 99, 104, 108, 105, 110]";
    assert_eq!(*mask(other), other);
}

#[test]
fn a_password_with_a_space_is_masked_as_a_form_sends_it() {
    remember_file(".env", "DB_PASSWORD=\"Herbst 2031!\"\nMAIL_PASSWORD='a*b~c d9'\n");
    assert_eq!(*mask("v=Herbst+2031%21&w=a*b%7Ec+d9"), "v=[masked]&w=[masked-2]");
}

#[test]
fn an_everyday_word_is_masked_only_where_it_is_the_password() {
    remember_file("db.ini", "password = test\nsecret = checkout\npwd = postgres\n");
    remember_file("a.js", "const apiKey = 'reporting-service-8hT2wQ5z';");
    let prose = "The test of the checkout needs postgres and the reporting service.";
    assert_eq!(*mask(prose), prose);
    assert_eq!(*mask("password = test"), "password = [masked]");
    assert_eq!(*mask("'checkout' != ''"), "'[masked]' != ''");
}

#[test]
fn a_setting_is_remembered_by_its_name_its_look_or_its_parts() {
    remember_setting("MAIL_PASSWORD", "swordfish");
    remember_setting("LICENCE", "7Gk2Pw9Xs4Jd6Fy1");
    remember_setting("DATABASE_URL", "postgres://shop:tr0ub%40dor@db/shop");
    remember_setting("REGION", "europe-west1");
    assert_eq!(
        *mask("swordfish 7Gk2Pw9Xs4Jd6Fy1 tr0ub@dor europe-west1"),
        "[masked] [masked-2] [masked-3] europe-west1"
    );
}

#[test]
fn different_values_read_differently_and_equal_ones_the_same() {
    let line = |value: &str| format!("password = '{value}'");
    let early = conceal(&line("second-one-2")).into_owned();
    let masked = mask_json(&json!([line("first-one-1"), early, line("second-one-2")])).unwrap();
    assert_eq!(*masked, json!([line("[masked]"), line("[masked-2]"), line("[masked-2]")]));

    let later = mask(&format!("{} {}", line("third-one-3"), line("[masked]")));
    assert_eq!(*later, format!("{} {}", line("[masked-2]"), line("[masked]")));
}

#[test]
fn a_repo_cannot_break_a_state_an_id_or_a_path_by_calling_it_a_password() {
    remember_file("a.js", "password = 'old-failure'; secret = 'run-4471'");
    let record = |actual: &str| json!({ "blame": "old-failure", "runId": "run-4471", "repoPath": "/code/run-4471", "actual": actual });
    assert_eq!(*mask_value(record("old-failure")).unwrap(), record("[masked]"));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(256))]

    #[test]
    fn masking_twice_changes_nothing(
        words in prop::collection::vec(
            "password='[a-z]{5}[0-9]{2}'|API_TOKEN=[a-z]{8}[0-9]|https://u:[a-z]{6}@host|[a-z]{1,6}|\n",
            0..12,
        ),
    ) {
        let once = mask(&words.join(" "));
        prop_assert_eq!(&mask(&once), &once);
    }
}
