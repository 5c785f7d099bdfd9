//! The part of a migration that SQL cannot do, as it has to read stored runs and audits.

use localdost_domain::Result;
use localdost_store::{Ledger, Store};

use crate::{audits, inbox, marks};

/// A migration sets it.
const PENDING: &str = "upgradeIsPending";

pub(crate) fn finish(store: &Store) -> Result<()> {
    if !store.view(is_pending)? {
        return Ok(());
    }
    store.change(|ledger| {
        // Another process may have done it while this one waited.
        if is_pending(ledger)? {
            marks::anchor_old_work(ledger)?;
            audits::anchor_old_notes(ledger)?;
            inbox::close_fixed_bugs(ledger)?;
        }
        ledger.remove_setting(PENDING)
    })
}

fn is_pending(ledger: &Ledger<'_>) -> Result<bool> {
    Ok(ledger.setting(PENDING)?.unwrap_or(false))
}
