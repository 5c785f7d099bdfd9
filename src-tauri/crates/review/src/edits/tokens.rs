//! Code as tokens, in a form that a formatter cannot change.

use super::{lexer::Mark, syntax::Syntax, version::Line};
use crate::pattern::{among, is_name_char};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    /// A string has no quotes here, so that their style does not count.
    pub text: &'a str,
    pub is_string: bool,
    pub line: u32,
}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        // U+FFFD stands for bytes that are no UTF-8, and those of the other token may differ.
        self.text == other.text
            && self.is_string == other.is_string
            && !self.text.contains(char::REPLACEMENT_CHARACTER)
    }
}

impl Token<'_> {
    pub(crate) fn is(&self, list: &str) -> bool {
        !self.is_string && list.split(' ').any(|entry| entry == self.text)
    }

    pub(crate) fn is_name(&self) -> bool {
        !self.is_string && self.text.starts_with(|c: char| is_name_char(c) && !c.is_numeric())
    }

    pub(crate) fn is_number(&self) -> bool {
        !self.is_string && self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

const OPERATORS: [&str; 16] = [
    "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "=>", "->", ":=", "::", "+=", "-=", "??",
    "?.",
];

pub(crate) fn tokens<'a>(line: Line<'a>) -> Vec<Token<'a>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = line.text[at..].chars().next() {
        let (rest, mark) = (&line.text[at..], line.marks[at]);
        let run = |keeps: &dyn Fn(char) -> bool| {
            let mut chars = rest.char_indices();
            let end = chars.find(|(offset, c)| line.marks[at + offset] != mark || !keeps(*c));
            end.map_or(rest.len(), |(offset, _)| offset)
        };
        let length = match mark {
            Mark::Code if first.is_ascii_digit() => run(&|c| is_name_char(c) || c == '.'),
            Mark::Code if is_name_char(first) => run(&is_name_char),
            Mark::Code => {
                let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
                operator.map_or(first.len_utf8(), |operator| operator.len())
            }
            _ => run(&|_| true),
        };
        let token = |text, is_string| Token { text, is_string, line: line.number };
        match mark {
            Mark::Code if !first.is_whitespace() => found.push(token(&rest[..length], false)),
            Mark::Text => found.push(token(&rest[..length], true)),
            Mark::Quote if length == 2 => found.push(token("", true)),
            _ => {}
        }
        at += length;
    }
    found
}

/// The tokens of some lines, less what formatters and type checkers add and take away.
pub(super) fn normalized<'a>(lines: &[Line<'a>], syntax: Syntax) -> Vec<Token<'a>> {
    let of_line = |line: &Line<'a>| {
        if syntax.optional_types { without_annotations(tokens(*line)) } else { tokens(*line) }
    };
    let all: Vec<Token<'_>> = lines.iter().flat_map(of_line).filter(|it| !it.is(";")).collect();
    let is_trailing_comma = |at: usize| {
        all[at].is(",")
            && all.get(at + 1).is_none_or(|next| next.is(") ] }"))
            && !(syntax.indented && makes_a_tuple(&all[..at]))
    };
    let kept = (0..all.len()).filter(|at| !is_trailing_comma(*at)).map(|at| all[at]).collect();
    without_redundant_parentheses(kept)
}

/// Whether a comma after these is all that tells `("admin",)` from `("admin")`.
fn makes_a_tuple(before: &[Token<'_>]) -> bool {
    matches!(before, [.., lead, open, _] if open.is("(") && lead.is("= ( , : in return"))
}

fn without_redundant_parentheses(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let mut keep = vec![true; tokens.len()];
    let mut open: Vec<(usize, bool)> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.is("( [ {") {
            open.push((at, false));
        } else if let (true, Some((_, has_comma))) = (token.is(","), open.last_mut()) {
            *has_comma = true;
        } else if token.is(") ] }")
            && let Some((start, has_comma)) = open.pop()
        {
            let stands_alone = start > 0
                && tokens[start - 1].is("return = := += -= => ( , : if elif while async")
                && tokens.get(at + 1).is_none_or(|next| {
                    next.is(") ] } , : { =>") || (next.is_name() && next.line > token.line)
                });
            if token.is(")") && stands_alone && !has_comma && at > start + 1 {
                (keep[start], keep[at]) = (false, false);
            }
        }
    }
    tokens.into_iter().zip(keep).filter_map(|(token, keep)| keep.then_some(token)).collect()
}

/// Drops `: Type` and `-> Type` from a line that declares a function or a variable.
fn without_annotations(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let is_function = tokens.iter().take(4).any(|token| token.is("def function"));
    let is_variable = tokens.iter().take(2).any(|token| token.is("const let var"));
    // Frameworks act on what `Annotated` holds, such as the check of who may call.
    if !is_function && !is_variable || tokens.iter().any(|token| token.is("Annotated")) {
        return tokens;
    }
    let (mut kept, mut type_depth, mut in_signature) = (Vec::new(), None::<u32>, true);
    for token in tokens {
        type_depth = match type_depth {
            Some(depth) if token.is("[ <") => Some(depth + 1),
            Some(depth) if depth > 0 => Some(depth - u32::from(token.is("] >"))),
            Some(_) if token.is(", = ) { :") => None,
            Some(depth) => Some(depth),
            None if in_signature && token.is(": ->") && !opens_body(&kept, token) => Some(0),
            None => None,
        };
        if type_depth.is_none() {
            in_signature &= !(token.is("{ :") || (is_variable && token.is("=")));
            kept.push(token);
        }
    }
    kept
}

/// After `def name(…)` a colon opens the body, and is no annotation.
fn opens_body(before: &[Token<'_>], token: Token<'_>) -> bool {
    token.is(":")
        && before.last().is_some_and(|last| last.is(")"))
        && before.iter().take(2).any(|first| first.is("def"))
}

/// The nesting level of each statement, where indentation decides it.
pub(super) fn levels(lines: &[Line<'_>]) -> Vec<(u32, usize)> {
    let (mut indents, mut brackets, mut found) = (Vec::<usize>::new(), 0_usize, Vec::new());
    for line in lines.iter().filter(|line| !line.code.trim().is_empty()) {
        if brackets == 0 {
            let indent = line.code.len() - line.code.trim_start().len();
            indents.retain(|outer| *outer < indent);
            indents.push(indent);
            found.push((line.number, indents.len()));
        }
        brackets += line.code.matches(['(', '[', '{']).count();
        brackets = brackets.saturating_sub(line.code.matches([')', ']', '}']).count());
    }
    found
}

/// An import or a log line, which changes nothing that a user meets.
pub(super) fn is_plumbing(tokens: &[Token<'_>]) -> bool {
    const LOGGERS: &str = "console log logger logging slog tracing _logger _log";
    const PRINTERS: &str = "print println eprintln debug info warn trace";
    let tokens = match tokens {
        [owner, dot, rest @ ..] if owner.is("this self") && dot.is(". ->") => rest,
        _ => tokens,
    };
    match tokens {
        [first, second, ..] if first.is("import from use using package") => !second.is("( = . :"),
        [first, second, ..] if second.is(". ::") && among(first.text, LOGGERS) => true,
        [first, second, ..] if second.is("( !") && among(first.text, PRINTERS) => true,
        [_, _, owner, dot, ..] if dot.is(".") && among(owner.text, LOGGERS) => tokens[1].is("."),
        [.., equals, require, _, _, _] => equals.is("=") && require.is("require"),
        _ => false,
    }
}
