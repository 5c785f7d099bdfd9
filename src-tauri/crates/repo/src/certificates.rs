//! libgit2 parses the system's certificate bundle as it starts, which is half of a warm review.

use std::env;

const BUNDLE: &str = "SSL_CERT_FILE";

/// For a process that will not fetch.
///
/// # Safety
/// It changes the environment for a moment, so no other thread may have started.
#[expect(unsafe_code, reason = "libgit2 has no option for this")]
pub unsafe fn start_git_without_certificates() {
    let given = env::var_os(BUNDLE);
    // SAFETY: the caller has only this thread.
    unsafe {
        env::set_var(BUNDLE, "/dev/null");
        drop(git2::Config::new());
        match given {
            Some(path) => env::set_var(BUNDLE, path),
            None => env::remove_var(BUNDLE),
        }
    }
}
