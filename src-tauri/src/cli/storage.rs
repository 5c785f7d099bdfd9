//! `localdost storage`.

use localdost_app::{
    App,
    api::{Keeping, Nothing},
};
use localdost_domain::{Result, words::count};

use crate::{args::StorageArgs, output};

pub fn run(
    app: &App,
    StorageArgs { keep_days, keep_all, prune, printing }: StorageArgs,
) -> Result<()> {
    if keep_all || keep_days.is_some() {
        app.set_keeping(Keeping { keep_days })?;
    }
    if prune {
        app.prune(Nothing {})?;
    }
    let storage = app.storage(Nothing {})?;
    printing.print(&storage, || {
        let sizes = [
            ("Artifacts, logs and audits", storage.run_files),
            ("Installed packages", storage.packages),
            ("Clones of GitHub repos", storage.clones),
        ];
        let rows =
            sizes.map(|(name, bytes)| [name.to_owned(), format!("{:.1} MB", bytes as f64 / 1e6)]);
        let rule = match storage.keep_days {
            Some(days) => format!("Files are pruned after {}.", count(days as usize, "day")),
            None => "Nothing is pruned.".to_owned(),
        };
        format!(
            "{}\n\n{rule} Results, drafts, decisions and fixtures always stay.",
            output::columns(rows)
        )
    })
}
