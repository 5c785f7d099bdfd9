//! The review of one change
