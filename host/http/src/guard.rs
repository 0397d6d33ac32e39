//! Keeps a stranger's link from reaching the user's own machine or network.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::mpsc;

use url::{Host, Url};

use crate::lookup::{CONNECT_TIMEOUT, look_up};

const NOT_PUBLIC: &str = "is not on the public internet";
const LOCAL_DOMAINS: [&str; 5] = ["localhost", "local", "internal", "lan", "home.arpa"];

/// IANA's special-purpose blocks, with multicast and the reserved rest.
const SPECIAL_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(own) => {
            !SPECIAL_V4.iter().any(|&(block, bits)| (own.to_bits() ^ u32::from_be_bytes(block)) >> (32 - bits) == 0)
        }
        IpAddr::V6(own) => match own.segments() {
            // NAT64 carries an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, ..] => is_public(Ipv4Addr::from_bits(own.to_bits() as u32).into()),
            // Teredo and its like, documentation, and 6to4.
            [0x2001, 0..0x200 | 0xdb8, ..] | [0x2002 | 0x3fff, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

/// One private address among them is enough to refuse, since any might be the one that is used.
pub(crate) fn check_addresses(addresses: &[IpAddr]) -> Result<(), &'static str> {
    if addresses.iter().copied().all(is_public) { Ok(()) } else { Err(NOT_PUBLIC) }
}

/// What can be told from the link alone. An error completes "the link …".
pub fn check(link: &Url) -> Result<(), &'static str> {
    if link.scheme() != "https" {
        return Err("is not HTTPS");
    }
    if !link.username().is_empty() || link.password().is_some() {
        return Err("holds credentials");
    }
    match link.host() {
        Some(Host::Ipv4(address)) => check_addresses(&[address.into()]),
        Some(Host::Ipv6(address)) => check_addresses(&[address.into()]),
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            let is_below = |domain: &&str| name.strip_suffix(domain).is_some_and(|rest| rest.ends_with('.'));
            if name.contains('.') && !LOCAL_DOMAINS.iter().any(is_below) { Ok(()) } else { Err(NOT_PUBLIC) }
        }
        None => Err("names no host"),
    }
}

/// The same, and then of the addresses that its name has. A proxy would look it up unseen, so this is
/// needed for each request, besides the client's own check.
pub fn check_resolved(link: &Url) -> Result<(), &'static str> {
    check_with(link, |name| {
        let (sender, receiver) = mpsc::channel();
        look_up(name, move |found| _ = sender.send(found));
        receiver.recv_timeout(CONNECT_TIMEOUT).ok()?.ok()
    })
}

fn check_with(link: &Url, look_up: impl FnOnce(&str) -> Option<Vec<IpAddr>>) -> Result<(), &'static str> {
    check(link)?;
    link.domain().map_or(Ok(()), |name| check_addresses(&look_up(name).ok_or("has a name that can't be looked up")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(link: &str, addresses: &str) -> Result<(), &'static str> {
        check_with(&link.parse().unwrap(), |_| addresses.split(' ').map(|address| address.parse().ok()).collect())
    }

    #[test]
    fn a_private_host_is_refused_however_it_is_spelt() {
        let hosts = "localhost LOCALHOST. a.localhost intranet db.internal 127.0.0.1 127.1 2130706433 0x7f.1 0 10.1.2.3 \
                     172.31.0.1 192.168.0.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255 [::1] [::] [fe80::1] \
                     [fd00::1] [::ffff:10.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::] [2001::1]";
        for host in hosts.split(' ') {
            assert_eq!(verdict(&format!("https://{host}/"), "11.0.0.1"), Err(NOT_PUBLIC), "{host}");
        }
        for host in ["docs.example.test", "172.32.0.1", "100.128.0.1", "[2a00::1]", "[64:ff9b::11.0.0.1]"] {
            assert_eq!(verdict(&format!("https://{host}/"), "11.0.0.1"), Ok(()), "{host}");
        }
    }

    #[test]
    fn a_name_is_judged_by_every_address_that_it_has() {
        assert_eq!(verdict("https://docs.example.test", "11.0.0.1 10.0.0.1"), Err(NOT_PUBLIC));
        assert_eq!(verdict("https://docs.example.test", "none"), Err("has a name that can't be looked up"));
    }

    #[test]
    fn plain_http_and_credentials_are_refused() {
        assert_eq!(verdict("http://docs.example.test", "11.0.0.1"), Err("is not HTTPS"));
        assert_eq!(verdict("https://me@docs.example.test", "11.0.0.1"), Err("holds credentials"));
    }
}
