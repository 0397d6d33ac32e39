//! The user's npm registries, and their tokens.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use codegenie_gather::Result;
use codegenie_gather::programs::ask;
use serde_json::Value;

use super::{Address, MAX_PRINTED, TIME_LIMIT};
use crate::Settings;

type Keys = BTreeMap<String, String>;

/// By `npm` or a scope.
pub(super) fn registries(settings: &Settings<'_>) -> Result<BTreeMap<String, Address>> {
    let reported = if settings.exec { ask_npm(settings).unwrap_or_default() } else { Keys::new() };
    // npm won't print tokens, so its file is read as well. That also serves where there is no npm.
    let file = reported.get("userconfig").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".npmrc")));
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
            .filter(|scope| scope.starts_with('@'))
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

fn ask_npm(settings: &Settings<'_>) -> Option<Keys> {
    // Without a home of the user's own, npm would look one up, and might find the repository.
    env::home_dir().filter(|home| settings.programs.is_outside(home))?;
    // `npm run` exports the settings of the project that it runs in.
    let is_in_script = env::var_os("npm_execpath").is_some();
    let mut npm = settings.programs.command("npm", |name| !(is_in_script && name.starts_with("npm_")))?;
    npm.args(["config", "list", "--json", "--no-update-notifier", "--logs-max=0"]);
    let printed: BTreeMap<String, Value> = serde_json::from_str(&ask(&mut npm, TIME_LIMIT, MAX_PRINTED)?).ok()?;
    Some(printed.into_iter().filter_map(|(key, value)| Some((key, value.as_str()?.to_owned()))).collect())
}

fn parse(npmrc: &str) -> Keys {
    let lines = npmrc.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';']));
    let pairs = lines.filter_map(|line| line.split_once('='));
    pairs.map(|(key, value)| (key.trim().to_owned(), expanded(value.trim().trim_matches(['"', '\''])))).collect()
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
        value("_authToken")
            .map(|token| format!("Bearer {token}"))
            .or_else(|| Some(format!("Basic {}", value("_auth")?)))
    })
}
