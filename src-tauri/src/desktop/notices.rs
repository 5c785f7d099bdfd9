//! Desktop notifications for a failed run and a waiting draft.

use std::{thread, time::Duration};

use localdost_app::{App, api::Notice};
use notify_rust::Notification;

const LOOK_EVERY: Duration = Duration::from_secs(2);

/// On a thread of its own, so that a slow notification service holds nothing up.
pub fn show_from_now_on(app: App) {
    thread::spawn(move || {
        loop {
            // The Inbox shows the same, so a lost notification loses nothing.
            for notice in app.take_notices().unwrap_or_default() {
                if let Err(error) = notification(&notice).show() {
                    app.log_line(&format!("A notification could not be shown: {error}."));
                }
            }
            thread::sleep(LOOK_EVERY);
        }
    });
}

fn notification(Notice { title, body }: &Notice) -> Notification {
    // A freedesktop service reads the body as markup, and its text comes from a repo.
    let body = if cfg!(any(windows, target_os = "macos")) {
        body.clone()
    } else {
        body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    };
    Notification::new()
        .appname("localdost")
        .icon("localdost-desktop")
        .summary(title)
        .body(&body)
        .finalize()
}
