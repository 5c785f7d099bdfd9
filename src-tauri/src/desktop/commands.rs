//! All that the page can ask of its host.

use std::{fs, path::Path, sync::OnceLock};

use localdost_app::{App, api::ArtifactRef};
use localdost_domain::{Actor, Error, Result};
use localdost_secrets::Masked;
use serde_json::Value;
use tauri::{WebviewWindow, async_runtime::spawn_blocking};
use tauri_plugin_dialog::DialogExt;

static APP: OnceLock<App> = OnceLock::new();

/// Opened by the first command. If that fails, the window shows why, and the next one tries again.
fn app() -> Result<&'static App> {
    match APP.get() {
        Some(app) => Ok(app),
        None => App::open().map(|app| {
            APP.get_or_init(|| {
                let app = app.with_login_shell().as_actor(Actor::Window);
                app.log_panics();
                app.watch_dots();
                crate::notices::show_from_now_on(app.clone());
                app
            })
        }),
    }
}

pub fn log(line: &str) {
    match app() {
        Ok(app) => app.log_line(line),
        Err(_) => eprintln!("{line}"),
    }
}

/// Ends the runs that this window started.
pub fn close() {
    APP.get().inspect(|app| app.close());
}

/// Carries every command of the app.
#[tauri::command]
pub async fn dispatch(name: String, input: Value) -> Result<Masked<Value>> {
    crate::watchdog::page_has_started();
    off_the_ui_thread(move || app()?.dispatch(&name, input)).await?
}

/// `None` when the user cancels.
#[tauri::command]
pub async fn pick_folder(window: WebviewWindow) -> Result<Option<String>> {
    let mut dialog = window.dialog().file().set_parent(&window).set_title("Choose a git repo");
    // GTK would open on Recent, which lists no folders and refuses a typed path.
    if let Some(home) = std::env::home_dir() {
        dialog = dialog.set_directory(home);
    }
    let folder = off_the_ui_thread(move || dialog.blocking_pick_folder()).await?;
    Ok(folder.map(|folder| folder.to_string()))
}

/// `false` when the user cancels. The page only suggests a name: the user chooses the place.
#[tauri::command]
pub async fn save_file(window: WebviewWindow, file_name: String, text: String) -> Result<bool> {
    let name = Path::new(&file_name).file_name().unwrap_or_default().to_string_lossy();
    let mut dialog = window.dialog().file().set_parent(&window).set_title("Save a file");
    dialog = dialog.set_file_name(name);
    if let Some(home) = std::env::home_dir() {
        dialog = dialog.set_directory(home);
    }
    off_the_ui_thread(move || {
        let Some(path) = dialog.blocking_save_file().and_then(|it| it.into_path().ok()) else {
            return Ok(false);
        };
        fs::write(&path, text).map(|()| true).map_err(|error| {
            Error::system(
                format!("{} could not be written: {error}.", path.display()),
                "Save it in another folder.",
            )
        })
    })
    .await?
}

/// Selects the file in the system's file manager. A test wrote it, so it is never opened.
#[tauri::command]
pub async fn reveal_artifact(artifact: ArtifactRef) -> Result<()> {
    off_the_ui_thread(move || {
        let path = app()?.artifact_path(&artifact)?;
        tauri_plugin_opener::reveal_item_in_dir(&path).map_err(|_| {
            Error::system("No file manager answered.", format!("The file is {}.", path.display()))
        })
    })
    .await?
}

async fn off_the_ui_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    spawn_blocking(work).await.map_err(|cause| {
        Error::system(
            format!("The command stopped before it finished: {cause}."),
            "Try again. If it stops again, report it as a bug in localdost.",
        )
    })
}
