//! The values that SQL's `INSERT` puts into a column with a telling name.

use std::ops::Range;

use super::{
    literals::{self, list_at},
    names::Kind,
    range_of, run, skip_space,
    tables::{MOST_ROWS, kind_of_column},
    values::is_secret,
    window,
};

pub(super) const KEYWORDS: [&str; 3] = ["insert into ", "ignore into ", "replace into "];

pub(super) fn values(text: &str, hit: Range<usize>) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let Some((kinds, mut rest)) = columns(&text[hit.end..]) else { return secrets };
    for _ in 0..MOST_ROWS {
        let Some(row) = skip_space(rest).strip_prefix('(').map(list_at) else { break };
        for (item, kind) in row.items.iter().zip(&kinds) {
            if let Some(kind) = kind
                && let Some(value) = literal_in(item)
                && is_secret(value, *kind)
            {
                secrets.push(range_of(text, value));
            }
        }
        let Some(next_row) = skip_space(row.after).strip_prefix(',') else { break };
        rest = next_row;
    }
    secrets
}

/// What each column holds, and the text behind `VALUES`. `None` when no column holds a secret.
fn columns(statement: &str) -> Option<(Vec<Option<Kind>>, &str)> {
    let table = run(window(skip_space(statement)), |c| c != '(' && !c.is_whitespace());
    let columns = list_at(skip_space(&skip_space(statement)[table.len()..]).strip_prefix('(')?);
    let names = columns.items.iter().map(|name| name.trim_matches(['"', '`', '[', ']', '\\']));
    let kinds: Vec<Option<Kind>> = names.map(kind_of_column).collect();
    let (keyword, rows) = skip_space(columns.after).split_at_checked("values".len())?;
    let has_secrets = kinds.iter().any(Option::is_some);
    (has_secrets && keyword.eq_ignore_ascii_case("values")).then_some((kinds, rows))
}

/// `'value'`, `'it''s'` or `crypt('value', …)`. A query in its place holds no password.
fn literal_in(item: &str) -> Option<&str> {
    if let Some(quoted) = item.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return Some(quoted);
    }
    let first = literals::operands(item).into_iter().next()?;
    (!first.lead.contains(' ')).then_some(first.value)
}
