//! The user's logins for private modules and git dependencies.

use std::fs;

use crate::{Result, Workspace};

/// Puts them in the home folder of a download's workspace, which no cache entry keeps.
///
/// A change chooses which hosts are asked, so only logins that are tied to a host are passed on.
pub(super) fn lend_logins(workspace: &Workspace<'_>) -> Result<()> {
    let machine = workspace.lab.machine;
    let Some(home) = machine.home() else { return Ok(()) };
    let put = |name, text: &str| workspace.write(workspace.home().join(name), text.as_bytes());
    let netrc = machine.variable("NETRC").map_or_else(|| home.join(".netrc"), Into::into);
    if let Ok(text) = fs::read_to_string(netrc) {
        let words = text.split_inclusive(char::is_whitespace);
        put(".netrc", &words.take_while(|it| it.trim() != "default").collect::<String>())?;
    }
    let mut config = String::new();
    if let Ok(text) = fs::read_to_string(home.join(".git-credentials")) {
        put(".git-credentials", &text)?;
        config.push_str("[credential]\nhelper = store\n");
    }
    let question = ["config", "--global", "--includes", "--get-regexp", r"^url\..*\.insteadof$"];
    let rewrites = machine.on_path("git").and_then(|git| machine.ask(&git, &question));
    for line in rewrites.unwrap_or_default().lines() {
        if let Some((to, from)) =
            line.strip_prefix("url.").and_then(|it| it.split_once(".insteadof "))
        {
            config.push_str(&format!("[url {to:?}]\ninsteadOf = {from:?}\n"));
        }
    }
    put(".gitconfig", &config)
}
