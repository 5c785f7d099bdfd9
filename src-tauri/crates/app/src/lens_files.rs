//! The user's own lenses: each `.md` file in the data directory's `lenses` folder.

use std::{fs, io, path::Path};

use localdost_review::LensFile;

const LARGEST_LENS: u64 = 256 * 1024;

pub(crate) fn read(data_dir: &Path) -> Vec<LensFile> {
    let entries = match fs::read_dir(data_dir.join("lenses")) {
        Ok(entries) => entries,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Vec::new(),
        Err(error) => {
            return vec![LensFile { name: "lenses".to_owned(), text: Err(error.to_string()) }];
        }
    };
    let mut files: Vec<LensFile> = (entries.flatten())
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
        .filter(|(name, _)| name.to_lowercase().ends_with(".md") && !name.starts_with('.'))
        .map(|(name, path)| LensFile { name, text: text_of(&path) })
        .collect();
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files
}

fn text_of(path: &Path) -> Result<String, String> {
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    if !metadata.is_file() || metadata.len() > LARGEST_LENS {
        return Err("it is no regular file of 256 KB or less".to_owned());
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    localdost_repo::decode(&bytes).ok_or_else(|| "it is not text".to_owned())
}
