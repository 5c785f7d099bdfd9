//! What the commands take and give, beyond the shared types.

mod audits;
mod dots;
mod evals;
mod github;
mod inbox;
mod marks;
mod models;
mod runs;
mod storage;
mod trackers;

pub use localdost_store::{DraftQuery, RunQuery, RunStatus, Tray};

pub use self::{
    audits::*, dots::*, evals::*, github::*, inbox::*, marks::*, models::*, runs::*, storage::*,
    trackers::*,
};
