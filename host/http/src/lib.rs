//! The HTTP client of the commands that use the network. The scanner does not link it.
//!
//! A client belongs to one command, uses the system's proxy and certificates, and follows no
//! redirect by itself: the caller decides where a request, and its credentials, may go.

pub mod guard;
mod lookup;
mod resolver;

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub use reqwest::blocking::{Client, Response};
pub use reqwest::{StatusCode, header};

use header::HeaderMap;
use lookup::CONNECT_TIMEOUT;
pub use resolver::Reach;
use resolver::Resolver;

/// `patience` is how long it waits for a reply to begin, and then for each further piece.
pub fn client(reach: Reach, patience: Duration) -> Result<Client, String> {
    // This fails only when an earlier call has installed it.
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, and the provider that has takes minutes to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = || {
        Client::builder()
            .user_agent(concat!("codegenie/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .dns_resolver(Arc::new(Resolver(reach)))
            .connect_timeout(CONNECT_TIMEOUT.min(patience))
            .timeout(patience)
    };
    // A system with no certificates can still speak plain HTTP.
    builder().build().or_else(|_| builder().tls_certs_only([]).build()).map_err(|error| error.to_string())
}

/// How long the server asked to be left alone: `Retry-After`, else until GitHub's quota is renewed.
pub fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let text = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let until = |time: SystemTime| time.duration_since(now).unwrap_or_default();
    let asked = text("retry-after").and_then(|after| {
        after.parse().map(Duration::from_secs).ok().or_else(|| httpdate::parse_http_date(after).ok().map(until))
    });
    asked.or_else(|| {
        let reset = text("x-ratelimit-reset").filter(|_| text("x-ratelimit-remaining") == Some("0"))?;
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(reset.parse().ok()?)).map(until)
    })
}

/// The pause after so many failed attempts, where the server asked for none.
pub fn backoff(failures: u32) -> Duration {
    Duration::from_millis(125) * 2u32.pow(failures.min(8))
}

/// How a request failed, in words that are the same each time and name no address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// Nothing came for too long.
    TimedOut,
    /// The name or the connection failed.
    Unreachable,
    /// TLS failed.
    Untrusted,
    /// The reply broke off.
    CutOff,
}

impl Trouble {
    /// Of an error from sending a request, or from reading its reply.
    pub fn of(error: &(dyn Error + 'static)) -> Self {
        let chain = || std::iter::successors(Some(error), inner);
        let any = |test: fn(&reqwest::Error) -> bool| chain().filter_map(|one| one.downcast_ref()).any(test);
        if chain().any(|one| one.is::<rustls::Error>()) {
            Self::Untrusted
        } else if any(reqwest::Error::is_timeout) {
            Self::TimedOut
        } else if any(reqwest::Error::is_connect) {
            Self::Unreachable
        } else {
            Self::CutOff
        }
    }

    /// What to say of the server.
    pub fn words(self) -> &'static str {
        match self {
            Self::TimedOut => "took too long",
            Self::Unreachable => "can't be reached",
            Self::Untrusted => "has no certificate that this system, or `SSL_CERT_FILE`, trusts",
            Self::CutOff => "broke off its reply",
        }
    }
}

/// The `source` of an I/O error skips the error that it wraps.
fn inner<'a>(error: &&'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<std::io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|wrapped| wrapped as _),
        None => (*error).source(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_comes_before_the_end_of_a_quota() {
        let wait = |pairs: &[(&'static str, &'static str)]| {
            let headers = pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
            retry_after(&headers, SystemTime::UNIX_EPOCH + Duration::from_secs(60)).map(|wait| wait.as_secs())
        };
        let (spent, reset) = (("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "100"));
        assert_eq!(wait(&[("retry-after", "7"), spent, reset]), Some(7));
        assert_eq!(wait(&[("retry-after", "Thu, 01 Jan 1970 00:01:30 GMT")]), Some(30));
        assert_eq!(wait(&[spent, reset]), Some(40));
        assert_eq!(wait(&[("retry-after", "soon"), reset]), None);
    }
}
