//! A title and a description for a change, from its commit messages.

use git2::{Commit, Oid, Repository, Sort};
use localdost_domain::{
    Result,
    words::{capitalize, shorten},
};
use localdost_secrets::mask;

use crate::{decode, errors::unreadable_clone};

const MAX_TITLE_CHARS: usize = 200;
const MAX_DESCRIPTION_CHARS: usize = 8000;
const MAX_MESSAGES: usize = 200;

/// The messages of the commits after `base`, oldest first. Merges count only if there is no other.
pub(crate) fn messages(git: &Repository, base: Oid, head: Oid) -> Result<Vec<String>> {
    let message = |commit: &Commit| decode(commit.message_bytes()).unwrap_or_default();
    let walk = || {
        let mut walk = git.revwalk()?;
        walk.set_sorting(Sort::TOPOLOGICAL | Sort::REVERSE)?;
        walk.push(head)?;
        walk.hide(base)?;
        let (mut messages, mut last_merge) = (Vec::new(), None);
        for id in walk {
            let commit = git.find_commit(id?)?;
            if commit.parent_count() > 1 {
                last_merge = Some(message(&commit));
            } else if messages.len() < MAX_MESSAGES {
                messages.push(message(&commit));
            } else {
                break;
            }
        }
        Ok(if messages.is_empty() { Vec::from_iter(last_merge) } else { messages })
    };
    walk().map_err(unreadable_clone)
}

/// The only commit's subject. For several, the branch's name in words, or else the first subject.
pub(crate) fn title(messages: &[String], branch: Option<&str>) -> Option<String> {
    let from_branch = branch.filter(|_| messages.len() > 1).and_then(in_words);
    let subjects = messages.iter().filter_map(|message| message.trim().lines().next());
    let title = from_branch.or_else(|| subjects.map(|it| mask(it).into_inner()).next())?;
    Some(shorten(title.trim(), MAX_TITLE_CHARS))
}

pub(crate) fn description(messages: &[String]) -> String {
    let messages: Vec<&str> = messages.iter().map(|message| message.trim()).collect();
    shorten(messages.join("\n\n").trim(), MAX_DESCRIPTION_CHARS)
}

/// `feature/SHOP-12-saved_cards` is `SHOP-12 saved cards`.
fn in_words(branch: &str) -> Option<String> {
    let branch = mask(branch);
    let mut words = String::new();
    for word in branch.rsplit('/').next()?.split(['-', '_']).filter(|word| !word.is_empty()) {
        let is_ticket = words.ends_with(char::is_uppercase) && word.starts_with(char::is_numeric);
        if !words.is_empty() {
            words.push(if is_ticket { '-' } else { ' ' });
        }
        words.push_str(word);
    }
    (words.chars().filter(|c| c.is_alphabetic()).count() > 1).then(|| capitalize(&words))
}
