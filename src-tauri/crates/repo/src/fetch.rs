//! Fetches into a bare clone of localdost's own. The token goes to the server and nowhere else:
//! no child process starts, and the clone stores no remote.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use git2::{
    AutotagOption, Cred, ErrorClass, ErrorCode, FetchOptions, ProxyOptions, RemoteCallbacks,
    RemoteRedirect, Repository, RepositoryInitOptions,
};
use localdost_domain::{Error, Result};

use crate::{
    Repo,
    errors::{bad_input, cause, system},
};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// Two minutes. libgit2 would wait for ever on a connection that died while the machine slept.
const MOST_SILENT_LOOKS: u32 = 480;

pub struct Fetch {
    pub url: String,
    pub token: Option<String>,
    /// Whole names, such as `refs/pull/12/head`. One that the server lacks is skipped.
    pub refs: Vec<String>,
}

impl Repo {
    /// Makes the clone if need be. An error of the kind `System` may pass by itself.
    pub fn fetch(path: &Path, fetch: Fetch, is_cancelled: impl Fn() -> bool) -> Result<Self> {
        let (alive, heard) = mpsc::channel();
        let (url, clone) = (fetch.url.clone(), path.to_owned());
        let work = thread::spawn(move || fetch.into_clone(clone, &alive));
        let mut silent = 0;
        while silent < MOST_SILENT_LOOKS {
            silent = match heard.recv_timeout(LOOK_EVERY) {
                _ if is_cancelled() => return Err(Error::cancelled()),
                Ok(()) => 0,
                Err(RecvTimeoutError::Timeout) => silent + 1,
                Err(RecvTimeoutError::Disconnected) => {
                    let ended = work.join().map_err(|_| not_fetched(&url, "the fetch stopped"))?;
                    return ended
                        .map_err(|error| explain(&url, &error))
                        .and_then(|()| Self::open(path));
                }
            };
        }
        Err(not_fetched(&url, "the server has gone silent"))
    }

    /// The id of the commit that a ref or an id names, if the clone has it.
    pub fn commit_id(&self, name: &str) -> Option<String> {
        let find =
            |git: &Repository| Some(git.revparse_single(name).ok()?.peel_to_commit().ok()?.id());
        self.objects.with_git(|git| Ok(find(git))).ok()?.map(|id| id.to_string())
    }
}

impl Fetch {
    /// It stops at its next step once nobody listens to `alive`.
    fn into_clone(self, path: PathBuf, alive: &Sender<()>) -> Result<(), git2::Error> {
        let git = Repository::open_bare(&path).or_else(|_| {
            let mut options = RepositoryInitOptions::new();
            Repository::init_opts(&path, options.bare(true).mkpath(true).external_template(false))
        })?;
        // The longest match wins, so a personal `insteadOf` cannot send the token elsewhere.
        git.config()?.set_str(&format!("url.{}.insteadOf", self.url), &self.url)?;
        let mut token = self.token;
        let mut callbacks = RemoteCallbacks::new();
        callbacks.transfer_progress(|_| alive.send(()).is_ok());
        callbacks.sideband_progress(|_| alive.send(()).is_ok());
        // Being asked twice means that it was refused.
        callbacks.credentials(move |_, _, _| match token.take() {
            Some(token) => Cred::userpass_plaintext("x-access-token", &token),
            None => {
                Err(git2::Error::new(ErrorCode::Auth, ErrorClass::Http, "it wants a valid token"))
            }
        });
        let mut options = FetchOptions::new();
        options.remote_callbacks(callbacks);
        // Over plain HTTP, a proxy would read the token.
        if self.url.starts_with("https:") {
            let mut proxy = ProxyOptions::new();
            proxy.auto();
            options.proxy_options(proxy);
        }
        options.follow_redirects(RemoteRedirect::None);
        options.download_tags(AutotagOption::None).update_fetchhead(false);
        let specs: Vec<String> = self.refs.iter().map(|name| format!("+{name}:{name}")).collect();
        git.remote_anonymous(&self.url)?.fetch(&specs, Some(&mut options), None)
    }
}

fn explain(url: &str, error: &git2::Error) -> Error {
    let cause = cause(error);
    if error.code() == ErrorCode::Auth || cause.ends_with("403") || cause.ends_with("404") {
        let hint = "Check that the connection has the permission \"Contents: read\".";
        return bad_input(format!("{url} could not be fetched: {cause}."), hint);
    }
    not_fetched(url, cause)
}

fn not_fetched(url: &str, cause: &str) -> Error {
    system(
        format!("{url} could not be fetched: {cause}."),
        "Check the network, and that the disk has room. A dot waits, and goes on by itself.",
    )
}
