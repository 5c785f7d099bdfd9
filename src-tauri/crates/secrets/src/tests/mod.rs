mod finding;
mod masking;
mod places;

/// Text that looks random. Remembered values are shared by all tests, so those use other text.
fn random(length: usize) -> String {
    "aB3dE6gH9jKm".chars().cycle().take(length).collect()
}
