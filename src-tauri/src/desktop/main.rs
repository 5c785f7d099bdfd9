//! The desktop window: a thin shell around the app's commands.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod notices;
mod watchdog;
mod window;

use std::process::ExitCode;

use clap::Parser;
use localdost_app::App;
use localdost_domain::{Error, Result, steady_id};
use tauri::{Wry, plugin::TauriPlugin};
use tauri_plugin_window_state::StateFlags;

/// Not the position, as its screen may be gone.
const SIZE: StateFlags = StateFlags::SIZE.union(StateFlags::MAXIMIZED);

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
    fn route(&self) -> Option<String> {
        match &self.run {
            Some(id) => {
                let escaped: String = id.bytes().map(|byte| format!("%{byte:02X}")).collect();
                Some(format!("/runs/{escaped}"))
            }
            None => self.demo.then(|| "/demo".to_owned()),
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
        .plugin(single_instance())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(SIZE).build())
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![
            commands::dispatch,
            commands::pick_folder,
            commands::reveal_artifact,
            commands::save_file
        ])
        .build(tauri::generate_context!())
        .map_err(no_window)?;
    window::open(shell.handle(), args.route().as_deref().unwrap_or("/")).map_err(no_window)?;
    watchdog::watch(shell.handle().clone());
    shell.run(|_, event| {
        if let tauri::RunEvent::Exit = event {
            commands::close();
        }
    });
    Ok(())
}

/// A second start brings the first window forward. On Linux, each data directory has its own.
fn single_instance() -> TauriPlugin<Wry> {
    let data_dir = App::data_dir().unwrap_or_default();
    tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("dev.localdost.{}", steady_id("desktop", &[&data_dir.to_string_lossy()])))
        .callback(|shell, args, _| {
            let route = Args::try_parse_from(args).ok().and_then(|it| it.route());
            if let Err(error) = window::show_again(shell, route.as_deref()) {
                commands::log(&format!("The window could not be brought forward: {error}."));
            }
        })
        .build()
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    Error::system(
        format!("The window cannot open: {cause}."),
        "Start it from a desktop session, or run `localdost review` in this terminal.",
    )
}
