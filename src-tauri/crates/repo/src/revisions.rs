//! From the names that a person gives to commits.

use std::cmp::Reverse;

use git2::{BranchType, ErrorClass, ErrorCode, Oid, Reference, Repository};
use localdost_domain::{Error, Result};
use localdost_secrets::mask;

use crate::{
    checkout::Head,
    errors::{bad_input, unreadable_clone},
};

const USUAL_DEFAULTS: [&str; 5] = ["main", "master", "trunk", "develop", "development"];
const SHORT_ID: usize = 7;

pub(crate) struct Revision {
    pub commit: Oid,
    /// What to call it in a report.
    pub name: String,
    pub is_branch: bool,
    /// What its branch would be called in a checkout.
    local_branch: Option<String>,
}

impl Revision {
    pub fn head(&self) -> Head {
        Head { commit: self.commit, branch: self.local_branch.clone() }
    }

    /// The name of a branch that was made for one change, and so says what the change is about.
    pub fn topic(&self) -> Option<&str> {
        let is_usual = self.name.rsplit('/').next().is_some_and(|it| USUAL_DEFAULTS.contains(&it));
        (self.is_branch && !is_usual).then_some(&self.name)
    }
}

pub(crate) fn resolve(git: &Repository, given: &str) -> Result<Revision> {
    let given = given.trim();
    if given.contains("..") && !given.contains([':', '{']) {
        return Err(bad_input(
            format!("`{given}` is a range, not one revision."),
            "Give its two ends with --base and --head.",
        )
        .window_hint("Give one branch or commit in each field."));
    }
    let (object, reference) = git.revparse_ext(given).map_err(|it| unknown(git, given, it))?;
    let commit = object.peel_to_commit().map(|commit| commit.id()).map_err(|_| {
        bad_input(format!("`{given}` is not a commit."), "Give a branch, a tag or a commit id.")
    })?;
    let branch = reference.filter(|it| it.is_branch() || it.is_remote());
    let id = commit.to_string();
    let name = match (given, &branch) {
        ("HEAD" | "@", Some(branch)) => short_name(branch),
        ("HEAD" | "@", None) => id[..SHORT_ID].to_owned(),
        _ if given.eq_ignore_ascii_case(&id) => id[..SHORT_ID].to_owned(),
        _ => given.to_owned(),
    };
    let is_branch = branch.is_some() && !name.contains(['@', '~', '^']);
    let local_branch = branch.as_ref().filter(|_| is_branch).map(local_name);
    Ok(Revision { commit, name: mask(&name).into_inner(), is_branch, local_branch })
}

/// `origin/main` is `main`.
fn local_name(branch: &Reference) -> String {
    let name = short_name(branch);
    match name.split_once('/') {
        Some((_, own)) if branch.is_remote() => own.to_owned(),
        _ => name,
    }
}

pub(crate) fn resolve_default(git: &Repository) -> Result<Revision> {
    let name = default_branch(git).ok_or_else(|| {
        bad_input(
            "This clone has no default branch, such as origin/HEAD, main or master.",
            "Name the branch that the change goes into with --base.",
        )
        .window_hint("Choose the branch that the change goes into.")
    })?;
    resolve(git, &name)
}

pub(crate) fn merge_base(git: &Repository, base: &Revision, head: &Revision) -> Result<Oid> {
    git.merge_base(base.commit, head.commit).map_err(|error| {
        let both = format!("{} and {}", base.name, head.name);
        match error.code() {
            ErrorCode::NotFound if git.is_shallow() => bad_input(
                format!("This clone is shallow, and lacks the merge base of {both}."),
                "Fetch the rest of the history with `git fetch --unshallow`.",
            ),
            ErrorCode::NotFound if error.class() == ErrorClass::Merge => bad_input(
                format!("{both} have unrelated histories, so there is no merge base."),
                "Choose as --base the branch that the change started from.",
            )
            .window_hint("Compare it with the branch that it started from."),
            _ => unreadable_clone(error),
        }
    })
}

pub(crate) fn default_branch(git: &Repository) -> Option<String> {
    let find = |name: &str| Some(short_name(&git.find_reference(name).ok()?.resolve().ok()?));
    let usual = |name: &&str| {
        find(&format!("refs/heads/{name}")).or_else(|| find(&format!("refs/remotes/origin/{name}")))
    };
    find("refs/remotes/origin/HEAD")
        .or_else(|| find("refs/remotes/upstream/HEAD"))
        // Nobody works in a bare clone, so its HEAD is still the remote's default.
        .or_else(|| git.is_bare().then(|| current_branch(git))?)
        .or_else(|| USUAL_DEFAULTS.iter().find_map(usual))
}

pub(crate) fn current_branch(git: &Repository) -> Option<String> {
    git.head().ok().filter(Reference::is_branch).as_ref().map(short_name)
}

pub(crate) fn is_unborn(git: &Repository) -> bool {
    git.head().is_err_and(|error| error.code() == ErrorCode::UnbornBranch)
}

/// Local branches, then remote ones, each group with the latest commit first.
pub(crate) fn branches(git: &Repository) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for (branch, kind) in git.branches(None).map_err(unreadable_clone)?.flatten() {
        // `origin/HEAD` has no target of its own, and drops out here.
        if let Some(commit) = branch.get().target().and_then(|id| git.find_commit(id).ok()) {
            let latest_first = Reverse(commit.time().seconds());
            found.push((kind == BranchType::Remote, latest_first, short_name(branch.get())));
        }
    }
    found.sort();
    Ok(found.into_iter().map(|(.., name)| name).collect())
}

fn short_name(reference: &Reference) -> String {
    String::from_utf8_lossy(reference.shorthand_bytes()).into_owned()
}

fn unknown(git: &Repository, given: &str, error: git2::Error) -> Error {
    if error.code() == ErrorCode::Ambiguous {
        return bad_input(
            format!("`{given}` is the start of more than one id in this clone."),
            "Give more characters of the commit id.",
        );
    }
    let branches = branches(git).unwrap_or_default();
    if branches.is_empty() && is_unborn(git) {
        return bad_input(
            "This repository has no commits yet.",
            "Make a commit first, or review the uncommitted files with --worktree.",
        )
        .window_hint("Make a commit first, or review the uncommitted work.");
    }
    let hint = match nearest(&branches, given) {
        Some(near) => format!("Did you mean `{near}`?"),
        None if git.is_shallow() => {
            format!("The clone is shallow: run `git fetch --unshallow`, and fetch `{given}` too.")
        }
        None => "Check the name with `git branch --all`, or get it with `git fetch`.".to_owned(),
    };
    bad_input(format!("This clone has no branch, tag or commit named `{given}`."), hint)
}

fn nearest<'a>(branches: &'a [String], given: &str) -> Option<&'a String> {
    let given = given.to_lowercase();
    let distance = |branch: &String| {
        let branch = branch.to_lowercase();
        let tails = branch.match_indices('/').map(|(slash, _)| &branch[slash + 1..]);
        tails.chain([branch.as_str()]).map(|name| strsim::osa_distance(name, &given)).min()
    };
    let near = branches.iter().min_by_key(|branch| distance(branch));
    near.filter(|branch| distance(branch) <= Some((given.len() / 3).min(3))).or_else(|| {
        // Someone who types `master` in a repo that has `main` means that one.
        let is_usual = |name: &str| USUAL_DEFAULTS[..2].contains(&name);
        branches.iter().find(|branch| is_usual(&given) && is_usual(branch))
    })
}
