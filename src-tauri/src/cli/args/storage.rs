//! The flags of `localdost storage`.

use clap::Args;

use super::Printing;

#[derive(Args)]
pub struct StorageArgs {
    /// Prune files after this many days, from 1 to 3650
    #[arg(long, value_name = "DAYS")]
    pub keep_days: Option<u32>,
    /// Never prune
    #[arg(long, conflicts_with = "keep_days")]
    pub keep_all: bool,
    /// Prune now, and not only once a day
    #[arg(long)]
    pub prune: bool,
    #[command(flatten)]
    pub printing: Printing,
}
