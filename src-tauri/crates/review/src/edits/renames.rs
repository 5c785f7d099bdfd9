//! Finds variables and functions that only got a new name.

use std::collections::{HashMap, HashSet};

use localdost_domain::{FileClass, Side};

use super::{
    EditedFile,
    compare::{Pair, blocks, is_comparable},
    tokens::Token,
};
use crate::pattern::identifiers;

/// Old name to new name. The old one is gone from the file, the new one was not in it, the
/// change declares it, and it is no field: other code and stored data know those by name.
pub(super) fn renamed_names<'a>(file: &'a EditedFile<'_>) -> HashMap<&'a str, &'a str> {
    if !matches!(file.class, FileClass::Source | FileClass::Ui | FileClass::Test) {
        return HashMap::new();
    }
    let mut renames = HashMap::new();
    let (mut declared, mut refused) = (HashSet::new(), HashSet::new());
    for block in file.change.hunks.iter().filter(|hunk| is_comparable(hunk)).flat_map(blocks) {
        let pair = Pair::new(file, block, &HashMap::new());
        let (old, new) = (pair.tokens(Side::Old), pair.tokens(Side::New));
        if old.len() != new.len() {
            continue;
        }
        for at in (0..old.len()).filter(|at| old[*at] != new[*at] && old[*at].is_name()) {
            let is_steady = *renames.entry(old[at].text).or_insert(new[at].text) == new[at].text;
            if !is_steady || !new[at].is_name() || is_field(new, at) || old[at].is(HANDLERS) {
                refused.insert(old[at].text);
            } else if is_declared(new, at) {
                declared.insert(old[at].text);
            }
        }
    }
    renames.retain(|old, _| declared.contains(old) && !refused.contains(old));
    if !renames.is_empty() {
        let [old_names, new_names]: [HashSet<&str>; 2] =
            [&file.old, &file.new].map(|version| identifiers(version.code()).collect());
        renames.retain(|old, new| !new_names.contains(old) && !old_names.contains(new));
    }
    renames
}

fn is_field(tokens: &[Token<'_>], at: usize) -> bool {
    let before = |list| at > 0 && tokens[at - 1].is(list);
    let after = |list| tokens.get(at + 1).is_some_and(|next| next.is(list));
    let is_model_field = after("=") && tokens.get(at + 2).is_some_and(|it| it.is(MODEL_MODULES));
    before(". -> ?.")
        || (before("{ ,") && after("} :"))
        || (before("{") && after(","))
        || is_model_field
}

/// Frameworks choose a function of such a name by the request's method.
const HANDLERS: &str = "GET POST PUT PATCH DELETE get post put patch delete";
const MODEL_MODULES: &str = "models serializers fields forms db Column Field mapped_column";

fn is_declared(tokens: &[Token<'_>], at: usize) -> bool {
    let line = tokens[at].line;
    let before = tokens[..at].iter().rev().take_while(|token| token.line == line);
    let is_default = before.clone().take_while(|token| !token.is(",")).any(|token| token.is("="));
    let count = |brackets| before.clone().filter(|token| token.is(brackets)).count();
    let is_in_type = count("( [") > count(") ]") + 1;
    let is_in_signature =
        !is_default && !is_in_type && before.clone().any(|it| it.is("def function fn func"));
    let is_assigned = before.clone().all(|token| token.is_name())
        && tokens.get(at + 1).is_some_and(|next| next.is("= :="));
    is_in_signature || is_assigned || before.take(1).any(|token| token.is("const let var for"))
}
