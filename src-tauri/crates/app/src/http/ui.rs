//! The window's own page, for a browser. It holds no data, so it needs no token.

use std::{
    borrow::Cow,
    env, fs,
    path::{Component, Path},
    sync::Arc,
};

use axum::{
    extract::State,
    http::{Method, Uri, header},
    response::{IntoResponse, Response},
};

use super::{Shared, reply};

/// The built UI, by path. Empty when the program was built without it.
pub type UiFiles = &'static [(&'static str, &'static [u8])];

const NOT_BUILT: &str = "This localdost was built without its UI, which needs Node.js and npm to \
    build. The API below /api works. Build it again with them to get the UI.\n";

pub(super) async fn file(State(shared): State<Arc<Shared>>, method: Method, uri: Uri) -> Response {
    let path = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let is_read = [Method::GET, Method::HEAD].contains(&method);
    match find(shared.ui, path) {
        Some(bytes) if is_read => {
            // Vite names an asset after its content.
            let cache = if path.starts_with("assets/") { "max-age=31536000" } else { "no-store" };
            ([(header::CONTENT_TYPE, media_type(path)), (header::CACHE_CONTROL, cache)], bytes)
                .into_response()
        }
        None if is_read && path == "index.html" => NOT_BUILT.into_response(),
        _ => reply::no_such_route().await,
    }
}

fn find(files: UiFiles, path: &str) -> Option<Cow<'static, [u8]>> {
    // For work on the UI, which then needs no new build of this program.
    if let Some(folder) = env::var_os("LOCALDOST_UI_DIR").filter(|_| cfg!(debug_assertions)) {
        let stays_inside =
            Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        return stays_inside.then(|| fs::read(Path::new(&folder).join(path)))?.ok().map(Cow::Owned);
    }
    files.iter().find(|(name, _)| *name == path).map(|(_, bytes)| Cow::Borrowed(*bytes))
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("woff2") => "font/woff2",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}
