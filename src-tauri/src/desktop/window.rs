//! The one window, which never shows any page but the app's own.

use tauri::{
    AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder, webview::NewWindowResponse,
};

pub fn open(shell: &AppHandle, route: &str) -> tauri::Result<()> {
    let page = WebviewUrl::App(format!("index.html#{route}").into());
    WebviewWindowBuilder::new(shell, "main", page)
        .title("localdost")
        .inner_size(1360.0, 900.0)
        .min_inner_size(900.0, 560.0)
        .prevent_overflow()
        .on_navigation(|url| {
            let stays = is_app_page(url);
            if !stays {
                open_in_browser(url);
            }
            stays
        })
        .on_new_window(|url, _| {
            open_in_browser(&url);
            NewWindowResponse::Deny
        })
        .build()?;
    Ok(())
}

pub fn show_again(shell: &AppHandle, route: Option<&str>) -> tauri::Result<()> {
    let Some(window) = shell.get_webview_window("main") else { return Ok(()) };
    if let Some(route) = route {
        window.eval(format!("location.hash = {}", serde_json::Value::from(route)))?;
    }
    window.unminimize().and_then(|()| window.set_focus())
}

fn is_app_origin(url: &Url) -> bool {
    let (scheme, host) =
        if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    url.scheme() == scheme && url.host_str() == Some(host) && url.port().is_none()
}

fn is_app_page(url: &Url) -> bool {
    is_app_origin(url) && url.path() == "/index.html"
}

/// Web links only: any other scheme could open a local file or start a program.
fn open_in_browser(url: &Url) {
    if matches!(url.scheme(), "http" | "https")
        && !is_app_origin(url)
        && let Err(error) = tauri_plugin_opener::open_url(url, None::<&str>)
    {
        crate::commands::log(&format!("A link could not be opened in a browser: {error}."));
    }
}
