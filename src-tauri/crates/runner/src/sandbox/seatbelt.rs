//! macOS, untried. Paths go in as parameters, so no file name can add a rule.

use std::{ffi::OsString, path::Path, process::Command};

use super::Policy;

const PROFILE: &str = include_str!("seatbelt.sb");
const NETWORK: &str = r#"(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent")
  (global-name "com.apple.SystemConfiguration.configd"))
"#;
const READ: &str = "allow file-read* file-map-executable";
const WRITE: &str = "allow file-read* file-map-executable file-write* network*";

pub(crate) fn command(policy: &Policy) -> Command {
    let mounts = policy.mounts.iter();
    let rules = (mounts.map(|it| (if it.writable { WRITE } else { READ }, &it.source)))
        .chain([(WRITE, &policy.temp)])
        .chain(policy.hidden_files.iter().map(|file| ("deny file-read-data", file)));
    let mut command = Command::new("/usr/bin/sandbox-exec");
    let mut profile = PROFILE.to_owned();
    for (index, (rule, path)) in rules.enumerate() {
        profile.push_str(&format!("({rule} (subpath (param \"PATH_{index}\")))\n"));
        command.arg("-D").arg(parameter(index, path));
    }
    if policy.network {
        profile.push_str(NETWORK);
    }
    command.arg("-p").arg(profile).arg("--");
    command
}

/// Rules match real paths only.
fn parameter(index: usize, path: &Path) -> OsString {
    let mut text = OsString::from(format!("PATH_{index}="));
    text.push(path.canonicalize().as_deref().unwrap_or(path));
    text
}
