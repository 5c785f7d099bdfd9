//! The flags of `localdost serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use clap::Args;

const DEFAULT_PORT: u16 = 4319;

#[derive(Args)]
pub struct ServeArgs {
    /// 0 picks a free one [default: 4319]
    #[arg(long)]
    port: Option<u16>,
    /// An IP address of this machine, with or without a port. 0.0.0.0 is all of them
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = listen)]
    listen: (IpAddr, Option<u16>),
    /// Where other machines reach the server. Its host is then accepted
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,
    /// Replace the two stored tokens first, which signs everyone out
    #[arg(long)]
    pub renew_tokens: bool,
}

impl ServeArgs {
    pub fn address(&self) -> SocketAddr {
        let (ip, its_port) = self.listen;
        SocketAddr::new(ip, self.port.or(its_port).unwrap_or(DEFAULT_PORT))
    }
}

fn listen(text: &str) -> Result<(IpAddr, Option<u16>), &'static str> {
    let text = text.replace("localhost", &Ipv4Addr::LOCALHOST.to_string());
    let with_port = text.parse().map(|address: SocketAddr| (address.ip(), Some(address.port())));
    with_port
        .or_else(|_| text.parse().map(|ip| (ip, None)))
        .map_err(|_| "give an IP address, such as 0.0.0.0 or 192.168.1.20:4319")
}
