//! The install's only way out: a proxy of ours, which knows where it may go.
//!
//! The install keeps a network of its own. A forwarder inside passes its connections to a Unix socket,
//! at which the proxy listens outside.

mod forward;
mod places;
mod proxy;
mod upstream;

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

pub use forward::{FORWARD, forward};
pub(crate) use places::{Allowed, Place, places_in};
pub(super) use proxy::Listening;
pub(crate) use proxy::{Gateway, Traffic};
pub(super) use upstream::Upstream;

const MAX_HEAD_BYTES: usize = 64 << 10;

/// Either kind of stream. Reading, writing and shutting down are the same calls for both.
type Socket = UnixStream;

fn socket(stream: impl Into<OwnedFd>) -> Socket {
    stream.into().into()
}

/// The lines of a request or a reply before its body, of which it reads nothing.
fn read_head(mut from: &Socket) -> io::Result<Vec<String>> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && !head.ends_with(b"\n\n") {
        if head.len() > MAX_HEAD_BYTES {
            return Err(io::Error::other("the headers are too long"));
        }
        let mut byte = [0];
        from.read_exact(&mut byte)?;
        head.extend(byte);
    }
    Ok(String::from_utf8_lossy(&head).trim_end().lines().map(str::to_owned).collect())
}

/// Of a reply.
fn status(head: &[String]) -> &str {
    head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default()
}

/// Copies both ways until both have ended.
fn join(one: &Socket, other: &Socket) {
    let pass = |mut from: &Socket, mut to: &Socket| {
        let ended = io::copy(&mut from, &mut to);
        let _ = to.shutdown(if ended.is_ok() { Shutdown::Write } else { Shutdown::Both });
    };
    std::thread::scope(|threads| {
        threads.spawn(|| pass(one, other));
        pass(other, one);
    });
}
