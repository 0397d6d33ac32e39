//! The variables that a command gets. Those that are not named here or by the user stay outside.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use codegenie_base::Result;
use codegenie_config::npmrc;

use crate::inputs::Inputs;
use crate::state::Folder;

const LOCALE: [&str; 3] = ["LANG", "LC_ALL", "TZ"];
const FIXED: [(&str, &str); 5] = [
    ("CI", "true"),
    ("NO_COLOR", "1"),
    ("npm_config_update_notifier", "false"),
    // Yarn would keep packages in a home that is gone by the time the tests run.
    ("YARN_ENABLE_GLOBAL_CACHE", "false"),
    ("COREPACK_ENABLE_AUTO_PIN", "0"),
];
const ADDRESSES: [&str; 8] = [
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
    "NPM_CONFIG_REGISTRY",
    "npm_config_registry",
];
const CERTIFICATES: [&str; 2] = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"];

type Variables = Vec<(OsString, OsString)>;

fn passed<'a>(names: impl IntoIterator<Item = &'a str>) -> Variables {
    names.into_iter().filter_map(|name| Some((name.into(), env::var_os(name)?))).collect()
}

pub(super) fn common(inputs: &Inputs<'_>, worktree: &Path) -> Variables {
    let mut variables =
        passed(LOCALE.into_iter().chain(inputs.config.implement.environment.iter().map(String::as_str)));
    variables.extend(FIXED.map(|(name, value)| (name.into(), value.into())));
    variables.push(("PATH".into(), env::join_paths(inputs.programs().folders()).unwrap_or_default()));
    variables.push(("COREPACK_HOME".into(), worktree.join(".codegenie/corepack").into()));
    variables
}

/// What only the install gets: the way to the user's registries, without any credentials.
pub(super) struct Install {
    pub(super) variables: Variables,
    pub(super) readable: Vec<PathBuf>,
}

fn has_credentials(address: &str) -> bool {
    address.split_once("://").map_or(address, |(_, rest)| rest).split('/').next().is_some_and(|host| host.contains('@'))
}

impl Install {
    pub(super) fn new(inputs: &Inputs<'_>, folder: &Folder) -> Result<Self> {
        // A variable stays unexpanded, since it may hold a token.
        let keys = npmrc::read(inputs.programs(), None);
        let addresses = keys.iter().filter(|(key, value)| key.ends_with("registry") && !has_credentials(value));
        let npmrc =
            folder.write("npmrc", &addresses.map(|(key, value)| format!("{key}={value}\n")).collect::<String>())?;

        let mut variables = passed(CERTIFICATES);
        let mut readable: Vec<PathBuf> = variables
            .iter()
            .map(|(_, path)| PathBuf::from(path))
            .filter(|path| inputs.programs().is_outside(path))
            .collect();
        // One in a folder that is already shown can't be mounted again if it is a link.
        readable.retain(|path| !path.starts_with("/etc/ssl/certs"));
        variables
            .extend(passed(ADDRESSES).into_iter().filter(|(_, address)| !has_credentials(&address.to_string_lossy())));
        variables.push(("NPM_CONFIG_USERCONFIG".into(), npmrc.clone().into()));
        readable.push(npmrc);
        Ok(Self { variables, readable })
    }
}
