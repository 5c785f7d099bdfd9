//! Values worth trying, read off a changed line.

use localdost_domain::Side;

use crate::{
    edits::{Edit, EditedFile, Token, tokens},
    impact::names::in_words,
};

pub(crate) fn for_edit(file: &EditedFile<'_>, edit: &Edit) -> Option<String> {
    changed_number(file, edit).or_else(|| compared_values(file, edit))
}

/// When the edit swaps one number for another, both are worth trying.
fn changed_number(file: &EditedFile<'_>, edit: &Edit) -> Option<String> {
    let (own, partner) = (tokens(file.line(edit)), tokens(file.partner(edit)?));
    let mut differences = own.iter().zip(&partner).filter(|(a, b)| a != b);
    let (a, b) = differences.next().filter(|(a, b)| a.is_number() && b.is_number())?;
    let (before, now) = if edit.side == Side::New { (b, a) } else { (a, b) };
    differences.next().is_none().then(|| format!("{} before, {} now", before.text, now.text))
}

/// `cart.subtotal >= FREE_FROM` becomes `subtotal at 5000`.
fn compared_values(file: &EditedFile<'_>, edit: &Edit) -> Option<String> {
    let line = file.line(edit);
    let all = tokens(line);
    let is_comparison = |token: &Token<'_>| {
        token.is("< <= > >=") && line.code.contains(&format!(" {} ", token.text))
    };
    let at = all.iter().position(is_comparison)?;
    let left = all[..at].last().filter(|token| token.is_name())?;
    let mut right =
        all[at + 1..].iter().take_while(|it| it.is_name() || it.is_number() || it.is(". ?."));
    let right = right.by_ref().take_while(|it| !it.is("and or if else")).last()?;
    let constant =
        file.version(edit.side).assigned_to(right.text).map(|it| it.trim().trim_end_matches(';'));
    let limit = match constant.filter(|value| value.parse::<f64>().is_ok()) {
        _ if right.is_number() => right.text.to_owned(),
        Some(number) => number.to_owned(),
        None => format!("the {}", in_words(right.text)?.to_lowercase()),
    };
    Some(format!("{} at {limit}", in_words(left.text)?.to_lowercase()))
}
