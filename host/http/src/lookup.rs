//! Looks names up on threads that nobody waits for, since the system's look-up can't be cancelled
//! and would keep the process from ending.

use std::io;
use std::net::{IpAddr, ToSocketAddrs};
use std::time::Duration;

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) fn look_up(host: &str, reply: impl FnOnce(io::Result<Vec<IpAddr>>) + Send + 'static) {
    let host = (host.to_owned(), 0);
    std::thread::spawn(move || reply(host.to_socket_addrs().map(|found| found.map(|one| one.ip()).collect())));
}
