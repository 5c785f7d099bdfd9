//! What a browser test types into a password field.

use std::ops::Range;

use super::{
    WINDOW, among,
    literals::{list_at, string_at},
    names, range_of, run,
    values::is_odd_secret,
    window,
};

/// Of Cypress, Playwright, Puppeteer, Selenium, Testing Library, WebdriverIO, TestCafe,
/// CodeceptJS and Capybara.
pub(super) const CALLS: [&str; 12] = [
    ".type(",
    ".fill(",
    ".fillasync(",
    "sequentially(",
    "sendkeys(",
    "send_keys(",
    ".setvalue(",
    ".addvalue(",
    ".typetext(",
    ".fillfield(",
    "fill_in(",
    "fill_in ",
];
pub(super) const ROBOT_KEYWORDS: [&str; 4] =
    ["input password", "input text", "fill text", "type text"];
pub(super) const EVENTS: [&str; 2] = ["fireevent.change(", "fireevent.input("];
/// These give back the field that they are called on.
const CHAINED_CALLS: &str = "clear click focus should and first last nth eq wait scrollIntoView";

/// `field.type('value')` and `page.fill(field, 'value')`
pub(super) fn argument(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let mut arguments = list_at(&text[hit.end..]).items;
    if text[hit.clone()].ends_with(' ') {
        // With no brackets, the call ends with the argument that it needs.
        arguments.truncate(2);
    }
    while arguments.last().is_some_and(|argument| is_option(argument)) {
        arguments.pop();
    }
    let typed = arguments.pop()?;
    let typed = string_at(typed.strip_prefix("with:").unwrap_or(typed).trim_start())?.value;
    let field = arguments.pop().unwrap_or_else(|| receiver(text, hit.start));
    let value = typed.trim_end_matches("{enter}").trim_end_matches("\\n");
    is_odd_secret(value, names::kind_of_field(field)?).then(|| range_of(text, value))
}

/// `fireEvent.change(field, { target: { value: 'value' } })`
pub(super) fn event_value(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let [field, event] = list_at(&text[hit.end..]).items[..] else { return None };
    let value = string_at(event.split_once("value:")?.1.trim_start())?.value;
    is_odd_secret(value, names::kind_of_field(field)?).then(|| range_of(text, value))
}

/// `Input Text    id=password    value`
pub(super) fn robot_argument(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let mut cells = robot_cells(&text[hit.end..]);
    let (field, value) = (cells.next()?, cells.next()?);
    let kind = names::kind_of_field(field).or_else(|| names::kind_of_field(&text[hit]))?;
    is_odd_secret(value, kind).then(|| range_of(text, value))
}

/// The cells in the rest of a line of Robot Framework. Two spaces or a tab stand before each.
pub(super) fn robot_cells(text: &str) -> impl Iterator<Item = &str> {
    let line = run(window(text), |c| c != '\n');
    let cells = line.split('\t').flat_map(|part| part.split("  "));
    let starts_cell = line.starts_with("  ") || line.starts_with('\t');
    cells.map(str::trim).filter(move |cell| starts_cell && !cell.is_empty())
}

/// `{ log: false }`, `delay=50` or `Keys.ENTER`
fn is_option(argument: &str) -> bool {
    let name = run(argument, |c| c.is_ascii_alphanumeric() || c == '_');
    argument.starts_with('{') || name == "Keys" || argument[name.len()..].starts_with('=')
}

/// The link of a chain of calls that names the field, such as `get('#password')`.
fn receiver(text: &str, call_start: usize) -> &str {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_$".contains(c);
    let mut chain = &text[text.ceil_char_boundary(call_start.saturating_sub(WINDOW))..call_start];
    if !text[call_start..].starts_with('.') {
        chain = chain.trim_end_matches(is_in_name);
    }
    loop {
        chain = chain.trim_end_matches(|c: char| c.is_whitespace() || ".?!->".contains(c));
        let callee = &chain[..last_bracket_start(chain)];
        let earlier_links = callee.trim_end_matches(is_in_name);
        if !among(&callee[earlier_links.len()..], CHAINED_CALLS) {
            return &chain[earlier_links.len()..];
        }
        chain = earlier_links;
    }
}

/// Where the bracket opens that the code ends with, or else the end of the code.
fn last_bracket_start(code: &str) -> usize {
    let mut depth = 0;
    for (offset, character) in code.char_indices().rev() {
        match character {
            ')' | ']' => depth += 1,
            '(' | '[' if depth == 1 => return offset,
            _ if depth == 0 => break,
            '(' | '[' => depth -= 1,
            _ => {}
        }
    }
    code.len()
}
