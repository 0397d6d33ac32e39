//! The registries that npm, Yarn and pip use when nothing is set. A name from one of those is no secret.
//!
//! No registry's address is built in, so each program is asked for its own, and only once a repository names a place.

use std::cell::OnceCell;
use std::env;

use codegenie_config::programs::ask;
use url::Url;

use super::{MAX_PRINTED, TIME_LIMIT, pip};
use crate::places::Place;
use crate::protocol::Protocol;
use crate::settings::Settings;

pub(crate) struct PublicRegistries<'a> {
    settings: &'a Settings<'a>,
    npm: OnceCell<Option<Url>>,
    yarn: OnceCell<Option<Url>>,
    pip: OnceCell<Option<Url>>,
}

impl<'a> PublicRegistries<'a> {
    pub(crate) fn new(settings: &'a Settings<'a>) -> Self {
        Self { settings, npm: OnceCell::new(), yarn: OnceCell::new(), pip: OnceCell::new() }
    }

    pub(crate) fn include(&self, protocol: Protocol, place: &Place) -> bool {
        let may_ask =
            self.settings.exec && env::home_dir().is_some_and(|home| self.settings.programs.is_outside(&home));
        let is_at = |known: &OnceCell<Option<Url>>, find: &dyn Fn() -> Option<String>| {
            let registry = known.get_or_init(|| Url::parse(find()?.trim()).ok());
            registry.as_ref().is_some_and(|registry| place.is_on_server_of(registry))
        };
        match protocol {
            _ if !may_ask || place.address().is_none() => false,
            Protocol::Npm => is_at(&self.npm, &|| self.ask_npm()) || is_at(&self.yarn, &|| self.ask_yarn()),
            Protocol::Pypi => is_at(&self.pip, &|| pip::built_in_index(self.settings)),
        }
    }

    fn ask_npm(&self) -> Option<String> {
        let empty = tempfile::tempdir().ok()?;
        let mut npm = self.settings.programs.command("npm", is_no_setting)?;
        npm.args(["config", "get", "registry", "--no-update-notifier", "--logs-max=0"]);
        npm.arg("--userconfig").arg(empty.path().join("user"));
        npm.arg("--globalconfig").arg(empty.path().join("global"));
        ask(&mut npm, TIME_LIMIT, MAX_PRINTED)
    }

    /// Yarn 1 writes a host of its own into lockfiles. Later releases write none.
    fn ask_yarn(&self) -> Option<String> {
        let mut yarn = self.settings.programs.command("yarn", is_no_setting)?;
        yarn.args(["--no-default-rc", "config", "get", "registry"]);
        // Corepack's stand-in would download Yarn.
        yarn.env("COREPACK_ENABLE_NETWORK", "0").env("YARN_IGNORE_PATH", "1");
        ask(&mut yarn, TIME_LIMIT, MAX_PRINTED)
    }
}

fn is_no_setting(variable: &str) -> bool {
    let variable = variable.to_lowercase();
    !variable.starts_with("npm_") && !variable.starts_with("yarn_")
}
