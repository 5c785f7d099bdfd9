//! Values that are secret because of the name that they are given to.

use std::ops::Range;

use super::{
    Format, QUOTES, after_any, among,
    bare::{self, Assignment},
    line_before,
    literals::{self, Operand, string_at},
    names::{self, Kind, LONGEST_NAME},
    prose, range_of, run, skip_blanks, skip_space, tuples,
    typing::robot_cells,
    values::{is_long_random_word, is_odd_secret, is_passphrase, is_secret},
    window,
};

/// Longest first.
const OPERATORS: [&str; 13] =
    ["===", "!==", "||=", "??=", "==", "!=", ":=", "?=", "=>", "||", "??", "=", ":"];
/// The literal behind one of these is the value of the expression, or its default.
const PASS_THROUGH: [&str; 17] = [
    "||",
    "??",
    "?:",
    " or",
    "|_|",
    "unwrap_or(",
    "orElse(",
    "default=",
    "default:",
    "default(",
    "from(",
    "byte(",
    "Some(",
    " Secret(",
    "SecretStr(",
    "String(",
    "Encoder().encode(",
];
/// Calls that give their argument to the name before them, or compare the two.
const GIVING_CALLS: [&str; 5] = ["(", ".equals(", ".Equals(", ").toBe(", ").toEqual("];

/// A telling name, with the text around it.
struct Site<'a> {
    name: &'a str,
    kind: Kind,
    format: Format,
    /// The line up to the name.
    before: &'a str,
    /// All text after the name.
    after: &'a str,
}

pub(super) fn value(text: &str, hit: Range<usize>, format: Format) -> Option<Range<usize>> {
    let site = Site::around(text, hit, format)?;
    if let Some(expression) = tuples::expression_for(site.before, site.after) {
        return site.in_expression(expression).map(|value| range_of(text, value));
    }
    let forms = [
        Site::default_of_slot,
        Site::robot_variable,
        Site::assigned,
        Site::element_text,
        Site::value_field,
        Site::default_of_option,
        Site::next_argument,
        Site::call_argument,
        Site::next_word,
        Site::in_step,
        Site::in_sentence,
    ];
    forms.into_iter().find_map(|form| form(&site)).map(|value| range_of(text, value))
}

impl<'a> Site<'a> {
    fn around(text: &'a str, hit: Range<usize>, format: Format) -> Option<Self> {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
        let (head, tail) = text.as_bytes().split_at(hit.start);
        let start = hit.start - head.iter().rev().take(LONGEST_NAME).take_while(is_in_name).count();
        let end = hit.start + tail.iter().take(LONGEST_NAME).take_while(is_in_name).count();
        let name = &text[start..end];
        let kind = names::kind_of(name)?;
        let kind = if format == Format::Translations { kind.min(Kind::Token) } else { kind };
        Some(Self { name, kind, format, before: line_before(text, start), after: &text[end..] })
    }

    fn secret(&self, value: &'a str) -> Option<&'a str> {
        is_secret(value, self.kind).then_some(value)
    }

    fn odd_secret(&self, value: &'a str) -> Option<&'a str> {
        is_odd_secret(value, self.kind).then_some(value)
    }

    /// What follows the name, and the quote that closes it, if it has one.
    fn after_quote(&self) -> &'a str {
        after_any(self.after, &["\\\"", "\"", "'"]).unwrap_or(self.after)
    }

    /// `${DB_PASSWORD:-value}` and `${db.password:value}`
    fn default_of_slot(&self) -> Option<&'a str> {
        let path = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        self.before.trim_end_matches(path).strip_suffix("${")?;
        let default =
            after_any(self.after, &[":-", ":=", ":"]).filter(|rest| !rest.starts_with('?'))?;
        self.secret(run(window(default), |c| c != '}' && c != '\n').trim_matches(QUOTES))
    }

    /// Robot Framework's `${VALID PASSWORD}    value`
    fn robot_variable(&self) -> Option<&'a str> {
        let name_start = self.before.strip_prefix("${")?;
        if self.format != Format::Unknown || name_start.contains('}') {
            return None;
        }
        let rest = after_any(self.after, &["} =", "}=", "}"])?;
        self.secret(robot_cells(rest).next()?)
    }

    /// `add_argument('--password', default='value')` and `option('password', { default: 'value' })`
    fn default_of_option(&self) -> Option<&'a str> {
        let rest = self.after.strip_prefix(QUOTES)?.strip_prefix(',')?;
        let callee = self.before.strip_suffix(QUOTES)?;
        if !self.name.starts_with("--") && !callee.ends_with("option(") {
            return None;
        }
        let default = literals::arguments(rest).into_iter().find(|argument| {
            argument.lead.trim_end_matches([' ', '=', ':']).ends_with("default")
        })?;
        self.secret(default.value)
    }

    /// `password = …`, `"password": …` and `password == …`
    fn assigned(&self) -> Option<&'a str> {
        let rest =
            skip_blanks(after_any(self.after_quote(), &["]", "[]"]).unwrap_or(self.after_quote()));
        if let Some(value) = after_type(rest).and_then(|rest| self.in_expression(rest)) {
            return Some(value);
        }
        let operator = OPERATORS.into_iter().find(|operator| rest.starts_with(operator))?;
        let rest = &rest[operator.len()..];
        let assignment = Assignment {
            before: self.before,
            name: self.name,
            is_tight: self.after.starts_with(operator) && skip_blanks(rest).len() == rest.len(),
            operator,
            rest,
        };
        let is_variable = self.format == Format::Settings && bare::is_shouted(self.name);
        if is_variable
            && self.kind == Kind::Password
            && let Some(literal) = string_at(skip_blanks(rest))
            && is_passphrase(literal.value)
            && !self.before.ends_with(QUOTES)
            && !literals::is_in_text(self.before)
        {
            return Some(literal.value);
        }
        bare::value(&assignment, self.kind, self.format).or_else(|| self.in_expression(rest))
    }

    fn in_expression(&self, text: &'a str) -> Option<&'a str> {
        let start = skip_space(text);
        let is_on_next_line = text[..text.len() - start.len()].contains('\n');
        if is_on_next_line && !stands_alone(start) {
            return None;
        }
        // An object or a function has names of its own.
        if start.starts_with(['{', '[']) && !start.starts_with("[]byte") {
            return None;
        }
        let operands = literals::operands(start);
        let lookup = operands.first()?.lead.to_ascii_lowercase();
        operands.iter().enumerate().find_map(|(position, Operand { lead, value })| {
            let lead = lead.trim_end();
            let is_whole = position == 0 && lead.trim_start_matches('(').trim().is_empty();
            let is_second_argument = position == 1 && matches!(lead, "," | ") {");
            if is_whole || passes_through(lead) || (is_second_argument && lookup.contains("env")) {
                self.secret(value)
            } else if is_second_argument && (lookup.contains("get") || lookup.contains("config")) {
                self.odd_secret(value)
            } else if self.kind == Kind::Password && is_long_random_word(value) {
                self.secret(value)
            } else {
                None
            }
        })
    }

    /// `<password>value</password>` and `<entry key="password">value</entry>`
    fn element_text(&self) -> Option<&'a str> {
        let is_attribute = self.after.starts_with(QUOTES);
        let prefix = |c: char| c.is_ascii_alphanumeric() || ".:".contains(c);
        let is_tag = self.before.trim_end_matches(prefix).ends_with('<');
        if !is_tag && !is_attribute {
            return None;
        }
        let attributes = run(window(self.after), |c| !"<>\n".contains(c));
        let content = skip_space(self.after[attributes.len()..].strip_prefix('>')?);
        if let Some(data) = content.strip_prefix("<![CDATA[") {
            return self.secret(window(data).split_once("]]>")?.0.trim());
        }
        let value = run(content, |c| c != '<' && c != '\n').trim_end();
        skip_space(&content[value.len()..]).strip_prefix("</")?;
        // In a page, `<label for="password">` holds a label.
        if is_tag { self.secret(value) } else { self.odd_secret(value) }
    }

    /// The name is the value of one field, and the secret that of the next: `name: DB_PASSWORD`,
    /// then `value: …`. So it is in Kubernetes, XML settings, property lists and Terraform.
    fn value_field(&self) -> Option<&'a str> {
        let rest = skip_space(self.after_quote());
        if let Some(rest) = rest.strip_prefix("</") {
            let next_element = skip_space(&rest[window(rest).find('>')? + 1..]);
            let content = after_any(next_element, &["<string>", "<value>"])?;
            return self.secret(run(content, |c| c != '<' && c != '\n'));
        }
        let owner = self.before.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
        let owner = owner.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
        if !among(owner, "name key variable ParameterKey") {
            return None;
        }
        let rest = skip_space(after_any(rest, &[",", "{"]).unwrap_or(rest));
        let field = rest.strip_prefix(QUOTES).unwrap_or(rest);
        let after = after_any(field, &["value", "Value", "ParameterValue", "default"])?;
        Site { before: "", after, ..*self }.assigned()
    }

    /// `define('DB_PASSWORD', 'value')`, `getenv("DB_PASSWORD", "value")` and `["--password", "value"]`
    fn next_argument(&self) -> Option<&'a str> {
        let rest = self.after.strip_prefix(QUOTES)?;
        if let Some(rest) = rest.strip_prefix(')') {
            let fallback = literals::operands(rest).into_iter().next()?;
            return self.secret(fallback.value).filter(|_| passes_through(fallback.lead));
        }
        let value = string_at(skip_space(skip_blanks(rest).strip_prefix(',')?))?.value;
        if self.name.starts_with("--") {
            return self.odd_secret(value);
        }
        let callee = self.before[..self.before.rfind(QUOTES)?].trim_end();
        let is_variable = !self.name.contains(char::is_lowercase);
        // A name that starts its line is as likely to be an item of a list as an argument.
        let callee =
            if callee.is_empty() && is_variable { callee } else { callee.strip_suffix('(')? };
        let callee = callee.rsplit(' ').next()?.to_ascii_lowercase();
        if is_variable && (callee.contains("env") || callee == "define") {
            return self.secret(value);
        }
        self.odd_secret(value)
    }

    /// `setPassword("value")` and `expect(password).toBe('value')`
    fn call_argument(&self) -> Option<&'a str> {
        let is_getter =
            after_any(self.name, &["get", "Get", "read", "load", "fetch", "has"]).is_some();
        if is_getter || self.name == "pass" {
            return None;
        }
        let literal = string_at(skip_space(after_any(self.after_quote(), &GIVING_CALLS)?))?;
        skip_space(literal.after).strip_prefix(')')?;
        self.odd_secret(literal.value)
    }

    /// `--password value`, `ENV DB_PASSWORD value` and `WITH PASSWORD 'value'`
    fn next_word(&self) -> Option<&'a str> {
        let rest = skip_blanks(self.after.strip_prefix([' ', '\t'])?);
        let keyword = self.before.split_whitespace().next_back().unwrap_or_default();
        let is_flag = self.name.starts_with("--");
        let is_declared = matches!(keyword, "ENV" | "#define" | "setenv");
        if let Some(literal) = string_at(rest) {
            let is_sql = self.name == "PASSWORD" || among(keyword, "with encrypted login");
            let is_certain = is_flag || is_declared || (is_sql && rest.starts_with('\''));
            return if is_certain {
                self.secret(literal.value)
            } else {
                self.odd_secret(literal.value)
            };
        }
        let word = bare::word(rest).filter(|word| !word.starts_with(['-', '=']))?;
        let ends_line = skip_blanks(&rest[word.len()..]).chars().next().is_none_or(|c| c == '\n');
        let is_setting = self.format == Format::Settings;
        if is_declared && keyword != "#define" || (is_flag && is_setting) {
            self.secret(word)
        } else if is_flag || (is_setting && ends_line && !self.before.contains('#')) {
            self.odd_secret(word)
        } else {
            None
        }
    }

    /// `When I fill in "Password" with "value"`
    fn in_step(&self) -> Option<&'a str> {
        if self.format != Format::Unknown || self.kind != Kind::Password {
            return None;
        }
        prose::value_of_step(self.before, self.after_quote())
    }

    /// `the password is value`
    fn in_sentence(&self) -> Option<&'a str> {
        let rest = skip_blanks(self.after.strip_prefix([' ', '\t'])?);
        if self.format == Format::Code && !literals::is_in_text(self.before) {
            return None;
        }
        prose::value(rest, self.kind)
    }
}

fn passes_through(lead: &str) -> bool {
    PASS_THROUGH.iter().any(|code| lead.trim_end().ends_with(code))
}

/// What follows the `=` of a declaration with a type, such as `: Final[str] =` or Go's ` string =`.
fn after_type(text: &str) -> Option<&str> {
    let rest = match text.strip_prefix(':') {
        Some(rest) => {
            let is_in_type = |c: char| c.is_ascii_alphanumeric() || " _&'[]<>|?.:".contains(c);
            let name = run(window(rest), is_in_type);
            if name.contains(": ") || name.matches('\'').count() > 1 {
                return None;
            }
            &rest[name.len()..]
        }
        None => skip_blanks(after_any(text, &["string", "{ get; set; }", "{ get; }"])?),
    };
    rest.strip_prefix('=').filter(|rest| !rest.starts_with(['=', '>']))
}

/// Whether a line is the rest of the statement above it, and not the next entry of a map.
fn stands_alone(line: &str) -> bool {
    match string_at(line) {
        Some(literal) => {
            let is_docstring = line.starts_with("\"\"\"");
            !is_docstring && after_any(skip_blanks(literal.after), &[":", "="]).is_none()
        }
        None => {
            let first_line = run(window(line), |c| c != '\n');
            first_line.contains("env") && !first_line.contains([':', '='])
        }
    }
}
