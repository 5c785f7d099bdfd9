//! The names that the server goes by. A page on any other name is somebody else's.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use axum::http::{Uri, uri::Authority};
use localdost_domain::{Error, Result};

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub(super) struct Site {
    /// How this machine reaches the server.
    local: SocketAddr,
    public: Option<Public>,
}

struct Public {
    host: String,
    /// As a browser writes it: in lower case, and with no default port.
    origin: String,
    path: String,
}

impl Site {
    pub fn new(mut local: SocketAddr, public_url: Option<&str>) -> Result<Self> {
        match local.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => local.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => local.set_ip(Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        let parse = |url| {
            Public::parse(url).ok_or_else(|| {
                Error::bad_input(
                    format!("--public-url is {url:?}, which is no plain web address."),
                    "Give one such as https://qa.example.com, with no user name and no query.",
                )
            })
        };
        Ok(Self { local, public: public_url.map(parse).transpose()? })
    }

    pub fn local_url(&self) -> String {
        format!("http://{}", self.local)
    }

    pub fn public_url(&self) -> String {
        let public = self.public.as_ref().map(|it| format!("{}{}", it.origin, it.path));
        public.unwrap_or_else(|| self.local_url())
    }

    /// The port may be any, as a tunnel or a container maps it to another.
    pub fn has_host(&self, header: &str) -> bool {
        let Some(name) = host_of(header) else { return false };
        LOOPBACK_NAMES.contains(&name.as_str())
            || host_of(&self.local.to_string()).as_ref() == Some(&name)
            || self.public.as_ref().is_some_and(|public| public.host == name)
    }

    /// Here the port counts: another one on this machine may be the app under test.
    pub fn has_origin(&self, origin: &str, accepted_host: &str) -> bool {
        let port = self.local.port();
        let is_own = |authority: &str| {
            authority.eq_ignore_ascii_case(accepted_host)
                || LOOPBACK_NAMES.iter().any(|name| authority == format!("{name}:{port}"))
        };
        origin.strip_prefix("http://").is_some_and(is_own)
            || self.public.as_ref().is_some_and(|public| public.origin == origin)
    }
}

impl Public {
    fn parse(url: &str) -> Option<Self> {
        let uri: Uri = url.parse().ok().filter(|_| !url.contains(['?', '#']))?;
        let (scheme, host) = (uri.scheme_str()?, host_of(uri.authority()?.as_str())?);
        let default_port = match scheme {
            "http" => 80,
            "https" => 443,
            _ => return None,
        };
        let origin = match uri.port_u16().filter(|port| *port != default_port) {
            Some(port) => format!("{scheme}://{host}:{port}"),
            None => format!("{scheme}://{host}"),
        };
        Some(Self { host, origin, path: uri.path().trim_end_matches('/').to_owned() })
    }
}

fn host_of(authority: &str) -> Option<String> {
    let parsed: Authority = authority.parse().ok()?;
    let port = parsed.port().map(|port| format!(":{}", port.as_str())).unwrap_or_default();
    let is_plain = authority == format!("{}{port}", parsed.host());
    (is_plain && !parsed.host().is_empty()).then(|| parsed.host().to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(address: &str, public_url: Option<&str>) -> Result<Site> {
        Site::new(address.parse().unwrap(), public_url)
    }

    #[test]
    fn only_its_own_names_are_accepted() {
        let site = site("0.0.0.0:4319", Some("https://QA.example.com:443/dots/")).unwrap();
        assert_eq!(site.local_url(), "http://127.0.0.1:4319");
        assert_eq!(site.public_url(), "https://qa.example.com/dots");
        for own in ["LOCALHOST:4319", "127.0.0.1:8000", "[::1]:4319", "qa.example.com"] {
            assert!(site.has_host(own), "{own}");
        }
        let foreign = ["", "localhost.example.com", "a@localhost:4319", "localhost:a", "0.0.0.0"];
        assert_eq!(foreign.iter().find(|host| site.has_host(host)), None);
        assert!(!site.has_host("[::1]other.test:4319"));

        for own in ["http://127.0.0.1:8000", "http://localhost:4319", "https://qa.example.com"] {
            assert!(site.has_origin(own, "127.0.0.1:8000"), "{own}");
        }
        let foreign = ["null", "http://127.0.0.1:3000", "https://qa.example.com:8443", ""];
        assert_eq!(foreign.iter().find(|it| site.has_origin(it, "127.0.0.1:8000")), None);
    }

    #[test]
    fn a_public_url_must_be_a_plain_web_address() {
        for url in ["qa.example.com", "ftp://a.test", "http://me@a.test", "http://a.test/?b", ""] {
            assert!(site("127.0.0.1:4319", Some(url)).is_err(), "{url}");
        }
    }

    proptest::proptest! {
        #[test]
        fn an_accepted_host_is_an_own_name_and_a_port(
            header in "(localhost|127\\.0\\.0\\.1|\\[::1\\]|other\\.test|4319|[:@/.#?é ]){0,5}",
        ) {
            if site("127.0.0.1:4319", None).unwrap().has_host(&header) {
                let rest = LOOPBACK_NAMES.iter().find_map(|it| header.strip_prefix(it));
                proptest::prop_assert!(matches!(rest, Some("" | ":4319")), "{}", header);
            }
        }
    }
}
