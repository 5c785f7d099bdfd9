//! The flags of `localdost github`, and those of `localdost review` for a pull request.

use clap::{Args, Subcommand};
use localdost_domain::GITHUB_COM;

use super::Printing;

#[derive(Subcommand)]
pub enum GithubCommand {
    /// List the connections
    List(Printing),
    /// Connect a server. The token or the App's key comes from a hidden prompt, or standard input
    Connect {
        #[command(flatten)]
        server: Server,
        /// Its API, if that is not where GitHub has it
        #[arg(long, value_name = "URL")]
        api_url: Option<String>,
        /// Sign in as this GitHub App, in place of a token
        #[arg(long, value_name = "ID")]
        app_id: Option<u64>,
    },
    /// Test the connection, and name each permission that it lacks
    Test {
        /// Its address, or OWNER/NAME on github.com
        repo: String,
        #[command(flatten)]
        printing: Printing,
    },
    /// Remove a connection and its secrets
    Disconnect(Server),
}

#[derive(Args)]
pub struct Server {
    #[arg(long, value_name = "URL", default_value = GITHUB_COM)]
    pub server: String,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
#[command(next_help_heading = "GitHub")]
pub struct PullArgs {
    /// Review this pull request, in a clone of localdost's own
    #[arg(long, value_name = "URL", conflicts_with_all = ["repo", "base", "head", "worktree", "diff"])]
    pub pr: Option<String>,
    /// Post the report on it, as a comment and a check
    #[arg(long, requires = "pr")]
    pub post: bool,
    /// Run its tests even if it comes from a fork
    #[arg(long, requires = "pr")]
    pub run_untrusted: bool,
}
