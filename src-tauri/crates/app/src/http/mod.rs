//! `localdost serve`: the commands and the UI over HTTP.

mod call;
mod guard;
mod reply;
mod routes;
mod site;
mod tested;
mod tokens;
mod ui;
mod webhook;

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{Router, middleware, routing::post};
use localdost_domain::{Error, Result};
use tokio::time::{sleep, timeout};

pub use self::ui::UiFiles;
use self::{site::Site, tokens::Tokens};
use crate::App;

const LOOK_FOR_STOP: Duration = Duration::from_millis(100);
/// How long requests that are under way may take once the server is asked to stop.
const GRACE: Duration = Duration::from_secs(3);

pub struct Options {
    /// With port 0, the system chooses one.
    pub address: SocketAddr,
    /// Where other machines reach the server.
    pub public_url: Option<String>,
    pub renew_tokens: bool,
    pub ui: UiFiles,
}

/// It has its port, and answers once it runs.
pub struct Server {
    listener: TcpListener,
    shared: Arc<Shared>,
    pub address: SocketAddr,
    pub url: String,
    pub owner_link: String,
    pub phone_link: String,
}

struct Shared {
    app: App,
    site: Site,
    tokens: Tokens,
    ui: UiFiles,
}

impl Server {
    pub fn bind(app: &App, options: &Options) -> Result<Self> {
        let refused = |error| cannot_listen(options.address, &error);
        let listener = TcpListener::bind(options.address).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        let site = Site::new(address, options.public_url.as_deref())?;
        app.set_public_url(options.public_url.is_some().then(|| site.public_url()))?;
        let tokens = Tokens::open(&app.data_dir, options.renew_tokens)?;
        Ok(Self {
            listener,
            address,
            url: site.local_url(),
            owner_link: tokens.owner.link(&site.local_url())?,
            phone_link: tokens.phone.link(&site.public_url())?,
            shared: Arc::new(Shared { app: app.clone(), site, tokens, ui: options.ui }),
        })
    }

    /// Answers requests until `stop` is set.
    pub fn run(self, stop: &Arc<AtomicBool>) -> Result<()> {
        let serve = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            self.listener.set_nonblocking(true)?;
            let ended = runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(self.listener)?;
                let serving = axum::serve(listener, router(&self.shared))
                    .with_graceful_shutdown(until_set(Arc::clone(stop)));
                let serving = tokio::spawn(serving.into_future());
                until_set(Arc::clone(stop)).await;
                // A client that never finishes its request must not keep the program alive.
                let _ = timeout(GRACE, serving).await;
                Ok(())
            });
            runtime.shutdown_timeout(GRACE);
            ended
        };
        serve().map_err(|error: io::Error| {
            Error::system(format!("The server could not start: {error}."), "Try again.")
        })
    }
}

fn router(shared: &Arc<Shared>) -> Router {
    let api = routes::api()
        .fallback(reply::no_such_route)
        .method_not_allowed_fallback(reply::wrong_method)
        .layer(middleware::from_fn_with_state(Arc::clone(shared), guard::require_token));
    Router::new()
        .nest("/api", api)
        .route("/webhooks/github", post(webhook::receive))
        .fallback(ui::file)
        .layer(middleware::from_fn_with_state(Arc::clone(shared), guard::require_own_site))
        .with_state(Arc::clone(shared))
}

async fn until_set(flag: Arc<AtomicBool>) {
    while !flag.load(Relaxed) {
        sleep(LOOK_FOR_STOP).await;
    }
}

fn cannot_listen(address: SocketAddr, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::AddrInUse => Error::bad_input(
            format!("Port {} is taken on {}.", address.port(), address.ip()),
            "Stop the program that has it, or choose another with --port. Port 0 picks a free one.",
        ),
        _ => Error::bad_input(
            format!("localdost cannot listen on {address}: {error}."),
            "Give --listen an address of this machine, and --port a number above 1023.",
        ),
    }
}
