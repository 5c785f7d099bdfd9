//! Reads the two values out of the text of a failed assertion.

use std::sync::LazyLock;

use regex::Regex;

/// Each names the expected value `e` and the actual one `a`. The first that matches is used.
const WORDINGS: [&str; 16] = [
    // JUnit, TestNG
    r"(?s)[Ee]xpected: ?<(?<e>.*?)>\.? (?:but was|Actual): ?<(?<a>.*?)>(?:\. |\.?(?:\n|$))",
    r"expected \[(?<e>.*)\] but found \[(?<a>.*)\]",
    // AssertJ
    r"(?m)Expecting(?: actual)?:\n\s*(?<a>.+)\n\s*to be equal to:\n\s*(?<e>.+)$",
    // Jest, Playwright, AssertJ, Hamcrest, testify, RSpec, NUnit, xUnit, Minitest
    r"(?mi)^\s*(?:\S+: )?(?:expected|want)(?: string| value| length)? *: +(?:is )?(?<e>.+)\n\s*(?:received(?: string| value| length)? *:|actual *:|got *:|but was:|but: was) +(?<a>.+)$",
    r"(?mi)^\s*(?:\S+: )?(?:got|actual) *: +(?<a>.+?),?\n\s*(?:want|expected) *: +(?<e>.+?),?$",
    // Rust, before and since 1.73
    r"(?m)`\(left == right\)`\n\s*left: `(?<a>.*)`,\n\s*right: `(?<e>.*?)`(?:$|[:'])",
    r"(?m)`left == right` failed.*\n\s*left: (?<a>.*)\n\s*right: (?<e>.*)$",
    // node:assert
    r"(?m)Expected values to be strictly (?:deep-)?equal:\s*(?<a>.+) !== (?<e>.+)$",
    // PHPUnit
    r"(?m)Failed asserting that (?:actual size )?(?<a>.+) (?:matches expected(?: size)?|is identical to) (?<e>.+)\.$",
    r"(?m)Failed asserting that (?<a>.+) is (?<e>true|false|null)\.$",
    // Vitest, chai, Jasmine
    r"(?m)\bexpected (?<a>.+) to be (?<e>.+) // Object\.is equality$",
    r"(?m)\bexpected (?<a>.+) to (?:deeply |strictly )?equal (?<e>.+)$",
    r"(?m)\bExpected (?<a>.+) to (?:equal|be) (?<e>[-\d'\[].*|true|false|null)\.$",
    // Go's habits
    r"(?mi)\b(?:want|wanted|expected)(?:[:=] ?| )(?<e>\S.*?)(?:[,;] (?:but )?| but | )got(?:[:=] ?| )(?<a>.+)$",
    r"(?mi)\bgot(?:[:=] ?| )(?<a>.+?)(?:[,;] (?:but )?| but | )(?:want|wanted|expected)(?:[:=] ?| )(?<e>.+)$",
    r"(?m) = (?<a>.+?)[,;] (?:want|expected):? (?<e>.+)$",
];

/// The expected value and the actual one, as the tool printed them.
///
/// Python and Rust do not say which is which. There the left one counts as the actual value, as
/// their manuals write it.
pub fn values(message: &str) -> Option<(String, String)> {
    static PATTERNS: LazyLock<[Regex; WORDINGS.len()]> =
        LazyLock::new(|| WORDINGS.map(|it| Regex::new(it).expect("a valid pattern")));
    let message = super::printable(message);
    // node:test prints an error twice, and only the second time in its plain form.
    let message = message.find("cause: AssertionError").map_or(&*message, |at| &message[at..]);
    let worded = || {
        let found = PATTERNS.iter().find_map(|pattern| pattern.captures(message))?;
        Some((found["e"].trim().to_owned(), found["a"].trim().to_owned()))
    };
    let is_negated = |(expected, actual): &(String, String)| {
        expected == actual || expected.starts_with("not ") || actual.ends_with(" not")
    };
    compared(message).or_else(|| from_diff(message)).or_else(worded).filter(|it| !is_negated(it))
}

/// pytest's `assert 2 == 1`, unittest's `2 != 1` and the `2 == 1` of node:assert.
fn compared(message: &str) -> Option<(String, String)> {
    message.lines().find_map(|line| {
        let line = line.strip_prefix("E ").unwrap_or(line).trim();
        let thrown = line.strip_prefix("AssertionError: ");
        let (actual, expected) = if let Some(rest) = thrown.unwrap_or(line).strip_prefix("assert ")
        {
            // Further down, a traceback quotes the source, with names in place of values.
            let is_quoted = !message.trim_start().starts_with(line) && thrown.is_none();
            if is_quoted && !message.lines().any(|it| it.starts_with("E ") && it.ends_with(line)) {
                return None;
            }
            split(rest, " == ").or_else(|| split(rest, " is ").filter(|it| !it.1.contains(' ')))?
        } else if let Some(rest) = thrown {
            let rest = rest.split_once("s differ: ").map_or(rest, |(_, values)| values);
            let (actual, rest) = split(rest, " != ")?;
            (actual, split(rest, " : ").map_or(rest, |(value, _remark)| value))
        } else {
            split(line.strip_prefix("AssertionError [ERR_ASSERTION]: ")?, " == ")?
        };
        (!actual.starts_with("not ")).then(|| (expected.to_owned(), actual.to_owned()))
    })
}

/// At the only `operator` outside quotes and brackets.
fn split<'a>(text: &'a str, operator: &str) -> Option<(&'a str, &'a str)> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let mut places = Vec::new();
    for (at, c) in text.char_indices() {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, _) if depth == 0 && text[at..].starts_with(operator) => places.push(at),
            _ => {}
        }
    }
    let [at] = places[..] else { return None };
    Some((&text[..at], &text[at + operator.len()..]))
}

/// Rebuilds both values from a diff that leaves nothing out. `-` marks what was expected.
fn from_diff(message: &str) -> Option<(String, String)> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        let jest = r"- Expected.*\n *\+ Received.*\n\n";
        let node = r"\+ actual - expected\n\n";
        let phpunit = r"--- Expected\n\+\+\+ Actual\n@@ @@\n";
        Regex::new(&format!("(?m)^( *)(?:{jest}|{node}|{phpunit})")).expect("a valid pattern")
    });
    let heading = HEADING.captures(message)?;
    let lines = message[heading.get(0)?.end()..].lines();
    let lines = lines.map_while(|it| it.strip_prefix(&heading[1]));
    let (mut expected, mut actual) = (Vec::new(), Vec::new());
    for line in lines.take_while(|it| !it.is_empty() && !it.starts_with("    at ")) {
        match line.split_at_checked(1) {
            _ if line.starts_with("@@") || line.starts_with("...") => return None,
            _ if line.trim() == "^" => {}
            Some(("-", rest)) => expected.push(rest),
            Some(("+", rest)) => actual.push(rest),
            Some((" ", rest)) => {
                expected.push(rest);
                actual.push(rest);
            }
            _ => break,
        }
    }
    let margin = usize::from(!heading[0].contains("@@"));
    let join = |lines: Vec<&str>| {
        let lines: Vec<_> = lines.iter().map(|it| it.get(margin..).unwrap_or(it)).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    };
    join(expected).zip(join(actual))
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn any_message_gives_values_no_longer_than_itself(
        text in "(expected|Expected: |Received: |assert | to equal | but was| == | !== |left: |right: |got |want |[<>:,'\"é\\n+ -]){0,14}",
    ) {
        assert!(values(&text).is_none_or(|(expected, actual)| expected.len().max(actual.len()) <= text.len()));
    }
}
