//! Builds the UI, then lets Tauri embed it. The CLI alone needs neither.

fn main() {
    println!("cargo::rerun-if-changed=src-tauri/build.rs");
    #[cfg(feature = "desktop")]
    match ui::build() {
        Ok(()) => tauri_build::build(),
        Err(problem) => println!("cargo::error={problem}"),
    }
}

#[cfg(feature = "desktop")]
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
            Err(error) => Err(format!(
                "The window needs Node.js and npm to build, and npm did not start: {error}. \
                 Run scripts/run, or build the CLI alone with --no-default-features."
            )),
        }
    }
}
