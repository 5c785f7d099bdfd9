//! `localdost serve`.

use localdost_app::{
    App,
    http::{Options, Server, UiFiles},
};
use localdost_domain::Result;
use localdost_secrets::Masked;

use crate::{args::ServeArgs, output, progress};

const UI: UiFiles = include!(concat!(env!("OUT_DIR"), "/ui_files.rs"));

pub fn serve(app: &App, args: &ServeArgs) -> Result<()> {
    let stop = progress::catch_signals()?;
    let options = Options {
        address: args.address(),
        public_url: args.public_url.clone(),
        renew_tokens: args.renew_tokens,
        ui: UI,
    };
    let server = Server::bind(app, &options)?;
    // The links are of no use without their tokens.
    output::print_masked(&Masked::exempt(format!(
        "localdost is listening on {}\nOwner: {}\nPhone: {}\n\
         Keep both links secret. The phone's can only read, and decide drafts. Ctrl-C stops.",
        server.url, server.owner_link, server.phone_link
    )))?;
    if !server.address.ip().is_loopback() {
        output::print_log_line(
            "Other machines can reach this port. It speaks plain HTTP, so put HTTPS in front of \
             it on a network that you do not trust.",
        );
    }
    if server.address.ip().is_unspecified() && args.public_url.is_none() {
        output::print_log_line("They are refused until --public-url names the address they use.");
    }
    app.watch_dots();
    let served = server.run(&stop);
    app.close();
    served
}
