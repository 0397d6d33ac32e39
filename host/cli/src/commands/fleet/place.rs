//! Finds the store and the mirrors.

use std::path::PathBuf;

use codegenie_base::{Error, Result};
use codegenie_config::folders;
use codegenie_fleet::{Mirrors, Store};

use crate::arguments::fleet::Place;

const FILE_NAME: &str = "fleet.sqlite";

impl Place {
    /// It is made if it is missing.
    pub(super) fn create(&self) -> Result<Store> {
        Store::open(&self.file()?)
    }

    /// None if it is missing.
    pub(super) fn open_if_any(&self) -> Result<Option<Store>> {
        self.file()?.exists().then(|| self.create()).transpose()
    }

    pub(crate) fn open(&self) -> Result<Store> {
        let file = self.file()?;
        let missing = || Error::failed(format!("there is no fleet in `{}`", file.display()));
        self.open_if_any()?.ok_or_else(|| missing().hint("start one with `fleet add`"))
    }

    pub(super) fn mirrors(&self) -> Result<Mirrors> {
        let beside_store = || self.file().map(|file| file.with_added_extension("mirrors"));
        Mirrors::at(&self.mirrors.clone().map_or_else(beside_store, Ok)?)
    }

    fn file(&self) -> Result<PathBuf> {
        let homeless = || Error::failed("there is no home folder to keep the fleet in").hint("pass `--store`");
        match &self.store {
            // It is not repeated, since it may hold a password.
            Some(named) if named.to_string_lossy().contains("://") => {
                Err(Error::usage("`--store` takes a file, and no URL"))
            }
            Some(named) if named.is_dir() => Ok(named.join(FILE_NAME)),
            Some(named) => Ok(named.clone()),
            None => Ok(folders::data().ok_or_else(homeless)?.join(FILE_NAME)),
        }
    }
}
