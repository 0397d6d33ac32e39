//! The variables and settings that a command gets. Those that are not named here or by the user stay outside.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};

use super::network::{Place, Upstream};
use super::store::{self, Scratch};
use super::tools::{Settings, without_credentials};
use super::visible::Toolchains;

const LOCALE: [&str; 3] = ["LANG", "LC_ALL", "TZ"];
const HTTP_PROXY: [&str; 4] = ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];
const HTTPS_PROXY: [&str; 4] = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
const NO_PROXY: [&str; 2] = ["no_proxy", "NO_PROXY"];
/// Lists of options, to which ours are added if the user passes them on.
const OPTION_LISTS: [&str; 3] = ["MAVEN_OPTS", "GRADLE_OPTS", "JAVA_TOOL_OPTIONS"];
/// In a command's home, for its copies of the store's folders.
const COPIES: &str = ".cache/store";
const IN_STORE: &str = "{store}/";

pub(super) type Variables = BTreeMap<String, OsString>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Offline,
    /// Through our proxy, at this port.
    Proxy(u16),
    /// The machine's network as it is.
    Direct,
}

pub(super) struct Environment {
    pub(super) toolchains: Toolchains,
    pub(super) settings: Vec<Settings>,
    /// For every command.
    pub(super) common: Variables,
    /// For those without a network.
    pub(super) offline: Variables,
    pub(super) store: PathBuf,
    pub(super) worktree: PathBuf,
}

fn first_set(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
}

/// The locale, and the variables that the user has named.
pub(super) fn passed(named: &[String]) -> Variables {
    let names = LOCALE.into_iter().chain(named.iter().map(String::as_str));
    names.filter_map(|name| Some((name.to_owned(), env::var_os(name)?))).collect()
}

impl Environment {
    fn of<'a>(&'a self, tools: &'a [String]) -> impl Iterator<Item = &'a Settings> + Clone {
        tools.iter().filter_map(|name| self.settings.iter().find(|settings| settings.tool.name == *name))
    }

    /// The registries that the user has set for these tools.
    pub(super) fn places(&self, tools: &[String]) -> Vec<Place> {
        self.of(tools).flat_map(Settings::places).collect()
    }

    /// The proxy for these tools: that in the repository's `files`, else their own, else that of the variables.
    pub(super) fn upstream(
        &self,
        tools: &[String],
        files: &[(String, String)],
        sends_credentials: bool,
    ) -> Result<Upstream> {
        let in_files = |settings: &Settings| files.iter().find_map(|(path, text)| settings.proxy_in(path, text));
        let own = self.of(tools).find_map(|settings| in_files(settings).or(settings.proxy.clone()));
        let http = own.clone().or_else(|| first_set(&HTTP_PROXY));
        let https = own.or_else(|| first_set(&HTTPS_PROXY));
        let exceptions: Vec<_> =
            self.of(tools).flat_map(|settings| settings.no_proxy.clone()).chain(first_set(&NO_PROXY)).collect();
        Upstream::new(http.as_deref(), https.as_deref(), &exceptions.join(","), sends_credentials)
    }

    /// The settings that a command gets.
    pub(super) fn given(&self, route: Route) -> impl Iterator<Item = &Settings> {
        self.settings.iter().filter(move |settings| route != Route::Offline || settings.tool.is_always_set)
    }

    /// Writes the settings that lie in the store. It must be called before any command has run.
    pub(super) fn furnish_store(&self, store: &Scratch) -> Result<()> {
        for file in self.settings.iter().flat_map(|settings| &settings.files) {
            if let Some(name) = file.path.strip_prefix(IN_STORE) {
                store.write(name, &file.direct)?;
            }
        }
        Ok(())
    }

    /// Fills a new home, which the command finds at `inside`.
    pub(super) fn furnish_home(&self, home: &Scratch, inside: &Path, route: Route) -> Result<()> {
        for file in
            self.given(route).flat_map(|settings| &settings.files).filter(|file| !file.path.starts_with(IN_STORE))
        {
            let text = match route {
                Route::Offline => &file.offline,
                Route::Proxy(_) => &file.online,
                Route::Direct => &file.direct,
            };
            home.write(file.path, &self.filled(text, inside, route))?;
        }
        let copies = self.settings.iter().filter_map(|settings| settings.tool.copied.as_ref());
        for copied in copies.filter(|_| route == Route::Offline) {
            let from = self.store.join(&copied.folder);
            store::copy(&from, &home.0.join(COPIES).join(&copied.folder), &copied.linked)
                .map_err(|error| Error::cannot("copy", &from, error))?;
        }
        Ok(())
    }

    fn filled(&self, template: &str, home: &Path, route: Route) -> String {
        let cache = if route == Route::Offline { home.join(COPIES) } else { self.store.clone() };
        let mut text = template.to_owned();
        for (name, path) in
            [("{store}", self.store.as_path()), ("{cache}", &cache), ("{home}", home), ("{worktree}", &self.worktree)]
        {
            text = text.replace(name, &path.to_string_lossy());
        }
        match route {
            Route::Proxy(port) => {
                text.replace("{proxy}", "http://127.0.0.1:{port}").replace("{port}", &port.to_string())
            }
            Route::Offline | Route::Direct => text,
        }
    }

    pub(super) fn variables(&self, home: &Path, route: Route) -> Variables {
        let mut variables = Variables::new();
        for settings in self.given(route) {
            // Corepack doesn't read npm's settings.
            variables
                .extend(settings.npm_registry().map(|registry| ("COREPACK_NPM_REGISTRY".to_owned(), registry.into())));
            variables.extend(settings.variables.iter().map(|(name, value)| (name.clone(), value.into())));
        }
        variables.extend(self.common.clone());
        for tool in self.settings.iter().map(|settings| settings.tool) {
            let own = if route == Route::Offline { &tool.offline } else { &tool.online };
            for (name, template) in tool.variables.iter().chain(own) {
                if route == Route::Direct && (template.contains("{proxy}") || template.contains("{port}")) {
                    continue;
                }
                let theirs = self.common.get(name).filter(|_| OPTION_LISTS.contains(&name.as_str()));
                let theirs = theirs.map_or(String::new(), |options| format!("{} ", options.display()));
                variables.insert(name.clone(), (theirs + &self.filled(template, home, route)).into());
            }
        }
        match route {
            Route::Offline => variables.extend(self.offline.clone()),
            Route::Direct => variables.extend(direct_proxies()),
            Route::Proxy(_) => {}
        }
        variables.extend(["HOME", "TMPDIR"].map(|name| (name.to_owned(), home.into())));
        variables
    }
}

/// The user's own, without credentials.
fn direct_proxies() -> impl Iterator<Item = (String, OsString)> {
    let names = HTTP_PROXY.into_iter().chain(HTTPS_PROXY).chain(NO_PROXY);
    names.filter_map(|name| {
        let value = without_credentials(&env::var(name).ok()?);
        (!value.contains('@')).then(|| (name.to_owned(), value.into()))
    })
}
