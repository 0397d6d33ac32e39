//! The user's npm registries, and their tokens.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use codegenie_gather::programs::ask;
use codegenie_gather::{Error, Result};
use serde_json::Value;

use super::{Address, MAX_PRINTED, TIME_LIMIT};
use crate::Settings;

const USER_FILE_VARIABLES: [&str; 2] = ["NPM_CONFIG_USERCONFIG", "npm_config_userconfig"];

type Keys = BTreeMap<String, String>;

/// By `npm`, or by a scope that `is_used`.
pub(super) fn registries(settings: &Settings<'_>, is_used: impl Fn(&str) -> bool) -> Result<BTreeMap<String, Address>> {
    let reported = if settings.exec { ask_npm(settings)? } else { Keys::new() };
    // npm won't print tokens, so its file is read as well. That also serves where there is no npm.
    let named =
        USER_FILE_VARIABLES.iter().find_map(|name| env::var(name).ok()).or_else(|| reported.get("userconfig").cloned());
    let file = named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".npmrc")));
    let text = file.filter(|file| settings.programs.is_outside(file)).and_then(|file| std::fs::read(file).ok());
    let mut keys = parse(&codegenie_sdk::text::decode(text.unwrap_or_default()));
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

fn parse(npmrc: &str) -> Keys {
    let lines = npmrc.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';']));
    let pairs = lines.filter_map(|line| line.split_once('='));
    let bare = |value: &str| match value.trim().strip_prefix(['"', '\'']) {
        Some(quoted) => expanded(quoted.split(['"', '\'']).next().unwrap_or_default()),
        None => expanded(value.split([';', '#']).next().unwrap_or_default().trim()),
    };
    pairs.map(|(key, value)| (key.trim().to_owned(), bare(value))).collect()
}

/// Fills in each `${NAME}`.
fn expanded(value: &str) -> String {
    let mut pieces = value.split("${");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| {
        let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
        done + &env::var(name.trim_end_matches('?')).unwrap_or_default() + rest
    })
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
