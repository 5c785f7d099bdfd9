//! YAML that users write.

use serde::de::DeserializeOwned;

/// An error names its line, counted from `first_line`.
pub fn parse<T: DeserializeOwned>(text: &str, first_line: usize) -> Result<T, String> {
    // Blank lines in front make the parser's own line numbers the file's.
    let padded = "\n".repeat(first_line.saturating_sub(1)) + text;
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(&padded, options).map_err(|error| {
        let message =
            error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let message = message.lines().next().unwrap_or_default().trim_end_matches('.').to_owned();
        match error.location() {
            Some(location) if !message.contains(" line ") => {
                format!("{message} at line {}", location.line())
            }
            _ => message,
        }
    })
}
