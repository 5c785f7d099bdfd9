use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Storage {
    /// `None` keeps all files for good.
    pub keep_days: Option<u32>,
    /// What pruning can remove, in bytes.
    pub run_files: u64,
    pub packages: u64,
    pub clones: u64,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Keeping {
    #[serde(deserialize_with = "Option::deserialize")]
    pub keep_days: Option<u32>,
}
