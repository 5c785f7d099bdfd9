//! Markdown as HTML that is safe to put in a page.

use std::sync::LazyLock;

use ammonia::{Builder, UrlRelative};
use pulldown_cmark::{Event, Parser, Tag, TagEnd, html::push_html};

use regex::Regex;

use crate::outline::GITHUB_MARKDOWN;

const TAGS: &str = "a b blockquote br code del details em h1 h2 h3 h4 h5 h6 hr i input kbd li ol \
    p pre strong sub summary sup table tbody td th thead tr ul";

static SANITIZER: LazyLock<Builder<'static>> = LazyLock::new(|| {
    let mut builder = Builder::empty();
    builder
        .add_tags(TAGS.split_ascii_whitespace())
        .generic_attributes([].into())
        .tag_attributes([].into())
        .add_tag_attributes("a", ["href"])
        .add_tag_attributes("details", ["open"])
        .add_tag_attributes("input", ["checked"])
        .add_tag_attributes("ol", ["start"])
        .add_tag_attribute_values("td", "align", ["left", "center", "right"])
        .add_tag_attribute_values("th", "align", ["left", "center", "right"])
        .add_allowed_classes("code", ["language-diff"])
        .set_tag_attribute_value("input", "type", "checkbox")
        .set_tag_attribute_value("input", "disabled", "")
        .url_schemes(["http", "https", "mailto"].into())
        .url_relative(UrlRelative::Deny);
    builder
});

/// Renders a comment as GitHub does, with no script, style, image or marker.
pub fn safe_html(markdown: &str) -> String {
    let events = Parser::new_ext(markdown, GITHUB_MARKDOWN).filter_map(|event| match event {
        // An image leaves its description behind.
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::SoftBreak => Some(Event::HardBreak),
        event => Some(event),
    });
    let mut html = String::new();
    push_html(&mut html, events);
    // A strict content security policy ignores inline styles.
    let html = html
        .replace("<th style=\"text-align: ", "<th align=\"")
        .replace("<td style=\"text-align: ", "<td align=\"");
    SANITIZER.clean(&html).to_string()
}

/// The HTML of GitHub's own renderer, held to the same tags.
pub fn safe_github_html(html: &str) -> String {
    static DIFF: LazyLock<Regex> = LazyLock::new(|| {
        let block = r#"(?s)<div class="[^"]*highlight-source-diff[^>]*>\s*<pre[^>]*>(.*?)</pre>"#;
        Regex::new(block).expect("a valid pattern")
    });
    // The page colours a diff by our own class.
    let html = DIFF.replace_all(html, r#"<div><pre><code class="language-diff">$1</code></pre>"#);
    SANITIZER.clean(&html).to_string()
}
