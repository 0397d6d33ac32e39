//! `codegenie cache info|gc|clear`

use codegenie_base::{Error, Result};
use codegenie_config::Config;
use codegenie_gather::Cache;

use crate::arguments::{self, CacheAction, Global};
use crate::exit::Exit;
use crate::terminal::{self, counted, printable, scaled};

pub(crate) fn run(global: &Global, arguments: arguments::Cache) -> Result<Exit> {
    let config = Config::load(global.config.as_deref(), &[])?;
    let folder = arguments.cache_dir.or_else(|| config.cache_folder());
    let folder = folder.ok_or_else(|| {
        Error::failed("there is no home folder, and so no default cache").hint("name one with `--cache-dir`")
    })?;
    let cache = Cache::at(&folder);
    let (verb, tally) = match arguments.action {
        CacheAction::Info => ("holds", cache.size()),
        CacheAction::Gc => ("removed", cache.collect_garbage()),
        CacheAction::Clear => ("removed", cache.clear()),
    };
    let tally = tally.map_err(|error| Error::cannot("use the cache in", &folder, error))?;
    let folder = printable(&folder.to_string_lossy());
    terminal::print(&format!(
        "Cache {folder}: {verb} {} ({}B)\n",
        counted(tally.entries, "result"),
        scaled(tally.bytes)
    ))?;
    Ok(Exit::Done)
}
