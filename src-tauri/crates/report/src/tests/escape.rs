use proptest::prelude::*;
use pulldown_cmark::{Event, Parser, Tag};

use super::awkward_text;
use crate::{escape, outline::GITHUB_MARKDOWN, terminal_safe};

#[derive(Debug, Default)]
struct Parsed {
    /// Every event that is not text or code.
    structure: Vec<String>,
    text: String,
    outside_code: String,
}

fn parse(markdown: &str) -> Parsed {
    let mut parsed = Parsed::default();
    for event in Parser::new_ext(markdown, GITHUB_MARKDOWN) {
        match event {
            Event::Text(text) => {
                parsed.text += &text;
                parsed.outside_code += &text;
            }
            Event::Code(code) => {
                parsed.text += &code;
                parsed.outside_code.push(' ');
            }
            Event::Start(Tag::CodeBlock(_)) => parsed.structure.push("code block".into()),
            other => {
                parsed.structure.push(format!("{other:?}"));
                // The end of one cell and the start of the next make no link together.
                parsed.outside_code.push('\n');
            }
        }
    }
    parsed
}

fn without_spaces(text: &str) -> String {
    text.replace(' ', "")
}

#[test]
fn ordinary_text_is_left_as_it_is() {
    let text = "Pay $19.99 (15% off) at /cart: total_due > 0, R & D, 2.5 kg!";
    assert_eq!(escape::text(text), text);
}

#[test]
fn what_github_would_link_becomes_code() {
    assert_eq!(
        escape::text("Ask @shop/qa about #12 at https://x.test/a."),
        "Ask `@shop/qa` about `#12` at `https://x.test/a`."
    );
}

#[test]
fn control_and_bidi_characters_become_visible() {
    assert_eq!(terminal_safe("a\u{1b}[2J\r\n\u{202e}é\u{9b}"), r"a\u{1b}[2J\r\n\u{202e}é\u{9b}");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(500))]

    #[test]
    fn text_reads_back_the_same_wherever_it_stands(text in awkward_text()) {
        let line = escape::one_line(&text);
        prop_assume!(!line.is_empty());
        let escaped = escape::text(&text);
        prop_assert!(!escaped.contains("<!-- localdost:"));
        for frame in ["§", "- §", "- [ ] **§** <!-- -->\n  1. §", "| § | § |\n|-|-|\n| § | § |"] {
            let (plain, parsed) = (parse(frame), parse(&frame.replace('§', &escaped)));
            prop_assert_eq!(&parsed.structure, &plain.structure, "{}", escaped);
            let expected = plain.text.replace('§', &line);
            prop_assert_eq!(without_spaces(&parsed.text), without_spaces(&expected));
            for live in ["@team", "a@b", "#12", "://", "www.x"] {
                prop_assert!(!parsed.outside_code.contains(live), "{}", escaped);
            }
        }
    }

    #[test]
    fn code_stays_inside_its_span_or_fence(text in awkward_text()) {
        prop_assume!(!text.trim().is_empty());
        let span = parse(&format!("- {}.", escape::code(&text)));
        prop_assert_eq!(span.outside_code.trim_matches('\n'), " .");
        let fence = escape::fence("diff", text.split('\n').map(str::to_owned));
        prop_assert!(!fence.contains("<!-- localdost:"));
        let fenced = parse(&format!("{fence}\n\nAfter"));
        prop_assert_eq!(fenced.structure, parse("```\na\n```\n\nAfter").structure);
    }
}
