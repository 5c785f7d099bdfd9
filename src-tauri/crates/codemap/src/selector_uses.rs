//! What a test looks for on a page: the locator calls of each framework, and CSS selectors.

use crate::{SelectorKind, markup::attribute_kind};

type Found = Vec<(SelectorKind, String)>;

/// How a locator reads its argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Locator {
    By(SelectorKind),
    Css,
    /// The argument is a role, and the element's name is in an option.
    Role,
}

impl Locator {
    /// For a call such as `screen.getByText`, `page.get_by_text`, `By.id` or `cy.get`.
    pub fn of_call(receiver: &str, name: &str) -> Option<Self> {
        if receiver == "By" || receiver == "by" {
            return Self::of_strategy(name);
        }
        if let Some((verb, target)) = name.split_once("By").or_else(|| name.split_once("_by_")) {
            return match verb {
                "get" | "getAll" | "find" | "findAll" | "query" | "queryAll" => {
                    Self::of_query(target)
                }
                "getElement" | "getElements" | "find_element" | "find_elements" => {
                    Self::of_strategy(target)
                }
                _ => None,
            };
        }
        let starts_with = |root: &str| {
            receiver.strip_prefix(root).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let on_page = ["page", "Page", "frame"].iter().any(|end| receiver.ends_with(end));
        match name {
            "locator" | "querySelector" | "querySelectorAll" | "query_selector" | "closest"
            | "query_selector_all" | "waitForSelector" | "wait_for_selector" | "$" | "$$"
            | "$eval" | "$$eval" => Some(Self::Css),
            "contains" if starts_with("cy") => Some(Self::By(SelectorKind::Text)),
            "get" | "find" | "findAll" if starts_with("cy") || starts_with("wrapper") => {
                Some(Self::Css)
            }
            "click" | "dblclick" | "fill" | "type" | "check" | "uncheck" | "hover" | "press"
            | "selectOption" | "select_option" | "textContent" | "text_content" | "innerText"
            | "inner_text" | "isVisible" | "is_visible"
                if on_page =>
            {
                Some(Self::Css)
            }
            _ => None,
        }
    }

    /// Testing Library and Playwright.
    fn of_query(target: &str) -> Option<Self> {
        Some(Self::By(match plain(target).as_str() {
            "testid" => SelectorKind::TestId,
            "label" | "labeltext" => SelectorKind::Label,
            "placeholder" | "placeholdertext" => SelectorKind::Placeholder,
            "text" => SelectorKind::Text,
            "role" => return Some(Self::Role),
            _ => return None,
        }))
    }

    /// Selenium and the DOM.
    pub fn of_strategy(name: &str) -> Option<Self> {
        Some(Self::By(match plain(name).as_str() {
            "id" => SelectorKind::Id,
            "name" => SelectorKind::Name,
            "classname" => SelectorKind::Class,
            "linktext" | "partiallinktext" | "buttontext" => SelectorKind::Text,
            "css" | "cssselector" | "xpath" => return Some(Self::Css),
            _ => return None,
        }))
    }

    /// `value` is the argument or, for a role, the name.
    pub fn selectors(self, value: &str) -> Found {
        match self {
            Self::Css => css(value),
            Self::By(kind) => fixed(kind, value).into_iter().collect(),
            Self::Role => fixed(SelectorKind::Text, value).into_iter().collect(),
        }
    }
}

fn plain(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

fn fixed(kind: SelectorKind, value: &str) -> Option<(SelectorKind, String)> {
    let value = value.trim().trim_matches(['"', '\'']);
    (!value.is_empty() && !value.contains('*')).then(|| (kind, value.to_owned()))
}

/// The parts of a CSS selector, with Playwright's additions and XPath's attribute tests.
pub fn css(selector: &str) -> Found {
    let mut found = Vec::new();
    for part in selector.split(">>").map(str::trim) {
        match part.split_once('=').and_then(|(name, value)| Some((kind_of(name)?, value))) {
            Some((kind, value)) => {
                match value.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
                    Some((pattern, _flags)) => {
                        found.extend(plain_text(pattern).and_then(|text| fixed(kind, text)))
                    }
                    None => found.extend(fixed(kind, value)),
                }
            }
            None => css_parts(part, &mut found),
        }
    }
    found
}

/// The text of a regular expression that has nothing else.
pub fn plain_text(pattern: &str) -> Option<&str> {
    let text = pattern.trim_start_matches('^').trim_end_matches('$');
    (!text.contains(['\\', '[', '(', '|', '+', '?', '{', '.'])).then_some(text)
}

fn kind_of(name: &str) -> Option<SelectorKind> {
    match name.trim().trim_start_matches('@') {
        "text" | "text()" | "normalize-space()" => Some(SelectorKind::Text),
        name => attribute_kind(name),
    }
}

fn css_parts(mut rest: &str, found: &mut Found) {
    while let Some(at) = rest.find(['#', '.', '[', '(']) {
        let (before, mark, after) = (&rest[..at], &rest[at..=at], &rest[at + 1..]);
        let up_to = |end: char| after.split_once(end).unwrap_or((after, ""));
        rest = match mark {
            "[" => {
                let (test, rest) = up_to(']');
                if let Some((name, value)) = test.split_once('=') {
                    found.extend(kind_of(name.trim_end_matches('~')).and_then(|k| fixed(k, value)));
                }
                rest
            }
            "(" if ["text", "text-is", ":contains"].iter().any(|end| before.ends_with(end)) => {
                let (text, rest) = up_to(')');
                found.extend(fixed(SelectorKind::Text, text));
                rest
            }
            "(" => after,
            _ => {
                let rest =
                    after.trim_start_matches(|c: char| c.is_alphanumeric() || "-_*".contains(c));
                let kind = if mark == "#" { SelectorKind::Id } else { SelectorKind::Class };
                found.extend(fixed(kind, &after[..after.len() - rest.len()]));
                rest
            }
        };
    }
}
