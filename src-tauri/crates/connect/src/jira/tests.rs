use proptest::prelude::*;
use serde_json::{Value, json};

use super::{adf, joined, wiki};

const DEFECT: &str = "### Steps\n\n1. Open \\[~admin\\] {panel}\n2. Pay `a_b*c`\n\nh1. Big\n\n\
                      ```diff\n-old {NoFormat}\n+new\n```\n\n[PR](https://git.test/pull/1)";

#[test]
fn wiki_markup_keeps_a_repos_text_as_text() {
    let expected = "h3. Steps\n\n# Open \\[\\~admin\\] \\{panel\\}\n# Pay {{a_b\\*c}}\n\n\
                    h1&#46; Big\n\n{noformat}\n-old { NoFormat}\n+new\n{noformat}\n\n\
                    [PR|https://git.test/pull/1]";
    assert_eq!(wiki::from_markdown(DEFECT), expected);
    assert!(wiki::to_text(expected).contains("Open [~admin] {panel}\n# Pay `a_b*c`"));
}

#[test]
fn a_document_reads_back_as_its_words() {
    let document = adf::from_markdown(DEFECT);
    assert_eq!(
        document["content"][1]["content"][1]["content"][0]["content"][1]["marks"],
        json!([{ "type": "code" }])
    );
    let expected = "Steps\nOpen [~admin] {panel}\nPay a_b*c\nh1. Big\n-old {NoFormat}\n+new\n\
                    PR (https://git.test/pull/1)\n";
    assert_eq!(adf::to_text(&document), expected);
}

#[test]
fn a_summary_is_one_line_that_fits() {
    assert_eq!(joined("found by\nreading", "-"), "found-by-reading");
    assert_eq!(joined(&"😀".repeat(200), " ").chars().count(), 127);
}

fn has_nothing_empty(node: &Value) -> bool {
    node["text"] != ""
        && node["content"]
            .as_array()
            .is_none_or(|it| !it.is_empty() && it.iter().all(has_nothing_empty))
}

/// A node of any shape, and the words in it.
fn any_node() -> impl Strategy<Value = (Value, String)> {
    let link = json!([{ "attrs": { "href": "https://a.test" } }, 7]);
    let leaf = ("[a-zé]{1,4}", 0..5_usize).prop_map(move |(word, shape)| match shape {
        0 => (json!({ "text": word }), word),
        1 => (json!({ "text": word, "marks": link }), word),
        2 => (json!({ "attrs": { "text": word }, "content": 7 }), word),
        3 => (json!({ "text": 7, "attrs": [] }), String::new()),
        _ => (Value::Null, String::new()),
    });
    leaf.prop_recursive(5, 30, 4, |inner| {
        prop::collection::vec(inner, 0..4).prop_map(|children| {
            let (content, words): (Vec<_>, String) = children.into_iter().unzip();
            (json!({ "content": content }), words)
        })
    })
}

proptest! {
    #[test]
    fn any_markdown_makes_a_sound_document(
        parts in prop::collection::vec("\n|\n\n|```|`|- |1\\. |# |  |\\*\\*|a|é|<b>|\\[|\\]\\(\\)|\\{noformat\\}", 0..14),
    ) {
        let markdown = parts.concat();
        let document = adf::from_markdown(&markdown);
        prop_assert!(document["content"].as_array().unwrap().iter().all(has_nothing_empty));
        let blocks = document.to_string().matches("codeBlock").count();
        let markup = wiki::from_markdown(&markdown).replace("\\{", "");
        prop_assert_eq!(markup.matches("{noformat}").count(), 2 * blocks);
    }

    #[test]
    fn any_document_keeps_its_words_in_order((node, words) in any_node()) {
        let text = adf::to_text(&node).replace(" (https://a.test)", "");
        prop_assert_eq!(text.replace('\n', ""), words);
    }

    #[test]
    fn any_wiki_markup_keeps_its_plain_words(noise in "(\\{noformat\\}|h1\\. |&#|[\\\\{}\\[\\]|*_;9é\n]){0,12}") {
        let text = wiki::to_text(&format!("Start {noise}"));
        prop_assert!(text.starts_with("Start"));
    }
}
