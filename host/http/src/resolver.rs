//! The client's resolver, which keeps a guarded client to public addresses.

use std::net::SocketAddr;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::Url;

use crate::guard;
use crate::lookup::look_up;

const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

/// Where a client may connect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// For addresses that the user named.
    Anywhere,
    /// For addresses that a stranger supplied. Pass each through [`guard::check_resolved`] too.
    PublicOnly,
}

pub(crate) struct Resolver(pub(crate) Reach);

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
