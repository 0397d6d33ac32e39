//! The user's own proxy, to which ours passes on.

use std::net::IpAddr;

use base64::Engine;
use codegenie_base::{Error, Result};
use percent_encoding::percent_decode_str;
use url::Url;

use super::places::Place;

#[derive(Clone)]
pub(super) struct Proxy {
    pub(super) place: Place,
    /// A whole header line, or nothing.
    pub(super) authorization: String,
}

#[derive(Clone, Default)]
pub(crate) struct Upstream {
    for_http: Option<Proxy>,
    for_https: Option<Proxy>,
    /// As `NO_PROXY` lists them.
    exceptions: Vec<String>,
}

impl Proxy {
    fn parse(written: &str, sends_credentials: bool) -> Result<Self> {
        let url =
            Url::parse(&if written.contains("://") { written.to_owned() } else { format!("http://{written}") }).ok();
        let url = url.filter(|url| url.scheme() == "http");
        let Some((place, url)) = url.and_then(|url| Some((Place::of(&url)?, url))) else {
            return Err(Error::failed(
                "the install can't pass through your proxy, whose address is not a plain `http://` one",
            )
            .hint("set `implement.install_hosts` to `['*']`, which gives the install your network as it is"));
        };
        let user = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let encoded = base64::engine::general_purpose::STANDARD.encode(percent_decode_str(&user).collect::<Vec<_>>());
        let authorization =
            (sends_credentials && user != ":").then(|| format!("Proxy-Authorization: Basic {encoded}\r\n"));
        Ok(Self { place, authorization: authorization.unwrap_or_default() })
    }
}

impl Upstream {
    pub(crate) fn new(
        http: Option<&str>,
        https: Option<&str>,
        exceptions: &str,
        sends_credentials: bool,
    ) -> Result<Self> {
        let parse = |written: Option<&str>| written.map(|written| Proxy::parse(written, sends_credentials)).transpose();
        let exceptions = exceptions.split([',', ' ', '|']).filter(|entry| !entry.is_empty());
        Ok(Self {
            for_http: parse(http)?,
            for_https: parse(https)?,
            exceptions: exceptions.map(str::to_lowercase).collect(),
        })
    }

    /// None to connect directly.
    pub(super) fn route(&self, place: &Place, is_tunnel: bool) -> Option<&Proxy> {
        let is_direct = place.is_loopback() || self.exceptions.iter().any(|entry| covers(entry, place));
        // Some tools tunnel plain HTTP too.
        let proxy = if is_tunnel && place.port != 80 { &self.for_https } else { &self.for_http };
        proxy.as_ref().filter(|_| !is_direct)
    }
}

fn covers(entry: &str, place: &Place) -> bool {
    if let (Some((network, length)), Some(IpAddr::V4(address))) = (entry.split_once('/'), place.address()) {
        let (Ok(IpAddr::V4(network)), Ok(length @ 0..=32)) = (network.parse(), length.parse::<u32>()) else {
            return false;
        };
        return (network.to_bits() ^ address.to_bits()).leading_zeros() >= length;
    }
    let name = entry.strip_suffix(&format!(":{}", place.port)).unwrap_or(entry).trim_start_matches(['*', '.']);
    entry == "*" || place.host == name || place.host.ends_with(&format!(".{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exceptions_and_loopback_go_directly() {
        let upstream =
            Upstream::new(None, Some("a:b%40@proxy.example.test:8"), ".own.test, 10.1.0.0/16", true).unwrap();
        let route = |place: &str| upstream.route(&Place::parse(place).unwrap(), true);
        assert!(
            ["own.test", "a.own.test:8443", "10.1.2.3", "localhost:4873"]
                .into_iter()
                .all(|place| route(place).is_none())
        );
        assert!(route("10.2.0.1").is_some());
        assert_eq!(route("known.test").unwrap().authorization, "Proxy-Authorization: Basic YTpiQA==\r\n");
        assert!(Upstream::new(Some("socks5://proxy.example.test"), None, "", true).is_err());
    }
}
