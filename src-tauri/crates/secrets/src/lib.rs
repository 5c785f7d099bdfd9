//! Keeps secrets out of everything that localdost stores, shows or sends.
//!
//! A review works on real text, so that masking cannot change a result. Before it starts, the
//! values in the repo, the settings and the environment are remembered, in this process's memory
//! only. Each exit then takes a [`Masked`] value, which only a [`Masker`] can make.

mod find;
mod known;
mod labels;
mod masker;
#[cfg(test)]
mod tests;

pub use self::{
    find::secrets_in_file,
    known::{
        holds_remembered_value, remember, remember_environment, remember_file, remember_setting,
        remember_text,
    },
    labels::{MASK, end_outside_label, holds_mask, start_outside_label, without_mask_numbers},
    masker::{Masked, Masker, Unmaskable, conceal, holds_secret, mask, mask_json, mask_value},
};
