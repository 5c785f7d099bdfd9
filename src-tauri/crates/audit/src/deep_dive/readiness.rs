//! Which commit is audited, and what a person must confirm first.

use localdost_domain::{Error, ErrorKind, words::count};
use localdost_repo::{Fetch, Repo};

use crate::session::{ABORT, Ask, Halt, Session};

const FETCHED: &str = "fetched.git";

/// The commit, and the scratch clone that holds it if the user's does not.
pub(super) fn check(session: &Session<'_>) -> Result<(Option<Repo>, String), Halt> {
    let options = &session.order.deep_dive;
    // As the clone was when the audit began, so that a resume asks the same.
    let (dirty, current, default): (usize, Option<String>, Option<String>) =
        session.journal.once(&["readiness"], || {
            let info = session.repo.info()?;
            let dirty = if info.bare { 0 } else { session.repo.worktree(None)?.change.files.len() };
            Ok::<_, Error>((dirty, info.current_branch, info.default_branch))
        })?;
    if dirty > 0 {
        let left_out = format!("Uncommitted changes to {} are not audited.", count(dirty, "file"));
        if !options.allow_dirty {
            confirm(
                session,
                "dirty",
                "The clone has uncommitted changes. Go on without them?",
                &left_out,
            )?;
        }
        session.note(left_out);
    }
    if !options.update_main {
        return Ok((None, session.head.clone()));
    }
    let Some(default) = default else {
        let hint = "Leave out --update-main, and name a commit with --head.";
        return Err(Error::bad_input("This clone has no default branch to update.", hint).into());
    };
    let name = default.strip_prefix("origin/").unwrap_or(&default);
    if current.as_deref() != Some(name) {
        let detail = format!(
            "The clone is on {}, and stays there.",
            current.as_deref().unwrap_or("no branch")
        );
        confirm(session, "switch", &format!("Audit {name} instead of your branch?"), &detail)?;
    }
    let (own, fetched): (String, Result<(String, bool), String>) =
        session.journal.once(&["fetch"], || {
            let own = session.repo.commit(name).or_else(|_| session.repo.commit(&default))?.0;
            match fetch(session, name, &own) {
                Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
                fetched => Ok((own, fetched.map_err(|it| it.message))),
            }
        })?;
    let (repo, commit) = match fetched {
        Ok((commit, is_fast_forward)) => {
            if !is_fast_forward {
                let detail = format!(
                    "Your {name} has commits that the origin's lacks. They are not audited."
                );
                confirm(
                    session,
                    "diverged",
                    &format!("{name} cannot be fast-forwarded. Audit the origin's?"),
                    &detail,
                )?;
            }
            (Some(Repo::open(&session.private.path(FETCHED))?), commit)
        }
        Err(why) => {
            confirm(
                session,
                "fetch",
                &format!("{name} could not be updated. Audit it as your clone has it?"),
                &why,
            )?;
            (None, own)
        }
    };
    session.audit().summary.head.clone_from(&commit);
    Ok((repo, commit))
}

/// The origin's commit, and whether `own` leads up to it.
fn fetch(session: &Session<'_>, branch: &str, own: &str) -> Result<(String, bool), Error> {
    let url = session.repo.origin_url();
    let url =
        url.ok_or_else(|| Error::bad_input("The clone has no remote named origin.", "Add one."))?;
    let name = format!("refs/heads/{branch}");
    let wanted = Fetch { url, token: None, refs: vec![name.clone()] };
    let fetched =
        Repo::fetch(&session.private.path(FETCHED), wanted, || session.host.is_cancelled())?;
    // The scratch clone has that branch's history and nothing else.
    Ok((fetched.commit(&name)?.0, fetched.commit_id(own).is_some()))
}

/// No choice is recommended, so not even `--yes` goes on by itself.
fn confirm(session: &Session<'_>, kind: &str, question: &str, detail: &str) -> Result<(), Halt> {
    let choices =
        &[["proceed", "Go on", "The audit goes on, and your clone stays as it is."], ABORT];
    let details = vec![detail.to_owned()];
    let answer = session.pause(Ask {
        kind,
        question,
        details,
        choices,
        recommended: None,
        note_label: None,
    })?;
    match answer.choice == ABORT[0] {
        true => Err(Halt::Aborted(format!("It was aborted, and no reviewer ran. {detail}"))),
        false => Ok(()),
    }
}
