//! The user's Python index.

use std::env;

use codegenie_base::Result;
use codegenie_config::programs::ask;

use super::{Address, MAX_PRINTED, TIME_LIMIT};
use crate::settings::Settings;

/// As `pip config list` names them. The first that is set wins.
const KEYS: [&str; 3] = [":env:.index-url", "install.index-url", "global.index-url"];

pub(super) fn index(settings: &Settings<'_>) -> Result<Option<Address>> {
    let from_variable = || env::var("PIP_INDEX_URL").ok().filter(|url| !url.is_empty());
    let Some(url) = settings.config.pypi_index.clone().or_else(from_variable).or_else(|| ask_pip(settings)) else {
        return Ok(None);
    };
    let index = Address::parse(&url, "the Python index")?;
    // A bare host means the usual place on it.
    Ok(Some(if index.base.path() == "/" { Address { base: index.at("simple/"), ..index } } else { index }))
}

fn ask_pip(settings: &Settings<'_>) -> Option<String> {
    env::home_dir().filter(|home| settings.exec && settings.programs.is_outside(home))?;
    let pip = |words: [&str; 2]| {
        // These could make Python load the repository's code, or pip its settings.
        let is_kept = |name: &str| match name {
            "PIP_CONFIG_FILE" => env::var_os(name).is_some_and(|file| settings.programs.is_outside(file.as_ref())),
            _ => !name.starts_with("PYTHON"),
        };
        let mut pip = ["pip3", "pip"].into_iter().find_map(|name| settings.programs.command(name, is_kept))?;
        ask(pip.args(words).env("COLUMNS", "10000").env("PIP_DISABLE_PIP_VERSION_CHECK", "1"), TIME_LIMIT, MAX_PRINTED)
    };
    let listed = pip(["config", "list"])?;
    let set = KEYS.iter().find_map(|key| listed.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')));
    // pip tells its own default only in its help.
    set.map(|url| url.trim_matches(['\'', '"']).to_owned()).or_else(|| default_in(&pip(["download", "--help"])?))
}

/// The index that pip uses when nothing is set.
pub(super) fn built_in_index(settings: &Settings<'_>) -> Option<String> {
    let is_kept = |name: &str| !name.starts_with("PYTHON") && !name.starts_with("PIP_");
    let mut pip = ["pip3", "pip"].into_iter().find_map(|name| settings.programs.command(name, is_kept))?;
    // With this file named, pip reads none.
    pip.env("PIP_CONFIG_FILE", "/dev/null").env("COLUMNS", "10000").env("PIP_DISABLE_PIP_VERSION_CHECK", "1");
    default_in(&ask(pip.args(["download", "--help"]), TIME_LIMIT, MAX_PRINTED)?)
}

fn default_in(help: &str) -> Option<String> {
    let option = help.split_once("--index-url <url>")?.1;
    Some(option.split_once("(default")?.1.split_once(')')?.0.trim_start_matches(':').split_whitespace().collect())
}
