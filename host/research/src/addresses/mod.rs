//! Decides which registry is asked about each package. No registry's address is built in, and none
//! comes from the scanned repository.

mod npm;
mod pip;
mod public;

use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine;
use codegenie_base::{Error, Result};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::protocol::Protocol;
use crate::public_url::without_tokens;
use crate::requests::PackageRequest;
use crate::settings::Settings;
pub(crate) use public::PublicRegistries;

const GITHUB_API: &str = "https://api.github.com";
const TOKEN_VARIABLES: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];
/// For `npm` and `pip` to print their settings.
const TIME_LIMIT: Duration = Duration::from_secs(20);
const MAX_PRINTED: u64 = 1 << 20;

/// A service that the user named.
#[derive(Clone)]
pub(crate) struct Address {
    /// It ends in a slash, and holds no user or password. Its path may hold a token.
    pub(crate) base: Url,
    pub(crate) authorization: Option<String>,
}

#[derive(Default)]
pub(crate) struct Addresses {
    /// By `npm`, `pypi` or a scope.
    pub(crate) registries: BTreeMap<String, Address>,
    pub(crate) github: Option<Address>,
    /// What the user says that those registries stand for. They are never asked.
    pub(crate) mirrored: Vec<Address>,
}

impl Address {
    /// The error leaves `text` out, since it may hold a password.
    fn parse(text: &str, what: &str) -> Result<Self> {
        let parsed = Url::parse(text.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut base = parsed
            .ok_or_else(|| Error::usage(format!("{what} is not an address that starts with http:// or https://")))?;
        let credentials = format!("{}:{}", base.username(), base.password().unwrap_or_default());
        let encoded =
            base64::engine::general_purpose::STANDARD.encode(percent_decode_str(&credentials).collect::<Vec<_>>());
        let _ = (base.set_username(""), base.set_password(None));
        base.set_query(None);
        base.set_fragment(None);
        base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
        Ok(Self { base, authorization: (credentials != ":").then(|| format!("Basic {encoded}")) })
    }

    /// `url`, fit to be stored or shown: without any token that this service's path holds.
    pub(crate) fn shown(&self, url: &str) -> String {
        without_tokens(url, &self.base)
    }

    /// `path` must need no escaping.
    pub(crate) fn at(&self, path: &str) -> Url {
        self.base.join(&format!("./{path}")).unwrap_or_else(|_| self.base.clone())
    }
}

impl Addresses {
    pub(crate) fn find(requests: &[PackageRequest], settings: &Settings<'_>) -> Result<Self> {
        let asked = || requests.iter().filter(|one| one.withheld.is_none() && one.protocol.is_some());
        let is_needed = |protocol| asked().any(|one| one.protocol == Some(protocol));
        let mirrored = settings.mirror_of.iter().map(|url| Address::parse(url, "`--mirror-of`"));
        let mut addresses = Self { mirrored: mirrored.collect::<Result<_>>()?, ..Self::default() };
        if is_needed(Protocol::Npm) {
            addresses.registries = npm::registries(settings, |used| asked().any(|one| scope(&one.name) == Some(used)))?;
        }
        if is_needed(Protocol::Pypi) {
            addresses.registries.extend(pip::index(settings)?.map(|index| ("pypi".to_owned(), index)));
        }
        if let Some(first) = asked().find_map(|one| one.protocol).filter(|_| addresses.registries.is_empty()) {
            let (what, flag) = first.setting();
            return Err(Error::usage(format!("no {what} is known")).hint(format!("pass `{flag} URL`")));
        }

        let api = settings.config.github_api.as_deref().unwrap_or(GITHUB_API);
        if api != "none" {
            let token = TOKEN_VARIABLES
                .iter()
                .find_map(|name| std::env::var(name).ok().filter(|token| !token.trim().is_empty()));
            let authorization = token.map(|token| format!("Bearer {}", token.trim()));
            addresses.github = Some(Address { authorization, ..Address::parse(api, "GitHub's API")? });
        }
        Ok(addresses)
    }

    pub(crate) fn of(&self, request: &PackageRequest) -> Option<&Address> {
        let default = || self.registries.get(&request.ecosystem.name);
        scope(&request.name)
            .and_then(|scope| self.registries.get(scope))
            .or_else(default)
            .filter(|_| request.withheld.is_none() && request.elsewhere.is_none() && request.protocol.is_some())
    }
}

fn scope(name: &str) -> Option<&str> {
    name.split_once('/').map(|(scope, _)| scope)
}
