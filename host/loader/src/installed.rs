//! The probes that the user added. Each is one file, `<name>@<digest>.wasm`, whose name is its pin.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use codegenie_base::files::{create_private, list};
use codegenie_base::{Error, Result};
use codegenie_config::folders;
use codegenie_document::ProbeName;

use crate::file::{ComponentFile, Source};

/// The user's folder of probes.
pub struct Installed(PathBuf);

impl Installed {
    /// Finds the folder, which need not exist.
    pub fn for_user() -> Result<Self> {
        let missing = || Error::failed("there is no home folder to keep probes in").hint("set `XDG_DATA_HOME`");
        folders::data().map(|data| Self(data.join("probes"))).ok_or_else(missing)
    }

    /// Every probe, by name.
    pub fn list(&self) -> Result<Vec<Source>> {
        // A home that the user can't enter, as in many containers, holds nothing of theirs.
        if !self.0.is_dir() {
            return Ok(Vec::new());
        }
        let source = |file: PathBuf| {
            let (name, hex) = file.file_name()?.to_str()?.strip_suffix(".wasm")?.split_once('@')?;
            Some(Source { pin: Some(format!("sha256:{hex}").parse().ok()?), name: Some(name.parse().ok()?), file })
        };
        let entries = list(&self.0, |_| true).map_err(|error| self.error(error))?;
        let mut sources: Vec<Source> = entries.into_iter().filter_map(|entry| source(entry.path)).collect();
        // Should an update have been cut short, the newer file comes first and counts.
        sources.sort_by(|a, b| a.name.cmp(&b.name));
        sources.dedup_by(|a, b| a.name == b.name);
        Ok(sources)
    }

    /// Installs a copy of `file`. Gives whether it took the place of another version.
    pub fn add(&self, name: &ProbeName, file: &ComponentFile) -> Result<bool> {
        let file_name = format!("{name}@{}.wasm", file.digest().hex());
        let add = || {
            create_private(&self.0)?;
            let mut copy = tempfile::NamedTempFile::new_in(&self.0)?;
            copy.write_all(&file.wasm)?;
            copy.persist(self.0.join(&file_name))?;
            self.remove_versions(name.as_str(), &file_name)
        };
        add().map_err(|error| self.error(error))
    }

    /// Uninstalls a probe.
    pub fn remove(&self, name: &str) -> Result<()> {
        if self.remove_versions(name, "").map_err(|error| self.error(error))? {
            return Ok(());
        }
        let installed = self.list()?;
        let names = installed.iter().filter_map(|source| source.name.as_ref().map(ProbeName::as_str));
        Err(Error::usage(format!("no probe named `{name}` is installed")).suggest(name, names))
    }

    fn remove_versions(&self, name: &str, except: &str) -> io::Result<bool> {
        let versions =
            list(&self.0, |file| file != except && file.split_once('@').is_some_and(|(own, _)| own == name))?;
        versions.iter().try_for_each(|version| fs::remove_file(&version.path))?;
        Ok(!versions.is_empty())
    }

    fn error(&self, error: io::Error) -> Error {
        Error::cannot("use the folder of probes", &self.0, error)
    }
}
