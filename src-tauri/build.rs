//! Builds the UI for the window and for `localdost serve`. The CLI alone also builds without it.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src-tauri/build.rs");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let mut files = String::new();
    match ui::build() {
        Ok(()) => {
            embed(Path::new("ui/dist"), &out_dir.join("ui"), "", &mut files)?;
            #[cfg(feature = "desktop")]
            tauri_build::build();
        }
        Err(problem) if cfg!(feature = "desktop") => println!(
            "cargo::error={problem} Run scripts/run, or build the CLI alone with \
             --no-default-features."
        ),
        Err(problem) => {
            println!("cargo::rerun-if-env-changed=PATH");
            println!("cargo::warning={problem} `localdost serve` will have its API and no UI.");
        }
    }
    fs::write(out_dir.join("ui_files.rs"), format!("&[{files}]"))
}

/// Lists each file's path in an address, and its bytes, as Rust source. It takes the bytes from a
/// copy, as any other build rewrites `ui/dist`.
fn embed(folder: &Path, copies: &Path, prefix: &str, source: &mut String) -> io::Result<()> {
    fs::create_dir_all(copies)?;
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        let copy = copies.join(entry.file_name());
        if path.is_dir() {
            embed(&path, &copy, &format!("{name}/"), source)?;
        } else {
            fs::copy(&path, &copy)?;
            *source += &format!("({name:?}, include_bytes!({:?})),", copy.to_string_lossy());
        }
    }
    Ok(())
}

mod ui {
    use std::{fs, io, process::Command};

    const LOCK: &str = "ui/package-lock.json";
    /// npm writes this at the end of each install.
    const INSTALLED: &str = "ui/node_modules/.package-lock.json";
    const SOURCES: [&str; 6] =
        ["ui/src", "ui/index.html", "ui/vite.config.ts", "ui/package.json", LOCK, "icons"];

    pub fn build() -> Result<(), String> {
        for source in SOURCES {
            println!("cargo::rerun-if-changed={source}");
        }
        if !packages_are_current() {
            npm(&["ci", "--include=dev"])?;
        }
        npm(&["run", "build"])
    }

    fn packages_are_current() -> bool {
        let modified = |path| fs::metadata(path).and_then(|file| file.modified());
        matches!((modified(INSTALLED), modified(LOCK)), (Ok(installed), Ok(lock)) if installed >= lock)
    }

    fn npm(args: &[&str]) -> Result<(), String> {
        let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
        // Cargo reads this script's standard output as instructions.
        let status =
            Command::new(program).args(args).current_dir("ui").stdout(io::stderr()).status();
        match status {
            Ok(status) if status.success() => Ok(()),
            Ok(_) => Err(format!("`npm {}` failed. Run it in ui/ to see why.", args.join(" "))),
            Err(error) => {
                Err(format!("The UI needs Node.js and npm, and npm did not start: {error}."))
            }
        }
    }
}
