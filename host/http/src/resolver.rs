//! Looks names up on threads that nobody waits for, since the system's look-up can't be cancelled
//! and would keep the process from ending.

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::Url;

use crate::{Reach, guard};

const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

pub(crate) struct Resolver(pub(crate) Reach);

pub(crate) fn look_up(host: &str, reply: impl FnOnce(io::Result<Vec<IpAddr>>) + Send + 'static) {
    let host = (host.to_owned(), 0);
    std::thread::spawn(move || reply(host.to_socket_addrs().map(|found| found.map(|one| one.ip()).collect())));
}

/// The user named the proxy, so it may be private.
fn is_proxy(host: &str) -> bool {
    PROXY_VARIABLES.iter().filter_map(|name| std::env::var(name).ok()).any(|proxy| {
        let proxy = if proxy.contains("://") { proxy } else { format!("http://{proxy}") };
        Url::parse(&proxy).is_ok_and(|proxy| proxy.host_str() == Some(host))
    })
}

impl Resolve for Resolver {
    /// The addresses that are checked here are those that are connected to, so a name can't change in between.
    fn resolve(&self, name: Name) -> Resolving {
        let is_guarded = self.0 == Reach::PublicOnly && !is_proxy(name.as_str());
        let (sender, receiver) = tokio::sync::oneshot::channel();
        look_up(name.as_str(), |found| _ = sender.send(found));
        Box::pin(async move {
            let found = receiver.await??;
            if is_guarded {
                guard::check_addresses(&found)?;
            }
            Ok(Box::new(found.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}
