//! Hosts with their ports, and which of them an install may reach.

use std::collections::BTreeSet;
use std::fmt;
use std::net::IpAddr;
use std::sync::LazyLock;

use codegenie_base::{Error, Result};
use regex::Regex;
use url::Url;

const WEB_PORTS: [u16; 2] = [80, 443];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// In lower case, and an IPv6 address in brackets.
    pub(super) host: String,
    pub(super) port: u16,
}

impl Place {
    pub(super) fn of(url: &Url) -> Option<Self> {
        Some(Self { host: url.host_str()?.to_owned(), port: url.port_or_known_default()? })
    }

    /// From `host:port`.
    pub(super) fn parse(written: &str) -> Option<Self> {
        Self::of(&Url::parse(&format!("https://{written}")).ok()?)
    }

    pub(super) fn address(&self) -> Option<IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }

    pub(crate) fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.address().is_some_and(|address| address.is_loopback())
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.host, self.port)
    }
}

/// Those of the web addresses in `text`.
pub(crate) fn places_in(text: &str) -> Vec<Place> {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"https?://[^\s/"'<>,|\\]+"#).expect("the pattern is valid"));
    ADDRESS.find_iter(text).filter_map(|found| Place::of(&Url::parse(found.as_str()).ok()?)).collect()
}

#[derive(Clone, Default)]
pub(crate) struct Allowed {
    places: BTreeSet<Place>,
    /// Each has a host that starts with a dot, and stands for all names that end so.
    domains: Vec<Place>,
}

impl Allowed {
    /// From `implement.install_hosts`. None if that lifts the limit.
    pub(crate) fn configured(hosts: &[String]) -> Result<Option<Self>> {
        let mut allowed = Self::default();
        for written in hosts.iter().filter(|written| *written != "*") {
            let domain = written.strip_prefix("*.");
            let name = domain.unwrap_or(written);
            let place = Place::parse(name).filter(|_| !name.contains(['/', '*', '@'])).ok_or_else(|| {
                Error::failed(format!("`{written}` in `implement.install_hosts` is no host"))
                    .hint("write it as `registry.example.test`, `*.example.test` or `localhost:4873`")
            })?;
            let has_port = name.ends_with(&format!(":{}", place.port));
            let ports = if has_port { vec![place.port] } else { WEB_PORTS.to_vec() };
            for port in ports {
                match domain {
                    Some(_) => allowed.domains.push(Place { host: format!(".{}", place.host), port }),
                    None => allowed.extend([Place { host: place.host.clone(), port }]),
                }
            }
        }
        Ok(Some(allowed).filter(|_| !hosts.iter().any(|written| written == "*")))
    }

    pub(crate) fn extend(&mut self, places: impl IntoIterator<Item = Place>) {
        self.places.extend(places);
    }

    pub(super) fn holds(&self, place: &Place) -> bool {
        let covers = |domain: &Place| domain.port == place.port && place.host.ends_with(&domain.host);
        self.places.contains(place) || self.domains.iter().any(covers)
    }

    pub(super) fn on_loopback(&self) -> Vec<Place> {
        self.places.iter().filter(|place| place.is_loopback()).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_stands_for_the_webs_ports_and_a_star_for_the_names_below() {
        let hosts = ["A.example.test", "*.b.example.test", "localhost:4873"].map(str::to_owned);
        let allowed = Allowed::configured(&hosts).unwrap().unwrap();
        let holds = |place: &str| allowed.holds(&Place::parse(place).unwrap());
        assert!(
            ["a.example.test:443", "a.example.test:80", "x.b.example.test:443", "localhost:4873"]
                .into_iter()
                .all(holds)
        );
        assert!(
            !["a.example.test:22", "xb.example.test:443", "x.a.example.test:443", "localhost:80"]
                .into_iter()
                .any(holds)
        );
        assert!(Allowed::configured(&["*".to_owned()]).unwrap().is_none());
        assert!(Allowed::configured(&["https://a.example.test/".to_owned()]).is_err());
    }
}
