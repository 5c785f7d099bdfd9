//! `~` in a path that no shell has read, such as one from a form.

use std::{
    env,
    path::{Path, PathBuf},
};

/// Only a first part of exactly `~` means the home folder.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.components().chain(rest.components()).collect(),
        _ => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_tilde_is_the_home_folder() {
        let home = env::home_dir().unwrap();
        assert_eq!(expand_home("~"), home);
        assert_eq!(expand_home("~/qa/defects"), home.join("qa/defects"));
        for other in ["~ann/qa", "qa/~/defects", "./~", "/~", ""] {
            assert_eq!(expand_home(other), Path::new(other));
        }
    }
}
