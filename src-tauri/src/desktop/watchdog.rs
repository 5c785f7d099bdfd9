//! A web view that cannot draw leaves a blank window, so the way out is told without it.

use std::{
    env,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use tauri::AppHandle;
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

const WAIT_VARIABLE: &str = "LOCALDOST_START_SECONDS";
const DEFAULT_SECONDS: u64 = 30;
const ADVICE: &str = "The page has not started. If the window stays blank, run `localdost serve` \
    and open its link in a browser. On Linux, starting localdost with \
    WEBKIT_DISABLE_DMABUF_RENDERER=1 often helps.";

static HAS_STARTED: AtomicBool = AtomicBool::new(false);

pub fn page_has_started() {
    HAS_STARTED.store(true, Relaxed);
}

pub fn watch(shell: AppHandle) {
    let seconds = env::var(WAIT_VARIABLE).ok().and_then(|it| it.parse().ok());
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(seconds.unwrap_or(DEFAULT_SECONDS)));
        if !HAS_STARTED.load(Relaxed) {
            crate::commands::log(ADVICE);
            let dialog = shell.dialog().message(ADVICE).title("The window did not start");
            dialog.kind(MessageDialogKind::Warning).show(drop);
        }
    });
}
