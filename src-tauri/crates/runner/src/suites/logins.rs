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
        put(".netrc", &without_default(&text))?;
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

/// A netrc file less its `default` entry, which any host would be sent.
fn without_default(netrc: &str) -> String {
    let lines = netrc.split_inclusive('\n').filter(|it| !it.trim_start().starts_with('#'));
    let (mut kept, mut is_kept, mut is_value) = (String::new(), false, false);
    for word in lines.flat_map(|it| it.split_inclusive(char::is_whitespace)) {
        if !word.trim().is_empty() {
            // curl takes a keyword in any case, and in quotes.
            let key = if is_value { "" } else { word.trim().trim_matches('"') }.to_lowercase();
            is_kept = key == "machine" || is_kept && key != "default";
            is_value = ["machine", "login", "password", "account"].contains(&key.as_str());
        }
        kept.extend(is_kept.then_some(word));
    }
    kept
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn each_hosts_login_is_lent_and_the_default_one_never(
        default in "(default|DEFAULT|\"default\")[ \t\n]login me password anywhere\r?\n",
        own in "machine a\\.test login (default|machine|é)[ \n]password (default|#x|[a-z]{1,8})\r?\n",
        comment in "( ?# (the default |machine |é){0,3}\n)?",
    ) {
        let netrc = [&comment, &own, &comment, &default, &comment, &own].map(String::as_str);
        proptest::prop_assert_eq!(without_default(&netrc.concat()), own.repeat(2));
    }
}
