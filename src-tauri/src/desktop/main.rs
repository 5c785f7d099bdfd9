//! The desktop window: a thin shell around the app's commands.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod notices;
mod window;

use std::process::ExitCode;

use clap::Parser;
use localdost_domain::{Error, Result};

/// Opens the localdost window.
#[derive(Parser)]
#[command(name = "localdost-desktop", version)]
struct Args {
    /// Open on this run
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// Make the sample shop repo, review it and open its first run
    #[arg(long, conflicts_with = "run")]
    demo: bool,
}

impl Args {
    /// One of the routes in `ui/src/shell/routes.ts`.
    fn first_route(&self) -> String {
        match &self.run {
            Some(id) => {
                let escaped: String = id.bytes().map(|byte| format!("%{byte:02X}")).collect();
                format!("/runs/{escaped}")
            }
            None if self.demo => "/demo".to_owned(),
            None => "/".to_owned(),
        }
    }
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}\nhint: {}", error.message, error.hint);
            ExitCode::from(2)
        }
    }
}

fn run(args: &Args) -> Result<()> {
    // Tauri panics when GTK finds no display, so ask GTK first.
    #[cfg(target_os = "linux")]
    gtk::init().map_err(|_| no_window("there is no display to open it on"))?;

    let shell = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![
            commands::dispatch,
            commands::pick_folder,
            commands::reveal_artifact,
            commands::save_file
        ])
        .build(tauri::generate_context!())
        .map_err(no_window)?;
    window::open(shell.handle(), &args.first_route()).map_err(no_window)?;
    shell.run(|_, event| {
        if let tauri::RunEvent::Exit = event {
            commands::close();
        }
    });
    Ok(())
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    Error::system(
        format!("The window cannot open: {cause}."),
        "Start it from a desktop session, or run `localdost review` in this terminal.",
    )
}
