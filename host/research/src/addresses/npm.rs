//! The user's npm registries, and their tokens.

use std::collections::BTreeMap;
use std::env;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use codegenie_base::{Error, Result};
use codegenie_config::npmrc;
use codegenie_config::programs::ask;
use serde_json::Value;

use super::{Address, MAX_PRINTED, TIME_LIMIT};
use crate::settings::Settings;

type Keys = BTreeMap<String, String>;

/// By `npm`, or by a scope that `is_used`.
pub(super) fn registries(settings: &Settings<'_>, is_used: impl Fn(&str) -> bool) -> Result<BTreeMap<String, Address>> {
    let reported = if settings.exec { ask_npm(settings)? } else { Keys::new() };
    // npm won't print tokens, so its file is read as well. That also serves where there is no npm.
    let written = npmrc::read(settings.programs, reported.get("userconfig").map(String::as_str));
    let mut keys: Keys = written.into_iter().map(|(key, value)| (key, npmrc::expand(&value))).collect();
    for (key, value) in reported {
        // npm masks a password in an address, which the file still has.
        if !value.contains("***") {
            keys.insert(key, value);
        }
    }
    keys.extend(settings.config.npm_registry.clone().map(|url| ("registry".to_owned(), url)));
    let own_scopes = settings.config.npm_scopes.iter();
    keys.extend(own_scopes.map(|(scope, url)| (format!("@{}:registry", scope.trim_start_matches('@')), url.clone())));

    let named = keys.iter().filter_map(|(key, url)| match key.strip_suffix("registry")? {
        "" => Some(("npm", "the npm registry".to_owned(), url)),
        scope => scope
            .strip_suffix(':')
            .filter(|scope| is_used(scope))
            .map(|scope| (scope, format!("the registry of `{scope}`"), url)),
    });
    named
        .map(|(key, what, url)| {
            let address = Address::parse(url, &what)?;
            let authorization = address.authorization.clone().or_else(|| authorization(&keys, &address));
            Ok((key.to_owned(), Address { authorization, ..address }))
        })
        .collect()
}

/// If npm is there and fails, a private scope could be missed, and its names sent to the default registry.
fn ask_npm(settings: &Settings<'_>) -> Result<Keys> {
    // `npm run` exports the settings of the project that it runs in.
    let is_in_script = env::var_os("npm_execpath").is_some();
    let npm = settings.programs.command("npm", |name| !(is_in_script && name.starts_with("npm_")));
    // Without a home of the user's own, npm would look one up, and might find the repository.
    let Some(mut npm) = npm.filter(|_| env::home_dir().is_some_and(|home| settings.programs.is_outside(&home))) else {
        return Ok(Keys::new());
    };
    npm.args(["config", "list", "--json", "--no-update-notifier", "--logs-max=0"]);
    let printed: BTreeMap<String, Value> =
        ask(&mut npm, TIME_LIMIT, MAX_PRINTED).and_then(|json| serde_json::from_str(&json).ok()).ok_or_else(|| {
            Error::failed("`npm config list --json` failed").hint("with `--no-exec`, only your `.npmrc` is read")
        })?;
    Ok(printed.into_iter().filter_map(|(key, value)| Some((key, value.as_str()?.to_owned()))).collect())
}

/// npm keys a token by `//host/path/`, and takes the longest path that leads to the registry.
fn authorization(keys: &Keys, address: &Address) -> Option<String> {
    let place = address.base.as_str().split_once(':')?.1;
    let prefixes = place.rmatch_indices('/').flat_map(|(at, _)| [&place[..=at], &place[..at]]);
    prefixes.take_while(|prefix| prefix.len() > 2).find_map(|prefix| {
        let value = |key: &str| keys.get(&format!("{prefix}:{key}")).filter(|value| !value.is_empty());
        let by_password = || {
            let password = STANDARD.decode(value("_password")?).ok()?;
            Some(STANDARD.encode([value("username")?.as_bytes(), b":", &password].concat()))
        };
        let basic = || value("_auth").cloned().or_else(by_password).map(|encoded| format!("Basic {encoded}"));
        value("_authToken").map(|token| format!("Bearer {token}")).or_else(basic)
    })
}
